//! The assistant.

mod models;

pub(crate) use models::{ModelNames, Models};
