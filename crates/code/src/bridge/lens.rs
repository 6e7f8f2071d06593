//! What becomes of each DevTools message that crosses a bridge.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use greenroom_core::redact::Secrets;
use serde_json::{Value, json};

/// The ids of the bridge's own commands start here, far above the client's.
const OWN_IDS: u64 = 1 << 30;
/// Without a context of their own, these would be about the browser's default one.
const OF_A_CONTEXT: [&str; 7] = [
    "Browser.grantPermissions",
    "Browser.resetPermissions",
    "Browser.setPermission",
    "Storage.clearCookies",
    "Storage.getCookies",
    "Storage.setCookies",
    "Target.createTarget",
];
/// Playwright sends each once as it attaches to a tab, which would change a page in the middle of its scenario.
const DEFAULTS: [&str; 2] = ["Emulation.setEmulatedMedia", "Page.setFontFamilies"];
const ACTIONS: [&str; 3] = ["Input.", "Page.navigate", "Page.reload"];
const PASSWORDS: &str = include_str!("../../node/passwords.js");

pub(super) enum To {
    Browser,
    Client,
}

pub(super) struct Lens {
    pub outbox: Vec<(To, String)>,
    /// The actor's, and then any that the client has made.
    contexts: Vec<Value>,
    has_acted: Arc<AtomicBool>,
    /// Of [`DEFAULTS`], with the session.
    withheld: HashSet<(String, String)>,
    secrets: Secrets,
    /// Questions to a page about its passwords, by id, each with the text that is about to be inserted.
    asked: HashMap<u64, Value>,
    commands: u64,
    /// Of the commands to the browser itself.
    unanswered: usize,
    /// The client counts on being attached to a new tab by the time that it is told of it in a reply.
    held_replies: Vec<String>,
    /// Where the client looks for downloads.
    downloads: Option<PathBuf>,
}

impl Lens {
    pub(super) fn new(target: &str, has_acted: Arc<AtomicBool>, secrets: Secrets) -> Self {
        let mut lens = Self {
            outbox: Vec::new(),
            contexts: Vec::new(),
            has_acted,
            withheld: HashSet::new(),
            secrets,
            asked: HashMap::new(),
            commands: 0,
            unanswered: 0,
            held_replies: Vec::new(),
            downloads: None,
        };
        lens.command("Target.getTargetInfo", &json!({ "targetId": target }));
        lens
    }

    pub(super) fn knows_its_context(&self) -> bool {
        self.commands > 1 || self.unanswered == 0
    }

    pub(super) fn client_said(&mut self, text: &str) {
        let mut message: Value = serde_json::from_str(text).unwrap_or_default();
        let method = message["method"].as_str().unwrap_or_default().to_owned();
        if ACTIONS.iter().any(|action| method.starts_with(action)) {
            self.has_acted.store(true, Relaxed);
        }
        if let Some(session) = message["sessionId"].as_str() {
            self.look_for_passwords(session, &method, &message["params"]);
            if DEFAULTS.contains(&&*method) && self.withheld.insert((method, session.into())) {
                let reply = json!({ "id": message["id"], "sessionId": session, "result": {} });
                return self.outbox.push((To::Client, reply.to_string()));
            }
            return self.outbox.push((To::Browser, text.into()));
        }
        let names_no_context = message["params"]["browserContextId"].is_null();
        match &*method {
            // That would attach to every tab. Discovery touches none.
            "Target.setAutoAttach" => {
                message["method"] = "Target.setDiscoverTargets".into();
                message["params"] = json!({ "discover": true, "filter": [{ "type": "page" }] });
            }
            "Browser.setDownloadBehavior" if names_no_context => {
                self.downloads = message["params"]["downloadPath"].as_str().map(Into::into);
                return self.outbox.push((To::Browser, text.into()));
            }
            method if OF_A_CONTEXT.contains(&method) && names_no_context => {
                message["params"]["browserContextId"] = self.contexts.first().cloned().into();
            }
            _ => return self.outbox.push((To::Browser, text.into())),
        }
        self.outbox.push((To::Browser, message.to_string()));
    }

    pub(super) fn browser_said(&mut self, text: &str) {
        let message: Value = serde_json::from_str(text).unwrap_or_default();
        let (params, result) = (&message["params"], &message["result"]);
        match (message["id"].as_u64(), message["method"].as_str()) {
            (Some(id), _) if self.asked.contains_key(&id) => {
                self.learn_passwords(id, &result["result"]["value"])
            }
            _ if message["sessionId"].is_string() => self.outbox.push((To::Client, text.into())),
            (Some(OWN_IDS..), _) => {
                self.unanswered -= 1;
                let context = result["targetInfo"].get("browserContextId");
                self.contexts.extend(context.cloned());
            }
            (Some(_), _) => {
                self.contexts
                    .extend(result.get("browserContextId").cloned());
                self.held_replies.push(text.into());
            }
            (_, Some("Target.targetCreated")) => self.attach_if_own(&params["targetInfo"]),
            (_, Some("Target.targetInfoChanged" | "Target.targetDestroyed")) => {}
            (_, method) => {
                if method == Some("Browser.downloadProgress") {
                    self.share_download(params);
                }
                self.outbox.push((To::Client, text.into()));
            }
        }
        if self.unanswered == 0 {
            let replies = self.held_replies.drain(..);
            self.outbox.extend(replies.map(|text| (To::Client, text)));
        }
    }

    /// Before a field is filled, and before whatever could submit or leave one that was typed into key by key.
    fn look_for_passwords(&mut self, session: &str, method: &str, params: &Value) {
        let is_inserted = method == "Input.insertText";
        let may_submit = params["type"] == "mousePressed" || params["key"] == "Enter";
        if is_inserted || may_submit {
            let id = self.next_id();
            let question = json!({ "expression": PASSWORDS, "returnByValue": true });
            let command = json!({ "id": id, "sessionId": session, "method": "Runtime.evaluate", "params": question });
            self.asked
                .insert(id, is_inserted.then(|| params["text"].clone()).into());
            self.outbox.push((To::Browser, command.to_string()));
        }
    }

    fn learn_passwords(&mut self, id: u64, found: &Value) {
        let inserted = self.asked.remove(&id).filter(|_| found["hasFocus"] == true);
        let held = found["values"].as_array().into_iter().flatten();
        for password in held.chain(&inserted).filter_map(Value::as_str) {
            self.secrets.add(password);
        }
    }

    fn attach_if_own(&mut self, target: &Value) {
        if self.contexts.contains(&target["browserContextId"]) {
            let params = json!({ "targetId": target["targetId"], "flatten": true });
            self.command("Target.attachToTarget", &params);
        }
    }

    /// The browser saves a context's downloads where Greenroom has told it to.
    fn share_download(&self, progress: &Value) {
        if let (Some(folder), Some(saved)) = (&self.downloads, progress["filePath"].as_str())
            && let Some(name) = Path::new(saved).file_name()
            && !folder.join(name).exists()
        {
            _ = fs::copy(saved, folder.join(name));
        }
    }

    fn next_id(&mut self) -> u64 {
        self.commands += 1;
        OWN_IDS + self.commands
    }

    fn command(&mut self, method: &str, params: &Value) {
        let command = json!({ "id": self.next_id(), "method": method, "params": params });
        self.unanswered += 1;
        self.outbox.push((To::Browser, command.to_string()));
    }
}
