//! One function for each command. Each prints its own output and gives the verdict.

mod init;
mod inspect;
mod list;
mod llm;
mod proof;
mod report;
mod review;
mod setup;
mod steps;
mod timing;
mod watch;

use std::io::Write;
use std::path::Path;

use greenroom_core::diagnostic::inert;
use greenroom_core::redact::{Redactor, Secrets};
use greenroom_core::{Diagnostic, Verdict};

use crate::plan::{Plan, Purpose, Selected, everything, select, strays};
use crate::project::Project;
use crate::run::Folders;
use crate::run::held::starter::{self, Tie};
use crate::{RunOptions, Selection, run, shard};
pub use init::init;
pub use inspect::{InspectArgs, inspect};
pub use list::list;
pub use llm::llm;
pub use proof::Proof;
pub use report::{merge, report};
pub use review::{plan, review};
pub use setup::{doctor, install};
pub use steps::steps;
pub use timing::{TimingArgs, timing};

/// More errors than this only push the first ones off the screen.
const MOST_ERRORS: usize = 50;

/// Checks the selection, prepares the stack, runs, reports and stops.
pub fn test(selection: &Selection, options: RunOptions, invoked_in: &Path) -> Verdict {
    if options.watch {
        return watch::watch(selection, options, invoked_in);
    }
    carry_out("test", Purpose::Test, selection, options)
}

/// Runs the selection against the stack that is up.
pub fn run(selection: &Selection, options: RunOptions) -> Verdict {
    carry_out("run", Purpose::Run, selection, options)
}

/// Prepares the stack, or `only` these parts of it, and leaves it running. `invoked_in` is the current folder from before `-C`.
pub fn up(
    selection: &Selection,
    only: &[String],
    options: RunOptions,
    invoked_in: &Path,
) -> Verdict {
    if !starter::is_holder() {
        return hold(invoked_in, false).err().unwrap_or(Verdict::Passed);
    }
    starter::leave_session();
    if only.is_empty() {
        return carry_out("up", Purpose::Up, selection, options);
    }
    with_project(selection, options, |project| {
        Ok(perform("up", project, &Plan::of_nodes(project, only)?))
    })
}

/// Carries out a plan that runs no scenario.
fn perform(command: &str, project: &Project, plan: &Plan) -> Verdict {
    let folders = Folders::open(&project.root, &project.results, command);
    folders.map_or_else(environment_is_wrong, |folders| {
        run::carry_out(project, plan, None, &folders)
    })
}

/// Has another process prepare the stack and hold it. A tied one stops it if this process ends first.
fn hold(invoked_in: &Path, is_tied: bool) -> Result<Tie, Verdict> {
    starter::start(invoked_in, is_tied).map_err(environment_is_wrong)?
}

/// Stops the stack that is up, whatever has become of the config since.
pub fn down() -> Verdict {
    stop_the_stack(say)
}

fn stop_the_stack(say: impl Fn(&str)) -> Verdict {
    let root = match Project::find_root() {
        Ok(root) => root,
        Err(error) => return refuse(error.into(), &Secrets::default()),
    };
    match Folders::open(&root, &root, "down").and_then(|folders| run::down(&folders)) {
        Ok(None) => say("No stack is up."),
        Ok(Some(problems)) if problems.is_empty() => say("The stack has stopped."),
        Ok(Some(problems)) => {
            return problems
                .into_iter()
                .map(environment_is_wrong)
                .fold(Verdict::Environment, Ord::max);
        }
        Err(problem) => return environment_is_wrong(problem),
    }
    Verdict::Passed
}

/// Seeds the stack that is up, or else one that it starts and stops.
pub fn seed(selection: &Selection, options: RunOptions) -> Verdict {
    carry_out("seed", Purpose::Seed, selection, options)
}

pub fn reset(selection: &Selection, options: RunOptions) -> Verdict {
    carry_out("reset", Purpose::Reset, selection, options)
}

/// Runs every build that is not up to date.
pub fn build(selection: &Selection, options: RunOptions) -> Verdict {
    carry_out("build", Purpose::Build, selection, options)
}

