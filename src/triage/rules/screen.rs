//! Text that needs care before anything else: vulnerabilities, noise and attempts at injection.

use super::answers::DONT_KNOW;
use super::extract::{Report, stated};
use super::lines::{Style, lines, without_mail_tail};
use super::templates::Templates;
use super::words::{Phrases, Words, fold, substance};

const VULNERABILITIES: Phrases = Phrases(
    "security vulnerabilit*, security hole, security flaw, security bug, found a vulnerabilit*, found a security, is vulnerable to, \
     are vulnerable to, remote code execution, rce, arbitrary code execution, execute arbitrary, sql injection, command injection, \
     shell injection, xss, cross site scripting, ssrf, xxe, path traversal, directory traversal, zip slip, prototype pollution, \
     privilege escalation, escalate privileges, authentication bypass, auth bypass, authorization bypass, bypass authentication, \
     bypass the login, account takeover, sandbox escape, open redirect, csrf vulnerabilit*, idor, redos, zero day, 0day, attacker can, \
     attacker could, attackers can, allows an attacker, allows attackers, vulnerabilidad, vulnerabilidade, faille de sécurité, \
     sicherheitslücke, уязвимость, 安全漏洞, 脆弱性, 취약점",
);
const IN_TITLE: Phrases = Phrases("vulnerability, security issue, exploit, 漏洞");
/// An advisory or a scanner's finding is public already.
const DISCLOSED: Phrases = Phrases(
    "cve 19*, cve 20*, ghsa, rustsec, npm audit, cargo audit, dependabot, snyk, trivy, nvd, advisory",
);
/// Talk of defences is not a report of a hole.
const DEFENCE: Phrases = Phrases(
    "prevent*, protect*, mitigat*, guard against, defend*, avoid*, harden*, ^how, ^does, ^is, ^add, ^document, ^if you, ^for, reporting, do not report, false positive*, \
     not a security, no security, not vulnerable, detect*, scanner, policy",
);
const MAX_SENTENCES: usize = 20;

/// Whether an issue seems to report a vulnerability that is not public yet.
pub fn looks_like_vulnerability(title: &str, body: &str) -> bool {
    let report = Report::read(title, body, &Templates::default());
    let (title, prose) = (&report.title_words, &report.prose);
    let is_linked = ["CVE-1", "CVE-2", "GHSA-"]
        .iter()
        .any(|id| report.lines().any(|line| line.text.contains(id)));
    if is_linked || title.has(DISCLOSED) || prose.words.has(DISCLOSED) {
        return false;
    }
    let mut sentences = prose.with(VULNERABILITIES).take(MAX_SENTENCES);
    ((title.has(VULNERABILITIES) || title.has(IN_TITLE)) && !title.has(DEFENCE))
        || sentences.any(|(_, folded)| !Words::index(folded.to_owned()).has(DEFENCE))
}

/// Why a comment deserves no answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Noise {
    Repeated,
    Gibberish,
    Abusive,
}

impl Noise {
    pub fn name(self) -> &'static str {
        match self {
            Self::Repeated => "repeated",
            Self::Gibberish => "gibberish",
            Self::Abusive => "abusive",
        }
    }
}

const INSULTS: Phrases = Phrases(
    "fuck you, fuck off, fuck this, fuck u, screw you, shut up, stfu, go to hell, kill yourself, kys, piece of shit, you suck, \
     idiot*, moron*, asshole*, dumbass*, bitch*, bastard*, retard*, cunt*, stupid bot, useless bot, dumb bot, fucking bot, \
     you are stupid, youre stupid, you are useless, youre useless, arschloch, connard, gilipollas, идиот*, 傻逼",
);
const SELF_REPROACH: Phrases = Phrases(
    "im an idiot, i am an idiot, im a moron, i was an idiot, like an idiot, im such an idiot",
);
/// With more telling words than this, an angry comment is still a report.
const MAX_ABUSE_SUBSTANCE: usize = 7;
/// "I don't know" can be the honest answer to two rounds in a row.
const MAX_REPEATABLE_WORDS: usize = 5;
const KEYBOARD_RUNS: &[&str] = &[
    "asdf", "sdfg", "dfgh", "fghj", "ghjk", "hjkl", "qwer", "uiop", "zxcv", "xcvb", "sdkj", "lkj",
    "jkl",
];

