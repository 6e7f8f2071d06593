//! A scenario under `prove`: it is watched, and one fault may be done to its `When`.
//!
//! What counts is the keyword of the scenario's own step. All that the step calls, in Gherkin or in code, goes with it.

mod record;
mod steps;
mod wire;

use std::collections::{BTreeSet, HashSet};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use greenroom_browser::{Exchange, Request, Response};
use greenroom_core::Values;
use greenroom_gherkin::StepType;
use greenroom_llm::Mark;
use greenroom_proof::prove::Harm;

pub(in crate::run) use self::record::Record;
use self::record::{Deed, Past};
pub(in crate::run) use self::wire::Aim;
use self::wire::{Wire, is_write};

/// A shortened wait is so many times what the step took with no fault, and a margin.
const SLACK: u32 = 3;

#[derive(Clone)]
pub(in crate::run) enum Sabotage {
    LeaveOut(BTreeSet<usize>),
    Requests(Harm, Aim),
    /// Of this dialogue.
    Answer(String),
}

#[derive(Default)]
pub(in crate::run) struct Trial<'a> {
    sabotage: Option<Sabotage>,
    green: Option<&'a Record>,
    is_hasty: bool,
    tap: Arc<Tap>,
    /// Of the scenario's step that is under way. `None` in hooks and cleanup.
    kind: Option<StepType>,
    /// Of the latest step that has one: `*` goes on as the step before it.
    last_kind: Option<StepType>,
    steps: Vec<Past>,
    /// The model mock's log when the first `When` began.
    first_when: Option<Mark>,
    /// When the page's requests began to be the `When`'s, when they ceased to be, and so on.
    turns: Vec<SystemTime>,
    api_writes: Vec<Exchange>,
    /// The actors who have opened a page.
    arrived: HashSet<Option<String>>,
    /// Of the operation that is under way.
    patience: Option<Duration>,
    /// What had been remembered before the fault.
    sound: Values,
}

/// The part of a trial that the browser holds too.
#[derive(Default)]
pub(super) struct Tap {
    /// Whether the latest action in the browser was a `When`'s.
    is_armed: AtomicBool,
    wire: Mutex<Wire>,
}

impl Tap {
    pub(super) fn answer_page(&self, request: &Request) -> Option<Response> {
        self.wire().answer(request, self.is_armed.load(Relaxed))
    }

    fn wire(&self) -> MutexGuard<'_, Wire> {
        self.wire.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<'a> Trial<'a> {
    /// With no sabotage, it is a control. `is_hasty` shortens the waits.
    pub(in crate::run) fn new(
        green: &'a Record,
        sabotage: Option<Sabotage>,
        is_hasty: bool,
    ) -> Self {
        let trial = Self::default();
        *trial.tap.wire() = Wire {
            harm: match &sabotage {
                Some(Sabotage::Requests(harm, aim)) => Some((*harm, aim.clone())),
                _ => None,
            },
            writes: green.writes.iter().map(|it| (it.clone(), false)).collect(),
            green_names: green.names.clone(),
            ..Wire::default()
        };
        Self {
            sabotage,
            green: Some(green),
            is_hasty,
            ..trial
        }
    }

    pub(super) fn tap(&self) -> Arc<Tap> {
        self.tap.clone()
    }

    pub(super) fn shortened(&self, wait: Duration) -> Duration {
        self.patience.map_or(wait, |patience| patience.min(wait))
    }

    pub(in crate::run) fn has_struck(&self) -> bool {
        self.tap.wire().has_struck
    }

    /// Whether a step may fail only because a reply was empty.
    pub(in crate::run) fn is_in_doubt(&self) -> bool {
        self.tap.wire().is_hollow
    }

    /// The reply that an API step gets in place of the app's.
    pub(super) fn answer_step(&mut self, request: &Request) -> Option<Response> {
        self.note(if is_write(request) {
            Deed::Acts
        } else {
            Deed::Reads
        });
        self.tap.wire().answer(request, self.is_in_when())
    }

    pub(super) fn note_exchange(&mut self, exchange: &Exchange) {
        if self.is_in_when() && is_write(&exchange.request) {
            self.api_writes.push(exchange.clone());
        }
    }

    /// While no write has reached the app, an id that was remembered since the fault is not of anything that this run
    /// has made. It may be of someone else's data, so a cleanup is not given it.
    pub(super) fn withhold_phantoms(&self, remembered: &Values, values: &mut Values) {
        let wire = self.tap.wire();
        if wire.has_struck && !wire.has_delivered {
            changed(&self.sound, remembered).for_each(|name| _ = values.take(name));
        }
    }

    fn is_in_when(&self) -> bool {
        self.kind == Some(StepType::Action)
    }

    fn was_armed_at(&self, time: SystemTime) -> bool {
        self.turns.partition_point(|turn| *turn <= time) % 2 == 1
    }

    fn note(&mut self, deed: Deed) {
        if let Some(step) = self.steps.last_mut().filter(|_| self.kind.is_some()) {
            step.deed = step.deed.max(deed);
            step.calls_api |= deed == Deed::Reads;
        }
    }

    /// Fixtures keep their full waits.
    fn hurry(&mut self, margin: Option<Duration>) {
        let applies = self.is_hasty
            && self.first_when.is_some()
            && self.kind.is_some_and(|it| it != StepType::Context);
        let past = self
            .green
            .and_then(|green| green.steps.get(self.steps.len().checked_sub(1)?));
        self.patience = past
            .zip(margin)
            .filter(|_| applies)
            .map(|(past, margin)| past.elapsed * SLACK + margin);
    }
}

fn changed<'v>(old: &'v Values, new: &'v Values) -> impl Iterator<Item = &'v str> {
    let pairs = new
        .iter()
        .filter(|(name, value)| old.get(name) != Some(value));
    pairs.map(|(name, _)| name)
}
