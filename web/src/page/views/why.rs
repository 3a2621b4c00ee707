//! The right pane: the reason for what is selected, or else what is notable.

use wavestart::abi::item::ItemKind;
use wavestart::abi::report::{Entry, Kernel, Note};
use wavestart::abi::{Certainty, Item, Rule};
use wavestart::compare::Difference;
use wavestart_web::document::Which;
use yew::prelude::*;

use super::gauges::Control;
use super::ui::{Ui, heading, shown};
use super::{comparison, copy, dialogs, text};
use crate::page::action::{Action, Change, Dialog};

const MOST_CHANGES: usize = 8;

pub fn pane(ui: &Ui) -> Html {
    let selection = ui.model.document.selection.as_ref();
    let selected = selection.and_then(|item| selected(ui, item));
    let copied = selection.filter(|_| selected.is_some()).cloned();
    let text = move |kernel: &Kernel| match copied.as_ref().and_then(rule_of) {
        Some(rule) => rule.paragraphs().collect::<Vec<_>>().join("\n\n"),
        None => copy::entries(kernel, |item| {
            copied.as_ref().map_or(item.kind == ItemKind::Note, |it| it == item)
        }),
    };
    html! {
        <section
            class={classes!("pane", "why", selected.is_some().then_some("answering"))}
            aria-label="Why"
        >
            <div class="bar">
                <h2>{ if selected.is_some() { "Why" } else { "Notes" } }</h2>
                { copy::button(ui, "reasons", text) }
                if selection.is_some() {
                    <button
                        class="quiet-button"
                        title="Escape"
                        onclick={ui.click(|| Change::Select(None))}
                    >
                        { "Close" }
                    </button>
                }
            </div>
            <div
                class="scroll prose"
                tabindex="0"
                role="group"
                aria-label="Reasons"
                aria-live={if selected.is_some() { "polite" } else { "off" }}
            >
                { selected.unwrap_or_else(|| overview(ui)) }
            </div>
        </section>
    }
}

fn rule_of(item: &Item) -> Option<Rule> {
    Rule::find(&item.key).filter(|_| item.kind == ItemKind::Rule)
}

fn selected(ui: &Ui, item: &Item) -> Option<Html> {
    if let Some(rule) = rule_of(item) {
        return Some(general(rule));
    }
    let entry_of = |which| {
        let entries = ui.model.kernel(which)?.entries();
        Some((which, entries.into_iter().find(|entry| entry.item == *item)?))
    };
    let other = ui.model.document.other.as_ref().and_then(|_| entry_of(Which::Other));
    let found: Vec<_> = entry_of(Which::Main).into_iter().chain(other).collect();
    let rule = found.first()?.1.rule;
    Some(html!(
        <>
            { for found.iter().map(|(which, entry)| particular(ui, *which, entry)) }
            { general(rule) }
        </>
    ))
}

fn general(rule: Rule) -> Html {
    html!(<div class="rule">{ heading(rule.title(), rule.id()) }{ text::explanation(rule) }</div>)
}

fn particular(ui: &Ui, which: Which, entry: &Entry) -> Html {
    let kernel = ui.model.kernel(which);
    let notes =
        kernel.into_iter().flat_map(|kernel| kernel.notes.iter().chain(&kernel.absent_steps));
    let fix = notes.filter(|note| note.title == entry.label).find_map(|note| note.fix.as_ref());
    html! {
        <div class="particular">
            <h3>
                if ui.model.document.other.is_some() { { comparison::badge(which) } }
                <span>{ entry.label.as_str() }</span>
                if !entry.value.is_empty() {
                    <strong>{ ui.value(&entry.item, entry.certainty, &entry.value) }</strong>
                }
            </h3>
            <p>{ text::reason(ui, which, entry.why) }</p>
            { text::fix(ui, which, fix.filter(|_| ui.model.located().is_some())) }
            { doubt(ui, which, entry) }
        </div>
    }
}

