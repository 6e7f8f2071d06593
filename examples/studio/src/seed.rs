//! The sample projects in `seed.json`, which smoke tests read and never change.

use rusqlite::{Connection, OptionalExtension};
use serde::Deserialize;

use crate::{
    Result,
    store::projects::{self, Project},
};

#[derive(Deserialize)]
struct Seed {
    /// Goes up whenever the projects change, so that an older database is told apart.
    version: u32,
    projects: Vec<Project>,
}

fn seed() -> serde_json::Result<Seed> {
    serde_json::from_str(include_str!("seed.json"))
}

/// Replaces the sample projects and leaves all others alone, so it is safe to repeat.
pub(crate) fn write(db: &mut Connection) -> Result<()> {
    let Seed { version, projects } = seed()?;
    let db = db.transaction()?;
    for project in &projects {
        db.execute("DELETE FROM projects WHERE id = ?", [&project.id])?;
        db.execute(
            "INSERT INTO projects (id, title, archived) VALUES (?, ?, ?)",
            (&project.id, &project.title, project.archived),
        )?;
        for page in &project.pages {
            let blocks = serde_json::to_string(&page.blocks)?;
            db.execute(
                "INSERT INTO pages (id, project_id, title, blocks) VALUES (?, ?, ?, ?)",
                (&page.id, &page.project_id, &page.title, blocks),
            )?;
        }
    }
    db.execute("REPLACE INTO seeds VALUES ('smoke', ?)", [version])?;
    db.commit()?;
    println!("Seeded {} projects (version {version})", projects.len());
    Ok(())
}

/// The version last written to this database, if any.
pub(crate) fn version(db: &Connection) -> rusqlite::Result<Option<u32>> {
    db.query_row(
        "SELECT version FROM seeds WHERE name = 'smoke'",
        [],
        |row| row.get(0),
    )
    .optional()
}

/// Whether every sample project is there, exactly as it was written.
pub(crate) fn is_intact(db: &Connection) -> Result<bool> {
    let stored = projects::all(db)?;
    Ok(seed()?
        .projects
        .iter()
        .all(|project| stored.contains(project)))
}
