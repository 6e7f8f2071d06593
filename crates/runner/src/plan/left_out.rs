//! Why a selection is empty.

use std::collections::{BTreeMap, BTreeSet};

use greenroom_core::suggest::did_you_mean;

use super::Pick;
use super::select::{Filter, NamedSuite};

/// `picks` are the scenarios of every suite, and `suites` those that were selected.
pub(super) fn reasons(filter: &Filter, picks: &[Pick], suites: &[NamedSuite]) -> Vec<String> {
    let mut reasons = Vec::new();
    if filter.failures.as_ref().is_some_and(BTreeSet::is_empty) {
        reasons.push("--failed has no failure on record".to_owned());
    }
    let known: BTreeSet<_> = picks.iter().flat_map(Pick::tags).collect();
    let asked: BTreeSet<_> = filter.expressions().flat_map(|it| it.tags()).collect();
    let among = match filter.selection.paths.is_empty() {
        true => "",
        false => " in these paths",
    };
    for tag in asked.difference(&known).filter(|tag| filter.requests(tag)) {
        let nearest = did_you_mean(tag, &known).map(|note| format!("; {note}"));
        let nearest = nearest.unwrap_or_default();
        reasons.push(format!("no scenario{among} has the tag {tag}{nearest}"));
    }

    let mut counts = BTreeMap::<_, usize>::new();
    for pick in picks.iter().filter(|pick| pick.is_asked_for) {
        for hindrance in hindrances(filter, pick, suites) {
            *counts.entry(hindrance).or_default() += 1;
        }
    }
    reasons.extend(counts.into_iter().map(|(hindrance, count)| match count {
        1 => format!("1 scenario is left out by {hindrance}"),
        _ => format!("{count} scenarios are left out by {hindrance}"),
    }));
    reasons
}

fn hindrances(filter: &Filter, pick: &Pick, suites: &[NamedSuite]) -> Vec<String> {
    let (selection, suite) = (filter.selection, pick.suite_name);
    let profile = selection.profile.as_deref().unwrap_or("default");
    let mut found = Vec::new();
    if suites.iter().all(|(name, _)| *name != suite) {
        let by = match selection.suites.is_empty() {
            true => format!("the `suites` of the profile `{profile}`"),
            false => "--suite".into(),
        };
        found.push(format!("{by}: add --suite {suite}"));
    }
    found.extend(
        filter
            .unmet_tags_of_profile(pick)
            .map(|tags| format!("the `tags` of the profile `{profile}`, which are `{tags}`")),
    );
    found.extend(
        filter
            .unrequested_tags(pick)
            .map(|tag| format!("the opt-in tag {tag}, which was not asked for: name it in --tags")),
    );
    found
}
