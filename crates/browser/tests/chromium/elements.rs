//! The element grammar, and what checks say.

use greenroom_browser::{Action, Check, Element, Name, Ordinal, Pattern, State};

use crate::visit::*;

fn pattern(source: &str) -> Pattern {
    Pattern {
        source: source.into(),
        flags: String::new(),
    }
}

#[tokio::test]
async fn finds_elements_by_role_name_and_place() {
    let page = visit("elements.html").await;
    let item = inside(any("listitem"), the("Pages", "navigation"));
    for element in [
        the("Save draft", "button"),
        the("Close", "button"),
        the("Print", "button"),
        the("Zoom in", "button"),
        the("Printers", "heading"),
        the("Action", "columnheader"),
        the("Priority", "field"),
        the("Saved at 12", "text"),
        the("card", "element"),
        Element {
            name: Some(Name::Regex(pattern(r"Saved at \d+"))),
            ..any("text")
        },
    ] {
        page.expect(Check::Seen(element)).await;
    }
    let last = Element {
        ordinal: Some(Ordinal::Last),
        ..item.clone()
    };
    page.expect(Check::Contains(last, "Save".into())).await;
    page.expect(Check::Count(item, 2)).await;
    page.act(
        inside(the("Delete", "button"), containing("row", "Scanner")),
        Action::Click,
    )
    .await;
    page.act(
        inside(the("Buy", "button"), containing("area", "Team")),
        Action::Click,
    )
    .await;
    page.logged("scanner team").await;
}

#[tokio::test]
async fn only_what_is_rendered_counts() {
    let page = visit("elements.html").await;
    for text in ["Admin", "Folded away", "Faded away", "Clipped away"] {
        page.expect(!Check::Text(text.into())).await;
        page.expect(!Check::Seen(the(text, "text"))).await;
    }
    assert_says(
        &page.refute(Check::Text("Admin".into())).await,
        "it exists but is hidden",
    );
    page.click("More").await;
    page.see("Folded away").await;
}

#[tokio::test]
async fn a_slotted_label_is_found_through_the_flat_tree() {
    let page = visit("elements.html").await;
    page.act(the("Nickname", "field"), Action::Fill("Ace".into()))
        .await;
    page.expect(Check::Value(the("Nickname", "textbox"), "Ace".into()))
        .await;
    page.click("Slotted").await;
    page.logged("slotted").await;
}

#[tokio::test]
async fn no_match_lists_the_nearest_and_two_list_themselves() {
    let page = visit("elements.html").await;
    assert_eq!(
        page.cannot(the("Save", "button"), Action::Click).await,
        "no \"Save\" button after 400ms\nnearest: the \"Save draft\" button; the \"Save\" link"
    );
    let two = page.cannot(the("Delete", "button"), Action::Click).await;
    assert_says(&two, "matches 2 elements");
    assert_says(
        &two,
        "the second \"Delete\" button: <button>Delete</button>",
    );
    let row = inside(the("Delete", "button"), containing("row", "Scaner"));
    assert_says(
        &page.cannot(row, Action::Click).await,
        "nearest: the row containing \"Scanner\"",
    );
    assert_says(
        &page.refute(!Check::Seen(the("a[", "selector"))).await,
        "not a valid selector",
    );
}

#[tokio::test]
async fn a_state_needs_exactly_one_element_that_can_have_it() {
    let page = visit("elements.html").await;
    let typo = |state| Check::State(the("Typo", "checkbox"), state);
    for check in [typo(State::Unchecked), !typo(State::Checked)] {
        assert_says(&page.refute(check).await, "no \"Typo\" checkbox");
    }
    let button = Check::State(the("Close", "button"), State::Checked);
    assert_says(&page.refute(!button).await, "it cannot be checked");
}

#[tokio::test]
async fn a_check_holds_or_shows_what_it_found() {
    let page = visit("elements.html").await;
    let link = the("Save", "link");
    for check in [
        Check::State(the("Logo", "image"), State::Loaded),
        Check::State(the("General", "tab"), State::Selected),
        Check::State(the("More", "button"), State::Collapsed),
        !Check::State(link.clone(), State::Focused),
        Check::Attribute(link.clone(), "href".into(), "failed.html".into()),
        Check::Url(page.url("elements.html")),
        Check::UrlMatches(pattern("^/elements")),
        Check::Title("elements".into()),
        Check::Count(any("alert"), 0),
    ] {
        page.expect(check).await;
    }
    for (check, found) in [
        (
            Check::State(the("Print", "image"), State::Loaded),
            "it is broken",
        ),
        (Check::State(link.clone(), State::Disabled), "it is enabled"),
        (Check::Contains(link, "Open".into()), "its text is \"Save\""),
        (
            Check::Value(the("Priority", "field"), "High".into()),
            "it is \"Low\"",
        ),
        (Check::Url(page.url("elements")), "/elements.html\""),
        (Check::Title("element".into()), "it is \"elements\""),
        (Check::Count(any("row"), 0), "found 3"),
        (
            Check::Text("Saved at 13".into()),
            "nearest: \"Saved at 12\"",
        ),
    ] {
        assert_says(&page.refute(check).await, found);
    }
}

#[tokio::test]
async fn selects_from_native_and_custom_lists() {
    let page = visit("elements.html").await;
    page.act(the("Priority", "field"), Action::Select("High".into()))
        .await;
    page.act(the("Size", "combobox"), Action::Select("Small".into()))
        .await;
    page.logged("3 small").await;
    let said = page
        .cannot(the("Priority", "field"), Action::Select("Top".into()))
        .await;
    assert_says(&said, "\"Low\", \"High\"");
}

#[tokio::test]
async fn reaches_into_lazy_cross_origin_and_sandboxed_frames() {
    let page = visit("frames.html").await;
    page.context.settle(LONG).await.unwrap();
    page.see("Dear customer").await;
    let framed = |element| inside(element, the("Preview", "frame"));
    let publish = framed(the("Publish", "button"));
    page.refute(!Check::Seen(publish.clone())).await;
    page.act(framed(the("Title", "field")), Action::Fill("News".into()))
        .await;
    page.act(publish, Action::Click).await;
    page.expect(Check::Value(framed(any("status")), "published".into()))
        .await;
    page.expect(Check::Value(framed(the("Title", "field")), "News".into()))
        .await;
    page.refute(!Check::Text("published".into())).await;
    let absent = !Check::Seen(inside(any("alert"), the("Review", "frame")));
    let said = said(page.context.expect(&absent, SHORT * 5).await);
    assert_says(&said, "no \"Review\" frame");
}

#[tokio::test]
async fn works_on_fifty_thousand_elements() {
    let page = visit("large.html").await;
    page.click("Edit 7000").await;
    page.act(
        inside(any("button"), containing("row", "Item 42.")),
        Action::Click,
    )
    .await;
    page.logged("7000 42").await;
    page.expect(Check::Seen(the("View 6999", "text"))).await;
    page.expect(!Check::Text("Item 7200".into())).await;
}
