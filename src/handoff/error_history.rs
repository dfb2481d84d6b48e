//! What Sentry and Datadog know of an issue's error. It is private, and its type keeps it so.

use maud::{Markup, Render, html};

use super::markup;
use super::rich_text::RichSpan::{Bold, Code, Link, Text};
use super::rich_text::{RichLine, RichText};
use crate::error::Result;
use crate::text::{one_line, shorten};
use crate::time::Timestamp;

const MAX_RELEASE_CHARS: usize = 60;

/// Each log's name, with its answer.
///
/// Only `handoff` can read it, and the rest of the crate can only render it as a part of the
/// dashboard. It has no `Serialize`, `Display` or `Debug`, so it cannot be stored, logged, or put
/// in a comment or a prompt. Triage and research are in lower layers, and cannot even name it.
#[derive(Default)]
pub struct ErrorHistory(pub(super) Vec<(&'static str, Result<Option<ErrorStats>>)>);

pub(super) struct ErrorStats {
    /// Otherwise by the error line, which another error may share.
    pub is_by_id: bool,
    pub count: u64,
    /// How far back the log was searched, unless that is all the way.
    pub days: Option<u32>,
    pub first_seen: Option<Timestamp>,
    pub first_release: Option<String>,
    pub last_release: Option<String>,
    pub url: Option<String>,
}

impl ErrorHistory {
    /// Whether no log was asked.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A line for each log that knows the error.
    pub(super) fn text(&self) -> RichText {
        let mut text = RichText::default();
        for (name, answer) in &self.0 {
            if let Ok(Some(stats)) = answer {
                text.push_line(stats.line(name));
            }
        }
        text
    }
}

impl Render for ErrorHistory {
    fn render(&self) -> Markup {
        html! {
            @for (name, answer) in &self.0 {
                @match answer {
                    Ok(Some(stats)) => p { (markup::html_line(&stats.line(name))) },
                    Ok(None) => p.muted { (name) " does not know this error." },
                    Err(error) => p.notice.bad { (error) },
                }
            }
        }
    }
}

impl ErrorStats {
    fn line(&self, name: &str) -> RichLine {
        let what = if self.is_by_id { "this error" } else { "errors with this message" };
        let times = if self.count == 1 { "once".into() } else { format!("{} times", self.count) };
        let period = self.days.map(|days| format!(" in {days} days")).unwrap_or_default();
        let mut line = vec![Bold(name.into()), Text(format!(": {what} {times}{period}"))];
        if let Some((date, _)) =
            self.first_seen.map(|at| at.to_string()).as_ref().and_then(|at| at.split_once('T'))
        {
            line.push(Text(format!(", since {date}")));
        }
        let last = self.last_release.as_ref().filter(|&it| Some(it) != self.first_release.as_ref());
        for (when, release) in [("first", self.first_release.as_ref()), ("last", last)] {
            if let Some(release) = release.filter(|it| !it.trim().is_empty()) {
                line.push(Text(format!(", {when} in release ")));
                line.push(Code(shorten(&one_line(release), MAX_RELEASE_CHARS).into()));
            }
        }
        let url = self.url.clone().filter(|url| url.starts_with("http"));
        line.extend(url.into_iter().flat_map(|url| [Text(" ".into()), Link(url)]));
        line
    }
}

#[cfg(test)]
mod tests {
    use std::fmt::{Debug, Display};

    use serde::Serialize;

    use super::*;

    /// `is_sealed` can be called only on a type for which just one of these applies.
    trait Sealed<Way> {
        fn is_sealed() {}
    }
    impl<T> Sealed<()> for T {}
    impl<T: Serialize> Sealed<u8> for T {}
    impl<T: Display> Sealed<u16> for T {}
    impl<T: Debug> Sealed<u32> for T {}

    /// Stops compiling once the history can be written out as text.
    const _: fn() = <ErrorHistory as Sealed<_>>::is_sealed;

    #[test]
    fn a_message_has_what_was_found_and_the_dashboard_also_what_failed() {
        let stats = ErrorStats {
            is_by_id: false,
            count: 3,
            days: Some(30),
            first_seen: "2026-03-02T10:00:00Z".parse().ok(),
            first_release: Some("<b>1.0".into()),
            last_release: Some("<b>1.0".into()),
            url: Some("javascript:alert(1)".into()),
        };
        let failure = crate::error::Error::Unavailable("Sentry did not answer.".into());
        let history = ErrorHistory(vec![("Sentry", Err(failure)), ("Datadog", Ok(Some(stats)))]);
        assert_eq!(
            markup::plain(&history.text()),
            "Datadog: errors with this message 3 times in 30 days, since 2026-03-02, first in release <b>1.0"
        );
        let page = history.render().into_string();
        assert!(page.contains("Sentry did not answer.") && page.contains("&lt;b&gt;1.0"), "{page}");
    }
}
