//! TOML into types, with errors said for people.

use std::str::FromStr;

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};

use crate::suggest::did_you_mean;
use crate::{Diagnostic, Source};

/// A string that is parsed as it is read, so that its error has the string's place.
#[derive(Clone)]
pub struct Parsed<T>(pub T);

impl<'de, T: FromStr<Err = Diagnostic>> Deserialize<'de> for Parsed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let parsed = String::deserialize(deserializer)?.parse();
        parsed
            .map(Self)
            .map_err(|error: Diagnostic| D::Error::custom(error.message))
    }
}

pub fn parse<T: DeserializeOwned>(source: &Source) -> Result<T, Diagnostic> {
    toml::from_str(&source.text).map_err(|error| {
        let diagnostic = reworded(error.message());
        let Some(span) = error.span() else {
            return diagnostic.note(format!("in {}", source.path));
        };
        let place = source.place(span);
        let cause = match place.text[place.marked.start..].chars().next() {
            Some('“' | '”' | '‘' | '’') => Some("TOML needs straight quotes: \" or '"),
            Some(c) if c.is_whitespace() && !c.is_ascii() => {
                Some("this is a no-break or wide space; type a plain one")
            }
            _ => None,
        };
        diagnostic.at(place).notes(cause.map(String::from))
    })
}

/// Serde speaks of fields, variants and sequences; a user wrote keys, values and lists.
fn reworded(message: &str) -> Diagnostic {
    for (serde_says, we_say) in [
        ("unknown field", "unknown key"),
        ("unknown variant", "unknown value"),
    ] {
        if message.starts_with(serde_says) {
            let mut quoted = message.split('`').skip(1).step_by(2);
            let word = quoted.next().unwrap_or_default();
            return Diagnostic::new(format!("{we_say} `{word}`")).notes(did_you_mean(word, quoted));
        }
    }
    let message = match message.split_once("expected struct") {
        Some((found, _)) => format!("{found}expected a table"),
        None => message.to_owned(),
    };
    Diagnostic::new(
        message
            .replace("missing field", "missing key")
            .replace(
                "expected a sequence",
                "expected a list, as in [\"a\", \"b\"]",
            )
            .replace("invalid type: sequence", "invalid type: list")
            .replace("invalid type: map", "invalid type: table")
            .replace("expected a map", "expected a table")
            .replace("usize", "whole number"),
    )
}
