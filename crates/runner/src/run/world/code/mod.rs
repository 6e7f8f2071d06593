//! Performs steps and hooks in code, in a Node process that the attempt has to itself.

mod api;
mod nodes;

use std::collections::HashMap;
use std::time::{Duration, SystemTime};

use greenroom_code::protocol::{Call, Done, Order, Said, Scenario, Tab};
use greenroom_code::{Bridge, Node, Use};
use greenroom_core::event::Kind;
use greenroom_core::{Diagnostic, Place, duration};

pub(in crate::run) use nodes::Nodes;

use super::cleanup::Errand;
use super::{Fault, World};
use crate::plan::passwords;
use crate::steps::{self, Code, Recall, Step};
use crate::unique;

#[derive(Default)]
pub(super) struct Coding {
    node: Option<Node>,
    /// How many processes it has lost, and with each the functions that were given to `cleanup`.
    losses: usize,
    /// Something that failed may still be running in the process, so no other scenario gets it.
    is_spoiled: bool,
    /// By actor.
    bridges: HashMap<Option<String>, Bridge>,
    /// Where the function that is running is written.
    pub running: Option<Place>,
}

/// A function that a step has given to `cleanup`.
pub(super) struct Undo {
    id: usize,
    /// [`Coding::losses`] at the time.
    losses: usize,
    place: Option<Place>,
}

impl<'a> World<'a> {
    pub(super) async fn run_code(
        &mut self,
        step: &Step,
        call: &steps::Call,
        index: usize,
    ) -> Result<(), Fault> {
        let (stage, code) = (self.stage, self.code());
        for (name, value) in step.parameters(call, &self.values)? {
            let password = passwords::in_parameter(&name, &value);
            password.inspect(|it| stage.project.secrets.add(it));
        }
        let input = code.input(index, step, &self.values)?;
        let needs_node = self.coding.node.is_none();
        let (node, tab) = tokio::join!(
            async {
                match needs_node {
                    true => stage.nodes.take(stage).await.map(Some),
                    false => Ok(None),
                }
            },
            self.tab(code.signature(index).page()),
        );
        self.coding.node = node?.or(self.coding.node.take());
        let call = Call {
            index,
            input,
            values: self.values.clone(),
            unique: unique::value("unique.\0", &self.suffix).unwrap_or_default(),
            scenario: (self.routine.heading.clone()).map(|(name, tags)| Scenario { name, tags }),
            tab: tab?,
            to_act: milliseconds(self.to_act()),
            to_expect: milliseconds(self.to_expect()),
        };
        let place = code.program.definitions[index].place.clone();
        self.turn(&Order::Call(call.into()), Some(place)).await?;
        Ok(())
    }

    pub(super) async fn undo(&mut self, undo: Undo) -> Result<(), Fault> {
        if undo.losses < self.coding.losses {
            return Err(Diagnostic {
                place: undo.place.map(Box::new),
                ..Diagnostic::new("it was lost with the Node process, and never ran")
            }
            .note("an `afterwards` step runs even then")
            .into());
        }
        let order = Order::CleanUp { id: undo.id };
        self.turn(&order, undo.place).await.map(drop)
    }

    /// Takes the process back from a function that was given up, so that cleanups can run in it.
    pub(super) async fn regain_node(&mut self) {
        let Some(node) = self.coding.node.as_mut().filter(|node| node.is_busy()) else {
            return;
        };
        self.coding.is_spoiled = true;
        let (said, is_lost) = (node.abandon().await, node.is_busy());
        said.into_iter().for_each(|said| self.take_note(said));
        self.show_printed();
        self.coding.running = None;
        if is_lost {
            self.lose_node();
        }
    }

    /// Hands the process back. The error is one that no step was waiting for.
    pub(super) async fn finish_code(&mut self) -> Result<(), Fault> {
        if self.coding.node.is_none() {
            return Ok(());
        }
        let was_spoiled = self.coding.is_spoiled;
        let ended = self.turn(&Order::End, None).await;
        let node = self.coding.node.take();
        match ended {
            // What a failed step has left undone is no news.
            _ if was_spoiled => {}
            Ok(done) => (self.stage.nodes).give_back(node.filter(|_| done.is_reusable)),
            Err(fault) => {
                let hint = "no step was waiting for this; is an `await` missing?";
                return Err(fault.map(|error| error.note(hint)));
            }
        }
        Ok(())
    }

