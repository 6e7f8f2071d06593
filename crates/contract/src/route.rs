//! The document's operations, and which of them a call is.

use std::borrow::Cow;
use std::fmt;
use std::sync::atomic::AtomicUsize;

use greenroom_core::diagnostic::cut;
use greenroom_core::{Diagnostic, suggest};
use percent_encoding::percent_decode_str;
use url::Url;

use crate::document::Node;
use crate::parameter::{self, Declared};
use crate::path::{self, Template};

const METHODS: [&str; 8] = [
    "GET", "PUT", "POST", "DELETE", "OPTIONS", "HEAD", "PATCH", "TRACE",
];

pub(crate) struct Routes {
    pub(crate) prefix: String,
    pub(crate) all: Vec<Route>,
}

pub(crate) struct Route {
    pub(crate) method: &'static str,
    /// With the prefix.
    pub(crate) path: String,
    pub(crate) id: Option<String>,
    pub(crate) template: Template,
    pub(crate) calls: AtomicUsize,
    /// Under `paths`.
    key: String,
}

/// What the document says of a route.
#[derive(Clone, Copy)]
pub(crate) struct Described<'d> {
    root: Node<'d>,
    path: Node<'d>,
    pub(crate) operation: Node<'d>,
}

impl Routes {
    pub(crate) fn of(root: Node) -> Result<Self, Diagnostic> {
        let prefix = server_path(root)?.unwrap_or_default();
        let mut all = Vec::new();
        for (key, item) in root.map("paths")? {
            if key.starts_with("x-") {
                continue;
            }
            if !key.starts_with('/') {
                let message = format!("the path `{key}` must start with a slash");
                return Err(item.blame(Diagnostic::new(message)));
            }
            let item = item.resolved()?;
            for (name, operation) in item.entries() {
                let Some(method) = METHODS.into_iter().find(|it| it.to_lowercase() == name) else {
                    continue;
                };
                let operation = operation.resolved()?;
                refuse_curly_statuses(operation)?;
                let own = server_path(operation)?.or(server_path(item)?);
                let path = format!("{}{key}", own.as_ref().unwrap_or(&prefix));
                all.push(Route {
                    method,
                    template: Template::new(&path),
                    path,
                    id: operation.text("operationId").map(str::to_owned),
                    calls: AtomicUsize::new(0),
                    key: key.to_owned(),
                });
            }
        }
        Ok(Self { prefix, all })
    }

    pub(crate) fn cover(&self, path: &str) -> bool {
        let path = path::segments(path);
        // An operation with servers of its own may lie outside the prefix.
        self.prefix.is_empty()
            || path.starts_with(&path::segments(&self.prefix))
            || self.all.iter().any(|it| it.template.fit(&path).is_some())
    }

    /// The operation of this call. HEAD is also a way to call GET.
    pub(crate) fn find(&self, method: &str, path: &[Cow<str>]) -> Option<&Route> {
        let fitting = self.all.iter().rev().filter(|route| {
            (route.is(method) || route.method == "GET" && method.eq_ignore_ascii_case("HEAD"))
                && route.template.fit(path).is_some()
        });
        let found = fitting.max_by_key(|route| (route.template.precision(), route.is(method)));
        // The path `/` is the prefix itself, with or without the slash.
        found.or_else(|| {
            let is_root = |it: &&Route| it.key == "/" && it.is(method);
            let mut roots = self.all.iter().filter(is_root);
            roots.find(|root| path::segments(root.path.trim_end_matches('/')) == path)
        })
    }

    /// The operations that a stub stands in for. `/pets/*` is `/pets/{id}` if there is one, and else all like it.
    pub(crate) fn stubbed(&self, method: &str, pattern: &[Cow<str>]) -> Vec<&Route> {
        if let Some(route) = self.find(method, pattern) {
            return vec![route];
        }
        let meets = |route: &&Route| route.is(method) && route.template.meets(pattern);
        let met = self.all.iter().filter(meets);
        let agreement = |route: &Route| route.template.agreement(pattern);
        let most = met.clone().map(agreement).max();
        met.filter(|route| Some(agreement(route)) == most).collect()
    }

