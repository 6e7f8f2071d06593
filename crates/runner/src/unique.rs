//! `{{unique.WORD}}`: names that are constant within one attempt of a scenario, and different everywhere else.

const NONCE_LENGTH: usize = 6;

/// Such as `w2-k3x9qa`.
pub(crate) fn suffix(worker: usize) -> String {
    let nonce = std::iter::repeat_with(|| fastrand::digit(36)).take(NONCE_LENGTH);
    format!("w{worker}-{}", String::from_iter(nonce))
}

pub(crate) fn is_known(placeholder: &str) -> bool {
    value(placeholder, "").is_some()
}

pub(crate) fn value(placeholder: &str, suffix: &str) -> Option<String> {
    match placeholder
        .strip_prefix("unique.")?
        .split('.')
        .collect::<Vec<_>>()[..]
    {
        [word] => Some(format!("E2E {word} {suffix}")),
        [word, "slug"] => Some(format!("E2E-{word}-{suffix}")),
        [word, "lower"] => Some(format!("e2e-{word}-{suffix}").to_lowercase()),
        _ => None,
    }
}
