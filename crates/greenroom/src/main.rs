//! The binary: flags in, exit code out.

mod cli;

use std::io::Write;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use greenroom_runner::commands;

use cli::{Cli, Command, ReportCommand};

fn main() -> ExitCode {
    greenroom_stack::watchdog::enter();
    let cli = Cli::parse();
    if cli.command.watches_in_vain() {
        Cli::command()
            .error(
                ErrorKind::ArgumentConflict,
                "only `greenroom test` takes --watch",
            )
            .exit();
    }
    let invoked_in = std::env::current_dir().unwrap_or_default();
    if let Some(directory) = &cli.directory
        && let Err(error) = std::env::set_current_dir(directory)
    {
        Cli::command()
            .error(
                ErrorKind::Io,
                format!("cannot enter {}: {error}", directory.display()),
            )
            .exit();
    }
    let verdict = match cli.command {
        Command::Test(it) => commands::test(&it.selection, it.options, &invoked_in),
        Command::Up { only, running: it } => {
            commands::up(&it.selection, &only, it.options, &invoked_in)
        }
        Command::Run(it) => commands::run(&it.selection, it.options),
        Command::Down => commands::down(),
        Command::Seed(it) => commands::seed(&it.selection, it.options),
        Command::Reset(it) => commands::reset(&it.selection, it.options),
        Command::Build(it) => commands::build(&it.selection, it.options),
        Command::List { json, selection } => commands::list(&selection, json),
        Command::Check(it) => commands::check(&it.selection, it.options),
        Command::Llm { port } => commands::llm(port),
        Command::Report {
            command: None,
            results,
            open,
        } => commands::report(results.folder.as_deref(), open),
        Command::Report {
            command: Some(ReportCommand::Merge { shards, results }),
            ..
        } => commands::merge(&shards, results.folder.as_deref()),
        Command::Plan(args) => commands::plan(args),
        Command::Review(args) => commands::review(args),
        Command::Proof(command) => command.carry_out(),
        Command::Inspect(args) => commands::inspect(args),
        Command::Timing(args) => commands::timing(args, &invoked_in),
        Command::Init(args) => commands::init(&args),
        Command::Doctor(it) => commands::doctor(&it.selection, it.options),
        Command::Install { chrome, running } => {
            commands::install(chrome, &running.selection, running.options)
        }
        Command::Steps { search } => commands::steps(&search),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "greenroom", &mut script);
            return print(&script);
        }
        Command::Schema { file } => return print(file.schema().as_bytes()),
    };
    verdict.exit_code().into()
}

fn print(text: &[u8]) -> ExitCode {
    let written = std::io::stdout().write_all(text);
    written.map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
