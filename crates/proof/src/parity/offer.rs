//! The scenario that exposes a bypass: it takes the laxer route, and checks the state that the other one protects.

use greenroom_core::redact::Redactor;
use greenroom_core::template::plain;
use serde_json::Value;
use toml::Spanned;

use super::compare::{Comparison, Difference, Kind};
use super::{ABSENT, Case, Way};
use crate::text::{folded, words};

/// A longer input would bury the scenario.
const LONGEST_INPUT: usize = 8000;

pub(super) fn scenario(
    comparison: &Comparison,
    difference: &Difference,
    redactor: &Redactor,
) -> String {
    let quoted = |text: &str| quoted(text, redactor);
    let Comparison { parity, case, .. } = *comparison;
    let is_refusal = match difference.kind {
        Kind::Accepts => true,
        _ => !difference.odd.seen.answer.is_accepted,
    };
    let verb = if is_refusal { "refused" } else { "stored" };
    let mut scenario = Scenario {
        redactor,
        lines: Vec::new(),
        keyword: "",
    };
    if let Some(actor) = &parity.actor {
        scenario.step("Given", &format!("I act as {}", quoted(actor.get_ref())));
    }
    scenario.steps("Given", &parity.setup);
    for (name, value) in &case.values {
        scenario.step(
            "Given",
            &format!("I remember {} as {}", quoted(&plain(value)), quoted(name)),
        );
    }
    scenario.steps("Given", &case.setup);
    let probe = parity.probe.get_ref();
    let digest = |name| {
        let command = probe.command.as_ref().map(|it| format!("({it}) | cksum"))?;
        Some(format!(
            "I remember the output of {} as \"{name}\"",
            quoted(&command)
        ))
    };
    digest("before").inspect(|step| scenario.step("Given", step));
    scenario.take_route(case, difference, is_refusal);
    if let Some(url) = &probe.http {
        let state = difference.right_state();
        let expecting = if state == ABSENT {
            " expecting 404"
        } else {
            ""
        };
        let url = quoted(&url.to_string());
        scenario.step("Then", &format!("I send GET {url}{expecting}"));
        match state {
            _ if state == ABSENT => {}
            Value::String(text) => scenario.step(
                "Then",
                &format!("the response should contain {}", quoted(text)),
            ),
            state => scenario.step(
                "Then",
                &format!(
                    "the response should match:\n{}",
                    doc_string("", &format!("{state:#}"))
                ),
            ),
        }
    } else if let Some(step) = digest("after") {
        let not = if is_refusal { "" } else { "not " };
        scenario.step("Then", &step);
        scenario.step(
            "Then",
            &format!("the value \"{{{{after}}}}\" should {not}be \"{{{{before}}}}\""),
        );
    }
    let name = folded(&format!(
        "{}: {verb} through {}",
        redactor.text(case.name()),
        difference.odd.name
    ));
    format!("Scenario: {name}\n{}", scenario.lines.join("\n"))
}

/// Text is masked before it is quoted or indented, which could hide a secret from the redactor.
struct Scenario<'r> {
    redactor: &'r Redactor,
    lines: Vec<String>,
    keyword: &'static str,
}

