//! Short ways to write a document and an exchange.

use greenroom_contract::{Contract, Exchange, Location, Message};
use greenroom_core::{Diagnostic, Source};
use url::Url;

pub(crate) const JSON: &str = "application/json";
pub(crate) const FINE: [&str; 0] = [];

pub(crate) fn load(text: &str) -> Result<Contract, Diagnostic> {
    Contract::load(
        Source::new("openapi.yaml", text),
        Location::File("openapi.yaml".into()),
    )
}

pub(crate) fn contract(version: &str, rest: &str) -> Contract {
    load(&format!("openapi: {version}\n{rest}")).unwrap_or_else(|problem| panic!("{problem}"))
}

/// `POST /it` takes and returns the schema `It` of these components, which are written without indentation.
pub(crate) fn of_schemas(version: &str, schemas: &str) -> Contract {
    let body = "{content: {application/json: {schema: {$ref: '#/components/schemas/It'}}}}";
    let schemas = schemas.replace('\n', "\n    ");
    let paths =
        format!("paths: {{/it: {{post: {{requestBody: {body}, responses: {{200: {body}}}}}}}}}");
    contract(
        version,
        &format!("{paths}\ncomponents:\n  schemas:\n    {schemas}"),
    )
}

/// What is wrong with this JSON as the reply of `POST /it`.
pub(crate) fn replied(contract: &Contract, json: &str) -> Vec<String> {
    call("POST /it")
        .answered(200)
        .body(JSON, json)
        .faults(contract)
}

pub(crate) fn requested(contract: &Contract, json: &str) -> Vec<String> {
    call("POST /it").body(JSON, json).faults(contract)
}

/// Headers and bodies go to the request until it is `answered`, and then to the reply.
pub(crate) struct Call {
    line: String,
    status: Option<u16>,
    messages: [Owned; 2],
}

#[derive(Clone)]
struct Owned {
    headers: Vec<(String, String)>,
    body: Option<Vec<u8>>,
}

pub(crate) fn call(line: &str) -> Call {
    let empty = Owned {
        headers: Vec::new(),
        body: Some(Vec::new()),
    };
    Call {
        line: line.to_owned(),
        status: None,
        messages: [empty.clone(), empty],
    }
}

impl Call {
    fn current(&mut self) -> &mut Owned {
        &mut self.messages[usize::from(self.status.is_some())]
    }

    pub(crate) fn header(mut self, name: &str, value: &str) -> Self {
        self.current()
            .headers
            .push((name.to_owned(), value.to_owned()));
        self
    }

    pub(crate) fn body(mut self, content_type: &str, body: impl AsRef<[u8]>) -> Self {
        self.current().body = Some(body.as_ref().to_vec());
        self.header("Content-Type", content_type)
    }

    pub(crate) fn unknown_body(mut self, content_type: &str) -> Self {
        self.current().body = None;
        self.header("Content-Type", content_type)
    }

    pub(crate) fn answered(mut self, status: u16) -> Self {
        self.status = Some(status);
        self
    }

    pub(crate) fn violations(&self, contract: &Contract) -> Vec<Diagnostic> {
        let (method, path) = self.line.split_once(' ').unwrap();
        let [request, response] = self.messages.each_ref().map(|it| Message {
            headers: &it.headers,
            body: it.body.as_deref(),
        });
        contract.check(&Exchange {
            method,
            url: &Url::parse(&format!("http://127.0.0.1:3000{path}")).unwrap(),
            request,
            response: self.status.map(|status| (status, response)),
        })
    }

    pub(crate) fn faults(&self, contract: &Contract) -> Vec<String> {
        first_notes(self.violations(contract))
    }
}

/// The first note is the one that says what is wrong.
pub(crate) fn first_notes(violations: Vec<Diagnostic>) -> Vec<String> {
    violations
        .into_iter()
        .map(|it| it.notes[0].clone())
        .collect()
}
