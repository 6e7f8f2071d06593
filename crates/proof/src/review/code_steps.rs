//! A step that is written in code answers for the stubs and selectors in that code, and in its helpers.

use greenroom_core::Place;

use crate::library::Library;
use crate::outline::{Fact, Outline};
use crate::reach::{Explorer, Part};

/// Gives each step of a feature the facts of its code.
pub(super) fn follow(mut feature: Outline, library: &Library) -> Outline {
    let mut found = Vec::new();
    for (step, fact) in &feature.facts {
        if let Fact::Code(place) = fact {
            let facts = facts(place, library).into_iter().flatten();
            found.extend(facts.map(|fact| (step.clone(), fact)));
        }
    }
    feature.facts.extend(found);
    feature.sorted()
}

fn facts(place: &Place, library: &Library) -> Option<Vec<Fact>> {
    let outline = library.outline(&place.path)?;
    let mut definitions = outline.step_definitions.iter();
    let span = definitions
        .find(|it| (outline.line_at(it.start)..=outline.line_at(it.end)).contains(&place.line))?;
    let reach = Explorer::new(outline, library).reach_from(vec![Part {
        outline,
        span: span.clone(),
        via: None,
        is_setup: false,
    }]);
    let facts = reach.facts().filter_map(|(.., fact)| match fact {
        Fact::Stub(address) => Some(Fact::Stub(address.clone())),
        // Even one that asks the DOM does so in the scenario's browser.
        Fact::Selector { private_part, .. } => Some(Fact::Selector {
            private_part: private_part.clone(),
            is_dom: false,
        }),
        _ => None,
    });
    Some(facts.collect())
}
