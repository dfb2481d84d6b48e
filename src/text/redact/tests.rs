use proptest::prelude::*;

use super::*;

/// `«…»` marks what must go.
#[track_caller]
fn check(marked: &str) {
    let text = marked.replace(['«', '»'], "");
    let kept: Vec<_> = marked.split(['«', '»']).step_by(2).collect();
    let clean = redact(&text);
    assert_eq!(clean, kept.join(MASK));
    assert_eq!(redact(&clean), clean);
}

/// Built at run time, so that secret scanners find nothing in this file.
fn token(prefix: &str) -> String {
    format!("{prefix}{}", "a1B2".repeat(10))
}

#[test]
fn vendors_tokens_go() {
    for prefix in
        ["ghp_", "github_pat_", "sk-proj-", "xoxb-", "AKIA", "AIza", "npm_", "eyJhbGci.eyJzdWIi."]
    {
        check(&format!("I used «{}», and got 401.", token(prefix)));
        check(&format!("密钥是«{}»。", token(prefix)));
    }
    check(&format!("https://hooks.slack.com/services/«{}» fails", token("T0/B0/")));
    check(&format!("https://«{}»@github.com/acme/widget", token("ghp_")));
}

#[test]
fn named_values_go() {
    check("password=«hunter2» user=reporter");
    check("DB_PASSWORD: «s3cr&t!»");
    check(r#"{"password": "«two words»", "port": 5432}"#);
    check(r#"{\"client_secret\":\"«abc»\"}"#);
    check("**Password:** «hunter2»");
    check("<password>«hunter2»</password>");
    check("my password is «hunter2».");
    check("widget login --password «hunter2» --verbose");
    check("Authorization: Bearer «abc123def456»");
    check("Authorization: Basic «dXNlcjpwYXNz==»");
    check("GET /v1?api_key=«0123456789abcdef»&page=2");
    check("My API key is «0123456789abcdef».");
    check("postgres://app:«p@ss»@localhost:5432/db");
    check("https://app:«hunter2»@example.com/db");
}

#[test]
fn private_keys_go_even_when_cut_short() {
    let header = format!("-----BEGIN RSA {} KEY-----", "PRIVATE");
    check(&format!("key:\n«{header}\nMIIE\nabcd\n-----END RSA PRIVATE KEY-----»\nand then"));
    check(&format!("«{header}\r\nMIIE\r\nabcd»\r\n\r\nIt fails to load."));
    check("-----BEGIN CERTIFICATE-----\nMIIE\n-----END CERTIFICATE-----");
}

#[test]
fn personal_data_goes() {
    check("Write to «first.last+tag@mail.example.org».");
    check("<«josé@example.com»>, mailto:«a@163.com»");
    check("card «4111 1111 1111 1111» 12/29, «5500-0000-0000-0004», «378282246310005».");
    check("SSN «078-05-1120».");
}

#[test]
fn what_a_maintainer_needs_stays() {
    for text in [
        "commit 2ccd690cbff1569e4a83d7c43d45101f817401dc and sha256:9f86d081884c7d659a2feaa0c55ad015",
        "widget@1.2.3, @acme/widget@2.0.0-beta.rc, actions/checkout@v4, icon@2x.png",
        "git@github.com:acme/widget.git, thanks @maintainer",
        "SyntaxError: Unexpected token: identifier; max_tokens=4096; token = lexer.next()",
        "password: ${DB_PASSWORD}, password=os.getenv('X'), password: string, password: ****",
        "The password is wrong, and the password field is empty.",
        "npm_config_cache_directory_override_path and task-runner-configuration-example",
        "at 1700000000000 ms, 0.4111111111111111, id 4111111111111112, on 2024-01-15",
        "123e4567-e89b-12d3-a456-426614174000 http://localhost:8080/a@b",
    ] {
        check(text);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(7), ..Default::default() })]

    #[test]
    fn a_token_never_survives_its_surroundings(
        before in "(password|token|[=:\"'@ \n.é密]|://|-----BEGIN |4111){0,12}",
        after in "(password|[=:\"'@ \n.é密]|-----|4111){0,12}",
    ) {
        let secret = token("ghp_");
        let text = format!("{before} {secret} {after}");
        prop_assert!(!redact(&text).contains("a1B2"));
    }
}
