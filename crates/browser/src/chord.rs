//! Keys as users write them (`Control+Enter`), on a US keyboard.

use std::fmt;
use std::str::FromStr;

use greenroom_core::{Diagnostic, suggest};

/// Keys that go down in order and come up in reverse.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Chord {
    pub(crate) modifiers: Vec<Key>,
    pub(crate) key: Key,
}

/// One key, by the fields of its `KeyboardEvent`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Key {
    pub key: String,
    pub code: String,
    pub key_code: u8,
    /// Whether it takes Shift to type this.
    pub shifted: bool,
}

const MODIFIERS: [(&str, u8); 4] = [("Alt", 18), ("Control", 17), ("Meta", 91), ("Shift", 16)];

const NAMED: [(&str, u8); 16] = [
    ("Backspace", 8),
    ("Tab", 9),
    ("Enter", 13),
    ("CapsLock", 20),
    ("Escape", 27),
    ("PageUp", 33),
    ("PageDown", 34),
    ("End", 35),
    ("Home", 36),
    ("ArrowLeft", 37),
    ("ArrowUp", 38),
    ("ArrowRight", 39),
    ("ArrowDown", 40),
    ("Insert", 45),
    ("Delete", 46),
    ("ContextMenu", 93),
];

const SHORTCUT: &str = if cfg!(target_os = "macos") {
    "Meta"
} else {
    "Control"
};

const ALIASES: [(&str, &str); 12] = [
    ("ControlOrMeta", SHORTCUT),
    ("Ctrl", "Control"),
    ("Cmd", "Meta"),
    ("Command", "Meta"),
    ("Option", "Alt"),
    ("Esc", "Escape"),
    ("Return", "Enter"),
    ("Space", " "),
    ("Left", "ArrowLeft"),
    ("Up", "ArrowUp"),
    ("Right", "ArrowRight"),
    ("Down", "ArrowDown"),
];

/// Each key's character without and with Shift, its code and its key code.
const SIGNS: [(char, char, &str, u8); 22] = [
    (' ', ' ', "Space", 32),
    ('0', ')', "Digit0", 48),
    ('1', '!', "Digit1", 49),
    ('2', '@', "Digit2", 50),
    ('3', '#', "Digit3", 51),
    ('4', '$', "Digit4", 52),
    ('5', '%', "Digit5", 53),
    ('6', '^', "Digit6", 54),
    ('7', '&', "Digit7", 55),
    ('8', '*', "Digit8", 56),
    ('9', '(', "Digit9", 57),
    (';', ':', "Semicolon", 186),
    ('=', '+', "Equal", 187),
    (',', '<', "Comma", 188),
    ('-', '_', "Minus", 189),
    ('.', '>', "Period", 190),
    ('/', '?', "Slash", 191),
    ('`', '~', "Backquote", 192),
    ('[', '{', "BracketLeft", 219),
    ('\\', '|', "Backslash", 220),
    (']', '}', "BracketRight", 221),
    ('\'', '"', "Quote", 222),
];

impl Key {
    fn new(key: impl Into<String>, code: impl Into<String>, key_code: u8) -> Self {
        Self {
            key: key.into(),
            code: code.into(),
            key_code,
            shifted: false,
        }
    }

    /// The key that types `character`. One that is not on the keyboard has no code.
    pub(crate) fn typing(character: char) -> Self {
        let sign = SIGNS
            .iter()
            .find(|(plain, shifted, ..)| character == *plain || character == *shifted);
        let upper = character.to_ascii_uppercase();
        match (character, sign) {
            ('\n', _) => Self::new("Enter", "Enter", 13),
            ('\t', _) => Self::new("Tab", "Tab", 9),
            (_, Some((plain, _, code, key_code))) => Self {
                shifted: character != *plain,
                ..Self::new(character, *code, *key_code)
            },
            _ if upper.is_ascii_uppercase() => Self {
                shifted: character == upper,
                ..Self::new(character, format!("Key{upper}"), upper as u8)
            },
            _ => Self::new(character, "", 0),
        }
    }

    /// What pressing it inserts.
    pub(crate) fn text(&self) -> Option<&str> {
        match self.key.as_str() {
            "Enter" => Some("\r"),
            key => only_character(key).map(|_| key),
        }
    }

