//! Garbled input, for the tests that no text makes a parser panic. Those of other crates' one-line parsers are here too.

use fastrand::Rng;
use greenroom_core::{Template, Values};
use greenroom_gherkin::TagExpression;

/// Syntax of each parser, and characters whose length changes with their case or encoding. A space separates them.
const PIECES: &str = "\n \r\n \t \0 \u{a0} \u{3000} \u{200b} \u{feff} \u{301} İ ß 😀 场 \" ' “ ” ` \\ / | # = : . - * ( ) [ ] \
    { } {{ }} {{a}} $ ${ $( << @ 0 -1 1e999 99999999999999999999 not and the in within seconds afterwards";

/// The same 3,000 texts each time: samples with a few parts replaced, cut or doubled, and some that are all noise.
pub(crate) fn garbled(samples: &[impl AsRef<str>]) -> impl Iterator<Item = String> {
    let pieces: Vec<_> = PIECES.split(' ').chain([" "; 8]).collect();
    let mut random = Rng::with_seed(1);
    (0..3000).map(move |round| {
        let (sample, edits) = match round % 5 {
            0 => ("", 12),
            _ => (random.choice(samples).unwrap().as_ref(), 3),
        };
        let mut text: Vec<char> = sample.chars().collect();
        for _ in 0..random.usize(1..=edits) {
            let start = random.usize(..=text.len());
            let part = start..text.len().min(start + random.usize(..4));
            let new = match random.u8(..6) {
                0 => Vec::new(),
                1 => text[part.clone()].repeat(2),
                _ => random.choice(&pieces).unwrap().chars().collect(),
            };
            text.splice(part, new);
        }
        String::from_iter(text)
    })
}

/// If nearly all were accepted, or nearly all refused, half of the parser would go untried.
#[track_caller]
pub(crate) fn assert_mixed(accepted: impl Iterator<Item = bool>) {
    let (yes, no): (Vec<_>, Vec<_>) = accepted.partition(|it| *it);
    let (yes, no) = (yes.len(), no.len());
    assert!(yes.min(no) * 20 > yes + no, "{yes} accepted, {no} refused");
}

#[test]
fn a_tag_expression_is_refused_or_reads_back_the_same() {
    let samples = ["@a and not (@b or @c)", r"not @a\(1\) or @场", "@a"];
    assert_mixed(garbled(&samples).map(|text| {
        let read = |text: &str| text.parse::<TagExpression>().map_err(|it| it.to_string());
        let Ok(expression) = read(&text) else {
            return false;
        };
        let again = read(&expression.to_string()).expect(&text);
        assert_eq!(again.tags(), expression.tags(), "{text:?}");
        let tags = ["@a", "@c"];
        assert_eq!(again.matches(&tags), expression.matches(&tags), "{text:?}");
        true
    }))
}

#[test]
fn no_template_causes_a_panic() {
    let values = Values::from_iter([("a", "it's \"场\""), ("web.url", "http://app.test")]);
    let samples = [
        r"{{web.url}}/{{ a }}?q=\{{a}}&{{.State}}",
        r#"{ "a": "{{a}}", "b": {{a}} }"#,
        "echo '{{a}}' \"$(cat {{a}})\" `{{a}}` # {{a}}\ncat <<E\n{{a}}\nE",
    ];
    assert_mixed(garbled(&samples).map(|text| {
        let template = Template::parse(&text);
        let filled = [
            template.text(&values).err(),
            template.url(&values).err(),
            template.json(&values).err(),
            template.value(&values).err(),
            template.script(&values).err(),
        ];
        let errors: Vec<_> = filled.iter().flatten().map(ToString::to_string).collect();
        errors.is_empty()
    }))
}
