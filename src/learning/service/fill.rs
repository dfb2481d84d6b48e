//! Stores the repository's issues as examples. Research reads GitHub's list for both of us, and
//! announces each page.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::store::{LearningStatus, LearningStore};
use super::training;
use crate::error::Result;
use crate::github::issues::Issue;
use crate::learning::boilerplate::TemplateLines;
use crate::learning::example::Example;
use crate::learning::features::{self, Features, MAX_BODY_BYTES};
use crate::repository::history::{HistoryWanted, IssuePage};
use crate::repository::taxonomy::Kind;
use crate::repository::templates::Templates;
use crate::rules::{self, Classification};
use crate::runtime::{Job, Listener, Object, Step, Task};
use crate::settings::Settings;
use crate::text::prefix;
use crate::text::redact::redact;
use crate::time::{DAY, Timestamp};

/// Says whether learning is ready. Until it is, this orders the fill, and does so again each day in
/// case a job of it was parked. After an upgrade that changes the features it does the same, and
/// what was learned before serves meanwhile.
pub async fn start(object: &Object) -> Result<bool> {
    let (store, now) = (LearningStore::open(object)?, object.ctx.now());
    let mut status: LearningStatus = store.load()?;
    let is_outdated = status.version != Some(features::VERSION);
    if is_outdated {
        (status.version, status.is_filled, status.issues) = (Some(features::VERSION), false, 0);
    }
    let is_over = status.is_filled && status.is_ready;
    if is_outdated || !is_over && now.since(status.ordered_at) >= DAY {
        status.ordered_at = now;
        store.save(&status)?;
        object.announce(&HistoryWanted).await?;
    }
    Ok(status.is_ready)
}

/// The start of an issue's text, redacted.
#[derive(Serialize, Deserialize)]
pub struct IssueText {
    title: String,
    body: String,
}

impl IssueText {
    pub fn new(title: &str, body: &str) -> Self {
        // The margin keeps a secret whole for redaction. A control character takes six bytes in
        // JSON, so a page of them would not fit in a job.
        let mut body = redact(prefix(body, 2 * MAX_BODY_BYTES)).into_owned();
        body.retain(|c| !c.is_control() || c == '\n' || c == '\t');
        body.truncate(prefix(&body, MAX_BODY_BYTES).len());
        Self { title: redact(title).into_owned(), body }
    }

    pub fn read(&self, templates: &Templates, lines: &TemplateLines) -> (Features, Classification) {
        let reading = rules::skim_issue(&self.title, &self.body, templates);
        (Features::of(&self.title, &self.body, lines), reading.classification)
    }

    pub fn read_into(&self, example: &mut Example, templates: &Templates, lines: &TemplateLines) {
        let (features, classification) = self.read(templates, lines);
        (example.features, example.verdict) = (features, Some(classification.category.kind()));
    }
}

#[derive(Serialize, Deserialize)]
struct ListedIssue {
    number: u32,
    author: String,
    text: IssueText,
    labels: Vec<String>,
    issue_type: Option<String>,
    created_at: Timestamp,
    updated_at: Timestamp,
    #[serde(default)]
    is_open: bool,
    /// Absent in a page that an earlier release queued.
    verdict: Option<Kind>,
}

impl ListedIssue {
    fn of((issue, verdict): &(Issue, Kind)) -> Self {
        Self {
            number: issue.number,
            author: issue.user.login.to_string(),
            text: IssueText::new(&issue.title, &issue.body),
            labels: issue.label_names(),
            issue_type: issue.issue_type.as_ref().map(|it| it.name.clone()),
            created_at: issue.created_at,
            updated_at: issue.updated_at,
            is_open: !issue.is_closed(),
            verdict: Some(*verdict),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct StorePage {
    issues: Vec<ListedIssue>,
    /// Whether it is the last page of the whole history.
    ends_history: bool,
}

impl Listener for StorePage {
    type Outcome = IssuePage;

    fn on_outcome(page: &IssuePage, _: &Settings) -> Option<Self> {
        (page.is_whole_pass || !page.issues.is_empty()).then(|| Self {
            issues: page.issues.iter().map(ListedIssue::of).collect(),
            ends_history: page.is_last && page.is_whole_pass,
        })
    }
}

impl Job for StorePage {
    const KIND: &str = "learning.store_page";

    async fn run(self, task: &Task) -> Result<Step> {
        let object = &task.object;
        let store = LearningStore::open(object)?;
        if !store.load::<LearningStatus>()?.is_started() {
            return Ok(Step::Done);
        }
        let changed = self.store(&store)?;
        training::note_changes(object, changed).await?;

        let mut status: LearningStatus = store.load()?;
        if !status.is_filled {
            status.issues += self.issues.len();
            status.is_filled = self.ends_history;
            store.save(&status)?;
        }
        if self.ends_history {
            training::order(object, Duration::ZERO).await?;
        }
        Ok(Step::Done)
    }
}

impl StorePage {
    /// Writes only the examples that differ, and says how many were lessons.
    fn store(&self, store: &LearningStore) -> Result<usize> {
        let known: TemplateLines = store.load()?;
        let mut lines = known.clone();
        lines.learn(self.issues.iter().map(|it| (it.author.as_str(), it.text.body.as_str())));
        if lines != known {
            store.save(&lines)?;
        }
        // During a fill, the training that follows it learns everything.
        let status: LearningStatus = store.load()?;
        let vocabulary = (status.is_filled && status.is_ready).then(|| store.load()).transpose()?;
        let mut changed = 0;
        for issue in &self.issues {
            let before = store.example(issue.number)?;
            let mut example = Example {
                created_at: issue.created_at,
                is_open: issue.is_open,
                features: Features::of(&issue.text.title, &issue.text.body, &lines),
                verdict: issue.verdict,
                ..before.clone()
            };
            example.take_listing(&issue.labels, issue.issue_type.as_deref(), issue.updated_at);
            if example != before {
                store.save_example(&example)?;
            }
            if let Some(vocabulary) = &vocabulary {
                changed += usize::from(training::learn_from(store, vocabulary, &before, &example)?);
            }
        }
        Ok(changed)
    }
}
