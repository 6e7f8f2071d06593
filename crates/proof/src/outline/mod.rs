//! A source file reduced to what the rules ask about, in the same terms for every language.

mod call;
mod facts;
mod feature;
mod javascript;
mod names;
mod python;
mod steps;
mod syntax;

use std::ops::Range;
use std::path::{Path, PathBuf};

use greenroom_core::{Diagnostic, Place, Source};

pub(crate) use self::facts::{Assertion, Fact, Target};
pub(crate) use self::names::{Definition, Meaning, Names};
use self::syntax::Tree;

/// Bytes of the file.
pub(crate) type Span = Range<usize>;

/// The index in [`Outline::blocks`] of the file itself.
pub(crate) const FILE: usize = 0;

/// Of groups. The rules walk outwards from each test, so their time grows with the depth.
const DEEPEST: usize = 100;

/// In bytes. Each finding has a copy of its line, and a minified file is one line with thousands of findings.
const LONGEST_QUOTED_LINE: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Language {
    JavaScript,
    TypeScript,
    Tsx,
    Python,
    Gherkin,
}

impl Language {
    pub(crate) fn of(file: &Path) -> Option<Self> {
        Some(match file.extension()?.to_str()?.to_lowercase().as_str() {
            "js" | "jsx" | "mjs" | "cjs" => Self::JavaScript,
            "ts" | "mts" | "cts" => Self::TypeScript,
            "tsx" => Self::Tsx,
            "py" => Self::Python,
            "feature" => Self::Gherkin,
            _ => return None,
        })
    }
}

/// Every list is in the order of the file.
pub(crate) struct Outline {
    pub file: PathBuf,
    pub source: Source,
    pub language: Language,
    pub blocks: Vec<Block>,
    pub comments: Vec<Comment>,
    pub facts: Vec<(Span, Fact)>,
    pub uses: Vec<Use>,
    pub names: Names,
    pub imports: Vec<Import>,
    /// The outermost functions that are no block. They run only if something names them.
    pub functions: Vec<Span>,
    /// The calls of what `greenroom` exports, such as `When(…)`.
    pub step_definitions: Vec<Span>,
    /// What the parser could not read.
    pub unreadable: Vec<Span>,
    line_starts: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    /// The file, a `describe`, a class or a rule.
    Group,
    Test,
    /// Runs with each test of its parent.
    Hook,
}

pub(crate) struct Block {
    pub kind: Kind,
    pub parent: Option<usize>,
    /// With its decorators or tags.
    pub span: Span,
    /// Where it is declared, and its title. A title proves nothing, so this is not part of its code.
    pub head: Span,
    pub name: String,
    pub skip: Option<Skip>,
    /// Declared as still to be written.
    pub is_todo: bool,
    pub is_empty: bool,
}

/// A skip that no condition governs.
pub(crate) struct Skip {
    pub span: Span,
    pub has_reason: bool,
}

pub(crate) struct Comment {
    pub span: Span,
    /// A docstring or a description: it is about the block that it is in.
    pub is_inner: bool,
}

/// An identifier, or the name of a method that is called.
pub(crate) struct Use {
    pub span: Span,
    pub is_called: bool,
    /// For a method: the name that its call chain starts with.
    pub receiver: Option<Span>,
}

pub(crate) struct Import {
    /// Its name in this file, or `*` for all that the other module has.
    pub local: String,
    pub from: String,
    /// Its name in the other module. `None` is the module itself.
    pub name: Option<String>,
}

impl Block {
    fn new(kind: Kind, span: Span, head: Span, name: &str) -> Self {
        Self {
            kind,
            parent: None,
            span,
            head,
            name: name.into(),
            skip: None,
            is_todo: false,
            is_empty: false,
        }
    }
}

impl Outline {
    fn new(file: &Path, source: Source, language: Language) -> Self {
        let after_newlines = source.text.match_indices('\n').map(|(at, _)| at + 1);
        Self {
            file: file.into(),
            language,
            blocks: vec![Block::new(Kind::Group, 0..source.text.len(), 0..0, "")],
            comments: Vec::new(),
            facts: Vec::new(),
            uses: Vec::new(),
            names: Names::default(),
            imports: Vec::new(),
            functions: Vec::new(),
            step_definitions: Vec::new(),
            unreadable: Vec::new(),
            line_starts: std::iter::once(0).chain(after_newlines).collect(),
            source,
        }
    }

    /// Reads TypeScript, JavaScript or Python, as far as it can be read.
    pub(crate) fn of_code(
        file: &Path,
        source: &Source,
        language: Language,
    ) -> Result<Self, Diagnostic> {
        let mut outline = Self::new(file, source.clone(), language);
        let tree = Tree::parse(&source.text, language);
        for node in tree.nodes() {
            let next = outline.blocks.len();
            match (node.kind(), language) {
                ("comment", _) => outline.comment(node.span(), false),
                ("ERROR", _) => outline.unreadable.push(node.span()),
                (_, Language::Python) => python::read(node, &mut outline),
                _ => javascript::read(node, &mut outline),
            }
            facts::read(node, &mut outline);
            if outline
                .blocks
                .get(next)
                .is_some_and(|it| it.kind == Kind::Group)
                && outline.around(next).skip(1).count() > DEEPEST
            {
                let message = format!("groups of tests are nested more than {DEEPEST} deep");
                return Err(Diagnostic::new(message).at(outline.place(&outline.blocks[next].head)));
            }
        }
        Ok(outline.sorted())
    }

