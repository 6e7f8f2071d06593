//! A project's variables. Each of these wins over the one before: the shell, `env_file`, `env`, the profile's `env`.

use std::path::Path;

use greenroom_core::{Diagnostic, Source, Template, Values};

use crate::config::{Config, Profile, Variables};
use crate::env_file;
use crate::project::MOST_MEBIBYTES;

pub(crate) struct Environment {
    /// `root`, and `env.NAME` for each variable that is known before anything starts.
    pub values: Values,
    /// What commands get beyond the shell's own. A variable that names a port is still a template here.
    pub variables: Variables,
}

impl Environment {
    pub(crate) fn load(
        root: &Path,
        source: &Source,
        config: &Config,
        profile: &Profile,
    ) -> Result<Self, Diagnostic> {
        let shell = std::env::vars_os().map(|(name, value)| {
            (
                format!("env.{}", name.display()),
                value.display().to_string(),
            )
        });
        let mut environment = Self {
            values: shell.collect(),
            variables: Variables::new(),
        };
        environment
            .values
            .insert("root", root.display().to_string());
        if let Some(path) = &config.env_file {
            let file = Source::read_at_most(
                MOST_MEBIBYTES,
                &root.join(path.get_ref()),
                path.get_ref().display().to_string(),
            );
            let file = file.map_err(|error| error.at(source.place(path.span())))?;
            let in_shell = |name: &str| std::env::var(name).ok();
            for (name, value) in env_file::parse(&file, in_shell)? {
                environment.set(&name, value);
            }
        }
        for (name, template) in config.env.iter().chain(&profile.env) {
            match template.text(&environment.values) {
                Ok(value) if !environment.awaits_the_stack(name, template) => {
                    environment.set(name, value)
                }
                _ => environment.put_off(name, template),
            }
        }
        Ok(environment)
    }

    /// Whether it uses another variable that has been put off, for which `values` may still have the shell's.
    fn awaits_the_stack(&self, own: &str, template: &Template) -> bool {
        let used = template
            .names()
            .filter_map(|name| name.strip_prefix("env."));
        used.filter(|name| *name != own)
            .filter_map(|name| self.variables.get(name))
            .any(|variable| variable.literal().is_none())
    }

    /// It goes last, since such variables get their values in order.
    fn put_off(&mut self, name: &str, template: &Template) {
        self.variables.shift_remove(name);
        self.variables.insert(name.to_owned(), template.clone());
    }

    fn set(&mut self, name: &str, value: String) {
        self.variables
            .insert(name.to_owned(), Template::verbatim(&value));
        self.values.insert(format!("env.{name}"), value);
    }

    /// The values of those of `names` that are set.
    pub(crate) fn secrets<'a>(&'a self, names: &'a [String]) -> impl Iterator<Item = &'a str> {
        names
            .iter()
            .filter_map(|name| self.values.get(&format!("env.{name}"))?.as_str())
    }
}
