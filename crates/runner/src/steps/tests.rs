//! The vocabulary as a whole, and what is said of steps outside it.

use std::sync::Arc;

use greenroom_core::Source;
use toml::Spanned;

use super::grammar::{Tree, tokenize};
use super::*;
use crate::garbled::{assert_mixed, garbled};

fn parse(text: &str) -> Result<Step, Diagnostic> {
    let source = Arc::new(Source::new("greenroom.toml", text));
    let written = Written::in_config(&Spanned::new(0..text.len(), text.to_owned()), &source)?;
    Step::parse(written, &Definitions::default())
}

impl Step {
    fn preview(&self) -> Result<Operation, Diagnostic> {
        self.operation(&self.stand_ins(&Values::default()))
    }
}

fn advice(text: &str) -> Vec<String> {
    parse(text).err().expect("an undefined step").notes
}

#[test]
fn every_form_of_every_phrase_is_matched_by_it_alone_and_builds() {
    let alone = vocabulary::forms().map(|form| {
        let mut tree = Tree::new();
        tree.add(form, ());
        tree
    });
    let alone: Vec<_> = alone.collect();
    for form in vocabulary::forms() {
        let text = form.example();
        let tokens = tokenize(&text);
        assert_eq!(
            alone
                .iter()
                .filter_map(|tree| tree.find(&tokens, &mut Vec::new()))
                .count(),
            1,
            "{text}"
        );
        let built = ["", "\n{}", "\n| a | b |", "\n| a |\n| b |"]
            .map(|under| parse(&format!("{text}{under}")).and_then(|step| step.preview()));
        assert!(built.iter().any(Result::is_ok), "{text}: {built:?}");
    }
}

