//! Which services and jobs the planned scenarios need.

use std::collections::BTreeSet;

use super::Scenario;
use crate::config::Name;
use crate::project::Project;

/// Those that suites and actors ask for, and the jobs whose output is among `placeholders`.
pub(super) fn nodes<'a>(
    project: &Project,
    scenarios: &[&Scenario],
    placeholders: impl Iterator<Item = &'a str>,
) -> Vec<String> {
    if scenarios
        .iter()
        .any(|scenario| scenario.pick.suite.needs.is_none())
    {
        return project.graph.names().map(String::from).collect();
    }
    let of_suites = scenarios
        .iter()
        .flat_map(|scenario| scenario.pick.suite.needs.iter().flatten());
    let actors = scenarios
        .iter()
        .flat_map(|scenario| scenario.browsers.iter().flatten());
    let of_actors = actors.flat_map(|actor| &project.config.actors[*actor].needs);
    let mut named: BTreeSet<&str> = of_suites
        .chain(of_actors)
        .map(|name: &Name| name.get_ref().as_str())
        .collect();
    for name in placeholders {
        named.extend(
            name.strip_prefix("jobs.")
                .and_then(|name| name.strip_suffix(".output")),
        );
    }
    project.graph.closure(named)
}
