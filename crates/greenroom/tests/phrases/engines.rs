//! The table of phrases on each engine.

use crate::table::holds_on;

#[test]
fn chromium() {
    holds_on("chromium", &[]);
}

/// `check` refuses these under WebDriver.
const WITHOUT_CDP: [&str; 2] = ["--tags", "not @cdp and not @microphone"];

#[test]
fn firefox() {
    holds_on("firefox", &WITHOUT_CDP);
}

#[test]
fn webkit() {
    holds_on("webkit", &WITHOUT_CDP);
}