#[test]
fn no_text_causes_a_panic() {
    let mut samples = Vec::new();
    for text in vocabulary::forms().map(|form| form.example()) {
        let ends = ["", " within 2 seconds", "\n{}", "\n| a | b |"];
        samples.extend(ends.map(|end| format!("{text}{end}")));
    }
    samples.retain(|text| parse(text).is_ok());
    // Most slips leave a step undefined, so some are made only where they will reach an argument's own parser.
    let argument = regex::Regex::new(r#"(["/])[^"/]+(["/])"#).unwrap();
    let values = ["/a/*?b=1", "$.a[0]", r"(a)+\d", "Control+a", "2030-01-31"];
    let arguments = garbled(&values).zip(samples.iter().cycle());
    let arguments = arguments.map(|(value, step)| {
        let filled = argument.replace_all(step, format!("${{1}}{}$2", value.replace('$', "$$")));
        filled.into_owned()
    });
    // Fewer, since each refusal searches for the nearest phrase.
    let texts = garbled(&samples).take(400).chain(arguments.take(400));
    assert_mixed(texts.map(|text| {
        let built = parse(&text).and_then(|step| step.preview());
        built.map_err(|error| error.to_string()).is_ok()
    }));
}

#[test]
fn a_huge_or_deeply_nested_step_is_refused_at_once() {
    let (open, close) = ("(".repeat(5000), ")".repeat(5000));
    let filters = format!("{}.a{}", "[?@".repeat(30), "]".repeat(30));
    for (step, message) in [
        (format!("the URL should match /{open}{close}/"), "groups"),
        (format!("I open /{}", "a/".repeat(50_000)), "undefined"),
        (format!("I clik {}", "a".repeat(100_000)), "undefined"),
        ("'a ".repeat(10_000), "more than 200 words"),
        (
            format!("\"${filters}\" in the response should exist"),
            "deep",
        ),
        (
            format!("\"$[?{open}@{close}]\" in the response should exist"),
            "deep",
        ),
    ] {
        let error = parse(&step).and_then(|step| step.preview()).unwrap_err();
        assert!(error.message.contains(message), "{}", error.headline());
    }
}

#[test]
fn steps_of_one_text_keep_their_own_places_and_tables() {
    let source = Arc::new(Source::new("greenroom.toml", "one\ntwo"));
    let (mut reader, none) = (Reader::default(), Definitions::default());
    for (line, span) in [(1, 0..3), (2, 4..7)] {
        let text = format!("afterwards I send POST \"/\"\n| a | {{{{v{line}}}}} |");
        let written = Written::in_config(&Spanned::new(span, text), &source).unwrap();
        let Meaning::Afterwards(later) = reader.step(written, &none).unwrap().meaning else {
            panic!("it is not put off");
        };
        assert_eq!(later.place().line, line);
        assert_eq!(String::from_iter(later.placeholders()), format!("v{line}"));
    }
}

#[test]
fn a_json_path_is_plural_by_its_syntax_and_not_by_its_keys() {
    for (path, is_plural) in [
        ("$['dc:items']", false),
        (r"$['it\'s, *..']", false),
        ("$.a[0].b", false),
        ("$.a[0,1]", true),
        ("$.a[ ?@.b == 'c']", true),
        ("$.a[1:]", true),
        ("$..a", true),
    ] {
        let parsed = api::JsonPath::new(&Template::parse(path), &Values::default()).unwrap();
        assert_eq!(parsed.is_plural(), is_plural, "{path}");
    }
}

#[test]
fn an_empty_list_is_not_taken_for_a_table() {
    let step = parse("the table should have these rows:\n| {{table}} |").unwrap();
    let values = Values::from_iter([("table", serde_json::json!([]))]);
    assert!(step.operation(&values).is_ok());
}

#[test]
fn an_element_reads_back_as_it_was_written() {
    for element in [
        r#"the second "Delete" button in the row containing "Printer" in the "Preview" frame"#,
        r"the last /Saved at \d+/i text",
        "the 12th listitem",
    ] {
        let Ok(Operation::Browser(InBrowser::Act(parsed, _))) =
            parse(&format!("I click {element}")).unwrap().preview()
        else {
            panic!("{element} is not clicked");
        };
        assert_eq!(parsed.to_string(), element);
    }
}

#[test]
fn a_value_is_never_read_as_part_of_the_step() {
    let values = Values::from_iter([("v", r#"a" in the "b.*" row"#)]);
    let Ok(Operation::Browser(InBrowser::Act(element, _))) =
        parse(r#"I click the /^{{v}}/ link containing "{{v}}""#)
            .unwrap()
            .operation(&values)
    else {
        panic!("nothing is clicked");
    };
    assert_eq!(element.containing.unwrap(), r#"a" in the "b.*" row"#);
    assert!(
        matches!(element.name, Some(greenroom_browser::Name::Regex(name)) if name.source == r#"^a" in the "b\.\*" row"#)
    );
}

#[test]
fn within_takes_any_unit() {
    for (written, millis) in [
        ("90 seconds", 90_000),
        ("1 second", 1000),
        ("1.5 seconds", 1500),
        ("2 minutes", 120_000),
        ("500ms", 500),
        ("20 milliseconds", 20),
    ] {
        let step = parse(&format!("I should see \"within 3\" within {written}")).unwrap();
        assert_eq!(step.within, Some(Duration::from_millis(millis)));
    }
}

#[test]
fn an_undefined_step_gets_the_nearest_phrase_in_its_own_words() {
    assert_eq!(
        advice(r#"I clik the "Save" button"#),
        [r#"nearest: I click the "Save" button"#]
    );
    assert_eq!(
        advice(r#"I fill in the "A" field with "b""#),
        [r#"nearest: I fill the "A" field with "b""#]
    );
    assert_eq!(
        advice(r#"the "A" button should be disbled"#),
        [r#"nearest: the "A" button should be disabled"#]
    );
    assert_eq!(
        advice(r#"I click "Save""#),
        [r#"nearest: I click the "Save" KIND"#]
    );
    assert_eq!(
        advice(r#"I click the "Save" buton"#),
        ["`buton` is no kind of element; did you mean `button`?"]
    );
    assert_eq!(
        advice(r#"I open "/a"#),
        [r#"the quote at `"/a` is not closed"#]
    );
}

#[test]
fn the_manual_lists_the_phrases_as_they_are_declared() {
    let mut tables = String::new();
    for (area, phrases) in AREAS {
        tables += &format!("\n### {area}\n\n| Phrase | Meaning |\n|---|---|\n");
        for Phrase {
            pattern, meaning, ..
        } in *phrases
        {
            tables += &format!("| `{}` | {meaning} |\n", pattern.replace('|', "\\|"));
        }
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/steps.md");
    let page = std::fs::read_to_string(path).unwrap();
    let (introduction, listed) = page
        .split_once(
            "<!-- The rest is generated: UPDATE_DOCS=1 cargo test -p greenroom-runner -->\n",
        )
        .unwrap();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(
            path,
            format!("{}{tables}", &page[..page.len() - listed.len()]),
        )
        .unwrap();
    } else {
        assert_eq!(
            listed,
            tables,
            "docs/steps.md is out of date after its {} bytes of introduction",
            introduction.len()
        );
    }
}

/// The phrases of the steps in a folder of the binary's test table, each with whether a comment says that it fails.
fn tried_in(folder: &str) -> Vec<(&'static str, bool)> {
    let table = concat!(env!("CARGO_MANIFEST_DIR"), "/../greenroom/tests/phrases");
    let mut tried = Vec::new();
    for file in std::fs::read_dir(format!("{table}/project/{folder}")).unwrap() {
        let feature = std::fs::read_to_string(file.unwrap().path()).unwrap();
        for line in feature.lines().map(str::trim) {
            match line.split_once(' ') {
                Some(("Given" | "When" | "Then" | "And", text)) => {
                    let Meaning::BuiltIn(phrase, _) = parse(text).unwrap().meaning else {
                        panic!("{text} is not built in");
                    };
                    tried.push((phrase.pattern, false));
                }
                _ if line.starts_with("# fails") => tried.last_mut().unwrap().1 = true,
                _ => {}
            }
        }
    }
    tried
}

#[test]
fn every_browser_phrase_has_a_case_that_passes_and_one_that_fails() {
    let tried = [tried_in("features"), tried_in("refused")].concat();
    let tested_elsewhere = ["API", "Replies", "Stubs", "Model", "Other"];
    let areas = (AREAS.iter()).filter(|(area, _)| !tested_elsewhere.contains(area));
    let lacking: Vec<_> = (areas.flat_map(|(_, phrases)| *phrases))
        .flat_map(|phrase| [(phrase.pattern, false), (phrase.pattern, true)])
        .filter(|case| !tried.contains(case))
        .collect();
    assert_eq!(lacking, [], "each with whether it is to fail");
}
