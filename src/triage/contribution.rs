//! What one participant has told us. It is read afresh from their text on every turn, so an edit
//! or a deletion takes its facts with it.

use std::collections::BTreeMap;

use super::inquiry::Inquiry;
use super::quote::Quote;
use super::state::{CasePacket, Conversation, Message};
use super::thread::{Thread, ThreadComment, ThreadIssue};
use crate::ids::{CommentId, Login};
use crate::repository::taxonomy::{Category, Field, Known, Standing};
use crate::rules::{
    self, Attachment, Context, Endorsement, Fact, Facts, Harm, Intent, IssueReading, Noise,
    SeverityClaim,
};
use crate::text::commands::Command;

/// Of a participant's comments we read the newest.
const MAX_COMMENTS: usize = 50;
const COMPARED_FOR_REPEATS: usize = 10;

/// The issue or one comment.
#[derive(Debug, Clone)]
pub struct Statement {
    /// `None` is the issue itself.
    pub comment: Option<CommentId>,
    /// All that they wrote, redacted.
    pub source: String,
    /// Their own words: no template text, quotes or commands.
    pub text: String,
    /// Our questions that were open when they wrote it.
    pub asked: Vec<Field>,
    /// What a model added to those.
    pub inquiry: Inquiry,
    pub intent: Intent,
    pub facts: Facts,
    /// A comment's sentences about the issue, whether or not a field holds them.
    pub remarks: Vec<String>,
    pub harm: Option<Harm>,
    pub attachments: Vec<Attachment>,
    pub is_vulnerability: bool,
    pub noise: Option<Noise>,
    /// The category that they say the issue has.
    pub correction: Option<Category>,
    /// The severity that they say it has.
    pub severity: Option<SeverityClaim>,
    pub denies_vulnerability: bool,
    pub denies_duplicate: bool,
    /// The field that they ask how to find.
    pub asks_how: Option<Field>,
    /// Whether it puts a question or a request to someone.
    pub asks_reporter: bool,
    /// Whether it says that the fault does not show for the writer.
    pub is_unaffected: bool,
    pub endorses: Option<Endorsement>,
    /// False for what they wrote before they said `/diagnose`.
    pub may_go_to_model: bool,
}

impl Statement {
    /// The model's own questions that were open, each with its number.
    pub fn diagnostics(&self) -> impl Iterator<Item = (usize, &str)> {
        (self.asked.len() + 1..).zip(self.inquiry.diagnostics.iter().map(String::as_str))
    }

    pub fn has_substance(&self) -> bool {
        self.intent.is_news()
            || self.endorses.is_some()
            || !self.facts.is_empty()
            || !self.attachments.is_empty()
    }
}

/// A participant's answer for one field.
#[derive(Debug, Clone, PartialEq)]
pub struct FieldValue {
    pub value: String,
    pub standing: Standing,
    pub is_code: bool,
    pub comment: Option<CommentId>,
}

pub type FieldValues = BTreeMap<Field, FieldValue>;

pub fn known(values: &FieldValues) -> Known {
    values.iter().map(|(field, entry)| (*field, entry.standing)).collect()
}

/// Someone's words together with what they amount to.
#[derive(Debug, Clone)]
pub struct Participant {
    pub contribution: Contribution,
    pub values: FieldValues,
}

#[derive(Debug, Clone)]
pub struct Contribution {
    pub who: Login,
    /// Oldest first.
    pub statements: Vec<Statement>,
    /// The comments that we left out, and why.
    pub noise: Vec<(CommentId, Noise)>,
}

impl Contribution {
    /// What `who` wrote up to the comment `through`. `issue` is the author's first statement,
    /// and `context` what holds for every comment.
    pub fn read(
        thread: &Thread,
        who: &Login,
        conversation: &Conversation,
        through: CommentId,
        (issue, context): (&Statement, &Context),
    ) -> Self {
        let is_author = *who == thread.issue.author;
        let statements = is_author.then(|| issue.clone()).into_iter().collect();
        let mut contribution = Self { who: who.clone(), statements, noise: Vec::new() };
        let comments: Vec<_> = thread.comments_by(who).filter(|one| one.id <= through).collect();
        let bodies: Vec<_> = comments.iter().map(|comment| comment.body.as_str()).collect();
        let first = comments.len().saturating_sub(MAX_COMMENTS);
        for (index, comment) in comments.iter().enumerate().skip(first) {
            let context = contribution.context(thread, comment, context);
            let statement = Statement {
                inquiry: open_inquiry(thread, who, comment).cloned().unwrap_or_default(),
                ..read_comment(comment, context, comment.id >= conversation.joined_with)
            };
            let earlier = &bodies[index.saturating_sub(COMPARED_FOR_REPEATS)..index];
            let repeated = rules::repeats(&comment.body, earlier).then_some(Noise::Repeated);
            match repeated.or(statement.noise) {
                Some(Noise::Repeated) if may_repeat(comment, &statement) => {
                    contribution.statements.push(statement);
                }
                Some(noise) => contribution.noise.push((comment.id, noise)),
                None => contribution.statements.push(statement),
            }
        }
        contribution
    }

    /// One comment by someone who has not joined. It never goes to a model.
    pub fn of_bystander(comment: &ThreadComment, context: &Context) -> Self {
        let statement = Some(read_comment(comment, context.clone(), false));
        let statements = statement.into_iter().filter(|it| it.noise.is_none()).collect();
        Self { who: comment.author.clone(), statements, noise: Vec::new() }
    }

