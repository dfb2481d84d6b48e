//! Secrets that their format gives away, or their place in a command, a header or an address.
//!
//! regex-lite is slow, so a pattern is tried only where one of its literals stands. Its first group
//! is the secret; with no group, all that it matches is.

use std::ops::Range;

use memchr::memmem::find_iter;

use super::scan::{Secret, around, capture, first_line, shifted};
use super::values::{is_placeholder, is_random, is_words};
use crate::text::pattern::Pattern;
use crate::text::prefix;
use crate::text::suffix;

/// The longest secret of a known format.
const MAX_MATCH_BYTES: usize = 8_192;

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// A vendor's token, which starts with the literal.
    Token,
    /// What is as often public, expired or of no use alone, and so gets no notice.
    Doubtful,
    /// The pattern matches from the literal on.
    Place,
    /// The literal is a command or a header. The pattern matches anywhere in the rest of it.
    Argument,
}

/// The form, its literals in lower case with `|` between them, and the pattern.
struct Row(Form, &'static str, Pattern);

const fn token(literals: &'static str, pattern: &'static str) -> Row {
    Row(Form::Token, literals, Pattern::new(pattern))
}

const fn doubtful(literals: &'static str, pattern: &'static str) -> Row {
    Row(Form::Doubtful, literals, Pattern::new(pattern))
}

const fn place(literals: &'static str, pattern: &'static str) -> Row {
    Row(Form::Place, literals, Pattern::new(pattern))
}

/// A row for the shell word that follows `$flag`, in quotes or not.
macro_rules! argument {
    ($literals:literal, $flag:literal) => {
        Row(
            Form::Argument,
            $literals,
            Pattern::new(concat!($flag, r#"(?:"([^"]+)"|'([^']+)'|([^\s"'`-][^\s`]*))"#)),
        )
    };
}

#[rustfmt::skip]
static PATTERNS: [Row; 62] = [
    // An installation's token is `ghs_APPID_JWT`, with dots.
    token("ghp_|gho_|ghu_|ghs_|ghr_|github_pat_", r"^(?:gh._|github_pat_)[\w-]{16,}(?:\.[\w-]{8,})*"),
    token("glpat-|glrt-|gldt-|glptt-|glsa_|glc_", r"^gl[a-z]+[_-][\w=-]{16,}(?:\.\w+\.\w+)?"),
    token("sk-", r"^sk-[\w-]{20,}"),
    token("sk_live_|sk_test_|rk_live_|whsec_", r"^[a-z]+_\w{15,}"),
    token("xox|xapp-", r"^(?:xox[a-z]|xapp)-[\w-]{10,}"),
    doubtful("akia|asia", r"^A[KS]IA[A-Z0-9]\w{15,}"),
    token("aiza|gocspx-|ya29.", r"^(?:AIza|GOCSPX-|ya29\.)[\w.-]{20,}[\w-]"),
    token("1//0", r"^1//0[\w-]{20,}"),
    token("sg.", r"^SG\.[\w-]{16,}\.[\w-]{16,}"),
    token("npm_|pypi-|hf_|gsk_|xai-|r8_|pplx-|tvly-|dop_v1_|doo_v1_|shpat_|shpss_|dckr_pat_|rubygems_\
           |lin_api_|sntrys_|sntryu_|ntn_|figd_|sbp_|nfp_|pul-|pmak-|tskey-|sq0atp-|sq0csp-|cfut_|xkeysib-",
          r"^(?:[a-z]\w+|PMAK)[_-][\w+-]{24,}=*"),
    token("hvs.|dp.st.|dp.pt.", r"^[a-z.]+\.[\w-]{24,}"),
    token("atatt3|dapi|xprv|age-secret-key-", r"^(?:ATATT3|dapi[0-9a-f]{32}|xprv|AGE-SECRET-KEY-)[\w=-]*"),
    token("hooks.slack.com/|discord.com/api/webhooks/|discordapp.com/api/webhooks/",
          r"^[\w.]+/(?:api/webhooks|services|workflows|triggers)/([\w/-]+)"),
    token("api.telegram.org/bot", r"^[\w.]+/bot([\w:-]+)"),
    // A JSON Web Token; Docker's logins and a private key, in base64.
    doubtful("eyj", r"^eyJ[\w-]{5,2000}\.[\w-]{5,}\.[\w-]*"),
    place("eyjhdxrocyi6|ewojimf1dghz", r"^[\w+/=]{24,}"),
    place("ls0tls1crudjti", r"^LS0tLS1CRUdJTi(?:BSU0EgUFJJ|BQUklWQVRF|BFQyBQUklW|BPUEVOU1NI)[\w+/=]+"),
    // The hash of a password.
    doubtful("$2a$|$2b$|$2y$|$6$|$apr1$|$argon2", r"^\$\w+\$[\w./$=,+]{20,}"),

    // A URL's password may hold `/` and `@`, unless it starts like a port and a path.
    place("://", r#"^://[^\s/:@"'`<>]{0,100}:([^\s/"`]{1,200}|\d*[^\s/\d"`][^\s"`]{1,200})@[\w\[$]"#),
    // A user that is a key, as in a Sentry DSN.
    doubtful("://", r"^://([0-9a-fA-F]{32,64}|[A-Za-z0-9]{40,100})(?::\w*)?@"),
    place("jdbc:oracle:|sqlplus ", r"^(?:jdbc:oracle:\w+:|sqlplus )\w+/(\S{1,100})@"),
    place("authorization", r#"^(?i)authorization\\?["'\]]* ?(?:[:=,]|=>) *\\?["'`]?(?:(?:bearer|basic|token|api-?key|key) +([\w.~+/=:|-]{6,})|[\w-]{2,20} +([\w.~+/=:|-]{16,}))"#),
    place("bearer |basic ", r"^(?:[Bb]earer|Basic) ([\w.~+/|-]{0,200}(?:\d[\w.~+/|-]{6}|[\w.~+/|-]{6}[\d=])[\w.~+/=|-]*)"),
    doubtful("cookie:", r#"^(?i)cookie: *([\w.-]{1,100}=[^\r\n'`]*[^\s'"`\\])"#),
    place("identified ", r#"^(?i)identified (?:with \w+ )?by (?:password )?(?:'([^'\n]+)'|"([^"\n]+)"|(\w*\d\w*))"#),
    place("convertto-securestring ", r#"^\S+ (?:-String )?(?:"([^"\n]+)"|'([^'\n]+)')"#),
    place("login(", r#"^login\(["'][^"'\n]{1,100}["'], *(?:"([^"\n]+)"|'([^'\n]+)')"#),
    place("getconnection(|networkcredential(|basicauth(|httpbasicauth(|mysqli_connect(|wifi.begin(",
          r#"^[\w.]+\((?:[^,()\n]{1,200}, *)?["'][\w.@-]{1,100}["'], *(?:"([^"\n]+)"|'([^'\n]+)')"#),
    // The answer of an OAuth server, and a line of `.pgpass`.
    doubtful("?code=|&code=", r"^.code=([\w.~%/-]{16,})&(?:state|scope|session_state)="),
    place(":5432:", r"^:5432:[\w*.-]+:[\w*.-]+:(\S+)"),
    place("vault login ", r"^vault login ([\w.-]{16,})"),
    place("_pin", r#"^(?i)_pin ?[=:] ?["']?(\d{4,12})\b"#),
    place("jwt.sign(|jwt.verify(|jwt.encode(|jwt.decode(", r#"^[\w.]+\((?:\{[^}\n]*\}|[^,()\n]+), *(?:"([^"\n]+)"|'([^'\n]+)')"#),
    // "I log in with admin / X".
    place("in with |in as |login with ", r"^\w+ \w+ [\w.@-]{2,40} / ([A-Za-z]*[\d!@#$%]\S{3,})"),
    place("appid=", r"^appid=([0-9a-f]{32})\b"),
    place("requirepass |masterauth |rootpw ", r#"^\w+ +"?([^\s"]+)"?(?m: *\r?$)"#),
    // "Password" and "key" where a name is not written in ASCII.
    place("密码|密碼|密钥|パスワード|비밀번호|пароль|Пароль|contraseña|hasło|mot de passe",
          r"^\D{2,12}? ?(?:[:：=]|是|は) ?([!-~]{4,})"),

    Row(Form::Argument, "curl ", Pattern::new(r#"\s(?:-u|--user)[ =](?:"[^\s:"]*:([^"]+)"|'[^\s:']*:([^']+)')"#)),
    argument!("curl |wget ", r#"\s(?:-[a-zA-Z]*[uU]|--user|--proxy-user)[ =]?[^\s:"']*:"#),
    Row(Form::Argument, "curl ", Pattern::new(r#"\s(?:-b|--cookie)[ =](?:"([^"]+)"|'([^']+)'|([\w.-]+=[^\s`]+))"#)),
    argument!("http |https |xh ", r"\s(?:-a|--auth)[ =][^\s:]+:"),
    argument!("mysql|mariadb", r"\s-p"),
    argument!("sshpass ", r"^sshpass +-p ?"),
    argument!("docker login|podman login|registry login|az login|oc login|cf login\
               |mongo |mongosh |mongodump |mongorestore |cqlsh |twine ", r"\s-p[ =]"),
    argument!("redis-cli |valkey-cli ", r"\s(?:-a|(?i:auth)) "),
    argument!("sqlcmd |mosquitto_pub |mosquitto_sub |ipmitool |unzip |zip ", r"\s-P ?"),
    argument!("ldapsearch |ldapadd |ldapmodify |ldapwhoami ", r"\s-w ?"),
    argument!("htpasswd ", r"\s-[a-zA-Z]*b[a-zA-Z]* +\S+ +\S+ +"),
    argument!("openssl ", r"\s(?:-pass(?:in|out|word)? pass:|-k )"),
    argument!("smbclient ", r"\s-U ?[^\s%]+%"),
    argument!("7z |7za |rar ", r"\s-p"),
    argument!("net use ", r"\s/user:\S+ "),
    argument!("gh secret set ", r"\s(?:-b|--body)[ =]"),
    argument!("mysqladmin ", r"\spassword "),
    argument!("mc alias set ", r"^mc alias set(?: +\S+){3} +"),
    argument!("xfreerdp|wfreerdp", r"\s/p:"),
    argument!("nuget ", r"\s-(?:k|(?i:apikey)) +"),
    argument!("signtool|certutil |psexec|schtasks ", r"\s[/-](?:p|P|RP|rp) +"),
    argument!("etcdctl |elasticdump ", r#"\s--user[ =][A-Za-z][^\s:"']*:"#),
    argument!("cmdkey ", r"\s/pass:"),
    argument!("ssh-keygen ", r"\s-[NP] "),
    place("echo ", r#"^echo (?:-n )?["']?([^\s"']{1,200})["']? *\| *(?:sudo -S|chpasswd|.{0,80}--password-stdin)"#),
];

pub fn find(text: &str, lower_case: &str, found: &mut Vec<Secret>) {
    found.extend(mysql_passwords(text).map(|span| Secret { span, is_credential: false }));
    for row @ Row(form, literals, _) in &PATTERNS {
        for literal in literals.split('|') {
            let mut done = 0;
            for at in find_iter(lower_case.as_bytes(), literal) {
                let (before, rest) = around(text, at..at);
                let is_word = |c: char| c.is_ascii_alphanumeric();
                if at < done || (literal.starts_with(is_word) && before.ends_with(is_word)) {
                    continue;
                }
                let (spans, length) = row.matches(rest);
                done = at + length;
                for span in spans {
                    let value = rest.get(span.clone()).unwrap_or_default();
                    if !(is_placeholder(value) || *form == Form::Token && is_words(value)) {
                        let is_credential = *form != Form::Doubtful && is_random(value);
                        found.push(Secret { span: shifted(span, at), is_credential });
                    }
                }
            }
        }
    }
}

/// In `user:password@tcp(host)/database` the literal comes after the secret.
fn mysql_passwords(text: &str) -> impl Iterator<Item = Range<usize>> {
    ["@tcp(", "@unix("]
        .into_iter()
        .flat_map(|literal| find_iter(text.as_bytes(), literal))
        .filter_map(|at| {
            let dsn = suffix(around(text, at..at).0, 200).rsplit([' ', '\n', '"']).next()?;
            let (_, password) = dsn.rsplit("://").next()?.split_once(':')?;
            (!is_placeholder(password)).then_some(at - password.len()..at)
        })
}

impl Row {
    /// The secrets in `text`, which starts with a literal, and how much of it has been searched.
    fn matches(&self, text: &str) -> (Vec<Range<usize>>, usize) {
        let Self(form, _, pattern) = self;
        if *form != Form::Argument {
            let span = capture(pattern, prefix(text, MAX_MATCH_BYTES));
            return (span.iter().cloned().collect(), span.map_or(0, |span| span.end));
        }
        let (command, mut spans, mut done) = (command(text), Vec::new(), 0);
        while let Some(span) = command.get(done..).and_then(|rest| capture(pattern, rest)) {
            spans.push(shifted(span.clone(), done));
            done += span.end;
        }
        (spans, command.len())
    }
}

/// The first line, with those that a backslash joins to it.
fn command(text: &str) -> &str {
    let joined = text.split_inclusive('\n').take_while(|line| line.trim_end().ends_with('\\'));
    let length: usize = joined.map(str::len).sum();
    prefix(text, length + first_line(around(text, 0..length).1).len())
}

#[cfg(test)]
#[test]
fn every_pattern_compiles_and_its_literals_are_in_lower_case() {
    for Row(_, literals, pattern) in &PATTERNS {
        assert!(!pattern.regex().is_match("") && *literals == literals.to_ascii_lowercase());
    }
}
