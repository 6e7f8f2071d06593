//! Evaluating in a frame, by way of `page/webdriver/call.js`. Each answer also says how its page stands.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use greenroom_core::Diagnostic;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::time::sleep;

use super::driver::top_of;
use super::session::{ELEMENT, EXECUTE};
use super::state::LoadKind;
use super::tidings::Tiding;
use super::{Driver, scripts};
use crate::driver::{Frame, now, skew};
use crate::failure::script_failed;
use crate::{Failure, Link};

/// Nothing tells of a new document, so it is looked for this often.
pub(super) const BETWEEN_DOCUMENTS: Duration = Duration::from_millis(15);
const SECOND_LOOK: Duration = Duration::from_millis(200);

#[derive(Deserialize)]
struct Answer {
    #[serde(default)]
    value: Value,
    thrown: Option<String>,
    pending: Option<u64>,
    /// Nothing was evaluated.
    #[serde(default)]
    leaving: bool,
    page: Page,
    tidings: Vec<Tiding>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Page {
    document: String,
    moves: u64,
    url: String,
    title: String,
    now: u64,
    focused_at: u64,
    is_leaving: bool,
}

struct Evaluated {
    value: Value,
    /// The ids of the frames in it.
    inner: Vec<String>,
    now: u64,
}

impl Driver {
    pub(crate) async fn run<T: DeserializeOwned>(
        &self,
        frame: &Frame,
        expression: &str,
    ) -> Result<Option<T>, Failure> {
        let Some(evaluated) = self.evaluate(frame, expression).await? else {
            sleep(BETWEEN_DOCUMENTS).await;
            return Ok(None);
        };
        serde_json::from_value(evaluated.value).map_err(unreadable)
    }

    pub(crate) async fn entered(&self, frame: &Frame) -> Result<Option<Frame>, Failure> {
        let evaluated = self
            .evaluate(frame, "host.placeOf(greenroom.handed())")
            .await?;
        let id = evaluated.and_then(|Evaluated { value, inner, .. }| {
            inner.into_iter().nth(value.as_u64()? as usize)
        });
        Ok(id.map(|id| Frame { tab: frame.tab, id }))
    }

    /// Also waits for the greeting page.
    pub(super) async fn measure_skew(&self) -> Result<i64, Failure> {
        loop {
            let asked = now();
            match self.evaluate(&top_of(0), "0").await? {
                Some(evaluated) if self.state().tabs[0].url.starts_with("http") => {
                    return Ok(skew(asked, evaluated.now));
                }
                _ => sleep(BETWEEN_DOCUMENTS).await,
            }
        }
    }

    async fn evaluate(
        &self,
        frame: &Frame,
        expression: &str,
    ) -> Result<Option<Evaluated>, Failure> {
        let mut resume = Value::Null;
        let (mut is_booted, mut is_suspect) = (false, false);
        loop {
            let focus = self.focus_for(frame);
            let how = json!({
                "isInner": !frame.id.is_empty(),
                "hasAliases": self.watcher.aliases.is_some(),
                "isAwaited": self.state().loads.values().any(|load| load.kind != LoadKind::Code),
                "barrier": self.has_acted.swap(false, Relaxed),
                "focus": focus,
                "resume": resume,
            });
            let script = scripts::call(&how, if resume.is_null() { expression } else { "0" });
            let Some(reply) = self.execute(frame, &script).await? else {
                return Ok(None);
            };
            let text = reply[0].as_str().unwrap_or("\"gone\"");
            match text
                .strip_prefix('"')
                .map(|word| word.trim_end_matches('"'))
            {
                // It has not come through the proxy, as a blank frame or a picture does not.
                Some("bare") if !is_booted => {
                    let boot = scripts::boot(&self.state().preloads);
                    is_booted = self.execute(frame, &boot).await.map(|_| true)?;
                    continue;
                }
                // It may be one that is being replaced, and whose loading was stopped for that.
                Some("unwatched") if !is_suspect => {
                    is_suspect = true;
                    sleep(SECOND_LOOK).await;
                    continue;
                }
                Some("unwatched") => return Err(unwatched(self.link)),
                Some(_) => return Ok(None),
                None => {}
            }
            let answer: Answer =
                serde_json::from_str(&self.watcher.as_it_really_is(text)).map_err(unreadable)?;
            let elements = reply.as_array().into_iter().flatten();
            let inner: Vec<_> = (elements.filter_map(|element| {
                Some(format!("{}/{}", frame.id, element[ELEMENT].as_str()?))
            }))
            .collect();
            self.watcher.hear(answer.tidings);
            self.take_note(frame, &answer.page, &inner);
            if let Some(thrown) = answer.thrown {
                return Err(script_failed(thrown));
            }
            let Some(pending) = answer.pending else {
                let evaluated = Evaluated {
                    value: answer.value,
                    inner,
                    now: answer.page.now,
                };
                return Ok((!answer.leaving).then_some(evaluated));
            };
            resume = json!({ "document": answer.page.document, "pending": pending });
        }
    }

    /// `None` if its document, frame or tab has gone.
    pub(super) async fn execute(
        &self,
        frame: &Frame,
        script: &str,
    ) -> Result<Option<Value>, Failure> {
        let script = self.watcher.for_the_page(script);
        let reply = self
            .command(frame, EXECUTE, json!({ "script": script, "args": [] }))
            .await?;
        if reply.is_err() && !frame.id.is_empty() {
            // If it is still there, its parent will say so.
            self.watcher
                .change(|state| state.tabs[frame.tab].forget_frame(&frame.id));
        }
        Ok(reply.ok())
    }

    /// Only the top frame is told, since entering any other gives that the focus anyway.
    fn focus_for(&self, frame: &Frame) -> Option<Value> {
        self.watcher.change(|state| {
            let tab = &mut state.tabs[frame.tab];
            let is_here = tab.focused_frame() == frame.id;
            let is_told = tab.is_focus_astray && frame.id.is_empty();
            tab.is_focus_astray = !is_here && (tab.is_focus_astray || !frame.id.is_empty());
            is_told.then(|| json!({ "isHere": is_here, "since": tab.focus.1 }))
        })
    }

    fn take_note(&self, frame: &Frame, page: &Page, inner: &[String]) {
        self.watcher.change(|state| {
            let tab = &mut state.tabs[frame.tab];
            let has_new_frames = tab.survey(&frame.id, &page.document, inner);
            if page.focused_at > tab.focus.1 {
                tab.focus = (frame.id.clone(), page.focused_at);
            }
            if frame.id.is_empty() {
                (tab.url, tab.title, tab.moves) =
                    (page.url.clone(), page.title.clone(), page.moves);
            }
            // So that a step which has just found the page settled looks again.
            state.loads_begun += u64::from(has_new_frames || page.is_leaving);
        });
    }
}

fn unreadable(error: serde_json::Error) -> Failure {
    Failure::new(format!("the page's answer cannot be read: {error}"))
}

fn unwatched(link: Link) -> Failure {
    Diagnostic::new("this page has not run Greenroom's script, so the guards cannot see it")
        .note("its security policy may allow no scripts at all, or it may be the browser's own error page")
        .notes((link == Link::Safari).then(|| "Safari can be watched only on this machine, and not at an address that a script has put together for `location`".into()))
        .into()
}