impl Scenario<'_> {
    fn step(&mut self, keyword: &'static str, step: &str) {
        let step = self.redactor.text(step);
        let is_repeated = std::mem::replace(&mut self.keyword, keyword) == keyword;
        let (text, rest) = step.trim().split_once('\n').unwrap_or((step.trim(), ""));
        self.lines.push(format!(
            "  {} {}",
            if is_repeated { "And" } else { keyword },
            text.trim()
        ));
        // In TOML, a doc string may go without its quotes.
        let is_bare = !rest.is_empty() && !rest.trim_start().starts_with(['|', '`', '"']);
        let rest = if is_bare {
            doc_string("", rest)
        } else {
            rest.into()
        };
        self.lines
            .extend(rest.lines().map(|line| format!("    {line}")));
    }

    fn steps(&mut self, keyword: &'static str, steps: &[Spanned<String>]) {
        steps
            .iter()
            .for_each(|step| self.step(keyword, step.get_ref()));
    }

    fn take_route(&mut self, case: &Case, difference: &Difference, is_refusal: bool) {
        let Difference {
            kind, odd, model, ..
        } = difference;
        let redactor = self.redactor;
        let quoted = |text: &str| quoted(text, redactor);
        let class = model.shown_class(redactor);
        let class = class.as_ref().filter(|_| *kind == Kind::Classifies);
        let input = case.content.as_ref().map(ToString::to_string);
        let input = input.map(|text| match text.len() {
            ..=LONGEST_INPUT => text,
            bytes => format!("(the case's input, of {bytes} bytes)"),
        });
        match odd.route.way() {
            Way::Http {
                method,
                url,
                body,
                media_type,
            } => {
                // A route that has never refused this has no status for it yet.
                let own = odd.seen.answer.code.filter(|_| *kind != Kind::Accepts);
                let of_model = model.seen.answer.code.filter(|code| *code >= 400);
                let status = of_model.or(own).unwrap_or(422);
                let expecting = if is_refusal {
                    format!(" expecting {status}")
                } else {
                    String::new()
                };
                let body = body.map(ToString::to_string).or(input.clone());
                let body = body.map(|body| with_typed_values(body, case));
                self.name_input(case, input, body.as_deref().unwrap_or_default());
                let media_type = if media_type == "application/json" {
                    ""
                } else {
                    media_type
                };
                let body = body
                    .map(|body| doc_string(media_type, &body))
                    .unwrap_or_default();
                self.step(
                    "When",
                    &format!(
                        "I send {method} {}{expecting}\n{body}",
                        quoted(&url.to_string())
                    ),
                );
                if let Some(class) = class.filter(|_| odd.route.has_classes()) {
                    self.step(
                        "Then",
                        &format!("the response should contain {}", quoted(class)),
                    );
                }
            }
            Way::Command(command) => {
                let command = command.to_string();
                self.name_input(case, input, &command);
                let command = match class {
                    Some(class) if odd.route.has_classes() => format!(
                        "({command}) 2>&1 | grep -F -e '{}'",
                        class.replace('\'', r"'\''")
                    ),
                    Some(status) => format!("({command}); test $? = {status}"),
                    None if is_refusal => format!("! ({command})"),
                    None => command,
                };
                self.step("When", &format!("I run {}", quoted(&command)));
            }
            Way::Steps => {
                let steps = odd.route.steps.as_slice();
                let written: String = steps.iter().map(|it| it.get_ref().as_str()).collect();
                self.name_input(case, input, &written);
                // Of several steps, the last is the one that sees the success.
                let (actions, check) = steps.split_at((steps.len() - 1).max(1));
                self.steps("When", actions);
                self.steps(
                    "Then",
                    if is_refusal {
                        &odd.route.refusal
                    } else {
                        check
                    },
                );
                if let Some(class) = class.filter(|_| !odd.route.refusal.is_empty()) {
                    self.step(
                        "Then",
                        &format!("the value \"{{{{refusal}}}}\" should be {}", quoted(class)),
                    );
                }
            }
        }
    }

    /// Gives values to `{{input}}` and `{{input_file}}`, if the route is `written` with them.
    fn name_input(&mut self, case: &Case, input: Option<String>, written: &str) {
        if written.contains("{{input}}") {
            self.step(
                "Given",
                &format!(
                    "I remember {} as \"input\"",
                    quoted(&input.unwrap_or_default(), self.redactor)
                ),
            );
        }
        if written.contains("{{input_file}}") {
            let path = case
                .file
                .as_ref()
                .map(|it| it.get_ref().clone())
                .unwrap_or_else(|| {
                    self.lines
                        .push("  # Save the case's input in this file.".into());
                    format!(
                        "fixtures/{}{}",
                        words(&self.redactor.text(case.name())).join("-"),
                        case.file_ending()
                    )
                });
            self.step(
                "Given",
                &format!(
                    "I remember {} as \"input_file\"",
                    quoted(&path, self.redactor)
                ),
            );
        }
    }
}

/// A step can remember only text, so a number or a list is written out.
fn with_typed_values(body: String, case: &Case) -> String {
    let typed = case.values.iter().filter(|(_, value)| !value.is_string());
    typed.fold(body, |body, (name, value)| {
        body.replace(&format!("{{{{{name}}}}}"), &value.to_string())
    })
}

/// As a step has a string.
fn quoted(text: &str, redactor: &Redactor) -> String {
    let text = redactor.text(text).trim().replace('\n', " ");
    match text.contains('"') && !text.contains('\'') {
        true => format!("'{text}'"),
        false => format!("\"{}\"", text.replace('"', "\\\"")),
    }
}

fn doc_string(media_type: &str, text: &str) -> String {
    format!("\"\"\"{media_type}\n{}\n\"\"\"", text.trim_end())
}
