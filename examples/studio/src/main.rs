//! Studio's command line.

mod accounts;
mod api;
mod app;
mod assistant;
mod diagnose;
mod error;
mod import;
mod seed;
mod server;
mod store;
mod worker;

use std::{
    fmt::Display,
    fs::File,
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::{Parser, Subcommand, ValueEnum};

use crate::{
    app::App,
    assistant::ModelNames,
    error::{Error, Result},
};

/// A small page editor.
#[derive(Parser)]
struct Cli {
    /// The SQLite file, created if it is missing
    #[arg(long, env = "STUDIO_DATABASE", default_value = "data/dev/studio.db")]
    database: PathBuf,
    #[arg(long, env = "STUDIO_TEST_MODE", default_value = "off")]
    test_mode: TestMode,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the app on 127.0.0.1. Needs ADMIN_PASSWORD and EDITOR_PASSWORD
    Serve {
        /// 0 picks a free port
        #[arg(long, env = "STUDIO_PORT", default_value_t = 3000)]
        port: u16,
        /// The folder of the front end
        #[arg(long, default_value = "web")]
        web: PathBuf,
        #[command(flatten)]
        models: ModelNames,
    },
    /// Write the sample projects, or put them back as they were
    Seed,
    /// Build the exports that users ask for
    Worker,
    /// Add the pages of a JSON file to a project: all of them, or none
    Import { project_id: String, file: PathBuf },
    /// Say what happened in a run of the assistant
    Diagnose { run_id: String },
}

#[derive(Clone, Copy, PartialEq, ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
enum TestMode {
    /// Normal use
    Off,
    /// Hash passwords cheaply and answer /api/testing/e2e-readiness
    Mock,
}

#[tokio::main]
async fn main() -> ExitCode {
    match run(Cli::parse()).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            match error.class() {
                (_, "internal") => eprintln!("error: {error}"),
                (_, code) => eprintln!("error: {code}: {error}"),
            }
            ExitCode::FAILURE
        }
    }
}

async fn run(cli: Cli) -> Result<()> {
    let mut db = store::open(&cli.database).map_err(|error| cannot_open(&cli.database, error))?;
    match cli.command {
        Command::Serve { port, web, models } => {
            accounts::set_up(&db, cli.test_mode)?;
            server::serve(App::new(db, cli.test_mode, models), port, &web).await
        }
        Command::Seed => seed::write(&mut db),
        Command::Worker => worker::work(&mut db),
        Command::Import { project_id, file } => {
            let json = File::open(&file).map_err(|error| cannot_open(&file, error))?;
            for page in import::pages(&mut db, &project_id, json)? {
                println!("Imported {} as {}", page.title, page.id);
            }
            Ok(())
        }
        Command::Diagnose { run_id } => diagnose::run(&db, &run_id),
    }
}

fn cannot_open(path: &Path, cause: impl Display) -> Error {
    Error::Internal(format!("cannot open {}: {cause}", path.display()))
}
