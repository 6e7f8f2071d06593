//! The app as scenarios meet it: its addresses, its contract, and the folders that Greenroom serves for it.

use std::collections::HashMap;
use std::sync::Arc;

use greenroom_contract::Contract;
use greenroom_core::event::Covered;
use greenroom_core::{Diagnostic, Template, Values};
use url::{Host, Url};

use super::{Stage, serve};
use crate::openapi;
use crate::project::Project;

#[derive(Default)]
pub(super) struct App {
    pub contract: Option<Arc<Contract>>,
    base: Option<Url>,
    api: Option<Url>,
    /// By suite.
    served: HashMap<String, Url>,
    services: Vec<Url>,
}

impl App {
    /// Once the stack is up.
    pub(super) async fn meet(stage: &Stage<'_>) -> Result<Self, Diagnostic> {
        let Stage { project, plan, .. } = stage;
        let values = stage.values();
        let of_scenarios = plan
            .to_run()
            .map(|(_, scenario)| (scenario.pick.suite_name, scenario.pick.suite));
        let mut served = HashMap::new();
        for (name, suite) in of_scenarios.chain(
            plan.command_suites
                .iter()
                .map(|planned| (planned.name, planned.suite)),
        ) {
            if let Some(folder) = suite.serve.as_ref().filter(|_| !served.contains_key(name)) {
                let url = serve::folder(&project.root.join(folder.get_ref())).await;
                served.insert(
                    name.to_owned(),
                    url.map_err(|error| error.at(project.source.place(folder.span())))?,
                );
            }
        }
        let contract = match plan.has_steps() {
            true => {
                openapi::after_start(project, plan.contract.as_ref(), &values, &stage.client)
                    .await?
            }
            false => None,
        };
        let urls = project.graph.urls(&values).into_iter().map(|(_, url)| url);
        let urls = urls.chain(project.graph.extra_urls(&values));
        Ok(Self {
            contract,
            base: whole_url(project, "base_url", &project.config.base_url, &values)?,
            api: whole_url(project, "api.url", &project.config.api.url, &values)?,
            served,
            services: urls.flat_map(|url| Url::parse(&url)).collect(),
        })
    }

    /// Where a page's path starts from, in this suite or outside any.
    pub(super) fn base(&self, suite: Option<&str>) -> Option<&Url> {
        suite
            .and_then(|suite| self.served.get(suite))
            .or(self.base.as_ref())
    }

    /// Where an API step's path starts from.
    pub(super) fn api(&self) -> Option<&Url> {
        self.api.as_ref().or(self.base.as_ref())
    }

    /// What a probe's path starts from.
    pub(super) fn origin(&self) -> Option<String> {
        self.base
            .as_ref()
            .or(self.api.as_ref())
            .map(|url| url.origin().ascii_serialization())
    }

    pub(super) fn coverage(&self) -> Vec<Covered> {
        let operations = self
            .contract
            .iter()
            .flat_map(|contract| contract.coverage());
        operations
            .map(|it| Covered {
                method: it.method.into(),
                path: it.path,
                id: it.id,
                calls: it.calls,
            })
            .collect()
    }

    /// Whether the URL is on one of the app's own origins.
    pub(super) fn owns(&self, url: &Url) -> bool {
        let own = self
            .base
            .iter()
            .chain(&self.api)
            .chain(self.served.values())
            .chain(&self.services);
        own.into_iter().any(|own| is_same_origin(own, url))
    }

    /// The contract, if it has to describe a call to this URL. A front end may pass calls under the prefix on.
    pub(super) fn contract_for(&self, url: &Url) -> Option<&Contract> {
        let contract = self.contract.as_deref()?;
        let fronts = self
            .base
            .iter()
            .chain(self.served.values())
            .filter(|_| self.api.is_none() || !contract.prefix().is_empty());
        let is_api = self
            .api
            .iter()
            .chain(fronts)
            .any(|own| is_same_origin(own, url));
        (is_api && contract.covers(url.path())).then_some(contract)
    }
}

/// All names of this machine count as one host.
pub(super) fn is_same_origin(one: &Url, other: &Url) -> bool {
    let is_loopback = |url: &Url| match url.host() {
        Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
        Some(Host::Ipv4(address)) => address.octets() == [127, 0, 0, 1],
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    };
    one.origin() == other.origin()
        || (is_loopback(one)
            && is_loopback(other)
            && one.port_or_known_default() == other.port_or_known_default())
}

/// `None` also if it has a placeholder with no value, which the plan would have refused had anything needed it.
fn whole_url(
    project: &Project,
    key: &str,
    written: &Option<Template>,
    values: &Values,
) -> Result<Option<Url>, Diagnostic> {
    let Some((written, Ok(text))) = written
        .as_ref()
        .map(|written| (written, written.url(values)))
    else {
        return Ok(None);
    };
    match Url::parse(&text) {
        Ok(url) if !url.cannot_be_a_base() => Ok(Some(url)),
        _ => Err(
            Diagnostic::new(format!("`{key}` is not a whole URL: {text}"))
                .at(project.source.place(written.span.clone()))
                .note("it starts with http:// or https://"),
        ),
    }
}

pub(crate) fn no_base_url() -> Diagnostic {
    Diagnostic::new("a path needs a `base_url`, and greenroom.toml has none")
        .note("add a line at its top, such as: base_url = \"{{web.url}}\"")
}

/// A path from `base`, or a whole URL.
pub(super) fn resolve(base: Option<&Url>, written: &str) -> Result<Url, Diagnostic> {
    let url = match Url::parse(written) {
        Err(url::ParseError::RelativeUrlWithoutBase) => base.ok_or_else(no_base_url)?.join(written),
        whole => whole,
    };
    url.map_err(|error| Diagnostic::new(format!("\"{written}\" is not a path or a URL: {error}")))
}
