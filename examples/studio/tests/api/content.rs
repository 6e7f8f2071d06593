//! Pages and files.

use reqwest::{Method, multipart::Part};
use serde_json::json;

use crate::studio::{Studio, assert_error};

#[tokio::test]
async fn a_file_keeps_any_name_and_comes_back_as_an_attachment() {
    let studio = Studio::signed_in().await;
    let files = format!("/projects/{}/files", studio.project().await);
    for (sent, name, header) in [
        ("图 @#%.txt", "图 @#%.txt", "%E5%9B%BE%20%40%23%25%2Etxt"),
        ("../a;b", "../a;b", "%2E%2E%2Fa%3Bb"),
        ("%22a%22", "\"a\"", "%22a%22"),
    ] {
        let part = Part::text("hello").file_name(sent);
        let (status, file) = studio.upload(&files, part).await;
        assert_eq!((status, &file["name"]), (201, &json!(name)));

        let path = format!("/files/{}", file["id"].as_str().unwrap());
        let response = studio.request(Method::GET, &path).send().await.unwrap();
        assert_eq!(
            response.headers()["content-disposition"],
            format!("attachment; filename*=UTF-8''{header}")
        );
        assert_eq!(response.text().await.unwrap(), "hello");
    }
}

#[tokio::test]
async fn an_upload_needs_a_file_of_at_most_ten_megabytes() {
    let studio = Studio::signed_in().await;
    let files = format!("/projects/{}/files", studio.project().await);
    assert_error(studio.upload(&files, Part::text("a")).await, 422, "invalid");
    let large = Part::bytes(vec![0; 10 << 20]).file_name("large");
    assert_error(studio.upload(&files, large).await, 413, "too_large");
}

#[tokio::test]
async fn a_stale_edit_and_a_missing_picture_change_nothing() {
    let studio = Studio::signed_in().await;
    studio.seed();
    let save = |blocks, revision: u32| {
        let edit = json!({ "title": "Welcome", "blocks": blocks, "revision": revision });
        studio.write(Method::PUT, "/pages/welcome", edit)
    };
    let (_, saved) = save(json!([{ "type": "text", "text": "First" }]), 0).await;
    assert_eq!(saved["saved_by"], "Admin");

    assert_error(save(json!([]), 0).await, 409, "conflict");
    let image = json!([{ "type": "image", "text": "A cat", "file_id": "none" }]);
    assert_error(save(image, 1).await, 422, "invalid");
    assert_eq!(studio.get("/pages/welcome").await.1, saved);
}

#[tokio::test]
async fn dictation_is_off_without_a_key() {
    let studio = Studio::signed_in().await;
    let recording = Part::text("…").file_name("speech.webm");
    let answer = studio.upload("/ai/transcriptions", recording).await;
    assert_error(answer, 503, "unavailable");
}
