//! Giving files to a file input, directly or through its chooser.

use std::path::PathBuf;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use super::Driver;
use super::driver::unless_gone;
use super::events::Follower;
use super::state::Role;
use crate::Failure;
use crate::driver::Frame;

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Chooser {
    #[serde(skip)]
    session: String,
    /// Only a chooser that belongs to an input can be answered.
    backend_node_id: u64,
    mode: String,
}

impl Chooser {
    pub(crate) fn takes_many(&self) -> bool {
        self.mode == "selectMultiple"
    }
}

impl Driver {
    /// To the input that the page has handed over. `None` if that has gone.
    pub(crate) async fn set_files(
        &self,
        frame: &Frame,
        files: &[PathBuf],
    ) -> Result<Option<()>, Failure> {
        let Some((session, input)) = self.handed(frame).await? else {
            return Ok(None);
        };
        let params = json!({ "objectId": input, "files": files });
        let set = (self.connection).call::<IgnoredAny>(&session, "DOM.setFileInputFiles", params);
        Ok(unless_gone(set.await)?.map(drop))
    }

    /// From now on a chooser is told of and not shown.
    pub(crate) async fn catch_choosers(&self) -> Result<(), Failure> {
        self.follower
            .state
            .send_modify(|state| state.chooser = None);
        let catch = (
            "Page.setInterceptFileChooserDialog",
            json!({ "enabled": true }),
        );
        let commands = |role| Vec::from_iter((role != Role::Worker).then(|| catch.clone()));
        self.broadcast(commands).await.map(drop)
    }

    pub(crate) async fn chooser(&self) -> Chooser {
        self.until(|state| state.chooser.clone()).await
    }

    pub(crate) async fn choose(&self, chooser: &Chooser, files: &[PathBuf]) -> Result<(), Failure> {
        let params = json!({ "backendNodeId": chooser.backend_node_id, "files": files });
        self.command(&chooser.session, "DOM.setFileInputFiles", params)
            .await
    }
}

impl Follower {
    pub(super) fn chooser_opened(&self, session: &str, mut chooser: Chooser) {
        chooser.session = session.into();
        self.state
            .send_modify(|state| state.chooser = Some(chooser));
    }
}
