//! A running Studio on a database of its own.

use std::{
    ffi::OsString,
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Stdio},
};

use reqwest::{
    Client, Method, RequestBuilder,
    multipart::{Form, Part},
};
use serde_json::{Value, json};
use tempfile::TempDir;

pub(crate) const PASSWORD: &str = "the admin's password";

pub(crate) struct Studio {
    server: Child,
    folder: TempDir,
    url: String,
    client: Client,
    pub(crate) csrf_token: String,
}

fn command(folder: &TempDir) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_studio"));
    command
        .env("STUDIO_DATABASE", folder.path().join("scratch/studio.db"))
        .env("ADMIN_PASSWORD", PASSWORD)
        .env("EDITOR_PASSWORD", "the editor's password")
        .env_remove("OPENAI_API_KEY")
        .stdout(Stdio::piped());
    command
}

impl Studio {
    pub(crate) fn start(test_mode: &str) -> Self {
        Self::start_with(test_mode, |_| Vec::new())
    }

    /// With more variables, which may name the test's folder.
    pub(crate) fn start_with(
        test_mode: &str,
        env: impl Fn(&Path) -> Vec<(&str, OsString)>,
    ) -> Self {
        let folder = TempDir::new().unwrap();
        let mut server = command(&folder)
            .envs(env(folder.path()))
            .args(["--test-mode", test_mode, "serve", "--port", "0"])
            .spawn()
            .unwrap();
        let mut log = BufReader::new(server.stdout.take().unwrap()).lines();
        let url = log.next().unwrap().unwrap().replace("Studio is at ", "");
        std::thread::spawn(|| log.count());
        // Only the first test to get here installs it.
        #[allow(deprecated, reason = "reqwest needs a provider, but no test uses TLS")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let client = Client::builder()
            .no_proxy()
            .cookie_store(true)
            .build()
            .unwrap();
        Self {
            server,
            folder,
            url,
            client,
            csrf_token: String::new(),
        }
    }

    pub(crate) async fn signed_in() -> Self {
        Self::start("mock").sign_in().await
    }

    pub(crate) async fn sign_in(mut self) -> Self {
        let response = self.login(PASSWORD).send().await.unwrap();
        let csrf = response
            .cookies()
            .find(|cookie| cookie.name() == "csrf_token");
        self.csrf_token = csrf.unwrap().value().to_owned();
        self
    }

    /// Another `studio` on the same database.
    pub(crate) fn command(&self) -> Command {
        command(&self.folder)
    }

    pub(crate) fn seed(&self) {
        let output = self.command().arg("seed").output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }

    pub(crate) fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.client
            .request(method, format!("{}/api{path}", self.url))
    }

    pub(crate) fn login(&self, password: &str) -> RequestBuilder {
        let credentials = json!({ "email": "admin@example.com", "password": password });
        self.request(Method::POST, "/auth/login").json(&credentials)
    }

    pub(crate) async fn get(&self, path: &str) -> (u16, Value) {
        send(self.request(Method::GET, path)).await
    }

    /// The id of a new project.
    pub(crate) async fn project(&self) -> String {
        let title = json!({ "title": "Notes" });
        let (_, project) = self.write(Method::POST, "/projects", title).await;
        project["id"].as_str().unwrap().to_owned()
    }

    pub(crate) async fn upload(&self, path: &str, file: Part) -> (u16, Value) {
        let form = Form::new().percent_encode_noop().part("file", file);
        let request = self.request(Method::POST, path).multipart(form);
        send(request.header("X-CSRF-Token", &self.csrf_token)).await
    }

    pub(crate) async fn write(&self, method: Method, path: &str, body: Value) -> (u16, Value) {
        let request = self.request(method, path).json(&body);
        send(request.header("X-CSRF-Token", &self.csrf_token)).await
    }
}

impl Drop for Studio {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

pub(crate) async fn send(request: RequestBuilder) -> (u16, Value) {
    let response = request.send().await.unwrap();
    (
        response.status().as_u16(),
        response.json().await.unwrap_or_default(),
    )
}

#[track_caller]
pub(crate) fn assert_error((status, body): (u16, Value), expected: u16, code: &str) {
    assert_eq!((status, &body["code"]), (expected, &json!(code)), "{body}");
    assert!(body["message"].is_string());
}
