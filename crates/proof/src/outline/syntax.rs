//! tree-sitter's tree as a flat list, in which a parent is one step away and no walk recurses.

use std::cell::RefCell;
use std::sync::LazyLock;

use tree_sitter::Parser;

use super::{Language, Span};

/// tree-sitter gives a name by measuring and validating a C string, so they are looked up once.
struct Grammar {
    language: &'static tree_sitter::Language,
    /// `None` for punctuation and keywords.
    kinds: Vec<Option<&'static str>>,
    fields: Vec<&'static str>,
}

impl Grammar {
    fn new(language: impl Into<tree_sitter::Language>) -> Self {
        // Its names borrow from it, and there are only four for the whole run.
        let language = &*Box::leak(Box::new(language.into()));
        let kind = |id| (language.node_kind_for_id(id)).filter(|_| language.node_kind_is_named(id));
        let field = |id| language.field_name_for_id(id).unwrap_or_default();
        Self {
            kinds: (0..).take(language.node_kind_count()).map(kind).collect(),
            fields: (0..).take(language.field_count() + 1).map(field).collect(),
            language,
        }
    }

    fn of(language: Language) -> &'static Self {
        static GRAMMARS: LazyLock<[Grammar; 4]> = LazyLock::new(|| {
            [
                tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
                tree_sitter_typescript::LANGUAGE_TSX,
                tree_sitter_python::LANGUAGE,
                tree_sitter_javascript::LANGUAGE,
            ]
            .map(Grammar::new)
        });
        let [typescript, tsx, python, javascript] = &*GRAMMARS;
        match language {
            Language::TypeScript => typescript,
            Language::Tsx => tsx,
            Language::Python => python,
            _ => javascript,
        }
    }
}

pub(super) struct Tree<'a> {
    text: &'a str,
    /// Each node is followed by its descendants.
    entries: Vec<Entry>,
}

struct Entry {
    kind: &'static str,
    field: &'static str,
    span: Span,
    parent: usize,
    /// The nearest function around it, or the root.
    scope: usize,
    /// The entry after its last descendant.
    after: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    tree: &'a Tree<'a>,
    index: usize,
}

impl<'a> Tree<'a> {
    pub(super) fn parse(text: &'a str, language: Language) -> Self {
        thread_local!(static PARSER: RefCell<Parser> = RefCell::default());
        let grammar = Grammar::of(language);
        let parsed = PARSER.with_borrow_mut(|parser| {
            parser.set_language(grammar.language).ok()?;
            parser.parse(text, None)
        });
        let parsed = parsed.expect("the grammars suit this version of tree-sitter");
        let entries = flattened(&parsed, grammar, text.len());
        Self { text, entries }
    }

    pub(super) fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        (0..self.entries.len()).map(|index| Node { tree: self, index })
    }
}

fn flattened(tree: &tree_sitter::Tree, grammar: &Grammar, length: usize) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut cursor = tree.walk();
    let mut parent = 0;
    loop {
        let node = cursor.node();
        let kind = match grammar.kinds.get(usize::from(node.kind_id())) {
            Some(kind) => *kind,
            None => Some("ERROR"),
        };
        if let Some(kind) = kind {
            let index = entries.len();
            let scope = entries.get(parent).map_or(0, |above| {
                if is_function(above.kind) {
                    parent
                } else {
                    above.scope
                }
            });
            entries.push(Entry {
                kind,
                field: grammar.fields[cursor.field_id().map_or(0, |id| id.get().into())],
                span: if index == 0 && kind != "ERROR" {
                    0..length
                } else {
                    node.byte_range()
                },
                parent,
                scope,
                after: index + 1,
            });
            if cursor.goto_first_child() {
                parent = index;
                continue;
            }
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return entries;
            }
            entries[parent].after = entries.len();
            parent = entries[parent].parent;
        }
    }
}

fn is_function(kind: &str) -> bool {
    matches!(
        kind,
        "arrow_function"
            | "function_expression"
            | "function_declaration"
            | "generator_function"
            | "generator_function_declaration"
            | "method_definition"
            | "function_definition"
            | "lambda"
    )
}

