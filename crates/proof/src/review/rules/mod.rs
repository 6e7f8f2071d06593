//! Applies every rule to one file.

mod annotations;
mod assertions;
mod boundaries;
mod claims;
mod evidence;
mod fixtures;
mod progress;
mod waivers;

use std::cell::OnceCell;

use greenroom_core::Diagnostic;
use greenroom_core::redact::Redactor;

use super::{Finding, Rule, Standing};
use crate::Lane;
use crate::annotation::{Annotations, Entry, Key};
use crate::library::Library;
use crate::outline::{FILE, Language, Outline, Span};
use crate::reach::{Explorer, Reach};

pub(crate) struct Reviewed {
    pub path: String,
    pub tests: Vec<Test>,
    /// By line.
    pub findings: Vec<Finding>,
}

pub(crate) struct Test {
    pub line: usize,
    pub name: String,
    pub lane: Option<Lane>,
    pub is_pending: bool,
    pub is_skipped: bool,
    /// What it says that it proves, if it names a failure.
    pub claim: Option<Box<Claim>>,
}

pub(crate) struct Claim {
    pub failure: String,
    pub behavior: Option<String>,
    pub setup: Option<String>,
    /// `@dependency` and `@real-dependency`.
    pub boundary: String,
    /// The rules that it breaks.
    pub broken: Vec<Rule>,
}

/// A file under review.
struct Subject<'a> {
    outline: &'a Outline,
    annotations: Annotations<'a>,
    explorer: Explorer<'a>,
    /// The lane that its name stands for.
    named_lane: Option<Lane>,
    suite_lane: Option<Lane>,
}

/// One test of it. Most tests need no reach, so it is found on first use.
struct Case<'s, 'a> {
    subject: &'s Subject<'a>,
    block: usize,
    lane: Option<Lane>,
    reach: OnceCell<Reach<'a>>,
}

/// A finding before waivers are heard.
struct Draft {
    rule: Rule,
    standing: Standing,
    span: Span,
    /// The test, or the group, that it is about.
    block: usize,
    message: String,
    notes: Vec<String>,
}

pub(super) fn apply(
    outline: &Outline,
    suite_lane: Option<Lane>,
    library: &Library,
    redactor: &Redactor,
) -> Reviewed {
    let annotations = Annotations::read(outline);
    let tests: Vec<_> = outline.tests_in(FILE).collect();
    let name = outline
        .file
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    let subject = Subject {
        named_lane: Lane::of_file(&name, tests.iter().any(|&it| annotations.is_annotated(it))),
        explorer: Explorer::new(outline, library),
        outline,
        annotations,
        suite_lane,
    };
    let mut drafts = Vec::from_iter(assertions::unreadable(&subject));
    if !tests.is_empty() {
        subject.apply_rules(&tests, &mut drafts);
    }
    waivers::apply(&subject, &mut drafts);

    let mut broken = vec![Vec::new(); outline.blocks.len()];
    for draft in drafts.iter().filter(|it| it.standing == Standing::Open) {
        broken[draft.block].push(draft.rule);
    }
    // What several tests share, such as a header or a hook, is reported once.
    drafts.sort_by(|a, b| {
        a.identity()
            .cmp(&b.identity())
            .then(a.standing.cmp(&b.standing))
    });
    drafts.dedup_by(|a, b| a.identity() == b.identity());
    Reviewed {
        path: outline.source.path.clone(),
        tests: tests
            .iter()
            .map(|&test| subject.describe(test, &broken, redactor))
            .collect(),
        findings: drafts
            .into_iter()
            .map(|it| it.placed(outline, redactor))
            .collect(),
    }
}

