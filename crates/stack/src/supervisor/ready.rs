//! Proving a unit: waiting for its `ready` probe, and matching its fingerprint.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use greenroom_core::{Diagnostic, Template, duration};
use toml::Spanned;

use super::Supervisor;
use super::start::port_advice;
use crate::{Mismatch, Probe, ports};

const READY_TIMEOUT: Duration = Duration::from_secs(60);
/// For an outside service that no job of ours brings up: it is either there or not.
pub(super) const OUTSIDE_TIMEOUT: Duration = Duration::from_secs(5);
/// A server that is starting may accept a request and never answer. One that is merely slow gets twice as long each time.
const FIRST_ATTEMPT: Duration = Duration::from_secs(5);

impl Supervisor {
    pub(super) async fn await_ready(&self, at: usize) -> Result<(), Diagnostic> {
        let unit = self.graph.unit(at);
        let own_port = Probe::own_port();
        let probe = match unit.ready().filter(|probe| !probe.is_default()) {
            Some(probe) => probe,
            None if !unit.is_job && self.addresses.has_port(unit) => &own_port,
            None => return Ok(()),
        };
        let limit = match unit.ready().and_then(|probe| probe.timeout) {
            Some(written) => written.0,
            None if unit.is_outside() && unit.keys.needs.is_empty() => OUTSIDE_TIMEOUT,
            None => READY_TIMEOUT,
        };
        let span = unit
            .keys
            .ready
            .as_ref()
            .map_or(unit.span.clone(), Spanned::span);
        let mismatch = match &probe.log {
            Some(pattern) => self.await_line(at, pattern, limit).await,
            None => {
                let polled = self.poll(at, probe, limit).await;
                polled.map_err(|error| self.graph.placed(error, &span))?
            }
        };
        let Some((mismatch, waited)) = mismatch else {
            return Ok(());
        };
        let message = format!("{unit} was not ready after {}", duration::show(waited));
        let advice = match mismatch.answered {
            true => None,
            false => self.advice_on_silence(at, probe).await,
        };
        let error = self.graph.error(&span, message).notes(mismatch.notes());
        Err(error.notes(self.log_note(at)).notes(advice))
    }

    async fn advice_on_silence(&self, at: usize, probe: &Probe) -> Option<String> {
        let unit = self.graph.unit(at);
        let Some(watchdog) = self.watchdog(at) else {
            let why = match &unit.keys.url_env {
                Some(variable) => format!("{} is set", variable.get_ref()),
                None => "it has a `url`".into(),
            };
            return Some(format!(
                "{why}, so Greenroom does not start it: start it first"
            ));
        };
        if watchdog.is_finished() {
            return None;
        }
        if let Some(port) = self.main_port(unit).filter(|_| probe.needs_base()) {
            let others = ports::listened_on(watchdog.tree).await;
            if !others.is_empty() && !others.contains(&port) {
                let others: Vec<_> = others.iter().map(u16::to_string).collect();
                return Some(format!(
                    "it listens on {} instead: {}",
                    others.join(" and "),
                    port_advice(unit)
                ));
            }
        }
        Some("if it only needs longer, raise `timeout` in its `ready`".into())
    }

    /// On failure, also how long it waited.
    async fn await_line(
        &self,
        at: usize,
        pattern: &str,
        limit: Duration,
    ) -> Option<(Mismatch, Duration)> {
        let watchdog = self.watchdog(at)?;
        let began = Instant::now();
        let waited = match tokio::time::timeout(limit, watchdog.printed()).await {
            Ok(true) => return None,
            Ok(false) => began.elapsed(),
            Err(_) => limit,
        };
        let summary = format!("no line of its output matches /{pattern}/");
        Some((Mismatch::silence(summary), waited))
    }

