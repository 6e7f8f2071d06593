//! What a failure leaves behind: its likely cause, its evidence, and no secret.

mod causes;
mod evidence;
mod recordings;
mod secrets;
mod wrapped;

use greenroom_testkit::Project;

/// With a server that puts whatever it is given into its page, its replies and its log.
fn echo(config: &str) -> Project {
    Project::new()
        .file("echo.mjs", include_str!("echo.mjs"))
        .config(&format!(
            "base_url = '{{{{web.url}}}}'\n{config}\n[services.web]\ncommand = 'node echo.mjs {{{{web.port}}}}'"
        ))
}

/// A file in the folder of the failed attempt whose folder's name ends so.
#[track_caller]
fn left_by(project: &Project, scenario: &str, name: &str) -> String {
    let files = project.files("greenroom-results/failures");
    let found = files
        .iter()
        .find(|file| file.ends_with(&format!("{scenario}/{name}")));
    found
        .unwrap_or_else(|| panic!("no {scenario}/{name} in {files:?}"))
        .clone()
}
