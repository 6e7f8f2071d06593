//! Tries a real document: times it, looks for its problems, and checks its own JSON examples against it.

use std::error::Error;
use std::path::PathBuf;
use std::time::Instant;

use greenroom_contract::{Contract, Exchange, Location, Message};
use greenroom_core::{Diagnostic, Source};
use serde_json::Value;
use url::Url;

struct Example {
    method: &'static str,
    url: Url,
    /// `None` for a request's.
    status: Option<u16>,
    body: Vec<u8>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = PathBuf::from(std::env::args().nth(1).ok_or("usage: survey DOCUMENT")?);
    let source = Source::read(&path, path.to_string_lossy())?;
    // Examples are taken from JSON documents only.
    let document = serde_json::from_str(&source.text).unwrap_or(Value::Null);
    let contract = timed("load", || Contract::load(source, Location::File(path)))?;
    let examples = examples(&contract, &document);
    if let Some(first) = examples.first() {
        timed("first exchange", || first.check(&contract));
    }
    let problems = timed("finding its problems", || contract.problems());
    problems.iter().for_each(|problem| println!("{problem}\n"));

    let (mut clean, mut wrong) = (Vec::new(), 0);
    for example in &examples {
        let violations = example.check(&contract);
        // The parameters here are made up, so only faults of the body count.
        let is_of_body = |it: &&Diagnostic| it.notes.iter().any(|note| note.starts_with("body"));
        let of_body: Vec<_> = violations.iter().filter(is_of_body).collect();
        of_body
            .iter()
            .for_each(|violation| println!("{violation}\n"));
        wrong += usize::from(!of_body.is_empty());
        clean.extend(violations.is_empty().then_some(example));
    }
    let started = Instant::now();
    clean
        .iter()
        .for_each(|example| drop(example.check(&contract)));
    let each = started.elapsed().div_f64(clean.len().max(1) as f64);
    let bytes: usize = clean.iter().map(|example| example.body.len()).sum();
    println!(
        "each of {} valid exchanges, {bytes} bytes in all: {each:.1?}",
        clean.len()
    );
    println!(
        "{} operations, {} problems; {} examples, {wrong} against their schema",
        contract.coverage().len(),
        problems.len(),
        examples.len()
    );
    Ok(())
}

fn timed<T>(what: &str, work: impl FnOnce() -> T) -> T {
    let started = Instant::now();
    let result = work();
    println!("{what}: {:.1?}", started.elapsed());
    result
}

fn examples(contract: &Contract, document: &Value) -> Vec<Example> {
    let mut examples = Vec::new();
    for covered in contract.coverage() {
        let key = covered
            .path
            .strip_prefix(contract.prefix())
            .unwrap_or_default();
        let operation = &document["paths"][key][covered.method.to_lowercase()];
        let pieces = covered.path.split('{');
        let pieces: Vec<_> = pieces.filter_map(|it| it.rsplit('}').next()).collect();
        let Ok(url) = Url::parse(&format!("http://localhost{}", pieces.join("1"))) else {
            continue;
        };
        let replies = operation["responses"].as_object().into_iter().flatten();
        let replies = replies.filter_map(|(status, it)| Some((Some(status.parse().ok()?), it)));
        for (status, holder) in replies.chain([(None, &operation["requestBody"])]) {
            let media = &resolved(document, holder)["content"]["application/json"];
            let named = media["examples"].as_object().into_iter().flatten();
            let named = named.filter_map(|(_, it)| resolved(document, it).get("value"));
            examples.extend(named.chain(media.get("example")).map(|value| Example {
                method: covered.method,
                url: url.clone(),
                status,
                body: value.to_string().into_bytes(),
            }));
        }
    }
    examples
}

fn resolved<'v>(document: &'v Value, value: &'v Value) -> &'v Value {
    let pointer = value["$ref"].as_str().and_then(|it| it.strip_prefix('#'));
    pointer.and_then(|it| document.pointer(it)).unwrap_or(value)
}

impl Example {
    fn check(&self, contract: &Contract) -> Vec<Diagnostic> {
        let headers = &[("content-type".to_owned(), "application/json".to_owned())];
        let own = Message {
            headers,
            body: Some(&self.body),
        };
        let unknown = Message {
            headers,
            body: None,
        };
        contract.check(&Exchange {
            method: self.method,
            url: &self.url,
            request: if self.status.is_some() { unknown } else { own },
            response: self.status.map(|status| (status, own)),
        })
    }
}
