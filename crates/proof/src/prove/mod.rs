//! `greenroom prove`: what a scenario did under each fault, and what that says of it. The runner causes the faults.

mod remarks;
pub mod report;

use std::fmt;
use std::time::Duration;

use greenroom_core::redact::Redactor;
use greenroom_core::{Diagnostic, Place};

pub use self::remarks::{Declared, Remarks};
use crate::text::count;

/// What becomes of a request.
#[derive(Clone, Copy, PartialEq)]
pub enum Harm {
    /// It is acknowledged as in the green run, and never delivered.
    Drop,
    /// It is answered with 500.
    Fail,
}

/// Requests are named as in `PUT /api/pages/*`.
#[derive(Clone)]
pub enum Fault {
    WhenLeftOut,
    AllDropped(Vec<String>),
    Declared(Declared),
    Write(Harm, String),
    /// Of the dialogue with this id.
    WrongAnswer(String),
}

pub enum Outcome {
    /// One of the scenario's own steps failed.
    Noticed {
        step: Place,
        error: String,
    },
    Slept,
    /// The fault never happened, for this reason.
    Missed(String),
}

pub struct Trial {
    pub fault: Fault,
    pub outcome: Outcome,
}

/// All that was found out about one scenario.
pub struct Proof {
    pub suite: String,
    pub name: String,
    pub place: Place,
    pub remarks: Remarks,
    /// Why no fault was tried.
    pub obstacle: Option<Obstacle>,
    pub trials: Vec<Trial>,
    /// What limits the proof, and changes no verdict.
    pub notes: Vec<String>,
    pub elapsed: Duration,
}

pub enum Obstacle {
    NoWhen,
    /// With the error of its run with no fault.
    ControlFailed(String),
}

struct Finding {
    rule: &'static str,
    error: Diagnostic,
    /// The reason of its waiver.
    excuse: Option<String>,
}

const NO_WHEN: &str = "no-when";
const WHEN_IGNORED: &str = "when-ignored";
const WRITES_IGNORED: &str = "writes-ignored";
const FAULT_IGNORED: &str = "fault-ignored";
const UNPROVEN: &str = "unproven";

/// With its `When` left out or its writes dropped, a scenario may be looking at what its green run has left.
const LEFTOVERS: &str =
    "if it finds data that an earlier run has left, give that a {{unique.name}}";

impl Proof {
    pub fn redacted(mut self, redactor: &Redactor) -> Self {
        let mut texts = vec![&mut self.name];
        let mut places = vec![&mut self.place];
        texts.extend(&mut self.notes);
        texts.extend(self.remarks.reasons());
        if let Some(Obstacle::ControlFailed(error)) = &mut self.obstacle {
            texts.push(error);
        }
        for Trial { fault, outcome } in &mut self.trials {
            match fault {
                Fault::AllDropped(requests) => texts.extend(requests),
                Fault::Write(_, text) | Fault::WrongAnswer(text) => texts.push(text),
                Fault::Declared(declared) => {
                    texts.push(&mut declared.requests);
                    places.push(&mut declared.place);
                }
                Fault::WhenLeftOut => {}
            }
            match outcome {
                Outcome::Noticed { step, error } => {
                    places.push(step);
                    texts.push(error);
                }
                Outcome::Missed(why) => texts.push(why),
                Outcome::Slept => {}
            }
        }
        for text in texts {
            *text = redactor.text(text).into_owned();
        }
        for place in places {
            let mut holder = Diagnostic::new("").at(place.clone());
            redactor.diagnostic(&mut holder);
            holder.place.into_iter().for_each(|clean| *place = *clean);
        }
        self
    }

    fn findings(&self) -> Vec<Finding> {
        let of_obstacle = self.obstacle.iter().map(|it| self.hindered(it));
        let of_trials = self.trials.iter().filter_map(|it| self.judge(it));
        let heard = |(rule, mut error): (_, Diagnostic)| {
            error.place.get_or_insert_with(|| self.place.clone().into());
            let (excuse, advice) = self.remarks.waiver(rule);
            Finding {
                rule,
                error: error.note(advice),
                excuse,
            }
        };
        of_obstacle.chain(of_trials).map(heard).collect()
    }

    fn hindered(&self, obstacle: &Obstacle) -> (&'static str, Diagnostic) {
        let name = &self.name;
        match obstacle {
            Obstacle::NoWhen => (
                NO_WHEN,
                Diagnostic::new(format!("\"{name}\" has no When that does anything"))
                    .note("so no fault can be tried: put the action that it is about under When"),
            ),
            Obstacle::ControlFailed(error) => (
                UNPROVEN,
                Diagnostic::new(format!(
                    "\"{name}\" fails when it runs again, with no fault"
                ))
                .note(error)
                .note("so a failure under a fault would prove nothing")
                .note("it is flaky, or its first run has left data in its way"),
            ),
        }
    }

    /// Only the faults that any test of this behaviour has to notice can be findings.
    fn judge(&self, Trial { fault, outcome }: &Trial) -> Option<(&'static str, Diagnostic)> {
        let name = &self.name;
        let asleep = || Diagnostic::new(format!("\"{name}\" stays green with {fault}"));
        let (rule, error) = match (fault, outcome) {
            (Fault::Write(..) | Fault::WrongAnswer(_), _) | (_, Outcome::Noticed { .. }) => {
                return None;
            }
            (_, Outcome::Missed(why)) => (
                UNPROVEN,
                Diagnostic::new(format!("\"{name}\" could not be tried with {fault}")).note(why),
            ),
            (Fault::WhenLeftOut, _) => (
                WHEN_IGNORED,
                asleep()
                    .note("all that it checks is true before the action: check what the action changes")
                    .note(LEFTOVERS),
            ),
            (Fault::AllDropped(_), _) => (
                WRITES_IGNORED,
                asleep()
                    .note("it believes the reply: reload the page, or ask the API, and check what was kept")
                    .note(LEFTOVERS),
            ),
            (Fault::Declared(_), _) => (
                FAULT_IGNORED,
                asleep().note("this comment says that it would fail"),
            ),
        };
        Some(match fault {
            Fault::Declared(declared) => (rule, error.at(declared.place.clone())),
            _ => (rule, error),
        })
    }
}

impl fmt::Display for Harm {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Drop => "dropped",
            Self::Fail => "answered with 500",
        })
    }
}

/// It completes "stays green with".
impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::WhenLeftOut => write!(out, "its When left out"),
            Self::AllDropped(requests) => match requests.as_slice() {
                [only] => write!(out, "{only} {}", Harm::Drop),
                all => write!(out, "all {} {}", count(all.len(), "write"), Harm::Drop),
            },
            Self::Declared(Declared { harm, requests, .. }) | Self::Write(harm, requests) => {
                write!(out, "{requests} {harm}")
            }
            Self::WrongAnswer(dialogue) => {
                write!(out, "a wrong answer in the \"{dialogue}\" dialogue")
            }
        }
    }
}
