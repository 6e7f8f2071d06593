//! The pipe: commands out, replies and events in, each a JSON text that ends in a zero byte.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use greenroom_core::{Diagnostic, Suspect};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::UnixStream;
use tokio::net::unix::{OwnedReadHalf, OwnedWriteHalf};
use tokio::sync::{mpsc, oneshot};

use crate::Failure;

/// The session of the browser itself.
pub(super) const ROOT: &str = "";

#[derive(Debug, thiserror::Error)]
pub(super) enum Error {
    #[error("the browser has exited")]
    Closed,
    /// A service may have another, so this is the failure of a scenario and not of the run.
    #[error("the connection to the remote browser was lost")]
    Lost,
    #[error("the browser refused {method}: {message}")]
    Refused {
        method: &'static str,
        message: String,
    },
    #[error("the browser's reply to {method} cannot be read: {cause}")]
    Unreadable {
        method: &'static str,
        cause: serde_json::Error,
    },
}

/// Gets the events of one browser context, in order, each before any later reply is handed over.
pub(super) trait Listener: Send + Sync {
    fn attached(&self, session: &str, target: &Target, parent: &str);
    fn detached(&self, session: &str);
    fn event(&self, session: &str, method: &str, params: &str);
    fn closed(&self);
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Target {
    pub target_id: String,
    #[serde(rename = "type")]
    pub kind: String,
    #[serde(default)]
    pub browser_context_id: String,
}

#[derive(Clone)]
pub(super) struct Connection {
    outbox: mpsc::UnboundedSender<Vec<u8>>,
    routes: Arc<Mutex<Routes>>,
    pub is_local: bool,
}

#[derive(Default)]
struct Routes {
    last_id: u64,
    closed: bool,
    /// With the session of each command, since a session that ends answers no more.
    waiting: HashMap<u64, (String, oneshot::Sender<Reply>)>,
    by_context: HashMap<String, Arc<dyn Listener>>,
    by_session: HashMap<String, Arc<dyn Listener>>,
}

type Reply = Result<Box<RawValue>, String>;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Command<'a> {
    id: u64,
    #[serde(skip_serializing_if = "str::is_empty")]
    session_id: &'a str,
    method: &'a str,
    params: Value,
}

/// Payloads stay unparsed until someone wants them.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Incoming<'a> {
    id: Option<u64>,
    #[serde(default)]
    session_id: &'a str,
    #[serde(default)]
    method: &'a str,
    #[serde(borrow, alias = "params")]
    result: Option<&'a RawValue>,
    error: Option<Refusal>,
}

#[derive(Deserialize)]
struct Refusal {
    message: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Attachment {
    session_id: String,
    target_info: Option<Target>,
}

impl Connection {
    pub(super) fn new(pipe: UnixStream, is_local: bool) -> Self {
        let (from_browser, to_browser) = pipe.into_split();
        let (outbox, queue) = mpsc::unbounded_channel();
        let routes = Arc::default();
        let connection = Self {
            outbox,
            routes,
            is_local,
        };
        tokio::spawn(write(queue, to_browser));
        tokio::spawn(connection.clone().read(from_browser));
        connection
    }

    /// Sends at once, so that commands can be pipelined and their replies awaited later.
    pub(super) fn call<T: DeserializeOwned>(
        &self,
        session: &str,
        method: &'static str,
        params: Value,
    ) -> impl Future<Output = Result<T, Error>> + use<T> {
        let (sender, reply) = oneshot::channel();
        self.write(session, method, params, Some(sender));
        let ended = self.ending();
        async move {
            let reply = reply.await.map_err(|_| ended)?;
            let result = reply.map_err(|message| Error::Refused { method, message })?;
            serde_json::from_str(result.get()).map_err(|cause| Error::Unreadable { method, cause })
        }
    }

    /// Sends a command whose reply nobody needs.
    pub(super) fn send(&self, session: &str, method: &str, params: Value) {
        self.write(session, method, params, None);
    }

    pub(super) fn listen(&self, context: &str, listener: Arc<dyn Listener>) {
        self.routes().by_context.insert(context.into(), listener);
    }

    /// From now on, the events of a context and of its one session go to another.
    pub(super) fn hand_over(
        &self,
        context: &str,
        session: &str,
        listener: impl Listener + 'static,
    ) {
        let listener = Arc::new(listener);
        self.listen(context, listener.clone());
        self.routes().by_session.insert(session.into(), listener);
    }

    pub(super) fn forget(&self, context: &str) {
        self.routes().by_context.remove(context);
    }

