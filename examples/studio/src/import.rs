//! Importing pages. The API and the command line both come here, so neither can skip a rule.

use std::{collections::HashSet, io::Read};

use rusqlite::Connection;
use serde::Deserialize;

use crate::{
    Error, Result,
    store::{
        pages::{self, Draft, Page},
        projects,
    },
};

const LARGEST: usize = 1 << 20;
const MOST_PAGES: usize = 50;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Import {
    pages: Vec<Draft>,
}

/// Adds all of the pages, in their order, or none. It returns only once they are stored.
pub(crate) fn pages(db: &mut Connection, project_id: &str, json: impl Read) -> Result<Vec<Page>> {
    let drafts = parse(json)?;
    let db = db.transaction()?;
    let project = projects::get(&db, project_id)?;
    if project.archived {
        return Err(Error::Conflict("The project is archived.".into()));
    }
    let mut titles: HashSet<_> = project.pages.into_iter().map(|page| page.title).collect();
    let mut imported = Vec::new();
    for (number, draft) in (1..).zip(&drafts) {
        let place = |why| format!("Page {number}: {why}");
        let page = pages::create(&db, project_id, draft).map_err(|error| match error {
            Error::Invalid(why) => Error::Invalid(place(why)),
            Error::TooLarge(why) => Error::TooLarge(place(why)),
            other => other,
        })?;
        // So importing a file twice does not double its pages.
        if !titles.insert(page.title.clone()) {
            return Err(Error::Conflict(place(format!(
                "“{}” is taken.",
                page.title
            ))));
        }
        imported.push(page);
    }
    db.commit()?;
    Ok(imported)
}

fn parse(json: impl Read) -> Result<Vec<Draft>> {
    let mut bytes = Vec::new();
    json.take(LARGEST as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > LARGEST {
        return Err(Error::TooLarge("An import may have 1 MiB.".into()));
    }
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let Import { pages } =
        serde_json::from_slice(bytes).map_err(|error| match error.is_data() {
            true => Error::Invalid(format!("This is not a list of pages: {error}.")),
            false => Error::Malformed(format!("This is not JSON in UTF-8: {error}.")),
        })?;
    match pages.len() {
        0 => Err(Error::Invalid("An import needs a page.".into())),
        1..=MOST_PAGES => Ok(pages),
        _ => Err(Error::TooLarge(format!(
            "An import may have {MOST_PAGES} pages."
        ))),
    }
}