fn carry_out(
    command: &str,
    purpose: Purpose,
    selection: &Selection,
    options: RunOptions,
) -> Verdict {
    let open = |root: &Path, results: &Path| {
        let folders = Folders::open(root, results, command)?;
        if purpose.runs_scenarios() {
            folders.clear_results()?;
        }
        Ok::<_, Diagnostic>(folders)
    };
    let mut has_loaded = false;
    let verdict = with_project(selection, options.clone(), |project| {
        has_loaded = true;
        let folders = match open(&project.root, &project.results) {
            Ok(folders) => folders,
            Err(problem) => return Ok(environment_is_wrong(problem)),
        };
        let mut selected = match purpose {
            Purpose::Reset | Purpose::Build => Selected::default(),
            _ => select(project, selection)?,
        };
        // A stack that is prepared for the whole selection serves any shard of it.
        let share = match purpose.runs_scenarios() {
            true => shard::take(project, selection, &mut selected)?,
            false => None,
        };
        Ok(run::carry_out(
            project,
            &Plan::new(project, selected, purpose)?,
            share,
            &folders,
        ))
    });
    if !has_loaded {
        // Even with a config that cannot be read, the last run's results must not stand for this one.
        _ = Project::find_root().and_then(|root| {
            open(
                &root,
                &run::results_folder(&root, options.results.as_deref())?,
            )
        });
    }
    verdict
}

/// Finds all that can be found without running: in the selection if there is one, and otherwise in the whole project.
pub fn check(selection: &Selection, options: RunOptions) -> Verdict {
    with_project(selection, options, |project| {
        let (selected, purpose) = match selection.is_default() {
            true => (everything(project)?, Purpose::Check),
            false => (select(project, selection)?, Purpose::Test),
        };
        let (scenarios, files) = (selected.picks.len(), selected.files.len());
        // Freeing a large plan piece by piece would only delay the exit.
        std::mem::forget(Plan::new(project, selected, purpose)?);
        if purpose == Purpose::Check {
            for file in strays(project) {
                let file = inert(&project.shown(&file));
                say(&format!("{file} is in no suite, so it never runs."));
            }
        }
        say(&format!(
            "No problems in {} of {}.",
            count(scenarios, "scenario"),
            count(files, "feature file")
        ));
        Ok(Verdict::Passed)
    })
}

/// Loads the project for `command`, and reports what either of them refuses.
fn with_project(
    selection: &Selection,
    options: RunOptions,
    command: impl FnOnce(&Project) -> Result<Verdict, Vec<Diagnostic>>,
) -> Verdict {
    let secrets = Secrets::default();
    let project = load(selection, options, &secrets);
    project
        .and_then(|project| command(&project))
        .unwrap_or_else(|errors| refuse(errors, &secrets))
}

/// Likewise, as if `root` held an empty config.
fn with_blank_project(
    root: &Path,
    options: RunOptions,
    command: impl FnOnce(&Project) -> Result<Verdict, Vec<Diagnostic>>,
) -> Verdict {
    let secrets = Secrets::default();
    Project::blank(root, options, &secrets)
        .and_then(|project| command(&project))
        .unwrap_or_else(|errors| refuse(errors, &secrets))
}

fn load(
    selection: &Selection,
    options: RunOptions,
    secrets: &Secrets,
) -> Result<Project, Vec<Diagnostic>> {
    let mut project = Project::load(
        &Project::find_root()?,
        selection.profile.as_deref(),
        options.invoked_with(selection),
        secrets,
    )?;
    let slice = selection.shard.unwrap_or_default();
    let values = &mut project.environment.values;
    values.extend([("shard.index", slice.index), ("shard.total", slice.total)]);
    Ok(project)
}

fn environment_is_wrong(problem: Diagnostic) -> Verdict {
    _ = writeln!(anstream::stderr(), "{}", problem.styled());
    Verdict::Environment
}

fn refuse(errors: Vec<Diagnostic>, secrets: &Secrets) -> Verdict {
    let (redactor, total) = (secrets.redactor(), errors.len());
    for error in errors.into_iter().take(MOST_ERRORS) {
        complain(error, &redactor);
    }
    if total > 1 {
        let shown = if total > MOST_ERRORS {
            format!(", of which these are the first {MOST_ERRORS}")
        } else {
            String::new()
        };
        _ = writeln!(
            anstream::stderr(),
            "{total} errors{shown}. Nothing was started."
        );
    }
    Verdict::Invalid
}

fn complain(mut problem: Diagnostic, redactor: &Redactor) {
    redactor.diagnostic(&mut problem);
    _ = writeln!(anstream::stderr(), "{}\n", problem.styled());
}

/// A reader that has gone, as `head` does, is no error.
fn say(text: &str) {
    _ = writeln!(std::io::stdout(), "{text}");
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
