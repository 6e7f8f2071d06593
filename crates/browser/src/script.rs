//! The scripts that run in pages, and what they can be asked.

use std::collections::HashMap;
use std::sync::LazyLock;

use greenroom_core::modules::join;
use serde::{Deserialize, Serialize};

use crate::obstacle::Obstacle;
use crate::{Action, Check, Element, Reading, Rect};

pub(crate) const TREE: &str = include_str!("../page/tree.js");
const WAIT: &str = include_str!("../page/wait.js");

/// What elements are, show, and are called.
const SEMANTICS: [&str; 7] = [
    TREE,
    include_str!("../page/veil.js"),
    include_str!("../page/visibility.js"),
    include_str!("../page/text.js"),
    include_str!("../page/roles.js"),
    include_str!("../page/names.js"),
    include_str!("../page/states.js"),
];

/// Stands for the scripts that run beside the app, in its stack traces.
pub(crate) const OWN_URL: &str = "greenroom:page";

/// Runs in a world of its own, where the app can neither see nor disturb it. Defines `greenroom`.
pub(crate) static ISOLATED: LazyLock<String> = LazyLock::new(|| {
    join(&[
        &SEMANTICS.join("\n"),
        include_str!("../page/locate.js"),
        include_str!("../page/explain.js"),
        WAIT,
        include_str!("../page/settle.js"),
        include_str!("../page/tables.js"),
        include_str!("../page/checks.js"),
        include_str!("../page/pointer.js"),
        include_str!("../page/guard.js"),
        include_str!("../page/uploads.js"),
        include_str!("../page/actions.js"),
        include_str!("../page/main.js"),
    ])
});

/// Runs beside the app, in every document.
pub(crate) static ACTIVITY: LazyLock<String> = LazyLock::new(|| {
    beside_the_app(&[
        include_str!("../page/activity.js"),
        include_str!("../page/picker.js"),
    ])
});

/// Runs beside the app too, but only where the clock is controlled.
pub(crate) static CLOCK: LazyLock<String> =
    LazyLock::new(|| beside_the_app(&[include_str!("../page/clock.js")]));

/// Defines `cover`, unless that is there already.
pub(crate) static COVER: LazyLock<String> =
    LazyLock::new(|| join(&[TREE, WAIT, include_str!("../page/cover.js")]));

/// An expression for the `snapshot` of `page/snapshot.js`.
pub(crate) static SNAPSHOT: LazyLock<String> = LazyLock::new(|| {
    join(&[
        &SEMANTICS.join("\n"),
        include_str!("../page/snapshot.js"),
        "return snapshot;",
    ])
});

/// An expression for the `inspect` of `page/inspect.js`.
pub(crate) static INSPECTOR: LazyLock<String> = LazyLock::new(|| {
    join(&[
        &SEMANTICS.join("\n"),
        include_str!("../page/locate.js"),
        include_str!("../page/explain.js"),
        WAIT,
        include_str!("../page/inspect.js"),
        "return inspect;",
    ])
});

/// An expression for the `scanner` of `page/scan.js`.
pub(crate) static SCANNER: LazyLock<String> =
    LazyLock::new(|| join(&[include_str!("../page/scan.js"), "return scanner;"]));

/// An expression for the `storage` of `page/storage.js`.
pub(crate) static STORAGE: LazyLock<String> = LazyLock::new(|| {
    join(&[
        include_str!("../page/values.js"),
        include_str!("../page/storage.js"),
        "return storage;",
    ])
});

const GIVING: &str = include_str!("../page/files.js");

/// An expression for the `files` of `page/files.js`.
pub(crate) static FILES: LazyLock<String> = LazyLock::new(|| join(&[GIVING, "return files;"]));

/// Runs beside the app, in a browser that does not tell of its choosers.
pub(crate) static CHOOSER: LazyLock<String> =
    LazyLock::new(|| join(&[GIVING, include_str!("../page/chooser.js")]));

fn beside_the_app(modules: &[&str]) -> String {
    format!("{}\n//# sourceURL={OWN_URL}", join(modules))
}

/// What `greenroom.ask` takes. `page/protocol.d.ts` is the other side of these types.
#[derive(Serialize)]
#[serde(tag = "ask", rename_all = "camelCase")]
pub(crate) enum Question<'a> {
    /// Has the document been parsed, and have the tasks that were queued had their turn?
    Parsed,
    /// Has the work caused since then finished? `open` says which requests are not waited for.
    Settled {
        since: u64,
        open: &'a HashMap<String, bool>,
    },
    #[serde(rename_all = "camelCase")]
    Holds {
        check: &'a Check,
        wanted: bool,
        /// A blank page fails it.
        needs_content: bool,
    },
    /// Finds a frame's element and hands it over.
    Enter { element: &'a Element },
    /// Gets an element ready for an action, and guards it against input that would miss.
    Prepare {
        element: &'a Element,
        action: &'a Action,
    },
    /// Turns a point in a frame into one in this document, and guards this document against the click.
    Through { element: &'a Element, point: Point },
    /// Makes the prepared change, where no input can.
    Apply,
    /// Did the input reach its element? Ends the guard.
    Delivered,
    /// Is the element checked or unchecked as wanted, or else gone?
    Toggled { element: &'a Element, wanted: bool },
    /// Where is a point on the element? One that is `free` has nothing over it.
    Spot { element: &'a Element, free: bool },
    /// Pastes into the prepared code editor, and says whether that took it.
    Paste { text: &'a str },
    /// Where is the element in this document's window? With `inner`, where is that part of this frame's window?
    Place {
        element: &'a Element,
        inner: Option<Rect>,
    },
    /// Would the page take the files that were dragged over it?
    Accepts,
    Read {
        element: &'a Element,
        reading: &'a Reading,
    },
    /// Leaves all of their matches in `greenroom.gathered`. Only an `embedded` document may be blank.
    Gather {
        elements: Vec<&'a Element>,
        embedded: bool,
    },
    /// Waits until a change of size or place has been drawn, and the app has been told of it.
    Drawn,
    /// Advances the clock until it is this far from the real time. Says whether it could.
    Advance { offset: i64 },
}

#[derive(Deserialize)]
pub(crate) struct Answer<T> {
    #[serde(flatten)]
    pub outcome: Outcome<T>,
    /// Whether the first look did not settle it.
    pub waited: bool,
    /// What password fields held when they were looked at. An empty one still shows that there was such a field.
    pub passwords: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Outcome<T> {
    Done(T),
    Blocked(Obstacle),
}

/// How a prepared action is carried out.
#[derive(Deserialize)]
#[serde(tag = "by", rename_all = "camelCase")]
pub(crate) enum Means {
    Nothing,
    Pointer {
        point: Point,
    },
    /// A rich-text `editor` keeps a selection of its own, which follows keys more surely than it follows the DOM.
    Keyboard {
        editor: bool,
    },
    /// Its text is out of the DOM's reach, so only keys move its caret.
    #[serde(rename_all = "camelCase")]
    Code {
        had_focus: bool,
    },
    Script,
    /// It is not a `<select>`, so its option is clicked, after the element itself if that is `closed`.
    Option {
        closed: bool,
    },
    /// A file input has been handed over.
    Files,
    /// It has no file input. A `button` is only clicked, and anything else may take a drop too.
    Zone {
        button: bool,
        clickable: bool,
    },
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Point {
    pub x: f64,
    pub y: f64,
}
