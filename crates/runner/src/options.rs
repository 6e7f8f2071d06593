//! What the command line can say about a run.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use greenroom_gherkin::TagExpression;
use regex::Regex;

use crate::config::Profile;

#[derive(Args, Debug, Default, Clone)]
#[command(next_help_heading = "Selection")]
pub struct Selection {
    /// Feature files or folders. FILE:LINE is the scenario on that line
    #[arg(value_name = "PATH[:LINE]")]
    pub paths: Vec<String>,

    /// A profile of greenroom.toml [default: the one called `default`]
    #[arg(long, env = "GREENROOM_PROFILE", value_name = "NAME")]
    pub profile: Option<String>,

    /// Only this suite. Can be repeated
    #[arg(
        long = "suite",
        env = "GREENROOM_SUITE",
        value_name = "NAME",
        value_delimiter = ','
    )]
    pub suites: Vec<String>,

    /// Only scenarios whose tags match, as in "@smoke and not @slow". Can be repeated
    #[arg(long, env = "GREENROOM_TAGS", value_name = "EXPR", value_parser = tag_expression)]
    pub tags: Vec<TagExpression>,

    /// Only scenarios whose name matches
    #[arg(long, value_name = "REGEX")]
    pub name: Option<Regex>,
}

impl Selection {
    pub(crate) fn is_default(&self) -> bool {
        let Self {
            paths,
            profile,
            suites,
            tags,
            name,
        } = self;
        paths.is_empty()
            && profile.is_none()
            && suites.is_empty()
            && tags.is_empty()
            && name.is_none()
    }
}

fn tag_expression(text: &str) -> Result<TagExpression, String> {
    text.parse().map_err(|error: greenroom_core::Diagnostic| {
        [vec![error.message], error.notes].concat().join("\n  ")
    })
}

#[derive(Args, Debug, Default, Clone)]
#[command(next_help_heading = "Running")]
pub struct RunOptions {
    /// How many scenarios run at once [default: the number of cores]
    #[arg(long, env = "GREENROOM_WORKERS", value_name = "N")]
    pub workers: Option<NonZeroUsize>,

    /// Where the result files go [default: greenroom-results]
    #[arg(long, env = "GREENROOM_RESULTS", value_name = "DIR")]
    pub results: Option<PathBuf>,
}

impl RunOptions {
    /// The command line wins over the profile.
    pub(crate) fn over(self, profile: &Profile, root: &std::path::Path) -> Self {
        Self {
            workers: self.workers.or(profile.workers),
            results: self
                .results
                .or_else(|| profile.results.as_ref().map(|results| root.join(results))),
        }
    }

    pub(crate) fn workers(&self) -> usize {
        self.workers
            .or_else(|| std::thread::available_parallelism().ok())
            .map_or(1, NonZeroUsize::get)
    }
}
