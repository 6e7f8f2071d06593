//! The variables that a command gets on top of the shell's.

use std::collections::HashSet;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use greenroom_core::{Diagnostic, Template};
use indexmap::{IndexMap, IndexSet};

use super::Supervisor;
use crate::graph::job_behind;

const LOOPBACK: [&str; 3] = ["localhost", "127.0.0.1", "::1"];

type Variables = IndexMap<String, String>;

impl Supervisor {
    /// What a one-off command gets, for a process that is started elsewhere.
    pub fn command_environment(&self) -> Result<Vec<(String, String)>, Diagnostic> {
        Ok(self.environment(None, &[])?.into_iter().collect())
    }

    /// Each wins over the one before: Compose's project name, the project's, the overrides, the unit's own, `extra`.
    pub(super) fn environment(
        &self,
        at: Option<usize>,
        extra: &[(String, String)],
    ) -> Result<Variables, Diagnostic> {
        let own = at.map(|at| &self.graph.unit(at).keys.env);
        let mut overrides = self.settings.overrides.clone();
        overrides.retain(|name, _| own.is_none_or(|own| !own.contains_key(name)));
        let compose = compose_project(&self.settings.root);
        let mut env = Variables::from([("COMPOSE_PROJECT_NAME".to_owned(), compose)]);
        env.extend(self.variables(at)?);
        env.extend(overrides);
        env.extend(extra.iter().cloned());
        // A command's own options must not drop the preload of the model mock's fuse.
        if let Some(ours) = self.settings.overrides.get("NODE_OPTIONS")
            && let Some(options) = env.get_mut("NODE_OPTIONS")
            && !options.contains(ours)
        {
            *options = format!("{ours} {options}");
        }
        exempt_loopback(&mut env);
        Ok(env)
    }

    /// Those that the config gives: the project's, and over them the unit's own.
    pub(super) fn variables(&self, at: Option<usize>) -> Result<Variables, Diagnostic> {
        let values = self.shared_values();
        // A project-wide variable made of a job's output is only for what comes after that job, never for what races it.
        let is_there = |name: &str| match (job_behind(name), at) {
            (None, _) => true,
            (Some(job), Some(at)) => self.graph.rests_on(at, job),
            (Some(_), None) => values.get(name).is_some(),
        };
        // So is one that is made of such a variable.
        let mut withheld = HashSet::new();
        let shared = self.settings.env.iter().filter(|(name, value)| {
            let is_given = value
                .names()
                .all(|used| is_there(used) && !withheld.contains(used));
            withheld.extend((!is_given).then(|| format!("env.{name}")));
            is_given
        });
        let own = at.into_iter().flat_map(|at| &self.graph.unit(at).keys.env);
        let winners: IndexMap<_, _> = shared.chain(own).collect();
        let render =
            |(name, value): (&String, _)| Ok((name.clone(), self.fill(value, Template::text)?));
        winners.into_iter().map(render).collect()
    }
}

/// Compose's default is the folder's name, which two checkouts, or a checkout and its development stack, often share.
fn compose_project(root: &Path) -> String {
    let root = root.canonicalize().unwrap_or_else(|_| root.to_owned());
    let folder = root.file_name().unwrap_or_default().to_string_lossy();
    let words = folder.split(|c: char| !c.is_ascii_alphanumeric());
    let digest = blake3::hash(root.as_os_str().as_bytes()).to_hex();
    let words = words.filter(|word| !word.is_empty()).take(2);
    let words: Vec<_> = words.chain(["e2e", &digest[..8]]).collect();
    words.join("-").to_lowercase()
}

/// Programs differ in which spelling they read, so both get all hosts.
fn exempt_loopback(env: &mut Variables) {
    const SPELLINGS: [&str; 2] = ["no_proxy", "NO_PROXY"];
    let lists = SPELLINGS.map(|name| env.get(name).cloned().or_else(|| std::env::var(name).ok()));
    let listed = lists
        .iter()
        .flatten()
        .flat_map(|list| list.split(','))
        .map(str::trim);
    let hosts: IndexSet<_> = listed
        .filter(|host| !host.is_empty())
        .chain(LOOPBACK)
        .collect();
    // The wildcard works only when it stands alone.
    let list = match hosts.contains("*") {
        true => "*".to_owned(),
        false => Vec::from_iter(hosts).join(","),
    };
    env.extend(SPELLINGS.map(|name| (name.to_owned(), list.clone())));
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use greenroom_core::event::Emitter;
    use greenroom_core::{Source, Values};

    use super::*;
    use crate::scratch::Scratch;
    use crate::{Graph, Settings};

    #[test]
    fn overrides_win_over_the_projects_variables_and_lose_to_a_units_own() {
        let scratch = Scratch::with("");
        let jobs = toml::from_str("a = { command = 'x', env = { OWN = 'job' } }").unwrap();
        let source = Arc::new(Source::new("greenroom.toml", ""));
        let graph = Graph::new(IndexMap::new(), jobs, source, &Values::default()).unwrap();
        let settings = Settings {
            root: scratch.root.clone(),
            logs: scratch.root.join("logs"),
            shown_logs: String::new(),
            stamps: scratch.root.join("stamps"),
            force_build: false,
            env: toml::from_str("OWN = 'project'\nBOTH = 'project'\nONE = 'project'").unwrap(),
            overrides: toml::from_str("OWN = 'mock'\nBOTH = 'mock'").unwrap(),
            values: Values::default(),
            events: Emitter::new(drop),
        };
        let supervisor = Supervisor::new(Arc::new(graph), settings).unwrap();
        let seen = |at, extra: &[(String, String)]| {
            let env = supervisor.environment(at, extra).unwrap();
            ["OWN", "BOTH", "ONE"].map(|name| env[name].clone())
        };
        assert_eq!(seen(Some(0), &[]), ["job", "mock", "project"]);
        let own = [("OWN".into(), "command".into())];
        assert_eq!(seen(None, &own), ["command", "mock", "project"]);
    }
}
