//! All that can be refused in a graph before anything runs.

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::Path;

use greenroom_core::template::is_name;
use greenroom_core::{Diagnostic, Template};
use toml::Spanned;

use super::{Graph, Unit, job_behind};
use crate::build::is_exclusion;
use crate::{Purpose, ports};

/// The first words of placeholders that are not a service's.
const RESERVED: [&str; 6] = ["actors", "env", "jobs", "llm", "seeds", "unique"];

pub(super) fn all(graph: &Graph, root: &Path) -> Vec<Diagnostic> {
    let mut errors = cycles(graph);
    let mut fixed_ports = HashMap::new();
    for (at, unit) in graph.units().enumerate() {
        let mut check = Check {
            graph,
            at,
            unit,
            errors: &mut errors,
        };
        check.names();
        check.command();
        check.address(&mut fixed_ports);
        check.url_env();
        check.reuse();
        check.build(root);
        check.needs();
        check.outputs();
        check.probes();
    }
    errors
}

struct Check<'a> {
    graph: &'a Graph,
    at: usize,
    unit: &'a Unit,
    errors: &'a mut Vec<Diagnostic>,
}

impl Check<'_> {
    fn refuse(&mut self, span: &std::ops::Range<usize>, message: String, fix: impl Into<String>) {
        self.errors.push(self.graph.error(span, message).note(fix));
    }

    fn names(&mut self) {
        let unit = self.unit;
        let ports = unit.keys.ports.iter();
        let ports = ports.map(|port| (port.get_ref(), port.span()));
        for (name, span) in [(&unit.name, unit.span.clone())].into_iter().chain(ports) {
            if !is_name(name) || name.contains('.') {
                let fix = "use only letters, digits, `-` and `_`";
                self.refuse(&span, format!("`{name}` cannot be a name"), fix);
            }
        }
        if !unit.is_job && RESERVED.contains(&unit.name.as_str()) {
            let message = format!("a service cannot be called `{}`", unit.name);
            let why = format!("`{{{{{}.…}}}}` already means something else", unit.name);
            self.refuse(&unit.span, message, why);
        }
        let mut seen = HashSet::new();
        for port in &unit.keys.ports {
            if !seen.insert(port.get_ref()) {
                let message = format!("the port `{}` is named twice", port.get_ref());
                self.refuse(&port.span(), message, "remove one of them");
            }
        }
        for (name, value) in &unit.keys.env {
            if name.is_empty() || name.contains(['=', '\0']) {
                let message = format!("`{name}` cannot be the name of a variable");
                self.refuse(&value.span, message, "write `env = { NAME = \"value\" }`");
            }
        }
    }

    fn command(&mut self) {
        let unit = self.unit;
        let keys = &unit.keys;
        let is_blank = |command: &Template| command.literal().is_some_and(|c| c.trim().is_empty());
        match (&keys.command, &keys.url) {
            (None, None) => {
                let fix = match unit.is_job {
                    true => "add `command`, such as \"npm run build\"",
                    false => "add `command` to have it started, or `url` if it is running already",
                };
                self.refuse(&unit.span, format!("{unit} has no command"), fix);
            }
            (Some(_), Some(url)) => self.refuse(
                &url.span,
                format!("{unit} has both `command` and `url`"),
                "`url` is for a service that someone else starts; to start it on a known port set `port`, and to let a variable choose set `url_env`",
            ),
            (Some(command), None) if is_blank(command) => {
                let fix = "write the command as you would in a shell";
                self.refuse(&command.span, format!("the command of {unit} is empty"), fix);
            }
            (Some(_), None) => {}
            (None, Some(_)) => self.keys_that_need_a_command(),
        }
    }

    fn keys_that_need_a_command(&mut self) {
        let unit = self.unit;
        let keys = &unit.keys;
        let span = |template: &Template| template.span.clone();
        for (key, span) in [
            ("port", keys.port.as_ref().map(span)),
            ("ports", keys.ports.first().map(Spanned::span)),
            ("stop", keys.stop.as_ref().map(span)),
            ("grace", keys.grace.as_ref().map(Spanned::span)),
            ("reuse", keys.reuse.as_ref().map(Spanned::span)),
        ] {
            if let Some(span) = span {
                let why = "a service with `url` is someone else's: it is verified, never started or stopped";
                self.refuse(&span, format!("{unit} cannot have `{key}`"), why);
            }
        }
    }

    fn address(&mut self, fixed_ports: &mut HashMap<u16, String>) {
        let (graph, unit) = (self.graph, self.unit);
        if let Some(url) = &unit.keys.url
            && let Some(Err(error)) = url.literal().map(ports::Address::outside)
        {
            let variable = unit
                .keys
                .url_env
                .as_ref()
                .filter(|name| name.span() == url.span);
            let origin = variable.map(|name| format!("it is the value of {}", name.get_ref()));
            self.errors
                .push(graph.placed(error.notes(origin), &url.span));
        }
        let Some(port) = &unit.keys.port else { return };
        match port.literal().map(ports::parse) {
            None if port.names().any(|name| job_behind(name).is_some()) => self.refuse(
                &port.span,
                "a port cannot come from a job's output".into(),
                "ports are chosen before any job runs",
            ),
            None => {}
            Some(Err(error)) => self.errors.push(graph.placed(error, &port.span)),
            Some(Ok(number)) => {
                if let Some(other) = fixed_ports.insert(number, unit.name.clone()) {
                    let message = format!("`{other}` and `{}` both have port {number}", unit.name);
                    self.refuse(&port.span, message, "leave `port` out to get a free one");
                }
            }
        }
    }

    fn url_env(&mut self) {
        let unit = self.unit;
        let Some(variable) = &unit.keys.url_env else {
            return;
        };
        let (name, span) = (variable.get_ref(), variable.span());
        if !is_name(name) || name.contains('.') {
            let fix = "write the name alone, as in url_env = \"API_URL\"";
            self.refuse(
                &span,
                format!("`{name}` cannot be the name of a variable"),
                fix,
            );
        } else if unit.keys.url.as_ref().is_some_and(|url| url.span != span) {
            let fix = format!(
                "`url_env` goes with `command`; without one, write url = \"{{{{env.{name}}}}}\""
            );
            self.refuse(&span, format!("{unit} has both `url` and `url_env`"), fix);
        }
    }

    fn build(&mut self, root: &Path) {
        let unit = self.unit;
        for (key, globs, other, example) in [
            ("inputs", &unit.inputs, "outputs", "dist"),
            ("outputs", &unit.outputs, "inputs", "src/**"),
        ] {
            let Some(globs) = globs else { continue };
            if unit.globs().is_none() {
                let fix = format!("a build needs both: add one such as {other} = [\"{example}\"]");
                self.refuse(
                    &globs.span(),
                    format!("{unit} has `{key}` but no `{other}`"),
                    fix,
                );
            } else if globs.get_ref().iter().all(is_exclusion) {
                let fix = "a job that should always run needs neither `inputs` nor `outputs`";
                self.refuse(
                    &globs.span(),
                    format!("the `{key}` of {unit} name no file"),
                    fix,
                );
            }
        }
        let Some(build) = self.graph.build(self.at, root) else {
            return;
        };
        self.errors.extend(build.mistakes());
        for (key, span) in [
            ("ready", unit.keys.ready.as_ref().map(Spanned::span)),
            (
                "stop",
                unit.keys.stop.as_ref().map(|stop| stop.span.clone()),
            ),
        ] {
            if let Some(span) = span {
                let why = "a build that is skipped starts nothing: start that in a job of its own";
                self.refuse(
                    &span,
                    format!("{unit} is a build, so it cannot have `{key}`"),
                    why,
                );
            }
        }
    }

    fn reuse(&mut self) {
        let unit = self.unit;
        let Some(reuse) = &unit.keys.reuse else {
            return;
        };
        if !unit.may_be_reused() || unit.is_outside() {
            return;
        }
        if unit.keys.fingerprint.is_none() {
            self.refuse(
                &reuse.span(),
                format!("{unit} has `reuse` but no `fingerprint`"),
                "an open port proves nothing: add a fingerprint that only the right server matches",
            );
        }
        if unit.keys.port.is_none() {
            self.refuse(
                &reuse.span(),
                format!("{unit} has `reuse` but no `port`"),
                "set the port on which to look for a running server",
            );
        }
    }

    fn needs(&mut self) {
        let (graph, unit) = (self.graph, self.unit);
        for need in &unit.keys.needs {
            let name = need.get_ref();
            let mut checked = graph.require(name);
            if unit.is_job {
                checked = checked.and_then(|()| graph.require_proven([name]));
            }
            let error = checked.err().map(|error| graph.placed(error, &need.span()));
            self.errors.extend(error);
        }
    }

    fn outputs(&mut self) {
        let (graph, unit) = (self.graph, self.unit);
        let at_launch = unit.launch_templates().map(|template| (template, false));
        let later = unit.later_templates().map(|template| (template, true));
        for (template, is_later) in at_launch.chain(later) {
            // The name of no job at all is an unknown placeholder, which the caller finds with the others.
            let is_job = |name: &&str| graph.units.get(*name).is_some_and(|unit| unit.is_job);
            for job in template.names().filter_map(job_behind).filter(is_job) {
                if job == unit.name && !is_later {
                    let message = format!("{unit} uses its own output before it has run");
                    self.refuse(&template.span, message, "only its `ready` and `stop` can");
                } else if job != unit.name && !graph.rests_on(self.at, job) {
                    let message = format!("{unit} uses the output of `{job}` without needing it");
                    let fix = format!("add \"{job}\" to its `needs`");
                    self.refuse(&template.span, message, fix);
                }
            }
        }
    }

    fn probes(&mut self) {
        let (graph, unit) = (self.graph, self.unit);
        let keys = &unit.keys;
        for (probe, purpose) in [
            (&keys.ready, Purpose::Ready),
            (&keys.fingerprint, Purpose::Fingerprint),
        ] {
            let Some(probe) = probe else { continue };
            let (span, probe) = (probe.span(), probe.get_ref());
            if let Err(error) = probe.validate(purpose) {
                self.errors.push(graph.placed(error, &span));
            } else if unit.is_job && probe.needs_base() {
                self.refuse(
                    &span,
                    format!("{unit} has no address of its own to probe"),
                    "give a whole URL under `http`, or a port under `tcp`",
                );
            } else if unit.is_outside() && probe.log.is_some() {
                let message = format!("{unit} has no log, since Greenroom does not start it");
                self.refuse(&span, message, "probe it with `tcp`, `http` or `command`");
            }
        }
    }
}

