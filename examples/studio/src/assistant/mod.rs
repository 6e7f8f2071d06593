//! The assistant: a task for each run, which goes on from whatever the run's events say has happened.

mod history;
mod models;
mod tools;

use std::{
    collections::HashMap,
    sync::{Mutex, MutexGuard, PoisonError},
};

use futures_util::StreamExt;
use tokio::{sync::watch, task::AbortHandle};

pub(crate) use self::models::{ModelNames, Models};
use crate::{
    App, Error, Result,
    store::runs::{self, Event, Run, ToolCall},
};

/// A model that keeps calling tools would otherwise never stop, and nor would the bill.
const MOST_STEPS: usize = 20;

pub(crate) struct Assistant {
    pub(crate) models: Models,
    /// Wakes the event streams when any run has a new event.
    pub(crate) news: watch::Sender<()>,
    tasks: Mutex<HashMap<String, AbortHandle>>,
}

impl Assistant {
    pub(crate) fn new(models: Models) -> Self {
        Self {
            models,
            news: watch::Sender::default(),
            tasks: Mutex::default(),
        }
    }

    fn tasks(&self) -> MutexGuard<'_, HashMap<String, AbortHandle>> {
        self.tasks.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Gives the run a task unless it has one, so it is safe to repeat.
pub(crate) fn resume(app: &App, id: &str) {
    let mut tasks = app.assistant.tasks();
    let (app, id) = (app.clone(), id.to_owned());
    tasks.entry(id.clone()).or_insert_with(|| {
        let task = tokio::spawn(async move {
            if let Err(error) = advance(&app, &id).await {
                let reason = error.to_string();
                // If this is refused, the user has stopped the run meanwhile.
                if record(&app, &id, &Event::Failed { reason }).is_ok() {
                    eprintln!("error: run {id} failed: {error}");
                }
            }
            app.assistant.tasks().remove(&id);
        });
        task.abort_handle()
    });
}

/// Keeps what has been said so far, and hangs up on the model.
pub(crate) fn stop(app: &App, id: &str) -> Result<()> {
    record(app, id, &Event::Stopped)?;
    if let Some(task) = app.assistant.tasks().remove(id) {
        task.abort();
    }
    Ok(())
}

fn record(app: &App, id: &str, event: &Event) -> Result<()> {
    runs::append(&app.db(), id, event)?;
    app.assistant.news.send_replace(());
    Ok(())
}

async fn advance(app: &App, id: &str) -> Result<()> {
    for _ in 0..MOST_STEPS {
        let run = runs::get(&app.db(), id)?;
        match (run.events.last(), run.open_call()) {
            _ if run.has_ended() => return Ok(()),
            (Some(Event::Text { .. }), _) => {
                return Err(Error::internal(
                    "Studio restarted in the middle of the answer",
                ));
            }
            (_, Some(call)) => tools::answer(app, &run, call).await?,
            (_, None) => ask_agent(app, &run).await?,
        }
    }
    Err(Error::internal(format!("no answer in {MOST_STEPS} steps")))
}

/// Records the model's text as it comes, and then its tool calls or the run's end.
async fn ask_agent(app: &App, run: &Run) -> Result<()> {
    let messages = history::messages(&runs::of_project(&app.db(), &run.project_id)?, run);
    let mut stream = app.assistant.models.agent(messages, tools::offer()).await?;
    let mut calls: Vec<ToolCall> = Vec::new();
    let mut is_whole = false;
    while let Some(chunk) = stream.next().await {
        for choice in chunk?.choices {
            is_whole |= choice.finish_reason.is_some();
            if let Some(text) = choice.delta.content.filter(|text| !text.is_empty()) {
                record(app, &run.id, &Event::Text { text })?;
            }
            for piece in choice.delta.tool_calls.into_iter().flatten() {
                if piece.index as usize == calls.len() {
                    calls.push(ToolCall::default());
                }
                if let (Some(call), Some(function)) =
                    (calls.get_mut(piece.index as usize), piece.function)
                {
                    call.call_id.extend(piece.id);
                    call.tool.extend(function.name);
                    call.arguments.extend(function.arguments);
                }
            }
        }
    }
    if !is_whole {
        return Err(Error::internal("the model's answer was cut short"));
    }
    if calls.is_empty() {
        return record(app, &run.id, &Event::Completed);
    }
    let mut calls = calls.into_iter().map(Event::ToolCall);
    calls.try_for_each(|call| record(app, &run.id, &call))
}
