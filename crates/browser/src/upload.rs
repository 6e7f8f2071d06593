//! Giving files to an element that is not a file input: a button that opens a chooser, or a drop zone.

use std::path::PathBuf;
use std::time::Duration;

use tokio::time::timeout;

use crate::cdp::{DropPhase, Input};
use crate::script::{Means, Question};
use crate::step::Step;
use crate::{Action, Element, Failure};

/// How long an element that may instead be a drop zone has to open a chooser.
const CHOOSER_LIMIT: Duration = Duration::from_secs(1);

impl Step<'_> {
    pub(crate) async fn upload(&self, element: &Element, paths: &[PathBuf]) -> Result<(), Failure> {
        let files = paths.iter().map(readable).collect::<Result<Vec<_>, _>>()?;
        if files.is_empty() {
            return Err(Failure::new("there is no file to upload"));
        }
        let action = Action::Upload(files.clone());
        let Means::Zone { button, clickable } = self.perform(element, &action).await? else {
            return Ok(());
        };
        let choose = |patience| self.choose(element, &files, patience);
        // Many pages swallow every stray drop, so a drop that is taken proves less than a chooser does.
        let is_taken = match (button, clickable) {
            (true, _) => choose(self.left()).await?,
            (_, true) => choose(CHOOSER_LIMIT).await? || self.drop_on(element, &files).await?,
            _ => self.drop_on(element, &files).await? || choose(self.left()).await?,
        };
        let why = match button {
            true => "a click on it opens no file chooser",
            false => "it takes no dropped files, and a click on it opens no file chooser",
        };
        self.catch_up().await;
        (is_taken.then_some(()))
            .ok_or_else(|| Failure::new(format!("cannot upload to {element}: {why}")))
    }

    async fn choose(
        &self,
        element: &Element,
        files: &[PathBuf],
        patience: Duration,
    ) -> Result<bool, Failure> {
        self.driver.catch_choosers().await?;
        self.perform(element, &Action::Click).await?;
        let Ok(chooser) = timeout(patience.min(self.left()), self.driver.chooser()).await else {
            return Ok(false);
        };
        if files.len() > 1 && !chooser.takes_many() {
            return Err(Failure::new(format!(
                "cannot upload to {element}: it takes only one file"
            )));
        }
        self.driver.choose(&chooser, files).await.map(|()| true)
    }

    async fn drop_on(&self, element: &Element, files: &[PathBuf]) -> Result<bool, Failure> {
        let goal = format!("cannot upload to {element}");
        self.retry(&goal, || async {
            let frame = self.route(Some(element)).await?.frame;
            let point = self.spot(element, true).await?;
            let send = |phase| self.driver.send(Input::Files(phase, point, files));
            self.begin_action();
            send(DropPhase::Enter).await?;
            let accepts = self.ask(&frame, Question::Accepts).await?;
            send(if accepts {
                DropPhase::Drop
            } else {
                DropPhase::Cancel
            })
            .await?;
            Ok(accepts)
        })
        .await
    }
}

/// The browser would take a file that is not there for an empty one.
fn readable(path: &PathBuf) -> Result<PathBuf, Failure> {
    let refused = |why: &str| Failure::new(format!("cannot upload {}: {why}", path.display()));
    let whole = std::path::absolute(path).map_err(|error| refused(&error.to_string()))?;
    match whole.metadata() {
        Err(error) => Err(refused(&error.to_string())),
        Ok(found) if !found.is_file() => Err(refused("it is not a file")),
        Ok(_) if whole.to_str().is_none() => Err(refused("its path is not UTF-8")),
        Ok(_) => Ok(whole),
    }
}
