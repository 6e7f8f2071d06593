//! How a step's text is read: into tokens, and then against the forms of a phrase.

mod element;
mod form;
mod nearest;
mod tokens;

pub(crate) use element::ElementPhrase;
pub(crate) use form::{Argument, Form};
pub(crate) use nearest::advice;
pub(crate) use tokens::{Token, tokenize, unquoted};
