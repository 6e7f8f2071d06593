//! The providers' protocols: each is read into a [`Request`], and written from a [`Reply`].

mod anthropic;
mod chat;
mod content;
mod errors;
mod events;
mod gemini;
mod gemini_schema;
mod models;
mod responses;
mod responses_output;
mod route;

use greenroom_core::Diagnostic;
use serde::de::DeserializeOwned;

pub(crate) use errors::{error_page, failure_page};
pub(crate) use events::{Events, Style};
pub(crate) use gemini::{Content as GeminiContent, picture as gemini_picture};
pub(crate) use models::models_page;
pub(crate) use route::{Endpoint, Provider, Route, Talk};

use crate::http::Page;
use crate::play::Reply;
use crate::request::Request;

/// The time of every reply, since a clock would make the same request give other bytes.
pub(crate) const CREATED: u64 = 1_735_689_600;

/// Calls and results count too. Pairing them can take the square of their number.
const MOST_MESSAGES: usize = 10_000;

/// A request, with what its reply's encoding depends on.
pub(crate) struct Exchange {
    pub request: Request,
    talk: Talk,
    /// Chat Completions reports usage in a stream only when asked to.
    wants_usage: bool,
    /// Gemini streams as a JSON list unless asked for events.
    wants_list: bool,
    input_tokens: usize,
}

struct Usage {
    input: usize,
    output: usize,
}

impl Exchange {
    pub(crate) fn read(talk: Talk, route: &Route, body: &[u8]) -> Result<Self, Diagnostic> {
        let (request, wants_usage) = match talk {
            Talk::Chat => chat::read(parse(body)?),
            Talk::Responses => (responses::read(parse(body)?)?, false),
            Talk::Anthropic => (anthropic::read(parse(body)?), false),
            Talk::Gemini { stream, events } => {
                let request = gemini::read(parse(body)?, &route.model, stream && events);
                (request, false)
            }
        };
        if request.messages.len() > MOST_MESSAGES {
            return Err(Diagnostic::new(format!(
                "a request to the model mock has more than {MOST_MESSAGES} messages"
            )));
        }
        Ok(Self {
            input_tokens: tokens(request.size()),
            request,
            talk,
            wants_usage,
            wants_list: matches!(
                talk,
                Talk::Gemini {
                    stream: true,
                    events: false
                }
            ),
        })
    }

    pub(crate) fn write(&self, reply: &Reply) -> Page {
        let usage = Usage {
            input: self.input_tokens,
            output: tokens(reply.content.size()),
        };
        let model = &self.request.model;
        let whole = match (self.talk, self.request.stream) {
            (Talk::Chat, true) => {
                return chat::stream(reply, model, self.wants_usage.then_some(&usage));
            }
            (Talk::Responses, true) => return responses_output::stream(reply, model, &usage),
            (Talk::Anthropic, true) => return anthropic::stream(reply, model, &usage),
            (Talk::Gemini { .. }, true) => return gemini::stream(reply, model, &usage),
            (Talk::Chat, false) => chat::whole(reply, model, &usage),
            (Talk::Responses, false) => responses_output::whole(reply, model, &usage),
            (Talk::Anthropic, false) => anthropic::whole(reply, model, &usage),
            (Talk::Gemini { .. }, false) => gemini::whole(reply, model, &usage),
        };
        let mut page = Page::json(&if self.wants_list {
            [whole].into()
        } else {
            whole
        });
        page.pieces = reply.content.size().div_ceil(reply.chunk);
        page
    }
}

/// An estimate from a length in bytes.
pub(crate) fn tokens(bytes: usize) -> usize {
    bytes / 4 + 1
}

pub(crate) fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, Diagnostic> {
    serde_json::from_slice(body).map_err(|error| {
        // Serde quotes a string that it did not expect, and that could be the user's text.
        let reason = error.to_string();
        let reason = match (reason.find('"'), reason.rfind('"')) {
            (Some(start), Some(end)) => format!("{}…{}", &reason[..=start], &reason[end..]),
            _ => reason,
        };
        Diagnostic::new("a request to the model mock does not follow its protocol").note(reason)
    })
}