/// What the value promises, and the controls that would settle it.
fn doubt(ui: &Ui, which: Which, entry: &Entry) -> Html {
    let promise = match entry.certainty {
        Certainty::Exact => return Html::default(),
        Certainty::AtLeast => "A lower bound: LLVM's value is this or more.",
        Certainty::AtMost => "An upper bound: LLVM's value is this or less.",
        Certainty::Assumed => "Assumed: the likeliest value, not a certain one.",
    };
    let model = ui.model;
    let (Some(results), Some(kernel), Some(input)) =
        (&model.results, model.kernel(which), model.input(which))
    else {
        return Html::default();
    };
    let entries = kernel.entries();
    let in_doubt = |item: &&Item| {
        entries.iter().any(|it| it.item == **item && it.certainty != Certainty::Exact)
    };
    let causes = results.trace(which).ancestry(&entry.item).into_iter().filter(in_doubt);
    let unset = |control: &Control| control.get(&model.document.main.options).is_none();
    let can_state = !model.settings.read_only()
        && model.settings.shows("resources")
        && model.document.other.is_none();
    let controls =
        causes.filter_map(|item| Control::beside(item, input)).filter(unset).filter(|_| can_state);
    let button = |control: Control| {
        html!(
            <button class="fix" onclick={move |_| _ = control.focus()}>
                { format!("State the {}", control.label()) }
            </button>
        )
    };
    let takes_usage = input == wavestart::abi::report::InputKind::Ir && !model.settings.embedded();
    html! {
        <div class="doubt">
            <p>
                { promise }
                { if takes_usage { " Dropping the compiler's .s file here settles what the body uses." } else { "" } }
            </p>
            { for controls.map(button) }
        </div>
    }
}

fn overview(ui: &Ui) -> Html {
    let model = ui.model;
    let changes = model.results.as_ref().map_or(&[][..], |results| &results.changes);
    let is_first_sample =
        model.document.main.sample.as_deref() == Some(wavestart_web::samples::SAMPLES[0].name());
    let kernel = model.kernel(Which::Main);
    html! {
        <>
            if is_first_sample && !model.settings.embedded() && changes.is_empty() {
                <div class="welcome">
                    <p>
                        { "To start a wave, an AMD GPU reads the kernel's 64-byte " }
                        <b>{ "descriptor" }</b>
                        { " and fills the " }
                        <b>{ "registers" }</b>
                        { " that it asks for. A short " }
                        <b>{ "prologue" }</b>
                        { " does the rest. Edit the kernel, or select any value to see why it is so." }
                    </p>
                    <p>
                        { dialogs::opener(ui, Dialog::Help, "link", "Get IR from HIP, OpenCL or Triton") }
                    </p>
                </div>
            }
            if !changes.is_empty() {
                <div class="changes">
                    { heading("Just changed", "") }
                    { for changes.iter().take(MOST_CHANGES).map(|it| change(ui, it)) }
                    if changes.len() > MOST_CHANGES {
                        <p class="quiet">
                            { format!("and {} more", changes.len() - MOST_CHANGES) }
                        </p>
                    }
                </div>
            }
            if let Some(kernel) = kernel {
                { for kernel.notes.iter().map(|it| note(ui, it)) }
                <div class="note">
                    { heading("Target", kernel.target.id.as_str()) }
                    <p>{ text::reason(ui, Which::Main, &kernel.target.why) }</p>
                </div>
            }
        </>
    }
}

fn change(ui: &Ui, Difference { label, old, new, .. }: &Difference) -> Html {
    let was = old.as_ref().map(shown).filter(|was| !was.is_empty());
    let Some(new) = new else {
        return html!(
            <p class="change">
                <del>{ label.as_str() }</del>
                <del>{ was.unwrap_or_default() }</del>
            </p>
        );
    };
    let item = new.item.clone();
    html! {
        <p class="change">
            <button class="link" onclick={ui.click(move || Action::Follow(item.clone()))}>
                { label.as_str() }
            </button>
            <span>
                if let Some(was) = was { <del>{ was }</del>{ " " } } else { <small>{ "new " }</small> }
                { shown(new) }
            </span>
        </p>
    }
}

fn note(ui: &Ui, note: &Note) -> Html {
    let item = ItemKind::Note.item(note.title.clone());
    html! {
        <div class="note">
            <h3>{ ui.item(&item, "title", text::prose(&note.title)) }</h3>
            <p>{ text::reason(ui, Which::Main, &note.why) }</p>
            { text::fix(ui, Which::Main, note.fix.as_ref().filter(|_| ui.model.located().is_some())) }
        </div>
    }
}
