//! Calls and chains of members, which read alike in JavaScript and Python.

use super::syntax::Node;
use super::{Outline, Use};

/// Chains are followed this far, so that a very long one costs no more than its length.
const LONGEST_CHAIN: usize = 32;

pub(super) struct Call<'a> {
    pub node: Node<'a>,
    /// The names that lead to it: `expect`, `not`, `toBe` for `expect(a).not.toBe(b)`.
    pub path: Vec<&'a str>,
    pub arguments: Vec<Node<'a>>,
}

impl<'a> Call<'a> {
    pub(super) fn of(node: Node<'a>) -> Option<Self> {
        is_call(node).then(|| Self {
            node,
            path: path(node),
            arguments: (node.field("arguments").into_iter())
                .flat_map(|list| list.children().map(Node::unwrapped))
                .collect(),
        })
    }

    pub(super) fn name(&self) -> &'a str {
        self.path.last().copied().unwrap_or_default()
    }

    /// The argument at `index`, if it is a string.
    pub(super) fn string(&self, index: usize) -> Option<&'a str> {
        self.arguments.get(index)?.quoted()
    }

    /// The value of a keyword argument, or of a key of an object that is an argument.
    pub(super) fn option(&self, name: &str) -> Option<Node<'a>> {
        let objects = self.arguments.iter().filter(|it| it.kind() == "object");
        let mut all = (self.arguments.iter().copied()).chain(objects.flat_map(|it| it.children()));
        all.find_map(|node| key_and_value(node).filter(|(key, _)| *key == name))
            .map(|(_, value)| value)
    }

    /// Whether nothing uses its result.
    pub(super) fn is_statement(&self) -> bool {
        self.node.wrapped().parent().kind() == "expression_statement"
    }

    /// Whether it runs whenever the function around it does.
    pub(super) fn is_unconditional(&self) -> bool {
        let (body, scope) = (self.node.wrapped().parent().parent(), self.node.scope());
        let is_top = matches!(body.kind(), "program" | "module");
        self.is_statement() && (is_top || body.parent().span() == scope.span())
    }
}

pub(super) fn is_call(node: Node) -> bool {
    matches!(node.kind(), "call_expression" | "call")
}

/// `a: b`, `"a": b`, `a=b`, or the shorthand `a`.
pub(super) fn key_and_value(node: Node<'_>) -> Option<(&str, Node<'_>)> {
    let key = match node.kind() {
        "shorthand_property_identifier" => return Some((node.text(), node)),
        "pair" => node.field("key")?,
        "keyword_argument" => node.field("name")?,
        _ => return None,
    };
    let value = node.field("value")?.unwrapped();
    Some((key.quoted().unwrap_or(key.text()), value))
}

/// The names in a chain of members and calls, from its start.
pub(super) fn path(node: Node<'_>) -> Vec<&str> {
    let mut path: Vec<_> = links(node).map(Node::text).collect();
    path.reverse();
    path
}

/// The whole chain that goes on from a node.
pub(super) fn chain(mut node: Node<'_>) -> Node<'_> {
    for _ in 0..LONGEST_CHAIN {
        let outer = node.wrapped();
        if !matches!(outer.role(), "object" | "function") {
            break;
        }
        node = outer.parent();
    }
    node
}

/// The name that a chain starts with.
pub(super) fn start(node: Node<'_>) -> Node<'_> {
    links(node).last().unwrap_or(node)
}

/// From the end of the chain. The last may be any expression.
fn links(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut next = Some(node);
    let link = move || {
        let mut node = next.take()?.unwrapped();
        for _ in 0..LONGEST_CHAIN {
            if is_call(node) {
                node = node.field("function")?.unwrapped();
            }
        }
        if !matches!(node.kind(), "member_expression" | "attribute") {
            return Some(node);
        }
        next = node.field("object");
        node.children().last()
    };
    std::iter::from_fn(link).take(LONGEST_CHAIN)
}

/// Records an identifier, or the member's name in `a.b()`.
pub(super) fn note_use(name: Node, outline: &mut Outline) {
    let is_member = matches!(name.role(), "property" | "attribute");
    let whole = if is_member { name.parent() } else { name };
    let is_called = matches!(whole.role(), "function" | "constructor");
    if is_called || !is_member {
        outline.uses.push(Use {
            span: name.span(),
            is_called,
            receiver: is_member.then(|| start(whole).span()),
        });
    }
}
