//! A turn in the making: the state as the handlers leave it, and what they want written.

use std::collections::BTreeSet;

use crate::github::issues::CloseReason;
use crate::ids::CommentId;
use crate::repository::config::{ReplyDelivery, ReplyStep};
use crate::research::ResearchFinding;
use crate::time::Timestamp;
use crate::triage::case::Case;
use crate::triage::conversation::Conversation;
use crate::triage::inquiry::Inquiry;
use crate::triage::reading::{Proposal, Reading};
use crate::triage::record::Attention;
use crate::triage::reply::{Message, Notices, Reply};
use crate::triage::stage::Stage;
use crate::triage::state::{self, State};
use crate::triage::thread::BotComment;
use crate::triage::wait::Wait;

/// Why a turn ended as it did, in a sentence for its record.
pub type Reason = &'static str;

pub struct Turn<'a> {
    pub case: &'a Case<'a>,
    pub reading: &'a Reading<'a>,
    pub state: State,
    pub now: Timestamp,
    /// The comment to post, or to write over the one that has its id.
    pub comment: Option<Reply>,
    /// The comment's text, if it is a draft, which is posted as the maintainer left it.
    pub text: Option<String>,
    pub draft: DraftChange,
    /// They go into the comment that is posted, or else into one of their own.
    pub notices: Notices,
    /// Our other comments that hold words or claims which have been taken back.
    pub outdated: BTreeSet<u64>,
    /// Whether our older markers hold such words too.
    pub has_outdated_markers: bool,
    pub disputed: Vec<CommentId>,
    /// The step that was weighed.
    pub proposal: Option<Proposal>,
    pub attention: Option<Attention>,
    /// Whether the turn has weighed what the issue is, and so may change the labels that say it.
    pub classifies: bool,
    pub is_notice_lifted: bool,
    /// Whoever asked the author has had an answer, so `needs-info` comes off.
    pub is_answered: bool,
    pub needs_triage: bool,
    /// With the time of the request or the command that it rests on.
    pub closing: Option<(CloseReason, Timestamp)>,
    pub reopens: bool,
}

pub enum DraftChange {
    Keep,
    Discard,
    /// With what it cites, which the state gains only once it is posted.
    Replace(Box<Reply>, Vec<ResearchFinding>),
}

impl<'a> Turn<'a> {
    pub fn begin(case: &'a Case<'a>, reading: &'a Reading<'a>) -> Self {
        let (thread, now) = (case.thread, case.lookups.now.whole_seconds());
        let ids = thread.replies.iter().chain(&thread.draft).map(|posted| posted.reply.id);
        let state = State {
            version: state::VERSION,
            sequence: ids.fold(case.state.sequence, u64::max).saturating_add(1),
            issue_author: thread.issue.author.clone(),
            last_updated: now,
            is_by_maintainer: case.is_by_maintainer(),
            ..case.state.clone()
        };
        Self {
            case,
            reading,
            state,
            now,
            comment: None,
            text: None,
            draft: DraftChange::Keep,
            notices: Notices::default(),
            outdated: BTreeSet::new(),
            has_outdated_markers: false,
            disputed: Vec::new(),
            proposal: None,
            attention: None,
            classifies: false,
            is_notice_lifted: false,
            is_answered: false,
            needs_triage: false,
            closing: None,
            reopens: false,
        }
    }

    /// The speaker's conversation. It makes them a participant, if they are none yet.
    pub fn conversation(&mut self) -> &mut Conversation {
        let conversation = self.state.user_conversations.entry(self.case.who.clone());
        conversation.or_insert_with(|| Conversation {
            last_interaction: self.now,
            ..self.case.conversation.clone()
        })
    }

    pub fn stage(&self) -> Stage {
        self.state.conversation(&self.case.who).map(Conversation::stage).unwrap_or_default()
    }

    pub fn is_author_awaited(&self) -> bool {
        self.state.conversation(&self.state.issue_author).is_some_and(Conversation::is_awaited)
    }

    pub fn is_open(&self) -> bool {
        !self.case.thread.issue.is_closed || self.reopens
    }

