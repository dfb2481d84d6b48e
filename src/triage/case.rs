//! Everything that one turn knows: whose turn it is, what they have told us, and what is missing.

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::answers;
use super::cause::{Cause, Circumstances};
use super::contribution::{self, Contribution, FieldValues, Participant, Statement};
use super::corrections::{Corrections, Heard};
use super::inquiry::ReplyNotes;
use super::overheard::{self, MaintainersWord};
use super::policy::Policy;
use super::quote::Quote;
use super::stage::Stage;
use super::state::{Conversation, State};
use super::subject::{prepare, reads_through, subject};
use super::thread::{BotComment, Thread};
use super::witnesses;
use crate::ids::{CommentId, Login};
use crate::repository::CodeOwners;
use crate::repository::taxonomy::{Category, Checklist, Field, Kind, Known, Severity, Standing};
use crate::research::ResearchFinding;
use crate::rules::{self, Classification, Context, Declared, Intent, IssueReading, Nature};

/// A brief merges the author's words with those of this many others.
const MAX_OTHER_PARTICIPANTS: usize = 9;

/// What the Triage agent found, less whatever we could not back.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Assessment {
    pub category: Option<Category>,
    pub severity: Option<(Severity, Quote)>,
    pub quotes: Vec<(Field, Quote)>,
    pub replies: ReplyNotes,
}

#[derive(Clone)]
pub struct Case<'a> {
    pub thread: &'a Thread,
    pub policy: Policy<'a>,
    pub cause: Cause,
    /// As the turn found it, apart from what corrections and the agents change.
    pub state: State,
    pub who: Login,
    /// As the turn found it, apart from what corrections and the agents change.
    pub conversation: Conversation,
    /// The last of their comments that this turn reads.
    pub through: CommentId,
    /// Those among the people on the thread whom we know to be maintainers.
    pub maintainers: &'a [Login],
    /// Whether a maintainer who is no participant has joined since we last obeyed one.
    pub has_maintainer: bool,
    pub maintainers_word: MaintainersWord,
    pub corrections: Corrections,
    /// What the author has just said to whoever was waiting for them, if it is an answer.
    pub awaited_answer: Option<Intent>,
    /// The rules' view of the issue.
    pub classification: Classification,
    pub category: Category,
    /// For the person whose turn it is.
    pub checklist: Checklist,
    pub contribution: Contribution,
    pub values: FieldValues,
    /// Bystanders' comments that supply what the author did not.
    pub witnesses: Vec<Participant>,
    /// What research found in this turn.
    pub findings: Vec<ResearchFinding>,
    /// Read only for a turn that would call them.
    pub code_owners: CodeOwners,
    reading: IssueReading<'a>,
    issue: Statement,
    issues_checklist: Checklist,
    /// What everyone together has supplied.
    pooled: Known,
    /// The other participants, each read when first needed.
    others: RefCell<BTreeMap<Login, Participant>>,
}

impl<'a> Case<'a> {
    pub fn open(
        thread: &'a Thread,
        policy: Policy<'a>,
        cause: Cause,
        known: &'a Circumstances,
    ) -> Self {
        let issue = &thread.issue;
        let mut state = thread.state.clone().unwrap_or_default();
        state.is_by_maintainer |=
            !issue.is_filed && (issue.is_by_member || known.maintainers.contains(&issue.author));
        let who = subject(&cause, thread, &state);
        let mut conversation = state.conversation(&who).cloned().unwrap_or_default();
        let through = reads_through(&cause, thread, &who, &conversation);
        prepare(&cause, thread, &who, &mut state, &mut conversation);

        let reading = read_issue(thread, &state, policy);
        let classification = reading.classification.clone();
        let first = match policy.settled_kind(&classification) {
            Some(kind) if kind != classification.category.kind() => kind.category(),
            _ => classification.category,
        };
        let category = policy.config.enabled(state.category.unwrap_or(first));
        let (issues_checklist, checklist) =
            checklists(policy, &reading, category, who == issue.author);
        let statement = contribution::of_issue(issue, &reading, category);
        let context = context(thread, category);
        let has_maintainer = !policy.config.keep_asking_after_maintainer
            && overheard::bystanders(thread, &state).any(|one| known.maintainers.contains(one));
        let mut case = Self {
            contribution: Contribution::read(
                thread,
                &who,
                &conversation,
                through,
                (&statement, &context),
            ),
            maintainers_word: MaintainersWord::read(thread, &state, policy.config, known),
            awaited_answer: known.awaited.and_then(|it| overheard::answer(thread, it)),
            maintainers: &known.maintainers,
            corrections: Corrections::default(),
            values: FieldValues::new(),
            witnesses: Vec::new(),
            findings: Vec::new(),
            code_owners: CodeOwners::default(),
            issue: statement,
            pooled: Known::new(),
            others: RefCell::default(),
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
            checklist,
            issues_checklist,
            reading,
        };
        case.take_corrections();
        case.accept(Assessment::default());
        case
    }

