//! Every built-in browser phrase, passing and failing, through the real binary. `table.rs` says how to add a case.

mod engines;
mod libraries;
mod table;

#[test]
fn misused_phrases_are_refused_before_anything_starts() {
    let project = table::project();
    project.edit("greenroom.toml", r#"["features"]"#, r#"["refused"]"#);
    let said = project.run(["check"]).exits(2).output();
    let errors: Vec<_> = said.split("error: ").collect();
    for case in table::cases(&project, "refused") {
        let failure = case.failure.expect("a comment that says how it fails");
        assert!(
            errors.iter().any(|error| failure.is_told_by(error)),
            "{failure:#?} is not in:\n{said}"
        );
    }
}
