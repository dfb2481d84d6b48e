//! Measures the review parser against the counts that CodeRabbit printed in its own headings.
//!
//! `npm run eval -- reviews DIR`. DIR holds a folder for each pull request (`reviews.json` and
//! `declared.json`, perhaps `comments.json`, `issue_comments.json` and `pull.json`), or single
//! bodies (`NAME.md` beside `NAME.declared.json`). Each goes the way of `POST /prompt`.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use concierge::review::{PromptQuery, ReviewReport, Us, read_saved};
use serde::Deserialize;
use serde_json::{Map, Value, json};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const END: &str = "</review_comments>";

#[derive(Deserialize)]
struct Declared {
    #[serde(default)]
    review_id: u64,
    sections: BTreeMap<String, usize>,
    #[serde(default)]
    files: BTreeMap<String, Vec<(String, usize)>>,
}

#[derive(Default)]
struct Totals {
    bodies: usize,
    exact: usize,
    /// Short of their counts, with a warning that says so.
    warned: usize,
    /// With findings, but no counts to hold them to.
    uncounted: usize,
    wrong: usize,
    findings: usize,
    prompts: usize,
    ill_formed: usize,
    raw_bytes: usize,
    whole_bytes: usize,
    open_bytes: usize,
}

fn main() -> ExitCode {
    match run() {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::from(2)
        }
    }
}

fn run() -> Result<bool> {
    let dir = PathBuf::from(std::env::args().nth(1).ok_or("Usage: npm run eval -- reviews DIR")?);
    let mut totals = Totals::default();
    visit(&dir, &mut totals)?;
    if totals.bodies == 0 {
        return Err(format!("{} holds no review with declared counts.", dir.display()).into());
    }
    totals.print();
    Ok(totals.wrong + totals.ill_formed == 0)
}

fn visit(dir: &Path, totals: &mut Totals) -> Result<()> {
    let mut saved = Map::new();
    for name in ["pull", "reviews", "comments", "issue_comments"] {
        saved.extend(read(&dir.join(format!("{name}.json")))?.map(|it| (name.to_owned(), it)));
    }
    if !saved.is_empty() {
        let declared: Vec<Declared> = read(&dir.join("declared.json"))?.unwrap_or_default();
        totals.measure(dir, &saved.into(), &declared)?;
    }
    let entries = fs::read_dir(dir).map_err(|error| format!("{}: {error}", dir.display()))?;
    let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    for path in paths {
        if path.is_dir() {
            visit(&path, totals)?;
        } else if path.extension().is_some_and(|it| it == "md")
            && let Some(declared) = read::<Declared>(&path.with_extension("declared.json"))?
        {
            let (id, body) = (declared.review_id, fs::read_to_string(&path)?);
            let review = json!({"id": id, "user": {"login": "coderabbitai[bot]"}, "body": body});
            totals.measure(&path, &json!({ "reviews": [review] }), &[declared])?;
        }
    }
    Ok(())
}

fn read<T: for<'a> Deserialize<'a>>(path: &Path) -> Result<Option<T>> {
    if !path.exists() {
        return Ok(None);
    }
    let bytes = fs::read(path)?;
    let parsed = concierge::text::decode(&bytes).and_then(|it| concierge::text::parse_json(&it));
    Ok(Some(parsed.map_err(|error| format!("{}: {error}", path.display()))?))
}

