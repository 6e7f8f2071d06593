//! Refusing what the chosen browser cannot do, before anything starts.

use greenroom_browser::{Ability, Action, Link, Setting};
use greenroom_core::Diagnostic;

use super::planner::Planner;
use super::{Pick, Routine};
use crate::config::Tag;
use crate::steps::{InBrowser, Operation};

impl Planner<'_> {
    pub(super) fn require_ability(&self, operation: &Operation) -> Result<(), Diagnostic> {
        match ability_for(operation).filter(|_| self.requires_variables) {
            Some(ability) => self.require(ability, "this step"),
            None => Ok(()),
        }
    }

    /// What is wrong with a scenario as a whole, or with where its browser is to come from.
    pub(super) fn fit_to_the_browser(&mut self, pick: &Pick, routine: &Routine) {
        if !pick.wanted || routine.browsers.is_empty() {
            return;
        }
        if let Err(error) = self.project.remote().and_then(|_| self.reach_the_app(pick)) {
            return self.refuse(error);
        }
        let needs = [
            (
                routine.browsers.len() > 1,
                Ability::Actors,
                "a scenario with more than one browser",
            ),
            (
                routine.has_microphone,
                Ability::Microphone,
                "a scenario tagged @microphone",
            ),
            (
                routine.has_code,
                Ability::Code,
                "a scenario whose code uses the page",
            ),
        ];
        for (_, ability, what) in needs.into_iter().filter(|(is_needed, ..)| *is_needed) {
            if let Err(error) = self.require(ability, what) {
                self.refuse(error.at(pick.place()));
            }
        }
        let films = self
            .project
            .options
            .video
            .is_some_and(|when| when.records(usize::MAX));
        if let Some(why) = self.project.link().lacks(Ability::Video).filter(|_| films) {
            let message = format!("--video does not work in {}", self.project.browser_name());
            self.refuse(
                Diagnostic::new(message)
                    .note(why)
                    .note("--trace takes a picture at each step"),
            );
        }
    }

    /// A URL that names a service is not known yet, and is on this machine.
    fn reach_the_app(&self, pick: &Pick) -> Result<(), Diagnostic> {
        let (link, values) = (self.project.link(), &self.project.environment.values);
        if link != Link::Safari || pick.suite.serve.is_some() {
            return Ok(());
        }
        let written = self.project.config.base_url.as_ref();
        let url = written.and_then(|url| url.url(values).ok()?.parse().ok());
        url.map_or(Ok(()), |url| link.can_open(&url))
    }

    /// For `browsers` of `[tags]`.
    pub(super) fn require_engine(&mut self, pick: &Pick, name: &str, tag: &Tag) {
        let engine = self.project.engine();
        if pick.wanted
            && tag
                .browsers
                .as_ref()
                .is_some_and(|browsers| !browsers.contains(&engine))
        {
            let engine = greenroom_browser::Engine::from(engine);
            let error = Diagnostic::new(format!("a scenario tagged {name} cannot run in {engine}"));
            self.refuse(
                error
                    .at(pick.place())
                    .note(format!("leave it out with: --tags \"not {name}\"")),
            );
        }
    }

    fn require(&self, ability: Ability, what: &str) -> Result<(), Diagnostic> {
        self.project.link().lacks(ability).map_or(Ok(()), |why| {
            Err(Diagnostic::new(format!(
                "{what} cannot run in {}",
                self.project.browser_name()
            ))
            .note(why)
            .note("tag its scenario, and leave that out with --tags \"not @TAG\""))
        })
    }
}

fn ability_for(operation: &Operation) -> Option<Ability> {
    let Operation::Browser(operation) = operation else {
        return None;
    };
    match operation {
        InBrowser::Set(Setting::ColorScheme(_)) => Some(Ability::ColorScheme),
        InBrowser::Set(Setting::Locale(_)) => Some(Ability::Locale),
        InBrowser::Set(Setting::TimeZone(_)) => Some(Ability::TimeZone),
        InBrowser::SetClipboard(_) | InBrowser::Expect(_) if operation.uses_the_clipboard() => {
            Some(Ability::Clipboard)
        }
        InBrowser::Act(_, Action::Compose(_)) => Some(Ability::InputMethod),
        InBrowser::ExpectDownload(..) => Some(Ability::Downloads),
        _ => None,
    }
}
