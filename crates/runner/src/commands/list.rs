//! `greenroom list`: the selection, with no step matched.

use greenroom_core::Verdict;
use greenroom_core::diagnostic::inert;
use serde_json::json;

use super::{count, say, with_project};
use crate::plan::{Selected, select};
use crate::{RunOptions, Selection, shard};

pub fn list(selection: &Selection, as_json: bool) -> Verdict {
    with_project(selection, RunOptions::default(), |project| {
        let redactor = project.secrets.redactor();
        let mut selected = select(project, selection)?;
        shard::take(project, selection, &mut selected)?;
        let Selected {
            picks,
            command_suites,
            ..
        } = selected;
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
                inert(format!("{suite}  {path}:{line}  {name}  {}", tags.join(" ")).trim_end())
            }
        });
        let rows: Vec<_> = rows.collect();
        if as_json {
            say(&format!("[{}]", rows.join(",\n ")));
        } else {
            let commands = command_suites
                .iter()
                .map(|(name, _)| format!("{name}  (runs a command of its own)"));
            let lines = rows
                .into_iter()
                .chain(commands)
                .chain([count(picks.len(), "scenario")]);
            say(&lines.collect::<Vec<_>>().join("\n"));
        }
        Ok(Verdict::Passed)
    })
}