    fn named() -> impl Iterator<Item = Self> {
        let modifiers = MODIFIERS.map(|(name, code)| Self::new(name, format!("{name}Left"), code));
        let named = NAMED.map(|(name, code)| Self::new(name, name, code));
        let functions = (1..=12).map(|n| Self::new(format!("F{n}"), format!("F{n}"), 111 + n));
        modifiers.into_iter().chain(named).chain(functions)
    }

    fn parse(word: &str) -> Result<Self, Diagnostic> {
        let alias = ALIASES
            .iter()
            .find(|(alias, _)| alias.eq_ignore_ascii_case(word));
        let name = alias.map_or(word, |(_, name)| name);
        (only_character(name).map(Self::typing))
            .or_else(|| Self::named().find(|named| named.key.eq_ignore_ascii_case(name)))
            .ok_or_else(|| {
                let names = Self::named().map(|named| named.key).chain(["Space".into()]);
                Diagnostic::new(format!("`{word}` is not a key"))
                    .notes(suggest::did_you_mean(word, names))
                    .note(
                        "write one character or a key's name, as in Enter, ArrowDown or Control+a",
                    )
            })
    }

    /// The key as the page sees it while `modifiers` are down.
    fn under(self, modifiers: &[Self]) -> Self {
        let Some(character) = only_character(&self.key).filter(|_| !modifiers.is_empty()) else {
            return self;
        };
        if modifiers.iter().all(|modifier| modifier.key != "Shift") {
            // `Control+A` is how people write Control and the A key, with no Shift.
            return Self::typing(character.to_ascii_lowercase());
        }
        let sign = SIGNS.iter().find(|(plain, ..)| *plain == character);
        Self::typing(sign.map_or(character.to_ascii_uppercase(), |sign| sign.1))
    }
}

impl Chord {
    /// Whether it cuts, copies or pastes.
    pub fn uses_the_clipboard(&self) -> bool {
        (self.modifiers.iter()).any(|held| held.key == SHORTCUT)
            && ["KeyX", "KeyC", "KeyV"].contains(&self.key.code.as_str())
    }

    pub(crate) fn select_all() -> Self {
        let shortcut = Key::named().filter(|named| named.key == SHORTCUT);
        Self {
            modifiers: shortcut.collect(),
            key: Key::typing('a'),
        }
    }

    pub(crate) fn right() -> Self {
        Key::new("ArrowRight", "ArrowRight", 39).into()
    }

    pub(crate) fn delete() -> Self {
        Key::new("Delete", "Delete", 46).into()
    }
}

impl From<Key> for Chord {
    fn from(key: Key) -> Self {
        let modifiers = Vec::new();
        Self { modifiers, key }
    }
}

impl FromStr for Chord {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        let mut rest = if text == " " { text } else { text.trim() };
        let mut modifiers = Vec::new();
        while let Some((word, after)) = rest.split_once('+').filter(|_| rest != "+") {
            let modifier = Key::parse(word.trim())?;
            if after.is_empty() || MODIFIERS.iter().all(|(name, _)| *name != modifier.key) {
                return Err(
                    Diagnostic::new(format!("`{text}` is not a key chord")).note(
                        "write any of Control, Shift, Alt and Meta, then one key: Control+Enter",
                    ),
                );
            }
            modifiers.push(modifier);
            rest = after.trim_start();
        }
        let key = Key::parse(rest)?.under(&modifiers);
        Ok(Self { modifiers, key })
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for modifier in &self.modifiers {
            write!(out, "{}+", modifier.key)?;
        }
        out.write_str(&self.key.key.replace(' ', "Space"))
    }
}

fn only_character(text: &str) -> Option<char> {
    text.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_chords_as_people_write_them() {
        for (written, meant) in [
            ("ctrl + enter", "Control+Enter"),
            ("Control+A", "Control+a"),
            ("Shift+1", "Shift+!"),
            ("Control++", "Control++"),
            ("+", "+"),
            (" ", "Space"),
        ] {
            assert_eq!(written.parse::<Chord>().unwrap().to_string(), meant);
        }
    }

    #[test]
    fn refuses_what_is_no_chord() {
        for written in ["", "a+b", "Control+", "hello"] {
            assert!(written.parse::<Chord>().is_err(), "{written}");
        }
        let misspelt = "Entre".parse::<Chord>().unwrap_err();
        assert_eq!(misspelt.notes[0], "did you mean `Enter`?");
    }
}
