//! What the command line, or a profile, can say about a run.

use std::num::{NonZeroU16, NonZeroUsize, ParseIntError};
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use clap::builder::FalseyValueParser;
use clap::{Args, ValueEnum};
use greenroom_core::event::Invocation;
use greenroom_core::template::plain;
use greenroom_core::toml::Parsed;
use greenroom_gherkin::TagExpression;
use regex::Regex;
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::config::{Engine, Isolation, Name, Variables};
use crate::shard::Slice;

/// All of them share one app and one browser process, however many cores there are.
const MOST_USUAL_WORKERS: usize = 16;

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

    /// Only what failed when it last ran
    #[arg(long)]
    pub failed: bool,

    /// Only part I of N, split in the same way on every machine
    #[arg(long, env = "GREENROOM_SHARD", value_name = "I/N")]
    pub shard: Option<Slice>,

    /// Balance the shards by the durations.json of an earlier run
    #[arg(long, env = "GREENROOM_DURATIONS", value_name = "FILE")]
    pub durations: Option<PathBuf>,
}

impl Selection {
    pub(crate) fn is_default(&self) -> bool {
        let Self {
            paths,
            profile,
            suites,
            tags,
            name,
            failed,
            shard: _,
            durations: _,
        } = self;
        paths.is_empty()
            && profile.is_none()
            && suites.is_empty()
            && tags.is_empty()
            && name.is_none()
            && !failed
    }
}

fn tag_expression(text: &str) -> Result<TagExpression, String> {
    text.parse().map_err(|error: greenroom_core::Diagnostic| {
        [vec![error.message], error.notes].concat().join("\n  ")
    })
}

