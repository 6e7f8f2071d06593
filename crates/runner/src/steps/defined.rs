//! The project's own steps: each scenario in `steps/*.feature` defines the phrase that is its name.

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use greenroom_core::template::is_name;
use greenroom_core::{Diagnostic, Place, Source, Template, Values};
use greenroom_gherkin::{self as gherkin, Pickle, PickleStep};
use regex::{Captures, Regex, RegexSet};
use serde_json::Value;

use super::grammar::{Argument, unquoted};
use super::written::Attached;
use super::{Step, Written};
use crate::files;
use crate::project::Project;

pub(crate) const FOLDER: &str = "steps";
/// The placeholders for what stands under the calling step.
pub(super) const DOC_STRING: &str = "docstring";
pub(super) const TABLE: &str = "table";

/// `<name>`, with the quotes that may have been put around it.
static PARAMETER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""<([^<>]+)>"|'<([^<>]+)>'|“<([^<>]+)>”|<([^<>]+)>"#).expect("it is valid")
});
/// A quoted string, or a number or word.
const ARGUMENT: &str = r#"("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|“[^”]*”|[^\s"“”]+?)"#;

#[derive(Default)]
pub(crate) struct Definitions {
    all: Vec<Definition>,
    any: RegexSet,
}

pub(crate) struct Definition {
    pub phrase: String,
    /// The name of its feature.
    pub area: String,
    pub place: Place,
    matcher: Regex,
    parameters: Arc<[String]>,
    /// An error here counts only when the definition is used, or checked.
    pub steps: Vec<Result<Step, Diagnostic>>,
}

/// A use of a definition.
pub(crate) struct Call {
    pub index: usize,
    names: Arc<[String]>,
    pub(super) arguments: Vec<Argument>,
}

impl Definitions {
    pub(crate) fn load(project: &Project) -> Result<Self, Vec<Diagnostic>> {
        let (mut all, mut bodies, mut errors) = (Vec::new(), Vec::new(), Vec::new());
        let folder = project.root.join(FOLDER);
        let paths = if folder.is_dir() {
            files::find(&folder, Path::new(""), &["feature"])?
        } else {
            Vec::new()
        };
        for path in paths {
            let source = Arc::new(Source::read(&path, project.shown(&path))?);
            let mut ids = gherkin::Ids::default();
            let document = gherkin::parse(&source, &mut ids)?;
            errors.extend(gherkin::check(&document, &source));
            for pickle in gherkin::compile(&document, &mut ids) {
                let definition = Definition::new(&pickle, &source)?;
                let body = pickle
                    .steps
                    .iter()
                    .map(|step| Written::in_feature(&definition.with_placeholders(step), &source));
                bodies.push(body.collect::<Vec<_>>());
                all.push(definition);
            }
        }
        if !errors.is_empty() {
            return Err(errors);
        }
        let any = RegexSet::new(all.iter().map(|definition| definition.matcher.as_str()));
        let any = any.map_err(|error| {
            Diagnostic::new(format!("there are too many steps in {FOLDER}/: {error}"))
        })?;
        let mut definitions = Self { all, any };
        for (index, body) in bodies.into_iter().enumerate() {
            definitions.all[index].steps = body
                .into_iter()
                .map(|written| Step::parse(written, &definitions))
                .collect();
        }
        Ok(definitions)
    }

    pub(crate) fn all(&self) -> &[Definition] {
        &self.all
    }

    /// What is wrong with any of them, used or not.
    pub(crate) fn mistakes(&self) -> Vec<Diagnostic> {
        let mut mistakes = Vec::new();
        for (index, definition) in self.all.iter().enumerate() {
            mistakes.extend(
                definition
                    .steps
                    .iter()
                    .filter_map(|step| step.as_ref().err().cloned()),
            );
            let (mut reached, mut open) = (HashSet::new(), definition.calls().collect::<Vec<_>>());
            while let Some(next) = open.pop() {
                open.extend(
                    reached
                        .insert(next)
                        .then(|| self.all[next].calls())
                        .into_iter()
                        .flatten(),
                );
            }
            mistakes.extend(
                reached
                    .contains(&index)
                    .then(|| definition.cycle().at(definition.place.clone())),
            );
        }
        mistakes
    }

    pub(super) fn find(&self, text: &str) -> Result<Option<Call>, Diagnostic> {
        let text = sentence(text);
        match self.any.matches(text).iter().collect::<Vec<_>>().as_slice() {
            [] => Ok(None),
            &[index] => {
                let Definition {
                    matcher,
                    parameters,
                    ..
                } = &self.all[index];
                let groups = matcher
                    .captures(text)
                    .into_iter()
                    .flat_map(|found| found.iter().skip(1).flatten().collect::<Vec<_>>());
                let arguments = groups.map(|group| argument(group.as_str())).collect();
                Ok(Some(Call {
                    index,
                    names: parameters.clone(),
                    arguments,
                }))
            }
            several => Err(Diagnostic::new(format!("ambiguous step: {text}")).notes(
                several
                    .iter()
                    .map(|&index| format!("it matches {}", self.all[index].shown())),
            )),
        }
    }

    /// A note on the project's phrase that this undefined step is a near miss of, if there is one.
    pub(super) fn nearest(&self, text: &str) -> Option<String> {
        static QUOTED: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r#""[^"]*"|“[^”]*”|\d+"#).expect("it is valid"));
        let said = QUOTED.replace_all(text, "<>");
        let likeness = |own: &Definition| {
            strsim::normalized_damerau_levenshtein(&said, &PARAMETER.replace_all(&own.phrase, "<>"))
        };
        let best = self
            .all
            .iter()
            .map(|own| (likeness(own), own))
            .max_by(|a, b| a.0.total_cmp(&b.0));
        best.filter(|(likeness, _)| *likeness >= 0.7)
            .map(|(_, own)| format!("nearest: {}", own.shown()))
    }
}

