//! What has been said on the issue, and which step would help. The rules read each text once; a
//! model may then amend what they found and propose a step of its own. The transition sees only
//! the result, and does not care whose it is.

mod kind;
mod others;
mod participant;
mod proposal;
mod statement;
mod step;
pub mod worth;

use std::collections::BTreeMap;

pub use self::others::{OtherComment, is_for_us};
pub use self::participant::{FieldValue, Participant};
pub use self::proposal::{Proposal, Wording, question_texts};
pub use self::statement::{Round, Statement};
use super::case::{AuthorsMove, Case};
use super::conversation::CasePacket;
use crate::ids::{CommentId, Login};
use crate::repository::CodeOwners;
use crate::repository::config::ReplyStep;
use crate::repository::taxonomy::{Category, Checklist, Known, Standing};
use crate::research::{ResearchFinding, marks_vulnerability};
use crate::rules::{self, Declared, Intent, IssueReading, Nature};

/// A brief merges the author's words with those of this many others.
const MAX_OTHER_PARTICIPANTS: usize = 9;

pub struct Reading<'a> {
    /// The rules' view of the issue alone.
    pub issue: IssueReading<'a>,
    /// The person whose turn it is.
    pub speaker: Participant,
    /// The author, if that is someone else, then the other participants and the bystanders who
    /// supply what the author did not.
    pub others: Vec<Participant>,
    /// What everyone but the author has written since the last turn.
    pub unheard: Vec<OtherComment<'a>>,
    /// What the author has just said to whoever was waiting for them.
    pub authors_reply: Option<Intent>,
    pub nature: Nature,
    pub kind: KindReading,
    /// For the speaker.
    pub checklist: Checklist,
    /// What research found and the rules would show.
    pub findings: Vec<ResearchFinding>,
    /// Absent where no model has read the issue in this turn.
    pub by_model: Option<ModelReading>,
    /// Read only for a turn that may call them.
    pub code_owners: CodeOwners,
    /// The steps of which maintainers take back too many comments.
    pub distrusted: Vec<ReplyStep>,
}

/// An issue's category, and what it rests on.
#[derive(Debug, Clone, PartialEq)]
pub struct KindReading {
    pub category: Category,
    /// A guess is no label.
    pub is_sure: bool,
    /// People or the repository have named the kind, so no model can overrule it.
    pub is_settled: bool,
    pub reason: String,
}

/// What a model has said, less whatever the guards or the critic refused.
#[derive(Debug, Clone, Default)]
pub struct ModelReading {
    pub nature: Nature,
    pub category: Option<Category>,
    pub labels: Vec<String>,
    /// Where it found fields, answers and harm in the speaker's text.
    pub notes: CasePacket,
    /// The notes hold a vulnerability on which the critic could not be heard.
    pub is_vulnerability_unjudged: bool,
    pub disputes_match: bool,
    /// The head of a brief, and whether that is a translation.
    pub summary: Option<(String, bool)>,
    /// Our fixed sentences in the speaker's language, by their names.
    pub translations: BTreeMap<String, String>,
    pub proposal: Option<Proposal>,
}

impl<'a> Reading<'a> {
    pub fn by_rules(case: &Case<'a>) -> Self {
        let (thread, author) = (case.thread, &case.thread.issue.author);
        let issue = read_issue(case);
        let read = |who: &Login, conversation, through| {
            let opening = (who == author).then(|| Statement::of_issue(&thread.issue, &issue));
            Participant::read(thread, who, conversation, through, opening)
        };
        let mut speaker = read(&case.who, &case.conversation, case.through);
        if case.is_edit() {
            speaker.notes.fields.clear();
            speaker.settle();
        }
        let joined = case.state.user_conversations.iter().filter(|(who, one)| {
            ![author, &case.who].contains(who) && !one.is_stopped() && !one.is_confidential()
        });
        let authors = case.state.conversation(author).cloned().unwrap_or_default();
        let people = (!case.is_author()).then_some((author, &authors)).into_iter();
        let people = people.chain(joined.take(MAX_OTHER_PARTICIPANTS));
        let others = people.map(|(who, one)| read(who, one, one.last_handled_comment)).collect();
        let authors_reply = case.lookups.authors_move.and_then(|done| match done {
            AuthorsMove::Addition => Some(Intent::Information),
            AuthorsMove::Comment(id) => Some(others::read(thread, thread.comment(id)?).intent),
        });
        let mut reading = Self {
            nature: issue.nature,
            kind: KindReading {
                category: Category::BugReport,
                is_sure: false,
                is_settled: false,
                reason: String::new(),
            },
            checklist: Checklist { items: Vec::new() },
            unheard: others::unheard(case),
            issue,
            speaker,
            others,
            authors_reply,
            findings: Vec::new(),
            by_model: None,
            code_owners: CodeOwners::default(),
            distrusted: Vec::new(),
        };
        reading.settle(case);
        let is_open = !case.state.conversation(author).is_some_and(|one| one.is_finalized());
        let missing = if is_open {
            reading.report_checklist(case).missing(&reading.pooled(case))
        } else {
            Vec::new()
        };
        reading.others.extend(others::suppliers(case, &reading.unheard, missing));
        reading
    }

