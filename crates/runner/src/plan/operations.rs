//! What each kind of operation needs, and where it is not allowed.

use greenroom_core::{Diagnostic, Values};
use greenroom_gherkin::StepType;

use super::Part;
use super::planner::Planner;
use super::routine::Walk;
use crate::config::{Lane, named};
use crate::steps::api::{Request, Target};
use crate::steps::{InBrowser, ModelStep, Operation, Recall, Step, class_name_in};

/// A value of one of these names would hide the config's own.
const RESERVED: [&str; 7] = ["env", "root", "jobs", "seeds", "actors", "unique", "llm"];

impl<'p> Planner<'p> {
    /// `chain` ends with the step that has this operation.
    pub(super) fn operation(
        &mut self,
        chain: &[&Step],
        operation: &Operation,
        values: &Values,
        walk: &mut Walk<'p>,
    ) -> Result<(), Diagnostic> {
        self.require_ability(operation)?;
        let (config, step) = (&self.project.config, chain[chain.len() - 1]);
        let lane = walk.routine.part.suite().map(|suite| suite.lane);
        let is_action = walk.kind == StepType::Action && !walk.is_cleanup;
        if operation.uses_the_browser() {
            walk.routine
                .browsers
                .insert(walk.acting_as.unwrap_or(walk.routine.actor));
            walk.routine.reads_traffic |= operation.reads_traffic();
            if !config.allow.class_selectors {
                step.selectors(values)
                    .try_for_each(|css| refuse_class_names(&css))?;
            }
        }
        if let Operation::Remember(_, name) = operation {
            walk.known.take(name);
            walk.routine.remembered.insert(name.clone());
        }
        match operation {
            Operation::ActAs(_) if matches!(walk.routine.part, Part::SignIn) => {
                return Err(Diagnostic::new("an actor cannot sign in as another"));
            }
            Operation::ActAs(name) => {
                walk.acting_as = Some(
                    name.as_ref()
                        .map(|name| named("actor", &config.actors, name))
                        .transpose()?,
                );
            }
            Operation::Browser(in_browser) => {
                walk.has_reply |= matches!(in_browser, InBrowser::ExpectRequest(..));
                walk.has_other_action |= is_action && in_browser.acts();
                walk.routine.advances_the_clock |= matches!(in_browser, InBrowser::AdvanceClock(_));
                walk.routine.scans |= matches!(in_browser, InBrowser::Scan(_));
                walk.routine.uses_the_clipboard |= in_browser.uses_the_clipboard();
                if walk
                    .routine
                    .part
                    .suite()
                    .is_none_or(|suite| suite.serve.is_none())
                {
                    self.require_base_url(in_browser.url())?;
                }
            }
            Operation::Send(_) | Operation::Poll(..) if lane == Some(Lane::Fixture) => {
                return Err(
                    Diagnostic::new("the lane fixture-e2e has no back end to call")
                        .note("stub the API instead: the API answers GET \"/path\" with 200:"),
                );
            }
            Operation::Send(request) | Operation::Poll(request, _) => {
                if is_action {
                    walk.api_action.get_or_insert(walk.index);
                }
                self.request(request, walk)?;
            }
            Operation::Reply(_)
            | Operation::Remember(Recall::Reply(_) | Recall::ReplyHeader(_), _)
                if !walk.has_reply =>
            {
                let advice =
                    "put an API step before this one, or: the page should have sent GET \"/path\"";

                return Err(Diagnostic::new("there is no response yet").note(advice));
            }
            Operation::Remember(_, name) if RESERVED.contains(&name.as_str()) => {
                return Err(Diagnostic::new(format!(
                    "`{name}` is the start of Greenroom's own placeholders"
                ))
                .note("choose another name"));
            }

            Operation::Stub(_) if lane != Some(Lane::Fixture) => {
                return Err(Diagnostic::new("a stub is allowed only in the lane fixture-e2e")
                    .note("this runs in the lane service-integration-e2e, which proves the real back end")
                    .note("move the scenario to a suite with: lane = \"fixture-e2e\""));
            }
            Operation::Model(what, id) => {
                let no_mock = || {
                    Diagnostic::new("there is no model mock")
                        .note("add an [llm] table to greenroom.toml")
                };
                let dialogue = self.script.as_ref().ok_or_else(no_mock)?.dialogue(id)?;
                if *what == ModelStep::Outcome && dialogue.shows.is_none() {
                    return Err(Diagnostic::new(format!(
                        "the dialogue \"{id}\" has no `shows`, so there is no outcome to see"
                    )));
                }
                walk.has_other_action |= is_action;
                walk.routine.dialogues.insert(id.clone());
            }
            Operation::Run(_) => walk.has_other_action |= is_action,
            Operation::Header(..)
            | Operation::Reply(_)
            | Operation::Remember(..)
            | Operation::Compare { .. }
            | Operation::Stub(_)
            | Operation::Tolerate(_)
            | Operation::Store { .. } => {}
        }
        Ok(())
    }

    fn request(&mut self, request: &Request, walk: &mut Walk<'p>) -> Result<(), Diagnostic> {
        let config = &self.project.config;
        walk.has_reply = true;
        match walk.acting_as {
            None => walk.calls_api_as_first_actor = true,
            Some(actor) => walk.routine.callers.extend(actor),
        }
        walk.routine
            .needs
            .add(&self.templates(config.api.url.as_ref().or(config.base_url.as_ref())));
        match &request.target {
            Target::Url { url, .. } if config.api.url.is_none() => self.require_base_url(Some(url)),
            Target::Url { .. } => Ok(()),
            Target::Operation(_) if config.api.openapi.is_none() => Err(Diagnostic::new(
                "an operation can be called only with an OpenAPI document",
            )
            .note("add to greenroom.toml:\n[api]\nopenapi = \"openapi.yaml\"")),
            Target::Operation(id) => self
                .contract
                .iter()
                .try_for_each(|known| known.contract.operation(id).map(drop)),
        }
    }

    fn require_base_url(&mut self, url: Option<&str>) -> Result<(), Diagnostic> {
        let is_path = url.is_some_and(|url| url.starts_with('/'));
        if is_path
            && self.project.config.base_url.is_none()
            && !std::mem::replace(&mut self.lacks_base_url, true)
        {
            return Err(crate::run::no_base_url());
        }
        Ok(())
    }
}

fn refuse_class_names(selector: &str) -> Result<(), Diagnostic> {
    if let Some(class) = class_name_in(selector) {
        return Err(Diagnostic::new(format!("`{class}` is a class name, which can change with the page's styling"))
            .note("name the element by its role and name, or give it a data-testid and write: the \"ID\" element")
            .note("to allow class names, add to greenroom.toml:\n[allow]\nclass_selectors = true"));
    }
    Ok(())
}
