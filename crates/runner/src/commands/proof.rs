//! `prove` and `parity`.

use std::path::{Path, PathBuf};

use clap::Subcommand;
use greenroom_core::Verdict;
use greenroom_proof::parity::Parity;

use super::{environment_is_wrong, with_project};
use crate::plan::{Plan, Purpose};
use crate::run::{self, Folders};
use crate::{RunOptions, Selection};

#[derive(Subcommand)]
pub enum Proof {
    /// Break the app on purpose, and report the scenarios that stay green
    Prove {
        /// As {passed, scenarios: [{suite, path, line, name, status, faults, notes}], findings, waived}
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        selection: Selection,
        #[command(flatten)]
        options: RunOptions,
    },
    /// Drive one mutation through each of its routes, and compare them
    Parity {
        /// A TOML file of routes and cases
        file: PathBuf,
        /// As {passed, cases: [{name, axis, status, routes, allowed_by}], findings, notes}
        #[arg(long)]
        json: bool,
        /// A profile of greenroom.toml [default: the one called `default`]
        #[arg(long, env = "GREENROOM_PROFILE", value_name = "NAME")]
        profile: Option<String>,
        #[command(flatten)]
        options: RunOptions,
    },
}

impl Proof {
    pub fn carry_out(self) -> Verdict {
        match self {
            Self::Prove {
                json,
                selection,
                options,
            } => super::carry_out(
                "prove",
                Purpose::Prove { as_json: json },
                &selection,
                options,
            ),
            Self::Parity {
                file,
                json,
                profile,
                options,
            } => parity(
                &file,
                json,
                &Selection {
                    profile,
                    ..Selection::default()
                },
                options,
            ),
        }
    }
}

fn parity(file: &Path, as_json: bool, selection: &Selection, options: RunOptions) -> Verdict {
    with_project(selection, options, |project| {
        let parity = Parity::read(file, &project.root)?;
        let plan = Plan::of_parity(project, &parity, as_json)?;
        Ok(
            match Folders::open(&project.root, &project.results, "parity") {
                Ok(folders) => run::carry_out(project, &plan, None, &folders),
                Err(problem) => environment_is_wrong(problem),
            },
        )
    })
}
