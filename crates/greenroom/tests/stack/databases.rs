//! Real PostgreSQL and Redis as services, behind a backend that must prove which ones it uses.

use crate::project;

#[test]
fn a_backend_on_the_wrong_database_redis_or_mode_is_refused_before_any_seed() {
    let config = include_str!("databases.toml");
    let project = project(
        config,
        "psql -XAt e2e -c 'select title from projects' > titles",
    )
    .file("postgres.sh", include_str!("postgres.sh"))
    .file("backend.mjs", include_str!("backend.mjs"));
    for (right, wrong, difference) in [
        (
            "}}/e2e",
            "}}/postgres",
            r#"database: expected "e2e", found "postgres""#,
        ),
        (
            ":{{redis.port}}",
            ":{{other-redis.port}}",
            r#"redis: expected "e2e", found "development""#,
        ),
        (
            r#"MODE = "mock""#,
            r#"MODE = "live""#,
            r#"mode: expected "mock", found "live""#,
        ),
    ] {
        project.write("greenroom.toml", config.replace(right, wrong));
        project
            .run(["test", "--no-reset"])
            .exits(3)
            .says(difference);
        assert!(!project.has("seeded") && !project.has("titles"));
    }

    project.write("greenroom.toml", config);
    project
        .run(["test", "--no-reset"])
        .exits(0)
        .does_not_say("killed after");
    assert_eq!(project.read("titles"), "Poster\n");
    assert!(
        !project.has("data/pg/postmaster.pid"),
        "it shut down cleanly"
    );

    project.run(["test"]).exits(0);
    assert_eq!(
        project.read("seeded"),
        "\n\n",
        "the reset emptied the database"
    );
}
