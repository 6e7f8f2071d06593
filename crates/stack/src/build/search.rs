//! Finding the files that a build's patterns stand for.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::Path;
use std::sync::mpsc;

use greenroom_core::Diagnostic;
use ignore::{DirEntry, WalkBuilder, WalkState};
use rustix::io::Errno;

use super::pattern::Pattern;
use super::snapshot::{Files, Stat};
use crate::git;

pub(super) struct Search<'a> {
    pub pattern: &'a Pattern,
    pub excluded: &'a [Pattern],
}

#[derive(Clone, Copy, PartialEq)]
enum Reach {
    /// Through links, but not to what git ignores.
    Sources,
    /// Through links, down to this depth.
    All(Option<usize>),
    /// A link is itself.
    Products,
}

impl Search<'_> {
    pub(super) fn outputs(&self) -> Result<Files, Diagnostic> {
        self.walk(Reach::Products)
    }

    /// What git ignores is left out, unless the pattern spells it out or can mean nothing else.
    pub(super) fn inputs(&self) -> Result<Files, Diagnostic> {
        let base = &self.pattern.base;
        let everything = || self.walk(Reach::All(None));
        if !base.is_dir() || git::ignores(base) {
            return everything();
        }
        // Without git's word, any ignored file may be a tracked one.
        let Ok(tracked) = git::tracked(base, ".".as_ref()) else {
            return everything();
        };
        let mut files = self.walk(Reach::Sources)?;
        for path in tracked {
            if !files.contains_key(path.as_os_str())
                && self.pattern.matches(&path)
                && !self.excludes(&path)
                && let Ok(found) = path.metadata()
            {
                files.extend(Stat::of(&found).map(|stat| (path.into(), stat)));
            }
        }
        if let depth @ Some(1..) = self.pattern.depth {
            files.extend(self.walk(Reach::All(depth))?);
        }
        if files.is_empty() {
            return everything();
        }
        Ok(files)
    }

    fn excludes(&self, path: &Path) -> bool {
        self.excluded.iter().any(|pattern| pattern.matches(path))
    }

    fn walk(&self, reach: Reach) -> Result<Files, Diagnostic> {
        let base = &self.pattern.base;
        let mut walk = WalkBuilder::new(base);
        walk.standard_filters(reach == Reach::Sources)
            .hidden(false)
            .ignore(false)
            // This also keeps the rules of folders above a repository out of it.
            .require_git(git::is_in_repository(base))
            .follow_links(reach != Reach::Products);
        if let Reach::All(depth) = reach {
            walk.max_depth(depth);
        }
        let (send, found) = mpsc::channel();
        walk.build_parallel().run(|| {
            Box::new(|entry| {
                if entry.as_ref().is_ok_and(|entry| self.passes_over(entry)) {
                    return WalkState::Skip;
                }
                match entry.and_then(|entry| self.file(entry)) {
                    Ok(Some(file)) => _ = send.send(Ok(file)),
                    Err(error) if hides_files(&error) => _ = send.send(Err(error)),
                    _ => {}
                }
                WalkState::Continue
            })
        });
        let files = found.try_iter().collect::<Result<_, _>>();
        files.map_err(|error| super::unreadable(&error))
    }

    fn passes_over(&self, entry: &DirEntry) -> bool {
        (entry.depth() > 0 && entry.file_name() == ".git")
            || !self.pattern.may_reach(entry.path(), entry.depth())
            || self.excludes(entry.path())
    }

    fn file(&self, entry: DirEntry) -> Result<Option<(OsString, Stat)>, ignore::Error> {
        if !self.pattern.matches(entry.path()) {
            return Ok(None);
        }
        let stat = Stat::of(&entry.metadata()?);
        Ok(stat.map(|stat| (entry.into_path().into(), stat)))
    }
}

/// A link that leads nowhere or in a circle hides none.
fn hides_files(error: &ignore::Error) -> bool {
    error.io_error().is_some_and(|error| {
        !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
            && Errno::from_io_error(error) != Some(Errno::LOOP)
    })
}
