//! Replies that are held, cut or slow.

use greenroom_llm::{Delivery, Mark};
use reqwest::Response;
use serde_json::{Value, json};

use crate::rig::*;

/// The same input in each protocol, with where its events have their text.
fn streams(input: &str) -> [(String, Value, &'static str); 4] {
    let messages = json!({ "model": AGENT, "stream": true, "messages": user(input) });
    [
        (
            "/v1/chat/completions".into(),
            messages.clone(),
            "/choices/0/delta/content",
        ),
        (
            "/v1/responses".into(),
            json!({ "model": AGENT, "stream": true, "input": input }),
            "/delta",
        ),
        ("/v1/messages".into(), messages, "/delta/text"),
        (
            format!("/v1beta/models/{AGENT}:streamGenerateContent?alt=sse"),
            json!({ "contents": [{ "parts": [{ "text": input }] }] }),
            "/candidates/0/content/parts/0/text",
        ),
    ]
}

/// The text of a stream, until it is `enough` or the stream is over, and whether the stream broke.
async fn read(response: &mut Response, pointer: &str, enough: &str) -> (String, bool) {
    let mut raw = String::new();
    loop {
        let chunk = soon(response.chunk()).await;
        let bytes = chunk.as_ref().ok().cloned().flatten();
        raw += str::from_utf8(bytes.as_deref().unwrap_or_default()).unwrap();
        let events = raw
            .lines()
            .filter_map(|line| line.strip_prefix("data: ")?.parse::<Value>().ok());
        let text: String = events
            .filter_map(|it| Some(it.pointer(pointer)?.as_str()?.to_owned()))
            .collect();
        if text == enough || bytes.is_none() {
            return (text, chunk.is_err());
        }
    }
}

#[tokio::test]
async fn a_held_stream_stops_at_its_words_until_it_is_released() {
    let rig = Rig::new().await;
    for (path, body, pointer) in streams("Tell me a story") {
        let mark = rig.control.mark().await.unwrap();
        let mut response = rig.post(&path, &body).send().await.unwrap();
        assert_eq!(
            read(&mut response, pointer, "Once upon a").await.0,
            "Once upon a"
        );
        soon(rig.control.held("story", mark)).await.unwrap();
        assert!(waits(rig.control.finished("story", mark)).await);
        assert_eq!(rig.control.release("story").await, Ok(1));
        let rest = read(&mut response, pointer, "all of it").await;
        assert_eq!(rest, (" time there was a bear".into(), false));
        assert!(rig.control.calls_since(mark).await.unwrap()[0].ended);
    }
}

#[tokio::test]
async fn an_app_that_hangs_up_is_seen_to_and_does_not_finish_the_dialogue() {
    let rig = Rig::new().await;
    for stream in [true, false] {
        let mark = rig.control.mark().await.unwrap();
        let body = json!({ "model": AGENT, "stream": stream, "messages": user("Tell me a story") });
        let whole = async {
            rig.post("/v1/chat/completions", &body)
                .send()
                .await?
                .text()
                .await
        };
        tokio::select! {
            reply = whole => panic!("it was not held: {reply:?}"),
            held = soon(rig.control.held("story", mark)) => held.unwrap(),
        }
        soon(rig.control.abandoned("story", mark)).await.unwrap();
        let call = &rig.control.calls_since(mark).await.unwrap()[0];
        assert_eq!((call.delivery, call.ended), (Delivery::Abandoned, false));
        assert_eq!(rig.control.release("story").await, Ok(0));
    }
    assert_eq!(rig.problems().await, [""; 0]);
}

#[tokio::test]
async fn a_stream_from_before_the_mark_does_not_finish_the_dialogue_after_it() {
    let rig = Rig::new().await;
    let [(path, body, _), ..] = streams("Tell me a story");
    let response = rig.post(&path, &body).send().await.unwrap();
    soon(rig.control.held("story", Mark::default()))
        .await
        .unwrap();
    let mark = rig.control.mark().await.unwrap();
    rig.control.release("story").await.unwrap();
    response.text().await.unwrap();
    assert!(waits(rig.control.finished("story", mark)).await);
}

#[tokio::test]
async fn a_cut_stream_breaks_after_its_words() {
    let rig = Rig::new().await;
    for (path, body, pointer) in streams("Tell me half a story") {
        let mut response = rig.post(&path, &body).send().await.unwrap();
        let all = read(&mut response, pointer, "all of it").await;
        assert_eq!(all, ("Once upon a".into(), true), "{path}");
    }
    let body = request(&[user("Tell me half a story")]);
    let response = rig
        .post("/v1/chat/completions", &body)
        .send()
        .await
        .unwrap();
    assert!(response.text().await.is_err());
}

#[tokio::test]
async fn a_slow_stream_waits_after_each_piece() {
    let rig = Rig::new().await;
    let [(path, body, pointer), ..] = streams("Take your time");
    let mut response = rig.post(&path, &body).send().await.unwrap();
    assert_eq!(read(&mut response, pointer, "One ").await.0, "One ");
    assert!(waits(response.chunk()).await);
    assert!(waits(rig.ask(&[user("Take your time")])).await);
}
