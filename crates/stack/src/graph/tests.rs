//! What a graph refuses, and what it tells of itself.

use serde::Deserialize;

use super::*;

fn graph(text: &str) -> Result<Graph, Vec<Diagnostic>> {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Config {
        services: IndexMap<Spanned<String>, Service>,
        jobs: IndexMap<Spanned<String>, Job>,
    }
    let config: Config = toml::from_str(text).unwrap();
    Graph::new(
        config.services,
        config.jobs,
        Arc::new(Source::new("greenroom.toml", text)),
        &Values::from_iter([
            ("env.SET", "http://localhost:9/"),
            ("env.EMPTY", ""),
            ("env.BARE", "localhost"),
        ]),
    )
}

/// The only error must be on the last line.
#[track_caller]
fn assert_refused(text: &str, expected: &str) {
    let errors = graph(text).unwrap_err();
    assert_eq!(errors.len(), 1, "{errors:#?}");
    assert!(errors[0].to_string().contains(expected), "{}", errors[0]);
    assert_eq!(
        errors[0].place.as_ref().unwrap().line,
        text.lines().count(),
        "{}",
        errors[0]
    );
}

#[test]
fn refuses_a_service_that_contradicts_itself() {
    for (keys, expected) in [
        ("needs = ['wbe']", "did you mean `web`?"),
        ("needs = ['web']", "needs itself: web → web"),
        ("url = 'http://localhost:1'", "both `command` and `url`"),
        (
            "url_env = '{{env.SET}}'",
            "cannot be the name of a variable",
        ),
        ("url_env = 'BARE'", "it is the value of BARE"),
        ("url_env = 'SET'\nneeds = ['wbe']", "did you mean `web`?"),
        ("url_env = 'SET'\nport = 0", "`0` is not a port"),
        ("port = 70000", "`70000` is not a port"),
        ("ports = ['a', 'a']", "named twice"),
        ("ports = ['a.b']", "cannot be a name"),
        ("env = { 'A=B' = 'c' }", "cannot be the name of a variable"),
        ("port = 3000\nreuse = true", "no `fingerprint`"),
        ("fingerprint = { http = '/' }\nreuse = true", "no `port`"),
        ("ready = {}", "does not say what to probe"),
        (
            "ready = { http = '/', tcp = true }",
            "both `http` and `tcp`",
        ),
        ("ready = { tcp = true, status = 200 }", "only with `http`"),
        (
            "ready = { log = 'x', json = {} }",
            "only with `http` or `command`",
        ),
        ("ready = { tcp = false }", "not an address"),
        ("ready = { http = 'health' }", "starts with `/`"),
        ("ready = { log = '(' }", "unclosed group"),
        ("ready = { log = 'up|' }", "proves nothing"),
        ("fingerprint = { tcp = true }", "cannot be a `tcp` probe"),
    ] {
        assert_refused(
            &format!("[services.web]\ncommand = 'serve'\n{keys}"),
            expected,
        );
    }
}

#[test]
fn refuses_units_that_do_not_fit_together() {
    let known = "services.db = { url = 'redis://localhost' }\n\
                 services.api = { command = 'x', port = 3000, needs = ['db'] }\n\
                 jobs.token = { command = 'x' }";
    for (line, expected) in [
        ("jobs.api = { command = 'x' }", "both a service and a job"),
        ("jobs.a = {}", "has no command"),
        ("jobs.a = { command = ' ' }", "is empty"),
        (
            "jobs.a = { command = 'x', needs = ['api'] }",
            "give `db` a `fingerprint`",
        ),
        (
            "jobs.a = { command = '{{jobs.token.output}}' }",
            "without needing it",
        ),
        (
            "jobs.a = { command = '{{jobs.a.output}}' }",
            "its own output",
        ),
        (
            "jobs.a = { command = 'x', ready = { http = '/' } }",
            "no address of its own",
        ),
        (
            "services.a = { command = 'x', port = 3000 }",
            "both have port 3000",
        ),
        ("services.a = { url = 'localhost:3000' }", "with its scheme"),
        (
            "services.a = { url = 'http://a', stop = 'x' }",
            "cannot have `stop`",
        ),
        (
            "services.a = { url = 'http://a', ready = { log = 'x' } }",
            "has no log",
        ),
        ("services.env = { command = 'x' }", "cannot be called `env`"),
    ] {
        assert_refused(&format!("{known}\n{line}"), expected);
    }
}

