//! Gathers the scenarios that failed for one cause.

use std::sync::LazyLock;

use greenroom_core::evidence::Cause;
use indexmap::IndexMap;
use regex::Regex;

use crate::{Attempt, CaseResult, Run};

/// What differs between two scenarios that meet one fault: a query, a path's ids, and unique names.
static PARTICULARS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u:\?[!-~]+|/[\w.-]*\d[\w.-]*|w\d+-\w{6})").expect("it is valid")
});

pub(crate) struct Group<'a> {
    /// The first scenario's. Another runner's tests have none, and are each a group.
    pub cause: Option<&'a Cause>,
    /// Those that failed or were flaky, in the order of the run.
    pub results: Vec<&'a CaseResult>,
}

/// The largest first. A scenario goes by the first of its attempts that failed.
pub(crate) fn groups(run: &Run) -> Vec<Group<'_>> {
    let mut groups = IndexMap::new();
    for result in &run.cases {
        let Some(cause) = result.failures().next().map(Attempt::cause) else {
            continue;
        };
        let key = cause.map(|cause| (cause.suspect, PARTICULARS.replace_all(&cause.reason, "*")));
        let group = groups.entry(key.ok_or(result.case.id));
        group
            .or_insert(Group {
                cause,
                results: Vec::new(),
            })
            .results
            .push(result);
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.results.len()));
    groups
}

/// Such as "backend".
pub(crate) fn suspect(cause: &Cause) -> String {
    cause
        .suspect
        .map_or("unknown, the evidence does not say".into(), |suspect| {
            suspect.to_string()
        })
}
