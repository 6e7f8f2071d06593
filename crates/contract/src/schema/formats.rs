//! The `format`s that are checked, each as widely as frameworks write it. Any other is only a remark.

use jsonschema::{ValidationOptions, formats};

type Check = fn(&str) -> bool;

const OF_STRINGS: [(&str, Check); 8] = [
    ("date", formats::is_valid_date),
    ("date-time", is_date_time),
    ("time", is_time),
    ("uuid", formats::is_valid_uuid),
    ("email", is_email),
    ("uri", |text| url::Url::parse(text).is_ok()),
    ("ipv4", formats::is_valid_ipv4),
    ("ipv6", formats::is_valid_ipv6),
];

pub(super) fn is_checked(format: &str) -> bool {
    format == "int32" || OF_STRINGS.iter().any(|(name, _)| *name == format)
}

pub(super) fn checked(options: ValidationOptions<'static>) -> ValidationOptions<'static> {
    let options = options
        .should_validate_formats(true)
        .with_number_format("int32", |number| {
            let range = f64::from(i32::MIN)..=f64::from(i32::MAX);
            number
                .as_f64()
                .is_some_and(|number| range.contains(&number))
        });
    let with =
        |options: ValidationOptions<'static>, (name, check)| options.with_format(name, check);
    OF_STRINGS.into_iter().fold(options, with)
}

fn is_date_time(text: &str) -> bool {
    text.split_once(['T', 't', ' '])
        .is_some_and(|(date, time)| formats::is_valid_date(date) && is_time(time))
}

/// Python, Java and .NET write a time with no zone under this format, and some write an offset with no colon.
fn is_time(text: &str) -> bool {
    let with_colon = |(hours, minutes)| formats::is_valid_time(&format!("{hours}:{minutes}"));
    formats::is_valid_time(text)
        || formats::is_valid_time(&format!("{text}Z"))
        || text
            .split_at_checked(text.len().saturating_sub(2))
            .is_some_and(with_colon)
}

/// Addresses in any script, and at hosts such as `localhost`, are in use.
fn is_email(text: &str) -> bool {
    let is_word =
        |part: &str| !part.is_empty() && !part.contains(|c: char| c == '@' || c.is_whitespace());
    text.split_once('@')
        .is_some_and(|(user, host)| is_word(user) && is_word(host))
}
