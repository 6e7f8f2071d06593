//! What a user's message or a system prompt must be for a dialogue or a turn to apply.

use greenroom_core::template::plain;
use greenroom_core::{Template, Values};
use icu_normalizer::ComposingNormalizerBorrowed;
use regex::Regex;

/// `"text"`, `{ contains = "text" }` or `{ regex = 'text' }`.
#[derive(Debug, Clone)]
pub(crate) struct Matcher {
    kind: Kind,
    pub(crate) template: Template,
    /// With each placeholder standing for its own name.
    pub(crate) unbound: Pattern,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Kind {
    Whole,
    Contains,
    Regex,
}

/// A matcher with its values put in. It applies to [`normalised`] text.
#[derive(Debug, Clone)]
pub(crate) enum Pattern {
    Whole(String),
    Contains(String),
    Regex(Regex),
}

/// Text as a person reads it: composed, without invisible characters, and with white space folded.
pub(crate) fn normalised(text: &str) -> String {
    let visible = text.replace(['\u{200b}', '\u{feff}'], "");
    let composed = ComposingNormalizerBorrowed::new_nfc().normalize(&visible);
    composed.split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Matcher {
    pub(super) fn new(kind: Kind, template: Template) -> Result<Self, String> {
        let names = template.names();
        let own_names = names.map(|name| (name, format!("{{{{{name}}}}}")));
        let unbound = Pattern::new(kind, &template, &own_names.collect())?;
        Ok(Self {
            kind,
            template,
            unbound,
        })
    }

    /// `None` if a value is missing, as when a run leaves out the seed that gives it. Nothing matches then.
    pub(crate) fn bind(&self, values: &Values) -> Option<Pattern> {
        match self.template.literal() {
            Some(_) => Some(self.unbound.clone()),
            None => Pattern::new(self.kind, &self.template, values).ok(),
        }
    }
}

impl Pattern {
    fn new(kind: Kind, template: &Template, values: &Values) -> Result<Self, String> {
        let text = template.render(values, |_, value| match kind {
            Kind::Regex => regex::escape(&normalised(&plain(value))),
            _ => plain(value).into_owned(),
        });
        let text = text.map_err(|error| error.message)?;
        match kind {
            Kind::Whole => Ok(Self::Whole(normalised(&text))),
            _ if normalised(&text).is_empty() => {
                Err("this is empty, so it would match everything".into())
            }
            Kind::Contains => Ok(Self::Contains(normalised(&text))),
            Kind::Regex => Regex::new(&text).map(Self::Regex).map_err(|error| {
                let error = error.to_string();
                let reason = error.rsplit("error: ").next().unwrap_or_default();
                format!("this is not a regex: {reason}")
            }),
        }
    }

    pub(crate) fn text(&self) -> &str {
        match self {
            Self::Whole(text) | Self::Contains(text) => text,
            Self::Regex(regex) => regex.as_str(),
        }
    }

    pub(crate) fn matches(&self, text: &str) -> bool {
        match self {
            Self::Whole(whole) => text == whole,
            Self::Contains(part) => text.contains(part),
            Self::Regex(regex) => regex.is_match(text),
        }
    }

    /// The placeholder of each group, with the group's number: `input.1` and, if it has a name, `input.NAME`.
    pub(crate) fn groups(&self) -> Vec<(String, usize)> {
        let Self::Regex(regex) = self else {
            return Vec::new();
        };
        let groups = regex.capture_names().enumerate().skip(1);
        groups
            .flat_map(|(number, name)| {
                let names = name.map(String::from).into_iter();
                let names = names.chain([number.to_string()]);
                names.map(move |name| (format!("input.{name}"), number))
            })
            .collect()
    }

    /// The value of each of [`Self::groups`]. A group that took no part is empty.
    pub(crate) fn captures<'t>(&self, text: &'t str) -> Vec<(String, &'t str)> {
        let Self::Regex(regex) = self else {
            return Vec::new();
        };
        let found = regex.captures(text);
        let group = |number| Some(found.as_ref()?.get(number)?.as_str());
        let groups = self.groups().into_iter();
        groups
            .map(|(name, number)| (name, group(number).unwrap_or_default()))
            .collect()
    }

    /// Whether some text is sure to match both. Other overlaps show only when such a text arrives.
    pub(super) fn overlaps(&self, other: &Self) -> bool {
        let covers = |wide: &Self, narrow: &Self| match (wide, narrow) {
            (Self::Regex(wide), Self::Regex(narrow)) => wide.as_str() == narrow.as_str(),
            (_, Self::Regex(_)) => false,
            _ => wide.matches(narrow.text()),
        };
        covers(self, other) || covers(other, self)
    }
}
