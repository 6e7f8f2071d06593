//! Passwords written out in features.
//!
//! The browser tells what it types into a password field. But a feature's whole source goes into the results, with the
//! steps that were skipped, not selected or never reached, so those are judged by their words.

use std::sync::LazyLock;

use greenroom_browser::Action;
use regex::Regex;

use super::features::FeatureFile;
use crate::steps::{InBrowser, Operation, Step, Written};

static NAMES_A_PASSWORD: LazyLock<Regex> = LazyLock::new(|| {
    let words = "password|passphrase|passcode|passwort|kennwort|wachtwoord|mot de passe|contraseña|senha|пароль|密码|密碼|パスワード|비밀번호";
    Regex::new(&format!("(?i){words}")).expect("a list of words is a regular expression")
});

pub(super) fn written_in(file: &FeatureFile) -> impl Iterator<Item = String> {
    let pickles = file
        .pickles
        .iter()
        .filter(|_| NAMES_A_PASSWORD.is_match(&file.source.text));
    let steps = pickles
        .flat_map(|pickle| &pickle.steps)
        .filter(|step| NAMES_A_PASSWORD.is_match(&step.text));
    steps.filter_map(|step| typed_by(&Step::parse(Written::in_feature(step, &file.source)).ok()?))
}

/// What the step types, if its field is named as a password's is.
pub(super) fn typed_by(step: &Step) -> Option<String> {
    match step.operation(&Default::default()).ok()? {
        Operation::Browser(InBrowser::Act(field, Action::Fill(text) | Action::Type(text))) => {
            let field = greenroom_browser::Element {
                within: None,
                ..field
            };
            NAMES_A_PASSWORD
                .is_match(&field.to_string())
                .then_some(text)
        }
        _ => None,
    }
}
