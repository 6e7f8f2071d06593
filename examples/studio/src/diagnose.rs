//! What happened in one of the assistant's runs. It leaves out the messages, so it can go into a report.

use rusqlite::Connection;

use crate::{
    Result,
    store::runs::{self, Event},
};

pub(crate) fn run(db: &Connection, id: &str) -> Result<()> {
    let run = runs::get(db, id)?;
    println!("run {id} of project {}", run.project_id);
    println!("input: {} characters", run.input.chars().count());
    let both_text =
        |a: &Event, b: &Event| matches!((a, b), (Event::Text { .. }, Event::Text { .. }));
    for (number, events) in (1..).zip(run.events.chunk_by(both_text)) {
        let line = match &events[0] {
            Event::Running => "running".into(),
            Event::WaitingExternal => "waiting_external".into(),
            Event::Text { .. } => format!("text in {} pieces", events.len()),
            Event::ToolCall(call) => format!("called {}", call.tool),
            Event::ToolResult { result, .. } => match result["error"].as_str() {
                Some(error) => format!("the tool refused: {error}"),
                None => "the tool answered".into(),
            },
            Event::Completed => "completed".into(),
            Event::Stopped => "stopped".into(),
            Event::Failed { reason } => format!("failed: {reason}"),
        };
        println!("{number:>2}. {line}");
    }
    if !run.has_ended() {
        println!("It has not ended.");
    }
    Ok(())
}
