//! The binary: flags in, exit code out.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, Subcommand};
use greenroom_runner::{PlanArgs, ReviewArgs, RunOptions, Selection, commands};

const EXIT_CODES: &str = "\
Exit codes:
  0         At least one scenario ran, and everything held
  1         A scenario failed
  2         The command line, the config or a feature is wrong; nothing was started
  3         The environment is wrong
  4         Nothing ran
  130, 143  Interrupted, after a full teardown";

/// End-to-end tests for web and AI apps: starts the stack, proves it, and runs Gherkin in real browsers
#[derive(Parser)]
#[command(version, after_help = EXIT_CODES)]
struct Cli {
    /// Run as if started in this folder
    #[arg(
        short = 'C',
        global = true,
        value_name = "DIR",
        help_heading = "Options"
    )]
    directory: Option<PathBuf>,

    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Check, prepare the stack, run the scenarios, report and stop
    Test(Running),
    /// Prepare the stack and leave it running
    Up(Running),
    /// Run the scenarios against the stack that is up
    Run(Running),
    /// Stop the stack that is up
    Down,
    /// Create the seeds that are not there yet
    Seed(Running),
    /// Clear the reset paths and run the reset command
    Reset(Running),
    /// Run the builds that are not up to date
    Build(Running),
    /// Print the selected scenarios, starting nothing
    List {
        /// As [{suite, path, line, name, tags}]
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        selection: Selection,
    },
    /// Find everything that is wrong and can be found without running
    Check(Running),
    /// Run the model mock alone, in the foreground
    Llm {
        /// [default: a free one]
        #[arg(long, value_name = "N")]
        port: Option<u16>,
    },
    /// Say where the HTML report is
    #[command(args_conflicts_with_subcommands = true)]
    Report {
        /// Open it in a browser
        #[arg(long)]
        open: bool,
        #[command(flatten)]
        results: Results,
        #[command(subcommand)]
        command: Option<ReportCommand>,
    },
    /// Give each proof obligation to the cheapest lane that can expose its failure
    Plan(PlanArgs),
    /// Hold tests to their annotations
    Review(ReviewArgs),
    #[command(flatten)]
    Proof(commands::Proof),
    /// Fetch what is missing: axe-core, for WCAG scans
    Install,
    /// Print the phrases that steps can use
    Steps {
        /// Only those with all of these words
        search: Vec<String>,
    },
}

#[derive(Subcommand)]
enum ReportCommand {
    /// Make one verdict and one set of results from those of shards
    Merge {
        /// The results folder of each shard
        #[arg(value_name = "DIR", required = true)]
        shards: Vec<PathBuf>,
        #[command(flatten)]
        results: Results,
    },
}

#[derive(Args)]
struct Results {
    /// The folder of result files [default: greenroom-results]
    #[arg(long = "results", env = "GREENROOM_RESULTS", value_name = "DIR", value_parser = |path: &str| std::path::absolute(path))]
    folder: Option<PathBuf>,
}

#[derive(Args)]
struct Running {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    options: RunOptions,
}

fn main() -> ExitCode {
    greenroom_stack::watchdog::enter();
    let cli = Cli::parse();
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
        Command::Test(it) => commands::test(&it.selection, it.options),
        Command::Up(it) => commands::up(&it.selection, it.options, &invoked_in),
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
        Command::Install => commands::install(),
        Command::Steps { search } => commands::steps(&search),
    };
    verdict.exit_code().into()
}
