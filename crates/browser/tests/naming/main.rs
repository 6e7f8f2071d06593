//! How elements are named: against Playwright's `getByRole` on real libraries, and in the phrases that are offered.

mod inspect;
mod oracle;

use greenroom_browser::{Browser, Launch};
use tempfile::TempDir;

const HERE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/naming");

async fn launch() -> (Browser, TempDir) {
    let scratch = tempfile::tempdir().unwrap();
    let launch = Launch {
        executable: std::env::var_os("GREENROOM_CHROMIUM").map(Into::into),
        sandbox: false,
        scratch: scratch.path().into(),
        debugging_port: true,
        ..Launch::default()
    };
    (Browser::launch(launch).await.unwrap(), scratch)
}
