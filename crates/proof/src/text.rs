//! Names and prose, taken apart so that their spellings can be compared.

/// Declares a regex that is compiled on first use.
macro_rules! pattern {
    ($(#[$doc:meta])* $name:ident, $regex:expr) => {
        $(#[$doc])*
        static $name: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($regex).expect("a valid regex"));
    };
}
pub(crate) use pattern;

/// In lower case: `OrderStore`, `order_store` and `order-store` are the same two words.
pub(crate) fn words(text: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous = ' ';
    for c in text.chars() {
        if c.is_alphanumeric() {
            let opens = !previous.is_alphanumeric() || c.is_uppercase() && previous.is_lowercase();
            match words.last_mut() {
                Some(word) if !opens => word.extend(c.to_lowercase()),
                _ => words.push(c.to_lowercase().collect()),
            }
        }
        previous = c;
    }
    words
}

/// Whether whole words of `text` spell `name`: `db.order_store` has `OrderStore`, and `reorder` lacks `order`.
pub(crate) fn mentions(text: &str, name: &str) -> bool {
    let (text, name) = (words(text), words(name).concat());
    let spells = |words: &[String]| {
        let mut rest = name.as_str();
        let mut rests = words.iter().map_while(|word| {
            rest = rest.strip_prefix(word.as_str())?;
            Some(rest)
        });
        rests.any(str::is_empty)
    };
    (0..text.len()).any(|start| spells(&text[start..]))
}

/// Whether the first word of an identifier is one of `verbs`: `checkTotal` opens with `check`, and `checkout` does not.
pub(crate) fn opens_with(identifier: &str, verbs: &[&str]) -> bool {
    let identifier = identifier.trim_start_matches(['_', '#']);
    verbs.iter().any(|verb| {
        identifier
            .strip_prefix(verb)
            .is_some_and(|rest| !rest.starts_with(char::is_lowercase))
    })
}

/// On one line, with single spaces.
pub(crate) fn folded(text: &str) -> String {
    let parts = text.split(|c: char| c.is_whitespace() || c.is_control());
    let parts: Vec<_> = parts.filter(|part| !part.is_empty()).collect();
    parts.join(" ")
}

pattern!(
    /// An apostrophe inside a word opens no quotation.
    QUOTED,
    r#""([^"]*)"|`([^`]*)`|“([^”]*)”|‘([^’]*)’|«([^»]*)»|「([^」]*)」|(?-u:\B)'([^']*)'(?-u:\B)"#
);

/// The quotations in prose, in any of the usual marks, and the prose with as many spaces in their place.
pub(crate) fn quotations(text: &str) -> (Vec<&str>, String) {
    let mut quoted = Vec::new();
    let mut rest = text.to_owned();
    for found in QUOTED.captures_iter(text) {
        let mut groups = found.iter().flatten();
        if let (Some(whole), Some(inner)) = (groups.next(), groups.next()) {
            quoted.push(inner.as_str());
            rest.replace_range(whole.range(), &" ".repeat(whole.len()));
        }
    }
    (quoted, rest)
}

/// Splits prose where `separator` matches outside quotations, and drops the empty parts.
pub(crate) fn split<'a>(text: &'a str, separator: &regex::Regex) -> Vec<&'a str> {
    let (_, outside) = quotations(text);
    let mut parts = Vec::new();
    let mut start = 0;
    for found in separator.find_iter(&outside) {
        parts.push(text[start..found.start()].trim());
        start = found.end();
    }
    parts.push(text[start..].trim());
    parts.retain(|part| !part.is_empty());
    parts
}

pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// As in "`a`, `b` and `c`".
pub(crate) fn listed(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let quoted = |item: &str| format!("`{item}`");
    let items: Vec<_> = items.into_iter().map(|it| quoted(it.as_ref())).collect();
    match items.as_slice() {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => items.concat(),
    }
}
