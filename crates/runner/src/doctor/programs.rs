//! Looks for the program that each of the config's commands starts with.

use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use greenroom_core::{Diagnostic, Template};
use indexmap::IndexMap;
use regex::Regex;

use super::Finding;
use crate::config::{Config, Variables};
use crate::plan::Plan;
use crate::project::Project;
use crate::scaffold::Manager;

/// Programs, with the Debian package and the Homebrew formula that have them.
const PACKAGES: [(&[&str], &str, &str); 10] = [
    (&["node"], "nodejs", "node"),
    (&["npm", "npx"], "npm", "node"),
    (&["python3"], "python3", "python"),
    (&["python"], "python-is-python3", "python"),
    (&["redis-server", "redis-cli"], "redis-server", "redis"),
    (&["psql", "pg_isready"], "postgresql-client", "postgresql"),
    (&["docker"], "docker.io", "docker"),
    (&["java"], "default-jre-headless", "openjdk"),
    (&["go"], "golang-go", "go"),
    (&["mvn"], "maven", "maven"),
];

/// The first word that is neither an assignment nor `exec`, unless the shell would have to work it out.
static FIRST_WORD: LazyLock<Regex> = LazyLock::new(|| {
    let skipped = r#"(?:\w+=(?:"[^"]*"|'[^']*'|[^\s"'`(])*|exec)\s+"#;
    let word = r#"(?:"([^"$`]+)"|'([^']+)'|([\w./+@-]+))(?:[\s;&|]|$)"#;
    Regex::new(&format!(r"^\s*(?:{skipped})*{word}")).expect("the pattern is written here")
});

struct Use<'a> {
    command: &'a Template,
    cwd: &'a Option<Template>,
    env: &'a Variables,
    /// Whether a job that runs before it may make the files that it lacks.
    follows_others: bool,
}

pub(super) fn examine(project: &Project, plan: Option<&Plan>) -> Vec<Finding> {
    // The project's own has given its services and jobs to the graph.
    let config: Config = greenroom_core::toml::parse(&project.source).unwrap_or_default();
    let mut findings = IndexMap::new();
    for it in uses(project, &config, plan) {
        if let Some(finding) = it.examine(project) {
            let said = finding.clone().unwrap_or_else(|problem| problem.message);
            findings.entry(said).or_insert(finding);
        }
    }
    findings.into_values().collect()
}

fn uses<'a>(project: &Project, config: &'a Config, plan: Option<&Plan>) -> Vec<Use<'a>> {
    let mut uses = Vec::new();
    let mut add = |command: &'a Option<Template>, cwd, env, follows_others| {
        uses.extend(command.iter().map(|command| Use {
            command,
            cwd,
            env,
            follows_others,
        }));
    };
    let is_planned = |has: &dyn Fn(&Plan) -> bool| plan.is_none_or(has);
    let starts = |name: &String| is_planned(&|plan| plan.nodes.contains(name));
    for (name, it) in &config.services {
        let switch = it
            .url_env
            .as_ref()
            .and_then(|name| project.variable(name.get_ref()));
        if starts(name.get_ref()) && switch.is_none() {
            add(&it.command, &it.cwd, &it.env, !it.needs.is_empty());
        }
    }
    for (_, it) in config
        .jobs
        .iter()
        .filter(|(name, _)| starts(name.get_ref()))
    {
        add(&it.command, &it.cwd, &it.env, !it.needs.is_empty());
    }
    if is_planned(&|plan| plan.reset.is_some()) {
        let it = &config.reset;
        add(&it.command, &None, &it.env, !it.needs.is_empty());
    }
    let has_jobs = !config.jobs.is_empty();
    for (name, it) in &config.seeds {
        if is_planned(&|plan| plan.seeds.iter().any(|seed| seed.name == name.get_ref())) {
            add(&it.command, &it.cwd, &it.env, has_jobs);
        }
    }
    for (name, it) in &config.suites {
        if is_planned(&|plan| {
            plan.command_suites
                .iter()
                .any(|suite| suite.name == name.get_ref())
        }) {
            add(&it.command, &it.cwd, &it.env, has_jobs);
        }
    }
    uses
}

impl Use<'_> {
    /// `None` where only running the command would tell.
    fn examine(&self, project: &Project) -> Option<Finding> {
        let values = &project.environment.values;
        let command = self.command.to_string();
        let word = FIRST_WORD
            .captures(&command)?
            .iter()
            .skip(1)
            .flatten()
            .next()?;
        let program = Template::parse(word.as_str()).text(values).ok()?;
        let cwd = self
            .cwd
            .as_ref()
            .map(|cwd| cwd.text(values))
            .transpose()
            .ok()?;
        let folder = project.root.join(cwd.unwrap_or_default());
        let path = match self.env.get("PATH") {
            Some(own) => own.text(values).ok()?,
            None => project.variable("PATH")?.to_owned(),
        };
        if command[..word.start()].contains("PATH=") {
            return None;
        }
        let output = Command::new("/bin/sh")
            .args(["-c", r#"command -v -- "$0""#, &program])
            .env("PATH", path)
            .current_dir(&folder)
            .output()
            .ok()?;
        let found = String::from_utf8_lossy(output.stdout.trim_ascii());
        let problem = match (output.status.success(), program.contains('/')) {
            (true, _) => match missing_packages(&program, &folder).filter(|_| !self.follows_others)
            {
                Some(problem) => problem,
                // The shell's own words, such as `cd`, have no path.
                None => {
                    return found
                        .contains('/')
                        .then(|| Ok(format!("{program} is at {found}")));
                }
            },
            (false, true) if self.follows_others => return None,
            (false, true) => Diagnostic::new(format!("there is no program {program}"))
                .note("build it in a job, and name that job in `needs`"),
            (false, false) => {
                Diagnostic::new(format!("`{program}` is not on PATH")).note(mend(&program))
            }
        };
        let place = project.source.place(self.command.span.clone());
        Some(Err(problem.at(place.narrowed_to(word.as_str()))))
    }
}

/// A package manager is of no use before its `install`.
fn missing_packages(program: &str, folder: &Path) -> Option<Diagnostic> {
    let is_manager = program == "npx" || Manager::ALL.iter().any(|it| it.name == program);
    let package = std::fs::read_to_string(folder.join("package.json")).ok()?;
    let has_any = package.to_lowercase().contains("dependencies\"");
    let are_installed = (folder.ancestors()).any(|folder| {
        ["node_modules", ".pnp.cjs"]
            .iter()
            .any(|sign| folder.join(sign).exists())
    });
    (is_manager && has_any && !are_installed).then(|| {
        Diagnostic::new("the packages of package.json are not installed").note(format!(
            "install them with: {} install",
            Manager::of(folder).name
        ))
    })
}

pub(super) fn mend(program: &str) -> String {
    let package = PACKAGES.iter().find(|(names, ..)| names.contains(&program));
    let command = match (program, package) {
        ("pnpm" | "yarn" | "bun", _) => format!("npm install --global {program}"),
        ("uv" | "poetry", _) => format!("pipx install {program}"),
        (_, Some((_, _, formula))) if cfg!(target_os = "macos") => {
            format!("brew install {formula}")
        }
        (_, Some((_, package, _))) => format!("apt-get install {package}"),
        (_, None) => {
            return "install it; if the project has it, name it as in `npx NAME` or `.venv/bin/NAME`".into();
        }
    };
    format!("install it with: {command}")
}
