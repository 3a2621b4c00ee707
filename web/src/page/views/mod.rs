//! The page, drawn from the model. Views show the engine's report and know no ABI themselves.

mod arguments;
mod comparison;
mod copy;
mod descriptor;
mod details;
mod dialogs;
mod gauges;
mod header;
mod kernels;
mod memory;
mod menu;
mod occupancy;
mod problems;
mod prologue;
mod registers;
mod source;
mod splitter;
mod strip;
mod target;
mod text;
mod ui;
mod why;

use wasm_bindgen::JsCast;
use wavestart::abi::Item;
use wavestart::abi::report::InputKind;
use wavestart_web::document::Which;
use wavestart_web::protocol::Place;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use crate::page::action::{Action, Change, Dialog};
use crate::page::model::Model;
use crate::page::results::is_misread;
use splitter::Splitter;
use ui::Ui;

pub fn page(model: &Model, editor: &NodeRef, given_up: bool, send: Callback<Action>) -> Html {
    let ui = &Ui::new(model, send);
    let shows = |pane| model.settings.shows(pane);
    let comparing = model.document.other.is_some();
    let shows_why = shows("why") && (!comparing || model.document.selection.is_some());
    let stale = given_up || model.results.as_ref().is_some_and(|results| results.is_stale());
    let classes = classes!(
        "panes",
        stale.then_some("stale"),
        (model.input(Which::Main) == Some(InputKind::Binary)).then_some("binary"),
        (!shows_why).then_some("without-why"),
    );
    // One listener of each kind serves every item, so drawing an item makes no closure.
    let point = |event: &Event| Change::Hover(item_under(event));
    let onclick =
        ui.maybe(|event: MouseEvent| item_under(&event).map(|item| Change::Select(Some(item))));
    let takes_files = !model.settings.embedded();
    let ondrop = ui.maybe(move |event: DragEvent| {
        let files = source::sources(event.data_transfer()?.files().filter(|_| takes_files))?;
        event.prevent_default();
        Some(Action::Open(files, Place::Anywhere))
    });
    html! {
        <div
            class="page"
            {onclick}
            {ondrop}
            onkeydown={ui.maybe(key)}
            ondragover={|event: DragEvent| event.prevent_default()}
            onpointerover={ui.on(move |event: PointerEvent| point(&event))}
            onfocusin={ui.on(move |event: FocusEvent| point(&event))}
        >
            { header::header(ui) }
            <div class="notices">{ notices(ui) }</div>
            <main class={classes}>
                if shows("source") {
                    { source::pane(ui, editor) }
                    <Splitter name="source" label="Width of the source" />
                }
                <div
                    class="result"
                >
                    { state(ui, given_up) }
                    { result(ui) }
                </div>
                if shows_why {
                    <Splitter name="why" label="Width of the reasons" from_end=true />
                    { why::pane(ui) }
                }
                if shows("resources") && !comparing {
                    { gauges::bar(ui, Which::Main) }
                }
            </main>
            { dialogs::open(ui) }
        </div>
    }
}

fn result(ui: &Ui) -> Html {
    let model = ui.model;
    let Some(results) = &model.results else { return html!(<p class="empty">{ "Reading…" }</p>) };
    if model.document.other.is_some() {
        return comparison::pane(ui, results);
    }
    let Some(kernel) = &results.shown.main.kernel else {
        return html! {
            <div class="empty">
                <h2>{ "No kernel to show yet" }</h2>
                <p>
                    { "Wavestart reads LLVM IR, assembly, code objects and libraries, and register \
                     values as a debugger prints them. Paste one, or drop a file." }
                </p>
                if !model.settings.embedded() {
                    <p>
                        { dialogs::opener(ui, Dialog::Help, "link", "How to get IR from HIP, OpenCL or Triton") }
                    </p>
                }
            </div>
        };
    };
    html! {
        <>
            if model.settings.shows("prologue") {
                { prologue::pane(ui, kernel) }
                <Splitter name="prologue" label="Height of the prologue" stacked=true />
            }
            { details::pane(ui, kernel) }
        </>
    }
}

/// Says when what is shown is not the whole truth about the text.
fn state(ui: &Ui, given_up: bool) -> Html {
    let results = ui.model.results.as_ref();
    let shown = results.map(|results| &results.shown.main).filter(|shown| shown.kernel.is_some());
    let message = if given_up {
        "Stale: the engine did not finish with this input."
    } else if results.is_some_and(|results| results.is_stale()) {
        "Stale: there is an error, so this is the last good result."
    } else if shown.is_some_and(is_misread) {
        "Part of the text could not be read, so this result may be wrong."
    } else {
        ""
    };
    html!(<p class="banner state" role="status">{ message }</p>)
}

fn notices(ui: &Ui) -> Html {
    let model = ui.model;
    let is_text = model.document.is_text();
    let unlinked = model.fragment.as_ref().and_then(|fragment| fragment.as_ref().err());
    html! {
        <>
            if let Some(alert) = &model.alert {
                <p class="banner error" role="alert">
                    <span>{ alert }</span>
                    <button onclick={ui.click(|| Change::Alert(None))}>{ "Dismiss" }</button>
                </p>
            }
            if let Some(reason) = unlinked.filter(|_| is_text && !model.settings.embedded()) {
                <p class="banner" role="status">
                    { format!("The address bar no longer holds this text. {reason}") }
                </p>
            }
            <div class="floating" role="status">
                if let Some(done) = model.progress {
                    <p>
                        <label>
                            { if done.is_some() { "Reading the file" } else { "Working" } }
                            <progress
                                value={done.map(|done| ((done * 100.0) as u32).to_string())}
                                max="100"
                            />
                        </label>
                        <button onclick={ui.click(|| Action::Cancel)}>{ "Cancel" }</button>
                    </p>
                }
                if let Some(toast) = model.toast {
                    <p>{ toast }</p>
                }
            </div>
        </>
    }
}

fn item_under(event: &Event) -> Option<Item> {
    item_of(&event.target_dyn_into::<Element>()?.closest("[data-item]").ok()??)
}

/// Escape clears the selection, Enter follows a link, and the arrows move along a pane's rows.
fn key(event: KeyboardEvent) -> Option<Change> {
    let target = event.target_dyn_into::<Element>()?;
    let step = match event.key().as_str() {
        "Escape" => {
            return target
                .closest("dialog, .editor")
                .ok()?
                .is_none()
                .then_some(Change::Select(None));
        }
        "Enter" if target.matches("[role=link]") == Ok(true) => {
            // The link may put the focus in the editor, where this key would be typed.
            event.prevent_default();
            target.unchecked_ref::<HtmlElement>().click();
            return None;
        }
        "ArrowDown" => 1,
        "ArrowUp" => -1,
        _ => return None,
    };
    let rows = target.closest(".scroll").ok()??.query_selector_all("button.row").ok()?;
    let at = (0..rows.length()).find(|at| target.is_same_node(rows.get(*at).as_ref()))?;
    let next: HtmlElement = rows.get(at.checked_add_signed(step)?)?.unchecked_into();
    event.prevent_default();
    next.focus().ok()?;
    item_of(&next).map(|item| Change::Select(Some(item)))
}

fn item_of(element: &Element) -> Option<Item> {
    element.get_attribute("data-item")?.parse().ok()
}
