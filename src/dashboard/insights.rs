//! What a repository's history and our own conversations there have shown.

use maud::{Markup, Render, html};

use super::charts::{self, table};
use super::form::PageRequest;
use super::format::{count, counted, percent, share};
use super::layout::{HtmlPage, Tone, badge, empty, section};
use super::overview::{figure, rate};
use super::paths::INSIGHTS;
use super::reasons::IssueLinks;
use super::scope::Scope;
use crate::error::Result;
use crate::inbox::service::ReadInbox;
use crate::inbox::tally::DraftTally;
use crate::learning::insights::PERIOD_DAYS;
use crate::learning::report::LabelReport;
use crate::learning::roles::LabelRole;
use crate::learning::{Insights, LearningReport, service};
use crate::repository::config::{Config, PATH, ReplyStep};
use crate::repository::service as profile;
use crate::research::RepeatedAnswer;
use crate::research::service::ReadRepeatedAnswers;
use crate::runtime::{Address, Ctx};
use crate::triage::record::DraftFate;

const TOP_ROWS: usize = 10;

pub async fn page(ctx: &Ctx, request: &PageRequest) -> Result<HtmlPage> {
    let scope = Scope::of(ctx, &request.form).await?.first_only();
    let show =
        |body| HtmlPage::new("Insights", INSIGHTS, html! { (scope.filter(html! {})) (body) });
    let Some(repo) = scope.repos.first() else {
        return Ok(show(empty("Name a repository to see what its issues show.")));
    };
    let (report, insights) =
        (service::report(ctx, repo).await?, service::insights(ctx, repo).await?);
    let (repository, links) = (Address::repository(repo), IssueLinks::of(ctx, repo));
    let tally = ctx.call(&repository, &ReadInbox).await?.state.tally;
    let repeated = ctx.call(&repository, &ReadRepeatedAnswers).await?;
    let config = profile::load(ctx, repo).await?.config;
    Ok(show(html! {
        @if !report.ready {
            p.notice.busy role="status" { "The repository's past issues are still being read. Come back in a few minutes for more." }
        }
        (figures(&report, &insights))
        div.columns {
            (section("Reported most", most_reported(&insights, &links)))
            (section("Questions", questions(&insights)))
        }
        (section("What became of the latest drafts", drafts(&tally)))
        (saved_replies(repeated, &config, &links))
        @if let Some(form) = &insights.issue_form { (section("Missing most often", issue_form(&insights, form))) }
        (section("Each label's score", label_scores(&report, &insights)))
    }))
}

fn figures(report: &LearningReport, insights: &Insights) -> Markup {
    let applied = insights.kept.iter().map(|label| u64::from(label.applied)).sum();
    let kept = insights.kept.iter().map(|label| u64::from(label.kept)).sum();
    let matched = insights.matched.into();
    let proven = report.labels.iter().filter(|label| label.applied).count() as u64;
    let (kind, by_rules) = (report.kind.accuracy, report.kind.rules_accuracy);
    html! {
        dl.figures {
            (figure("Labels in use", &count(proven), html! { "learned from " (counted(report.issues as u64, "issue")) }))
            (rate("Labels kept", kept, applied, &format!("{} applied", count(applied))))
            (rate("Matches kept", insights.matches_kept.into(), matched, &format!("{} mentioned", count(matched))))
            (figure("Kind right", &kind.map_or_else(|| "–".into(), share), html! {
                @match by_rules {
                    Some(by_rules) => { "the rules alone: " (share(by_rules)) },
                    None => "too few examples",
                }
            }))
        }
    }
}

fn most_reported(insights: &Insights, links: &IssueLinks) -> Markup {
    let peak = insights.most_reported.first().map_or(0, |it| it.recent);
    let rows = insights.most_reported.iter().take(TOP_ROWS).map(|subject| {
        let name = html! { (subject.name) (charts::share(subject.recent.into(), peak.into())) };
        [name, subject.recent.render(), subject.before.render()]
    });
    let head = ["Label", &format!("Last {PERIOD_DAYS} days"), &format!("The {PERIOD_DAYS} before")];
    html! {
        (table(head, rows, "No recent issue has a subject label."))
        @if !insights.most_repeated.is_empty() {
            p.facts {
                span { "Reported again:" }
                @for (original, times) in insights.most_repeated.iter().take(TOP_ROWS) {
                    span { (links.number(*original)) " " (counted((*times).into(), "time")) }
                }
            }
        }
    }
}

fn questions(insights: &Insights) -> Markup {
    let rows = insights.questions.iter().map(|it| {
        let of_asked = |part: u32| percent(part.into(), it.asked.into());
        [it.field.title().into(), it.asked.to_string(), of_asked(it.answered), of_asked(it.briefed)]
    });
    html! {
        (table(["Asked for", "Issues", "Answered", "Then a brief"], rows, "None has asked for a missing detail yet."))
        p.muted { "Questions for the checklist's details, in the last " (counted(insights.conversations.into(), "conversation")) ". Those that lead to a brief most often are asked first." }
    }
}

