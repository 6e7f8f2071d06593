//! The ids inside Cucumber Messages, which must be unique in the whole of a run.

use greenroom_core::event::Message;
use serde_json::Value;

use crate::Run;

/// What the ids from another runner's report begin with.
pub(super) const IMPORTED: &str = "imported";

pub(super) fn each_id(message: &mut Value, change: &mut impl FnMut(&mut String)) {
    match message {
        Value::Array(items) => items.iter_mut().for_each(|item| each_id(item, change)),
        Value::Object(fields) => {
            for (key, value) in fields {
                match (key.as_str(), value) {
                    ("id" | "astNodeId", Value::String(id)) => change(id),
                    ("astNodeIds", Value::Array(ids)) => {
                        for id in ids {
                            if let Value::String(id) = id {
                                change(id);
                            }
                        }
                    }
                    (_, other) => each_id(other, change),
                }
            }
        }
        _ => {}
    }
}

/// Greenroom's own ids are the same in every shard, while each shard numbers its imports from the start.
pub(crate) fn set_apart(run: &mut Run, prefix: &str) {
    let documents = run.features.iter_mut().map(|feature| &mut feature.document);
    let pickles = run.cases.iter_mut().map(|result| &mut result.case.pickle);
    let messages = documents.chain(pickles);
    for message in messages.filter(|message| message.text().contains(IMPORTED)) {
        let mut tree = message.tree();
        each_id(&mut tree, &mut |id| {
            if id.starts_with(IMPORTED) {
                *id = format!("{prefix}-{id}");
            }
        });
        *message = Message::of(&tree);
    }
}

/// It tells two readings of one file apart.
pub(crate) fn first_id(document: &Value) -> Option<String> {
    let child = document["feature"]["children"][0].as_object()?;
    Some(child.values().next()?["id"].as_str()?.to_owned())
}
