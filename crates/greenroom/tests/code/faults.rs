//! Code that throws, crashes or never ends.

use greenroom_testkit::{Signal, eventually, is_alive};

use crate::{coded, error_of, fails_with, test, with_app};

#[test]
fn each_fault_fails_its_own_scenario_and_cleanup_runs_where_it_can() {
    let code = r"
        interface Gone { when: 'stripped' }
        function explode(what: string): never {
          throw new RangeError(`no ${what}`);
        }
        Given('I make {word}', ({ cleanup }, name) => cleanup(() => note(name)));
        When('I throw', () => { explode('luck'); });
        When('I exit', () => { try { process.exit(0); } catch {} });
        When('I crash', () => { console.log('last words'); process.kill(process.pid, 'SIGKILL'); });
        When('I wait for ever', () => new Promise(() => {}));
        When('I loop', async () => { await null; for (;;); });
        When('I drop a promise', () => { Promise.reject(new Error('dropped')); });
        When('I leave a timer', () => { setTimeout(() => explode('peace'), 1500); });
        When('I take a while', () => new Promise((done) => setTimeout(done, 2000)));
        When('I want the page', ({ expect }) => {});
    ";
    let mut scenarios = "Scenario: warm\n* I make warm\n".to_owned();
    for (tag, name, step) in [
        ("", "throws", "I go down"),
        ("", "exits", "I exit"),
        ("", "crashes", "I crash"),
        ("", "drops", "I drop a promise"),
        ("", "lacks", "I want the page"),
        ("", "leaves", "I leave a timer"),
        ("", "follows", "I take a while"),
        ("@timeout-6s", "waits", "I wait for ever"),
        ("@timeout-6s", "loops", "I loop"),
    ] {
        scenarios += &format!("{tag}\nScenario: {name}\n* I make {name}\n* {step}\n");
    }
    let defined = "Feature: Own\nScenario: I go down\n* I throw";
    let project = coded(code, &scenarios).file("steps/own.feature", defined);
    test(&project).exits(1).says("last words");

    let chain = [
        "RangeError: no luck",
        "--> steps/own.ts:4:",
        "called from steps/own.ts:7",
        "* I go down  (features/main.feature:7)",
        "* I throw  (steps/own.feature:3)",
    ];
    fails_with(&project, "throws", &chain);
    fails_with(&project, "exits", &["process.exit(0)", "own.ts:8"]);
    let lost = ["has crashed", "own.ts:9", "cleanup failed: it was lost"];
    fails_with(&project, "crashes", &lost);
    fails_with(&project, "drops", &["dropped", "own.ts:12"]);
    let advice = ["npm install --save-dev @playwright/test", "own.ts:15"];
    fails_with(&project, "lacks", &advice);
    fails_with(&project, "waits", &["timed out after 6s", "own.ts:10"]);
    fails_with(&project, "loops", &["timed out after 6s", "own.ts:11"]);
    assert_eq!(error_of(&project, "follows"), "");
    let seen = project.read("seen").replace('"', "");
    let mut cleaned: Vec<_> = seen.lines().collect();
    cleaned.sort_unstable();
    let all = "drops exits follows lacks leaves loops throws waits warm";
    assert_eq!(cleaned.join(" "), all);
}

#[test]
fn a_step_that_is_given_up_in_an_api_call_still_has_its_cleanup() {
    let code = r"
        When('I poll for ever', async ({ api, cleanup }) => {
          cleanup(async () => note((await api.get('/api/notes')).status));
          fs.writeFileSync('polling', '');
          await api.get('/api/events?endless');
        });
    ";
    let project = with_app(coded(code, "Scenario: a\nWhen I poll for ever"));
    let running = project.start(["test"]);
    eventually("the step runs", || project.has("polling"));
    running.press_ctrl_c();
    running.wait().exits(130).does_not_say("cleanup failed");
    assert_eq!(project.read("seen"), "200\n");
}

#[test]
fn nothing_outlives_a_killed_greenroom_and_ctrl_c_still_cleans_up() {
    let code = r"
        import { spawn } from 'node:child_process';
        When('I loop', ({ cleanup }) => {
          cleanup(() => note('cleaned'));
          fs.writeFileSync('part', `${process.pid} ${spawn('sleep', ['600']).pid}`);
          fs.renameSync('part', 'pids');
          for (;;);
        });
    ";
    for signal in [Signal::KILL, Signal::INT] {
        let project = coded(code, "Scenario: a\nWhen I loop");
        let running = project.start(["test"]);
        eventually("the step runs", || project.has("pids"));
        running.signal(signal);
        running.wait();
        for pid in project.read("pids").split(' ') {
            eventually("it has ended", || !is_alive(pid.parse().unwrap()));
        }
        assert_eq!(project.has("seen"), signal == Signal::INT);
    }
}
