//! A browser, a site and a context, with short ways to use them.

use std::path::Path;
use std::time::Duration;

use greenroom_browser::{
    Action, Browser, Check, Context, ContextOptions, Element, Failure, Kind, Launch, Name,
};
use greenroom_core::redact::Secrets;
use tempfile::TempDir;
use url::Url;

/// For what should succeed, however loaded the machine is.
pub(crate) const LONG: Duration = Duration::from_secs(30);
/// For what should run out of time.
pub(crate) const SHORT: Duration = Duration::from_millis(400);

pub(crate) struct Visit {
    pub context: Context,
    pub browser: Browser,
    pub secrets: Secrets,
    port: u16,
    pub scratch: TempDir,
}

pub(crate) fn launch(scratch: &Path) -> Launch {
    Launch {
        executable: std::env::var_os("GREENROOM_CHROMIUM").map(Into::into),
        headed: false,
        sandbox: false,
        scratch: scratch.into(),
        secrets: Secrets::default(),
    }
}

pub(crate) async fn visit(page: &str) -> Visit {
    let scratch = tempfile::tempdir().unwrap();
    let launch = launch(scratch.path());
    let secrets = launch.secrets.clone();
    let browser = Browser::launch(launch).await.unwrap();
    let context = browser
        .new_context(ContextOptions::default())
        .await
        .unwrap();
    let port = crate::site::serve().await;
    let visit = Visit {
        context,
        browser,
        secrets,
        port,
        scratch,
    };
    visit.open(page).await;
    visit
}

impl Visit {
    pub(crate) fn url(&self, page: &str) -> Url {
        format!("http://localhost:{}/{page}", self.port)
            .parse()
            .unwrap()
    }

    pub(crate) async fn open(&self, page: &str) {
        self.context.open(&self.url(page), LONG).await.unwrap();
    }

    /// Goes on in a fresh context.
    pub(crate) async fn renew(&mut self, options: ContextOptions<'_>, page: &str) {
        self.context.close().await;
        self.context = self.browser.new_context(options).await.unwrap();
        self.open(page).await;
    }

    pub(crate) async fn act(&self, element: Element, action: Action) {
        self.context.act(&element, action, LONG).await.unwrap();
    }

    pub(crate) async fn click(&self, button: &str) {
        self.act(the(button, "button"), Action::Click).await;
    }

    pub(crate) async fn expect(&self, check: Check) {
        self.context.expect(&check, LONG).await.unwrap();
    }

    pub(crate) async fn see(&self, text: &str) {
        self.expect(Check::Text(text.into())).await;
    }

    /// All that the page has logged, so that a second click would show.
    pub(crate) async fn logged(&self, log: &str) {
        self.expect(Check::Value(the("#log", "selector"), log.into()))
            .await;
    }

    pub(crate) async fn cannot(&self, element: Element, action: Action) -> String {
        said(self.context.act(&element, action, SHORT).await)
    }

    pub(crate) async fn refute(&self, check: Check) -> String {
        said(self.context.expect(&check, SHORT).await)
    }

    pub(crate) fn masks(&self, text: &str) -> bool {
        self.secrets.redactor().text(text) != text
    }
}

/// The failure's message and notes, a line each.
pub(crate) fn said(result: Result<(), Failure>) -> String {
    let diagnostic = result.expect_err("the step passed").diagnostic;
    [vec![diagnostic.message], diagnostic.notes]
        .concat()
        .join("\n")
}

#[track_caller]
pub(crate) fn assert_says(said: &str, part: &str) {
    assert!(said.contains(part), "expected {part:?} in:\n{said}");
}

pub(crate) fn any(kind: &str) -> Element {
    Element::new(Kind::from_word(kind).unwrap())
}

pub(crate) fn the(name: &str, kind: &str) -> Element {
    Element {
        name: Some(Name::Exact(name.into())),
        ..any(kind)
    }
}

pub(crate) fn containing(kind: &str, text: &str) -> Element {
    Element {
        containing: Some(text.into()),
        ..any(kind)
    }
}

pub(crate) fn inside(element: Element, outer: Element) -> Element {
    Element {
        within: Some(Box::new(outer)),
        ..element
    }
}
