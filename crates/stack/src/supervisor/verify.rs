//! Single looks at a stack that should be up, whichever process holds it.

use std::time::Duration;

use futures_util::future::try_join_all;
use greenroom_core::{Diagnostic, Values};

use super::Supervisor;
use super::ready::OUTSIDE_TIMEOUT;
use crate::{Mismatch, Probe};

/// On loopback, a connection is accepted or refused at once.
const LOCAL_TIMEOUT: Duration = Duration::from_millis(500);

impl Supervisor {
    /// Looks once at each of these, all together, and returns at the first that is wrong.
    ///
    /// A service must match its fingerprint, or else answer on its port. A job is looked at only if it has both `ready`
    /// and `stop`, which is how one that leaves something running is known.
    pub async fn verify(&self, names: &[String]) -> Result<(), Diagnostic> {
        let named = self.graph.positions(names)?;
        self.verify_all(named).await
    }

    pub(super) async fn verify_all(
        &self,
        units: impl IntoIterator<Item = usize>,
    ) -> Result<(), Diagnostic> {
        let looks = units.into_iter().map(|at| async move {
            self.require_same_url_env(at)?;
            self.require_signs_of_life(at).await?;
            self.require_fingerprint(at).await
        });
        try_join_all(looks).await.map(drop)
    }

    /// The graph follows this process's variables, and the values are the holder's.
    fn require_same_url_env(&self, at: usize) -> Result<(), Diagnostic> {
        let unit = self.graph.unit(at);
        let values = self.shared_values();
        let held = values.get(&unit.switch_name()).and_then(|url| url.as_str());
        match &unit.keys.url_env {
            Some(variable) if held != unit.switched_to() => {
                let name = variable.get_ref();
                let message =
                    format!("the variable {name} has changed since the stack was prepared");
                Err(self.graph.error(&variable.span(), message))
            }
            _ => Ok(()),
        }
    }

    /// Before a fingerprint too, whose command may keep trying for long.
    async fn require_signs_of_life(&self, at: usize) -> Result<(), Diagnostic> {
        let unit = self.graph.unit(at);
        let own_port = Probe::own_port();
        let (probe, limit) = match unit.ready() {
            Some(ready) if unit.is_job && unit.keys.stop.is_some() && ready.log.is_none() => {
                (ready, ready.limit())
            }
            _ if unit.is_job || !self.addresses.has_port(unit) => return Ok(()),
            _ if !unit.is_outside() => (&own_port, LOCAL_TIMEOUT),
            // It may be reached only through a proxy.
            _ if unit.keys.fingerprint.is_some() => return Ok(()),
            _ => (&own_port, OUTSIDE_TIMEOUT),
        };
        let attempt = self.attempt(at, probe, limit).await;
        match attempt.map_err(|error| self.graph.placed(error, &unit.span))? {
            None => Ok(()),
            Some(mismatch) => Err(self
                .graph
                .error(&unit.span, format!("{unit} is not up"))
                .notes(mismatch.notes())),
        }
    }

    /// One attempt of an `http` or `command` probe, within its `timeout`: `None` if it holds. A path is taken from `base`.
    ///
    /// An `Err` is a fault of the config, to which the caller adds the place.
    pub async fn probe(
        &self,
        probe: &Probe,
        base: Option<&str>,
        values: &Values,
    ) -> Result<Option<Mismatch>, Diagnostic> {
        let Some(command) = &probe.command else {
            return probe.check(base, values, &self.client).await;
        };
        let launch = self.launch_as(None, command.script(values)?, None, &[])?;
        let output = self.run_launch(&launch, Some(probe.limit())).await?;
        probe.judge(&output, values)
    }
}