impl<'a> Subject<'a> {
    fn apply_rules(&self, tests: &[usize], drafts: &mut Vec<Draft>) {
        let loose_doubles = boundaries::loose(self.outline);
        let mut claims = claims::Claims::default();
        for &block in tests {
            let case = Case {
                subject: self,
                block,
                lane: self.lane(block),
                reach: OnceCell::new(),
            };
            drafts.extend(annotations::missing(&case));
            drafts.extend(annotations::mismatches(&case));
            if self.is_pending(block) {
                drafts.push(progress::left_pending(&case));
            } else {
                assertions::check(&case, drafts);
                boundaries::check(&case, &loose_doubles, drafts);
                fixtures::literal_names(&case, drafts);
            }
            claims.hear(&case);
        }
        drafts.extend(claims.unproven());
        fixtures::private_selectors(self, drafts);
        progress::stale_skips(self, drafts);
    }

    fn lane(&self, block: usize) -> Option<Lane> {
        let written = self.annotations.nearest(block, Key::Lane);
        written
            .and_then(|it| Lane::written(&it.value()))
            .or(self.named_lane)
            .or(self.suite_lane)
    }

    fn is_skipped(&self, test: usize) -> bool {
        self.outline
            .around(test)
            .any(|it| self.outline.blocks[it].skip.is_some())
    }

    /// An empty test that is not skipped is not pending: it passes. Only Gherkin's is refused.
    fn is_pending(&self, test: usize) -> bool {
        let blocks = &self.outline.blocks;
        let cannot_pass = || self.is_skipped(test) || self.outline.language == Language::Gherkin;
        self.outline.around(test).any(|it| blocks[it].is_todo)
            || blocks[test].is_empty && cannot_pass()
    }

    fn describe(&self, test: usize, broken: &[Vec<Rule>], redactor: &Redactor) -> Test {
        let block = &self.outline.blocks[test];
        let value = |key| self.annotations.nearest(test, key).map(Entry::value);
        let claim = value(Key::Failure).map(|failure| Claim {
            failure,
            behavior: value(Key::Behavior),
            setup: value(Key::Setup),
            boundary: [Key::Dependency, Key::RealDependency]
                .map(|key| self.values(test, key))
                .join("; "),
            broken: self
                .outline
                .around(test)
                .flat_map(|it| broken[it].clone())
                .collect(),
        });
        Test {
            line: self.outline.line_at(block.head.start),
            name: redactor.text(&block.name).into(),
            lane: self.lane(test),
            is_pending: self.is_pending(test),
            is_skipped: self.is_skipped(test),
            claim: claim.map(Box::new),
        }
    }

    /// All that is said under a key of a block and those around it.
    fn values(&self, block: usize, key: Key) -> String {
        let values: Vec<_> = self.annotations.all(block, key).map(Entry::value).collect();
        values.join("; ")
    }
}

impl<'a> Case<'_, 'a> {
    fn reach(&self) -> &Reach<'a> {
        self.reach
            .get_or_init(|| self.subject.explorer.reach(self.block))
    }

    fn nearest(&self, key: Key) -> Option<&Entry> {
        self.subject.annotations.nearest(self.block, key)
    }

    /// A finding at the test's title.
    fn draft(&self, rule: Rule, message: impl Into<String>) -> Draft {
        Draft::new(
            rule,
            self.block,
            &self.subject.outline.blocks[self.block].head,
            message,
        )
    }
}

impl Draft {
    fn new(rule: Rule, block: usize, span: &Span, message: impl Into<String>) -> Self {
        Self {
            rule,
            standing: Standing::Open,
            span: span.clone(),
            block,
            message: message.into(),
            notes: Vec::new(),
        }
    }

    fn at(self, span: &Span) -> Self {
        Self {
            span: span.clone(),
            ..self
        }
    }

    fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    fn undecided(self) -> Self {
        Self {
            standing: Standing::Undecided,
            ..self
        }
    }

    fn identity(&self) -> (usize, Rule, &str) {
        (self.span.start, self.rule, &self.message)
    }

    fn placed(self, outline: &Outline, redactor: &Redactor) -> Finding {
        let place = outline.place(&self.span);
        let mut shown = Diagnostic::new(self.message)
            .at(place.clone())
            .notes(self.notes);
        redactor.diagnostic(&mut shown);
        Finding {
            rule: self.rule,
            standing: self.standing,
            place: shown.place.map_or(place, |it| *it),
            message: shown.message,
            notes: shown.notes,
        }
    }
}
