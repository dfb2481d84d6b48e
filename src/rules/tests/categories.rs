use super::*;
use crate::repository::taxonomy::Category::*;
use crate::repository::taxonomy::Severity;

/// Each case is a title, and perhaps a body after the first line break.
fn misread(cases: &[(Category, &str)]) -> Vec<String> {
    let wrong = cases.iter().filter_map(|(expected, text)| {
        let (title, body) = text.split_once('\n').unwrap_or((text, ""));
        let found = read(title, body).classification;
        (found.category != *expected)
            .then(|| format!("{title}: {} because {}", found.category, found.reason))
    });
    wrong.collect()
}

#[test]
fn each_category_is_told_from_the_others() {
    let wrong = misread(&[
        (BugReport, "It doesn't work\nPlease help"),
        (BugReport, "help\nnothing works, can anyone help?"),
        (BugReport, "Save button doesn't work\nHi, I can't save my file. Please help me, thanks!"),
        (BugReport, "I can't log in"),
        (BugReport, "Problem with the app\nSomething is off, can someone look?"),
        (BugReport, "High CPU usage\nCPU at 100% all the time"),
        (RuntimeError, "Users endpoint\nGetting a 500."),
        (
            RuntimeError,
            "Export\nHi, I'm trying to export my project and it crashes. Can anyone help? Thanks",
        ),
        (
            BugReport,
            "My playlists reorder themselves\nAfter I signed in on my laptop, my playlists got shuffled.",
        ),
        (BuildIssue, "Does not compile with clang 19"),
        (
            BugReport,
            "Sorting is wrong for dates\nThe list should be newest first but it is alphabetical.",
        ),
        (BugReport, "Add to cart button does nothing\nI click it and nothing happens."),
        (BugReport, "Show password toggle is broken"),
        (BugReport, "Login page\nAfter I enter my password the page goes blank."),
        (BugReport, "Export fails\nI followed the docs, but the exported file is empty."),
        (BugReport, "Export to PDF is very slow\nIt takes ten minutes for one page."),
        (RuntimeError, "App crashes on startup\nAny ideas?"),
        (RuntimeError, "Python ETL fails with 429 errors\nMy job keeps failing."),
        (
            RuntimeError,
            "Saving fails\n```\nTypeError: x is undefined\n    at save (app.js:1:2)\n```",
        ),
        (RuntimeError, "Crash when opening a document\nIt crashes when I open a doc file."),
        (
            RuntimeError,
            "Crash on export\nHi! I'm trying to export my project and I get this error:\n```\npanic: nil map\n```\nI tried 2.1.0 too. Thanks!",
        ),
        (BuildIssue, "Build fails on Windows"),
        (BuildIssue, "Can't compile with GCC 14\nundefined reference to `foo'"),
        (BuildIssue, "Problem on arm64\nThe build fails at the link step."),
        (ConfigurationError, "The timeout in config.yml is ignored"),
        (ConfigurationError, "Environment variable PORT has no effect"),
        (
            DependencyConflict,
            "npm install fails\n```\nnpm ERR! ERESOLVE unable to resolve dependency tree\n```",
        ),
        (DependencyConflict, "Version conflict with numpy 2"),
        (EnvironmentSetup, "Cannot install on macOS\nI followed the README and it fails."),
        (EnvironmentSetup, "Installation fails"),
        (DocumentationIssue, "README clone instructions point to a different repo/directory"),
        (DocumentationIssue, "Typo in the installation guide"),
        (DocumentationIssue, "Docs: the config example is wrong and doesn't work"),
        (DocumentationIssue, "Add documentation for the retry option"),
        (DocumentationIssue, "Broken link in README"),
        (FeatureRequest, "Add dark mode"),
        (FeatureRequest, "Dark mode\nIt would be nice to have one."),
        (FeatureRequest, "[Feature] Retry on error"),
        (FeatureRequest, "Support for YAML config files"),
        (FeatureRequest, "Could you add CSV export?"),
        (FeatureRequest, "Better error messages\nIt would be helpful if errors named the file."),
        (Question, "How do I configure a proxy?"),
        (Question, "Is it possible to run two instances?"),
        (Question, "Where is the cache stored?\nI couldn't find it in the docs."),
        (
            Question,
            "Difference between sync and watch\nWhat is the difference between them? Thanks.",
        ),
    ]);
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn other_languages_are_read_too() {
    let wrong = misread(&[
        (RuntimeError, "La aplicación se cierra al abrir un archivo"),
        (RuntimeError, "程序启动时崩溃"),
        (BugReport, "Export funktioniert nicht"),
        (
            BugReport,
            "Tombol simpan tidak berfungsi\nSaya klik tombol simpan tapi file tidak tersimpan",
        ),
        (BugReport, "버튼이 안 눌려요"),
        (FeatureRequest, "Modo oscuro\nMe gustaría tener un modo oscuro."),
        (Question, "如何配置代理？"),
        (Question, "Как настроить прокси?"),
    ]);
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn a_label_or_a_chosen_type_outweighs_the_wording() {
    let labelled =
        read_labelled_issue("Export fails", "", &["enhancement".into()], &Templates::default());
    assert_eq!(labelled.classification.category, FeatureRequest);
    assert!(labelled.classification.confident);
    assert_eq!(
        read("Export fails", "### Issue type\n\nQuestion").classification.category,
        Question
    );
    assert_eq!(
        read("Export", "- [ ] bug\n- [x] feature request").classification.category,
        FeatureRequest
    );
}

#[test]
fn severity_goes_by_the_harm_and_not_by_the_tone() {
    for (title, body, severity) in [
        ("Sync fails", "It deleted all my notes.", Severity::Critical),
        ("Crash on save", "No data loss, luckily.", Severity::High),
        ("Search is broken", "It used to work in 1.2.", Severity::High),
        ("URGENT!!! CRITICAL: wrong total", "It doesn't crash.", Severity::Medium),
        ("Icon is misaligned", "", Severity::Low),
        ("Add a crash reporter", "It would be nice.", Severity::Low),
    ] {
        assert_eq!(read(title, body).classification.severity, severity, "{title}");
    }
}
