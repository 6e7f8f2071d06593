//! Errors in each provider's shape, so that its SDK raises the exception that the app expects.

use hyper::StatusCode;
use serde_json::json;

use super::Provider;
use crate::http::Page;
use crate::script::Fail;

pub(crate) fn error_page(provider: Provider, status: StatusCode, message: &str) -> Page {
    let (kind, google) = match status.as_u16() {
        401 => ("authentication_error", "UNAUTHENTICATED"),
        403 => ("permission_error", "PERMISSION_DENIED"),
        404 => ("not_found_error", "NOT_FOUND"),
        429 => ("rate_limit_error", "RESOURCE_EXHAUSTED"),
        503 | 529 => ("overloaded_error", "UNAVAILABLE"),
        500.. => ("api_error", "INTERNAL"),
        _ => ("invalid_request_error", "INVALID_ARGUMENT"),
    };
    let body = match provider {
        Provider::OpenAi => {
            json!({ "error": { "message": message, "type": kind, "param": null, "code": null } })
        }
        Provider::Anthropic => {
            json!({ "type": "error", "error": { "type": kind, "message": message } })
        }
        Provider::Gemini => {
            json!({ "error": { "code": status.as_u16(), "message": message, "status": google } })
        }
    };
    Page {
        status,
        ..Page::json(&body)
    }
}

/// A scripted failure. A retry would fail alike, so by default SDKs are told not to wait before theirs.
pub(crate) fn failure_page(provider: Provider, fail: &Fail) -> Page {
    let status = StatusCode::from_u16(fail.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
    let message = fail.message.as_deref().or(status.canonical_reason());
    let wait = fail.retry_after.map_or(1, |wait| wait.0.as_millis() as u64);
    let mut page = error_page(provider, status, message.unwrap_or("Overloaded"));
    page.headers = vec![("retry-after-ms", wait), ("retry-after", wait / 1000)];
    page
}
