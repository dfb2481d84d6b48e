//! Follows what people and bots do to labels and types, and learns at once from a maintainer.

use serde::{Deserialize, Serialize};

use super::fill::IssueText;
use super::store::{LearningStatus, LearningStore};
use super::training;
use crate::error::{Result, optional};
use crate::github::issues::Issue;
use crate::github::webhook::Event;
use crate::ids::ThreadRef;
use crate::learning::conversations::{ConversationFacts, Conversations};
use crate::learning::example::{Actor, Example};
use crate::learning::roles::{LabelMeaning, LabelRole};
use crate::repository::service as profile;
use crate::runtime::{Address, Call, Ctx, Disposition, Job, Object, Order, Step, Task};

pub fn on_event(event: &Event) -> Disposition {
    let order = match &event.issue {
        Some(issue) => on_issue_event(event, issue),
        None => on_label_event(event),
    };
    order.map_or(Disposition::Pass, |order| Disposition::Work(vec![order]))
}

fn on_issue_event(event: &Event, issue: &Issue) -> Option<Order> {
    if issue.is_pull_request() {
        return None;
    }
    let thread = event.thread()?;
    let label = match event.action.as_str() {
        "labeled" | "unlabeled" => Some(event.label.as_ref()?.name.clone()),
        "typed" | "untyped" => None,
        "deleted" | "transferred" => {
            return Some(Order::new(Address::Repository(thread.repo), &ForgetIssue(thread.number)));
        }
        _ => return None,
    };
    let actor = match &event.sender {
        sender if sender.is_bot() => Actor::Bot,
        sender if sender.login == issue.user.login => Actor::Author,
        _ => Actor::Maintainer,
    };
    // Bots move such labels all day, and there is nothing to learn from it.
    let is_process = |label: &String| LabelMeaning::alone(label).role == LabelRole::Process;
    if actor == Actor::Bot && label.as_ref().is_some_and(is_process) {
        return None;
    }
    let added = match event.action.as_str() {
        "labeled" => label.clone(),
        "typed" => issue.issue_type.as_ref().map(|it| it.name.clone()),
        _ => None,
    };
    let change = Relabelled { number: thread.number, label, added, actor, is_confirmed: false };
    // By way of the thread, so that the acknowledgement waits for one object only.
    Some(Order::new(Address::Thread(thread), &change))
}

fn on_label_event(event: &Event) -> Option<Order> {
    let (from, to) =
        (event.changes.name.as_ref()?.from.clone(), event.label.as_ref()?.name.clone());
    Some(Order::new(Address::Repository(event.repo()?), &RenameLabel { from, to }))
}

/// Call this before we put labels or a type on an issue, so that they are never learned from.
pub async fn note_ours(
    ctx: &Ctx,
    thread: &ThreadRef,
    labels: &[String],
    issue_type: Option<&str>,
) -> Result<()> {
    let (labels, issue_type) = (labels.to_vec(), issue_type.map(str::to_owned));
    let call = NoteOurs { number: thread.number, labels, issue_type };
    ctx.call(&Address::repository(&thread.repo), &call).await
}

/// Call this after we put labels on an issue at a maintainer's word. They count as theirs.
pub async fn confirm(ctx: &Ctx, thread: &ThreadRef, labels: &[String]) -> Result<()> {
    for label in labels {
        let (label, actor) = (Some(label.clone()), Actor::Maintainer);
        let change =
            Relabelled { number: thread.number, label, added: None, actor, is_confirmed: true };
        ctx.submit(Order::new(Address::thread(thread), &change)).await?;
    }
    Ok(())
}

/// Takes what has come of a conversation so far, in the repository's object.
pub fn note_conversation(object: &Object, issue: u32, facts: ConversationFacts) -> Result<()> {
    let store = LearningStore::open(object)?;
    let mut conversations: Conversations = store.load()?;
    if conversations.note(issue, facts) { store.save(&conversations) } else { Ok(()) }
}

#[derive(Serialize, Deserialize)]
pub struct NoteOurs {
    number: u32,
    labels: Vec<String>,
    issue_type: Option<String>,
}

impl Call for NoteOurs {
    const NAME: &str = "learning.note_ours";
    type Reply = ();

    async fn run(self, object: &Object) -> Result<()> {
        let store = LearningStore::open(object)?;
        let mut example = store.example(self.number)?;
        example.take_ours(self.labels, self.issue_type, object.ctx.now());
        store.save_example(&example)
    }
}

