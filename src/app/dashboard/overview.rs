//! The front page: how triage has gone lately.

use maud::{Markup, html};

use super::format::{count, counted, dollars, percent};
use super::layout::{Page, empty};
use super::scope::Scope;
use super::visit::Visit;
use super::{CONVERSATIONS, HOME, PREVIEW, charts};
use crate::app::Ctx;
use crate::app::activity::{KEEP_DAYS, Status, Tally, Totals};
use crate::error::Result;
use crate::ports::encode_component;
use crate::triage::record::Usage;

pub async fn page(ctx: &Ctx, visit: &Visit) -> Result<Page> {
    let scope = Scope::of(ctx, &visit.form).await?;
    let mut totals = Totals::default();
    scope.ask(ctx, &Tally).await?.into_iter().for_each(|(_, more)| totals += more);
    let body = html! {
        p.muted { "Issues that the bot looked at in the last " (KEEP_DAYS) " days." }
        (scope.filter(html! {}))
        @if totals.issues.is_empty() {
            (empty("Nothing yet. An issue appears here as soon as the bot has looked at it."))
            p { a href=(PREVIEW) { "See what it would say to one" } }
        } @else {
            (notices(&totals, visit.form.get("repo")))
            (figures(&totals))
            (all_charts(&totals, ctx.now().day()))
        }
    };
    Ok(Page::new("Overview", HOME, body))
}

fn notices(totals: &Totals, repo: &str) -> Markup {
    let waiting =
        [(Status::Parked, "with a parked event"), (Status::Draft, "with a draft to review")];
    html! {
        @if totals.is_partial { p.notice { "A busy repository is counted by its most recent issues only." } }
        @for (status, what) in waiting {
            @if let Some(issues) = totals.statuses.get(&status) {
                p.notice.warn {
                    a href={ (CONVERSATIONS) "?status=" (status.name()) "&repo=" (encode_component(repo)) } {
                        (counted(*issues, "issue")) " " (what)
                    }
                }
            }
        }
    }
}

fn figures(totals: &Totals) -> Markup {
    let asking = totals.statuses.get(&Status::Asking).copied().unwrap_or(0);
    let ended: u64 = totals.rounds.values().sum();
    let rounds: u64 =
        totals.rounds.iter().map(|(rounds, issues)| u64::from(*rounds) * issues).sum();
    let mean_rounds =
        if ended == 0 { "–".into() } else { format!("{:.1}", rounds as f64 / ended as f64) };
    let mut usage = Usage::default();
    totals.usage.values().for_each(|day| usage += *day);
    let unpriced = match totals.unpriced_tokens {
        0 => "at list prices".into(),
        tokens => format!("no price for {}", counted(tokens, "token")),
    };
    let cost =
        usage.cost.or((usage.tokens() == 0).then_some(0.0)).map_or_else(|| "–".into(), dollars);
    let figures = [
        (
            "Issues",
            count(totals.issues.values().sum()),
            format!("{} awaiting an answer", count(asking)),
        ),
        (
            "Actionable",
            percent(totals.actionable, ended),
            format!("{} of {} finished", count(totals.actionable), count(ended)),
        ),
        ("Rounds per issue", mean_rounds, "when finished".into()),
        (
            "Disagreement",
            percent(totals.disagreed, totals.briefed),
            format!("{} of {}", count(totals.disagreed), counted(totals.briefed, "brief")),
        ),
        (
            "Tokens",
            count(usage.tokens()),
            format!("in {}", counted(usage.calls.into(), "model call")),
        ),
        ("Cost", cost, unpriced),
    ];
    html! {
        dl.figures {
            @for (name, value, note) in figures {
                div.card { dt { (name) } dd.value { (value) } dd.muted { (note) } }
            }
        }
    }
}

fn all_charts(totals: &Totals, today: i64) -> Markup {
    let days = today - i64::from(KEEP_DAYS) + 1..=today;
    let mut categories: Vec<_> = totals
        .categories
        .iter()
        .map(|(category, issues)| (category.title().to_owned(), *issues))
        .collect();
    categories.sort_by_key(|(_, issues)| std::cmp::Reverse(*issues));
    let statuses = totals
        .statuses
        .iter()
        .filter(|(status, _)| !matches!(status, Status::Draft | Status::Parked));
    let statuses: Vec<_> = statuses.map(|(status, issues)| (status.name(), *issues)).collect();
    let most_rounds = totals.rounds.keys().fold(3, |most, rounds| most.max(*rounds));
    let rounds = |rounds: u8| {
        (counted(rounds.into(), "round"), totals.rounds.get(&rounds).copied().unwrap_or(0))
    };
    let score = |score: u8| {
        let name = if score == 0 { "unscored".into() } else { format!("{score} of 5") };
        (name, totals.scores.get(&score).copied().unwrap_or(0))
    };
    html! {
        div.charts {
            (charts::by_day("New issues by day", "issue", days.clone(), &|day| totals.issues.get(&day).copied().unwrap_or(0)))
            (charts::by_day("Tokens by day", "token", days, &|day| totals.usage.get(&day).map_or(0, |usage| usage.tokens())))
            (charts::bars("Categories", &categories))
            (charts::bars("Where issues stand", &statuses))
            (charts::bars("Rounds of questions", &(0..=most_rounds).map(rounds).collect::<Vec<_>>()))
            (charts::bars("Critic scores", &(0..=5).rev().map(score).collect::<Vec<_>>()))
        }
    }
}
