//! Holds a prepared stack until it is told to stop.

use std::time::Duration;

use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};
use greenroom_core::Diagnostic;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{UnixListener, UnixStream};

use super::{Held, News, SOCKET, at_socket, starter};
use crate::run::folders::cannot_write;
use crate::run::{Signals, Stage};

/// How often it looks whether its project is still there.
const PATROL: Duration = Duration::from_secs(2);

pub(in crate::run) struct Holder {
    /// Open to the last, so that no other stack starts while this one is stopping.
    listener: UnixListener,
    /// The command that asked for the teardown.
    stopper: Option<UnixStream>,
}

impl Holder {
    pub(in crate::run) fn listen(stage: &Stage) -> Result<Self, Diagnostic> {
        let folder = stage.folders.held();
        let listener = at_socket(&folder, UnixListener::bind).map_err(cannot_write(&folder))?;
        Ok(Self {
            listener,
            stopper: None,
        })
    }

    /// Returns when it is told to stop, a signal arrives or the project is deleted.
    ///
    /// A service that dies does not end it: the next command is told, and can show the log.
    pub(in crate::run) async fn hold(&mut self, stage: &Stage<'_>, signals: &mut Signals) {
        let greeting = News::Holding(held(stage)).line();
        let death = async { News::Died(stage.supervisor.died().await).line() }.shared();
        let mut visits = FuturesUnordered::new();
        let mut patrol = tokio::time::interval(PATROL);
        loop {
            tokio::select! {
                Ok((socket, _)) = self.listener.accept() => visits.push(visit(socket, &greeting, death.clone())),
                Some(stopper) = visits.next() => if stopper.is_some() {
                    return self.stopper = stopper;
                },
                _ = patrol.tick() => if !stage.folders.held().join(SOCKET).exists() {
                    return;
                },
                _ = signals.next() => return,
                () = starter::gone(), if starter::is_tied() => return,
            }
        }
    }

    /// The sockets stay open, so that whoever waits on them sees the process end.
    pub(in crate::run) async fn stopped(mut self, problems: Vec<Diagnostic>) {
        if let Some(stopper) = &mut self.stopper {
            _ = stopper
                .write_all(News::Stopped(problems).line().as_bytes())
                .await;
        }
        std::mem::forget(self);
    }
}

/// Gives the socket back if the visitor asks for the teardown.
async fn visit(
    mut socket: UnixStream,
    greeting: &str,
    death: impl Future<Output = String>,
) -> Option<UnixStream> {
    socket.write_all(greeting.as_bytes()).await.ok()?;
    let order = tokio::select! {
        order = socket.read_u8() => order,
        death = death => {
            socket.write_all(death.as_bytes()).await.ok()?;
            socket.read_u8().await
        }
    };
    order.is_ok().then_some(socket)
}

fn held(stage: &Stage) -> Held {
    let Stage { project, plan, .. } = stage;
    let templates = plan
        .nodes
        .iter()
        .flat_map(|node| project.graph.templates(node));
    let variables = templates
        .flat_map(|template| template.names())
        .filter_map(|name| name.strip_prefix("env."));
    Held {
        values: stage.supervisor.values(),
        models: stage.models.as_ref().map(|models| models.handle.clone()),
        has_real_models: project.profile.real_models,
        nodes: plan.nodes.clone(),
        config: project.source.text.clone(),
        variables: project.environment.variables.keys().cloned().collect(),
        from_shell: variables
            .filter(|name| !project.environment.variables.contains_key(*name))
            .map(String::from)
            .collect(),
        builds: stage.supervisor.built(),
    }
}
