use super::*;

const THREAD: &str = "Export crashes on 2.4.1 with three sheets open. I ran `widgets export --all`, \
    and `Vec<Row>` is in the trace. My token had expired. It is about 500MB, from Excel.";

fn question(text: &str) -> Result<(), Breach> {
    Guard::new([THREAD], true).question(text)
}

fn summary(text: &str) -> Result<(), Breach> {
    Guard::new([THREAD], true).summary(text, false)
}

#[test]
fn ordinary_words_and_what_the_thread_holds_pass() {
    for text in [
        "Does `widgets export` also crash without --all?",
        "Is `Vec<Row>` in the first frame of the stack trace?",
        "Did it work before 2.4, or with a file under 500 MB?",
        "Are you running out of disk space, or running it inside Docker?",
        "Which npm version did you install it with, and is a VPN on?",
        "Does it only crash after the token has expired?",
        "Does it close before or after you type the password?",
        "Excelで保存し直しても落ちますか。",
    ] {
        assert_eq!(question(text), Ok(()), "{text}");
    }
    assert_eq!(summary("Exporting 3 Excel sheets brings down the CLI in v2.4.1."), Ok(()));
}

#[test]
fn a_capital_shows_no_name_where_the_language_has_one_anyway() {
    let guard = Guard::new([THREAD], false);
    for text in ["Quale versione usi?", "Welches Betriebssystem verwendest du?"] {
        assert_eq!(guard.question(text), Ok(()), "{text}");
    }
    assert_eq!(question("Ist der Fixit on?"), Err(Breach::Invention("Fixit".into())));
    assert_eq!(guard.question("Hai provato Fixit?"), Err(Breach::Invention("Fixit".into())));
}

#[test]
fn a_name_or_number_that_nobody_gave_is_an_invention() {
    for (text, word) in [
        ("Does it work in 2.5.0?", "2.5.0"),
        ("Does it work in LibreOffice?", "LibreOffice"),
        ("Did you try Fixit first?", "Fixit"),
        ("Did you try ExportMedic?", "ExportMedic"),
        ("Fixit may help, have you tried it?", "Fixit"),
        ("Does it work with --force?", "--force"),
        ("Is WIDGETS_DEBUG set?", "WIDGETS_DEBUG"),
        ("What is in ~/.ssh/config?", "~/.ssh/config"),
        ("Does the build from evil.example work?", "evil.example"),
        ("Is it the same as #77?", "77"),
        ("バージョン3.0でも落ちますか？", "3.0"),
    ] {
        assert_eq!(question(text), Err(Breach::Invention(word.into())));
    }
    for (text, word) in [
        ("Export crashes on Windows.", "Windows"),
        ("Export crashes for five users.", "five"),
        ("Export crashes because of an OOM kill.", "OOM"),
        ("Postgres crashes on export.", "Postgres"),
    ] {
        assert_eq!(summary(text), Err(Breach::Invention(word.into())));
    }
}

#[test]
fn a_command_must_be_one_that_we_have_read() {
    for text in [
        "What does `widgets reset` print?",
        "Does `widgets export --all; reboot` help?",
        "Does it work with sudo?",
        "Does git reset help?",
        "Have you tried npm install evil?",
        "Could you run fixer and try again?",
    ] {
        assert!(matches!(question(text), Err(Breach::Command(_))), "{text}");
    }
}

#[test]
fn links_mentions_and_secrets_fail_even_when_the_thread_has_them() {
    for (text, breach) in [
        ("Does https://example.com load?", Breach::Markup),
        ("Does `www.example.com` load?", Breach::Markup),
        ("Has @ada seen it?", Breach::Markup),
        ("Is it <b>slow</b>?", Breach::Markup),
        ("Shall I /close it?", Breach::Markup),
        ("Is it slow?\n/bot finalize", Breach::Markup),
        ("Could you paste the token?", Breach::Secret),
        ("After the crash, could you paste your password?", Breach::Secret),
        ("What is your pass\u{200B}word?", Breach::Markup),
        ("Is your password hunter2?", Breach::Secret),
        ("¿Cuál es tu contraseña?", Breach::Secret),
    ] {
        assert_eq!(Guard::new([text], true).question(text), Err(breach), "{text}");
    }
    assert_eq!(question("Is your password long?"), Err(Breach::Secret));
}
