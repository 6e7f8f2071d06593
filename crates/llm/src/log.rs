//! The timed log of calls. It is bounded, yet whether something went wrong since a mark is always known.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use greenroom_core::Diagnostic;
use tokio::sync::{Notify, oneshot};

use crate::play::{Answered, Sequel};
use crate::script::Dialogue;
use crate::{Call, Delivery, Mark};

const CALLS_KEPT: usize = 2048;
/// The first half of these, and the latest half. The others are counted.
const PROBLEMS_KEPT: usize = 1024;

#[derive(Default)]
pub(crate) struct Log {
    book: Mutex<Book>,
    changed: Notify,
}

#[derive(Default)]
pub(crate) struct Book {
    pub end: Mark,
    calls: VecDeque<Call>,
    problems: VecDeque<Call>,
    /// By dialogue, the latest call that ended it, with what it `shows`.
    finished: HashMap<String, (Mark, Option<String>)>,
    /// By dialogue, the latest call on which the app hung up.
    abandoned: HashMap<String, Mark>,
    /// Dropping a sender releases its stream.
    held: BTreeMap<Mark, (String, oneshot::Sender<()>)>,
    /// Calls to tools, by dialogue, conversation and tool. A set, because a request that is retried is answered once.
    awaited: HashMap<(String, u16, String), Awaited>,
}

struct Awaited {
    mark: Mark,
    dialogue: Arc<Dialogue>,
    turn: usize,
}

/// A reply on its way. If it is dropped before [`Self::sent`], the app has hung up.
pub(crate) struct Ticket {
    log: Arc<Log>,
    mark: Mark,
    sequel: Option<Sequel>,
    is_sent: bool,
}

impl Log {
    pub(crate) fn book(&self) -> MutexGuard<'_, Book> {
        self.book.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change<T>(&self, change: impl FnOnce(&mut Book) -> T) -> T {
        let outcome = change(&mut self.book());
        self.changed.notify_waiters();
        outcome
    }

    /// Waits until `look` finds something.
    pub(crate) async fn until<T>(&self, look: impl Fn(&Book) -> Option<T>) -> T {
        loop {
            let changed = self.changed.notified();
            if let Some(found) = look(&self.book()) {
                return found;
            }
            changed.await;
        }
    }

    pub(crate) fn refuse(&self, mut call: Call, answered: Answered, error: Diagnostic) {
        (call.delivery, call.error) = (Delivery::Sent, Some(error));
        self.change(|book| book.add(call, answered));
    }

    pub(crate) fn begin(
        self: &Arc<Self>,
        call: Call,
        answered: Answered,
        sequel: Option<Sequel>,
    ) -> Ticket {
        Ticket {
            log: self.clone(),
            mark: self.change(|book| book.add(call, answered)),
            sequel,
            is_sent: false,
        }
    }
}

impl Book {
    fn add(&mut self, mut call: Call, answered: Answered) -> Mark {
        self.end.calls += 1;
        self.end.problems += u64::from(call.error.is_some());
        call.mark = self.end;
        if let Some(dialogue) = &call.dialogue {
            for tool in answered.tools {
                self.awaited
                    .remove(&(dialogue.clone(), answered.conversation, tool));
            }
        }
        if call.error.is_some() {
            if self.problems.len() == PROBLEMS_KEPT {
                self.problems.remove(PROBLEMS_KEPT / 2);
            }
            self.problems.push_back(call.clone());
        }
        if self.calls.len() == CALLS_KEPT {
            self.calls.pop_front();
        }
        self.calls.push_back(call);
        self.end
    }

    fn update(&mut self, mark: Mark, delivery: Delivery, ended: bool) {
        let from_end = (self.end.calls - mark.calls) as usize;
        if let Some(call) = self.calls.iter_mut().nth_back(from_end) {
            (call.delivery, call.ended) = (delivery, ended);
        }
    }

    /// The latest calls, after any older problems.
    pub(crate) fn calls_since(&self, mark: Mark) -> Vec<Call> {
        let oldest = self.calls.front().map(|call| call.mark);
        let older = self.problems.iter().filter(|it| Some(it.mark) < oldest);
        let all = older.chain(&self.calls);
        all.filter(|call| call.mark > mark).cloned().collect()
    }

    pub(crate) fn next_problem(&self, mark: Mark) -> Option<Call> {
        let at = self.problems.partition_point(|call| call.mark <= mark);
        self.problems.get(at).cloned()
    }

    /// Each problem once, with how often it came.
    pub(crate) fn problems_since(&self, mark: Mark) -> Vec<Diagnostic> {
        let kept = self.problems.iter().filter(|call| call.mark > mark);
        let mut unlisted = self.end.problems.saturating_sub(mark.problems);
        let mut distinct: Vec<(&Diagnostic, usize)> = Vec::new();
        for error in kept.filter_map(|call| call.error.as_ref()) {
            unlisted -= 1;
            match distinct.iter_mut().find(|(seen, _)| *seen == error) {
                Some((_, count)) => *count += 1,
                None => distinct.push((error, 1)),
            }
        }
        let listed = distinct.into_iter().map(|(error, count)| {
            let often = (count > 1).then(|| format!("this happened {count} times"));
            error.clone().notes(often)
        });
        let more = || Diagnostic::new(format!("{unlisted} more model calls went wrong"));
        listed.chain((unlisted > 0).then(more)).collect()
    }

