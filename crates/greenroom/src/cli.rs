//! The commands and their flags. The help and the completions come from these.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use clap_complete::Shell;
use greenroom_runner::commands::{self, Proof};
use greenroom_runner::{InitArgs, PlanArgs, ReviewArgs, RunOptions, Selection};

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
pub(crate) struct Cli {
    /// Run as if started in this folder
    #[arg(short = 'C', global = true, value_name = "DIR")]
    pub directory: Option<PathBuf>,

    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Check, prepare the stack, run the scenarios, report and stop
    Test(Running),
    /// Prepare the stack and leave it running
    Up {
        /// Start only this service or job, and what it needs. Nothing is reset or seeded. Can be repeated
        #[arg(long, value_name = "NAME", value_delimiter = ',', conflicts_with_all = ["paths", "suites", "tags", "name", "failed"])]
        only: Vec<String>,
        #[command(flatten)]
        running: Running,
    },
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
    Proof(Proof),
    /// Print a page's elements as phrases that are ready to paste
    Inspect(commands::InspectArgs),
    /// Time three cold runs and three warm ones, against a baseline
    Timing(commands::TimingArgs),
    /// Write a config and a first feature for the app in this folder
    Init(InitArgs),
    /// Say what this machine lacks for a run, and the command that mends it
    Doctor(Running),
    /// Fetch what is missing: Chrome for Testing, and axe-core for WCAG scans
    Install {
        /// Fetch Chrome for Testing even if there is another browser. Runs then use it
        #[arg(long)]
        chrome: bool,
        #[command(flatten)]
        running: Running,
    },
    /// Print the phrases that steps can use
    Steps {
        /// Only those with all of these words
        search: Vec<String>,
    },
    /// Print the script that completes Greenroom's commands in a shell
    Completions { shell: Shell },
    /// Print the JSON Schema of a kind of file, for editors
    Schema { file: Described },
}

impl Command {
    /// Whether it was given `--watch`, and has nothing to rerun.
    pub(crate) fn watches_in_vain(&self) -> bool {
        match self {
            Self::Up { running: it, .. }
            | Self::Run(it)
            | Self::Seed(it)
            | Self::Reset(it)
            | Self::Build(it)
            | Self::Check(it)
            | Self::Doctor(it)
            | Self::Install { running: it, .. } => it.options.watches(),
            Self::Proof(Proof::Prove { options, .. } | Proof::Parity { options, .. }) => {
                options.watches()
            }
            Self::Inspect(it) => it.options.watches(),
            Self::Timing(it) => it.options.watches(),
            _ => false,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Described {
    Config,
    Dialogues,
}

impl Described {
    pub(crate) fn schema(self) -> &'static str {
        match self {
            Self::Config => include_str!("../schemas/greenroom.json"),
            Self::Dialogues => include_str!("../schemas/dialogues.json"),
        }
    }
}

#[derive(Subcommand)]
pub(crate) enum ReportCommand {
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
pub(crate) struct Results {
    /// The folder of result files [default: greenroom-results]
    #[arg(long = "results", env = "GREENROOM_RESULTS", value_name = "DIR", value_parser = |path: &str| std::path::absolute(path))]
    pub folder: Option<PathBuf>,
}

#[derive(Args)]
pub(crate) struct Running {
    #[command(flatten)]
    pub selection: Selection,
    #[command(flatten)]
    pub options: RunOptions,
}
