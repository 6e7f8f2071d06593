//! Path templates such as `/files/{name}.{type}`, and the paths that fit them.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;

/// The decoded segments of a path, without its query.
pub(crate) fn segments(path: &str) -> Vec<Cow<'_, str>> {
    let path = path.split_once('?').map_or(path, |(path, _)| path);
    let segments = path.strip_prefix('/').unwrap_or(path).split('/');
    segments
        .map(|it| percent_decode_str(it).decode_utf8_lossy())
        .collect()
}

pub(crate) struct Template(Vec<Segment>);

/// Literal text, then variables, each with the literal text that follows it.
struct Segment {
    start: String,
    variables: Vec<(String, String)>,
}

impl Template {
    pub(crate) fn new(path: &str) -> Self {
        // A `?` in a template is not a query: no call has that path.
        let path = path.replace('?', "%3F");
        Self(segments(&path).iter().map(|it| Segment::new(it)).collect())
    }

    /// Each variable's name and value, if the path fits.
    pub(crate) fn fit<'p>(&self, path: &'p [Cow<str>]) -> Option<Vec<(&str, &'p str)>> {
        if self.0.len() != path.len() {
            return None;
        }
        let mut values = Vec::new();
        for (segment, text) in self.0.iter().zip(path) {
            segment.fit(text, &mut values)?;
        }
        Some(values)
    }

    /// Whether some path fits both this and a pattern in which `*` stands for text within a segment.
    pub(crate) fn meets(&self, pattern: &[Cow<str>]) -> bool {
        let meets = |(own, other): (&Segment, &Cow<str>)| {
            let wild = Segment::new(&other.replace('*', "{}"));
            own.fit(other, &mut Vec::new()).is_some()
                || other == "*"
                || (own.variables.is_empty() && wild.fit(&own.start, &mut Vec::new()).is_some())
        };
        self.0.len() == pattern.len() && self.0.iter().zip(pattern).all(meets)
    }

    /// How many segments this and a pattern spell alike.
    pub(crate) fn agreement(&self, pattern: &[Cow<str>]) -> usize {
        let pairs = self.0.iter().zip(pattern);
        pairs.filter(|(own, other)| own.start == **other).count()
    }

    /// Of the templates that a path fits, the greatest is meant: from the left, the one with more literal text.
    pub(crate) fn precision(&self) -> Vec<usize> {
        let literal = |segment: &Segment| {
            let between: usize = segment.variables.iter().map(|(_, text)| text.len()).sum();
            segment.start.len() + between
        };
        self.0.iter().map(literal).collect()
    }

    /// The template with this path's own text wherever that fits, so that only the real differences remain.
    pub(crate) fn bent_to(&self, path: &[Cow<str>]) -> String {
        let bent = self
            .0
            .iter()
            .enumerate()
            .map(|(at, segment)| match path.get(at) {
                Some(text) if segment.fit(text, &mut Vec::new()).is_some() => text,
                _ => segment.start.as_str(),
            });
        bent.collect::<Vec<_>>().join("/")
    }
}

impl Segment {
    fn new(text: &str) -> Self {
        let mut pieces = text.split('{');
        let start = pieces.next().unwrap_or_default().to_owned();
        let variables = pieces.map(|piece| {
            let (name, after) = piece.split_once('}').unwrap_or((piece, ""));
            (name.to_owned(), after.to_owned())
        });
        Self {
            start,
            variables: variables.collect(),
        }
    }

    fn fit<'t, 'p>(&'t self, text: &'p str, values: &mut Vec<(&'t str, &'p str)>) -> Option<()> {
        let mut rest = text.strip_prefix(&self.start)?;
        let Some(((_, end), _)) = self.variables.split_last() else {
            return rest.is_empty().then_some(());
        };
        rest = rest.strip_suffix(end)?;
        // From the right, so that `a.b.pdf` is the name `a.b` and the type `pdf`.
        for pair in self.variables.windows(2).rev() {
            let (before, value) = rest.rsplit_once(&pair[0].1)?;
            values.push((&pair[1].0, value));
            rest = before;
        }
        values.push((&self.variables[0].0, rest));
        (!rest.is_empty()).then_some(())
    }
}
