//! `mock-boundary`: a mock cannot prove what it stands in for.

use std::collections::HashMap;

use super::{Case, Draft, Rule};
use crate::Lane;
use crate::annotation::Key;
use crate::library::{Library, Origin};
use crate::outline::{Fact, Kind, Language, Meaning, Outline, Span, Target};
use crate::text::{mentions, pattern, split, words};

/// Products, and the packages through which code reaches them.
const CLIENTS: &[&[&str]] = &[
    &[
        "postgresql",
        "postgres",
        "pg",
        "psycopg",
        "psycopg2",
        "asyncpg",
    ],
    &["mysql", "mysql2", "pymysql"],
    &["sqlite", "sqlite3", "aiosqlite"],
    &["mongodb", "mongo", "mongoose", "pymongo"],
    &["redis", "ioredis", "aioredis"],
    &["kafka", "kafkajs", "aiokafka"],
    &["rabbitmq", "amqplib", "pika"],
    &["filesystem", "fs"],
    &["database", "db"],
];

pattern!(NO_CODE, r"\.(?:s?css|less|svg|png|jpe?g|gif|webp|json)$");
pattern!(REMARK, r"\([^)]*\)|(?:\s[—–]|\s--|\.\s)[^;]*");
pattern!(SEPARATOR, r"[,;+、，]|\sand\s");
pattern!(NOTHING, r"(?i)^\W*(?:none|n/?a)(?-u:\b)");
pattern!(
    DECLARED,
    r"(?i)(?:mocked|stubbed) [^,;(]*|[^,;(]*\((?:mock|stub)[^)]*\)"
);
pattern!(
    THIRD_PARTY,
    r"^(?:https?|wss?)://[^/]*\.[a-z]{2,}(?:[:/]|$)"
);

/// The mocks and stubs that stand in a file or a group itself, and so hold for all its tests, by that block.
pub(super) type Loose<'a> = HashMap<usize, Vec<&'a (Span, Fact)>>;

pub(super) fn loose(outline: &Outline) -> Loose<'_> {
    let mut loose = Loose::new();
    for entry @ (span, fact) in &outline.facts {
        if matches!(fact, Fact::Mock(_) | Fact::Stub(_)) && !outline.is_in_function(span.start) {
            let block = outline.block_at(span.start);
            if outline.blocks[block].kind == Kind::Group {
                loose.entry(block).or_default().push(entry);
            }
        }
    }
    loose
}

/// What a mock replaces.
struct Replaced {
    /// As the test writes it.
    written: String,
    /// The part of that which says what it is.
    name: String,
    is_internal: bool,
}

pub(super) fn check(case: &Case, loose: &Loose, drafts: &mut Vec<Draft>) {
    let (subject, outline) = (case.subject, case.subject.outline);
    let real = real_dependencies(case);
    if real.is_empty() && case.lane <= Some(Lane::Unit) {
        return;
    }
    let shared = outline
        .around(case.block)
        .filter_map(|it| loose.get(&it))
        .flatten();
    let shared = shared.map(|(span, fact)| (outline, span, fact));
    let reached = case
        .reach()
        .facts()
        .map(|(part, span, fact)| (part.outline, part.via.as_ref().unwrap_or(span), fact));
    for (importer, span, fact) in shared.chain(reached) {
        let draft = match fact {
            Fact::Mock(target) => replaced(target, importer, subject.explorer.library)
                .and_then(|it| mock(case, &it, &real)),
            Fact::Stub(address) => stub(case, address, &real),
            _ => None,
        };
        drafts.extend(draft.map(|it| it.at(span)));
    }
}

fn mock(case: &Case, replaced: &Replaced, real: &[String]) -> Option<Draft> {
    let written = &replaced.written;
    if let Some(dependency) = real.iter().find(|it| names(&replaced.name, it)) {
        let message =
            format!("`{written}` is mocked, but `@real-dependency` says that {dependency} is real");
        return Some(
            case.draft(Rule::MockBoundary, message)
                .note("a mock cannot prove the contract that it stands in for"),
        );
    }
    let lane = case
        .lane
        .filter(|it| replaced.is_internal && *it > Lane::Unit)?;
    let draft = |message| case.draft(Rule::MockBoundary, message);
    Some(match is_declared(case, &replaced.name) {
        true => draft(format!(
            "`{written}` is the project's own, but the annotations declare its mock"
        ))
        .undecided(),
        false => draft(format!(
            "`{written}` is the project's own, and is mocked in the lane `{lane}`"
        ))
        .note("use the real one, and mock the outside package or service that it calls"),
    })
}

fn stub(case: &Case, address: &str, real: &[String]) -> Option<Draft> {
    let draft = |message| case.draft(Rule::MockBoundary, message);
    if case.lane != Some(Lane::Service) {
        return None;
    }
    let is_foreign = THIRD_PARTY.is_match(address) && !real.iter().any(|it| names(address, it));
    Some(match is_foreign {
        true => draft(format!(
            "`{address}` is stubbed, and may or may not be the app's"
        ))
        .undecided(),
        false => draft(format!(
            "`{address}` is stubbed in the lane `{}`",
            Lane::Service
        ))
        .note("let the request reach the running service, or move the test to `fixture-e2e`"),
    })
}

