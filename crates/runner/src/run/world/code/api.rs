//! A code step's `api`: each call is performed as an API step is.

use std::collections::BTreeMap;

use greenroom_code::protocol::{ApiRequest, ApiResponse};
use greenroom_core::Diagnostic;

use crate::request_pattern::METHODS;
use crate::run::world::{Fault, World};
use crate::steps::Operation;
use crate::steps::api::{Content, Field, Request, Target};

impl World<'_> {
    pub(super) async fn call_api(&mut self, call: ApiRequest) -> Result<ApiResponse, Diagnostic> {
        let own_headers = self.cast.headers.len();
        self.cast.headers.extend(call.headers.iter().cloned());
        let sent = async { self.operate(Operation::Send(request(call)?)).await }.await;
        self.cast.headers.truncate(own_headers);
        sent.map_err(|(Fault::Scenario(error) | Fault::Environment(error))| error)?;

        let patience = self.to_expect();
        let reply = self.last_reply()?;
        let (json, status) = (reply.json(patience).await.cloned(), reply.status());
        let response = reply.exchange.response.as_ref();
        let mut headers = BTreeMap::<_, String>::new();
        for (name, value) in response.iter().flat_map(|it| &it.headers) {
            let joined = headers.entry(name.clone());
            (joined.and_modify(|all| *all += &format!(", {value}"))).or_insert(value.clone());
        }
        let bytes = response.and_then(|it| it.body.as_deref());
        let text = bytes.map(|bytes| String::from_utf8_lossy(bytes).into());
        Ok(ApiResponse {
            status,
            headers,
            body: json.or_else(|error| text.ok_or(error))?,
        })
    }
}

fn request(call: ApiRequest) -> Result<Request, Diagnostic> {
    let method = (METHODS.into_iter()).find(|it| Some(*it) == call.method.as_deref());
    let texts = (call.fields.into_iter()).map(|(name, text)| (name, Field::Text(text)));
    let files = (call.files.into_iter()).map(|(name, path)| (name, Field::File(path)));
    let fields: Vec<_> = texts.chain(files).collect();
    if method.is_some() && call.json.is_some() && !fields.is_empty() {
        return Err(Diagnostic::new("a request has JSON or a form, not both"));
    }
    Ok(Request {
        target: match method {
            Some(method) => Target::Url {
                method,
                url: call.target,
            },
            None => Target::Operation(call.target),
        },
        content: call.json.map(|text| Content {
            media_type: "application/json".into(),
            text,
        }),
        fields,
        multipart: false,
        expecting: call.expecting,
    })
}
