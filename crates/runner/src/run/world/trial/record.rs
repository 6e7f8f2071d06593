//! What a run with no fault shows of a scenario: what each step does, how long it takes, and what its `When` writes.

use std::collections::BTreeSet;
use std::time::Duration;

use greenroom_browser::RequestKind;
use greenroom_core::Diagnostic;
use greenroom_llm::Mark;
use url::Url;

use super::wire::{Names, Write, is_write};
use crate::run::app::is_same_origin;
use crate::run::world::World;

#[derive(Default)]
pub(in crate::run) struct Record {
    pub(super) steps: Vec<Past>,
    pub(super) names: Names,
    pub writes: Vec<Write>,
    /// The hosts of the writes that were not to the app.
    pub strangers: BTreeSet<String>,
    /// The dialogues that were played meanwhile, which may be other scenarios'.
    pub dialogues: BTreeSet<String>,
    /// Those of them that came to their end after the first `When`.
    pub answered: BTreeSet<String>,
}

/// One of the scenario's own steps, with all that it calls.
#[derive(Default)]
pub(super) struct Past {
    pub is_when: bool,
    pub deed: Deed,
    pub calls_api: bool,
    pub elapsed: Duration,
    /// The names of the values that it set.
    pub remembered: Vec<String>,
}

/// Of several, the greatest counts.
#[derive(Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Deed {
    #[default]
    Looks,
    /// It remembers something of a reply.
    Recalls,
    /// It asks the API, and changes nothing.
    Reads,
    /// It opens an actor's first page.
    Arrives,
    Acts,
}

impl Record {
    /// The steps that leaving out the `When` leaves out.
    ///
    /// One that only gets the scenario to its page, or fetches what it checks, stays if there is a real action to leave
    /// out. Without it any scenario would fail, and that would show nothing.
    pub(in crate::run) fn actions(&self) -> BTreeSet<usize> {
        let acts = |steps: &[Past]| steps.iter().any(|it| it.is_when && it.deed == Deed::Acts);
        let (mut actions, mut has_lost_reply) = (BTreeSet::new(), false);
        for (index, step) in self.steps.iter().enumerate() {
            let is_action = step.is_when
                && match step.deed {
                    Deed::Looks => false,
                    Deed::Recalls => has_lost_reply,
                    Deed::Reads => !acts(&self.steps),
                    Deed::Arrives => !acts(&self.steps[index..]),
                    Deed::Acts => true,
                };
            has_lost_reply = is_action || (has_lost_reply && !step.calls_api);
            actions.extend(is_action.then_some(index));
        }
        actions
    }

    /// Keeps the longer time of each step, and the dialogues of a run that had no other beside it.
    pub(in crate::run) fn learn_from(&mut self, control: Self, was_alone: bool) {
        for (own, other) in self.steps.iter_mut().zip(control.steps) {
            own.elapsed = own.elapsed.max(other.elapsed);
        }
        if was_alone {
            (self.dialogues, self.answered) = (control.dialogues, control.answered);
        }
    }
}

impl World<'_> {
    /// After the last step, and before cleanup. It is empty if the scenario was not being watched.
    pub(in crate::run) async fn take_record(&mut self) -> Result<Record, Diagnostic> {
        let Some(trial) = self.trial.take() else {
            return Ok(Record::default());
        };
        let mut exchanges = trial.api_writes.clone();
        for context in self.contexts.values() {
            let all = context.exchanges().await.into_iter();
            exchanges.extend(all.filter(|it| {
                it.request.kind != RequestKind::Other && trial.was_armed_at(it.started)
            }));
        }
        exchanges.sort_by_key(|it| it.started);
        let harmless = &self.stage.project.config.allow.writes;
        exchanges.retain(|it| {
            is_write(&it.request) && !harmless.has(&it.request.method, &it.request.url)
        });
        let redactor = self.stage.project.secrets.redactor();
        let writes = exchanges.iter().filter_map(|it| Write::of(it, &redactor));
        let (writes, others): (Vec<_>, Vec<_>) =
            writes.partition(|it| it.is_stubbed || self.is_of_the_app(it.url()));
        Ok(Record {
            names: self.names(),
            writes,
            strangers: others
                .iter()
                .map(|it| it.url().origin().ascii_serialization())
                .collect(),
            dialogues: self.dialogues_since(Some(self.model_mark), false).await?,
            answered: self.dialogues_since(trial.first_when, true).await?,
            steps: trial.steps,
        })
    }

    pub(super) async fn dialogues_since(
        &self,
        mark: Option<Mark>,
        must_end: bool,
    ) -> Result<BTreeSet<String>, Diagnostic> {
        let (Some(models), Some(mark)) = (&self.stage.models, mark) else {
            return Ok(BTreeSet::new());
        };
        let calls = models.handle.control.calls_since(mark).await?.into_iter();
        Ok(calls
            .filter(|it| it.ended || !must_end)
            .filter_map(|it| it.dialogue)
            .collect())
    }

    /// A back end that the config does not name is often on another port of the front end's host.
    fn is_of_the_app(&self, url: &Url) -> bool {
        let app = self.stage.app();
        let is_on_the_host_of = |site: &Url| {
            let mut moved = url.clone();
            moved.set_port(site.port()).is_ok() && is_same_origin(site, &moved)
        };
        app.owns(url) || app.base(self.suite_name()).is_some_and(is_on_the_host_of)
    }
}
