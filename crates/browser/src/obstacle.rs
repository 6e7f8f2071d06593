//! What stands in a step's way, and how that is said when the step's time is up.

use greenroom_core::suggest::is_slip;
use greenroom_core::{Diagnostic, Suspect};
use serde::Deserialize;

use crate::element::quoted;
use crate::{Check, Element, Name};

#[derive(Debug, Deserialize)]
#[serde(tag = "reason", rename_all = "camelCase")]
pub(crate) enum Obstacle {
    /// `element` is the one sought, or the one that it should be in.
    Missing {
        element: Box<Element>,
        hidden: bool,
        nearest: Vec<Element>,
    },
    Ambiguous {
        element: Box<Element>,
        count: usize,
        matches: Vec<Match>,
    },
    Detached,
    Moving,
    Disabled,
    ReadOnly,
    Unfocused,
    OffScreen,
    Covered {
        by: String,
    },
    /// The input went elsewhere.
    Missed,
    NoOption {
        label: String,
        options: Vec<String>,
    },
    /// A check saw something else: "it is disabled", with texts to quote after it.
    Found {
        what: String,
        texts: Vec<String>,
    },
    /// No wait can help: a checkbox cannot be filled.
    Unfit {
        why: String,
    },
    Loading,
    Blank {
        url: String,
    },
    /// Each as `METHOD URL`.
    Requests {
        requests: Vec<String>,
    },
    Timers,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Match {
    phrase: Element,
    markup: String,
}

impl Obstacle {
    /// `goal` says what did not happen, as in `cannot click the "Save" button`.
    pub(crate) fn explain(self, goal: &str, waited: &str) -> Diagnostic {
        let suspect = self.suspect();
        self.describe(goal, waited).suspect(suspect)
    }

    /// An element that is missing or says something else may be anyone's fault.
    fn suspect(&self) -> Option<Suspect> {
        match self {
            Self::Ambiguous { .. } | Self::Unfit { .. } => Some(Suspect::Test),
            Self::Missing {
                element,
                hidden: false,
                nearest,
            } if nearest.iter().any(|near| is_misnamed(element, near)) => Some(Suspect::Test),
            Self::NoOption { label, options } if options.iter().any(|it| is_slip(label, it)) => {
                Some(Suspect::Test)
            }
            Self::Requests { .. } => Some(Suspect::Backend),
            Self::Covered { .. } | Self::Detached | Self::Moving | Self::Timers => {
                Some(Suspect::FrontEnd)
            }
            _ => None,
        }
    }

