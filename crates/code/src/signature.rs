//! What a step's function asks for, read from its source, so that only that is set up.

use oxc_allocator::Allocator;
use oxc_ast::AstKind;
use oxc_ast::ast::BindingPattern;
use oxc_parser::Parser;
use oxc_semantic::{Semantic, SemanticBuilder};
use oxc_span::SourceType;

#[derive(Debug, Default, PartialEq)]
pub struct Signature {
    /// `None` if it hands its first argument on, and so may use anything.
    fixtures: Option<Vec<String>>,
    /// The values that it may set. `None` is any.
    pub values: Option<Vec<String>>,
    /// The names of its parameters after the first, where they are plain ones.
    pub parameters: Vec<Option<String>>,
}

/// Whether a function uses a fixture.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Use {
    No,
    Maybe,
    Yes,
}

impl Signature {
    pub(crate) fn of(function: &str) -> Self {
        let (allocator, text) = (Allocator::default(), format!("({function})"));
        let parsed = Parser::new(&allocator, &text, SourceType::mjs()).parse();
        let semantic = SemanticBuilder::new()
            .with_build_nodes(true)
            .build(&parsed.program)
            .semantic;
        let outermost = semantic.nodes().iter().find_map(|node| match node.kind() {
            AstKind::FormalParameters(parameters) => Some(parameters),
            _ => None,
        });
        let globals = semantic.scoping().root_unresolved_references();
        let is_plain = parsed.diagnostics.is_empty() && !globals.contains_key("arguments");
        let Some(parameters) = outermost.filter(|_| is_plain) else {
            return Self::default();
        };
        let mut patterns = parameters.items.iter().map(|item| &item.pattern);
        let first = patterns.next();
        let fixtures = match first {
            Some(first) => members(first, &semantic),
            None => parameters.rest.is_none().then(Vec::new),
        };
        let values = match &fixtures {
            Some(names) if names.iter().all(|name| name != "vars") => Some(Vec::new()),
            _ => first.and_then(|first| members(property(first, "vars")?, &semantic)),
        };
        let names = patterns.map(|pattern| Some(pattern.get_identifier_name()?.to_string()));
        Self {
            fixtures,
            values,
            parameters: names.collect(),
        }
    }

    pub fn page(&self) -> Use {
        self.uses(&["page", "context"])
    }

    pub fn api(&self) -> Use {
        self.uses(&["api"])
    }

    fn uses(&self, any_of: &[&str]) -> Use {
        match &self.fixtures {
            None => Use::Maybe,
            Some(names) if names.iter().any(|name| any_of.contains(&&**name)) => Use::Yes,
            Some(_) => Use::No,
        }
    }
}

/// The members that are taken from what this pattern binds. `None` if there is no telling.
fn members(pattern: &BindingPattern, semantic: &Semantic) -> Option<Vec<String>> {
    match pattern {
        BindingPattern::ObjectPattern(object) if object.rest.is_none() => {
            let keys = object.properties.iter().map(|it| it.key.static_name());
            keys.map(|name| name?.as_str().map(String::from)).collect()
        }
        BindingPattern::BindingIdentifier(name) => {
            let uses = semantic.symbol_references(name.symbol_id());
            uses.map(|it| match semantic.nodes().parent_kind(it.node_id()) {
                AstKind::StaticMemberExpression(member) => Some(member.property.name.to_string()),
                _ => None,
            })
            .collect()
        }
        _ => None,
    }
}

fn property<'p, 'a>(pattern: &'p BindingPattern<'a>, name: &str) -> Option<&'p BindingPattern<'a>> {
    let BindingPattern::ObjectPattern(object) = pattern else {
        return None;
    };
    let mut properties = object.properties.iter();
    let found = properties.find(|it| it.key.is_specific_static_name(name))?;
    object.rest.is_none().then_some(&found.value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_page_is_wanted_only_where_it_is_named_or_could_be_reached() {
        for (function, page) in [
            ("async ({ page: tab = 1 }, n) => {}", Use::Yes),
            ("function (w) { return w.context.cookies() }", Use::Yes),
            ("({ /* page, */ api }, page) => page", Use::No),
            ("(w) => w.api.get('/page', (w) => f(w))", Use::No),
            ("() => {}", Use::No),
            ("(w) => draw(w)", Use::Maybe),
            ("({ api, ...rest }) => {}", Use::Maybe),
            ("(...all) => f(...all)", Use::Maybe),
            ("function () { f(arguments) }", Use::Maybe),
            ("function () { [native code] }", Use::Maybe),
        ] {
            assert_eq!(Signature::of(function).page(), page, "{function}");
        }
    }

    #[test]
    fn the_values_that_it_may_set_are_those_that_it_names() {
        let values = |function| Signature::of(function).values.map(|all| all.join(" "));
        assert_eq!(values("({ vars }) => { vars.a = vars.b }").unwrap(), "a b");
        assert_eq!(values("({ page }) => {}").unwrap(), "");
        assert_eq!(values("({ vars }, name) => { vars[name] = 1 }"), None);
        assert_eq!(values("(w) => { w.vars.a = 1 }"), None);
    }
}
