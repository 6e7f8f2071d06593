//! The crate as its callers see it.

mod conformance;
mod pickles;
mod saved_forms;
mod slips;
mod tag_expressions;

use greenroom_core::{Diagnostic, Source};
use greenroom_gherkin::{Ids, Pickle, check, compile, parse};

/// Parses, checks and compiles, as a run does.
fn load(text: &str) -> Result<Vec<Pickle>, Vec<Diagnostic>> {
    let source = Source::new("a.feature", text);
    let mut ids = Ids::default();
    let document = parse(&source, &mut ids)?;
    let problems = check(&document, &source);
    let pickles = compile(&document, &mut ids);
    if problems.is_empty() {
        Ok(pickles)
    } else {
        Err(problems)
    }
}
