//! The table of phrases on each engine.

use crate::table::holds_on;

#[test]
fn chromium() {
    holds_on("chromium", &[]);
}
