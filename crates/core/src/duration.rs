//! Durations as users write and read them.

use std::time::Duration;

use serde::{Deserialize, Deserializer, de};

/// Nothing waits longer, so that a deadline can always be computed.
pub const LONGEST: Duration = Duration::from_secs(7 * 24 * 60 * 60);

/// A duration in a config file: a string such as `"15s"`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Written(pub Duration);

impl<'de> Deserialize<'de> for Written {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;
        impl de::Visitor<'_> for Visitor {
            type Value = Written;

            fn expecting(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                out.write_str("a duration in quotes, such as \"15s\"")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Written, E> {
                parse(text).map(Written).map_err(E::custom)
            }
        }
        deserializer.deserialize_str(Visitor)
    }
}

/// Reads `500ms`, `1.5s`, `2m 30s` or `90 seconds`.
pub fn parse(text: &str) -> Result<Duration, String> {
    match humantime::parse_duration(&text.replace("milliseconds", "ms")) {
        Ok(duration) if duration <= LONGEST => Ok(duration),
        Ok(_) => Err(format!("`{text}` is longer than the limit of 7 days")),
        Err(_) => Err(format!(
            "`{text}` is not a duration; write a number and a unit, as in 500ms, 15s or 2m"
        )),
    }
}

/// `840ms`, `10s`, `1.5s` or `2m 03s`.
pub fn show(duration: Duration) -> String {
    let tenths = (duration.as_millis() + 50) / 100;
    match duration.as_millis() {
        millis @ ..1000 => format!("{millis}ms"),
        _ if tenths >= 1200 => format!("{}m {:02}s", tenths / 600, tenths % 600 / 10),
        _ if tenths.is_multiple_of(10) => format!("{}s", tenths / 10),
        _ => format!("{}.{}s", tenths / 10, tenths % 10),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_and_shows_the_usual_forms() {
        for (written, shown) in [
            ("840ms", "840ms"),
            ("1.5s", "1.5s"),
            ("90 seconds", "90s"),
            ("2m 3s", "2m 03s"),
        ] {
            assert_eq!(show(parse(written).unwrap()), shown);
        }
    }

    #[test]
    fn refuses_a_bare_number_and_an_endless_wait() {
        assert!(parse("15").unwrap_err().contains("a number and a unit"));
        assert!(parse("99999 years").unwrap_err().contains("limit"));
    }
}
