//! pytest writes a test twice if both it and its teardown fail, and once for each attempt under pytest-rerunfailures,
//! where an attempt that failed and was retried looks like one that passed.

use greenroom_core::Diagnostic;
use indexmap::IndexMap;

use crate::import::{Attempt, Ending, Test};

/// What pytest calls its suite. With other runners, two tests may well have one name.
pub(super) const SUITE: &str = "pytest";

/// Each entry comes with its class.
pub(super) fn join_repeats(entries: Vec<(Option<&str>, Test)>) -> impl Iterator<Item = Test> {
    let mut tests: IndexMap<_, Test> = IndexMap::new();
    for (class, entry) in entries {
        let id = (class, entry.name.clone());
        match tests.get_mut(&id) {
            Some(test) => entry
                .attempts
                .into_iter()
                .for_each(|next| join(&mut test.attempts, next)),
            None => _ = tests.insert(id, entry),
        }
    }
    tests.into_values()
}

fn join(attempts: &mut Vec<Attempt>, mut next: Attempt) {
    match (
        attempts.last_mut().map(|last| &mut last.ending),
        &mut next.ending,
    ) {
        (Some(Ending::Failed(errors)), Ending::Failed(of_teardown)) => {
            return errors.append(of_teardown);
        }
        (Some(ending @ Ending::Passed), _) => {
            *ending = Ending::Failed(vec![Diagnostic::new(
                "pytest ran this test again, and does not say how it failed",
            )]);
        }
        _ => {}
    }
    attempts.push(next);
}
