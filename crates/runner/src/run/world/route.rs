//! `parity`'s routes and its probe. A refusal is an answer here, and no failure.

use std::io::Write;

use greenroom_core::{Diagnostic, Template, Values};
use greenroom_proof::parity::{ABSENT, Answer, Case, Probe, Way};
use greenroom_stack::{Command, Exit, Output};
use serde_json::Value;
use tempfile::NamedTempFile;

use super::{Fault, World};
use crate::plan::{INPUT, INPUT_FILE};
use crate::run::folders::cannot_write;
use crate::steps::Step;
use crate::steps::api::{Content, Request, Target};
use crate::unique;

/// The shell's, for a command that it could not start.
const NOT_RUN: [i32; 2] = [126, 127];

impl<'a> World<'a> {
    /// Gives the case's input its placeholders. The file lasts as long as what this returns.
    pub(in crate::run) fn lay_out(
        &mut self,
        case: &Case,
    ) -> Result<Option<NamedTempFile>, Diagnostic> {
        case.content.iter().for_each(|content| self.coin(content));
        let Some(input) = case.input(&self.values)? else {
            return Ok(None);
        };
        let scratch = self.stage.folders.scratch();
        let file = tempfile::Builder::new()
            .suffix(&case.file_ending())
            .tempfile_in(&scratch);
        let file = file.and_then(|mut file| file.write_all(input.as_bytes()).map(|()| file));
        let file = file.map_err(cannot_write(&scratch))?;
        self.values
            .insert(INPUT_FILE, file.path().to_string_lossy());
        self.values.insert(INPUT, input);
        Ok(Some(file))
    }

    /// Of a route's `steps`, the last is the one that sees the success. Only its failure is a refusal.
    pub(in crate::run) async fn take_route(
        &mut self,
        way: Way<'_>,
        steps: &'a [Step],
        refusal: &'a [Step],
    ) -> Result<Answer, Fault> {
        match way {
            Way::Http {
                method,
                url,
                body,
                media_type,
            } => {
                let text = match body {
                    Some(body) => {
                        self.coin(body);
                        Some(if media_type.contains("json") {
                            body.json(&self.values)?
                        } else {
                            body.text(&self.values)?
                        })
                    }
                    None => self
                        .values
                        .get(INPUT)
                        .and_then(Value::as_str)
                        .map(String::from),
                };
                let content = text.map(|text| Content {
                    media_type: media_type.into(),
                    text,
                });
                let (status, text) = self.ask(method, &url, content).await?;
                Ok(Answer {
                    is_accepted: status < 400,
                    code: Some(status.into()),
                    text,
                })
            }
            Way::Command(command) => match self.shell(command).await? {
                Output {
                    exit: Exit::Code(code),
                    text,
                    ..
                } if !NOT_RUN.contains(&code) => Ok(Answer {
                    is_accepted: code == 0,
                    code: Some(code),
                    text,
                }),
                output => Err(Diagnostic::new(format!("the command {}", output.exit))
                    .notes(output.tail())
                    .into()),
            },
            Way::Steps => self.walk_route(steps, refusal).await,
        }
    }

    async fn walk_route(
        &mut self,
        steps: &'a [Step],
        refusal: &'a [Step],
    ) -> Result<Answer, Fault> {
        let mut done = Ok(());
        for step in steps {
            done?;
            done = self.perform(step).await;
        }
        let text = match done {
            Ok(()) => None,
            Err(Fault::Scenario(error)) => {
                Some([vec![error.message], error.notes].concat().join("\n"))
            }
            Err(other) => return Err(other),
        };
        let Some(text) = text else {
            return Ok(Answer {
                is_accepted: true,
                code: None,
                text: String::new(),
            });
        };
        for step in refusal {
            self.perform(step).await?;
        }
        let shown = self.remembered.take("refusal");
        let shown = shown
            .get("refusal")
            .map(|it| greenroom_core::template::plain(it).into_owned());
        Ok(Answer {
            is_accepted: false,
            code: None,
            text: shown.unwrap_or(text),
        })
    }

    /// `fixtures` is what the set-up has remembered.
    pub(in crate::run) async fn probe(
        &mut self,
        probe: &Probe,
        fixtures: &Values,
    ) -> Result<Value, Diagnostic> {
        let text = match (&probe.http, &probe.command) {
            (Some(url), _) => match self.ask("GET", url, None).await? {
                (200..300, text) => text,
                (404 | 410, _) => ABSENT.into(),
                (status, text) => {
                    return Err(Diagnostic::new(format!("the probe answered {status}")).note(text));
                }
            },
            (_, Some(command)) => match self.shell(command).await? {
                output if output.success() => output.stdout,
                output => {
                    return Err(
                        Diagnostic::new(format!("the probe {}", output.exit)).notes(output.tail())
                    );
                }
            },
            (None, None) => String::new(),
        };
        let mut own = fixtures.clone();
        let unique = self
            .values
            .iter()
            .filter(|(name, _)| unique::is_known(name));
        own.extend(unique.map(|(name, value)| (name, value.clone())));
        Ok(probe.reading(&text, &own, self.stage.project.secrets.redactor()))
    }

    async fn ask(
        &mut self,
        method: &'static str,
        url: &Template,
        content: Option<Content>,
    ) -> Result<(u16, String), Diagnostic> {
        self.coin(url);
        let request = Request {
            target: Target::Url {
                method,
                url: url.url(&self.values)?,
            },
            content,
            fields: Vec::new(),
            multipart: false,
            expecting: None,
        };
        let reply = self.exchange(&request, self.to_act()).await?;
        let body = reply
            .exchange
            .response
            .as_ref()
            .and_then(|it| it.body.as_deref());
        Ok((
            reply.status(),
            String::from_utf8_lossy(body.unwrap_or_default()).into(),
        ))
    }

    async fn shell(&mut self, command: &Template) -> Result<Output, Diagnostic> {
        self.coin(command);
        let command = Command {
            timeout: Some(
                self.stage
                    .project
                    .config
                    .timeouts
                    .scenario(Default::default()),
            ),
            ..Command::new(command.script(&self.values)?)
        };
        self.stage.supervisor.run(command).await
    }

    fn coin(&mut self, template: &Template) {
        self.coin_names(template.names());
    }
}
