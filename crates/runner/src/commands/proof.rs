//! `prove` and `parity`.

use clap::Subcommand;
use greenroom_core::Verdict;

#[derive(Subcommand)]
pub enum Proof {}

impl Proof {
    pub fn carry_out(self) -> Verdict {
        match self {}
    }
}
