//! Tells from a name, such as `DB_PASSWORD_PROD` or `apiKey`, whether its value is a secret.

/// What a value must look like to count as a secret under a name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Needs {
    /// A password can look like anything.
    Anything,
    /// Compilers have passes, so it must be in quotes or a mixture.
    Quotes,
    /// Parsers have tokens, so letters must be mixed with other signs.
    Mixture,
    /// Maps and keyboards have keys, so it must be long too.
    Randomness,
}

/// Each secret's word holds one of these.
pub const LITERALS: &str = "pass pw psk secret token key auth cred cookie sess sig salt jwt login \
    appid _pat mnemonic senha contrase clave kennwort wachtwoord parola haslo heslo losenord salasana \
    sifre license";

/// A word of a name that ends in one of these, as `PGPASSWORD` does.
const PASSWORD_ENDINGS: &str = "password passwd passphrase passwort passcode secret storepass \
    keypass bindpw sshpass dbpass senha contrasena mnemonic kennwort wachtwoord requirepass \
    masterauth motdepasse passord parola haslo heslo losenord salasana sifre";
const TOKEN_ENDINGS: &str = "token apikey accesskey secretkey privatekey authkey appkey sessionid \
    sessid";
const TOKEN_WORDS: &str = "auth authorization credential credentials creds cookie jwt";
const KEY_WORDS: &str = "key keys sig signature salt session login appid pat license";
/// These make a credential of the `key` or `token` after them.
const OWNERS: &str = "api access secret private auth account license licence subscription \
    encryption signing master app client tls ssl admin service refresh bearer bot deploy shared";
/// These make a password of the `pass` after them.
const ACCOUNTS: &str = "db database mysql redis smtp mail ftp proxy user admin root login wifi";
/// With one of these before it, a key is no secret.
const PUBLIC: &str =
    "reporter public pub publishable cache primary foreign sort partition idempotency host";
/// With one of these after the secret's word, the name is about the secret.
const ABOUT: &str = "file filename path dir url uri endpoint name id ids uuid ref env header type kind \
    field label prompt hint policy reset length len min max size limit count expiry expires \
    expiration ttl timeout lifetime enabled required mode method algorithm alg format command cmd \
    manager provider store usage error errors changed authentication encoder strength user \
    username host port domain server version fingerprint prefix input";
/// What else is long and random.
const RANDOM_THINGS: &str = "sha hash digest checksum sum integrity md commit rev revision ref tag \
    guid etag nonce boundary address addr tx txid symbol build seed trace image data";

pub fn needs(name: &str) -> Option<Needs> {
    let words = words(name);
    let is_variable = is_variable(name);
    let of_word = |(index, word): (usize, &String)| {
        let follows = |list| index > 0 && has(list, &words[index - 1]);
        let ends_in = |list: &str| list.split(' ').any(|ending| word.ends_with(ending));
        let is_compound_variable = is_variable && words.len() > 1;
        match word.as_str() {
            _ if words[index + 1..].iter().any(|later| has(ABOUT, later)) => None,
            // Helm's `existingSecret` takes a secret's name.
            "secret" if follows("existing") => None,
            _ if ends_in(PASSWORD_ENDINGS) => Some(Needs::Anything),
            "pass" | "pw" | "pwd" | "psk" | "token" if is_compound_variable => {
                Some(Needs::Anything)
            }
            "passe" if follows("de") => Some(Needs::Anything),
            "pass" | "pw" | "pwd" if follows(ACCOUNTS) => Some(Needs::Anything),
            "pass" | "pw" | "pwd" | "psk" | "apikey" => Some(Needs::Quotes),
            "key" if follows(PUBLIC) => None,
            "key" if follows(OWNERS) && is_variable => Some(Needs::Anything),
            "key" | "token" if follows(OWNERS) => Some(Needs::Quotes),
            "key" | "clave" | "salt" if is_compound_variable => Some(Needs::Mixture),
            _ if ends_in(TOKEN_ENDINGS) || has(TOKEN_WORDS, word) => Some(Needs::Mixture),
            _ => has(KEY_WORDS, word).then_some(Needs::Randomness),
        }
    };
    words.iter().enumerate().filter_map(of_word).min()
}

/// Whether a name says that its value, however random, is no secret.
pub fn is_about_other_things(name: &str) -> bool {
    let words = words(name);
    words.last().is_some_and(|word| has(ABOUT, word))
        || words.iter().any(|word| has(RANDOM_THINGS, word) || has(PUBLIC, word))
}

/// Whether it is written like an environment variable.
pub fn is_variable(name: &str) -> bool {
    !name.contains(|c: char| c.is_ascii_lowercase())
}

fn has(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// In lower case, split at punctuation, digits and humps.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for c in name.chars() {
        if c.is_ascii_uppercase() && previous.is_ascii_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if c.is_ascii_alphabetic() { c.to_ascii_lowercase() } else { ' ' });
        previous = c;
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}
