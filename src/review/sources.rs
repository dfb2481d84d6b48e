//! Chooses how a comment is read, from who wrote it and where it stands.

use std::collections::{HashMap, HashSet};

use super::bots::{self, BodyReading, ReadFinding, prose_warning};
use super::chatter::{self, Voice};
use super::comments::{Origin, PullComment};
use super::finding::{FindingStatus, ReviewSection};
use super::markup::read_prose;
use super::reviewer::{Reviewer, is_reporter};
use super::wording::remarks;
use super::{agreement, notice};
use crate::github::pulls::PullData;
use crate::ids::CommentId;

pub struct SourceReader<'a> {
    data: &'a PullData,
    /// The bodies of each review's inline comments.
    inline: HashMap<CommentId, Vec<&'a str>>,
    /// Who has inline comments that do not say which review they came with.
    unplaced: HashSet<Reviewer>,
}

impl<'a> SourceReader<'a> {
    pub fn new(data: &'a PullData) -> Self {
        let mut reader = Self { data, inline: HashMap::new(), unplaced: HashSet::new() };
        for comment in &data.comments {
            match comment.pull_request_review_id {
                Some(review) => reader.inline.entry(review).or_default().push(&comment.body),
                None => _ = reader.unplaced.insert(Reviewer::of(&comment.user)),
            }
        }
        reader
    }

    pub fn read(&self, source: &PullComment<'_>, reviewer: Reviewer) -> BodyReading {
        let mut reading = match (source.origin, reviewer) {
            (Origin::Thread, _) | (_, Reviewer::Human) => self.whole(source, reviewer),
            _ => self.bots_body(source, reviewer),
        };
        if source.state.eq_ignore_ascii_case("dismissed") {
            let open = reading.drafts.iter_mut().filter(|draft| draft.status.is_open());
            open.for_each(|draft| draft.status = FindingStatus::Dismissed);
        }
        reading
    }

    fn whole(&self, source: &PullComment<'_>, reviewer: Reviewer) -> BodyReading {
        let mut draft = bots::reader(reviewer).inline(source.body).under(section_of(source));
        let asks_for_nothing = match source.origin {
            Origin::Thread => {
                reviewer == Reviewer::Human && agreement::person_agrees(&read_prose(source.body))
            }
            _ => chatter::asks_for_nothing(source.body, self.voice(source)),
        };
        if asks_for_nothing {
            draft.status = FindingStatus::Informational;
        }
        BodyReading { drafts: vec![draft], ..BodyReading::default() }
    }

    fn voice(&self, source: &PullComment<'_>) -> Voice {
        match &*source.state.to_ascii_lowercase() {
            "changes_requested" => Voice::RequesterOfChanges,
            "approved" => Voice::Approver,
            _ if self.data.is_author(source.author) => Voice::Author,
            _ if self.data.author().is_none() => Voice::MaybeAuthor,
            _ => Voice::Commenter,
        }
    }

    fn bots_body(&self, source: &PullComment<'_>, reviewer: Reviewer) -> BodyReading {
        let (bot, PullComment { author, body, .. }) = (bots::reader(reviewer), *source);
        if is_reporter(author) || notice::is_linkback(body) || notice::is_placeholder(author, body)
        {
            return BodyReading::default();
        }
        let is_review = source.origin == Origin::ReviewBody;
        let mut reading = if is_review { bot.review(body) } else { bot.issue_comment(body) };
        if matches!(reviewer, Reviewer::Claude | Reviewer::OtherBot) {
            let is_pointed = |draft: &ReadFinding| {
                let says_more = || {
                    remarks(&read_prose(body))
                        .any(|it| it.names_a_fault() || it.dissents() || it.blocks())
                };
                draft.status.is_open() && (!draft.file.is_empty() || says_more())
            };
            if notice::is_status_notice(author, body)
                && reading.drafts.len() == 1
                && !reading.drafts.iter().any(is_pointed)
            {
                reading.drafts.clear();
            }
        } else if reading.drafts.is_empty()
            && reading.gaps.is_empty()
            && !notice::is_coderabbits_own(body)
        {
            let inline =
                self.inline.get(&source.id).filter(|_| is_review).map_or(&[][..], Vec::as_slice);
            let is_known = !self.unplaced.contains(&reviewer) && is_review;
            let headline = reading.headline.take().filter(|_| inline.is_empty() && is_known);
            let warning =
                headline.or_else(|| prose_warning::read(body, is_known.then_some(inline)));
            reading.drafts.extend(warning.map(|draft| draft.under(section_of(source))));
        }
        reading
    }
}

fn section_of(source: &PullComment<'_>) -> ReviewSection {
    match source.origin {
        Origin::Thread => ReviewSection::Inline,
        Origin::ReviewBody => ReviewSection::ReviewBody,
        Origin::IssueComment => ReviewSection::IssueComment,
    }
}