impl Totals {
    fn measure(&mut self, path: &Path, saved: &Value, declared: &[Declared]) -> Result<()> {
        let data = read_saved(saved.to_string().as_bytes())?;
        let report = |query| {
            PromptQuery::parse(query).map(|it| ReviewReport::new(&data, &Us::default(), &it))
        };
        let (whole, open) =
            (report("include=all&reviewers=coderabbit")?, report("reviewers=coderabbit")?);
        let json: Value = serde_json::from_str(&whole.json())?;
        for declared in declared {
            self.compare(path, &json, declared);
        }

        for prompt in [whole.prompt(), report("include=all&reviewers=all")?.prompt()] {
            self.prompts += 1;
            let block = prompt.find("<review_comments>").zip(prompt.find(END));
            let block = block
                .and_then(|(start, end)| prompt.get(start..end + END.len()))
                .unwrap_or_default();
            if let Err(error) = roxmltree::Document::parse(block) {
                self.ill_formed += 1;
                println!("ILL-FORMED {}: {error}", path.display());
            }
        }
        let reviews = data.reviews.iter().map(|it| (&it.user, &it.body));
        let bodies = reviews.chain(data.comments.iter().map(|it| (&it.user, &it.body)));
        let raw = bodies.filter(|(user, _)| user.login.as_str().starts_with("coderabbitai"));
        let raw: usize = raw.map(|(_, body)| body.len()).sum();
        if raw > 0 {
            self.raw_bytes += raw;
            self.whole_bytes += whole.prompt().len();
            self.open_bytes += open.prompt().len();
        }
        Ok(())
    }

    fn compare(&mut self, path: &Path, json: &Value, declared: &Declared) {
        let id = declared.review_id.to_string();
        let of_review = |list: &str| {
            let items = json[list].as_array().into_iter().flatten();
            items.filter(|it| it["comment_id"] == id).collect::<Vec<_>>()
        };
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let (findings, warns) = (of_review("findings"), !of_review("unparsed").is_empty());
        let mut sections: BTreeMap<String, usize> = BTreeMap::new();
        let mut files: BTreeMap<String, BTreeMap<String, usize>> = BTreeMap::new();
        for finding in &findings {
            *sections.entry(text(&finding["section"])).or_default() += 1;
            let files = files.entry(text(&finding["section"])).or_default();
            *files.entry(text(&finding["file"])).or_default() += 1;
        }
        let follow_ups = sections.remove("follow_up").unwrap_or(0);
        let files_match = declared.files.iter().all(|(section, declared)| {
            let mut expected: BTreeMap<String, usize> = BTreeMap::new();
            for (file, count) in declared {
                *expected.entry(without_lines(file).to_owned()).or_default() += count;
            }
            expected.is_empty() || files.get(section) == Some(&expected)
        });
        let are_named =
            findings.iter().all(|it| !text(&it["file"]).is_empty() && it["title"] != "");
        let matches = sections == declared.sections && files_match && are_named;

        self.bodies += 1;
        self.findings += findings.len();
        let (tally, verdict) = match (matches, warns) {
            (true, false) if follow_ups == 0 => return self.exact += 1,
            (true, false) => (&mut self.uncounted, format!("gives {follow_ups} follow-ups")),
            (false, true) => (&mut self.warned, "warns".to_owned()),
            _ => (&mut self.wrong, format!("WRONG (files {files_match}, named {are_named})")),
        };
        *tally += 1;
        let name = path.file_name().unwrap_or_default().display();
        println!("{name} {id}: {verdict}; declared {:?}, found {sections:?}", declared.sections);
    }

    fn print(&self) {
        let share = |bytes: usize| format!("{bytes} ({}%)", bytes * 100 / self.raw_bytes.max(1));
        println!("Review bodies                      {}", self.bodies);
        println!("  exact in sections and files      {}", self.exact);
        println!("  follow-ups, which have no count  {}", self.uncounted);
        println!("  not exact, with a warning        {}", self.warned);
        println!("  wrong                            {}", self.wrong);
        println!("Findings in them                   {}", self.findings);
        println!(
            "Well-formed prompts                {} of {}",
            self.prompts - self.ill_formed,
            self.prompts
        );
        println!("Bytes of CodeRabbit's comments     {}", self.raw_bytes);
        println!("  of the prompts, with include=all {}", share(self.whole_bytes));
        println!("  of the prompts, by default       {}", share(self.open_bytes));
    }
}

/// Overflow sections glue a finding's lines to its path: `src/a.py-26-28`.
fn without_lines(file: &str) -> &str {
    let strip = |text| str::rsplit_once(text, '-').filter(|it| it.1.parse::<u32>().is_ok());
    strip(file).and_then(|(rest, _)| strip(rest)).map_or(file, |(path, _)| path)
}
