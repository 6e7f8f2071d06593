//! The contract holds for API steps and for the page's own calls.

use crate::{configured, notes, test, with_contract, writes};

#[test]
fn a_renamed_field_fails_an_api_step_whose_cleanup_still_runs() {
    let project = with_contract(notes("Given a note called \"A\""));
    test(&project).exits(0);
    project.edit(
        "openapi.yaml",
        "required: [id, title]",
        "required: [id, name]",
    );
    test(&project)
        .exits(1)
        .says("createNote")
        .says("name")
        .says("openapi.yaml:")
        .says("steps/notes.feature:3");
    assert_eq!(writes(&project).len(), 2);
}

#[test]
fn a_reply_to_the_page_is_checked_though_no_step_looks_at_it() {
    let project = notes("Given I open \"/\"\nWhen I add the note \"A\"");
    let project = configured(
        project,
        "[api]",
        "[api]\nopenapi = '{{app.url}}/openapi.yaml'",
    );
    test(&project).exits(0);
    project.edit(
        "openapi.yaml",
        "id: { type: integer }",
        "id: { type: string }",
    );
    test(&project).exits(1).says("createNote").says("/id");
}

#[test]
fn a_request_that_is_wrong_on_purpose_and_refused_is_no_violation() {
    test(&with_contract(notes(
        "When I send POST \"/api/notes\" with '{\"title\": 1}' expecting 422",
    )))
    .exits(0);
}

#[test]
fn an_undescribed_call_can_be_allowed_for_the_page_alone() {
    let project = with_contract(notes(
        "Given I open \"/\"\nWhen I click the \"Old call\" button",
    ));
    test(&project)
        .exits(1)
        .says("GET /api/legacy")
        .says(r#"contract = ["GET /api/legacy"]"#);
    let project = configured(
        project,
        "[api]",
        "[allow]\ncontract = ['GET /api/legacy']\n[api]",
    );
    test(&project).exits(0);
    test(&project.feature("Scenario: a\nWhen I send GET \"/api/legacy\"")).exits(1);
}
