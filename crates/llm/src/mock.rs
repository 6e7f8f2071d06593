//! A running mock, and what services need in order to use it.

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::{Arc, RwLock};

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use greenroom_core::{Diagnostic, Values};
use tokio::net::TcpListener;
use tokio::task::JoinHandle;

use crate::fuse::{self, Proxy};
use crate::play::Stage;
use crate::server::Server;
use crate::{Control, Script};

#[derive(Debug, Clone, Default)]
pub struct Settings {
    /// `None` is a free port.
    pub port: Option<u16>,
    /// For the dialogues' placeholders, as far as they are known yet.
    pub values: Values,
    /// A folder for the files that Node preloads. Only the fuse uses it.
    pub private: PathBuf,
    /// All that services would get without the mock: the shell's variables, overlaid with the project's.
    pub env: BTreeMap<String, String>,
    /// Without the fuse, services are left to their real providers, and [`Mock::variables`] is empty.
    pub fuse: bool,
}

/// It stops when it is dropped.
pub struct Mock {
    server: Arc<Server>,
    serving: JoinHandle<()>,
    address: SocketAddr,
    url: String,
    variables: BTreeMap<String, String>,
}

impl Mock {
    pub async fn start(script: &Script, settings: Settings) -> Result<Self, Diagnostic> {
        let interface = match script.host {
            Some(_) => Ipv4Addr::UNSPECIFIED,
            None => Ipv4Addr::LOCALHOST,
        };
        let port = settings.port.unwrap_or(0);
        let failed = |error: &dyn std::fmt::Display| {
            Diagnostic::new(format!(
                "the model mock cannot listen on port {port}: {error}"
            ))
        };
        let listener = TcpListener::bind((interface, port)).await;
        let listener = listener.map_err(|error| failed(&error))?;
        let port = listener
            .local_addr()
            .map_err(|error| failed(&error))?
            .port();
        let address = SocketAddr::from((Ipv4Addr::LOCALHOST, port));
        let mut token = [0; 24];
        getrandom::fill(&mut token).map_err(|error| failed(&error))?;
        let (mut proxy, mut variables) = (None, BTreeMap::new());
        if settings.fuse {
            let preload = fuse::write_preload(&settings.private, &script.blocked, port)?;
            proxy = Some(Proxy::new(script.blocked.clone(), &settings.env));
            variables = fuse::variables(&format!("http://{address}"), &preload, &settings.env);
        }
        let server = Arc::new(Server {
            stage: RwLock::new(stage(script, &settings.values)),
            log: Arc::default(),
            proxy,
            token: BASE64_URL_SAFE_NO_PAD.encode(token),
        });
        Ok(Self {
            serving: tokio::spawn(server.clone().serve(listener)),
            server,
            address,
            url: format!(
                "http://{}:{port}",
                script.host.as_deref().unwrap_or("127.0.0.1")
            ),
            variables,
        })
    }

    pub fn port(&self) -> u16 {
        self.address.port()
    }

    /// The value of `{{llm.url}}`. It names the config's `host`, if that is set.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// What every service gets, over the shell's and the project's variables: base URLs, dummy keys and the fuse.
    pub fn variables(&self) -> &BTreeMap<String, String> {
        &self.variables
    }

    /// The variables that point SDKs at the mock, for a person to set.
    pub fn base_urls(&self) -> Vec<(&'static str, String)> {
        fuse::base_urls(&self.url)
    }

    /// As [`Control::reload`].
    pub fn load(&self, script: &Script, values: &Values) {
        self.server.change_stage(|old| *old = stage(script, values));
    }

    pub fn control(&self) -> Control {
        Control {
            address: self.address,
            token: self.server.token.clone(),
        }
    }

    /// Returns once the port is free.
    pub async fn stop(mut self) {
        self.serving.abort();
        _ = (&mut self.serving).await;
    }
}

impl Drop for Mock {
    fn drop(&mut self) {
        self.serving.abort();
    }
}

fn stage(script: &Script, values: &Values) -> Arc<Stage> {
    Arc::new(Stage::new(
        script.text.roles.clone(),
        &script.dialogues,
        values,
    ))
}
