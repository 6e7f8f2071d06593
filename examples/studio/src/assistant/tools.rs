//! What the agent can do: look at a picture, and make one.

use serde::Deserialize;
use serde_json::{Value, json};

use super::record;
use crate::{
    App, Result,
    store::{
        files::{self, File},
        projects,
        runs::{self, Event, Run, ToolCall},
    },
};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Tool {
    AnalyzeVisuals { question: String },
    GenerateImage { prompt: String },
}

pub(super) fn offer() -> Value {
    let tool = |name: &str, description: &str, argument: &str| {
        let parameters = super::models::object_with_text(argument);
        let function =
            json!({ "name": name, "description": description, "parameters": parameters });
        json!({ "type": "function", "function": function })
    };
    json!([
        tool(
            "analyze_visuals",
            "Answers a question about the project's newest picture",
            "question"
        ),
        tool(
            "generate_image",
            "Makes a picture and adds it to the project",
            "prompt"
        ),
    ])
}

/// What the agent can put right is told to it as `{error}`. Anything else fails the run.
pub(super) async fn answer(app: &App, run: &Run, call: &ToolCall) -> Result<()> {
    let tool = serde_json::from_str::<Value>(&call.arguments)
        .and_then(|arguments| serde_json::from_value(json!({ &call.tool: arguments })));
    let result = match tool {
        Ok(Tool::AnalyzeVisuals { question }) => analyze(app, run, &question).await?,
        Ok(Tool::GenerateImage { prompt }) => return generate(app, run, call, &prompt).await,
        Err(error) => json!({ "error": error.to_string() }),
    };
    record(app, &run.id, &result_of(call, result))
}

async fn analyze(app: &App, run: &Run, question: &str) -> Result<Value> {
    let project = projects::get(&app.db(), &run.project_id)?;
    let Some(picture) = project.files.into_iter().rfind(File::is_picture) else {
        return Ok(json!({ "error": "The project has no picture." }));
    };
    let url = files::data_url(&app.db(), &picture.id)?;
    let summary = app.assistant.models.look(&url, question).await?;
    Ok(json!({ "summary": summary }))
}

/// This takes long enough for Studio to be restarted meanwhile, and is then begun again.
async fn generate(app: &App, run: &Run, call: &ToolCall, prompt: &str) -> Result<()> {
    if !matches!(run.events.last(), Some(Event::WaitingExternal)) {
        record(app, &run.id, &Event::WaitingExternal)?;
    }
    let png = app.assistant.models.draw(prompt).await?;

    // The picture is stored together with the call's result or not at all, so no call makes two.
    let mut db = app.db();
    let db = db.transaction()?;
    let file = files::add(&db, &run.project_id, "generated.png", "image/png", &png)?;
    runs::append(
        &db,
        &run.id,
        &result_of(call, json!({ "file_id": file.id })),
    )?;
    runs::append(&db, &run.id, &Event::Running)?;
    db.commit()?;
    app.assistant.news.send_replace(());
    Ok(())
}

fn result_of(call: &ToolCall, result: Value) -> Event {
    let call_id = call.call_id.clone();
    Event::ToolResult { call_id, result }
}
