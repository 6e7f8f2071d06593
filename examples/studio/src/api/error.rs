//! What can go wrong in a request, and the `{code, message}` that says so.

use axum::{
    Json,
    extract::rejection::{JsonRejection, QueryRejection},
    http::StatusCode,
    response::{IntoResponse, Response},
};
use serde_json::json;

pub(super) type Result<T> = std::result::Result<T, Error>;

/// A JSON body. Handlers open it with `?`, so that a bad one is answered like any other error.
pub(super) type Body<T> = std::result::Result<Json<T>, JsonRejection>;

pub(super) enum Error {
    SignedOut,
    WrongCredentials,
    Csrf,
    NotFound,
    MethodNotAllowed,
    Invalid(String),
    Internal(String),
}

impl Error {
    pub(super) fn internal(cause: impl ToString) -> Self {
        Self::Internal(cause.to_string())
    }
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        use StatusCode as Status;
        let (status, code, message) = match &self {
            Self::SignedOut => (Status::UNAUTHORIZED, "signed_out", "Sign in first."),
            Self::WrongCredentials => (
                Status::UNAUTHORIZED,
                "wrong_credentials",
                "Wrong email or password.",
            ),
            Self::Csrf => (
                Status::FORBIDDEN,
                "csrf",
                "Send the csrf_token cookie's value in X-CSRF-Token.",
            ),
            Self::NotFound => (
                Status::NOT_FOUND,
                "not_found",
                "There is nothing at this address.",
            ),
            Self::MethodNotAllowed => (
                Status::METHOD_NOT_ALLOWED,
                "method_not_allowed",
                "This address takes other methods.",
            ),
            Self::Invalid(why) => (Status::UNPROCESSABLE_ENTITY, "invalid", why.as_str()),
            Self::Internal(cause) => {
                eprintln!("error: {cause}");
                (
                    Status::INTERNAL_SERVER_ERROR,
                    "internal",
                    "Something went wrong on the server.",
                )
            }
        };
        (status, Json(json!({ "code": code, "message": message }))).into_response()
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        match error {
            rusqlite::Error::QueryReturnedNoRows => Self::NotFound,
            other => Self::internal(other),
        }
    }
}

impl From<JsonRejection> for Error {
    fn from(rejection: JsonRejection) -> Self {
        Self::Invalid(rejection.body_text())
    }
}

impl From<QueryRejection> for Error {
    fn from(rejection: QueryRejection) -> Self {
        Self::Invalid(rejection.body_text())
    }
}
