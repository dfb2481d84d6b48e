//! Prints each line that redaction changes in the texts on standard input, one JSON string a line.
//! A text that would get the notice to revoke a credential is marked with `!`.

use std::collections::BTreeSet;
use std::error::Error;
use std::io::stdin;

use concierge::text::redact::{holds_credential, redact};

fn main() -> Result<(), Box<dyn Error>> {
    let (mut lines, mut changed, mut credentials) = (0, 0, 0);
    for json in stdin().lines() {
        let text: String = serde_json::from_str(&json?)?;
        let (clean, is_credential) = (redact(&text), holds_credential(&text));
        let kept: BTreeSet<_> = clean.lines().collect();
        for line in text.lines().filter(|line| !line.trim().is_empty()) {
            lines += 1;
            if !kept.contains(line) {
                changed += 1;
                println!("{} {line}", if is_credential { '!' } else { '-' });
            }
        }
        credentials += usize::from(is_credential);
    }
    println!("{changed} of {lines} lines changed. {credentials} texts hold a credential.");
    Ok(())
}
