//! `review` and `plan`, with what the project's config and steps say about its tests.

use greenroom_core::Verdict;
use greenroom_proof::{PlanArgs, ReviewArgs, Surroundings};

pub fn review(args: ReviewArgs) -> Verdict {
    greenroom_proof::review::run(args, &Surroundings::default())
}

pub fn plan(args: PlanArgs) -> Verdict {
    greenroom_proof::plan::run(args, &Surroundings::default())
}
