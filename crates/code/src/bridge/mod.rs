//! A DevTools endpoint that shows one browser context as if it were the whole browser.
//!
//! On the browser's own endpoint, Playwright would take over the tabs of every scenario that is running: dismiss their
//! dialogs, hold their new tabs, and undo their emulation as it leaves. And its cookies would be those of nobody.

mod lens;

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use futures_util::{SinkExt, StreamExt};
use greenroom_core::redact::Secrets;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio_tungstenite::tungstenite::handshake::server::{ErrorResponse, Request, Response};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{self, Message};
use tokio_tungstenite::{accept_hdr_async_with_config, connect_async_with_config};

use lens::{Lens, To};

/// It closes when it is dropped.
pub struct Bridge {
    pub endpoint: String,
    has_acted: Arc<AtomicBool>,
    _listener: JoinSet<()>,
}

#[derive(Clone)]
struct Crossing {
    browser: String,
    target: String,
    /// Nobody can guess it, so no web page can connect.
    path: String,
    secrets: Secrets,
    has_acted: Arc<AtomicBool>,
}

impl Bridge {
    /// To the context that has the tab `target`, in the browser at this `ws://` URL. `secrets` gets typed passwords.
    pub async fn open(browser: &str, target: String, secrets: Secrets) -> io::Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let crossing = Crossing {
            browser: browser.into(),
            target,
            secrets,
            path: format!("/{:x}", getrandom::u64().map_err(io::Error::other)?),
            has_acted: Arc::default(),
        };
        let endpoint = format!("ws://{}{}", listener.local_addr()?, crossing.path);
        let (has_acted, mut task) = (crossing.has_acted.clone(), JoinSet::new());
        task.spawn(async move {
            let mut connections = JoinSet::new();
            while let Ok((stream, _)) = listener.accept().await {
                connections.spawn(crossing.clone().serve(stream));
            }
        });
        Ok(Self {
            endpoint,
            has_acted,
            _listener: task,
        })
    }

    /// Whether the client has sent input or navigated since this was last asked, as opposed to looking.
    pub fn has_acted(&self) -> bool {
        self.has_acted.swap(false, Relaxed)
    }
}

impl Crossing {
    /// An error closes both connections, which is how the client learns of it.
    async fn serve(self, stream: TcpStream) -> tungstenite::Result<()> {
        stream.set_nodelay(true)?;
        let unlimited = WebSocketConfig::default().max_message_size(None);
        let unlimited = Some(unlimited.max_frame_size(None));
        let admit = |request: &Request, response: Response| match request.uri().path() == self.path
        {
            true => Ok(response),
            false => Err(ErrorResponse::new(None)),
        };
        let mut client = accept_hdr_async_with_config(stream, admit, unlimited).await?;
        let (mut browser, _) = connect_async_with_config(&self.browser, unlimited, true).await?;
        let mut lens = Lens::new(&self.target, self.has_acted, self.secrets);
        loop {
            for (to, text) in lens.outbox.drain(..) {
                match to {
                    To::Browser => browser.send(Message::text(text)).await?,
                    To::Client => client.send(Message::text(text)).await?,
                }
            }
            let (message, pass): (_, fn(&mut Lens, &str)) = tokio::select! {
                message = client.next(), if lens.knows_its_context() => (message, Lens::client_said),
                message = browser.next() => (message, Lens::browser_said),
            };
            match message.transpose()? {
                Some(Message::Text(text)) => pass(&mut lens, &text),
                Some(_) => {}
                None => return Ok(()),
            }
        }
    }
}
