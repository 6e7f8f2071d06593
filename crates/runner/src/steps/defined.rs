//! The project's own steps: each scenario in `steps/*.feature` defines the phrase that is its name.
//!
//! Steps in code are listed and looked up together with these.

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use greenroom_core::suggest::by_edits;
use greenroom_core::template::is_name;
use greenroom_core::{Diagnostic, Place, Source, Template};
use greenroom_gherkin::{self as gherkin, Pickle, PickleStep};
use regex::{Captures, Regex, RegexSet};

use super::grammar::{Argument, unquoted};
use super::{Call, Callee, Code, Reader, Step, Written};
use crate::files;
use crate::project::Project;

pub(crate) const FOLDER: &str = "steps";

/// `<name>`, with the quotes that may have been put around it.
static PARAMETER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""<([^<>]+)>"|'<([^<>]+)>'|“<([^<>]+)>”|<([^<>]+)>"#).expect("it is valid")
});
/// A quoted string, or a number or word.
const ARGUMENT: &str = r#"("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|“[^”]*”|[^\s"“”]+?)"#;

#[derive(Default)]
pub(crate) struct Definitions {
    /// Those from steps come first.
    all: Vec<Definition>,
    any: RegexSet,
    pub code: Option<Code>,
}

pub(crate) struct Definition {
    pub phrase: String,
    /// The name of its feature, or the path of its code.
    pub area: String,
    pub place: Place,
    matcher: Matcher,
    pub parameters: Arc<[String]>,
    /// An error here counts only when the definition is used, or checked.
    pub steps: Vec<Result<Step, Diagnostic>>,
}

enum Matcher {
    Steps(Regex),
    /// As [`Callee::Code`].
    Code(usize),
}

impl Definitions {
    pub(crate) fn load(project: &Project) -> Result<Self, Vec<Diagnostic>> {
        let (mut all, mut bodies, mut errors) = (Vec::new(), Vec::new(), Vec::new());
        let folder = project.root.join(FOLDER);
        if !folder.is_dir() {
            return Ok(Self::default());
        }
        for path in files::find(&folder, Path::new(""), &["feature"])? {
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
        let any = RegexSet::new(
            all.iter()
                .filter_map(|definition| match &definition.matcher {
                    Matcher::Steps(regex) => Some(regex.as_str()),
                    Matcher::Code(_) => None,
                }),
        );
        let any = any.map_err(|error| {
            Diagnostic::new(format!("there are too many steps in {FOLDER}/: {error}"))
        })?;
        let code = Code::load(project)?;
        all.extend(code.iter().flat_map(Definition::in_code));
        let mut definitions = Self { all, any, code };
        let mut reader = Reader::default();
        for (index, body) in bodies.into_iter().enumerate() {
            definitions.all[index].steps = body
                .into_iter()
                .map(|written| reader.step(written, &definitions))
                .collect();
        }
        Ok(definitions)
    }

    pub(crate) fn all(&self) -> &[Definition] {
        &self.all
    }

    /// For whoever holds a [`Callee::Code`].
    pub(crate) fn code(&self) -> &Code {
        self.code.as_ref().expect("only code gives such a callee")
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
        if self.all.is_empty() {
            return Ok(None);
        }
        let from_steps = self.any.matches(sentence(text)).into_iter();
        let candidates = from_steps.chain(self.any.len()..self.all.len());
        let mut found: Vec<_> = candidates
            .filter_map(|index| Some((&self.all[index], self.call(index, text)?)))
            .collect();
        if found.len() > 1 {
            let all = found
                .iter()
                .map(|(own, _)| format!("it matches {}", own.shown()));
            return Err(Diagnostic::new(format!("ambiguous step: {}", sentence(text))).notes(all));
        }
        Ok(found.pop().map(|(_, call)| call))
    }

    fn call(&self, index: usize, text: &str) -> Option<Call> {
        let groups = match &self.all[index].matcher {
            Matcher::Steps(regex) => regex.captures(sentence(text))?,
            Matcher::Code(index) => return self.code().call(*index, text),
        };
        let groups = groups.iter().skip(1).flatten();
        Some(Call {
            callee: Callee::Steps(index),
            names: self.all[index].parameters.clone(),
            arguments: groups.map(|group| argument(group.as_str())).collect(),
        })
    }

    /// A note on the project's phrase that this undefined step is a near miss of, if there is one.
    pub(super) fn nearest(&self, text: &str) -> Option<String> {
        static QUOTED: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r#""[^"]*"|“[^”]*”|\d+"#).expect("it is valid"));
        /// A parameter of any kind of phrase.
        static SLOT: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#""?(<[^<>]+>|\{[^{}]*\}|\([^()]*[*+][^()]*\))"?"#).expect("it is valid")
        });
        let said = QUOTED.replace_all(text, "<>");
        let likeness = |own: &Definition| {
            let shape = SLOT.replace_all(own.phrase.trim_matches(['/', '^', '$']), "<>");
            by_edits(&said, &shape)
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
                .map(Matcher::Steps)
                .map_err(|error| refuse(error.to_string()))?,
            phrase: phrase.to_owned(),
            area: pickle.feature.to_string(),
            parameters: parameters.into(),
            place,
            steps: Vec::new(),
        })
    }

    fn in_code(code: &Code) -> impl Iterator<Item = Self> {
        code.phrases().map(|(index, phrase)| {
            let place = code.program.definitions[index].place.clone();
            Self {
                phrase: phrase.shown.clone(),
                area: place.path.clone(),
                place,
                matcher: Matcher::Code(index),
                parameters: code
                    .signature(index)
                    .parameters
                    .iter()
                    .flatten()
                    .cloned()
                    .collect(),
                steps: Vec::new(),
            }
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

/// Without the colon that leads to a table or a doc string.
pub(super) fn sentence(text: &str) -> &str {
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
