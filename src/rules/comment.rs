//! Reads a participant's comment, as the answer to our questions if we asked any.

use super::audience::{self, Endorsement};
use super::context::Context;
use super::correction::{self, SeverityClaim};
use super::facts::Facts;
use super::intent::{self, Intent};
use super::report::Report;
use super::screen::{self, Noise};
use super::severity::{self, Harm};
use super::{custom, extract, free_text, infer, placed, solved, story, vulnerability};
use crate::repository::taxonomy::{Category, Field, Kind, Standing};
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
    /// The field that they ask how to find.
    pub asks_how: Option<Field>,
    /// The category that the writer says this is, against ours.
    pub category: Option<Category>,
    /// The severity that the writer says this has, against ours.
    pub severity: Option<SeverityClaim>,
    /// Whether it seems to report a vulnerability that is not public yet.
    pub is_vulnerability: bool,
    pub denies_vulnerability: bool,
    pub denies_duplicate: bool,
    /// Whether the writer says that they have what they need, as in "I can reproduce this".
    pub is_satisfied: bool,
    /// Whether it puts a question or a request to someone who may be the author.
    pub asks_reporter: bool,
    /// Whether it says that the fault does not show for the writer, and tells of none.
    pub is_unaffected: bool,
    pub endorses: Option<Endorsement>,
    /// Gibberish or abuse. [`repeats`](super::repeats) finds the third sort of noise.
    pub noise: Option<Noise>,
    /// The comment without what it quotes from us, its mail tail and its commands.
    pub own_text: String,
}

pub fn read_comment(body: &str, context: &Context) -> CommentReading {
    let body = after_command(without_mail_tail(body.trim_start_matches('\u{feff}')));
    let report = own_words(body);
    let correction = correction::read(&report, context);
    let category = correction.category.unwrap_or(context.category);
    let context = &Context { category, ..context.clone() };

    let by_place = placed::answers(&report.outline.source, &context.asked);
    let is_placed = by_place.is_some();
    let mut facts = by_place.unwrap_or_default();
    let mut stated = extract::stated(&report);
    custom::find(&report, context.asked.iter().chain(&context.asked_earlier).copied(), &mut stated);
    custom::claim_number(context, &mut stated);
    let noise = screen::noise_in(&report, &stated);
    let has_facts =
        facts.iter().chain(stated.iter()).any(|(_, it)| it.standing > Standing::Unknown);
    let intent = intent::intent(&report, context, &correction, has_facts);

    let asides = story::take_asides(&report, context, &mut stated);
    for (field, fact) in stated {
        facts.offer(field, Some(fact));
    }
    if !is_placed && !matches!(intent, Intent::Solved | Intent::Chatter) {
        facts.offer(Field::StepsToReproduce, infer::numbered_steps(&report));
        free_text::answer_questions(&report, context, &mut facts);
    }
    let asks_how = free_text::asked_about(&report, context).filter(|it| !facts.is_given(*it));
    let is_empty = matches!(intent, Intent::AutoReply | Intent::Promise | Intent::Question);
    let suits = |field: Field| {
        !matches!(category.kind(), Kind::Feature | Kind::Docs)
            || !field.is_debugging()
            || field.is_environment()
            || context.is_open(field)
    };
    facts.retain(|field| !is_empty && suits(field) && Some(field) != asks_how);

    let mut remarks = story::remarks(&report, &asides);
    remarks.retain(|_| intent != Intent::AutoReply);
    let asks_reporter = audience::asks(&report, context);

    CommentReading {
        intent,
        facts,
        remarks,
        harm: severity::harm(&report),
        asks_how,
        category: correction.category,
        severity: correction.severity,
        is_vulnerability: vulnerability::is_reported(&report),
        denies_vulnerability: correction.denies_vulnerability,
        denies_duplicate: correction.denies_duplicate,
        is_satisfied: !asks_reporter && audience::has_enough(&report),
        asks_reporter,
        is_unaffected: solved::is_unaffected(&report),
        endorses: audience::endorsement(&report),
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
