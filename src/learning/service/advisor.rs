//! Applies what was learned to an issue: for a turn of triage, and for `GET .../suggestions`.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::fill::{self, IssueText};
use super::store::LearningStore;
use crate::error::{Error, Result};
use crate::ids::ThreadRef;
use crate::learning::advice::{Advice, LearnedKind, Suggestion, ask_first, closest, rounded};
use crate::learning::boilerplate::TemplateLines;
use crate::learning::kinds::KindModel;
use crate::learning::labels::{LabelModel, scores};
use crate::learning::policy::{self, LabelPolicy, likelihood, may_apply, policies};
use crate::learning::requests::Requests;
use crate::learning::trials::Points;
use crate::learning::vocabulary::{KnownTerms, TermVector};
use crate::ports::Response;
use crate::repository::service::{self as profile, Profile};
use crate::rules::Classification;
use crate::runtime::{Address, Call, Ctx, Incoming, Object};

const MAX_LABELS: usize = 3;
const MAX_UNPROVEN: usize = 2;
/// Reasons are chosen from this many of a label's newest issues.
const MAX_COMPARED: usize = 150;

/// Starts the fill, and costs the caller no subrequest. Until learning is ready it is the default.
pub async fn advise(
    ctx: &Ctx,
    thread: &ThreadRef,
    title: &str,
    body: &str,
    profile: &Profile,
) -> Result<Advice> {
    let (text, profile) = (IssueText::new(title, body), profile.clone());
    let call = Advise { number: thread.number, text, profile };
    ctx.call(&Address::repository(&thread.repo), &call).await
}

#[derive(Serialize, Deserialize)]
pub struct Advise {
    number: u32,
    text: IssueText,
    profile: Profile,
}

impl Call for Advise {
    const NAME: &str = "learning.advise";
    type Reply = Advice;

    async fn run(self, object: &Object) -> Result<Advice> {
        if !fill::start(object).await? {
            return Ok(Advice::default());
        }
        let advisor = Advisor::load(object, &self.profile)?;
        let issue = advisor.read(self.number, &self.text);
        advisor.advise(&issue)
    }
}

pub async fn serve(object: Object, incoming: Incoming) -> Result<Response> {
    let thread =
        ThreadRef { repo: object.address.as_repo()?.clone(), number: incoming.param("number")? };
    let issue = object.ctx.github(&thread.repo)?.issue(&thread).await?;
    if issue.is_pull_request() {
        return Err(Error::Invalid(format!("{thread} is a pull request. Name an issue.")));
    }
    let profile = profile::load(&object.ctx, &thread.repo).await?;
    let ready = fill::start(&object).await?;
    let advisor = Advisor::load(&object, &profile)?;
    let issue = advisor.read(thread.number, &IssueText::new(&issue.title, &issue.body));
    let advice = advisor.advise(&issue)?;
    let kind = advice.kind.as_ref().map_or(issue.by_rules.category.kind(), |learned| learned.kind);
    let answer = json!({
        "ready": ready,
        "kind": kind,
        "learned_kind": advice.kind,
        "kind_label": advice.kind_labels.get(&kind),
        "type": advice.issue_types.get(&kind),
        "labels": advice.labels,
        "unproven": advice.unproven,
    });
    Response::json(200, &answer)
}

/// An issue's text, as the classifiers and the rules see it.
pub struct ReadIssue {
    number: u32,
    vector: TermVector,
    /// One for each label.
    scores: Vec<Points>,
    pub by_rules: Classification,
}

/// All that was learned, in memory. It must not be held over an await.
pub struct Advisor<'a> {
    store: LearningStore,
    profile: &'a Profile,
    boilerplate: TemplateLines,
    vocabulary: KnownTerms,
    labels: Vec<LabelModel>,
    policies: Vec<LabelPolicy>,
    /// Of the older issues read so far.
    vectors: BTreeMap<u32, TermVector>,
}

impl<'a> Advisor<'a> {
    pub fn load(object: &Object, profile: &'a Profile) -> Result<Self> {
        let store = LearningStore::open(object)?;
        let labels = store.labels()?;
        Ok(Self {
            profile,
            boilerplate: store.load()?,
            vocabulary: store.load()?,
            policies: policies(&labels, &profile.config, &profile.labels),
            labels,
            store,
            vectors: BTreeMap::new(),
        })
    }

