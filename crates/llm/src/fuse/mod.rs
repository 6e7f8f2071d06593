//! The fuse: which hosts are real providers, and the three ways in which services are kept from them.
//!
//! Most HTTP clients obey the proxy variables, Node gets a preload, and whatever slips past both has only a dummy key.

mod proxy;
mod variables;

use std::path::{Path, PathBuf};

use greenroom_core::{Diagnostic, Source};
use hyper::http::uri::Authority;
use regex::Regex;
use serde_json::json;
use toml::Spanned;

pub(crate) use proxy::Proxy;
pub use variables::real_keys;
pub(crate) use variables::{base_urls, variables};

const PROVIDERS: &str = include_str!("providers.txt");

/// One regex over `host:port`, which reads the same in Rust and in JavaScript.
#[derive(Debug, Clone)]
pub(crate) struct Blocked(Regex);

impl Blocked {
    /// A host stands for its subdomains too, and for every port unless it names one. `*` stands for anything.
    pub(crate) fn new(more: &[Spanned<String>], source: &Source) -> Result<Self, Diagnostic> {
        let mut hosts: Vec<Authority> = PROVIDERS.lines().map(Authority::from_static).collect();
        for host in more {
            hosts.push(authority(host, source)?);
        }
        let patterns = hosts.iter().map(|host| {
            let name = regex::escape(&canonical(host.host())).replace(r"\*", "[a-z0-9._-]*");
            let port = host.port().map_or("[0-9]+".into(), |port| port.to_string());
            format!("{name}:{port}")
        });
        let pattern = format!(r"(^|\.)({})$", patterns.collect::<Vec<_>>().join("|"));
        let regex = Regex::new(&pattern);
        regex
            .map(Self)
            .map_err(|_| Diagnostic::new("`block` under [llm] is too long"))
    }

    pub(crate) fn has(&self, host: &str, port: u16) -> bool {
        self.0.is_match(&format!("{}:{port}", canonical(host)))
    }
}

fn canonical(host: &str) -> String {
    host.trim_matches(['[', ']'])
        .trim_end_matches('.')
        .to_lowercase()
}

fn authority(written: &Spanned<String>, source: &Source) -> Result<Authority, Diagnostic> {
    let text = written.get_ref();
    let is_whole =
        |it: &Authority| !it.host().is_empty() && (it.port().is_some() || it.host() == text);
    text.parse().ok().filter(is_whole).ok_or_else(|| {
        Diagnostic::new(format!("`{text}` is not a host"))
            .at(source.place(written.span()))
            .note("write only the name, in ASCII, as in \"llm.example.com\"")
    })
}

/// A host without a port.
pub(crate) fn address(written: &Spanned<String>, source: &Source) -> Result<String, Diagnostic> {
    match authority(written, source)? {
        host if host.port().is_none() => Ok(host.to_string()),
        _ => Err(
            Diagnostic::new("`host` takes no port: the mock adds its own")
                .at(source.place(written.span())),
        ),
    }
}

/// Gives the path of the script. Its name never changes, since Node fails on a preload that is gone.
pub(crate) fn write_preload(
    folder: &Path,
    blocked: &Blocked,
    port: u16,
) -> Result<PathBuf, Diagnostic> {
    let write = || {
        std::fs::create_dir_all(folder)?;
        let settings = json!({ "port": port, "blocked": blocked.0.as_str() });
        std::fs::write(folder.join("fuse.json"), settings.to_string())?;
        std::fs::write(
            folder.join("fuse.cjs"),
            include_str!("../../preload/fuse.cjs"),
        )?;
        std::path::absolute(folder.join("fuse.cjs"))
    };
    write().map_err(|error| {
        Diagnostic::new(format!(
            "cannot write the fuse to {}: {error}",
            folder.display()
        ))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_is_blocked_however_it_is_spelt_and_its_neighbours_are_not() {
        let more =
            ["LLM.example.test", "gpu.test:8000"].map(|it| Spanned::new(0..0, it.to_owned()));
        let blocked = Blocked::new(&more, &Source::new("", "")).unwrap();
        let refused = [
            "API.OpenAI.com.",
            "eu.api.openai.com",
            "team.openai.azure.com",
            "us-central1-aiplatform.googleapis.com",
            "bedrock-runtime.eu-west-1.amazonaws.com",
            "llm.example.test",
        ];
        let passed = [
            "openai.com",
            "api.openai.com.test",
            "xapi.x.ai",
            "s3.amazonaws.com",
            "maps.googleapis.com",
            "gpu.test",
        ];
        assert_eq!(refused.map(|host| blocked.has(host, 443)), [true; 6]);
        assert_eq!(passed.map(|host| blocked.has(host, 443)), [false; 6]);
        assert!(blocked.has("gpu.test", 8000));
    }
}
