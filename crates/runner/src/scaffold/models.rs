//! Tells whether an app calls a model, so that its first run cannot reach a real one.

use std::fs;
use std::path::Path;

use regex::Regex;

/// The project's lists of packages. Its Python files are read too, since a small app has no list.
const MANIFESTS: [&str; 4] = [
    "package.json",
    "pyproject.toml",
    "requirements.txt",
    "Pipfile",
];
const SDKS: &str =
    r"openai|anthropic|google[-./]gen(?:erative-?)?ai|pydantic[-_]ai|litellm|@ai-sdk";

/// The first file at the project's top that names a provider's SDK.
pub(super) fn sdk_named_in(root: &Path) -> Option<String> {
    let pattern = |regex: String| Regex::new(&regex).expect("it is written in this file");
    let listed = pattern(format!(r"(?m)^[^#\n]*(?:{SDKS})\b"));
    let imported = pattern(format!(r"(?m)^\s*(?:import|from) [^#\n]*(?:{SDKS})\b"));
    let entries = fs::read_dir(root).ok()?.flatten();
    let names = entries.flat_map(|entry| entry.file_name().into_string());
    let naming = names.filter(|name| {
        let sign = match name.as_str() {
            name if MANIFESTS.contains(&name) => &listed,
            name if name.ends_with(".py") => &imported,
            _ => return false,
        };
        fs::read_to_string(root.join(name)).is_ok_and(|text| sign.is_match(&text))
    });
    naming.min()
}
