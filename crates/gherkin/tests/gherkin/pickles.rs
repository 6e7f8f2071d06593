//! What a runner gets from a sound file, and the limits on its size.

use std::collections::HashSet;

use greenroom_core::Source;
use greenroom_gherkin::{Ids, StepType, compile, parse};

use crate::load;

pub(crate) const SHOP: &str = r#"@shop
Feature: Shop
  Background:
    Given a shop

  Scenario: browse
    When I open "/"
    And I send
      """json
      { "a": 1 }
      """

  @paid
  Rule: Paying
    Background:
      And a card

    @outline
    Scenario Outline: buy <item>
      Then I have <item>
        | name   | count |
        | <item> | 1     |

      @fruit
      Examples:
        | item |
        | pear |
        | plum |

      Examples:
        | item |
        | nail |
"#;

#[test]
fn a_pickle_has_the_tags_and_steps_of_all_that_is_around_it() {
    let pickles = load(SHOP).unwrap();
    let names: Vec<_> = pickles
        .iter()
        .map(|pickle| (pickle.name.as_str(), pickle.line()))
        .collect();
    assert_eq!(
        names,
        [
            ("browse", 6),
            ("buy pear", 27),
            ("buy plum", 28),
            ("buy nail", 32)
        ]
    );

    let plum = &pickles[2];
    assert_eq!(
        (&*plum.feature, plum.rule.as_deref()),
        ("Shop", Some("Paying"))
    );
    let tags: Vec<_> = plum
        .tags
        .iter()
        .map(|tag| (&*tag.name, tag.location.line))
        .collect();
    assert_eq!(
        tags,
        [
            ("@shop", 1),
            ("@paid", 13),
            ("@outline", 18),
            ("@fruit", 24)
        ]
    );
    let steps: Vec<_> = plum
        .steps
        .iter()
        .map(|step| (step.keyword, &*step.text, step.kind, step.line))
        .collect();
    let expected = [
        ("Given ", "a shop", StepType::Context, 4),
        ("And ", "a card", StepType::Context, 16),
        ("Then ", "I have plum", StepType::Outcome, 20),
    ];
    assert_eq!(steps, expected);
    assert_eq!(
        plum.steps[2].table.as_ref().unwrap().rows,
        [["name", "count"], ["plum", "1"]]
    );

    let doc = pickles[0].steps[2].doc_string.as_ref().unwrap();
    assert_eq!(
        (&*doc.content, doc.media_type.as_deref(), doc.line),
        (r#"{ "a": 1 }"#, Some("json"), 9)
    );
}

#[test]
fn a_line_selects_the_pickles_that_it_is_part_of() {
    let pickles = load(SHOP).unwrap();
    let cases: [(&[usize], &[usize]); 8] = [
        (&[1, 2, 4], &[6, 27, 28, 32]),
        (&[6, 7, 10, 11], &[6]),
        (&[13, 14, 16, 18, 19, 22], &[27, 28, 32]),
        (&[24, 25, 26], &[27, 28]),
        (&[28], &[28]),
        (&[30, 32], &[32]),
        (&[12], &[]),
        (&[0, 33], &[]),
    ];
    for (lines, expected) in cases {
        for &line in lines {
            let selected = pickles.iter().filter(|pickle| pickle.is_selected_by(line));
            assert_eq!(
                selected.map(|pickle| pickle.line()).collect::<Vec<_>>(),
                expected,
                "line {line}"
            );
        }
    }
    assert!(
        pickles[1].is_named_by(19) && !pickles[1].is_named_by(14) && !pickles[1].is_named_by(2)
    );
}

#[test]
fn values_are_put_in_literally() {
    let text = r"Feature: f
  Scenario Outline: o
    * <a> <b> <c> <is (not) on> <d> <e> 1 < 2
    Examples:
      | a    | b    | c   | is (not) on | d   | e    |
      | a\|b | c\\d | \d+ | $$          | <e> | x\ny |";
    assert_eq!(
        &*load(text).unwrap()[0].steps[0].text,
        "a|b c\\d \\d+ $$ <e> x\ny 1 < 2"
    );
}

#[test]
fn ids_differ_across_files() {
    let mut ids = Ids::default();
    let mut seen = HashSet::new();
    for path in ["a.feature", "b.feature"] {
        let document = parse(&Source::new(path, SHOP), &mut ids).unwrap();
        for pickle in compile(&document, &mut ids) {
            assert!(seen.insert(pickle.id) && pickle.steps.iter().all(|step| seen.insert(step.id)));
        }
    }
}

#[test]
fn ten_thousand_scenarios_are_within_the_limits() {
    let scenario = "  @tag\n  Scenario: s\n    Signing in is quick\n    Given I open \"/\"\n    When I click\n    Then I see\n";
    assert_eq!(
        load(&format!("Feature: f\n{}", scenario.repeat(10_000)))
            .unwrap()
            .len(),
        10_000
    );
}

#[test]
fn absurd_files_are_refused_with_the_limit() {
    let outline = |step: &str, rows: &str| {
        format!("Feature: f\nScenario Outline: o\n{step}\nExamples:\n|a|\n{rows}")
    };
    for (text, limit) in [
        ("x".repeat(17 << 20), "16 MB"),
        ("\n".repeat(500_001), "500000 lines"),
        (
            outline(&"* x\n".repeat(3000), &"|1|\n".repeat(3000)),
            "512 MB",
        ),
        (
            outline(
                &format!("* {}", "<a>".repeat(30_000)),
                &format!("|{}|", "x".repeat(30_000)),
            ),
            "512 MB",
        ),
    ] {
        let errors = load(&text).unwrap_err();
        assert!(errors[0].message.contains(limit), "{}", errors[0]);
    }
    assert_eq!(
        load(&format!("Feature: f\n{}", "Scenario: s\n".repeat(999)))
            .unwrap_err()
            .len(),
        50
    );
}
