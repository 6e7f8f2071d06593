//! Letting a page read an intercepted reply, whatever origin it asked.

use super::{Request, Response};

impl Request {
    /// For a preflight, the method of the request that it asks about.
    pub(crate) fn preflight_of(&self) -> Option<&str> {
        self.header("access-control-request-method")
            .filter(|_| self.method == "OPTIONS")
    }

    /// The reply to this preflight that lets its request through.
    pub(crate) fn permission(&self) -> Response {
        let headers = [
            ("allow-methods", self.preflight_of()),
            (
                "allow-headers",
                self.header("access-control-request-headers"),
            ),
            // The next such request may be one for the real server, whose own rules must then apply.
            ("max-age", Some("0")),
        ];
        let mut response = Response {
            status: 204,
            headers: Vec::new(),
            body: None,
        };
        response.add_cors(headers);
        response.readable_by(self)
    }
}

impl Response {
    pub(crate) fn readable_by(mut self, request: &Request) -> Self {
        let origin = request.header("origin");
        if origin.is_some() && self.header("access-control-allow-origin").is_none() {
            let names: Vec<_> = self.headers.iter().map(|(name, _)| name.as_str()).collect();
            self.add_cors([
                ("allow-origin", origin),
                ("allow-credentials", Some("true")),
                ("expose-headers", Some(&names.join(", "))),
            ]);
        }
        self
    }

    fn add_cors(&mut self, headers: [(&str, Option<&str>); 3]) {
        let given = headers
            .into_iter()
            .filter_map(|(name, value)| Some((format!("access-control-{name}"), value?.into())));
        self.headers.extend(given);
    }
}
