//! One way to the mutation, and how its refusals are told apart.

use std::collections::BTreeMap;

use greenroom_core::toml::Parsed;
use greenroom_core::{Diagnostic, Template};
use regex::Regex;
use serde::Deserialize;
use serde_json_path::JsonPath;
use toml::Spanned;

use super::written::Steps;

const METHODS: [&str; 5] = ["POST", "PUT", "PATCH", "DELETE", "GET"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Route {
    pub(super) http: Option<Spanned<String>>,
    body: Option<Template>,
    content_type: Option<String>,
    pub(super) command: Option<Template>,
    #[serde(default)]
    pub steps: Steps,
    #[serde(default)]
    pub refusal: Steps,
    class: Option<Parsed<Finder>>,
    #[serde(default)]
    classes: BTreeMap<String, String>,
}

pub enum Way<'a> {
    Http {
        method: &'static str,
        url: Template,
        /// `None` is the case's input.
        body: Option<&'a Template>,
        media_type: &'a str,
    },
    Command(&'a Template),
    Steps,
}

/// Finds the class in the text of a refusal.
enum Finder {
    Path(JsonPath),
    Pattern(Regex),
}

impl Route {
    pub fn way(&self) -> Way<'_> {
        match (self.request(), &self.command) {
            (Some((method, url)), _) => Way::Http {
                method,
                url,
                body: self.body.as_ref(),
                media_type: self.content_type.as_deref().unwrap_or("application/json"),
            },
            (None, Some(command)) => Way::Command(command),
            (None, None) => Way::Steps,
        }
    }

    fn request(&self) -> Option<(&'static str, Template)> {
        let written = self.http.as_ref()?;
        let (method, url) = written.get_ref().trim().split_once(char::is_whitespace)?;
        let mut url = Template::parse(url.trim());
        url.span = written.span();
        Some((
            METHODS
                .into_iter()
                .find(|it| it.eq_ignore_ascii_case(method))?,
            url,
        ))
    }

    pub(super) fn mistake(&self) -> Option<&'static str> {
        let ways = [
            self.http.is_some(),
            self.command.is_some(),
            !self.steps.is_empty(),
        ];
        let has_body = self.body.is_some() || self.content_type.is_some();
        Some(match ways {
            [true, false, false] if self.request().is_none() => {
                "`http` is a method and a path, as in \"POST /api/pages\""
            }
            [false, ..] if has_body => "`body` and `content_type` go with `http`",
            [.., false] if !self.refusal.is_empty() => "`refusal` goes with `steps`",
            _ if ways.iter().filter(|way| **way).count() == 1 => return None,
            _ => "a route has one of `http`, `command` and `steps`",
        })
    }

    pub(super) fn has_classes(&self) -> bool {
        self.class.is_some() || !self.classes.is_empty()
    }

    /// `None` if the refusal has none that `class` can find.
    pub(super) fn class_of(&self, code: Option<i32>, text: &str) -> Option<String> {
        let own = match &self.class {
            None => code.map_or(text.trim().into(), |code| code.to_string()),
            Some(Parsed(Finder::Pattern(pattern))) => pattern
                .captures(text)?
                .iter()
                .flatten()
                .take(2)
                .last()?
                .as_str()
                .into(),
            Some(Parsed(Finder::Path(path))) => {
                let body = serde_json::from_str(text).ok()?;
                greenroom_core::template::plain(path.query(&body).first()?).into_owned()
            }
        };
        Some(self.classes.get(&own).cloned().unwrap_or(own))
    }
}

impl std::str::FromStr for Finder {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        let parsed = match text.starts_with('$') {
            true => JsonPath::parse(text).map(Self::Path).ok(),
            false => Regex::new(&format!("(?m){text}")).map(Self::Pattern).ok(),
        };
        parsed.ok_or_else(|| Diagnostic::new("this is neither a JSONPath nor a regular expression"))
    }
}
