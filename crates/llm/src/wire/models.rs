//! The list of models, or one of them.

use serde_json::{Value, json};

use super::{CREATED, Provider};
use crate::http::Page;
use crate::roles::Roles;

/// `named` is empty for the list.
pub(crate) fn models_page(provider: Provider, named: &str, roles: &Roles) -> Page {
    if !named.is_empty() {
        return Page::json(&model(provider, named));
    }
    let ids: Vec<_> = roles.models().collect();
    let all: Vec<_> = ids.iter().map(|id| model(provider, id)).collect();
    Page::json(&match provider {
        Provider::OpenAi => json!({ "object": "list", "data": all }),
        Provider::Anthropic => {
            json!({
                "data": all,
                "has_more": false,
                "first_id": ids.first(),
                "last_id": ids.last(),
            })
        }
        Provider::Gemini => json!({ "models": all }),
    })
}

fn model(provider: Provider, id: &str) -> Value {
    match provider {
        Provider::OpenAi => {
            json!({ "id": id, "object": "model", "created": CREATED, "owned_by": "greenroom" })
        }
        Provider::Anthropic => json!({
            "id": id,
            "type": "model",
            "display_name": id,
            "created_at": "2025-01-01T00:00:00Z",
            "lifecycle": "active",
        }),
        Provider::Gemini => json!({
            "name": format!("models/{id}"),
            "displayName": id,
            "supportedGenerationMethods": ["generateContent", "countTokens", "embedContent"],
        }),
    }
}
