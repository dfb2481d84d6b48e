//! Reads a CODEOWNERS file as GitHub does: case matters, the last matching line wins, and a line
//! that is not valid is skipped.

use serde::{Deserialize, Serialize};

use super::glob;

/// Longer patterns and paths are not matched, which bounds the work of one comparison.
const MAX_PATH_BYTES: usize = 1_024;

/// Who owns which files of a repository.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CodeOwners {
    rules: Vec<Rule>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
struct Rule {
    pattern: String,
    owners: Vec<String>,
}

impl CodeOwners {
    /// Where GitHub looks for the file, in order.
    pub const PATHS: [&str; 3] = [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"];

    pub fn parse(text: &str) -> Self {
        Self { rules: text.lines().filter_map(Rule::parse).collect() }
    }

    /// The owners of `paths`, each once, as `@user` or `@org/team`. Owners given by e-mail
    /// address cannot be mentioned, and are left out.
    pub fn of<'a>(&self, paths: impl IntoIterator<Item = &'a str>) -> Vec<String> {
        let mut owners: Vec<String> = Vec::new();
        for path in paths.into_iter().filter(|path| path.len() <= MAX_PATH_BYTES) {
            let rule = self.rules.iter().rev().find(|rule| rule.covers(path));
            for owner in rule.into_iter().flat_map(|rule| &rule.owners) {
                if !owners.iter().any(|known| known.eq_ignore_ascii_case(owner)) {
                    owners.push(owner.clone());
                }
            }
        }
        owners
    }

    /// Those who own whatever no narrower line gives to someone else.
    pub fn of_repository(&self) -> Vec<String> {
        let is_catch_all = |rule: &&Rule| matches!(&*rule.pattern, "*" | "**" | "/" | "/**");
        self.rules.iter().rfind(is_catch_all).map(|rule| rule.owners.clone()).unwrap_or_default()
    }
}

impl Rule {
    fn parse(line: &str) -> Option<Self> {
        let line = line.replace("\\ ", "\0");
        let mut words = line.split_whitespace().take_while(|word| !word.starts_with('#'));
        let pattern = words.next()?.replace('\0', " ");
        if pattern.starts_with(['!', '\\'])
            || pattern.contains('[')
            || pattern.len() > MAX_PATH_BYTES
        {
            return None;
        }
        let is_address = |word: &&str| word.find('@').is_some_and(|at| at > 0);
        let owners: Vec<String> =
            words.filter(|word| !is_address(word)).map(str::to_owned).collect();
        owners.iter().all(|owner| is_mention(owner)).then_some(Self { pattern, owners })
    }

    fn covers(&self, path: &str) -> bool {
        let name = self.pattern.trim_end_matches('/');
        let folders = if name.contains('/') { "" } else { "**/" };
        let pattern = format!("{folders}{}", name.trim_start_matches('/'));
        if self.pattern.ends_with('/') {
            name.is_empty() || glob::covers(&format!("{pattern}/*"), path)
        } else if name.ends_with("/*") {
            glob::matches(&pattern, path)
        } else {
            glob::covers(&pattern, path)
        }
    }
}

fn is_mention(owner: &str) -> bool {
    let is_name = |name: &str| {
        !name.is_empty()
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
    };
    owner.strip_prefix('@').is_some_and(|owner| owner.splitn(2, '/').all(is_name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_match_as_on_github() {
        let cases = [
            ("*", "a/b.rs", true),
            ("*.js", "web/app.js", true),
            ("*.js", "web/app.JS", false),
            ("docs/*", "docs/intro.md", true),
            ("docs/*", "docs/guide/intro.md", false),
            ("apps/", "src/apps/main.rs", true),
            ("apps/", "src/apps", false),
            ("/apps/", "src/apps/main.rs", false),
            ("/src/net", "src/net/tcp/socket.rs", true),
            ("src/net", "lib/src/net/socket.rs", false),
            ("**/logs", "build/logs/today.txt", true),
            ("src/**/test_?.py", "src/test_a.py", true),
            ("my\\ docs/", "my docs/a.md", true),
            ("!keep.md", "keep.md", false),
            ("[ab].md", "a.md", false),
        ];
        for (pattern, path, covered) in cases {
            let owners = CodeOwners::parse(&format!("{pattern} @owner")).of([path]);
            assert_eq!(!owners.is_empty(), covered, "{pattern} on {path}");
        }
    }

    #[test]
    fn the_last_valid_line_wins() {
        let file = "* @lead\r\n# note\r\n/src/ @acme/core dev@example.com @Lead # core\r\n\
                    /src/vendor/\r\n/src/ui/ @bad[link](x)\r\n";
        let owners = CodeOwners::parse(file);
        assert_eq!(owners.of(["README.md", "src/ui/a.rs"]), ["@lead", "@acme/core"]);
        assert_eq!(owners.of(["src/vendor/a.rs"]), [""; 0]);
    }

    #[test]
    fn many_stars_are_no_trouble() {
        let owners = CodeOwners::parse(&format!("{}b @owner", "*a".repeat(200)));
        assert_eq!(owners.of(["a".repeat(900).as_str()]), [""; 0]);
    }
}
