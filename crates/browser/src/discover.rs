//! Finding browsers on this machine.

use std::env;
use std::path::{Path, PathBuf};

use greenroom_core::Diagnostic;
use rustix::fs::{Access, access};

pub(crate) const SETTING: &str = "GREENROOM_CHROMIUM, or `[browser] executable` in greenroom.toml";

/// The headless shell runs tests about three times as fast as the whole browser, but has no window.
const SHELLS: Build = Build {
    names: &[
        "chromium-headless-shell",
        "chrome-headless-shell",
        "headless_shell",
    ],
    installed: &[],
    cached_as: Some("chromium_headless_shell-"),
};

const BROWSERS: Build = Build {
    names: &[
        "chromium",
        "chromium-browser",
        "google-chrome-stable",
        "google-chrome",
        "chrome",
        "microsoft-edge",
    ],
    installed: &[
        "/opt/google/chrome/chrome",
        "/Applications/Chromium.app/Contents/MacOS/Chromium",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    ],
    cached_as: Some("chromium-"),
};

const USUAL_FOLDERS: [&str; 4] = [
    "/usr/bin",
    "/usr/local/bin",
    "/opt/homebrew/bin",
    "/snap/bin",
];

const MAC_BUNDLES: [&str; 2] = [
    "Chromium.app/Contents/MacOS/Chromium",
    "Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing",
];

pub(crate) const FIREFOX: Program = Program {
    build: Build {
        names: &["firefox-esr", "firefox"],
        installed: &["/Applications/Firefox.app/Contents/MacOS/firefox"],
        cached_as: None,
    },
    package: "firefox-esr",
    setting: Some("GREENROOM_FIREFOX"),
};

pub(crate) const WEBKIT: Program = Program {
    build: Build {
        names: &["WebKitWebDriver"],
        installed: &[],
        cached_as: None,
    },
    package: "webkit2gtk-driver",
    setting: Some("GREENROOM_WEBKIT"),
};

/// Every Mac has it.
pub(crate) fn safaridriver(given: Option<&Path>) -> Result<PathBuf, Diagnostic> {
    WEBKIT.find(given.or(Some("/usr/bin/safaridriver".as_ref())))
}

pub(crate) const XVFB: Program = Program {
    build: Build {
        names: &["Xvfb"],
        installed: &[],
        cached_as: None,
    },
    package: "xvfb",
    setting: None,
};

pub(crate) struct Program {
    build: Build,
    /// Debian's.
    package: &'static str,
    /// The variable that may name it.
    setting: Option<&'static str>,
}

struct Build {
    names: &'static [&'static str],
    installed: &'static [&'static str],
    /// How its folders in Playwright's cache are named, before the revision.
    cached_as: Option<&'static str>,
}

struct Places {
    folders: Vec<PathBuf>,
    playwright_cache: Option<PathBuf>,
}

pub fn chromium(setting: Option<&Path>, headed: bool) -> Result<PathBuf, Diagnostic> {
    let places = Places::of_this_machine();
    let Some(setting) = setting else {
        return places.best(headed).ok_or_else(|| {
            let package = if headed { BROWSERS } else { SHELLS }.names[0];
            let flag = if headed { " --headed" } else { "" };
            Diagnostic::new("Chromium was not found")
                .note("looked on PATH, in the usual places and in Playwright's cache")
                .note(format!(
                    "install it with `greenroom install{flag}`, or `apt-get install {package}`"
                ))
                .note(format!("or give its path in {SETTING}"))
        });
    };
    places.named(setting, SETTING)
}

impl Program {
    pub(crate) fn find(&self, given: Option<&Path>) -> Result<PathBuf, Diagnostic> {
        let places = Places::of_this_machine();
        if let Some((given, setting)) = given.zip(self.setting) {
            return places.named(given, setting);
        }
        places.find(&self.build).ok_or_else(|| {
            Diagnostic::new(format!("{} was not found", self.build.names[0]))
                .note(format!(
                    "install it with `apt-get install {}`",
                    self.package
                ))
                .notes(
                    self.setting
                        .map(|name| format!("or give its path in {name}")),
                )
        })
    }
}

impl Places {
    fn named(&self, given: &Path, setting: &str) -> Result<PathBuf, Diagnostic> {
        let on_path = self.folders.iter().map(|folder| folder.join(given));
        let on_path = on_path.filter(|_| given.components().count() == 1);
        let found = on_path
            .chain(std::path::absolute(given))
            .find(|path| runs(path));
        found.ok_or_else(|| {
            Diagnostic::new(format!(
                "the browser `{}` is not a program",
                given.display()
            ))
            .note(format!("it is named by {setting}"))
        })
    }

    fn of_this_machine() -> Self {
        let path = env::var_os("PATH").unwrap_or_default();
        let caches = match cfg!(target_os = "macos") {
            true => env::home_dir().map(|home| home.join("Library/Caches")),
            false => (env::var_os("XDG_CACHE_HOME").map(PathBuf::from))
                .or_else(|| Some(env::home_dir()?.join(".cache"))),
        };
        Self {
            folders: env::split_paths(&path)
                .chain(USUAL_FOLDERS.map(PathBuf::from))
                .collect(),
            playwright_cache: (env::var_os("PLAYWRIGHT_BROWSERS_PATH").map(PathBuf::from))
                .or_else(|| Some(caches?.join("ms-playwright"))),
        }
    }

    fn best(&self, headed: bool) -> Option<PathBuf> {
        let shell = (!headed).then(|| self.find(&SHELLS)).flatten();
        shell.or_else(|| self.find(&BROWSERS))
    }

    fn find(&self, build: &Build) -> Option<PathBuf> {
        let on_path = (build.names.iter())
            .flat_map(|name| self.folders.iter().map(move |folder| folder.join(name)));
        let cached = self.cached(build).flat_map(|folder| {
            let names = build.names.iter().chain(&MAC_BUNDLES);
            names.map(move |name| folder.join(name))
        });
        on_path
            .chain(build.installed.iter().map(PathBuf::from))
            .chain(cached)
            .find(|path| runs(path))
    }

    /// The folders that may hold this build in Playwright's cache, newest revision first.
    fn cached(&self, build: &Build) -> impl Iterator<Item = PathBuf> {
        let revision = |folder: PathBuf| {
            let name = folder.file_name()?.to_str()?;
            let revision: u32 = name.strip_prefix(build.cached_as?)?.parse().ok()?;
            Some((revision, folder))
        };
        let cache = self.playwright_cache.iter().cloned();
        let mut revisions: Vec<_> = cache.flat_map(entries).filter_map(revision).collect();
        revisions.sort();
        revisions
            .into_iter()
            .rev()
            .flat_map(|(_, folder)| entries(folder))
    }
}

fn entries(folder: PathBuf) -> impl Iterator<Item = PathBuf> {
    folder
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
}

fn runs(path: &Path) -> bool {
    path.is_file() && access(path, Access::EXEC_OK).is_ok()
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn prefers_the_newest_headless_shell_unless_a_window_is_wanted() {
        let root = tempfile::tempdir().unwrap();
        let [browser, _, newest] = [
            "bin/chromium",
            "chromium_headless_shell-999/chrome-linux/headless_shell",
            "chromium_headless_shell-1200/chrome-headless-shell-linux64/chrome-headless-shell",
        ]
        .map(|name| {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(&path, "").unwrap();
            fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
            path
        });
        let places = Places {
            folders: vec![root.path().join("bin")],
            playwright_cache: Some(root.path().into()),
        };
        assert_eq!(places.best(false), Some(newest));
        assert_eq!(places.best(true), Some(browser));
    }
}
