use wavestart_web::document::Which;
use wavestart_web::protocol::Place;
use yew::prelude::*;

use super::dialogs::opener;
use super::ui::Ui;
use super::{source, target};
use crate::page::action::{Change, Dialog};
use crate::page::settings::site;

pub fn header(ui: &Ui) -> Html {
    let model = ui.model;
    let comparing = model.document.other.is_some();
    let controls = if comparing { Html::default() } else { target::controls(ui, Which::Main) };
    if model.settings.embedded() {
        let fragment = model.fragment.as_ref().and_then(|fragment| fragment.as_deref().ok());
        let href = format!("{}#{}", site(), fragment.unwrap_or_default());
        return html! {
            <header class="top">
                <h1>{ "Wavestart" }</h1>
                { controls }
                <a class="end" {href} target="_blank" rel="noreferrer">{ "Open in playground" }</a>
            </header>
        };
    }
    html! {
        <header class="top">
            <h1>{ "Wavestart" }</h1>
            <div class="group">
                { opener(ui, Dialog::Samples, "button", "Samples") }
                { source::chooser(ui, "button", "Open…", "Open files", Place::Anywhere) }
            </div>
            { controls }
            <div class="group end">
                { opener(ui, Dialog::Help, "button flat", "Help") }
                { opener(ui, Dialog::Reference, "button flat", "Reference") }
                <button
                    class="button"
                    aria-pressed={comparing.to_string()}
                    onclick={ui.click(move || Change::Compare(!comparing))}
                >
                    { "Compare" }
                </button>
                { opener(ui, Dialog::Share, "button primary", "Share") }
            </div>
        </header>
    }
}
