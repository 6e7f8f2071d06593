//! `greenroom review`: holds tests to their annotations, and finds those that cannot prove anything.

mod blame;
mod code_steps;
mod files;
mod finding;
mod report;
mod rules;
mod sarif;

use std::path::{Path, PathBuf};

use clap::Args;
use greenroom_core::{Diagnostic, Source, Verdict};
use rayon::prelude::*;

use self::files::TestFile;
pub(crate) use self::finding::{Finding, Rule, Standing};
pub(crate) use self::rules::{Claim, Reviewed, Test};
use crate::library::Library;
use crate::outline::{Language, Outline};
use crate::output::{refuse, say};
use crate::{LARGEST_FILE, Surroundings};

#[derive(Debug, Default, Args)]
pub struct ReviewArgs {
    /// Test files, and folders to look for them in [default: the whole project]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,

    /// As {tests, findings, undecided, waived}
    #[arg(long)]
    pub json: bool,

    /// As SARIF 2.1.0, for code scanning
    #[arg(long, conflicts_with = "json")]
    pub sarif: bool,
}

pub fn run(args: ReviewArgs, surroundings: &Surroundings) -> Verdict {
    let root = match surroundings.real_root() {
        Ok(root) => root,
        Err(error) => return refuse(error.into(), surroundings),
    };
    let (review, errors) = read(&root, &args.paths, surroundings);
    say(&match args {
        ReviewArgs { json: true, .. } => report::json(&review),
        ReviewArgs { sarif: true, .. } => sarif::log(&review, &root, errors.is_empty()),
        _ => report::text(&review),
    });
    if !errors.is_empty() {
        refuse(errors, surroundings)
    } else if review.with(Standing::Open).next().is_some() {
        Verdict::Failed
    } else if review.files.iter().all(|file| file.tests.is_empty()) {
        Verdict::NothingRan
    } else {
        Verdict::Passed
    }
}

/// The files that hold tests, by path.
pub(crate) struct Review {
    pub files: Vec<Reviewed>,
}

impl Review {
    fn with(&self, standing: Standing) -> impl Iterator<Item = &Finding> {
        let findings = self.files.iter().flat_map(|file| &file.findings);
        findings.filter(move |it| it.standing == standing)
    }
}

/// Reviews what can be read under `paths`, or else under the root, and says what could not be.
pub(crate) fn read(
    root: &Path,
    paths: &[PathBuf],
    surroundings: &Surroundings,
) -> (Review, Vec<Diagnostic>) {
    let (files, mut errors) = files::find(root, paths);
    let library = Library::new(root);
    let redactor = surroundings.secrets.redactor();
    let review = |file: &TestFile| {
        let outline = match file.language {
            Language::Gherkin => {
                let feature = Outline::of_feature(&file.path, source(file)?, surroundings)?;
                code_steps::follow(feature, &library)
            }
            language => Outline::of_code(&file.path, &source(file)?, language)?,
        };
        let lane = surroundings.lanes.get(&file.path).copied();
        Ok(rules::apply(&outline, lane, &library, &redactor))
    };
    let results: Vec<Result<_, Vec<Diagnostic>>> = files.par_iter().map(review).collect();

    let mut files = Vec::new();
    for result in results {
        match result {
            Ok(file) if file.tests.is_empty() && file.findings.is_empty() => {}
            Ok(file) => files.push(file),
            Err(more) => errors.extend(more),
        }
    }
    (Review { files }, errors)
}

fn source(file: &TestFile) -> Result<Source, Diagnostic> {
    let mut source = Source::read_at_most(LARGEST_FILE, &file.path, &file.shown)
        .map_err(|error| error.note("if it is no test, list it in a .ignore file"))?;
    // Node and Python end a line at a carriage return too, and tree-sitter does not.
    if file.language != Language::Gherkin && !source.text.contains('\n') {
        source.text = source.text.replace('\r', "\n");
    }
    Ok(source)
}
