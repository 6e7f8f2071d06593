//! The variables that turn a service towards the mock and away from real providers.

use std::collections::BTreeMap;
use std::path::Path;

type Variables = BTreeMap<String, String>;

const DUMMY_KEY: &str = "sk-greenroom-dummy-key";

/// SDKs refuse to start without these.
const NEEDED_KEYS: [&str; 4] = [
    "OPENAI_API_KEY",
    "ANTHROPIC_API_KEY",
    "GEMINI_API_KEY",
    "GOOGLE_GENERATIVE_AI_API_KEY",
];

/// A variable holds a key if its name has one of these between underscores, and ends as a key's does.
const PROVIDERS: &str = "AI_GATEWAY ANTHROPIC ARK BEDROCK CEREBRAS CLAUDE CO_API COHERE DASHSCOPE DEEPGRAM DEEPINFRA \
    DEEPSEEK ELEVENLABS FAL FIREWORKS GEMINI GOOGLE_API GROQ MINIMAX MISTRAL MOONSHOT OPENAI OPENROUTER PERPLEXITY \
    REPLICATE SAMBANOVA SILICONFLOW STABILITY TOGETHER VOYAGE XAI ZHIPUAI";

/// So does one whose value starts like this, whatever its name.
const KEY_PREFIXES: [&str; 4] = ["sk-ant-", "sk-or-", "sk-proj-", "sk-svcacct-"];

pub(crate) fn base_urls(url: &str) -> Vec<(&'static str, String)> {
    vec![
        ("OPENAI_BASE_URL", format!("{url}/v1")),
        ("OPENAI_API_BASE", format!("{url}/v1")),
        ("ANTHROPIC_BASE_URL", url.to_owned()),
        ("GOOGLE_GEMINI_BASE_URL", url.to_owned()),
    ]
}

pub(crate) fn variables(url: &str, preload: &Path, env: &Variables) -> Variables {
    let mut variables = Variables::new();
    let mut set = |name: &str, value: &str| variables.insert(name.to_owned(), value.to_owned());
    for (name, value) in base_urls(url) {
        set(name, &value);
    }
    for name in NEEDED_KEYS.into_iter().chain(holders_of_keys(env)) {
        set(name, DUMMY_KEY);
    }
    // The user's own exceptions could let a provider through, so the mock applies them when it passes traffic on.
    let proxy = [
        ("http_proxy", url),
        ("https_proxy", url),
        ("all_proxy", url),
        ("no_proxy", "localhost,127.0.0.1,::1"),
    ];
    for (name, value) in proxy {
        set(name, value);
        set(&name.to_uppercase(), value);
    }
    let path = preload
        .display()
        .to_string()
        .replace('\\', r"\\")
        .replace('"', r#"\""#);
    let own = env.get("NODE_OPTIONS").map_or("", String::as_str);
    set(
        "NODE_OPTIONS",
        format!("{own} --require \"{path}\"").trim_start(),
    );
    variables
}

/// The providers' keys among these variables.
pub fn real_keys(env: &Variables) -> impl Iterator<Item = &str> {
    let is_key = |(name, value): &(&String, &String)| {
        // A value such as `test` only stands in for a key, and may well be some other variable's too.
        let is_plausible = value.len() >= 20 || value.starts_with("sk-");
        (names_a_key(name) && is_plausible)
            || KEY_PREFIXES.iter().any(|start| value.starts_with(start))
    };
    env.iter().filter(is_key).map(|(_, key)| key.as_str())
}

/// The names of the variables that are for a provider's key, or hold a copy of one.
fn holders_of_keys(env: &Variables) -> impl Iterator<Item = &str> {
    let keys: Vec<_> = real_keys(env).collect();
    let holders = env
        .iter()
        .filter(move |(name, value)| names_a_key(name) || keys.contains(&value.as_str()));
    holders.map(|(name, _)| name.as_str())
}

fn names_a_key(name: &str) -> bool {
    let name = format!("_{}_", name.to_uppercase());
    let has = |word: &str| name.contains(&format!("_{word}_"));
    let is_key = name.ends_with("KEY_") || name.ends_with("_TOKEN_") || has("BEARER_TOKEN");
    is_key && PROVIDERS.split_whitespace().any(has)
}
