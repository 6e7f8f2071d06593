//! The page that answers a model call: from a dialogue's turn, or the usual one of its endpoint.

use bytes::Bytes;
use greenroom_core::Diagnostic;
use hyper::http::request::Parts;

use crate::Call;
use crate::http::Page;
use crate::media::{self, Order};
use crate::play::{Answered, Cue, Sequel, Stage, first_input};
use crate::roles::IMAGE;
use crate::script::Pacing;
use crate::wire::{self, Endpoint, Exchange, Provider, Route};

const LONGEST_MODEL_ID: usize = 256;

/// A page, how it is sent, and what follows from it.
type Answer = (Page, Pacing, Option<Sequel>);

fn give_role(stage: &Stage, model: &str, call: &mut Call) -> Result<(), Diagnostic> {
    if model.len() > LONGEST_MODEL_ID {
        return Err(Diagnostic::new(format!(
            "a model's id is longer than {LONGEST_MODEL_ID} bytes"
        )));
    }
    call.model = model.to_owned();
    call.role = stage.roles.of(model)?.map(String::from);
    Ok(())
}

/// A turn of a dialogue.
pub(crate) fn converse(
    stage: &Stage,
    route: &Route,
    exchange: &Exchange,
    call: &mut Call,
    answered: &mut Answered,
) -> Result<Answer, Diagnostic> {
    give_role(stage, &exchange.request.model, call)?;
    if route.provider == Provider::Gemini && call.role.as_deref() == Some(IMAGE) {
        let input = first_input(&exchange.request.messages);
        let page = wire::gemini_picture(exchange, &media::encoded_picture());
        return fulfil(
            stage,
            route,
            Order::new(call.model.clone(), input, page),
            call,
        );
    }
    let Cue {
        reply,
        pacing,
        sequel,
    } = stage.play(&exchange.request, call, answered)?;
    let page = match reply {
        Ok(reply) => exchange.write(&reply),
        Err(fail) => wire::failure_page(route.provider, &fail),
    };
    Ok((page, pacing, Some(sequel)))
}

/// A picture, embeddings or audio.
pub(crate) async fn produce(
    stage: &Stage,
    route: &Route,
    head: &Parts,
    body: Bytes,
    call: &mut Call,
) -> Result<Answer, Diagnostic> {
    let header = |name| {
        head.headers
            .get(name)
            .and_then(|it| it.to_str().ok())
            .unwrap_or_default()
    };
    let body = media::fields(header("content-type"), body).await?;
    let order = Order::read(route, &body, &format!("http://{}", header("host")))?;
    give_role(stage, &order.model, call)?;
    if matches!(route.endpoint, Endpoint::Images { .. })
        && let Some(role) = call.role.as_ref().filter(|role| *role != IMAGE)
    {
        let message = format!(
            "the app asked `{}` for a picture, but its role is `{role}`",
            order.model
        );
        return Err(
            Diagnostic::new(message).note(format!("only the role `{IMAGE}` makes pictures"))
        );
    }
    fulfil(stage, route, order, call)
}

fn fulfil(
    stage: &Stage,
    route: &Route,
    order: Order,
    call: &mut Call,
) -> Result<Answer, Diagnostic> {
    (call.heard, call.answered) = ("a request".into(), "the usual reply".into());
    let takes_text = route.endpoint == Endpoint::Transcription;
    let Some(Cue {
        reply,
        pacing,
        sequel,
    }) = stage.play_aside(&order.input, takes_text, call)?
    else {
        return Ok(((order.page)(None), Pacing::default(), None));
    };
    let page = match reply {
        Ok(reply) => (order.page)(reply.content.text),
        Err(fail) => wire::failure_page(route.provider, &fail),
    };
    Ok((page, pacing, Some(sequel)))
}