/// Declares each running option once, for the command line and for `[profiles.NAME]`.
macro_rules! running_options {
    ($($(#[$meta:meta])* $name:ident: $type:ty,)*) => {
        #[derive(Args, Debug, Default, Clone)]
        #[command(next_help_heading = "Running")]
        pub struct RunOptions {
            $($(#[$meta])* pub(crate) $name: $type,)*

            /// Keep the stack and the browser up, and rerun what a saved file affects
            #[arg(long)]
            pub(crate) watch: bool,

            #[arg(skip)]
            pub(crate) invocation: Invocation,
        }

        #[derive(Default, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub(crate) struct Profile {
            /// Default: every suite.
            pub suites: Option<Vec<Name>>,
            /// Default: every seed but those of opt-in tags.
            pub seeds: Option<Vec<Name>>,
            /// A tag expression, which is ANDed with `--tags`.
            pub tags: Option<Parsed<TagExpression>>,
            /// Variables, which win over the top-level ones.
            pub env: Variables,
            /// Lifts the fuse, and leaves services their own providers and keys.
            pub real_models: bool,
            $($name: $type,)*
        }

        impl RunOptions {
            /// The command line wins over the profile.
            pub(crate) fn over(self, profile: &Profile) -> Self {
                Self { $($name: given_or(self.$name, &profile.$name),)* ..self }
            }
        }
    };
}

running_options! {
    /// How many scenarios run at once [default: three for every two cores and one more, at most 16]
    #[arg(long, env = "GREENROOM_WORKERS", value_name = "N")]
    workers: Option<NonZeroUsize>,

    /// The engine that runs the scenarios [default: chromium]
    #[arg(long, env = "GREENROOM_BROWSER", value_name = "NAME")]
    browser: Option<Engine>,

    /// A Selenium Grid or another WebDriver endpoint (http), or a CDP service (ws), in place of a local browser
    #[arg(long, env = "GREENROOM_REMOTE", value_name = "URL", hide_env_values = true)]
    remote: Option<String>,

    /// Whether each scenario gets a new browser context, or its worker's is cleared and reused [default: context]
    #[arg(long, env = "GREENROOM_ISOLATION", value_name = "HOW")]
    isolation: Option<Isolation>,

    /// Try a failed scenario up to N more times. One that then passes is flaky, which is not green
    #[arg(long, env = "GREENROOM_RETRIES", value_name = "N")]
    retries: Option<u16>,

    /// Let flaky scenarios pass
    #[arg(long, env = "GREENROOM_ALLOW_FLAKY", value_parser = FalseyValueParser::new())]
    allow_flaky: bool,

    /// Run each scenario N times
    #[arg(long, env = "GREENROOM_REPEAT", value_name = "N")]
    repeat: Option<NonZeroU16>,

    /// Run the scenarios in a random order. Its seed is printed, and gives that order again
    #[arg(long, env = "GREENROOM_SHUFFLE", value_name = "SEED", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    shuffle: Option<Shuffle>,

    /// Start no more scenarios once one has failed
    #[arg(long, env = "GREENROOM_FAIL_FAST", value_parser = FalseyValueParser::new())]
    fail_fast: bool,

    /// Show the browser's window
    #[arg(long, env = "GREENROOM_HEADED", value_parser = FalseyValueParser::new())]
    headed: bool,

    /// Pause before each action, so that a person can follow
    #[arg(long, env = "GREENROOM_SLOW_MO", value_name = "MS")]
    slow_mo: Option<u32>,

    /// Keep a picture of the page before and after each step
    #[arg(long, env = "GREENROOM_TRACE", value_name = "WHEN", num_args = 0..=1, require_equals = true, default_missing_value = "always")]
    trace: Option<Recording>,

    /// Keep a recording that plays in the report
    #[arg(long, env = "GREENROOM_VIDEO", value_name = "WHEN", num_args = 0..=1, require_equals = true, default_missing_value = "always")]
    video: Option<Recording>,

    /// Keep the data that is there
    #[arg(long, env = "GREENROOM_NO_RESET", value_parser = FalseyValueParser::new())]
    no_reset: bool,

    /// Run builds even if they are up to date
    #[arg(long, env = "GREENROOM_FORCE_BUILD", value_parser = FalseyValueParser::new())]
    force_build: bool,

    /// Go on when a seed is blocked. The scenarios that need it fail
    #[arg(long, env = "GREENROOM_ALLOW_BLOCKED", value_parser = FalseyValueParser::new())]
    allow_blocked: bool,

    /// Where the result files go [default: greenroom-results]
    #[arg(long, env = "GREENROOM_RESULTS", value_name = "DIR", value_parser = absolute)]
    results: Option<PathBuf>,
}

/// A path on the command line starts from the current folder, and one in a profile from the config's.
fn absolute(path: &str) -> std::io::Result<PathBuf> {
    std::path::absolute(path)
}

fn written(value: impl ValueEnum) -> Option<String> {
    Some(value.to_possible_value()?.get_name().to_owned())
}

fn given_or<T: Default + PartialEq + Clone>(given: T, otherwise: &T) -> T {
    if given == T::default() {
        otherwise.clone()
    } else {
        given
    }
}

impl RunOptions {
    pub fn watches(&self) -> bool {
        self.watch
    }

    /// Notes what a rerun has to repeat, before the profile adds its own. Never `--remote`, whose URL may hold a key.
    pub(crate) fn invoked_with(mut self, selection: &Selection) -> Self {
        let given = [
            ("--profile", selection.profile.clone()),
            ("--browser", self.browser.and_then(written)),
            ("--isolation", self.isolation.and_then(written)),
        ];
        let flags = given
            .into_iter()
            .filter_map(|(flag, value)| Some([flag.to_owned(), value?]));
        self.invocation.flags = flags.flatten().collect();
        if selection.profile.is_some() {
            self.invocation.suites.clone_from(&selection.suites);
        }
        self
    }

    pub(crate) fn slow_mo(&self) -> Duration {
        Duration::from_millis(self.slow_mo.unwrap_or(0).into())
    }

    pub(crate) fn workers(&self) -> usize {
        let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let usual = match self.browser.unwrap_or_default() {
            // A person can watch only one window.
            _ if self.headed => 1,
            // A scenario spends part of its time waiting for the app's timers and replies.
            Engine::Chromium => cores + cores / 2 + 1,
            // Each scenario has a whole browser.
            Engine::Firefox | Engine::Webkit => cores,
        };
        self.workers
            .map_or(usual.min(MOST_USUAL_WORKERS), NonZeroUsize::get)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(
    untagged,
    expecting = "expected true, false or a seed, which is a whole number"
)]
pub(crate) enum Shuffle {
    On(bool),
    Seed(u64),
}

impl Shuffle {
    pub(crate) fn seed(self) -> Option<u64> {
        match self {
            Self::On(on) => on.then(|| fastrand::u64(..1_000_000)),
            Self::Seed(seed) => Some(seed),
        }
    }
}

impl FromStr for Shuffle {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        (text.parse().map(Self::On)).or_else(|_| text.parse().map(Self::Seed))
    }
}

/// Which attempts get a trace or a video.
#[derive(Debug, Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Recording {
    #[value(aliases = ["true", "on", "1"])]
    Always,
    /// Records every attempt, and keeps those that fail
    OnFailure,
    /// Records only the attempts after the first
    OnRetry,
    #[value(aliases = ["false", "off", "0"])]
    Never,
}

impl Recording {
    pub(crate) fn records(self, attempt: usize) -> bool {
        self != Self::Never && (self != Self::OnRetry || attempt > 1)
    }

    pub(crate) fn keeps(self, has_failed: bool) -> bool {
        has_failed || self != Self::OnFailure
    }
}

impl<'de> Deserialize<'de> for Recording {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let written = plain(&Value::deserialize(from)?).replace([' ', '_'], "-");
        Self::from_str(&written, false)
            .map_err(|_| D::Error::custom("expected true, false, \"on-failure\" or \"on-retry\""))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rerun_is_never_given_the_remote_url() {
        let options = RunOptions {
            browser: Some(Engine::Webkit),
            remote: Some("http://user:key@grid.test".into()),
            ..RunOptions::default()
        };
        let flags = options.invoked_with(&Selection::default()).invocation.flags;
        assert_eq!(flags, ["--browser", "webkit"]);
    }
}
