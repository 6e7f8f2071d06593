//! The second example: Streamlit and the OpenAI SDK, as they come from PyPI.

use std::os::unix::fs::symlink;

use greenroom_testkit::{Project, repository};

#[test]
fn the_chat_example_passes_with_the_command_that_init_writes() {
    let project = Project::new().copy("examples/chat", "");
    symlink(repository().join(".venv"), project.path(".venv")).unwrap();
    project.run(["test"]).exits(0).says("4 scenarios: 4 passed");

    let config = project.read("greenroom.toml");
    let command = config.lines().find(|line| line.starts_with("command"));
    for init in [
        &["init"][..],
        &["init", "--command", "streamlit run app.py"],
    ] {
        let fresh = Project::new().file("app.py", project.read("app.py"));
        symlink(repository().join(".venv"), fresh.path(".venv")).unwrap();
        fresh.run(init).exits(0);
        let written = fresh.read("greenroom.toml");
        assert!(written.contains(command.unwrap()), "{written}");
    }
}
