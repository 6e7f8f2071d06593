//! Tells a test harness which Studio it has reached. It holds no path and no secret.

use axum::{Json, extract::State};
use serde::Serialize;

use crate::{App, Error, Result, TestMode, seed, store, worker};

#[derive(Serialize)]
pub(super) struct Readiness {
    test_mode: TestMode,
    database_profile: Option<String>,
    seed_version: Option<u32>,
    smoke_data_ready: bool,
    build_worker_ready: bool,
    /// Zero when every test has cleaned up after itself.
    active_e2e_projects: u32,
}

pub(super) async fn show(State(app): State<App>) -> Result<Json<Readiness>> {
    if app.test_mode == TestMode::Off {
        return Err(Error::NotFound("address"));
    }
    let db = app.db();
    Ok(Json(Readiness {
        test_mode: app.test_mode,
        database_profile: store::profile(&db).map(String::from),
        seed_version: seed::version(&db)?,
        smoke_data_ready: seed::is_intact(&db)?,
        build_worker_ready: worker::is_running(&db)?,
        active_e2e_projects: db.query_row(
            "SELECT count(*) FROM projects WHERE title GLOB 'E2E*' AND NOT archived",
            [],
            |row| row.get(0),
        )?,
    }))
}
