//! A browser, a site and a context, with short ways to use them.

use std::path::Path;
use std::time::Duration;

use greenroom_browser::{
    Action, Browser, Check, Context, ContextOptions, Element, Failure, Kind, Launch, Name,
};
use greenroom_core::redact::Secrets;
use tempfile::TempDir;
use tokio::time::{sleep, timeout};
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
        sandbox: false,
        scratch: scratch.into(),
        ..Launch::default()
    }
}

pub(crate) async fn visit(page: &str) -> Visit {
    visit_with(ContextOptions::default(), page).await
}

pub(crate) async fn visit_with(options: ContextOptions<'_>, page: &str) -> Visit {
    visit_in(|launch| launch, options, page).await
}

pub(crate) async fn visit_in(
    change: impl FnOnce(Launch) -> Launch,
    options: ContextOptions<'_>,
    page: &str,
) -> Visit {
    let scratch = tempfile::tempdir().unwrap();
    let launch = change(launch(scratch.path()));
    let secrets = launch.secrets.clone();
    let browser = Browser::launch(launch).await.unwrap();
    let context = browser.new_context(options).await.unwrap();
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

    /// Has `run.html` run this as an async function's body, and waits for its result.
    pub(crate) async fn run(&self, code: &str, result: &str) {
        self.act(the("Code", "field"), Action::Fill(code.into()))
            .await;
        self.click("Run").await;
        self.see(&format!("Result: {result}.")).await;
    }

    pub(crate) fn masks(&self, text: &str) -> bool {
        self.secrets.redactor().text(text) != text
    }
}

/// Runs one of `tests/node`, and gives what it printed.
pub(crate) async fn node(script: &str, arguments: &[&str]) -> String {
    let output = tokio::process::Command::new("node")
        .arg(format!(
            "{}/tests/node/{script}",
            env!("CARGO_MANIFEST_DIR")
        ))
        .args(arguments)
        .kill_on_drop(true)
        .output()
        .await
        .unwrap();
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{complaint}");
    String::from_utf8(output.stdout).unwrap().trim().into()
}

/// The failure's message and notes, a line each.
pub(crate) fn said<T: std::fmt::Debug>(result: Result<T, Failure>) -> String {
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

pub(crate) async fn eventually(holds: impl AsyncFn() -> bool) {
    let held = async {
        while !holds().await {
            sleep(Duration::from_millis(20)).await;
        }
    };
    timeout(LONG, held).await.unwrap();
}
