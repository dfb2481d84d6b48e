//! How triage has gone lately.

use std::cmp::Reverse;

use maud::{Markup, html};

use super::charts;
use super::form::PageRequest;
use super::format::{count, counted, dollars, percent, words};
use super::layout::{HtmlPage, empty};
use super::paths::{OVERVIEW, PREVIEW};
use super::scope::Scope;
use crate::dashboard::activity::{IssueStatus, KEEP_DAYS, SumUp, Totals};
use crate::error::Result;
use crate::runtime::Ctx;

const MICROS_PER_DOLLAR: f64 = 1e6;

pub async fn page(ctx: &Ctx, request: &PageRequest) -> Result<HtmlPage> {
    let scope = Scope::of(ctx, &request.form).await?;
    let mut totals = Totals::default();
    scope.ask(ctx, &SumUp).await?.iter().for_each(|(_, more)| totals.merge(more));
    let body = html! {
        p.muted { "Issues that the bot looked at in the last " (KEEP_DAYS) " days." }
        (scope.filter(html! {}))
        @if totals.issues.total() == 0 {
            (empty("Nothing yet. An issue appears here as soon as the bot has looked at it."))
            p { a href=(PREVIEW) { "See what it would say to one" } }
        } @else {
            @if totals.is_partial { p.notice { "A busy repository is counted by its most recent issues only." } }
            (figures(&totals))
            (all_charts(&totals, ctx.now().day()))
        }
    };
    Ok(HtmlPage::new("Overview", OVERVIEW, body))
}

fn figures(totals: &Totals) -> Markup {
    let asking = totals.statuses.get(IssueStatus::Asking);
    let ended = totals.rounds.total();
    let rounds: u64 = totals.rounds.iter().map(|(rounds, issues)| u64::from(rounds) * issues).sum();
    let mean_rounds =
        if ended == 0 { "–".into() } else { format!("{:.1}", rounds as f64 / ended as f64) };
    let usage = totals.usage.total();
    let unpriced = match totals.unpriced_tokens {
        0 => "at list prices".into(),
        tokens => format!("no price for {}", counted(tokens, "token")),
    };
    let cost =
        usage.cost.or((usage.tokens() == 0).then_some(0.0)).map_or_else(|| "–".into(), dollars);
    html! {
        dl.figures {
            (figure("Issues", &count(totals.issues.total()), html! { (count(asking)) " still being asked" }))
            (rate("Actionable", totals.actionable, ended, &format!("{} finished", count(ended))))
            (figure("Rounds per issue", &mean_rounds, html! { "when finished" }))
            (rate("Disagreement", totals.disagreed, totals.briefed, &counted(totals.briefed, "brief")))
            (figure("Tokens", &count(usage.tokens()), html! { "in " (counted(usage.calls.into(), "model call")) }))
            (figure("Cost", &cost, html! { (unpriced) }))
        }
    }
}

pub fn figure(name: &str, value: &str, note: Markup) -> Markup {
    html! { div.card { dt { (name) } dd.value { (value) } dd.muted { (note) } } }
}

pub fn rate(name: &str, part: u64, whole: u64, whole_in_words: &str) -> Markup {
    let note = html! { (count(part)) " of " (whole_in_words) (charts::share(part, whole)) };
    figure(name, &percent(part, whole), note)
}

fn all_charts(totals: &Totals, today: i64) -> Markup {
    let days = today - i64::from(KEEP_DAYS) + 1..=today;
    let categories = totals.categories.iter().map(|(it, issues)| (it.title().to_owned(), issues));
    let statuses = totals
        .statuses
        .iter()
        .filter(|(it, _)| !matches!(it, IssueStatus::Draft | IssueStatus::Parked));
    let statuses = statuses.map(|(it, issues)| (words(&it), issues));
    let most_first = |mut bars: Vec<(String, u64)>| {
        bars.sort_by_key(|(_, issues)| Reverse(*issues));
        bars
    };
    let most_rounds = totals.rounds.iter().fold(3, |most, (rounds, _)| most.max(rounds));
    let rounds = |rounds: u8| (counted(rounds.into(), "round"), totals.rounds.get(rounds));
    let score = |score: u8| {
        let name = if score == 0 { "Unscored".into() } else { format!("{score} of 5") };
        (name, totals.scores.get(score))
    };
    let has_model = totals.usage.total().calls > 0;
    let micros_on = |day| (totals.usage.get(day).cost.unwrap_or(0.0) * MICROS_PER_DOLLAR) as u64;
    html! {
        (charts::by_day("New issues by day", |issues| counted(issues, "issue"), days.clone(), &|day| totals.issues.get(day)))
        div.columns {
            @if has_model {
                (charts::by_day("Tokens by day", |tokens| counted(tokens, "token"), days.clone(), &|day| totals.usage.get(day).tokens()))
                (charts::by_day("Cost by day", |micros| dollars(micros as f64 / MICROS_PER_DOLLAR), days, &micros_on))
            }
            (charts::bars("Categories", &most_first(categories.collect())))
            (charts::bars("Where issues stand", &most_first(statuses.collect())))
            (charts::bars("Rounds of questions", &(0..=most_rounds).map(rounds).collect::<Vec<_>>()))
            @if has_model { (charts::bars("Critic scores", &(0..=5).rev().map(score).collect::<Vec<_>>())) }
        }
    }
}
