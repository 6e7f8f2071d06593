//! Faults planted in the example app, and the cause that each is given.

use std::net::TcpListener;

use greenroom_testkit::studio;

use crate::left_by;

#[test]
fn planted_faults_of_six_kinds_get_their_causes_and_their_evidence() {
    let project = studio()
        .file("planted.feature", include_str!("planted/planted.feature"))
        .file("stubbed.feature", include_str!("planted/stubbed.feature"))
        .file(
            "dialogues/planted.toml",
            include_str!("planted/dialogues.toml"),
        )
        .file("plant.py", include_str!("planted/plant.py"));
    project.append("greenroom.toml", include_str!("planted/greenroom.toml"));
    project.edit(
        "greenroom.toml",
        "secrets =",
        "timeouts = { action = '4s', expect = '4s' }\nsecrets =",
    );
    project.edit(
        "web/views/project.js",
        "update({ archived: !project.archived }));",
        "update({ archived: !project.archived }));\n  archive.onclick = () => project.owner.name;",
    );
    project.edit(
        "openapi.yaml",
        "required: [id, name,",
        "required: [id, checksum, name,",
    );
    let closed = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    project.write(
        "web/veiled.html",
        "<button>Go</button><div style='position: fixed; inset: 0'></div>",
    );
    project.write(
        "web/widget.html",
        format!("<p>Loading</p><script src='http://{closed}/widget.js'></script>"),
    );

    let run = project
        .run([
            "test",
            "--suite",
            "planted,stubbed",
            "--tags",
            "@unseeded or not @unseeded",
            "--allow-blocked",
            "--workers",
            "1",
        ])
        .exits(1)
        .says("14 failed")
        .says("Likely cause: backend (2 scenarios)");
    let summaries = project.files("greenroom-results/failures");
    for summary in summaries.iter().filter(|file| file.ends_with("failure.md")) {
        let text = project.read(summary);
        let expected = text.split(['`', ':']).nth(2).unwrap();
        assert!(
            text.contains(&format!("## Likely cause: {expected}")),
            "{text}\n{}",
            run.output()
        );
    }

    let report = project.read("greenroom-results/report.html");
    for (scenario, parts) in [
        (
            "a-write-answers-500",
            [
                "answered 500 (internal)",
                "Something went wrong on the server.",
                "the disk is on fire",
            ],
        ),
        (
            "the-run-fails",
            ["status 400", "the model is overloaded", "2. failed: "],
        ),
    ] {
        let summary = project.read(&left_by(&project, scenario, "failure.md"));
        for part in parts {
            assert!(
                summary.contains(part) && report.contains(part),
                "{part} in {summary}"
            );
        }
    }
}
