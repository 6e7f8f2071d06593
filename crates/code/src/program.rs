//! A project's step files, and what they define. Node is asked for that only when one of them has changed.

use std::fs::{self, DirBuilder};
use std::io::{self, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use greenroom_core::{Diagnostic, Place};
use tempfile::NamedTempFile;

use crate::modules::Modules;
use crate::protocol::{Failure, Frame, Listed, ListedTrigger, Listing};
use crate::{Node, Phrase, Signature};

macro_rules! embedded {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("../node/", $name)))),*] };
}

const RUNTIME: &[(&str, &str)] = embedded!(
    "api.mjs" "arguments.mjs" "channel.mjs" "commonjs.mjs" "failure.mjs" "greenroom.cjs" "hooks.mjs" "host.mjs"
    "loading.mjs" "minder.mjs" "playwright.mjs" "scenario.mjs" "vars.mjs"
);
const CACHE: &str = "phrases.json";

pub struct Program {
    pub definitions: Vec<Definition>,
    modules: Modules,
    listing: Listing,
    folder: PathBuf,
}

/// A step or a hook.
pub struct Definition {
    pub trigger: Trigger,
    pub place: Place,
    pub signature: Signature,
}

pub enum Trigger {
    Step(Box<Phrase>),
    /// With its tag expression.
    Before(String),
    After(String),
}

impl Program {
    /// `None` if none of `files` imports 'greenroom'. `folder` is for the cache and for Node's side of this crate.
    pub fn load(
        root: &Path,
        files: &[PathBuf],
        folder: PathBuf,
        env: &[(String, String)],
    ) -> Result<Option<Self>, Vec<Diagnostic>> {
        let mut program = Self {
            definitions: Vec::new(),
            modules: Modules::read(root, files)?,
            listing: Listing::default(),
            folder,
        };
        if program.modules.entries.is_empty() {
            return Ok(None);
        }
        program.listing = program.list(env)?;
        let mut mistakes = Vec::new();
        for listed in &program.listing.definitions {
            match program.definition(listed) {
                Ok(definition) => program.definitions.push(definition),
                Err(mistake) => mistakes.push(mistake),
            }
        }
        mistakes.is_empty().then_some(Some(program)).ok_or(mistakes)
    }

    pub async fn start(&self, env: &[(String, String)]) -> Result<Node, Diagnostic> {
        let (node, listing) = self.start_and_list(env).await?;
        if listing == self.listing {
            return Ok(node);
        }
        _ = fs::remove_file(self.folder.join(CACHE));
        Err(
            Diagnostic::new("the step files now define other steps than when the run was planned")
                .note("their phrases depend on something that they do not import, such as a variable or a file that they read")
                .note("the next run reads them anew"),
        )
    }

    /// At the innermost line of the project's own code, if it has one.
    pub fn explain(&self, failure: Failure) -> Diagnostic {
        let frames = failure.frames.iter();
        let mut places = frames.filter_map(|frame| self.modules.place(frame));
        let place = places.next().map(Box::new);
        let mut callers: Vec<_> = places
            .map(|it| format!("called from {}:{}: {}", it.path, it.line, it.text.trim()))
            .collect();
        callers.dedup();
        let error = Diagnostic {
            message: failure.message,
            place,
            notes: failure.notes,
            suspect: failure.suspect,
        };
        error.notes((!callers.is_empty()).then(|| callers.join("\n")))
    }

    pub fn place(&self, frames: &[Frame]) -> Option<Place> {
        self.modules.place(frames.first()?)
    }

    fn definition(&self, listed: &Listed) -> Result<Definition, Diagnostic> {
        let place = self.place(&listed.frames).ok_or_else(|| {
            Diagnostic::new("a step is defined where no step file can be seen to call for it")
        })?;
        let trigger = match &listed.trigger {
            ListedTrigger::Expression(written) => Phrase::expression(written, &self.listing.types)
                .map(|phrase| Trigger::Step(phrase.into())),
            ListedTrigger::Regex { source, flags } => {
                Phrase::regex(source, flags).map(|phrase| Trigger::Step(phrase.into()))
            }
            ListedTrigger::Before(tags) => Ok(Trigger::Before(tags.clone())),
            ListedTrigger::After(tags) => Ok(Trigger::After(tags.clone())),
        };
        Ok(Definition {
            trigger: trigger.map_err(|error| error.at(place.clone()))?,
            place,
            signature: Signature::of(&listed.source),
        })
    }

    fn list(&self, env: &[(String, String)]) -> Result<Listing, Diagnostic> {
        let digest = self.modules.digest();
        let cached = fs::read(self.folder.join(CACHE)).unwrap_or_default();
        if let Ok((of, listing)) = serde_json::from_slice::<(String, Listing)>(&cached)
            && of == digest
        {
            return Ok(listing);
        }
        let ask = || {
            let runtime = tokio::runtime::Builder::new_current_thread()
                .enable_all()
                .build()
                .map_err(|error| Diagnostic::new(format!("cannot start Node: {error}")))?;
            runtime.block_on(async { Ok::<_, Diagnostic>(self.start_and_list(env).await?.1) })
        };
        // On a thread of its own, since the caller may be inside another runtime.
        let asked = std::thread::scope(|scope| scope.spawn(ask).join());
        let listing = asked.unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        self.write(CACHE, &serde_json::json!([digest, listing]).to_string())?;
        Ok(listing)
    }

    async fn start_and_list(
        &self,
        env: &[(String, String)],
    ) -> Result<(Node, Listing), Diagnostic> {
        self.write(".gitignore", "*\n")?;
        for (name, source) in RUNTIME {
            self.write(name, source)?;
        }
        let (node, loaded) = Node::start(&self.folder.join("host.mjs"), &self.modules, env).await?;
        match loaded.failure.map(|failure| self.explain(failure)) {
            Some(error) => Err(Diagnostic {
                message: format!("cannot load the step files: {}", error.message),
                ..error
            }),
            None => Ok((node, loaded.listing)),
        }
    }

    /// Whole or not at all, since `greenroom check` takes no lock.
    fn write(&self, name: &str, text: &str) -> Result<(), Diagnostic> {
        let path = self.folder.join(name);
        if fs::read(&path).is_ok_and(|old| old == text.as_bytes()) {
            return Ok(());
        }
        let write = || {
            (DirBuilder::new().recursive(true).mode(0o700)).create(&self.folder)?;
            let mut file = NamedTempFile::new_in(&self.folder)?;
            file.write_all(text.as_bytes())?;
            io::Result::Ok(file.persist(&path).map(drop)?)
        };
        write().map_err(|error| {
            Diagnostic::new(format!("cannot write to {}: {error}", path.display()))
        })
    }
}
