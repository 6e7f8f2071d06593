//! The one owner of a run's services, jobs and commands.

mod addresses;
mod build;
mod command;
mod environment;
mod launch;
mod ready;
mod start;
mod stop;
mod verify;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use greenroom_core::event::Emitter;
use greenroom_core::{Diagnostic, Template, Values};
use indexmap::IndexMap;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::sync::{OnceCell, watch};

use crate::watchdog::Watchdog;
use crate::{Graph, http, log};
use addresses::Addresses;
pub use command::{Command, Output};

/// Each service costs a few open files, and macOS starts a shell with 256. It allows this many.
const OPEN_FILES: u64 = 10_240;

pub struct Settings {
    /// The config's folder, in which commands run.
    pub root: PathBuf,
    /// A private folder for the raw logs, `NAME.log`.
    pub logs: PathBuf,
    /// The folder that messages name for the logs, such as `greenroom-results/services`.
    pub shown_logs: String,
    /// A private folder for the stamps of builds.
    pub stamps: PathBuf,
    /// Whether builds run even when they are up to date.
    pub force_build: bool,
    /// For every command: laid over the shell's variables, and under a service's or job's own.
    pub env: IndexMap<String, Template>,
    /// Laid over `env`, and still under a service's or job's own.
    pub overrides: IndexMap<String, String>,
    /// The placeholders that are not the graph's: `root`, `env.*`.
    pub values: Values,
    pub events: Emitter,
}

/// Dropping it stops everything too, but neither waits for that nor keeps the order: call [`Supervisor::stop`].
pub struct Supervisor {
    graph: Arc<Graph>,
    settings: Settings,
    addresses: Addresses,
    client: reqwest::Client,
    state: Mutex<State>,
    /// For each unit, how starting it went.
    outcomes: Vec<OnceCell<Result<(), Diagnostic>>>,
    /// The services that were ready and then exited, in that order.
    deaths: watch::Sender<Vec<usize>>,
    /// How many probes are being repeated.
    polling: AtomicUsize,
}

#[derive(Default)]
struct State {
    values: Arc<Values>,
    /// By the position of their unit.
    units: IndexMap<usize, Watchdog>,
    /// Of one-off commands.
    commands: Vec<Watchdog>,
    /// The digest of each build's inputs.
    built: BTreeMap<String, String>,
    /// Whether the caller has been told of a failure, so that teardown need not bring up its consequences.
    has_failed: bool,
    is_stopping: bool,
}

impl Supervisor {
    /// Chooses the ports, and starts nothing.
    pub fn new(graph: Arc<Graph>, mut settings: Settings) -> Result<Self, Diagnostic> {
        allow_open_files();
        let addresses = Addresses::choose(&graph, &settings.env, &mut settings.values)?;
        Self::with(graph, settings, addresses)
    }

    /// For a stack that another process holds, whose [`Self::values`] the settings have.
    ///
    /// It runs and stops only commands of its own, and [`Self::start`] only verifies.
    pub fn attach(graph: Arc<Graph>, settings: Settings) -> Result<Self, Diagnostic> {
        let addresses = Addresses::given(&graph, &settings.env);
        Self::with(graph, settings, addresses)
    }

    fn with(
        graph: Arc<Graph>,
        mut settings: Settings,
        addresses: Addresses,
    ) -> Result<Self, Diagnostic> {
        std::fs::create_dir_all(&settings.logs).map_err(|error| {
            Diagnostic::new(format!(
                "cannot create {}: {error}",
                settings.logs.display()
            ))
        })?;
        let mut values = std::mem::take(&mut settings.values);
        derive_variables(&settings.env, &mut values);
        // A connection kept open could delay a service's shutdown.
        let client = http::client_builder().pool_max_idle_per_host(0).build();
        let client = client.map_err(|error| {
            Diagnostic::new(format!(
                "cannot make an HTTP client: {}",
                http::cause(&error)
            ))
        })?;
        Ok(Self {
            outcomes: graph.units().map(|_| OnceCell::new()).collect(),
            state: Mutex::new(State {
                values: Arc::new(values),
                ..State::default()
            }),
            deaths: watch::Sender::default(),
            polling: AtomicUsize::new(0),
            graph,
            settings,
            addresses,
            client,
        })
    }

    /// Those of the settings, every port and URL, and the output of each job that has run.
    pub fn values(&self) -> Values {
        Values::clone(&self.shared_values())
    }

    /// Whether the service of this name is meant to listen, as a worker is not.
    pub fn has_port(&self, name: &str) -> bool {
        self.graph
            .units()
            .any(|unit| unit.name == name && self.addresses.has_port(unit))
    }

    /// Waits until a service that was ready exits. Only a run's first failure is told, here or by [`Self::start`].
    pub async fn died(&self) -> Diagnostic {
        let mut deaths = self.deaths.subscribe();
        let first = deaths.wait_for(|deaths| !deaths.is_empty()).await;
        let first = first.ok().map(|deaths| deaths[0]);
        let death = first.and_then(|at| self.death(at));
        let is_news = !std::mem::replace(&mut self.state().has_failed, true);
        match death.filter(|_| is_news) {
            Some(death) => death,
            None => std::future::pending().await,
        }
    }

    fn death(&self, at: usize) -> Option<Diagnostic> {
        let exit = self.watchdog(at)?.exit()?;
        Some(self.ended_badly(at, &exit, " while it was needed"))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn shared_values(&self) -> Arc<Values> {
        self.state().values.clone()
    }

    fn change_values(&self, change: impl FnOnce(&mut Values)) {
        let mut state = self.state();
        let values = Arc::make_mut(&mut state.values);
        change(values);
        derive_variables(&self.settings.env, values);
    }

    fn watchdog(&self, at: usize) -> Option<Watchdog> {
        self.state().units.get(&at).cloned()
    }

    fn log_path(&self, name: &str) -> PathBuf {
        self.settings.logs.join(format!("{name}.log"))
    }

    fn log_note(&self, at: usize) -> Option<String> {
        self.watchdog(at)?;
        let name = &self.graph.unit(at).name;
        let shown = format!("{}/{name}.log", self.settings.shown_logs);
        Some(log::note(&self.log_path(name), &shown).unwrap_or_else(|| "it printed nothing".into()))
    }
}

/// Gives `env.NAME` its value for each project-wide variable that is made of the graph's placeholders.
fn derive_variables(env: &IndexMap<String, Template>, values: &mut Values) {
    for (name, template) in env {
        let name = format!("env.{name}");
        // One that extends itself would grow each time.
        if template.literal().is_none() && template.names().all(|used| used != name) {
            values.extend(template.text(values).map(|value| (name, value)));
        }
    }
}

fn allow_open_files() {
    let limit = getrlimit(Resource::Nofile);
    let wanted = limit
        .maximum
        .map_or(OPEN_FILES, |most| most.min(OPEN_FILES));
    if limit.current.is_some_and(|current| current < wanted) {
        let current = Some(wanted);
        // Failing matters only to a large stack, which will then say what it lacks.
        _ = setrlimit(Resource::Nofile, Rlimit { current, ..limit });
    }
}
