//! The folder for what `greenroom install` fetches, which all of a user's projects share.

use std::path::PathBuf;

use greenroom_core::Diagnostic;

pub(crate) fn folder() -> Result<PathBuf, Diagnostic> {
    let caches = std::env::var_os("XDG_CACHE_HOME")
        .map(PathBuf::from)
        .filter(|folder| folder.is_absolute())
        .or_else(|| Some(std::env::home_dir()?.join(".cache")));
    let caches = caches.ok_or_else(|| {
        Diagnostic::new("there is no home folder to keep downloads in").note("set XDG_CACHE_HOME")
    })?;
    Ok(caches.join("greenroom"))
}
