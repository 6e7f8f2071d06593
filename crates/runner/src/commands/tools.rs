//! `inspect` and `timing`.

use clap::Subcommand;
use greenroom_core::Verdict;

#[derive(Subcommand)]
pub enum Tool {}

impl Tool {
    pub fn carry_out(self) -> Verdict {
        match self {}
    }
}
