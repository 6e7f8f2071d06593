//! "Did you mean": the candidate nearest to a misspelt word.

/// In bytes. Comparing two texts takes time and memory by the product of their lengths.
pub const LONGEST_COMPARED: usize = 1000;

/// From 0 to 1, by how few edits turn one into the other. A very long text is like nothing but itself.
pub fn by_edits(one: &str, other: &str) -> f64 {
    if one.len().max(other.len()) > LONGEST_COMPARED {
        return f64::from(one == other);
    }
    strsim::normalized_damerau_levenshtein(one, other)
}

/// The most alike of `candidates`, if it is alike enough to be what was meant.
pub fn nearest<S: AsRef<str>>(word: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    let word = word.to_lowercase();
    candidates
        .into_iter()
        .map(|candidate| {
            (
                likeness(&word, &candidate.as_ref().to_lowercase()),
                candidate,
            )
        })
        .filter(|(likeness, _)| *likeness >= 0.6)
        .reduce(|best, next| if next.0 > best.0 { next } else { best })
        .map(|(_, candidate)| candidate)
}

/// A note that names the nearest candidate or, with none near, all of a short list.
pub fn did_you_mean<S: AsRef<str>>(
    word: &str,
    candidates: impl IntoIterator<Item = S>,
) -> Option<String> {
    let candidates: Vec<S> = candidates.into_iter().collect();
    if let Some(meant) = nearest(word, &candidates) {
        return Some(format!("did you mean `{}`?", meant.as_ref()));
    }
    let all: Vec<_> = candidates
        .iter()
        .map(|candidate| format!("`{}`", candidate.as_ref()))
        .collect();
    (1..=24)
        .contains(&all.len())
        .then(|| format!("known: {}", all.join(", ")))
}

fn likeness(word: &str, candidate: &str) -> f64 {
    let by_edits = by_edits(word, candidate);
    let shortened = word.len().min(candidate.len()) >= 3
        && (candidate.starts_with(word) || word.starts_with(candidate));
    if shortened {
        by_edits.max(0.6)
    } else {
        by_edits
    }
}

/// Whether the two differ only by letter case, punctuation or a typo. Another number is another thing, and so is
/// `Unpublish` beside `Publish`.
pub fn is_slip(written: &str, meant: &str) -> bool {
    let only = |text: &str, keep: fn(char) -> bool| -> String {
        text.to_lowercase().chars().filter(|c| keep(*c)).collect()
    };
    let (ours, theirs) = (
        only(written, char::is_alphanumeric),
        only(meant, char::is_alphanumeric),
    );
    !ours.is_empty()
        && only(written, char::is_numeric) == only(meant, char::is_numeric)
        && ours.chars().count().abs_diff(theirs.chars().count()) < 2
        && by_edits(&ours, &theirs) >= 0.75
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn very_long_texts_are_not_compared_edit_by_edit() {
        let long = "a".repeat(LONGEST_COMPARED);
        assert!(is_slip(&format!("{long}b"), &format!("{long}B!")));
        assert!(!is_slip(&format!("{long}b"), &format!("{long}c")));
    }

    #[test]
    fn names_the_nearest_or_else_lists_them() {
        let keys = ["command", "cwd", "needs"];
        assert_eq!(
            did_you_mean("comand", keys).unwrap(),
            "did you mean `command`?"
        );
        assert_eq!(
            did_you_mean("depends_on", keys).unwrap(),
            "known: `command`, `cwd`, `needs`"
        );
        assert_eq!(did_you_mean("x", [""; 0]), None);
    }
}
