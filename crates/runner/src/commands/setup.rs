//! `greenroom doctor` and `greenroom install`: what a machine lacks, and fetching it. Both also work outside a project.

use std::path::PathBuf;

use greenroom_browser::find_chromium;
use greenroom_core::diagnostic::inert;
use greenroom_core::{Diagnostic, Verdict};

use super::{complain, count, environment_is_wrong, say, with_blank_project, with_project};
use crate::chrome::{self, Build};
use crate::config::Engine;
use crate::doctor::{self, Finding};
use crate::plan::{Plan, Purpose, everything, select};
use crate::project::{CONFIG, Project, current_folder};
use crate::run::block_on;
use crate::{RunOptions, Selection, axe};

/// Looks at what `greenroom test` would need for the same selection and options.
pub fn doctor(selection: &Selection, options: RunOptions) -> Verdict {
    if Project::find_root().is_err() {
        return outside_a_project(options, |project| {
            let verdict = tell(project, [doctor::browser(project)]);
            say(&format!(
                "There is no {CONFIG} here. `greenroom init` writes one."
            ));
            verdict
        });
    }
    with_project(selection, options, |project| {
        let plan = select(project, selection)
            .and_then(|selected| Plan::new(project, selected, Purpose::Test));
        let findings = doctor::examine(project, plan.as_ref().ok());
        let mut problems = findings.iter().filter(|finding| finding.is_err()).count();
        let mut verdict = tell(project, findings);
        if let Err(errors) = plan {
            problems += errors.len();
            tell(project, errors.into_iter().map(Err));
            verdict = Verdict::Invalid;
        }
        say(&match problems {
            0 => "Nothing is missing.".into(),
            _ => format!("{} to mend.", count(problems, "problem")),
        });
        Ok(verdict)
    })
}

/// `wants_chrome` fetches Chrome for Testing even where there is another browser.
pub fn install(wants_chrome: bool, selection: &Selection, options: RunOptions) -> Verdict {
    let fetch = |project: &Project| {
        let browser = fetch_chrome(project, wants_chrome).and_then(|()| doctor::browser(project));
        tell(project, [browser]).max(tell(project, [fetch_axe(project)]))
    };
    match Project::find_root() {
        Ok(_) => with_project(selection, options, |project| Ok(fetch(project))),
        Err(_) => outside_a_project(options, fetch),
    }
}

fn fetch_chrome(project: &Project, is_wanted: bool) -> Result<(), Diagnostic> {
    let launch = project.launch(PathBuf::new())?;
    let is_lacking = project.engine() == Engine::Chromium
        && launch.remote.is_none()
        && launch.executable.is_none()
        && find_chromium(None, launch.headed).is_err();
    let build = Build::for_a_run(launch.headed);
    if (is_wanted || is_lacking) && build.fetched().is_none() {
        say(&format!("Fetching Chrome for Testing {}…", chrome::VERSION));
        block_on(build.fetch(project.variable(chrome::MIRROR)))?;
    }
    Ok(())
}

/// A project with no scans may well have no npm either.
fn fetch_axe(project: &Project) -> Finding {
    let may_scan = || {
        let plan = everything(project).and_then(|all| Plan::new(project, all, Purpose::Check));
        plan.is_ok_and(|plan| doctor::routines(&plan).any(|routine| routine.scans))
    };
    match axe::find(&project.root).or_else(|_| axe::install()) {
        Ok(script) => Ok(format!("axe-core is at {}", script.display())),
        Err(problem) if may_scan() => Err(problem),
        Err(_) => Ok("axe-core could not be fetched with npm, but only WCAG scans need it".into()),
    }
}

fn outside_a_project(options: RunOptions, command: impl FnOnce(&Project) -> Verdict) -> Verdict {
    match current_folder() {
        Ok(here) => with_blank_project(&here, options, |project| Ok(command(project))),
        Err(problem) => environment_is_wrong(problem),
    }
}

fn tell(project: &Project, findings: impl IntoIterator<Item = Finding>) -> Verdict {
    let (redactor, mut verdict) = (project.secrets.redactor(), Verdict::Passed);
    let (fine, problems): (Vec<_>, Vec<_>) = findings.into_iter().partition(Result::is_ok);
    for finding in fine.into_iter().chain(problems) {
        match finding {
            Ok(line) => say(&format!("✓ {}", inert(&redactor.text(&line)))),
            Err(problem) => {
                complain(problem, &redactor);
                verdict = Verdict::Environment;
            }
        }
    }
    verdict
}
