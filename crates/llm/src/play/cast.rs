//! A dialogue with the config's values put in, and the choice of one for a request.

use std::collections::BTreeSet;
use std::sync::Arc;

use greenroom_core::{Diagnostic, Values};

use super::miss;
use super::replay::Progress;
use crate::request::Bookmark;
use crate::script::{Dialogue, Matcher, Pattern, is_from_history};

#[derive(Clone)]
pub(super) struct Cast {
    pub dialogue: Arc<Dialogue>,
    pub input: Option<Pattern>,
    pub system: Option<Pattern>,
    /// One for each turn.
    pub hears: Vec<Option<Pattern>>,
    /// The names of its placeholders.
    pub uses: BTreeSet<String>,
    /// Those of them that the config gives.
    pub values: Values,
}

impl Cast {
    /// `None` if it is matched on a value that is missing.
    pub(super) fn new(dialogue: &Arc<Dialogue>, values: &Values) -> Option<Self> {
        let bind = |matcher: &Option<Matcher>| match matcher {
            Some(matcher) => matcher.bind(values).map(Some),
            None => Some(None),
        };
        let uses: BTreeSet<_> = dialogue
            .placeholders()
            .map(|it| it.get_ref().clone())
            .collect();
        let given = uses.iter().filter(|name| !is_from_history(name));
        let given = given.filter_map(|name| Some((name, values.get(name)?.clone())));
        let turns = dialogue.turns.iter();
        Some(Self {
            dialogue: dialogue.clone(),
            input: bind(&dialogue.input)?,
            system: bind(&dialogue.system)?,
            hears: turns.map(|turn| turn.hears()?.bind(values)).collect(),
            values: given.collect(),
            uses,
        })
    }

    pub(super) fn matches(&self, input: &str, system: &str) -> bool {
        self.input.as_ref().is_none_or(|it| it.matches(input))
            && self.system.as_ref().is_none_or(|it| it.matches(system))
    }

    /// A side call, such as for a title, repeats the user's input, so a match on the system prompt counts for more.
    fn rank(&self) -> (bool, bool) {
        (self.system.is_some(), self.input.is_some())
    }
}

pub(super) fn choose<'a>(
    casts: &[&'a Cast],
    input: &str,
    system: &str,
) -> Result<&'a Cast, Diagnostic> {
    let mut matching: Vec<_> = casts
        .iter()
        .filter(|it| it.matches(input, system))
        .collect();
    let best = matching.iter().map(|cast| cast.rank()).max();
    matching.retain(|cast| Some(cast.rank()) == best);
    match matching[..] {
        [] => Err(miss::no_dialogue(casts, input, system)),
        [only] => Ok(only),
        [first, second, ..] => {
            let (first, second) = (&first.dialogue, &second.dialogue);
            let (one, other) = (&first.id, &second.id);
            let message =
                format!("the dialogues \"{one}\" and \"{other}\" both match this model call");
            Err(second
                .error(&second.span, message)
                .note("narrow one of them"))
        }
    }
}

pub(super) fn open<'a>(cast: &'a Cast, input: &str, system: &str) -> Progress<'a> {
    let mut progress = Progress {
        cast,
        turn: cast.dialogue.opening,
        values: Values::default(),
    };
    for (pattern, text) in [(&cast.system, system), (&cast.input, input)] {
        if let Some(pattern) = pattern {
            progress.capture(pattern, text);
        }
    }
    progress
}

pub(super) fn resume<'a>(
    casts: &[&'a Cast],
    bookmark: &Bookmark,
) -> Result<Progress<'a>, Diagnostic> {
    let Bookmark { dialogue, turn, .. } = bookmark;
    let mut casts = casts.iter();
    let cast = casts.find(|it| it.dialogue.id == *dialogue && *turn < it.dialogue.turns.len());
    let cast = cast.ok_or_else(|| {
        Diagnostic::new(format!(
            "the stored response is from a turn of \"{dialogue}\" that this role does not have"
        ))
    })?;
    Ok(Progress {
        cast,
        turn: *turn,
        values: bookmark.values.clone(),
    })
}
