//! The calls to OpenAI. The client reads `OPENAI_BASE_URL` and `OPENAI_API_KEY`.

use async_openai::{
    Client,
    config::OpenAIConfig,
    types::audio::{AudioInput, AudioResponseFormat, CreateTranscriptionRequest},
};
use axum::body::Bytes;

use crate::{Error, Result};

#[derive(clap::Args)]
pub(crate) struct ModelNames {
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
    pub(crate) fn new(names: ModelNames) -> Self {
        let client = if std::env::var_os("OPENAI_API_KEY").is_none_or(|key| key.is_empty()) {
            Err("OPENAI_API_KEY is not set".into())
        } else {
            // It fails only if one is installed already.
            #[allow(
                deprecated,
                reason = "ring builds in seconds, with no more tools"
            )]
            let _ = rustls::crypto::ring::default_provider().install_default();
            Ok(Client::new())
        };
        Self { names, client }
    }

    pub(crate) fn client(&self) -> Result<&Client<OpenAIConfig>> {
        let off = |why| Error::Unavailable(format!("The assistant is off: {why}."));
        self.client.as_ref().map_err(off)
    }

    pub(crate) async fn transcribe(&self, file_name: String, audio: Bytes) -> Result<String> {
        let request = CreateTranscriptionRequest {
            model: self.names.speech_model.clone(),
            file: AudioInput::from_bytes(file_name, audio),
            response_format: Some(AudioResponseFormat::Text),
            ..Default::default()
        };
        let audio = self.client()?.audio();
        let text = audio.transcription().create_raw(request).await?;
        Ok(String::from_utf8_lossy(&text).trim().to_owned())
    }
}
