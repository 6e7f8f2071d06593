//! The port and URL of every service, settled before anything starts.

use std::collections::HashSet;

use greenroom_core::{Diagnostic, Template, Values};
use indexmap::IndexMap;

use crate::Graph;
use crate::graph::Unit;
use crate::ports::{self, Address, Claims};

pub(super) struct Addresses {
    /// The placeholders that some command is given.
    passed_on: HashSet<String>,
    /// `None` if another process chose the ports.
    claims: Option<Claims>,
}

impl Addresses {
    /// A written address that lacks a value is left out. That is an error only if its service is started.
    pub(super) fn choose(
        graph: &Graph,
        env: &IndexMap<String, Template>,
        values: &mut Values,
    ) -> Result<Self, Diagnostic> {
        let fixed = graph
            .units()
            .filter_map(|unit| written(graph, unit, values).ok()?);
        let mut claims = Claims::new(&fixed.map(|address| address.port).collect());
        for unit in graph.units() {
            if !unit.is_job && !unit.is_outside() && unit.keys.port.is_none() {
                publish(unit, &Address::local(claims.choose()?), values);
            }
            values.extend(unit.switched_to().map(|url| (unit.switch_name(), url)));
            for name in unit.extra_port_names() {
                values.insert(name, claims.choose()?);
            }
        }
        for unit in graph.units() {
            if let Ok(Some(address)) = written(graph, unit, values) {
                publish(unit, &address, values);
            }
        }
        Ok(Self {
            claims: Some(claims),
            ..Self::given(graph, env)
        })
    }

    /// Those that another process chose, and keeps claimed.
    pub(super) fn given(graph: &Graph, env: &IndexMap<String, Template>) -> Self {
        let templates = graph.units().flat_map(Unit::launch_templates);
        let names = templates.chain(env.values()).flat_map(Template::names);
        Self {
            passed_on: names.map(str::to_owned).collect(),
            claims: None,
        }
    }

    pub(super) fn are_given(&self) -> bool {
        self.claims.is_none()
    }

    /// Whether the service is meant to listen: it has an address written down, or some command is told the chosen one.
    pub(super) fn has_port(&self, unit: &Unit) -> bool {
        unit.is_outside()
            || unit.keys.port.is_some()
            || self.passed_on.contains(&unit.port_name())
            || self.passed_on.contains(&unit.url_name())
    }
}

/// What the unit's `url` or `port` comes to.
pub(super) fn written(
    graph: &Graph,
    unit: &Unit,
    values: &Values,
) -> Result<Option<Address>, Diagnostic> {
    let (template, address) = match (&unit.keys.url, &unit.keys.port) {
        (Some(url), _) => (url, outside(url, values)),
        (_, Some(port)) => {
            let number = port.text(values).and_then(|text| ports::parse(&text));
            (port, number.map(Address::local))
        }
        _ => return Ok(None),
    };
    address
        .map(Some)
        .map_err(|error| graph.placed(error, &template.span))
}

/// A value before the path is a host or a port, whose `:` must not be encoded; a password's must.
fn outside(url: &Template, values: &Values) -> Result<Address, Diagnostic> {
    Address::outside(&url.url(values)?).or_else(|_| Address::outside(&url.text(values)?))
}

pub(super) fn publish(unit: &Unit, address: &Address, values: &mut Values) {
    values.insert(unit.port_name(), address.port);
    values.insert(unit.url_name(), address.url.as_str());
}

pub(super) fn port(values: &Values, name: &str) -> Option<u16> {
    values.get(name)?.as_u64()?.try_into().ok()
}