/// One error for each knot, at the first unit in it.
fn cycles(graph: &Graph) -> Vec<Diagnostic> {
    let mut reported = HashSet::new();
    let mut errors = Vec::new();
    for (at, unit) in graph.units().enumerate() {
        if reported.contains(&at) {
            continue;
        }
        let Some(cycle) = cycle_through(graph, at) else {
            continue;
        };
        let names: Vec<_> = cycle
            .iter()
            .map(|&at| graph.unit(at).name.as_str())
            .collect();
        let need = unit
            .keys
            .needs
            .iter()
            .find(|need| need.get_ref() == names[1]);
        let span = need.map_or(unit.span.clone(), Spanned::span);
        let error = graph.error(&span, format!("{unit} needs itself: {}", names.join(" → ")));
        errors.push(
            error.note("to use a service's port or URL there is no need to list it in `needs`"),
        );
        reported.extend(cycle);
    }
    errors
}

/// The shortest way from a unit back to itself, with that unit at both ends.
fn cycle_through(graph: &Graph, start: usize) -> Option<Vec<usize>> {
    let mut came_from = HashMap::new();
    let mut open = VecDeque::from([start]);
    while let Some(at) = open.pop_front() {
        for &need in graph.needs(at) {
            if need == start {
                let back = std::iter::successors(Some(at), |at| came_from.get(at).copied());
                let mut cycle: Vec<_> = [start].into_iter().chain(back).collect();
                cycle.reverse();
                return Some(cycle);
            }
            came_from.entry(need).or_insert_with(|| {
                open.push_back(need);
                at
            });
        }
    }
    None
}
