//! An XML file as a tree. It lets control characters through, which the standard forbids and runners write.

use std::collections::HashMap;
use std::error::Error;

use greenroom_core::{Diagnostic, Source};
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::import::unreadable;

/// Far more than any runner nests, and little enough for the tree to be walked by recursion.
const DEEPEST: usize = 100;

#[derive(Default)]
pub(super) struct Element {
    pub(super) name: String,
    attributes: HashMap<String, String>,
    /// Its own text, without that of its children.
    pub(super) text: String,
    pub(super) children: Vec<Element>,
}

impl Element {
    /// `None` also where it is blank.
    pub(super) fn attribute(&self, name: &str) -> Option<&str> {
        let value = self.attributes.get(name)?.trim();
        (!value.is_empty()).then_some(value)
    }

    pub(super) fn children_named(&self, names: &[&str]) -> impl Iterator<Item = &Self> {
        let children = self.children.iter();
        children.filter(|child| names.contains(&child.name.as_str()))
    }
}

/// The outermost elements. There are several where a runner appended to its report.
pub(super) fn parse(source: &Source) -> Result<Vec<Element>, Diagnostic> {
    let mut reader = Reader::from_str(&source.text);
    reader.config_mut().expand_empty_elements = true;
    roots(&mut reader).map_err(|error| {
        let at = usize::try_from(reader.buffer_position()).unwrap_or(usize::MAX);
        unreadable(source, at, error.to_string())
    })
}

fn roots(reader: &mut Reader<&[u8]>) -> Result<Vec<Element>, Box<dyn Error>> {
    let mut parents = Vec::new();
    let mut current = Element::default();
    loop {
        match reader.read_event()? {
            Event::Start(_) if parents.len() == DEEPEST => {
                return Err(format!("elements are nested more than {DEEPEST} deep").into());
            }
            Event::Start(tag) => parents.push(std::mem::replace(&mut current, element(&tag)?)),
            Event::End(_) => {
                let parent = parents.pop().ok_or("an element ends that never began")?;
                let child = std::mem::replace(&mut current, parent);
                current.children.push(child);
            }
            Event::Text(text) => current.text += &text.xml10_content(),
            Event::CData(text) => current.text += &text.xml10_content(),
            Event::GeneralRef(name) => current.text += &unescape(&format!("&{};", &*name))?,
            Event::Eof if !parents.is_empty() => {
                return Err(format!("<{}> is never closed", current.name).into());
            }
            Event::Eof if !current.text.trim().is_empty() => {
                return Err("there is text outside the outermost element".into());
            }
            Event::Eof => return Ok(current.children),
            _ => {}
        }
    }
}

fn element(tag: &BytesStart) -> Result<Element, Box<dyn Error>> {
    let mut element = Element {
        name: tag.local_name().as_ref().into(),
        ..Element::default()
    };
    for attribute in tag.attributes() {
        let attribute = attribute?;
        let value = attribute.normalized_value(XmlVersion::Implicit1_0)?;
        element
            .attributes
            .insert(attribute.key.as_ref().into(), value.into());
    }
    Ok(element)
}
