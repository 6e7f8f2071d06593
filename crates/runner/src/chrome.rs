//! Fetches Chrome for Testing, and finds it again.

use std::fs;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};
use std::time::Duration;

use greenroom_core::Diagnostic;
use greenroom_stack::http::{body_within, cause, client_builder};
use reqwest::redirect::Policy;
use zip::ZipArchive;

use crate::cache;

pub(crate) const VERSION: &str = "161.0.8219.4";
pub(crate) const MIRROR: &str = "GREENROOM_CHROME_MIRROR";
const DOWNLOADS: &str = "https://storage.googleapis.com/chrome-for-testing-public";
const SILENCE: Duration = Duration::from_secs(60);
const MOST_MEBIBYTES: usize = 1024;

const PLATFORM: &str = match (cfg!(target_os = "macos"), cfg!(target_arch = "aarch64")) {
    (true, true) => "mac-arm64",
    (true, false) => "mac-x64",
    (false, true) => "linux-arm64",
    (false, false) => "linux64",
};

/// The headless shell is smaller and faster, but has no window.
#[derive(Clone, Copy)]
pub(crate) enum Build {
    Shell,
    Whole,
}

impl Build {
    pub(crate) fn for_a_run(headed: bool) -> Self {
        if headed { Self::Whole } else { Self::Shell }
    }

    /// Of its archive, and of the one folder in that.
    fn name(self) -> String {
        match self {
            Self::Shell => format!("chrome-headless-shell-{PLATFORM}"),
            Self::Whole => format!("chrome-{PLATFORM}"),
        }
    }

    fn program_under(self, folder: &Path) -> PathBuf {
        folder.join(self.name()).join(match self {
            Self::Shell => "chrome-headless-shell",
            Self::Whole if cfg!(target_os = "macos") => {
                "Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing"
            }
            Self::Whole => "chrome",
        })
    }

    pub(crate) fn fetched(self) -> Option<PathBuf> {
        Some(self.program_under(&folder().ok()?)).filter(|program| program.is_file())
    }

    /// The cache gets all of it or nothing.
    pub(crate) async fn fetch(self, mirror: Option<&str>) -> Result<PathBuf, Diagnostic> {
        let (folder, file) = (
            folder()?,
            format!("{VERSION}/{PLATFORM}/{}.zip", self.name()),
        );
        // A mirror's URL may hold a password, so no message quotes it.
        let (base, shown) = match mirror {
            Some(mirror) => (mirror.trim().trim_end_matches('/'), MIRROR),
            None => (DOWNLOADS, DOWNLOADS),
        };
        let failed = |why: String| {
            Diagnostic::new(format!("cannot fetch Chrome for Testing: {why}"))
                .note(format!("it was to be {file} under {shown}"))
                .notes(
                    mirror
                        .is_none()
                        .then(|| format!("{MIRROR} can name a mirror")),
                )
        };
        let archive = download(&format!("{base}/{file}")).await;
        let archive = archive.map_err(|error| failed(cause(&error.without_url())))?;
        let archive = archive.ok_or_else(|| failed(format!("it is over {MOST_MEBIBYTES} MiB")))?;
        self.unpack(&archive, &folder)
            .map_err(|error| failed(error.to_string()))?;
        Ok(self.program_under(&folder))
    }

    fn unpack(self, archive: &[u8], folder: &Path) -> io::Result<()> {
        fs::create_dir_all(folder)?;
        let unpacked = tempfile::tempdir_in(folder)?;
        ZipArchive::new(Cursor::new(archive))?.extract(&unpacked)?;
        if !self.program_under(unpacked.path()).is_file() {
            return Err(io::Error::other("the archive holds no browser"));
        }
        // Another `greenroom install` may have been quicker.
        if self.fetched().is_none() {
            let place = folder.join(self.name());
            _ = fs::remove_dir_all(&place);
            fs::rename(unpacked.path().join(self.name()), place)?;
        }
        Ok(())
    }
}

/// What was fetched for such a run. The whole browser also runs without a window.
pub(crate) fn find(headed: bool) -> Option<PathBuf> {
    (Build::for_a_run(headed).fetched()).or_else(|| Build::Whole.fetched())
}

fn folder() -> Result<PathBuf, Diagnostic> {
    Ok(cache::folder()?.join(format!("chrome-{VERSION}")))
}

async fn download(url: &str) -> reqwest::Result<Option<Vec<u8>>> {
    let client = client_builder()
        .redirect(Policy::default())
        .connect_timeout(SILENCE)
        .read_timeout(SILENCE)
        .build()?;
    let reply = client.get(url).send().await?.error_for_status()?;
    body_within(MOST_MEBIBYTES << 20, reply).await
}
