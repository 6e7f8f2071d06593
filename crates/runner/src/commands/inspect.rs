//! `inspect`, in a project or outside any.

use clap::Args;
use greenroom_core::{Diagnostic, Template, Verdict};
use tempfile::TempDir;

use super::{environment_is_wrong, perform, with_blank_project, with_project};
use crate::plan::{Destination, Plan};
use crate::project::Project;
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
    let destination = Destination {
        url: Template::parse(&url),
        actor,
    };
    let visit = |project: &Project| {
        let plan = Plan::of_visit(project, &destination)?;
        Ok(perform("inspect", project, &plan))
    };
    if Project::find_root().is_ok() || !url.contains("://") {
        let selection = Selection {
            profile,
            ..Selection::default()
        };
        return with_project(&selection, options, visit);
    }
    // Greenroom's two folders must not be left in a folder that is no project.
    match TempDir::with_prefix("greenroom-") {
        Ok(root) => with_blank_project(root.path(), options, visit),
        Err(error) => environment_is_wrong(Diagnostic::new(format!(
            "cannot make a temporary folder: {error}"
        ))),
    }
}
