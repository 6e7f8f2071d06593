//! Forms that begin alike share a branch, so a step is read once and not once for each form.

use super::form::{Argument, Form, Piece};
use super::tokens::Token;

pub(crate) struct Tree<T> {
    /// What the form that ends here stands for.
    end: Option<T>,
    branches: Vec<(Piece, Tree<T>)>,
}

impl<T: Copy> Tree<T> {
    pub(crate) fn new() -> Self {
        Self {
            end: None,
            branches: Vec::new(),
        }
    }

    pub(crate) fn add(&mut self, form: &Form, value: T) {
        let mut tree = self;
        for piece in &form.0 {
            let branches = &mut tree.branches;
            let shared = branches.iter().position(|(own, _)| own.reads_as(piece));
            let at = shared.unwrap_or_else(|| {
                branches.push((piece.clone(), Self::new()));
                branches.len() - 1
            });
            tree = &mut branches[at].1;
        }
        tree.end = Some(value);
    }

    /// Adds to `arguments` one for each piece of the form that it finds.
    pub(crate) fn find(&self, tokens: &[Token], arguments: &mut Vec<Argument>) -> Option<T> {
        if tokens.is_empty() {
            return self.end;
        }
        for (piece, branch) in &self.branches {
            if let Some((argument, rest)) = piece.read(tokens) {
                arguments.push(argument);
                if let Some(found) = branch.find(rest, arguments) {
                    return Some(found);
                }
                arguments.pop();
            }
        }
        None
    }
}