fn drafts(tally: &DraftTally) -> Markup {
    let rows = ReplyStep::ALL.into_iter().filter_map(|step| {
        let name = if step == ReplyStep::Ready { "briefs and notices" } else { step.into() };
        let [sent, edited, dismissed] = [DraftFate::Sent, DraftFate::Edited, DraftFate::Dismissed]
            .map(|fate| tally.count(step, fate));
        (sent + edited + dismissed > 0)
            .then(|| [name.render(), sent.render(), edited.render(), dismissed.render()])
    });
    table(["Step", "Sent unchanged", "Edited", "Dismissed"], rows, "None has been dealt with yet.")
}

fn saved_replies(mut answers: Vec<RepeatedAnswer>, config: &Config, links: &IssueLinks) -> Markup {
    answers
        .retain(|answer| config.saved_replies.values().all(|saved| !answer.is_like(&saved.text)));
    answers.truncate(TOP_ROWS);
    // A JSON string is a YAML string.
    let entries = answers.iter().map(|RepeatedAnswer { issues, title, text }| {
        let [when, text] =
            [&format!("Reports like: {title}"), text].map(|it| serde_json::json!(it));
        format!("  like-{}:\n    when: {when}\n    text: {text}\n", issues[0])
    });
    let body = html! {
        div.columns {
            ul.items {
                @for answer in &answers {
                    li { p { (answer.text) } p.facts {
                        span { (counted(answer.issues.len() as u64, "issue")) }
                        @for number in answer.issues.iter().take(TOP_ROWS) { (links.number(*number)) }
                    } }
                }
            }
            label {
                span { "As saved replies, for " code { (PATH) } ". Reword each " code { "when" } " to say which issues it is for" }
                textarea.file readonly { "saved_replies:\n" @for entry in entries { (entry) } }
            }
        }
    };
    html! { @if !answers.is_empty() { (section("Answers that maintainers repeat", body)) } }
}

fn issue_form(insights: &Insights, form: &str) -> Markup {
    let lacking = insights.lacking.iter().take(TOP_ROWS);
    let rows =
        lacking.map(|it| [it.field.title().render(), it.missing.render(), it.requested.render()]);
    html! {
        div.columns {
            (table(["Detail", "New issues without it", "A maintainer asked"], rows, ""))
            label {
                span { "A form that asks for it, to save as " code { ".github/ISSUE_TEMPLATE/bug.yml" } }
                textarea.file readonly { (form) }
            }
        }
    }
}

fn label_scores(report: &LearningReport, insights: &Insights) -> Markup {
    let is_ours = |label: &LabelReport| insights.kept.iter().any(|it| it.name == label.name);
    let (used, others): (Vec<_>, Vec<_>) =
        report.labels.iter().partition(|it| it.applied || is_ours(it));
    let scores = |labels: &[&LabelReport]| {
        let rows = labels.iter().map(|label| label_row(label, report, insights));
        let head = ["Label", "Examples", "Precision", "Coverage", "Kept", "Use"];
        table(head, rows, "No label has proven itself yet.")
    };
    html! {
        p.muted {
            "Tested on past issues that it had not learned from. A subject label is applied where "
            (share(report.wanted_precision)) " of its suggestions were right."
        }
        (scores(&used))
        @if !others.is_empty() {
            details { summary { (counted(others.len() as u64, "other label")) } (scores(&others)) }
        }
    }
}

fn label_row(label: &LabelReport, report: &LearningReport, insights: &Insights) -> [Markup; 6] {
    let fate = insights.kept.iter().find(|fate| fate.name == label.name);
    let names_kind = report.kind.labels.values().any(|name| *name == label.name);
    let (tone, reason) = match label.role {
        _ if label.applied => (Tone::Good, "applied"),
        LabelRole::Kind if names_kind => (Tone::Plain, "by the kind"),
        LabelRole::Kind => (Tone::Plain, "a kind"),
        LabelRole::Process => (Tone::Plain, "workflow"),
        LabelRole::Subject if label.coverage > 0.0 => (Tone::Plain, "turned off"),
        LabelRole::Subject => (Tone::Plain, "not proven"),
    };
    // Only a subject's own classifier decides whether it is applied.
    let (precision, coverage) = match (label.role, label.precision) {
        (LabelRole::Subject, Some(precision)) => {
            (format!("{} of about {}", share(precision), label.tested), share(label.coverage))
        }
        _ => ("–".into(), "–".into()),
    };
    let kept = fate.map_or_else(|| "–".into(), |it| format!("{} of {}", it.kept, it.applied));
    let (name, examples) = (label.name.render(), count(label.examples as u64).render());
    [name, examples, precision.render(), coverage.render(), kept.render(), badge(tone, reason)]
}
