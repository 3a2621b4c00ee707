//! The tabs under the prologue.

use wasm_bindgen::JsCast;
use wavestart::abi::Item;
use wavestart::abi::item::ItemKind;
use wavestart::abi::report::{Kernel, MetadataEntry};
use wavestart_web::document::Which;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use super::ui::{Ui, plain};
use super::{arguments, copy, descriptor, kernels, memory, occupancy, registers};
use crate::page::action::{Action, Change};
use crate::page::view::View;

pub fn pane(ui: &Ui, kernel: &Kernel) -> Html {
    let Some(view) = ui.model.view() else { return Html::default() };
    let content = match view {
        View::Descriptor => descriptor::view(ui, kernel),
        View::Registers => registers::view(ui, kernel),
        View::Arguments => arguments::view(ui, kernel),
        View::Memory => memory::view(ui, kernel),
        View::Occupancy => occupancy::view(ui, kernel),
        View::Metadata => metadata(ui, kernel),
        View::Export => exports(ui),
        View::Kernels => kernels::table(ui, Which::Main),
    };
    let text = move |kernel: &Kernel| match view {
        View::Descriptor => copy::descriptor(kernel),
        _ => copy::entries(kernel, |item| view.kinds().contains(&item.kind)),
    };
    html! {
        <section class="pane details" aria-label="Details">
            <div class="bar">
                <div
                    class="tabs"
                    role="tablist"
                    aria-label="Views"
                    onkeydown={|event| _ = step(&event)}
                >
                    { for ui.model.views().into_iter().map(|other| tab(ui, other, other == view)) }
                </div>
                if !view.kinds().is_empty() { { copy::button(ui, view.name(), text) } }
            </div>
            <div
                key={view.name()}
                class={classes!("scroll", format!("{}-view", view.name()))}
                role="tabpanel"
                aria-label={view.title()}
                tabindex="0"
            >
                { content }
            </div>
        </section>
    }
}

/// A tab is marked when its view holds something related or changed.
fn tab(ui: &Ui, view: View, chosen: bool) -> Html {
    let holds = |item: &Item| !chosen && view.kinds().contains(&item.kind);
    let class = classes!(
        "tab",
        ui.related.iter().any(holds).then_some("has-related"),
        ui.changed.keys().copied().any(holds).then_some("has-changed"),
    );
    html! {
        <button
            {class}
            role="tab"
            aria-selected={chosen.to_string()}
            tabindex={if chosen { "0" } else { "-1" }}
            onclick={ui.click(move || Change::ShowView(view))}
        >
            { view.title() }
        </button>
    }
}

fn step(event: &KeyboardEvent) -> Option<()> {
    let tab: Element = event.target_dyn_into()?;
    let tabs = tab.parent_element()?;
    let next = match event.key().as_str() {
        "ArrowRight" => tab.next_element_sibling().or(tabs.first_element_child()),
        "ArrowLeft" => tab.previous_element_sibling().or(tabs.last_element_child()),
        _ => None,
    };
    let next: HtmlElement = next?.unchecked_into();
    next.click();
    next.focus().ok()
}

fn metadata(ui: &Ui, kernel: &Kernel) -> Html {
    let row = |entry: &MetadataEntry| {
        let item = ItemKind::Metadata.item(entry.key.clone());
        ui.row(&item, "", [plain(&entry.key), ui.value(&item, entry.certainty, &entry.value)])
    };
    kernel.metadata.iter().map(row).collect()
}

fn exports(ui: &Ui) -> Html {
    let export = |(title, text): &(String, String)| {
        let copied = text.clone();
        html! {
            <>
                <div class="titled">
                    <h3>{ title }</h3>
                    <button
                        class="quiet-button"
                        aria-label={format!("Copy the {title}")}
                        onclick={ui.click(move || Action::Copy(copied.as_str().into()))}
                    >
                        { "Copy" }
                    </button>
                </div>
                <pre>{ text }</pre>
            </>
        }
    };
    ui.model.results.iter().flat_map(|results| &results.shown.exports).map(export).collect()
}
