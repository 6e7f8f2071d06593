//! All the code that a test runs, as far as names show it: its body, its hooks, and the helpers that those use.
//!
//! A method is found by its name alone. That can take in too much, and so errs towards reporting nothing.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::ptr;

use crate::library::{Library, Origin, looks_like_support};
use crate::outline::{Definition, Fact, Import, Kind, Language, Meaning, Outline, Span, Use};

/// Re-exports are followed this far, since they can form a circle.
const MOST_HOPS: usize = 8;

/// What these have is a library's, whatever a helper is called.
const LIBRARY_OBJECTS: &[&str] = &[
    "page", "context", "request", "browser", "screen", "cy", "console", "JSON", "Object", "Math",
    "Promise", "vi", "jest", "expect",
];

/// Looks up names for the tests of one file.
pub(crate) struct Explorer<'a> {
    outline: &'a Outline,
    pub library: &'a Library,
    /// The hooks of each group, by block.
    hooks: Vec<Vec<usize>>,
    /// The file, and the support files that it leads to.
    nearby: OnceCell<Vec<&'a Outline>>,
}

#[derive(Clone)]
pub(crate) struct Part<'a> {
    pub outline: &'a Outline,
    pub span: Span,
    /// The name in the test's file through which it was reached, if it is in another file.
    pub via: Option<Span>,
    /// It prepares the test, so what it asserts is not what the test proves.
    pub is_setup: bool,
}

/// A name that leads out of the tests' own code.
pub(crate) struct Exit<'a> {
    pub name: &'a str,
    pub to: Beyond<'a>,
    pub is_called: bool,
    pub is_setup: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Beyond<'a> {
    /// To the code under test.
    App(&'a Outline, &'a Import),
    /// To a helper that cannot be read: its file is missing, or it is passed in.
    Helper,
    /// To nothing that was found.
    Unknown,
}

#[derive(Default)]
pub(crate) struct Reach<'a> {
    pub parts: Vec<Part<'a>>,
    pub exits: Vec<Exit<'a>>,
    /// The uses that led to a function.
    resolved: HashSet<(*const Outline, usize)>,
    seen: HashSet<(*const Outline, Span, bool)>,
}

pub(crate) type Found<'a> = Vec<(&'a Outline, &'a Definition)>;

impl<'a> Explorer<'a> {
    pub(crate) fn new(outline: &'a Outline, library: &'a Library) -> Self {
        let mut hooks = vec![Vec::new(); outline.blocks.len()];
        for (index, block) in outline.blocks.iter().enumerate() {
            if let (Kind::Hook, Some(parent)) = (block.kind, block.parent) {
                hooks[parent].push(index);
            }
        }
        Self {
            outline,
            library,
            hooks,
            nearby: OnceCell::new(),
        }
    }

