//! What is wrong in the document itself, found without a call.

use std::collections::HashSet;

use greenroom_core::Diagnostic;

use crate::document::Node;
use crate::route::Route;
use crate::schema::Direction;
use crate::{Contract, body, parameter};

const MOST_PROBLEMS: usize = 50;

impl Contract {
    /// The faults of every operation, and of each schema that one leads to. A run meets only those that its calls need.
    pub fn problems(&self) -> Vec<Diagnostic> {
        let mut problems = Vec::new();
        let mut seen = HashSet::new();
        for route in &self.routes.all {
            let mut pending = self.schemas_of(route).unwrap_or_else(|problem| {
                note_down(&mut problems, problem);
                Vec::new()
            });
            while let Some((schema, direction)) = pending.pop()
                && problems.len() < MOST_PROBLEMS
            {
                if !seen.insert((schema.identity(), direction)) {
                    continue;
                }
                match self.schemas.try_alone(schema, direction) {
                    Ok(referred) => {
                        pending.extend(referred.iter().rev().map(|&it| (it, direction)))
                    }
                    Err(problem) => note_down(&mut problems, problem),
                }
            }
            if let Some(last) = problems.get_mut(MOST_PROBLEMS - 1) {
                last.notes.push(format!(
                    "at most {MOST_PROBLEMS} problems are shown for a document; there may be more"
                ));
                break;
            }
        }
        problems
    }

    /// Those of its parameters, bodies and headers, the last first.
    fn schemas_of(&self, route: &Route) -> Result<Vec<(Node<'_>, Direction)>, Diagnostic> {
        let described = route.described(self.document.root())?;
        let parameters = described.parameters()?;
        let mut holders: Vec<_> = parameters
            .iter()
            .map(|it| (it.node, Direction::Request))
            .collect();
        let body = described.operation.member("requestBody")?;
        holders.extend(body.map(|body| (body, Direction::Request)));
        for (_, response) in described.responses()? {
            let response = response.resolved()?;
            let headers = parameter::of_response(response)?;
            holders.extend(headers.iter().map(|it| (it.node, Direction::Response)));
            holders.push((response, Direction::Response));
        }
        let mut schemas = Vec::new();
        for (holder, direction) in holders {
            let media = body::media(Some(holder))?.into_iter().map(|(_, node)| node);
            let held = media.chain([holder]).filter_map(|it| it.get("schema"));
            schemas.extend(held.map(|schema| (schema, direction)));
        }
        schemas.reverse();
        Ok(schemas)
    }
}

/// One fault is met in both directions, and by each operation that shares the part.
fn note_down(problems: &mut Vec<Diagnostic>, problem: Diagnostic) {
    if !problems.contains(&problem) {
        problems.push(problem);
    }
}
