//! Looks for what a run needs of the machine. It starts the browser, and nothing of the app's.

mod programs;

use std::path::Path;
use std::process::Command;

use greenroom_browser::{Browser, Launch, Link, find_chromium};
use greenroom_code::ENDINGS;
use greenroom_core::{Diagnostic, Values};
use rustix::process::geteuid;

use crate::plan::{Plan, Routine};
use crate::project::Project;
use crate::run::block_on;
use crate::scaffold::Manager;
use crate::{axe, files, steps};

const OLDEST_NODE: u32 = 26;
const PLAYWRIGHTS: [&str; 3] = ["@playwright/test", "playwright", "playwright-core"];

/// What is there, or what is missing and how to mend that.
pub(crate) type Finding = Result<String, Diagnostic>;

/// With no plan, all that the config mentions counts.
pub(crate) fn examine(project: &Project, plan: Option<&Plan>) -> Vec<Finding> {
    let any = |has: fn(&Routine) -> bool| plan.map(|plan| routines(plan).any(has));
    let has_code = match plan {
        Some(plan) => plan.definitions.code.is_some(),
        None => files::find(&project.root, steps::FOLDER.as_ref(), &ENDINGS)
            .is_ok_and(|files| !files.is_empty()),
    };
    let mut findings = Vec::new();
    if any(|routine| !routine.browsers.is_empty()) != Some(false) {
        findings.push(browser(project));
    }
    findings.extend(programs::examine(project, plan));
    if has_code {
        findings.push(node());
    }
    if any(|routine| routine.has_code) == Some(true) {
        findings.push(playwright(&project.root));
    }
    if any(|routine| routine.scans) == Some(true) {
        let found = axe::find(&project.root);
        findings.push(found.map(|script| format!("axe-core is at {}", script.display())));
    }
    for seed in plan.iter().flat_map(|plan| &plan.seeds) {
        findings.extend(seed.missing.iter().map(|name| {
            let known = project.environment.values.iter().map(|(name, _)| name);
            Err(Values::unknown(&format!("env.{name}"), known)
                .note(format!("the seed `{}` requires it", seed.name)))
        }));
    }
    findings
}

pub(crate) fn routines<'a, 'p>(plan: &'a Plan<'p>) -> impl Iterator<Item = &'a Routine<'p>> {
    let scenarios = plan.scenarios.iter().map(|scenario| &scenario.routine);
    let seeds = plan.seeds.iter().map(|seed| &seed.routine);
    scenarios.chain(seeds).chain(plan.sign_ins.values())
}

/// Only starting it shows that its libraries, its sandbox and its display are there.
pub(crate) fn browser(project: &Project) -> Finding {
    let scratch = tempfile::tempdir()
        .map_err(|error| Diagnostic::new(format!("cannot make a temporary folder: {error}")))?;
    let launch = project.launch(scratch.path().into())?;
    let chromium = (project.link() == Link::Pipe)
        .then(|| find_chromium(launch.executable.as_deref(), launch.headed))
        .transpose()?;
    let details = chromium.as_ref().map(|program| {
        let sandbox = match launch.sandbox {
            _ if geteuid().is_root() => "with no sandbox, since this user is root",
            true => "in its sandbox",
            false => "with its sandbox turned off",
        };
        format!(", at {}, {sandbox}", program.display())
    });
    let version = block_on(version_of(launch)).map_err(|problem| {
        let mend = chromium.and_then(|program| libraries(&program, &problem));
        problem.notes(mend)
    })?;
    let name = project.browser_name();
    Ok(format!(
        "{name} starts: {version}{}",
        details.unwrap_or_default()
    ))
}

async fn version_of(launch: Launch) -> Result<String, Diagnostic> {
    let browser = Browser::launch(launch).await?;
    let version = browser.reserve(1).await.map(|it| it.version().to_owned());
    browser.close().await;
    version
}

/// Chrome for Testing comes with a list of the Debian packages that it needs.
fn libraries(program: &Path, problem: &Diagnostic) -> Option<String> {
    let list = program.with_file_name("deb.deps");
    let lacks_one = problem
        .notes
        .iter()
        .any(|note| note.contains("shared libraries"));
    (lacks_one && list.is_file()).then(|| {
        format!(
            r#"install its libraries with: apt-get satisfy "$(paste -sd, '{}')""#,
            list.display()
        )
    })
}

fn node() -> Finding {
    let wrong = |found: &str| {
        Diagnostic::new(format!(
            "steps in code need Node {OLDEST_NODE} or later, and {found}"
        ))
    };
    let output = Command::new("node").arg("--version").output();
    let output = output.map_err(|_| wrong("`node` is not on PATH").note(programs::mend("node")))?;
    let version = String::from_utf8_lossy(output.stdout.trim_ascii());
    let parts = version.trim_start_matches('v').split('.');
    match parts.flat_map(str::parse::<u32>).ge([OLDEST_NODE]) {
        true => Ok(format!("Node {version}, for steps in code")),
        false => Err(wrong(&format!("this is {version}"))
            .note("install a newer one, as with: nvm install node")),
    }
}

fn playwright(root: &Path) -> Finding {
    let steps = root.join(steps::FOLDER);
    let mut places = (steps.ancestors())
        .flat_map(|folder| PLAYWRIGHTS.map(|name| folder.join("node_modules").join(name)));
    match places.find(|place| place.is_dir()) {
        Some(place) => Ok(format!("Playwright is at {}", place.display())),
        None => Err(
            Diagnostic::new("a step in code uses `page`, and Playwright is not installed").note(
                format!(
                    "install it with: {} {}",
                    Manager::of(root).add,
                    PLAYWRIGHTS[0]
                ),
            ),
        ),
    }
}
