//! The left pane: the files, the editor or a binary's kernels, and the problems.

use wavestart::abi::report::InputKind;
use wavestart_web::document::{Source, Which};
use wavestart_web::protocol::Place;
use wavestart_web::samples::SAMPLES;
use web_sys::{FileList, HtmlInputElement};
use yew::prelude::*;

use super::ui::Ui;
use super::{kernels, problems, target};
use crate::page::action::{Action, Change, Destination};

pub fn pane(ui: &Ui, editor: &NodeRef) -> Html {
    let model = ui.model;
    let source = model.source();
    let which = source.map_or(Which::Main, |(which, ..)| which);
    let text = source.and_then(|(.., file)| file.as_text()).cloned();
    let is_binary = source.is_some() && text.is_none();
    html! {
        <section class="pane source" aria-label="Source">
            <div class="bar">
                <div class="files">
                    { for model.document.sources().map(|(which, file)| tab(ui, which, file)) }
                </div>
                if !model.settings.embedded() && !is_binary {
                    { chooser(ui, "quiet-button", "+", "Add includes, or a compiler's assembly", Place::Beside(which)) }
                }
                <div
                    class="end group"
                >
                    if !model.settings.embedded() { { tour(ui) } }
                    if let Some(text) = text {
                        <button
                            class="quiet-button"
                            aria-label="Copy the source"
                            onclick={ui.click(move || Action::Copy(text.clone()))}
                        >
                            { "Copy" }
                        </button>
                    }
                </div>
            </div>
            <div>{ stale_usage(ui, which) }</div>
            <div class="editor" ref={editor} hidden={is_binary} />
            if is_binary { { kernels::table(ui, which) } }
            { problems::list(ui, which) }
        </section>
    }
}

fn tab(ui: &Ui, which: Which, file: &Source) -> Html {
    let (document, id) = (&ui.model.document, file.id);
    let is_shown = ui.model.source().is_some_and(|(.., shown)| shown.id == id);
    let is_extra = document.files(which).first().is_some_and(|main| main.id != id);
    let is_usage = document.side(which).options.usage_from.as_ref() == Some(&file.name);
    let two_sources = document.sources().any(|(which, _)| which == Which::Other);
    html! {
        <>
            <button
                class="tab"
                aria-current={is_shown.then_some("true")}
                onclick={ui.click(move || Change::ShowFile(id))}
            >
                if two_sources { { super::comparison::badge(which) } }
                { &file.name }
                if is_usage { <small>{ " usage" }</small> }
            </button>
            if is_extra && !ui.model.settings.embedded() {
                <button
                    class="quiet-button"
                    aria-label={format!("Remove {}", file.name)}
                    onclick={ui.click(move || Change::RemoveFile(id))}
                >
                    { "×" }
                </button>
            }
        </>
    }
}

/// Steps through the samples in order.
fn tour(ui: &Ui) -> Html {
    let name = ui.model.document.main.files.first().map(|file| file.name.as_str());
    let Some(at) = SAMPLES.iter().position(|sample| Some(sample.file) == name) else {
        return Html::default();
    };
    let step = |to: usize, label: &'static str, sign: &'static str| {
        let sample = &SAMPLES[to % SAMPLES.len()];
        let onclick = ui.click(|| Action::Go(Destination::Fragment(sample.fragment())));
        html!(
            <button class="quiet-button" aria-label={label} title={sample.title} {onclick}>
                { sign }
            </button>
        )
    };
    html! {
        <span class="tour">
            { step(at + SAMPLES.len() - 1, "Previous sample", "‹") }
            { format!("Tour {} of {}", at + 1, SAMPLES.len()) }
            { step(at + 1, "Next sample", "›") }
        </span>
    }
}

/// IR has no includes, so a second file beside it is a compiler's output.
fn stale_usage(ui: &Ui, which: Which) -> Html {
    let document = &ui.model.document;
    let unused = ui.model.input(which) == Some(InputKind::Ir)
        && document.side(which).options.usage_from.is_none();
    let Some(file) = document.files(which).iter().skip(1).next_back().filter(|_| unused) else {
        return Html::default();
    };
    let name = file.name.clone();
    let onclick = target::setter(ui, which, move |options, _: MouseEvent| {
        options.usage_from = Some(name.clone())
    });
    html! {
        <p class="banner" role="status">
            <span>
                { format!("{} is stale: the source or the target has changed, so its figures are set aside.", file.name) }
            </span>
            <button {onclick}>{ "Use them anyway" }</button>
        </p>
    }
}

/// A button that opens the browser's file chooser.
pub fn chooser(
    ui: &Ui,
    class: &'static str,
    text: &str,
    label: &'static str,
    place: Place,
) -> Html {
    let onchange = ui.maybe(move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let files = sources(input.files());
        // So that choosing the same file again, once rebuilt, is a change.
        input.set_value("");
        Some(Action::Open(files?, place))
    });
    html! {
        <label {class} title={label}>
            { text }
            <input type="file" multiple=true class="unseen" aria-label={label} {onchange} />
        </label>
    }
}

pub fn sources(list: Option<FileList>) -> Option<Vec<Source>> {
    let list = list.filter(|list| list.length() > 0)?;
    let files = (0..list.length()).filter_map(|index| list.get(index));
    Some(files.map(|file| Source::new(file.name(), file.into())).collect())
}
