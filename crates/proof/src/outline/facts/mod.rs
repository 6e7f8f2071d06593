//! What a piece of code does that matters to a rule.

mod assertions;
mod creations;
mod doubles;
mod selectors;

pub(super) use self::creations::{is_name_key, is_parent_key, is_shared};
pub(super) use self::selectors::private_part;
use super::call::Call;
use super::syntax::Node;
use super::{Outline, Span};

pub(crate) enum Fact {
    Assertion(Assertion),
    /// It replaces a module or a member of one.
    Mock(Target),
    /// It answers requests to this address in the server's place.
    Stub(String),
    Selector {
        private_part: String,
        /// It asks the DOM and not a browser driver, which a unit test may well do.
        is_dom: bool,
    },
    /// It makes a record with these names, which are literals or variables.
    Creation {
        names: Vec<Span>,
        by: Option<Span>,
    },
    /// A step makes a record with this name, whenever it runs.
    FixedName(String),
    /// It draws inputs from fast-check or Hypothesis.
    Generator,
    /// A row of an outline, whose cells may go into its checks.
    Examples,
    /// A string, or a regex, without its delimiters.
    Text,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Assertion {
    Real,
    /// A call whose name says that it asserts. If that name has a definition, the definition decides.
    Named(Span),
    /// A bare `assert`, which the app's own code has too.
    Bare,
    /// `throw` or `raise`.
    Throw,
    /// It can fail, against something that is not in the test.
    Opaque,
    /// It may be meant as a check, as a wait may.
    Implied,
    /// `expect.assertions(2)`: with it, reaching an assertion is itself checked.
    Count,
    /// It cannot fail.
    Constant,
    /// It compares a thing with itself.
    Reflexive,
}

pub(crate) enum Target {
    /// A specifier of JavaScript's, or a dotted path of Python's.
    Module(String),
    /// A member of what a name stands for.
    Member { owner: String, member: String },
}

pub(super) fn read(node: Node, outline: &mut Outline) {
    let found = match node.kind() {
        "assert_statement" => assertions::statement(node).map(|it| (node.span(), it)),
        "throw_statement" | "raise_statement" => {
            Some((node.span(), Fact::Assertion(Assertion::Throw)))
        }
        "string_fragment" | "string_content" | "regex_pattern" => Some((node.span(), Fact::Text)),
        "property_identifier" => assertions::should(node),
        _ => Call::of(node).and_then(|call| of_call(&call, outline)),
    };
    outline.facts.extend(found);
}

fn of_call(call: &Call, outline: &Outline) -> Option<(Span, Fact)> {
    let own = || {
        (generator(call, outline))
            .or_else(|| doubles::read(call, outline))
            .or_else(|| creations::read(call))
    };
    selectors::read(call, outline)
        .or_else(|| own().map(|fact| (call.node.span(), fact)))
        .or_else(|| assertions::read(call, outline))
}

fn generator(call: &Call, outline: &Outline) -> Option<Fact> {
    let name = call.name();
    if !matches!(
        name,
        "property" | "asyncProperty" | "prop" | "given" | "run_state_machine_as_test"
    ) {
        return None;
    }
    let first = call.path[0];
    let from = outline.imported(first).map_or("", |it| &it.from);
    let is_known = from.contains("fast-check") || from.starts_with("hypothesis");
    (is_known || first == "fc" || name == "prop" && matches!(first, "it" | "test"))
        .then_some(Fact::Generator)
}
