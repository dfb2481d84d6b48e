//! What a repository's history and our own conversations there have shown.

use maud::{Markup, html};

use super::charts;
use super::form::PageRequest;
use super::format::{count, counted, percent, share};
use super::layout::{HtmlPage, Tone, badge, empty};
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
        div.charts.forms {
            (most_reported(&insights, &links))
            (questions(&insights))
        }
        (drafts(&tally))
        (saved_replies(repeated, &config, &links))
        (issue_form(&insights))
        (label_scores(&report, &insights))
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
    html! {
        section.card {
            h2 { "Reported most" }
            @if insights.most_reported.is_empty() {
                (empty("No recent issue has a subject label."))
            } @else {
                table.scores {
                    (head(&["Label", &format!("Last {PERIOD_DAYS} days"), &format!("The {PERIOD_DAYS} before")]))
                    @for subject in insights.most_reported.iter().take(TOP_ROWS) {
                        tr {
                            th scope="row" { bdi { (subject.name) } (charts::share(subject.recent.into(), peak.into())) }
                            td { (subject.recent) }
                            td { (subject.before) }
                        }
                    }
                }
            }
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
}

fn questions(insights: &Insights) -> Markup {
    html! {
        section.card {
            h2 { "Questions" }
            @if insights.questions.is_empty() {
                (empty("The bot has asked none yet."))
            } @else {
                table.scores {
                    (head(&["Asked for", "Issues", "Answered", "Then a brief"]))
                    @for question in &insights.questions {
                        tr {
                            th scope="row" { (question.field.title()) }
                            td { (question.asked) }
                            td { (percent(question.answered.into(), question.asked.into())) }
                            td { (percent(question.briefed.into(), question.asked.into())) }
                        }
                    }
                }
                p.muted { "Of the last " (counted(insights.conversations.into(), "conversation")) ". Those that lead to a brief most often are asked first." }
            }
        }
    }
}

fn drafts(tally: &DraftTally) -> Markup {
    let fates = [DraftFate::Sent, DraftFate::Edited, DraftFate::Dismissed];
    html! {
        @if *tally != DraftTally::default() {
            section.card {
                h2 { "What became of the latest drafts" }
                table.scores {
                    (head(&["Step", "Sent unchanged", "Edited", "Dismissed"]))
                    @for step in ReplyStep::ALL {
                        tr {
                            th scope="row" { @if step == ReplyStep::Ready { "briefs and notices" } @else { (<&str>::from(step)) } }
                            @for fate in fates { td { (tally.count(step, fate)) } }
                        }
                    }
                }
            }
        }
    }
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
    html! {
        @if !answers.is_empty() {
            section.card {
                h2 { "Answers that maintainers repeat" }
                div.work {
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
                        textarea.form readonly { "saved_replies:\n" @for entry in entries { (entry) } }
                    }
                }
            }
        }
    }
}

fn issue_form(insights: &Insights) -> Markup {
    html! {
        @if let Some(form) = &insights.issue_form {
            section.card {
                h2 { "Missing most often" }
                div.work {
                    table.scores {
                        (head(&["Detail", "New issues without it", "A maintainer asked"]))
                        @for lacking in insights.lacking.iter().take(TOP_ROWS) {
                            tr { th scope="row" { (lacking.field.title()) } td { (lacking.missing) } td { (lacking.requested) } }
                        }
                    }
                    label {
                        span { "A form that asks for it, to save as " code { ".github/ISSUE_TEMPLATE/bug.yml" } }
                        textarea.form readonly { (form) }
                    }
                }
            }
        }
    }
}

fn label_scores(report: &LearningReport, insights: &Insights) -> Markup {
    let is_ours = |label: &LabelReport| insights.kept.iter().any(|it| it.name == label.name);
    let (used, others): (Vec<_>, Vec<_>) =
        report.labels.iter().partition(|it| it.applied || is_ours(it));
    let table = |labels: &[&LabelReport]| {
        html! {
            div.scrolls tabindex="0" role="group" aria-label="Scores" {
                table.scores {
                    (head(&["Label", "Examples", "Precision", "Coverage", "Kept", "Use"]))
                    @for label in labels { (label_row(label, report, insights)) }
                }
            }
        }
    };
    html! {
        section.card {
            h2 { "Each label's score" }
            p.muted {
                "Tested on past issues that it had not learned from. A subject label is applied where "
                (share(report.wanted_precision)) " of its suggestions were right."
            }
            @if used.is_empty() { (empty("No label has proven itself yet.")) } @else { (table(&used)) }
            @if !others.is_empty() {
                details { summary { (counted(others.len() as u64, "other label")) } (table(&others)) }
            }
        }
    }
}

fn label_row(label: &LabelReport, report: &LearningReport, insights: &Insights) -> Markup {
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
    html! {
        tr {
            th scope="row" { bdi { (label.name) } }
            td { (count(label.examples as u64)) }
            // Only a subject's own classifier decides whether it is applied.
            @if let (LabelRole::Subject, Some(precision)) = (label.role, label.precision) {
                td { (share(precision)) " of about " (label.tested) }
                td { (share(label.coverage)) }
            } @else {
                td { "–" } td { "–" }
            }
            td { @match fate { Some(fate) => { (fate.kept) " of " (fate.applied) }, None => "–" } }
            td { (badge(tone, reason)) }
        }
    }
}

fn head(names: &[&str]) -> Markup {
    html! { thead { tr { @for name in names { th scope="col" { (name) } } } } }
}
