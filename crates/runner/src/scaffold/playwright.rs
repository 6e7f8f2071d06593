//! An existing Playwright suite: its servers become services, and its tests a command suite.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;
use std::process::Command;

use greenroom_core::template::plain;
use greenroom_core::{Diagnostic, Source, Suspect};
use serde::Deserialize;
use serde_json::Value;
use url::Url;

use super::package::Manager;
use super::service::{Service, local_port, pairs, quoted};
use crate::run::PRIVATE;

/// A config's endings, each with that of JavaScript in the same module format, which no type checker will pick up.
const ENDINGS: [(&str, &str); 6] = [
    ("ts", "js"),
    ("js", "js"),
    ("mts", "mjs"),
    ("mjs", "mjs"),
    ("cts", "cjs"),
    ("cjs", "cjs"),
];

/// A variable's value that is shorter, such as `1` or `test`, may be in a command by chance.
const SHORTEST_SECRET: usize = 6;

pub(super) struct Playwright {
    config: Source,
    ending: &'static str,
    manager: Manager,
    told: Told,
}

/// What `tell.js.in` prints.
#[derive(Deserialize)]
struct Told {
    servers: Vec<Server>,
    #[serde(rename = "baseURL")]
    base_url: Option<String>,
    variables: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct Server {
    command: Option<String>,
    url: Option<Url>,
    port: Option<Value>,
    cwd: Option<String>,
    #[serde(default)]
    env: BTreeMap<String, Value>,
    /// In milliseconds.
    timeout: Option<u64>,
}

impl Server {
    fn url(&self) -> Option<Url> {
        let on_port = |port| Url::parse(&format!("http://localhost:{}", plain(port))).ok();
        self.url.clone().or_else(|| on_port(self.port.as_ref()?))
    }
}

impl Playwright {
    pub(super) fn find(root: &Path) -> Result<Option<Self>, Diagnostic> {
        let named = ENDINGS.map(|(theirs, ours)| (format!("playwright.config.{theirs}"), ours));
        let Some((name, ending)) = named
            .into_iter()
            .find(|(name, _)| root.join(name).is_file())
        else {
            return Ok(None);
        };
        let manager = Manager::of(root);
        let told = ask(root, &name, ending, manager).map_err(|why| {
            Diagnostic::new(format!("Playwright cannot load {name}"))
                .note(why.to_string().trim())
                .note(format!(
                    "if the project's packages are not installed, run: {} install",
                    manager.name
                ))
                .suspect(Suspect::Environment)
        })?;
        Ok(Some(Self {
            config: Source::read(&root.join(&name), name)?,
            ending,
            manager,
            told,
        }))
    }

    /// Where its tests expect the app.
    pub(super) fn url(&self) -> Option<Url> {
        let written = self.told.base_url.as_deref();
        let mut url = (written.and_then(|url| Url::parse(url).ok())).or_else(|| {
            self.told
                .servers
                .iter()
                .find_map(Server::url)?
                .join("/")
                .ok()
        })?;
        _ = (url.set_password(None), url.set_username(""));
        Some(url)
    }

    /// The servers got what the config loaded, and so must the services.
    pub(super) fn env_file(&self, root: &Path) -> Option<&'static str> {
        Some(".env").filter(|file| self.config.text.contains("dotenv") && root.join(file).is_file())
    }

    pub(super) fn services(&self, root: &Path) -> Vec<Service> {
        let service = |server: &Server| {
            let url = server.url();
            let path = url.iter().filter(|url| url.path() != "/");
            let http = path.map(|url| ("http".into(), self.without_values(url.as_str())));
            let timeout = server
                .timeout
                .map(|millis| ("timeout".into(), format!("{millis}ms")));
            let cwd = server.cwd.as_deref().map(Path::new);
            let cwd = cwd.map(|cwd| cwd.strip_prefix(root).unwrap_or(cwd).display().to_string());
            Some(Service {
                origin: format!("the `webServer` of {}", self.config.path),
                command: self.without_values(server.command.as_ref()?),
                cwd: cwd.filter(|cwd| !cwd.is_empty()),
                port: url.as_ref().and_then(local_port),
                env: self.own_variables(server),
                ready: http.chain(timeout.filter(|_| url.is_some())).collect(),
                is_a_guess: false,
            })
        };
        self.told.servers.iter().filter_map(service).collect()
    }

