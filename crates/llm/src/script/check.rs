//! What can be found wrong with dialogues without playing them.

use std::sync::Arc;

use greenroom_core::Diagnostic;
use greenroom_core::suggest::did_you_mean;
use toml::Spanned;

use super::dialogue::{Dialogue, Trigger, Turn};
use super::matcher::Matcher;

const CAPTURE: &str = "capture it: input = { regex = 'called (?<name>.+)' } gives {{input.name}}";

pub(super) fn check(dialogues: &[Arc<Dialogue>]) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    for (index, dialogue) in dialogues.iter().enumerate() {
        let mut earlier = dialogues[..index].iter();
        errors.extend(earlier.find_map(|earlier| clash(dialogue, earlier)));
        errors.extend(catch_all(dialogue, dialogues));
        errors.extend(flow(dialogue));
        let placeholders = dialogue.placeholders();
        errors.extend(placeholders.filter_map(|name| placeholder(dialogue, name)));
    }
    errors
}

fn share_a_role(one: &Dialogue, other: &Dialogue) -> bool {
    one.role.is_none() || other.role.is_none() || one.role == other.role
}

fn clash(dialogue: &Dialogue, earlier: &Dialogue) -> Option<Diagnostic> {
    let overlap = |one: &Option<Matcher>, other: &Option<Matcher>| match (one, other) {
        (Some(one), Some(other)) => one.unbound.overlaps(&other.unbound),
        (one, other) => one.is_none() && other.is_none(),
    };
    let (id, other) = (&dialogue.id, &earlier.id);
    let message = if id == other {
        format!("two dialogues have the id \"{id}\"")
    } else if overlap(&dialogue.input, &earlier.input)
        && overlap(&dialogue.system, &earlier.system)
        && share_a_role(dialogue, earlier)
        && (dialogue.input.is_some() || dialogue.system.is_some())
    {
        format!("the dialogues \"{other}\" and \"{id}\" match the same input")
    } else {
        return None;
    };
    let first = earlier.place();
    let error = dialogue.error(&dialogue.span, message);
    Some(error.note(format!("the first is at {}:{}", first.path, first.line)))
}

fn catch_all(dialogue: &Dialogue, all: &[Arc<Dialogue>]) -> Option<Diagnostic> {
    if dialogue.input.is_some() || dialogue.system.is_some() {
        return None;
    }
    let mut others = all.iter().filter(|other| other.id != dialogue.id);
    let other = others.find(|other| share_a_role(dialogue, other))?;
    let message = format!(
        "the dialogue \"{}\" would answer whatever \"{}\" misses",
        dialogue.id, other.id
    );
    let error = dialogue.error(&dialogue.span, message);
    Some(error.note("give it an `input`, a `system`, or a role of its own"))
}

/// Turns that cannot be reached, and paths that do not end.
fn flow(dialogue: &Dialogue) -> Vec<Diagnostic> {
    let turns = &dialogue.turns;
    let next: Vec<_> = (0..turns.len()).map(|at| next(dialogue, at)).collect();
    let starts =
        (0..turns.len()).filter(|&at| at == dialogue.opening || turns[at].hears().is_some());
    let reachable = reached(&next, starts.collect());
    let unreachable = turns.iter().zip(&reachable).filter(|(_, is)| !**is);
    let errors: Vec<_> = unreachable
        .map(|(turn, _)| {
            let message = format!("this turn of \"{}\" is unreachable", dialogue.id);
            let error = dialogue.error(&turn.span, message);
            error.notes(why_unreachable(dialogue, turn))
        })
        .collect();
    if !errors.is_empty() {
        return errors;
    }
    let no_end = format!("the dialogue \"{}\" has no end", dialogue.id);
    let rests = |turn: &Turn| turn.ends || turn.calls().is_empty();
    let comes_to_rest = |at: usize| {
        let mut onward = turns.iter().zip(reached(&next, vec![at]));
        onward.any(|(turn, reached)| reached && rests(turn))
    };
    if let Some(at) = (0..turns.len()).rfind(|&at| !comes_to_rest(at)) {
        let tool = &turns[at].calls()[0].tool;
        let error = dialogue.error(&tool.span(), no_end);
        return vec![match next[at].is_empty() {
            true => error
                .note(format!("add a turn with after = \"{tool}\""))
                .note("or, if the app need not answer this call, add `ends = true` to its turn"),
            false => error.note("every turn that can follow this call makes another call"),
        }];
    }
    let error = || dialogue.error(&dialogue.span, no_end);
    let never_ends = !turns.iter().any(|turn| turn.ends);
    Vec::from_iter(never_ends.then(|| error().note("add `ends = true` to its last turn")))
}