    /// Takes in what the Triage agent found. On the kind, a maintainer's word comes first, then
    /// the author's, then what the repository declares or has taught us.
    pub fn accept(&mut self, assessment: Assessment) {
        let settled = self.policy.settled_kind(&self.classification);
        let judged = assessment.category.filter(|it| settled.is_none_or(|kind| kind == it.kind()));
        let told = self.contribution.correction().or(judged).filter(|_| self.is_author());
        let category = self.state.ruling.category.or(told);
        let category = category.map(|category| self.policy.config.enabled(category));
        if let Some(category) = category.filter(|new| *new != self.category) {
            self.category = category;
            (self.issues_checklist, self.checklist) =
                checklists(self.policy, &self.reading, category, self.is_author());
            self.issue = contribution::of_issue(&self.thread.issue, &self.reading, category);
            self.others.take();
            self.contribution = self.read(&self.who, &self.conversation, self.through);
        }
        let packet = &mut self.conversation.case_packet;
        packet.quotes.retain(|_, quote| self.contribution.resolve(quote).is_some());
        packet.quotes.extend(assessment.quotes);
        packet.severity = assessment.severity.or(packet.severity.take());
        packet.replies.extend(assessment.replies);
        self.values = answers::apply(&mut self.contribution, packet);
        self.pool();
    }

    fn take_corrections(&mut self) {
        let fresh: Vec<_> = self.fresh().collect();
        let heard = Heard {
            thread: self.thread,
            policy: self.policy,
            cause: &self.cause,
            who: &self.who,
            fresh: &fresh,
            maintainers: &self.maintainers_word,
            is_flagged: self.is_flagged(),
        };
        let mut state = self.state.clone();
        let corrections = heard.apply(&mut state, self.category, || self.severity().0);
        if let Some(mine) = state.conversation(&self.who) {
            self.conversation.state = mine.state;
            self.conversation.finalized_at = mine.finalized_at;
        }
        (self.state, self.corrections) = (state, corrections);
    }

    /// Works out what the thread as a whole supplies.
    fn pool(&mut self) {
        let (thread, author) = (self.thread, &self.thread.issue.author);
        let asked = thread.questions_to(author).next().unwrap_or_default().to_vec();
        let context = Context { asked, ..context(thread, self.category) };
        self.witnesses = witnesses::recall(thread, &self.state, &context);
        self.pooled = self.supplied();
        let is_open = self.conversation_of(author).is_none_or(|one| !one.is_finalized());
        if is_open && !self.is_report_complete() {
            let news = self.fresh().filter(|_| self.is_author());
            let missing = self.issues_checklist.missing(&self.pooled);
            let found =
                witnesses::find((thread, &self.state), self.maintainers, news, &context, missing);
            self.witnesses.extend(found);
            self.pooled = self.supplied();
        }
    }

    /// Nobody's "I don't know" counts but the author's.
    fn supplied(&self) -> Known {
        let mut known = Known::new();
        for Participant { contribution, values } in self.sources(&self.who) {
            let is_author = contribution.who == self.thread.issue.author;
            for (field, entry) in values {
                if is_author || entry.standing > Standing::Unknown {
                    let best = known.entry(field).or_insert(entry.standing);
                    *best = entry.standing.max(*best);
                }
            }
        }
        known
    }

    pub fn is_author(&self) -> bool {
        self.who == self.thread.issue.author
    }

    /// Whether we have had a conversation with them before this turn.
    pub fn is_participant(&self) -> bool {
        self.state.conversation(&self.who).is_some()
    }

    /// Whether the issue is open, or this turn reopens it.
    pub fn is_open(&self) -> bool {
        !self.thread.issue.is_closed || self.reopens()
    }

    /// Whether the author has answered after we closed the issue for want of an answer.
    pub fn reopens(&self) -> bool {
        self.thread.issue.is_closed
            && self.state.wait.has_closed
            && self.awaited_answer.is_some_and(|intent| intent != Intent::Solved)
    }

    pub fn nature(&self) -> Nature {
        match self.reading.nature {
            Nature::Spam if self.state.is_by_maintainer => Nature::Report,
            nature => nature,
        }
    }

    /// The existing labels that the answers in the issue's form name.
    pub fn form_labels(&self) -> Vec<String> {
        self.reading.form_labels(self.policy.labels)
    }