    /// Where the conversation stood at `comment`, which follows the statements so far.
    fn context(&self, thread: &Thread, comment: &ThreadComment, general: &Context) -> Context {
        let replies = thread.replies_to(&self.who).filter(|posted| posted.position < comment.id);
        let messages = replies.map(|posted| &posted.reply.message).filter(|it| !it.is_aside());
        let mut rounds = messages.map(Message::asked);
        let mut known = Known::new();
        for (field, fact) in self.statements.iter().flat_map(|statement| statement.facts.iter()) {
            let best = known.entry(field).or_insert(fact.standing);
            *best = fact.standing.max(*best);
        }
        Context {
            asked: rounds.next().unwrap_or_default().to_vec(),
            asked_earlier: rounds.flatten().copied().collect(),
            known,
            ..general.clone()
        }
    }

    /// The best answer for each field: the best standing, then the newest, then the rules' reading
    /// before a model's.
    pub fn values(&self, packet: &CasePacket) -> FieldValues {
        let inherited = packet.fields.iter().map(|(field, value)| {
            (
                *field,
                FieldValue {
                    value: value.clone(),
                    standing: Standing::Given,
                    is_code: false,
                    comment: None,
                },
            )
        });
        let quoted = packet.quotes.iter().filter_map(|(field, quote)| {
            let standing = if quote.is_unknown { Standing::Unknown } else { Standing::Given };
            let value = self.resolve(quote)?.to_owned();
            Some((*field, FieldValue { value, standing, is_code: false, comment: quote.comment }))
        });
        let read = self.statements.iter().flat_map(|statement| {
            statement.facts.iter().map(|(field, fact)| {
                let Fact { value, standing, is_code, .. } = fact.clone();
                (field, FieldValue { value, standing, is_code, comment: statement.comment })
            })
        });
        let mut values = FieldValues::new();
        for (field, entry) in inherited.chain(quoted).chain(read) {
            let rank = |entry: &FieldValue| (entry.standing, entry.comment);
            if values.get(&field).is_none_or(|best| rank(&entry) >= rank(best)) {
                values.insert(field, entry);
            }
        }
        values
    }

    /// The words that `quote` points to, if they are still there.
    pub fn resolve(&self, quote: &Quote) -> Option<&str> {
        let statement = self.statement(quote.comment)?;
        quote.find_in(&statement.text).or_else(|| quote.find_in(&statement.source))
    }

    pub fn statement(&self, comment: Option<CommentId>) -> Option<&Statement> {
        self.statements.iter().find(|statement| statement.comment == comment)
    }

    pub fn correction(&self) -> Option<Category> {
        self.statements.iter().rev().find_map(|statement| statement.correction)
    }

    pub fn for_model(&self) -> impl DoubleEndedIterator<Item = &Statement> {
        self.statements.iter().filter(|statement| statement.may_go_to_model)
    }
}

/// The issue as a statement, with the facts that it holds for `category`.
pub fn of_issue(issue: &ThreadIssue, reading: &IssueReading, category: Category) -> Statement {
    Statement {
        comment: None,
        source: format!("{}\n\n{}", issue.title, issue.body),
        text: format!("{}\n\n{}", issue.title, reading.own_text),
        asked: Vec::new(),
        inquiry: Inquiry::default(),
        intent: Intent::Information,
        facts: reading.facts_as(category),
        remarks: Vec::new(),
        harm: reading.classification.harm,
        attachments: reading.attachments.clone(),
        is_vulnerability: reading.is_vulnerability,
        noise: None,
        correction: None,
        severity: None,
        denies_vulnerability: false,
        denies_duplicate: false,
        asks_how: None,
        asks_reporter: false,
        is_unaffected: false,
        endorses: None,
        may_go_to_model: true,
    }
}

fn read_comment(comment: &ThreadComment, context: Context, may_go_to_model: bool) -> Statement {
    let reading = rules::read_comment(&comment.body, &context);
    Statement {
        comment: Some(comment.id),
        source: comment.body.clone(),
        text: reading.own_text,
        asked: context.asked,
        inquiry: Inquiry::default(),
        intent: reading.intent,
        facts: reading.facts,
        remarks: reading.remarks,
        harm: reading.harm,
        attachments: reading.attachments,
        is_vulnerability: reading.is_vulnerability,
        noise: reading.noise,
        correction: reading.category,
        severity: reading.severity,
        denies_vulnerability: reading.denies_vulnerability,
        denies_duplicate: reading.denies_duplicate,
        asks_how: reading.asks_how,
        asks_reporter: reading.asks_reporter,
        is_unaffected: reading.is_unaffected,
        endorses: reading.endorses,
        may_go_to_model,
    }
}

fn open_inquiry<'a>(
    thread: &'a Thread,
    who: &'a Login,
    comment: &ThreadComment,
) -> Option<&'a Inquiry> {
    let mut earlier = thread.replies_to(who).filter(|posted| posted.position < comment.id);
    thread.standing_inquiry(&earlier.find(|posted| !posted.reply.message.is_aside())?.reply)
}

/// A second "I don't know" answers other questions than the first, and a command is no spam.
fn may_repeat(comment: &ThreadComment, statement: &Statement) -> bool {
    statement.facts.iter().any(|(_, fact)| fact.standing == Standing::Unknown)
        || comment.says(Command::Diagnose)
}
