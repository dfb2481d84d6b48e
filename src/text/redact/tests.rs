use proptest::prelude::*;

use super::*;

const SECRETS: &str = include_str!("../../../tests/fixtures/redaction/secrets.txt");
const HARMLESS: &str = include_str!("../../../tests/fixtures/redaction/harmless.txt");

/// The samples of a corpus, with `⏎` and `{N}` filled in.
fn samples(corpus: &str) -> Vec<String> {
    let mut random = fastrand::Rng::with_seed(1);
    let filler = regex_lite::Regex::new(r"\{(\d+)\}").unwrap();
    let mut fill = |count: &regex_lite::Captures| -> String {
        (0..count[1].parse().unwrap()).map(|_| random.alphanumeric()).collect()
    };
    let lines = corpus.lines().filter(|line| !line.starts_with("## "));
    lines.map(|line| filler.replace_all(line, &mut fill).replace('⏎', "\n")).collect()
}

/// What is wrong with the redaction of a text in which `«…»` marks what must go.
fn mistake(marked: &str) -> Option<String> {
    let text = marked.replace(['«', '»'], "");
    let kept: Vec<_> = marked.split(['«', '»']).step_by(2).collect();
    let clean = redact(&text);
    (clean != kept.join(MASK) || redact(&clean) != clean).then(|| format!("{marked} gave {clean}"))
}

#[track_caller]
fn check(marked: &str) {
    assert_eq!(mistake(marked), None);
}

#[test]
fn each_secret_goes_whole_and_what_a_maintainer_needs_stays() {
    let samples = [SECRETS, HARMLESS].map(samples).concat();
    let with_crlf = samples.iter().map(|sample| format!("Log:\r\n{sample}\r\nEnd."));
    let all = with_crlf.chain(samples.clone());
    let mistakes: Vec<_> = all.filter_map(|sample| mistake(&sample)).collect();
    assert!(mistakes.is_empty(), "{mistakes:#?}");
}

#[test]
fn private_keys_go_even_when_cut_short() {
    let header = format!("-----BEGIN RSA {} KEY-----", "PRIVATE");
    check(&format!("key:\n«{header}\nMIIE\nabcd\n-----END RSA PRIVATE KEY-----»\nand then"));
    check(&format!("«{header}\r\nMIIE\r\nabcd»\r\n\r\nIt fails to load."));
    check("-----BEGIN CERTIFICATE-----\nMIIE\n-----END CERTIFICATE-----");
}

#[test]
fn only_what_can_hardly_be_anything_else_counts_as_a_credential() {
    let real =
        "ghp_{36}\nAPI_KEY={32}\nAuthorization: Bearer {40}\n-----BEGIN PRIVATE KEY-----⏎{64}";
    for text in samples(real) {
        assert!(holds_credential(&text), "{text}");
    }
    let doubtful = "password=hunter2\nada@example.com\nAKIAIOSFODNN7EXAMPLE\nghp_xxxxxxxxxxxxxxxx{8}\n\
        https://files.example.net/a.png?jwt=eyJ{30}.{90}.{40}&X-Amz-Credential=AKIA7{15}\n\
        nextPageToken={32}\nSTRIPE_KEY=sk_test_{24}\nsk-fix-the-login-page-2024\n$2b$12${53}\n\
        key: {32}\npostgres://app:app@localhost\n-----BEGIN PRIVATE KEY-----⏎...";
    for text in [doubtful, HARMLESS].map(samples).concat() {
        assert!(!holds_credential(&text), "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(7), ..Default::default() })]

    #[test]
    fn a_token_never_survives_its_surroundings(
        before in "(password|token|[=:\"'@ \n.é密]|://|-----BEGIN |4111){0,12}",
        after in "(password|[=:\"'@ \n.é密]|-----|4111){0,12}",
    ) {
        let secret = format!("ghp_{}", "a1B2".repeat(10));
        let text = format!("{before} {secret} {after}");
        prop_assert!(!redact(&text).contains("a1B2"));
    }
}