    /// Adds what the rules find in the text of a file that the speaker attached.
    pub fn add_attachment(&mut self, url: &str, text: &str) {
        let has_it = |one: &&mut Statement| one.attachments.iter().any(|it| it.url == url);
        let Some(statement) = self.speaker.statements.iter_mut().find(has_it) else { return };
        statement.attachments.retain(|attachment| attachment.url != url);
        statement.facts.add_attached(text);
        self.speaker.settle();
    }

    pub fn adopt(&mut self, case: &Case, by_model: ModelReading) {
        self.speaker.add_notes(by_model.notes.clone());
        if case.is_author() && self.nature == Nature::Report {
            self.nature = by_model.nature;
        }
        if let Some(AuthorsMove::Comment(id)) = case.lookups.authors_move {
            self.authors_reply =
                self.speaker.statement(Some(id)).map(|it| it.intent).or(self.authors_reply);
        }
        self.by_model = Some(by_model);
        self.settle(case);
    }

    fn settle(&mut self, case: &Case) {
        if self.nature == Nature::Spam && case.is_by_maintainer() {
            self.nature = Nature::Report;
        }
        self.kind = self.weigh_kind(case);
        self.kind.category = case.policy.config.enabled(self.kind.category);
        self.checklist = case.policy.checklist(&self.issue, self.kind.category, case.is_author());
    }

    /// Whether the issue, or what the speaker wrote on it, reports a vulnerability. Texts up to the
    /// comment `cleared_through` have been declared harmless.
    pub fn is_vulnerability(&self, case: &Case, cleared_through: Option<CommentId>) -> bool {
        let stands = |comment| cleared_through.is_none_or(|last| comment > Some(last));
        let by_rules = self.speaker.statements.iter().filter(|one| one.is_vulnerability);
        let by_model =
            self.speaker.notes.vulnerability.iter().filter(|it| self.speaker.resolve(it).is_some());
        let mut flagged = by_rules.map(|one| one.comment).chain(by_model.map(|it| it.comment));
        flagged.any(stands)
            || (self.issue.is_vulnerability && stands(None))
            || is_labeled_security(case)
    }

    pub fn author(&self, case: &Case) -> &Participant {
        self.others.first().filter(|it| it.who == case.thread.issue.author).unwrap_or(&self.speaker)
    }

    /// Everyone whose words a brief sums up, the author first.
    pub fn everyone(&self, case: &Case) -> Vec<&Participant> {
        let mut everyone: Vec<_> = [&self.speaker].into_iter().chain(&self.others).collect();
        everyone.sort_by_key(|one| one.who != case.thread.issue.author);
        everyone
    }

    /// The speaker's comments that no turn has read before.
    pub fn news<'s>(&'s self, case: &'s Case) -> impl DoubleEndedIterator<Item = &'s Statement> {
        self.speaker.statements.iter().filter(|statement| case.is_new(statement.comment))
    }

    /// What everyone together has supplied. Nobody's "I don't know" counts but the author's.
    pub fn pooled(&self, case: &Case) -> Known {
        let mut known = self.author(case).known();
        let values = self.everyone(case).into_iter().flat_map(|one| &one.values);
        for (field, entry) in values.filter(|(_, entry)| entry.standing > Standing::Unknown) {
            let best = known.entry(*field).or_insert(entry.standing);
            *best = entry.standing.max(*best);
        }
        known
    }

    /// What we need not ask the speaker for. Someone who joins is asked about their own case, and
    /// the author for nothing that the thread has.
    pub fn known(&self, case: &Case) -> Known {
        if case.is_author() { self.pooled(case) } else { self.speaker.known() }
    }

    /// The issue's body and the speaker's comments.
    pub fn search_text(&self) -> String {
        let comments = self.speaker.for_model().filter(|statement| statement.comment.is_some());
        let texts =
            [self.issue.own_text.as_str()].into_iter().chain(comments.map(|it| it.text.as_str()));
        texts.collect::<Vec<_>>().join("\n\n")
    }

    pub fn has_models_step(&self) -> bool {
        self.by_model.as_ref().is_some_and(|reading| reading.proposal.is_some())
    }

    pub fn report_checklist(&self, case: &Case) -> Checklist {
        case.policy.checklist(&self.issue, self.kind.category, true)
    }

    /// Whether a maintainer can start on what the speaker has said.
    pub fn is_actionable(&self, case: &Case) -> bool {
        let known = self.known(case);
        match self.by_model.as_ref().and_then(|reading| reading.proposal.as_ref()) {
            Some(proposal) if proposal.is_sure => {
                proposal.step != ReplyStep::Ask && self.checklist.declared_gaps(&known).is_empty()
            }
            _ => self.checklist.is_actionable(&known),
        }
    }
}

/// Whether a label on the issue says that it concerns security.
pub fn is_labeled_security(case: &Case) -> bool {
    case.thread.issue.labels.iter().any(|label| marks_vulnerability(label))
}

/// Our own labels and type would only confirm what we thought before.
fn read_issue<'a>(case: &Case<'a>) -> IssueReading<'a> {
    let issue = &case.thread.issue;
    let is_theirs = |name: &&String| !case.state.labels.is_ours(name);
    let labels: Vec<_> = issue.labels.iter().filter(is_theirs).cloned().collect();
    let issue_type = issue.issue_type.as_ref().filter(is_theirs).map(String::as_str);
    let declared = Declared { labels: &labels, issue_type };
    rules::read_declared_issue(&issue.title, &issue.body, declared, case.policy.templates)
}
