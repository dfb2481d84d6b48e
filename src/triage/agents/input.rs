//! All that a model is shown in one turn, and the prompt that is made of it.

use serde_json::Value;
use strum::IntoEnumIterator;

use super::answer::TriageAnswer;
use super::transcript::{excerpt, fenced, transcript};
use crate::model::strict_schema;
use crate::repository::config::BriefPolicy;
use crate::repository::taxonomy::{Field, Standing};
use crate::research::{Precedent, ResearchFinding, Resolution, Speaker, precedent};
use crate::text::language::is_english;
use crate::text::{one_line, shorten};
use crate::triage::case::Case;
use crate::triage::comment::Sentence;
use crate::triage::event::TurnEvent;
use crate::triage::reading::{FieldValue, Reading, Statement};

const MAX_PASSAGE_BYTES: usize = 700;
const MAX_PASSAGES: usize = 3;
/// For all attached files together.
const MAX_FILE_BYTES: usize = 1_200;
const MAX_VALUE_CHARS: usize = 50;
const MAX_HINT_CHARS: usize = 150;

#[derive(Clone, Copy)]
pub struct ModelInput<'a> {
    pub case: &'a Case<'a>,
    /// By the rules.
    pub reading: &'a Reading<'a>,
    pub precedents: &'a [Precedent],
    pub passages: &'a [ResearchFinding],
    /// The text of what the speaker attached, redacted.
    pub files: &'a [String],
}

impl<'a> ModelInput<'a> {
    /// With no research and no attachment.
    pub fn alone(case: &'a Case<'a>, reading: &'a Reading<'a>) -> Self {
        Self { case, reading, precedents: &[], passages: &[], files: &[] }
    }

    pub fn instructions(self) -> String {
        let parts = [
            (true, include_str!("../../../prompts/triage/triage.md")),
            (
                self.last_comment().is_some(),
                include_str!("../../../prompts/triage/triage-reply.md"),
            ),
            (self.may_brief(), include_str!("../../../prompts/triage/triage-summary.md")),
            (
                self.lacks_translations(),
                include_str!("../../../prompts/triage/triage-translations.md"),
            ),
        ];
        parts
            .iter()
            .filter(|(is_due, _)| *is_due)
            .map(|(_, text)| *text)
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// It has only the parts that this turn can use.
    pub fn schema(self) -> Value {
        let is_due = |name: &str| match name {
            "message" | "message_quote" | "answers" | "disputes_match" => {
                self.last_comment().is_some()
            }
            "labels" => !self.candidate_labels().is_empty(),
            "saved_reply" => !self.case.policy.config.saved_replies.is_empty(),
            "summary" => self.may_brief(),
            "translations" => self.lacks_translations(),
            _ => true,
        };
        let mut schema = strict_schema::<TriageAnswer>();
        if let Some(properties) = schema["properties"].as_object_mut() {
            properties.retain(|name, _| is_due(name));
            schema["required"] = properties.keys().cloned().collect();
        }
        schema
    }

    /// What is the same for every issue comes first, where a server can cache it.
    pub fn input(self) -> String {
        let (case, config) = (self.case, self.case.policy.config);
        let saved = config.saved_replies.iter().map(|(name, it)| format!("{name}: {}", it.when));
        let sentences = Sentence::iter().map(|it| format!("{}: {}", it.name(), it.english()));
        let (conversation, mut precedents) = (self.conversation(), self.precedents.to_vec());
        // The critic reads the conversation too, and both calls together stay within 8,000 tokens.
        let room = precedent::MAX_BYTES.saturating_sub(2 * conversation.len());
        precedent::fit(&mut precedents, room.max(precedent::MAX_BYTES / 2));
        let older = precedents.iter().map(describe).collect::<Vec<_>>().join("\n\n");
        let blocks = [
            case.thread
                .issue
                .repository()
                .map(|it| format!("This is {it}#{}.", case.thread.issue.number))
                .unwrap_or_default(),
            if self.may_brief() {
                format!("Sum up in: {}", config.language)
            } else {
                String::new()
            },
            listed("Saved replies, each with when it applies", saved),
            if self.lacks_translations() {
                listed("Our fixed sentences", sentences)
            } else {
                String::new()
            },
            listed("Labels", [self.candidate_labels().join(", ")]),
            listed(
                "Fields, with what we have read so far",
                self.fields().into_iter().map(|it| self.describe_field(it)),
            ),
            listed("Older issues, the nearest first", [older]),
            listed(
                "Documentation",
                self.documentation().map(|(id, it, text)| format!("{id}, {}:\n{text}", it.label())),
            ),
            conversation,
        ];
        blocks.into_iter().filter(|block| !block.is_empty()).collect::<Vec<_>>().join("\n\n")
    }

    /// What the speaker wrote and attached, and what we have said to them.
    pub fn conversation(self) -> String {
        let (case, room) = (self.case, MAX_FILE_BYTES / self.files.len().max(1));
        let own = (1..).zip(case.thread.own_questions_to(&case.who));
        let named = case.state.duplicates().map(|number| format!("#{number}"));
        let blocks = [
            transcript(case, &self.reading.speaker),
            listed(
                "From files that they attached; quote none of it",
                self.files.iter().map(|it| excerpt(it, room).into()),
            ),
            listed(
                "Our own questions so far",
                own.map(|(number, text)| format!("{number}. {text}")),
            ),
            listed("Older issues that we have named", named),
        ];
        blocks.into_iter().filter(|block| !block.is_empty()).collect::<Vec<_>>().join("\n\n")
    }

    /// Each passage with the id under which a model cites it, and as much of its text as is shown.
    pub fn documentation(self) -> impl Iterator<Item = (String, &'a ResearchFinding, &'a str)> {
        (1..).zip(self.passages.iter().take(MAX_PASSAGES)).map(|(number, passage)| {
            let text = if let ResearchFinding::Passage { text, .. } = passage {
                text.as_str()
            } else {
                ""
            };
            (format!("doc{number}"), passage, crate::text::prefix(text, MAX_PASSAGE_BYTES))
        })
    }

    /// The checklist's fields, and the common ones that another category would need.
    pub fn fields(self) -> Vec<Field> {
        let listed = self.reading.checklist.items.iter().map(|item| item.field);
        let common = [
            Field::ActualBehavior,
            Field::StepsToReproduce,
            Field::ErrorMessage,
            Field::Version,
            Field::OperatingSystem,
        ];
        listed
            .chain(common.into_iter().filter(|it| self.reading.checklist.item(*it).is_none()))
            .collect()
    }

    /// The speaker's plain value for a field, unless it is from before they joined.
    pub fn given(self, field: Field) -> Option<&'a FieldValue> {
        let speaker = &self.reading.speaker;
        let entry = speaker.values.get(&field)?;
        let is_shown = speaker.statement(entry.comment).is_some_and(|it| it.may_go_to_model);
        (is_shown && entry.standing == Standing::Given).then_some(entry)
    }

