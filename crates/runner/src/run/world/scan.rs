//! Holds a page to WCAG, with axe-core.

use greenroom_core::{Diagnostic, Suspect, duration};
use tokio::time::timeout;

use super::{Fault, World};
use crate::steps::Scan;

/// axe-core's tags for WCAG 2.0, 2.1 and 2.2. Version 2.2 adds no rule of level A.
const LEVEL_A: [&str; 2] = ["wcag2a", "wcag21a"];
const LEVEL_AA: [&str; 3] = ["wcag2aa", "wcag21aa", "wcag22aa"];
const MOST_ELEMENTS: usize = 5;

impl World<'_> {
    pub(super) async fn scan(&self, scan: &Scan) -> Result<(), Fault> {
        let tags = [
            &LEVEL_A[..],
            if scan.level == "AA" { &LEVEL_AA } else { &[] },
        ]
        .concat();
        let patience = self.within().unwrap_or(
            self.stage
                .project
                .config
                .timeouts
                .scenario(std::time::Duration::ZERO),
        );
        let scanned = timeout(
            patience,
            self.context()
                .scan(&self.stage.axe, &tags, &scan.excluded_elements),
        )
        .await;
        let mut violations = scanned.map_err(|_| {
            Diagnostic::new(format!(
                "the scan has not ended after {}",
                duration::show(patience)
            ))
        })??;
        violations.retain(|violation| !scan.excluded_rules.contains(&violation.rule));
        if violations.is_empty() {
            return Ok(());
        }
        let rules: Vec<_> = violations
            .iter()
            .map(|violation| violation.rule.as_str())
            .collect();
        let notes = violations.iter().map(|violation| {
            let more = violation
                .elements
                .len()
                .checked_sub(MOST_ELEMENTS + 1)
                .map(|more| format!("and {} more", more + 1));
            let elements: String = (violation.elements.iter().take(MOST_ELEMENTS).chain(&more))
                .map(|element| format!("  {element}\n"))
                .collect();
            format!(
                "{}: {}\n{elements}  {}",
                violation.rule, violation.help, violation.help_url
            )
        });
        Err(Diagnostic::new(format!(
            "the page does not meet WCAG {}: {}",
            scan.level,
            rules.join(", ")
        ))
        .notes(notes)
        .suspect(Suspect::FrontEnd)
        .into())
    }
}
