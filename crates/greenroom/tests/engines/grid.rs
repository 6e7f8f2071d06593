//! A real Selenium Grid: a hub, and two nodes with one browser each.

use greenroom_testkit::{eventually, repository};

use crate::ends::End;
use crate::site;

/// The first two hold a node each until `go` is there, so the third has to wait for one.
const FEATURE: &str = r#"
Feature: Grid
  Scenario Outline: Visit <name>
    Given I open "/"
    When I run "touch <name>.open; until [ -e go ]; do sleep 0.1; done"
    And I upload "笔记 1.txt" to the "File" field
    Then I should see "笔记 1.txt holds a note, by a person"

    Examples:
      | name |
      | a    |
      | b    |
      | c    |
"#;

fn selenium(arguments: &str) -> End {
    let jar = repository()
        .join("node_modules/selenium-server/lib/runner/selenium-server-standalone-3.141.59.jar");
    let java = [
        "java",
        "-XX:TieredStopAtLevel=1",
        "-XX:+UseSerialGC",
        "-jar",
        jar.to_str().unwrap(),
    ];
    let arguments = format!("-host 127.0.0.1 -port PORT {arguments}");
    End::start(
        &java
            .into_iter()
            .chain(arguments.split(' '))
            .collect::<Vec<_>>(),
    )
}

#[test]
fn a_busy_grid_is_waited_for_and_a_lost_node_costs_one_attempt() {
    let hub = selenium("-role hub").listening();
    let url = format!("http://127.0.0.1:{}", hub.port);
    let node = format!(
        "-role node -hub {url} -browser browserName=chrome,maxInstances=1 -nodePolling 300 -downPollingLimit 1"
    );
    let [lost, kept] = [selenium(&node), selenium(&node)];
    for node in [&lost, &kept] {
        eventually("a node has joined", || {
            node.home.read("log").contains("registered to the hub")
        });
    }
    let project = site::project().file("features/grid.feature", FEATURE);
    let url = format!("{url}/wd/hub");
    let run = project.start([
        "test",
        "--remote",
        &url,
        "--name",
        "^Visit",
        "--workers",
        "3",
        "--retries",
        "1",
        "--allow-flaky",
    ]);
    let open = || {
        ["a.open", "b.open", "c.open"]
            .into_iter()
            .filter(|file| project.has(file))
            .count()
    };
    eventually("both nodes are busy", || open() == 2);
    drop(lost);
    project.write("go", "");
    run.wait()
        .exits(0)
        .says("2 passed, 1 flaky")
        .says("has gone");
}
