//! The assistant's runs. Each is one message of the user's and a list of events that only grows.

use rusqlite::{Connection, OptionalExtension, Row};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{found, json_column};
use crate::{Error, Result};

#[derive(Serialize)]
pub(crate) struct Run {
    pub(crate) id: String,
    pub(crate) project_id: String,
    pub(crate) input: String,
    pub(crate) events: Vec<Event>,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Event {
    Running,
    /// For a background job.
    WaitingExternal,
    /// The next piece of the answer.
    Text {
        text: String,
    },
    ToolCall(ToolCall),
    ToolResult {
        call_id: String,
        result: Value,
    },
    Completed,
    Stopped,
    Failed {
        reason: String,
    },
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct ToolCall {
    pub(crate) call_id: String,
    pub(crate) tool: String,
    /// JSON, as the model wrote it.
    pub(crate) arguments: String,
}

impl Event {
    pub(crate) fn is_final(&self) -> bool {
        matches!(self, Self::Completed | Self::Stopped | Self::Failed { .. })
    }
}

impl Run {
    pub(crate) fn has_ended(&self) -> bool {
        self.events.last().is_some_and(Event::is_final)
    }

    /// The first call that has no result yet. Calls are answered in order.
    pub(crate) fn open_call(&self) -> Option<&ToolCall> {
        let is_result = |event: &&Event| matches!(event, Event::ToolResult { .. });
        let mut calls = self.events.iter().filter_map(|event| match event {
            Event::ToolCall(call) => Some(call),
            _ => None,
        });
        calls.nth(self.events.iter().filter(is_result).count())
    }
}

pub(crate) fn create(db: &mut Connection, project_id: &str, input: &str) -> Result<Run> {
    if !(1..=4000).contains(&input.trim().chars().count()) {
        let why = "A message needs 1 to 4,000 characters.";
        return Err(Error::Invalid(why.into()));
    }
    let db = db.transaction()?;
    let query =
        "INSERT INTO runs (project_id, input) SELECT id, ? FROM projects WHERE id = ? RETURNING id";
    let created = db.query_row(query, (input.trim(), project_id), |row| row.get(0));
    let id: String = found("project", created)?;
    append(&db, &id, &Event::Running)?;
    let run = get(&db, &id)?;
    db.commit()?;
    Ok(run)
}

pub(crate) fn get(db: &Connection, id: &str) -> Result<Run> {
    let query = "SELECT * FROM runs WHERE id = ?";
    found("run", db.query_row(query, [id], |row| read(db, row)))
}

/// Oldest first.
pub(crate) fn of_project(db: &Connection, project_id: &str) -> rusqlite::Result<Vec<Run>> {
    db.prepare("SELECT * FROM runs WHERE project_id = ? ORDER BY rowid")?
        .query_map([project_id], |row| read(db, row))?
        .collect()
}

pub(crate) fn unfinished(db: &Connection) -> rusqlite::Result<Vec<String>> {
    db.prepare("SELECT id FROM runs WHERE id NOT IN (SELECT run_id FROM run_events WHERE final)")?
        .query_map([], |row| row.get(0))?
        .collect()
}

/// The events from this position on.
pub(crate) fn events(db: &Connection, id: &str, from: u32) -> rusqlite::Result<Vec<Event>> {
    db.prepare_cached(
        "SELECT event FROM run_events WHERE run_id = ? AND position >= ? ORDER BY position",
    )?
    .query_map((id, from), |row| json_column(row, "event"))?
    .collect()
}

/// Nothing can follow a final event, so a run has exactly one, whoever tries to end it.
pub(crate) fn append(db: &Connection, id: &str, event: &Event) -> Result<()> {
    let last = "SELECT position + 1, final FROM run_events WHERE run_id = ? ORDER BY position DESC";
    let last = db.query_row(last, [id], |row| Ok((row.get(0)?, row.get(1)?)));
    let (position, has_ended): (u32, bool) = last.optional()?.unwrap_or_default();
    if has_ended {
        return Err(Error::Conflict("This run has ended.".into()));
    }
    db.execute(
        "INSERT INTO run_events (run_id, position, final, event) VALUES (?, ?, ?, ?)",
        (
            id,
            position,
            event.is_final(),
            serde_json::to_string(event)?,
        ),
    )?;
    Ok(())
}

fn read(db: &Connection, row: &Row) -> rusqlite::Result<Run> {
    let id: String = row.get("id")?;
    Ok(Run {
        project_id: row.get("project_id")?,
        input: row.get("input")?,
        events: events(db, &id, 0)?,
        id,
    })
}
