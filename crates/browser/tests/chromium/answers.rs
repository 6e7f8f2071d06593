//! A page has not settled while an answer is arriving on a socket or an event stream.

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use greenroom_browser::{Action, Check};
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::time::sleep;

use crate::visit::*;

/// Together they take longer than the silence that ends an answer.
const PIECES: [&str; 4] = ["one", "two", "three", "last"];
const PAUSE: Duration = Duration::from_millis(300);

/// It never closes the connection.
async fn answer(mut connection: TcpStream) -> Option<()> {
    let mut start = [0; 11];
    connection.peek(&mut start).await.ok()?;
    if &start == b"GET /socket" {
        let mut socket = tokio_tungstenite::accept_async(connection).await.ok()?;
        socket.next().await;
        for piece in PIECES {
            sleep(PAUSE).await;
            socket.send(piece.into()).await.ok()?;
        }
        return std::future::pending().await;
    }
    let head = "HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\naccess-control-allow-origin: *\r\ncache-control: no-store\r\n\r\n";
    connection.write_all(head.as_bytes()).await.ok()?;
    for piece in PIECES {
        let event = format!("event: piece\ndata: {piece}\n\n");
        connection.write_all(event.as_bytes()).await.ok()?;
        sleep(PAUSE + PAUSE / 3).await;
    }
    std::future::pending().await
}

#[tokio::test]
async fn the_end_of_a_streamed_answer_is_not_missed() {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let port = listener.local_addr().unwrap().port();
    tokio::spawn(async move {
        while let Ok((connection, _)) = listener.accept().await {
            tokio::spawn(answer(connection));
        }
    });
    let page = visit("answers.html").await;
    let ask = async |button| {
        let context = page.browser.new_context(Default::default()).await.unwrap();
        let url = page.url(&format!("answers.html#{port}"));
        context.open(&url, LONG).await.unwrap();
        let connected = Check::Text("Connected".into());
        context.expect(&connected, LONG).await.unwrap();
        let element = the(button, "button");
        context.act(&element, Action::Click, LONG).await.unwrap();
        context.settle(LONG).await.unwrap();
        let error = Check::Text("It went wrong".into());
        let at_once = context.expect(&error, Duration::ZERO).await;
        assert_eq!(at_once, Ok(()), "{button}");
    };
    tokio::join!(ask("Socket"), ask("Source"), ask("Fetch"), ask("XHR"));
}
