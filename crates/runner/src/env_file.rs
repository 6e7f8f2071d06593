//! Reads `NAME=value` lines as people write them for Node, Python and Compose.
//!
//! `dotenvy` reads them as a shell would, which quietly turns `pa$$word` into `pa` and `{"a":1}` into `{a:1}`.

use std::cell::Cell;
use std::sync::LazyLock;

use greenroom_core::{Diagnostic, Source};
use indexmap::IndexMap;
use regex::{Captures, Regex};

/// In bytes, of all that `$NAME`s stand for. A value that is made of others can double in each line.
const MOST_EXPANDED: usize = 4 << 20;

/// `_` stands for white space within a line.
const LINE: &str = r#"(?x)
    \A (?:
        _* (?: \# [^\r\n]* )?
      | _* (?: export _+ )? (?<name> [\w.-]+ ) _* =
        (?: _* ' (?<single> [^']* ) ' | _* " (?<double> (?: [^"\\] | \\(?s:.) )* ) " | (?<bare> [^\r\n]*? ) )
        (?: _+ \# [^\r\n]* )? _*
    )
    (?: \r\n? | \n | \z )
"#;
const EXPANSION: &str = r#"\\(?<escaped>[n"\\$])|\$\{(?<braced>\w+)(?::-(?<default>[^}]*))?\}|\$(?<plain>[A-Z_][A-Z0-9_]*)\b"#;

static SYNTAX: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    [&LINE.replace('_', r"[\s&&[^\r\n]]"), EXPANSION]
        .map(|syntax| Regex::new(syntax).expect("a test reads a file"))
});

/// The file's variables in order. `outer` gives those that are set outside it.
///
/// An error names its line without showing it, since the line may hold a secret.
pub(crate) fn parse(
    file: &Source,
    outer: impl Fn(&str) -> Option<String>,
) -> Result<IndexMap<String, String>, Diagnostic> {
    let mut variables = IndexMap::<String, String>::new();
    let expanded = Cell::new(0);
    let mut at = 0;
    while at < file.text.len() {
        let refuse =
            |why: &str| Diagnostic::new(format!("{}:{} {why}", file.path, file.place(at..at).line));
        let line = SYNTAX[0]
            .captures(&file.text[at..])
            .ok_or_else(|| refuse("is not of the form NAME=value"))?;
        let lookup = |name: &str| {
            if expanded.get() > MOST_EXPANDED {
                return Some(String::new());
            }
            let value = variables.get(name).cloned().or_else(|| outer(name))?;
            expanded.set(expanded.get() + value.len());
            Some(value)
        };
        if let Some(name) = line.name("name") {
            let value = value(&line, lookup).map_err(|why| {
                refuse(&why).note("a value in straight single quotes is taken as it is")
            })?;
            if expanded.get() > MOST_EXPANDED {
                let limit = MOST_EXPANDED >> 20;
                return Err(refuse(&format!(
                    "expands the file by more than the limit of {limit} MiB"
                )));
            }
            variables.insert(name.as_str().to_owned(), value);
        }
        at += line[0].len();
    }
    Ok(variables)
}

fn value(line: &Captures, lookup: impl Fn(&str) -> Option<String>) -> Result<String, String> {
    let part = |name| {
        line.name(name)
            .map(|part| part.as_str().replace("\r\n", "\n"))
    };
    match (
        part("single"),
        part("double"),
        part("bare").unwrap_or_default().trim(),
    ) {
        (Some(literal), _, _) => Ok(literal),
        (_, Some(quoted), _) => expand(&quoted, true, lookup),
        (_, _, bare) if bare.starts_with(['"', '\'']) => {
            Err("has a quote that does not close at the end of its value".into())
        }
        (_, _, bare) if bare.starts_with(['“', '‘']) => Err("has curly quotes".into()),
        (_, _, bare) => expand(bare, false, lookup),
    }
}

/// `${NAME}` has to be set. `$NAME` stays as it is unless it is set, since passwords have dollar signs in them.
fn expand(
    text: &str,
    has_escapes: bool,
    lookup: impl Fn(&str) -> Option<String>,
) -> Result<String, String> {
    let mut unset = None;
    let expanded = SYNTAX[1].replace_all(text, |found: &Captures| {
        let part = |name| found.name(name).map(|part| part.as_str());
        let replacement = match (part("escaped"), part("braced"), part("default")) {
            (Some("n"), ..) if has_escapes => Some("\n".into()),
            (Some(escaped), ..) => (has_escapes || escaped == "$").then(|| escaped.into()),
            (_, Some(name), Some(default)) => lookup(name)
                .filter(|value| !value.is_empty())
                .or(Some(default.into())),
            (_, Some(name), None) => lookup(name).or_else(|| unset.replace(name.to_owned())),
            _ => part("plain").and_then(&lookup),
        };
        replacement.unwrap_or_else(|| found[0].to_owned())
    });
    unset.map_or(Ok(expanded.into_owned()), |name| {
        Err(format!("uses ${{{name}}}, which is not set"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::garbled::{assert_mixed, garbled};

    fn read(text: &str) -> Result<String, String> {
        let variables = parse(&Source::new(".env", text), |name| {
            (name == "HOME").then(|| "/home".into())
        });
        variables
            .map(|mut variables| variables.pop().unwrap().1)
            .map_err(|error| error.message)
    }

    #[test]
    fn a_value_is_what_its_writer_meant() {
        for (text, value) in [
            ("A=two words  # why", "two words"),
            ("# top\r\n\r\n  # indented\rexport A = b \r\n", "b"),
            ("A=", ""),
            ("A= # none\n", ""),
            ("A=#fff", "#fff"),
            ("A=pa$$word", "pa$$word"),
            ("A=$2b$10$ABC", "$2b$10$ABC"),
            (r#"A={"a":1}"#, r#"{"a":1}"#),
            (r"A=C:\new\it's", r"C:\new\it's"),
            ("A = '$HOME # \\n' # why", "$HOME # \\n"),
            ("A=\"one\r\ntwo\\n\\\"\\$HOME\"", "one\ntwo\n\"$HOME"),
            ("B=b\nA=${B}/$HOME/${NONE:-c}", "b//home/c"),
        ] {
            assert_eq!(read(text).as_deref(), Ok(value), "{text}");
        }
    }

    #[test]
    fn no_text_causes_a_panic() {
        let sample = "# top\nexport A=b # why\nB='c'\r\nC=\"$A\\n\n${B:-d}\"\n";
        let read = |text| parse(&Source::new(".env", text), |_| None).is_ok();
        assert_mixed(garbled(&[sample]).map(read));
    }

    #[test]
    fn values_cannot_multiply_without_end() {
        let doubling = format!("A=ab\n{}", "A=$A$A\n".repeat(23));
        let error = read(&doubling).err().unwrap();
        assert!(error.ends_with("the limit of 4 MiB"), "{error}");
    }

    #[test]
    fn a_line_that_is_unclear_is_named() {
        assert_eq!(
            read("A=1\nB: 2").unwrap_err(),
            ".env:2 is not of the form NAME=value"
        );
        assert_eq!(
            read("A=${NONE}").unwrap_err(),
            ".env:1 uses ${NONE}, which is not set"
        );
        assert_eq!(read("A=“b”").unwrap_err(), ".env:1 has curly quotes");
        assert!(
            read("A='b\nC=d")
                .unwrap_err()
                .starts_with(".env:1 has a quote")
        );
    }
}