    /// Whether we have stopped talking to the speaker, or to the author, about a vulnerability.
    pub fn is_confidential(&self) -> bool {
        self.state.is_confidential_with(&self.case.who)
            || self.state.is_confidential_with(&self.state.issue_author)
    }

    pub fn is_security(&self) -> bool {
        self.is_confidential()
            || self.reading.is_vulnerability(self.case, self.state.ruling.cleared_through)
    }

    /// Whether what the speaker wrote should not be discussed in public.
    pub fn is_sensitive(&self) -> bool {
        !self.case.thread.issue.is_private && self.is_security()
    }

    pub fn message(&self) -> Option<&Message> {
        self.comment.as_ref().map(|reply| &reply.message)
    }

    /// Whether the turn's reply is a new comment, and no edit.
    pub fn posts_reply(&self) -> bool {
        self.comment.as_ref().is_some_and(|it| self.case.thread.reply(it.id).is_none())
    }

    /// Whether the issue gets one more comment.
    pub fn posts(&self) -> bool {
        self.posts_reply() || !self.notices.is_empty()
    }

    /// Notes the speaker's texts as read, with what a model found in them.
    pub fn mark_read(&mut self) {
        let (case, notes) = (self.case, self.reading.speaker.notes.clone());
        self.state.issue_digest = Some(case.thread.issue.digest.clone());
        let conversation = self.conversation();
        conversation.last_handled_comment = case.through;
        conversation.digest = Some(case.thread.comments_digest(&case.who, case.through));
        conversation.case_packet = notes;
    }

    /// Moves the speaker's conversation on.
    pub fn enter(&mut self, stage: Stage) {
        let (now, was_awaited) = (self.now, self.is_author_awaited());
        let conversation = self.conversation();
        conversation.enter(stage, now);
        if stage == Stage::Confidential {
            conversation.forget_words();
        }
        if was_awaited && self.case.is_author() && !matches!(stage, Stage::Asking | Stage::Lapsed) {
            self.is_answered |= matches!(stage, Stage::Briefed | Stage::Solved);
            self.state.wait = Wait::Off;
        }
    }

    /// Leaves the issue to people, without a word.
    pub fn settle(&mut self, reason: Reason) -> Reason {
        let is_actionable = self.reading.is_actionable(self.case);
        self.enter(if is_actionable { Stage::Briefed } else { Stage::Listening });
        reason
    }

    pub fn post(&mut self, message: Message, reason: Reason) -> Reason {
        self.send(self.reply(message, None));
        reason
    }

    /// Posts or drafts `message`, as the configuration has it for `proposal`.
    pub fn deliver(&mut self, message: Message, proposal: Proposal) -> ReplyDelivery {
        let delivery = proposal.delivery(self.case.policy.config);
        let mut reply = self.reply(message, Some(&proposal));
        match delivery {
            ReplyDelivery::Post => {
                self.share(proposal.findings.clone(), reply.id);
                self.send(reply);
            }
            ReplyDelivery::Draft => {
                // The turn may still post a notice, which needs an id of its own.
                reply.id = self.state.sequence;
                self.state.sequence += 1;
                self.draft = DraftChange::Replace(Box::new(reply), proposal.findings.clone());
            }
            ReplyDelivery::Off => {}
        }
        self.proposal = Some(proposal);
        delivery
    }

    /// Makes the turn's comment an edit of `posted`, if that can be edited. An edit notifies nobody,
    /// so it does not start the wait for an answer again.
    pub fn in_place_of(
        &mut self,
        posted: &BotComment,
        decide: impl FnOnce(&mut Self) -> Reason,
    ) -> Reason {
        let (before, wait) = (self.conversation().clone(), self.state.wait);
        let reason = decide(self);
        let (Some(reply), true) = (&mut self.comment, posted.is_editable) else {
            return reason;
        };
        let new_id = std::mem::replace(&mut reply.id, posted.reply.id);
        let has_duplicate = reply.notices.has_duplicate;
        reply.notices = Notices { has_duplicate, ..posted.reply.notices.clone() };
        if reply.message.is_hand_over()
            && reply.inquiry.summary.is_none()
            && let Some(standing) = self.case.thread.standing_inquiry(&posted.reply)
            && standing.summary.is_some()
        {
            reply.inquiry = standing.clone();
        }
        let asked = reply.message.asked().to_vec();
        let cited = self.state.shared_findings.iter_mut().filter(|shared| shared.reply == new_id);
        cited.for_each(|shared| shared.reply = posted.reply.id);
        let (now, replaced) = (self.now, posted.reply.message.asked());
        let conversation = self.conversation();
        conversation.last_interaction = before.last_interaction;
        if conversation.stage() == Stage::Asking {
            conversation.asked_fields.retain(|it| asked.contains(it) || !replaced.contains(it));
            if matches!(before.stage(), Stage::Asking | Stage::Lapsed) {
                conversation.enter(before.stage(), now);
                self.state.wait = wait;
            }
        }
        reason
    }

