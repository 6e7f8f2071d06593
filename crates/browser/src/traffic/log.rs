//! The exchanges of one context, in bounded memory.

use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, SystemTime};

use super::{Exchange, Intercept, Request, RequestKind, Response};

/// In bytes, as are the other two.
pub(crate) const LONGEST_BODY: usize = 16 << 20;
const CAPACITY: usize = 64 << 20;
/// About what an exchange takes without its URL and its bodies.
const OVERHEAD: usize = 2048;

#[derive(Default)]
pub(crate) struct Log {
    /// By a number that grows.
    hops: BTreeMap<u64, Hop>,
    /// The hops of each request, by the engine's id for it.
    chains: HashMap<String, Vec<u64>>,
    begun: u64,
    size: usize,
    pub lost: usize,
}

pub(crate) struct Hop {
    pub exchange: Exchange,
    pub progress: Progress,
    /// Whether its reply's body is kept whatever the status.
    pub wanted: bool,
    /// Known when the page has told of it, which may be after the network has.
    pub source: Option<Source>,
    /// Whether the network has held it back to ask what to do with it.
    pub held: bool,
    /// What the interceptor said when the preflight came.
    pub verdict: Option<Intercept>,
}

#[derive(Default)]
pub(crate) struct Source {
    pub session: String,
    pub frame: String,
    pub loader: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Progress {
    /// For the reply's headers.
    Waiting,
    /// The page is reading a body that is to be kept.
    Reading,
    /// The body is on its way from the browser.
    Fetching,
    Done,
}

impl Log {
    pub(crate) fn hops(&self) -> impl DoubleEndedIterator<Item = &Hop> {
        self.hops.values()
    }

    /// Whether none has been dropped.
    pub(crate) fn is_whole(&self) -> bool {
        self.hops.len() as u64 == self.begun
    }

    /// The number of the latest hop that fits, of the request with this id.
    pub(crate) fn find(&self, id: &str, fits: impl Fn(&Hop) -> bool) -> Option<u64> {
        let mut chain = self.chains.get(id)?.iter().copied();
        chain.rfind(|number| self.hops.get(number).is_some_and(&fits))
    }

    /// The numbers of all that fit.
    pub(crate) fn select(&self, fits: impl Fn(&Hop) -> bool) -> Vec<u64> {
        let fitting = self.hops.iter().filter(|(_, hop)| fits(hop));
        fitting.map(|(number, _)| *number).collect()
    }

    pub(crate) fn begin(&mut self, id: &str, request: Request, wanted: bool) -> u64 {
        let hop = Hop {
            exchange: Exchange {
                request,
                response: None,
                error: None,
                started: SystemTime::now(),
                elapsed: Duration::ZERO,
                intercepted: false,
            },
            progress: Progress::Waiting,
            wanted,
            source: None,
            held: false,
            verdict: None,
        };
        self.make_room();
        self.begun += 1;
        self.size += hop.size();
        self.hops.insert(self.begun, hop);
        self.chains.entry(id.into()).or_default().push(self.begun);
        self.begun
    }

    /// `None` if it has been dropped.
    pub(crate) fn update<T>(
        &mut self,
        number: u64,
        change: impl FnOnce(&mut Hop) -> T,
    ) -> Option<T> {
        let hop = self.hops.get_mut(&number)?;
        self.size -= hop.size();
        let result = change(hop);
        hop.exchange.elapsed = hop.exchange.started.elapsed().unwrap_or_default();
        self.size += hop.size();
        self.make_room();
        Some(result)
    }

    /// Drops the oldest, and first those that no guard has anything to say about.
    fn make_room(&mut self) {
        if self.size <= CAPACITY {
            return;
        }
        for any in [false, true] {
            self.hops.retain(|_, hop| {
                let goes = self.size > CAPACITY / 4 * 3 && (any || hop.is_harmless());
                if goes {
                    self.size -= hop.size();
                    self.lost += usize::from(any);
                }
                !goes
            });
        }
        self.chains
            .retain(|_, chain| chain.iter().any(|number| self.hops.contains_key(number)));
    }
}

impl Hop {
    pub(crate) fn is_for(&self, request: &Request) -> bool {
        let own = &self.exchange.request;
        own.method == request.method && own.url == request.url
    }

    /// Takes the reply's headers, unless they are known already.
    pub(crate) fn answer(&mut self, mut response: Response) {
        if self.exchange.response.is_some() {
            return;
        }
        let request = &self.exchange.request;
        let is_kept = self.wanted || (request.kind == RequestKind::Api && response.status >= 400);
        let is_empty = matches!(response.status, 204 | 205)
            || request.method == "HEAD"
            || response.header("content-length") == Some("0");
        if is_empty {
            response.body.get_or_insert_default();
        }
        self.exchange.response = Some(response);
        self.progress = match is_kept && self.lacks_body() && self.progress == Progress::Waiting {
            true => Progress::Reading,
            false => Progress::Done,
        };
    }

    /// Its reply has a body that ends, and that is not known yet.
    pub(crate) fn lacks_body(&self) -> bool {
        (self.exchange.response.as_ref()).is_some_and(|reply| {
            reply.body.is_none() && !reply.is_event_stream() && !reply.is_redirect()
        })
    }

    pub(crate) fn finish(&mut self, body: Option<Vec<u8>>) {
        if let Some(response) = &mut self.exchange.response {
            response.body = body.filter(|body| body.len() <= LONGEST_BODY);
        }
        self.progress = Progress::Done;
    }

    /// No more will be heard of it from the page.
    pub(crate) fn abandon(&mut self) {
        if self.progress != Progress::Fetching {
            self.progress = Progress::Done;
        }
    }

    fn is_harmless(&self) -> bool {
        let Exchange {
            request, response, ..
        } = &self.exchange;
        let succeeded = response.as_ref().is_some_and(|reply| reply.status < 400);
        succeeded && !self.wanted && !request.is_write()
    }

    fn size(&self) -> usize {
        let Exchange {
            request, response, ..
        } = &self.exchange;
        let reply = response.as_ref().and_then(|reply| reply.body.as_ref());
        let bodies = request.body.iter().chain(reply).map(Vec::len);
        OVERHEAD + request.url.len() + bodies.sum::<usize>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn record(log: &mut Log, method: &str, status: u16) {
        let request = Request {
            method: method.into(),
            url: "x".repeat(100_000),
            headers: Vec::new(),
            body: None,
            kind: RequestKind::Api,
        };
        let number = log.begin(&log.begun.to_string(), request, false);
        let response = Response {
            status,
            headers: Vec::new(),
            body: None,
        };
        log.update(number, |hop| hop.answer(response));
    }

    #[test]
    fn a_flood_of_reads_pushes_out_no_write_or_error_and_any_loss_is_counted() {
        let mut log = Log::default();
        record(&mut log, "POST", 200);
        record(&mut log, "GET", 500);
        (0..2000).for_each(|_| record(&mut log, "GET", 200));
        assert_eq!(log.select(|hop| !hop.is_harmless()), [1, 2]);
        assert!(log.lost == 0 && log.size <= CAPACITY && log.chains.len() < 1000);
        (0..1000).for_each(|_| record(&mut log, "POST", 200));
        assert_eq!(log.lost + log.hops.len(), 1002);
    }
}
