//! One step in progress: its deadline, its retry loop, and its questions to the page.

use std::time::{Duration, SystemTime};

use greenroom_core::duration::{LONGEST, show};
use greenroom_core::{Diagnostic, Suspect};
use serde::de::DeserializeOwned;
use serde_json::json;
use tokio::time::{Instant, sleep_until, timeout_at};

use crate::driver::{Driver, Frame, Navigation};
use crate::obstacle::Obstacle;
use crate::script::{Answer, Outcome, Question};
use crate::{Action, Context, Element, Failure};

/// How long after the deadline a page may take to say what it was waiting for, before it is taken to hang.
const GRACE: Duration = Duration::from_secs(3);

/// How long one frame is watched when the answer may come from another.
pub(crate) const GLANCE: Duration = Duration::from_millis(100);

pub(crate) struct Step<'a> {
    pub context: &'a Context,
    pub driver: &'a Driver,
    timeout: Duration,
    deadline: Instant,
}

/// Why one attempt did not succeed.
pub(crate) enum Setback {
    /// Worth another attempt.
    Blocked(Obstacle),
    Fatal(Failure),
}

pub(crate) type Attempt<T> = Result<T, Setback>;

/// The way from the tab's own document to the one that holds an element.
pub(crate) struct Route<'e> {
    /// Each outer document with the element of its frame, outermost first.
    pub outer: Vec<(Frame, &'e Element)>,
    pub frame: Frame,
}

impl From<Failure> for Setback {
    fn from(failure: Failure) -> Self {
        Self::Fatal(failure)
    }
}

impl From<Obstacle> for Setback {
    fn from(obstacle: Obstacle) -> Self {
        Self::Blocked(obstacle)
    }
}

impl<'a> Step<'a> {
    pub(crate) fn new(context: &'a Context, timeout: Duration) -> Self {
        Self {
            context,
            driver: &context.driver,
            timeout,
            deadline: Instant::now() + timeout.min(LONGEST),
        }
    }

    /// Does `work`, unless a dialog, a crash or a hang gets in first.
    pub(crate) async fn run<T>(
        &self,
        work: impl Future<Output = Result<T, Failure>>,
    ) -> Result<T, Failure> {
        self.context.cover_for_video().await;
        let result = tokio::select! {
            biased;
            trouble = self.driver.trouble() => Err(trouble),
            result = work => self.driver.take_trouble().map_or(result, Err),
            () = sleep_until(self.deadline + GRACE) => Err(self.hang()),
        };
        if result.is_err() {
            // The failure may quote a cookie that a script set and that no request has carried yet.
            let _ = tokio::time::timeout(GRACE, self.driver.cookies()).await;
        }
        self.context.cover_for_video().await;
        result
    }

    fn hang(&self) -> Failure {
        let waited = show(self.timeout);
        let diagnostic = match self.driver.destination() {
            Some(url) => Diagnostic::new(format!("{url} has not answered after {waited}"))
                .suspect(Suspect::Backend),
            None => Diagnostic::new(format!("the page is not responding after {waited}"))
                .note("one of its scripts may be in an endless loop")
                .suspect(Suspect::FrontEnd),
        };
        diagnostic.into()
    }

    /// Makes attempts until one succeeds or the time is up. Each attempt waits for a change before it gives up.
    pub(crate) async fn retry<T, F: Future<Output = Attempt<T>>>(
        &self,
        goal: &str,
        mut attempt: impl FnMut() -> F,
    ) -> Result<T, Failure> {
        loop {
            let obstacle = match attempt().await {
                Ok(done) => return Ok(done),
                Err(Setback::Fatal(failure)) => return Err(failure),
                Err(Setback::Blocked(obstacle)) => obstacle,
            };
            if matches!(obstacle, Obstacle::Unfit { .. }) || self.left().is_zero() {
                let obstacle = match (obstacle, self.driver.destination()) {
                    (Obstacle::Loading, Some(_)) => return Err(self.hang()),
                    (obstacle, _) => obstacle,
                };
                return Err(obstacle.explain(goal, &show(self.timeout)).into());
            }
        }
    }

    pub(crate) fn left(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    pub(crate) async fn within<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        timeout_at(self.deadline, work).await.ok()
    }

    /// From now on, settling is about what this step causes.
    pub(crate) fn begin_action(&self) {
        self.context.acted_on(SystemTime::now());
    }

    /// The page answers as soon as it can say yes, and at the latest after `patience`.
    pub(crate) async fn consult<T: DeserializeOwned>(
        &self,
        frame: &Frame,
        question: Question<'_>,
        patience: Duration,
    ) -> Attempt<Answer<T>> {
        if let Question::Prepare { action, .. } = question
            && (action.typed().is_some()
                || matches!(action, Action::Select(_) | Action::SelectMany(_)))
        {
            self.driver.allow_focus(frame).await?;
        }
        let patience = patience.min(self.left()).as_micros().div_ceil(1000);
        let call = format!("greenroom.ask({}, {patience})", json!(question));
        let answer = self.driver.run::<Answer<T>>(frame, &call).await?;
        let answer = answer.ok_or(Obstacle::Loading)?;
        if !answer.passwords.is_empty() {
            let typed = match question {
                Question::Prepare { action, .. } => action.typed(),
                _ => None,
            };
            for password in answer.passwords.iter().map(String::as_str).chain(typed) {
                self.context.secrets.add(password);
            }
        }
        Ok(answer)
    }

    pub(crate) async fn ask<T: DeserializeOwned>(
        &self,
        frame: &Frame,
        question: Question<'_>,
    ) -> Attempt<T> {
        self.consult(frame, question, self.left()).await?.done()
    }

    pub(crate) async fn route<'e>(&self, element: Option<&'e Element>) -> Attempt<Route<'e>> {
        let innermost = element.and_then(Element::frame);
        let hosts: Vec<_> = std::iter::successors(innermost, |host| host.frame()).collect();
        let mut outer = Vec::new();
        let mut frame = self.driver.top()?;
        for element in hosts.into_iter().rev() {
            self.ask::<()>(&frame, Question::Enter { element }).await?;
            let inner = self
                .driver
                .entered(&frame)
                .await?
                .ok_or(Obstacle::Loading)?;
            outer.push((std::mem::replace(&mut frame, inner), element));
        }
        Ok(Route { outer, frame })
    }

    pub(crate) async fn navigate(&self, to: Navigation<'_>) -> Result<(), Failure> {
        self.let_writes_finish().await;
        if !matches!(to, Navigation::To(_))
            && let Ok(top) = self.driver.top()
        {
            // From the page that the last step led to. One that never comes can still be left.
            let arrived = async {
                while self.driver.run::<bool>(&top, "true").await?.is_none() {
                    self.driver.top()?;
                }
                Ok::<_, Failure>(())
            };
            let _ = tokio::time::timeout(self.left() / 2, arrived).await;
        }
        self.begin_action();
        let arrived = self.within(self.driver.navigate(to)).await;
        arrived.unwrap_or_else(|| Err(self.hang()))?;
        self.retry("the page has not loaded", || self.loaded())
            .await
    }
}

impl<T> Answer<T> {
    pub(crate) fn done(self) -> Attempt<T> {
        match self.outcome {
            Outcome::Done(done) => Ok(done),
            Outcome::Blocked(obstacle) => Err(obstacle.into()),
        }
    }
}
