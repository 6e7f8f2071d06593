//! Placeholders in a command for `sh -c`.

use serde::{Deserialize, Serialize};

use super::{Template, Values, plain};
use crate::Diagnostic;

/// A command, and the variables that it must be run with.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Script {
    pub text: String,
    pub env: Vec<(String, String)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Quoting {
    None,
    Single,
    Double,
}

impl Template {
    /// With each value as one literal word, inside quotes or not.
    ///
    /// A value that the shell could read as syntax travels in a variable instead of being escaped. The shell does not
    /// parse what it expands, so even where we misjudge the quoting, the value cannot run.
    pub fn script(&self, values: &Values) -> Result<Script, Diagnostic> {
        let mut env = Vec::new();
        let text = self.render(values, |before, value| {
            let value = plain(value).into_owned();
            if is_inert(&value) && !ends_in_expansion(before) {
                return value;
            }
            let variable = format!("GREENROOM_VALUE_{}", env.len() + 1);
            let reference = match quoting_after(before) {
                Quoting::None => format!("\"${{{variable}}}\""),
                Quoting::Single => format!("'\"${{{variable}}}\"'"),
                Quoting::Double => format!("${{{variable}}}"),
            };
            env.push((variable, value));
            reference
        })?;
        Ok(Script { text, env })
    }
}

fn is_inert(value: &str) -> bool {
    !value.is_empty()
        && value
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "_-./:@%+,".contains(c))
}

/// After `$HOME`, more letters would lengthen the variable's name.
fn ends_in_expansion(script: &str) -> bool {
    script
        .trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_')
        .ends_with('$')
}

/// The quoting in force at the end of `script`. Each `$(…)` starts afresh.
fn quoting_after(script: &str) -> Quoting {
    let mut outer = Vec::new();
    let mut quoting = Quoting::None;
    let mut characters = script.chars().peekable();
    let mut previous = ' ';
    while let Some(c) = characters.next() {
        match (quoting, c) {
            (Quoting::Single, '\'') | (Quoting::Double, '"') => quoting = Quoting::None,
            (Quoting::Single, _) => {}
            (_, '\\') => _ = characters.next(),
            (_, '$') if characters.next_if_eq(&'(').is_some() => {
                outer.push(std::mem::replace(&mut quoting, Quoting::None))
            }
            (Quoting::None, '(') => outer.push(Quoting::None),
            (Quoting::None, ')') => quoting = outer.pop().unwrap_or(Quoting::None),
            (Quoting::None, '\'') => quoting = Quoting::Single,
            (Quoting::None, '"') => quoting = Quoting::Double,
            (Quoting::None, '#') if previous.is_whitespace() => _ = characters.find(|&c| c == '\n'),
            _ => {}
        }
        previous = c;
    }
    quoting
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_one_literal_word_under_any_quoting() {
        let commands = [
            "printf '<%s>' {{v}}",
            "printf '<%s>' '{{v}}'",
            "printf '<%s>' \"{{v}}\"",
            "printf '<%s>' \"$(printf %s {{v}})\"",
            "# it's a comment\nprintf '<%s>' $UNSET_IN_THIS_TEST{{v}}",
        ];
        for value in [
            "8080",
            "",
            "a  b",
            "it's \"$(echo ran)\"; `echo ran` \\ * $HOME\n素材",
        ] {
            for command in commands {
                let script = Template::parse(command)
                    .script(&Values::from_iter([("v", value)]))
                    .unwrap();
                let output = std::process::Command::new("sh")
                    .args(["-c", &script.text])
                    .envs(script.env)
                    .output();
                assert_eq!(
                    String::from_utf8(output.unwrap().stdout).unwrap(),
                    format!("<{value}>"),
                    "{command}"
                );
            }
        }
    }
}
