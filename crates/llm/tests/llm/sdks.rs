//! The providers' own SDKs, and frameworks on top of them, told of the mock only by its variables.

use greenroom_llm::Mark;

use crate::rig::Rig;

/// Each suite makes one kind of call that has no dialogue. Nothing else may have gone wrong behind its back.
async fn passes(program: &str, arguments: &[&str]) {
    let rig = Rig::new().await;
    rig.run(program, arguments).await;
    let mut problems = rig.problems().await;
    problems.dedup();
    assert_eq!(problems, ["no dialogue matches this model call"]);
    assert_eq!(rig.control.unanswered(Mark::default()).await.unwrap(), []);
}

async fn pytest(file: &str) {
    passes(
        "python",
        &[
            "-m",
            "pytest",
            "-q",
            "--tb=short",
            "-p",
            "no:cacheprovider",
            file,
        ],
    )
    .await;
}

#[tokio::test]
async fn openai() {
    pytest("sdks/test_openai.py").await;
}

#[tokio::test]
async fn anthropic() {
    pytest("sdks/test_anthropic.py").await;
}

#[tokio::test]
async fn google_genai() {
    pytest("sdks/test_google_genai.py").await;
}

#[tokio::test]
async fn pydantic_ai() {
    pytest("sdks/test_pydantic_ai.py").await;
}

#[tokio::test]
async fn ai_sdk() {
    passes("node", &["sdks/ai-sdk.js"]).await;
}
