//! The backlog's three lists, with a box to tick for each change.

use maud::{Markup, html};

use super::changes::Writable;
use crate::dashboard::layout::{Tone, badge};
use crate::dashboard::reasons::{IssueLinks, because};
use crate::learning::service::BacklogIssue;
use crate::repository::taxonomy::Severity;
use crate::research::service::{BacklogSurvey, Cluster, ProbablyFixed};

/// `None` if there is nothing to suggest.
pub fn all(
    issues: &[BacklogIssue],
    survey: &BacklogSurvey,
    links: &IssueLinks,
    writable: Writable,
) -> Option<Markup> {
    let lists = Lists { issues, links, writable };
    let lacking = issues.iter().filter(|issue| !issue.labels.is_empty());
    let sections = [
        ("Suggested labels", lacking.map(|it| lists.labels(it)).collect::<Vec<_>>()),
        ("Duplicates", survey.clusters.iter().map(|it| lists.cluster(it)).collect()),
        ("Probably fixed", survey.probably_fixed.iter().map(|it| lists.fixed(it)).collect()),
    ];
    let filled: Vec<_> = sections.iter().filter(|(_, rows)| !rows.is_empty()).collect();
    (!filled.is_empty()).then(|| {
        html! {
            @for (title, rows) in filled {
                section { h2 { (title) } ul.card.rows { @for row in rows { li { (row) } } } }
            }
        }
    })
}

struct Lists<'a> {
    issues: &'a [BacklogIssue],
    links: &'a IssueLinks,
    writable: Writable,
}

impl Lists<'_> {
    fn labels(&self, BacklogIssue { number, title, labels, .. }: &BacklogIssue) -> Markup {
        let is_enabled = !matches!(self.writable, Writable::Nothing(_));
        html! {
            div {
                (self.links.titled(*number, title))
                @for label in labels {
                    p.choice {
                        label {
                            input type="checkbox" name="label" value={ (number) " " (label.name) } disabled[!is_enabled]
                                aria-label={ "Add " (label.name) " to #" (number) };
                            (badge(Tone::Plain, &label.name))
                        }
                        (because(label, self.links))
                    }
                }
            }
            (self.severity(*number))
        }
    }

    fn cluster(&self, Cluster { original, duplicates }: &Cluster) -> Markup {
        html! {
            div {
                (self.links.titled(original.number, &original.title))
                @for copy in duplicates {
                    p.choice {
                        (self.closing("duplicate", copy.number, original.number, "a duplicate"))
                        a href=(self.links.url(copy.number)) { bdi { (copy.title) } }
                        (self.severity(copy.number))
                    }
                }
            }
        }
    }

    fn fixed(&self, ProbablyFixed { issue, like, pull }: &ProbablyFixed) -> Markup {
        html! {
            div {
                (self.links.titled(issue.number, &issue.title))
                p.choice {
                    (self.closing("fixed", issue.number, *pull, "fixed"))
                    span.muted {
                        (self.links.number(*pull)) " was merged to fix "
                        @match like {
                            Some(twin) => { "the similar " (self.links.number(twin.number)) " " bdi { (twin.title) } },
                            None => "it",
                        }
                    }
                }
            }
            (self.severity(issue.number))
        }
    }

    fn closing(&self, name: &str, issue: u32, other: u32, reason: &str) -> Markup {
        html! {
            label {
                input type="checkbox" name=(name) value={ (issue) " " (other) } disabled[self.writable != Writable::All];
                "Close #" (issue) " as " (reason)
            }
        }
    }

    /// Only a severity that should catch the eye.
    fn severity(&self, number: u32) -> Markup {
        let severity =
            self.issues.iter().find(|issue| issue.number == number).map(|it| it.severity);
        html! {
            @match severity {
                Some(Severity::Critical) => span.badges { (badge(Tone::Bad, "critical")) },
                Some(Severity::High) => span.badges { (badge(Tone::Warn, "high")) },
                _ => {}
            }
        }
    }
}
