//! What a file's comments say, and of which test, group or file they say it.

mod entry;
mod paragraph;

use self::entry::Line;
pub(crate) use self::entry::{Entry, Key, is_placeholder, stages};
use self::paragraph::Paragraph;
use crate::outline::{Outline, Span};
use crate::text::pattern;

pattern!(
    WAIVER,
    r"greenroom[:：]\s*allow\s+(?<rules>[\w-]+(?:\s*,\s*[\w-]+)*)(?:[\s,:—-]+because(?-u:\b)(?<reason>.*\w.*))?"
);
pattern!(FAULT, r"(?i)^\s*fault\s*[:：]");
pattern!(
    /// Among annotations, only a line like this is taken for the reason of a skip.
    EXCUSE,
    r"(?i)^\s*(?:skip|disabled|blocked|flaky|reason|todo|fixme|waiting|until|because)(?-u:\w*)\W+\w"
);
pattern!(
    NO_PROSE,
    r"^\W*(?i:todo|fixme|skip|skipped)?\W*$|^\s*(?:greenroom:|eslint-|prettier-|biome-|@ts-|noqa|type:|pylint:|pyright:|language:|@lane:)"
);

pub(crate) struct Annotations<'a> {
    outline: &'a Outline,
    /// By block.
    entries: Vec<Vec<Entry>>,
    pub waivers: Vec<Waiver>,
    /// The `Fault:` lines, each with the block that it is about.
    pub faults: Vec<(usize, Span)>,
    /// The lines of code that have a remark in prose beside or right above them, in order.
    remarks: Vec<usize>,
}

/// `greenroom: allow RULE because REASON`
#[derive(Clone)]
pub(crate) struct Waiver {
    pub rule: String,
    pub reason: Option<String>,
    pub span: Span,
    /// The line of code that it is on, or right above.
    pub beside: usize,
    pub owner: usize,
}

impl<'a> Annotations<'a> {
    pub(crate) fn read(outline: &'a Outline) -> Self {
        let mut annotations = Self {
            outline,
            entries: outline.blocks.iter().map(|_| Vec::new()).collect(),
            waivers: Vec::new(),
            faults: Vec::new(),
            remarks: Vec::new(),
        };
        for paragraph in paragraph::all(outline) {
            annotations.note_waivers(&paragraph);
            annotations.note_remark(&paragraph);
            let faults = paragraph.lines.iter().filter(|it| FAULT.is_match(it.text));
            (annotations.faults).extend(faults.map(|line| (paragraph.owner, line.span.clone())));
            if paragraph.has_annotations() && !paragraph.is_stray {
                // Of two paragraphs with one key, the later is nearer to the code.
                let entries = &mut annotations.entries[paragraph.owner];
                entries.retain(|old| {
                    old.key.is_context() || paragraph.entries.iter().all(|new| new.key != old.key)
                });
                entries.extend(paragraph.entries);
            }
        }
        annotations.remarks.sort_unstable();
        annotations
    }

    fn note_waivers(&mut self, paragraph: &Paragraph) {
        for line in &paragraph.lines {
            let Some(found) = WAIVER.captures(line.text) else {
                continue;
            };
            self.waivers
                .extend(found["rules"].split(',').map(|rule| Waiver {
                    rule: rule.trim().into(),
                    reason: found.name("reason").map(|it| it.as_str().trim().into()),
                    span: line.span.clone(),
                    beside: paragraph.beside,
                    owner: paragraph.owner,
                }));
        }
    }

    fn note_remark(&mut self, paragraph: &Paragraph) {
        let is_annotated = paragraph.has_annotations();
        let is_excuse = |line: &Line| EXCUSE.is_match(line.text);
        let is_prose =
            |line: &Line| !is_annotated && !paragraph.is_inner && !NO_PROSE.is_match(line.text);
        if paragraph.lines.iter().any(is_excuse) {
            let owner = &self.outline.blocks[paragraph.owner];
            self.remarks.extend(
                owner
                    .skip
                    .as_ref()
                    .map(|it| self.outline.line_at(it.span.start)),
            );
        }
        if paragraph
            .lines
            .iter()
            .any(|line| is_prose(line) || is_excuse(line))
        {
            self.remarks.push(paragraph.beside);
        }
    }

    pub(crate) fn has_remark(&self, line: usize) -> bool {
        self.remarks.binary_search(&line).is_ok()
    }

    /// What is said of this very block.
    pub(crate) fn own(&self, block: usize, key: Key) -> impl Iterator<Item = &Entry> {
        self.entries[block].iter().filter(move |it| it.key == key)
    }

    /// What is said of a block and those around it, from the inside out.
    pub(crate) fn all(&self, block: usize, key: Key) -> impl Iterator<Item = &Entry> {
        self.outline
            .around(block)
            .flat_map(move |block| self.own(block, key))
    }

    pub(crate) fn nearest(&self, block: usize, key: Key) -> Option<&Entry> {
        self.outline
            .around(block)
            .find_map(|block| self.own(block, key).last())
    }

    /// `Behavior:` or `Property:` alone is also found in ordinary comments, so it does not count.
    pub(crate) fn is_annotated(&self, block: usize) -> bool {
        let mut entries = self
            .outline
            .around(block)
            .flat_map(|block| &self.entries[block]);
        entries.any(|it| {
            !matches!(
                it.key,
                Key::Behavior
                    | Key::Property
                    | Key::FastCheck
                    | Key::Setup
                    | Key::Mock
                    | Key::Unknown
            )
        })
    }
}
