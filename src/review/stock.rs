//! Texts that are wholly a stock phrase or an order to a bot. One word more, and the agent reads it.

use super::reviewer::is_bot_name;
use crate::text::lines::{MAX_READ_BYTES, Style, lines, prose};
use crate::text::pattern::Pattern;
use crate::text::words::fold;

/// As [`fold`] writes them. No run of these may ask for anything, so none has a bare verb or "is".
const AGREEMENTS: &str = "lgtm,sgtm,shipit,ship it,ok,okay,ack,agreed,i agree,approved,understood,\
    acknowledged,noted,got it,confirmed,verified,fair,fair enough,fair point,good point,good catch,\
    makes sense,that makes sense,youre right,you are right,my mistake,my bad,never mind,no problem,\
    no objection,no objections,no further concerns,no further comments,no change needed,fine,\
    thats fine,all good,looks good,this looks good,looks great,looks fine,sounds good,works for me,\
    works now,that works,good to go,good to merge,ready to merge,nice,great,perfect,awesome,\
    excellent,cool,neat,much better,nice work,great work,good work,nice job,great job,good job,\
    well done,love it,thanks,thank you,thx,ty,cheers,thanks for fixing,done,fixed,resolved,addressed,\
    the fix is confirmed,rebased,ptal,ready for review,danke,vielen dank,passt,sieht gut aus,merci,\
    daccord,gracias,de acuerdo,obrigado,obrigada,спасибо,согласен,了解,承知しました,確認しました,\
    問題ありません,ありがとう,谢谢,好的,没问题,감사합니다,좋습니다";
const FILLERS: &str = "yes,yeah,yep,ah,oh,now,to me,a lot,very much,so much,again,for the fix,\
    for the update,for the change,for explaining,for the explanation,for clarifying,です,しました,ございます";
/// What a bot adds when it has accepted an answer, or has not read it.
const BOT_NOTICES: &str = "review thread resolved,i was not able to resolve this thread,\
    i couldnt resolve this review thread,myself,on the repository platform,so it remains open,\
    please retry or resolve it manually,please resolve it manually,please resolve it by hand,\
    skipped comment is from another github bot";
const APPROVING_MARKS: [&str; 10] =
    ["👍", "✅", "🎉", "🚀", "❤", "🙏", "💯", ":+1:", "+1", ":tada:"];

/// Slash commands that name no bot.
const SLASH_COMMANDS: &str = "review,improve,describe,lgtm,approve,retest,ok-to-test,assign,cc";
const COMMAND_WORDS: &str =
    "review,full,run,resume,pause,resolve,summary,help,rebase,please,this,again";
/// Said to a person, these ask for no work on the code.
const INVITING_WORDS: &str = "review,ptal,please,again";

/// Whether a person's text only agrees, thanks or gives orders to bots.
pub fn asks_for_nothing(body: &str) -> bool {
    // A mention with no other word may be an annotation that is wanted, such as `@Nullable`.
    let is_word = |it: &str| !is_mention(it) && !it.eq_ignore_ascii_case("please");
    body.split_whitespace().any(is_word)
        && all_own_lines(body, |line| is_command(line) || consists_of(line, &[AGREEMENTS]))
}

pub fn is_bots_assent(body: &str) -> bool {
    all_own_lines(body, |line| consists_of(line, &[AGREEMENTS, BOT_NOTICES]))
}

/// The commit of a reply that says no more than "Fixed in 61b5913, thanks".
pub fn named_fix(body: &str) -> Option<&str> {
    let is_hash = |word: &&str| {
        (7..=40).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_hexdigit())
    };
    let (claim, rest) = body.split_once(" in ")?;
    let word = rest.split_whitespace().find(|word| *word != "commit")?;
    let hash = word.rsplit(|c: char| !c.is_ascii_alphanumeric()).find(is_hash)?;
    let (_, after) = rest.split_once(word)?;
    let is_claim = ["fixed", "addressed", "done"].iter().any(|verb| fold(claim).ends_with(verb));
    (is_claim && asks_for_nothing(&format!("{claim}\n{after}").replace("\n,", "\n")))
        .then_some(hash)
}

