//! The assistant's routes: its runs, their event streams, and dictation.

use axum::{
    Json,
    extract::{Path, State},
    http::StatusCode,
    response::sse::{self, Sse},
};
use futures_util::{Stream, TryStreamExt, stream};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    Body,
    files::{Form, Upload},
};
use crate::{
    App, Error, Result, assistant,
    store::runs::{self, Event, Run},
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct NewRun {
    input: String,
}

pub(super) async fn list(
    State(app): State<App>,
    Path(project_id): Path<String>,
) -> Result<Json<Vec<Run>>> {
    Ok(Json(runs::of_project(&app.db(), &project_id)?))
}

pub(super) async fn start(
    State(app): State<App>,
    Path(project_id): Path<String>,
    body: Body<NewRun>,
) -> Result<(StatusCode, Json<Run>)> {
    app.assistant.models.client()?;
    let run = runs::create(&mut app.db(), &project_id, &body?.input)?;
    assistant::resume(&app, &run.id);
    Ok((StatusCode::CREATED, Json(run)))
}

pub(super) async fn show(State(app): State<App>, Path(id): Path<String>) -> Result<Json<Run>> {
    runs::get(&app.db(), &id).map(Json)
}

pub(super) async fn resume(State(app): State<App>, Path(id): Path<String>) -> Result<StatusCode> {
    let run = runs::get(&app.db(), &id)?;
    assistant::resume(&app, &run.id);
    Ok(StatusCode::NO_CONTENT)
}

pub(super) async fn stop(State(app): State<App>, Path(id): Path<String>) -> Result<StatusCode> {
    let run = runs::get(&app.db(), &id)?;
    assistant::stop(&app, &run.id)?;
    Ok(StatusCode::NO_CONTENT)
}

/// Every event of the run, from the first to the final one, each with its position as its id.
pub(super) async fn events(
    State(app): State<App>,
    Path(id): Path<String>,
) -> Result<Sse<impl Stream<Item = Result<sse::Event>>>> {
    let run = runs::get(&app.db(), &id)?;
    let batches = stream::try_unfold(Some(0), move |from| {
        let (app, id) = (app.clone(), run.id.clone());
        async move {
            let Some(from) = from else { return Ok(None) };
            let events = next_events(&app, &id, from).await?;
            let has_ended = events.iter().any(Event::is_final);
            let next = (!has_ended).then_some(from + events.len() as u32);
            let batch = (from..).zip(events).map(|(position, event)| {
                let message = sse::Event::default().id(position.to_string());
                message.json_data(event).map_err(Error::internal)
            });
            Result::Ok(Some((stream::iter(batch), next)))
        }
    });
    Ok(Sse::new(batches.try_flatten()))
}

/// Waits until there is at least one.
async fn next_events(app: &App, id: &str, from: u32) -> Result<Vec<Event>> {
    let mut news = app.assistant.news.subscribe();
    loop {
        let events = runs::events(&app.db(), id, from)?;
        if !events.is_empty() {
            return Ok(events);
        }
        news.changed().await.map_err(Error::internal)?;
    }
}

pub(super) async fn transcribe(State(app): State<App>, form: Form) -> Result<Json<Value>> {
    let Upload { name, content, .. } = Upload::read(form).await?;
    let text = app.assistant.models.transcribe(name, content).await?;
    Ok(Json(json!({ "text": text })))
}
