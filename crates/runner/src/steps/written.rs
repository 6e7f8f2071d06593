//! A step as a feature or the config has it, or the line of a hook.

use std::ops::Range;
use std::sync::Arc;

use greenroom_core::{Diagnostic, Place, Source, Template};
use greenroom_gherkin::{self as gherkin, PickleStep, StepType};
use toml::Spanned;

#[derive(Clone)]
pub(crate) struct Written {
    at: At,
    pub kind: StepType,
    pub text: Arc<str>,
    /// Most steps have nothing under them, and a plan holds every step.
    attached: Option<Arc<Attached>>,
}

/// What stands under a step.
pub(crate) struct Attached {
    pub doc_string: Option<Template>,
    /// What follows the doc string's opening quotes.
    pub media_type: Option<Arc<str>>,
    pub table: Option<Vec<Vec<Template>>>,
}

static NOTHING: Attached = Attached {
    doc_string: None,
    media_type: None,
    table: None,
};

#[derive(Clone)]
enum At {
    Line(Arc<Source>, usize),
    Span(Arc<Source>, Range<usize>),
    Code(Box<Place>),
}

impl Written {
    pub(crate) fn in_feature(step: &PickleStep, source: &Arc<Source>) -> Self {
        Self {
            at: At::Line(source.clone(), step.line),
            kind: step.kind,
            text: step.text.clone(),
            attached: (step.doc_string.is_some() || step.table.is_some())
                .then(|| Attached::of(step).into()),
        }
    }

    /// The lines after the first are a table or a doc string, whose quotes may be left out.
    pub(crate) fn in_config(
        step: &Spanned<String>,
        source: &Arc<Source>,
    ) -> Result<Self, Diagnostic> {
        let whole = step.get_ref().trim();
        let (text, rest) = whole.split_once('\n').unwrap_or((whole, ""));
        let mut written = Self {
            at: At::Span(source.clone(), step.span()),
            kind: StepType::Unknown,
            text: text.trim().into(),
            attached: None,
        };
        if rest.trim_start().starts_with(['|', '`']) || rest.trim_start().starts_with("\"\"\"") {
            let attached = Attached::parse(rest).map_err(|error| error.at(written.place()))?;
            written.attached = Some(attached.into());
        } else if !rest.is_empty() {
            written.attached = Some(Arc::new(Attached {
                doc_string: Some(Template::parse(rest)),
                media_type: None,
                table: None,
            }));
        }
        Ok(written)
    }

    pub(super) fn in_code(place: Place) -> Self {
        Self {
            text: place.text.trim().into(),
            at: At::Code(place.into()),
            kind: StepType::Unknown,
            attached: None,
        }
    }

    pub(super) fn attached(&self) -> &Attached {
        self.attached.as_deref().unwrap_or(&NOTHING)
    }

    /// The same line, read as this part of it.
    pub(super) fn saying(&self, text: &str) -> Self {
        Self {
            text: text.into(),
            ..self.clone()
        }
    }

    pub(super) fn place(&self) -> Place {
        let place = match &self.at {
            At::Line(source, line) => source.line(*line),
            At::Span(source, span) => source.place(span.clone()),
            At::Code(place) => (**place).clone(),
        };
        place.narrowed_to(&self.text)
    }
}

impl Attached {
    fn of(step: &PickleStep) -> Self {
        let row = |row: &Vec<String>| row.iter().map(|cell| Template::parse(cell)).collect();
        Self {
            doc_string: step
                .doc_string
                .as_ref()
                .map(|doc| Template::parse(&doc.content)),
            media_type: step
                .doc_string
                .as_ref()
                .and_then(|doc| doc.media_type.clone()),
            table: step
                .table
                .as_ref()
                .map(|table| table.rows.iter().map(row).collect()),
        }
    }

    fn parse(lines: &str) -> Result<Self, Diagnostic> {
        let (source, mut ids) = (
            Source::new("", format!("Feature:\nScenario:\n* step\n{lines}")),
            gherkin::Ids::default(),
        );
        let document = gherkin::parse(&source, &mut ids)
            .map_err(|errors| Diagnostic::new(&errors[0].message))?;
        match gherkin::compile(&document, &mut ids).as_slice() {
            [pickle] if pickle.steps.len() == 1 => Ok(Self::of(&pickle.steps[0])),
            _ => Err(Diagnostic::new("each string holds one step")),
        }
    }

    pub(super) fn templates(&self) -> impl Iterator<Item = &Template> {
        self.doc_string
            .iter()
            .chain(self.table.iter().flatten().flatten())
    }
}
