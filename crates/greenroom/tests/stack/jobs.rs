//! The graph's order, and what a command is given.

use crate::{HOLD, project, wait_for};

#[test]
fn what_needs_a_failed_job_never_starts() {
    let config = "
        jobs.quick = { command = 'echo no-table-$((6 * 7)) >&2; exit 7' }
        jobs.slow = { command = 'sleep 0.3' }
        jobs.after = { command = 'touch started', needs = ['quick', 'slow'] }";
    let project = project(config, "touch started");
    let finished = project.run(["test"]).exits(3);
    finished
        .says("the job `quick` exited with status 7")
        .says("no-table-42");
    assert!(!project.has("started"));
}

#[test]
fn jobs_that_do_not_need_each_other_run_together() {
    let config = "
        jobs.a = { command = 'touch a; until [ -e b ]; do sleep 0.01; done' }
        jobs.b = { command = 'touch b; until [ -e a ]; do sleep 0.01; done' }";
    project(config, "true").run(["test"]).exits(0);
}

#[test]
fn a_job_that_outlasts_its_timeout_fails() {
    let project = project(
        "jobs.a = { command = 'sleep 999', timeout = '100ms' }",
        "true",
    );
    project
        .run(["test"])
        .exits(3)
        .says("the job `a` did not end within 100ms");
}

#[test]
fn output_is_the_last_line_of_stdout_and_stays_a_value() {
    let config = r#"
        [jobs.token]
        command = '''echo first; echo 'a b; $(touch ran)'; echo; echo warning >&2'''
        stop = "printf %s {{jobs.token.output}} > at-stop"
        [jobs.user]
        command = "printf %s {{jobs.token.output}} > ../got"
        cwd = "features"
        needs = ["token"]"#;
    let project = project(config, "true");
    project.run(["test"]).exits(0);
    assert_eq!(project.read("got"), "a b; $(touch ran)");
    assert_eq!(project.read("at-stop"), "a b; $(touch ran)");
}

#[test]
fn own_variables_win_over_the_env_file_and_that_over_the_shell() {
    let config = "env_file = '.env'
        jobs.a = { command = 'echo $DATABASE_URL $OWN $OTHER > seen', env = { OWN = 'job' } }";
    let project = project(config, "true")
        .file(".env", "DATABASE_URL=file\nOWN=file\n")
        .env("DATABASE_URL", "development")
        .env("OTHER", "shell");
    project.run(["test"]).exits(0);
    assert_eq!(project.read("seen"), "file job shell\n");
}

#[test]
fn a_variable_made_of_one_that_awaits_the_stack_does_not_get_the_shells() {
    let config = "
        env = { DATABASE_URL = 'e2e-{{jobs.db.output}}', DIRECT_URL = '{{env.DATABASE_URL}}' }
        jobs.db = { command = 'echo 7; echo $DIRECT_URL > seen' }
        jobs.migrate = { command = 'echo $DIRECT_URL >> seen', needs = ['db'] }";
    let project = project(config, "true").env("DATABASE_URL", "development");
    project.run(["test"]).exits(0);
    assert_eq!(project.read("seen"), "\ne2e-7\n");
}

#[test]
fn a_secret_is_masked_in_whichever_table_it_is_set() {
    let config = "secrets = ['KEY']
        reset = { command = 'echo $KEY', env = { KEY = 'of-the-reset' } }
        seeds.a = { command = 'echo $KEY; exit 1', env = { KEY = 'of-the-seed' } }";
    let project = project(config, "true");
    let finished = project.run(["test"]).exits(3);
    finished.says("[redacted]").does_not_say("of-the-seed");
    let log = project.read("greenroom-results/services/reset.log");
    assert_eq!(log, "[redacted]\n");

    let job = "jobs.a = { command = 'true', needs = ['b'], env = { KEY = 'of-the-job' } }";
    project.write("greenroom.toml", format!("secrets = ['KEY']\n{job}"));
    project.run(["check"]).exits(2).does_not_say("of-the-job");
}

#[test]
fn a_missing_folder_is_named_at_its_line() {
    let project = project("[jobs.a]\ncommand = 'true'\ncwd = 'wbe'", "true");
    project
        .run(["test"])
        .exits(3)
        .says("there is no folder `wbe`")
        .says("greenroom.toml:3");
}

#[test]
fn a_flood_of_output_blocks_nothing_and_is_not_held_in_memory() {
    const MEGABYTES: usize = 256;
    let config = format!(
        r#"[services.a]
        command = '''echo $PPID > watchdog; printf '\377\376'; head -c {} /dev/zero; echo; touch flooded; sleep 999'''
        ready = {{ command = "test -e flooded" }}"#,
        MEGABYTES << 20
    );
    let project = project(&config, HOLD);
    let running = project.start(["test"]);
    wait_for(&project, "running");
    let pids = format!("{},{}", running.pid(), project.read("watchdog").trim());
    let sizes = std::process::Command::new("ps")
        .args(["-o", "rss=", "-p", &pids])
        .output();
    let sizes = String::from_utf8(sizes.unwrap().stdout).unwrap();
    let kilobytes: Vec<usize> = sizes
        .split_whitespace()
        .map(|size| size.parse().unwrap())
        .collect();
    assert!(
        kilobytes.len() == 2 && kilobytes.iter().all(|&size| size < MEGABYTES << 9),
        "{sizes}"
    );
    // The watchdogs clear up; copying this log to the results would only make the test slow.
    running.signal(greenroom_testkit::Signal::KILL);
}

#[test]
fn two_hundred_services_and_jobs_start_and_stop() {
    let pair = |n: usize| {
        format!(
            "services.s{n} = {{ command = 'echo up {{{{s{n}.port}}}}; exec sleep 999', ready = {{ log = 'up' }} }}
             jobs.j{n} = {{ command = 'echo {{{{s{n}.port}}}} >> ports', needs = ['s{n}', 's{}'] }}\n",
            n / 2
        )
    };
    let project = project(&(0..100).map(pair).collect::<String>(), "true");
    project.run(["test"]).exits(0);
    let ports = project.read("ports");
    assert_eq!(
        ports
            .lines()
            .collect::<std::collections::HashSet<_>>()
            .len(),
        100
    );
}

#[test]
fn a_project_variable_made_of_a_port_is_a_placeholder_too() {
    let config = "env = { SQL = 'db:{{a.ports.sql}}' }
        jobs.a = { ports = ['sql'], command = 'test {{env.SQL}} = db:{{a.ports.sql}} -a {{env.SQL}} = $SQL' }";
    project(config, "true").run(["test"]).exits(0);
}
