//! Watches and steers a mock, from its own process or another: both ends of one small protocol.

use std::fmt;
use std::net::SocketAddr;
use std::sync::Arc;

use greenroom_core::{Diagnostic, Values};
use http_body_util::BodyExt;
use hyper::StatusCode;
use hyper::body::Incoming;
use hyper::header::{AUTHORIZATION, HOST};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::net::TcpStream;

use crate::http::{Error, Page, Response, exchange, full, plain};
use crate::play::Stage;
use crate::script::Text;
use crate::server::Server;
use crate::{Call, Mark, Script};

pub(crate) const PATH: &str = "/_greenroom";

/// It holds the mock's token, so it belongs in private files only.
///
/// A method that waits has no limit of its own: drop its future to stop. Each fails only if the mock is gone.
#[derive(Clone, Serialize, Deserialize)]
pub struct Control {
    pub(crate) address: SocketAddr,
    pub(crate) token: String,
}

#[derive(Serialize, Deserialize)]
enum Ask {
    Reload(Text, Values),
    Mark,
    CallsSince(Mark),
    NextCalls(Mark),
    NextProblem(Mark),
    ProblemsSince(Mark),
    Unanswered(Mark),
    Finished(String, Mark),
    Abandoned(String, Mark),
    Held(String, Mark),
    Release(String),
    Sabotage(String, bool),
}

impl Control {
    /// Replaces the roles and the dialogues, and ends any sabotage. `block` and `host` stay as they were at the start.
    pub async fn reload(&self, script: &Script, values: &Values) -> Result<(), Diagnostic> {
        self.ask(Ask::Reload(script.text.clone(), values.clone()))
            .await
    }

    /// The end of the log. A call is "since" a mark if it arrived after it.
    pub async fn mark(&self) -> Result<Mark, Diagnostic> {
        self.ask(Ask::Mark).await
    }

    /// The latest two thousand calls at most, after any older problems.
    pub async fn calls_since(&self, mark: Mark) -> Result<Vec<Call>, Diagnostic> {
        self.ask(Ask::CallsSince(mark)).await
    }

    /// As [`Self::calls_since`], but waits until there is one.
    pub async fn next_calls(&self, mark: Mark) -> Result<Vec<Call>, Diagnostic> {
        self.ask(Ask::NextCalls(mark)).await
    }

    /// Waits for the first call that has an `error`. Its own `mark` gives the one after it.
    pub async fn next_problem(&self, mark: Mark) -> Result<Call, Diagnostic> {
        self.ask(Ask::NextProblem(mark)).await
    }

    /// Each distinct error once. It is empty only if nothing went wrong.
    pub async fn problems_since(&self, mark: Mark) -> Result<Vec<Diagnostic>, Diagnostic> {
        self.ask(Ask::ProblemsSince(mark)).await
    }

    /// The calls to tools that have no result yet, each with its dialogue's id.
    pub async fn unanswered(&self, mark: Mark) -> Result<Vec<(String, Diagnostic)>, Diagnostic> {
        self.ask(Ask::Unanswered(mark)).await
    }

    /// Waits until a last turn of the dialogue has been sent, and gives what the dialogue `shows`.
    pub async fn finished(&self, dialogue: &str, mark: Mark) -> Result<Option<String>, Diagnostic> {
        self.ask(Ask::Finished(dialogue.into(), mark)).await
    }

    /// Waits until the app has hung up on a reply of the dialogue, as "stop generating" should.
    pub async fn abandoned(&self, dialogue: &str, mark: Mark) -> Result<(), Diagnostic> {
        self.ask(Ask::Abandoned(dialogue.into(), mark)).await
    }

    /// Waits until a reply of the dialogue is being held.
    pub async fn held(&self, dialogue: &str, mark: Mark) -> Result<(), Diagnostic> {
        self.ask(Ask::Held(dialogue.into(), mark)).await
    }

    /// Lets the replies that are held now go on, and gives their number.
    pub async fn release(&self, dialogue: &str) -> Result<usize, Diagnostic> {
        self.ask(Ask::Release(dialogue.into())).await
    }

    /// While it is on, the dialogue's last answer is well formed but wrong.
    pub async fn sabotage(&self, dialogue: &str, on: bool) -> Result<(), Diagnostic> {
        self.ask(Ask::Sabotage(dialogue.into(), on)).await
    }

    async fn ask<T: DeserializeOwned>(&self, ask: Ask) -> Result<T, Diagnostic> {
        let asking = async {
            let request = hyper::Request::post(PATH)
                .header(HOST, self.address.to_string())
                .header(AUTHORIZATION, &self.token)
                .body(full(serde_json::to_vec(&ask)?))?;
            let response = exchange(TcpStream::connect(self.address).await?, request).await?;
            let status = response.status();
            let body = response.into_body().collect().await?.to_bytes();
            match status {
                StatusCode::OK => Ok(serde_json::from_slice(&body)?),
                _ => Err(Error::from(String::from_utf8_lossy(&body))),
            }
        };
        asking.await.map_err(|error: Error| {
            Diagnostic::new(format!(
                "the model mock at {} does not answer: {error}",
                self.address
            ))
        })
    }
}

impl fmt::Debug for Control {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Control({})", self.address)
    }
}

pub(crate) async fn respond(server: &Server, request: hyper::Request<Incoming>) -> Response {
    // Hashes are compared in constant time.
    let given = request.headers().get(AUTHORIZATION);
    if given.map(|it| blake3::hash(it.as_bytes())) != Some(blake3::hash(server.token.as_bytes())) {
        return plain(StatusCode::FORBIDDEN, "the token is not this mock's");
    }
    let answering = async {
        let body = request.into_body().collect().await?.to_bytes();
        answer(server, serde_json::from_slice(&body)?).await
    };
    match answering.await {
        Ok(page) => page.respond(),
        Err(error) => plain(StatusCode::BAD_REQUEST, error.to_string()),
    }
}

async fn answer(server: &Server, ask: Ask) -> Result<Page, Error> {
    let log = &server.log;
    Ok(match ask {
        Ask::Reload(text, values) => {
            let dialogues = text.compile().map_err(|mut errors| errors.remove(0))?;
            let stage = Stage::new(text.roles, &dialogues, &values);
            server.change_stage(|old| *old = Arc::new(stage));
            Page::json(&())
        }
        Ask::Sabotage(id, on) => {
            server.change_stage(|stage| {
                let sabotaged = &mut Arc::make_mut(stage).sabotaged;
                _ = if on {
                    sabotaged.insert(id)
                } else {
                    sabotaged.remove(&id)
                };
            });
            Page::json(&())
        }
        Ask::Mark => Page::json(&log.book().end),
        Ask::CallsSince(mark) => Page::json(&log.book().calls_since(mark)),
        Ask::NextCalls(mark) => {
            let calls = log.until(|book| (book.end > mark).then(|| book.calls_since(mark)));
            Page::json(&calls.await)
        }
        Ask::NextProblem(mark) => Page::json(&log.until(|book| book.next_problem(mark)).await),
        Ask::ProblemsSince(mark) => Page::json(&log.book().problems_since(mark)),
        Ask::Unanswered(mark) => Page::json(&log.book().unanswered(mark)),
        Ask::Finished(id, mark) => Page::json(&log.until(|book| book.finished(&id, mark)).await),
        Ask::Abandoned(id, mark) => Page::json(&log.until(|book| book.abandoned(&id, mark)).await),
        Ask::Held(id, mark) => Page::json(&log.until(|book| book.held(&id, mark)).await),
        Ask::Release(id) => Page::json(&log.book().release(&id)),
    })
}
