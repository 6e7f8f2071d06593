//! The phrases that are offered for a page.

use std::time::Duration;

use greenroom_browser::{Check, ContextOptions};
use url::Url;

use crate::{HERE, launch};

const PATIENCE: Duration = Duration::from_secs(30);

#[tokio::test]
async fn each_element_gets_a_phrase_that_matches_it_alone() {
    let (browser, _scratch) = launch().await;
    let page = (browser.new_context(ContextOptions::default()).await).unwrap();
    let url = Url::from_file_path(format!("{HERE}/inspect.html")).unwrap();
    page.open(&url, PATIENCE).await.unwrap();
    let elements = page.elements(100, PATIENCE).await.unwrap();
    assert_eq!(
        Vec::from_iter(elements.iter().map(ToString::to_string)),
        [
            r#"the "Printers" heading"#,
            r#"the "Pages" navigation"#,
            r#"the "Home" link in the "Pages" navigation"#,
            r#"the second "Home" link"#,
            r#"the "Search" field"#,
            r#"the 'Say "hi"' button"#,
            r#"the second button"#,
            r#"the table"#,
            r#"the "Delete" button in the row containing "Printer""#,
            r#"the "Delete" button in the row containing "Scanner""#,
            r#"the "total" element"#,
            r#"the "Slotted" button"#,
            r##"the "#chat-submit" selector"##,
            r#"the seventh button"#,
            r#"the "Conversation" log"#,
            r#"the "Preview" frame"#,
            r#"the "Delete" button in the "Preview" frame"#,
        ]
    );
    assert_eq!(page.elements(3, PATIENCE).await.unwrap(), elements[..3]);
    for element in elements {
        page.expect(&Check::Seen(element), PATIENCE).await.unwrap();
    }
}
