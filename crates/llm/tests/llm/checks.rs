//! What is refused when dialogues are read.

use crate::rig::{ROLES, Rig, here, load, studio, user, written};

/// Each is a dialogue's keys, with `|` for a new line and `T` for `[[dialogue.turn]]`.
const MISTAKES: &[&str] = &[
    "role = 'agnet' | T | say = 'a'",
    "inptu = 'a' | T | say = 'a'",
    "input = { contain = 'a' } | T | say = 'a'",
    "input = { contains = ' ' } | T | say = 'a'",
    "input = { regex = '(a' } | T | say = 'a'",
    "input = 'a'",
    "T | reasoning = 'a'",
    "T | say = 'a' | fail = { status = 500 }",
    "T | fail = { status = 200 }",
    "T | call = { tool = 'a', arguments = {} }",
    "T | object = 'a'",
    "T | say = 'a' | T | say = 'b'",
    "T | call = { tool = 'search' } | T | after = 'serch' | say = 'a'",
    "T | call = { tool = 'a' } | T | after = 'a' | say = 'a' | T | after = 'a' | say = 'b'",
    "T | call = { tool = 'a' } | T | after = 'a' | hears = 'a' | say = 'a'",
    "T | call = { tool = 'a' }",
    "T | call = { tool = 'a' } | T | after = 'a' | call = { tool = 'a' }",
    "T | say = 'a' | ends = false",
    "T | say = 'a' | result = { type = 'object' }",
    "T | call = { tool = 'a' } | T | after = 'a' | result = { status = 'done' } | say = 'a'",
    "T | call = { tool = 'a' } | T | after = 'a' | result = { type = 'text' } | say = 'a'",
    "T | say = 'a' | hold = 'b'",
    "T | say = '{{result.id}}'",
    "T | call = { tool = 'search' } | T | after = 'search' | say = '{{results.serch.id}}'",
    "input = { regex = '(?<city>.+)' } | T | say = 'In {{input.cty}}'",
    "input = 'Rename {{unique.page}}' | T | say = 'a'",
    "input = 'a' | T | say = 'a' | [[dialogue]] | id = 'd' | input = 'b' | T | say = 'a'",
    "input = 'a  b' | T | say = 'a' | [[dialogue]] | id = 'e' | input = 'a b' | T | say = 'a'",
    "input = 'hello' | T | say = 'a' | [[dialogue]] | id = 'e' | input = { regex = 'l+' } | T | say = 'a'",
    "input = 'a' | T | say = 'a' | [[dialogue]] | id = 'e' | T | say = 'a'",
    "input = 'a' | T | say = 'a' | [[dialogue]] | id = '' | input = 'b' | T | say = 'a'",
    "shows = ' ' | T | say = 'a'",
    "T | say = 'a' | T | hears = '' | say = 'a'",
    "T | call = { tool = '' } | ends = true",
];

fn file(keys: &str) -> String {
    let lines = keys.split(" | ").map(|line| {
        if line == "T" {
            "[[dialogue.turn]]"
        } else {
            line
        }
    });
    format!(
        "[[dialogue]]\nid = 'd'\n{}\n",
        lines.collect::<Vec<_>>().join("\n")
    )
}

#[test]
fn each_mistake_has_one_error_with_its_place() {
    let errors = MISTAKES
        .iter()
        .map(|keys| match &written(&file(keys)).expect_err(keys)[..] {
            [error] => format!("# {keys}\n{error}\n"),
            several => panic!("{keys}: {several:#?}"),
        });
    insta::assert_snapshot!(errors.collect::<Vec<_>>().join("\n"));
}

#[test]
fn only_a_folder_that_is_named_has_to_exist() {
    let root = tempfile::tempdir().unwrap();
    assert_eq!(load(root.path(), "").unwrap().dialogues().count(), 0);
    let errors = load(root.path(), "dialogues = 'talks'").unwrap_err();
    assert_eq!(errors[0].message, "there is no folder talks");
}

#[test]
fn a_url_is_not_taken_for_a_host() {
    for key in [
        "block = ['https://llm.test/v1']",
        "block = ['llm.test:port']",
        "host = 'http://box'",
    ] {
        let errors = load(&here(), &format!("{key}\n{ROLES}")).unwrap_err();
        assert!(errors[0].message.ends_with("is not a host"), "{errors:?}");
    }
}

#[test]
fn the_script_names_its_dialogues_and_the_values_that_it_needs() {
    let error = studio().dialogue("postre").unwrap_err();
    assert_eq!(error.notes, ["did you mean `poster`?"]);
    let keys = "input = { regex = '(.+)' } | T | say = ''' | {{input.1}} | at {{web.url}}'''";
    let script = written(&file(keys)).unwrap();
    let used = script
        .placeholders()
        .map(|(name, place)| (name, place.line));
    assert_eq!(used.collect::<Vec<_>>(), [("web.url", 7)]);
}

#[tokio::test]
async fn a_file_saved_on_windows_gives_the_same_reply() {
    let clean = file("\tinput = '你好' | T | say = ''' | one | two'''");
    let rig = Rig::with(&format!("\u{feff}{}", clean.replace('\n', "\r\n"))).await;
    assert_eq!(rig.ask(&[user("你好")]).await, "one\ntwo");
}

#[test]
fn a_file_that_is_too_large_is_refused() {
    let errors = written(&"#".repeat((4 << 20) + 1)).unwrap_err();
    assert_eq!(
        errors[0].message,
        "dialogues/a.toml is larger than the limit of 4 MiB"
    );
}

#[test]
fn a_turn_with_too_many_calls_is_refused() {
    let calls = "{ tool = 'a' },".repeat(101);
    let errors = written(&file(&format!("T | call = [{calls}] | ends = true"))).unwrap_err();
    assert_eq!(errors[0].message, "a turn makes at most 100 calls");
}
