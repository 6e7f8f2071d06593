//! Cucumber's tag expressions: `@smoke and not (@slow or @wip)`.

use std::fmt::{self, Write};
use std::iter::Peekable;
use std::str::FromStr;

use greenroom_core::Diagnostic;

/// How deep parentheses and `not` may nest. Chains of `and` and `or` are flat, and may be of any length.
const NESTING_LIMIT: usize = 64;
const EXAMPLE: &str = "a tag expression reads like `@smoke and not (@slow or @wip)`";

/// A condition on a scenario's tags. The default, which is also what an empty string parses to, matches everything.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct TagExpression(Option<Node>);

#[derive(Debug, Clone, PartialEq, Eq)]
enum Node {
    Tag(String),
    Not(Box<Node>),
    All(Vec<Node>),
    Any(Vec<Node>),
}

impl TagExpression {
    /// Tags are compared whole, with their `@` and their letter case.
    pub fn matches<S: AsRef<str>>(&self, tags: &[S]) -> bool {
        self.0.as_ref().is_none_or(|node| node.matches(tags))
    }

    /// Whether it has `tag` un-negated: under no `not`, or under an even number of them.
    pub fn requests(&self, tag: &str) -> bool {
        self.mentions().contains(&(tag, true))
    }

    /// Each tag that it names, once, in alphabetical order.
    pub fn tags(&self) -> Vec<&str> {
        let mut tags: Vec<_> = self.mentions().into_iter().map(|(tag, _)| tag).collect();
        tags.sort_unstable();
        tags.dedup();
        tags
    }

    /// The expression that matches what both do.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        match (self.0, other.0) {
            (Some(left), Some(right)) => Self(Some(Node::All(vec![left, right]))),
            (left, right) => Self(left.or(right)),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    fn mentions(&self) -> Vec<(&str, bool)> {
        let mut found = Vec::new();
        let mut pending: Vec<_> = self.0.iter().map(|node| (node, true)).collect();
        while let Some((node, wanted)) = pending.pop() {
            match node {
                Node::Tag(tag) => found.push((tag.as_str(), wanted)),
                Node::Not(inner) => pending.push((inner, !wanted)),
                Node::All(nodes) | Node::Any(nodes) => {
                    pending.extend(nodes.iter().map(|node| (node, wanted)))
                }
            }
        }
        found
    }
}

impl Node {
    fn matches<S: AsRef<str>>(&self, tags: &[S]) -> bool {
        match self {
            Self::Tag(name) => tags.iter().any(|tag| tag.as_ref() == name),
            Self::Not(inner) => !inner.matches(tags),
            Self::All(nodes) => nodes.iter().all(|node| node.matches(tags)),
            Self::Any(nodes) => nodes.iter().any(|node| node.matches(tags)),
        }
    }
}

impl FromStr for TagExpression {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        read(text).map(Self).map_err(|problem| {
            Diagnostic::new(format!("{problem} in the tag expression `{text}`")).note(EXAMPLE)
        })
    }
}

#[derive(PartialEq)]
enum Token {
    Open,
    Close,
    Word(String),
}

fn tokens(text: &str) -> Result<Vec<Token>, String> {
    let mut tokens = Vec::new();
    let mut word = String::new();
    let mut chars = text.chars().chain([' ']);
    while let Some(c) = chars.next() {
        if c == '\\' {
            let escaped = chars.next().filter(|&c| is_special(c));
            word.push(escaped.ok_or("a `\\` is not followed by `(`, `)`, `\\` or a space")?);
        } else if is_special(c) {
            tokens.extend((!word.is_empty()).then(|| Token::Word(std::mem::take(&mut word))));
            tokens.extend((c == '(').then_some(Token::Open));
            tokens.extend((c == ')').then_some(Token::Close));
        } else {
            word.push(c);
        }
    }
    // The space that was added to end the last word has been escaped.
    if !word.is_empty() {
        return Err("nothing follows the last `\\`".into());
    }
    Ok(tokens)
}

fn is_special(c: char) -> bool {
    matches!(c, '(' | ')' | '\\') || c.is_whitespace()
}

fn read(text: &str) -> Result<Option<Node>, String> {
    let mut reader = Reader(tokens(text)?.into_iter().peekable());
    if reader.0.peek().is_none() {
        return Ok(None);
    }
    reader.group(0, None).map(Some)
}

struct Reader(Peekable<std::vec::IntoIter<Token>>);

impl Reader {
    /// An expression, and the token that has to end it.
    fn group(&mut self, depth: usize, end: Option<Token>) -> Result<Node, String> {
        let node = self.chain("or", Node::Any, |reader| {
            reader.chain("and", Node::All, |reader| reader.operand(depth))
        })?;
        match self.0.next() {
            token if token == end => Ok(node),
            None => Err("a `(` is never closed".into()),
            Some(Token::Close) => Err("a `)` closes nothing".into()),
            Some(Token::Open) => Err("`and` or `or` is missing before `(`".into()),
            Some(Token::Word(word)) if matches!(word.to_lowercase().as_str(), "and" | "or") => {
                Err(format!("`{word}` must be in lower case"))
            }
            Some(Token::Word(word)) => Err(format!("`and` or `or` is missing before `{word}`")),
        }
    }

    fn chain(
        &mut self,
        operator: &str,
        join: fn(Vec<Node>) -> Node,
        part: impl Fn(&mut Self) -> Result<Node, String>,
    ) -> Result<Node, String> {
        let is_operator = |token: &Token| matches!(token, Token::Word(word) if word == operator);
        let mut nodes = vec![part(self)?];
        while self.0.next_if(is_operator).is_some() {
            nodes.push(part(self)?);
        }
        Ok(if nodes.len() == 1 {
            nodes.remove(0)
        } else {
            join(nodes)
        })
    }

    fn operand(&mut self, depth: usize) -> Result<Node, String> {
        if depth > NESTING_LIMIT {
            return Err(format!(
                "nesting goes past the limit of {NESTING_LIMIT} levels"
            ));
        }
        match self.0.next() {
            None => Err("a tag is missing at the end".into()),
            Some(Token::Close) => Err("a tag is missing before `)`".into()),
            Some(Token::Open) => self.group(depth + 1, Some(Token::Close)),
            Some(Token::Word(word)) => match word.as_str() {
                "not" => Ok(Node::Not(Box::new(self.operand(depth + 1)?))),
                "and" | "or" => Err(format!("a tag is missing before `{word}`")),
                _ => Ok(Node::Tag(word)),
            },
        }
    }
}

/// Cucumber's canonical form, with every grouping spelt out.
impl fmt::Display for TagExpression {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|node| node.fmt(out))
    }
}

impl fmt::Display for Node {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tag(name) => name.chars().try_for_each(|c| {
                if is_special(c) {
                    out.write_char('\\')?;
                }
                out.write_char(c)
            }),
            Self::Not(inner) => match **inner {
                Self::All(_) | Self::Any(_) => write!(out, "not {inner}"),
                _ => write!(out, "not ( {inner} )"),
            },
            Self::All(nodes) => write_chain(out, nodes, "and"),
            Self::Any(nodes) => write_chain(out, nodes, "or"),
        }
    }
}

fn write_chain(out: &mut fmt::Formatter<'_>, nodes: &[Node], operator: &str) -> fmt::Result {
    write!(out, "{}{}", "( ".repeat(nodes.len() - 1), nodes[0])?;
    nodes[1..]
        .iter()
        .try_for_each(|node| write!(out, " {operator} {node} )"))
}
