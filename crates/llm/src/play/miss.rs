//! Says why a request has no answer. The user's text is never quoted: it may be private.

use greenroom_core::Diagnostic;

use super::Cast;
use super::replay::{Progress, Prompt, listed};
use crate::Call;
use crate::request::{Message, Request};
use crate::script::Pattern;

/// Only so many characters are compared, since the cost grows with the square.
const COMPARED: usize = 200;
const KINDS_SHOWN: usize = 12;

/// `casts` are those of the request's role.
pub(super) fn no_dialogue(casts: &[&Cast], input: &str, system: &str) -> Diagnostic {
    let error = Diagnostic::new("no dialogue matches this model call");
    let unmet = casts.iter().filter_map(|cast| {
        let conditions = [
            ("input", &cast.input, input),
            ("system", &cast.system, system),
        ];
        let mut conditions = conditions.into_iter();
        conditions.find_map(|(key, pattern, text)| {
            let pattern = pattern.as_ref().filter(|it| !it.matches(text))?;
            Some(((cast, key), pattern, text))
        })
    });
    let Some(((cast, key), difference)) = nearest(unmet) else {
        return error.note("its role has no dialogue that could; add one to the dialogues' folder");
    };
    let id = &cast.dialogue.id;
    error.at(cast.dialogue.place()).note(format!(
        "nearest: the dialogue \"{id}\", but its `{key}` {difference}"
    ))
}

pub(super) fn no_turn(progress: &Progress<'_>, prompt: &Prompt<'_>) -> Diagnostic {
    let dialogue = &progress.cast.dialogue;
    let message = format!(
        "the dialogue \"{}\" has no turn for {}",
        dialogue.id,
        prompt.summary()
    );
    let failed = prompt.results.iter().find(|(_, result)| result.is_error());
    let condition = match (failed, prompt.results.last()) {
        (Some((tool, _)), _) => format!("after_error = \"{tool}\""),
        (None, Some((tool, _))) => format!("after = \"{tool}\""),
        (None, None) => "`hears`".to_owned(),
    };
    let text = prompt.texts.last().filter(|_| prompt.results.is_empty());
    let heard = dialogue.turns.iter().zip(&progress.cast.hears);
    let heard = heard.filter_map(|(turn, pattern)| Some((turn, pattern.as_ref()?, &*text?.0)));
    match nearest(heard) {
        Some((turn, difference)) => dialogue
            .error(&turn.span, message)
            .note(format!("nearest: this `hears`, but it {difference}")),
        None => dialogue
            .error(&dialogue.turns[progress.turn].span, message)
            .note(format!(
                "this turn came last; if the app is right, add one with {condition}"
            )),
    }
}

/// The owner of the pattern that is most like its text, and how the two differ.
fn nearest<'a, T>(all: impl Iterator<Item = (T, &'a Pattern, &'a str)>) -> Option<(T, String)> {
    let start = |text: &str| {
        text.chars()
            .take(COMPARED)
            .collect::<String>()
            .to_lowercase()
    };
    let likeness = |pattern: &Pattern, text: &str| match text.contains(pattern.text()) {
        true => 1.0,
        false => strsim::normalized_levenshtein(&start(pattern.text()), &start(text)),
    };
    let scored = all.map(|(owner, pattern, text)| (likeness(pattern, text), owner, pattern, text));
    let (_, owner, pattern, text) = scored.min_by(|one, other| other.0.total_cmp(&one.0))?;
    let pairs = pattern.text().chars().zip(text.chars());
    let same = pairs.take_while(|(one, other)| one == other).count();
    let sent = format!("what was sent ({} characters)", text.chars().count());
    let difference = match pattern {
        Pattern::Whole(whole) if text.contains(whole) => {
            format!("is only part of {sent}; to allow that, write {{ contains = … }}")
        }
        Pattern::Whole(_) => format!("differs from {sent} at character {}", same + 1),
        Pattern::Contains(_) => format!("is not in {sent}"),
        Pattern::Regex(_) => format!("does not match {sent}"),
    };
    Some((owner, difference))
}

/// Adds what the request looked like.
pub(super) fn with_context(error: Diagnostic, request: &Request, call: &Call) -> Diagnostic {
    let kind = |message: &Message| match message {
        Message::User {
            attached: false, ..
        } => "user".to_owned(),
        Message::User { .. } => "user with attachment".to_owned(),
        Message::Said(_) => "assistant".to_owned(),
        Message::Call { tool, .. } => format!("call to `{tool}`"),
        Message::Result(result) if result.is_error() => "tool error".to_owned(),
        Message::Result(_) => "tool result".to_owned(),
    };
    let hidden = request.messages.len().saturating_sub(KINDS_SHOWN);
    let before = [
        (!request.system.is_empty()).then(|| "system".to_owned()),
        request
            .resumed
            .as_ref()
            .map(|_| "a stored response".to_owned()),
        (hidden > 0).then(|| format!("{hidden} more")),
    ];
    let kinds = before.into_iter().flatten();
    let kinds: Vec<_> = kinds
        .chain(request.messages[hidden..].iter().map(kind))
        .collect();
    let offered = listed(request.tools.iter().map(|tool| tool.name.as_str()));
    error
        .note(call.origin())
        .note(format!("messages: {}", kinds.join(", ")))
        .note(format!("tools offered: {offered}"))
}
