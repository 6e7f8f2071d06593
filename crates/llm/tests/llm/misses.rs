//! Whatever has no answer, or breaks the app's side, is loud.

use greenroom_llm::Mark;
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::rig::*;

const POSTER: &str = "Make a poster from this photo";
const PRIVATE: &str = "hunter2";

fn changed(history: &[Vec<Value>], key: &str, value: Value) -> Value {
    let mut body = request(history);
    body[key] = value;
    body
}

#[tokio::test]
async fn each_is_a_400_and_a_problem_that_does_not_quote_the_user() {
    let rig = Rig::new().await;
    let tool =
        |name: &str, schema: Value| json!([{ "function": { "name": name, "parameters": schema } }]);
    let call = ran("analyze_visuals", json!({ "summary": PRIVATE }));
    let mut without_id = call.clone();
    without_id[1]["tool_call_id"].take();
    let format = |schema| json!({ "type": "json_schema", "json_schema": { "schema": schema } });
    let mut vision = changed(
        &[user(PRIVATE)],
        "response_format",
        format(json!({ "required": ["colours"] })),
    );
    vision["model"] = "e2e-mock-vision-1".into();
    let numeric = json!({ "properties": { "question": { "type": "number" } } });
    let requests = [
        changed(&[user("Hello")], "model", "gpt-5".into()),
        request(&[
            system("Be kind"),
            user(&format!("Make a poster from {PRIVATE}")),
        ]),
        request(&[user(&format!("Hello {PRIVATE}"))]),
        request(&[user("Hello"), said("Hi"), user(PRIVATE)]),
        request(&[user("Hello"), said(PRIVATE)]),
        request(&[user("Plan 2 days in Oslo"), said("Book it?"), user(PRIVATE)]),
        request(&[user(POSTER), ran("search", PRIVATE.into())]),
        request(&[user(POSTER), ran("analyze_visuals", PRIVATE.into())]),
        request(&[user(POSTER), ran("generate_image", json!({}))]),
        request(&[user(POSTER), call[..1].into(), user(PRIVATE)]),
        request(&[user(POSTER), without_id]),
        request(&[user(POSTER), call.clone(), call[1..].into()]),
        changed(&[user(POSTER)], "tools", tool("analyse_visuals", json!({}))),
        changed(&[user(POSTER)], "tools", tool("analyze_visuals", numeric)),
        changed(&[user(POSTER)], "tool_choice", "none".into()),
        changed(&[user("Hello")], "tool_choice", "required".into()),
        changed(&[user("Hello")], "response_format", format(json!({}))),
        vision,
        changed(&[], "messages", PRIVATE.into()),
    ];
    let mut shown = Vec::new();
    for body in requests {
        let mark = rig.control.mark().await.unwrap();
        let (problem, reply) = tokio::join!(soon(rig.control.next_problem(mark)), rig.chat(body));
        let error = problem.unwrap().error.unwrap();
        assert!(
            reply.starts_with(&format!("400 Greenroom: {}", error.message)),
            "{reply}"
        );
        shown.push(error.to_string());
    }
    let log = format!("{:?}", rig.control.calls_since(Mark::default()).await);
    assert!(!log.contains(PRIVATE), "{log}");
    insta::assert_snapshot!(shown.join("\n\n"));
}

#[tokio::test]
async fn two_dialogues_that_both_match_are_an_error() {
    let dialogue = |word| {
        format!(
            "[[dialogue]]\nid = '{word}'\ninput.contains = '{word}'\nturn = [{{ say = 'a' }}]\n"
        )
    };
    let rig = Rig::with(&(dialogue("cats") + &dialogue("dogs"))).await;
    assert_eq!(rig.ask(&[user("cats")]).await, "a");
    rig.ask(&[user("cats and dogs")]).await;
    assert_eq!(
        rig.problems().await,
        [r#"the dialogues "cats" and "dogs" both match this model call"#]
    );
}

#[tokio::test]
async fn a_call_is_unanswered_until_its_own_conversation_brings_a_result() {
    let rig = Rig::with(
        "[[dialogue]]
        id = 'find'
        input.contains = 'Find'
        turn = [{ call = { tool = 'search' } }, { after = 'search', call = { tool = 'poll' }, ends = true }]",
    )
    .await;
    let unanswered = async || rig.control.unanswered(Mark::default()).await.unwrap();
    for input in ["Find cats", "Find cats", "Find dogs"] {
        rig.ask(&[user(input)]).await;
    }
    assert_eq!(
        rig.control
            .unanswered(rig.control.mark().await.unwrap())
            .await
            .unwrap(),
        []
    );
    rig.ask(&[user("Find cats"), ran("search", json!([]))])
        .await;
    let [(dialogue, error)] = &unanswered().await[..] else {
        panic!("one is left")
    };
    assert_eq!(dialogue, "find");
    assert_eq!(
        error.message,
        "the app sent no result for the call to `search` in \"find\""
    );
    rig.ask(&[user("Find dogs"), ran("search", json!([]))])
        .await;
    assert_eq!(unanswered().await, []);
}

#[tokio::test]
async fn what_the_mock_cannot_serve_is_a_problem_but_a_probe_is_not() {
    let rig = Rig::new().await;
    for path in ["/", "/v1/models"] {
        let response = rig
            .client
            .get(format!("{}{path}", rig.mock.url()))
            .send()
            .await;
        assert_eq!(response.unwrap().status(), 200);
    }
    let foreign = json!({ "model": AGENT, "input": "Hello", "previous_response_id": "resp_123" });
    let huge = json!({ "model": "e2e-mock-embedding-1", "input": "a", "dimensions": 1_u64 << 40 });
    for (path, body) in [
        ("/v1/batches", json!({})),
        ("/v1/responses", foreign),
        ("/v1/embeddings", huge),
    ] {
        assert_eq!(rig.json(path, body).await.0, 400);
    }
    let mut socket = tokio::net::TcpStream::connect(("127.0.0.1", rig.mock.port()))
        .await
        .unwrap();
    let head = "POST /v1/messages HTTP/1.1\r\nContent-Length: 999999999\r\n\r\n";
    socket.write_all(head.as_bytes()).await.unwrap();
    soon(socket.read_u8()).await.unwrap();
    assert_eq!(
        rig.problems().await,
        [
            "the model mock does not serve POST /v1/batches",
            "`previous_response_id` is not the id of one of the mock's responses",
            "the app asked for 1099511627776 dimensions, but the model mock gives from 1 to 8192",
            "a request to the model mock is larger than 64 MiB",
        ]
    );
}

#[tokio::test]
async fn an_outcome_that_comes_out_empty_is_a_problem() {
    let rig = Rig::with(
        "[[dialogue]]
        id = 'echo'
        input.regex = '^Say ?(.*)'
        shows = '{{input.1}}'
        turn = [{ say = 'a' }]",
    )
    .await;
    assert_eq!(rig.ask(&[user("Say it")]).await, "a");
    rig.ask(&[user("Say")]).await;
    assert_eq!(
        rig.problems().await,
        ["`shows` is empty once its values are put in"]
    );
}

#[tokio::test]
async fn a_history_that_is_too_long_is_a_problem() {
    let rig = Rig::new().await;
    rig.ask(&vec![user("Hello"); 10_001]).await;
    assert_eq!(
        rig.problems().await,
        ["a request to the model mock has more than 10000 messages"]
    );
}
