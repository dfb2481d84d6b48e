//! Everything that one turn knows: whose turn it is, what they have told us, and what is missing.

use super::contribution::{self, Contribution, FieldValues, Statement};
use std::cell::RefCell;
use std::collections::BTreeMap;

use super::cause::{Cause, MaintainerCommand};
use super::quote::Quote;
use super::state::{CasePacket, Conversation, State};
use super::thread::Thread;
use crate::ids::{CommentId, Login};
use crate::repository::CodeOwners;
use crate::repository::config::Config;
use crate::repository::taxonomy::{Category, Checklist, Field, Known, Severity};
use crate::research::ResearchFinding;
use crate::rules::{self, Classification, IssueReading, Templates};

/// A brief merges the author's words with those of this many others.
const MAX_OTHER_PARTICIPANTS: usize = 9;

/// What the repository has told us about itself.
#[derive(Clone, Copy)]
pub struct Policy<'a> {
    pub config: &'a Config,
    pub templates: &'a Templates,
    pub labels: &'a [String],
    pub code_owners: &'a CodeOwners,
}

impl Policy<'_> {
    fn checklist(self, category: Category, issue: &Classification) -> Checklist {
        rules::checklist(category, issue.tells_of_trouble, self.config, self.templates)
    }
}

/// What the Triage agent found, less whatever we could not back.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Assessment {
    pub category: Option<Category>,
    pub severity: Option<(Severity, Quote)>,
    pub quotes: Vec<(Field, Quote)>,
}

/// A participant's words together with what they amount to.
#[derive(Debug, Clone)]
pub struct Participant {
    pub contribution: Contribution,
    pub values: FieldValues,
}

#[derive(Clone)]
pub struct Case<'a> {
    pub thread: &'a Thread,
    pub policy: Policy<'a>,
    pub cause: Cause,
    /// As the turn found it, apart from what the agents add.
    pub state: State,
    pub who: Login,
    /// As the turn found it, apart from what the agents add.
    pub conversation: Conversation,
    /// The last of their comments that this turn reads.
    pub through: CommentId,
    pub has_maintainer: bool,
    /// The rules' view of the issue.
    pub classification: Classification,
    pub category: Category,
    pub checklist: Checklist,
    pub contribution: Contribution,
    pub values: FieldValues,
    /// What research found in this turn.
    pub findings: Vec<ResearchFinding>,
    reading: IssueReading<'a>,
    issue: Statement,
    /// The other participants, each read when first needed.
    others: RefCell<BTreeMap<Login, Participant>>,
}

impl<'a> Case<'a> {
    pub fn open(
        thread: &'a Thread,
        policy: Policy<'a>,
        cause: Cause,
        has_maintainer: bool,
    ) -> Self {
        let mut state = thread.state.clone().unwrap_or_default();
        let who = subject(&cause, thread, &state);
        let mut conversation = state.conversation(&who).cloned().unwrap_or_default();
        let handled = conversation.last_handled_comment;
        let through = match &cause {
            Cause::Stop { through, .. } => *through,
            Cause::Edit { .. } | Cause::RepliesDeleted(_) | Cause::Timeout => handled,
            Cause::Command { .. } if conversation.is_stopped() => handled,
            Cause::Command { order: MaintainerCommand::LoopAgain, .. }
                if !conversation.stage().is_final() =>
            {
                handled
            }
            _ => thread.comments_by(&who).last().map_or(handled, |last| last.id.max(handled)),
        };
        prepare(&cause, thread, &who, &mut state, &mut conversation);

        let issue = &thread.issue;
        let reading = rules::read_labelled_issue(
            &issue.title,
            &issue.body,
            &own_labels(thread, &state),
            policy.templates,
        );
        let classification = reading.classification.clone();
        let category = policy.config.enabled(state.category.unwrap_or(classification.category));
        let issue = contribution::of_issue(issue, &reading, category);
        let contribution =
            Contribution::read(thread, &who, &conversation, through, (&issue, category));
        let mut case = Self {
            checklist: policy.checklist(category, &classification),
            values: FieldValues::new(),
            findings: Vec::new(),
            thread,
            policy,
            cause,
            state,
            who,
            conversation,
            through,
            has_maintainer,
            classification,
            category,
            contribution,
            reading,
            issue,
            others: RefCell::default(),
        };
        case.accept(Assessment::default());
        case
    }

