//! Reads a participant's comment, as the answer to our questions if we asked any.

use super::attachments::Attachment;
use super::commands::after_command;
use super::evidence::{is_error_line, is_frame};
use super::extract::{self, Report};
use super::facts::Facts;
use super::intent::{self, Intent};
use super::lines::{Line, Style, lines, without_mail_tail};
use super::severity::{self, Harm};
use super::{free_text, infer, placed, story};
use crate::repository::taxonomy::{Category, Checklist, Field, Kind, Known, Standing};

/// Where the conversation stood when a comment was written.
#[derive(Debug, Clone)]
pub struct Context {
    pub category: Category,
    /// The fields of our last questions to this person, in the order that we numbered them.
    pub asked: Vec<Field>,
    /// The fields of the rounds before. People answer late, and out of order.
    pub asked_earlier: Vec<Field>,
    /// What they had told us by then.
    pub known: Known,
}

impl Context {
    /// After a first round of questions on a bug report that told us nothing.
    pub fn after(asked: &[Field]) -> Self {
        Self {
            category: Category::BugReport,
            asked: asked.to_vec(),
            asked_earlier: Vec::new(),
            known: Known::new(),
        }
    }

    pub(super) fn has_given(&self, field: Field) -> bool {
        self.known.get(&field) == Some(&Standing::Given)
    }

    /// Whether we have asked for `field`, in any round, and still lack it.
    pub(super) fn is_open(&self, field: Field) -> bool {
        (self.asked.contains(&field) || self.asked_earlier.contains(&field))
            && !self.has_given(field)
    }

    /// Whether we have use for `field`, asked or not.
    pub(super) fn wants(&self, field: Field) -> bool {
        self.is_open(field)
            || (!self.known.contains_key(&field)
                && Checklist::of(self.category).item(field).is_some())
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CommentReading {
    pub intent: Intent,
    pub facts: Facts,
    /// The sentences that tell something about the issue, whether or not a field holds them.
    pub remarks: Vec<String>,
    pub harm: Option<Harm>,
    pub attachments: Vec<Attachment>,
    /// The category that the writer says this is, against ours.
    pub category: Option<Category>,
    /// The comment without what it quotes from us, its mail tail and its commands.
    pub own_text: String,
}

pub fn read_comment(body: &str, context: &Context) -> CommentReading {
    let body = after_command(without_mail_tail(body.trim_start_matches('\u{feff}')));
    let report = own_words(body);
    let category = intent::corrected_category(&report.prose);
    let stance = intent::stance(&report.prose, category, !context.asked.is_empty());
    let context = &Context { category: category.unwrap_or(context.category), ..context.clone() };

    let by_place = placed::answers(&lines(body), &context.asked);
    let is_placed = by_place.is_some();
    let mut facts = by_place.unwrap_or_default();
    let mut stated = extract::stated(&report);
    let asides = story::take_asides(&report, context, &mut stated);
    for (field, fact) in stated {
        facts.offer(field, Some(fact));
    }
    if !is_placed && stance != Some(Intent::Solved) {
        facts.offer(Field::StepsToReproduce, infer::numbered_steps(&report));
        free_text::answer_questions(&report, context, &mut facts);
    }

    if matches!(context.category.kind(), Kind::Feature | Kind::Docs) {
        facts.retain(|field| {
            !field.is_debugging() || field.is_environment() || context.is_open(field)
        });
    }

    let informs = !facts.is_empty()
        || !report.attachments.is_empty()
        || report.code_blocks().next().is_some();
    let is_chatter = !informs && asides.is_empty() && intent::is_chatter(&report.prose);
    CommentReading {
        intent: stance.unwrap_or(if is_chatter { Intent::Chatter } else { Intent::Information }),
        facts,
        remarks: story::remarks(&report, &asides),
        harm: severity::harm(&report),
        category,
        own_text: report.outline.text(),
        attachments: report.attachments,
    }
}

/// What a reply quotes is ours or someone else's, unless it is a program's output.
fn own_words(body: &str) -> Report<'_> {
    let mut report = Report::of_comment(body);
    let quotes_us = body.contains("supportbot");
    let is_own = |line: &Line| {
        line.style != Style::Quoted
            || (!quotes_us && (is_error_line(line.text) || is_frame(line.text)))
    };
    for section in &mut report.outline.sections {
        section.lines.retain(|line| !after_command(line.text).is_empty() && is_own(line));
    }
    report
        .attachments
        .retain(|it| report.outline.lines().any(|(_, line)| line.text.contains(&it.url)));
    report
}
