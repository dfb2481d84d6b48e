//! The issue or one comment, as the rules read it.

use crate::ids::CommentId;
use crate::repository::taxonomy::{Field, Kind};
use crate::rules::{self, Attachment, Context, Facts, Harm, Intent, IssueReading};
use crate::triage::thread::{ThreadComment, ThreadIssue};

/// Of an issue's prose, a brief repeats no more sentences than this.
const MAX_ISSUE_REMARKS: usize = 3;

#[derive(Debug, Clone)]
pub struct Statement {
    /// `None` is the issue itself.
    pub comment: Option<CommentId>,
    /// All that the writer typed, redacted.
    pub source: String,
    /// The writer's own words: no template text, quotes or commands.
    pub text: String,
    /// Our last questions when the comment was written.
    pub round: Round,
    pub intent: Intent,
    pub facts: Facts,
    /// The answers to a model's own questions, each with its question.
    pub answers: Vec<(String, String)>,
    /// The sentences that tell something, whether or not a field holds them.
    pub remarks: Vec<String>,
    pub harm: Option<Harm>,
    pub attachments: Vec<Attachment>,
    /// Whether a sentence ends in a question mark.
    pub asks: bool,
    /// The field that the writer asks how to find.
    pub asks_how: Option<Field>,
    /// The kind that the writer says the issue has.
    pub kind: Option<Kind>,
    pub is_vulnerability: bool,
    pub denies_vulnerability: bool,
    /// Whether the writer says that an older issue is the same problem, if they say either.
    pub is_same_problem: Option<bool>,
    /// False for what someone wrote before they said `/diagnose`.
    pub may_go_to_model: bool,
}

/// One round of our questions, in the order that we numbered them.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Round {
    pub fields: Vec<Field>,
    /// A model's own questions.
    pub own: Vec<String>,
}

impl Statement {
    pub fn of_issue(issue: &ThreadIssue, reading: &IssueReading) -> Self {
        Self {
            comment: None,
            source: format!("{}\n\n{}", issue.title, issue.body),
            text: format!("{}\n\n{}", issue.title, reading.own_text),
            round: Round::default(),
            intent: Intent::Information,
            facts: reading.facts.clone(),
            answers: Vec::new(),
            remarks: reading.remarks().into_iter().take(MAX_ISSUE_REMARKS).collect(),
            harm: reading.classification.harm,
            attachments: reading.attachments.clone(),
            asks: false,
            asks_how: None,
            kind: None,
            is_vulnerability: reading.is_vulnerability,
            denies_vulnerability: false,
            is_same_problem: None,
            may_go_to_model: true,
        }
    }

    /// `open` are the fields that we have asked the writer for and still lack.
    pub fn of_comment(comment: &ThreadComment, round: Round, open: Vec<Field>, bot: &str) -> Self {
        let (asked, own_questions) = (round.fields.clone(), round.own.len());
        let context = Context { asked, own_questions, open, bot: bot.to_owned() };
        let reading = rules::read_comment(&comment.body, &context);
        let answers = reading.answers.into_iter();
        Self {
            comment: Some(comment.id),
            source: comment.body.clone(),
            text: reading.own_text,
            answers: answers
                .filter_map(|(at, it)| Some((round.own.get(at)?.clone(), it)))
                .collect(),
            round,
            intent: reading.intent,
            facts: reading.facts,
            remarks: reading.remarks,
            harm: reading.harm,
            attachments: reading.attachments,
            asks: reading.asks,
            asks_how: reading.asks_how,
            kind: reading.kind,
            is_vulnerability: reading.is_vulnerability,
            denies_vulnerability: reading.denies_vulnerability,
            is_same_problem: reading.is_same_problem,
            may_go_to_model: false,
        }
    }

    /// Takes the statement for one of another sort, which tells nothing unless that sort can.
    pub fn set_intent(&mut self, intent: Intent) {
        self.intent = intent;
        if !intent.may_inform() {
            (self.facts, self.remarks) = Default::default();
        }
    }
}
