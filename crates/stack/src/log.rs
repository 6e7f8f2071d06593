//! Excerpts of what a process printed. They are whole lines, since a cut could split a secret before it is masked.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

const TAIL_LINES: usize = 20;
const TAIL_BYTES: u64 = 1 << 20;
const OPENING_LINES: usize = 3;

/// The end of a log as a note that names it, unless nothing was printed.
pub(crate) fn note(file: &Path, shown: &str) -> Option<String> {
    let tail = tail(&end_of(file).ok()?)?;
    Some(format!("{shown} ends with:\n{tail}"))
}

fn end_of(file: &Path) -> io::Result<String> {
    let mut file = File::open(file)?;
    let start = file.metadata()?.len().saturating_sub(TAIL_BYTES);
    file.seek(SeekFrom::Start(start))?;
    let mut bytes = Vec::new();
    file.take(TAIL_BYTES).read_to_end(&mut bytes)?;
    Ok(whole_lines(&bytes, start > 0))
}

/// A line of a log, without its colours.
pub struct LogLine {
    /// Counted from 1.
    pub number: usize,
    /// Of its first byte.
    pub offset: u64,
    pub text: String,
}

/// The whole lines that have been added since the log had this length: of a flood, those in its last megabyte.
pub fn lines_since(file: &Path, length: u64) -> io::Result<Vec<LogLine>> {
    let file = File::open(file)?;
    let end = file.metadata()?.len();
    let start = length.max(end.saturating_sub(TAIL_BYTES));
    let mut log = BufReader::with_capacity(1 << 16, file.take(end));
    let (mut number, mut offset) = (0, 0);
    while offset < start.min(end) {
        match log.skip_until(b'\n')? {
            0 => break,
            skipped => (number, offset) = (number + 1, offset + skipped as u64),
        }
    }
    let (mut found, mut line) = (Vec::new(), Vec::new());
    while log.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
        number += 1;
        let last_drawn = lines(&String::from_utf8_lossy(&line)).next_back();
        found.extend(last_drawn.map(|text| LogLine {
            number,
            offset,
            text,
        }));
        offset += line.len() as u64;
        line.clear();
    }
    Ok(found)
}

/// As text, without the first line if it has lost its start.
pub(crate) fn whole_lines(bytes: &[u8], is_cut: bool) -> String {
    let rest = match is_cut {
        true => bytes.splitn(2, is_break).nth(1).unwrap_or_default(),
        false => bytes,
    };
    String::from_utf8_lossy(rest).into_owned()
}

/// A progress bar ends its lines with a carriage return alone.
pub(crate) fn is_break(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// The last lines, indented to stand under a note.
pub(crate) fn tail(text: &str) -> Option<String> {
    let mut last: Vec<_> = lines(text).rev().take(TAIL_LINES).collect();
    last.reverse();
    (!last.is_empty()).then(|| format!("  {}", last.join("\n  ")))
}

/// The first lines of an answer, as a note.
pub(crate) fn opening(text: &str) -> Option<String> {
    let first: Vec<_> = lines(text).take(OPENING_LINES).collect();
    (!first.is_empty()).then(|| format!("it begins with:\n  {}", first.join("\n  ")))
}

/// Those that are not blank, without their colours.
pub(crate) fn lines(text: &str) -> impl DoubleEndedIterator<Item = String> {
    let lines = text.split(['\n', '\r']).map(uncoloured);
    lines.filter(|line| !line.trim().is_empty())
}

pub(crate) fn uncoloured(line: &str) -> String {
    if !line.contains('\x1b') {
        return line.to_owned();
    }
    // The stripper would take tabs away too.
    let cells: Vec<_> = line
        .split('\t')
        .map(strip_ansi_escapes::strip_str)
        .collect();
    cells.join("\t")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tail_has_the_last_lines_without_colours_or_blanks() {
        let text = format!("{}\x1b[31merror\x1b[0m\tbad\r\n\n", "early\n".repeat(50));
        let tail = tail(&text).unwrap();
        assert_eq!(tail.lines().count(), TAIL_LINES);
        assert!(tail.ends_with("  early\n  error\tbad"), "{tail:?}");
    }

    #[test]
    fn a_line_that_lost_its_start_is_dropped() {
        assert_eq!(whole_lines(b"cret\nnext \xff", true), "next \u{fffd}");
        assert_eq!(whole_lines(b"cret", true), "");
    }
}