    fn code(&self) -> &'a Code {
        self.stage.plan.definitions.code()
    }

    async fn tab(&mut self, wanted: Use) -> Result<Option<Tab>, Fault> {
        if wanted == Use::No {
            return Ok(None);
        }
        self.open_context().await?;
        let browser = self.stage.browsers.get(self.routine).await;
        let browser = browser.map_err(Fault::Environment)?;
        let Some(url) = browser.debugging_url() else {
            let refusal =
                Diagnostic::new("a step in code can have `page` only in a local Chromium");
            return (wanted == Use::Maybe).then_some(None).ok_or(refusal.into());
        };
        let (actor, target) = (&self.cast.browser, self.context().target_id());
        if !self.coding.bridges.contains_key(actor) {
            let bridge = Bridge::open(url, target.clone(), self.stage.project.secrets.clone())
                .await
                .map_err(|error| {
                    Diagnostic::new(format!("cannot open a port for Playwright: {error}"))
                });
            (self.coding.bridges).insert(actor.clone(), bridge.map_err(Fault::Environment)?);
        }
        Ok(Some(Tab {
            endpoint: self.coding.bridges[actor].endpoint.clone(),
            target,
            slow_mo: milliseconds(self.stage.project.options.slow_mo()),
            base_url: self.stage.app().base(self.suite_name()).map(<_>::to_string),
        }))
    }

    /// Gives Node an order, and serves it until that is done. `place` is for errors that have no better one.
    async fn turn(&mut self, order: &Order, place: Option<Place>) -> Result<Done, Fault> {
        let began = SystemTime::now();
        self.coding.running = place;
        let done = self.within_limit(order).await;
        self.coding.is_spoiled |= done.is_err();
        let place = self.coding.running.clone();
        if done.is_err() {
            self.regain_node().await;
        }
        self.show_printed();
        self.coding.running = None;

        let mut trouble = None;
        for (actor, bridge) in &self.coding.bridges {
            let context = &self.contexts[actor];
            // A step that only looks must not end the wait for what the action before it caused.
            if bridge.has_acted() {
                context.acted_on(began);
                self.browser_operations += 1;
            }
            trouble = trouble.or(context.take_trouble().map(Fault::from));
        }
        trouble.map_or(done, Err).map_err(|fault| {
            fault.map(|error| Diagnostic {
                place: error.place.or(place.map(Box::new)),
                ..error
            })
        })
    }

    /// Outside a scenario's own steps, no other clock is running.
    async fn within_limit(&mut self, order: &Order) -> Result<Done, Fault> {
        if self.routine.part.suite().is_some() && !self.is_cleaning_up {
            return self.serve(order).await;
        }
        let timeouts = &self.stage.project.config.timeouts;
        let limit = timeouts.scenario(self.within().unwrap_or_default());
        let late = format!("the function has not ended after {}", duration::show(limit));
        let served = tokio::time::timeout(limit, self.serve(order)).await;
        served.unwrap_or_else(|_| Err(Diagnostic::new(late).into()))
    }

    async fn serve(&mut self, order: &Order) -> Result<Done, Fault> {
        self.node().order(order);
        let mut done = loop {
            match self.node().next().await {
                Ok(Said::Done(done)) => break done,
                Ok(Said::Api(request)) => {
                    let (id, reply) = (request.id, self.call_api(request).await);
                    self.node().answer(id, &reply);
                }
                Ok(said) => self.take_note(said),
                Err(crash) => {
                    self.show_printed();
                    self.lose_node();
                    return Err(crash.into());
                }
            }
        };
        for name in &done.removed {
            self.values.take(name);
            self.remembered.take(name);
        }
        for (name, value) in std::mem::take(&mut done.set) {
            self.remember(Recall::Value(value), name).await?;
        }
        match done.failure.take() {
            Some(failure) => Err(self.code().program.explain(failure).into()),
            None => Ok(done),
        }
    }

    fn take_note(&mut self, said: Said) {
        match said {
            Said::Cleanup { id, frames } => self.put_off(Errand::Code(Undo {
                id,
                losses: self.coding.losses,
                place: self.code().program.place(&frames),
            })),
            Said::Dialogs(endpoint) => {
                let bridges = self.coding.bridges.iter();
                for (actor, _) in bridges.filter(|(_, bridge)| bridge.endpoint == endpoint) {
                    self.contexts[actor].leave_dialogs();
                }
            }
            Said::Sent { method, url } => {
                let refusal = self.forbidden_write(&method, &url);
                self.violations
                    .extend(refusal.map(|error| self.blame(error)));
            }
            Said::Api(_) | Said::Done(_) => {}
        }
    }

    fn node(&mut self) -> &mut Node {
        (self.coding.node.as_mut()).expect("a turn begins only when there is a process")
    }

    fn lose_node(&mut self) {
        self.coding.node = None;
        self.coding.losses += 1;
    }

    fn show_printed(&mut self) {
        let Some(node) = self.coding.node.as_mut().filter(|node| node.has_printed()) else {
            return;
        };
        let function = (self.coding.running.as_ref())
            .map_or("a step".into(), |it| format!("{}:{}", it.path, it.line));
        let scenario = (self.routine.heading.as_ref())
            .map_or(String::new(), |(name, _)| format!(" in \"{name}\""));
        let heading = format!("{function} printed{scenario}:");
        let tail = self.stage.nodes.log(self.stage, node, &heading);
        (self.stage.events).emit(Kind::Notice(format!("{heading}\n{tail}")));
    }
}

fn milliseconds(time: Duration) -> u64 {
    time.as_millis().try_into().unwrap_or(u64::MAX)
}
