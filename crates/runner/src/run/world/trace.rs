//! Pictures of the page around each step.

use super::World;
use crate::steps::Operation;

impl World<'_> {
    pub(super) async fn trace_before(&mut self, _: &Operation) {}
}
