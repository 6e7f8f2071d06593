//! `greenroom plan`: from proof obligations to the fewest, cheapest tests that prove them.

mod decide;
mod frameworks;
mod report;
mod skeleton;
mod suites;
mod written;

use std::path::PathBuf;

use clap::Args;
use greenroom_core::{Diagnostic, Source, Verdict};

use self::decide::{Status, decide};
use self::written::PlanFile;
use crate::output::{refuse, say};
use crate::{LARGEST_FILE, Surroundings, review};

#[derive(Debug, Args)]
pub struct PlanArgs {
    /// A TOML file of proof obligations
    pub file: PathBuf,

    /// Write pending skeletons for what no test covers, into new files
    #[arg(long)]
    pub write: bool,

    /// As {obligations: [{id, status, lane, reason, test}], written}
    #[arg(long)]
    pub json: bool,
}

pub fn run(args: PlanArgs, surroundings: &Surroundings) -> Verdict {
    carry_out(&args, surroundings).unwrap_or_else(|errors| refuse(errors, surroundings))
}

fn carry_out(args: &PlanArgs, surroundings: &Surroundings) -> Result<Verdict, Vec<Diagnostic>> {
    let root = surroundings.real_root()?;
    let source = Source::read_at_most(LARGEST_FILE, &args.file, args.file.to_string_lossy())?;
    let plan = PlanFile::read(&source, surroundings)?;

    // An ignore file may hide a lane's folder from the search of the whole project.
    let folders = plan
        .targets
        .values()
        .map(|it| root.join(&it.folder))
        .filter(|it| it.is_dir());
    let paths: Vec<_> = folders.chain([root.clone()]).collect();
    let (existing, errors) = review::read(&root, &paths, surroundings);
    if !errors.is_empty() {
        // A file that cannot be read may hold the very test that would be written again.
        return Err(errors);
    }
    let mut decisions = decide(&plan, &existing);

    let mut written = Vec::new();
    let outcome = args
        .write
        .then(|| skeleton::write(&root, &plan, &mut decisions, &mut written));
    let redactor = surroundings.secrets.redactor();
    for reason in decisions.iter_mut().flat_map(|it| &mut it.reasons) {
        *reason = redactor.text(reason).into_owned();
    }
    say(&if args.json {
        report::json(&decisions, &written)
    } else {
        report::text(&decisions, &written) + &suites::to_add(&plan, &decisions, surroundings)
    });
    if let Some(Err(error)) = outcome {
        refuse(error.into(), surroundings);
        return Ok(Verdict::Environment);
    }
    let is_settled = |status| {
        matches!(status, Status::Proven | Status::Elsewhere)
            || args.write && status == Status::Pending
    };
    Ok(if decisions.iter().all(|it| is_settled(it.status)) {
        Verdict::Passed
    } else {
        Verdict::Failed
    })
}
