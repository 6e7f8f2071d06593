//! One way in which a message breaks the contract, before it is known whether that is to be reported.

use greenroom_core::Diagnostic;

use crate::document::Node;

pub(crate) struct Fault<'d> {
    /// What the message goes against.
    pub(crate) rule: Node<'d>,
    /// Which part is wrong and how, then whatever explains it.
    pub(crate) notes: Vec<String>,
}

/// An `Err` is a fault of the document itself.
pub(crate) type Faults<'d> = Result<Vec<Fault<'d>>, Diagnostic>;

impl<'d> Fault<'d> {
    pub(crate) fn new(rule: Node<'d>, what: String) -> Self {
        Self {
            rule,
            notes: vec![what],
        }
    }

    #[must_use]
    pub(crate) fn notes(mut self, notes: impl IntoIterator<Item = String>) -> Self {
        self.notes.extend(notes);
        self
    }
}

/// `a`, `a or b`, `a, b or c`.
pub(crate) fn either<S: ToString>(choices: impl IntoIterator<Item = S>) -> String {
    let choices: Vec<_> = choices.into_iter().map(|it| it.to_string()).collect();
    match &choices[..] {
        [first @ .., last] if !first.is_empty() => format!("{} or {last}", first.join(", ")),
        _ => choices.concat(),
    }
}
