//! A project as one HTML file, pictures included, that looks like the editor's preview.

use rusqlite::Connection;

use crate::{
    Result,
    store::{
        files,
        pages::{Block, Kind, Style},
        projects::Project,
    },
};

pub(super) fn render(db: &Connection, project: &Project) -> Result<String> {
    let mut pages = String::new();
    for page in &project.pages {
        let blocks = page.blocks.iter().map(|it| block(db, it));
        let blocks: String = blocks.collect::<Result<_>>()?;
        let title = escape(&page.title);
        pages += &format!("<article><h1>{title}</h1>{blocks}</article>");
    }
    Ok(format!(
        include_str!("site.html"),
        title = escape(&project.title),
        style = include_str!("../../web/prose.css"),
        pages = pages,
    ))
}

fn block(db: &Connection, block: &Block) -> Result<String> {
    let text = escape(&block.text);
    let tag = match block.r#type {
        Kind::Heading => "h2",
        Kind::Text => "p",
        Kind::Quote => "blockquote",
        Kind::Image => {
            let url = files::data_url(db, block.file_id.as_deref().unwrap_or_default())?;
            return Ok(format!(r#"<img src="{}" alt="{text}">"#, escape(&url)));
        }
    };
    let style = match block.style {
        Style::Plain => "span",
        Style::Bold => "strong",
        Style::Highlighted => "mark",
    };
    Ok(format!("<{tag}><{style}>{text}</{style}></{tag}>"))
}

fn escape(text: &str) -> String {
    let text = text.replace('&', "&amp;");
    text.replace('<', "&lt;").replace('"', "&quot;")
}
