//! Comments that touch, and the block that each such paragraph is about.

use super::entry::{Entry, Key, Line, entries};
use crate::outline::{FILE, Kind, Outline, Span};

pub(super) struct Paragraph<'a> {
    span: Span,
    pub lines: Vec<Line<'a>>,
    pub entries: Vec<Entry>,
    pub is_inner: bool,
    /// It follows code on its line.
    is_trailing: bool,
    /// The line that it trails, or else the one after it.
    pub beside: usize,
    pub owner: usize,
    /// It is about a helper, or about a test that is not there.
    pub is_stray: bool,
}

pub(super) fn all(outline: &Outline) -> Vec<Paragraph<'_>> {
    let mut paragraphs = gathered(outline);
    for paragraph in &mut paragraphs {
        paragraph.entries = entries(&paragraph.lines);
    }
    // Backwards, since whether a paragraph is a header depends on those after it.
    let mut later = Later {
        next: usize::MAX,
        last_in: vec![0; outline.blocks.len()],
    };
    for paragraph in paragraphs.iter_mut().rev() {
        let around = outline.block_at(paragraph.span.start);
        let owner = paragraph.owner(around, &later, outline);
        (paragraph.owner, paragraph.is_stray) = (owner.unwrap_or(around), owner.is_none());
        if let Some(owner) = owner.filter(|_| paragraph.has_annotations()) {
            later.next = paragraph.span.start;
            for group in outline.around(owner).skip(1) {
                later.last_in[group] = later.last_in[group].max(paragraph.span.start);
            }
        }
    }
    paragraphs
}

/// Where the annotated paragraphs after one start.
struct Later {
    next: usize,
    /// By group.
    last_in: Vec<usize>,
}

fn gathered(outline: &Outline) -> Vec<Paragraph<'_>> {
    let mut paragraphs: Vec<Paragraph> = Vec::new();
    for comment in &outline.comments {
        let span = &comment.span;
        let (first, last) = (outline.line_at(span.start), outline.line_at(span.end));
        let is_trailing = outline.line(first).start < span.start;
        let beside = if is_trailing { first } else { last + 1 };
        match paragraphs.last_mut() {
            Some(open)
                if !is_trailing
                    && !open.is_trailing
                    && open.beside == first
                    && open.is_inner == comment.is_inner =>
            {
                open.lines.extend(lines(outline, span));
                (open.span.end, open.beside) = (span.end, beside);
            }
            _ => paragraphs.push(Paragraph {
                span: span.clone(),
                lines: lines(outline, span).collect(),
                entries: Vec::new(),
                is_inner: comment.is_inner,
                is_trailing,
                beside,
                owner: FILE,
                is_stray: false,
            }),
        }
    }
    paragraphs
}

fn lines<'a>(outline: &'a Outline, comment: &Span) -> impl Iterator<Item = Line<'a>> {
    let text = outline.text(comment);
    let is_starred = text.starts_with("/*");
    let delimiters = [
        ("/**", "*/"),
        ("/*", "*/"),
        ("\"\"\"", "\"\"\""),
        ("r\"\"\"", "\"\"\""),
        ("'''", "'''"),
        ("\"", "\""),
    ];
    let inside = |(open, close): (&str, &str)| {
        Some((open.len(), text.strip_prefix(open)?.strip_suffix(close)?))
    };
    let (opening, text) = delimiters.into_iter().find_map(inside).unwrap_or((0, text));
    let mut start = comment.start + opening;
    text.split('\n').map(move |line| {
        let trimmed = line.trim_start();
        let is_marker = |c| c == '/' || c == '#' || c == '*' && is_starred;
        let text = match trimmed.chars().next() {
            Some(marker) if is_marker(marker) && (marker != '/' || trimmed.starts_with("//")) => {
                trimmed.trim_start_matches(marker)
            }
            _ => line,
        };
        let end = start + line.trim_end().len();
        start += line.len() + 1;
        Line {
            span: end - text.trim().len().min(end)..end,
            text: text.trim_end(),
        }
    })
}

impl Paragraph<'_> {
    pub(super) fn has_annotations(&self) -> bool {
        self.entries.iter().any(|it| it.key != Key::Unknown)
    }

    fn owner(&self, around: usize, later: &Later, outline: &Outline) -> Option<usize> {
        let blocks = &outline.blocks;
        match blocks[around].kind {
            Kind::Test => return Some(around),
            Kind::Hook => return None,
            Kind::Group => {}
        }
        let is_in_helper = outline.is_in_function(self.span.start);
        if self.is_trailing || self.is_inner {
            let on_line = outline.block_at(outline.line(self.beside).start);
            let owner = if self.is_inner { around } else { on_line };
            return (!is_in_helper && (self.is_inner || owner != FILE)).then_some(owner);
        }
        let after = blocks.partition_point(|it| it.span.start < self.span.end);
        let next = (after..blocks.len()).find(|&it| blocks[it].kind != Kind::Hook);
        let next = next.filter(|&it| blocks[it].parent == Some(around))?;
        let start = blocks[next].span.start;
        if outline.line_at(start) <= self.beside {
            return Some(next);
        }
        if is_in_helper {
            return None;
        }
        let is_first = (around + 1..next).all(|it| blocks[it].kind == Kind::Hook);
        let is_header = || {
            let has_code = |span: Span| !outline.code(&span).trim().is_empty();
            // It is the first test's own only where the tests after it have their own too.
            later.last_in[around] < blocks[next].span.end
                || later.next < start
                || self.entries.iter().all(|it| it.key.is_context())
                || !has_code(0..self.span.start)
                || has_code(self.span.end..start)
        };
        Some(if is_first && is_header() {
            around
        } else {
            next
        })
    }
}
