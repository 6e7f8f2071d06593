//! A parity file's routes, its allowances, and what keeps it from being green for nothing.

use greenroom_testkit::{Finished, Project};

use crate::{notes, table};

/// Two commands that write a file. `lax` takes any text.
const COMMANDS: &str = r#"
setup = ['I run ": > state"']
probe = { command = "cat state", settle = "100ms" }
routes.strict = { command = "test {{input}} != bad && echo {{input}} > state" }
routes.lax = { command = "echo {{input}} > state" }

[[case]]
name = "good"
axis = "order"
input = "good"

[[case]]
name = "bad"
axis = "validation"
input = "bad"
"#;

fn compare(file: &str) -> Finished {
    let project = Project::new()
        .config("")
        .file("parity.toml", file)
        .file(
            "docs/adr 7.md",
            "# Trusted operators\nThe command takes any text.",
        )
        .file("docs/empty.md", "\n")
        .file("tests/notes.md", "lax takes any text")
        .file("lax.test.ts", "it('takes any text')");
    project.run(["parity", "parity.toml"])
}

#[test]
fn only_a_document_that_exists_can_allow_a_difference() {
    let allowing = |rest: &str| {
        compare(&format!(
            "{COMMANDS}[[allow]]\ncase = 'bad'\nroute = 'lax'\n{rest}"
        ))
    };
    allowing("source = 'docs/adr 7.md#trusted-operators'")
        .exits(0)
        .says("1 allowed")
        .says("no case is about bounds");
    for (rest, flaw) in [
        ("source = 'docs/adr 8.md'", "there is no file docs/adr 8.md"),
        (
            "source = 'docs/adr 7.md#quotas'",
            "does not mention \"quotas\"",
        ),
        ("source = 'docs/empty.md'", "is empty"),
        ("source = 'lax.test.ts'", "is part of a test"),
        ("source = 'docs/../tests/notes.md'", "is part of a test"),
        ("source = 'parity.toml'", "is no document"),
        (
            "source = 'docs/adr 7.md'\naxis = 'order'",
            "is for no difference that was seen",
        ),
    ] {
        allowing(rest)
            .exits(1)
            .says("`lax` accepts what `strict` refuses")
            .says(flaw);
    }
}

#[test]
fn routes_that_agree_only_because_nothing_works_are_not_green() {
    let agreeing = COMMANDS.replace("input = \"bad\"", "input = \"fine\"");
    compare(&format!("\u{feff}{}", agreeing.replace('\n', "\r\n")))
        .exits(0)
        .says("no route refused a case about validation");
    for (old, new, code, error) in [
        (
            "cat state",
            "echo same",
            1,
            "the probe never saw `lax` change anything",
        ),
        (
            "echo {{input}} > state",
            "false",
            1,
            "`lax` refused every case",
        ),
        (
            "\"echo {{input}}",
            "\"./missing {{input}}",
            1,
            "`lax` was not reached",
        ),
        (
            ": > state",
            "touch state",
            1,
            "did not start from the same state",
        ),
        (
            "\"validation\"",
            "\"classification\"",
            1,
            "no route gave a refusal with a class",
        ),
        ("routes.lax", "# routes.lax", 2, "it takes two routes"),
        ("cat state", "cat {{stat}}", 2, "`{{stat}}`"),
        ("\"order\"", "\"ordre\"", 2, "did you mean `order`"),
    ] {
        compare(&agreeing.replace(old, new)).exits(code).says(error);
    }
}

#[test]
fn steps_in_a_browser_are_a_route() {
    let file = r#"
actor = "ann"
probe = { http = "/api/notes/{{next}}", ignore = ["id"], settle = "100ms" }

[routes.api]
http = "POST /api/notes"
body = '{ "title": {{title}} }'

[routes.page]
steps = ['I open "/"', 'I add the note "{{title}}"', 'the last listitem should contain "{{title}}" within 5 seconds']

[[case]]
name = "text"
axis = "validation"
values = { title = "Milk" }
setup = ['a note called "last"', """I remember the output of "expr {{id}} + 1" as "next" """]

[[case]]
name = "a number"
axis = "validation"
values = { title = 1234567 }
setup = ['a note called "last"', """I remember the output of "expr {{id}} + 1" as "next" """]
"#;
    let report = notes()
        .file("p.toml", file)
        .run(["parity", "p.toml", "--json"])
        .exits(1)
        .json();
    assert_eq!(
        table(&report["cases"], &["name", "status"]),
        ["text | same", "a number | differs"]
    );
    assert_eq!(
        table(&report["findings"], &["message"]),
        ["validation: `page` accepts what `api` refuses"]
    );
}
