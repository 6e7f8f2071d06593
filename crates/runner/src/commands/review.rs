//! `review` and `plan`, with what the project's config and steps say about its tests.

use std::path::Path;
use std::sync::Arc;

use greenroom_browser::{Kind, Name};
use greenroom_core::{Diagnostic, Place, Source, Values, Verdict};
use greenroom_gherkin::{Pickle, PickleStep};
use greenroom_proof::{Check, Lane, PlanArgs, Post, ReviewArgs, StepFacts, Surroundings};
use serde_json::Value;

use super::with_project;
use crate::config::{self, Suite};
use crate::project::Project;
use crate::steps::api::{Field, Request, Target};
use crate::steps::{
    Call, Callee, Definitions, Hook, InBrowser, Meaning, ModelStep, Operation, Step, Written,
};
use crate::{RunOptions, Selection, files};

/// Where a project with no suites has its features.
const FEATURES: &str = "features";

pub fn review(args: ReviewArgs) -> Verdict {
    with_surroundings(|surroundings| greenroom_proof::review::run(args, surroundings))
}

pub fn plan(args: PlanArgs) -> Verdict {
    with_surroundings(|surroundings| greenroom_proof::plan::run(args, surroundings))
}

fn with_surroundings(command: impl FnOnce(&Surroundings) -> Verdict) -> Verdict {
    if Project::find_root().is_err() {
        return command(&knowing(Definitions::default()));
    }
    with_project(&Selection::default(), RunOptions::default(), |project| {
        Ok(command(&surroundings(project)?))
    })
}

/// The current folder, with no config.
fn knowing(definitions: Definitions) -> Surroundings {
    // The steps' errors are for `check` to report, so they need no place.
    let nowhere = Arc::new(Source::new("", ""));
    let definitions = Arc::new(definitions);
    let of_hooks = definitions.clone();
    Surroundings::new(
        Box::new(move |step| facts(step, &nowhere, &definitions)),
        Box::new(move |scenario| hooks(scenario, &of_hooks)),
    )
}

fn hooks(scenario: &Pickle, definitions: &Definitions) -> Vec<Place> {
    let tags: Vec<_> = scenario.tags.iter().map(|it| it.name.to_string()).collect();
    let hooks = (definitions.code.iter()).flat_map(|code| [&code.before, &code.after]);
    let chosen = hooks.flat_map(|hooks| Hook::chosen(hooks, &tags));
    chosen
        .filter_map(|hook| code_of(hook, definitions))
        .collect()
}

/// Where its code is defined, if it is written in code.
fn code_of(step: &Step, definitions: &Definitions) -> Option<Place> {
    let Meaning::Defined(Call {
        callee: Callee::Code(index),
        ..
    }) = step.meaning
    else {
        return None;
    };
    Some(definitions.code().program.definitions[index].place.clone())
}

fn surroundings(project: &Project) -> Result<Surroundings, Vec<Diagnostic>> {
    let mut surroundings = Surroundings {
        root: project.root.clone(),
        has_stack: true,
        has_suites: !project.config.suites.is_empty(),
        secrets: project.secrets.clone(),
        ..knowing(Definitions::load(project)?)
    };
    let mut suites: Vec<&Suite> = project.config.suites.values().collect();
    // A new scenario would break a pinned count, and most need to write and to be signed in.
    suites.sort_by_key(|it| (it.read_only, it.scenarios.is_some(), it.actor.is_none()));
    let paths = suites.iter().flat_map(|suite| {
        let paths = suite.features.iter();
        paths.map(|path| (path.get_ref().as_path(), lane(suite.lane)))
    });
    let usual = suites
        .is_empty()
        .then_some((Path::new(FEATURES), Lane::Service));
    for (path, lane) in paths.chain(usual) {
        // A suite's folder need not exist yet: `plan` may be about to make it.
        for file in files::find(&project.root, path, &["feature"]).unwrap_or_default() {
            let file = file.canonicalize().unwrap_or(file);
            surroundings.lanes.entry(file).or_insert(lane);
        }
        let folder = files::literal_part(path);
        if !project.root.join(&folder).is_file() {
            surroundings.folders.entry(lane).or_insert(folder);
        }
    }
    Ok(surroundings)
}

fn lane(lane: config::Lane) -> Lane {
    match lane {
        config::Lane::Service => Lane::Service,
        config::Lane::Fixture => Lane::Fixture,
        config::Lane::Integration => Lane::Integration,
    }
}

