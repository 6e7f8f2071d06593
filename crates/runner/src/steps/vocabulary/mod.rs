//! The built-in phrases. Each is declared once, in the file of its area.

mod actions;
mod api;
mod checks;
mod effects;
mod model;
mod navigation;
mod other;
mod replies;
mod settings;
mod traffic;
mod typing;
mod values;

use std::sync::{Arc, LazyLock};

use greenroom_core::Diagnostic;

use super::Operation;
use super::arguments::Arguments;
use super::grammar::{Argument, Form, Token, Tree};

type Build = fn(&mut Arguments) -> Result<Operation, Diagnostic>;

pub(crate) struct Phrase {
    /// In the notation of [`Form`].
    pub pattern: &'static str,
    pub meaning: &'static str,
    pub(super) build: Build,
}

const fn phrase(pattern: &'static str, meaning: &'static str, build: Build) -> Phrase {
    Phrase {
        pattern,
        meaning,
        build,
    }
}

pub(crate) static AREAS: &[(&str, &[Phrase])] = &[
    ("Go", navigation::PHRASES),
    ("Act", actions::PHRASES),
    ("Type", typing::PHRASES),
    ("See", checks::SEE),
    ("State", checks::STATE),
    ("Effects", effects::PHRASES),
    ("Surroundings", settings::PHRASES),
    ("Traffic", traffic::PHRASES),
    ("Values", values::PHRASES),
    ("API", api::CALLS),
    ("Replies", replies::PHRASES),
    ("Stubs", api::STUBS),
    ("Model", model::PHRASES),
    ("Other", other::PHRASES),
];

static FORMS: LazyLock<Vec<(Form, &'static Phrase)>> = LazyLock::new(|| {
    let phrases = AREAS.iter().flat_map(|(_, phrases)| *phrases);
    phrases
        .flat_map(|phrase| {
            Form::all(phrase.pattern)
                .into_iter()
                .map(move |form| (form, phrase))
        })
        .collect()
});

static TREE: LazyLock<Tree<&'static Phrase>> = LazyLock::new(|| {
    let mut tree = Tree::new();
    FORMS
        .iter()
        .for_each(|(form, phrase)| tree.add(form, *phrase));
    tree
});

pub(super) fn forms() -> impl Iterator<Item = &'static Form> {
    FORMS.iter().map(|(form, _)| form)
}

/// A test shows that no step matches two built-in phrases.
pub(super) fn find(tokens: &[Token]) -> Option<(&'static Phrase, Arc<[Argument]>)> {
    let mut arguments = Vec::with_capacity(tokens.len());
    let phrase = TREE.find(tokens, &mut arguments)?;
    Some((phrase, arguments.into()))
}
