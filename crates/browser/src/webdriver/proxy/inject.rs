//! Putting Greenroom's script first in a page, and changing its security policy by no more than that needs.

use std::sync::LazyLock;

use hyper::HeaderMap;
use regex::bytes::Regex;
use url::Url;

use super::OWN_PATHS;
use crate::Response;

const NONCE: &str = "greenroom";

/// A page whose opening is longer gets the script there.
const LONGEST_OPENING: usize = 64 << 10;

/// What must stay first: with a script before its doctype, a page is in quirks mode.
static OPENING: LazyLock<Regex> = LazyLock::new(|| {
    let attributes = r#"(\s([^>"']|"[^"]*"|'[^']*')*)?"#;
    let part = format!(
        r"\s|<!--.*?-->|<!doctype[^>]*>|<\?[^>]*>|<(html|head){attributes}>|<meta\s+charset[^>]*>"
    );
    Regex::new(&format!(r"(?is-u)\A(\xEF\xBB\xBF)?({part})*")).expect("the pattern is valid")
});

static WHOLE_TAG: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?-u)\A<([^>"']|"[^"]*"|'[^']*')*>"#).expect("the pattern is valid")
});

pub(super) fn is_wanted(response: &Response) -> bool {
    response.media_type() == "text/html"
        && !response.is_redirect()
        && !matches!(response.status, 204 | 205 | 304)
}

pub(super) fn own_page(text: &str) -> String {
    // The icon keeps the browser from asking the app for one.
    format!("<!doctype html>{}<link rel=icon href=data:,>{text}", tag())
}

/// Changes the headers, and gives the start of the page with the script in it. The rest can be streamed.
pub(super) async fn prepare(
    url: &Url,
    headers: &mut HeaderMap,
    upstream: &mut reqwest::Response,
) -> Vec<u8> {
    headers.remove("content-length");
    let own = format!("{}{OWN_PATHS}", url.origin().ascii_serialization());
    for (name, value) in headers.iter_mut() {
        if name.as_str().starts_with("content-security-policy")
            && let Some(Ok(widened)) = value
                .to_str()
                .ok()
                .map(|policies| widen(policies, &own).parse())
        {
            *value = widened;
        }
    }
    let mut start = Vec::new();
    while !is_past_the_opening(&start)
        && let Ok(Some(chunk)) = upstream.chunk().await
    {
        start.extend(chunk);
    }
    into_page(&start)
}

pub(super) fn into_page(html: &[u8]) -> Vec<u8> {
    let (opening, rest) = html.split_at(opening_of(html));
    [opening, tag().as_bytes(), rest].concat()
}

/// Short and on one line, so that the page keeps its line numbers, and its `charset` within the first kilobyte.
fn tag() -> String {
    format!("<script nonce={NONCE} src={OWN_PATHS}boot.js></script>")
}

fn opening_of(html: &[u8]) -> usize {
    OPENING.find(html).map_or(0, |opening| opening.end())
}

/// Whether more of the page could not make its opening longer.
fn is_past_the_opening(start: &[u8]) -> bool {
    let rest = &start[opening_of(start)..];
    let is_whole = match rest {
        [b'<', b'!', b'-', b'-', ..] => false,
        [b'<', ..] => WHOLE_TAG.is_match(rest),
        _ => rest.len() > 2,
    };
    is_whole || start.len() > LONGEST_OPENING
}

/// Lets the page run that one script, and reach Greenroom's own paths.
fn widen(policies: &str, own: &str) -> String {
    let widen_one = |policy: &str| {
        let mut directives: Vec<Vec<&str>> = (policy
            .split(';')
            .map(|one| one.split_whitespace().collect()))
        .collect();
        let nonce = format!("'nonce-{NONCE}'");
        for names in [
            &["script-src-elem", "script-src", "default-src"][..],
            &["connect-src", "default-src"],
        ] {
            let place = |name: &&str| {
                directives.iter().position(|one| {
                    one.first()
                        .is_some_and(|own| own.eq_ignore_ascii_case(name))
                })
            };
            let Some(at) = names.iter().find_map(place) else {
                continue;
            };
            let sources = directives[at][1..]
                .iter()
                .copied()
                .filter(|source| !source.eq_ignore_ascii_case("'none'"));
            // Under `'strict-dynamic'` only a nonce counts, and elsewhere one would switch `'unsafe-inline'` off.
            let is_strict =
                names[0] != "connect-src" && directives[at].contains(&"'strict-dynamic'");
            let widened = [names[0]]
                .into_iter()
                .chain(sources)
                .chain([if is_strict { &nonce } else { own }])
                .collect();
            if directives[at][0].eq_ignore_ascii_case(names[0]) {
                directives.remove(at);
            }
            directives.insert(0, widened);
        }
        directives.retain(|one| !one.is_empty());
        directives
            .iter()
            .map(|one| one.join(" "))
            .collect::<Vec<_>>()
            .join("; ")
    };
    policies
        .split(',')
        .map(widen_one)
        .collect::<Vec<_>>()
        .join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_script_goes_after_the_opening_however_the_page_is_cut() {
        let openings = [
            "",
            "<!DOCTYPE html>\r\n",
            "\u{feff}<!-- a > b --><!doctype html><html lang='a>b'>\n<head><meta charset=gbk>",
            "<?xml version=\"1.0\"?><HTML><HEAD profile=\"x\">",
        ];
        for opening in openings {
            let page = format!("{opening}<header>Hello</header>").into_bytes();
            let read = (0..=page.len())
                .find(|&length| is_past_the_opening(&page[..length]))
                .unwrap();
            let whole = [into_page(&page[..read]), page[read..].to_vec()].concat();
            assert_eq!(
                String::from_utf8(whole).unwrap(),
                format!("{opening}{}<header>Hello</header>", tag())
            );
        }
    }

    #[test]
    fn a_policy_allows_the_script_and_nothing_else_that_it_did_not() {
        let cases = [
            ("img-src 'self'", "img-src 'self'"),
            (
                "default-src 'none'",
                "connect-src OWN; script-src-elem OWN; default-src 'none'",
            ),
            (
                "script-src 'unsafe-inline';",
                "script-src-elem 'unsafe-inline' OWN; script-src 'unsafe-inline'",
            ),
            (
                "script-src-elem 'nonce-a' 'strict-dynamic', connect-src x",
                "script-src-elem 'nonce-a' 'strict-dynamic' 'nonce-greenroom', connect-src x OWN",
            ),
        ];
        for (policy, widened) in cases {
            assert_eq!(widen(policy, "OWN"), widened);
        }
    }
}
