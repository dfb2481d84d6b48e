//! One turn's record: why it ended as it did, what was said, and each agent's part in it.

use maud::{Markup, html};

use super::comment;
use super::format::{counted, dollars, duration, sentence, time, words};
use super::layout::{Tone, badge};
use crate::repository::config::Mode;
use crate::repository::taxonomy::Field;
use crate::research::ToolTrace;
use crate::triage::record::{AgentRun, Check, Judge, Outcome, RunRecord, Spend};

pub fn turn(run: &RunRecord) -> Markup {
    html! {
        article.card.quiet[run.outcome == Outcome::Silent && run.draft.is_none()] {
            header.row {
                h2 { (heading(run)) }
                p.facts {
                    (time(run.at))
                    @if !run.trigger.is_empty() { span { "event: " (run.trigger.replace('_', " ")) } }
                    @if let Some(login) = run.commenter.as_ref().or(run.participant.as_ref()) && !run.is_press() { bdi { "@" (login) } }
                    @if run.round > 0 { span { "round " (run.round) } }
                    @if run.mode != Mode::Comment { span { "mode: " (words(&run.mode).to_lowercase()) } }
                    span { (duration(run.millis)) }
                    (cost(run.usage()))
                }
            }
            p { (sentence(&run.reason)) }
            @for note in &run.notes { p.notice.warn { (sentence(note)) } }
            @if let Some(sign) = &run.suspected_injection { p.notice.bad { "Suspected prompt injection: " (sign) } }
            (conclusions(run))
            div.columns {
                @if let Some(text) = &run.comment {
                    (comment::figure(if run.comment_id.is_some() { "The bot said" } else { "The bot would have said" }, text))
                }
                @if let Some(draft) = &run.draft { (comment::figure("The bot drafted", draft)) }
                @if !run.agents.is_empty() {
                    figure { figcaption { "How it got there" } @for agent in &run.agents { (agent_run(agent)) } }
                }
            }
        }
    }
}

fn heading(run: &RunRecord) -> String {
    let is_withheld = match run.outcome {
        Outcome::Closed => !run.has_marked(),
        _ => run.comment.is_some() && run.comment_id.is_none(),
    };
    match run.outcome {
        _ if run.draft.is_some() && run.comment.is_none() => "Drafted".into(),
        Outcome::Granted => "Granted a round".into(),
        outcome if is_withheld => format!("{}, but not on GitHub", words(&outcome)),
        outcome => words(&outcome),
    }
}

fn conclusions(run: &RunRecord) -> Markup {
    let titles =
        |fields: &[Field]| fields.iter().map(|field| field.title()).collect::<Vec<_>>().join(", ");
    let [added, removed, typed, assigned] = if run.has_marked() {
        ["Labels added", "Labels removed", "Issue type", "Assigned"]
    } else {
        ["Would add labels", "Would remove labels", "Would set the type", "Would assign"]
    };
    let rows = [
        ("Category", run.category.map(|category| category.title().to_owned())),
        ("Severity", run.severity.map(|severity| severity.name().to_owned())),
        ("Grounds", run.severity_reason.clone()),
        ("Complete", run.completeness.map(|share| format!("{share}%"))),
        ("Asked for", Some(titles(&run.asked))),
        ("Missing", Some(titles(&run.missing))),
        (added, Some(run.labels_added.join(", "))),
        (removed, Some(run.labels_removed.join(", "))),
        (typed, run.type_set.clone()),
        (assigned, Some(run.assigned.join(", "))),
    ];
    html! {
        dl.pairs {
            @for (name, value) in rows {
                @if let Some(value) = value.filter(|value| !value.is_empty()) { div { dt { (name) } dd { (value) } } }
            }
        }
    }
}

fn agent_run(run: &AgentRun) -> Markup {
    html! {
        details.agent {
            summary {
                strong {
                    (words(&run.agent))
                    @if let Some(subject) = &run.subject { " of " (words(subject).to_lowercase()) }
                }
                span.facts {
                    span { @if run.by == Judge::Model { "model" } @else { "rules" } }
                    span { (duration(run.millis)) }
                    (cost(run.usage))
                    @if let Some(score) = run.score {
                        @match score.value() {
                            Some(value) => (badge(if score.is_failing() { Tone::Bad } else { Tone::Good }, &format!("{value} of 5"))),
                            None => (badge(Tone::Warn, "unscored")),
                        }
                    }
                    @if run.problem.is_some() { (badge(Tone::Warn, "problem")) }
                }
            }
            @if let Some(problem) = &run.problem { p.notice.warn { (sentence(problem)) } }
            @if !run.reasoning.is_empty() { p { (run.reasoning) } }
            ul.items {
                @for trace in &run.tools { (tool(trace)) }
                @for line in &run.checks { (check(line)) }
            }
            @for (name, text) in [("What it saw", &run.saw), ("What it answered", &run.said)] {
                @if !text.is_empty() { h3 { (name) } pre { (text) } }
            }
        }
    }
}

fn tool(trace: &ToolTrace) -> Markup {
    html! {
        li {
            p { strong { (trace.tool) } " " code { (trace.query) } " " span.muted { (duration(trace.millis)) } }
            @if let Some(error) = &trace.error {
                p { (badge(Tone::Bad, "failed")) " " (error) }
            } @else if trace.found.is_empty() {
                p.muted { "Nothing strong enough to show." }
            }
            @for found in &trace.found { p { (found) } }
        }
    }
}

fn check(check: &Check) -> Markup {
    // A name that is already words may hold a path.
    let name =
        if check.name.contains(' ') { check.name.clone() } else { check.name.replace('_', " ") };
    html! {
        li {
            p {
                @if check.passed { (badge(Tone::Good, "yes")) } @else { (badge(Tone::Bad, "no")) }
                " " (name)
            }
            p.muted { (check.evidence) }
        }
    }
}

fn cost(usage: Spend) -> Markup {
    html! {
        @if usage.tokens() > 0 { span { (counted(usage.tokens(), "token")) } }
        @if let Some(cost) = usage.cost { span { (dollars(cost)) } }
    }
}