/// Somebody changed one label of an issue or, without a label, its type. The issue is read
/// anew, which is right in whatever order events arrive.
#[derive(Serialize, Deserialize)]
pub struct Relabelled {
    number: u32,
    label: Option<String>,
    /// The label or type that the event says was put on.
    added: Option<String>,
    actor: Actor,
    /// A maintainer chose the label, whoever wrote it.
    is_confirmed: bool,
}

impl Job for Relabelled {
    const KIND: &str = "learning.relabelled";
    const IS_LIGHT: bool = true;

    async fn run(self, task: &Task) -> Result<Step> {
        task.ctx().call(&Address::repository(task.object.address.as_repo()?), &self).await?;
        Ok(Step::Done)
    }
}

impl Call for Relabelled {
    const NAME: &str = "learning.relabelled";
    type Reply = ();

    async fn run(self, object: &Object) -> Result<()> {
        let store = LearningStore::open(object)?;
        if !store.load::<LearningStatus>()?.is_started()
            || self.is_known(&store.example(self.number)?)
        {
            return Ok(());
        }
        let thread = ThreadRef { repo: object.address.as_repo()?.clone(), number: self.number };
        let Some(issue) = optional(object.ctx.github(&thread.repo)?.issue(&thread).await)? else {
            return Ok(());
        };
        let templates = profile::templates(object).await?;

        let before = store.example(self.number)?;
        let changed_at = issue.updated_at.max(before.changed_at);
        let (created_at, is_open) = (issue.created_at, !issue.is_closed());
        let mut example = Example { created_at, changed_at, is_open, ..before.clone() };
        IssueText::new(&issue.title, &issue.body).read_into(
            &mut example,
            &templates,
            &store.load()?,
        );
        self.apply(&issue, &mut example);
        if example == before {
            return Ok(());
        }
        store.save_example(&example)?;
        let has_learned = self.actor != Actor::Bot
            && training::learn_from(&store, &store.load()?, &before, &example)?;
        training::note_changes(object, has_learned.into()).await
    }
}

impl Relabelled {
    /// Each of our own writes comes back as an event, and is not worth a call to GitHub.
    fn is_known(&self, example: &Example) -> bool {
        self.added.as_ref().is_some_and(|name| match self.label {
            Some(_) => example.labels.get(name).is_some_and(|provenance| provenance.is_on()),
            None => example.issue_type.as_ref().is_some_and(|(known, _)| known == name),
        })
    }

    fn apply(&self, issue: &Issue, example: &mut Example) {
        let Some(label) = &self.label else {
            let issue_type = issue.issue_type.as_ref().map(|it| it.name.as_str());
            return example.take_type(issue_type, self.actor);
        };
        if self.is_confirmed {
            example.labels.remove(label);
        }
        example.take_label(label, issue.labels.iter().any(|it| it.name == *label), self.actor);
    }
}

#[derive(Serialize, Deserialize)]
pub struct ForgetIssue(u32);

impl Job for ForgetIssue {
    const KIND: &str = "learning.forget_issue";

    async fn run(self, task: &Task) -> Result<Step> {
        let store = LearningStore::open(&task.object)?;
        store.remove_example(self.0)?;
        let mut conversations: Conversations = store.load()?;
        if conversations.forget(self.0) {
            store.save(&conversations)?;
        }
        training::note_changes(&task.object, 1).await?;
        Ok(Step::Done)
    }
}

/// GitHub renames a label on every issue, and sends no event for any of them.
#[derive(Serialize, Deserialize)]
pub struct RenameLabel {
    from: String,
    to: String,
}

impl Job for RenameLabel {
    const KIND: &str = "learning.rename_label";

    async fn run(self, task: &Task) -> Result<Step> {
        let store = LearningStore::open(&task.object)?;
        let mut examples = store.examples()?;
        examples.retain(|example| example.labels.contains_key(&self.from));
        for example in &mut examples {
            let provenance = example.labels.remove(&self.from);
            example.labels.extend(provenance.map(|provenance| (self.to.clone(), provenance)));
            store.save_example(example)?;
        }
        if !examples.is_empty() {
            training::order(&task.object, training::SOON).await?;
        }
        Ok(Step::Done)
    }
}