/// The names in `@real-dependency`, less the remarks on them.
fn real_dependencies(case: &Case) -> Vec<String> {
    let values = case
        .subject
        .annotations
        .all(case.block, Key::RealDependency)
        .map(|it| it.value());
    let mut names = Vec::new();
    for value in values.filter(|it| !NOTHING.is_match(it)) {
        let bare = REMARK.replace_all(&value, "");
        let real = split(&bare, &SEPARATOR)
            .into_iter()
            .filter(|it| !mentions(it, "mocked"));
        names.extend(real.map(|it| it.trim_matches(['[', ']', '.']).to_owned()));
    }
    names
}

/// Whether what is mocked is this dependency: by its whole name, a name from code in it, or a product's client.
fn names(mocked: &str, dependency: &str) -> bool {
    let prose: Vec<_> = dependency
        .split_whitespace()
        .filter(|it| !matches!(*it, "real" | "the" | "Real"))
        .collect();
    let from_code = prose
        .iter()
        .map(|it| last_name(it.trim_matches('`')))
        .filter(|it| prose.len() == 1 || words(it).len() > 1);
    let products = CLIENTS
        .iter()
        .filter(|all| all.iter().any(|it| mentions(dependency, it)));
    let whole = prose.join(" ");
    let mut spellings = from_code
        .chain([whole.as_str()])
        .chain(products.flat_map(|all| all.iter().copied()));
    spellings.any(|it| mentions(mocked, it))
}

/// Of a path, the file's name without its ending or, for an index, the folder's.
fn last_name(path: &str) -> &str {
    pattern!(ENDING, r"(?:/index)?(?:\.(?:[cm]?[jt]sx?|py))?$");
    let path = &path[..ENDING.find(path).map_or(path.len(), |it| it.start())];
    path.rsplit('/').next().unwrap_or(path)
}

/// `@dependency: mailer (mocked)`, `@dependency: mocked mailer` or `Mock: mailer`.
fn is_declared(case: &Case, name: &str) -> bool {
    let dependencies = case.subject.values(case.block, Key::Dependency);
    let mocks = case.subject.values(case.block, Key::Mock);
    let member = name.rsplit('.').next().unwrap_or(name);
    let mut declared = DECLARED
        .find_iter(&dependencies)
        .map(|it| it.as_str())
        .chain([mocks.as_str()]);
    declared.any(|it| mentions(it, name) || mentions(it, member))
}

fn replaced(target: &Target, importer: &Outline, library: &Library) -> Option<Replaced> {
    let (written, path, member) = match target {
        Target::Module(path) => (path.clone(), path.clone(), String::new()),
        Target::Member { owner, member } => {
            let written = format!("{owner}.{member}");
            let first = written.split('.').next()?;
            let Some(import) = importer.imported(owner).or(importer.imported(first)) else {
                return Some(Replaced {
                    name: written.clone(),
                    written,
                    is_internal: false,
                });
            };
            match importer.language {
                Language::Python => {
                    let start = import
                        .name
                        .as_ref()
                        .map_or(import.from.clone(), |it| import.dotted(it));
                    (
                        written.clone(),
                        start + &written[import.local.len()..],
                        String::new(),
                    )
                }
                _ => (written.clone(), import.from.clone(), format!(" {written}")),
            }
        }
    };
    let (name, is_internal) = match importer.language {
        Language::Python => patched(&path, importer, library),
        _ if NO_CODE.is_match(&path) => return None,
        _ => match library.origin(importer, &path) {
            Origin::Outside => (path + &member, false),
            _ => (format!("{}{member}", last_name(&path)), true),
        },
    };
    Some(Replaced {
        written,
        name,
        is_internal,
    })
}

/// What a dotted path really replaces, and whether that is the project's own. Python patches a name where it is
/// used, so `app.billing.stripe` may be an outside package, and `app.billing.LIMIT` is only a setting.
fn patched(dotted: &str, importer: &Outline, library: &Library) -> (String, bool) {
    for (end, _) in dotted.rmatch_indices('.') {
        let Origin::File(module) = library.origin(importer, &dotted[..end]) else {
            continue;
        };
        let rest = &dotted[end + 1..];
        let first = rest.split('.').next().unwrap_or(rest);
        let Some(outline) = module.outline() else {
            continue;
        };
        return match outline.imported(first) {
            Some(import) => {
                let is_internal = !matches!(library.origin(outline, &import.from), Origin::Outside);
                (import.dotted(rest), is_internal && !is_setting(rest))
            }
            None => {
                let is_value = outline
                    .names
                    .top(first)
                    .iter()
                    .any(|it| it.meaning != Meaning::Function);
                (
                    dotted.into(),
                    !is_value && !is_setting(rest) && first != "open",
                )
            }
        };
    }
    let is_internal = !matches!(library.origin(importer, dotted), Origin::Outside);
    (dotted.into(), is_internal && !is_setting(dotted))
}

fn is_setting(dotted: &str) -> bool {
    dotted
        .rsplit('.')
        .next()
        .is_some_and(|name| !name.contains(char::is_lowercase))
}
