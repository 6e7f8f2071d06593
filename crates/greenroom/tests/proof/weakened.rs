//! Studio's own scenarios are proven, and ones that were weakened on purpose are caught.

use greenroom_testkit::studio;

use crate::{proof_of, table};

#[test]
fn studios_scenarios_notice_what_they_must() {
    let project = studio();
    let names = "keeps its new name|wrong password|slow refusal|asks for one";
    let report = project.run(["prove", "--profile", "all", "--json", "--name", names]);
    let report = report.exits(0).json();
    assert_eq!(
        proof_of(&report, "A project keeps its new name"),
        [
            "proven",
            "noticed | its When left out",
            "noticed | PATCH /api/projects/* dropped",
            "noticed | PATCH /api/projects/* answered with 500",
        ]
    );
    // A write that was refused, or stubbed, has nothing to lose.
    for (name, write) in [
        (
            "A wrong password is refused",
            Some("noticed | POST /api/auth/login answered with 500"),
        ),
        (
            "A slow refusal keeps the dialog open, with what was typed",
            None,
        ),
    ] {
        let expected = ["proven", "noticed | its When left out"]
            .into_iter()
            .chain(write);
        assert_eq!(proof_of(&report, name), Vec::from_iter(expected));
    }
    let with_model = proof_of(&report, "With no photo, the assistant asks for one");
    assert_eq!(
        with_model.last().unwrap(),
        "noticed | a wrong answer in the \"poster\" dialogue"
    );
}

#[test]
fn five_weakened_scenarios_are_caught_and_the_results_stay_the_green_runs() {
    let project = studio().file("weak.feature", include_str!("weakened.feature"));
    project.append(
        "greenroom.toml",
        "[suites.weak]\nfeatures = ['weak.feature']\nactor = 'editor'",
    );
    project.edit("greenroom.toml", "warm_up =", "# warm_up =");
    let report = project
        .run(["prove", "--suite", "weak", "--json"])
        .exits(1)
        .json();
    assert_eq!(
        table(&report["findings"], &["rule", "line", "message"]),
        [
            r#"writes-ignored | 7 | "only a toast" stays green with PUT /api/pages/* dropped"#,
            r#"when-ignored | 13 | "true before the action" stays green with its When left out"#,
            r#"writes-ignored | 18 | "believes the reply" stays green with PATCH /api/projects/* dropped"#,
            r#"fault-ignored | 22 | "checks one write of two" stays green with POST /api/projects/*/pages dropped"#,
            r#"when-ignored | 31 | "only an absence" stays green with its When left out"#,
            r#"writes-ignored | 31 | "only an absence" stays green with POST /api/projects/*/runs dropped"#,
        ]
    );
    assert!(project.failures().is_empty());
    let junit = project.read("greenroom-results/junit.xml");
    assert_eq!(junit.matches("<testcase ").count(), 5);
    project.run(["list", "--failed"]).says("0 scenarios");
}
