//! Where the routes differ on one case.

use greenroom_core::redact::{MASK, Redactor};
use greenroom_core::{Diagnostic, subset};
use serde_json::Value;

use super::written::Allowance;
use super::{Axis, Case, Parity, Passage, Route, Seen, allowance};

const MOST_FIELDS: usize = 5;

pub struct Comparison<'a> {
    pub(super) parity: &'a Parity,
    pub(super) case: &'a Case,
    pub(super) taken: Vec<Taken<'a>>,
    /// Why the routes could not be compared.
    pub(super) troubles: Vec<Diagnostic>,
}

/// A route that was reached.
pub(super) struct Taken<'a> {
    pub name: &'a str,
    pub route: &'a Route,
    pub seen: Seen,
    /// Of a refusal. It may hold a secret, so it is only compared.
    class: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Accepts,
    Classifies,
    ChangesFirst,
    ReportsFirst,
    Stores,
}

/// `odd` does what `model` does not. Where one of them is the laxer, it is `odd`.
pub(super) struct Difference<'c> {
    pub kind: Kind,
    pub axis: Axis,
    pub odd: &'c Taken<'c>,
    pub model: &'c Taken<'c>,
    /// Those that speak of it, each with its flaw if it has one.
    pub allowances: Vec<(&'c Allowance, Option<String>)>,
}

impl Taken<'_> {
    /// It is found anew in the masked answer, since `class` may have taken only a piece of a secret.
    pub(super) fn shown_class(&self, redactor: &Redactor) -> Option<String> {
        self.class.as_ref()?;
        let answer = &self.seen.answer;
        let found = self
            .route
            .class_of(answer.code, &redactor.text(&answer.text));
        Some(found.map_or(MASK.into(), |class| redactor.text(&class).into_owned()))
    }
}

impl<'a> Comparison<'a> {
    /// Takes a passage for each route, in their order.
    pub fn new(parity: &'a Parity, case: &'a Case, passages: Vec<Passage>) -> Self {
        let (mut taken, mut troubles) = (Vec::new(), Vec::new());
        for ((name, route), passage) in parity.routes().zip(passages) {
            match passage {
                Ok(seen) => taken.push(Taken {
                    class: route
                        .class_of(seen.answer.code, &seen.answer.text)
                        .filter(|_| !seen.answer.is_accepted),
                    name,
                    route,
                    seen,
                }),
                Err(error) => troubles.push(Diagnostic {
                    message: format!("`{name}` was not reached: {}", error.message),
                    ..error
                }),
            }
        }
        if let Some((first, rest)) = taken.split_first()
            && let Some(other) = rest.iter().find(|it| it.seen.before != first.seen.before)
        {
            let message = format!(
                "`{}` and `{}` did not start from the same state",
                first.name, other.name
            );
            troubles.push(
                Diagnostic::new(message)
                    .notes(unlike(&first.seen.before, &other.seen.before))
                    .note("have `setup` make the state afresh, or list the fields that may differ in the probe's `ignore`"),
            );
        }
        if case.axis == Axis::Classification
            && !taken.is_empty()
            && taken.iter().all(|it| it.class.is_none())
        {
            troubles.push(Diagnostic::new(
                "no route gave a refusal with a class, so none were compared",
            ));
        }
        Self {
            parity,
            case,
            taken,
            troubles,
        }
    }

