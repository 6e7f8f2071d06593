//! `report.html`: the files of `page/` and the run as JSON, in one document that needs no network.
//!
//! Text from outside enters the document only as JSON, and the page turns it only into text nodes.

mod attempt;
mod store;
mod summary;

use std::collections::HashSet;
use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use greenroom_core::modules;
use ring::digest::{SHA256, digest};

use crate::{Run, cause, wording};
use store::Store;

const TEMPLATE: &str = include_str!("../../page/index.html");

const STYLES: [&str; 4] = [
    include_str!("../../page/base.css"),
    include_str!("../../page/parts.css"),
    include_str!("../../page/failures.css"),
    include_str!("../../page/timeline.css"),
];

/// Each after those that it imports.
const MODULES: [&str; 15] = [
    include_str!("../../page/data.js"),
    include_str!("../../page/dom.js"),
    include_str!("../../page/words.js"),
    include_str!("../../page/place.js"),
    include_str!("../../page/search.js"),
    include_str!("../../page/parts.js"),
    include_str!("../../page/overview.js"),
    include_str!("../../page/activity.js"),
    include_str!("../../page/player.js"),
    include_str!("../../page/viewer.js"),
    include_str!("../../page/timeline.js"),
    include_str!("../../page/scenario.js"),
    include_str!("../../page/timing.js"),
    include_str!("../../page/coverage.js"),
    include_str!("../../page/main.js"),
];

pub(crate) fn write(run: &Run, mut out: impl Write) -> io::Result<()> {
    // A browser hashes them with its own line ends, whatever a checkout has made of the files'.
    let (style, script) = (STYLES.concat().replace('\r', ""), modules::join(&MODULES));
    let (label, tone) = summary::verdict(run);
    let slots = [
        ("{{label}}", label),
        ("{{tone}}", tone),
        ("{{phrase}}", &wording::verdict(run)),
        ("{{style_hash}}", &hash(&style)),
        ("{{script_hash}}", &hash(&script)),
        ("{{style}}", &style),
        ("{{script}}", &script),
    ];
    let filled = (slots.iter()).fold(TEMPLATE.to_owned(), |page, (slot, text)| {
        page.replace(slot, text)
    });
    let (top, bottom) = filled.split_once("{{data}}").expect("the template has it");

    out.write_all(top.as_bytes())?;
    let mut store = Store::new(&mut out);
    let groups = cause::groups(run);
    summary::write(run, &groups, &mut store)?;
    // The budgets go first to one scenario of each cause, and then to the other failures.
    let mut results: Vec<_> = run.cases.iter().collect();
    let leaders: HashSet<_> = groups
        .iter()
        .map(|group| group.results[0].case.id)
        .collect();
    results.sort_by_key(|result| {
        let has_passed = result.failures().next().is_none();
        (has_passed, !leaders.contains(&result.case.id))
    });
    for result in results {
        for attempt in &result.attempts {
            attempt::write(result, attempt, &mut store)?;
        }
    }
    out.write_all(bottom.as_bytes())
}

/// As a Content Security Policy names the one script and the one style that may be used.
fn hash(text: &str) -> String {
    format!(
        "sha256-{}",
        BASE64_STANDARD.encode(digest(&SHA256, text.as_bytes()))
    )
}
