//! How a step's text is read: into tokens, and then against the forms of a phrase.

mod element;
mod form;
mod nearest;
mod tokens;
mod tree;

pub(crate) use element::ElementPhrase;
pub(crate) use form::{Argument, Form};
pub(crate) use nearest::advice;
pub(crate) use tokens::{MOST_TOKENS, Token, tokenize, unquoted};
pub(crate) use tree::Tree;
