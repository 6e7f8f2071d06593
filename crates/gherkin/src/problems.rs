//! The problems of one file, up to a number that a person would read.

use greenroom_core::{Diagnostic, Source};

const LIMIT: usize = 50;

pub(crate) struct Problems<'a> {
    source: &'a Source,
    found: Vec<Diagnostic>,
}

impl<'a> Problems<'a> {
    pub(crate) fn new(source: &'a Source) -> Self {
        Self {
            source,
            found: Vec::new(),
        }
    }

    pub(crate) fn add(&mut self, line: usize, problem: Diagnostic) {
        self.add_marking(line, None, problem);
    }

    pub(crate) fn add_marking(&mut self, line: usize, part: Option<&str>, problem: Diagnostic) {
        if self.is_full() {
            return;
        }
        let place = self.source.line(line);
        let place = part
            .into_iter()
            .fold(place, |place, part| place.narrowed_to(part));
        let last = (self.found.len() + 1 == LIMIT)
            .then(|| format!("at most {LIMIT} problems are shown for a file; there may be more"));
        self.found.push(problem.at(place).notes(last));
    }

    pub(crate) fn count(&self) -> usize {
        self.found.len()
    }

    pub(crate) fn is_full(&self) -> bool {
        self.found.len() >= LIMIT
    }

    pub(crate) fn in_order(mut self) -> Vec<Diagnostic> {
        self.found
            .sort_by_key(|problem| problem.place.as_ref().map(|place| place.line));
        self.found
    }
}
