//! `greenroom llm`: the mock by itself.

use std::io::{Read, Write};
use std::net::TcpStream;

use greenroom_testkit::{Project, Running, Signal, eventually};
use serde_json::{Value, json};

use crate::MISS;

/// With its port.
fn start(project: &Project) -> (Running, u16) {
    let running = project.start(["llm"]);
    eventually("it listens", || running.printed().contains("BASE_URL"));
    let printed = running.printed();
    let (_, port) = printed
        .lines()
        .next()
        .unwrap()
        .split_once("127.0.0.1:")
        .unwrap();
    let port = port.parse().unwrap();
    (running, port)
}

/// The body of the reply, by the Responses API.
fn respond(port: u16, request: &Value) -> Value {
    let mut socket = TcpStream::connect(("127.0.0.1", port)).unwrap();
    let body = request.to_string();
    let head = format!(
        "POST /v1/responses HTTP/1.0\r\nContent-Length: {}",
        body.len()
    );
    write!(socket, "{head}\r\n\r\n{body}").unwrap();
    let mut reply = String::new();
    socket.read_to_string(&mut reply).unwrap();
    serde_json::from_str(reply.split_once("\r\n\r\n").unwrap().1).unwrap()
}

#[test]
fn it_needs_only_its_table_and_outlives_a_miss() {
    let project = Project::new()
        .config("[llm]")
        .copy("crates/greenroom/tests/models/app/dialogues", "dialogues");
    let (running, port) = start(&project);
    let ask = |text| respond(port, &json!({ "model": "any", "input": text }));
    assert!(ask("Something private")["error"].to_string().contains(MISS));
    assert_eq!(
        ask("Say hello")["output"][0]["content"][0]["text"],
        "Hello there"
    );
    eventually("it tells of both", || {
        running.printed().contains("(the end)")
    });

    let port = port.to_string();
    project.run(["llm", "--port", &port]).exits(3).says(&port);
    running.signal(Signal::TERM);
    running.wait().exits(143).says(MISS).does_not_say("private");
    project
        .config("")
        .run(["llm"])
        .exits(2)
        .says("no [llm] table");
}

/// No request repeats its history, so all that survives the kill is in the ids that the app holds.
#[test]
fn two_hundred_interleaved_dialogues_end_right_though_it_is_killed_half_way() {
    let project = Project::new().config("[llm]").file(
        "dialogues/orders.toml",
        r#"
        [[dialogue]]
        id = "order"
        input = { regex = '^Order (?<number>\d+)$' }
        turn = [
          { call = { tool = "find" } },
          { after = "find", call = { tool = "pay" } },
          { after = "pay", say = "{{input.number}}: {{results.find}}, {{result}}" },
        ]
        "#,
    );
    let tools = ["find", "pay"].map(|name| json!({ "type": "function", "name": name }));
    let opening = |n| json!({ "model": "any", "tools": tools, "input": format!("Order {n}") });
    let mut requests: Vec<_> = (0..200).map(opening).collect();
    let (mut _mock, mut port) = start(&project);
    for round in 0..5 {
        if round == 2 {
            (_mock, port) = start(&project);
        }
        std::thread::scope(|threads| {
            // Each third starts a round later, so that the kill finds dialogues at every stage.
            for (n, request) in requests.iter_mut().enumerate() {
                match usize::checked_sub(round, n % 3) {
                    Some(0 | 1) => _ = threads.spawn(move || run_a_tool(port, n, request)),
                    Some(2) => {
                        let text = &respond(port, request)["output"][0]["content"][0]["text"];
                        assert_eq!(*text, format!("{n}: find {n}, pay {n}"));
                    }
                    _ => {}
                }
            }
        });
    }
}

/// Sends the request, and makes it the one that brings the tool's result.
fn run_a_tool(port: u16, n: usize, request: &mut Value) {
    let reply = respond(port, request);
    let call = &reply["output"][0];
    let output = format!("{} {n}", call["name"].as_str().unwrap());
    request["previous_response_id"] = reply["id"].clone();
    request["input"] =
        json!([{ "type": "function_call_output", "call_id": call["call_id"], "output": output }]);
}