    /// The operation that a call which fits none was most likely meant to be.
    pub(crate) fn nearest(&self, method: &str, path: &[Cow<str>]) -> Option<&Route> {
        // Comparing takes the square of the length, and a token in a path can be long.
        let path: &Vec<_> = &path.iter().take(16).map(|it| cut(it, 40)).collect();
        let mut routes: Vec<_> = self.all.iter().collect();
        routes.sort_by_key(|route| !route.is(method));
        // The prefix is left out, or a long one would make all paths look alike.
        let prefix = self.prefix.trim_start_matches('/');
        let own = |path: String| path.strip_prefix(prefix).unwrap_or(&path).to_owned();
        let bent: Vec<_> = routes
            .iter()
            .map(|it| own(it.template.bent_to(path)))
            .collect();
        let nearest = suggest::nearest(&own(path.join("/")), &bent)?;
        Some(routes[bent.iter().position(|it| it == nearest)?])
    }
}

impl Route {
    pub(crate) fn is(&self, method: &str) -> bool {
        self.method.eq_ignore_ascii_case(method)
    }

    pub(crate) fn described<'d>(&self, root: Node<'d>) -> Result<Described<'d>, Diagnostic> {
        let member = |node: Node<'d>, key: &str| {
            let member = node.member(key)?;
            Ok::<_, Diagnostic>(member.expect("the route was read from here"))
        };
        let path = member(member(root, "paths")?, &self.key)?;
        Ok(Described {
            root,
            path,
            operation: member(path, &self.method.to_lowercase())?,
        })
    }
}

impl fmt::Display for Route {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {}", self.method, self.path)?;
        self.id.iter().try_for_each(|id| write!(out, " ({id})"))
    }
}

impl<'d> Described<'d> {
    pub(crate) fn parameters(self) -> Result<Vec<Declared<'d>>, Diagnostic> {
        parameter::of_request(self.path, self.operation)
    }

    pub(crate) fn responses(self) -> Result<Vec<(&'d str, Node<'d>)>, Diagnostic> {
        let mut responses = self.operation.map("responses")?;
        responses.retain(|(status, _)| !status.starts_with("x-"));
        Ok(responses)
    }

    pub(crate) fn takes_credentials(self) -> bool {
        let security = self.operation.get("security").or(self.root.get("security"));
        let mut ways = security.into_iter().flat_map(Node::items);
        ways.any(|way| way.entries().next().is_some())
    }
}

/// YAML reads `“200”` as five characters. No reply has that status, so its schema would never be applied.
fn refuse_curly_statuses(operation: Node) -> Result<(), Diagnostic> {
    let responses = operation.get("responses").into_iter();
    for (status, response) in responses.flat_map(Node::entries) {
        if status.starts_with(['“', '”', '‘', '’']) {
            let message = format!("the status {status} has curly quotes; type straight ones");
            return Err(response.blame(Diagnostic::new(message)));
        }
    }
    Ok(())
}

/// The path of the first of the `servers` here, without a final slash.
fn server_path(owner: Node) -> Result<Option<String>, Diagnostic> {
    let Some(server) = owner.member("servers")?.and_then(|it| it.get("0")) else {
        return Ok(None);
    };
    let Some(mut url) = server.text("url").map(str::to_owned) else {
        return Err(server.blame(Diagnostic::new("this server has no `url`")));
    };
    for (name, variable) in server.map("variables")? {
        if let Some(default) = variable.value.get("default") {
            let default = default
                .as_str()
                .map_or_else(|| default.to_string(), str::to_owned);
            url = url.replace(&format!("{{{name}}}"), &default);
        }
    }
    let path = path_of(&url, owner.url());
    if path.contains('{') {
        let problem = Diagnostic::new(format!(
            "a variable in the server's path `{path}` has no default"
        ));
        return Err(server.blame(problem.note("give it one under `variables`")));
    }
    Ok(Some(path.trim_end_matches('/').to_owned()))
}

/// The host is never parsed, because it does not count and may be any placeholder.
fn path_of(url: &str, document: &Url) -> String {
    let first = url.split('/').next().unwrap_or_default();
    let from_host = match url.split_once("//") {
        Some((scheme, rest)) if !scheme.contains('/') => Some(rest),
        _ if first.trim_matches('.').contains(['.', ':']) => Some(url),
        _ => None,
    };
    if let Some(rest) = from_host {
        return rest.find('/').map_or("", |at| &rest[at..]).to_owned();
    }
    // A relative path starts from where the document is served. A file is served from nowhere.
    let base = match document.scheme() {
        "file" => document.join("/"),
        _ => document.join("."),
    };
    let joined = base.and_then(|base| base.join(if url.is_empty() { "/" } else { url }));
    let decoded = |url: Url| {
        percent_decode_str(url.path())
            .decode_utf8_lossy()
            .into_owned()
    };
    joined.map(decoded).unwrap_or_default()
}