/// The names of the bots that a text asks for a review, as in `Pushed. @codex review`.
pub fn asked_to_review(body: &str) -> impl Iterator<Item = &str> {
    static ORDER: Pattern = Pattern::new(
        r"(?i)(?:^/|(?:^|\s)@)([\w\[\]-]+)[,:]? (?:(?:please|full|can|could|you) )*(?:re-?)?(?:review|run)\b|^(bugbot) run$",
    );
    let own = prose(body).filter(|line| line.contains(['@', '/']) || is_command(line));
    let orders = own.flat_map(|line| ORDER.regex().captures_iter(line));
    orders.filter_map(|it| Some(it.get(1).or(it.get(2))?.as_str())).filter(|it| is_bot_name(it))
}

/// Quotes are somebody else's words, unless they are an alert or all that there is.
fn all_own_lines(body: &str, is_stock: impl Fn(&str) -> bool) -> bool {
    if body.len() > MAX_READ_BYTES {
        return false;
    }
    let lines = lines(body);
    let has_own_words = lines.iter().any(|line| line.style == Style::Prose);
    lines.iter().all(|line| match line.style {
        Style::Quoted if has_own_words => !line.text.starts_with("[!"),
        Style::Prose | Style::Quoted => is_stock(line.text),
        Style::Code => false,
    })
}

fn consists_of(line: &str, lists: &[&str]) -> bool {
    let words = line.split_whitespace().filter(|it| !is_mention(it));
    let line = words.collect::<Vec<_>>().join(" ");
    let line = APPROVING_MARKS.iter().fold(line, |line, mark| line.replace(mark, " ok "));
    // Folding would drop a link, a struck-out word and a thumb that points down.
    let is_plain = |c: char| c.is_alphanumeric() || " .,!;:-–—'’*_。、！，\u{FE0F}".contains(c);
    if !line.chars().all(is_plain) {
        return false;
    }
    let folded = fold(&line);
    let (mut rest, mut agrees) = (folded.as_str(), false);
    while !rest.is_empty() {
        let opens = |phrase: &&str| {
            let after = rest.strip_prefix(phrase);
            after.is_some_and(|after| !after.starts_with(|c: char| c.is_ascii_alphanumeric()))
        };
        let phrases = lists.iter().chain(&[FILLERS]).flat_map(|list| list.split(','));
        let Some(phrase) = phrases.filter(opens).max_by_key(|it| it.len()) else { return false };
        agrees |= !is_in(FILLERS, phrase);
        rest = rest[phrase.len()..].trim_start();
    }
    agrees || folded.is_empty()
}

fn is_mention(word: &str) -> bool {
    word.trim_start_matches('`').starts_with('@')
}

fn is_command(line: &str) -> bool {
    let (first, rest) = line.split_once(' ').unwrap_or((line, ""));
    let name = first.trim_start_matches(['@', '/']).trim_end_matches([',', ':']);
    let has_only = |list| {
        let mut words = rest.split_whitespace().map(|it| it.trim_end_matches(['.', ',', '!']));
        words.all(|word| word.starts_with('@') || is_in(list, word))
    };
    match first.as_bytes() {
        b"/bot" => true,
        [b'/', ..] => (is_in(SLASH_COMMANDS, name) || is_bot_name(name)) && has_only(COMMAND_WORDS),
        [b'@', ..] => has_only(if is_bot_name(name) { COMMAND_WORDS } else { INVITING_WORDS }),
        _ => line.eq_ignore_ascii_case("bugbot run") || is_in("cc", name) && has_only(""),
    }
}

fn is_in(list: &str, word: &str) -> bool {
    list.split(',').any(|known| known.eq_ignore_ascii_case(word))
}
