//! Which dialogue and which turn a history gets.

use futures_util::future::join_all;
use greenroom_core::Values;
use greenroom_llm::{Control, Mark, Mock, Settings};
use serde_json::{Value, json};

use crate::rig::*;

const POSTER: &str = "Make a poster from this photo";

#[tokio::test]
async fn the_input_matches_whole_whatever_its_spacing_composition_and_attachments() {
    let rig = Rig::with(
        "[[dialogue]]\nid = 'a'\ninput = 'Café at {{env.SHOP}}'\nturn = [{ say = 'yes' }]",
    )
    .await;
    let image = json!({ "type": "image_url", "image_url": { "url": "data:," } });
    let text = json!({ "type": "text", "text": "\u{200b} Cafe\u{301}\r\nat\u{a0}Acme (EU) " });
    let message = json!({ "role": "user", "content": [image, text] });
    assert_eq!(rig.ask(&[said("Welcome!"), vec![message]]).await, "yes");
    assert!(
        rig.ask(&[user("No Café at Acme (EU)")])
            .await
            .starts_with("400")
    );
}

#[tokio::test]
async fn each_role_gets_only_its_own_dialogues() {
    let rig = Rig::new().await;
    let as_model = |model: &str| json!({ "model": model, "messages": user("Hello") });
    assert!(
        rig.chat(as_model("e2e-mock-agent-x"))
            .await
            .starts_with("Hello there")
    );
    let seen = rig.chat(as_model("e2e-mock-vision-x")).await;
    assert_eq!(seen, r#"{"summary":"a red bicycle","objects":1}"#);
    assert!(
        rig.chat(as_model("e2e-mock-image-x"))
            .await
            .starts_with("400")
    );
    for (model, status) in [
        ("e2e-mock-image-x", 200),
        (AGENT, 400),
        ("gpt-image-1", 400),
    ] {
        let body = json!({ "model": model, "prompt": "a cat" });
        assert_eq!(rig.json("/v1/images/generations", body).await.0, status);
    }
}

#[tokio::test]
async fn a_side_call_is_known_by_its_system_prompt_though_it_repeats_the_input() {
    let rig = Rig::new().await;
    let history = [
        system("Write a title for this chat"),
        user("Hello"),
        said("Hi"),
    ];
    assert_eq!(rig.ask(&history).await, "A short title");
    assert!(
        rig.ask(&[system("Be kind"), user("Hello")])
            .await
            .starts_with("Hello there")
    );
}

#[tokio::test]
async fn a_tools_error_takes_the_error_turn_and_no_other() {
    let rig = Rig::new().await;
    let failed = json!({ "error": "timeout", "summary": "none" });
    let history = [user(POSTER), ran("analyze_visuals", failed.clone())];
    assert_eq!(rig.ask(&history).await, "I could not see the photo");
    let seen = ran(
        "analyze_visuals",
        json!({ "summary": "a cat", "error": null }),
    );
    let reply = rig
        .ask(&[user(POSTER), seen, ran("generate_image", failed)])
        .await;
    assert!(
        reply.contains("no turn for an error from `generate_image`"),
        "{reply}"
    );
}

#[tokio::test]
async fn a_later_message_is_heard_without_the_tool_calls_before_it() {
    let rig = Rig::new().await;
    let history = [
        user("Plan 2 days in Oslo"),
        said("Book it?"),
        user("Yes, for Ada"),
    ];
    assert_eq!(rig.ask(&history).await, "Booked Oslo for Ada");
    let shows = soon(rig.control.finished("trip", Mark::default())).await;
    assert_eq!(shows.unwrap().unwrap(), "Booked Oslo");
}

#[tokio::test]
async fn calls_of_one_turn_may_be_stored_as_one_pair_after_another() {
    let rig = Rig::new().await;
    let (weather, hotel) = (
        ran("weather", "Rain".into()),
        ran("hotel", json!({ "name": "Inn" })),
    );
    let history = [user("Plan 2 days in Oslo"), weather, hotel];
    assert_eq!(rig.ask(&history).await, "Rain in Oslo, at Inn. Book it?");
    assert!(
        rig.ask(&history[..2])
            .await
            .contains("no turn for the result of `weather`")
    );
}

#[tokio::test]
async fn a_schema_chooses_between_turns_so_a_dialogue_can_poll() {
    let rig = Rig::with(
        "[[dialogue]]
        id = 'job'
        turn = [
          { call = { tool = 'poll' } },
          { after = 'poll', result = { properties.state.const = 'running' }, call = { tool = 'poll' } },
          { after = 'poll', say = 'It {{result.state}}' },
        ]",
    )
    .await;
    let mut history = vec![user("Go")];
    for _ in 0..3 {
        history.push(ran("poll", json!({ "state": "running" })));
        assert_eq!(rig.ask(&history).await, "poll{}");
    }
    history.push(ran("poll", json!({ "state": "ended" })));
    assert_eq!(rig.ask(&history).await, "It ended");
}

#[tokio::test]
async fn one_tool_can_serve_several_messages_and_each_keeps_its_own_schema() {
    let rig = Rig::with(
        "[[dialogue]]
        id = 'twice'
        turn = [
          { call = { tool = 'search' } },
          { after = 'search', result = { type = 'array' }, say = 'first' },
          { hears = 'More', call = { tool = 'search', args = { after = '{{result.0}}' } } },
          { after = 'search', say = 'second' },
        ]",
    )
    .await;
    let found = || ran("search", json!([7]));
    let history = [user("Go"), found(), said("first"), user("More"), found()];
    assert_eq!(rig.ask(&history[..2]).await, "first");
    assert!(waits(rig.control.finished("twice", Mark::default())).await);
    assert_eq!(rig.ask(&history[..4]).await, r#"search{"after":7}"#);
    assert_eq!(rig.ask(&history).await, "second");
    let broken = rig.ask(&[user("Go"), ran("search", json!({}))]).await;
    assert!(broken.contains("breaks the turn's schema"), "{broken}");
}

#[tokio::test]
async fn a_reply_that_the_app_has_begun_is_continued() {
    let rig = Rig::new().await;
    let messages = [user("Look"), said("{")].concat();
    let body = json!({ "model": "e2e-mock-vision-1", "messages": messages });
    let (_, reply) = rig.json("/v1/messages", body).await;
    assert_eq!(
        reply["content"][0]["text"],
        r#""summary":"a red bicycle","objects":1}"#
    );
}

#[tokio::test]
async fn a_reference_to_a_call_stands_for_it() {
    let rig = Rig::new().await;
    let tools = json!([{ "type": "function", "name": "screenshot" }]);
    let ask = |input: Value| {
        rig.json(
            "/v1/responses",
            json!({ "model": AGENT, "tools": tools, "input": input }),
        )
    };
    let question = &user("What is on my screen?")[0];
    let call = &ask(json!([question])).await.1["output"][0];
    let reference = json!({ "type": "item_reference", "id": call["id"] });
    let result =
        json!({ "type": "function_call_output", "call_id": call["call_id"], "output": "" });
    let (_, reply) = ask(json!([question, reference, result])).await;
    assert_eq!(reply["output"][0]["content"][0]["text"], "A green square");
}

#[tokio::test]
async fn the_same_request_gives_the_same_bytes_from_any_mock() {
    let (one, other) = (Rig::new().await, Rig::new().await);
    let tool = json!({ "name": "analyze_visuals" });
    for stream in [false, true] {
        let method = if stream {
            "streamGenerateContent?alt=sse"
        } else {
            "generateContent"
        };
        let gemini = format!("/v1/models/{AGENT}:{method}");
        let contents = json!([{ "parts": [{ "text": POSTER }] }]);
        for (path, mut body) in [
            ("/v1/chat/completions", request(&[user(POSTER)])),
            (
                "/v1/responses",
                json!({ "model": AGENT, "input": POSTER, "tools": [tool] }),
            ),
            (
                "/messages",
                json!({ "model": AGENT, "messages": user(POSTER), "tools": [tool] }),
            ),
            (
                &gemini,
                json!({ "contents": contents, "tools": [{ "function_declarations": [tool] }] }),
            ),
        ] {
            body["stream"] = stream.into();
            let mut replies = Vec::new();
            for rig in [&one, &one, &other] {
                let response = rig.post(path, &body).send().await.unwrap();
                replies.push(response.error_for_status().unwrap().text().await.unwrap());
            }
            assert!(
                replies.iter().all(|reply| *reply == replies[0]),
                "{replies:?}"
            );
        }
    }
}

/// Half of them send their whole history, and half only `previous_response_id`.
#[tokio::test]
async fn two_hundred_interleaved_dialogues_end_right_across_a_restart() {
    let dialogues = (0..200).map(|n| {
        format!(
            "[[dialogue]]
            id = 'd{n}'
            input = {{ regex = '^Order {n} for (?<who>.+)' }}
            turn = [
              {{ call = {{ tool = 'search' }} }},
              {{ after = 'search', call = {{ tool = 'poll' }} }},
              {{ after = 'poll', say = '{n} {{{{input.who}}}} {{{{results.search}}}} {{{{result}}}}' }},
            ]\n"
        )
    });
    let script = written(&dialogues.collect::<String>()).unwrap();
    let tools =
        json!([{ "type": "function", "name": "search" }, { "type": "function", "name": "poll" }]);
    let opening = |n| json!({ "model": AGENT, "tools": tools, "input": user(&format!("Order {n} for guest{n}")) });
    let mut requests: Vec<_> = (0..200).map(opening).collect();
    let mut mock = Mock::start(&script, Settings::default()).await.unwrap();
    let mut endings = Vec::new();
    // Each third starts a round later, so that the restart finds dialogues at every stage.
    for round in 0..5 {
        if round == 2 {
            mock.stop().await;
            mock = Mock::start(&script, Settings::default()).await.unwrap();
        }
        let (client, url) = (
            client().build().unwrap(),
            format!("{}/v1/responses", mock.url()),
        );
        let due = requests.iter_mut().enumerate();
        let due = due.filter(|(n, _)| (n % 3..n % 3 + 3).contains(&round));
        let steps = due.map(async |(n, request)| {
            let response = client.post(&url).json(request).send().await.unwrap();
            let reply: Value = response.error_for_status().unwrap().json().await.unwrap();
            let item = &reply["output"][0];
            let Some(tool) = item["name"].as_str() else {
                return Some((n, item["content"][0]["text"].clone()));
            };
            let output = format!("{tool}{n}");
            let result = json!({ "type": "function_call_output", "call_id": item["call_id"], "output": output });
            if n % 2 == 0 {
                request["input"].as_array_mut().unwrap().extend([item.clone(), result]);
            } else {
                request["input"] = json!([result]);
                request["previous_response_id"] = reply["id"].clone();
            }
            None
        });
        endings.extend(join_all(steps).await.into_iter().flatten());
    }
    assert_eq!(endings.len(), 200);
    for (n, text) in endings {
        assert_eq!(text, format!("{n} guest{n} search{n} poll{n}"));
    }
    assert_eq!(
        mock.control().unanswered(Mark::default()).await.unwrap(),
        []
    );
}

#[tokio::test]
async fn a_control_that_went_through_a_file_reloads_the_dialogues_and_a_forged_one_cannot() {
    let rig = Rig::new().await;
    let mut saved = serde_json::to_value(&rig.control).unwrap();
    let control: Control = serde_json::from_value(saved.clone()).unwrap();
    let script = written("[[dialogue]]\nid = 'new'\nturn = [{ say = 'See {{web.url}}' }]").unwrap();
    control
        .reload(&script, &Values::from_iter([("web.url", "here")]))
        .await
        .unwrap();
    assert_eq!(rig.ask(&[user("Hello")]).await, "See here");

    saved["token"] = "a guess".into();
    let forged: Control = serde_json::from_value(saved).unwrap();
    let refused = forged
        .reload(&studio(), &Values::default())
        .await
        .unwrap_err();
    assert!(refused.message.contains("token"), "{refused}");
    rig.mock.stop().await;
    assert!(control.mark().await.is_err());
}

#[tokio::test]
async fn the_log_counts_only_calls_since_the_mark_and_holds_no_text() {
    let rig = Rig::new().await;
    rig.ask(&[user("Hello")]).await;
    let mark = rig.control.mark().await.unwrap();
    assert!(waits(rig.control.finished("greeting", mark)).await);
    rig.ask(&[user(POSTER)]).await;
    rig.ask(&[
        user(POSTER),
        ran("analyze_visuals", json!({ "error": "private" })),
    ])
    .await;
    let calls = rig.control.next_calls(mark).await.unwrap();
    let origin = "role `agent`, model `e2e-mock-agent-1`, by Chat Completions";
    assert_eq!(
        calls.iter().map(ToString::to_string).collect::<Vec<_>>(),
        [
            format!(
                "dialogue \"poster\", turn 1, {origin}: the opening input → a call to `analyze_visuals`"
            ),
            format!(
                "dialogue \"poster\", turn 4, {origin}: an error from `analyze_visuals` → text (the end)"
            ),
        ]
    );
}

#[tokio::test]
async fn sabotage_changes_only_the_last_answer_and_keeps_it_within_the_apps_schema() {
    let rig = Rig::new().await;
    for dialogue in ["poster", "vision"] {
        rig.control.sabotage(dialogue, true).await.unwrap();
    }
    let history = [
        user(POSTER),
        ran("analyze_visuals", json!({ "summary": "a cat" })),
        ran("generate_image", json!({})),
    ];
    assert_eq!(
        rig.ask(&history[..2]).await,
        r#"generate_image{"prompt":"a cat"}"#
    );
    assert_eq!(rig.ask(&history).await, "Xqzv jxkq vzqx");
    let schema = json!({ "properties": {
        "summary": { "enum": ["a red bicycle", "a bus"] },
        "objects": { "maximum": 1 },
    } });
    let format = json!({ "type": "json_schema", "json_schema": { "schema": schema } });
    let body = json!({ "model": "e2e-mock-vision-1", "messages": user("Look"), "response_format": format });
    assert_eq!(rig.chat(body).await, r#"{"summary":"a bus","objects":0}"#);
    rig.control.sabotage("poster", false).await.unwrap();
    assert_eq!(rig.ask(&history).await, "Your poster is ready: a cat");
}

#[tokio::test]
async fn imagen_is_asked_for_predictions() {
    let body = json!({ "instances": [{ "prompt": "a cat" }], "parameters": { "sampleCount": 2 } });
    let rig = Rig::new().await;
    let (status, reply) = rig
        .json("/v1beta/models/e2e-mock-image-1:predict", body)
        .await;
    assert_eq!(status, 200);
    let second = &reply["predictions"][1]["bytesBase64Encoded"];
    assert!(second.as_str().unwrap().starts_with("iVBORw0KGgo"));
}
