//! The parameters of a request and the headers of a reply: what is declared, and whether it was sent so.

use std::fmt;

use greenroom_core::Diagnostic;
use percent_encoding::percent_decode_str;

use crate::Message;
use crate::body;
use crate::document::Node;
use crate::fault::{Fault, Faults};
use crate::schema::{Checker, Shape};
use crate::wire::{self, Pair, Raw, Style, media};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Parameter {
    pub name: String,
    pub place: In,
    pub required: bool,
}

/// Where a parameter goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum In {
    Path,
    Query,
    Header,
    Cookie,
}

pub(crate) struct Declared<'d> {
    name: &'d str,
    place: In,
    pub(crate) node: Node<'d>,
}

/// Where parameters are looked for.
pub(crate) struct Sent<'a> {
    pub(crate) path: Vec<(&'a str, &'a str)>,
    pub(crate) query: &'a str,
    pub(crate) message: Message<'a>,
}

/// An operation's own parameters, and those of its path that it does not replace.
pub(crate) fn of_request<'d>(
    path: Node<'d>,
    operation: Node<'d>,
) -> Result<Vec<Declared<'d>>, Diagnostic> {
    let mut all: Vec<Declared> = Vec::new();
    for list in [path.member("parameters")?, operation.member("parameters")?]
        .into_iter()
        .flatten()
    {
        if !list.value.is_array() && !list.value.is_null() {
            return Err(list.blame(Diagnostic::new("`parameters` must be a list")));
        }
        for node in list.items() {
            let declared = Declared::read(node.resolved()?)?;
            all.retain(|earlier| !earlier.is(declared.place, declared.name));
            all.push(declared);
        }
    }
    // OpenAPI describes these three by other means, and says to ignore them here.
    for ignored in ["accept", "content-type", "authorization"] {
        all.retain(|declared| !declared.is(In::Header, ignored));
    }
    Ok(all)
}

pub(crate) fn of_response(response: Node) -> Result<Vec<Declared>, Diagnostic> {
    let headers = response.map("headers")?.into_iter();
    let headers = headers.filter(|(name, _)| !name.eq_ignore_ascii_case("content-type"));
    let declared = headers.map(|(name, node)| {
        Ok(Declared {
            name,
            place: In::Header,
            node: node.resolved()?,
        })
    });
    declared.collect()
}

pub(crate) fn faults<'d>(checker: Checker, all: &[Declared<'d>], sent: &Sent) -> Faults<'d> {
    let query = wire::pairs(sent.query.as_bytes());
    let mut faults = Vec::new();
    for declared in all {
        let shape = Shape::of(declared.node.get("schema"));
        let style = Style::of(
            declared.node,
            matches!(declared.place, In::Query | In::Cookie),
        );
        let is_another = |name: &str| all.iter().any(|it| it.is(declared.place, name));
        let raw = match declared.place {
            In::Query => style.among(declared.name, &query, &shape, &is_another),
            In::Header => {
                let values: Vec<_> = sent.message.header(declared.name).collect();
                (!values.is_empty()).then(|| style.in_header(&values, &shape))
            }
            In::Path => match sent.path.iter().find(|(name, _)| *name == declared.name) {
                Some((name, text)) => style.in_path(name, text, &shape),
                // Not in the template, so no call could have sent it.
                None => continue,
            },
            In::Cookie => match cookies(sent.message) {
                // A browser does not always tell which cookies it sent.
                cookies if cookies.is_empty() => continue,
                cookies => style.among(declared.name, &cookies, &shape, &is_another),
            },
        };
        faults.extend(declared.faults(checker, raw)?);
    }
    Ok(faults)
}

fn cookies(message: Message) -> Vec<Pair> {
    let cookies = message.header("cookie").flat_map(|it| it.split(';'));
    let pairs = cookies
        .filter_map(|it| it.trim().split_once('='))
        .map(|(name, value)| {
            let value = percent_decode_str(value.trim_matches('"')).decode_utf8_lossy();
            (name.to_owned(), Raw::Text(value.into_owned()))
        });
    pairs.collect()
}

impl<'d> Declared<'d> {
    fn read(node: Node<'d>) -> Result<Self, Diagnostic> {
        let place = match node.text("in") {
            Some("path") => In::Path,
            Some("query") => In::Query,
            Some("header") => In::Header,
            Some("cookie") => In::Cookie,
            _ => {
                let message = "a parameter must be `in` the path, query, header or cookie";
                return Err(node.blame(Diagnostic::new(message)));
            }
        };
        match node.text("name") {
            Some(name) => Ok(Self { name, place, node }),
            None => Err(node.blame(Diagnostic::new("this parameter has no `name`"))),
        }
    }

    fn is(&self, place: In, name: &str) -> bool {
        self.place == place
            && (self.name == name || place == In::Header && self.name.eq_ignore_ascii_case(name))
    }

    fn is_required(&self) -> bool {
        self.place == In::Path || self.node.flag("required")
    }

    fn faults(&self, checker: Checker, raw: Option<Raw>) -> Faults<'d> {
        let Some(raw) = raw else {
            let missing = || Fault::new(self.node, format!("{self}: required, but missing"));
            return Ok(self.is_required().then(missing).into_iter().collect());
        };
        if raw.text() == Some("") && self.node.flag("allowEmptyValue") {
            return Ok(Vec::new());
        }
        if let Some(schema) = self.node.get("schema") {
            return checker.raw(schema, &raw, self);
        }
        match (body::media(Some(self.node))?.first(), raw.text()) {
            (Some(&(name, declared)), Some(text)) if media::is_json(name) => {
                checker.json(declared, text.as_bytes(), self)
            }
            _ => Ok(Vec::new()),
        }
    }
}

impl fmt::Display for Declared<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = match self.place {
            In::Path => "path parameter",
            In::Query => "query parameter",
            In::Header => "header",
            In::Cookie => "cookie",
        };
        write!(out, "{place} `{}`", self.name)
    }
}

impl From<&Declared<'_>> for Parameter {
    fn from(declared: &Declared) -> Self {
        Self {
            name: declared.name.to_owned(),
            place: declared.place,
            required: declared.is_required(),
        }
    }
}