    pub fn read(&self, number: u32, text: &IssueText) -> ReadIssue {
        let (features, by_rules) = text.read(&self.profile.templates, &self.boilerplate);
        let vector = self.vocabulary.vector(&features);
        ReadIssue { number, scores: scores(&self.labels, &features, &vector), vector, by_rules }
    }

    /// The proven labels, the best first.
    pub fn labels(&mut self, issue: &ReadIssue) -> Result<Vec<Suggestion>> {
        let wanted = self.profile.config.learning.precision.share();
        self.suggest(issue, MAX_LABELS, |advisor, at, points| {
            let is_proven = advisor.policies[at].admits(points);
            is_proven.then(|| advisor.labels[at].trials.confidence(points, wanted))
        })
    }

    fn unproven(&mut self, issue: &ReadIssue) -> Result<Vec<Suggestion>> {
        self.suggest(issue, MAX_UNPROVEN, |Self { labels, policies, .. }, at, points| {
            if !labels[at].is_subject() || !policies[at].is_allowed || policies[at].admits(points) {
                return None;
            }
            likelihood(labels, policies, points)
        })
    }

    /// The `most` best labels among those in which there is any `confidence`.
    fn suggest(
        &mut self,
        issue: &ReadIssue,
        most: usize,
        confidence: impl Fn(&Self, usize, Points) -> Option<f32>,
    ) -> Result<Vec<Suggestion>> {
        let mut scored: Vec<(usize, Points)> = issue.scores.iter().copied().enumerate().collect();
        scored.sort_by_key(|(_, points)| Reverse(*points));
        let passing =
            scored.into_iter().filter_map(|(at, it)| Some((at, confidence(self, at, it)?)));
        let mut suggestions = Vec::new();
        for (at, confidence) in passing.take(most).collect::<Vec<_>>() {
            let LabelModel { name, examples, .. } = &self.labels[at];
            let (name, confidence) = (name.clone(), rounded(confidence));
            let because = self.reasons(&candidates(examples, issue.number), &issue.vector)?;
            // We say only what we can back.
            if !because.is_empty() {
                suggestions.push(Suggestion { name, confidence, because });
            }
        }
        Ok(suggestions)
    }

    fn kind(&mut self, kinds: &KindModel, issue: &ReadIssue) -> Result<Option<LearnedKind>> {
        let Some((kind, confidence)) = kinds.predict(&issue.vector, issue.by_rules.category.kind())
        else {
            return Ok(None);
        };
        let examples = kinds.examples.get(&kind).map_or(&[][..], Vec::as_slice);
        let because = self.reasons(&candidates(examples, issue.number), &issue.vector)?;
        Ok(Some(LearnedKind { kind, confidence: rounded(confidence), because }))
    }

    fn advise(mut self, issue: &ReadIssue) -> Result<Advice> {
        let mut kinds: KindModel = self.store.load()?;
        let Profile { config, labels: existing, .. } = self.profile;
        kinds.labels.retain(|_, label| may_apply(label, config, existing));
        if !config.labels.categories {
            kinds.types.clear();
        }
        let requests: Requests = self.store.load()?;
        Ok(Advice {
            kind: self.kind(&kinds, issue)?,
            labels: self.labels(issue)?,
            unproven: self.unproven(issue)?,
            candidates: policy::candidates(&self.labels, &self.policies, &issue.scores),
            kind_labels: kinds.labels,
            issue_types: kinds.types,
            ask_first: ask_first(&self.store.load()?, &requests),
            never_asked: requests.never(),
            boilerplate: self.boilerplate.to_vec(),
        })
    }

    fn reasons(&mut self, candidates: &[u32], issue: &TermVector) -> Result<Vec<u32>> {
        let unread = candidates.iter().copied().filter(|it| !self.vectors.contains_key(it));
        for example in self.store.examples_of(&unread.collect::<Vec<_>>())? {
            self.vectors.insert(example.number, self.vocabulary.vector(&example.features));
        }
        Ok(closest(issue, candidates.iter().filter_map(|it| Some((*it, self.vectors.get(it)?)))))
    }
}

/// The newest of the `examples` that are older than the issue.
fn candidates(examples: &[u32], issue: u32) -> Vec<u32> {
    examples.iter().rev().copied().filter(|number| *number < issue).take(MAX_COMPARED).collect()
}
