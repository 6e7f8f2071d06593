//! `inspect`: prints a page's elements as phrases.

use std::io::Write;
use std::time::Duration;

use greenroom_browser::{Context, Element};
use greenroom_core::Diagnostic;
use greenroom_core::diagnostic::inert;
use greenroom_core::event::Kind;

use super::Stage;
use super::warm_up::PATIENCE;
use super::world::{Fault, World};
use crate::plan::Visit;

const MOST_ELEMENTS: usize = 500;
/// A page that is drawn from a WebSocket has settled long before it is whole.
const STILL_FOR: Duration = Duration::from_millis(600);
const MOST_LOOKS: usize = 8;

pub(super) async fn print(stage: &Stage<'_>, visit: &Visit<'_>) -> Result<(), Diagnostic> {
    let mut world = World::new(stage, &visit.routine, 1);
    world.sign_in().await?;
    let found = async {
        world.open(&visit.url.url(&world.values)?, PATIENCE).await?;
        once_still(world.context(), stage.project.config.timeouts.expect()).await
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

/// Those that are known only by a test id come last.
async fn once_still(context: &Context, patience: Duration) -> Result<Vec<Element>, Fault> {
    let mut elements = context.elements(MOST_ELEMENTS + 1, patience).await?;
    for _ in 1..MOST_LOOKS {
        tokio::time::sleep(STILL_FOR).await;
        let later = context.elements(MOST_ELEMENTS + 1, patience).await?;
        if std::mem::replace(&mut elements, later) == elements && !elements.is_empty() {
            break;
        }
    }
    elements.sort_by_key(|element| element.kind.word() == "element");
    Ok(elements)
}
