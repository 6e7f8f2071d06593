//! The calls to OpenAI. The client reads `OPENAI_BASE_URL` and `OPENAI_API_KEY`.

use async_openai::{
    Client,
    config::OpenAIConfig,
    types::{
        audio::{AudioInput, CreateTranscriptionRequest},
        chat::{ChatCompletionResponseStream, CreateChatCompletionResponse},
        images::{Image, ImagesResponse},
    },
};
use axum::body::Bytes;
use base64::{Engine, prelude::BASE64_STANDARD};
use serde::Deserialize;
use serde_json::{Value, json};

use super::history::Message;
use crate::{Error, Result};

#[derive(clap::Args)]
pub(crate) struct ModelNames {
    /// Chats, and calls the tools
    #[arg(long, env = "STUDIO_AGENT_MODEL", default_value = "gpt-5-mini")]
    agent_model: String,
    /// Looks at pictures
    #[arg(long, env = "STUDIO_VISION_MODEL", default_value = "gpt-5-mini")]
    vision_model: String,
    /// Makes pictures
    #[arg(long, env = "STUDIO_IMAGE_MODEL", default_value = "gpt-image-1")]
    image_model: String,
    /// Turns speech into text
    #[arg(long, env = "STUDIO_SPEECH_MODEL", default_value = "whisper-1")]
    speech_model: String,
}

pub(crate) struct Models {
    names: ModelNames,
    /// Or why there is none.
    client: std::result::Result<Client<OpenAIConfig>, String>,
}

impl Models {
    /// Mock models are for tests alone: their canned answers must never end up among real data.
    pub(crate) fn new(names: ModelNames, is_under_test: bool) -> Self {
        let all = [
            &names.agent_model,
            &names.vision_model,
            &names.image_model,
            &names.speech_model,
        ];
        let mock = all.into_iter().find(|name| name.starts_with("e2e-mock-"));
        let client = if let Some(mock) = mock.filter(|_| !is_under_test) {
            Err(format!("{mock} needs test mode and the e2e database"))
        } else if std::env::var_os("OPENAI_API_KEY").is_none_or(|key| key.is_empty()) {
            Err("OPENAI_API_KEY is not set".into())
        } else {
            // It fails only if one is installed already.
            #[allow(deprecated, reason = "ring builds in seconds, with no more tools")]
            let _ = rustls::crypto::ring::default_provider().install_default();
            Ok(Client::new())
        };
        Self { names, client }
    }

    pub(crate) fn client(&self) -> Result<&Client<OpenAIConfig>> {
        let off = |why| Error::Unavailable(format!("The assistant is off: {why}."));
        self.client.as_ref().map_err(off)
    }

    pub(super) async fn agent(
        &self,
        messages: Vec<Message>,
        tools: Value,
    ) -> Result<ChatCompletionResponseStream> {
        let model = &self.names.agent_model;
        let request =
            json!({ "model": model, "messages": messages, "tools": tools, "stream": true });
        Ok(self.client()?.chat().create_stream_byot(request).await?)
    }

    pub(super) async fn look(&self, picture_url: &str, question: &str) -> Result<String> {
        #[derive(Deserialize)]
        struct Answer {
            summary: String,
        }
        let format =
            json!({ "name": "answer", "strict": true, "schema": object_with_text("summary") });
        let request = json!({
            "model": self.names.vision_model,
            "messages": [{ "role": "user", "content": [
                { "type": "text", "text": question },
                { "type": "image_url", "image_url": { "url": picture_url } },
            ] }],
            "response_format": { "type": "json_schema", "json_schema": format },
        });
        let reply: CreateChatCompletionResponse =
            self.client()?.chat().create_byot(request).await?;
        let text = reply.choices.into_iter().find_map(|it| it.message.content);
        let text = text.ok_or(Error::internal("the vision model gave no answer"))?;
        Ok(serde_json::from_str::<Answer>(&text)?.summary)
    }

    /// A PNG.
    pub(super) async fn draw(&self, prompt: &str) -> Result<Vec<u8>> {
        let request = json!({ "model": self.names.image_model, "prompt": prompt });
        let reply: ImagesResponse = self.client()?.images().generate_byot(request).await?;
        let Some(Image::B64Json { b64_json, .. }) = reply.data.first().map(AsRef::as_ref) else {
            return Err(Error::internal("the image model gave no picture"));
        };
        BASE64_STANDARD.decode(&**b64_json).map_err(Error::internal)
    }

    pub(crate) async fn transcribe(&self, file_name: String, audio: Bytes) -> Result<String> {
        let request = CreateTranscriptionRequest {
            model: self.names.speech_model.clone(),
            file: AudioInput::from_bytes(file_name, audio),
            ..Default::default()
        };
        let audio = self.client()?.audio();
        Ok(audio.transcription().create(request).await?.text)
    }
}

/// The JSON Schema of an object with this one field.
pub(super) fn object_with_text(field: &str) -> Value {
    json!({
        "type": "object",
        "properties": { field: { "type": "string" } },
        "required": [field],
        "additionalProperties": false,
    })
}
