//! The features of an imported run, which go on into Greenroom's own Messages under new ids.

use std::collections::HashMap;

use greenroom_core::event::{Feature, Message};
use greenroom_core::{Place, Source};
use indexmap::IndexMap;
use serde_json::Value;

use super::envelope::Text;
use crate::import::Test;
use crate::import::ids::each_id;

#[derive(Default)]
pub(super) struct Gherkin {
    id_prefix: String,
    files: IndexMap<String, File>,
    /// By their new ids, as are `pickles`.
    nodes: HashMap<String, Node>,
    pickles: HashMap<String, Message>,
}

#[derive(Default)]
struct File {
    text: String,
    lines: Vec<String>,
    document: Option<Message>,
    used: bool,
}

/// A scenario, a step or a row of examples.
struct Node {
    line: usize,
    keyword: String,
}

pub(super) struct Scenario {
    /// With no attempts yet.
    pub(super) test: Test,
    /// Where each step is, if the stream has the file's text.
    pub(super) places: Vec<Option<Place>>,
}

impl Gherkin {
    pub(super) fn new(id_prefix: String) -> Self {
        Self {
            id_prefix,
            ..Self::default()
        }
    }

    pub(super) fn add_source(&mut self, source: Text) {
        let file = self.files.entry(source.uri).or_default();
        file.lines = source.data.lines().map(String::from).collect();
        file.text = source.data;
    }

    pub(super) fn add_document(&mut self, mut document: Value) {
        self.rename_ids(&mut document);
        self.index_nodes(&document);
        let file = self.files.entry(string(&document["uri"])).or_default();
        file.document = Some(Message::of(&document));
    }

    pub(super) fn add_pickle(&mut self, mut pickle: Value) {
        self.rename_ids(&mut pickle);
        self.pickles
            .insert(string(&pickle["id"]), Message::of(&pickle));
    }

    /// `None` unless the pickle and its document have come.
    pub(super) fn scenario(&mut self, pickle_id: &str) -> Option<Scenario> {
        let message = self.pickles.get(&self.renamed(pickle_id))?;
        let pickle = message.tree();
        let path = string(&pickle["uri"]);
        let file = self.files.get_mut(&path)?;
        file.used = true;
        let node = |id: &Value| self.nodes.get(id.as_str()?);
        let (mut steps, mut places) = (Vec::new(), Vec::new());
        for step in pickle["steps"].as_array()? {
            let Node { line, keyword } = node(&step["astNodeIds"][0])?;
            steps.push(format!("{keyword}{}", string(&step["text"])));
            let text = file.lines.get(line.checked_sub(1)?);
            places.push(text.map(|text| Place {
                line: *line,
                ..Source::new(&path, text).line(1)
            }));
        }
        let tags = pickle["tags"].as_array()?.iter();
        let test = Test {
            line: node(pickle["astNodeIds"].as_array()?.last()?)?.line,
            path,
            name: string(&pickle["name"]),
            tags: tags.map(|tag| string(&tag["name"])).collect(),
            steps,
            pickle: message.clone(),
            attempts: Vec::new(),
        };
        Some(Scenario { test, places })
    }

    /// Those with a scenario in the run.
    pub(super) fn into_features(self) -> impl Iterator<Item = Feature> {
        let used = self.files.into_iter().filter(|(_, file)| file.used);
        used.filter_map(|(path, file)| {
            Some(Feature {
                path,
                source: file.text,
                document: file.document?,
            })
        })
    }

    fn renamed(&self, id: &str) -> String {
        format!("{}-{id}", self.id_prefix)
    }

    fn rename_ids(&self, message: &mut Value) {
        each_id(message, &mut |id| *id = self.renamed(id));
    }

    fn index_nodes(&mut self, part: &Value) {
        if let (Some(id), Some(line)) = (part["id"].as_str(), part["location"]["line"].as_u64()) {
            let node = Node {
                line: line as usize,
                keyword: string(&part["keyword"]),
            };
            self.nodes.insert(id.into(), node);
        }
        match part {
            Value::Array(items) => items.iter().for_each(|item| self.index_nodes(item)),
            Value::Object(fields) => fields.values().for_each(|field| self.index_nodes(field)),
            _ => {}
        }
    }
}

fn string(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}
