//! The faults and waivers in each scenario's comments, which only `prove` reads.

use std::sync::Arc;

use greenroom_proof::prove::{Declared, Remarks};

use super::Scenario;
use super::planner::Planner;
use crate::request_pattern::RequestPattern;

pub(crate) struct Remarked {
    pub remarks: Remarks,
    pub declared: Vec<(Declared, RequestPattern)>,
}

impl Planner<'_> {
    /// One for each scenario, unless something is refused.
    pub(super) fn remarks(&mut self, scenarios: &[Scenario]) -> Vec<Remarked> {
        let mut all = Vec::new();
        for of_file in scenarios.chunk_by(|one, next| Arc::ptr_eq(&one.pick.file, &next.pick.file))
        {
            let lines: Vec<_> = of_file.iter().map(|it| it.pick.pickle().line()).collect();
            let read = Remarks::read(&of_file[0].pick.file.source, &lines);
            for remarks in read
                .map_err(|errors| self.refuse_all(errors))
                .unwrap_or_default()
            {
                let mut declared = Vec::new();
                for fault in &remarks.declared {
                    match fault.requests.parse::<RequestPattern>() {
                        Ok(requests) => declared.push((fault.clone(), requests)),
                        Err(error) => self.refuse(error.at(fault.place.clone())),
                    }
                }
                all.push(Remarked { remarks, declared });
            }
        }
        all
    }
}
