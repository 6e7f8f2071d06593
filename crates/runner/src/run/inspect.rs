//! `inspect`: prints a page's elements as phrases.

use std::io::Write;

use greenroom_core::Diagnostic;
use greenroom_core::diagnostic::inert;
use greenroom_core::event::Kind;

use super::Stage;
use super::warm_up::PATIENCE;
use super::world::{Fault, World};
use crate::plan::Visit;

const MOST_ELEMENTS: usize = 500;

pub(super) async fn print(stage: &Stage<'_>, visit: &Visit<'_>) -> Result<(), Diagnostic> {
    let mut world = World::new(stage, &visit.routine, 1);
    world.sign_in().await?;
    let found = async {
        world.open(&visit.url.url(&world.values)?, PATIENCE).await?;
        let patience = stage.project.config.timeouts.expect();
        Ok::<_, Fault>(
            world
                .context()
                .elements(MOST_ELEMENTS + 1, patience)
                .await?,
        )
    };
    let found = found.await;
    world.close().await;
    let elements = found.map_err(|fault| fault.of_preparation("cannot inspect the page"))?;
    let redactor = stage.project.secrets.redactor();
    for element in elements.iter().take(MOST_ELEMENTS) {
        let phrase = element.to_string();
        _ = writeln!(std::io::stdout(), "{}", inert(&redactor.text(&phrase)));
    }
    match elements.len() {
        0 => stage.events.emit(Kind::Notice(
            "The page has no controls, headings or landmarks.".into(),
        )),
        count if count > MOST_ELEMENTS => stage.events.emit(Kind::Notice(format!(
            "These are the first {MOST_ELEMENTS}."
        ))),
        _ => {}
    }
    Ok(())
}
