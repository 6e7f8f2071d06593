//! Redaction of events. Types are taken apart field by field, so that a new field cannot be forgotten.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use serde_json::Value;

use super::{MASK, Redactor};
use crate::event::{Case, Event, Feature, Kind, Message, Outcome};
use crate::{Diagnostic, Place};

/// The fields of Cucumber Messages that hold what the user wrote.
const WRITTEN_FIELDS: [&str; 5] = ["name", "description", "text", "value", "content"];

impl Redactor {
    /// A redacted copy for a live view, which reads no source, steps, messages, attachments or evidence.
    pub fn brief(&self, event: &Event) -> Event {
        let with = |kind| Event { at: event.at, kind };
        let mut brief = match &event.kind {
            Kind::Planned { cases, .. } => {
                let no_pickle = Message::of(&());
                let cases = cases.iter().map(|case| {
                    let (name, path) = self.name_and_path(case);
                    Case {
                        id: case.id,
                        suite: case.suite.clone(),
                        path,
                        line: case.line,
                        name,
                        tags: Vec::new(),
                        steps: Vec::new(),
                        pickle: no_pickle.clone(),
                    }
                });
                return with(Kind::Planned {
                    features: Vec::new(),
                    cases: cases.collect(),
                });
            }
            Kind::AttemptFinished {
                attempt,
                outcome,
                will_retry,
                ..
            } => with(Kind::AttemptFinished {
                attempt: *attempt,
                outcome: outcome.clone(),
                will_retry: *will_retry,
                attachments: Vec::new(),
                evidence: None,
            }),
            _ => event.clone(),
        };
        self.event(&mut brief);
        brief
    }

    pub fn event(&self, event: &mut Event) {
        match &mut event.kind {
            Kind::Planned { features, cases } => {
                features
                    .iter_mut()
                    .for_each(|feature| self.feature(feature));
                cases.iter_mut().for_each(|case| self.case(case));
            }
            Kind::TaskFinished {
                note: Some(text),
                task: _,
                elapsed: _,
            }
            | Kind::Notice(text) => self.string(text),
            Kind::AttemptFinished {
                outcome,
                evidence,
                attempt: _,
                will_retry: _,
                attachments: _,
            } => {
                if let Outcome::Failed(errors) = outcome {
                    errors.iter_mut().for_each(|error| self.diagnostic(error));
                }
                if let Some(evidence) = evidence {
                    self.evidence(Arc::make_mut(evidence));
                }
            }
            Kind::Problem(problem) => self.diagnostic(problem),
            Kind::TaskStarted(_)
            | Kind::Coverage(_)
            | Kind::TaskFinished { note: None, .. }
            | Kind::Skipped(_)
            | Kind::AttemptStarted {
                attempt: _,
                worker: _,
            }
            | Kind::StepFinished {
                attempt: _,
                index: _,
                elapsed: _,
                passed: _,
            }
            | Kind::Invoked(_)
            | Kind::Sharded(_)
            | Kind::Finished(_) => {}
        }
    }

    pub fn diagnostic(
        &self,
        Diagnostic {
            message,
            place,
            notes,
            suspect: _,
        }: &mut Diagnostic,
    ) {
        self.string(message);
        place.iter_mut().for_each(|place| self.place(place));
        notes.iter_mut().for_each(|note| self.string(note));
    }

    fn place(
        &self,
        Place {
            path: _,
            line: _,
            text,
            marked,
        }: &mut Place,
    ) {
        let found = self.find(text.as_bytes());
        // An end of the mark that lies inside a secret moves to the end of its mask.
        let moved = |at: usize| {
            let earlier = found.iter().filter(|secret| secret.start < at);
            earlier.fold(at, |moved, secret| {
                moved + MASK.len() - (secret.end.min(at) - secret.start)
            })
        };
        *marked = moved(marked.start)..moved(marked.end);
        self.string(text);
    }

