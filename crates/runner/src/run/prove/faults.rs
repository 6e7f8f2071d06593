//! Which faults a scenario is tried with, from what its green run did.

use greenroom_proof::prove::{Declared, Fault, Harm};

use crate::request_pattern::RequestPattern;
use crate::run::world::{Aim, Record, Sabotage};

/// A page that saves on each key would otherwise cost hundreds of runs.
const MOST_WRITES: usize = 12;

pub(super) const NO_BODY: &str = "its reply is a stream or a page, which cannot be replayed, and no later step misses the write: open the page again, or ask the API, and check what was kept";

/// Those that decide the verdict come first, before any other can have left half of a change behind.
pub(super) fn choose(
    green: &Record,
    declared: &[(Declared, RequestPattern)],
) -> Vec<(Fault, Sabotage)> {
    let mut faults = vec![(Fault::WhenLeftOut, Sabotage::LeaveOut(green.actions()))];
    let accepted = green.writes.iter().filter(|it| it.was_accepted());
    let accepted: Vec<_> = accepted.map(|it| it.name.clone()).collect();
    let has_several = accepted.len() > 1;
    if !accepted.is_empty() {
        faults.push((
            Fault::AllDropped(accepted),
            Sabotage::Requests(Harm::Drop, Aim::All),
        ));
    }
    faults.extend(declared.iter().map(|(declared, requests)| {
        let sabotage = Sabotage::Requests(declared.harm, Aim::Matching(requests.clone()));
        (Fault::Declared(declared.clone()), sabotage)
    }));

    let names: Vec<_> = green.writes.iter().map(|it| it.name.clone()).collect();
    for (index, write) in green.writes.iter().enumerate().take(MOST_WRITES) {
        let name = &names[index];
        let alike = |names: &[String]| names.iter().filter(|it| *it == name).count();
        let name = match alike(&names) {
            1 => name.clone(),
            all => format!("{name} ({} of {all})", alike(&names[..=index])),
        };
        let has_failed = write.reply.as_ref().is_some_and(|it| it.status >= 500);
        for (harm, is_news) in [
            (Harm::Drop, has_several && write.was_accepted()),
            (Harm::Fail, !has_failed),
        ] {
            let sabotage = Sabotage::Requests(harm, Aim::One(index));
            faults.extend(is_news.then(|| (Fault::Write(harm, name.clone()), sabotage)));
        }
    }
    let answers = green.answered.iter();
    faults.extend(answers.map(|id| (Fault::WrongAnswer(id.clone()), Sabotage::Answer(id.clone()))));
    faults
}

/// What the faults leave untried.
pub(super) fn limits(green: &Record) -> Vec<String> {
    let strangers = green.strangers.iter();
    let mut notes: Vec<_> = strangers
        .map(|host| format!("its writes to {host} were left alone: that is neither `base_url`, `api.url` nor a service"))
        .collect();
    if green.writes.len() > MOST_WRITES {
        notes.push(format!(
            "only the first {MOST_WRITES} of its {} writes were tried one by one",
            green.writes.len()
        ));
    }
    notes
}

/// Why a fault never happened, in a run that passed.
pub(super) fn missed(fault: &Fault, green: &Record) -> String {
    let Fault::Declared(Declared { harm, .. }) = fault else {
        return "it did not come to that in this run".into();
    };
    let mut names: Vec<_> = green.writes.iter().map(|it| it.name.clone()).collect();
    names.dedup();
    match names.as_slice() {
        _ if *harm == Harm::Drop && green.writes.iter().any(|it| it.is_stubbed) => {
            "a stub delivers no write, so there is none to drop".into()
        }
        [] => "its When causes no such request, and no write at all".into(),
        _ => format!(
            "its When causes no such request; its writes are {}",
            names.join(", ")
        ),
    }
}
