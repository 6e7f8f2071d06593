//! Requests are recorded, with their bodies, and can be answered in the server's place.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use greenroom_browser::{
    Check, ContextOptions, Exchange, Intercept, Request, RequestKind, Response, Tab,
};

use crate::visit::*;

fn keeping_bodies() -> ContextOptions<'static> {
    ContextOptions {
        bodies: Some(Arc::new(|_, url| !url.ends_with("unwanted"))),
        ..Default::default()
    }
}

/// Answers or fails by the URL's last word. Also gives all that it was asked.
fn stubbing() -> (ContextOptions<'static>, Arc<Mutex<Vec<String>>>) {
    let asked = Arc::new(Mutex::new(Vec::new()));
    let log = asked.clone();
    let intercept = move |request: &Request| {
        log.lock().unwrap().push(request_line(request));
        let delay = Duration::from_millis(200);
        let response = Response {
            status: 299,
            headers: vec![
                ("X-Total".into(), "3".into()),
                ("content-type".into(), "text/html".into()),
            ],
            body: Some(b"stubbed".into()),
        };
        match request.url.rsplit(['/', '?']).next() {
            Some("stub" | "worker") => Intercept::Reply { response, delay },
            Some("down") => Intercept::Fail { delay },
            _ => Intercept::Pass,
        }
    };
    let options = ContextOptions {
        intercept: Some(Arc::new(intercept)),
        ..keeping_bodies()
    };
    (options, asked)
}

fn text(body: &Option<Vec<u8>>) -> String {
    (body.as_ref()).map_or("?".into(), |body| String::from_utf8_lossy(body).into())
}

fn request_line(request: &Request) -> String {
    let path = request.url.splitn(4, '/').last().unwrap();
    format!("{} /{path} [{}]", request.method, text(&request.body))
}

fn line(exchange: &Exchange) -> String {
    let outcome = match (&exchange.error, &exchange.response) {
        (Some(error), _) => error.clone(),
        (_, Some(reply)) => format!("{} {}", reply.status, text(&reply.body)),
        _ => "nothing".into(),
    };
    format!("{} {outcome}", request_line(&exchange.request))
}

async fn api_lines(page: &Visit) -> Vec<String> {
    page.context.settle(LONG).await.unwrap();
    let mut exchanges = page.context.exchanges().await;
    exchanges.retain(|exchange| exchange.request.kind == RequestKind::Api);
    exchanges.iter().map(line).collect()
}

#[tokio::test]
async fn records_each_hop_and_failure_and_the_bodies_of_errors() {
    let page = visit("run.html").await;
    let code = "await post('/moved', 'é'); await post('/echo/500', 'unread'); \
        await fetch('/echo/200?delay=9000', { signal: AbortSignal.timeout(50) }).catch(() => {}); \
        await fetch(elsewhere + '/echo/200', { method: 'PUT' })";
    page.run(code, "TypeError").await;
    let expected = [
        "POST /moved [é] 307 ",
        "POST /echo/200 [é] 200 ?",
        r#"POST /echo/500 [unread] 500 {"got":"unread"}"#,
        "GET /echo/200?delay=9000 [] nothing",
        "PUT /echo/200 [] blocked by CORS: PreflightMissingAllowOriginHeader",
    ];
    assert_eq!(api_lines(&page).await, expected);
    let first = &page.context.exchanges().await[0];
    assert_eq!(first.request.kind, RequestKind::Document);
    assert_eq!(
        first.response.as_ref().unwrap().header("Content-Type"),
        Some("text/html")
    );
}

#[tokio::test]
async fn keeps_bodies_that_the_page_never_reads_or_navigates_away_from() {
    let page = visit_with(keeping_bodies(), "run.html").await;
    let code = "await post('/moved', new Blob(['中'])); await fetch('/echo/200?unwanted'); await fetch('/events'); \
        await (await fetch('/trickle')).text(); await post('/echo/201', 'last'); \
        location = 'run.html?next#result.append(`Result: left.`)'";
    page.run(code, "left").await;
    let expected = [
        "POST /moved [中] 307 ",
        r#"POST /echo/200 [中] 200 {"got":"中"}"#,
        "GET /echo/200?unwanted [] 200 ?",
        "GET /events [] 200 ?",
        "GET /trickle [] 200 partpartpart",
        r#"POST /echo/201 [last] 201 {"got":"last"}"#,
    ];
    assert_eq!(api_lines(&page).await, expected);
}