/// The turns that some outcome of this turn's calls leads to.
fn next(dialogue: &Dialogue, turn: usize) -> Vec<usize> {
    let tools: Vec<_> = dialogue.turns[turn].tools().collect();
    let failures = tools
        .iter()
        .map(|tool| dialogue.followers(turn, &[], &[tool]));
    let outcomes = failures.chain([dialogue.followers(turn, &tools, &[])]);
    let mut next = Vec::new();
    for followers in outcomes {
        let mut schemas = Vec::new();
        for follower in followers {
            let schema = &dialogue.turns[follower].result;
            if !schemas.contains(&schema) {
                next.push(follower);
                schemas.push(schema);
            }
            if schema.is_none() {
                break;
            }
        }
    }
    next
}

fn reached(next: &[Vec<usize>], mut pending: Vec<usize>) -> Vec<bool> {
    let mut reached = vec![false; next.len()];
    while let Some(turn) = pending.pop() {
        if !std::mem::replace(&mut reached[turn], true) {
            pending.extend(&next[turn]);
        }
    }
    reached
}

fn called(dialogue: &Dialogue) -> Vec<&str> {
    let mut tools: Vec<_> = dialogue.turns.iter().flat_map(Turn::tools).collect();
    tools.sort_unstable();
    tools.dedup();
    tools
}

fn why_unreachable(dialogue: &Dialogue, turn: &Turn) -> Vec<String> {
    let awaited = match &turn.trigger {
        Trigger::After(tools) => tools.as_slice(),
        Trigger::AfterError(tool) => std::slice::from_ref(tool),
        Trigger::Opening | Trigger::Hears(_) => {
            return vec![
                "an earlier turn opens the dialogue; give this one `after` or `hears`".into(),
            ];
        }
    };
    let called = called(dialogue);
    match awaited.iter().find(|tool| !called.contains(&tool.as_str())) {
        Some(tool) => [
            Some(format!("no turn calls `{tool}`")),
            did_you_mean(tool, called),
        ]
        .into_iter()
        .flatten()
        .collect(),
        None => vec![
            "its call is never made, or another turn always answers first".into(),
            "put it below the turn that makes the call, or give each a `result` schema".into(),
        ],
    }
}

/// Whether the history gives this placeholder its value, and not the config.
pub(crate) fn is_from_history(name: &str) -> bool {
    matches!(name.split('.').next(), Some("input" | "result" | "results"))
}

fn placeholder(dialogue: &Dialogue, used: &Spanned<String>) -> Option<Diagnostic> {
    let name = used.get_ref();
    let matchers = || {
        let later = dialogue.turns.iter().filter_map(Turn::hears);
        dialogue.input.iter().chain(&dialogue.system).chain(later)
    };
    let is_matched = || matchers().any(|matcher| matcher.template.names().any(|it| it == name));
    let mut words = name.split('.');
    let advice = match words.next()? {
        "unique" => format!("a dialogue serves every scenario, so {CAPTURE}"),
        _ if is_from_history(name) && is_matched() => {
            "`input`, `system` and `hears` see only the config's values".into()
        }
        "input" => {
            let groups = matchers().flat_map(|matcher| matcher.unbound.groups());
            let known: Vec<_> = groups.map(|(name, _)| name).collect();
            if known.contains(name) {
                return None;
            }
            did_you_mean(name, known).unwrap_or_else(|| CAPTURE.into())
        }
        "result" | "results" if is_before_any_result(dialogue, used) => {
            "no tool has run at this point".into()
        }
        "results" => match (words.next().unwrap_or_default(), called(dialogue)) {
            (tool, called) if called.contains(&tool) => return None,
            (tool, called) => did_you_mean(tool, called)?,
        },
        _ => return None,
    };
    let message = format!("`{{{{{name}}}}}` has no value here");
    Some(dialogue.error(&used.span(), message).note(advice))
}

fn is_before_any_result(dialogue: &Dialogue, used: &Spanned<String>) -> bool {
    let opening = &dialogue.turns[dialogue.opening];
    called(dialogue).is_empty()
        || opening
            .placeholders
            .iter()
            .any(|it| it.span() == used.span())
}
