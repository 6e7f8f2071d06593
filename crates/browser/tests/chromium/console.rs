//! Console messages and uncaught exceptions.

use greenroom_browser::{Action, ConsoleLevel};

use crate::visit::*;

#[tokio::test]
async fn keeps_errors_and_warnings_as_a_console_shows_them() {
    let page = visit("run.html").await;
    let code = "console.log('chatter'); console.warn('%c%s is 100% %d', 'color: red', 'it', 5, { a: 1 }, null); \
        console.error(new Error('x').message, undefined); await fetch(elsewhere + '/log.js')";
    page.run(code, "TypeError").await;
    eventually(async || page.context.console().len() == 3).await;
    let console = page.context.console();
    assert_eq!(console[0].text, "it is 100% 5 {a: 1} null");
    assert_eq!(console[1].text, "x undefined");
    assert_eq!(
        [console[0].level, console[1].level],
        [ConsoleLevel::Warning, ConsoleLevel::Error]
    );
    assert_says(console[0].source.as_ref().unwrap(), "/run.html:");
    assert_says(&console[2].text, "CORS");
}

#[tokio::test]
async fn keeps_what_nothing_caught_in_pages_frames_and_workers() {
    let page = visit("run.html").await;
    let code = "setTimeout(() => null.x); Promise.reject({ code: 7 }); new Worker('worker.js').postMessage('throw'); \
        const late = Promise.reject('handled late'); await embed(elsewhere + '/run.html#throw `from a frame`'); \
        await sleep(50); late.catch(() => {})";
    page.run(code, "done").await;
    page.cannot(the("a[", "selector"), Action::Click).await;
    let expected = [
        "Error: from a worker",
        "TypeError: Cannot read properties of null (reading 'x')",
        "from a frame",
        "{code: 7}",
    ];
    eventually(async || page.context.page_errors().len() >= 4).await;
    page.context.settle(LONG).await.unwrap();
    let mut errors = page.context.page_errors();
    errors.sort_by_key(|error| error.message.clone());
    assert_eq!(
        errors
            .iter()
            .map(|error| &error.message)
            .collect::<Vec<_>>(),
        expected
    );
    assert_says(&errors[0].stack, "worker.js:6");
    assert!(
        !errors[1].stack.contains("greenroom"),
        "{}",
        errors[1].stack
    );
}

#[tokio::test]
async fn a_flood_of_one_error_hides_no_other() {
    let page = visit("run.html").await;
    let code = "for (let i = 0; i < 1100; i++) reportError('noise'); reportError('signal')";
    page.run(code, "done").await;
    assert_eq!(page.context.page_errors().pop().unwrap().message, "signal");
}

#[tokio::test]
async fn errors_past_the_last_that_is_kept_are_not_lost_in_silence() {
    let page = visit("run.html").await;
    let code = "for (let i = 0; i < 1100; i++) reportError('noise ' + i)";
    page.run(code, "done").await;
    let last = page.context.page_errors().pop().unwrap();
    assert_eq!(last.message, "unknown, since there were more than 1000");
}
