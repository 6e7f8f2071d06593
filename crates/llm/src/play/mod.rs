//! From a request to its reply. This is a pure function: the same history always gets the same answer.

mod cast;
mod miss;
mod replay;
mod reply;
mod sabotage;

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use greenroom_core::{Diagnostic, Values};
use serde_json::Value;

use cast::{Cast, choose, open, resume};
use replay::{Progress, Prompt, listed};
use reply::Author;
pub(crate) use reply::Content;

use crate::Call;
use crate::request::{Bookmark, Message, Request};
use crate::roles::Roles;
use crate::script::{Action, Dialogue, Fail, Pacing, Point, Stop, normalised};

/// The dialogues, with the config's values put in.
#[derive(Clone)]
pub(crate) struct Stage {
    pub roles: Roles,
    casts: Vec<Cast>,
    /// The dialogues whose last answer is made wrong.
    pub sabotaged: BTreeSet<String>,
}

/// A turn, ready to be sent.
pub(crate) struct Cue {
    pub reply: Result<Reply, Fail>,
    pub pacing: Pacing,
    pub sequel: Sequel,
}

pub(crate) struct Reply {
    pub content: Content,
    pub bookmark: Bookmark,
    /// Characters in each piece of a stream.
    pub chunk: usize,
    /// The byte of the text at which the stream is held or cut.
    pub stop_at: Option<usize>,
}

/// What is so once a turn has been sent.
pub(crate) struct Sequel {
    pub dialogue: Arc<Dialogue>,
    pub turn: usize,
    pub conversation: u16,
    /// Set if the turn ends the dialogue.
    pub shows: Option<String>,
}

/// The calls of a conversation to which a request brings results.
#[derive(Default)]
pub(crate) struct Answered {
    pub conversation: u16,
    pub tools: Vec<String>,
}

impl Reply {
    /// Each call's id, tool and arguments.
    pub(crate) fn calls(&self) -> impl Iterator<Item = (String, &str, &Value)> {
        let calls = self.content.calls.iter().enumerate();
        calls.map(|(index, (tool, args))| (self.bookmark.call_id(index), tool.as_str(), args))
    }
}

impl Stage {
    pub(crate) fn new(roles: Roles, dialogues: &[Arc<Dialogue>], values: &Values) -> Self {
        let casts = dialogues.iter().filter_map(|it| Cast::new(it, values));
        Self {
            roles,
            casts: casts.collect(),
            sabotaged: BTreeSet::new(),
        }
    }

    /// Fills in `call` and `answered` as far as it gets.
    pub(crate) fn play(
        &self,
        request: &Request,
        call: &mut Call,
        answered: &mut Answered,
    ) -> Result<Cue, Diagnostic> {
        self.follow(request, call, answered)
            .and_then(|progress| self.cue(request, progress, answered.conversation, call))
            .map_err(|error| miss::with_context(error, request, call))
    }

    /// Pictures, speech and embeddings need no dialogue, but one that names their role can make them fail or wait.
    /// A transcription also takes its text from one.
    pub(crate) fn play_aside(
        &self,
        input: &str,
        takes_text: bool,
        call: &mut Call,
    ) -> Result<Option<Cue>, Diagnostic> {
        let applies = |cast: &&Cast| {
            let dialogue = &cast.dialogue;
            let turn = &dialogue.turns[dialogue.opening];
            let fits = match turn.action {
                Action::Fail(_) => true,
                Action::Say(_) => takes_text || turn.pacing.stop.is_some(),
                _ => false,
            };
            fits && dialogue.role.is_some() && dialogue.role == call.role
        };
        let input = normalised(input);
        let casts: Vec<_> = self.casts.iter().filter(applies).collect();
        if !casts.iter().any(|cast| cast.matches(&input, "")) {
            return Ok(None);
        }
        let progress = open(choose(&casts, &input, "")?, &input, "");
        call.dialogue = Some(progress.cast.dialogue.id.clone());
        self.cue(&Request::default(), progress, 0, call).map(Some)
    }