    /// One for each route that is odd in some way, against a route that no allowance sets it apart from if there is one.
    pub(super) fn differences(&self) -> Vec<Difference<'_>> {
        let mut found: Vec<Difference> = Vec::new();
        let routes = || {
            self.taken
                .iter()
                .enumerate()
                .filter(|_| self.troubles.is_empty())
        };
        for ((at, odd), (other, model)) in
            routes().flat_map(|one| routes().map(move |other| (one, other)))
        {
            for kind in self.kinds(odd, model, at > other) {
                let new = self.difference(kind, odd, model);
                match found
                    .iter_mut()
                    .find(|it| it.kind == kind && it.odd.name == odd.name)
                {
                    Some(old) if old.source().is_some() => *old = new,
                    Some(_) => {}
                    None => found.push(new),
                }
            }
        }
        found
    }

    /// Where neither is the laxer, the route that the file has first is the model.
    fn kinds(&self, odd: &Taken, model: &Taken, is_later: bool) -> Vec<Kind> {
        let (one, other) = (&odd.seen, &model.seen);
        let is_late = |seen: &Seen| seen.after != seen.settled;
        let stores_otherwise =
            is_later && one.has_changed() && other.has_changed() && one.settled != other.settled;
        let tests = match (one.answer.is_accepted, other.answer.is_accepted) {
            (true, false) => vec![(Kind::Accepts, true)],
            (false, true) => vec![(Kind::ChangesFirst, one.has_changed())],
            (true, true) => vec![
                (Kind::ReportsFirst, is_late(one) && !is_late(other)),
                (
                    Kind::ReportsFirst,
                    !one.has_changed() && other.has_changed(),
                ),
                (Kind::Stores, stores_otherwise),
            ],
            (false, false) => vec![
                (
                    Kind::Classifies,
                    is_later && self.parity.compares_classes() && odd.class != model.class,
                ),
                (
                    Kind::ChangesFirst,
                    one.has_changed() && !other.has_changed(),
                ),
                (Kind::Stores, stores_otherwise),
            ],
        };
        tests
            .into_iter()
            .filter_map(|(kind, holds)| holds.then_some(kind))
            .collect()
    }

    fn difference<'c>(&'c self, kind: Kind, odd: &'c Taken, model: &'c Taken) -> Difference<'c> {
        let axis = match (kind, self.case.axis) {
            (Kind::Classifies, _) => Axis::Classification,
            (Kind::ChangesFirst | Kind::ReportsFirst, _) => Axis::Order,
            (Kind::Accepts | Kind::Stores, Axis::Bounds) => Axis::Bounds,
            (Kind::Accepts | Kind::Stores, _) => Axis::Validation,
        };
        let allowances = self.parity.allow.iter().filter(|it| {
            it.case.get_ref() == self.case.name()
                && it.axis.unwrap_or(self.case.axis) == axis
                && [odd.name, model.name].contains(&it.route.get_ref().as_str())
        });
        let judged =
            |it: &'c Allowance| (it, allowance::flaw(&self.parity.root, it.source.get_ref()));
        Difference {
            kind,
            axis,
            odd,
            model,
            allowances: allowances.map(judged).collect(),
        }
    }
}

impl Difference<'_> {
    /// The document that allows it.
    pub(super) fn source(&self) -> Option<&str> {
        let (sound, _) = self.allowances.iter().find(|(_, flaw)| flaw.is_none())?;
        Some(sound.source.get_ref())
    }

    pub(super) fn message(&self, redactor: &Redactor) -> String {
        let (odd, model) = (self.odd.name, self.model.name);
        let class = |it: &Taken| {
            it.shown_class(redactor)
                .map_or("no class".into(), |it| format!("\"{it}\""))
        };
        match self.kind {
            Kind::Accepts => format!("`{odd}` accepts what `{model}` refuses"),
            Kind::Classifies => format!(
                "`{odd}` refuses with {}, and `{model}` with {}",
                class(self.odd),
                class(self.model)
            ),
            Kind::ChangesFirst => {
                format!("`{odd}` changes the state before it refuses, and `{model}` does not")
            }
            Kind::ReportsFirst if self.odd.seen.has_changed() => {
                format!(
                    "`{odd}` reports success before the change is stored, and `{model}` does not"
                )
            }
            Kind::ReportsFirst => {
                format!("`{odd}` reports success and stores nothing, unlike `{model}`")
            }
            Kind::Stores => format!("`{odd}` leaves another state than `{model}` does"),
        }
    }

    /// How the state that `odd` left departs from the right one.
    pub(super) fn damage(&self) -> Option<String> {
        let Seen { after, settled, .. } = &self.odd.seen;
        let found = if settled == self.right_state() {
            after
        } else {
            settled
        };
        unlike(self.right_state(), found)
    }

    pub(super) fn right_state(&self) -> &Value {
        match self.kind {
            Kind::ReportsFirst | Kind::Stores => &self.model.seen.settled,
            Kind::Accepts | Kind::Classifies | Kind::ChangesFirst => &self.odd.seen.before,
        }
    }
}

fn unlike(expected: &Value, found: &Value) -> Option<String> {
    let mut fields = subset::differences(expected, found);
    if fields.is_empty() {
        fields = subset::differences(found, expected);
        for it in &mut fields {
            std::mem::swap(&mut it.expected, &mut it.found);
        }
    }
    let lines: Vec<_> = fields
        .iter()
        .take(MOST_FIELDS)
        .map(|it| format!("  {it}"))
        .collect();
    (!lines.is_empty()).then(|| format!("in the probe:\n{}", lines.join("\n")))
}
