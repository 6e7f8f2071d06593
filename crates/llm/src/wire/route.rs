//! Which endpoint a request is for. Only the end of the path counts, so any version or prefix will do.

use hyper::Method;
use hyper::http::request::Parts;
use percent_encoding::percent_decode_str;

use crate::Protocol;

pub(crate) struct Route {
    pub provider: Provider,
    pub endpoint: Endpoint,
    /// The model that the path names, if it does.
    pub model: String,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Provider {
    OpenAi,
    Anthropic,
    Gemini,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Endpoint {
    Talk(Talk),
    Images {
        edit: bool,
    },
    Embeddings {
        batch: bool,
    },
    Transcription,
    Speech,
    Tokens,
    Models,
    /// The picture, for apps that ask for its URL.
    Picture,
    /// For a person or a probe that looks whether the mock is there.
    Home,
    Unknown,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Talk {
    Chat,
    Responses,
    Anthropic,
    Gemini { stream: bool, events: bool },
}

impl Route {
    pub(crate) fn of(request: &Parts) -> Self {
        let path = percent_decode_str(request.uri.path()).decode_utf8_lossy();
        let path = path.trim_end_matches('/');
        let named = path.split_once("/models/").map_or("", |(_, rest)| rest);
        let has = |header: &str| request.headers.contains_key(header);
        let provider = if has("x-goog-api-key") || path.starts_with("/v1beta/models") {
            Provider::Gemini
        } else if has("anthropic-version") {
            Provider::Anthropic
        } else {
            Provider::OpenAi
        };
        let (provider, endpoint, model) = match (&request.method, named.rsplit_once(':')) {
            (&Method::POST, Some((model, method))) => {
                let query = request.uri.query().unwrap_or_default();
                (Provider::Gemini, gemini(method, query), model)
            }
            (&Method::POST, None) => {
                let (provider, endpoint) = posted(path).unwrap_or((provider, Endpoint::Unknown));
                (provider, endpoint, "")
            }
            (&Method::GET | &Method::HEAD, _) => (provider, fetched(path, named), named),
            _ => (provider, Endpoint::Unknown, ""),
        };
        Self {
            provider,
            endpoint,
            model: model.to_owned(),
        }
    }

    pub(crate) fn protocol(&self) -> Protocol {
        match self.endpoint {
            Endpoint::Talk(Talk::Chat) => Protocol::Chat,
            Endpoint::Talk(Talk::Responses) => Protocol::Responses,
            Endpoint::Talk(Talk::Anthropic) => Protocol::Anthropic,
            Endpoint::Talk(Talk::Gemini { .. }) => Protocol::Gemini,
            Endpoint::Images { .. } => Protocol::Images,
            Endpoint::Embeddings { .. } => Protocol::Embeddings,
            Endpoint::Transcription => Protocol::Transcription,
            Endpoint::Speech => Protocol::Speech,
            _ => Protocol::Other,
        }
    }
}

fn posted(path: &str) -> Option<(Provider, Endpoint)> {
    use Provider::{Anthropic, OpenAi};
    let endpoints = [
        ("/chat/completions", OpenAi, Endpoint::Talk(Talk::Chat)),
        ("/responses", OpenAi, Endpoint::Talk(Talk::Responses)),
        ("/responses/input_tokens", OpenAi, Endpoint::Tokens),
        ("/messages", Anthropic, Endpoint::Talk(Talk::Anthropic)),
        ("/messages/count_tokens", Anthropic, Endpoint::Tokens),
        (
            "/images/generations",
            OpenAi,
            Endpoint::Images { edit: false },
        ),
        ("/images/edits", OpenAi, Endpoint::Images { edit: true }),
        (
            "/images/variations",
            OpenAi,
            Endpoint::Images { edit: true },
        ),
        ("/embeddings", OpenAi, Endpoint::Embeddings { batch: true }),
        ("/audio/transcriptions", OpenAi, Endpoint::Transcription),
        ("/audio/translations", OpenAi, Endpoint::Transcription),
        ("/audio/speech", OpenAi, Endpoint::Speech),
    ];
    let mut endpoints = endpoints.into_iter();
    endpoints
        .find_map(|(end, provider, endpoint)| path.ends_with(end).then_some((provider, endpoint)))
}

fn gemini(method: &str, query: &str) -> Endpoint {
    let events = query.split('&').any(|pair| pair == "alt=sse");
    match method {
        "generateContent" => Endpoint::Talk(Talk::Gemini {
            stream: false,
            events,
        }),
        "streamGenerateContent" => Endpoint::Talk(Talk::Gemini {
            stream: true,
            events,
        }),
        "embedContent" => Endpoint::Embeddings { batch: false },
        "batchEmbedContents" => Endpoint::Embeddings { batch: true },
        "predict" => Endpoint::Images { edit: false },
        "countTokens" => Endpoint::Tokens,
        _ => Endpoint::Unknown,
    }
}

fn fetched(path: &str, model: &str) -> Endpoint {
    match path {
        "" | "/health" | "/favicon.ico" => Endpoint::Home,
        crate::media::PICTURE_PATH => Endpoint::Picture,
        _ if path.ends_with("/models") || !model.is_empty() => Endpoint::Models,
        _ => Endpoint::Unknown,
    }
}
