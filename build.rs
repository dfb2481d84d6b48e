//! Makes a constant of each list in `phrases/`, so that the Worker parses nothing when it starts
//! and the compiler checks each list's name.

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

/// Lists of phrases, by group and name.
type Table = BTreeMap<String, BTreeMap<String, Vec<String>>>;

const FOLDER: &str = "phrases";
const ENGLISH: &str = "en.toml";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={FOLDER}");
    let mut code = String::new();
    for (group, lists) in all_languages()? {
        writeln!(code, "pub mod {group} {{ use super::Phrases;")?;
        for (name, phrases) in lists {
            writeln!(code, "pub const {}: Phrases = Phrases(&{phrases:?});", name.to_uppercase())?;
        }
        writeln!(code, "}}")?;
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("phrases.rs"), code)?)
}

/// The English lists, each followed by the phrases of the other languages.
fn all_languages() -> Result<Table, Box<dyn Error>> {
    let mut all = read(&Path::new(FOLDER).join(ENGLISH))?;
    let files = fs::read_dir(FOLDER)?.map(|entry| entry.map(|entry| entry.path()));
    let mut files = files.collect::<Result<Vec<_>, _>>()?;
    files.retain(|file| file.extension() == Some("toml".as_ref()) && !file.ends_with(ENGLISH));
    files.sort();
    for file in files {
        for (group, lists) in read(&file)? {
            for (name, phrases) in lists {
                let list = all.get_mut(&group).and_then(|lists| lists.get_mut(&name));
                let unknown = || format!("{}: {ENGLISH} has no {group}.{name}", file.display());
                list.ok_or_else(unknown)?.extend(phrases);
            }
        }
    }
    Ok(all)
}

fn read(file: &Path) -> Result<Table, Box<dyn Error>> {
    println!("cargo::rerun-if-changed={}", file.display());
    let text = fs::read_to_string(file)?;
    toml::from_str(&text).map_err(|error| format!("{}: {error}", file.display()).into())
}
