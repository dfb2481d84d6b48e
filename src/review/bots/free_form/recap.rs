//! A long review often ends by listing its own findings again, in a few words each.

use std::collections::BTreeSet;

use crate::review::FindingStatus;
use crate::review::bots::ReadFinding;
use crate::text::terms::{is_stop_word, terms};

const MAX_RECAP_BYTES: usize = 120;
/// How many earlier titles an item is compared with.
const MAX_TITLES: usize = 100;

/// Marks as a repeat each bare item most of whose words are in one earlier finding's title.
pub fn fold(findings: &mut [ReadFinding]) {
    let mut titles: Vec<BTreeSet<String>> = Vec::new();
    for finding in findings {
        let own: BTreeSet<_> =
            terms(&finding.title).into_iter().filter(|it| !is_stop_word(it)).collect();
        let is_bare = finding.lines.is_none() && finding.instructions.len() <= MAX_RECAP_BYTES;
        let is_in = |title: &BTreeSet<String>| {
            let shared = own.intersection(title).count();
            shared >= 2 && 3 * shared >= 2 * own.len()
        };
        if is_bare && titles.iter().any(is_in) {
            finding.status = FindingStatus::Repeat;
        } else if !is_bare && titles.len() < MAX_TITLES {
            titles.push(own);
        }
    }
}