    /// A new reply to the speaker.
    pub fn reply(&self, message: Message, proposal: Option<&Proposal>) -> Reply {
        let case = self.case;
        let mut reply = Reply::new(self.state.sequence, case.who.clone(), message);
        let is_pointer = |it: &Proposal| matches!(it.step, ReplyStep::Duplicate | ReplyStep::Fixed);
        reply.notices.has_duplicate = proposal.is_some_and(is_pointer);
        if let Some(by_model) = &self.reading.by_model {
            reply.inquiry.translations.clone_from(&by_model.translations);
            if reply.message.is_hand_over() {
                reply.inquiry.summary.clone_from(&by_model.summary);
            }
        }
        if let Some(wording) = proposal.and_then(|proposal| proposal.wording.clone()) {
            (reply.is_tailored, reply.saved_reply) = (true, wording.saved_reply);
            reply.inquiry = Inquiry {
                questions: wording.questions,
                diagnostics: wording.own_questions,
                remark: wording.remark,
                ..reply.inquiry
            };
        }
        if reply.is_tailored || reply.inquiry.summary.is_some() {
            reply.inquiry.through = case.through;
            reply.inquiry.digest = case.thread.words_digest(&case.who, case.through);
        }
        reply
    }

    pub fn send(&mut self, reply: Reply) {
        self.follow_from(&reply);
        self.comment = Some(reply);
    }

    /// Moves the conversation to where `reply` leaves it.
    pub fn follow_from(&mut self, reply: &Reply) {
        self.needs_triage |= matches!(reply.message, Message::Escalation { .. });
        if reply.message.is_aside() {
            return;
        }
        if let Some(stage) = reply.message.stage() {
            self.enter(stage);
        }
        let (now, rounds) = (self.now, self.case.rounds());
        let conversation = self.conversation();
        (conversation.last_interaction, conversation.round_limit) = (now, Some(rounds));
        if let Message::Questions { round, fields, .. } = &reply.message {
            conversation.asked_fields.retain(|field| !fields.contains(field));
            conversation.asked_fields.extend(fields);
            conversation.loop_count = *round;
        }
        if self.case.is_author() && self.stage() == Stage::Asking {
            self.state.wait = Wait::starting(now);
        }
    }

    /// Adds `findings` to the state, as brought up by the comment `reply`. A new answer replaces
    /// the old, and what people have disputed stays out.
    pub fn share(&mut self, mut findings: Vec<ResearchFinding>, reply: u64) {
        let state = &mut self.state;
        findings.retain(|it| !matches!(it, ResearchFinding::Issue { number, .. } if state.disputed.contains(number)));
        if findings.iter().any(ResearchFinding::is_answer) {
            state.shared_findings.retain(|old| !old.finding.is_answer());
        }
        state.share(findings, &self.case.who, reply);
    }

    /// Enters what we now think of the issue.
    pub fn assess(&mut self) {
        let (case, reading) = (self.case, self.reading);
        if self.state.is_confidential_with(&self.state.issue_author) {
            (self.state.category, self.state.shared_findings) = (None, Vec::new());
        } else if !self.is_confidential()
            && (self.classifies || !self.state.user_conversations.is_empty())
        {
            let (checklist, pooled) = (reading.report_checklist(case), reading.pooled(case));
            self.state.category = Some(reading.kind.category);
            self.state.is_actionable =
                !self.is_author_awaited() && checklist.is_actionable(&pooled);
            self.state.completeness_score = checklist.completeness(&pooled);
        }
    }
}
