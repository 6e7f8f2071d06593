//! URL-encoded and multipart forms as the object that their schema describes.

use std::convert::Infallible;

use futures_util::{FutureExt, stream};
use indexmap::IndexMap;
use multer::bytes::Bytes;
use serde_json::Value;

use super::{Pair, Raw, Style, insert};
use crate::document::Node;
use crate::schema::Shape;

pub(crate) struct Part {
    pub(crate) name: String,
    pub(crate) content_type: Option<String>,
    file_name: Option<String>,
    content: Bytes,
}

pub(crate) fn parts(content_type: &str, body: &[u8]) -> multer::Result<Vec<Part>> {
    let whole = stream::iter([Ok::<_, Infallible>(body.to_vec())]);
    let mut multipart = multer::Multipart::new(whole, multer::parse_boundary(content_type)?);
    let read = async {
        let mut parts = Vec::new();
        while let Some(field) = multipart.next_field().await? {
            parts.push(Part {
                name: field.name().unwrap_or_default().to_owned(),
                content_type: field.content_type().map(ToString::to_string),
                file_name: field.file_name().map(str::to_owned),
                content: field.bytes().await?,
            });
        }
        Ok(parts)
    };
    // The body is all there, so only one that is cut short could leave the parser waiting.
    read.now_or_never()
        .unwrap_or(Err(multer::Error::IncompleteStream))
}

impl Part {
    pub(crate) fn pair(self, form: &Shape) -> Pair {
        let raw = match self.file_name {
            None => Raw::Text(String::from_utf8_lossy(&self.content).into_owned()),
            // A browser sends JSON with a media type as a file. Any other file is a string, whatever is in it.
            Some(file_name) => Raw::Typed(
                embedded_json(&self.content, &form.property(&self.name))
                    .unwrap_or_else(|| format!("(the file {file_name})").into()),
            ),
        };
        (self.name, raw)
    }
}

pub(crate) fn fields(declared: Node, pairs: &[Pair], form: &Shape) -> Raw {
    let mut fields = IndexMap::new();
    for (key, value) in pairs {
        let brackets = key.find('[').filter(|_| !form.declares(key));
        let (name, brackets) = key.split_at(brackets.unwrap_or(key.len()));
        let text = value.text().filter(|_| brackets.is_empty());
        let json = text.and_then(|text| embedded_json(text.as_bytes(), &form.property(name)));
        insert(
            &mut fields,
            name,
            brackets,
            json.map_or_else(|| value.clone(), Raw::Typed),
        );
    }
    for (name, encoding) in declared.get("encoding").into_iter().flat_map(Node::entries) {
        if encoding.get("style").or(encoding.get("explode")).is_some() {
            let is_another = |name: &str| form.declares(name);
            let value =
                Style::of(encoding, true).among(name, pairs, &form.property(name), &is_another);
            fields.extend(value.map(|value| (name.to_owned(), value)));
        }
    }
    Raw::Fields(fields)
}

/// A field that holds an object or a list is sent as JSON.
fn embedded_json(content: &[u8], field: &Shape) -> Option<Value> {
    if field.is_binary() || field.item(0).is_binary() || field.admits("string") {
        return None;
    }
    let value: Value = serde_json::from_slice(content).ok()?;
    let is_expected = field.admits_type_of(&value) || field.item(0).admits_type_of(&value);
    (is_expected && (value.is_object() || value.is_array())).then_some(value)
}
