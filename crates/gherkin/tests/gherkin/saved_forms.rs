//! Seeded properties: how a file is saved does not change it, and no text makes the crate panic.

use fastrand::Rng;

use crate::load;
use crate::pickles::SHOP;

const CHINESE: &str = "# language: zh-CN\n功能: 登录\n  场景大纲: 登录 <人>\n    假如 打开首页\n    那么看到<人>\n    例子:\n      | 人 |\n      | 管理员 |\n";
const SPACES: [&str; 5] = [" ", "\t", "\u{a0}", "\u{3000}", " \t"];

fn meaning(text: &str) -> Vec<String> {
    let pickles = load(text).unwrap_or_else(|errors| panic!("{}\n{text:?}", errors[0]));
    let shown = pickles.iter().map(|pickle| {
        let tags: Vec<_> = pickle.tags.iter().map(|tag| &tag.name).collect();
        format!("{:?}", (&pickle.name, pickle.line(), tags, &pickle.steps))
    });
    shown.collect()
}

fn saved(clean: &str, rng: &mut Rng) -> String {
    let indent = rng.choice(SPACES).unwrap();
    let mut text = String::from(if rng.bool() { "\u{feff}" } else { "" });
    for line in clean.lines() {
        let content = line.trim_start();
        text += &indent.repeat(line.len() - content.len());
        text += &content.replace("| ", &format!("|{}", rng.choice(SPACES).unwrap()));
        // Inside a doc string, trailing space is content.
        if rng.bool() && !content.starts_with('{') {
            text += rng.choice(SPACES).unwrap();
        }
        text += rng.choice(["\n", "\r\n", "\r\r\n"]).unwrap();
    }
    if rng.bool() {
        text.trim_end().to_owned()
    } else {
        text
    }
}

#[test]
fn marks_line_endings_and_spaces_change_nothing() {
    let mut rng = Rng::with_seed(1);
    for clean in [SHOP, CHINESE] {
        let expected = meaning(clean);
        for _ in 0..150 {
            let text = saved(clean, &mut rng);
            assert_eq!(meaning(&text), expected, "{text:?}");
        }
    }
}

#[test]
fn no_text_causes_a_panic() {
    let pieces = [
        "\n",
        "\n",
        "\n",
        "\r\n",
        " ",
        "\u{3000}",
        "\u{200b}",
        "\u{feff}",
        "|",
        "\\",
        "\"\"\"",
        "```",
        "@",
        "#",
        ":",
        "：",
        "<",
        ">",
        "Given",
        "* ",
        "I ",
        "\"",
        "Scenario",
        "Examples:",
        "Rule:",
        "Background:",
        "场景",
        "当",
        "İ",
        "😀",
        "｜",
        "Étant donné",
    ];
    let mut rng = Rng::with_seed(2);
    let mut refused = 0;
    for _ in 0..2000 {
        let mut chars: Vec<char> = rng
            .choice([SHOP, CHINESE, "Feature: f\n", "Feature: f\nScenario: s\n"])
            .unwrap()
            .chars()
            .collect();
        for _ in 0..rng.usize(1..12) {
            let start = rng.usize(..=chars.len());
            let end = chars.len().min(start + rng.usize(..3));
            chars.splice(start..end, rng.choice(pieces).unwrap().chars());
        }
        for error in load(&String::from_iter(chars)).err().unwrap_or_default() {
            assert!(error.to_string().contains("a.feature"));
            refused += 1;
        }
    }
    assert!(refused > 1000);
}
