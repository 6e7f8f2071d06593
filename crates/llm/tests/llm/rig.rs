//! A project with a running mock, and a plain Chat Completions client.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use greenroom_core::{Diagnostic, Source, Values};
use greenroom_llm::{Config, Control, Mark, Mock, Script, Settings};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::process::Command;

pub(crate) const AGENT: &str = "e2e-mock-agent-1";
pub(crate) const ROLES: &str = r#"
[roles]
agent = "e2e-mock-agent-*"
vision = "e2e-mock-vision-*"
image = ["e2e-mock-image-*", "gemini-mock-image-*"]
audio = ["e2e-mock-audio-*", "e2e-mock-embedding-*"]
"#;

pub(crate) struct Rig {
    pub mock: Mock,
    pub control: Control,
    pub client: reqwest::Client,
    _private: TempDir,
}

pub(crate) fn here() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/llm")
}

pub(crate) fn load(root: &Path, config: &str) -> Result<Script, Vec<Diagnostic>> {
    let source = Source::new("greenroom.toml", config);
    let config: Config = greenroom_core::toml::parse(&source)?;
    Script::load(root, &config, &source)
}

pub(crate) fn written(dialogues: &str) -> Result<Script, Vec<Diagnostic>> {
    let root = tempfile::tempdir().unwrap();
    std::fs::create_dir(root.path().join("dialogues")).unwrap();
    std::fs::write(root.path().join("dialogues/a.toml"), dialogues).unwrap();
    load(root.path(), ROLES)
}

/// The dialogues beside these tests.
pub(crate) fn studio() -> Script {
    load(&here(), ROLES).unwrap()
}

#[allow(deprecated, reason = "the product uses ring too")]
pub(crate) fn client() -> reqwest::ClientBuilder {
    _ = rustls::crypto::ring::default_provider().install_default();
    reqwest::Client::builder().no_proxy().tls_certs_only([])
}

/// Fails the test where it would otherwise hang.
pub(crate) async fn soon<T>(future: impl Future<Output = T>) -> T {
    let outcome = tokio::time::timeout(Duration::from_secs(60), future).await;
    outcome.expect("it never happened")
}

/// Whether `future` still waits after a moment. A slow machine can only make this true.
pub(crate) async fn waits<T>(future: impl Future<Output = T>) -> bool {
    tokio::time::timeout(Duration::from_millis(150), future)
        .await
        .is_err()
}

impl Rig {
    pub(crate) async fn new() -> Self {
        Self::start(&studio(), &[]).await
    }

    pub(crate) async fn with(dialogues: &str) -> Self {
        Self::start(&written(dialogues).unwrap(), &[]).await
    }

    pub(crate) async fn start(script: &Script, env: &[(&str, &str)]) -> Self {
        let private = TempDir::with_prefix("a \"private\" folder").unwrap();
        let settings = Settings {
            port: None,
            values: Values::from_iter([("env.SHOP", "Acme (EU)")]),
            private: private.path().to_owned(),
            env: BTreeMap::from_iter(env.iter().map(|&(name, value)| (name.into(), value.into()))),
            fuse: true,
        };
        let mock = Mock::start(script, settings).await.unwrap();
        Self {
            control: mock.control(),
            mock,
            client: client().build().unwrap(),
            _private: private,
        }
    }

    pub(crate) fn post(&self, path: &str, body: &Value) -> reqwest::RequestBuilder {
        self.client
            .post(format!("{}{path}", self.mock.url()))
            .json(body)
    }

    pub(crate) async fn json(&self, path: &str, body: Value) -> (u16, Value) {
        let response = self.post(path, &body).send().await.unwrap();
        (response.status().as_u16(), response.json().await.unwrap())
    }

    /// The reply's text or its calls, or `400` and the error.
    pub(crate) async fn chat(&self, body: Value) -> String {
        let (status, reply) = self.json("/v1/chat/completions", body).await;
        let message = &reply["choices"][0]["message"];
        match (
            reply["error"]["message"].as_str(),
            message["tool_calls"].as_array(),
        ) {
            (Some(error), _) => format!("{status} {error}"),
            (_, Some(calls)) => {
                let text = |call: &Value, key| call["function"][key].as_str().unwrap().to_owned();
                let calls = calls
                    .iter()
                    .map(|call| text(call, "name") + &text(call, "arguments"));
                calls.collect::<Vec<_>>().join(" ")
            }
            _ => message["content"].as_str().unwrap().to_owned(),
        }
    }

    pub(crate) async fn ask(&self, history: &[Vec<Value>]) -> String {
        self.chat(request(history)).await
    }

    pub(crate) async fn problems(&self) -> Vec<String> {
        let problems = self.control.problems_since(Mark::default()).await.unwrap();
        problems
            .into_iter()
            .map(|problem| problem.message)
            .collect()
    }

    /// Runs a program as a service would be run, and gives its output.
    pub(crate) async fn run(&self, program: &str, arguments: &[&str]) -> String {
        let program = match program {
            "python" => here().join("../../../../.venv/bin/python"),
            other => other.into(),
        };
        let mut command = Command::new(program);
        command
            .args(arguments)
            .current_dir(here())
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .envs(self.mock.variables());
        let output = command.kill_on_drop(true).output().await;
        let output = output.expect("scripts/test installs Node and the Python packages");
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(output.status.success(), "{text}");
        text
    }
}

/// With every tool that the tests use on offer.
pub(crate) fn request(history: &[Vec<Value>]) -> Value {
    let tools = [
        "analyze_visuals",
        "generate_image",
        "weather",
        "hotel",
        "search",
        "poll",
    ];
    let tools = tools.map(|name| json!({ "type": "function", "function": { "name": name } }));
    json!({ "model": AGENT, "messages": history.concat(), "tools": tools })
}

pub(crate) fn system(text: &str) -> Vec<Value> {
    vec![json!({ "role": "system", "content": text })]
}

pub(crate) fn user(text: &str) -> Vec<Value> {
    vec![json!({ "role": "user", "content": text })]
}

pub(crate) fn said(text: &str) -> Vec<Value> {
    vec![json!({ "role": "assistant", "content": text })]
}

/// A call and its result, under an id that the app made up.
pub(crate) fn ran(tool: &str, result: Value) -> Vec<Value> {
    let call = json!({ "id": "own-id", "type": "function", "function": { "name": tool, "arguments": "{}" } });
    vec![
        json!({ "role": "assistant", "tool_calls": [call] }),
        json!({ "role": "tool", "tool_call_id": "own-id", "content": result.to_string() }),
    ]
}