    fn describe_field(self, field: Field) -> String {
        let (checklist, known) = (&self.reading.checklist, self.reading.known(self.case));
        let given = self.given(field);
        let state = match given {
            Some(entry) => format!(" = {}", shorten(&one_line(&entry.value), MAX_VALUE_CHARS)),
            None if known.get(&field) == Some(&Standing::Given) => " (given)".into(),
            None if self.case.conversation.asked_fields.contains(&field) => {
                " (asked already)".into()
            }
            None if checklist.declared_gaps(&known).contains(&field) => {
                " (the project requires it: ask)".into()
            }
            None => String::new(),
        };
        let hint = match (given, checklist.hint(field)) {
            (None, Some(hint)) => format!(". The form says: {}", shorten(hint, MAX_HINT_CHARS)),
            _ => String::new(),
        };
        format!("{}{state}{hint}", field.name())
    }

    pub fn candidate_labels(self) -> &'a [String] {
        match (self.case.policy.advice, &self.case.event) {
            (Some(advice), TurnEvent::Opened) => &advice.candidates,
            _ => &[],
        }
    }

    /// The comment whose intent a model is asked for.
    pub fn last_comment(self) -> Option<&'a Statement> {
        self.reading.speaker.for_model().next_back().filter(|statement| statement.comment.is_some())
    }

    /// Whether the turn can end in a brief, which a summary would head.
    pub fn may_brief(self) -> bool {
        let case = self.case;
        case.is_invited()
            || case.last_reply().is_some()
            || case.policy.config.brief == BriefPolicy::Always
    }

    pub fn writes_english(self) -> bool {
        let mut texts = self.reading.speaker.for_model().map(|statement| statement.text.trim());
        texts.find(|text| !text.is_empty()).is_none_or(is_english)
    }

    fn lacks_translations(self) -> bool {
        !self.writes_english() && self.case.thread.translations_for(&self.case.who).is_none()
    }
}

/// The lines as data under a heading, or nothing if there are none.
pub fn listed(heading: &str, lines: impl IntoIterator<Item = String>) -> String {
    match lines.into_iter().collect::<Vec<_>>().join("\n") {
        nothing if nothing.is_empty() => nothing,
        lines => fenced(heading, &lines),
    }
}

pub fn describe(precedent: &Precedent) -> String {
    let Precedent { number, title, opening, labels, .. } = precedent;
    let mut notes = vec![ending(precedent)];
    notes.extend((!labels.is_empty()).then(|| format!("labels: {}", labels.join(", "))));
    notes.extend(precedent.has_same_author.then(|| "by the same person".to_owned()));
    notes.extend(precedent.is_named.then(|| "the new issue names it, so it is no news".to_owned()));
    let comments = precedent.comments.iter().map(|comment| match comment.by {
        Speaker::Maintainer => format!("\nMaintainer: {}", one_line(&comment.text)),
        Speaker::Author => format!("\nIts author: {}", one_line(&comment.text)),
    });
    format!(
        "#{number} {title} ({})\n{}{}",
        notes.join("; "),
        one_line(opening),
        comments.collect::<String>()
    )
}

pub fn ending(precedent: &Precedent) -> String {
    let history = &precedent.history;
    match (&history.release, history.reporter_has_fix, history.resolution) {
        _ if let Some(original) = &precedent.original => {
            format!("a duplicate of #{}, {}", original.number, ending(original))
        }
        _ if !precedent.is_closed => "open".into(),
        (Some(release), Some(true), _) => format!("fixed in {release}, which they have"),
        (Some(release), Some(false), _) => format!("fixed in {release}, which they lack"),
        (Some(release), None, _) => format!("fixed in {release}"),
        (None, _, Some(Resolution::Completed { pull: Some(_) })) => {
            "fixed by a pull request".into()
        }
        (None, _, Some(Resolution::NotPlanned | Resolution::Declined)) => {
            "closed as not planned".into()
        }
        (None, ..) => "closed".into(),
    }
}