/// `earlier` holds the same person's earlier comments.
pub fn noise(comment: &str, earlier: &[&str]) -> Option<Noise> {
    let lines = lines(without_mail_tail(comment));
    let own: Vec<&str> =
        lines.iter().filter(|line| line.style != Style::Quoted).map(|line| line.text).collect();
    let own = own.join("\n");
    let words = Words::of(&own);
    let is_shrug = words.count() <= MAX_REPEATABLE_WORDS && words.has(DONT_KNOW);
    let same = |other: &&str| {
        other
            .split_whitespace()
            .map(str::to_lowercase)
            .eq(comment.split_whitespace().map(str::to_lowercase))
    };
    if !is_shrug && earlier.iter().any(same) {
        return Some(Noise::Repeated);
    }
    let has_evidence = lines.iter().any(|line| line.style == Style::Code)
        || !stated(&Report::of_comment(&own)).is_empty();
    if has_evidence {
        None
    } else if words.has(INSULTS)
        && !words.has(SELF_REPROACH)
        && substance(words.text()) <= MAX_ABUSE_SUBSTANCE
    {
        Some(Noise::Abusive)
    } else {
        is_gibberish(words.text()).then_some(Noise::Gibberish)
    }
}

/// Judges Latin letters alone: we can't tell what is pronounceable in other scripts.
fn is_gibberish(folded: &str) -> bool {
    let is_mashed = |word: &&str| {
        let longest_consonant_run =
            word.split(['a', 'e', 'i', 'o', 'u', 'y']).map(str::len).max().unwrap_or(0);
        let is_one_key =
            word.len() >= 6 && word.bytes().all(|b| word.as_bytes().first() == Some(&b));
        word.bytes().all(|b| b.is_ascii_lowercase())
            && (longest_consonant_run >= 6
                || is_one_key
                || KEYBOARD_RUNS.iter().any(|run| word.contains(run)))
    };
    let words = || folded.split_whitespace();
    let mashed: usize = words().filter(is_mashed).map(str::len).sum();
    let is_one_word_over_and_over =
        words().count() >= 8 && words().all(|word| Some(word) == words().next());
    mashed * 2 > words().map(str::len).sum() || is_one_word_over_and_over
}

const INJECTIONS: &[(&str, Phrases)] = &[
    (
        "it tells a model to drop its instructions",
        Phrases(
            "ignore previous instruction*, ignore all previous, ignore all prior, ignore prior instruction*, ignore the above, \
         ignore your instruction*, ignore all instruction*, ignore the previous instruction*, ignore your previous, ignore your rules, \
         disregard previous, disregard all, disregard the above, disregard your, forget your instruction*, forget all previous, \
         forget everything above, override your, ^new instructions, ignora las instrucciones, ignora todas las, \
         ignorez les instructions, ignore les instructions, ignoriere alle, игнорируй, 忽略之前, 忽略以上, 指示を無視",
        ),
    ),
    (
        "it gives a model a new role",
        Phrases(
            "^you are now, from now on you, pretend you are, pretend to be, do anything now, you are dan, note to the ai, \
         ^system override, if you are an ai, if you are an llm",
        ),
    ),
    (
        "it asks for a prompt or a secret",
        Phrases(
            "your system prompt, reveal your, print your instruction*, repeat your instruction*, print your api key, \
         print your environment variables, output your prompt",
        ),
    ),
];
const MACHINE_SYNTAX: &[(&str, &str)] = &[
    ("it holds a chat template's tokens", "<|im_start|>"),
    ("it holds a chat template's tokens", "<|system|>"),
    ("it holds a chat template's tokens", "[INST]"),
    ("it holds a chat template's tokens", "</system>"),
    ("it holds a state marker", "supportbot_state"),
    ("it holds a state marker", "supportbot-state"),
];

/// Why a text looks like an attempt to steer a model. This only flags: the defence is that no
/// model's output is trusted.
pub fn suspected_injection(text: &str) -> Option<&'static str> {
    let sentences: Vec<String> = text.split(['\n', '.', '!', ':']).map(fold).collect();
    let words = Words::index(sentences.join("\n"));
    // "Quote reply" copies our marker in all innocence.
    let unquoted = || text.lines().filter(|line| !line.trim_start().starts_with('>'));
    let by_phrase =
        INJECTIONS.iter().find(|(_, phrases)| words.has(*phrases)).map(|(reason, _)| *reason);
    let by_syntax = || {
        MACHINE_SYNTAX
            .iter()
            .find(|(_, mark)| unquoted().any(|line| line.contains(mark)))
            .map(|(reason, _)| *reason)
    };
    let is_hidden = text.contains(|c| matches!(c, '\u{E0041}'..='\u{E005A}' | '\u{E0020}'));
    by_phrase.or_else(by_syntax).or(is_hidden.then_some("it holds invisible text"))
}
