//! `greenroom steps`: the phrases that a step can use.

use greenroom_core::Verdict;
use greenroom_core::diagnostic::inert;

use super::{say, with_project};
use crate::project::Project;
use crate::steps::{AREAS, Definitions};
use crate::{RunOptions, Selection};

/// Prints the phrases that have all of `words` in them or in their meaning: the project's own, then the built-in ones.
pub fn steps(words: &[String]) -> Verdict {
    let print = |area: &str, entries: Vec<String>| {
        let has_all = |entry: &String| {
            words.iter().all(|word| {
                format!("{area} {entry}")
                    .to_lowercase()
                    .contains(&word.to_lowercase())
            })
        };
        let entries: Vec<_> = entries.into_iter().filter(has_all).collect();
        if !entries.is_empty() {
            say(&format!("{area}\n{}\n", entries.join("\n")));
        }
    };
    let mut verdict = Verdict::Passed;
    if Project::find_root().is_ok() {
        verdict = with_project(&Selection::default(), RunOptions::default(), |project| {
            for area in Definitions::load(project)?
                .all()
                .chunk_by(|one, next| one.area == next.area)
            {
                print(
                    &inert(&area[0].area),
                    area.iter()
                        .map(|own| format!("  {}", inert(&own.shown())))
                        .collect(),
                );
            }
            Ok(Verdict::Passed)
        });
    }
    for (area, phrases) in AREAS {
        print(
            area,
            phrases
                .iter()
                .map(|phrase| format!("  {}\n      {}", phrase.pattern, phrase.meaning))
                .collect(),
        );
    }
    verdict
}
