//! Cucumber's own test data, from the folder that `GREENROOM_CONFORMANCE` names.

use std::fs;
use std::path::{Path, PathBuf};

use greenroom_core::Source;
use greenroom_gherkin::{Ids, TagExpression, compile, parse};
use serde_json::{Value, json};

fn folder(path: &str) -> PathBuf {
    let root = std::env::var_os("GREENROOM_CONFORMANCE")
        .expect("GREENROOM_CONFORMANCE names the folder of test data");
    Path::new(&root).join(path)
}

/// Each feature of the set, under the name that the expected messages give it.
fn features(set: &str) -> Vec<(PathBuf, Source)> {
    let files = fs::read_dir(folder("gherkin/testdata").join(set))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let features: Vec<_> = files
        .filter(|file| {
            file.extension()
                .is_some_and(|extension| extension == "feature")
        })
        .map(|file| {
            let name = format!("../testdata/{set}/{}", file.file_name().unwrap().display());
            let source = Source::read(&file, name).unwrap();
            (file, source)
        })
        .collect();
    assert!(!features.is_empty(), "no features in {set}");
    features
}

fn expected(feature: &Path, kind: &str) -> Vec<Value> {
    let text =
        fs::read_to_string(feature.with_extension(format!("feature.{kind}.ndjson"))).unwrap();
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn cases(name: &str) -> Vec<Value> {
    let text = fs::read_to_string(folder("tag-expressions/testdata").join(name)).unwrap();
    let cases: Vec<Value> = serde_saphyr::from_str(&text).unwrap();
    assert!(!cases.is_empty(), "no cases in {name}");
    cases
}

fn expression(case: &Value) -> Result<TagExpression, greenroom_core::Diagnostic> {
    case["expression"].as_str().unwrap().parse()
}

#[test]
#[ignore = "needs GREENROOM_CONFORMANCE"]
fn good_features_give_the_expected_document_and_pickles() {
    for (file, source) in features("good") {
        let mut ids = Ids::default();
        let document = parse(&source, &mut ids).unwrap();
        assert_eq!(
            vec![json!({ "gherkinDocument": document })],
            expected(&file, "ast"),
            "{}",
            source.path
        );
        let pickles: Vec<_> = compile(&document, &mut ids)
            .iter()
            .map(|pickle| json!({ "pickle": pickle }))
            .collect();
        assert_eq!(pickles, expected(&file, "pickles"), "{}", source.path);
    }
}

#[test]
#[ignore = "needs GREENROOM_CONFORMANCE"]
fn bad_features_are_rejected_at_the_right_lines() {
    for (file, source) in features("bad") {
        let errors = parse(&source, &mut Ids::default()).expect_err(&source.path);
        let line = |error: &Value| {
            error["parseError"]["source"]["location"]["line"]
                .as_u64()
                .unwrap() as usize
        };
        let mut lines: Vec<_> = expected(&file, "errors").iter().map(line).collect();
        // Cucumber reports each line of a run of wrong ones, and we the first.
        let all = lines.clone();
        lines.retain(|line| !all.contains(&(line - 1)));
        assert_eq!(errors.len(), lines.len(), "{errors:#?}");
        for (error, line) in errors.iter().zip(lines) {
            if line > source.text.lines().count() {
                // What is left open is marked where it opens, and the end of the file is named in a note.
                assert!(
                    error
                        .notes
                        .contains(&format!("the file ends at {}:{line}", source.path)),
                    "{error}"
                );
            } else {
                assert_eq!(error.place.as_ref().unwrap().line, line, "{error}");
            }
        }
    }
}

#[test]
#[ignore = "needs GREENROOM_CONFORMANCE"]
fn tag_expressions_are_parsed_evaluated_and_rejected_as_expected() {
    for case in cases("parsing.yml") {
        assert_eq!(
            expression(&case).unwrap().to_string(),
            case["formatted"],
            "{case}"
        );
    }
    for case in cases("evaluations.yml") {
        for test in case["tests"].as_array().unwrap() {
            let tags: Vec<String> = serde_json::from_value(test["variables"].clone()).unwrap();
            assert_eq!(
                expression(&case).unwrap().matches(&tags),
                test["result"],
                "{case}"
            );
        }
    }
    for case in cases("errors.yml") {
        assert!(expression(&case).is_err(), "{case}");
    }
}
