//! The two accounts and their passwords.

use argon2::{Argon2, Params, PasswordHasher, PasswordVerifier};
use rusqlite::Connection;

use crate::{Error, Result, TestMode};

/// Email, name, and the variable that holds the password.
const ACCOUNTS: [(&str, &str, &str); 2] = [
    ("admin@example.com", "Admin", "ADMIN_PASSWORD"),
    ("editor@example.com", "Editor", "EDITOR_PASSWORD"),
];

/// Creates the accounts, or gives them the passwords that the variables hold now.
pub(crate) fn set_up(db: &Connection, test_mode: TestMode) -> Result<()> {
    let hasher = Argon2::from(match test_mode {
        TestMode::Off => Params::DEFAULT,
        // Hashing is slow on purpose, and a test would pay for that at every sign-in.
        TestMode::Mock => Params::new(Params::MIN_M_COST, 1, 1, None).map_err(Error::internal)?,
    });
    for (email, name, variable) in ACCOUNTS {
        let password = std::env::var(variable).unwrap_or_default();
        if password.is_empty() {
            return Err(Error::Internal(format!(
                "set {variable} to the password for {email}"
            )));
        }
        let hash = hasher
            .hash_password(password.as_bytes())
            .map_err(Error::internal)?
            .to_string();
        db.execute(
            "INSERT INTO accounts (email, name, password_hash) VALUES (?1, ?2, ?3)
             ON CONFLICT DO UPDATE SET password_hash = ?3",
            (email, name, hash),
        )?;
    }
    Ok(())
}

/// Takes as long as the hash was made to take.
pub(crate) fn password_matches(password: &str, hash: &str) -> bool {
    Argon2::default()
        .verify_password(password.as_bytes(), hash)
        .is_ok()
}
