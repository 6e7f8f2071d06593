//! Importing pages, by both routes.

use std::io::Write;

use reqwest::Method;
use serde_json::{Value, json};

use crate::studio::{Studio, send};

/// The code and message of the refusal, if the API refuses. The command has to agree, on a project of its own.
async fn import(studio: &Studio, projects: [&str; 2], json: &str) -> Option<String> {
    let request = studio.request(Method::POST, &format!("/projects/{}/imports", projects[0]));
    let request = request.header("X-CSRF-Token", &studio.csrf_token);
    let (status, body) = send(request.body(json.to_owned())).await;
    let text = |key: &str| body[key].as_str().unwrap().to_owned();
    let refusal = (status != 201).then(|| format!("{}: {}", text("code"), text("message")));

    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(json.as_bytes()).unwrap();
    let mut command = studio.command();
    let output = command.args(["import", projects[1]]).arg(file.path());
    let output = output.output().unwrap();
    assert_eq!(output.status.success(), refusal.is_none());
    let expected = refusal.as_ref().map(|why| format!("error: {why}\n"));
    assert_eq!(
        String::from_utf8_lossy(&output.stderr),
        expected.unwrap_or_default()
    );
    refusal
}

async fn titles(studio: &Studio, project: &str) -> Value {
    let (_, project) = studio.get(&format!("/projects/{project}")).await;
    let pages = project["pages"].as_array().unwrap();
    pages.iter().map(|page| page["title"].clone()).collect()
}

#[tokio::test]
async fn pages_arrive_in_order_and_only_once() {
    let studio = Studio::signed_in().await;
    let projects = [&*studio.project().await, &*studio.project().await];
    let file = include_str!("../../fixtures/pages.json");
    let from_windows = format!("\u{feff}{}", file.replace('\n', "\r\n"));
    assert_eq!(import(&studio, projects, &from_windows).await, None);
    let again = import(&studio, projects, file).await.unwrap();
    assert_eq!(again, "conflict: Page 1: “Programme” is taken.");
    for project in projects {
        assert_eq!(titles(&studio, project).await, json!(["Programme", "交通"]));
    }
}

#[tokio::test]
async fn a_refusal_has_its_class_and_stores_nothing() {
    let studio = Studio::signed_in().await;
    studio.seed();
    let projects = [&*studio.project().await, &*studio.project().await];
    let after_a_good_page = |page| json!({ "pages": [{ "title": "Good" }, page] }).to_string();
    let blocks = vec![json!({ "type": "text", "text": "" }); 201];
    for (json, expected) in [
        ("{".into(), "malformed: "),
        (after_a_good_page(json!({ "name": "A" })), "invalid: "),
        (
            after_a_good_page(json!({ "title": " " })),
            "invalid: Page 2",
        ),
        (
            after_a_good_page(json!({ "title": "Good " })),
            "conflict: Page 2",
        ),
        (
            after_a_good_page(json!({ "title": "A", "blocks": blocks })),
            "too_large: Page 2",
        ),
        (json!({ "pages": [] }).to_string(), "invalid: "),
        (
            json!({ "pages": vec![json!({ "title": "A" }); 51] }).to_string(),
            "too_large: ",
        ),
        (" ".repeat((1 << 20) + 1), "too_large: "),
    ] {
        let refusal = import(&studio, projects, &json).await.unwrap();
        assert!(refusal.starts_with(expected), "{refusal}");
    }
    for project in projects {
        assert_eq!(titles(&studio, project).await, json!([]));
    }

    let good = after_a_good_page(json!({ "title": "Also good" }));
    for (project, expected) in [("none", "not_found: "), ("winter-fair", "conflict: ")] {
        let refusal = import(&studio, [project; 2], &good).await.unwrap();
        assert!(refusal.starts_with(expected), "{refusal}");
    }
}
