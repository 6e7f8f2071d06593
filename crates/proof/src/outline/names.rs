//! The names that a file defines, and which of them a use means.

use std::cmp::Reverse;

use super::Span;

pub(crate) struct Definition {
    name: String,
    pub meaning: Meaning,
    pub span: Span,
    /// Where the name is visible.
    scope: Span,
    /// The nearest definition of the same name whose scope holds this one's, by index.
    outer: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Meaning {
    Function,
    /// A method or a fixture, which is found by its name alone.
    Member,
    /// A string or number that is never assigned again.
    Literal,
    Value,
    Parameter,
}

/// In the order of the file while it is read. Then sorted, so that thousands of tests may each define `result`.
#[derive(Default)]
pub(crate) struct Names(Vec<Definition>);

impl Definition {
    fn key(&self) -> (&str, bool) {
        (&self.name, self.meaning == Meaning::Member)
    }
}

impl Names {
    pub(super) fn define(&mut self, name: &str, meaning: Meaning, span: Span, scope: Span) {
        self.0.push(Definition {
            name: name.into(),
            meaning,
            span,
            scope,
            outer: None,
        });
    }

    /// While the file is read: the latest definition of a name in a function that is still open.
    pub(super) fn latest_in(&self, function: &Span, name: &str) -> Option<&Definition> {
        let latest = self.0.iter().rev();
        let mut local =
            latest.take_while(|it| function.start > 0 && it.scope.start >= function.start);
        local.find(|it| it.name == name)
    }

    /// While the file is read: the definitions of a name among its first few, outside any function.
    pub(super) fn early(&self, name: &str) -> impl Iterator<Item = &Definition> {
        self.0
            .iter()
            .take(64)
            .filter(move |it| it.name == name && it.scope.start == 0)
    }

    pub(super) fn sort(&mut self) {
        let nesting = |it: &Definition| (it.scope.start, Reverse(it.scope.end));
        self.0
            .sort_by(|a, b| (a.key(), nesting(a)).cmp(&(b.key(), nesting(b))));
        for index in 1..self.0.len() {
            let inner = &self.0[index];
            let outer = (self.outwards(index - 1))
                .take_while(|&it| self.0[it].key() == inner.key())
                .find(|&it| self.0[it].scope.end >= inner.scope.end);
            self.0[index].outer = outer;
        }
    }

    /// What a name means at a byte: its definitions in the narrowest scope that has any.
    pub(crate) fn visible(&self, name: &str, at: usize) -> &[Definition] {
        let key = (name, false);
        let before = self
            .0
            .partition_point(|it| (it.key(), it.scope.start) <= (key, at));
        let last = (before.checked_sub(1).into_iter())
            .flat_map(|it| self.outwards(it))
            .take_while(|&it| self.0[it].key() == key)
            .find(|&it| self.0[it].scope.contains(&at));
        let Some(last) = last else { return &[] };
        let is_beside = |it: &&Definition| it.key() == key && it.scope == self.0[last].scope;
        let others = self.0[..last].iter().rev().take_while(is_beside).count();
        &self.0[last - others..=last]
    }

    /// Those outside any function.
    pub(crate) fn top(&self, name: &str) -> &[Definition] {
        self.visible(name, 0)
    }

    pub(crate) fn members(&self, name: &str) -> &[Definition] {
        let from = self.0.partition_point(|it| it.key() < (name, true));
        let to = self.0.partition_point(|it| it.key() <= (name, true));
        &self.0[from..to]
    }

    fn outwards(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&it| self.0[it].outer)
    }
}
