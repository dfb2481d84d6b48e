//! What became of our labels, matches and questions, and what people report most.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::conversations::{Conversations, QuestionFate};
use super::example::Example;
use super::issue_form::issue_form;
use super::kinds::KindModel;
use super::labels::LabelModel;
use super::requests::Requests;
use super::roles::{LabelMeaning, LabelRole};
use crate::repository::taxonomy::{Field, Kind};
use crate::time::{DAY, Timestamp};

pub const PERIOD_DAYS: u32 = 90;
const PERIOD: Duration = DAY.saturating_mul(PERIOD_DAYS);

/// Each list has its greatest first.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Insights {
    pub kept: Vec<LabelFate>,
    pub most_reported: Vec<ReportedSubject>,
    /// How many conversations the rest is counted from.
    pub conversations: u32,
    /// In how many we pointed to an older issue, and in how many of those nobody disputed it.
    pub matched: u32,
    pub matches_kept: u32,
    /// The older issues to which we pointed without dispute, each with how often.
    pub most_repeated: Vec<(u32, u32)>,
    pub questions: Vec<QuestionFate>,
    pub lacking: Vec<LackingField>,
    /// The YAML of a form for bug reports.
    pub issue_form: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LabelFate {
    pub name: String,
    /// On how many issues we put it.
    pub applied: u32,
    /// On how many of those it still is.
    pub kept: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ReportedSubject {
    pub name: String,
    /// The issues with this label that were opened in the last [`PERIOD_DAYS`].
    pub recent: u32,
    /// And in as many days before those.
    pub before: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LackingField {
    pub field: Field,
    /// How many issues lacked it when they were opened.
    pub missing: u32,
    /// On how many a maintainer asked for it.
    pub requested: u32,
}

/// All that a repository's object knows.
pub struct InsightSources {
    pub examples: Vec<Example>,
    pub labels: Vec<LabelModel>,
    pub kinds: KindModel,
    pub conversations: Conversations,
    pub requests: Requests,
}

impl Insights {
    pub fn of(sources: &InsightSources, now: Timestamp) -> Self {
        let InsightSources { examples, labels, kinds, conversations, requests } = sources;
        let matched = || conversations.iter().filter(|it| !it.matches.is_empty());
        let undisputed = || matched().filter(|it| !it.is_disputed);
        let mut repeats: BTreeMap<u32, u32> = BTreeMap::new();
        for original in undisputed().filter_map(|it| it.matches.first()) {
            *repeats.entry(*original).or_default() += 1;
        }
        let mut most_repeated: Vec<_> = repeats.into_iter().collect();
        most_repeated.sort_by_key(|(_, times)| Reverse(*times));

        let lacking = lacking(conversations, requests);
        let fields: Vec<_> = lacking.iter().map(|it| it.field).collect();
        let [label, issue_type] =
            [&kinds.labels, &kinds.types].map(|names| names.get(&Kind::Bug).map(String::as_str));
        Self {
            kept: label_fates(examples),
            most_reported: most_reported(examples, labels, now),
            conversations: conversations.iter().count() as u32,
            matched: matched().count() as u32,
            matches_kept: undisputed().count() as u32,
            most_repeated,
            questions: conversations.questions(),
            issue_form: issue_form(&fields, label, issue_type),
            lacking,
        }
    }
}

fn label_fates(examples: &[Example]) -> Vec<LabelFate> {
    let mut counts: BTreeMap<&String, (u32, u32)> = BTreeMap::new();
    let labels = examples.iter().flat_map(|example| &example.labels);
    for (label, provenance) in labels.filter(|(_, provenance)| provenance.was_ours()) {
        let (applied, kept) = counts.entry(label).or_default();
        *applied += 1;
        *kept += u32::from(provenance.is_on());
    }
    // A label such as `needs-info` is meant to come off again.
    counts.retain(|label, _| LabelMeaning::alone(label).role != LabelRole::Process);
    let fate =
        |(name, (applied, kept)): (&String, _)| LabelFate { name: name.clone(), applied, kept };
    let mut fates: Vec<_> = counts.into_iter().map(fate).collect();
    fates.sort_by_key(|fate| Reverse(fate.applied));
    fates
}

fn most_reported(
    examples: &[Example],
    labels: &[LabelModel],
    now: Timestamp,
) -> Vec<ReportedSubject> {
    let opened_within = |ages: std::ops::Range<Duration>| -> Vec<&Example> {
        examples.iter().filter(|it| ages.contains(&now.since(it.created_at))).collect()
    };
    let (recent, before) =
        (opened_within(Duration::ZERO..PERIOD), opened_within(PERIOD..PERIOD * 2));
    let subject = |LabelModel { name, .. }: &LabelModel| {
        let has_it = |example: &&&Example| example.labels.get(name).is_some_and(|it| it.is_on());
        let [recent, before] = [&recent, &before].map(|it| it.iter().filter(has_it).count() as u32);
        ReportedSubject { name: name.clone(), recent, before }
    };
    let mut subjects: Vec<_> = labels.iter().filter(|it| it.is_subject()).map(subject).collect();
    subjects.retain(|it| it.recent + it.before > 0);
    subjects.sort_by_key(|it| Reverse((it.recent, it.before)));
    subjects
}

fn lacking(conversations: &Conversations, requests: &Requests) -> Vec<LackingField> {
    let mut counts: BTreeMap<Field, (u32, u32)> =
        requests.counts().into_iter().map(|(field, times)| (field, (0, times as u32))).collect();
    for field in conversations.iter().flat_map(|facts| &facts.missing) {
        counts.entry(*field).or_default().0 += 1;
    }
    let row = |(field, (missing, requested))| LackingField { field, missing, requested };
    let mut lacking: Vec<_> = counts.into_iter().map(row).collect();
    lacking.sort_by_key(|it| Reverse(it.missing + it.requested));
    lacking
}
