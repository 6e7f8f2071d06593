//! Keeps secrets, in any of their usual encodings, out of text and events.

mod encodings;
mod event;
mod evidence;
mod shapes;

use std::borrow::Cow;
use std::io::{self, Read, Write};
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use indexmap::IndexSet;

use crate::diagnostic::cut;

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
    secrets: IndexSet<String>,
    /// Their encodings. The first so many are in `redactor`.
    forms: Vec<String>,
    redactor: Redactor,
}

impl Secrets {
    pub fn add(&self, secret: &str) {
        if secret.trim().is_empty() {
            return;
        }
        let mut known = self.lock();
        if known.secrets.insert(secret.to_owned()) {
            known.forms.extend(encodings::of(secret));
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

    /// Adds what looks like a key in this text, so that its other encodings are masked too.
    pub fn add_keys_in(&self, text: &str) {
        let keys = shapes::find(text.as_bytes()).filter_map(|key| text.get(key));
        // A database's password is often a word, such as `postgres`, which is no secret elsewhere.
        keys.filter(|key| key.len() >= 16)
            .for_each(|key| self.add(key));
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
        // A run may meet a new cookie in each scenario. Each automaton is over twice the size of the next, so a form
        // is built into a new one only a logarithmic number of times.
        let mut built: usize = redactor.0.iter().map(AhoCorasick::patterns_len).sum();
        if built < forms.len() {
            while let Some(small) = redactor
                .0
                .pop_if(|last| last.patterns_len() <= 2 * (forms.len() - built))
            {
                built -= small.patterns_len();
            }
            let automaton = AhoCorasick::builder()
                .kind(Some(AhoCorasickKind::ContiguousNFA))
                .build(&forms[built..]);
            redactor
                .0
                .push(automaton.expect("the automaton's limit is billions of states"));
        }
        redactor.clone()
    }

    fn lock(&self) -> MutexGuard<'_, Known> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Clone, Default)]
pub struct Redactor(Vec<AhoCorasick>);

impl Redactor {
    pub fn text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.masked(text, |_| MASK.into())
    }

    fn masked<'a>(&self, text: &'a str, mask: impl Fn(&str) -> String) -> Cow<'a, str> {
        let found = self.find(text.as_bytes());
        if found.is_empty() {
            return text.into();
        }
        let mut masked = String::new();
        let mut from = 0;
        for secret in found {
            masked.extend([&text[from..secret.start], &mask(&text[secret.clone()])]);
            from = secret.end;
        }
        (masked + &text[from..]).into()
    }

    /// As many lines as it is given. A secret that runs over several is masked in each.
    pub fn lines(&self, lines: &[&str]) -> Vec<String> {
        let whole = lines.join("\n");
        let masked = self.masked(&whole, |secret| {
            vec![MASK; secret.split('\n').count()].join("\n")
        });
        masked.split('\n').map(String::from).collect()
    }

    /// At most `limit` characters of the masked text.
    pub fn summary(&self, text: &str, limit: usize) -> String {
        cut(&self.text(text), limit).into_owned()
    }

    /// Copies a stream of any size and encoding in flat memory, masking secrets wherever the reads divide them.
    pub fn copy(&self, mut from: impl Read, mut to: impl Write) -> io::Result<()> {
        const CHUNK: u64 = 256 * 1024;
        let longest = self
            .0
            .iter()
            .map(AhoCorasick::max_pattern_len)
            .fold(shapes::REACH, Ord::max);
        let mut held = Vec::new();
        // The bytes at the start of `held` that have been written, or that a mask stands for.
        let mut written = 0;
        loop {
            let ended = from.by_ref().take(CHUNK).read_to_end(&mut held)? == 0;
            // A secret that starts before `settled` is wholly in `held`.
            let settled = if ended {
                held.len()
            } else {
                held.len().saturating_sub(longest)
            };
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
            // The words before a credential may be what gives it away.
            let dropped = settled.saturating_sub(shapes::REACH);
            written = written.max(settled) - dropped;
            held.drain(..dropped);
        }
    }

    /// Where the secrets are, in order. Those that overlap are joined, so that no end of one is left showing.
    fn find(&self, bytes: &[u8]) -> Vec<Range<usize>> {
        let mut found: Vec<_> = shapes::find(bytes).collect();
        for automaton in &self.0 {
            let known = automaton
                .find_overlapping_iter(bytes)
                .map(|secret| secret.range());
            found.extend(known.filter(|secret| {
                secret.len() >= SHORTEST_INSIDE_A_WORD || !is_inside_a_word(bytes, secret.clone())
            }));
        }
        found.sort_by_key(|secret| secret.start);
        found.dedup_by(|next, earlier| {
            let overlaps = next.start < earlier.end;
            if overlaps {
                earlier.end = earlier.end.max(next.end);
            }
            overlaps
        });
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
    fn secrets_that_come_one_by_one_are_all_kept() {
        let secrets = Secrets::default();
        for count in 1..40 {
            secrets.add(&format!("cookie-{count}."));
            let all: String = (1..=count)
                .map(|number| format!("cookie-{number}."))
                .collect();
            assert_eq!(secrets.redactor().text(&all), MASK.repeat(count));
        }
    }

    #[test]
    fn a_very_short_secret_is_masked_only_as_a_word() {
        assert_eq!(
            redactor(&["x"]).text("expected \"x\""),
            "expected \"[redacted]\""
        );
    }

    #[test]
    fn a_stream_is_masked_wherever_a_read_divides_a_secret_or_parts_a_key_from_its_label() {
        let redactor = redactor(&["hunter2-hunter2"]);
        for edge in [256 << 10, (256 << 10) - shapes::REACH] {
            for padding in (edge - 50..edge + 2).step_by(3) {
                let log = [
                    &vec![0xff; padding],
                    &b"hunter2-hunter2 Bearer Zx81kQ0pLm27Vb93 end"[..],
                    &[0xff; 20_000],
                ]
                .concat();
                let mut copy = Vec::new();
                redactor.copy(log.as_slice(), &mut copy).unwrap();
                assert_eq!(
                    &copy[padding..copy.len() - 20_000],
                    b"[redacted] Bearer [redacted] end"
                );
            }
        }
    }
}
