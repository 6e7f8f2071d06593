//! What a function is given and what it hands on: arguments, `vars`, `api`, `cleanup` and hooks.

use crate::{coded, fails_with, test, with_app};

#[test]
fn arguments_have_their_types_and_values_pass_both_ways() {
    let code = r"
        defineParameterType({ name: 'point', regexp: /(\d+),(\d+)/, transformer: (x, y) => ({ x: +x, y: +y }) });
        When('I note {int}, {float}, {string} and {point}', (_, ...all) => note(...all));
        When(/^I count (\d+)( twice)?$/, (_, count, twice) => note(count, twice ?? null));
        When('I take:', (_, given) => note(given.hashes?.() ?? given));
        When('I open {string}', ({ vars }, path) => { vars.opened = { path, count: 7 }; vars.kept = new Set([1]); });
        When('I keep {word}', (world, name) => { world.vars[name] = world.vars.unique.pen; });
        Then('I read them', ({ vars }) => note(vars.word, [...vars.kept], vars.env.ODD, vars['opened.count']));
    ";
    let scenarios = r#"
      Scenario: a
        When I note -3, 1.5, “你 好” and 4,5
        And I open "/a \"b\""
        And I note {{opened.count}}, 2, "{{opened.path}} {{env.ODD}}" and 0,0
        And I hand on 12
        And I take:
          | name              |
          | {{opened.count}}x |
        And I take
          """
          {{env.ODD}}
          """
        And I remember "w" as "word"
        Then I read them
        And I keep mine
        And I run "test {{mine}} = {{unique.pen}}"
    "#;
    let defined = "Feature: Own\nScenario: I hand on <n>\n* I count <n>";
    let project = coded(code, scenarios).file("steps/own.feature", defined);
    let project = project.env("ODD", "{{x}}\u{2028}");
    test(&project).exits(0);
    let seen = r#"-3 1.5 "你 好" {"x":4,"y":5}
7 2 "/a \"b\" {{x}}~" {"x":0,"y":0}
"12" null
[{"name":"7x"}]
"{{x}}~"
"w" [1] "{{x}}~" 7
"#;
    assert_eq!(project.read("seen").replace('\u{2028}', "~"), seen);
}

#[test]
fn hooks_go_by_tag_and_all_cleanup_has_one_order() {
    let code = r"
        Before(({ scenario }) => note('before', scenario.name));
        Before('@a and not @b', ({ vars, cleanup }) => { vars.early = 1; cleanup(() => note('of the hook')); });
        After({ tags: '@a' }, ({ vars }) => note('after', vars.late));
        Given('I make {word}', ({ cleanup }, name) => cleanup(async () => note(name)));
        Given('I note {word}', (_, word) => note(word));
        When('I fail', ({ vars }) => { vars.late = 2; throw new Error('no'); });
    ";
    let scenarios = "
      @a
      Scenario: a
        Given I make one
        And afterwards I note {{early}}
        And I make three
        When I fail
      Scenario: b
        Given I note b
    ";
    let project = coded(code, scenarios);
    test(&project).exits(1);
    assert_eq!(
        project.read("seen").replace('"', ""),
        "before a\nthree\n1\none\nof the hook\nafter 2\nbefore b\nb\n"
    );
}

#[test]
fn api_calls_are_greenrooms_own_in_scenarios_seeds_and_sign_ins() {
    let code = r"
        Given('code makes {string}', async ({ api, vars, cleanup }, title) => {
          const { status, body } = await api.post('/api/notes', { title });
          vars.id = body.id;
          cleanup(() => api.delete(`/api/notes/${body.id}`));
          note(status, body.title);
        });
        Given('code signs in', async ({ api, vars }) => {
          vars.token = (await api.post('/api/login', { user: 'cy' })).body.token;
          console.log('got', vars.token);
        });
        When('code gets {string}', async ({ api }, path) => {
          await api.get(path);
        });
        When('code asks in other ways', async ({ api }) => {
          const { body } = await api.get('/api/echo', { fields: { q: 'a&b' }, headers: { 'x-own': '1' } });
          note(body.query, body.headers['x-own'], (await api.get('/api/notes/99', { expecting: 404 })).status);
        });
    ";
    let scenarios = r#"
      Scenario: signed in
        Given code makes "one"
        And I act as "cy"
        And code makes "two"
        Then I send GET "/api/notes/{{seeds.first.id}}"
        And code asks in other ways
      Scenario: refused
        When code gets "/api/boom"
    "#;
    let project = with_app(coded(code, scenarios));
    let more = r#"
        [suites.smoke]
        features = ["smoke"]
        actor = "ann"
        read_only = true
        [actors.cy]
        sign_in = ["code signs in"]
        headers = { Authorization = "Bearer {{token}}" }
        [seeds.first]
        actor = "ann"
        steps = ['code makes "seed"']
    "#;
    project.write("greenroom.toml", project.read("greenroom.toml") + more);
    let smoke = "Feature: Smoke\nScenario: writes\nGiven code makes \"no\"";
    project.write("smoke/a.feature", smoke);
    test(&project).exits(1).says("got ");

    assert_eq!(
        project.read("seen").replace('"', ""),
        "201 seed\n201 one\n201 two\n{q:a&b} 1 404\n"
    );
    let log = project.read("greenroom-results/services/app.log");
    let deleted: Vec<_> = log.lines().filter(|it| it.contains("DELETE")).collect();
    let expected = [
        "DELETE /api/notes/3 204 by cy",
        "DELETE /api/notes/2 204 by ann",
    ];
    assert_eq!(deleted, expected);
    let printed = project.read("greenroom-results/services/steps-in-code.log");
    assert!(!printed.split_once("got").unwrap().1.contains('-'));
    let boom = ["GET /api/boom answered 500", "own.ts:13", "DB_DOWN"];
    fails_with(&project, "refused", &boom);
    fails_with(&project, "writes", &["this suite is read_only"]);
}

#[test]
fn a_reply_that_breaks_the_contract_fails_the_scenario_though_the_code_goes_on() {
    let code = "When('code strays', ({ api }) => api.get('/api/legacy').catch(() => {}));";
    let project = with_app(coded(code, "Scenario: a\nWhen code strays"));
    project.edit("greenroom.toml", "[api]", "[api]\nopenapi = 'openapi.yaml'");
    test(&project).exits(1).says("/api/legacy");
}

#[test]
fn what_is_printed_is_shown_and_kept_without_its_secrets() {
    let code = r"
        When('I enter with {string}', (_, password) => {
          for (let line = 0; line < 50_000; line++) console.log(`line ${line}`);
          console.error('with', password, process.env.KEY);
        });
    ";
    let project = coded(code, "Scenario: a\nWhen I enter with \"hunter 2\"")
        .config("secrets = ['KEY']\nenv = { KEY = 'k3y-k3y' }");
    let run = test(&project).exits(0).says("steps/own.ts:2 printed");
    run.says("line 49999").does_not_say("line 40000");
    let log = project.read("greenroom-results/services/steps-in-code.log");
    assert_eq!(log.matches("\nline ").count(), 50_000);
    for file in project.files("greenroom-results") {
        let text = project.read(&file);
        assert!(!text.contains("hunter") && !text.contains("k3y"), "{file}");
    }
}
