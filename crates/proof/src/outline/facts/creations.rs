//! Calls that make a record in shared data, and the names that they give it.

use super::Fact;
use crate::outline::call::{Call, chain, key_and_value};
use crate::outline::syntax::Node;
use crate::text::{opens_with, pattern, words};

/// A body is searched this far, so that calls within calls cost no more than their length.
const MOST_NODES: usize = 500;

pattern!(
    /// Addresses to which a name is posted in order to use it, not to make it.
    NO_CREATION,
    r"(?i)log_?-?in|sign_?-?in|session|token|/auth(?:enticate)?/?$|password|search|query|graphql|verify|validate|preview"
);
pattern!(
    /// A part of the path is filled in, as in `/projects/${id}/pages`.
    UNDER_A_PARENT,
    r#"\w/(?:\$?\{|%7B|["']\s*\+)"#
);
pattern!(
    /// What a `create…` function makes that is no record.
    MACHINERY,
    r"(?x)^(?: app|client|server|context|element|hash|hmac|engine|token|session|stream|url|logger|connection|pool|mock
      |stub|spy|browser|worker|router|wrapper|instance|event|error|table|database|index|file|dir|require )$"
);

pub(in crate::outline) fn is_name_key(key: &str) -> bool {
    let is_name = |it: &String| {
        matches!(
            it.as_str(),
            "name" | "title" | "slug" | "email" | "username"
        )
    };
    words(key).last().is_some_and(is_name)
}

/// Whether a name that is posted there can meet another test's.
pub(in crate::outline) fn is_shared(address: &str) -> bool {
    !NO_CREATION.is_match(address) && !UNDER_A_PARENT.is_match(address)
}

/// Whether it names the record that the new one belongs to.
pub(in crate::outline) fn is_parent_key(key: &str) -> bool {
    matches!(words(key).as_slice(), [_, .., last] if last == "id")
}

pub(super) fn read(call: &Call) -> Option<Fact> {
    let name = call.name();
    let is_post = name == "post"
        || name == "fetch"
            && (call.option("method").and_then(Node::quoted))
                .is_some_and(|it| it.eq_ignore_ascii_case("post"));
    let is_factory = opens_with(name, &["create", "seed", "insert"])
        && words(name)
            .last()
            .is_some_and(|noun| !MACHINERY.is_match(noun));
    let first = *call.arguments.first().filter(|_| is_post || is_factory)?;
    if is_post && !is_shared(first.text()) {
        return None;
    }
    // supertest sends the body further down the chain.
    let whole = if is_post { chain(call.node) } else { call.node };
    let nodes = whole.descendants().take(MOST_NODES);
    let pairs: Vec<_> = nodes.filter_map(key_and_value).collect();
    if pairs
        .iter()
        .any(|(key, value)| is_parent_key(key) && !value.is_constant())
    {
        return None;
    }
    let mut names: Vec<_> = pairs
        .into_iter()
        .filter(|(key, _)| is_name_key(key))
        .map(|(_, value)| value)
        .collect();
    if names.is_empty() && is_factory && words(name).len() > 1 {
        let is_name = |it: &&Node| it.quoted().is_some_and(|text| !text.contains('/'));
        names.extend(call.arguments.iter().find(is_name));
    }
    let could_be_fixed = |it: &Node| it.is_literal() || it.kind().ends_with("identifier");
    let callee = call.node.field("function")?.span();
    (!names.is_empty() && names.iter().all(could_be_fixed)).then(|| Fact::Creation {
        names: names.iter().map(|it| it.span()).collect(),
        by: is_factory.then_some(callee),
    })
}
