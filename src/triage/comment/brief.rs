//! The brief and the escalation. They collect what people said, in their own words, and offer no
//! diagnosis.

use std::collections::BTreeMap;

use super::{findings, mention, name, names, quoting, small};
use crate::ids::{CommentId, Login};
use crate::markdown::inert;
use crate::taxonomy::{Field, Kind, Need, Standing};
use crate::text::one_line;
use crate::triage::agents::response::Wording;
use crate::triage::case::{Case, Witness};
use crate::triage::rules::AttachmentKind;
use crate::triage::state::{BriefKind, EscalationCause, Stage, State};
use crate::triage::testimony::Claim;

/// Leaves room in a comment for the largest marker.
const MAX_FACTS_BYTES: usize = 16_000;
const MAX_ATTACHMENTS: usize = 5;
const MAX_DIFFERENCES: usize = 8;

/// The order in which a maintainer wants to read the fields.
const NARRATIVE: [Field; 11] = [
    Field::Goal,
    Field::UseCase,
    Field::ProposedSolution,
    Field::Alternatives,
    Field::DocLocation,
    Field::DocProblem,
    Field::SuggestedChange,
    Field::StepsToReproduce,
    Field::ExpectedBehavior,
    Field::ActualBehavior,
    Field::Attempts,
];

pub fn brief(
    case: &Case,
    state: &State,
    to: &Login,
    kind: BriefKind,
    wording: &Wording,
) -> Vec<String> {
    let dossier = Dossier::new(case, state, to);
    let opening = match kind {
        BriefKind::Short => return dossier.short(wording),
        BriefKind::Full => "Thanks, that gives the maintainers what they need.\n\n### Brief",
        BriefKind::Revised => "Thanks for the correction.\n\n### Revised brief",
        BriefKind::Ordered => "A maintainer asked me to wrap up with what we have.\n\n### Brief",
    };
    let closing = small("If I got something wrong, say so. New details update this brief.");
    [vec![opening.to_owned()], dossier.full(wording, "Still unknown"), vec![closing]].concat()
}

pub fn escalation(
    case: &Case,
    state: &State,
    to: &Login,
    cause: EscalationCause,
    mentions: &[String],
    wording: &Wording,
) -> Vec<String> {
    let opening = match cause {
        EscalationCause::OutOfRounds | EscalationCause::NothingLeftToAsk => {
            "Thanks. I have no more questions, so I'm escalating this to the maintainers with what \
             we have."
        }
        EscalationCause::Disagreement => {
            "I haven't managed to get this right, so I'm escalating it to the maintainers."
        }
    };
    let mentions: Vec<_> = mentions.iter().map(|one| mention(one)).collect();
    let call = match mentions.join(" ") {
        nobody if nobody.is_empty() => nobody,
        people => format!("{people}, could you take a look?"),
    };
    let heading = vec![opening.to_owned(), call, "### What we have".to_owned()];
    [heading, Dossier::new(case, state, to).full(wording, "Still missing")].concat()
}

/// What all the witnesses said, merged.
struct Dossier<'a> {
    case: &'a Case<'a>,
    state: &'a State,
    witnesses: Vec<Witness>,
}

/// For each field, everyone's claim, the one to show first.
type Merged<'a> = BTreeMap<Field, Vec<(&'a Login, &'a Claim)>>;

impl<'a> Dossier<'a> {
    fn new(case: &'a Case<'a>, state: &'a State, to: &Login) -> Self {
        let mut witnesses = case.witnesses(to);
        witnesses.retain(|witness| {
            let conversation = state.conversation(&witness.testimony.who);
            conversation.is_none_or(|one| one.stage != Stage::Confidential)
        });
        Self { case, state, witnesses }
    }

