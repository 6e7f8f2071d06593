//! A `[services.NAME]` table that is about to be written.

use url::{Host, Url};

#[derive(Default)]
pub(super) struct Service {
    /// Where the command was found, such as `manage.py`.
    pub origin: String,
    pub command: String,
    pub cwd: Option<String>,
    /// `None` is a free one.
    pub port: Option<u16>,
    pub env: Vec<(String, String)>,
    pub ready: Vec<(String, String)>,
    /// Whether nothing shows that the app reads `PORT`.
    pub is_a_guess: bool,
}

impl Service {
    /// The first is called `web`.
    pub(super) fn table(&self, index: usize) -> String {
        let number = (index > 0).then(|| (index + 1).to_string());
        let mut lines = vec![
            format!("[services.web{}]", number.unwrap_or_default()),
            format!("command = {}", quoted(&self.command)),
        ];
        lines.extend(self.cwd.iter().map(|cwd| format!("cwd = {}", quoted(cwd))));
        lines.extend(self.port.map(|port| format!("port = {port}")));
        for (key, entries) in [("env", &self.env), ("ready", &self.ready)] {
            if !entries.is_empty() {
                lines.push(format!("{key} = {{ {} }}", pairs(entries).join(", ")));
            }
        }
        lines.join("\n")
    }

    pub(super) fn remark(&self) -> String {
        let port = match (self.port, self.is_a_guess) {
            (Some(port), _) => format!("on port {port}."),
            (None, false) => "on a free port.".into(),
            (None, true) => {
                "on a free port, which it gets as PORT. If it always uses one of its own, \
                 write that as `port` under [services.web]."
                    .into()
            }
        };
        format!("The app starts by {}, {port}", self.origin)
    }
}

/// As a TOML string.
pub(super) fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

/// Each as `key = "value"`.
pub(super) fn pairs(entries: &[(String, String)]) -> Vec<String> {
    let pair = |(key, value): &(String, String)| {
        let table = toml::Table::from_iter([(key.clone(), value.as_str().into())]);
        table.to_string().trim_end().to_owned()
    };
    entries.iter().map(pair).collect()
}

/// Its port, if it is on this machine.
pub(super) fn local_port(url: &Url) -> Option<u16> {
    let is_here = match url.host()? {
        Host::Domain(name) => name.rsplit('.').next() == Some("localhost"),
        Host::Ipv4(address) => address.is_loopback() || address.is_unspecified(),
        Host::Ipv6(address) => address.is_loopback(),
    };
    url.port_or_known_default().filter(|_| is_here)
}
