//! The terminal. A reader that has gone, as `head` does, is no error.

use std::io::Write;

use greenroom_core::{Diagnostic, Verdict};

pub(crate) fn say(text: &str) {
    _ = writeln!(anstream::stdout(), "{text}");
}

pub(crate) fn refuse(errors: &[Diagnostic]) -> Verdict {
    for error in errors {
        _ = writeln!(anstream::stderr(), "{}\n", error.styled());
    }
    Verdict::Invalid
}
