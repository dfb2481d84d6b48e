//! Gemini Code Assist: untitled inline comments under a severity image. Its review bodies only
//! sum those up.

use super::{Bot, Draft, badge_severity, first_line, read_prose};

pub struct Gemini;

impl Bot for Gemini {
    fn logins(&self) -> &'static [&'static str] {
        &["gemini-code-assist[bot]", "gemini-code-assist"]
    }

    fn inline(&self, body: &str) -> Draft {
        Draft { severity: badge_severity(first_line(body)), ..Draft::from_prose(read_prose(body)) }
    }
}
