//! From a dialogue as written to its state machine, refusing keys that do not go together.

use std::sync::Arc;

use greenroom_core::suggest::did_you_mean;
use greenroom_core::{Diagnostic, Source, Template};
use serde_json::{Value, json};
use toml::Spanned;

use super::dialogue::{Action, Dialogue, Pacing, Point, ScriptedCall, Span, Stop, Trigger, Turn};
use super::matcher::{Matcher, normalised};
use super::payload::{self, Payload};
use super::written;
use crate::roles::{IMAGE, Roles};
use crate::schema::Schema;

const MOST_TURNS: usize = 500;
/// Of one turn.
const MOST_CALLS: usize = 100;

pub(super) fn compile(
    written: written::Dialogue,
    source: &Arc<Source>,
    roles: &Roles,
) -> Result<Dialogue, Vec<Diagnostic>> {
    let mut compiler = Compiler {
        source,
        placeholders: Vec::new(),
        draws: (written.role.as_ref()).is_some_and(|role| role.get_ref() == IMAGE),
    };
    let (id_span, id) = (written.id.span(), written.id.into_inner());
    if id.trim().is_empty() {
        let error = compiler.error(id_span, "`id` is empty");
        return Err(error
            .note("steps and errors call the dialogue by it")
            .into());
    }
    if written.turn.len() > MOST_TURNS {
        let message = format!("the dialogue \"{id}\" has more than {MOST_TURNS} turns");
        return Err(compiler.error(id_span, message).into());
    }
    let mut errors = Vec::from_iter(compiler.unknown_role(written.role.as_ref(), roles));
    let span = written.input.as_ref().or(written.system.as_ref());
    let span = span.map_or(id_span.clone(), Spanned::span);
    let input = written.input.map(|input| compiler.matcher(input));
    let system = written.system.map(|system| compiler.matcher(system));
    let shows = compiler.text(written.shows);
    errors.extend(shows.as_ref().and_then(|it| compiler.empty_outcome(it)));
    let placeholders = std::mem::take(&mut compiler.placeholders);
    let last_heard = written
        .turn
        .iter()
        .rposition(|turn| turn.get_ref().hears.is_some());
    let mut turns = Vec::new();
    for (index, turn) in written.turn.into_iter().enumerate() {
        match compiler.turn(turn, last_heard <= Some(index)) {
            Ok(turn) => turns.push(turn),
            Err(error) => errors.push(error),
        }
    }
    if !errors.is_empty() {
        return Err(errors);
    }
    let opens = |turn: &Turn| matches!(turn.trigger, Trigger::Opening);
    let opening = turns.iter().position(opens).ok_or_else(|| {
        compiler
            .error(
                id_span,
                format!("the dialogue \"{id}\" has no opening turn"),
            )
            .note("add a [[dialogue.turn]] without `after`, `after_error` or `hears`")
    })?;
    Ok(Dialogue {
        id,
        role: written.role.map(Spanned::into_inner),
        input,
        shows,
        system,
        turns,
        opening,
        placeholders,
        source: source.clone(),
        span,
    })
}

struct Compiler<'a> {
    source: &'a Source,
    placeholders: Vec<Spanned<String>>,
    /// Whether its reply is the fixed picture, so that a turn can hold it and say nothing.
    draws: bool,
}