    /// What its end means.
    pub(super) fn ending(&self) -> Error {
        if self.is_local {
            Error::Closed
        } else {
            Error::Lost
        }
    }

    pub(super) fn is_open(&self) -> bool {
        !self.routes().closed
    }

    fn write(
        &self,
        session_id: &str,
        method: &str,
        params: Value,
        reply: Option<oneshot::Sender<Reply>>,
    ) {
        let mut routes = self.routes();
        routes.last_id += 1;
        let id = routes.last_id;
        if let Some(reply) = reply.filter(|_| !routes.closed) {
            routes.waiting.insert(id, (session_id.into(), reply));
        }
        drop(routes);
        let command = Command {
            id,
            session_id,
            method,
            params,
        };
        let mut message = serde_json::to_vec(&command).expect("JSON values can be written");
        message.push(0);
        // If the writer is gone so is the browser, which the reader reports.
        let _ = self.outbox.send(message);
    }

    async fn read(self, pipe: OwnedReadHalf) {
        let mut pipe = BufReader::with_capacity(1 << 16, pipe);
        let mut message = Vec::new();
        while pipe.read_until(0, &mut message).await.is_ok() && message.pop() == Some(0) {
            if let Ok(incoming) = serde_json::from_str(&String::from_utf8_lossy(&message)) {
                self.dispatch(incoming);
            }
            message.clear();
        }
        let ended = Routes {
            closed: true,
            ..Routes::default()
        };
        let routes = std::mem::replace(&mut *self.routes(), ended);
        routes
            .by_context
            .values()
            .for_each(|listener| listener.closed());
    }

    fn dispatch(&self, incoming: Incoming<'_>) {
        let payload = incoming.result.unwrap_or(RawValue::NULL);
        if let Some(id) = incoming.id {
            if let Some((_, waiter)) = self.routes().waiting.remove(&id) {
                let refusal = incoming.error.map(|refusal| refusal.message);
                let _ = waiter.send(refusal.map_or_else(|| Ok(payload.to_owned()), Err));
            }
        } else if let "Target.attachedToTarget" | "Target.detachedFromTarget" = incoming.method {
            match serde_json::from_str(payload.get()) {
                Ok(Attachment {
                    session_id,
                    target_info: Some(target),
                }) => {
                    self.attach(&session_id, &target, incoming.session_id);
                }
                Ok(Attachment { session_id, .. }) => self.detach(&session_id),
                Err(_) => {}
            }
        } else if incoming.session_id == ROOT {
            // Such an event does not say which context it is about.
            let listeners: Vec<_> = self.routes().by_context.values().cloned().collect();
            for listener in listeners {
                listener.event(ROOT, incoming.method, payload.get());
            }
        } else {
            let listener = self.routes().by_session.get(incoming.session_id).cloned();
            if let Some(listener) = listener {
                listener.event(incoming.session_id, incoming.method, payload.get());
            }
        }
    }

    fn attach(&self, session: &str, target: &Target, parent: &str) {
        let listener = self
            .routes()
            .by_context
            .get(&target.browser_context_id)
            .cloned();
        if let Some(listener) = &listener {
            self.routes()
                .by_session
                .insert(session.into(), listener.clone());
            listener.attached(session, target, parent);
        }
        self.send(session, "Runtime.runIfWaitingForDebugger", json!({}));
    }

    fn detach(&self, session: &str) {
        let listener = self.routes().by_session.remove(session);
        if let Some(listener) = listener {
            listener.detached(session);
        }
        let mut routes = self.routes();
        for (_, (_, waiter)) in routes.waiting.extract_if(|_, (of, _)| of == session) {
            let _ = waiter.send(Err("the tab or frame has closed".into()));
        }
    }

    fn routes(&self) -> MutexGuard<'_, Routes> {
        self.routes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Writes all that has been queued in one go.
async fn write(mut queue: mpsc::UnboundedReceiver<Vec<u8>>, mut pipe: OwnedWriteHalf) {
    let mut batch = Vec::new();
    while queue.recv_many(&mut batch, 64).await > 0 && pipe.write_all(&batch.concat()).await.is_ok()
    {
        batch.clear();
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let browser_died = matches!(error, Error::Closed);
        let advice = "it may have crashed, or been killed for want of memory";
        let is_gone = matches!(error, Error::Closed | Error::Lost);
        let diagnostic = Diagnostic::new(error.to_string())
            .notes(browser_died.then(|| advice.into()))
            .suspect(is_gone.then_some(Suspect::Environment));
        Self {
            diagnostic,
            browser_died,
        }
    }
}
