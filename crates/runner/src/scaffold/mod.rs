//! What `greenroom init` writes: a config and a first feature that fit the project in a folder.

mod app;
mod models;
mod package;
mod playwright;
mod service;

use std::path::Path;

use clap::Args;
use greenroom_core::Diagnostic;
use url::Url;

use crate::files;
use crate::project::CONFIG;
pub(crate) use package::Manager;
use playwright::Playwright;
use service::{Service, quoted};

const FEATURES: &str = "features";
/// Where the first feature goes if `features/` holds another runner's.
const OTHER_FEATURES: &str = "greenroom";
const SCHEMA: &str = "node_modules/greenroom/schemas/greenroom.json";

#[derive(Args)]
pub struct InitArgs {
    /// What starts the app. It is given a free port as $PORT, or wherever it says {{web.port}}
    #[arg(long, value_name = "COMMAND")]
    command: Option<String>,

    /// The port that the app always listens on
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    port: Option<u16>,

    /// Test an app that is already running there, and start nothing
    #[arg(long, value_name = "URL", value_parser = web_address, conflicts_with_all = ["command", "port"])]
    url: Option<Url>,
}

fn web_address(text: &str) -> Result<Url, &'static str> {
    let url = Url::parse(text.trim()).ok();
    url.filter(|url| matches!(url.scheme(), "http" | "https"))
        .ok_or("it starts with http:// or https://, as in http://localhost:3000")
}

#[derive(Default)]
pub(crate) struct Scaffold {
    /// What was found, and what is left for the user to do.
    pub remarks: Vec<String>,
    /// Paths and contents.
    pub files: Vec<(String, String)>,
}

impl Scaffold {
    pub(crate) fn of(root: &Path, args: &InitArgs) -> Result<Self, Diagnostic> {
        let mut scaffold = Self::default();
        let playwright = Playwright::find(root)?;
        let url = (args.url.clone()).or_else(|| playwright.as_ref()?.url());
        let services = services(root, args, playwright.as_ref(), url.as_ref())?;
        let base_url = match (&url, services.is_empty()) {
            (Some(url), _) => Some(url.as_str().trim_end_matches('/')),
            (None, false) => Some("{{web.url}}"),
            (None, true) if playwright.is_some() => None,
            (None, true) => return Err(no_app()),
        };

        let mut top = Vec::new();
        if root.join(SCHEMA).is_file() {
            top.push(format!("#:schema ./{SCHEMA}"));
        }
        top.extend(base_url.map(|url| format!("base_url = {}", quoted(url))));
        if !services.is_empty() {
            top.push(
                r#"warm_up = ["/"]    # a development server compiles on its first request"#.into(),
            );
        }
        let env_file = playwright.as_ref().and_then(|it| it.env_file(root));
        top.extend(env_file.map(|file| format!("env_file = {}", quoted(file))));
        let mut tables = vec![top.join("\n")];
        for (index, service) in services.iter().enumerate() {
            tables.push(service.table(index));
            scaffold.remarks.push(service.remark());
        }
        // The mock and the fuse reach only an app that Greenroom starts.
        if let Some(file) = models::sdk_named_in(root).filter(|_| !services.is_empty()) {
            tables.push("[llm]    # answers the app's model calls from dialogues/, and keeps it from real providers".into());
            scaffold.remarks.push(format!(
                "{file} names a model's SDK, so [llm] is on: write the model's replies in dialogues/."
            ));
        }
        if base_url.is_some() {
            let folder = scaffold.add_feature(root)?;
            if folder != FEATURES || playwright.is_some() {
                tables.push(format!("[suites.main]\nfeatures = [{}]", quoted(folder)));
            }
        }
        if let Some(playwright) = &playwright {
            tables.push(playwright.table(base_url));
            scaffold.remarks.push(playwright.remark());
            scaffold.files.extend(playwright.wrapper());
        }
        let config = format!("{}\n", tables.join("\n\n").trim_start());
        scaffold.files.insert(0, (CONFIG.into(), config));
        Ok(scaffold)
    }

    /// Gives its folder.
    fn add_feature(&mut self, root: &Path) -> Result<&'static str, Diagnostic> {
        let is_taken = root.join(FEATURES).exists()
            && !files::find(root, FEATURES.as_ref(), &["feature"])?.is_empty();
        if is_taken {
            self.remarks.push(format!(
                "{FEATURES}/ may be another runner's, so it is left out. To run it, add it to `features` in {CONFIG}."
            ));
        }
        let folder = if is_taken { OTHER_FEATURES } else { FEATURES };
        let feature = include_str!("home.feature");
        self.files
            .push((format!("{folder}/home.feature"), feature.into()));
        Ok(folder)
    }
}

/// `url` is where an existing suite expects the app, which therefore cannot have a free port.
fn services(
    root: &Path,
    args: &InitArgs,
    playwright: Option<&Playwright>,
    url: Option<&Url>,
) -> Result<Vec<Service>, Diagnostic> {
    let expected = url.and_then(service::local_port);
    let port = args.port.or(expected);
    let theirs = playwright.map(|it| it.services(root)).unwrap_or_default();
    Ok(match &args.command {
        Some(command) if command.trim().is_empty() => return Err(no_app()),
        Some(command) => vec![app::given(root, command.trim(), port)?],
        None if args.url.is_some() => Vec::new(),
        None if !theirs.is_empty() => theirs,
        None if url.is_some() && expected.is_none() => Vec::new(),
        None => app::find(root, port)?.into_iter().collect(),
    })
}

fn no_app() -> Diagnostic {
    Diagnostic::new("cannot tell how this app starts")
        .note("there is no manage.py, no Streamlit, Chainlit or Gradio app, no Playwright config, and no `dev`, `start` or `serve` script in a package.json")
        .note("say how: greenroom init --command 'python3 -m http.server $PORT'")
        .note("or where it is running: greenroom init --url http://localhost:3000")
}
