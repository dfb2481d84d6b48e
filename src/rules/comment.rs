//! Reads a participant's comment, as the answer to our questions if we asked any.

use super::context::Context;
use super::extract;
use super::facts::Facts;
use super::intent::{self, Intent};
use super::report::Report;
use super::screen::{self, Noise};
use super::severity::{self, Harm};
use super::{free_text, infer, placed, story};
use crate::repository::taxonomy::{Category, Field, Kind};
use crate::text::attachments::Attachment;
use crate::text::commands::after_command;
use crate::text::diagnostics::{is_error_line, is_frame};
use crate::text::lines::{Line, Style};
use crate::text::mail::without_mail_tail;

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
    /// Whether it seems to report a vulnerability that is not public yet.
    pub is_vulnerability: bool,
    /// Gibberish or abuse. [`repeats`](super::repeats) finds the third sort of noise.
    pub noise: Option<Noise>,
    /// The comment without what it quotes from us, its mail tail and its commands.
    pub own_text: String,
}

pub fn read_comment(body: &str, context: &Context) -> CommentReading {
    let body = after_command(without_mail_tail(body.trim_start_matches('\u{feff}')));
    let report = own_words(body);
    let category = intent::corrected_category(&report.prose);
    let stance = intent::stance(&report.prose, category, !context.asked.is_empty());
    let context = &Context { category: category.unwrap_or(context.category), ..context.clone() };

    let by_place = placed::answers(&report.outline.source, &context.asked);
    let is_placed = by_place.is_some();
    let mut facts = by_place.unwrap_or_default();
    let mut stated = extract::stated(&report);
    let noise = screen::noise_in(&report, &stated);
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
        is_vulnerability: screen::is_vulnerability(&report),
        noise,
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