    /// Not those that were only passed on, as by `...process.env`: a service inherits them too.
    fn own_variables(&self, server: &Server) -> Vec<(String, String)> {
        let is_own = |name: &str, value: &str| {
            self.told
                .variables
                .get(name)
                .is_none_or(|ours| ours != value)
                || self.mentions(name) && self.config.text.contains(value)
        };
        let all = server.env.iter().map(|(name, value)| (name, plain(value)));
        all.filter(|(name, value)| is_own(name, value))
            .map(|(name, value)| (name.clone(), self.without_values(&value)))
            .collect()
    }

    /// What the config took from a variable may be a secret, and stays a variable.
    fn without_values(&self, text: &str) -> String {
        let read = self.told.variables.iter().filter(|(name, value)| {
            (value.len() >= SHORTEST_SECRET || *value == text)
                && self.mentions(name)
                && !self.config.text.contains(*value)
        });
        read.fold(text.to_owned(), |text, (name, value)| {
            text.replace(value, &format!("{{{{env.{name}}}}}"))
        })
    }

    fn mentions(&self, name: &str) -> bool {
        self.words().any(|word| word == name)
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        (self.config.text).split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
    }

    /// Playwright would refuse to start a server on a port that Greenroom's service holds.
    pub(super) fn wrapper(&self) -> Option<(String, String)> {
        let text = include_str!("without-servers.js.in").replace("THEIRS", &self.config.path);
        let name = format!("playwright.greenroom.config.{}", self.ending);
        (!self.told.servers.is_empty()).then_some((name, text))
    }

    pub(super) fn table(&self, base_url: Option<&str>) -> String {
        let config = self.wrapper().map(|(name, _)| format!(" --config {name}"));
        let command = format!(
            "{} playwright test{} --reporter=list,junit",
            self.manager.exec,
            config.unwrap_or_default()
        );
        let report = format!("{PRIVATE}/playwright.xml");
        let mut env = BTreeMap::from([
            ("PLAYWRIGHT_JUNIT_OUTPUT_FILE", report.as_str()),
            ("PLAYWRIGHT_JUNIT_INCLUDE_RETRIES", "1"),
        ]);
        if let Some(url) = base_url {
            let theirs = self.words().filter(|word| word.ends_with("BASE_URL"));
            let theirs =
                theirs.filter(|word| !word.contains("API") && *word != "GREENROOM_BASE_URL");
            env.extend(
                theirs
                    .chain(["PLAYWRIGHT_TEST_BASE_URL"])
                    .map(|name| (name, url)),
            );
        }
        let env: Vec<_> = env
            .into_iter()
            .map(|(name, value)| (name.into(), value.into()))
            .collect();
        format!(
            "[suites.playwright]\ncommand = {}\nresults = {}\n\n[suites.playwright.env]\n{}",
            quoted(&command),
            quoted(&report),
            pairs(&env).join("\n")
        )
    }

    pub(super) fn remark(&self) -> String {
        format!(
            "The tests of {} are the suite `playwright`.",
            self.config.path
        )
    }
}

/// A config is a program, so only Playwright can say what is in it.
fn ask(root: &Path, config: &str, ending: &str, manager: Manager) -> std::io::Result<Told> {
    let mut teller = tempfile::Builder::new()
        .prefix("greenroom-init-")
        .suffix(&format!(".{ending}"))
        .tempfile_in(root)?;
    teller.write_all(
        include_str!("tell.js.in")
            .replace("THEIRS", config)
            .as_bytes(),
    )?;
    let output = Command::new("/bin/sh")
        .arg("-c")
        .arg(format!(
            r#"{} playwright test --list --config "$0""#,
            manager.exec
        ))
        .arg(teller.path())
        .current_dir(root)
        .output()?;
    let printed = String::from_utf8_lossy(&output.stdout);
    match printed
        .lines()
        .rfind(|line| line.starts_with(r#"{"servers":"#))
    {
        Some(line) => Ok(serde_json::from_str(line)?),
        None => Err(std::io::Error::other(String::from_utf8_lossy(
            &output.stderr,
        ))),
    }
}
