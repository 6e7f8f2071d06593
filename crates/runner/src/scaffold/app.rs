//! Works out what starts an app, and how that takes its port.

use std::path::Path;

use greenroom_core::{Diagnostic, Source};
use regex::Regex;

use super::package::{Manager, Package};
use super::service::Service;

const SCRIPTS: [&str; 3] = ["dev", "start", "serve"];
const PORT: &str = "{{web.port}}";
const HOST_AND_PORT: &str = "--host 127.0.0.1 --port {{web.port}}";

/// Servers that do not read `PORT`, or that would listen on every interface: the words that start each, and its flags.
const SERVERS: [(&str, &str); 10] = [
    ("vite", "--host 127.0.0.1 --port {{web.port}} --strictPort"),
    ("next", "--hostname 127.0.0.1 --port {{web.port}}"),
    (
        "astro|nuxt|nuxi|parcel|rsbuild|vitepress|webpack-dev-server",
        HOST_AND_PORT,
    ),
    ("(ng|webpack|vue-cli-service) serve", HOST_AND_PORT),
    (
        "react-router dev|remix vite:dev|gatsby develop|docusaurus start",
        HOST_AND_PORT,
    ),
    ("uvicorn|flask .*run|fastapi (dev|run)", HOST_AND_PORT),
    (
        "chainlit run",
        "--headless --host 127.0.0.1 --port {{web.port}}",
    ),
    (
        "streamlit run",
        "--server.headless true --server.address 127.0.0.1 --server.port {{web.port}}",
    ),
    (r"manage\.py runserver", "127.0.0.1:{{web.port}}"),
    (r"http\.server", "--bind 127.0.0.1 {{web.port}}"),
];

/// Those that read `PORT`, and open a browser unless they are told not to.
const OPENS_A_BROWSER: &str = "react-scripts|craco|react-app-rewired";

/// A port in a command: after a flag, `PORT=`, an address of its own, or the two servers that take a bare one.
const PORT_IN_COMMAND: &str = concat!(
    r"(?:\s(?:--(?:server\.)?port|-[pl])[= ]|\bPORT=|(?:\s|--bind=)(?:localhost|[\d.]+)?:",
    r"|(?:runserver|http\.server)\s+)(\d{2,5})\b"
);
const READS_PORT: &str =
    r"env(?:iron)?(?:\.get)?\W{1,3}PORT\b|\bPORT\b[^\n;]*\}\s*=\s*process\.env";
const PORT_IN_GRADIO: &str = r"\bserver_port\s*=\s*(\d{2,5})\b";
/// The surest sign first.
const PORT_IN_SOURCE: [&str; 2] = [
    r"\blisten\(\s*(?:\{\s*port:\s*)?(\d{2,5})\b",
    r"(?i)\bport\s*=\s*(\d{2,5})\b",
];

/// Frameworks whose app is one Python file, and what runs that file. `None` is Python itself.
const PYTHON_APPS: [(&str, Option<&str>); 3] = [
    ("streamlit", Some("streamlit run")),
    ("chainlit", Some("chainlit run")),
    ("gradio", None),
];
const PYTHON_MAINS: [&str; 5] = [
    "streamlit_app.py",
    "app.py",
    "main.py",
    "Home.py",
    "chatbot.py",
];

/// A file that shows how a project keeps its Python packages, and what goes before the name of one of their programs.
const PYTHON_ENVIRONMENTS: [(&str, &str); 4] = [
    ("uv.lock", "uv run "),
    ("poetry.lock", "poetry run "),
    (".venv/bin/python", ".venv/bin/"),
    ("venv/bin/python", "venv/bin/"),
];

/// Python comes first, since its projects often have a package.json for their assets.
pub(super) fn find(root: &Path, port: Option<u16>) -> Result<Option<Service>, Diagnostic> {
    if root.join("manage.py").is_file() {
        let command = format!("{} manage.py runserver --noreload", python(root));
        return started_by(root, "manage.py", &command, port).map(Some);
    }
    if let Some((runner, file)) = python_app(root) {
        let prefix = python_prefix(root).unwrap_or_default();
        let runner = runner.map_or_else(|| python(root), |it| format!("{prefix}{it}"));
        let command = format!("{runner} {file}");
        return started_by(root, file, &command, port).map(Some);
    }
    let package = Package::read(root)?;
    let script = SCRIPTS.iter().find(|name| package.script(name).is_some());
    let service = script.map(|name| {
        let command = format!("{} run {name}", Manager::of(root).name);
        started_by(root, &format!("the `{name}` script"), &command, port)
    });
    service.transpose()
}

pub(super) fn given(root: &Path, command: &str, port: Option<u16>) -> Result<Service, Diagnostic> {
    // The command was typed in an activated environment, which a later shell or CI will not have.
    let program = command.split_whitespace().next().unwrap_or_default();
    let mut prefixes = PYTHON_ENVIRONMENTS.into_iter().map(|(_, prefix)| prefix);
    let prefix = prefixes.find(|it| root.join(format!("{it}{program}")).is_file());
    let command = format!("{}{command}", prefix.unwrap_or_default());
    started_by(root, "your command", &command, port)
}