    /// Takes in what the Triage agent found. The author's own word on the category comes first.
    pub fn accept(&mut self, assessment: Assessment) {
        let category = self.contribution.correction().or(assessment.category);
        let category = category.map(|category| self.policy.config.enabled(category));
        if let Some(category) = category.filter(|new| self.is_author() && *new != self.category) {
            self.category = category;
            self.checklist = self.policy.checklist(category, &self.classification);
            self.issue = contribution::of_issue(&self.thread.issue, &self.reading, category);
            self.others.take();
            self.contribution = self.read(&self.who, &self.conversation, self.through);
        }
        let packet = &mut self.conversation.case_packet;
        packet.quotes.retain(|_, quote| self.contribution.resolve(quote).is_some());
        packet.quotes.extend(assessment.quotes);
        packet.severity = assessment.severity.or(packet.severity.take());
        self.values = self.contribution.values(packet);
    }

    pub fn is_author(&self) -> bool {
        self.who == self.thread.issue.author
    }

    pub fn known(&self) -> Known {
        contribution::known(&self.values)
    }

    pub fn is_actionable(&self) -> bool {
        self.checklist.is_actionable(&self.known())
    }

    pub fn completeness(&self) -> u8 {
        self.checklist.completeness(&self.known())
    }

    pub fn missing(&self) -> Vec<Field> {
        self.checklist.missing(&self.known())
    }

    /// How many rounds of questions this participant may have.
    pub fn rounds(&self) -> u8 {
        self.policy.config.limits.rounds.saturating_add(self.conversation.extra_rounds)
    }

    pub fn is_fresh(&self, comment: Option<CommentId>) -> bool {
        comment.is_some_and(|id| id > self.conversation.last_handled_comment)
    }

    /// The comments that no turn has read before.
    pub fn fresh(&self) -> impl DoubleEndedIterator<Item = &Statement> {
        self.contribution.statements.iter().filter(|statement| self.is_fresh(statement.comment))
    }

    /// Whether the issue, or what they wrote on it, seems to report a vulnerability.
    pub fn is_security(&self) -> bool {
        let mut statements = self.contribution.statements.iter();
        self.issue.is_vulnerability || statements.any(|one| one.is_vulnerability)
    }

    /// Whether what they wrote should not be discussed in public.
    pub fn is_sensitive(&self) -> bool {
        !self.thread.issue.is_private && self.is_security()
    }

    /// The severity and its grounds: the author's words if a model judged it, else the rules' reason.
    pub fn severity(&self) -> (Severity, String) {
        let author = &self.thread.issue.author;
        let contribution = self.participant(author).contribution;
        let judged = self.conversation_of(author).and_then(|conversation| {
            let (severity, quote) = conversation.case_packet.severity.as_ref()?;
            Some((*severity, format!("\"{}\"", contribution.resolve(quote)?)))
        });
        judged.unwrap_or_else(|| {
            let harms = contribution.statements.iter().filter_map(|statement| statement.harm);
            let (severity, reason) = rules::severity(self.category, harms);
            (severity, reason.to_owned())
        })
    }

    /// Those whose words a comment to `to` sums up, the author first.
    pub fn participants(&self, to: &Login) -> Vec<Participant> {
        let author = &self.thread.issue.author;
        let others = (self.state.user_conversations.iter())
            .filter(|(who, one)| !one.is_stopped() && *who != author && *who != to)
            .map(|(who, _)| who)
            .take(MAX_OTHER_PARTICIPANTS);
        let people = [author].into_iter().chain(Some(to).filter(|to| *to != author)).chain(others);
        people.map(|who| self.participant(who)).collect()
    }

