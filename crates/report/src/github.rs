//! Under GitHub Actions: an annotation at each failure's line, and a job summary.

use std::path::Path;

use greenroom_core::diagnostic::{cut, inert};
use greenroom_core::{Diagnostic, Verdict};

use crate::markdown::{code, fenced};
use crate::{Run, Status, cause, wording};

/// GitHub shows no more annotations of a step, and takes a summary of a megabyte at most.
const MOST_ANNOTATIONS: usize = 10;
const MOST_GROUPS: usize = 30;
const MOST_IN_A_GROUP: usize = 20;
const LONGEST_TEXT: usize = 4000;

/// A workflow command on each line. `root` is the project's folder, from the repository's.
pub fn annotations(run: &Run, root: &Path) -> Vec<String> {
    let groups = cause::groups(run);
    // One for each cause comes before the second of any.
    let firsts = groups.iter().flat_map(|group| group.results.iter().take(1));
    let others = groups.iter().flat_map(|group| group.results.iter().skip(1));
    let of_scenarios = firsts.chain(others).filter_map(|result| {
        let attempt = result.failures().next()?;
        let is_allowed = result.status() == Status::Flaky && run.verdict == Some(Verdict::Passed);
        let cause = attempt
            .cause()
            .map(|cause| format!("Likely cause: {}", cause::suspect(cause)));
        let level = if is_allowed { "warning" } else { "error" };
        Some(annotation(
            level,
            &result.case.name,
            attempt.errors().first()?,
            cause,
            root,
        ))
    });
    let of_run = run
        .problems
        .iter()
        .map(|problem| annotation("error", "Greenroom", problem, None, root));
    of_run.chain(of_scenarios).take(MOST_ANNOTATIONS).collect()
}

fn annotation(
    level: &str,
    title: &str,
    error: &Diagnostic,
    cause: Option<String>,
    root: &Path,
) -> String {
    let data = |text: &str| {
        text.replace('%', "%25")
            .replace('\r', "%0D")
            .replace('\n', "%0A")
    };
    let property = |text: &str| data(&inert(text)).replace(':', "%3A").replace(',', "%2C");
    let place = error.place.as_ref().map(|place| {
        format!(
            "file={},line={},",
            property(&root.join(&place.path).to_string_lossy()),
            place.line
        )
    });
    let texts = [&error.message]
        .into_iter()
        .chain(&error.notes)
        .chain(&cause);
    let lines: Vec<_> = texts.flat_map(|text| text.lines()).map(inert).collect();
    format!(
        "::{level} {}title={}::{}",
        place.unwrap_or_default(),
        property(title),
        data(&cut(&lines.join("\n"), LONGEST_TEXT))
    )
}

/// As Markdown.
pub fn summary(run: &Run) -> String {
    let mark = if run.verdict == Some(Verdict::Passed) {
        "✅"
    } else {
        "❌"
    };
    let counts: Vec<_> = wording::counts(run).map(|(_, count)| count).collect();
    let error = |errors: &[Diagnostic]| {
        fenced(vec![
            cut(&wording::errors(errors), LONGEST_TEXT).into_owned(),
        ])
    };
    let mut parts = vec![
        format!("## {mark} Greenroom: {}", wording::verdict(run)),
        format!(
            "{}: {}",
            wording::scenarios(run.cases.len()),
            counts.join(", ")
        ),
    ];
    parts.extend((!run.problems.is_empty()).then(|| error(&run.problems)));
    let groups = cause::groups(run);
    for group in groups.iter().take(MOST_GROUPS) {
        parts.push(match group.cause {
            Some(cause) => format!(
                "### Likely cause: {}\n\n{}",
                cause::suspect(cause),
                fenced(vec![
                    cut(&wording::grounds(cause).join("\n"), LONGEST_TEXT).into_owned()
                ])
            ),
            None => "### Failed".into(),
        });
        let named = group.results.iter().take(MOST_IN_A_GROUP).map(|result| {
            format!(
                "- {} at {}",
                code(&cut(&result.case.name, 200)),
                code(&wording::location(&result.case))
            )
        });
        let more = group.results.len().saturating_sub(MOST_IN_A_GROUP);
        parts.push(
            named
                .chain((more > 0).then(|| format!("- and {more} more")))
                .collect::<Vec<_>>()
                .join("\n"),
        );
        parts.extend(
            group.results[0]
                .failures()
                .take(1)
                .map(|attempt| error(attempt.errors())),
        );
    }
    parts.extend((groups.len() > MOST_GROUPS).then(|| "The rest is in report.html.".to_owned()));
    parts.join("\n\n") + "\n"
}
