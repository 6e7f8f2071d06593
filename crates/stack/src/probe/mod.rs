//! The one probe shape behind `ready`, `fingerprint`, `verify` and `check`.

mod attempt;
mod expected;
#[cfg(test)]
mod tests;

use greenroom_core::duration::Written;
use greenroom_core::{Diagnostic, Template};
use serde::Deserialize;

pub use attempt::Mismatch;
pub(crate) use attempt::connect;
use expected::{Json, Statuses};

/// One of `http`, `tcp`, `log` and `command`, as [`Probe::validate`] sees to.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[serde(expecting = "a probe, such as { http = \"/health\" }")]
pub struct Probe {
    /// A path or a whole URL.
    pub(crate) http: Option<Template>,
    /// `true`, a port, or `HOST:PORT`.
    pub(crate) tcp: Option<Template>,
    pub(crate) log: Option<String>,
    pub(crate) command: Option<Template>,
    status: Option<Statuses>,
    json: Option<Json>,
    pub timeout: Option<Written>,
}

/// What a probe is for, which decides the kinds that it may be of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Ready,
    Fingerprint,
    Verify,
    /// An actor's, which is sent with their cookies.
    Check,
}

impl Purpose {
    fn key_and_kinds(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Self::Ready => ("ready", &["http", "tcp", "log", "command"]),
            Self::Fingerprint => ("fingerprint", &["http", "command"]),
            Self::Verify => ("verify", &["http", "command"]),
            Self::Check => ("check", &["http"]),
        }
    }
}

impl Probe {
    /// `{ tcp = true }`.
    pub(crate) fn own_port() -> Self {
        Self {
            tcp: Some(Template::parse("true")),
            ..Self::default()
        }
    }

    /// Refuses a probe that contradicts itself or its purpose. The caller adds the place.
    pub fn validate(&self, purpose: Purpose) -> Result<(), Diagnostic> {
        let (key, allowed) = purpose.key_and_kinds();
        let choice = format!("it takes one of: `{}`", allowed.join("`, `"));
        let refuse = |message: String| Err(Diagnostic::new(message).note(&choice));
        let kinds = [
            ("http", self.http.is_some()),
            ("tcp", self.tcp.is_some()),
            ("log", self.log.is_some()),
            ("command", self.command.is_some()),
        ];
        let mut given = kinds
            .iter()
            .filter(|(_, given)| *given)
            .map(|(kind, _)| *kind);
        let kind = match (given.next(), given.next()) {
            // With only a `timeout`, it is the default probe.
            (None, _) if purpose == Purpose::Ready && self.timeout.is_some() => "tcp",
            (None, _) => return refuse(format!("`{key}` does not say what to probe")),
            (Some(one), Some(other)) => {
                return refuse(format!("`{key}` has both `{one}` and `{other}`"));
            }
            (Some(kind), None) if !allowed.contains(&kind) => {
                return refuse(format!("`{key}` cannot be a `{kind}` probe"));
            }
            (Some(kind), None) => kind,
        };
        if self.status.is_some() && kind != "http" {
            return Err(Diagnostic::new("`status` goes only with `http`"));
        }
        if self.json.is_some() && !matches!(kind, "http" | "command") {
            return Err(Diagnostic::new("`json` goes only with `http` or `command`"));
        }
        self.validate_target()
    }

    fn validate_target(&self) -> Result<(), Diagnostic> {
        if let Some(pattern) = &self.log {
            let regex = regex::Regex::new(pattern).map_err(|error| {
                Diagnostic::new("`log` is not a valid regular expression").note(error.to_string())
            })?;
            if regex.is_match("") {
                let message = "`log` matches an empty line, so it proves nothing";
                return Err(Diagnostic::new(message));
            }
        }
        if literal(&self.command).is_some_and(|command| command.trim().is_empty()) {
            return Err(Diagnostic::new("the probe's command is empty"));
        }
        let base = Some("http://localhost");
        if let Some(target) = literal(&self.http) {
            attempt::http_url(target, base)?;
        }
        if let Some(target) = literal(&self.tcp) {
            attempt::tcp_address(target, base)?;
        }
        Ok(())
    }

    /// All of its templates, for checking their placeholders.
    pub fn templates(&self) -> Vec<&Template> {
        let targets = [&self.http, &self.tcp, &self.command].into_iter().flatten();
        let expected = self.json.iter().flat_map(Json::templates);
        targets.chain(expected).collect()
    }

    /// Whether it is aimed at the address of whatever it belongs to.
    pub(crate) fn needs_base(&self) -> bool {
        let is_path = |target: &Template| target.to_string().starts_with('/');
        self.is_default() || literal(&self.tcp) == Some("true") || self.http.iter().any(is_path)
    }

    /// Whether it gives only a `timeout`.
    pub(crate) fn is_default(&self) -> bool {
        self.log.is_none() && self.templates().is_empty()
    }
}

fn literal(template: &Option<Template>) -> Option<&str> {
    template.as_ref()?.literal()
}
