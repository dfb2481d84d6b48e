//! The one comment that answers review bodies and issue comments, which have no threads.

use std::collections::{BTreeMap, HashSet};

use super::delivery::{Deliveries, Delivery, DeliveryStatus, PlannedWrite, ReplyPlace, push};
use crate::ids::CommentId;
use crate::responses::conversation::{OurComment, PullConversation};
use crate::responses::record::{Accepted, Records};
use crate::responses::{length, reply};
use crate::review::marker::{self, MarkedAnswer, Marker};
use crate::review::{PullComment, Revision};
use crate::text::{BODY_LIMIT, inert};

/// With a title, a heading and its marker, a piece of this size still fits a comment.
const PIECE_ROOM: usize = 62_000;
const ISSUES_PER_PIECE: usize = 20;
/// Keeps a part's marker small enough to be read back, however well it deflates.
const ANSWERS_PER_PART: usize = 500;

/// What a part is not split within.
struct Piece<'a> {
    comment: &'a PullComment<'a>,
    text: String,
    answer: Option<MarkedAnswer>,
}

pub fn plan(
    conversation: &PullConversation<'_>,
    records: &Records,
    writes: &mut Vec<PlannedWrite>,
) -> Deliveries {
    let mut existing: BTreeMap<u32, &OurComment<'_>> = BTreeMap::new();
    let mut surplus = Vec::new();
    for part in &conversation.summary {
        // An exact double is left to the sweep that follows an unclear write: it may keep either.
        if existing.entry(part.marker.part).or_insert(part).body != part.body {
            surplus.push(part.id);
        }
    }
    let said = || conversation.summary.iter().flat_map(|part| &part.marker.answers);
    let said_ids: HashSet<_> = said().map(|answer| answer.comment_id).collect();
    let said_answers: HashSet<_> = said().map(identity).collect();

    let pieces = pieces(conversation, records);
    let mut deliveries = Deliveries::new();
    for (number, (part, body)) in (1..).zip(split(&pieces)) {
        let old = existing.remove(&number);
        let write = match old {
            Some(old) if old.body.lines().eq(body.lines()) => None,
            Some(old) => Some(push(writes, PlannedWrite::EditSummary { comment_id: old.id, body })),
            None => Some(push(writes, PlannedWrite::Summary { body })),
        };
        for piece in part {
            let id = piece.comment.id;
            let delivery = deliveries.entry(id).or_insert_with(|| Delivery {
                place: ReplyPlace::Summary,
                change: DeliveryStatus::Unchanged,
                writes: Vec::new(),
                url: old.map(|old| old.url.to_owned()),
            });
            delivery.writes.extend(write.filter(|write| delivery.writes.last() != Some(write)));
            if piece.answer.as_ref().is_some_and(|answer| !said_answers.contains(&identity(answer)))
            {
                delivery.change = if said_ids.contains(&id) {
                    DeliveryStatus::Updated
                } else {
                    DeliveryStatus::Posted
                };
            }
        }
    }
    surplus.extend(existing.values().map(|part| part.id));
    writes.extend(surplus.into_iter().map(|comment_id| PlannedWrite::DeleteSummary { comment_id }));
    deliveries
}

fn identity(answer: &MarkedAnswer) -> (CommentId, &str, Option<&Revision>) {
    (answer.comment_id, &answer.digest, answer.revision.as_ref())
}

fn pieces<'a>(conversation: &'a PullConversation<'a>, records: &Records) -> Vec<Piece<'a>> {
    let mut pieces = Vec::new();
    for comment in conversation.comments.iter().filter(|comment| comment.thread.is_none()) {
        let answers = records.get(&comment.id).into_iter().flat_map(|record| &record.answers);
        for answer in answers.filter(|answer| !answer.entry.is_quiet()) {
            pieces.extend(pieces_of(comment, answer));
        }
    }
    pieces
}

fn pieces_of<'a>(comment: &'a PullComment<'a>, answer: &Accepted) -> Vec<Piece<'a>> {
    let audience = [comment.author.login.clone()];
    let paragraphs = reply::paragraphs(answer);
    let texts: Vec<_> =
        paragraphs.iter().map(|it| reply::publishable(it, &audience, PIECE_ROOM)).collect();
    let text_lines = Some(texts.join("\n\n").lines().count());
    let mut marked = Some(MarkedAnswer { text_lines, ..answer.to_marker(&[]) });
    let texts = texts.into_iter().map(|text| Piece { comment, text, answer: marked.take() });
    let issues = answer.entry.issues.chunks(ISSUES_PER_PIECE);
    texts
        .chain(issues.map(|issues| Piece {
            comment,
            text: String::new(),
            answer: Some(answer.to_marker(issues)),
        }))
        .collect()
}

/// The fewest parts that hold the pieces, each with its body.
fn split<'p, 'a>(mut pieces: &'p [Piece<'a>]) -> Vec<(&'p [Piece<'a>], String)> {
    let mut parts = Vec::new();
    for number in 1.. {
        if pieces.is_empty() {
            break;
        }
        // A marker's size is known only once it is deflated, so the end is found by halving.
        let (mut fits, mut too_many) = (1, most_that_may_fit(pieces) + 1);
        let mut count = too_many - 1;
        while fits + 1 < too_many {
            if length(&body(&pieces[..count], number)) <= BODY_LIMIT {
                fits = count;
            } else {
                too_many = count;
            }
            count = fits.midpoint(too_many);
        }
        let (part, rest) = pieces.split_at(fits);
        parts.push((part, body(part, number)));
        pieces = rest;
    }
    parts
}

fn most_that_may_fit(pieces: &[Piece<'_>]) -> usize {
    let (mut characters, mut answers) = (0, 0);
    let fitting = pieces.iter().take_while(|piece| {
        characters += length(&piece.text);
        answers += piece.answer.as_ref().map_or(0, |answer| answer.issues.len().max(1));
        characters <= BODY_LIMIT && answers <= ANSWERS_PER_PART
    });
    fitting.count()
}

fn body(pieces: &[Piece<'_>], number: u32) -> String {
    let continued = if number > 1 { format!(", part {number}") } else { String::new() };
    let mut blocks = vec![reply::prefixed(&format!("Answers to reviews and comments{continued}"))];
    for section in pieces.chunk_by(|a, b| a.comment.id == b.comment.id) {
        blocks.extend(section.first().map(|piece| heading(piece.comment)));
        blocks
            .extend(section.iter().map(|piece| piece.text.clone()).filter(|text| !text.is_empty()));
    }
    let answers = pieces.iter().filter_map(|piece| piece.answer.clone()).collect();
    blocks.push(marker::write(&Marker { part: number, answers }));
    blocks.join("\n\n")
}

/// Names the author without a mention, which would set a bot talking.
fn heading(comment: &PullComment<'_>) -> String {
    format!(
        "### [#{}]({}) by {}",
        comment.id,
        comment.url,
        inert::inline(comment.author.login.as_str())
    )
}