    async fn poll(
        &self,
        at: usize,
        probe: &Probe,
        limit: Duration,
    ) -> Result<Option<(Mismatch, Duration)>, Diagnostic> {
        let polling = Polling::join(&self.polling);
        let began = Instant::now();
        let mut patience = FIRST_ATTEMPT;
        let mut last = None::<Mismatch>;
        loop {
            let allowed = patience.min(limit.saturating_sub(began.elapsed()));
            let attempted = Instant::now();
            let Some(mismatch) = self.attempt(at, probe, allowed).await? else {
                return Ok(None);
            };
            let was_cut_short = attempted.elapsed() >= allowed;
            if was_cut_short {
                patience *= 2;
            }
            // What the deadline did to the last attempt says less than the attempt before it.
            let is_uninformative = was_cut_short && allowed < Duration::from_secs(1);
            let mismatch = last.take().filter(|_| is_uninformative).unwrap_or(mismatch);
            let pause = polling.pause(&mismatch, probe, began.elapsed());
            if began.elapsed() + pause >= limit {
                return Ok(Some((mismatch, limit)));
            }
            last = Some(mismatch);
            tokio::time::sleep(pause).await;
        }
    }

    pub(super) async fn attempt(
        &self,
        at: usize,
        probe: &Probe,
        limit: Duration,
    ) -> Result<Option<Mismatch>, Diagnostic> {
        let values = self.shared_values();
        if let Some(command) = &probe.command {
            let launch =
                self.launch_as(Some(at), self.fill(command, Template::script)?, None, &[])?;
            return probe.judge(&self.run_launch(&launch, Some(limit)).await?, &values);
        }
        let unit = self.graph.unit(at);
        // By name, so that a server on ::1 alone is found too.
        let base = match unit.is_outside() {
            true => values
                .get(&unit.url_name())
                .and_then(|url| url.as_str())
                .map(str::to_owned),
            false => self
                .main_port(unit)
                .map(|port| format!("http://localhost:{port}")),
        };
        probe
            .check_within(limit, base.as_deref(), &values, &self.client)
            .await
    }

    pub(super) async fn fingerprint(&self, at: usize) -> Result<Option<Mismatch>, Diagnostic> {
        let Some(probe) = &self.graph.unit(at).keys.fingerprint else {
            return Ok(None);
        };
        let attempt = self
            .attempt(at, probe.get_ref(), probe.get_ref().limit())
            .await;
        attempt.map_err(|error| self.graph.placed(error, &probe.span()))
    }

    pub(super) async fn require_fingerprint(&self, at: usize) -> Result<(), Diagnostic> {
        let unit = self.graph.unit(at);
        let (Some(probe), Some(mismatch)) = (&unit.keys.fingerprint, self.fingerprint(at).await?)
        else {
            return Ok(());
        };
        let message = format!("{unit} does not match its fingerprint");
        let log = self
            .log_note(at)
            .filter(|_| mismatch.differences.is_empty());
        Err(self
            .graph
            .error(&probe.span(), message)
            .notes(mismatch.notes())
            .notes(log))
    }
}

/// A place among the probes that are being repeated.
struct Polling<'a>(&'a AtomicUsize);

impl<'a> Polling<'a> {
    fn join(count: &'a AtomicUsize) -> Self {
        count.fetch_add(1, Ordering::Relaxed);
        Self(count)
    }

    /// A closed port costs next to nothing to try. An answer or a command takes time from the service that is starting,
    /// so those are spaced by a fiftieth of the wait so far. A crowd of probes shares one budget.
    fn pause(&self, mismatch: &Mismatch, probe: &Probe, waited: Duration) -> Duration {
        let (least, most) = match (&probe.command, mismatch.answered) {
            (Some(_), _) => (10, 250),
            (None, true) => (3, 100),
            (None, false) => (2, 5),
        };
        let alone = (waited / 50).clamp(Duration::from_millis(least), Duration::from_millis(most));
        alone.max(Duration::from_millis(
            least * self.0.load(Ordering::Relaxed) as u64 / 2,
        ))
    }
}

impl Drop for Polling<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}
