//! The crate against real Chromium, on the pages in `tests/pages`.

mod answers;
mod console;
mod editors;
mod effects;
mod elements;
mod evidence;
mod gestures;
mod lifecycle;
mod pointer;
mod reading;
mod settling;
mod site;
mod storage;
mod surroundings;
mod traffic;
mod typing;
mod visit;
