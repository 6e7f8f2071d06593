//! The build worker.

use std::{
    io::{BufRead, BufReader},
    process::Child,
};

use reqwest::Method;
use serde_json::json;

use crate::{
    READINESS,
    studio::{Studio, assert_error},
};

struct Worker(Child);

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[tokio::test]
async fn exports_are_built_while_a_worker_lives_and_keep_text_as_text() {
    let studio = Studio::signed_in().await;
    let project = format!("/projects/{}", studio.project().await);
    let block = json!({ "type": "text", "text": "<b> & co", "style": "bold" });
    let page = json!({ "title": "<i>", "blocks": [block] });
    let (pages, exports) = (format!("{project}/pages"), format!("{project}/exports"));
    studio.write(Method::POST, &pages, page).await;
    let export = || studio.write(Method::POST, &exports, json!({}));
    assert_error(export().await, 503, "unavailable");

    let mut worker = Worker(studio.command().arg("worker").spawn().unwrap());
    let mut log = BufReader::new(worker.0.stdout.take().unwrap()).lines();
    log.next().unwrap().unwrap();
    assert_eq!(studio.get(READINESS).await.1["build_worker_ready"], true);
    assert_eq!(export().await.0, 202);
    log.next().unwrap().unwrap();

    let file = &studio.get(&project).await.1["files"][0];
    assert_eq!(file["name"], "Notes.html");
    let path = format!("/files/{}", file["id"].as_str().unwrap());
    let response = studio.request(Method::GET, &path).send().await.unwrap();
    let html = response.text().await.unwrap();
    assert!(html.contains("<h1>&lt;i></h1><p><strong>&lt;b> &amp; co</strong></p>"));

    drop(worker);
    assert_eq!(studio.get(READINESS).await.1["build_worker_ready"], false);
}
