//! Signing in and out, and the session and CSRF checks in front of the other routes.

use axum::{
    Extension, Json,
    extract::{Request, State},
    http::StatusCode,
    middleware::Next,
    response::Response,
};
use axum_extra::extract::cookie::{Cookie, CookieJar, SameSite};
use rusqlite::{OptionalExtension, Row};
use serde::{Deserialize, Serialize};

use super::Body;
use crate::{App, Error, Result, accounts::password_matches};

const SESSION: &str = "session";
const CSRF: &str = "csrf_token";

#[derive(Deserialize)]
pub(super) struct Credentials {
    email: String,
    password: String,
}

#[derive(Clone, Serialize)]
pub(super) struct User {
    email: String,
    pub(super) name: String,
}

pub(super) async fn login(
    State(app): State<App>,
    cookies: CookieJar,
    body: Body<Credentials>,
) -> Result<(CookieJar, Json<User>)> {
    let Json(Credentials { email, password }) = body?;
    let (user, hash): (User, String) = app
        .db()
        .query_row(
            "SELECT * FROM accounts WHERE email = ?",
            [email.trim()],
            |row| Ok((read_user(row)?, row.get("password_hash")?)),
        )
        .optional()?
        .ok_or(Error::WrongCredentials)?;
    let matches = tokio::task::spawn_blocking(move || password_matches(&password, &hash));
    if !matches.await.map_err(Error::internal)? {
        return Err(Error::WrongCredentials);
    }

    let (token, csrf_token) = (random_token()?, random_token()?);
    app.db().execute(
        "INSERT INTO sessions (token, csrf_token, email) VALUES (?, ?, ?)",
        (&token, &csrf_token, &user.email),
    )?;
    let cookies = cookies
        .add(cookie(SESSION, token))
        .add(cookie(CSRF, csrf_token));
    Ok((cookies, Json(user)))
}

pub(super) async fn logout(
    State(app): State<App>,
    cookies: CookieJar,
) -> Result<(CookieJar, StatusCode)> {
    app.db().execute(
        "DELETE FROM sessions WHERE token = ?",
        [session_token(&cookies)?],
    )?;
    let cookies = cookies
        .remove(cookie(SESSION, String::new()))
        .remove(cookie(CSRF, String::new()));
    Ok((cookies, StatusCode::NO_CONTENT))
}

pub(super) async fn me(Extension(user): Extension<User>) -> Json<User> {
    Json(user)
}

/// Lets a request through if it has a live session and, for a write, that session's CSRF token.
pub(super) async fn require_session(
    State(app): State<App>,
    cookies: CookieJar,
    mut request: Request,
    next: Next,
) -> Result<Response> {
    let (user, csrf_token): (User, String) = app
        .db()
        .query_row(
            "SELECT * FROM sessions JOIN accounts USING (email)
             WHERE token = ? AND expires_at > unixepoch()",
            [session_token(&cookies)?],
            |row| Ok((read_user(row)?, row.get("csrf_token")?)),
        )
        .optional()?
        .ok_or(Error::SignedOut)?;
    let sent = request.headers().get("x-csrf-token");
    if !request.method().is_safe() && sent.is_none_or(|sent| *sent != csrf_token) {
        return Err(Error::Csrf);
    }
    request.extensions_mut().insert(user);
    Ok(next.run(request).await)
}

fn read_user(row: &Row) -> rusqlite::Result<User> {
    Ok(User {
        email: row.get("email")?,
        name: row.get("name")?,
    })
}

fn session_token(cookies: &CookieJar) -> Result<&str> {
    cookies
        .get(SESSION)
        .map(Cookie::value)
        .ok_or(Error::SignedOut)
}

fn cookie(name: &'static str, value: String) -> Cookie<'static> {
    Cookie::build((name, value))
        .path("/")
        .same_site(SameSite::Lax)
        // The front end has to read the CSRF token to send it back.
        .http_only(name != CSRF)
        .build()
}

fn random_token() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(Error::internal)?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}