impl Definition {
    fn new(pickle: &Pickle, source: &Source) -> Result<Self, Diagnostic> {
        let (phrase, place) = (sentence(&pickle.name), source.line(pickle.line()));
        let refuse = |message: String| Diagnostic::new(message).at(place.clone());
        let parameters: Vec<_> = PARAMETER
            .captures_iter(phrase)
            .map(|found| parameter(&found))
            .collect();
        for (at, name) in parameters.iter().enumerate() {
            if !is_name(name) || parameters[..at].contains(name) {
                return Err(refuse(format!("<{name}> cannot be a parameter here"))
                    .note("give each its own name, of letters and digits"));
            }
        }
        let literals: Vec<_> = PARAMETER.split(phrase).collect();
        if literals.concat().trim().is_empty() {
            return Err(refuse(
                "a defined step needs a name with words of its own".into(),
            ));
        }
        let loose = |literal: &&str| {
            let words: Vec<_> = literal
                .split(char::is_whitespace)
                .map(regex::escape)
                .collect();
            words.join(r"\s+").replace(r"\s+\s+", r"\s+")
        };
        let pattern = literals
            .iter()
            .map(loose)
            .collect::<Vec<_>>()
            .join(ARGUMENT);
        Ok(Self {
            matcher: Regex::new(&format!("^{pattern}$"))
                .map_err(|error| refuse(error.to_string()))?,
            phrase: phrase.to_owned(),
            area: pickle.feature.to_string(),
            parameters: parameters.into(),
            place,
            steps: Vec::new(),
        })
    }

    /// `<name>` in its steps means `{{name}}`.
    fn with_placeholders(&self, step: &PickleStep) -> PickleStep {
        let rewrite = |text: &str| {
            let replaced = PARAMETER.replace_all(text, |found: &Captures| match parameter(found) {
                name if self.parameters.contains(&name) => found[0].replace(
                    &format!("<{}>", written_name(found)),
                    &format!("{{{{{name}}}}}"),
                ),
                _ => found[0].to_owned(),
            });
            replaced.into_owned()
        };
        let mut step = step.clone();
        step.text = rewrite(&step.text).into();
        step.doc_string
            .iter_mut()
            .for_each(|doc| doc.content = rewrite(&doc.content).into());
        step.table
            .iter_mut()
            .flat_map(|table| table.rows.iter_mut().flatten())
            .for_each(|cell| *cell = rewrite(cell));
        step
    }

    /// The definitions that its steps use.
    fn calls(&self) -> impl Iterator<Item = usize> {
        self.steps.iter().flatten().filter_map(Step::called)
    }

    pub(crate) fn cycle(&self) -> Diagnostic {
        Diagnostic::new(format!("a cycle: `{}` is defined from itself", self.phrase))
    }

    pub(crate) fn shown(&self) -> String {
        format!("{}  ({}:{})", self.phrase, self.place.path, self.place.line)
    }
}

impl Call {
    pub(super) fn parameters(
        &self,
        attached: &Attached,
        values: &Values,
    ) -> Result<Vec<(String, Value)>, Diagnostic> {
        let mut parameters = Vec::new();
        for (name, argument) in self.names.iter().zip(&self.arguments) {
            let value = match argument {
                Argument::Number(number) => number.text(values)?.parse().unwrap_or_default(),
                other => other.templates()[0].value(values)?,
            };
            parameters.push((name.clone(), value));
        }
        if let Some(doc_string) = &attached.doc_string {
            parameters.push((DOC_STRING.into(), doc_string.text(values)?.into()));
            // It may be handed on to a step that reads it as JSON, where its own values have to be escaped.
            parameters.push((
                format!("{DOC_STRING}.json"),
                doc_string.json(values)?.into(),
            ));
        }
        if let Some(rows) = super::arguments::rows(attached, values)? {
            let pairs = rows
                .iter()
                .filter(|row| row.len() == 2)
                .map(|row| (row[0].replace(' ', "_"), row[1].clone()));
            let named: Vec<_> = pairs
                .map(|(key, value)| (format!("{TABLE}.{key}"), value.into()))
                .collect();
            parameters.push((TABLE.into(), rows.into()));
            parameters.extend(named);
        }
        Ok(parameters)
    }
}

/// Without the colon that leads to a table or a doc string.
fn sentence(text: &str) -> &str {
    text.trim().trim_end_matches([':', '：']).trim_end()
}

fn written_name<'a>(found: &Captures<'a>) -> &'a str {
    found
        .iter()
        .skip(1)
        .flatten()
        .next()
        .map_or("", |name| name.as_str())
}

fn parameter(found: &Captures) -> String {
    written_name(found).trim().replace(' ', "_")
}

/// `007` and `1.50` stay words, since as numbers they would lose a digit.
fn argument(written: &str) -> Argument {
    match unquoted(written) {
        Some(text) => Argument::Text(Template::parse(&text)),
        None if written
            .parse::<serde_json::Number>()
            .is_ok_and(|number| number.to_string() == written) =>
        {
            Argument::Number(Template::verbatim(written))
        }
        None => Argument::Text(Template::parse(written)),
    }
}
