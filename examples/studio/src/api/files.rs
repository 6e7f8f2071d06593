//! Uploading and downloading files.

use axum::{
    Json,
    body::Bytes,
    extract::{Multipart, Path, State, multipart::MultipartRejection},
    http::{StatusCode, header},
    response::IntoResponse,
};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::{
    App, Error, Result,
    store::files::{self, File},
};

pub(super) type Form = std::result::Result<Multipart, MultipartRejection>;

pub(super) struct Upload {
    pub(super) name: String,
    media_type: String,
    pub(super) content: Bytes,
}

impl Upload {
    /// The form's `file` field.
    pub(super) async fn read(form: Form) -> Result<Self> {
        let mut form = form?;
        while let Some(field) = form.next_field().await? {
            if let (Some("file"), Some(name)) = (field.name(), field.file_name())
                && !name.is_empty()
            {
                let media_type = field.content_type().unwrap_or("application/octet-stream");
                return Ok(Self {
                    // This is how browsers send a quotation mark.
                    name: name.replace("%22", "\""),
                    media_type: media_type.to_owned(),
                    content: field.bytes().await?,
                });
            }
        }
        Err(Error::Invalid("Send a file in the field `file`.".into()))
    }
}

pub(super) async fn upload(
    State(app): State<App>,
    Path(project_id): Path<String>,
    form: Form,
) -> Result<(StatusCode, Json<File>)> {
    let Upload {
        name,
        media_type,
        content,
    } = Upload::read(form).await?;
    let file = files::add(&app.db(), &project_id, &name, &media_type, &content)?;
    Ok((StatusCode::CREATED, Json(file)))
}

/// Always an attachment, so that uploaded HTML or SVG never runs as one of Studio's pages.
pub(super) async fn download(
    State(app): State<App>,
    Path(id): Path<String>,
) -> Result<impl IntoResponse> {
    let (file, content) = files::with_content(&app.db(), &id)?;
    let name = utf8_percent_encode(&file.name, NON_ALPHANUMERIC);
    let attachment = format!("attachment; filename*=UTF-8''{name}");
    let headers = [
        (header::CONTENT_TYPE, file.media_type),
        (header::CONTENT_DISPOSITION, attachment),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff".into()),
    ];
    Ok((headers, content))
}