    fn follow(
        &self,
        request: &Request,
        call: &mut Call,
        answered: &mut Answered,
    ) -> Result<Progress<'_>, Diagnostic> {
        let plays = |cast: &&Cast| cast.dialogue.role.is_none() || cast.dialogue.role == call.role;
        let casts: Vec<_> = self.casts.iter().filter(plays).collect();
        let system = match casts.iter().any(|cast| cast.system.is_some()) {
            true => normalised(&request.system),
            false => String::new(),
        };
        let is_aside = |cast: &&Cast| cast.dialogue.is_side_call() && cast.matches("", &system);
        let resumed = request.resumed.as_ref();
        let resumed = resumed.filter(|_| !casts.iter().any(is_aside));
        let mut progress = if let Some(bookmark) = resumed {
            answered.conversation = bookmark.conversation;
            resume(&casts, bookmark)?
        } else {
            let input = first_input(&request.messages);
            answered.conversation = digest(&input) as u16;
            open(choose(&casts, &input, &system)?, &input, &system)
        };
        call.dialogue = Some(progress.cast.dialogue.id.clone());
        call.heard = "the opening input".to_owned();
        if progress.cast.dialogue.is_side_call() {
            return Ok(progress);
        }
        let mut prompts = replay::prompts(&request.messages)?;
        if resumed.is_none() {
            drop_opening(&mut prompts);
        } else if prompts.is_empty() {
            return Err(Diagnostic::new(
                "the request adds nothing to the stored response",
            ));
        }
        if let Some(last) = progress.catch_up(prompts) {
            let tools = last.results.iter().map(|(tool, _)| (*tool).into());
            answered.tools = tools.collect();
            call.heard = last.summary();
            progress.advance(&last)?;
        }
        Ok(progress)
    }

    fn cue(
        &self,
        request: &Request,
        progress: Progress<'_>,
        conversation: u16,
        call: &mut Call,
    ) -> Result<Cue, Diagnostic> {
        let dialogue = &progress.cast.dialogue;
        let turn = &dialogue.turns[progress.turn];
        call.turn = Some(progress.turn + 1);
        let mut author = Author {
            dialogue,
            request,
            values: progress.cast.values.clone(),
            sabotaged: turn.ends && self.sabotaged.contains(&dialogue.id),
        };
        author.values.extend(progress.values.clone());
        let content = author.write(turn)?;
        let shows = author.outcome(turn)?;
        call.answered = match (&content, &turn.action) {
            (Err(fail), _) => format!("status {}", fail.status),
            (_, Action::Object(_)) => "an object".to_owned(),
            (_, Action::Call { .. }) => format!("a call to {}", listed(turn.tools())),
            _ => "text".to_owned(),
        };
        call.failed = content.is_err() || matches!(turn.pacing.stop, Some((Stop::Cut, _)));
        let earlier = request.resumed.as_ref().map(|bookmark| bookmark.seed);
        let reply = content.map(|content| Reply {
            bookmark: Bookmark {
                dialogue: dialogue.id.clone(),
                turn: progress.turn,
                conversation,
                values: progress.values,
                seed: digest(&(&dialogue.id, earlier, &request.messages)),
                tools: content.calls.iter().map(|(tool, _)| tool.clone()).collect(),
            },
            chunk: turn.pacing.chunk,
            stop_at: stop_at(&turn.pacing, &content),
            content,
        });
        let sequel = Sequel {
            dialogue: dialogue.clone(),
            turn: progress.turn,
            conversation,
            shows,
        };
        let pacing = turn.pacing.clone();
        Ok(Cue {
            reply,
            pacing,
            sequel,
        })
    }
}

/// The first text of the user's, before the model has answered any.
pub(crate) fn first_input(messages: &[Message]) -> String {
    let messages = messages.iter().skip_while(|it| it.is_from_model());
    let mut messages = messages.take_while(|it| !it.is_from_model());
    let first = messages.find_map(|message| match message {
        Message::User { text, .. } => Some(normalised(text)).filter(|text| !text.is_empty()),
        _ => None,
    });
    first.unwrap_or_default()
}

/// Leaves what came after the first input. An input that is sent again, after a failure, is still the first.
fn drop_opening(prompts: &mut Vec<Prompt<'_>>) {
    let Some(first) = prompts.first_mut() else {
        return;
    };
    if let Some((input, _)) = first.texts.first().cloned() {
        first.texts.retain(|(text, _)| *text != input);
    }
    if first.texts.is_empty() && first.results.is_empty() {
        prompts.remove(0);
    }
}

fn stop_at(pacing: &Pacing, content: &Content) -> Option<usize> {
    let (text, (_, point)) = (content.text.as_ref()?, pacing.stop.as_ref()?);
    let after = match point {
        Point::After(words) => text.find(words).map(|at| at + words.len()),
        Point::Halfway => None,
    };
    let halfway = || text.char_indices().nth(text.chars().count() / 2);
    after.or_else(|| halfway().map(|(at, _)| at))
}

/// The same in every process of one build.
pub(crate) fn digest(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
