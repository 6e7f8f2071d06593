//! A CDP service: its WebSocket, made to look like Chromium's pipe.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use futures_util::{SinkExt, StreamExt};
use greenroom_core::Diagnostic;
use greenroom_core::duration::show;
use reqwest::{Client, StatusCode, Upgraded};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::UnixStream;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::{Message, Role, WebSocketConfig};

use crate::Remote;
use crate::engine::cause;

const BUSY_PAUSE: Duration = Duration::from_secs(1);

/// The connection ends with the task.
pub(super) async fn connect(
    remote: &Remote,
    client: &Client,
) -> Result<(UnixStream, JoinHandle<()>), Diagnostic> {
    let failed = |why: String| {
        Diagnostic::new(format!(
            "the CDP service at {} gave no browser: {why}",
            remote.shown()
        ))
    };
    let upgraded = timeout(remote.wait, upgrade(remote, client)).await;
    let upgraded =
        upgraded.unwrap_or_else(|_| Err(format!("it is still busy after {}", show(remote.wait))));
    let limits = WebSocketConfig::default()
        .max_frame_size(None)
        .max_message_size(None);
    let socket =
        WebSocketStream::from_raw_socket(upgraded.map_err(failed)?, Role::Client, Some(limits))
            .await;
    let (ours, theirs) = UnixStream::pair().map_err(|error| failed(error.to_string()))?;
    Ok((ours, tokio::spawn(relay(socket, theirs))))
}

async fn upgrade(remote: &Remote, client: &Client) -> Result<Upgraded, String> {
    let url = remote.url.as_str().replacen("ws", "http", 1);
    loop {
        let mut key = [0; 16];
        getrandom::fill(&mut key).map_err(|error| error.to_string())?;
        let request = (client.get(&url))
            .header("connection", "upgrade")
            .header("upgrade", "websocket")
            .header("sec-websocket-version", "13")
            .header("sec-websocket-key", BASE64_STANDARD.encode(key));
        let reply = request.send().await.map_err(|error| cause(&error))?;
        match reply.status() {
            StatusCode::SWITCHING_PROTOCOLS => {
                return reply.upgrade().await.map_err(|error| cause(&error));
            }
            StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => {
                sleep(BUSY_PAUSE).await
            }
            status => return Err(format!("it answered {status}")),
        }
    }
}

async fn relay(socket: WebSocketStream<Upgraded>, mut pipe: UnixStream) {
    let (mut to_service, mut from_service) = socket.split();
    let (commands, mut replies) = pipe.split();
    let outward = async {
        let mut commands = BufReader::new(commands).split(0);
        while let Ok(Some(command)) = commands.next_segment().await {
            let text = String::from_utf8_lossy(&command).into_owned();
            to_service.send(Message::text(text)).await.ok()?;
        }
        Some(())
    };
    let inward = async {
        while let Ok(message) = from_service.next().await? {
            if let Message::Text(text) = message {
                replies
                    .write_all(&[text.as_bytes(), b"\0"].concat())
                    .await
                    .ok()?;
            }
        }
        Some(())
    };
    tokio::select! {
        _ = outward => {}
        _ = inward => {}
    }
}