    fn describe(self, goal: &str, waited: &str) -> Diagnostic {
        let because = |why: &str| Diagnostic::new(format!("{goal} after {waited}: {why}"));
        match self {
            Self::Missing {
                element,
                hidden,
                nearest,
            } => {
                let nearest: Vec<_> = nearest.iter().map(Element::to_string).collect();
                Diagnostic::new(format!("no {} after {waited}", element.bare()))
                    .notes(hidden.then(|| "it exists but is hidden".into()))
                    .notes(
                        (!nearest.is_empty()).then(|| format!("nearest: {}", nearest.join("; "))),
                    )
            }
            Self::Ambiguous {
                element,
                count,
                matches,
            } => {
                let more = count.saturating_sub(matches.len());
                let listed = matches
                    .iter()
                    .map(|one| format!("{}: {}", one.phrase, one.markup));
                Diagnostic::new(format!("{element} matches {count} elements after {waited}"))
                    .notes(listed)
                    .notes((more > 0).then(|| format!("and {more} more")))
                    .note("say which one with first, second or last, `containing \"…\"` or `in the …`")
            }
            Self::Detached => because("it does not stay attached to the page"),
            Self::Moving => because("it is not still"),
            Self::Disabled => because("it is not enabled"),
            Self::ReadOnly => because("it is read-only"),
            Self::Unfocused => because("it does not keep the focus"),
            Self::OffScreen => because("it cannot be scrolled into view"),
            Self::Covered { by } => {
                because("it is not under the pointer").note(format!("covered by {by}"))
            }
            Self::Missed => because("the input does not reach it"),
            Self::NoOption { options, .. } => {
                because("it has no such option").note(listing("its enabled options are", &options))
            }
            Self::Found { what, texts } => {
                Diagnostic::new(format!("{goal} after {waited}")).note(listing(&what, &texts))
            }
            Self::Unfit { why } => Diagnostic::new(format!("{goal}: {why}")),
            Self::Loading => because("the page is still loading"),
            Self::Blank { url } => because("the page is blank").note(format!(
                "{url} shows nothing, so an absence there proves nothing"
            )),
            Self::Requests { requests } => {
                let first = requests.first().map_or("a request", String::as_str);
                because(&format!("{first} has not finished"))
                    .notes(requests.iter().skip(1).map(|other| format!("nor has {other}")))
                    .note("if it is meant to stay open, list it under `[allow] open_requests` in greenroom.toml")
            }
            Self::Timers => because("the page keeps starting new timers"),
        }
    }
}

/// Whether `near` is clearly what was meant: its name under another kind, or with a slip of the pen.
fn is_misnamed(sought: &Element, near: &Element) -> bool {
    let (Some(Name::Exact(written)), Some(Name::Exact(meant))) = (&sought.name, &near.name) else {
        return false;
    };
    (written != meant || sought.kind != near.kind) && is_slip(written, meant)
}

pub(crate) fn listing(lead: &str, texts: &[String]) -> String {
    let texts: Vec<_> = texts.iter().map(|text| quoted(text)).collect();
    format!("{lead} {}", texts.join(", ")).trim_end().into()
}

/// What a check that never held failed to show.
pub(crate) fn unmet(check: &Check) -> String {
    let (check, wanted) = check.plain();
    let is = if wanted { "is not" } else { "is still" };
    let does = |verb: &str| match (wanted, verb) {
        (true, _) => format!("does not {verb}"),
        (_, "have") => "still has".into(),
        (_, "match") => "still matches".into(),
        _ => format!("still {verb}s"),
    };
    match check {
        Check::Seen(element) if wanted => format!("{element} is not seen"),
        Check::Seen(element) => format!("{element} is not gone"),
        Check::Text(text) if wanted => format!("the text {} is not seen", quoted(text)),
        Check::Text(text) => format!("the text {} is not gone", quoted(text)),
        Check::Count(element, count) => format!("the count of {} {is} {count}", element.plural()),
        Check::Url(url) => format!("the URL {is} {}", quoted(url.as_str())),
        Check::UrlContains(part) => format!("the URL {} {}", does("contain"), quoted(part)),
        Check::UrlMatches(pattern) => format!("the URL {} {pattern}", does("match")),
        Check::Title(title) => format!("the title {is} {}", quoted(title)),
        Check::State(element, state) => format!("{element} {is} {}", state.word()),
        Check::Contains(element, text) => format!("{element} {} {}", does("contain"), quoted(text)),
        Check::Value(element, value) if value.is_empty() => format!("{element} {is} empty"),
        Check::Description(element, text) => {
            format!("{element} {is} described as {}", quoted(text))
        }
        Check::Style(element, name, value) => {
            format!("the {} of {element} {is} {}", quoted(name), quoted(value))
        }
        Check::Value(element, value) => format!("the value of {element} {is} {}", quoted(value)),
        Check::Attribute(element, name, value) => {
            format!(
                "the attribute {} of {element} {is} {}",
                quoted(name),
                quoted(value)
            )
        }
        Check::Texts(element, texts) => {
            listing(&format!("the list of {} {is}", element.plural()), texts)
        }
        Check::Rows(element, _) => format!("{element} {} these rows", does("have")),
        Check::TabOpened(url) if wanted => format!("no tab has opened at {}", quoted(url.as_str())),
        Check::TabOpened(url) => format!("a tab has opened at {}", quoted(url.as_str())),
        Check::Dialog(part) if wanted => format!("no dialog has said {}", quoted(part)),
        Check::Dialog(part) => format!("a dialog has said {}", quoted(part)),
        Check::Clipboard(text) => format!("the text on the clipboard {is} {}", quoted(text)),
        Check::Not(inner) => unmet(inner),
    }
}
