//! Single attempts against real sockets.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use greenroom_core::Values;

use super::*;
use crate::http::client_builder;

/// Answers one request, and gives its URL under the name `localhost`.
fn serve(host: &str, head: &'static str, body: &'static str) -> String {
    let listener = TcpListener::bind((host, 0)).unwrap();
    let port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        let mut request = BufReader::new(&stream).lines().map_while(Result::ok);
        request.find(String::is_empty);
        _ = write!(
            stream,
            "HTTP/1.1 {head}\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        );
    });
    format!("http://localhost:{port}")
}

async fn check(probe: &str, base: &str) -> Option<Mismatch> {
    let probe: Probe = toml::from_str(probe).unwrap();
    let values = Values::from_iter([("db.port", 5432)]);
    let client = client_builder().build().unwrap();
    probe.check(Some(base), &values, &client).await.unwrap()
}

#[tokio::test]
async fn localhost_is_found_on_either_loopback_address() {
    for host in ["127.0.0.1", "::1"] {
        for probe in ["http = '/'", "tcp = true"] {
            assert_eq!(check(probe, &serve(host, "200 OK", "")).await, None);
        }
    }
}

#[tokio::test]
async fn a_redirect_is_an_answer_and_is_not_followed() {
    let redirect = || serve("127.0.0.1", "302 Found\r\nLocation: /login", "");
    let summary = check("http = '/me'", &redirect()).await.unwrap().summary;
    assert!(summary.ends_with("/me answered 302, not 2xx; its redirect to /login is not followed"));
    assert_eq!(
        check("http = '/'\nstatus = [200, 302]", &redirect()).await,
        None
    );
}

#[tokio::test]
async fn json_differs_field_by_field() {
    let body = r#"{"mode": "live", "db": {"port": 5432, "text": "5432"}, "version": 2, "more": 1}"#;
    let probe = "http = '/'
        json = { mode = 'mock', db = { port = '{{db.port}}', text = '{{db.port}}' }, version = '2', seeded = true }";
    let mismatch = check(probe, &serve("127.0.0.1", "200 OK", body))
        .await
        .unwrap();
    assert_eq!(
        mismatch.notes()[1..],
        [
            r#"mode: expected "mock", found "live""#,
            r#"version: expected "2", found 2"#,
            "seeded: expected true, found no such field",
        ]
    );
}

#[tokio::test]
async fn a_page_where_json_was_expected_is_quoted() {
    let base = serve("127.0.0.1", "200 OK", "<!doctype html>");
    let mismatch = check("http = '/'\njson = {}", &base)
        .await
        .unwrap()
        .to_string();
    assert!(mismatch.contains("not JSON") && mismatch.contains("<!doctype html>"));
}

#[tokio::test]
async fn a_server_that_never_answers_is_given_up_on() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let base = format!("http://user:hunter2@{}", listener.local_addr().unwrap());
    let summary = check("http = '/'\ntimeout = '50ms'", &base)
        .await
        .unwrap()
        .summary;
    assert!(summary.ends_with("got no answer within 50ms") && !summary.contains("hunter2"));
}
