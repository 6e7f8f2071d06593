//! Which role a model id plays.

use greenroom_core::Diagnostic;
use serde::{Deserialize, Serialize};

/// The role that makes pictures, with no dialogue.
pub(crate) const IMAGE: &str = "image";

/// Each role with a pattern of model ids, in which `*` stands for anything.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Roles(pub Vec<(String, String)>);

impl Roles {
    pub(crate) fn names(&self) -> Vec<&str> {
        let mut names: Vec<_> = self.0.iter().map(|(role, _)| role.as_str()).collect();
        names.dedup();
        names
    }

    /// One model id for each pattern.
    pub(crate) fn models(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(_, pattern)| pattern.replace('*', "1"))
    }

    /// The role with the longest pattern that fits. A project with no roles accepts every model.
    pub(crate) fn of(&self, model: &str) -> Result<Option<&str>, Diagnostic> {
        let fitting = self.0.iter().filter(|(_, pattern)| fits(pattern, model));
        let best = fitting.rev().max_by_key(|(_, pattern)| pattern.len());
        if best.is_some() || self.0.is_empty() {
            return Ok(best.map(|(role, _)| role.as_str()));
        }
        let known = self.0.iter();
        let known: Vec<_> = known
            .map(|(role, pattern)| format!("{role} = \"{pattern}\""))
            .collect();
        Err(Diagnostic::new(format!("the model `{model}` has no role"))
            .note(format!("roles: {}", known.join(", ")))
            .note("give the app one of these models, or add this one to `roles` under [llm]"))
    }
}

fn fits(pattern: &str, model: &str) -> bool {
    let Some((start, pattern)) = pattern.split_once('*') else {
        return pattern == model;
    };
    let (middle, end) = pattern.rsplit_once('*').unwrap_or(("", pattern));
    let between = model
        .strip_prefix(start)
        .and_then(|rest| rest.strip_suffix(end));
    between.is_some_and(|between| {
        let mut parts = middle.split('*');
        let rest = parts.try_fold(between, |rest, part| Some(rest.split_once(part)?.1));
        rest.is_some()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_pattern_that_fits_gives_the_role() {
        let roles = [("agent", "gpt-*"), ("image", "gpt-*image*-1"), ("o", "o3")];
        let roles = Roles(roles.map(|(a, b)| (a.into(), b.into())).into());
        assert_eq!(roles.of("gpt-5"), Ok(Some("agent")));
        assert_eq!(roles.of("gpt-image-1"), Ok(Some("image")));
        assert_eq!(roles.of("gpt-image-2"), Ok(Some("agent")));
        assert!(roles.of("o3-mini").is_err());
        assert!(roles.of("my-gpt-5").is_err());
    }
}
