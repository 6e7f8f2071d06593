//! What a piece of code does that matters to a rule.

mod assertions;
mod creations;
mod doubles;
mod selectors;

use greenroom_core::Place;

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
    /// A step runs the code that is defined here.
    Code(Box<Place>),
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
        _ => Call::of(node).and_then(|call| {
            let generator = generates(&call, outline).then(|| (node.span(), Fact::Generator));
            outline.facts.extend(generator);
            of_call(&call, outline)
        }),
    };
    outline.facts.extend(found);
}

fn of_call(call: &Call, outline: &Outline) -> Option<(Span, Fact)> {
    // Chai has an assertion of this name.
    if call.name() == "property" && is_of_a_generator(call, outline) {
        return None;
    }
    let own = || doubles::read(call, outline).or_else(|| creations::read(call));
    selectors::read(call, outline)
        .or_else(|| own().map(|fact| (call.node.span(), fact)))
        .or_else(|| assertions::read(call, outline))
}

/// `fc.property` only describes a property. `fc.assert` and `fc.check` try it.
fn generates(call: &Call, outline: &Outline) -> bool {
    match call.path.as_slice() {
        ["it" | "test", .., "prop"] => true,
        [
            ..,
            "assert" | "check" | "prop" | "given" | "run_state_machine_as_test",
        ] => is_of_a_generator(call, outline),
        _ => false,
    }
}

fn is_of_a_generator(call: &Call, outline: &Outline) -> bool {
    let first = call.path[0];
    let from = outline.imported(first).map_or("", |it| &it.from);
    first == "fc" || from.contains("fast-check") || from.starts_with("hypothesis")
}
