//! Clicks land on the right element, once.

use greenroom_browser::{Action, Check, State};

use crate::visit::*;

#[tokio::test]
async fn waits_for_a_handler_whose_script_is_late() {
    let page = visit("late.html?tag").await;
    page.click("Save").await;
    page.logged("late").await;
    page.open("late.html").await;
    page.click("Load").await;
    page.click("Save").await;
    page.logged("late").await;
}

#[tokio::test]
async fn a_transparent_layer_is_named_or_waited_out() {
    let page = visit("pointer.html").await;
    let said = page.cannot(the("Pay", "button"), Action::Click).await;
    assert_says(
        &said,
        "not under the pointer\ncovered by <span id=\"veil\">",
    );
    page.click("Unveil").await;
    page.click("Pay").await;
    page.logged("pay").await;
}

#[tokio::test]
async fn a_layer_that_appears_at_the_last_moment_gets_no_click() {
    let page = visit("pointer.html").await;
    assert_says(
        &page.cannot(the("Bait", "button"), Action::Click).await,
        "id=\"trap\"",
    );
    page.expect(!Check::Seen(any("status"))).await;
}

#[tokio::test]
async fn says_which_condition_is_unmet() {
    let page = visit("pointer.html").await;
    for (button, why) in [
        ("Drifting", "it is not still"),
        ("Astray", "cannot be scrolled into view"),
    ] {
        assert_says(
            &page.cannot(the(button, "button"), Action::Click).await,
            why,
        );
    }
    assert_says(
        &page.cannot(the("Locked", "button"), Action::Click).await,
        "not enabled",
    );
    assert_says(
        &page.cannot(the("Secret", "button"), Action::Click).await,
        "exists but is hidden",
    );
    assert_says(
        &page
            .cannot(the("Stuck", "checkbox"), Action::Check(true))
            .await,
        "it is unchecked",
    );
}

#[tokio::test]
async fn hits_under_a_sticky_header_and_in_a_sliding_dialog() {
    let page = visit("pointer.html").await;
    for button in ["Far", "Open", "Yes"] {
        page.click(button).await;
    }
    page.logged("far yes").await;
}

#[tokio::test]
async fn hidden_inputs_are_used_through_their_labels() {
    let page = visit("pointer.html").await;
    let terms = the("The long terms of use agreed", "checkbox");
    for element in [the("Large", "radio"), terms.clone(), terms.clone()] {
        page.act(element.clone(), Action::Check(true)).await;
        page.expect(Check::State(element, State::Checked)).await;
    }
    page.act(terms.clone(), Action::Check(false)).await;
    page.expect(Check::State(terms, State::Unchecked)).await;
}

#[tokio::test]
async fn each_click_in_a_list_that_keeps_rendering_counts_once() {
    let page = visit("pointer.html").await;
    let names = ["a", "b"].repeat(20);
    for name in &names {
        let item = containing("listitem", &format!("Item {name}"));
        page.act(inside(the("Pick", "button"), item), Action::Click)
            .await;
    }
    page.logged(&names.join(" ")).await;
}

#[tokio::test]
async fn a_button_that_acts_on_the_press_is_not_pressed_again() {
    let page = visit("pointer.html").await;
    page.click("Menu").await;
    page.logged("down").await;
}
