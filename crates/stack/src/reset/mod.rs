//! The paths that a reset deletes, and the guards that keep it from deleting anything else.

#[cfg(test)]
mod tests;

use std::fs;
use std::path::{Component, Path, PathBuf};

use greenroom_core::{Diagnostic, Place, Source};
use ignore::WalkBuilder;
use toml::Spanned;

use crate::git;
use crate::watchdog::Orphans;

const ONLY_DATA: &str = "name only what the app or its tests make, such as \"data/e2e\"";
const USE_A_COMMAND: &str = "to delete it all the same, use the reset's `command`";

/// Paths that were all found safe to delete.
#[derive(Debug, Clone, Default)]
pub struct Paths {
    /// With no link in it.
    root: PathBuf,
    /// Each is `root` and at least one plain name.
    paths: Vec<(PathBuf, Place)>,
}

impl Paths {
    /// No path may hold or lie inside one of `keep`, which are absolute or start from `root`.
    pub fn check(
        root: &Path,
        paths: &[Spanned<PathBuf>],
        keep: &[PathBuf],
        source: &Source,
    ) -> Result<Self, Vec<Diagnostic>> {
        let mut checked = Self {
            root: root.canonicalize().map_err(|error| {
                Diagnostic::new(format!("cannot read {}: {error}", root.display()))
            })?,
            paths: Vec::new(),
        };
        let keep = keep.iter().map(|kept| checked.root.join(from(root, kept)));
        let keep: Vec<_> = keep.collect();
        let mut errors = Vec::new();
        for written in paths {
            let place = source.place(written.span());
            match checked.admit(from(root, written.get_ref()), &keep) {
                Ok(path) => checked.paths.push((path, place)),
                Err(why) => errors.push(refusal(written.get_ref(), why).at(place)),
            }
        }
        if errors.is_empty() {
            Ok(checked)
        } else {
            Err(errors)
        }
    }

    /// Deletes them all. A link is removed, never followed.
    ///
    /// It blocks, also while the services of a killed run, which may still write there, are stopping.
    pub fn clear(&self) -> Result<(), Diagnostic> {
        if let Some(orphans) = Orphans::find(&self.root) {
            orphans.wait_blocking();
        }
        for (path, place) in &self.paths {
            self.guard_links(path)
                .map_err(|why| refusal(from(&self.root, path), why).at(place.clone()))?;
        }
        for (path, place) in &self.paths {
            let removed = match path.symlink_metadata() {
                Ok(found) if found.is_dir() => fs::remove_dir_all(path),
                Ok(_) => fs::remove_file(path),
                Err(error) => Err(error),
            };
            if let Err(error) = removed
                && error.kind() != std::io::ErrorKind::NotFound
            {
                let message = format!("cannot delete `{}`: {error}", self.shown(path));
                let advice = "what another user or a container made needs the reset's `command`";
                return Err(Diagnostic::new(message).at(place.clone()).note(advice));
            }
        }
        Ok(())
    }

    /// An error's message is the rest of a sentence about the path.
    fn admit(&self, written: &Path, keep: &[PathBuf]) -> Result<PathBuf, Diagnostic> {
        let is_plain = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        if !written.components().all(is_plain) {
            return Err(Diagnostic::new("leads out of the project")
                .note("a reset path lies under the folder of greenroom.toml, and has no `..`"));
        }
        let path: PathBuf = self.root.join(written).components().collect();
        if path == self.root {
            return Err(Diagnostic::new("is the whole project").note(ONLY_DATA));
        }
        // Taken as a name, it would clear nothing and say nothing.
        let text = written.to_string_lossy();
        if (text.contains(['*', '?', '{', '$', '\\']) || text.starts_with('~')) && !path.exists() {
            return Err(Diagnostic::new("is not a plain path")
                .note("globs, placeholders and variables are not expanded here, and folders are parted by `/`"));
        }
        self.guard_links(&path)?;
        self.guard_kept(&path, keep)?;
        self.guard_repositories(&path)?;
        Ok(path)
    }

    fn guard_links(&self, path: &Path) -> Result<(), Diagnostic> {
        let mut folders = path.ancestors().skip(1);
        if let Some(link) = folders.find(|folder| folder.is_symlink()) {
            let message = format!("leads through the link `{}`", self.shown(link));
            return Err(Diagnostic::new(message)
                .note("a reset follows no link: name the real path, if it lies in the project"));
        }
        let Ok(target) = fs::read_link(path) else {
            return Ok(());
        };
        if !resolved(&path.with_file_name(&target)).starts_with(&self.root) {
            let message = format!("is a link out of the project, to {}", target.display());
            return Err(Diagnostic::new(message).note(USE_A_COMMAND));
        }
        Ok(())
    }

    fn guard_kept(&self, path: &Path, keep: &[PathBuf]) -> Result<(), Diagnostic> {
        let overlaps = |kept: &Path| kept.starts_with(path) || path.starts_with(kept);
        // Case is as on the disk only in resolved paths.
        let real = resolved(path);
        let is_hit = |kept: &&PathBuf| {
            let is_same_place = !path.is_symlink() && resolved(kept).starts_with(&real);
            overlaps(kept) || overlaps(&resolved(kept)) || is_same_place
        };
        match keep.iter().find(is_hit) {
            Some(kept) => {
                let message = format!(
                    "would take from `{}`, which Greenroom needs",
                    self.shown(kept)
                );
                Err(Diagnostic::new(message).note(ONLY_DATA))
            }
            None => Ok(()),
        }
    }

    fn guard_repositories(&self, path: &Path) -> Result<(), Diagnostic> {
        let is_git = |name: &std::ffi::OsStr| name.eq_ignore_ascii_case(".git");
        if from(&self.root, path).iter().any(is_git) {
            return Err(Diagnostic::new("is git's own").note(ONLY_DATA));
        }
        // From the nearest folder, since that may be in another repository than the project.
        let folder = path.ancestors().skip(1).find(|folder| folder.is_dir());
        let folder = folder.unwrap_or(&self.root);
        let tracked = git::tracked(folder, from(folder, path).as_ref()).map_err(|error| {
            Diagnostic::new("may be tracked by git, which cannot be asked").note(error.to_string())
        })?;
        if let Some(file) = tracked.first() {
            let message = format!(
                "would delete `{}`, which is tracked by git",
                self.shown(file)
            );
            return Err(Diagnostic::new(message).note(ONLY_DATA));
        }
        if path.is_symlink() {
            return Ok(());
        }
        let inside = WalkBuilder::new(path).standard_filters(false).build();
        match inside.flatten().find(|entry| is_git(entry.file_name())) {
            Some(entry) => {
                let message = format!("holds the git repository `{}`", self.shown(entry.path()));
                Err(Diagnostic::new(message).note(USE_A_COMMAND))
            }
            None => Ok(()),
        }
    }

    fn shown(&self, path: &Path) -> String {
        from(&self.root, path).display().to_string()
    }
}

fn refusal(written: &Path, why: Diagnostic) -> Diagnostic {
    let message = format!("the reset path `{}` {}", written.display(), why.message);
    Diagnostic { message, ..why }
}

/// The path from `folder`, if it starts there.
fn from<'a>(folder: &Path, path: &'a Path) -> &'a Path {
    path.strip_prefix(folder).unwrap_or(path)
}

/// Where an absolute path leads, even if its end does not exist.
fn resolved(path: &Path) -> PathBuf {
    let mut real = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => _ = real.pop(),
            part => real.push(part),
        }
        real = real.canonicalize().unwrap_or(real);
    }
    real
}
