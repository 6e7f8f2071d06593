//! Gets the API's contract from where `[api] openapi` says.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use greenroom_contract::{Contract, Loader, Location};
use greenroom_core::{Diagnostic, Source, Template, Values};
use greenroom_stack::http;
use url::Url;

use crate::project::Project;

const FETCH_LIMIT: Duration = Duration::from_secs(60);
/// Of each document that is fetched.
const MOST_MEBIBYTES: usize = 64;

/// A contract that was read from a file before the stack started.
pub(crate) struct Known {
    pub contract: Arc<Contract>,
    digest: blake3::Hash,
}

/// `None` if the document is not to be had yet: it is at a URL, or a job may write it.
pub(crate) fn before_start(project: &Project) -> Result<Option<Known>, Diagnostic> {
    let Some(written) = &project.config.api.openapi else {
        return Ok(None);
    };
    let has_jobs = project
        .graph
        .provides()
        .iter()
        .any(|name| name.starts_with("jobs."));
    match locate(project, written, &project.environment.values) {
        Ok(Location::File(path)) if path.exists() || !has_jobs => {
            read(project, path, None).map(Some)
        }
        _ => Ok(None),
    }
    .map_err(|error| placed(project, written, error))
}

/// A file is read again, since a job may have rewritten it.
pub(crate) async fn after_start(
    project: &Project,
    known: Option<&Known>,
    values: &Values,
    client: &reqwest::Client,
) -> Result<Option<Arc<Contract>>, Diagnostic> {
    let Some(written) = &project.config.api.openapi else {
        return Ok(None);
    };
    let contract = match locate(project, written, values)? {
        Location::File(path) => read(project, path, known).map(|known| known.contract),
        Location::Url(url) => fetch_all(url, client).await.map(Arc::new),
    };
    contract
        .map(Some)
        .map_err(|error| placed(project, written, error))
}

fn locate(project: &Project, written: &Template, values: &Values) -> Result<Location, Diagnostic> {
    Ok(match Url::parse(&written.url(values)?) {
        Ok(url) if url.scheme().starts_with("http") => Location::Url(url),
        _ => Location::File(project.root.join(written.text(values)?)),
    })
}

fn read(project: &Project, path: PathBuf, known: Option<&Known>) -> Result<Known, Diagnostic> {
    if path.is_dir() {
        return Err(
            Diagnostic::new("`openapi` is empty or names a folder").note("name a file or a URL")
        );
    }
    let source = Source::read(&path, project.shown(&path))?;
    let digest = blake3::hash(source.text.as_bytes());
    let contract = match known {
        Some(known) if known.digest == digest => known.contract.clone(),
        _ => Arc::new(Contract::load(source, Location::File(path))?),
    };
    Ok(Known { contract, digest })
}

/// With the documents on the same server that it refers to.
async fn fetch_all(url: Url, client: &reqwest::Client) -> Result<Contract, Diagnostic> {
    let origin = url.origin();
    let mut loader = Loader::new(fetch(&url, client).await?, Location::Url(url))?;
    while let Some(url) = loader.wanted() {
        let source = match url.origin() == origin {
            true => fetch(&url, client).await,
            false => Err(Diagnostic::new(format!(
                "{url} is on another server, and is not fetched"
            ))),
        };
        loader.supply(&url, source);
    }
    loader.finish()
}

async fn fetch(url: &Url, client: &reqwest::Client) -> Result<Source, Diagnostic> {
    let body = async {
        let response = client.get(url.clone()).timeout(FETCH_LIMIT).send().await?;
        http::body_within(MOST_MEBIBYTES << 20, response.error_for_status()?).await
    };
    let why = match body.await {
        Ok(Some(body)) => return Ok(Source::new(url.as_str(), String::from_utf8_lossy(&body))),
        Ok(None) => format!("it is larger than the limit of {MOST_MEBIBYTES} MiB"),
        Err(error) => http::cause(&error),
    };
    Err(Diagnostic::new(format!(
        "cannot fetch the OpenAPI document {url}: {why}"
    )))
}

fn placed(project: &Project, written: &Template, mut error: Diagnostic) -> Diagnostic {
    error
        .place
        .get_or_insert_with(|| project.source.place(written.span.clone()).into());
    error
}
