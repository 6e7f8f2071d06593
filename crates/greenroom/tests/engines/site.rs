//! A project whose scenarios must go the same way in every browser: guards, isolation, secrets and files.

use std::collections::BTreeMap;
use std::process::Command;

use greenroom_testkit::Project;

const PASSING: usize = 10;

const FRAMED: &str = "Frames that the page makes throw at their start";

/// Each scenario that must fail, with a part of its error.
const FAILING: [(&str, &str); 10] = [
    (
        "A frame that is sent to a blob throws",
        "uncaught exception",
    ),
    ("A reply breaks the contract", "GET /api/drifted"),
    ("A server error is swallowed", "the disk is full"),
    ("A worker rejects", "from the worker"),
    ("A write in a read-only suite", "POST /api/notes is a write"),
    ("An exception just before leaving", "last words"),
    ("An exception under a strict policy", "at the very start"),
    (FRAMED, "in the parsed frame"),
    ("One password is shown", "&quot;Nothing&quot; is not seen"),
    ("Other password is shown", "&quot;Nothing&quot; is not seen"),
];

const SECRETS: [&str; 3] = ["hunter-1111", "hunter-2222", "session-token-of-"];

pub(crate) fn project() -> Project {
    let project = Project::new().copy("crates/greenroom/tests/engines/site", "");
    let made = Command::new("openssl")
        .args(
            "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=site"
                .split(' '),
        )
        .args("-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE".split(' '))
        .args("-keyout key.pem -out certificate.pem".split(' '))
        .current_dir(project.path(""))
        .output()
        .unwrap();
    assert!(made.status.success(), "{made:?}");
    let certificate = project.path("certificate.pem");
    project
        .env("SSL_CERT_FILE", certificate.to_str().unwrap())
        .env("GREENROOM_SANDBOX", "false")
}

/// With one worker, so that each scenario gets the browser that the one before it had. Gives what was printed.
pub(crate) fn holds(project: &Project, arguments: &[&str], left_out: usize) -> String {
    let run = project.run([&["test", "--workers", "1"], arguments].concat());
    let (output, failures) = (run.exits(1).output(), project.failures());
    let expected = BTreeMap::from(FAILING);
    assert!(failures.keys().eq(expected.keys()), "{output}");
    for (name, part) in expected {
        assert!(failures[name].contains(part), "{name}: {}", failures[name]);
    }
    for kind in "sandboxed reused blob data shadowed inserted nested written brief".split(' ') {
        let error = format!("page: Error: in the {kind} frame");
        assert!(
            failures[FRAMED].contains(&error),
            "{kind}: {}",
            failures[FRAMED]
        );
    }
    assert!(
        output.contains(&format!(" {} passed", PASSING - left_out)),
        "{output}"
    );

    let files = project.files("greenroom-results");
    for secret in SECRETS {
        assert!(!output.contains(secret), "{output}");
        assert_eq!(
            files
                .iter()
                .find(|file| project.read(file).contains(secret)),
            None,
            "{secret}"
        );
    }
    let picture = |scenario| {
        let file = files
            .iter()
            .find(|file| file.contains(scenario) && file.ends_with("screenshot.png"));
        pixels(&project.path(file.unwrap()))
    };
    // WebKit rounds an edge differently when it repaints only a part of the page.
    let look_alike = |one, other| {
        let mut pairs = picture(one).into_iter().zip(picture(other));
        pairs.all(|(one, other)| one.abs_diff(other) <= 8)
    };
    // Pages that differ only in a covered secret give the same picture.
    assert!(look_alike("one-password", "other-password"));
    assert!(!look_alike("one-password", "a-worker-rejects"));
    output
}

fn pixels(file: &std::path::Path) -> Vec<u8> {
    let bytes = std::io::Cursor::new(std::fs::read(file).unwrap());
    let mut picture = png::Decoder::new(bytes).read_info().unwrap();
    let mut pixels = vec![0; picture.output_buffer_size().unwrap()];
    picture.next_frame(&mut pixels).unwrap();
    pixels
}
