//! Good and bad cases of each rule, in each language.
//!
//! A file in `cases/` is a small project. `=== PATH` starts one of its files, and `.{ts,js}` makes one of each. A line
//! that the rule must report ends with `<-- findings`, `<-- undecided` or `<-- waived`; it must report no other.

use std::collections::BTreeSet;
use std::fs;

use greenroom_testkit::{Project, repository};

use crate::reported;

const LISTS: [&str; 3] = ["findings", "undecided", "waived"];

/// The project, and its marks as `LIST PATH:LINE`.
fn unpack(name: &str, save: fn(&str) -> String) -> (Project, BTreeSet<String>) {
    let cases = repository().join(format!("crates/greenroom/tests/review/cases/{name}.txt"));
    let cases = fs::read_to_string(cases).unwrap();
    let (project, mut marks) = (Project::new(), BTreeSet::new());
    for file in format!("\n{cases}").split("\n=== ").skip(1) {
        let (path, content) = file.split_once('\n').unwrap();
        let paths = ["ts", "js"].map(|ending| path.replace("{ts,js}", ending));
        for path in paths {
            let mut plain = String::new();
            for (number, line) in (1..).zip(content.lines()) {
                let (code, mark) = line.split_once(" <-- ").unzip();
                marks.extend(mark.map(|list| format!("{list} {path}:{number}")));
                plain += &format!("{}\n", code.unwrap_or(line));
            }
            project.write(&path, save(&plain));
        }
    }
    (project, marks)
}

fn as_windows_saves(text: &str) -> String {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
}

/// With no rule, all rules count.
fn holds(name: &str, rule: Option<&str>) -> BTreeSet<String> {
    let [_, marks] = [str::to_owned, as_windows_saves].map(|save| {
        let (project, marks) = unpack(name, save);
        let mut found = BTreeSet::new();
        for list in LISTS {
            for entry in reported(&project, list) {
                let (broken, place) = entry.split_once(' ').unwrap();
                if rule.is_none_or(|it| it == broken) {
                    found.insert(format!("{list} {place}"));
                }
            }
        }
        let (missed, unmarked): (Vec<_>, Vec<_>) = (
            marks.difference(&found).collect(),
            found.difference(&marks).collect(),
        );
        assert!(
            found == marks,
            "missed: {missed:#?}\nunmarked: {unmarked:#?}"
        );
        marks
    });
    marks
}

fn holds_in_every_language(rule: &str) {
    let marks = holds(rule, Some(rule));
    for ending in [".ts:", ".js:", ".py:", ".feature:"] {
        let is_bad_case = |it: &String| it.starts_with("findings") && it.contains(ending);
        assert!(marks.iter().any(is_bad_case), "no bad case in {ending}");
    }
}

macro_rules! rules {
    ($($rule:ident)*) => {$(
        #[test]
        fn $rule() {
            holds_in_every_language(&stringify!($rule).replace('_', "-"));
        }
    )*};
}

rules! {
    missing_annotation lane_mismatch no_assertion constant_assertion property_unused unverified_item
    mock_boundary private_selector literal_name left_pending stale_skip
}

#[test]
fn annotations_are_read_as_people_write_them() {
    holds("spellings", None);
}

#[test]
fn a_waiver_needs_its_rule_and_a_reason_and_covers_no_more_than_it_stands_by() {
    holds("waivers", None);
}
