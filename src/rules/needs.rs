//! Which fields a maintainer cannot start without, on one issue of one repository.

use super::depth::Depth;
use super::report::Report;
use super::story::TELLS;
use crate::repository::config::{Config, FieldConfig};
use crate::repository::taxonomy::{Category, Checklist, Field, Kind, Need};
use crate::repository::templates::{Template, Templates};
use crate::text::words::{fold, substance};

/// The weights of a field that a form adds, and of one that the configuration adds without a
/// weight.
const FORM_WEIGHT: u8 = 10;
const CONFIGURED_WEIGHT: u8 = 20;

pub fn built_in(category: Category, tells_of_trouble: bool) -> Checklist {
    match category {
        Category::Question if tells_of_trouble => Checklist::of_troubleshooting(),
        _ => Checklist::of(category),
    }
}

/// Fits `checklist` to one issue: by how much it says, and by the form that it came from.
pub fn adjust(
    checklist: &mut Checklist,
    category: Category,
    report: &Report,
    depth: Depth,
    templates: &Templates,
) {
    let used = templates.used(&report.outline);
    let form = used.filter(|it| it.is_form && it.kind.is_none_or(|kind| kind == category.kind()));
    if form.is_none() {
        follow_templates(checklist, category, templates);
    }
    if depth == Depth::Enough {
        checklist.items.iter_mut().for_each(|item| item.need = item.need.min(Need::Helpful));
    }
    if let Some(form) = form {
        follow_form(checklist, form, report, depth);
    }
}

/// For a fault that came from no form: asks about the environment as the templates for faults do,
/// and for the lines of their own that they all require.
pub fn follow_templates(checklist: &mut Checklist, category: Category, templates: &Templates) {
    if category.kind() != Kind::Bug {
        return;
    }
    let templates: Vec<_> = templates.of_kind(Kind::Bug).collect();
    let Some(first) = templates.iter().find(|it| !it.inputs.is_empty()) else { return };
    let custom = first.inputs.iter().filter(|it| it.field.is_custom() && it.is_line);
    let environment = Field::ALL.into_iter().filter(|field| field.is_environment());
    for field in environment.chain(custom.map(|it| it.field)) {
        let inputs = || templates.iter().filter_map(|it| Some((it.is_form, it.input(field)?)));
        let need = if inputs().filter(|(_, it)| it.is_required).count() == templates.len() {
            Need::Required
        } else if inputs().next().is_none() {
            Need::Fallback
        } else if inputs().all(|(is_form, it)| is_form && !it.is_required) {
            Need::Helpful
        } else {
            continue;
        };
        set_need(checklist, field, need, inputs().find_map(|(_, it)| it.hint.clone()));
    }
}

/// What the form requires is required, if its heading shows that the writer was asked for it. The
/// rest is optional, except that a thin report still has to say what is wrong, and how.
fn follow_form(checklist: &mut Checklist, form: &Template, report: &Report, depth: Depth) {
    // A question of the form's own may be one of ours in other words.
    let mut own = form.inputs.iter().filter(|it| it.is_required && it.field.is_custom());
    let has_own_answer = own.any(|input| !input.is_line && is_told(report, &input.label));
    for item in &mut checklist.items {
        let most = match form.input(item.field) {
            None if item.field.is_environment() => Need::Fallback,
            None if has_own_answer => Need::Helpful,
            Some(_) if item.field.is_environment() => Need::Helpful,
            Some(input) if !input.is_required && depth > Depth::Thin => Need::Helpful,
            _ => Need::Required,
        };
        item.need = item.need.min(most);
        item.hint = form.input(item.field).and_then(|input| input.hint.clone());
    }
    for input in form.inputs.iter().filter(|it| it.is_required) {
        let label = input.label.trim_end_matches(':');
        let was_asked = report.outline.sections.iter().any(|it| it.label == label);
        // A form may require what we would never hold a report up for, such as "Expected behavior".
        let matters = input.field.is_custom()
            || (input.field.is_environment() && form.kind == Some(Kind::Bug))
            || checklist.item(input.field).is_some_and(|item| item.need > Need::Fallback);
        if matters && (was_asked || depth < Depth::Enough) {
            set_need(checklist, input.field, Need::Required, input.hint.clone());
            checklist.entry(input.field, FORM_WEIGHT).is_declared = was_asked;
        }
    }
}

/// Whether a sentence or more stands under the heading `label`.
fn is_told(report: &Report, label: &str) -> bool {
    let sections =
        report.outline.sections.iter().filter(|it| it.label == label.trim_end_matches(':'));
    let lines = sections.flat_map(|section| &section.lines);
    lines.map(|line| substance(&fold(line.text))).sum::<usize>() >= TELLS
}

/// Raises a field to required, adding it if need be, or else lowers it to `need`.
fn set_need(checklist: &mut Checklist, field: Field, need: Need, hint: Option<String>) {
    if need == Need::Required || checklist.item(field).is_some() {
        let item = checklist.entry(field, FORM_WEIGHT);
        item.need = if need == Need::Required { need } else { item.need.min(need) };
        item.hint = hint;
    }
}

pub fn follow_config(checklist: &mut Checklist, category: Category, config: &Config) {
    for (name, change) in &config.fields {
        let field = FieldConfig::field(name);
        let is_listed = checklist.item(field).is_some();
        let is_meant = change.kind.unwrap_or(Kind::Bug) == category.kind();
        // New words for a built-in field hold wherever it is asked, and add it nowhere.
        let adds = is_meant && (field.is_custom() || change.need.is_some());
        if adds || (is_listed && (is_meant || change.kind.is_none())) {
            let item = checklist.entry(field, CONFIGURED_WEIGHT);
            if is_meant {
                item.need = change.need.unwrap_or(item.need);
            }
            item.question = change.question.clone().map_or(item.question.clone(), Into::into);
            item.hint = change.hint.clone().or(item.hint.take());
            item.is_declared |= adds;
        }
    }
    for (&field, change) in config.categories.get(&category).iter().flat_map(|it| &it.checklist) {
        let is_added = checklist.item(field).is_none();
        let item = checklist.entry(field, CONFIGURED_WEIGHT);
        item.need = change.need.unwrap_or(item.need);
        item.is_declared |= is_added || change.need.is_some();
        item.weight = change.weight.unwrap_or(item.weight);
        item.question = change.question.clone().map_or(item.question.clone(), Into::into);
    }
}