#[test]
fn a_cycle_is_reported_once_with_its_way_round() {
    let errors = graph(
        "jobs.outer = { command = 'x', needs = ['a'] }
         jobs.a = { command = 'x', needs = ['b'] }
         jobs.b = { command = 'x', needs = ['c'] }
         jobs.c = { command = 'x', needs = ['a'] }",
    );
    let messages: Vec<_> = errors
        .unwrap_err()
        .into_iter()
        .map(|error| error.message)
        .collect();
    assert_eq!(messages, ["the job `a` needs itself: a → b → c → a"]);
}

#[test]
fn tells_its_closures_placeholders_and_templates() {
    let graph = graph(
        "jobs.token = { command = 'x', stop = 'revoke {{jobs.token.output}}' }
         services.api = { command = 'x', needs = ['token'], ports = ['admin'] }
         services.web = { command = 'x', needs = ['api'], ready = { http = '/', json = { a = ['{{jobs.token.output}}'] } } }",
    )
    .unwrap();
    assert_eq!(graph.closure(["api"]), ["token", "api"]);
    assert_eq!(
        graph.provides().join(" "),
        "jobs.token.output api.port api.url api.ports.admin web.port web.url"
    );
    let placeholders = [
        "jobs.token.output",
        "api.ports.admin",
        "web.url",
        "web.host",
        "env.A",
    ];
    assert_eq!(
        placeholders.map(|name| graph.behind(name)),
        [Some("token"), Some("api"), Some("web"), None, None]
    );
    let values = Values::from_iter([("web.url", "http://w"), ("llm.url", "http://l")]);
    assert_eq!(graph.urls(&values), [("web".into(), "http://w".into())]);
    let used: Vec<_> = graph
        .templates("web")
        .into_iter()
        .flat_map(Template::names)
        .collect();
    assert_eq!(used, ["jobs.token.output"]);
}

#[test]
fn refuses_half_a_build() {
    for (keys, expected) in [
        ("inputs = ['a']", "`inputs` but no `outputs`"),
        ("outputs = ['a']", "`outputs` but no `inputs`"),
        ("outputs = ['a']\ninputs = []", "name no file"),
        ("inputs = ['a']\noutputs = ['!b']", "name no file"),
        ("outputs = ['a']\ninputs = ['src/[a']", "not a valid glob"),
        ("outputs = ['a']\ninputs = ['{{root}}/b']", "no placeholder"),
        (
            "outputs = ['a']\ninputs = ['b']\nstop = 'x'",
            "cannot have `stop`",
        ),
    ] {
        assert_refused(&format!("[jobs.web]\ncommand = 'x'\n{keys}"), expected);
    }
}

#[test]
fn a_service_whose_variable_is_set_is_someone_elses() {
    let config = |variable: &str| {
        format!(
            "jobs.token = {{ command = 'x', inputs = ['a'], outputs = ['b'] }}
             services.api = {{ command = 'x {{{{jobs.token.output}}}}', needs = ['token'], url_env = '{variable}' }}"
        )
    };
    for variable in ["EMPTY", "UNSET"] {
        let ours = graph(&config(variable)).unwrap();
        assert_eq!(ours.closure(["api"]), ["token", "api"]);
        assert_eq!(ours.builds(), ["token"]);
        assert!(ours.require_proven(["api"]).is_ok());
    }
    let theirs = graph(&config("SET")).unwrap();
    assert_eq!(theirs.closure(["api"]), ["api"]);
    assert!(theirs.require_proven(["api"]).is_err());
    let job = "jobs.seed = { command = 'x', needs = ['api'] }";
    assert_refused(&format!("{}\n{job}", config("SET")), "since SET is set");
    assert_refused(
        "services.a = { url = 'http://a', url_env = 'UNSET' }",
        "both `url` and `url_env`",
    );
}
