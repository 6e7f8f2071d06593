//! Studio's API, called over HTTP on the real binary.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
};

use reqwest::{Client, Method, RequestBuilder};
use serde_json::{Value, json};
use tempfile::TempDir;

const PASSWORD: &str = "the admin's password";
const READINESS: &str = "/testing/e2e-readiness";

struct Studio {
    server: Child,
    folder: TempDir,
    url: String,
    client: Client,
    csrf_token: String,
}

fn command(folder: &TempDir) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_studio"));
    command
        .env("STUDIO_DATABASE", folder.path().join("scratch/studio.db"))
        .env("ADMIN_PASSWORD", PASSWORD)
        .env("EDITOR_PASSWORD", "the editor's password")
        .stdout(Stdio::piped());
    command
}

impl Studio {
    fn start(test_mode: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let mut server = command(&folder)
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

    async fn signed_in() -> Self {
        let mut studio = Self::start("mock");
        let response = studio.login(PASSWORD).send().await.unwrap();
        let csrf = response
            .cookies()
            .find(|cookie| cookie.name() == "csrf_token");
        studio.csrf_token = csrf.unwrap().value().to_owned();
        studio
    }

    fn seed(&self) {
        let output = command(&self.folder).arg("seed").output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.client
            .request(method, format!("{}/api{path}", self.url))
    }

    fn login(&self, password: &str) -> RequestBuilder {
        let credentials = json!({ "email": "admin@example.com", "password": password });
        self.request(Method::POST, "/auth/login").json(&credentials)
    }

    async fn get(&self, path: &str) -> (u16, Value) {
        send(self.request(Method::GET, path)).await
    }

    async fn write(&self, method: Method, path: &str, body: Value) -> (u16, Value) {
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

async fn send(request: RequestBuilder) -> (u16, Value) {
    let response = request.send().await.unwrap();
    (
        response.status().as_u16(),
        response.json().await.unwrap_or_default(),
    )
}

#[track_caller]
fn assert_error((status, body): (u16, Value), expected: u16, code: &str) {
    assert_eq!((status, &body["code"]), (expected, &json!(code)), "{body}");
    assert!(body["message"].is_string());
}

#[tokio::test]
async fn readiness_is_404_outside_test_mode() {
    assert_error(Studio::start("off").get(READINESS).await, 404, "not_found");
}

#[tokio::test]
async fn readiness_describes_the_database_in_use() {
    let studio = Studio::signed_in().await;
    let readiness = |version: Option<u32>, ready: bool| {
        json!({
            "test_mode": "mock",
            "database_profile": "scratch",
            "seed_version": version,
            "smoke_data_ready": ready,
            "active_e2e_projects": 0,
        })
    };
    assert_eq!(studio.get(READINESS).await.1, readiness(None, false));

    studio.seed();
    assert_eq!(studio.get(READINESS).await.1, readiness(Some(1), true));
    let seeded = studio.get("/projects").await;

    let emptied = json!({ "title": "Welcome", "blocks": [] });
    studio.write(Method::PUT, "/pages/welcome", emptied).await;
    assert_eq!(studio.get(READINESS).await.1, readiness(Some(1), false));

    studio.seed();
    assert_eq!(studio.get("/projects").await, seeded);
}

#[tokio::test]
async fn readiness_counts_test_projects_until_they_are_archived() {
    let studio = Studio::signed_in().await;
    let create = |title| studio.write(Method::POST, "/projects", json!({ "title": title }));
    create("Not E2E").await;
    let (_, project) = create("E2E project 1").await;
    assert_eq!(studio.get(READINESS).await.1["active_e2e_projects"], 1);

    let path = format!("/projects/{}", project["id"].as_str().unwrap());
    studio.write(Method::DELETE, &path, json!({})).await;
    assert_eq!(studio.get(READINESS).await.1["active_e2e_projects"], 0);
}

#[tokio::test]
async fn the_openapi_document_needs_no_session() {
    let studio = Studio::start("off");
    let response = studio.request(Method::GET, "/openapi.yaml").send().await;
    let document = response.unwrap().text().await.unwrap();
    assert_eq!(document, include_str!("../openapi.yaml"));
}

#[tokio::test]
async fn only_the_right_password_starts_a_session_and_signing_out_ends_it() {
    let mut studio = Studio::start("mock");
    assert_error(
        send(studio.login("the editor's password")).await,
        401,
        "wrong_credentials",
    );
    assert_error(studio.get("/auth/me").await, 401, "signed_out");

    let response = studio.login(PASSWORD).send().await.unwrap();
    let cookie = |name| {
        response
            .cookies()
            .find(|cookie| cookie.name() == name)
            .unwrap()
    };
    assert!(cookie("session").http_only());
    assert_eq!(studio.get("/auth/me").await.1["name"], "Admin");

    studio.csrf_token = cookie("csrf_token").value().to_owned();
    studio.write(Method::POST, "/auth/logout", json!({})).await;
    let old_session = format!("session={}", cookie("session").value());
    let request = studio
        .request(Method::GET, "/auth/me")
        .header("Cookie", old_session);
    assert_error(send(request).await, 401, "signed_out");
}

#[tokio::test]
async fn a_write_needs_the_csrf_token() {
    let studio = Studio::signed_in().await;
    let project = json!({ "title": "Notes" });
    let create = || studio.request(Method::POST, "/projects").json(&project);
    assert_error(send(create()).await, 403, "csrf");
    assert_error(
        send(create().header("X-CSRF-Token", "stale")).await,
        403,
        "csrf",
    );
    assert_eq!(studio.get("/projects").await.1, json!([]));
    assert_eq!(
        studio.write(Method::POST, "/projects", project).await.0,
        201
    );
}

#[tokio::test]
async fn bad_input_is_422_and_a_missing_thing_is_404() {
    let studio = Studio::signed_in().await;
    for body in [json!({ "title": " " }), json!({ "name": "Notes" })] {
        assert_error(
            studio.write(Method::POST, "/projects", body).await,
            422,
            "invalid",
        );
    }
    let page = json!({ "title": "Notes" });
    assert_error(
        studio
            .write(Method::POST, "/projects/none/pages", page)
            .await,
        404,
        "not_found",
    );
    assert_error(studio.get("/no-such-route").await, 404, "not_found");
}
