//! Makes a turn's reply, and holds it to what the app offered and asked for, as a provider would.

use greenroom_core::suggest::did_you_mean;
use greenroom_core::{Diagnostic, Template, Values};
use serde_json::Value;

use super::sabotage;
use crate::request::{Choice, Format, Message, Request, Tool};
use crate::schema::Schema;
use crate::script::{Action, Dialogue, Fail, Payload, ScriptedCall, Span, Turn, normalised};

/// What the model says and calls.
#[derive(Default)]
pub(crate) struct Content {
    pub reasoning: Option<String>,
    pub text: Option<String>,
    /// Tools and their arguments.
    pub calls: Vec<(String, Value)>,
}

impl Content {
    /// In bytes.
    pub(crate) fn size(&self) -> usize {
        let texts = self.reasoning.iter().chain(&self.text).map(String::len);
        let args = self.calls.iter().map(|(_, args)| args.to_string().len());
        texts.chain(args).sum()
    }
}

pub(super) struct Author<'a> {
    pub dialogue: &'a Dialogue,
    pub request: &'a Request,
    pub values: Values,
    pub sabotaged: bool,
}

impl Author<'_> {
    pub(super) fn write(&self, turn: &Turn) -> Result<Result<Content, Fail>, Diagnostic> {
        let mut content = Content::default();
        match &turn.action {
            Action::Fail(fail) if !self.sabotaged => return Ok(Err(fail.clone())),
            Action::Fail(_) => content.text = Some(sabotage::text("")),
            Action::Say(text) => content.text = Some(self.say(text)?),
            Action::Object(object) => match self.object(object.get_ref(), &object.span())? {
                (Some(tool), json) => content.calls.push((tool.name.clone(), json)),
                (None, json) => content.text = Some(json.to_string()),
            },
            Action::Call { preamble, calls } => {
                content.text = self.text(preamble.as_ref())?;
                let calls = calls.iter().map(|call| self.call(call));
                content.calls = calls.collect::<Result<_, _>>()?;
            }
        }
        content.reasoning = self.text(turn.reasoning.as_ref())?;
        if let Some(Message::Said(begun)) = self.request.messages.last()
            && !self.dialogue.is_side_call()
            && !self.sabotaged
        {
            content.text = Some(self.continued(begun, content.text, turn)?);
        }
        Ok(Ok(content))
    }

    /// What the user sees, if this turn ends the dialogue.
    pub(super) fn outcome(&self, turn: &Turn) -> Result<Option<String>, Diagnostic> {
        let shows = self.dialogue.shows.as_ref().filter(|_| turn.ends);
        match (shows, self.text(shows)?) {
            (Some(shows), Some(text)) if normalised(&text).is_empty() => Err(self
                .dialogue
                .error(&shows.span, "`shows` is empty once its values are put in")
                .note("every page would have it; give it some words of its own")),
            (_, text) => Ok(text),
        }
    }

    fn text(&self, text: Option<&Template>) -> Result<Option<String>, Diagnostic> {
        let render = |text: &Template| {
            self.require(text.names(), &text.span)?;
            text.text(&self.values)
        };
        text.map(render).transpose()
    }

    fn require<'n>(
        &self,
        mut names: impl Iterator<Item = &'n str>,
        span: &Span,
    ) -> Result<(), Diagnostic> {
        let Some(name) = names.find(|name| self.values.get(name).is_none()) else {
            return Ok(());
        };
        let reason = match name.split('.').next() {
            Some("result" | "results") => {
                "the history has no such result, or the result lacks this part"
            }
            Some("input") => "no message in the history matched the regex that captures it",
            _ => "this run's config does not give it",
        };
        let braced = format!("{{{{{name}}}}}");
        let place = self
            .dialogue
            .source
            .place(span.clone())
            .narrowed_to(&braced);
        let error = Diagnostic::new(format!("`{braced}` has no value"));
        Err(error.at(place).note(reason))
    }

    /// An app may write the start of the model's message itself, and ask for the rest.
    fn continued(
        &self,
        begun: &str,
        text: Option<String>,
        turn: &Turn,
    ) -> Result<String, Diagnostic> {
        match text.as_deref().and_then(|text| text.strip_prefix(begun)) {
            Some(rest) if !rest.is_empty() => Ok(rest.to_owned()),
            _ => Err(self.dialogue.error(
                &turn.span,
                "the history ends with the model's own message, which this turn does not continue",
            )),
        }
    }

    fn say(&self, template: &Template) -> Result<String, Diagnostic> {
        let text = self.text(Some(template))?.unwrap_or_default();
        let refuse = |wanted: &str, advice: &str| {
            let message = format!("the app demands {wanted}, but the turn says plain text");
            self.dialogue.error(&template.span, message).note(advice)
        };
        if matches!(self.request.choice, Choice::Any | Choice::Only(_)) {
            return Err(refuse(
                "a tool call",
                "give the turn a `call` or an `object`",
            ));
        }
        let Format::Json(schema) = &self.request.format else {
            return Ok(if self.sabotaged {
                sabotage::text(&text)
            } else {
                text
            });
        };
        let json = text.parse();
        let json = json.map_err(|_| refuse("JSON", "give the turn an `object`"))?;
        let schema = self.compile(schema, "its output")?;
        let json = self.held_to(json, schema, &template.span, "its output")?;
        Ok(if self.sabotaged {
            json.to_string()
        } else {
            text
        })
    }

    /// The object, and the tool through which the app wants it, if it does not want it as text.
    fn object(&self, object: &Payload, span: &Span) -> Result<(Option<&Tool>, Value), Diagnostic> {
        let request = self.request;
        let is_for_output =
            |tool: &&Tool| tool.name == "json" || tool.name.starts_with("final_result");
        let mut tools: Vec<_> = request.tools.iter().filter(is_for_output).collect();
        match (&request.format, &request.choice) {
            (_, Choice::Only(name)) => tools = Vec::from_iter(self.offered(name)),
            (Format::Json(schema), _) => {
                return Ok((None, self.fill(object, span, schema, "its output")?));
            }
            (_, Choice::Never) => tools.clear(),
            (_, Choice::Any) if tools.is_empty() => tools = request.tools.iter().collect(),
            _ => {}
        }
        let mut first_error = None;
        for tool in tools {
            match self.fill(object, span, &tool.schema, &format!("`{}`", tool.name)) {
                Ok(json) => return Ok((Some(tool), json)),
                Err(error) => _ = first_error.get_or_insert(error),
            }
        }
        match first_error {
            Some(error) => Err(error),
            None => Ok((None, self.fill(object, span, &None, "its output")?)),
        }
    }

    fn offered(&self, name: &str) -> Option<&Tool> {
        self.request.tools.iter().find(|tool| tool.name == name)
    }

    fn call(&self, call: &ScriptedCall) -> Result<(String, Value), Diagnostic> {
        let name = call.tool.get_ref();
        let refuse = |why: &str| {
            let message = format!("the turn calls `{name}`, which the app {why}");
            self.dialogue.error(&call.tool.span(), message)
        };
        let tool = self.offered(name).ok_or_else(|| {
            let offered = self.request.tools.iter().map(|tool| &tool.name);
            let meant = did_you_mean(name, offered).filter(|note| note.ends_with('?'));
            refuse("did not offer").notes(meant)
        })?;
        match &self.request.choice {
            Choice::Never => return Err(refuse("forbade with its tool choice")),
            Choice::Only(only) if only != name => {
                return Err(refuse(&format!("forbade by demanding `{only}`")));
            }
            _ => {}
        }
        let (args, span) = (call.args.get_ref(), call.args.span());
        let args = self.fill(args, &span, &tool.schema, &format!("`{name}`"))?;
        Ok((name.clone(), args))
    }

    fn fill(
        &self,
        payload: &Payload,
        span: &Span,
        schema: &Option<Value>,
        subject: &str,
    ) -> Result<Value, Diagnostic> {
        self.require(payload.names(), span)?;
        let schema = self.compile(schema, subject)?;
        let json = payload.render(&self.values, schema.as_ref())?;
        self.held_to(json, schema, span, subject)
    }

    fn compile(&self, schema: &Option<Value>, subject: &str) -> Result<Option<Schema>, Diagnostic> {
        let compiled = schema.as_ref().map(Schema::compile).transpose();
        compiled.map_err(|reason| {
            Diagnostic::new(format!(
                "the app's schema for {subject} is not a JSON Schema"
            ))
            .note(reason)
        })
    }

    fn held_to(
        &self,
        json: Value,
        schema: Option<Schema>,
        span: &Span,
        subject: &str,
    ) -> Result<Value, Diagnostic> {
        if let Some(schema) = schema.as_ref().filter(|schema| !schema.admits(&json)) {
            let message = format!("the reply breaks the app's schema for {subject}");
            return Err(self
                .dialogue
                .error(span, message)
                .notes(schema.faults(&json)));
        }
        Ok(match self.sabotaged {
            true => sabotage::json(&json, schema.as_ref()),
            false => json,
        })
    }
}
