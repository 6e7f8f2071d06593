//! Mocks of modules, and stubs of routes.

use super::{Fact, Target};
use crate::outline::Outline;
use crate::outline::call::{Call, chain, path};
use crate::text::opens_with;

const METHODS: &[&str] = &[
    "get", "post", "put", "patch", "delete", "all", "add", "query", "mutation",
];

pub(super) fn read(call: &Call, outline: &Outline) -> Option<Fact> {
    mock(call)
        .map(Fact::Mock)
        .or_else(|| stub(call, outline).map(Fact::Stub))
}

fn mock(call: &Call) -> Option<Target> {
    match call.path.as_slice() {
        [
            "vi" | "jest",
            "mock" | "doMock" | "unstable_mockModule" | "setMock",
        ]
        | ["mock", "module"]
        | [_, "mock", "module"] => {
            if call.option("spy").is_some() {
                return None;
            }
            // Vitest also takes `import("…")`.
            let import = Call::of(*call.arguments.first()?);
            Some(Target::Module(
                import.as_ref().unwrap_or(call).string(0)?.into(),
            ))
        }
        ["vi" | "jest", "spyOn"] => {
            let replaces = |it: &&str| {
                ["mockReturn", "mockResolved", "mockRejected", "mockImpl"]
                    .iter()
                    .any(|verb| it.starts_with(verb))
            };
            path(chain(call.node))
                .iter()
                .any(replaces)
                .then(|| member(call))?
        }
        ["sinon" | "sandbox", "stub" | "replace"] => member(call),
        ["patch"]
        | ["mock" | "mocker" | "unittest", .., "patch"]
        | [.., "patch", "object"]
        | ["monkeypatch", "setattr"] => {
            if call.option("wraps").is_some() {
                return None;
            }
            match call.string(0) {
                Some(dotted) if dotted.contains('/') => None,
                Some(dotted) => Some(Target::Module(dotted.into())),
                None => member(call),
            }
        }
        _ => None,
    }
}

fn member(call: &Call) -> Option<Target> {
    Some(Target::Member {
        owner: path(*call.arguments.first()?).join("."),
        member: call.string(1)?.into(),
    })
}

fn stub(call: &Call, outline: &Outline) -> Option<String> {
    let first = *call.arguments.first()?;
    let address = || first.quoted().unwrap_or(first.text()).to_owned();
    let is_from = |name, package| {
        outline
            .imported(name)
            .is_some_and(|it| it.from.starts_with(package))
    };
    let is_stub = match call.path.as_slice() {
        [_, .., "route"] => call.arguments.get(1).is_some_and(|handler| {
            let code = outline.code(&handler.span());
            let passes_on = ["continue", "fallback", "abort"]
                .iter()
                .any(|it| code.contains(it));
            // Aborting images or trackers stubs nothing.
            code.contains("fulfill") || code.contains("abort") && address().contains("/api") || {
                !passes_on
                    && call
                        .path
                        .iter()
                        .any(|it| opens_with(it, &["page", "context"]))
            }
        }),
        [.., "routeFromHAR" | "route_from_har" | "routeWebSocket"] | ["nock"] => true,
        ["cy", "intercept"] => call.arguments[1..].iter().any(|it| match it.is_function() {
            true => it.text().contains(".reply("),
            false => it.kind() == "object" || it.kind() == "array",
        }),
        ["vi", "stubGlobal"] => call.string(0) == Some("fetch"),
        [library @ ("http" | "rest" | "graphql"), method] => {
            METHODS.contains(method) && is_from(library, "msw")
        }
        [
            "respx" | "respx_mock" | "responses" | "requests_mock",
            method,
        ] => {
            return METHODS
                .contains(method)
                .then(|| call.string(1).map_or_else(address, String::from));
        }
        _ => false,
    };
    is_stub.then(address)
}