    fn merged(&self) -> Merged<'_> {
        let mut merged = Merged::new();
        for witness in &self.witnesses {
            for (field, claim) in &witness.claims {
                merged.entry(*field).or_default().push((&witness.testimony.who, claim));
            }
        }
        // The sort is stable, so among equals the author stays first.
        for claims in merged.values_mut() {
            claims.sort_by_key(|(_, claim)| std::cmp::Reverse(claim.standing));
        }
        merged
    }

    /// For a report that was complete as written. Only what came after it is spelled out.
    fn short(&self, wording: &Wording) -> Vec<String> {
        let mut merged = self.merged();
        let kind = self.case.category.kind();
        let opening = match kind {
            Kind::Bug => "Thanks, this has what the maintainers need, so I have no questions.",
            Kind::Question => "Thanks, I have nothing to ask back, so this is ready for an answer.",
            Kind::Feature | Kind::Docs => {
                "Thanks, I have no questions, so this is ready for the maintainers."
            }
        };
        let unknown =
            if kind == Kind::Bug { self.unknown(&merged, "Still unknown") } else { String::new() };
        merged.retain(|_, claims| claims.iter().any(|(_, claim)| claim.comment.is_some()));
        let mut blocks = vec![opening.to_owned(), format!("**Brief:** {}", self.classification())];
        blocks.extend(wording.summary.is_some().then(|| self.summary(wording)));
        blocks.extend(self.facts(&merged));
        blocks.extend([self.attachments(false), unknown]);
        blocks.extend([findings::code(self.state), findings::related(self.state, None)]);
        blocks
    }

    fn full(&self, wording: &Wording, gaps_title: &str) -> Vec<String> {
        let merged = self.merged();
        let heading = format!("{}\n**Category:** {}", self.summary(wording), self.classification());
        let mut blocks = vec![heading];
        blocks.extend(self.objections());
        blocks.extend(self.facts(&merged));
        blocks.extend([self.attachments(true), self.unknown(&merged, gaps_title)]);
        blocks.extend([findings::code(self.state), findings::related(self.state, None)]);
        blocks
    }

    fn summary(&self, wording: &Wording) -> String {
        match &wording.summary {
            Some(summary) if wording.is_translation => {
                format!("**Summary (machine translation):** {}", inert::inline(summary))
            }
            Some(summary) => format!("**Summary:** {}", inert::inline(summary)),
            None => format!("**Summary:** {}", quoting::line(&self.case.thread.issue.title)),
        }
    }

    /// Only a fault has a severity worth stating.
    fn classification(&self) -> String {
        let category = self.case.category;
        if category.kind() != Kind::Bug {
            return category.title().to_owned();
        }
        let (severity, words) = self.case.severity();
        let reason = words.map_or_else(
            || self.case.classification.severity_reason.trim_end_matches('.').to_owned(),
            |words| format!("\"{}\"", quoting::line(&words)),
        );
        format!("{} · **Severity:** {} ({reason})", category.title(), severity.name())
    }

    fn objections(&self) -> Vec<String> {
        let objections = self.witnesses.iter().flat_map(|witness| {
            let who = &witness.testimony.who;
            let ids = self.state.conversation(who).into_iter().flat_map(|one| &one.objections);
            ids.filter_map(move |id| Some((who, witness.testimony.statement(Some(*id))?)))
        });
        let blocks = objections.map(|(who, statement)| {
            format!("**Correction from {}**\n{}", name(who), quoting::block(&statement.text))
        });
        within(blocks, MAX_FACTS_BYTES / 4)
    }

    fn facts(&self, merged: &Merged) -> Vec<String> {
        let mut shown: Vec<String> = Vec::new();
        let mut section = |field: Field, is_code: bool| {
            let (who, claim) = first(merged, field)?;
            // One passage often answers two fields, such as the error and what happens.
            let words = one_line(&claim.value);
            if claim.standing == Standing::Given && shown.iter().any(|old| old.contains(&words)) {
                return None;
            }
            shown.push(words);
            Some(self.section(field, who, claim, is_code))
        };
        let is_evidence =
            |field: &Field| !NARRATIVE.contains(field) && !self.is_listed(merged, *field);
        let mut evidence: Vec<_> = Field::ALL.into_iter().filter(is_evidence).collect();
        evidence.sort_by_key(|field| *field != Field::StackTrace);
        let evidence: Vec<_> = evidence.into_iter().filter_map(|one| section(one, true)).collect();
        let narrative: Vec<_> =
            NARRATIVE.into_iter().filter_map(|one| section(one, false)).collect();
        let blocks = narrative.into_iter().chain([self.environment(merged)]).chain(evidence);
        within(blocks.chain([self.differences(merged)]), MAX_FACTS_BYTES)
    }

    fn section(&self, field: Field, who: &Login, claim: &Claim, is_code: bool) -> String {
        let (title, from) = (field.title(), self.credit(who));
        if claim.standing == Standing::Unread {
            format!("**{title}:** attached {}{from}", self.place(claim.comment))
        } else if is_code {
            format!("**{title}**{from}\n{}", quoting::code(&claim.value))
        } else if quoting::is_one_line(&claim.value) {
            format!("**{title}:** {}{from}", quoting::line(&claim.value))
        } else {
            format!("**{title}**{from}\n{}", quoting::block(&claim.value))
        }
    }

    /// Whether the field goes in the list under "Environment".
    fn is_listed(&self, merged: &Merged, field: Field) -> bool {
        (field.is_environment() || field == Field::InstallationMethod)
            && first(merged, field).is_some_and(|(_, claim)| {
                claim.standing == Standing::Given && quoting::is_one_line(&claim.value)
            })
    }

    fn environment(&self, merged: &Merged) -> String {
        let listed = Field::ALL.into_iter().filter(|field| self.is_listed(merged, *field));
        let lines = listed.filter_map(|field| {
            let (who, claim) = first(merged, field)?;
            Some(format!(
                "- {}: {}{}",
                field.title(),
                quoting::line(&claim.value),
                self.credit(who)
            ))
        });
        list("Environment", lines)
    }

    fn differences(&self, merged: &Merged) -> String {
        let lines = merged.iter().filter_map(|(field, claims)| {
            let mut given: Vec<_> =
                claims.iter().filter(|(_, claim)| claim.standing == Standing::Given).collect();
            let mut seen = std::collections::BTreeSet::new();
            given.retain(|(_, claim)| seen.insert(one_line(&claim.value).to_lowercase()));
            let versions = given
                .iter()
                .take(4)
                .map(|(who, claim)| format!("{} ({})", quoting::line(&claim.value), name(who)));
            (given.len() > 1).then(|| {
                format!("- {}: {}", field.title(), versions.collect::<Vec<_>>().join("; "))
            })
        });
        list("Where reports differ", lines.take(MAX_DIFFERENCES))
    }

    /// We open none of them, and link only to the place where they were posted.
    fn attachments(&self, with_issue: bool) -> String {
        let statements = self.witnesses.iter().flat_map(|witness| &witness.testimony.statements);
        let statements = statements.filter(|one| with_issue || one.comment.is_some());
        let mut lines: Vec<_> = statements
            .flat_map(|statement| statement.attachments.iter().map(|one| (one, statement.comment)))
            .map(|(attachment, comment)| {
                let what = match attachment.kind {
                    AttachmentKind::Screenshot => "Screenshot".to_owned(),
                    AttachmentKind::Recording => "Recording".to_owned(),
                    AttachmentKind::File => "File".to_owned(),
                    AttachmentKind::Reproduction => {
                        format!("Reproduction at {}", quoting::line(&attachment.url))
                    }
                };
                format!("- {what} {}", self.place(comment))
            })
            .collect();
        lines.dedup();
        list("Supplied, but not read by me", lines.into_iter().take(MAX_ATTACHMENTS))
    }

    fn unknown(&self, merged: &Merged, title: &str) -> String {
        let wanted = self.case.checklist.items.iter().filter(|item| item.need >= Need::Helpful);
        let gaps = wanted.map(|item| item.field).filter(|field| first(merged, *field).is_none());
        match names(gaps) {
            nothing if nothing.is_empty() => nothing,
            gaps => format!("**{title}:** {gaps}."),
        }
    }

    fn credit(&self, who: &Login) -> String {
        let is_author = *who == self.case.thread.issue.author;
        if is_author { String::new() } else { format!(" (from {})", name(who)) }
    }

    fn place(&self, comment: Option<CommentId>) -> String {
        match comment {
            Some(id) => format!("in [a comment]({}#issuecomment-{id})", self.case.thread.issue.url),
            None => "in the issue".to_owned(),
        }
    }
}

/// The claim to show for `field`, unless nobody knows.
fn first<'a>(merged: &Merged<'a>, field: Field) -> Option<(&'a Login, &'a Claim)> {
    merged.get(&field)?.first().copied().filter(|(_, claim)| claim.standing > Standing::Unknown)
}

fn list(title: &str, lines: impl Iterator<Item = String>) -> String {
    match lines.collect::<Vec<_>>().join("\n") {
        nothing if nothing.is_empty() => nothing,
        lines => format!("**{title}**\n{lines}"),
    }
}

/// The blocks that fit in `room` bytes. None is cut, so no fence is left open.
fn within(blocks: impl Iterator<Item = String>, mut room: usize) -> Vec<String> {
    let fits = |block: &String| room.checked_sub(block.len()).map(|left| room = left).is_some();
    blocks.filter(fits).collect()
}