    fn feature(
        &self,
        Feature {
            path: _,
            source,
            document,
        }: &mut Feature,
    ) {
        self.string(source);
        self.message(document);
    }

    fn case(&self, case: &mut Case) {
        let masked = self.name_and_path(case);
        let Case {
            id: _,
            suite: _,
            path,
            line: _,
            name,
            tags: _,
            steps,
            pickle,
        } = case;
        (*name, *path) = masked;
        steps.iter_mut().for_each(|step| self.string(step));
        self.message(pickle);
    }

    fn name_and_path(&self, case: &Case) -> (String, String) {
        let (mut name, mut path) = (case.name.clone(), case.path.clone());
        let found = self.find(name.as_bytes());
        // "A wrong password is refused" keeps its name when the password that it types is `wrong`.
        let is_plain_word =
            |secret: Range<usize>| name[secret].bytes().all(|byte| byte.is_ascii_lowercase());
        let is_outline_row = || case.pickle.tree()["astNodeIds"].get(1).is_some();
        // Another runner puts its parameters into names.
        if case.steps.is_empty() {
            self.string(&mut name);
            self.string(&mut path);
        } else if !found.is_empty() && (!found.into_iter().all(is_plain_word) || is_outline_row()) {
            self.string(&mut name);
        }
        (name, path)
    }

    fn message(&self, message: &mut Message) {
        let mut tree = message.tree();
        if self.written_fields(&mut tree) {
            *message = Message::of(&tree);
        }
    }

    /// Says whether any was masked.
    fn written_fields(&self, tree: &mut Value) -> bool {
        match tree {
            Value::Array(items) => items
                .iter_mut()
                .fold(false, |any, item| self.written_fields(item) | any),
            Value::Object(fields) => {
                fields
                    .iter_mut()
                    .fold(false, |any, (key, value)| match value {
                        Value::String(text) if WRITTEN_FIELDS.contains(&key.as_str()) => {
                            let masked = self.text(text);
                            let differs = masked != *text;
                            *text = masked.into_owned();
                            any | differs
                        }
                        other => any | self.written_fields(other),
                    })
            }
            _ => false,
        }
    }

    pub(super) fn string(&self, text: &mut String) {
        if let Cow::Owned(masked) = self.text(text) {
            *text = masked;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::redactor;
    use super::*;
    use crate::Source;
    use crate::event::CaseId;

    #[test]
    fn a_brief_copy_masks_names_as_the_whole_does_and_holds_no_steps() {
        let case = |nodes: &[&str]| Case {
            id: CaseId(0),
            suite: "a".into(),
            path: "a.feature".into(),
            line: 1,
            name: "A wrong password".into(),
            tags: Vec::new(),
            steps: vec!["When I type wrong".into()],
            pickle: Message::of(&serde_json::json!({ "astNodeIds": nodes })),
        };
        let kind = Kind::Planned {
            features: Vec::new(),
            cases: vec![case(&["scenario"]), case(&["outline", "row"])],
        };
        let at = std::time::SystemTime::UNIX_EPOCH;
        let Kind::Planned { cases, .. } = redactor(&["wrong"]).brief(&Event { at, kind }).kind
        else {
            panic!("it is of another kind");
        };
        assert_eq!(cases[0].name, "A wrong password");
        assert_eq!(cases[1].name, "A [redacted] password");
        assert!(cases[0].steps.is_empty() && cases[0].pickle.tree().is_null());
    }

    #[test]
    fn a_mark_stays_on_its_words_when_the_line_is_masked() {
        let place = Source::new("a", "I type \"pw1\" into the field")
            .line(1)
            .narrowed_to("the field");
        let mut diagnostic = Diagnostic::new("no field").at(place);
        redactor(&["pw1"]).diagnostic(&mut diagnostic);
        let place = diagnostic.place.unwrap();
        assert_eq!(place.text, "I type \"[redacted]\" into the field");
        assert_eq!(&place.text[place.marked], "the field");
    }
}
