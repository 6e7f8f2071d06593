//! Recording one request as it passes.

use std::time::Duration;

use super::purpose::Purpose;
use crate::driver::now;
use crate::traffic::{Hop, LONGEST_BODY, Progress, Source};
use crate::webdriver::state::{Load, LoadKind, Watcher};
use crate::{Request, Response};

/// What has left the proxy has yet to be run by the page.
const LINGER: Duration = Duration::from_millis(20);

/// The exchange has ended when this is dropped, whichever side gave up.
pub(super) struct Tap {
    watcher: Watcher,
    /// `None` for a preflight, which is no exchange.
    hop: Option<u64>,
    load: Option<u64>,
    /// So far, if it is to be kept.
    body: Option<Vec<u8>>,
}

impl Tap {
    pub(super) fn begin(watcher: &Watcher, request: &Request, purpose: Purpose) -> Self {
        let Request { method, url, .. } = request;
        let bodies = watcher.rules.get().and_then(|rules| rules.bodies.as_ref());
        let wanted = purpose == Purpose::Api && bodies.is_some_and(|wants| wants(method, url));
        let mut hop = None;
        if request.preflight_of().is_none() {
            watcher
                .traffic
                .send_modify(|log| hop = Some(log.begin("", request.clone(), wanted)));
        }
        let load = match purpose {
            Purpose::Load(kind)
                if kind == LoadKind::Page || !watcher.may_stay_open(method, url) =>
            {
                watcher.change(|state| {
                    state.loads_begun += 1;
                    state.loads.insert(
                        state.loads_begun,
                        Load {
                            method: method.clone(),
                            url: url.clone(),
                            kind,
                            began: now(),
                        },
                    );
                    Some(state.loads_begun)
                })
            }
            _ => None,
        };
        let tap = Self {
            watcher: watcher.clone(),
            hop,
            load,
            body: None,
        };
        tap.update(|hop| hop.source = Some(Source::default()));
        tap
    }

    /// Says whether its body is to be kept.
    pub(super) fn answer(&mut self, response: Response) -> bool {
        let is_kept = self.update(|hop| {
            hop.answer(response);
            hop.progress == Progress::Reading
        });
        self.body = (is_kept == Some(true)).then(Vec::new);
        self.body.is_some()
    }

    pub(super) fn pass(&mut self, chunk: &[u8]) {
        if let Some(body) = self.body.as_mut().filter(|body| body.len() <= LONGEST_BODY) {
            body.extend(chunk);
        }
    }

    pub(super) fn finish(&mut self) {
        if let Some(body) = self.body.take() {
            self.update(|hop| hop.finish(Some(body)));
        }
    }

    pub(super) fn fail(&self, why: &str) {
        self.update(|hop| hop.exchange.error = Some(why.into()));
    }

    pub(super) fn update<T>(&self, change: impl FnOnce(&mut Hop) -> T) -> Option<T> {
        let (number, mut result) = (self.hop?, None);
        self.watcher
            .traffic
            .send_modify(|log| result = log.update(number, change));
        result
    }
}

impl Drop for Tap {
    fn drop(&mut self) {
        self.update(Hop::abandon);
        if let (Some(load), Ok(runtime)) = (self.load, tokio::runtime::Handle::try_current()) {
            let watcher = self.watcher.clone();
            runtime.spawn(async move {
                tokio::time::sleep(LINGER).await;
                watcher.change(|state| state.loads.remove(&load));
            });
        }
    }
}
