//! What an attempt has seen, kept in case it fails.

use greenroom_browser::Exchange;

#[derive(Default)]
pub(in crate::run) struct Recorder {
    calls: Vec<Exchange>,
}

impl Recorder {
    pub(super) fn call(&mut self, exchange: &Exchange) {
        self.calls.push(exchange.clone());
    }
}
