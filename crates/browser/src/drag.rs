//! Dragging with the mouse, which serves HTML drag and drop as well as scripts that follow the pointer.

use std::time::Duration;

use crate::driver::Input;
use crate::script::{Point, Question};
use crate::step::{Attempt, Step};
use crate::{Element, Failure};

/// Libraries take a press for a drag only once it has moved some pixels, and follow it only after that.
const FIRST_MOVES: [f64; 2] = [6.0, 12.0];
/// Parts of the way. Lists sort themselves only as the pointer travels.
const STRIDES: [f64; 5] = [0.25, 0.5, 0.75, 0.95, 1.0];
/// A person is slower than a library's timers, but does not wait for the server.
const PAUSE_LIMIT: Duration = Duration::from_millis(400);

impl Step<'_> {
    /// Goes on from a press at `start`. The target is sought only now, since it may appear because of the drag.
    pub(crate) async fn drag(&self, start: Point, target: &Element) -> Result<(), Failure> {
        let mut from = start;
        for distance in FIRST_MOVES {
            from = Point {
                x: start.x + distance,
                y: start.y + distance,
            };
            self.driver.send(Input::Drag(from)).await?;
        }
        let goal = format!("cannot drag to {target}");
        let end = match self.retry(&goal, || self.spot(target, false)).await {
            Ok(end) => end,
            Err(failure) => return self.driver.send(Input::LetGo).await.and(Err(failure)),
        };
        for part in STRIDES {
            let point = Point {
                x: from.x + (end.x - from.x) * part,
                y: from.y + (end.y - from.y) * part,
            };
            self.driver.send(Input::Drag(point)).await?;
        }
        // A list ignores the pointer while it slides, and HTML takes a drop only after a second move over its target.
        self.pause().await;
        self.driver.send(Input::Drag(end)).await?;
        self.driver.send(Input::Release(end)).await?;
        self.catch_up().await;
        // Libraries swallow clicks for a moment, to be rid of the one that ends a drag.
        self.pause().await;
        Ok(())
    }

    async fn pause(&self) {
        let _ = Step::new(self.context, PAUSE_LIMIT.min(self.left()))
            .settle()
            .await;
    }

    /// Where to drop on an element, in the tab. Unless it must be `free`, what is being dragged may lie over it.
    pub(crate) async fn spot(&self, element: &Element, free: bool) -> Attempt<Point> {
        if element.is_told_by_text() {
            self.read_frames().await?;
        }
        let route = self.route(Some(element)).await?;
        let point = self
            .ask(&route.frame, Question::Spot { element, free })
            .await?;
        let point = self.in_tab(&route, point).await?;
        // Ends the guards of the documents on the way.
        self.delivered(&route).await?;
        Ok(point)
    }
}
