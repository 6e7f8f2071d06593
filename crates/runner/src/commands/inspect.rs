//! `inspect`, in a project or outside any.

use clap::Args;
use greenroom_core::{Diagnostic, Template, Verdict};
use tempfile::TempDir;

use super::{environment_is_wrong, with_project};
use crate::plan::{Destination, Plan};
use crate::project::{CONFIG, Project};
use crate::run::{self, Folders};
use crate::{RunOptions, Selection};

#[derive(Args)]
pub struct InspectArgs {
    /// A path of the base URL, or a whole URL
    url: String,
    /// Sign in as this actor first
    #[arg(long, value_name = "NAME")]
    actor: Option<String>,
    /// A profile of greenroom.toml [default: the one called `default`]
    #[arg(long, env = "GREENROOM_PROFILE", value_name = "NAME")]
    profile: Option<String>,
    #[command(flatten)]
    pub options: RunOptions,
}

/// Uses the stack that is up, or else starts and stops one.
pub fn inspect(
    InspectArgs {
        url,
        actor,
        profile,
        options,
    }: InspectArgs,
) -> Verdict {
    let needs_a_project = Project::find_root().is_err() && url.contains("://");
    let _stand_in = match needs_a_project.then(enter_an_empty_project).transpose() {
        Ok(folder) => folder,
        Err(error) => {
            return environment_is_wrong(Diagnostic::new(format!(
                "cannot make a temporary folder: {error}"
            )));
        }
    };
    let destination = Destination {
        url: Template::parse(&url),
        actor,
    };
    with_project(
        &Selection {
            profile,
            ..Selection::default()
        },
        options,
        |project| {
            let plan = Plan::of_visit(project, &destination)?;
            let folders = Folders::open(&project.root, &project.results, "inspect");
            Ok(folders.map_or_else(environment_is_wrong, |folders| {
                run::carry_out(project, &plan, None, &folders)
            }))
        },
    )
}

fn enter_an_empty_project() -> std::io::Result<TempDir> {
    let folder = TempDir::with_prefix("greenroom-")?;
    std::fs::write(folder.path().join(CONFIG), "")?;
    std::env::set_current_dir(&folder)?;
    Ok(folder)
}