impl Compiler<'_> {
    fn error(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message).at(self.source.place(span))
    }

    fn unknown_role(&self, role: Option<&Spanned<String>>, roles: &Roles) -> Option<Diagnostic> {
        let (span, role) = (role?.span(), role?.get_ref().as_str());
        let known = roles.names();
        (!known.contains(&role)).then(|| {
            let advice = did_you_mean(role, known).unwrap_or_else(|| {
                format!("name its models under [llm]: roles = {{ {role} = \"e2e-mock-{role}-*\" }}")
            });
            self.error(span, format!("unknown role `{role}`"))
                .note(advice)
        })
    }

    fn empty_outcome(&self, shows: &Template) -> Option<Diagnostic> {
        normalised(shows.literal()?).is_empty().then(|| {
            self.error(shows.span.clone(), "`shows` is empty, so every page has it")
                .note("give it words that the user sees at the end, or remove it")
        })
    }

    /// Notes where each placeholder stands, which in a long value is not its first line.
    fn uses<'n>(&mut self, names: impl Iterator<Item = &'n str>, within: Span) {
        let text = self.source.text.get(within.clone()).unwrap_or_default();
        for name in names {
            let braced = format!("{{{{{name}}}}}");
            let span = text.find(&braced).map_or(within.clone(), |at| {
                within.start + at..within.start + at + braced.len()
            });
            self.placeholders.push(Spanned::new(span, name.to_owned()));
        }
    }

    fn text(&mut self, text: Option<Template>) -> Option<Template> {
        text.inspect(|text| self.uses(text.names(), text.span.clone()))
    }

    fn matcher(&mut self, matcher: Spanned<Matcher>) -> Matcher {
        self.uses(matcher.get_ref().template.names(), matcher.span());
        matcher.into_inner()
    }

    fn json(&self, written: &Spanned<toml::Value>) -> Result<Value, Diagnostic> {
        payload::json(written.get_ref())
            .map_err(|error| error.at(self.source.place(written.span())))
    }

    fn payload(&mut self, json: Value, span: Span) -> Spanned<Payload> {
        let payload = Payload::new(json);
        self.uses(payload.names(), span.clone());
        Spanned::new(span, payload)
    }

    fn turn(
        &mut self,
        written: Spanned<written::Turn>,
        in_last_exchange: bool,
    ) -> Result<Turn, Diagnostic> {
        let (header, mut written) = (written.span(), written.into_inner());
        let (trigger, span) = self.trigger(&mut written, &header)?;
        let result = written.result.as_ref();
        let result = result.map(|schema| self.schema(schema, &trigger));
        let result = result.transpose()?;
        let action = self.action(&mut written, header)?;
        let answers = !matches!(action, Action::Call { .. });
        Ok(Turn {
            trigger,
            result,
            pacing: self.pacing(&mut written, &action)?,
            reasoning: self.text(written.reasoning),
            action,
            ends: written.ends.unwrap_or(answers && in_last_exchange),
            placeholders: std::mem::take(&mut self.placeholders),
            span,
        })
    }

    fn trigger(
        &mut self,
        turn: &mut written::Turn,
        header: &Span,
    ) -> Result<(Trigger, Span), Diagnostic> {
        let conditions = (
            turn.after.take(),
            turn.after_error.take(),
            turn.hears.take(),
        );
        let (span, trigger) = match conditions {
            (None, None, None) => (header.clone(), Trigger::Opening),
            (Some(tools), None, None) => (tools.span(), Trigger::After(tools.into_inner().0)),
            (None, Some(tool), None) => (tool.span(), Trigger::AfterError(tool.into_inner())),
            (None, None, Some(text)) if text.get_ref().unbound.text().is_empty() => {
                return Err(self
                    .error(text.span(), "`hears` is empty, so this turn is unreachable")
                    .note("a later message with no text is passed over"));
            }
            (None, None, Some(text)) => (text.span(), Trigger::Hears(self.matcher(text))),
            _ => {
                let message = "a turn has only one of `after`, `after_error` and `hears`";
                return Err(self.error(header.clone(), message));
            }
        };
        Ok((trigger, span))
    }

    fn schema(
        &self,
        written: &Spanned<toml::Value>,
        trigger: &Trigger,
    ) -> Result<Spanned<Schema>, Diagnostic> {
        if !matches!(trigger, Trigger::After(_) | Trigger::AfterError(_)) {
            return Err(self
                .error(written.span(), "no tool's result comes before this turn")
                .note("`result` belongs to the turn that has `after` or `after_error`"));
        }
        let json = self.json(written)?;
        let keys = json.as_object().into_iter().flat_map(|table| table.keys());
        // Unknown keywords are legal, so an example written in place of a schema would admit every result.
        let draft = jsonschema::Draft::default().detect(&json);
        let mut unknown = keys.filter(|key| !draft.is_known_keyword(key) && !is_annotation(key));
        if let Some(key) = unknown.next() {
            let message = format!("`{key}` is not a keyword of JSON Schema");
            return Err(self.error(written.span(), message).note(format!(
                "to require a field: result = {{ required = [\"{key}\"], properties.{key}.const = … }}"
            )));
        }
        let schema = Schema::compile(&json).map_err(|reason| {
            self.error(
                written.span(),
                format!("this is not a JSON Schema: {reason}"),
            )
        })?;
        Ok(Spanned::new(written.span(), schema))
    }

    fn action(&mut self, turn: &mut written::Turn, header: Span) -> Result<Action, Diagnostic> {
        let say = self.text(turn.say.take());
        match (say, turn.call.take(), turn.object.take(), turn.fail.take()) {
            (Some(text), None, None, None) => Ok(Action::Say(text)),
            (None, None, None, None) if self.draws && turn.hold.is_some() => {
                Ok(Action::Say(Template::verbatim("")))
            }
            (_, Some(calls), None, None) if calls.get_ref().0.len() > MOST_CALLS => {
                let message = format!("a turn makes at most {MOST_CALLS} calls");
                Err(self.error(calls.span(), message))
            }
            (preamble, Some(calls), None, None) => {
                let calls = calls.into_inner().0.into_iter();
                let calls = calls.map(|call| self.call(call));
                let calls = calls.collect::<Result<_, _>>()?;
                Ok(Action::Call { preamble, calls })
            }
            (None, None, Some(object), None) => {
                let json = self.json(&object)?;
                Ok(Action::Object(self.payload(json, object.span())))
            }
            (None, None, None, Some(fail)) => match fail.get_ref().status {
                400..600 => Ok(Action::Fail(fail.into_inner())),
                _ => Err(self.error(fail.span(), "a failure's status is from 400 to 599")),
            },
            _ => Err(self
                .error(
                    header,
                    "a turn has one of `say`, `call`, `object` and `fail`",
                )
                .note("only `say` and `call` can stand together")),
        }
    }

    fn call(&mut self, call: written::Call) -> Result<ScriptedCall, Diagnostic> {
        if call.tool.get_ref().trim().is_empty() {
            return Err(self.error(call.tool.span(), "`tool` is empty"));
        }
        let (json, span) = match &call.args {
            Some(args) => (self.json(args)?, args.span()),
            None => (json!({}), call.tool.span()),
        };
        if !json.is_object() {
            return Err(self.error(span, "`args` is a table, as in { city = \"Oslo\" }"));
        }
        let (tool, args) = (call.tool, self.payload(json, span));
        Ok(ScriptedCall { tool, args })
    }

    fn pacing(&self, turn: &mut written::Turn, action: &Action) -> Result<Pacing, Diagnostic> {
        let stop = match (turn.hold.take(), turn.cut.take()) {
            (Some(_), Some(cut)) => {
                return Err(self.error(cut.span(), "a turn has only one of `hold` and `cut`"));
            }
            (Some(point), None) => Some((Stop::Hold, point)),
            (None, cut) => cut.map(|point| (Stop::Cut, point)),
        };
        let said = match action {
            Action::Say(text) => Some(text),
            Action::Call { preamble, .. } => preamble.as_ref(),
            Action::Object(_) | Action::Fail(_) => None,
        };
        if let Some((_, point)) = &stop
            && let Point::After(words) = point.get_ref()
            && !said.is_some_and(|said| is_said(words, said))
        {
            return Err(self
                .error(point.span(), "the turn does not say these words")
                .note(
                    "quote words of its `say`, without placeholders, or write `true` for half way",
                ));
        }
        Ok(Pacing {
            chunk: turn.chunk.map_or(Pacing::default().chunk, usize::from),
            pace: turn.pace.map(|written| written.0),
            stop: stop.map(|(stop, point)| (stop, point.into_inner())),
        })
    }
}

fn is_said(words: &str, said: &Template) -> bool {
    let gaps = said.names().map(|name| (name, "\0")).collect();
    said.text(&gaps).is_ok_and(|said| said.contains(words))
}

fn is_annotation(keyword: &str) -> bool {
    ["title", "description", "default", "examples", "$comment"].contains(&keyword)
}
