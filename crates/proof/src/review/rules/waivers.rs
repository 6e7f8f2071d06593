//! `greenroom: allow RULE because REASON`

use std::collections::{HashMap, HashSet};

use greenroom_core::suggest::nearest;

use super::{Draft, Standing, Subject};
use crate::annotation::Waiver;
use crate::review::finding::RULES;

/// A waiver beside a finding of its rule covers that line. Any other covers its test, group or file.
pub(super) fn apply(subject: &Subject, drafts: &mut [Draft]) {
    let (outline, waivers) = (subject.outline, &subject.annotations.waivers);
    if waivers.is_empty() {
        return;
    }
    let is_in_code = |draft: &&Draft| draft.span != outline.blocks[draft.block].head;
    let key = |draft: &Draft| (draft.rule.name(), outline.line_at(draft.span.start));
    let flagged: HashSet<_> = drafts.iter().filter(is_in_code).map(key).collect();
    let (mut by_line, mut by_block) = (HashMap::new(), HashMap::new());
    for waiver in waivers {
        let Some(rule) = nearest(&waiver.rule, RULES.map(|(name, _)| name)) else {
            continue;
        };
        match flagged.contains(&(rule, waiver.beside)) {
            true => by_line.insert((rule, waiver.beside), waiver),
            false => by_block.insert((rule, waiver.owner), waiver),
        };
    }
    for draft in drafts {
        let rule = draft.rule.name();
        let blocks = outline
            .around(draft.block)
            .chain([outline.block_at(draft.span.start)]);
        let wider = blocks.filter_map(|block| by_block.get(&(rule, block)));
        let covering: Vec<&Waiver> = by_line
            .get(&key(draft))
            .into_iter()
            .chain(wider)
            .copied()
            .collect();
        if covering
            .iter()
            .any(|it| it.reason.is_some() && it.rule == rule)
        {
            draft.standing = Standing::Waived;
        } else if let Some(waiver) = covering.first() {
            let line = outline.line_at(waiver.span.start);
            let form = format!("greenroom: allow {rule} because REASON");
            draft.notes.push(format!(
                "the waiver on line {line} does not count: write it as `{form}`"
            ));
        }
    }
}
