//! Each view as plain text.

use wavestart::abi::item::ItemKind;
use wavestart::abi::report::{Kernel, Summary};
use wavestart::compare::Comparison;
use wavestart::terminal;
use yew::prelude::*;

use super::ui::{Ui, shown};
use crate::page::action::Action;

/// The text is made at the click.
pub fn button(ui: &Ui, what: &str, text: impl Fn(&Kernel) -> String + 'static) -> Html {
    let answer = ui.model.results.as_ref().map(|results| results.shown.clone());
    let onclick =
        ui.maybe(move |_| Some(Action::Copy(text(answer.as_ref()?.main.kernel.as_ref()?).into())));
    html!(
        <button class="quiet-button end" aria-label={format!("Copy the {what}")} {onclick}>
            { "Copy" }
        </button>
    )
}

pub fn prologue(kernel: &Kernel) -> String {
    terminal::entry_comments(kernel) + &terminal::prologue_code(kernel)
}

/// A line for each item of these kinds, with its value and its reason.
pub fn entries(kernel: &Kernel, wanted: impl Fn(&wavestart::abi::Item) -> bool) -> String {
    let entries = kernel.entries().into_iter().filter(|entry| wanted(&entry.item));
    let line = |entry: wavestart::abi::report::Entry| match entry.value.as_str() {
        "" => format!("{}: {}\n", entry.label, entry.why),
        value => format!("{} = {}{value}: {}\n", entry.label, entry.certainty.sign(), entry.why),
    };
    entries.map(line).collect()
}

pub fn descriptor(kernel: &Kernel) -> String {
    let words = kernel.words.iter().map(|word| {
        let in_word = |item: &wavestart::abi::Item| {
            item.kind == ItemKind::Field && word.fields.iter().any(|field| field.name == item.key)
        };
        format!("{} = {:#010x}\n{}\n", word.name, word.value, entries(kernel, in_word))
    });
    words.collect()
}

pub fn problems(summary: &Summary) -> String {
    let line = |problem: &wavestart::abi::Diagnostic| {
        let place =
            problem.file.as_ref().zip(problem.line).map(|(file, line)| format!("{file}:{line}: "));
        let place = place.or_else(|| Some(problem.subject()? + ": "));
        format!("{}{}: {}\n", place.unwrap_or_default(), problem.severity.name(), problem.message)
    };
    summary.diagnostics.iter().map(line).collect()
}

pub fn comparison(comparison: &Comparison) -> String {
    let mut text: String = comparison.headline.iter().map(|line| format!("{line}\n")).collect();
    for part in &comparison.target {
        text += &format!("{}: A {}, B {}\n", part.label, part.old, part.new);
    }
    for difference in &comparison.differences {
        text += &format!("\n{}\n", difference.label);
        for (side, value) in [("A", &difference.old), ("B", &difference.new)] {
            let value = value.as_ref().map(|value| format!("{} {}", shown(value), value.why));
            text += &format!("  {side}: {}\n", value.as_deref().unwrap_or("none").trim());
        }
    }
    text
}
