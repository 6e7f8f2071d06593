//! From what an API step says to an HTTP request, less its credentials.

use std::path::Path;

use greenroom_contract::In;
use greenroom_core::Diagnostic;
use greenroom_core::suggest::did_you_mean;
use greenroom_core::template::{URL_COMPONENT, plain};
use percent_encoding::utf8_percent_encode;
use reqwest::multipart::{Form, Part};
use reqwest::{Method, RequestBuilder};
use url::Url;

use super::World;
use crate::run::app::resolve;
use crate::steps::api::{Field, Request, Target};

/// What is left of a request's table, and where the rest has gone.
struct Address {
    method: &'static str,
    url: Url,
    headers: Vec<(String, String)>,
    form: Vec<(String, Field)>,
    multipart: bool,
}

impl World<'_> {
    pub(super) fn build(&self, request: &Request) -> Result<reqwest::Request, Diagnostic> {
        let Address {
            method,
            mut url,
            headers,
            mut form,
            multipart,
        } = self.address(request)?;
        if matches!(method, "GET" | "HEAD") {
            for (name, field) in form.drain(..) {
                url.query_pairs_mut().append_pair(&name, &text(field));
            }
        }
        let method = Method::from_bytes(method.as_bytes()).unwrap_or_default();
        let mut builder = self.stage.client.request(method, url);
        for (name, value) in headers {
            builder = builder.header(name, value);
        }
        let builder = match &request.content {
            Some(content) => builder
                .header("content-type", &content.media_type)
                .body(content.text.clone()),
            None if form.is_empty() => builder,
            None if multipart
                || form
                    .iter()
                    .any(|(_, field)| matches!(field, Field::File(_))) =>
            {
                self.multipart(builder, form)?
            }
            None => builder.form(
                &form
                    .into_iter()
                    .map(|(name, field)| (name, text(field)))
                    .collect::<Vec<_>>(),
            ),
        };
        builder.build().map_err(|error| {
            Diagnostic::new(format!(
                "this request cannot be made: {}",
                greenroom_stack::http::cause(&error)
            ))
        })
    }

    fn address(&self, request: &Request) -> Result<Address, Diagnostic> {
        let api = self.stage.app().api();
        match &request.target {
            Target::Url { method, url } => Ok(Address {
                method,
                url: resolve(api, url)?,
                headers: Vec::new(),
                form: request.fields.clone(),
                multipart: request.multipart,
            }),
            Target::Operation(id) => self.address_of_operation(id, request),
        }
    }

    fn address_of_operation(&self, id: &str, request: &Request) -> Result<Address, Diagnostic> {
        let app = self.stage.app();
        let contract = app
            .contract
            .as_ref()
            .ok_or_else(|| Diagnostic::new("there is no OpenAPI document"))?;
        let operation = contract.operation(id)?;
        let (mut path, mut query, mut headers) = (operation.path, Vec::new(), Vec::new());
        let mut form = request.fields.clone();
        for parameter in &operation.parameters {
            let name = &parameter.name;
            let mut given: Vec<_> = form
                .extract_if(.., |(field, _)| field == name)
                .map(|(_, field)| text(field))
                .collect();
            match parameter.place {
                In::Path => {
                    let value = given
                        .pop()
                        .or_else(|| self.values.get(name).map(|value| plain(value).into_owned()));
                    let value = value.ok_or_else(|| {
                        Diagnostic::new(format!("`{id}` needs the path parameter `{name}`"))
                            .note(format!("add to the step: with \"{name}\" set to \"…\""))
                    })?;
                    path = path.replace(
                        &format!("{{{name}}}"),
                        &utf8_percent_encode(&value, URL_COMPONENT).to_string(),
                    );
                }
                In::Query => query.extend(given.into_iter().map(|value| (name, value))),
                In::Header => headers.extend(given.into_iter().map(|value| (name.clone(), value))),
                In::Cookie => headers.extend(given.into_iter().map(|value| {
                    (
                        "cookie".into(),
                        format!("{name}={}", utf8_percent_encode(&value, URL_COMPONENT)),
                    )
                })),
            }
        }
        let takes = |media_type: &str| {
            operation
                .media_types
                .iter()
                .any(|own| own.starts_with(media_type))
        };
        let (takes_form, takes_multipart) = (
            takes("application/x-www-form-urlencoded"),
            takes("multipart/"),
        );
        if let Some((name, _)) = form
            .first()
            .filter(|_| request.content.is_some() || !(takes_form || takes_multipart))
        {
            return Err(Diagnostic::new(format!("`{id}` has no parameter `{name}`"))
                .notes(did_you_mean(
                    name,
                    operation.parameters.iter().map(|parameter| &parameter.name),
                ))
                .note("a JSON body goes in a doc string"));
        }
        let mut url = resolve(app.api(), &path)?;
        for (name, value) in query {
            url.query_pairs_mut().append_pair(name, &value);
        }
        Ok(Address {
            method: operation.method,
            url,
            headers,
            form,
            multipart: !takes_form,
        })
    }

    fn multipart(
        &self,
        builder: RequestBuilder,
        fields: Vec<(String, Field)>,
    ) -> Result<RequestBuilder, Diagnostic> {
        let mut form = Form::new().percent_encode_noop();
        for (name, field) in fields {
            form = match field {
                Field::Text(text) => form.text(name, text),
                Field::File(path) => form.part(name, file_part(&self.stage.project.root, &path)?),
            };
        }
        Ok(builder.multipart(form))
    }
}

fn file_part(root: &Path, path: &str) -> Result<Part, Diagnostic> {
    let cannot = |error: &dyn std::fmt::Display| {
        Diagnostic::new(format!("cannot send the file {path}: {error}"))
            .note("for text that starts with @, write \\@")
    };
    let bytes = std::fs::read(root.join(path)).map_err(|error| cannot(&error))?;
    let name = Path::new(path)
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    let media_type = mime_guess::from_path(path).first_or_octet_stream();
    Part::bytes(bytes)
        .file_name(name)
        .mime_str(media_type.as_ref())
        .map_err(|error| cannot(&error))
}

/// Where there can be no file, `@name` is text.
fn text(field: Field) -> String {
    match field {
        Field::Text(text) => text,
        Field::File(path) => format!("@{path}"),
    }
}
