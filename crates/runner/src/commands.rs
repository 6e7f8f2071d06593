//! One function for each command. Each prints its own output and gives the verdict.

use std::io::Write;

use greenroom_core::redact::Secrets;
use greenroom_core::{Diagnostic, Verdict};
use serde_json::json;

use crate::plan::{Plan, Purpose, everything, select};
use crate::project::Project;
use crate::{RunOptions, Selection, run};

/// More errors than this only push the first ones off the screen.
const MOST_ERRORS: usize = 50;

/// Checks the selection, prepares the stack, runs, reports and stops.
pub fn test(selection: &Selection, options: RunOptions) -> Verdict {
    let verdict = with_project(selection, |project| {
        let options = options.clone().over(&project.profile, &project.root);
        let folders = run::Folders::prepare(&project.root, options.results.as_deref())?;
        let plan = Plan::new(project, select(project, selection)?, Purpose::Run)?;
        Ok(run::test(project, &plan, &options, &folders))
    });
    if verdict == Verdict::Invalid {
        // Even with a config that cannot be read, the last run's results must not stand for this one.
        _ = Project::find_root()
            .and_then(|root| run::Folders::prepare(&root, options.results.as_deref()));
    }
    verdict
}

/// Prints the selection.
pub fn list(selection: &Selection, as_json: bool) -> Verdict {
    with_project(selection, |project| {
        let redactor = project.secrets.redactor();
        let picks = select(project, selection)?.picks;
        let rows = picks.iter().map(|pick| {
            let (suite, path, line) = (
                pick.suite_name,
                &pick.file.source.path,
                pick.pickle().line(),
            );
            let (name, tags) = (
                redactor.text(&pick.pickle().name),
                pick.tags().collect::<Vec<_>>(),
            );
            if as_json {
                json!({ "suite": suite, "path": path, "line": line, "name": name, "tags": tags })
                    .to_string()
            } else {
                greenroom_core::diagnostic::inert(
                    format!("{suite}  {path}:{line}  {name}  {}", tags.join(" ")).trim_end(),
                )
            }
        });
        let rows: Vec<_> = rows.collect();
        if as_json {
            say(&format!("[{}]", rows.join(",\n ")));
        } else {
            say(&[rows, vec![count(picks.len(), "scenario")]]
                .concat()
                .join("\n"));
        }
        Ok(Verdict::Passed)
    })
}

/// Finds all that can be found without running: in the selection if there is one, and otherwise in the whole project.
pub fn check(selection: &Selection) -> Verdict {
    with_project(selection, |project| {
        let (selected, purpose) = match selection.is_default() {
            true => (everything(project)?, Purpose::Check),
            false => (select(project, selection)?, Purpose::Run),
        };
        let (scenarios, files) = (selected.picks.len(), selected.files.len());
        Plan::new(project, selected, purpose)?;
        say(&format!(
            "No problems in {} of {}.",
            count(scenarios, "scenario"),
            count(files, "feature file")
        ));
        Ok(Verdict::Passed)
    })
}

/// Prints the phrases that have all of `words` in them or in their meaning.
pub fn steps(words: &[String]) -> Verdict {
    for (area, phrases) in crate::steps::AREAS {
        let entries = phrases
            .iter()
            .map(|phrase| format!("  {}\n      {}", phrase.pattern, phrase.meaning));
        let has_all = |entry: &String| {
            words
                .iter()
                .all(|word| entry.to_lowercase().contains(&word.to_lowercase()))
        };
        let entries: Vec<_> = entries.filter(has_all).collect();
        if !entries.is_empty() {
            say(&format!("{area}\n{}\n", entries.join("\n")));
        }
    }
    Verdict::Passed
}

/// Loads the project for `command`, and reports what either of them refuses.
fn with_project(
    selection: &Selection,
    command: impl FnOnce(&Project) -> Result<Verdict, Vec<Diagnostic>>,
) -> Verdict {
    let secrets = Secrets::default();
    let root = Project::find_root().map_err(Vec::from);
    let project =
        root.and_then(|root| Project::load(&root, selection.profile.as_deref(), &secrets));
    project
        .and_then(|project| command(&project))
        .unwrap_or_else(|errors| {
            refuse(errors, &secrets);
            Verdict::Invalid
        })
}

fn refuse(errors: Vec<Diagnostic>, secrets: &Secrets) {
    let (redactor, total) = (secrets.redactor(), errors.len());
    let mut stderr = anstream::stderr();
    for mut error in errors.into_iter().take(MOST_ERRORS) {
        redactor.diagnostic(&mut error);
        _ = writeln!(stderr, "{}\n", error.styled());
    }
    if total > 1 {
        let shown = if total > MOST_ERRORS {
            format!(", of which these are the first {MOST_ERRORS}")
        } else {
            String::new()
        };
        _ = writeln!(stderr, "{total} errors{shown}. Nothing was started.");
    }
}

/// A reader that has gone, as `head` does, is no error.
fn say(text: &str) {
    _ = writeln!(std::io::stdout(), "{text}");
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
