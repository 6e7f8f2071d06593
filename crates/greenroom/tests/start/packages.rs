//! The packages, made around the binary of these tests and installed outside the checkout.

use std::ffi::OsStr;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use greenroom_testkit::{Project, built, eventually, repository};

use crate::with_packages;

/// Runs a line of shell, in which `$REPOSITORY` is the checkout.
#[track_caller]
fn sh(project: &Project, line: &str) {
    let output = command(project, "sh").args(["-ec", line]).output().unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{line}\n{printed}");
}

fn command(project: &Project, program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command
        .current_dir(project.path(""))
        .env("REPOSITORY", repository());
    command
}

/// Stripped as a release is, which also halves the time to pack it.
fn packed(kind: &str) -> Project {
    let project = Project::new();
    let strip = command(&project, "strip")
        .args(["-o", "binary"])
        .arg(built("greenroom"))
        .status();
    assert!(strip.unwrap().success());
    sh(
        &project,
        &format!(
            r#""$REPOSITORY/scripts/package.py" {kind} --binary binary --out dist; rm binary"#
        ),
    );
    project
}

#[test]
fn the_wheel_installs_a_greenroom_that_works() {
    sh(
        &packed("wheel"),
        r#""$REPOSITORY/.venv/bin/python" -m pip install --no-index --target site dist/*.whl
        "$REPOSITORY/scripts/try-installed" site/bin/greenroom"#,
    );
}

#[test]
fn the_npm_packages_install_a_greenroom_that_works_with_its_types() {
    let project = packed("npm").file("app/package.json", "{}");
    sh(
        &project,
        r#"cd app; npm install --offline --cache ../cache ../dist/*.tgz
        "$REPOSITORY/scripts/try-installed" node_modules/.bin/greenroom
        npx --no -- greenroom init --url http://localhost:3000
        test -f "$(sed -n 's/^#:schema //p' greenroom.toml)""#,
    );

    let project = with_packages(project).file(
        "app/step.ts",
        "import { When } from 'greenroom';
        When('I draw', async ({ page }) => {
          await page.mouse.down();
          // @ts-expect-error
          await page.fly();
        });",
    );
    sh(
        &project,
        "node_modules/.bin/tsc --noEmit --strict --skipLibCheck --module nodenext app/step.ts",
    );

    // The launcher gets Ctrl-C too and passes it on. That must not count as a second one, which skips the cleanup.
    let steps =
        "* afterwards I run \"sleep 0.5; touch cleaned\"\n* I run \"touch started; sleep 60\"";
    project.write(
        "app/features/home.feature",
        format!("Feature: a\nScenario: a\n{steps}"),
    );
    let mut launcher = command(&project, project.path("app/node_modules/.bin/greenroom"));
    let launcher = launcher
        .args(["-C", "app", "test"])
        .stdout(Stdio::null())
        .process_group(0);
    let mut launcher = launcher.spawn().unwrap();
    eventually("the scenario runs", || project.has("app/started"));
    sh(&project, &format!("kill -INT -{}", launcher.id()));
    assert_eq!(launcher.wait().unwrap().code(), Some(130));
    assert!(project.has("app/cleaned"));

    sh(
        &project,
        "cd app; rm -r node_modules/greenroom-*
        node_modules/.bin/greenroom 2>&1 | grep 'is not installed'",
    );
}
