//! Finds class names in CSS selectors. They belong to a page's styling, and change with it.

/// The first class name, or test of the `class` attribute, in `selector`.
pub(crate) fn class_name_in(selector: &str) -> Option<&str> {
    let mut characters = selector.char_indices();
    let mut quote = None;
    let mut in_attribute = false;
    while let Some((at, c)) = characters.next() {
        let word = || {
            let rest = selector[at + 1..].trim_start();
            &rest[..rest
                .find(|c: char| !(c.is_alphanumeric() || "-_\\".contains(c)))
                .unwrap_or(rest.len())]
        };
        match (quote, c) {
            (_, '\\') => _ = characters.next(),
            (Some(open), _) if c == open => quote = None,
            (Some(_), _) => {}
            (None, '"' | '\'') => quote = Some(c),
            (None, '[') if word().eq_ignore_ascii_case("class") => return Some("[class]"),
            (None, '[' | ']') => in_attribute = c == '[',
            (None, '.') if !in_attribute => return selector.get(at..=at + word().len()),
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_a_class_however_it_is_named() {
        assert_eq!(class_name_in("details.tool-call > p"), Some(".tool-call"));
        assert_eq!(class_name_in("li:not(.done)"), Some(".done"));
        assert_eq!(class_name_in("[class*=btn]"), Some("[class]"));
    }

    #[test]
    fn a_dot_in_an_attribute_or_an_id_is_no_class() {
        assert_eq!(
            class_name_in(r#"a[href$=".pdf"][data-x='].y'] #v1\.2 [classic]"#),
            None
        );
    }
}
