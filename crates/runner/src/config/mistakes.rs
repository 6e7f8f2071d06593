//! What is wrong with a config that parses: above all, names that it uses and does not define.

use greenroom_core::suggest::did_you_mean;
use greenroom_core::{Diagnostic, Source};
use greenroom_stack::Purpose;
use indexmap::IndexMap;

use super::{Config, Name};

impl Config {
    pub(crate) fn mistakes(&self, source: &Source) -> Vec<Diagnostic> {
        let mut errors = Vec::new();
        let mut expect = |what: &str, known: &[&str], used: &[Name]| {
            let broken = used
                .iter()
                .filter(|name| !known.contains(&name.get_ref().as_str()));
            errors
                .extend(broken.map(|name| {
                    unknown(what, name.get_ref(), known).at(source.place(name.span()))
                }));
        };
        let nodes = [names(&self.services), names(&self.jobs)].concat();
        for actor in self.actors.values() {
            expect("service or job", &nodes, &actor.needs);
        }
        for suite in self.suites.values() {
            expect(
                "service or job",
                &nodes,
                suite.needs.as_deref().unwrap_or_default(),
            );
            expect("actor", &names(&self.actors), suite.actor.as_slice());
        }
        for profile in self.profiles.values() {
            expect(
                "suite",
                &names(&self.suites),
                profile.suites.as_deref().unwrap_or_default(),
            );
        }
        for check in self
            .actors
            .values()
            .filter_map(|actor| actor.check.as_ref())
        {
            let error = check.get_ref().validate(Purpose::Check).err();
            errors.extend(error.map(|error| error.at(source.place(check.span()))));
        }
        errors
    }
}

/// The error for a name that is none of `known`.
pub(crate) fn unknown<S: AsRef<str>>(
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = S>,
) -> Diagnostic {
    Diagnostic::new(format!("there is no {what} called `{name}`")).notes(did_you_mean(name, known))
}

fn names<T>(table: &IndexMap<Name, T>) -> Vec<&str> {
    table.keys().map(|name| name.get_ref().as_str()).collect()
}
