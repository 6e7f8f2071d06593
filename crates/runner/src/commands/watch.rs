//! `test --watch`.

use greenroom_core::Verdict;

use crate::{RunOptions, Selection};

pub(super) fn watch(selection: &Selection, options: RunOptions) -> Verdict {
    super::carry_out("test", crate::plan::Purpose::Test, selection, options)
}
