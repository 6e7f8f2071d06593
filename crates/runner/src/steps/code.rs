//! The project's steps and hooks in TypeScript or JavaScript.

use std::path::PathBuf;

use greenroom_code::{ENDINGS, Phrase, Program, Signature, Trigger, protocol};
use greenroom_core::{Diagnostic, Template, Values};
use greenroom_gherkin::TagExpression;

use super::defined::sentence;
use super::grammar::{Argument, unquoted};
use super::{Call, FOLDER, Meaning, Step, Written, arguments};
use crate::project::Project;
use crate::{files, run};

pub(crate) struct Code {
    pub program: Program,
    pub before: Vec<Hook>,
    pub after: Vec<Hook>,
}

pub(crate) struct Hook {
    tags: TagExpression,
    step: Step,
}

impl Code {
    pub(super) fn load(project: &Project) -> Result<Option<Self>, Vec<Diagnostic>> {
        let files = files::find(&project.root, FOLDER.as_ref(), &ENDINGS)?;
        let is_code = |file: &PathBuf| !file.to_string_lossy().ends_with(".d.ts");
        let files: Vec<_> = files.into_iter().filter(is_code).collect();
        let known = project.environment.variables.iter();
        let env: Vec<_> = known
            .filter_map(|(name, value)| Some((name.clone(), value.literal()?.to_owned())))
            .collect();
        let folder = project.root.join(run::PRIVATE).join("code");
        let Some(program) = Program::load(&project.root, &files, folder, &env)? else {
            return Ok(None);
        };

        let (mut before, mut after) = (Vec::new(), Vec::new());
        for (index, definition) in program.definitions.iter().enumerate() {
            let (hooks, tags) = match &definition.trigger {
                Trigger::Before(tags) => (&mut before, tags),
                Trigger::After(tags) => (&mut after, tags),
                Trigger::Step(_) => continue,
            };
            let place = definition.place.clone();
            hooks.push(Hook {
                tags: (tags.parse()).map_err(|error: Diagnostic| error.at(place.clone()))?,
                step: Step {
                    written: Written::in_code(place),
                    meaning: Meaning::Defined(Call::of_code(index, Vec::new(), Vec::new())),
                    within: None,
                },
            });
        }
        Ok(Some(Self {
            program,
            before,
            after,
        }))
    }

    /// Each with its index among the program's definitions.
    pub(super) fn phrases(&self) -> impl Iterator<Item = (usize, &Phrase)> {
        (0..self.program.definitions.len()).filter_map(|index| Some((index, self.phrase(index)?)))
    }

    pub(crate) fn signature(&self, index: usize) -> &Signature {
        &self.program.definitions[index].signature
    }

    fn phrase(&self, index: usize) -> Option<&Phrase> {
        match &self.program.definitions[index].trigger {
            Trigger::Step(phrase) => Some(&**phrase),
            _ => None,
        }
    }

    pub(super) fn call(&self, index: usize, text: &str) -> Option<Call> {
        let phrase = self.phrase(index)?;
        // A phrase that could start anywhere must not make a step for later run now.
        let puts_off = |text: &str| text.to_lowercase().contains("afterwards");
        if text.get(.."afterwards".len()).is_some_and(puts_off) && !puts_off(&phrase.shown) {
            return None;
        }
        let (short, whole) = (sentence(text), text.trim());
        let spans = phrase.find(short);
        let spans = spans.or_else(|| phrase.find(Some(whole).filter(|whole| *whole != short)?))?;

        let (mut names, mut arguments) = (Vec::new(), Vec::new());
        for (at, span) in spans.into_iter().enumerate() {
            let name = self.signature(index).parameters.get(at).cloned().flatten();
            names.push(name.unwrap_or_else(|| at.to_string()));
            arguments.push(span.map_or(Argument::Word(""), |span| {
                let content =
                    unquoted(&whole[span.clone()]).filter(|_| phrase.kind(at) == "string");
                Argument::Text(Template::parse(content.as_deref().unwrap_or(&whole[span])))
            }));
        }
        Some(Call::of_code(index, names, arguments))
    }

    /// What a function gets from the step that calls it.
    pub(crate) fn input(
        &self,
        index: usize,
        step: &Step,
        values: &Values,
    ) -> Result<protocol::Input, Diagnostic> {
        let arguments = step.arguments().iter().enumerate().map(|(at, argument)| {
            let Argument::Text(template) = argument else {
                return Ok(None);
            };
            let kind = self.phrase(index).map_or("", |it| it.kind(at)).into();
            (template.text(values)).map(|text| Some(protocol::Argument { text, kind }))
        });
        let attached = step.written.attached();
        let doc_string = attached.doc_string.as_ref().map(|it| it.text(values));
        Ok(protocol::Input {
            arguments: arguments.collect::<Result<_, _>>()?,
            doc_string: doc_string.transpose()?,
            table: arguments::rows(attached, values)?,
        })
    }
}

impl Hook {
    /// The steps of those `hooks` that are for a scenario with these tags.
    pub(crate) fn chosen<'h>(hooks: &'h [Self], tags: &[String]) -> Vec<&'h Step> {
        let chosen = hooks.iter().filter(|hook| hook.tags.matches(tags));
        chosen.map(|hook| &hook.step).collect()
    }
}
