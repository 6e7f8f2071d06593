//! Credentials that nobody declared, known by their shape or by the words before them.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

/// Each has one group, which is the credential.
const SHAPES: [&str; 6] = [
    // Providers' keys, and JSON Web Tokens.
    r"(?:\b|%[0-9A-Fa-f]{2}|\\[nrt])((?:sk-|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|hf_|npm_|gsk_|xai-|AIza|ya29\.)[\w-]{16,}|A[KS]IA[0-9A-Z]{16}|eyJ[\w-]{8,}\.[\w-]{4,}\.[\w-]*)",
    r"PRIVATE KEY-----([\w+/=\s\\]{32,})",
    r"\b(?:[Bb]earer|Basic)(?: |%20|\+)([\w.~+/-]{12,}=*)",
    r"://[\w.%+-]*:([^\s/@\x22{\[]+)@",
    r"(?mi)(?:^|[\s\x22'])(?:set-)?cookie\\?[\x22']?: ?\\?[\x22']?[\w.-]+=([^\s\x22'{\[][^\r\n\x22']{7,})",
    r"(?i)(?:api[_-]?key|secret|token|passw(?:or)?d)(?:\\?[\x22']|&quot;)? ?[:=] ?(?:\\?[\x22']|&quot;)?([\w.~+/%-]{16,}=*)",
];

/// A stream is searched with this much on either side of a place. A private key is the longest.
pub(super) const REACH: usize = 16 << 10;

static ANY: LazyLock<Regex> = LazyLock::new(|| {
    let any = SHAPES.map(|shape| format!("(?:{shape})")).join("|");
    let built = RegexBuilder::new(&any).unicode(false).build();
    built.expect("the shapes are valid")
});

/// In order, and none overlapping.
pub(super) fn find(bytes: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let found = ANY.captures_iter(bytes);
    let found = found.filter_map(|groups| groups.iter().skip(1).flatten().next());
    found
        .filter(|found| !is_words(found.as_bytes()))
        .map(|found| found.range())
}

/// As in `class="sk-folding-cube-grid"`, or `Basic authentication`. Of random text, next to none has this form.
fn is_words(text: &[u8]) -> bool {
    let is_plain = |pair: &[u8]| !pair[1].is_ascii_uppercase() || !pair[0].is_ascii_uppercase();
    let is_short = |word: &[u8]| word.len() < 16;
    text.len() >= 12
        && !text.iter().any(u8::is_ascii_digit)
        && text.windows(2).all(is_plain)
        && text.split(|byte| !byte.is_ascii_lowercase()).all(is_short)
}

#[cfg(test)]
mod tests {
    use super::super::tests::redactor;

    #[test]
    fn a_credential_is_masked_by_its_shape_or_its_label() {
        let tail = "Zx81kQ0pLm27Vb93Rt46";
        for (text, masked) in [
            (format!("key sk-proj-{tail}."), "key [redacted]."),
            (format!("?k%3Dghp_{tail}&a"), "?k%3D[redacted]&a"),
            (
                format!("<b>eyJ{tail}.{tail}.{tail}</b>"),
                "<b>[redacted]</b>",
            ),
            (
                format!("Authorization: Bearer {tail}=="),
                "Authorization: Bearer [redacted]",
            ),
            (
                format!("> cookie: sid={tail}; b=c\nnext"),
                "> cookie: sid=[redacted]\nnext",
            ),
            (
                format!(r#"{{\"refresh_token\":\"{tail}\"}}"#),
                r#"{\"refresh_token\":\"[redacted]\"}"#,
            ),
            (
                "postgres://app:hunter2@db/app".into(),
                "postgres://app:[redacted]@db/app",
            ),
            (
                format!("-----BEGIN PRIVATE KEY-----\n{tail}\n{tail}\n-----END"),
                "-----BEGIN PRIVATE KEY-----[redacted]-----END",
            ),
        ] {
            assert_eq!(redactor(&[]).text(&text), masked);
        }
    }

    #[test]
    fn words_and_placeholders_are_left() {
        for text in [
            "class=\"sk-folding-cube-grid task-list-item-0123456789abcdef\"",
            "Basic authentication failed",
            "token = readTokenFromTheCookie()",
            "Bearer {{jobs.token.output}} at http://localhost:3000/@me",
            "postgres://app:{{env.PASSWORD}}@db",
        ] {
            assert_eq!(redactor(&[]).text(text), text);
        }
    }
}
