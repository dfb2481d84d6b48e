//! Makes an agent's Markdown safe to post under our name. Its formatting and links stay; it wakes
//! nobody new, gives no bot a command, holds no marker, and cannot swallow what we write after it.

use super::fences::{self, CodeSpans};
use crate::ids::Login;
use crate::text::inert::{LISTENING_BOTS, WORD_JOINER, without_commands};
use crate::text::pattern::Pattern;

/// Only those in `audience` can be mentioned.
pub fn defuse(markdown: &str, audience: &[Login]) -> String {
    let text = without_commands(&markdown.replace("<!--", &format!("<{WORD_JOINER}!--")));
    let code = CodeSpans::of_code(&text);
    let mut safe = String::with_capacity(text.len());
    let mut in_address = false;
    let mut copied = 0;
    for (at, c) in text.char_indices() {
        let (before, rest) = text.split_at(at);
        in_address = rest.starts_with("https://") || (in_address && is_address_char(c));
        let Some(name) = after_at_sign(rest).filter(|name| !name.starts_with(WORD_JOINER)) else {
            continue;
        };
        let is_mention = if code.contain(at) {
            LISTENING_BOTS.iter().any(|bot| strip_name(name, bot).is_some())
        } else {
            let in_path = in_address && before.ends_with('/');
            !in_path && !before.ends_with(|c: char| c.is_ascii_alphanumeric())
        };
        if is_mention && !audience.iter().any(|login| names(name, login)) {
            let name_start = text.len() - name.len();
            safe.push_str(&text[copied..name_start]);
            safe.push(WORD_JOINER);
            copied = name_start;
        }
    }
    safe.push_str(&text[copied..]);
    let closer = fences::closer(&safe);
    safe + &closer
}

fn is_address_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || ":/.-_@".contains(c)
}

/// What follows a leading `@`, also one written as an HTML entity.
fn after_at_sign(text: &str) -> Option<&str> {
    static ENTITY: Pattern = Pattern::new("^&(commat|#0*64|#[xX]0*40);");
    let entity = || text.starts_with('&').then(|| ENTITY.regex().find(text))?;
    text.strip_prefix('@').or_else(|| text.get(entity()?.end()..))
}

fn strip_name<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(name.len())?;
    start.eq_ignore_ascii_case(name).then_some(rest)
}

/// Whether `text` starts with this login, and not with a longer one or with one of its teams.
fn names(text: &str, login: &Login) -> bool {
    strip_name(text, login.as_str().trim_end_matches("[bot]")).is_some_and(|rest| {
        !rest.starts_with(|c: char| c.is_ascii_alphanumeric() || "-_/&\\".contains(c))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_audience_is_mentioned() {
        let audience = [Login::new("Maintainer"), Login::new("coderabbitai[bot]")];
        for (text, expected) in [
            ("@maintainer, @CodeRabbitAI: done", "@maintainer, @CodeRabbitAI: done"),
            (
                "cc @codex/@maintainer-two **@maintainer/team**",
                "cc @^codex/@^maintainer-two **@^maintainer/team**",
            ),
            ("&#64;a &#x040;b &commat;c \\@d", "&#64;^a &#x040;^b &commat;^c \\@^d"),
            ("`@Override` and `@codex review`", "`@Override` and `@^codex review`"),
            (
                "react@19, https://example.com/@scope/a,@b",
                "react@19, https://example.com/@scope/a,@^b",
            ),
            ("<!-- `@a` -->", "<^!-- `@a` -->"),
            (
                "Done.\n/lgtm\n /approve cancel\n/usr/bin",
                "Done.\n^/lgtm\n ^/approve cancel\n/usr/bin",
            ),
            ("~~~~\n@decorator", "~~~~\n@decorator\n~~~~"),
        ] {
            assert_eq!(defuse(text, &audience).replace(WORD_JOINER, "^"), expected);
        }
    }
}
