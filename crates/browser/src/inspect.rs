//! A page's elements, as phrases to paste into steps.

use std::time::Duration;

use crate::obstacle::Obstacle;
use crate::script::INSPECTOR;
use crate::step::{Attempt, Step};
use crate::{Context, Element, Failure, Kind};

impl Context {
    /// The first `most` controls, headings, landmarks, frames and test ids of the settled page, in its order, with what a
    /// frame holds right after it. Each phrase has been looked up, and matched its element alone.
    pub async fn elements(&self, most: usize, timeout: Duration) -> Result<Vec<Element>, Failure> {
        let step = Step::new(self, timeout);
        step.run(async {
            step.settle().await?;
            step.retry("cannot inspect the page", || step.elements_in(None, most))
                .await
        })
        .await
    }
}

impl Step<'_> {
    async fn elements_in(&self, frame: Option<&Element>, most: usize) -> Attempt<Vec<Element>> {
        let root = Element::root().inside(frame);
        self.read_frames().await?;
        if frame.is_some() {
            // Entering a lazy frame makes it load.
            self.route(Some(&root)).await?;
            self.settle().await?;
        }
        let document = self.route(Some(&root)).await?.frame;
        let call = format!("{}({most})", *INSPECTOR);
        let own: Option<Vec<Element>> = self.driver.run(&document, &call).await?;
        let mut elements = Vec::new();
        for element in own.ok_or(Obstacle::Loading)? {
            let element = element.inside(frame);
            elements.push(element.clone());
            if element.kind == Kind::FRAME && elements.len() < most {
                let room = most - elements.len();
                elements.extend(Box::pin(self.elements_in(Some(&element), room)).await?);
            }
        }
        elements.truncate(most);
        Ok(elements)
    }
}
