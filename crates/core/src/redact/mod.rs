//! Keeps secrets, in any of their usual encodings, out of text and events.

mod encodings;
mod event;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io::{self, Read, Write};
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use aho_corasick::AhoCorasick;

/// What stands in a secret's place.
pub const MASK: &str = "[redacted]";

/// Masking each `x` in a run's output, because a test typed `x` as a wrong password, would hide nothing but the output.
const SHORTEST_INSIDE_A_WORD: usize = 4;

/// The secrets of a run, which grow as passwords are typed and cookies are set. Clones share them.
#[derive(Clone, Default)]
pub struct Secrets(Arc<Mutex<Known>>);

#[derive(Default)]
struct Known {
    /// In the order in which they came.
    secrets: Vec<String>,
    forms: BTreeSet<String>,
    /// Built when it is needed, and dropped when `forms` grows.
    redactor: Option<Redactor>,
}

impl Secrets {
    pub fn add(&self, secret: &str) {
        if secret.trim().is_empty() {
            return;
        }
        let mut known = self.lock();
        if !known.forms.contains(secret) {
            known.secrets.push(secret.to_owned());
            known.forms.extend(encodings::of(secret));
            known.redactor = None;
        }
    }

    /// Adds a value that may be a credential, such as a cookie's. A short one, like `dark`, is not.
    pub fn add_token(&self, token: &str) {
        if token.len() >= 8 {
            self.add(token);
        }
    }

    /// Adds the tokens in a request's or a reply's headers, whose names are in lower case.
    pub fn add_credentials(&self, headers: &[(String, String)]) {
        const MARKS: [&str; 6] = [
            "authorization",
            "csrf",
            "xsrf",
            "api-key",
            "auth-token",
            "access-token",
        ];
        for (name, value) in headers {
            // What follows a scheme such as `Bearer`. An app that is signed out often sends `Bearer undefined`.
            let token = value
                .split_once(' ')
                .map_or(value.as_str(), |(_, rest)| rest.trim());
            if MARKS.iter().any(|mark| name.contains(mark)) && token != "undefined" {
                self.add_token(token);
            }
        }
    }

    /// All but the first `known`, for another process that writes to the same results.
    pub fn after(&self, known: usize) -> Vec<String> {
        self.lock().secrets.iter().skip(known).cloned().collect()
    }

    /// A redactor of the secrets that are known now.
    pub fn redactor(&self) -> Redactor {
        let Known {
            forms, redactor, ..
        } = &mut *self.lock();
        let build = || {
            Redactor(
                AhoCorasick::new(&*forms).expect("the automaton's limit is billions of states"),
            )
        };
        redactor.get_or_insert_with(build).clone()
    }

    fn lock(&self) -> MutexGuard<'_, Known> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Clone)]
pub struct Redactor(AhoCorasick);

impl Redactor {
    pub fn text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let found = self.find(text.as_bytes());
        if found.is_empty() {
            return text.into();
        }
        let mut masked = String::new();
        let mut from = 0;
        for secret in found {
            masked.extend([&text[from..secret.start], MASK]);
            from = secret.end;
        }
        (masked + &text[from..]).into()
    }

    /// Copies a stream of any size and encoding in flat memory, masking secrets wherever the reads divide them.
    pub fn copy(&self, mut from: impl Read, mut to: impl Write) -> io::Result<()> {
        const CHUNK: u64 = 256 * 1024;
        let mut held = Vec::new();
        // The bytes at the start of `held` that a mask already written stands for.
        let mut masked = 0;
        loop {
            let ended = from.by_ref().take(CHUNK).read_to_end(&mut held)? == 0;
            // A secret that starts before `settled` is wholly in `held`.
            let settled = if ended {
                held.len()
            } else {
                held.len().saturating_sub(self.0.max_pattern_len())
            };
            let mut written = masked;
            for secret in self
                .find(&held)
                .into_iter()
                .filter(|secret| secret.start < settled)
            {
                if secret.start >= written {
                    to.write_all(&held[written..secret.start])?;
                    to.write_all(MASK.as_bytes())?;
                }
                written = written.max(secret.end);
            }
            to.write_all(&held[written.min(settled)..settled])?;
            if ended {
                return to.flush();
            }
            masked = written.saturating_sub(settled);
            held.drain(..settled);
        }
    }

    /// Where the secrets are, in order. Those that overlap are joined, so that no end of one is left showing.
    fn find(&self, bytes: &[u8]) -> Vec<Range<usize>> {
        let mut found: Vec<Range<usize>> = Vec::new();
        if self.0.patterns_len() == 0 {
            return found;
        }
        // Matches come in the order of their ends.
        for secret in self.0.find_overlapping_iter(bytes) {
            if secret.len() < SHORTEST_INSIDE_A_WORD && is_inside_a_word(bytes, secret.range()) {
                continue;
            }
            let mut start = secret.start();
            while let Some(earlier) = found.pop_if(|earlier| earlier.end > start) {
                start = start.min(earlier.start);
            }
            found.push(start..secret.end());
        }
        found
    }
}

fn is_inside_a_word(bytes: &[u8], part: Range<usize>) -> bool {
    let neighbours = [bytes[..part.start].last(), bytes.get(part.end)];
    neighbours
        .into_iter()
        .flatten()
        .any(u8::is_ascii_alphanumeric)
}

#[cfg(test)]
mod tests {
    use super::*;

    pub(super) fn redactor(known: &[&str]) -> Redactor {
        let secrets = Secrets::default();
        known.iter().for_each(|secret| secrets.add(secret));
        secrets.redactor()
    }

    #[test]
    fn secrets_that_overlap_leave_nothing_of_either() {
        assert_eq!(
            redactor(&["abcdef", "defghi", "cd"]).text("<abcdefghi> cd"),
            "<[redacted]> [redacted]"
        );
    }

    #[test]
    fn a_very_short_secret_is_masked_only_as_a_word() {
        assert_eq!(
            redactor(&["x"]).text("expected \"x\""),
            "expected \"[redacted]\""
        );
    }

    #[test]
    fn a_stream_is_masked_wherever_a_read_divides_the_secret() {
        let redactor = redactor(&["hunter2-hunter2"]);
        for padding in 256 * 1024 - 80..256 * 1024 + 2 {
            let log = [&vec![0xff; padding], &b"hunter2-hunter2 end"[..]].concat();
            let mut copy = Vec::new();
            redactor.copy(log.as_slice(), &mut copy).unwrap();
            assert_eq!(&copy[padding..], b"[redacted] end");
        }
    }
}
