//! The reports, from scripted runs of a real feature file.

mod evidence;
mod import;
mod junit;
mod merge;
mod messages;
mod script;
mod terminal;
