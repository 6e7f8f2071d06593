//! A project's dialogues: read, checked, and ready to be played.

mod check;
mod compile;
mod dialogue;
mod matcher;
mod payload;
mod written;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use greenroom_core::suggest::did_you_mean;
use greenroom_core::{Diagnostic, Place, Source};
use serde::{Deserialize, Serialize};

pub(crate) use check::is_from_history;
pub use dialogue::Dialogue;
pub(crate) use dialogue::{Action, Fail, Pacing, Point, ScriptedCall, Span, Stop, Trigger, Turn};
pub(crate) use matcher::{Matcher, Pattern, normalised};
pub(crate) use payload::{Payload, leaves};
pub(crate) use written::OneOrMany;

use crate::Config;
use crate::fuse::{Blocked, address};
use crate::roles::Roles;

const FILE_MEBIBYTES: u64 = 4;
/// Each is compared with all the others.
const MOST_DIALOGUES: usize = 10_000;

#[derive(Debug, Clone)]
pub struct Script {
    pub(crate) text: Text,
    pub(crate) dialogues: Vec<Arc<Dialogue>>,
    pub(crate) blocked: Blocked,
    pub(crate) host: Option<String>,
}

/// The dialogues as files, so that a mock in another process plays exactly what was checked in this one.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Text {
    pub roles: Roles,
    /// Paths and contents.
    files: Vec<(String, String)>,
}

impl Script {
    /// `source` is the file that `config` was read from.
    pub fn load(root: &Path, config: &Config, source: &Source) -> Result<Self, Vec<Diagnostic>> {
        let roles = config.roles.iter().flat_map(|(role, patterns)| {
            let patterns = patterns.0.iter();
            patterns.map(|pattern| (role.clone(), pattern.clone()))
        });
        let files = files(root, config, source)?;
        let files = files.iter().map(|file| read(root, file));
        let text = Text {
            roles: Roles(roles.collect()),
            files: files.collect::<Result<_, Diagnostic>>()?,
        };
        let host = config.host.as_ref().map(|host| address(host, source));
        Ok(Self {
            dialogues: text.compile()?,
            text,
            blocked: Blocked::new(&config.block, source)?,
            host: host.transpose()?,
        })
    }

    /// Each use of a value that the config has to give.
    pub fn placeholders(&self) -> impl Iterator<Item = (&str, Place)> {
        self.dialogues.iter().flat_map(|dialogue| {
            let used = dialogue.placeholders();
            used.filter(|name| !is_from_history(name.get_ref()))
                .map(|name| (name.get_ref().as_str(), dialogue.source.place(name.span())))
        })
    }

    pub fn dialogues(&self) -> impl Iterator<Item = &Dialogue> {
        self.dialogues.iter().map(Arc::as_ref)
    }

    pub fn dialogue(&self, id: &str) -> Result<&Dialogue, Diagnostic> {
        self.dialogues().find(|it| it.id == id).ok_or_else(|| {
            let known = self.dialogues().map(|dialogue| &dialogue.id);
            Diagnostic::new(format!("there is no dialogue \"{id}\"")).notes(did_you_mean(id, known))
        })
    }
}

impl Text {
    pub(crate) fn compile(&self) -> Result<Vec<Arc<Dialogue>>, Vec<Diagnostic>> {
        let (mut dialogues, mut errors) = (Vec::new(), Vec::new());
        for (path, text) in &self.files {
            let source = Arc::new(Source::new(path, text));
            let file = greenroom_core::toml::parse::<written::File>(&source);
            let file = file.map_err(|error| errors.push(error));
            for written in file.into_iter().flat_map(|file| file.dialogue) {
                match compile::compile(written, &source, &self.roles) {
                    Ok(dialogue) => dialogues.push(Arc::new(dialogue)),
                    Err(more) => errors.extend(more),
                }
            }
        }
        if let Some(excess) = dialogues.get(MOST_DIALOGUES) {
            let message = format!("a project has at most {MOST_DIALOGUES} dialogues");
            return Err(excess.error(&excess.span, message).into());
        }
        errors.extend(check::check(&dialogues));
        match errors.is_empty() {
            true => Ok(dialogues),
            false => Err(errors),
        }
    }
}

/// A file's path as it is shown, and its text.
fn read(root: &Path, file: &Path) -> Result<(String, String), Diagnostic> {
    let shown = file.strip_prefix(root).unwrap_or(file).display();
    let Source { path, text } = Source::read_at_most(FILE_MEBIBYTES, file, shown.to_string())?;
    // A long `say` must be the same bytes however the file was checked out.
    Ok((path, text.replace("\r\n", "\n")))
}

fn files(root: &Path, config: &Config, source: &Source) -> Result<Vec<PathBuf>, Diagnostic> {
    let folder = match &config.dialogues {
        Some(named) if root.join(named.get_ref()).exists() => root.join(named.get_ref()),
        Some(named) => {
            let message = format!("there is no folder {}", named.get_ref().display());
            return Err(Diagnostic::new(message).at(source.place(named.span())));
        }
        None if root.join(config.path()).exists() => root.join(config.path()),
        None => return Ok(Vec::new()),
    };
    let mut walk = ignore::WalkBuilder::new(&folder);
    walk.standard_filters(false)
        .follow_links(true)
        .hidden(true)
        .sort_by_file_path(Path::cmp);
    let mut files = Vec::new();
    for entry in walk.build() {
        let entry = entry
            .map_err(|error| Diagnostic::new(format!("cannot read the dialogues: {error}")))?;
        let path = entry.into_path();
        if path.extension().is_some_and(|ending| ending == "toml") && path.is_file() {
            files.push(path);
        }
    }
    Ok(files)
}
