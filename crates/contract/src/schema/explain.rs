//! A validator's errors as faults: one for each broken rule, and of a union only those of the branch that was meant.

use std::fmt::Display;

use indexmap::{IndexMap, IndexSet};
use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind as Kind;

use super::discriminator::Discriminator;
use super::wording::{self, Broken, Said};
use crate::document::{Identity, Node, step};
use crate::fault::{Fault, either};

struct Explainer<'d, 'p> {
    root: Node<'d>,
    part: &'p dyn Display,
    /// Where the value is in `part`.
    under: &'p str,
    /// The first fault against each rule, where it is, and how many more there are: a list's items are wrong alike.
    faults: IndexMap<(Identity, Option<String>), (Fault<'d>, String, usize)>,
}

/// How far a value is from a branch. Fields that come first weigh most.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Distance {
    is_other_type: bool,
    has_other_tag: bool,
    has_other_constant: bool,
    errors: usize,
}

pub(super) fn faults<'d, 'v>(
    root: Node<'d>,
    errors: impl Iterator<Item = ValidationError<'v>>,
    part: &dyn Display,
    under: &str,
) -> Vec<Fault<'d>> {
    let mut explainer = Explainer {
        root,
        part,
        under,
        faults: IndexMap::new(),
    };
    for error in errors {
        explainer.explain(&error, None);
    }
    let counted = explainer.faults.into_values().map(|(fault, _, more)| {
        fault.notes((more > 0).then(|| format!("and {more} more like it")))
    });
    counted.collect()
}

pub(super) fn placed(part: &dyn Display, pointer: &str, what: &str) -> String {
    let at = if pointer.is_empty() { "" } else { " at " };
    format!("{part}{at}{pointer}: {what}")
}

impl<'d> Explainer<'d, '_> {
    /// `branch` says which branch of a union the error belongs to.
    fn explain(&mut self, error: &ValidationError, branch: Option<&str>) {
        let broken = Broken::new(self.root, error);
        match error.kind() {
            Kind::AnyOf { context } | Kind::OneOfNotValid { context } => {
                self.union(&broken, context, branch);
            }
            _ => {
                for said in broken.said() {
                    self.add(&broken, said, branch);
                }
            }
        }
    }

    fn union(
        &mut self,
        broken: &Broken<'d, '_>,
        branches: &[Vec<ValidationError>],
        outer: Option<&str>,
    ) {
        let discriminator = Discriminator::of(broken.schema, broken.rule);
        let here = broken.error.instance_path().as_str();
        let distances = branches
            .iter()
            .map(|errors| distance(errors, here, discriminator));
        let nearest = distances.zip(broken.rule.items().zip(branches).enumerate());
        let Some((distance, (at, (branch, errors)))) = nearest.min_by(|a, b| a.0.cmp(&b.0)) else {
            return self.add(broken, broken.expected("a value that fits a branch"), outer);
        };
        let tag =
            discriminator.and_then(|it| Some((it, broken.error.instance().get(it.property)?)));
        if distance.is_other_type {
            let wanted = branches
                .iter()
                .flatten()
                .flat_map(|it| self.wanted(it, here));
            let wanted: IndexSet<_> = wanted.collect();
            return self.add(broken, broken.expected(&either(wanted)), outer);
        }
        if let Some((discriminator, tag)) = tag.filter(|_| distance.has_other_tag) {
            let tags = broken.rule.items().filter_map(|it| discriminator.tags(it));
            let said = Said {
                property: Some(discriminator.property.to_owned()),
                what: format!(
                    "expected {}, found {}",
                    either(tags.flatten()),
                    wording::found(tag)
                ),
                note: None,
            };
            return self.add(broken, said, outer);
        }
        let name = wording::branch_name(at, branch);
        let keyword = broken.error.kind().keyword();
        let rivals = branches
            .iter()
            .filter(|errors| !errors.iter().any(|it| is_other_type(it, here)));
        let why = match tag {
            Some((it, tag)) => Some(format!("`{}` is {tag}, which chooses {name}", it.property)),
            // "This or null" is no choice worth a word.
            None if rivals.count() == 1 => None,
            None => Some(format!(
                "no branch of `{keyword}` fits; the nearest is {name}"
            )),
        };
        for error in errors {
            self.explain(error, why.as_deref().or(outer));
        }
    }

    /// The types that a branch would have taken.
    fn wanted(&self, error: &ValidationError, here: &str) -> Vec<String> {
        match error.kind() {
            _ if !is_other_type(error, here) => Vec::new(),
            Kind::AnyOf { context } | Kind::OneOfNotValid { context } => context
                .iter()
                .flatten()
                .flat_map(|it| self.wanted(it, here))
                .collect(),
            _ => Broken::new(self.root, error).types(),
        }
    }

    fn add(&mut self, broken: &Broken<'d, '_>, said: Said, branch: Option<&str>) {
        let property = said.property.as_deref().map(step).unwrap_or_default();
        let pointer = format!("{}{}{property}", self.under, broken.error.instance_path());
        let key = (broken.rule.identity(), said.property);
        if let Some((_, first, more)) = self.faults.get_mut(&key) {
            // A schema that is reached in two ways fails twice on the same value.
            *more += usize::from(*first != pointer);
            return;
        }
        let fault = Fault::new(broken.rule, placed(self.part, &pointer, &said.what));
        let fault = fault.notes(said.note).notes(branch.map(str::to_owned));
        self.faults.insert(key, (fault, pointer, 0));
    }
}

fn distance(
    errors: &[ValidationError],
    here: &str,
    discriminator: Option<Discriminator>,
) -> Distance {
    let is_constant_of_a_property = |error: &ValidationError| {
        let below = error.instance_path().as_str().strip_prefix(here);
        let is_constant = match error.kind() {
            Kind::Constant { .. } => true,
            Kind::Enum { options } => options.as_array().is_some_and(|it| it.len() == 1),
            _ => false,
        };
        is_constant && below.is_some_and(|it| it.matches('/').count() == 1)
    };
    let is_unchosen = |error: &ValidationError| {
        matches!(error.kind(), Kind::FalseSchema) && error.instance_path().as_str() == here
    };
    Distance {
        is_other_type: errors.iter().any(|it| is_other_type(it, here)),
        has_other_tag: discriminator.is_some() && errors.iter().any(is_unchosen),
        has_other_constant: errors.iter().any(is_constant_of_a_property),
        errors: errors.len(),
    }
}

fn is_other_type(error: &ValidationError, here: &str) -> bool {
    let fails = |branch: &Vec<ValidationError>| branch.iter().any(|it| is_other_type(it, here));
    error.instance_path().as_str() == here
        && match error.kind() {
            Kind::AnyOf { context } | Kind::OneOfNotValid { context } => context.iter().all(fails),
            kind => matches!(kind, Kind::Type { .. }),
        }
}
