//! A running browser, shared by all workers.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use greenroom_core::Diagnostic;
use greenroom_core::redact::Secrets;
use tokio::time::timeout;

use crate::driver::Driver;
use crate::video::Video;
use crate::webdriver::{Fleet, Seat};
use crate::{Context, ContextOptions, Engine, Failure, Link, Remote, cdp, discover, webdriver};

/// A page that takes longer to wipe is not worth keeping.
const WIPE_LIMIT: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub struct Launch {
    pub engine: Engine,
    /// In place of a browser on this machine.
    pub remote: Option<Remote>,
    /// Makes the clients for drivers, remote ends and the proxy. They must follow no redirect.
    pub http: fn() -> reqwest::ClientBuilder,
    /// A path, or a name on `PATH`: for WebKit, its driver's. `None` looks in the usual places.
    pub executable: Option<PathBuf>,
    pub headed: bool,
    /// Root never has the sandbox, since Chromium refuses to start with it.
    pub sandbox: bool,
    /// The folder in which the browser's profile is made.
    pub scratch: PathBuf,
    /// Gets typed passwords and cookie values.
    pub secrets: Secrets,
    /// A pause before each action and navigation, which does not count against its time.
    pub slow_mo: Duration,
    /// A WAV file that plays as the microphone, which every page may use.
    pub microphone: Option<PathBuf>,
    /// Otherwise it plays once, and its last instant is held.
    pub microphone_loops: bool,
    /// Also listens on a loopback port, through which any local program can drive the browser.
    pub debugging_port: bool,
}

impl Default for Launch {
    fn default() -> Self {
        Self {
            engine: Engine::default(),
            remote: None,
            http: || reqwest::Client::builder().redirect(reqwest::redirect::Policy::none()),
            executable: None,
            headed: false,
            sandbox: true,
            scratch: std::env::temp_dir(),
            secrets: Secrets::default(),
            slow_mo: Duration::ZERO,
            microphone: None,
            microphone_loops: true,
            debugging_port: false,
        }
    }
}

impl Launch {
    pub(crate) fn link(&self) -> Link {
        let remote = self.remote.as_ref().map(|remote| &remote.url);
        Link::to(self.engine, remote, self.executable.as_deref())
    }
}

/// Clones share its processes, which are killed when the last of them is dropped.
#[derive(Clone)]
pub struct Browser {
    source: Source,
    secrets: Secrets,
    slow_mo: Duration,
}

/// Where contexts come from.
#[derive(Clone)]
enum Source {
    /// With the contexts that have been wiped for reuse.
    Cdp(Arc<cdp::Chromium>, Arc<Mutex<Vec<cdp::Driver>>>),
    /// With the seats that have been reserved.
    WebDriver(Arc<Fleet>, Arc<Mutex<Vec<Seat>>>),
}

impl Browser {
    pub async fn launch(launch: Launch) -> Result<Self, Diagnostic> {
        let (secrets, slow_mo) = (launch.secrets.clone(), launch.slow_mo);
        let source = match (launch.link(), &launch.remote) {
            (Link::Firefox | Link::WebKitGtk | Link::Safari | Link::Endpoint(_), _) => {
                Source::WebDriver(Arc::new(Fleet::new(launch).await?), Arc::default())
            }
            (_, Some(remote)) => Source::Cdp(
                Arc::new(cdp::Chromium::connect(remote, &launch).await?),
                Arc::default(),
            ),
            (_, None) => {
                let executable = discover::chromium(launch.executable.as_deref(), launch.headed)?;
                Source::Cdp(
                    Arc::new(cdp::Chromium::launch(&executable, &launch).await?),
                    Arc::default(),
                )
            }
        };
        Ok(Self {
            source,
            secrets,
            slow_mo,
        })
    }

    /// The same browser, with this many contexts to be had at once. It waits for processes to start and for a busy
    /// grid, which is no part of a scenario's time. What is not used goes back when the result is dropped.
    pub async fn reserve(&self, contexts: usize) -> Result<Self, Diagnostic> {
        let mut reserved = self.clone();
        if let Source::WebDriver(fleet, seats) = &mut reserved.source {
            *seats = Arc::new(fleet.seats(contexts).await?.into());
        }
        Ok(reserved)
    }

    /// A fresh context with its first tab.
    pub async fn new_context(&self, options: ContextOptions<'_>) -> Result<Context, Failure> {
        let secrets = self.secrets.clone();
        match &self.source {
            Source::Cdp(chromium, spares) => {
                let video = options.video.then(Video::default);
                let spare = video
                    .is_none()
                    .then(|| spares.lock().unwrap_or_else(PoisonError::into_inner).pop());
                let driver = async {
                    Ok(Driver::Cdp(Box::new(match spare.flatten() {
                        Some(spare) => spare.renew(&options).await?,
                        None => {
                            cdp::Driver::new(chromium, secrets.clone(), &options, video.clone())
                                .await?
                        }
                    })))
                };
                let context = Context::new(
                    driver,
                    &options,
                    video.clone(),
                    secrets.clone(),
                    self.slow_mo,
                )
                .await;
                context.map_err(|failure| Failure {
                    browser_died: chromium.is_local(),
                    ..failure
                })
            }
            Source::WebDriver(fleet, seats) => {
                let reserved = seats.lock().unwrap_or_else(PoisonError::into_inner).pop();
                let seat = match reserved {
                    Some(seat) => seat,
                    None => Box::pin(fleet.seat()).await?,
                };
                let driver = Box::pin(webdriver::Driver::new(seat, &options));
                let driver = async { Ok(Driver::WebDriver(Box::new(driver.await?))) };
                Context::new(driver, &options, None, secrets, self.slow_mo).await
            }
        }
    }

    /// Keeps the context's renderer for a later one, if it can be made as good as new. Otherwise closes it.
    pub async fn recycle(&self, context: Context) {
        let (Source::Cdp(_, spares), Some(driver)) = (&self.source, context.driver.cdp()) else {
            return context.close().await;
        };
        if !matches!(timeout(WIPE_LIMIT, driver.wipe()).await, Ok(Ok(true))) {
            return context.close().await;
        }
        if let Driver::Cdp(driver) = context.driver {
            spares
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .push(*driver);
        }
    }

    /// Such as `HeadlessChrome/140.0.7339.80`. Under WebDriver it is empty until a context has been reserved.
    pub fn version(&self) -> &str {
        match &self.source {
            Source::Cdp(chromium, _) => chromium.version(),
            Source::WebDriver(fleet, _) => fleet.version.get().map_or("", String::as_str),
        }
    }

    /// The `ws://` URL for another DevTools client, if it was launched with a [`Launch::debugging_port`].
    pub fn debugging_url(&self) -> Option<&str> {
        match &self.source {
            Source::Cdp(chromium, _) => chromium.debugging_url.as_deref(),
            Source::WebDriver(..) => None,
        }
    }

    /// Whether it can still make contexts.
    pub fn is_alive(&self) -> bool {
        match &self.source {
            Source::Cdp(chromium, _) => chromium.is_alive(),
            Source::WebDriver(..) => true,
        }
    }

    /// Ends the browser's processes and removes its profile.
    pub async fn close(&self) {
        match &self.source {
            Source::Cdp(chromium, _) => chromium.close().await,
            Source::WebDriver(fleet, _) => fleet.close().await,
        }
    }
}