fn started_by(
    root: &Path,
    origin: &str,
    command: &str,
    port: Option<u16>,
) -> Result<Service, Diagnostic> {
    let script = script_behind(root, command)?;
    let line = script.as_deref().unwrap_or(command);
    let mut service = Service {
        origin: origin.into(),
        command: command.into(),
        port: number(PORT_IN_COMMAND, line).or(port),
        ..Service::default()
    };
    if line.contains(PORT) || number(PORT_IN_COMMAND, line).is_some() {
        return Ok(service);
    }
    let has_the_variable = matches(r"\$\{?PORT\b", line);
    if let Some(flags) = flags_for(line).filter(|_| !has_the_variable) {
        // npm keeps flags for itself unless they follow `--`.
        let needs_dashes = command.starts_with("npm ") && !command.contains(" -- ");
        let dashes = if needs_dashes { " --" } else { "" };
        service.command = format!("{command}{dashes} {flags}");
        return Ok(service);
    }

    let source = sources_named(root, line);
    if imports(&source, "gradio") && !has_the_variable && !matches(READS_PORT, &source) {
        service.port = number(PORT_IN_GRADIO, &source).or(service.port);
        service.env.push(("GRADIO_SERVER_PORT".into(), PORT.into()));
        return Ok(service);
    }

    service.env.push(("PORT".into(), PORT.into()));
    if runs(OPENS_A_BROWSER, line) {
        let more = [("HOST", "127.0.0.1"), ("BROWSER", "none")];
        service
            .env
            .extend(more.map(|(name, value)| (name.into(), value.into())));
    } else if !has_the_variable && !matches(READS_PORT, &source) {
        let own = PORT_IN_SOURCE.iter().find_map(|it| number(it, &source));
        service.port = service.port.or(own);
        service.is_a_guess = true;
    }
    Ok(service)
}

/// What `npm run dev` and its like come to, with their arguments.
fn script_behind(root: &Path, command: &str) -> Result<Option<String>, Diagnostic> {
    let mut words = command.split_whitespace().filter(|word| *word != "run");
    let program = words.next();
    if !Manager::ALL.iter().any(|it| Some(it.name) == program) {
        return Ok(None);
    }
    let package = Package::read(root)?;
    let script = words.next().and_then(|name| package.script(name));
    Ok(script.map(|script| {
        [script]
            .into_iter()
            .chain(words)
            .collect::<Vec<_>>()
            .join(" ")
    }))
}

/// Added flags reach only the last command of a line, and none that is quoted for another program to run.
fn flags_for(line: &str) -> Option<&'static str> {
    let unquoted = pattern(r#""[^"]*"|'[^']*'"#).replace_all(line, "_");
    let last = unquoted.rsplit(['&', ';', '|']).next()?;
    let server = SERVERS.iter().find(|(words, _)| runs(words, last));
    server.map(|(_, flags)| *flags)
}

fn runs(words: &str, command: &str) -> bool {
    matches(&format!(r"(?:^|[\s/])(?:{words})(?:\s|$)"), command)
}

/// The text of the programs that a command names, such as server.js.
fn sources_named(root: &Path, line: &str) -> String {
    let words = line
        .split_whitespace()
        .map(|word| word.trim_matches(['"', '\'']));
    let files = words.flat_map(|word| [word.to_owned(), format!("{word}.js")]);
    let programs = files.filter(|file| matches(r"\.(?:[cm]?[jt]s|py)$", file));
    let sources = programs.flat_map(|file| Source::read(&root.join(&file), file));
    sources.map(|source| source.text).collect()
}

fn python(root: &Path) -> String {
    python_prefix(root).map_or("python3".into(), |it| format!("{it}python"))
}

fn python_prefix(root: &Path) -> Option<&'static str> {
    let mut environments = PYTHON_ENVIRONMENTS.into_iter();
    environments.find_map(|(sign, prefix)| root.join(sign).exists().then_some(prefix))
}

/// What runs the app, and its main file.
fn python_app(root: &Path) -> Option<(Option<&'static str>, &'static str)> {
    PYTHON_MAINS.into_iter().find_map(|file| {
        let source = sources_named(root, file);
        let mut apps = PYTHON_APPS.into_iter();
        let (_, runner) = apps.find(|(name, _)| imports(&source, name))?;
        Some((runner, file))
    })
}

fn imports(source: &str, module: &str) -> bool {
    let line = format!(r"(?m)^(?:from |import (?:[\w. ]+, *)*){module}\b");
    matches(&line, source)
}

fn number(regex: &str, text: &str) -> Option<u16> {
    pattern(regex).captures(text)?[1].parse().ok()
}

fn matches(regex: &str, text: &str) -> bool {
    pattern(regex).is_match(text)
}

fn pattern(regex: &str) -> Regex {
    Regex::new(regex).expect("every pattern is written in this file")
}
