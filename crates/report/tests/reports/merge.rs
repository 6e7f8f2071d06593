//! Shards whose file is not as Greenroom wrote it.

use std::fs::File;

use greenroom_core::Verdict;
use greenroom_core::event::{Kind, Shard};
use greenroom_report::{Part, merge};
use tempfile::TempDir;

use crate::script::Script;

fn results_of(index: usize, total: usize) -> TempDir {
    let shard = Shard {
        index,
        total,
        selection: String::new(),
        units: 0,
        own: Vec::new(),
        shared_suites: Vec::new(),
    };
    let script = Script::of(0).emit(Kind::Sharded(shard));
    script.finish(Verdict::Passed).results()
}

fn refusal(results: &TempDir) -> String {
    Part::read(results.path()).err().unwrap().to_string()
}

#[test]
fn only_the_first_of_very_many_missing_shards_are_named() {
    let part = Part::read(results_of(2, 100_000).path()).unwrap();
    let run = merge(vec![part], Vec::new());
    assert_eq!(run.verdict, Some(Verdict::Environment));
    assert_eq!(run.problems.len(), 100);
    assert_eq!(run.problems[1].message, "shard 3/100000 is missing");
}

#[test]
fn a_shard_that_cannot_be_or_is_too_large_is_refused() {
    assert!(refusal(&results_of(3, 2)).contains("names no shard"));

    let results = results_of(1, 1);
    let sparse = File::create(results.path().join("shard.json")).unwrap();
    sparse.set_len((2 << 30) + 1).unwrap();
    assert!(refusal(&results).contains("the limit of 2048 MiB"));
}
