//! Starting: each unit as soon as all that it needs is up.

use std::collections::{BTreeSet, HashMap};
use std::time::Instant;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use greenroom_core::event::Kind;
use greenroom_core::{Diagnostic, Template};

use super::{Supervisor, addresses};
use crate::graph::Unit;
use crate::watchdog::{Orphans, Watchdog};
use crate::{Exit, log, ports};

impl Supervisor {
    /// Starts these services and jobs and all that they need, but for those that are up already.
    ///
    /// It returns at the first failure. After that, as after dropping it half way, [`Self::stop`] stops what was started.
    pub async fn start(&self, names: &[impl AsRef<str> + Sync]) -> Result<(), Diagnostic> {
        let wanted = self.graph.reach(self.graph.positions(names)?);
        if self.addresses.are_given() {
            return self.verify_all(wanted).await;
        }
        let started = tokio::select! {
            biased;
            death = self.died() => Err(death),
            started = self.start_all(wanted) => started,
        };
        self.state().has_failed |= started.is_err();
        started
    }

    async fn start_all(&self, mut waiting: BTreeSet<usize>) -> Result<(), Diagnostic> {
        if let Some(orphans) = Orphans::find(&self.settings.root) {
            let notice = "waiting for the services of a killed run to stop";
            self.settings.events.emit(Kind::Notice(notice.into()));
            orphans.wait().await;
        }
        self.check_ports(&waiting).await?;
        let mut up = BTreeSet::new();
        let mut starting = FuturesUnordered::new();
        loop {
            waiting.retain(|&at| {
                let is_free = self.graph.needs(at).iter().all(|need| up.contains(need));
                if is_free {
                    starting.push(self.start_once(at));
                }
                !is_free
            });
            match starting.next().await {
                Some(started) => up.insert(started?),
                None => return Ok(()),
            };
        }
    }

    /// Before anything runs, so that no job can work on a stranger that holds a service's port.
    async fn check_ports(&self, wanted: &BTreeSet<usize>) -> Result<(), Diagnostic> {
        let mut fixed = HashMap::new();
        for &at in wanted {
            let unit = self.graph.unit(at);
            if unit.is_job || unit.is_outside() {
                continue;
            }
            self.require_a_way_to_its_port(unit)?;
            let Some(address) = addresses::written(&self.graph, unit, &self.shared_values())?
            else {
                continue;
            };
            if let Some(other) = fixed.insert(address.port, &unit.name) {
                let message = format!(
                    "`{other}` and `{}` both have port {}",
                    unit.name, address.port
                );
                return Err(self.port_error(unit, message));
            }
            if self.watchdog(at).is_none() && !unit.may_be_reused() {
                self.require_free(unit, address.port).await?;
            }
        }
        Ok(())
    }

    fn require_a_way_to_its_port(&self, unit: &Unit) -> Result<(), Diagnostic> {
        match unit.probes().find(|probe| probe.get_ref().needs_base()) {
            Some(probe) if !self.addresses.has_port(unit) => {
                let message = format!("{unit} is probed on a port that it is never told");
                Err(self
                    .graph
                    .error(&probe.span(), message)
                    .note(port_advice(unit)))
            }
            _ => Ok(()),
        }
    }

    async fn require_free(&self, unit: &Unit, port: u16) -> Result<(), Diagnostic> {
        if !ports::is_taken(port).await {
            return Ok(());
        }
        let taken = self.taken(unit, port, &ports::holder(port).await);
        Err(taken
            .note("stop that process, or leave `port` out to get a free one")
            .note("to test against it instead, set `reuse = true` and a `fingerprint`"))
    }

    fn taken(&self, unit: &Unit, port: u16, holder: &str) -> Diagnostic {
        self.port_error(unit, format!("port {port} of {unit} is taken by {holder}"))
    }

    fn port_error(&self, unit: &Unit, message: String) -> Diagnostic {
        let span = unit
            .keys
            .port
            .as_ref()
            .map_or(&unit.span, |port| &port.span);
        self.graph.error(span, message)
    }

    async fn start_once(&self, at: usize) -> Result<usize, Diagnostic> {
        let outcome = self.outcomes[at].get_or_init(|| self.start_unit(at)).await;
        outcome.clone().map(|()| at)
    }

    async fn start_unit(&self, at: usize) -> Result<(), Diagnostic> {
        let unit = self.graph.unit(at);
        let began = Instant::now();
        self.settings.events.emit(Kind::TaskStarted(unit.task()));
        let note = match &unit.keys.command {
            Some(command) if unit.is_job => match self.graph.build(at, &self.settings.root) {
                Some(build) => self.run_build(at, command, build).await?,
                None => self.run_job(at, command).await.map(|_| None)?,
            },
            Some(command) => self.start_service(at, command).await?,
            None => self.verify_outside(at).await.map(Some)?,
        };
        self.settings.events.emit(Kind::TaskFinished {
            task: unit.task(),
            elapsed: began.elapsed(),
            note,
        });
        Ok(())
    }

    /// Gives its output.
    pub(super) async fn run_job(
        &self,
        at: usize,
        command: &Template,
    ) -> Result<String, Diagnostic> {
        let unit = self.graph.unit(at);
        let watchdog = self.launch(at, command)?;
        let ended = watchdog.ended_within(unit.timeout).await;
        if !ended.exit.success() {
            return Err(self.ended_badly(at, &ended.exit, ""));
        }
        let last_line = log::lines(&ended.stdout).next_back().unwrap_or_default();
        let output = last_line.trim().to_owned();
        self.change_values(|values| values.insert(unit.output_name(), output.as_str()));
        match &unit.keys.stop {
            Some(stop) => watchdog.stop_with(self.fill(stop, Template::script)?),
            None if ended.is_alone => watchdog.begin_stop(),
            None => {}
        }
        self.await_ready(at).await.map(|()| output)
    }