    pub(crate) fn sorted(mut self) -> Self {
        self.facts.sort_by_key(|(span, _)| span.start);
        self.uses.sort_by_key(|it| it.span.start);
        self.comments.sort_by_key(|it| it.span.start);
        self.names.sort();
        self
    }

    /// Blocks must come in the order of the file.
    fn open(&mut self, mut block: Block) {
        block.parent = Some(self.block_at(block.span.start));
        self.blocks.push(block);
    }

    fn comment(&mut self, span: Span, is_inner: bool) {
        self.comments.push(Comment { span, is_inner });
    }

    fn define(&mut self, name: &str, meaning: Meaning, span: Span, scope: Span) {
        let is_code = matches!(meaning, Meaning::Function | Meaning::Member);
        if is_code && !self.is_in_function(span.start) {
            self.functions.push(span.clone());
        }
        self.names.define(name, meaning, span, scope);
    }

    fn import(&mut self, local: &str, from: &str, name: Option<&str>) {
        self.imports.push(Import {
            local: local.into(),
            from: from.into(),
            name: name.map(String::from),
        });
    }

    /// Marks the block that a call such as `this.skip()` is in.
    fn skip_from_inside(&mut self, skip: Skip) {
        let block = self.block_at(skip.span.start);
        if !self.is_in_function(skip.span.start) {
            self.blocks[block].skip.get_or_insert(skip);
        }
    }

    pub(crate) fn text(&self, span: &Span) -> &str {
        &self.source.text[span.clone()]
    }

    /// The innermost block around a byte.
    pub(crate) fn block_at(&self, at: usize) -> usize {
        let last = self.blocks.partition_point(|it| it.span.start <= at) - 1;
        self.around(last)
            .find(|&block| self.blocks[block].span.contains(&at))
            .unwrap_or(FILE)
    }

    /// A block, and those around it, from the inside out.
    pub(crate) fn around(&self, block: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(block), |&block| self.blocks[block].parent)
    }

    /// The tests at or under a block.
    pub(crate) fn tests_in(&self, block: usize) -> impl Iterator<Item = usize> {
        let end = self.blocks[block].span.end;
        (block..self.blocks.len())
            .take_while(move |&at| self.blocks[at].span.start < end)
            .filter(|&at| self.blocks[at].kind == Kind::Test)
    }

    /// Whether a function of its own lies between a byte and the block that it is in.
    pub(crate) fn is_in_function(&self, at: usize) -> bool {
        let before = self.functions.partition_point(|it| it.start <= at);
        self.functions[..before].last().is_some_and(|function| {
            function.contains(&at) && function.start >= self.blocks[self.block_at(at)].span.start
        })
    }

    pub(crate) fn facts_in(&self, span: &Span) -> &[(Span, Fact)] {
        starting_in(&self.facts, span, |(span, _)| span)
    }

    pub(crate) fn uses_in(&self, span: &Span) -> &[Use] {
        starting_in(&self.uses, span, |it| &it.span)
    }

    pub(crate) fn comments_in(&self, span: &Span) -> &[Comment] {
        starting_in(&self.comments, span, |it| &it.span)
    }

    /// The text of a span, less its comments.
    pub(crate) fn code(&self, span: &Span) -> String {
        let mut code = String::new();
        let mut from = span.start;
        for comment in self.comments_in(span) {
            code += &self.source.text[from..comment.span.start.max(from)];
            from = comment.span.end.clamp(from, span.end);
        }
        code + &self.source.text[from..span.end]
    }

    pub(crate) fn imported(&self, local: &str) -> Option<&Import> {
        self.imports.iter().find(|it| it.local == local)
    }

    /// The line of a byte, counted from 1.
    pub(crate) fn line_at(&self, at: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= at)
    }

    /// A line, less the white space around it. There is an empty one after the last.
    pub(crate) fn line(&self, line: usize) -> Span {
        let start_of = |index| *(self.line_starts.get(index)).unwrap_or(&self.source.text.len());
        let start = start_of(line.saturating_sub(1));
        let text = self.source.text[start..start_of(line)].trim_end();
        start + text.len() - text.trim_start().len()..start + text.len()
    }

    /// As [`Source::place`], in a time that does not grow with the file. A very long line is given as empty: a cut
    /// could split a secret.
    pub(crate) fn place(&self, span: &Span) -> Place {
        let line = self.line_at(span.start);
        let start = self.line_starts[line - 1];
        let end = self.line_starts.get(line).copied();
        let text = Some(&self.source.text[start..end.unwrap_or(self.source.text.len())])
            .filter(|text| text.len() <= LONGEST_QUOTED_LINE)
            .and_then(|text| text.lines().next())
            .unwrap_or_default();
        Place {
            path: self.source.path.clone(),
            line,
            text: text.into(),
            marked: (span.start - start).min(text.len())..(span.end - start).min(text.len()),
        }
    }
}

fn starting_in<'a, T>(sorted: &'a [T], span: &Span, span_of: impl Fn(&T) -> &Span) -> &'a [T] {
    let before = |at| sorted.partition_point(|it| span_of(it).start < at);
    &sorted[before(span.start)..before(span.end)]
}

impl Import {
    /// In Python, the path of a name in the module that it imports from.
    pub(crate) fn dotted(&self, name: &str) -> String {
        let dot = if self.from.ends_with('.') { "" } else { "." };
        format!("{}{dot}{name}", self.from)
    }
}
