//! The build worker: a process of its own that turns queued exports into files.

mod site;

use std::{
    fs::{File, TryLockError},
    time::Duration,
};

use rusqlite::Connection;

use crate::{
    Error, Result,
    store::{exports, files, projects},
};

const POLL: Duration = Duration::from_millis(100);

pub(crate) fn work(db: &mut Connection) -> Result<()> {
    let lock = lock_file(db)?;
    // A second worker waits here, and takes over when the first ends.
    lock.lock()?;
    println!("The build worker is ready");
    loop {
        for export in exports::queued(db)? {
            let db = db.transaction()?;
            exports::finish(&db, &export.id, build(&db, &export.project_id))?;
            db.commit()?;
            println!("Finished export {}", export.id);
        }
        std::thread::sleep(POLL);
    }
}

/// The system lets go of a lock however its holder ends, so this cannot be out of date as a heartbeat can.
pub(crate) fn is_running(db: &Connection) -> Result<bool> {
    match lock_file(db)?.try_lock_shared() {
        Ok(()) => Ok(false),
        Err(TryLockError::WouldBlock) => Ok(true),
        Err(error) => Err(Error::internal(error)),
    }
}

fn lock_file(db: &Connection) -> std::io::Result<File> {
    File::create(format!("{}-worker", db.path().unwrap_or_default()))
}

/// The id of the file.
fn build(db: &Connection, project_id: &str) -> Result<String> {
    let project = projects::get(db, project_id)?;
    let html = site::render(db, &project)?;
    let name = format!("{}.html", project.title);
    Ok(files::add(db, project_id, &name, "text/html", html.as_bytes())?.id)
}
