//! Firefox's socket for WebDriver commands. geckodriver only translates HTTP to this, so Greenroom does without it.

use std::collections::HashMap;
use std::io;

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::net::tcp::OwnedReadHalf;
use tokio::sync::{mpsc, oneshot};

use super::session::Error;

type Order = (String, Value, oneshot::Sender<Result<Value, Error>>);

/// Clones share one connection.
#[derive(Clone)]
pub(super) struct Marionette(mpsc::UnboundedSender<Order>);

impl Marionette {
    pub(super) async fn connect(port: u16) -> io::Result<Self> {
        let socket = TcpStream::connect(("127.0.0.1", port)).await?;
        socket.set_nodelay(true)?;
        let (orders, inbox) = mpsc::unbounded_channel();
        tokio::spawn(converse(socket, inbox));
        Ok(Self(orders))
    }

    pub(super) async fn send(&self, name: &str, params: Value) -> Result<Value, Error> {
        let (sender, reply) = oneshot::channel();
        // If the conversation has ended, the sender is dropped.
        let _ = self.0.send((name.into(), params, sender));
        (reply.await).unwrap_or_else(|_| Err(Error::Unreachable("Firefox has exited".into())))
    }
}

/// A command is `[0, id, name, params]` and a reply `[1, id, error, result]`, each after its length and a colon.
async fn converse(socket: TcpStream, mut orders: mpsc::UnboundedReceiver<Order>) -> Option<()> {
    let (from_firefox, mut to_firefox) = socket.into_split();
    let mut reading = Box::pin(read(BufReader::new(from_firefox)));
    let mut waiting = HashMap::new();
    for id in 0_u64.. {
        tokio::select! {
            order = orders.recv() => {
                let (name, params, sender) = order?;
                let command = json!([0, id, name, params]).to_string();
                to_firefox.write_all(format!("{}:{command}", command.len()).as_bytes()).await.ok()?;
                waiting.insert(id, sender);
            }
            message = &mut reading => {
                let (rest, message) = message?;
                reading.set(read(rest));
                if let Some(sender) = message[1].as_u64().and_then(|id| waiting.remove(&id)) {
                    let _ = sender.send(outcome(message));
                }
            }
        }
    }
    None
}

async fn read(mut socket: BufReader<OwnedReadHalf>) -> Option<(BufReader<OwnedReadHalf>, Value)> {
    let mut length = Vec::new();
    socket.read_until(b':', &mut length).await.ok()?;
    let length = str::from_utf8(&length)
        .ok()?
        .strip_suffix(':')?
        .parse()
        .ok()?;
    let mut message = vec![0; length];
    socket.read_exact(&mut message).await.ok()?;
    Some((socket, serde_json::from_slice(&message).ok()?))
}

fn outcome(mut reply: Value) -> Result<Value, Error> {
    if !reply[2].is_null() {
        return Err(Error::refused(0, &reply[2]));
    }
    // Lists and objects come bare, and anything else wrapped.
    let mut result = reply[3].take();
    Ok(result.get_mut("value").map(Value::take).unwrap_or(result))
}
