//! Another command's connection to the holder.

use std::time::Duration;

use greenroom_core::Diagnostic;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::UnixStream;
use tokio::sync::Mutex;
use tokio::time::timeout;

use super::{Held, News, STOP, at_socket};
use crate::plan::Plan;
use crate::project::Project;
use crate::run::Folders;

/// The holder answers at once, unless it is in its teardown.
const PATIENCE: Duration = Duration::from_secs(120);

pub(in crate::run) struct Link {
    pub held: Held,
    socket: Mutex<BufReader<UnixStream>>,
}

impl Link {
    /// `None` if no stack is up.
    pub(in crate::run) async fn connect(folders: &Folders) -> Result<Option<Self>, Diagnostic> {
        let connected = at_socket(&folders.held(), std::os::unix::net::UnixStream::connect)
            .and_then(super::starter::asynchronous);
        let Ok(mut socket) = connected.map(BufReader::new) else {
            return Ok(None);
        };
        match timeout(PATIENCE, next(&mut socket)).await {
            Ok(Some(News::Holding(held))) => Ok(Some(Self {
                held,
                socket: socket.into(),
            })),
            Ok(_) => Ok(None),
            Err(_) => Err(
                Diagnostic::new("the process that holds the stack does not answer")
                    .note("it is called greenroom-stack; ending it stops the stack"),
            ),
        }
    }

    /// Waits until a service exits, or the holder does.
    pub(in crate::run) async fn died(&self) -> Diagnostic {
        super::not_prepared(match next(&mut *self.socket.lock().await).await {
            Some(News::Died(death)) => death,
            _ => Diagnostic::new("the stack was stopped"),
        })
    }

    /// Returns when the holder has exited, with what went wrong in its teardown.
    pub(in crate::run) async fn stop(self) -> Vec<Diagnostic> {
        let mut socket = self.socket.into_inner();
        _ = socket.write_u8(STOP).await;
        let mut problems = vec![Diagnostic::new(
            "the process that held the stack ended before its teardown did",
        )];
        while let Some(news) = next(&mut socket).await {
            if let News::Stopped(met) = news {
                problems = met;
            }
        }
        problems
    }

    /// Refuses a stack that lacks what the plan needs, or that was made from something else.
    pub(in crate::run) fn serves(&self, project: &Project, plan: &Plan) -> Result<(), Diagnostic> {
        let changed = |what: String| {
            Err(Diagnostic::new(format!(
                "{what} changed since the stack was prepared"
            )))
        };
        if self.held.config != project.source.text {
            return changed(format!("{} has", project.source.path));
        }
        if self.held.has_real_models != project.profile.real_models {
            return changed("`real_models` has".into());
        }
        if let Some(variable) = self.changed_variable(project) {
            return changed(format!("the variable {variable} has"));
        }
        if let Some(node) = plan
            .nodes
            .iter()
            .find(|node| !self.held.nodes.contains(node))
        {
            return Err(Diagnostic::new(format!(
                "the stack is up without `{node}`, which this selection needs"
            )));
        }
        for (job, digest) in self
            .held
            .builds
            .iter()
            .filter(|(job, _)| plan.nodes.contains(job))
        {
            if project.graph.inputs_digest(job, &project.root)? != *digest {
                return changed(format!("the inputs of the build `{job}` have"));
            }
        }
        Ok(())
    }

    fn changed_variable<'a>(&'a self, project: &'a Project) -> Option<&'a str> {
        let (held, now) = (&self.held, &project.environment);
        let differs = |name: &str| {
            let placeholder = format!("env.{name}");
            held.models
                .as_ref()
                .is_none_or(|models| !models.variables.contains_key(name))
                && now
                    .values
                    .get(&placeholder)
                    .is_some_and(|value| held.values.get(&placeholder) != Some(value))
        };
        let is_known_now = |name: &str| now.variables[name].literal().is_some();
        let removed = held
            .variables
            .iter()
            .filter(|name| !now.variables.contains_key(*name));
        let set = now.variables.keys().filter(|name| {
            !held.variables.contains(*name) || (is_known_now(name) && differs(name))
        });
        let from_shell = held.from_shell.iter().filter(|name| differs(name));
        removed
            .chain(set)
            .chain(from_shell)
            .map(String::as_str)
            .next()
    }
}

async fn next(socket: &mut BufReader<UnixStream>) -> Option<News> {
    let mut line = String::new();
    socket.read_line(&mut line).await.ok()?;
    serde_json::from_str(&line).ok()
}