fn facts(step: &PickleStep, source: &Arc<Source>, definitions: &Definitions) -> Option<StepFacts> {
    // Parsing an undefined step looks for the nearest phrase, which is slow, and Cucumber's suites have many.
    let has_affix = step.text.contains(" within ") || step.text.contains("fterwards");
    if !has_affix && !Step::is_defined(&step.text, definitions) {
        return None;
    }
    let step = Step::parse(Written::in_feature(step, source), definitions).ok()?;
    let mut reader = Reader {
        definitions,
        facts: StepFacts::default(),
        open: Vec::new(),
        steps: 0,
    };
    reader.read(&step, &Values::default());
    Some(reader.facts)
}

/// Follows one step down to the built-in ones.
struct Reader<'a> {
    definitions: &'a Definitions,
    facts: StepFacts,
    /// The definitions that are under way.
    open: Vec<usize>,
    steps: usize,
}

impl Reader<'_> {
    /// Steps that are defined from steps can multiply without end.
    const MOST_STEPS: usize = 1000;

    fn read(&mut self, step: &Step, known: &Values) {
        self.steps += 1;
        if self.steps > Self::MOST_STEPS || self.understand(step, known).is_none() {
            self.note(Check::Unknown);
        }
    }

    fn understand(&mut self, step: &Step, known: &Values) -> Option<()> {
        // Each placeholder stands for itself, so that what is fixed can be told from what is filled in.
        let mut values = known.clone();
        for name in step.placeholders().filter(|name| known.get(name).is_none()) {
            values.insert(name, format!("{{{{{name}}}}}"));
        }
        for element in step.elements(&values) {
            for element in std::iter::successors(Some(&element), |it| it.within.as_deref()) {
                if let (Kind::SELECTOR, Some(Name::Exact(selector))) = (element.kind, &element.name)
                {
                    self.facts.selectors.push(selector.clone());
                }
            }
        }
        // A cleanup neither proves anything nor makes a fixture.
        if matches!(step.meaning, Meaning::Afterwards(_)) {
            return Some(());
        }
        let Meaning::Defined(call) = &step.meaning else {
            self.operation(&step.operation(&values).ok()?);
            return Some(());
        };
        let Callee::Steps(index) = call.callee else {
            self.facts.code.extend(code_of(step, self.definitions));
            return None;
        };
        if self.open.contains(&index) {
            return None;
        }
        for (name, value) in step.parameters(call, &values).ok()? {
            values.insert(name, value);
        }
        self.open.push(index);
        for inner in &self.definitions.all()[index].steps {
            match inner {
                Ok(inner) => self.read(inner, &values),
                Err(_) => self.note(Check::Unknown),
            }
        }
        self.open.pop();
        Some(())
    }

    fn operation(&mut self, operation: &Operation) {
        match operation {
            Operation::Stub(stub) => self.facts.stubs.push(stub.requests.to_string()),
            Operation::Send(request) => self.facts.posts.extend(post(request)),
            _ => {}
        }
        match check(operation) {
            Check::Stated | Check::Status if !self.open.is_empty() => self.note(Check::Elsewhere),
            check => self.note(check),
        }
    }

    fn note(&mut self, check: Check) {
        self.facts.check = self.facts.check.max(check);
    }
}

fn check(operation: &Operation) -> Check {
    match operation {
        Operation::Compare {
            found, expected, ..
        } if found == expected || !found.contains("{{") && !expected.contains("{{") => {
            Check::Constant
        }
        Operation::Browser(it) if !it.acts() && !matches!(it, InBrowser::Settle) => Check::Stated,
        Operation::Poll(..) | Operation::Reply(_) | Operation::Compare { .. } => Check::Stated,
        Operation::Model(ModelStep::Release, _) => Check::None,
        Operation::Model(..) => Check::Elsewhere,
        Operation::Send(request) if request.expecting.is_some() => Check::Status,
        Operation::Send(_) | Operation::Run(_) => Check::Success,
        _ => Check::None,
    }
}

/// A request that may make a record. One that is meant to be refused makes none.
fn post(request: &Request) -> Option<Post> {
    let address = match &request.target {
        Target::Url { method, url } => (*method == "POST").then_some(url)?,
        Target::Operation(id) => id.starts_with("create").then_some(id)?,
    };
    let json = request.content.as_ref();
    let json = json.and_then(|it| serde_json::from_str::<Value>(&it.text).ok());
    let in_json = (json.iter().filter_map(Value::as_object).flatten())
        .filter_map(|(key, value)| Some((key.clone(), value.as_str()?.to_owned())));
    let in_form = request
        .fields
        .iter()
        .filter_map(|(key, field)| match field {
            Field::Text(text) => Some((key.clone(), text.clone())),
            Field::File(_) => None,
        });
    request.expecting.is_none_or(|it| it < 400).then(|| Post {
        address: address.clone(),
        fields: in_json.chain(in_form).collect(),
    })
}
