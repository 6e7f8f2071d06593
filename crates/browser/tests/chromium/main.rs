//! The crate against real Chromium, on the pages in `tests/pages`.

mod console;
mod elements;
mod lifecycle;
mod pointer;
mod settling;
mod site;
mod storage;
mod traffic;
mod typing;
mod visit;