#[tokio::test]
async fn sees_the_first_requests_of_pop_ups_frames_and_workers() {
    let page = visit_with(keeping_bodies(), "run.html").await;
    let code = "const page = (name) => `${elsewhere}/run.html?${name}#post('/echo/200?${name}', '${name}')`; \
        open(page('opened')); open(page('detached'), '', 'noopener'); await embed(page('framed')); \
        new Worker('worker.js').postMessage('worker'); navigator.sendBeacon('/echo/200?beacon', 'beacon')";
    page.run(code, "done").await;
    for name in ["opened", "detached", "framed", "worker", "beacon"] {
        let named =
            |one: &Exchange| one.request.method == "POST" && one.request.url.ends_with(name);
        let exchange = page.context.exchange(named, LONG).await.unwrap();
        assert_says(
            &line(&exchange),
            &format!(r#"[{name}] 200 {{"got":"{name}"}}"#),
        );
    }
    page.context.switch_to(Tab::New, LONG).await.unwrap();
    page.run("return location.hostname", "127.0.0.1").await;
}

#[tokio::test]
async fn waits_for_the_latest_match_and_not_an_earlier_one() {
    let page = visit("run.html").await;
    page.run(
        "await post('/echo/200', '1'); post('/echo/201?delay=300', '2')",
        "done",
    )
    .await;
    let posted = |one: &Exchange| one.request.method == "POST";
    let latest = page.context.exchange(posted, LONG).await.unwrap();
    assert_eq!(latest.response.unwrap().status, 201);
    assert!(latest.elapsed >= Duration::from_millis(200));
    let deleted = |one: &Exchange| one.request.method == "DELETE";
    assert_eq!(page.context.exchange(deleted, SHORT).await, None);
}

#[tokio::test]
async fn answers_across_origins_and_leaves_the_rest_to_the_server() {
    let (options, asked) = stubbing();
    let page = visit_with(options, "run.html").await;
    let code = "const init = { method: 'PUT', body: 'b', headers: { 'x-own': '1' }, credentials: 'include' }; \
        const reply = await fetch(elsewhere + '/stub', init); \
        const failed = (url) => fetch(url, init).then(() => 'passed', () => 'failed'); \
        return [reply.headers.get('x-total'), await reply.text(), await failed(elsewhere + '/down'), \
            await failed('/echo/200'), await failed(elsewhere + '/echo/201')]";
    page.run(code, "3,stubbed,failed,passed,failed").await;
    let lines = api_lines(&page).await;
    assert_eq!(
        lines[..2],
        [
            "PUT /stub [b] 299 stubbed",
            "PUT /down [b] net::ERR_CONNECTION_REFUSED"
        ]
    );
    let exchanges = page.context.exchanges().await;
    let intercepted: Vec<_> = exchanges.iter().map(|one| one.intercepted).collect();
    assert_eq!(intercepted, [false, true, true, false, false]);
    assert!(exchanges[1].elapsed >= Duration::from_millis(200));
    let once_each = ["stub", "down", "echo/200", "echo/201"].map(|path| format!("PUT /{path} [b]"));
    assert_eq!(*asked.lock().unwrap(), once_each);
}

#[tokio::test]
async fn answers_forms_workers_and_service_workers() {
    let (options, asked) = stubbing();
    let page = visit_with(options, "run.html").await;
    let worker = "const worker = new Worker('worker.js'); worker.postMessage('w'); \
        return (await new Promise((heard) => (worker.onmessage = heard))).data";
    page.run(worker, "stubbed").await;
    let served = "navigator.serviceWorker.register('worker.js'); \
        await new Promise((taken) => (navigator.serviceWorker.oncontrollerchange = taken)); \
        return (await fetch('/stub')).status";
    page.run(served, "299").await;
    let form = "document.body.insertAdjacentHTML('beforeend', \
        `<form method=post action=${elsewhere}/stub><button name=a value=1>Send`)";
    page.run(form, "done").await;
    page.click("Send").await;
    page.expect(Check::Text("stubbed".into())).await;
    assert_eq!(asked.lock().unwrap().last().unwrap(), "POST /stub [a=1]");
}

#[tokio::test]
async fn credentials_in_headers_become_secrets() {
    let page = visit("run.html").await;
    let code = "await post('/echo/200', '', { headers: { Authorization: 'Bearer a-bearer-token', \
        'X-CSRF-Token': 'a-csrf-token', 'X-Other': 'a-plain-value', 'X-XSRF-Token': 'undefined' } })";
    page.run(code, "done").await;
    let masked = [
        "a-bearer-token",
        "a-csrf-token",
        "a-plain-value",
        "undefined",
    ]
    .map(|text| page.masks(text));
    assert_eq!(masked, [true, true, false, false]);
}

#[tokio::test]
async fn a_reload_does_not_cancel_the_write_that_a_click_began() {
    let page = visit("run.html").await;
    let save = "post('/echo/200?delay=400').then((reply) => reply.json()).then(() => (localStorage.saved = 'yes'))";
    page.run(save, "done").await;
    page.context.reload(LONG).await.unwrap();
    page.run("return localStorage.saved", "yes").await;
}
