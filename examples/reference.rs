//! Prints the crate's part of the manual's reference. `npm run reference` adds the command line's.

use concierge::repository::config::json_schema;
use concierge::repository::taxonomy::{Category, Checklist, Need};
use concierge::settings::SETTINGS;
use concierge::text::commands::{COMMANDS, CommandScope};
use serde_json::Value;

/// A range that ends here or above is only that of the number's type.
const TYPE_LIMIT: f64 = u16::MAX as f64;

fn main() {
    let schema = json_schema();
    heading("Configuration keys", "Of `.github/concierge.yml`.", &["Key", "Default", "Meaning"]);
    keys(&schema, &schema, "");
    checklists();
    settings();
    comment_commands();
}

/// A row for each key in `section`, and for those below it.
fn keys(root: &Value, section: &Value, prefix: &str) {
    for (name, key) in section["properties"].as_object().into_iter().flatten() {
        let (path, shape) = (format!("{prefix}{name}"), resolve(root, key));
        let is_section = key["$ref"].is_string() && shape["properties"].is_object();
        if is_section {
            keys(root, shape, &format!("{path}."));
            continue;
        }
        let description = key["description"].as_str().or(shape["description"].as_str());
        let meaning = format!("{} {}", description.unwrap_or_default(), values(root, shape));
        row(&[&format!("`{path}`"), &default(&key["default"]), meaning.trim()]);

        // The entries of a map whose names are fixed all have one shape.
        let entry = shape["properties"].as_object().and_then(|entries| entries.values().next());
        let entry = resolve(root, entry.unwrap_or(&shape["additionalProperties"]));
        keys(root, entry, &format!("{path}.NAME."));
        keys(root, resolve(root, &shape["items"]), &format!("{path}[]."));
    }
}

/// The definition that `schema` refers to, if it refers to one.
fn resolve<'a>(root: &'a Value, schema: &'a Value) -> &'a Value {
    let reference = schema["$ref"].as_str().or(schema["anyOf"][0]["$ref"].as_str());
    reference.and_then(|it| root.pointer(it.trim_start_matches('#'))).unwrap_or(schema)
}

fn default(value: &Value) -> String {
    match value {
        Value::Null | Value::Object(_) => String::new(),
        Value::String(text) => format!("`{text}`"),
        Value::Array(items) => items.iter().map(default).collect::<Vec<_>>().join(", "),
        other => format!("`{other}`"),
    }
}

/// The names or the range that a key takes, as a sentence.
fn values(root: &Value, shape: &Value) -> String {
    if let (Some(least), Some(most)) = (shape["minimum"].as_f64(), shape["maximum"].as_f64())
        && most < TYPE_LIMIT
    {
        return format!("From {least} to {most}.");
    }
    let is_list = shape["items"].is_object();
    let shape = if is_list { resolve(root, &shape["items"]) } else { shape };
    let documented = shape["oneOf"].as_array().into_iter().flatten().map(|it| &it["const"]);
    let names = shape["enum"].as_array().into_iter().flatten().chain(documented);
    let names = names.map(default).collect::<Vec<_>>().join(", ");
    match (names.is_empty(), is_list) {
        (true, _) => names,
        (false, true) => format!("Any of {names}."),
        (false, false) => format!("One of {names}."),
    }
}

fn checklists() {
    let intro =
        "The built-in fields of each category, by [need](configuration.md#ask-what-you-ask).";
    heading("Checklists", intro, &["Category", "Required", "Helpful", "Fallback", "Noted"]);
    let built_in = Category::ALL.map(|it| (format!("`{}`", it.name()), Checklist::of(it)));
    let troubleshooting = ("`question`, about a failure".into(), Checklist::of_troubleshooting());
    for (name, checklist) in built_in.into_iter().chain([troubleshooting]) {
        let fields = |need| {
            let items = checklist.items.iter().filter(|item| item.need == need);
            items.map(|item| format!("`{}`", item.field.name())).collect::<Vec<_>>().join(", ")
        };
        let needs = [Need::Required, Need::Helpful, Need::Fallback, Need::Noted].map(fields);
        row(&[&name, &needs.join(" | ")]);
    }
}

fn settings() {
    let intro = "Of the Worker. [Deploying](deploying.md#change-a-setting) says where they go.";
    heading("Settings", intro, &["Setting", "Default", "Meaning"]);
    for setting in SETTINGS {
        let name =
            format!("`{}`{}", setting.name, if setting.is_secret { " (secret)" } else { "" });
        row(&[&name, &default(&setting.default.into()), setting.meaning]);
    }
}

fn comment_commands() {
    let intro = "A command counts only in a comment's prose: not in code, a quote or a link. \
        It gets 👍 when it is taken, and 😕 when it is not.";
    heading("Commands in comments", intro, &["Command", "Who", "As `/bot help` puts it"]);
    for command in COMMANDS {
        let usage = format!("{} {}", command.spellings[0], command.arguments).replace('|', "\\|");
        let who = match (command.is_for_maintainers, command.scope) {
            (false, _) => "Anyone",
            (true, CommandScope::Issues) => "Maintainers",
            (true, CommandScope::PullRequests) => "Maintainers, on pull requests",
        };
        row(&[&format!("`{}`", usage.trim()), who, command.effect]);
    }
}

fn heading(title: &str, intro: &str, columns: &[&str]) {
    println!("\n## {title}\n\n{intro}\n");
    row(columns);
    println!("|{}", "---|".repeat(columns.len()));
}

fn row(cells: &[&str]) {
    println!("| {} |", cells.join(" | "));
}
