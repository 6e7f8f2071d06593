//! What a page does beyond itself: dialogs, downloads and new tabs. Each is remembered, so a check may come after it.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::time::Duration;

use greenroom_core::Diagnostic;
use greenroom_core::duration::show;
use url::{Position, Url};

use crate::element::quoted;
use crate::obstacle::{Obstacle, listing};
use crate::step::{Attempt, Step};
use crate::{Check, Context, Failure};

/// What to do with an `alert`, a `confirm` or a `prompt`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Dialog {
    /// A prompt gets this text, or else keeps its own.
    Accept(Option<String>),
    Dismiss,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Download {
    pub name: String,
    pub bytes: Vec<u8>,
}

#[derive(Default)]
pub(crate) struct Effects {
    /// For the dialogs to come.
    pub answers: VecDeque<Dialog>,
    /// Whether one with no answer is left open, for another DevTools client.
    pub leaves_dialogs: bool,
    /// The messages of those that came.
    pub dialogs: Vec<String>,
    /// Every URL that a tab of the app's making has been sent to.
    pub popups: Vec<String>,
    pub transfers: Vec<Transfer>,
}

/// A download, as the engine follows it.
#[derive(Clone)]
pub(crate) struct Transfer {
    pub name: String,
    pub file: PathBuf,
    /// Whether it succeeded, once it has ended.
    pub outcome: Option<bool>,
    /// When the last action had begun, at the time that a step took this download.
    pub taken_after: Option<u64>,
}

impl Effects {
    /// Gives its answer, or else what fails the scenario.
    pub(crate) fn dialog_opened(
        &mut self,
        kind: &str,
        message: &str,
    ) -> Result<Dialog, Diagnostic> {
        self.dialogs.push(message.into());
        let unexpected = || format!("the page opened an unexpected {kind}: {}", quoted(message));
        (self.answers.pop_front()).ok_or_else(|| Diagnostic::new(unexpected()))
    }

    pub(crate) fn popup_went_to(&mut self, url: &str) {
        if !self.popups.iter().any(|known| known == url) {
            self.popups.push(url.into());
        }
    }
}

impl Context {
    /// Each call answers one more dialog. One that has no answer fails the scenario.
    pub fn answer_next_dialog(&self, answer: Dialog) {
        (self.driver.effects()).send_modify(|effects| effects.answers.push_back(answer));
    }

    /// From now on, a dialog that has no answer waiting is left open for another DevTools client.
    pub fn leave_dialogs(&self) {
        (self.driver.effects()).send_modify(|effects| effects.leaves_dialogs = true);
    }

    /// How many answers are still waiting for their dialog.
    pub fn unused_dialog_answers(&self) -> usize {
        self.driver.effects().borrow().answers.len()
    }

    /// The latest download with this name, in which `*` stands for any text, when it is complete. One that was taken
    /// before the last action does not count again.
    pub async fn download(&self, name: &str, timeout: Duration) -> Result<Download, Failure> {
        let acted_at = self.acted_at.load(Ordering::Relaxed);
        let latest = |effects: &Effects| {
            (effects.transfers.iter()).rposition(|one| {
                fits(name, &one.name) && one.taken_after.is_none_or(|at| at == acted_at)
            })
        };
        let step = Step::new(self, timeout);
        step.run(async {
            let mut effects = self.driver.effects().subscribe();
            let has_ended = |effects: &Effects| {
                latest(effects).is_some_and(|at| effects.transfers[at].outcome.is_some())
            };
            step.within(effects.wait_for(has_ended)).await;
            let found = latest(&effects.borrow());
            let Some(index) = found else {
                return Err(not_downloaded(name, &effects.borrow(), timeout));
            };
            (self.driver.effects())
                .send_modify(|effects| effects.transfers[index].taken_after = Some(acted_at));
            let Transfer {
                name,
                file,
                outcome,
                ..
            } = effects.borrow().transfers[index].clone();
            let failed =
                |why: &str| Failure::new(format!("the download of {} {why}", quoted(&name)));
            let bytes = match outcome {
                None => Err(failed(&format!("has not finished after {}", show(timeout)))),
                Some(false) => Err(failed("broke off")),
                Some(true) => (tokio::fs::read(file).await)
                    .map_err(|error| failed(&format!("cannot be read: {error}"))),
            }?;
            Ok(Download { name, bytes })
        })
        .await
    }
}

impl Step<'_> {
    /// For [`Check::TabOpened`] and [`Check::Dialog`].
    pub(crate) async fn happened(&self, check: &Check, wanted: bool) -> Attempt<()> {
        let holds = |effects: &Effects| match check {
            Check::TabOpened(url) => effects.popups.iter().any(|seen| is_at(url, seen)),
            Check::Dialog(part) => effects.dialogs.iter().any(|said| said.contains(part)),
            _ => false,
        };
        let mut effects = self.driver.effects().subscribe();
        if self
            .within(effects.wait_for(|effects| holds(effects) == wanted))
            .await
            .is_some()
        {
            return Ok(());
        }
        let effects = effects.borrow();
        let (what, none, texts) = match check {
            Check::TabOpened(_) => ("tabs opened at", "no tab opened", &effects.popups),
            _ => ("dialogs said", "no dialog opened", &effects.dialogs),
        };
        Err(Obstacle::Found {
            what: if texts.is_empty() { none } else { what }.into(),
            texts: texts.clone(),
        }
        .into())
    }
}

/// A query or a fragment counts only if `wanted` has one.
fn is_at(wanted: &Url, seen: &str) -> bool {
    let end = match (wanted.fragment(), wanted.query()) {
        (Some(_), _) => Position::AfterFragment,
        (_, Some(_)) => Position::AfterQuery,
        _ => Position::AfterPath,
    };
    Url::parse(seen).is_ok_and(|seen| seen[..end] == wanted[..end])
}

fn fits(pattern: &str, name: &str) -> bool {
    let Some((first, more)) = pattern.split_once('*') else {
        return pattern == name;
    };
    let (middle, last) = more.rsplit_once('*').unwrap_or(("", more));
    let between = name
        .strip_prefix(first)
        .and_then(|rest| rest.strip_suffix(last));
    let after = |rest: &'_ str, piece: &str| rest.find(piece).map(|at| at + piece.len());
    between.is_some_and(|between| {
        (middle
            .split('*')
            .try_fold(between, |rest, piece| Some(&rest[after(rest, piece)?..])))
        .is_some()
    })
}

fn not_downloaded(name: &str, effects: &Effects, timeout: Duration) -> Failure {
    let names: Vec<_> = effects
        .transfers
        .iter()
        .map(|one| one.name.clone())
        .collect();
    let instead = match &names[..] {
        [] => "nothing was downloaded".into(),
        _ if names.iter().any(|other| fits(name, other)) => {
            "an earlier step saw it, and it has not come again since".into()
        }
        _ => listing("the downloads were", &names),
    };
    let message = format!(
        "the file {} is not downloaded after {}",
        quoted(name),
        show(timeout)
    );
    Diagnostic::new(message).note(instead).into()
}
