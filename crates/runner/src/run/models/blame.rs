//! Whose fault a model call that went wrong is. The app's back end makes it, so nothing in it names a scenario.

use std::collections::{BTreeSet, HashMap, HashSet};

use greenroom_core::Diagnostic;
use greenroom_gherkin::Pickle;
use greenroom_llm::{Call, Said};
use indexmap::IndexMap;

use crate::plan::Scenario;
use crate::run::world::Alarm;

#[derive(Default)]
pub(super) struct Suspects {
    /// By worker.
    running: IndexMap<usize, Suspect>,
    /// For each text in the steps of a scenario that has ended, the latest such scenario.
    gone: HashMap<Said, String>,
    /// The dialogues of scenarios that have ended, and have answered for their own tool calls.
    pub settled: BTreeSet<String>,
}

struct Suspect {
    name: String,
    dialogues: BTreeSet<String>,
    texts: HashSet<Said>,
    alarm: Alarm,
}

impl Suspects {
    pub(super) fn enter(&mut self, worker: usize, scenario: &Scenario<'_>, alarm: Alarm) {
        let (pickle, path) = (scenario.pick.pickle(), &scenario.pick.file.source.path);
        let suspect = Suspect {
            name: format!("{} ({path}:{})", pickle.name, pickle.line()),
            dialogues: scenario.routine.dialogues.clone(),
            texts: texts(pickle),
            alarm,
        };
        self.running.insert(worker, suspect);
    }

    pub(super) fn leave(&mut self, worker: usize) {
        if let Some(suspect) = self.running.shift_remove(&worker) {
            self.settled.extend(suspect.dialogues);
            let texts = suspect.texts.into_iter();
            self.gone
                .extend(texts.map(|text| (text, suspect.name.clone())));
        }
    }

    /// Raises the alarm of the scenario that caused the call. If none can be told, it gives the error back.
    pub(super) fn accuse(&self, call: &Call, error: Diagnostic) -> Result<(), Diagnostic> {
        let those = |test: &dyn Fn(&Suspect) -> bool| {
            let found: Vec<_> = self.running.values().filter(|it| test(it)).collect();
            Some(found).filter(|found| !found.is_empty())
        };
        let speakers = (call.said.iter()).find_map(|said| those(&|it| it.texts.contains(said)));
        let namers = (call.dialogue.as_ref()).and_then(|id| those(&|it| it.dialogues.contains(id)));
        let earlier = call.said.iter().find_map(|said| self.gone.get(said));
        let suspects = match (speakers, namers, earlier) {
            (Some(speakers), ..) if speakers.len() == 1 => speakers,
            (_, Some(suspects), _) | (Some(suspects), ..) => suspects,
            (None, None, Some(name)) => {
                return Err(error.note(format!(
                    "its message is from a scenario that had already ended: {name}"
                )));
            }
            (None, None, None) => self.running.values().collect(),
        };
        match suspects.as_slice() {
            [] => Err(error),
            [culprit] => {
                culprit.alarm.raise(error);
                Ok(())
            }
            several => {
                let names: Vec<_> = several.iter().map(|it| it.name.as_str()).collect();
                Err(error.note(format!(
                    "one of these scenarios caused it:\n{}",
                    names.join("\n")
                )))
            }
        }
    }
}

/// What a scenario may type or send: its doc strings, its cells, and whatever stands between quotes.
fn texts(pickle: &Pickle) -> HashSet<Said> {
    const QUOTES: [&[char]; 3] = [&['"'], &['\''], &['“', '”']];
    let written = pickle.steps.iter().flat_map(|step| {
        let doc_string = step.doc_string.iter().map(|doc| &*doc.content);
        let cells = step.table.iter().flat_map(|it| it.rows.iter().flatten());
        doc_string
            .chain(cells.map(String::as_str))
            .chain([&*step.text])
    });
    let pieces = written.flat_map(|text| {
        let quoted = QUOTES.iter().flat_map(move |quotes| text.split(*quotes));
        quoted.chain([text])
    });
    pieces.map(Said::of).collect()
}
