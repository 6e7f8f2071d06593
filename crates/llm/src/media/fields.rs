//! A multipart form as JSON, so that an endpoint is read in one way however it is sent.

use std::convert::Infallible;

use bytes::Bytes;
use futures_util::stream;
use greenroom_core::Diagnostic;
use serde_json::{Map, Value};

use crate::request::parsed;

/// A file becomes its name. A body that is no form stays as it is.
pub(crate) async fn fields(content_type: &str, body: Bytes) -> Result<Bytes, Diagnostic> {
    let Ok(boundary) = multer::parse_boundary(content_type) else {
        return Ok(body);
    };
    let broken = |error: multer::Error| {
        Diagnostic::new("a form sent to the model mock cannot be read").note(error.to_string())
    };
    let mut form = multer::Multipart::new(stream::iter([Ok::<_, Infallible>(body)]), boundary);
    let mut fields = Map::new();
    while let Some(field) = form.next_field().await.map_err(broken)? {
        let name = field.name().unwrap_or_default().to_owned();
        let value = match field.file_name() {
            Some(file) => file.into(),
            None if name == "n" || name == "stream" => parsed(field.text().await.map_err(broken)?),
            None => field.text().await.map_err(broken)?.into(),
        };
        fields.insert(name, value);
    }
    Ok(Value::Object(fields).to_string().into())
}
