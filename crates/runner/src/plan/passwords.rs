//! Passwords written out in features.
//!
//! The browser tells what it types into a password field. But a feature's whole source goes into the results, with the
//! steps that were skipped, not selected or never reached, so those are judged by their words.

use std::sync::LazyLock;

use greenroom_browser::{Action, Element};
use greenroom_core::Values;
use regex::Regex;
use serde_json::Value;

use super::features::FeatureFile;
use crate::steps::api::Field;
use crate::steps::{Definitions, InBrowser, Meaning, Operation, Reader, Step, Written};

static NAMES_A_PASSWORD: LazyLock<Regex> = LazyLock::new(|| {
    let words = "password|passphrase|passcode|passwort|kennwort|wachtwoord|mot de passe|contraseña|senha|пароль|密码|密碼|パスワード|비밀번호";
    Regex::new(&format!("(?i){words}")).expect("a list of words is a regular expression")
});

pub(super) fn written_in(
    file: &FeatureFile,
    definitions: &Definitions,
    reader: &mut Reader,
) -> Vec<String> {
    let mut phrases = definitions
        .all()
        .iter()
        .flat_map(|own| own.parameters.iter().chain([&own.phrase]))
        .chain([&file.source.text]);
    let may_have_one = phrases.any(|text| NAMES_A_PASSWORD.is_match(text));
    let pickles = file.pickles.iter().filter(|_| may_have_one);
    let steps = pickles.flat_map(|pickle| &pickle.steps);
    let written = steps.map(|step| Written::in_feature(step, &file.source));
    let steps = written.filter_map(|written| reader.step_if_defined(written, definitions));
    steps.flat_map(|step| written_in_step(&step)).collect()
}

pub(super) fn written_in_step(step: &Step) -> Vec<String> {
    let values = step.stand_ins(&Values::default());
    let mut found = match &step.meaning {
        Meaning::Afterwards(later) => written_in_step(later),
        Meaning::Defined(call) => {
            let parameters = step.parameters(call, &values).unwrap_or_default();
            parameters
                .iter()
                .filter_map(|(name, value)| in_parameter(name, value))
                .collect()
        }
        Meaning::BuiltIn(..) => step
            .operation(&values)
            .map(|operation| carried_by(&operation))
            .unwrap_or_default(),
    };
    // What is made of a placeholder is not written there.
    found.retain(|password| {
        values
            .iter()
            .all(|(_, stand_in)| !password.contains(&stand_in.to_string()))
    });
    found
}

/// What an operation types into a field, or sends in one, that is named as a password's is.
pub(crate) fn carried_by(operation: &Operation) -> Vec<String> {
    match operation {
        Operation::Browser(InBrowser::Act(field, Action::Fill(text) | Action::Type(text))) => {
            Vec::from_iter(names_a_password(field).then(|| text.clone()))
        }
        Operation::Browser(InBrowser::FillForm(fields)) => {
            let named = fields.iter().filter(|(field, _)| names_a_password(field));
            named.map(|(_, text)| text.clone()).collect()
        }
        Operation::Send(request) => {
            let body = request
                .content
                .iter()
                .flat_map(|content| serde_json::from_str(&content.text));
            let fields = request
                .fields
                .iter()
                .filter_map(|(name, field)| match field {
                    Field::Text(text) => in_parameter(name, &text.as_str().into()),
                    Field::File(_) => None,
                });
            body.flat_map(|body| in_json(&body)).chain(fields).collect()
        }
        _ => Vec::new(),
    }
}

fn names_a_password(field: &Element) -> bool {
    NAMES_A_PASSWORD.is_match(
        &Element {
            within: None,
            ..field.clone()
        }
        .to_string(),
    )
}

fn in_json(value: &Value) -> Vec<String> {
    let fields = value.as_object().into_iter().flatten();
    fields
        .flat_map(|(name, value)| in_parameter(name, value).into_iter().chain(in_json(value)))
        .collect()
}

pub(crate) fn in_parameter(name: &str, value: &Value) -> Option<String> {
    value
        .as_str()
        .filter(|_| NAMES_A_PASSWORD.is_match(name))
        .map(String::from)
}
