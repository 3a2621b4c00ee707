//! The modal dialogs. The browser's own `<dialog>` keeps the focus in and hands it back.

mod help;
mod reference;
mod samples;
mod share;

use web_sys::{Element, HtmlDialogElement};
use yew::prelude::*;

use super::ui::{Ui, maybe};
use crate::page::action::{Action, Change, Destination, Dialog};

pub fn opener(ui: &Ui, dialog: Dialog, class: &'static str, label: &'static str) -> Html {
    html!(
        <button
            {class}
            aria-haspopup="dialog"
            onclick={ui.click(move || Change::Dialog(Some(dialog)))}
        >
            { label }
        </button>
    )
}

pub fn open(ui: &Ui) -> Html {
    let Some(dialog) = ui.model.dialog.filter(|_| !ui.model.settings.embedded()) else {
        return Html::default();
    };
    let send = ui.send.clone();
    let (title, content) = match dialog {
        Dialog::Samples => ("Samples and drafts", html!(<samples::Samples {send} />)),
        Dialog::Share => ("Share", html!(<share::Sharing document={ui.model.document.clone()} />)),
        Dialog::Reference => ("Reference", html!(<reference::Reference {send} />)),
        Dialog::Help => ("Help", help::help()),
    };
    html!(<Modal {title} {content} send={ui.send.clone()} />)
}

#[derive(PartialEq, Properties)]
pub struct Sender {
    send: Callback<Action>,
}

#[derive(PartialEq, Properties)]
struct Props {
    title: &'static str,
    content: Html,
    send: Callback<Action>,
}

#[component]
fn Modal(Props { title, content, send }: &Props) -> Html {
    let node = use_node_ref();
    use_effect_with(node.clone(), |node| {
        _ = node.cast().map(|it: HtmlDialogElement| it.show_modal())
    });
    let dialog = node.clone();
    // The backdrop counts as the dialog itself.
    let onclick = move |event: MouseEvent| {
        let closes = event
            .target_dyn_into::<Element>()
            .is_some_and(|it| it.matches("dialog, .close") == Ok(true));
        dialog.cast().filter(|_| closes).iter().for_each(HtmlDialogElement::close);
    };
    html! {
        <dialog
            ref={node}
            aria-label={*title}
            {onclick}
            onclose={send.reform(|_| Change::Dialog(None).into())}
        >
            <div class="bar">
                <h2>{ *title }</h2>
                <button class="quiet-button end close">{ "Close" }</button>
            </div>
            <div class="scroll prose" tabindex="0" role="group" aria-label={*title}>
                { content.clone() }
            </div>
        </dialog>
    }
}

/// The outcome of `load`, which runs when the component appears and again when `key` changes.
#[hook]
fn use_loaded<K, T, L, F>(key: K, load: L) -> UseStateHandle<Option<T>>
where
    K: PartialEq + 'static,
    T: 'static,
    L: FnOnce(&K) -> F + 'static,
    F: Future<Output = Option<T>> + 'static,
{
    let loaded = use_state(|| None);
    let setter = loaded.setter();
    use_effect_with(key, move |key| {
        let loading = load(key);
        yew::platform::spawn_local(async move { setter.set(loading.await) });
    });
    loaded
}

/// A link to a fragment of this page, which works even when it is the current one.
fn go(send: &Callback<Action>, fragment: String, content: Html) -> Html {
    let href = format!("{}#{fragment}", crate::page::settings::site());
    let onclick = maybe(send, move |event: MouseEvent| {
        let is_plain = !(event.ctrl_key() || event.meta_key() || event.shift_key());
        is_plain.then(|| {
            event.prevent_default();
            Action::Go(Destination::Fragment(fragment.clone()))
        })
    });
    html!(<a {href} {onclick}>{ content }</a>)
}