    /// What we need not ask them for. Someone who joins is asked about their own case, and the
    /// author for nothing that the thread has.
    pub fn known(&self) -> Known {
        if self.is_author() { self.pooled.clone() } else { contribution::known(&self.values) }
    }

    pub fn is_actionable(&self) -> bool {
        self.checklist.is_actionable(&self.known())
    }

    /// Whether a maintainer can start on what everyone together has said.
    pub fn is_report_complete(&self) -> bool {
        self.issues_checklist.is_actionable(&self.pooled)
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

    /// Our last comment in the conversation with them. Notices and help are no part of it.
    pub fn last_reply(&self) -> Option<&'a BotComment> {
        let mut replies = self.thread.replies.iter();
        replies.rfind(|posted| posted.reply.to == self.who && !posted.reply.message.is_aside())
    }

    /// Whether the issue, or what they wrote on it, seems to report a vulnerability.
    pub fn is_security(&self) -> bool {
        self.is_confidential() || self.is_flagged()
    }

    /// Whether what they wrote should not be discussed in public.
    pub fn is_sensitive(&self) -> bool {
        !self.thread.issue.is_private && self.is_security()
    }

    /// Whether we have already stopped talking to them, or to the author, about a vulnerability.
    pub fn is_confidential(&self) -> bool {
        let people = [&self.who, &self.thread.issue.author].into_iter();
        people
            .filter_map(|who| self.conversation_of(who))
            .any(|it| it.stage() == Stage::Confidential)
    }

    fn is_flagged(&self) -> bool {
        let is_cleared = |one: &Statement| {
            self.state.ruling.cleared_through.is_some_and(|last| one.comment <= Some(last))
        };
        let mut statements = self.contribution.statements.iter().chain([&self.issue]);
        statements.any(|one| one.is_vulnerability && !is_cleared(one))
    }

    /// The severity and its grounds: a maintainer's word, the author's words if a model judged it,
    /// or the rules' reason.
    pub fn severity(&self) -> (Severity, String) {
        if let Some(severity) = self.state.ruling.severity {
            return (severity, "a maintainer says so".to_owned());
        }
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

    /// Only a fault has a severity worth acting on.
    pub fn severity_of_fault(&self) -> Option<Severity> {
        (self.category.kind() == Kind::Bug || self.state.ruling.severity.is_some())
            .then(|| self.severity().0)
    }

    /// Everyone whose words a comment to `to` sums up: the author, the participants, the witnesses.
    pub fn sources(&self, to: &Login) -> Vec<Participant> {
        let author = &self.thread.issue.author;
        let others = (self.state.user_conversations.iter())
            .filter(|(_, one)| !one.is_stopped() && one.stage() != Stage::Confidential)
            .map(|(who, _)| who)
            .filter(|who| *who != author && *who != to)
            .take(MAX_OTHER_PARTICIPANTS);
        let people = [author].into_iter().chain(Some(to).filter(|to| *to != author)).chain(others);
        let mut sources: Vec<_> = people.map(|who| self.participant(who)).collect();
        let witnesses = self.witnesses.iter().filter(|witness| {
            let who = &witness.contribution.who;
            who != to && self.state.conversation(who).is_none()
        });
        sources.extend(witnesses.cloned());
        sources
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
            let mut contribution = self.read(who, &conversation, conversation.last_handled_comment);
            Participant {
                values: answers::apply(&mut contribution, &conversation.case_packet),
                contribution,
            }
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
        let context = context(self.thread, self.category);
        Contribution::read(self.thread, who, conversation, through, (&self.issue, &context))
    }
}

/// The issue's checklist, and that of the person whose turn it is.
fn checklists(
    policy: Policy,
    reading: &IssueReading,
    category: Category,
    is_author: bool,
) -> (Checklist, Checklist) {
    let issues = policy.checklist(reading, category);
    let theirs =
        if is_author { issues.clone() } else { policy.joiners_checklist(reading, category) };
    (issues, theirs)
}

/// What the rules need to know to read any comment on the issue.
fn context(thread: &Thread, category: Category) -> Context {
    Context { category, bot: thread.bot.to_string(), ..Context::after(&[]) }
}

/// Our own labels and type would only confirm what we thought before.
fn read_issue<'a>(thread: &'a Thread, state: &State, policy: Policy) -> IssueReading<'a> {
    let issue = &thread.issue;
    let is_theirs = |name: &&String| !state.labels.is_ours(name);
    let labels: Vec<_> = issue.labels.iter().filter(is_theirs).cloned().collect();
    let issue_type = issue.issue_type.as_ref().filter(is_theirs).map(String::as_str);
    let declared = Declared { labels: &labels, issue_type };
    rules::read_declared_issue(&issue.title, &issue.body, declared, policy.templates)
}