impl<'a> Node<'a> {
    fn entry(self) -> &'a Entry {
        &self.tree.entries[self.index]
    }

    fn at(self, index: usize) -> Self {
        Self { index, ..self }
    }

    pub(super) fn kind(self) -> &'static str {
        self.entry().kind
    }

    /// The field of its parent that it fills, or nothing.
    pub(super) fn role(self) -> &'static str {
        self.entry().field
    }

    pub(super) fn span(self) -> Span {
        self.entry().span.clone()
    }

    pub(super) fn text(self) -> &'a str {
        &self.tree.text[self.span()]
    }

    /// The root is its own parent.
    pub(super) fn parent(self) -> Self {
        self.at(self.entry().parent)
    }

    /// The nearest function around it, or the root.
    pub(super) fn scope(self) -> Self {
        self.at(self.entry().scope)
    }

    pub(super) fn is_function(self) -> bool {
        is_function(self.kind())
    }

    pub(super) fn children(self) -> impl Iterator<Item = Self> {
        let within = move |index| (index < self.entry().after).then(|| self.at(index));
        std::iter::successors(within(self.index + 1), move |it| within(it.entry().after))
            .filter(|child| child.kind() != "comment")
    }

    /// Itself included.
    pub(super) fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index..self.entry().after).map(move |index| self.at(index))
    }

    pub(super) fn field(self, name: &str) -> Option<Self> {
        self.children().find(|child| child.role() == name)
    }

    pub(super) fn field_text(self, name: &str) -> &'a str {
        self.field(name).map_or("", Self::text)
    }

    /// Whether it only wraps another expression, as `await x`, `(x)` and `x as T` do.
    pub(super) fn is_wrapper(self) -> bool {
        matches!(
            self.kind(),
            "await"
                | "await_expression"
                | "parenthesized_expression"
                | "as_expression"
                | "satisfies_expression"
                | "non_null_expression"
        )
    }

    pub(super) fn unwrapped(mut self) -> Self {
        while self.is_wrapper()
            && let Some(inner) = self.children().next()
        {
            self = inner;
        }
        self
    }

    /// The outermost wrapper around it, or itself.
    pub(super) fn wrapped(mut self) -> Self {
        while self.parent().is_wrapper() {
            self = self.parent();
        }
        self
    }

    /// What stands between the quotes of a string, placeholders included.
    pub(super) fn quoted(self) -> Option<&'a str> {
        if !matches!(self.kind(), "string" | "template_string") {
            return None;
        }
        let mut parts = self.children().map(|it| (it.kind(), it.span()));
        let span = match parts.next() {
            Some(("string_start", start)) => start.end..parts.last()?.1.start,
            _ => self.span().start + 1..self.span().end - 1,
        };
        self.tree.text.get(span)
    }

    /// Whether it is made of literals alone, as `1 + 1` and `["a"]` are.
    pub(super) fn is_constant(self) -> bool {
        self.descendants().all(|node| {
            node.is_wrapper()
                || matches!(
                    node.kind(),
                    "true"
                        | "false"
                        | "null"
                        | "none"
                        | "undefined"
                        | "number"
                        | "integer"
                        | "float"
                        | "string"
                        | "template_string"
                        | "string_start"
                        | "string_end"
                        | "string_fragment"
                        | "string_content"
                        | "escape_sequence"
                        | "array"
                        | "list"
                        | "tuple"
                        | "object"
                        | "dictionary"
                        | "pair"
                        | "property_identifier"
                        | "binary_expression"
                        | "unary_expression"
                        | "binary_operator"
                        | "unary_operator"
                        | "not_operator"
                        | "boolean_operator"
                        | "comparison_operator"
                        | "comment"
                )
        })
    }

    /// Whether it is one string or number, with nothing filled in.
    pub(super) fn is_literal(self) -> bool {
        let is_plain = matches!(
            self.kind(),
            "number" | "integer" | "float" | "true" | "false"
        );
        is_plain || self.quoted().is_some() && self.is_constant()
    }
}
