//! Chooses how a comment is read, from who wrote it and where it stands.

use super::bots::{self, BodyReading, ReadFinding, unsorted};
use super::comments::{Origin, PullComment};
use super::finding::{FindingStatus, ReviewSection};
use super::markup::{inline, read_prose};
use super::reviewer::{Reviewer, is_reporter};
use super::{notice, stock};
use crate::github::pulls::PullData;

/// What coding agents put before the comments that they post under the author's login.
const AGENT_TAGS: [&str; 2] = ["[ai responder", "[ai automation"];

pub fn read(source: &PullComment<'_>, reviewer: Reviewer, data: &PullData) -> BodyReading {
    let mut reading = match (source.origin, reviewer) {
        (Origin::Thread, _) | (_, Reviewer::Human) => whole(source, reviewer, data),
        _ if is_reporter(source.author) => BodyReading::default(),
        _ => bots_body(source, reviewer),
    };
    if source.is("dismissed") || data.hidden.contains(&source.id) {
        reading.gaps.clear();
        // A push can dismiss an approval, with whatever it asked for, before anybody has read it.
        let is_to_be_read = reviewer == Reviewer::Human && !data.hidden.contains(&source.id);
        for draft in &mut reading.drafts {
            if is_to_be_read && draft.status.is_open() {
                draft.status = FindingStatus::Unsorted;
                draft.instructions =
                    format!("This review was dismissed.\n\n{}", read_prose(source.body).whole());
            } else {
                draft.status = FindingStatus::Dismissed;
            }
        }
    }
    reading
}

fn whole(source: &PullComment<'_>, reviewer: Reviewer, data: &PullData) -> BodyReading {
    let PullComment { author, body, .. } = *source;
    let mut draft = bots::reader(reviewer).inline(body).under(section_of(source));
    let is_agents = AGENT_TAGS.iter().any(|tag| inline::starts_with_ignoring_case(body, tag));
    if reviewer == Reviewer::Human
        && !source.is("changes_requested")
        && (stock::asks_for_nothing(body) || is_agents && data.is_author(author))
    {
        draft.status = FindingStatus::Informational;
    }
    BodyReading { drafts: vec![draft], ..BodyReading::default() }
}

fn bots_body(source: &PullComment<'_>, reviewer: Reviewer) -> BodyReading {
    let (bot, PullComment { author, body, .. }) = (bots::reader(reviewer), *source);
    let is_review = source.origin == Origin::ReviewBody;
    let mut reading = if is_review { bot.review(body) } else { bot.issue_comment(body) };
    let is_read = !reading.drafts.is_empty() || !reading.gaps.is_empty();
    let text = match reading.rest.take() {
        _ if !is_read && notice::is_status_notice(author, body) => return reading,
        Some(rest) => rest,
        None if is_read => return reading,
        None => unsorted::text_of(body),
    };
    if text.contains(char::is_alphanumeric) {
        let is_request = source.is("changes_requested") && !is_read;
        let status = if is_request { FindingStatus::Open } else { FindingStatus::Unsorted };
        let title = read_prose(&text).first_sentence();
        let draft = ReadFinding { title, instructions: text, status, ..ReadFinding::default() };
        reading.drafts.push(draft.under(section_of(source)));
    }
    reading
}

fn section_of(source: &PullComment<'_>) -> ReviewSection {
    match source.origin {
        Origin::Thread => ReviewSection::Inline,
        Origin::ReviewBody => ReviewSection::ReviewBody,
        Origin::IssueComment => ReviewSection::IssueComment,
    }
}
