//! Mistakes are reported once, at their line and by their cause; prose is left alone.

use greenroom_core::Source;
use greenroom_gherkin::{Ids, check, check_with_steps, parse};

use crate::load;

#[track_caller]
fn assert_reported(cases: &[(impl AsRef<str>, usize, &str)]) {
    let wrong = cases.iter().filter_map(|(text, line, expected)| {
        let errors = load(text.as_ref()).err().unwrap_or_default();
        let shown: Vec<_> = errors.iter().map(ToString::to_string).collect();
        let is_right = shown.len() == 1
            && shown[0].contains(expected)
            && shown[0].contains(&format!("a.feature:{line}:"));
        (!is_right).then(|| {
            format!(
                "{:?}: expected {expected:?} on line {line}, got:\n{}",
                text.as_ref(),
                shown.join("\n")
            )
        })
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn a_step_with_a_wrong_keyword_is_reported_wherever_it_stands() {
    let lines = [
        ("Givn I open \"/\"", "did you mean `Given`?"),
        ("Gvien a user", "did you mean `Given`?"),
        ("Whn the user signs in.", "did you mean `When`?"),
        ("Give I open \"/\"", "did you mean `Given`?"),
        ("The I reload the page", "did you mean `Then`?"),
        ("Adn I reload the page", "did you mean `And`?"),
        ("given a user", "letter case"),
        ("WHEN I reload the page", "letter case"),
        ("GivenI open \"/\"", "no space after it"),
        ("Giventhe user", "no space after it"),
        ("*I open \"/\"", "no space after it"),
        ("Given: a user", "takes no colon"),
        ("Given\ta user", "a tab"),
        ("Given\u{a0}a user", "non-breaking space"),
        ("Given\u{3000}a user", "ideographic"),
        ("\u{200b}Given a user", "U+200B"),
        ("假如 I open \"/\"", "# language: zh-CN"),
        ("Angenommen ein Nutzer", "German"),
        ("I open \"/\"", "no keyword"),
        ("- I open \"/\"", "no keyword"),
    ];
    for (line, expected) in lines {
        assert_reported(&[
            (
                format!("Feature: f\n  Scenario: s\n    {line}\n    Then b"),
                3,
                expected,
            ),
            (
                format!("Feature: f\n  Scenario: s\n    {line}"),
                3,
                expected,
            ),
            (
                format!("Feature: f\n  Scenario: s\n    Some words.\n    {line}\n    Then b"),
                4,
                expected,
            ),
            (
                format!("Feature: f\n  Scenario: s\n    Some words\n    {line}\n    Then b"),
                4,
                expected,
            ),
            (
                format!("Feature: f\n  Background:\n    {line}\n  Scenario: s\n    Then b"),
                3,
                expected,
            ),
            (
                format!("Feature: f\n  Scenario: s\n    Given a\n    {line}\n    Then b"),
                4,
                expected,
            ),
        ]);
    }
}

#[test]
fn a_scenario_with_a_wrong_title_is_reported_wherever_it_stands() {
    let lines = [
        ("Scenario x", "`Scenario` has no colon"),
        ("Scenario", "`Scenario` has no colon"),
        ("Scenario Outline x", "`Scenario Outline` has no colon"),
        ("Scenario：x", "full-width colon"),
        ("Scenario : x", "space between"),
        ("Scenario; x", "no colon"),
        ("scenario: x", "letter case"),
        ("Scenario outline: x", "did you mean `Scenario Outline:`?"),
        ("Scenario\u{a0}Outline: x", "special space"),
        ("Senario: x", "did you mean `Scenario:`?"),
        ("Backgroud:", "did you mean `Background:`?"),
        ("场景: x", "# language: zh-CN"),
    ];
    for (line, expected) in lines {
        let lost = format!("  {line}\n    Given a\n    Then b\n  Scenario: s\n    Then c");
        assert_reported(&[
            (format!("Feature: f\n{lost}"), 2, expected),
            (format!("Feature: f\n  Some words.\n\n{lost}"), 4, expected),
            (format!("Feature: f\n Rule: r\n{lost}"), 3, expected),
            (format!("Feature: f\n  Background:\n{lost}"), 3, expected),
            (
                format!("Feature: f\n  Scenario: empty\n{lost}"),
                3,
                expected,
            ),
            (
                format!("Feature: f\n  Scenario: s\n    Given a\n{lost}"),
                4,
                expected,
            ),
            (format!("Feature: f\n  @tag\n{lost}"), 3, expected),
        ]);
    }
}

#[test]
fn a_wrong_or_missing_language_is_named() {
    assert_reported(&[
        ("功能: f\n  场景: s\n    假如 a", 1, "`# language: zh-CN`"),
        (
            "# language：zh-CN\n功能: f\n  场景: s\n    假如 a",
            2,
            "line 1 is only a comment",
        ),
        ("# language: zh_cn\n功能: f", 1, "did you mean `zh-CN`?"),
        (
            "# language: french\nFonctionnalité: f",
            1,
            "did you mean `fr`?",
        ),
        (
            "# language: fr\nFeature: f\n  Scenario: s",
            2,
            "read as French",
        ),
        (
            "# language: zh-CN\n功能: f\n  场景: s\n    Given a user\n    那么 b",
            4,
            "English",
        ),
        (
            "# language: zh-CN\n功能：f\n  场景：s\n    假如 a",
            2,
            "full-width colon",
        ),
        (
            "# language: zh-CN\n功能: f\n  场景：s\n    假如 a",
            3,
            "full-width colon",
        ),
        (
            "# language: zh-CN\n功能: f\n  场景登录\n    假如已登录\n    那么看到首页",
            3,
            "no colon",
        ),
        (
            "# language: zh-CN\n功能: f\n  场景: s\n    假没 I open \"/\"\n    那么 b",
            4,
            "did you mean `假",
        ),
        (
            "# language: fr\nFonctionnalité: f\n  Scénario: s\n    Qand je clique\n    Alors b",
            4,
            "`Quand`",
        ),
    ]);
}

#[test]
fn what_a_description_swallows_is_reported() {
    let rest = "\n  Scenario: s\n    Then b";
    assert_reported(&[
        (
            format!("Feature: f\n  Given a user{rest}"),
            2,
            "belongs to no scenario",
        ),
        (
            format!("Feature: f\n  As a user\n  * I open \"/\"{rest}"),
            3,
            "belongs to no scenario",
        ),
        (
            format!("Feature: f\n Rule: r\n  When it rains\n  Then it pours{rest}"),
            3,
            "belongs to no scenario",
        ),
        (
            format!("Feature: f\n  Examples:\n  | a |{rest}"),
            2,
            "these examples belong to no scenario",
        ),
        (
            format!("Feature: f\n  Scenario: t\n  | a |\n  * a{rest}"),
            3,
            "table belongs to no step",
        ),
        (
            format!("Feature: f\n  Scenario: t\n  \"\"\"\n  \"\"\"\n  * a{rest}"),
            3,
            "doc string belongs to no step",
        ),
        (
            format!("Feature: f\n  Scenario: t\n  Background:\n  * a{rest}"),
            3,
            "background cannot stand here",
        ),
        (
            format!(
                "Feature: f\n  Scenario: t\n  * a\n  Examples:\n  Then c\n  | a |\n  | 1 |{rest}"
            ),
            5,
            "above the examples",
        ),
        (
            format!("Feature: f\n  rule: r{rest}"),
            2,
            "did you mean `Rule:`?",
        ),
        (format!("Feature: f\n  ＠skip{rest}"), 2, "full-width"),
    ]);
}

#[test]
fn what_is_empty_unfilled_or_lost_is_reported() {
    let outline =
        |rest: &str| format!("Feature: f\n  Scenario Outline: o\n    * I see <name>\n{rest}");
    assert_reported(&[
        (outline(""), 2, "no example rows"),
        (outline("Examples:"), 4, "no rows"),
        (outline("Examples:\n| name |"), 4, "no rows"),
        (outline("Examples:\n｜ name ｜\n｜ a ｜"), 5, "full-width"),
        (
            outline("Examples\n| name |\n| a |"),
            4,
            "`Examples` has no colon",
        ),
        (
            outline("Examples:\n| nmae |\n| a |"),
            3,
            "did you mean `nmae`?",
        ),
        (
            outline("Examples:\n| name |\n| a |\nExamples:\n| id |\n| a |"),
            3,
            "on line 8 fills `<name>`",
        ),
        (
            outline("Examples:\n| name | name |\n| a | b |"),
            5,
            "two columns",
        ),
        (
            outline("Examples:\n| id | name\n| a | b"),
            5,
            "would be dropped",
        ),
        (outline("Examples:\n| name |\n| a | b |"), 6, "has 2 cells"),
    ]);
    assert_reported(&[
        ("", 1, "no scenarios"),
        (
            "Feature: f\n  Background:\n    * a\n  Rule: r",
            1,
            "no scenarios",
        ),
        (
            "Feature: f\n  Background:\n    * a\n  Scenario: s",
            4,
            "no steps",
        ),
        (
            "Feature: f\n  Scenario: s\n    * a\n    \"\"\"x\"\"\"\n    * b\n    \"\"\"y\"\"\"",
            4,
            "cannot close",
        ),
        (
            "Feature: f\n  Scenario: s\n    * a\n    \"\"\"\n    * b",
            4,
            "never closed",
        ),
        (
            "Feature: f\n  Scenario: s\n    @skip\n    * a",
            4,
            "cannot have tags",
        ),
        ("Feature: f\r  Scenario: s\r    * a\r", 1, "carriage return"),
        (
            "Feature: f\n  Scenario: s\n    * a\r    * b\n",
            3,
            "carriage return",
        ),
    ]);
}

#[test]
fn a_lost_title_is_found_though_its_steps_read_as_prose() {
    let rest = "\n  Scenario: s\n    Then b";
    assert_reported(&[
        (
            format!("Feature: f\n  Scenario x\n    Given a user, signed in.{rest}"),
            2,
            "no colon",
        ),
        (
            format!("Feature: f\n  Scenario x\n    * a user{rest}"),
            2,
            "no colon",
        ),
        (
            format!("Feature: f\n  Scenario：why not?\n\n    When it rains, it pours.{rest}"),
            2,
            "full-width colon",
        ),
    ]);
}

#[test]
fn a_known_step_settles_what_could_be_prose() {
    for text in [
        "Feature: f\n  Scenario: s\n    Some words\n    when I go back\n    Then b",
        "Feature: f\n  Scenario: s\n    I go back\n    Then b",
        "Feature: f\n  * I go back\n  Scenario: s\n    Then b",
    ] {
        let source = Source::new("a.feature", text);
        let document = parse(&source, &mut Ids::default()).unwrap();
        assert_eq!(check(&document, &source), []);
        assert_eq!(
            check_with_steps(&document, &source, &|text| text == "I go back").len(),
            1,
            "{text}"
        );
    }
}

#[test]
fn parsing_goes_on_after_an_error() {
    let errors = load(
        "Feature: f\nScenario: a\n* a\nThn b\nScenario: b\n* a\n|1|\n|1|2|\n@a b\nScenario: c",
    )
    .unwrap_err();
    let lines: Vec<_> = errors
        .iter()
        .map(|error| error.place.as_ref().unwrap().line)
        .collect();
    assert_eq!(lines, [4, 8, 9]);
}

#[test]
fn angle_brackets_that_are_no_outline_names_are_legal() {
    let plain = "Feature: f\n  Scenario: a project called <title>\n    * I type <title>";
    let outline = "Feature: f\n  Scenario: o\n    * <a> < 3 > 2, </p>, <br/>, <a@example.com>, /(?<id>.)/\n    Examples:\n|a|\n|1|";
    assert!(load(plain).is_ok() && load(outline).is_ok());
}

#[test]
fn prose_is_legal() {
    let anywhere = [
        "Giving users access is the point",
        "Scenarios below cover the happy path",
        "Scenario names follow the ticket.",
        "Example of a normal sign-in",
        "Examples are taken from production",
        "Rules are evaluated in order",
        "Background jobs must have finished",
        "Background: this came from a bug report.",
        "Features like this need a \"Save\" button",
        "The \"Save\" button is disabled until something changes",
        "They can then sign out",
        "Give the editor a moment",
        "An admin sees more",
        "Any user may do this",
        "Bug 1234",
        "Data comes from the smoke seed",
        "Whenever a page changes it is saved",
        "Android users see a banner",
        "Button labels are translated",
        "Note: slow",
        "Role: admin",
        "As an editor\nI want to press \"Save\"\nand I want to be told\nso that nothing is lost",
        "Drafts are kept\nwhen the tab closes and\nthen restored",
        "Drafts are kept for a week,\ngiven that the user is signed in.",
        "- one thing\n- I can do another",
        "**Bold** claims need proof",
        "| Role | May edit |\n|---|---|\n| admin | yes |",
        "```\nsome code\n```",
    ];
    let above_scenarios = [
        "When a user signs in, we remember the page.\nThen they are sent back to it.",
        "Then the fun begins",
        "When things go wrong we say so",
        "Given the size of the catalogue, results are paged",
        "Given the size of the catalogue\nwe show it in pages",
        "When I am on the train\nI want to read offline\nSo I can keep up",
        "As a user\nI want to sign in\nAnd I want to stay signed in\nBut not for ever",
        "Scenarios covered\n* signing in\n* signing out with the \"Leave\" button",
        "Examples:\n* a typo in the name\n* I forget my password",
        "Business Need: keep customers",
        "```gherkin\nGiven I open \"/\"\n```",
    ];
    let mut texts = Vec::new();
    for prose in anywhere.iter().chain(&above_scenarios) {
        texts.push(format!(
            "Feature: f\n  {prose}\n\n  Scenario: s\n    Given a"
        ));
        texts.push(format!(
            "Feature: f\n  Rule: r\n    {prose}\n    Scenario: s\n      Given a"
        ));
    }
    for prose in anywhere {
        texts.push(format!(
            "Feature: f\n  Scenario: s\n    {prose}\n    Given a"
        ));
        texts.push(format!("Feature: f\nScenario: s\n{prose}\nGiven a"));
        texts.push(format!(
            "Feature: f\n  Background:\n    {prose}\n    Given a\n  Scenario: s\n    Then b"
        ));
    }
    for prose in [
        "当用户登录时，系统会记住页面。",
        "当前版本只支持密码登录",
        "背景：用户经常忘记密码。",
        "场景覆盖登录和退出",
        "同时支持手机号",
    ] {
        texts.push(format!(
            "# language: zh-CN\n功能: f\n  {prose}\n  场景: s\n    假如 a"
        ));
    }
    let refused: Vec<_> = texts
        .iter()
        .filter_map(|text| Some(format!("{text}\n{}", load(text).err()?[0])))
        .collect();
    assert!(refused.is_empty(), "{}", refused.join("\n\n"));
}
