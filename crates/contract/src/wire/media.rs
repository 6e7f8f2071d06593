//! Media types, and ranges of them such as `image/*`.

/// Without parameters, in lower case.
pub(crate) fn essence(media_type: &str) -> String {
    let essence = media_type.split(';').next().unwrap_or_default();
    essence.trim().to_ascii_lowercase()
}

pub(crate) fn is_json(media_type: &str) -> bool {
    let essence = essence(media_type);
    essence.ends_with("/json") || essence.ends_with("+json")
}

/// What goes with the most specific of the ranges that hold `sent`.
pub(crate) fn best<T: Copy>(ranges: &[(&str, T)], sent: &str) -> Option<T> {
    let sent_essence = essence(sent);
    let scored = ranges.iter().rev().filter_map(|&(range, value)| {
        let essence = essence(range);
        let holds = match essence.split_once('*') {
            None => essence == sent_essence,
            Some((start, end)) => {
                essence == "*/*" || sent_essence.starts_with(start) && sent_essence.ends_with(end)
            }
        };
        // Parameters only choose between ranges that are otherwise the same, such as two versions.
        let agree = parameters(range).all(|it| parameters(sent).any(|sent| sent == it));
        let specificity = (
            !essence.contains('*'),
            essence.len(),
            agree,
            parameters(range).count(),
        );
        holds.then_some((specificity, value))
    });
    scored
        .max_by_key(|(specificity, _)| *specificity)
        .map(|(_, value)| value)
}

fn parameters(media_type: &str) -> impl Iterator<Item = String> {
    let parameters = media_type.split(';').skip(1);
    parameters.map(|it| it.replace([' ', '"'], "").to_ascii_lowercase())
}