    pub fn participant(&self, who: &Login) -> Participant {
        if *who == self.who {
            return Participant {
                contribution: self.contribution.clone(),
                values: self.values.clone(),
            };
        }
        let read = |who: &Login| {
            let conversation = self.conversation_of(who).cloned().unwrap_or_default();
            let contribution = self.read(who, &conversation, conversation.last_handled_comment);
            Participant { values: contribution.values(&conversation.case_packet), contribution }
        };
        let mut others = self.others.borrow_mut();
        others.entry(who.clone()).or_insert_with(|| read(who)).clone()
    }

    pub fn conversation_of(&self, who: &Login) -> Option<&Conversation> {
        if *who == self.who { Some(&self.conversation) } else { self.state.conversation(who) }
    }

    /// The issue in the author's own words.
    pub fn issue_text(&self) -> &str {
        &self.issue.text
    }

    /// What research may search for: the issue, and this participant's comments.
    pub fn search_text(&self) -> String {
        let body = self.issue.text.get(self.thread.issue.title.len()..).unwrap_or_default();
        let comments = self.contribution.for_model().filter(|one| one.comment.is_some());
        let texts = [body.trim_start()].into_iter().chain(comments.map(|one| one.text.as_str()));
        texts.collect::<Vec<_>>().join("\n\n")
    }

    fn read(&self, who: &Login, conversation: &Conversation, through: CommentId) -> Contribution {
        Contribution::read(self.thread, who, conversation, through, (&self.issue, self.category))
    }
}

/// Whose turn it is.
fn subject(cause: &Cause, thread: &Thread, state: &State) -> Login {
    let author = &thread.issue.author;
    match cause {
        Cause::Comment { who, .. } | Cause::Stop { who, .. } | Cause::Edit { who, .. } => who,
        Cause::Command { order: MaintainerCommand::LoopAgain, .. }
            if state.conversation(author).is_some_and(|one| one.is_stopped()) =>
        {
            let willing = state.user_conversations.iter().filter(|(_, one)| !one.is_stopped());
            willing.max_by_key(|(_, one)| one.last_interaction).map_or(author, |(who, _)| who)
        }
        _ => author,
    }
    .clone()
}

/// Drops the parts of the state that the cause of the turn makes out of date.
fn prepare(
    cause: &Cause,
    thread: &Thread,
    who: &Login,
    state: &mut State,
    mine: &mut Conversation,
) {
    let is_author = *who == thread.issue.author;
    let is_new = state.conversation(who).is_none();
    match cause {
        Cause::Start { is_reopened: true } => {
            let case_packet = std::mem::take(&mut mine.case_packet);
            let last_handled_comment = mine.last_handled_comment;
            *mine = Conversation { case_packet, last_handled_comment, ..Conversation::default() };
        }
        Cause::Comment { diagnose: Some(id), .. } | Cause::Stop { through: id, .. }
            if is_new && !is_author =>
        {
            mine.joined_with = *id;
        }
        Cause::Edit { .. } => {
            mine.case_packet = CasePacket { fields: [].into(), ..mine.case_packet.clone() };
            // A file may have been named by a stack trace that is gone now.
            state.shared_findings.retain(|shared| {
                shared.discovered_by != *who
                    || !matches!(shared.finding, ResearchFinding::File { .. })
            });
            if is_author && (state.issue_digest.is_none() || thread.is_issue_edited()) {
                state.category = None;
            }
        }
        _ => {}
    }
}

/// The labels that people gave the issue. Ours would only confirm what we thought before.
fn own_labels(thread: &Thread, state: &State) -> Vec<String> {
    thread.issue.labels.iter().filter(|label| !state.labels.ours.contains(label)).cloned().collect()
}
