//! Reading values, lists and tables, and scanning for accessibility.

use greenroom_browser::{Check, Element, Reading, Table};

use crate::visit::*;

fn texts(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|text| text.to_string()).collect()
}

fn rows(table: Element, exact: bool, lines: &[&str]) -> Check {
    let mut rows: Vec<Vec<_>> = (lines
        .iter()
        .map(|line| line.split('|').map(String::from).collect()))
    .collect();
    let headers = rows.remove(0);
    Check::Rows(
        table,
        Table {
            headers,
            rows,
            exact,
        },
    )
}

#[tokio::test]
async fn reads_what_the_settled_page_has() {
    let page = visit("tables.html").await;
    for (element, reading, expected) in [
        (any("status"), Reading::Text, "A 7"),
        (the("Note", "field"), Reading::Value, "soon"),
        (any("link"), Reading::Attribute("href".into()), "/bills/7"),
    ] {
        assert_eq!(
            page.context.read(&element, &reading, LONG).await.unwrap(),
            expected
        );
    }
    let value = page
        .context
        .read(&any("link"), &Reading::Value, SHORT)
        .await;
    assert_says(&said(value), "it has no value");
}

#[tokio::test]
async fn texts_match_whole_and_in_order() {
    let page = visit("tables.html").await;
    let items = |expected| Check::Texts(any("listitem"), texts(expected));
    page.expect(items(&["Milk", "Eggs", "Item 10"])).await;
    for wrong in [
        &["Eggs", "Milk", "Item 10"][..],
        &["Milk", "Eggs", "Item 1"],
        &["Milk", "Eggs"],
    ] {
        assert_says(
            &page.refute(items(wrong)).await,
            "it is \"Milk Delete\", \"Eggs a dozen\"",
        );
    }
}

#[tokio::test]
async fn rows_match_by_header() {
    let page = visit("tables.html").await;
    let bills = |exact, lines| rows(the("Bills", "table"), exact, lines);
    page.expect(bills(
        true,
        &["State|Name|Note", "Not paid|Rent|soon", "Not paid|水费|"],
    ))
    .await;
    page.expect(bills(false, &["Name", "水费"])).await;
    page.expect(rows(any("grid"), true, &["Name", "Ada"])).await;
    for (check, found) in [
        (
            bills(true, &["Name", "水费", "Rent"]),
            "its rows are \"Rent\", \"水费\"",
        ),
        (
            bills(false, &["Name|State", "Rent|paid"]),
            "\"Rent | Not paid\"",
        ),
        (
            bills(false, &["Name", "Rent", "Rent"]),
            "does not have these rows",
        ),
        (!bills(false, &["Id", "1"]), "it has no \"Id\" column"),
    ] {
        assert_says(&page.refute(check).await, found);
    }
}

#[tokio::test]
async fn scans_every_frame_under_a_strict_policy() {
    let page = visit("strict.html").await;
    let axe = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../node_modules/axe-core/axe.min.js"
    );
    let axe = std::fs::read_to_string(axe).unwrap();
    let scan = async |excluded: &[Element]| {
        let violations = page
            .context
            .scan(&axe, &["wcag2a"], excluded)
            .await
            .unwrap();
        assert!(
            violations
                .iter()
                .all(|one| one.help_url.contains(&one.rule))
        );
        let places = violations.iter().flat_map(|one| {
            let selectors = one
                .elements
                .iter()
                .map(|element| element.split(": ").next().unwrap());
            selectors.map(|selector| format!("{} {selector}", one.rule))
        });
        places.collect::<Vec<_>>()
    };
    let expected = [
        "frame-title #outer >> iframe",
        "image-alt #own",
        "image-alt #mail >> #letter",
        "link-name #advert",
    ];
    assert_eq!(scan(&[]).await, expected);
    let excluded = [
        the("advert", "element"),
        inside(any("image"), the("Mail", "frame")),
        the("Outer", "frame"),
        inside(any("image"), the("Nowhere", "frame")),
    ];
    assert_eq!(scan(&excluded).await, ["image-alt #own"]);
    assert_says(
        &said(page.context.scan(&axe, &["wcag9"], &[]).await),
        "no rule with the tag `wcag9`",
    );
    assert_eq!(page.context.page_errors(), []);
}

#[tokio::test]
async fn an_element_contains_what_it_shows_whatever_its_markup_holds() {
    let page = visit("composed.html").await;
    let shown = "Split|Valued|Labelled|Shadowed slotted|Framed|SHOUTED|Café softened";
    for (text, count) in shown.split('|').map(|it| (it, 1)).chain([("not this", 0)]) {
        let item = Element {
            containing: Some(text.into()),
            ..any("listitem")
        };
        page.expect(Check::Count(item, count)).await;
    }
}
