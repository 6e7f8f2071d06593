//! OpenAPI's `style` and `explode`: how lists and objects are spelt in a path, a query or a header.

use indexmap::IndexMap;

use super::{Pair, Raw, insert};
use crate::document::Node;
use crate::schema::Shape;

#[derive(Clone, Copy)]
pub(crate) struct Style<'d> {
    name: &'d str,
    explode: bool,
}

impl<'d> Style<'d> {
    /// The style of a parameter or an encoding. `is_named` if it is sent as `name=value`.
    pub(crate) fn of(declared: Node<'d>, is_named: bool) -> Self {
        let name = declared
            .text("style")
            .unwrap_or(if is_named { "form" } else { "simple" });
        let explode = declared.get("explode").and_then(|it| it.value.as_bool());
        Self {
            name,
            explode: explode.unwrap_or(matches!(name, "form" | "deepObject")),
        }
    }

    /// The value of `name` among the pairs of a query, a form or cookies.
    pub(crate) fn among(
        self,
        name: &str,
        pairs: &[Pair],
        shape: &Shape,
        is_another: &dyn Fn(&str) -> bool,
    ) -> Option<Raw> {
        let nests = shape.admits("array") || shape.admits("object");
        let mut own = IndexMap::new();
        for (key, value) in pairs {
            if let Some(brackets) = key.strip_prefix(name)
                && (brackets.is_empty() || nests && brackets.starts_with('[') && !is_another(key))
            {
                insert(&mut own, name, brackets, value.clone());
            }
        }
        let delimiter = match self.name {
            "spaceDelimited" => ' ',
            "pipeDelimited" => '|',
            _ => ',',
        };
        match own.swap_remove(name) {
            Some(Raw::Text(text)) if !self.explode => Some(self.split(&text, delimiter, shape)),
            None if self.explode && self.name != "deepObject" && shape.admits("object") => {
                spread(pairs, shape, is_another)
            }
            own => own,
        }
    }

    pub(crate) fn in_path(self, name: &str, text: &str, shape: &Shape) -> Option<Raw> {
        match self.name {
            "label" => {
                let delimiter = if self.explode { '.' } else { ',' };
                Some(self.split(text.strip_prefix('.')?, delimiter, shape))
            }
            "matrix" => {
                let pairs: Vec<_> = text.strip_prefix(';')?.split(';').map(assignment).collect();
                self.among(name, &pairs, shape, &|_| false)
            }
            _ => Some(self.split(text, ',', shape)),
        }
    }

    /// Several lines of one header mean the same as one line with commas.
    pub(crate) fn in_header(self, lines: &[&str], shape: &Shape) -> Raw {
        match self.split(&lines.join(", "), ',', shape) {
            Raw::List(items) => {
                let items = items.iter().filter_map(Raw::text);
                Raw::List(
                    items
                        .map(|item| Raw::Text(item.trim().to_owned()))
                        .collect(),
                )
            }
            other => other,
        }
    }

    fn split(self, text: &str, delimiter: char, shape: &Shape) -> Raw {
        let whole = |text: &str| Raw::Text(text.to_owned());
        let pieces: Vec<_> = text.split(delimiter).filter(|_| !text.is_empty()).collect();
        if shape.admits("array") && pieces.len() != 1 {
            Raw::List(pieces.into_iter().map(whole).collect())
        } else if shape.admits("object") && self.explode && text.contains('=') {
            Raw::Fields(pieces.into_iter().map(assignment).collect())
        } else if shape.admits("object") && !self.explode && pieces.len().is_multiple_of(2) {
            let pairs = pieces
                .chunks(2)
                .map(|pair| (pair[0].to_owned(), whole(pair[1])));
            Raw::Fields(pairs.collect())
        } else {
            whole(text)
        }
    }
}

fn assignment(text: &str) -> Pair {
    let (name, value) = text.split_once('=').unwrap_or((text, ""));
    (name.trim().to_owned(), Raw::Text(value.to_owned()))
}

/// An exploded object has no name of its own: its fields stand among the other parameters.
fn spread(pairs: &[Pair], shape: &Shape, is_another: &dyn Fn(&str) -> bool) -> Option<Raw> {
    let mut fields = IndexMap::new();
    for (name, value) in pairs {
        if shape.declares(name) || shape.is_free_form() && !is_another(name) {
            insert(&mut fields, name, "", value.clone());
        }
    }
    (!fields.is_empty()).then_some(Raw::Fields(fields))
}