    async fn verify_outside(&self, at: usize) -> Result<String, Diagnostic> {
        let unit = self.graph.unit(at);
        // Only now is a job's output there, if the URL is made of one.
        if let Some(address) = addresses::written(&self.graph, unit, &self.shared_values())? {
            self.change_values(|values| addresses::publish(unit, &address, values));
        }
        self.await_ready(at).await?;
        self.require_fingerprint(at).await?;
        Ok(match &unit.keys.url_env {
            Some(variable) => format!(
                "not started by Greenroom, since {} is set",
                variable.get_ref()
            ),
            None => "not started by Greenroom".into(),
        })
    }

    /// Gives the note for its event.
    async fn start_service(
        &self,
        at: usize,
        command: &Template,
    ) -> Result<Option<String>, Diagnostic> {
        let unit = self.graph.unit(at);
        let port = self.main_port(unit);
        if let Some(port) = port.filter(|_| self.watchdog(at).is_none()) {
            if !unit.may_be_reused() {
                self.require_free(unit, port).await?;
            } else if ports::is_taken(port).await {
                return self.reuse(at, port).await.map(Some);
            }
        }
        let watchdog = self.launch(at, command)?;
        tokio::select! {
            biased;
            ended = watchdog.ended() => return Err(self.ended_early(at, &ended.exit, &watchdog).await),
            proven = self.prove(at, &watchdog) => proven?,
        }
        let (deaths, ending) = (self.deaths.clone(), watchdog.ending());
        tokio::spawn(async move {
            if ending.await.is_some() {
                deaths.send_modify(|deaths| deaths.push(at));
            }
        });
        Ok(match port {
            Some(port) => Some(format!(
                "port {port}{}",
                self.follow_to_ipv6(unit, port).await
            )),
            None => None,
        })
    }

    /// A server told to listen on `localhost` may choose ::1 alone, where its usual URL would lead nowhere.
    async fn follow_to_ipv6(&self, unit: &Unit, port: u16) -> &'static str {
        if !ports::is_ipv6_only(port).await {
            return "";
        }
        let url = format!("http://[::1]:{port}");
        self.change_values(|values| values.insert(unit.url_name(), url));
        ", on ::1 only"
    }

    async fn reuse(&self, at: usize, port: u16) -> Result<String, Diagnostic> {
        let holder = ports::holder(port).await;
        match self.fingerprint(at).await? {
            None => {
                let family = self.follow_to_ipv6(self.graph.unit(at), port).await;
                Ok(format!("reused: {holder} on port {port}{family}"))
            }
            Some(mismatch) => Err(self
                .taken(self.graph.unit(at), port, &holder)
                .note("it is not reused, since its fingerprint does not match")
                .notes(mismatch.notes())),
        }
    }

    async fn prove(&self, at: usize, watchdog: &Watchdog) -> Result<(), Diagnostic> {
        let ready = self.await_ready(at).await;
        // A stranger is the better explanation of a failed probe, too.
        self.require_no_stranger(at, watchdog).await?;
        ready?;
        self.require_fingerprint(at).await
    }

    /// Its ports were free a moment before it started, but another program may have been quicker.
    async fn require_no_stranger(&self, at: usize, watchdog: &Watchdog) -> Result<(), Diagnostic> {
        let unit = self.graph.unit(at);
        if unit.may_be_reused() {
            return Ok(());
        }
        let values = self.shared_values();
        let extra = unit
            .extra_port_names()
            .filter_map(|name| addresses::port(&values, &name));
        let held: Vec<_> = self.main_port(unit).into_iter().chain(extra).collect();
        for port in held {
            if let Some(stranger) = ports::stranger(port, watchdog.tree.clone()).await {
                return Err(self
                    .taken(unit, port, &stranger)
                    .note("the service's command did not start that process")
                    .note("if it listens on the service's behalf, set `port`, `reuse = true` and a `fingerprint`"));
            }
        }
        Ok(())
    }

    pub(super) fn main_port(&self, unit: &Unit) -> Option<u16> {
        addresses::port(&self.shared_values(), &unit.port_name())
            .filter(|_| self.addresses.has_port(unit))
    }

    async fn ended_early(&self, at: usize, exit: &Exit, watchdog: &Watchdog) -> Diagnostic {
        match self.require_no_stranger(at, watchdog).await {
            Ok(()) => self.ended_badly(at, exit, " before it was ready"),
            Err(taken) => taken.notes(self.log_note(at)),
        }
    }

    pub(super) fn ended_badly(&self, at: usize, exit: &Exit, when: &str) -> Diagnostic {
        let unit = self.graph.unit(at);
        let span = unit
            .keys
            .command
            .as_ref()
            .map_or(&unit.span, |command| &command.span);
        let when = if matches!(exit, Exit::NotStarted(_)) {
            ""
        } else {
            when
        };
        let advice = exit.success().then(|| {
            "a service must stay in the foreground; a command that starts something and returns is a job, with `ready` and `stop`".to_owned()
        });
        let error = self.graph.error(span, format!("{unit} {exit}{when}"));
        error.notes(self.log_note(at)).notes(advice)
    }
}

pub(super) fn port_advice(unit: &Unit) -> String {
    format!(
        "pass it `{{{{{}}}}}` in its `command` or `env`, or set `port` to the one that it uses",
        unit.port_name()
    )
}
