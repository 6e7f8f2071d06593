//! Waiting for a check to hold.

mod frames;

use tokio::time::sleep;

use crate::driver::Frame;
use crate::obstacle::{Obstacle, unmet};
use crate::script::Question;
use crate::step::{Attempt, GLANCE, Route, Step};
use crate::{Check, Element, Failure, Reading};

impl Step<'_> {
    pub(crate) async fn expect(&self, check: &Check) -> Result<(), Failure> {
        let goal = unmet(check);
        let (check, wanted) = check.plain();
        if let Check::TabOpened(_) | Check::Dialog(_) | Check::Clipboard(_) = check {
            if !wanted {
                self.settle().await?;
            }
            return self
                .retry(&goal, || self.beyond_the_page(check, wanted))
                .await;
        }
        let check = &check.of_content();
        if !check.is_absence(wanted) {
            return self.retry(&goal, || self.present(check)).await;
        }
        loop {
            self.settle().await?;
            // What holds only after a wait may be a gap between two renders or two documents, so it must hold again.
            let documents = self.driver.documents();
            let mut attempts = 0;
            let attempt = || {
                attempts += 1;
                self.absent(check, wanted)
            };
            let at_once = self.retry(&goal, attempt).await? && attempts == 1;
            if at_once && self.driver.documents() == documents {
                return Ok(());
            }
        }
    }

    pub(crate) async fn read(
        &self,
        element: &Element,
        reading: &Reading,
    ) -> Result<String, Failure> {
        // Any text would do, so nothing else keeps this from reading "Loading…".
        self.settle().await?;
        let goal = match reading {
            Reading::Url(Some(pattern)) => unmet(&Check::UrlMatches(pattern.clone())),
            _ => format!("cannot read {element}"),
        };
        let element = &match reading {
            Reading::Text => element.content(),
            _ => element.clone(),
        };
        self.read_now(&goal, element, reading).await
    }

    pub(crate) async fn read_now(
        &self,
        goal: &str,
        element: &Element,
        reading: &Reading,
    ) -> Result<String, Failure> {
        self.retry(goal, || async {
            if *reading == Reading::Text || element.is_told_by_text() {
                self.read_frames().await?;
            }
            let frame = self.route(Some(element)).await?.frame;
            self.ask(&frame, Question::Read { element, reading }).await
        })
        .await
    }

    async fn beyond_the_page(&self, check: &Check, wanted: bool) -> Attempt<()> {
        let Check::Clipboard(expected) = check else {
            return self.happened(check, wanted).await;
        };
        let text = self.read_clipboard().await?;
        if (text == *expected) == wanted {
            return Ok(());
        }
        // Nothing tells of a change to the clipboard.
        self.within(sleep(GLANCE)).await;
        let (what, texts) = ("it is".into(), vec![text]);
        Err(Obstacle::Found { what, texts }.into())
    }

    async fn present(&self, check: &Check) -> Attempt<()> {
        let route = self.route_for(check).await?;
        if let Check::Seen(_) | Check::Contains(..) = check {
            // A frame can be entered while it is still transparent.
            for (outer, frame) in &route.outer {
                self.holds(outer, &Check::Seen((*frame).clone()), true)
                    .await?;
            }
        }
        self.holds(&route.frame, check, true).await.map(drop)
    }

    /// Says whether the check held at the first look.
    async fn absent(&self, check: &Check, wanted: bool) -> Attempt<bool> {
        let frame = self.route_for(check).await?.frame;
        Ok(!self.holds(&frame, check, wanted).await?)
    }

    async fn route_for<'c>(&self, check: &'c Check) -> Attempt<Route<'c>> {
        if check.reads_text() {
            self.read_frames().await?;
        }
        self.route(check.element()).await
    }

    /// Says whether it had to wait.
    async fn holds(&self, frame: &Frame, check: &Check, wanted: bool) -> Attempt<bool> {
        let question = Question::Holds {
            check,
            wanted,
            needs_content: check.is_absence(wanted),
        };
        let answer = self.consult::<()>(frame, question, self.left()).await?;
        let waited = answer.waited;
        answer.done().map(|()| waited)
    }
}
