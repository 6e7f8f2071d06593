//! One entry of `inputs` or `outputs`.

use std::path::{Component, Path, PathBuf};

use globset::{Glob, GlobBuilder, GlobMatcher, GlobSet};
use greenroom_core::{Diagnostic, Template};

/// A folder that it matches stands for all that is in it.
pub(super) struct Pattern {
    /// The part before the first wildcard.
    pub base: PathBuf,
    /// For the path from `base`. `None` if there is no wildcard.
    rest: Option<GlobSet>,
    /// For the first levels under `base`, each by itself, so that a walk need not enter what cannot match.
    levels: Vec<GlobMatcher>,
    /// How far under `base` it spells files out. `None` if it has `**`.
    pub depth: Option<usize>,
}

impl Pattern {
    pub(super) fn new(written: &str, root: &Path) -> Result<Self, Diagnostic> {
        if written.trim().is_empty() || Template::parse(written).literal().is_none() {
            return Err(
                Diagnostic::new(format!("`{written}` is not a path or a glob"))
                    .note("write it from the folder of greenroom.toml, with no placeholder"),
            );
        }
        let mut base = root.to_owned();
        let mut parts = Path::new(written).components().peekable();
        while let Some(part) = parts.next_if(|part| is_plain(part, &base)) {
            match part {
                Component::CurDir => {}
                Component::ParentDir => _ = base.pop(),
                part => base.push(part),
            }
        }
        let parts: Vec<_> = parts.flat_map(|part| part.as_os_str().to_str()).collect();
        let rest = parts.join("/");
        let with_contents = || GlobSet::new([glob(&rest)?, glob(&format!("{rest}/**"))?]);
        let globs = (!rest.is_empty()).then(with_contents).transpose();
        let levels = parts.iter().take_while(|part| !part.contains("**"));
        Ok(Self {
            base,
            rest: globs.map_err(|error| {
                Diagnostic::new(format!("`{written}` is not a valid glob"))
                    .note(error.kind().to_string())
            })?,
            // Braces that hold a `/` are cut in two here, and end the list.
            levels: levels
                .map_while(|part| Some(glob(part).ok()?.compile_matcher()))
                .collect(),
            depth: (!rest.contains("**")).then_some(parts.len()),
        })
    }

    pub(super) fn matches(&self, path: &Path) -> bool {
        path.strip_prefix(&self.base)
            .is_ok_and(|under| self.rest.as_ref().is_none_or(|rest| rest.is_match(under)))
    }

    /// False if nothing can match at or under this entry, which lies `depth` levels under `base`.
    pub(super) fn may_reach(&self, path: &Path, depth: usize) -> bool {
        let level = depth.checked_sub(1).and_then(|at| self.levels.get(at));
        level.is_none_or(|level| path.file_name().is_some_and(|name| level.is_match(name)))
    }

    pub(super) fn is_a_folder(&self) -> bool {
        self.rest.is_none() && self.base.is_dir()
    }
}

/// Web frameworks have folders such as `[id]`, so a name that exists is taken as it is.
fn is_plain(part: &Component, folder: &Path) -> bool {
    let name = part.as_os_str().to_string_lossy();
    !name.contains(['*', '?']) && (!name.contains(['[', '{', '\\']) || folder.join(part).exists())
}

fn glob(text: &str) -> Result<Glob, globset::Error> {
    GlobBuilder::new(text).literal_separator(true).build()
}
