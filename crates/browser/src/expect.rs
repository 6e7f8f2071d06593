//! Waiting for a check to hold.

use std::time::Duration;

use tokio::time::sleep;

use crate::cdp::Frame;
use crate::obstacle::{Obstacle, unmet};
use crate::script::Question;
use crate::step::{Attempt, GLANCE, Step};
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
        if !check.is_absence(wanted) {
            return self.retry(&goal, || self.present(check)).await;
        }
        loop {
            self.settle().await?;
            // What holds only after a wait may be a gap between two renders or two documents, so it must hold again.
            let documents = self.driver.documents();
            let at_once = self.retry(&goal, || self.absent(check, wanted)).await?;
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
        self.retry(&format!("cannot read {element}"), || async {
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
        let frame = self.route(check.element()).await?.frame;
        let embedded = self.embedded(check);
        for inner in &embedded {
            if self
                .holds(inner, check, true, true, Duration::ZERO)
                .await
                .is_ok()
            {
                return Ok(());
            }
        }
        // Frames come and go, and text may appear in any of them.
        let patience = match check {
            Check::Text(_) => GLANCE,
            _ => self.left(),
        };
        self.holds(&frame, check, true, false, patience)
            .await
            .map(drop)
    }

    /// Says whether the check held at the first look.
    async fn absent(&self, check: &Check, wanted: bool) -> Attempt<bool> {
        let frame = self.route(check.element()).await?.frame;
        let mut waited = self
            .holds(&frame, check, wanted, false, self.left())
            .await?;
        for inner in &self.embedded(check) {
            waited |= self.holds(inner, check, wanted, true, self.left()).await?;
        }
        Ok(!waited)
    }

    /// The frames in which a check looks without being told to: visible text is whatever a person can read.
    fn embedded(&self, check: &Check) -> Vec<Frame> {
        match check {
            Check::Text(_) => self.driver.frames().into_iter().skip(1).collect(),
            _ => Vec::new(),
        }
    }

    /// Says whether it had to wait.
    async fn holds(
        &self,
        frame: &Frame,
        check: &Check,
        wanted: bool,
        embedded: bool,
        patience: Duration,
    ) -> Attempt<bool> {
        let question = Question::Holds {
            check,
            wanted,
            needs_content: check.is_absence(wanted) && !embedded,
        };
        let answer = self.consult::<()>(frame, question, patience).await?;
        let waited = answer.waited;
        answer.done().map(|()| waited)
    }
}