    pub(crate) fn finished(&self, dialogue: &str, mark: Mark) -> Option<Option<String>> {
        let (at, shows) = self.finished.get(dialogue)?;
        (*at > mark).then(|| shows.clone())
    }

    pub(crate) fn abandoned(&self, dialogue: &str, mark: Mark) -> Option<()> {
        (*self.abandoned.get(dialogue)? > mark).then_some(())
    }

    pub(crate) fn held(&self, dialogue: &str, mark: Mark) -> Option<()> {
        let mut held = self.held.iter();
        held.any(|(at, (id, _))| *at > mark && id == dialogue)
            .then_some(())
    }

    /// Gives how many streams go on.
    pub(crate) fn release(&mut self, dialogue: &str) -> usize {
        let before = self.held.len();
        self.held.retain(|_, (id, _)| id != dialogue);
        before - self.held.len()
    }

    /// Each call to a tool that has no result yet, with its dialogue's id.
    pub(crate) fn unanswered(&self, mark: Mark) -> Vec<(String, Diagnostic)> {
        let since = self.awaited.iter().filter(|(_, it)| it.mark > mark);
        let distinct: BTreeMap<_, _> = since
            .map(|((id, _, tool), it)| ((id, it.turn, tool), &it.dialogue))
            .collect();
        let describe = |((id, turn, tool), dialogue): (
            (&String, usize, &String),
            &Arc<Dialogue>,
        )| {
            let mut calls = dialogue.turns[turn].calls().iter();
            let span = calls.find(|call| call.tool.get_ref() == tool)?.tool.span();
            let message = format!("the app sent no result for the call to `{tool}` in \"{id}\"");
            let error = dialogue.error(&span, message).note(
                "wait until the dialogue has finished; or, if no result is due, add `ends = true` to the turn",
            );
            Some((id.clone(), error))
        };
        distinct.into_iter().filter_map(describe).collect()
    }
}

impl Ticket {
    /// Waits until the dialogue is released.
    pub(crate) async fn hold(&self) {
        let Some(sequel) = &self.sequel else { return };
        let (keep, released) = oneshot::channel();
        self.log.change(|book| {
            book.held
                .insert(self.mark, (sequel.dialogue.id.clone(), keep));
            book.update(self.mark, Delivery::Held, false);
        });
        _ = released.await;
        self.log.book().update(self.mark, Delivery::Sending, false);
    }

    /// Called before the last bytes leave, so that the log is never behind the app. A reply that is cut asks for no results.
    pub(crate) fn sent(mut self, is_whole: bool) {
        self.is_sent = true;
        let (mark, sequel) = (self.mark, self.sequel.take());
        self.log.change(|book| {
            let Some(Sequel {
                dialogue,
                turn,
                conversation,
                shows,
            }) = sequel
            else {
                return book.update(mark, Delivery::Sent, false);
            };
            let ends = dialogue.turns[turn].ends;
            book.update(mark, Delivery::Sent, ends);
            if ends {
                let latest = book.finished.entry(dialogue.id.clone()).or_default();
                if latest.0 < mark {
                    *latest = (mark, shows);
                }
            } else if is_whole {
                for tool in dialogue.turns[turn].tools() {
                    let key = (dialogue.id.clone(), conversation, tool.to_owned());
                    let dialogue = dialogue.clone();
                    book.awaited.insert(
                        key,
                        Awaited {
                            mark,
                            dialogue,
                            turn,
                        },
                    );
                }
            }
        });
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        if self.is_sent {
            return;
        }
        self.log.change(|book| {
            book.held.remove(&self.mark);
            book.update(self.mark, Delivery::Abandoned, false);
            if let Some(sequel) = &self.sequel {
                let latest = book
                    .abandoned
                    .entry(sequel.dialogue.id.clone())
                    .or_default();
                *latest = self.mark.max(*latest);
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Protocol;

    fn refuse(log: &Log, message: String) {
        log.refuse(
            Call::new(Protocol::Chat),
            Answered::default(),
            Diagnostic::new(message),
        );
    }

    #[test]
    fn a_problem_outlives_any_number_of_later_calls() {
        let log = Arc::new(Log::default());
        refuse(&log, "a miss".into());
        for _ in 0..3 * CALLS_KEPT {
            log.begin(Call::new(Protocol::Chat), Answered::default(), None)
                .sent(true);
        }
        let calls = log.book().calls_since(Mark::default());
        assert_eq!(calls.len(), CALLS_KEPT + 1);
        assert_eq!(calls[0].error, Some(Diagnostic::new("a miss")));
        assert_eq!(log.book().next_problem(calls[0].mark), None);
    }

    #[test]
    fn of_a_flood_of_problems_the_first_and_the_last_are_kept_and_the_rest_counted() {
        let log = Log::default();
        (0..PROBLEMS_KEPT + 100).for_each(|number| refuse(&log, number.to_string()));
        let problems = log.book().problems_since(Mark::default());
        let messages: Vec<_> = problems.iter().map(|it| it.message.as_str()).collect();
        assert_eq!(messages[0], "0");
        assert_eq!(
            messages[PROBLEMS_KEPT - 1..],
            ["1123", "100 more model calls went wrong"]
        );
    }
}
