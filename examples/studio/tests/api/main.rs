//! Studio's API, called over HTTP on the real binary.

mod content;
mod exports;
mod import;
mod studio;

use reqwest::Method;
use serde_json::json;

use crate::studio::{PASSWORD, Studio, assert_error, send};

const READINESS: &str = "/testing/e2e-readiness";

#[tokio::test]
async fn readiness_is_404_outside_test_mode() {
    assert_error(Studio::start("off").get(READINESS).await, 404, "not_found");
}

#[tokio::test]
async fn a_mock_model_is_refused_outside_test_mode_and_outside_the_e2e_database() {
    for (test_mode, database) in [("off", "e2e/studio.db"), ("mock", "dev/studio.db")] {
        let studio = Studio::start_with(test_mode, |folder| {
            vec![
                ("STUDIO_DATABASE", folder.join(database).into()),
                ("STUDIO_VISION_MODEL", "e2e-mock-vision-1".into()),
            ]
        });
        let studio = studio.sign_in().await;
        let runs = format!("/projects/{}/runs", studio.project().await);
        let (status, error) = studio
            .write(Method::POST, &runs, json!({ "input": "Hello" }))
            .await;
        assert_eq!(status, 503);
        assert_eq!(
            error["message"],
            "The assistant is off: e2e-mock-vision-1 needs test mode and the e2e database."
        );
    }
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
            "build_worker_ready": false,
            "active_e2e_projects": 0,
        })
    };
    assert_eq!(studio.get(READINESS).await.1, readiness(None, false));

    studio.seed();
    assert_eq!(studio.get(READINESS).await.1, readiness(Some(1), true));
    let seeded = studio.get("/projects").await;

    let emptied = json!({ "title": "Welcome", "blocks": [], "revision": 0 });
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
    assert_eq!(document, include_str!("../../openapi.yaml"));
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
