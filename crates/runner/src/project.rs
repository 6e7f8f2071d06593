//! A project as loaded: its config, the profile in force, its graph and its variables.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use greenroom_browser::Ability;
use greenroom_core::redact::Secrets;
use greenroom_core::template::plain;
use greenroom_core::{Diagnostic, Source, Template, Values};
use greenroom_llm::Script;
use greenroom_stack::Graph;

use crate::RunOptions;
use crate::config::{Config, Isolation, Profile, unknown};
use crate::environment::Environment;
use crate::run::Kept;

pub(crate) const CONFIG: &str = "greenroom.toml";
/// Of the config, and of its env file.
pub(crate) const MOST_MEBIBYTES: u64 = 1;

pub(crate) struct Project {
    /// The config's folder.
    pub root: PathBuf,
    pub source: Arc<Source>,
    /// Its services and jobs have moved into `graph`.
    pub config: Config,
    pub profile: Profile,
    /// The command line's, over the profile's.
    pub options: RunOptions,
    /// The folder for the results.
    pub results: PathBuf,
    pub graph: Arc<Graph>,
    pub environment: Environment,
    pub secrets: Secrets,
    /// Under `--watch`.
    pub kept: Option<Kept>,
    /// Every value that the config gives to a variable named in `secrets`.
    secret_variables: Vec<Template>,
}

impl Project {
    /// The nearest folder with a config, from the current one upwards.
    pub(crate) fn find_root() -> Result<PathBuf, Diagnostic> {
        let here = current_folder()?;
        let root = here.ancestors().find(|folder| folder.join(CONFIG).exists());
        root.map(Path::to_owned).ok_or_else(|| {
            Diagnostic::new(format!(
                "there is no {CONFIG} in {} or above it",
                here.display()
            ))
            .note("`greenroom init` writes one that fits your app")
            .note("the smallest one is the line: base_url = \"http://localhost:3000\"")
        })
    }

    /// The project's secrets are added to `secrets` as they are read, so that they are kept out of its errors too.
    pub(crate) fn load(
        root: &Path,
        profile: Option<&str>,
        options: RunOptions,
        secrets: &Secrets,
    ) -> Result<Self, Vec<Diagnostic>> {
        let source = Source::read_at_most(MOST_MEBIBYTES, &root.join(CONFIG), CONFIG)?;
        Self::new(root, Arc::new(source), profile, options, secrets)
    }

    /// A folder, as if it held an empty config.
    pub(crate) fn blank(
        root: &Path,
        options: RunOptions,
        secrets: &Secrets,
    ) -> Result<Self, Vec<Diagnostic>> {
        let source = Arc::new(Source::new(CONFIG, ""));
        Self::new(root, source, None, options, secrets)
    }

    fn new(
        root: &Path,
        source: Arc<Source>,
        profile: Option<&str>,
        options: RunOptions,
        secrets: &Secrets,
    ) -> Result<Self, Vec<Diagnostic>> {
        let mut config: Config = greenroom_core::toml::parse(&source)?;
        config.require_few_tasks()?;
        let mut errors = config.mistakes(&source);
        let profile = take_profile(&mut config, profile)?;
        let options = options.over(&profile);
        let results = crate::run::results_folder(root, options.results.as_deref())?;
        let environment = Environment::load(root, &source, &config, &profile)?;
        environment
            .secrets(&config.secrets)
            .for_each(|secret| secrets.add(secret));
        for (name, value) in environment.values.iter() {
            secrets.add_keys_in(&format!("{name}={}", plain(value)));
        }
        let variables = config.variables().chain(&environment.variables);
        let secret_variables: Vec<_> = variables
            .filter(|(name, _)| config.secrets.contains(name))
            .map(|(_, value)| value.clone())
            .collect();
        learn(&secret_variables, &environment.values, secrets);
        let (services, jobs) = (
            std::mem::take(&mut config.services),
            std::mem::take(&mut config.jobs),
        );
        match Graph::new(services, jobs, source.clone(), &environment.values) {
            Ok(graph) if errors.is_empty() => {
                let mut project = Self {
                    root: root.to_owned(),
                    source,
                    config,
                    options,
                    results,
                    profile,
                    graph: Arc::new(graph),
                    environment,
                    secrets: secrets.clone(),
                    kept: None,
                    secret_variables,
                };
                if project.link().lacks(Ability::Actors).is_some() {
                    project.options.workers = Some(NonZeroUsize::MIN);
                }
                return Ok(project);
            }
            Ok(_) => {}
            Err(in_graph) => errors.extend(in_graph),
        }
        Err(errors)
    }

    /// A secret may be made from a job's output, and so be known only once `values` has that.
    pub(crate) fn learn_secrets(&self, values: &Values) {
        learn(&self.secret_variables, values, &self.secrets);
    }

    pub(crate) fn isolation(&self) -> Isolation {
        self.options.isolation.unwrap_or(self.config.isolation)
    }

    /// The dialogues, if there is a model mock.
    pub(crate) fn script(&self) -> Result<Option<Script>, Vec<Diagnostic>> {
        self.config
            .llm
            .as_ref()
            .map(|llm| Script::load(&self.root, llm, &self.source))
            .transpose()
    }

    /// A file that a step names.
    pub(crate) fn read(&self, path: &str) -> Result<Vec<u8>, Diagnostic> {
        std::fs::read(self.root.join(path))
            .map_err(|error| Diagnostic::new(format!("cannot read {path}: {error}")))
    }

    /// The value of a variable that is set and not empty.
    pub(crate) fn variable(&self, name: &str) -> Option<&str> {
        let value = self.environment.values.get(&format!("env.{name}"))?;
        value.as_str().filter(|value| !value.is_empty())
    }

    /// A path as messages and reports show it: from the project's root, if it lies inside.
    pub(crate) fn shown(&self, path: &Path) -> String {
        path.strip_prefix(&self.root)
            .unwrap_or(path)
            .components()
            .collect::<PathBuf>()
            .display()
            .to_string()
    }
}

fn learn(variables: &[Template], values: &Values, secrets: &Secrets) {
    let known = variables.iter().flat_map(|variable| variable.text(values));
    known.for_each(|secret| secrets.add(&secret));
}

pub(crate) fn current_folder() -> Result<PathBuf, Diagnostic> {
    std::env::current_dir()
        .map_err(|error| Diagnostic::new(format!("cannot read the current folder: {error}")))
}

fn take_profile(config: &mut Config, name: Option<&str>) -> Result<Profile, Diagnostic> {
    match (
        config.profiles.shift_remove(name.unwrap_or("default")),
        name,
    ) {
        (Some(profile), _) => Ok(profile),
        (None, None | Some("default")) => Ok(Profile::default()),
        (None, Some(name)) => Err(unknown(
            "profile",
            name,
            config.profiles.keys().map(|name| name.get_ref()),
        )),
    }
}