    pub(crate) fn reach(&self, test: usize) -> Reach<'a> {
        let outline = self.outline;
        let hooks = outline.around(test).flat_map(|group| &self.hooks[group]);
        let mut parts = Vec::new();
        for &index in std::iter::once(&test).chain(hooks) {
            let block = &outline.blocks[index];
            // The first name is `test` itself, which may be defined by all the fixtures there are.
            let first = outline
                .uses_in(&block.span)
                .first()
                .filter(|it| it.span.start == block.span.start);
            let start = first.map_or(block.span.start, |it| it.span.end);
            for span in [
                start..block.head.start.max(start),
                block.head.end.max(start)..block.span.end,
            ] {
                parts.push(Part {
                    outline,
                    span,
                    via: None,
                    is_setup: index != test,
                });
            }
        }
        self.reach_from(parts)
    }

    pub(crate) fn reach_from(&self, parts: Vec<Part<'a>>) -> Reach<'a> {
        let mut reach = Reach {
            parts,
            ..Reach::default()
        };
        let mut next = 0;
        while let Some(part) = reach.parts.get(next).cloned() {
            for used in part.outline.uses_in(&part.span) {
                self.follow(used, &part, &mut reach);
            }
            next += 1;
        }
        reach
    }

    fn follow(&self, used: &Use, part: &Part<'a>, reach: &mut Reach<'a>) {
        let (found, beyond) = self.look_up(used, part.outline);
        if let Some(to) = beyond {
            let name = part.outline.text(&used.span);
            reach.exits.push(Exit {
                name,
                to,
                is_called: used.is_called,
                is_setup: part.is_setup,
            });
        }
        for (outline, definition) in found {
            let is_code = matches!(definition.meaning, Meaning::Function | Meaning::Member);
            if is_code {
                reach.resolved.insert((part.outline, used.span.start));
            }
            let runs = used.is_called || definition.meaning == Meaning::Function;
            let is_setup = part.is_setup || !runs;
            let is_within =
                ptr::eq(outline, part.outline) && part.span.contains(&definition.span.start);
            if !is_within
                && reach
                    .seen
                    .insert((outline, definition.span.clone(), is_setup))
            {
                let via = (!ptr::eq(outline, self.outline))
                    .then(|| part.via.clone().unwrap_or(used.span.clone()));
                reach.parts.push(Part {
                    outline,
                    span: definition.span.clone(),
                    via,
                    is_setup,
                });
            }
        }
    }

    fn look_up(&self, used: &Use, outline: &'a Outline) -> (Found<'a>, Option<Beyond<'a>>) {
        let name = outline.text(&used.span);
        let owner = used.receiver.as_ref().map_or(name, |it| outline.text(it));
        let local = outline.names.visible(owner, used.span.start);
        let is_parameter = local.iter().any(|it| it.meaning == Meaning::Parameter);
        let mut found: Found = Vec::new();
        if used.receiver.is_none() {
            found.extend(local.iter().map(|it| (outline, it)));
            if local.iter().any(|it| !it.span.is_empty() && !is_parameter) {
                return (found, None);
            }
        } else if LIBRARY_OBJECTS.contains(&owner) {
            return (found, None);
        }
        let import = outline.imported(owner).filter(|_| local.is_empty());
        if let Some(import) = import {
            match self.library.origin(outline, &import.from) {
                Origin::File(module) if module.is_support => {}
                Origin::Missing if looks_like_support(&import.from) => {
                    return (found, Some(Beyond::Helper));
                }
                Origin::Outside => return (found, Some(Beyond::Unknown)),
                _ if self.is_support_submodule(outline, import) => {}
                _ => return (found, Some(Beyond::App(outline, import))),
            }
            if used.receiver.is_none() {
                return (self.imported(outline, import), None);
            }
        }
        // A method, a fixture, or a function of a module that was imported whole.
        let takes_functions = import.is_some() || local.is_empty() && used.receiver.is_none();
        let before = found.len();
        for &outline in self.nearby() {
            let functions = if takes_functions {
                outline.names.top(name)
            } else {
                &[]
            };
            let named = outline.names.members(name).iter().chain(functions);
            found.extend(named.map(|it| (outline, it)));
        }
        let is_handed_in = match used.receiver {
            Some(_) => {
                owner == "self"
                    && used.span.start == used.receiver.as_ref().map_or(0, |it| it.end + 1)
            }
            None => !local.is_empty(),
        };
        let beyond = if is_handed_in && used.is_called {
            Beyond::Helper
        } else {
            Beyond::Unknown
        };
        let is_lost = found.len() == before;
        (found, is_lost.then_some(beyond))
    }

    /// Python's `from app import testing`.
    fn is_support_submodule(&self, importer: &Outline, import: &Import) -> bool {
        matches!(self.submodule(importer, import), Origin::File(module) if module.is_support)
    }

    fn submodule(&self, importer: &Outline, import: &Import) -> Origin<'a> {
        match &import.name {
            Some(name) if importer.language == Language::Python => {
                self.library.origin(importer, &import.dotted(name))
            }
            _ => Origin::Missing,
        }
    }

    /// The definitions that an import names, through any re-exports.
    pub(crate) fn imported(&self, importer: &'a Outline, import: &'a Import) -> Found<'a> {
        let name = import.name.as_deref().unwrap_or("default");
        let mut hops = vec![(importer, import, name)];
        for _ in 0..MOST_HOPS {
            let mut further = Vec::new();
            for (importer, import, name) in hops {
                let Origin::File(module) = self.library.origin(importer, &import.from) else {
                    continue;
                };
                let Some(outline) = module.outline() else {
                    continue;
                };
                let named = match outline.names.top(name) {
                    // As `exports.name = () => {}` defines it.
                    [] => outline.names.members(name),
                    top => top,
                };
                let found: Found = named.iter().map(|it| (outline, it)).collect();
                if !found.is_empty() {
                    return found;
                }
                let onward = outline
                    .imports
                    .iter()
                    .filter(|it| it.local == name || it.local == "*");
                further.extend(onward.map(|it| (outline, it, it.name.as_deref().unwrap_or(name))));
            }
            further.sort_by_key(|(_, import, _)| ptr::from_ref(*import));
            further.dedup_by_key(|(_, import, _)| ptr::from_ref(*import));
            hops = further;
        }
        Vec::new()
    }

    fn nearby(&self) -> &[&'a Outline] {
        self.nearby.get_or_init(|| {
            let mut nearby = vec![self.outline];
            if self.outline.language == Language::Python {
                nearby.extend(
                    self.library
                        .conftests(&self.outline.file)
                        .into_iter()
                        .filter_map(|it| it.outline()),
                );
            }
            let mut next = 0;
            while let Some(&importer) = nearby.get(next) {
                for import in &importer.imports {
                    for origin in [
                        self.library.origin(importer, &import.from),
                        self.submodule(importer, import),
                    ] {
                        if let Origin::File(module) = origin
                            && module.is_support
                            && let Some(outline) = module.outline()
                            && !nearby.iter().any(|it| ptr::eq(*it, outline))
                        {
                            nearby.push(outline);
                        }
                    }
                }
                next += 1;
            }
            nearby
        })
    }
}

impl<'a> Reach<'a> {
    pub(crate) fn facts(&self) -> impl Iterator<Item = (&Part<'a>, &'a Span, &'a Fact)> {
        let facts = |part| {
            let Part { outline, span, .. }: &Part<'a> = part;
            outline
                .facts_in(span)
                .iter()
                .map(move |(span, fact)| (part, span, fact))
        };
        self.parts.iter().flat_map(facts)
    }

    /// Whether the name at this span led to a function.
    pub(crate) fn has_resolved(&self, outline: &Outline, name: &Span) -> bool {
        self.resolved.contains(&(outline, name.start))
    }

    /// Without comments.
    pub(crate) fn code(&self) -> String {
        self.parts
            .iter()
            .map(|part| part.outline.code(&part.span) + "\n")
            .collect()
    }
}
