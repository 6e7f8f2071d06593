//! Studio's two ways to import pages agree, and a fault planted in one of them is caught.

use std::fs::{Permissions, set_permissions};
use std::os::unix::fs::PermissionsExt;

use greenroom_testkit::studio;

use crate::table;

#[test]
fn studios_routes_agree() {
    let run = studio().run(["parity", "import.parity.toml"]);
    run.exits(0)
        .says("9 cases: 9 the same")
        .says("refused as too_large, nothing changed");
}

#[test]
fn a_fault_on_each_axis_is_caught_and_its_scenario_is_red_until_it_is_mended() {
    let project = studio()
        .file("lax.mjs", include_str!("lax.mjs"))
        .file("planted.toml", include_str!("planted.toml"))
        .file("import", "#!/bin/sh\nexec node lax.mjs \"$@\"")
        .file("blank.json", r#"{"pages": [{"title": " "}]}"#)
        .file(
            "taken.json",
            r#"{"pages": [{"title": "A"}, {"title": "A"}]}"#,
        )
        .file("later.json", r#"{"pages": [{"title": "Later"}]}"#);
    set_permissions(project.path("import"), Permissions::from_mode(0o755)).unwrap();
    let report = project
        .run(["parity", "planted.toml", "--json"])
        .exits(1)
        .json();
    assert_eq!(
        table(&report["findings"], &["case", "message"]),
        [
            "blank | validation: `command` accepts what `api` refuses",
            "archived | classification: `command` refuses with \"invalid\", and `api` with \"conflict\"",
            "many | bounds: `command` accepts what `api` refuses",
            "taken | order: `command` changes the state before it refuses, and `api` does not",
            "later | order: `command` reports success before the change is stored, and `api` does not",
        ]
    );

    let offered = table(&report["findings"], &["scenario"]).join("\n\n");
    let many = Vec::from_iter((1..=51).map(|number| format!(r#"{{"title": "{number}"}}"#)));
    project.write(
        "fixtures/many.json",
        format!(r#"{{"pages": [{}]}}"#, many.join(",")),
    );
    project.write("offered.feature", format!("Feature: Offered\n{offered}"));
    project.append(
        "greenroom.toml",
        "[suites.offered]\nfeatures = ['offered.feature']",
    );
    let test = || project.run(["test", "--suite", "offered", "--workers", "1"]);
    test().exits(1).says("5 failed");
    project.edit("import", "node lax.mjs", "bin/studio import");
    test().exits(0).says("5 passed");
}
