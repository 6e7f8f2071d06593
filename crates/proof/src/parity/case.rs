//! One input, which goes through every route.

use std::path::Path;

use greenroom_core::{Diagnostic, Template, Values};
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;
use toml::Spanned;

use super::written::Steps;
use crate::text::pattern;

/// In bytes.
const LONGEST_INPUT: usize = 64 << 20;
const REPEATED: &str = "{{repeated}}";

pattern!(
    /// How it starts. Two braces open a placeholder.
    JSON,
    r"^\s*(?:\[|\{[^{])"
);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub(super) name: Spanned<String>,
    pub axis: Axis,
    #[serde(default)]
    pub setup: Steps,
    input: Option<Spanned<String>>,
    pub(super) file: Option<Spanned<String>>,
    repeat: Option<Repeat>,
    #[serde(default)]
    pub values: IndexMap<String, Value>,
    /// From `input` and `repeat`, or from `file`.
    #[serde(skip)]
    pub content: Option<Template>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Repeat {
    text: String,
    times: usize,
    #[serde(default)]
    between: String,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Axis {
    Validation,
    Classification,
    #[serde(alias = "resource-bounds", alias = "resource bounds")]
    Bounds,
    Order,
}

impl Case {
    pub fn name(&self) -> &str {
        self.name.get_ref()
    }

    /// Such as `.json`, since a command may go by it.
    pub fn file_ending(&self) -> String {
        let own = self
            .file
            .as_ref()
            .and_then(|it| Path::new(it.get_ref()).extension());
        let is_json = self
            .content
            .as_ref()
            .is_some_and(|it| JSON.is_match(&it.to_string()));
        let usual = if is_json { "json" } else { "txt" };
        format!(".{}", own.map_or(usual.into(), |it| it.to_string_lossy()))
    }

    /// Its input with these values in it, escaped if it is JSON.
    pub fn input(&self, values: &Values) -> Result<Option<String>, Diagnostic> {
        let filled = |content: &Template| match JSON.is_match(&content.to_string()) {
            true => content.json(values),
            false => content.text(values),
        };
        self.content.as_ref().map(filled).transpose()
    }

    pub(super) fn load(&self, root: &Path) -> Result<Option<Template>, Diagnostic> {
        match (&self.input, &self.file, &self.repeat) {
            (None, None, None) => Ok(None),
            (None, Some(file), None) => {
                let path = root.join(file.get_ref());
                if path
                    .metadata()
                    .is_ok_and(|it| it.len() > LONGEST_INPUT as u64)
                {
                    return Err(too_long());
                }
                // As it is, since a BOM may be the very thing that the case is about.
                let text = std::fs::read_to_string(path)
                    .map_err(|error| Diagnostic::new(format!("cannot read {file}: {error}")))?;
                Ok(Some(Template::verbatim(&text)))
            }
            (Some(input), None, repeat) => {
                let mut text = input.get_ref().replace("\r\n", "\n");
                if let Some(repeat) = repeat {
                    text = repeat.fill(&text)?;
                }
                let mut content = Template::parse(&text);
                content.span = input.span();
                Ok(Some(content))
            }
            _ => Err(Diagnostic::new(
                "a case has either `file`, or `input` with or without `repeat`",
            )),
        }
    }
}

impl Repeat {
    fn fill(&self, input: &str) -> Result<String, Diagnostic> {
        let uses = input.matches(REPEATED).count();
        if uses == 0 {
            return Err(Diagnostic::new(format!("the `input` has no {REPEATED}")));
        }
        let each = (self.text.len() + self.between.len()).max(1) * uses;
        if each.saturating_mul(self.times) > LONGEST_INPUT {
            return Err(too_long());
        }
        let mut all = String::new();
        for number in 1..=self.times {
            all += if number > 1 { &self.between } else { "" };
            all += &self.text.replace("{{n}}", &number.to_string());
        }
        Ok(input.replace(REPEATED, &all))
    }
}

fn too_long() -> Diagnostic {
    Diagnostic::new(format!("an input may have {} MB", LONGEST_INPUT >> 20))
}

impl Axis {
    pub(super) const ALL: [Self; 4] = [
        Self::Validation,
        Self::Classification,
        Self::Bounds,
        Self::Order,
    ];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Validation => "validation",
            Self::Classification => "classification",
            Self::Bounds => "bounds",
            Self::Order => "order",
        }
    }
}
