//! What a repository's history and our own conversations there have shown.

use maud::{Markup, html};

use super::charts;
use super::chooser::Chooser;
use super::form::PageRequest;
use super::format::{count, counted, percent, share};
use super::layout::{HtmlPage, Tone, badge, empty};
use super::overview::{figure, rate};
use super::paths::INSIGHTS;
use super::reasons::IssueLinks;
use crate::error::Result;
use crate::learning::insights::PERIOD_DAYS;
use crate::learning::report::LabelReport;
use crate::learning::roles::LabelRole;
use crate::learning::{Insights, LearningReport, service};
use crate::runtime::Ctx;

const TOP_ROWS: usize = 10;

pub async fn page(ctx: &Ctx, request: &PageRequest) -> Result<HtmlPage> {
    let chooser = Chooser::of(ctx, &request.form).await?;
    let show =
        |body| HtmlPage::new("Insights", INSIGHTS, html! { (chooser.filter(html! {})) (body) });
    let Some(repo) = &chooser.repo else {
        return Ok(show(empty("Name a repository to see what its issues show.")));
    };
    let (report, insights) =
        (service::report(ctx, repo).await?, service::insights(ctx, repo).await?);
    Ok(show(html! {
        @if !report.ready {
            p.notice.busy role="status" { "The repository's past issues are still being read. Come back in a few minutes for more." }
        }
        (figures(&report, &insights))
        div.charts.forms {
            (most_reported(&insights, &IssueLinks::of(ctx, repo)))
            (questions(&insights))
        }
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
            td { (label.precision.map_or_else(|| "–".into(), share)) }
            td { (share(label.coverage)) }
            td { @match fate { Some(fate) => { (fate.kept) " of " (fate.applied) }, None => "–" } }
            td { (badge(tone, reason)) }
        }
    }
}

fn head(names: &[&str]) -> Markup {
    html! { thead { tr { @for name in names { th scope="col" { (name) } } } } }
}
