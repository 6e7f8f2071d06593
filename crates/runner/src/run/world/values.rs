//! Gets the values that steps remember.

use greenroom_core::Diagnostic;
use serde_json::Value;

use super::reply::Reply;
use super::{Fault, World};
use crate::steps::Recall;

/// A value with one of these in its name is kept out of all output.
const SECRET_WORDS: [&str; 6] = ["token", "secret", "password", "jwt", "apikey", "api_key"];

impl World<'_> {
    pub(super) async fn remember(&mut self, recall: Recall, name: String) -> Result<(), Fault> {
        let value = self.recall(recall).await?;
        for values in [&mut self.values, &mut self.remembered] {
            values.take(&name);
            values.insert_with_fields(&name, value.clone());
        }
        for (name, value) in self.remembered.iter() {
            if let Some(text) = value.as_str().filter(|_| {
                SECRET_WORDS
                    .iter()
                    .any(|word| name.to_lowercase().contains(word))
            }) {
                self.stage.project.secrets.add_token(text);
            }
        }
        Ok(())
    }

    async fn recall(&mut self, recall: Recall) -> Result<Value, Fault> {
        let patience = self.to_expect();
        if recall.uses_the_browser() {
            self.open_context().await?;
        }
        Ok(match recall {
            Recall::Value(value) => value,
            Recall::Output(script) => self
                .run(script)
                .await?
                .stdout
                .trim_end()
                .lines()
                .next_back()
                .unwrap_or_default()
                .into(),
            Recall::Reply(path) => self.last_reply()?.value(&path, patience).await?,
            Recall::ReplyHeader(name) => self.last_reply()?.header(&name)?.into(),
            Recall::PageReply(requests, path) => {
                // An earlier request of this kind must not pass for one that the last action is about to cause.
                self.context().settle(patience).await?;
                self.reply = Reply::of_page(self.sent(&requests, None).await?);
                self.last_reply()?.value(&path, patience).await?
            }
            Recall::Page(element, reading) => self
                .context()
                .read(&element, &reading, patience)
                .await?
                .into(),
            Recall::Stored(key) => self.stored(&key).await?.into(),
        })
    }

    async fn stored(&self, key: &str) -> Result<String, Fault> {
        self.context().settle(self.to_expect()).await?;
        let state = self.context().storage_state().await?;
        let items = state.origins.into_iter().flat_map(|origin| {
            origin
                .local_storage
                .into_iter()
                .chain(origin.session_storage)
        });
        let mut all = items.map(|item| (item.name, item.value)).chain(
            state
                .cookies
                .into_iter()
                .map(|cookie| (cookie.name, cookie.value)),
        );
        let found = all.find(|(name, _)| name == key).map(|(_, value)| value);
        Ok(found.ok_or_else(|| {
            Diagnostic::new(format!("the browser has stored nothing under \"{key}\""))
        })?)
    }
}
