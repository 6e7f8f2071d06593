//! The assistant's routes.

use axum::{Json, extract::State};
use serde_json::{Value, json};

use super::files::{Form, Upload};
use crate::{App, Result};

pub(super) async fn transcribe(State(app): State<App>, form: Form) -> Result<Json<Value>> {
    let recording = Upload::read(form).await?;
    let text = app.models.transcribe(recording.name, recording.content);
    Ok(Json(json!({ "text": text.await? })))
}
