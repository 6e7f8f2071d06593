//! JSON or YAML text to a value, and the version of OpenAPI that it is written in.

use greenroom_core::{Diagnostic, Source};
use serde_json::Value;

use super::{Version, place};

/// Far above any real document, and still an end to one whose aliases multiply.
const MOST_YAML_EVENTS: usize = 20_000_000;

pub(super) fn value(source: &Source) -> Result<Value, Diagnostic> {
    match source.text.trim_start().chars().next() {
        Some('{') => serde_json::from_str(&source.text)
            .map_err(|error| unreadable(source, "JSON", error.to_string(), Some(error.line()))),
        Some('<') => {
            Err(not_openapi(source)
                .note("it is HTML or XML; name the JSON or YAML document itself"))
        }
        _ => yaml(source),
    }
}

fn yaml(source: &Source) -> Result<Value, Diagnostic> {
    // OpenAPI asks for YAML 1.2, in which `no`, `on` and `1_000` are strings.
    let options = serde_saphyr::options! {
        strict_booleans: true,
        allow_numeric_underscores: false,
        with_snippet: false,
        emit_comments: false,
        budget: serde_saphyr::budget! {
            max_events: MOST_YAML_EVENTS,
            max_nodes: MOST_YAML_EVENTS,
            enforce_alias_anchor_ratio: false,
        },
    };
    serde_saphyr::from_str_with_options(&source.text, options).map_err(|error| {
        let line = error.location().map(|location| location.line() as usize);
        let cause = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
        unreadable(source, "YAML", cause, line).notes(odd_space(source))
    })
}

/// Text that is pasted from a web page may have such a space as indentation or after a colon, where YAML reads it as a letter.
fn odd_space(source: &Source) -> Option<String> {
    let is_odd = |c: char| c.is_whitespace() && !c.is_ascii();
    let index = source.text.lines().position(|line| {
        let value = line.split_once(':').map_or("", |(_, value)| value);
        line.trim_start_matches(' ').starts_with(is_odd) || value.starts_with(is_odd)
    })?;
    Some(format!(
        "line {} has a no-break or wide space; type a plain one",
        index + 1
    ))
}

fn unreadable(source: &Source, format: &str, cause: String, line: Option<usize>) -> Diagnostic {
    let problem = Diagnostic::new(format!("{} is not valid {format}", source.path));
    place::at(problem.note(cause), line.map(|line| source.line(line)))
}

fn not_openapi(source: &Source) -> Diagnostic {
    Diagnostic::new(format!("{} is not an OpenAPI document", source.path))
}

pub(super) fn version(source: &Source, root: &Value) -> Result<Version, Diagnostic> {
    let unsupported = |what: &str| {
        let path = &source.path;
        Diagnostic::new(format!(
            "{path} is {what}, and only OpenAPI 3.0 and 3.1 are supported"
        ))
    };
    let version = match root.get("openapi") {
        Some(Value::String(version)) => version.clone(),
        Some(number) => number.to_string(),
        None if root.get("swagger").is_some() => {
            return Err(unsupported("Swagger 2.0")
                .note("convert it, for example with `npx swagger2openapi`"));
        }
        None => {
            return Err(
                not_openapi(source).note("it has no `openapi` field, such as `openapi: 3.1.0`")
            );
        }
    };
    match version.split('.').take(2).collect::<Vec<_>>()[..] {
        ["3", "0"] => Ok(Version::V3_0),
        ["3", "1"] => Ok(Version::V3_1),
        _ => Err(unsupported(&format!("OpenAPI {version}"))),
    }
}
