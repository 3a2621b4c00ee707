use wasm_bindgen::JsValue;
use wavestart_web::samples::{SAMPLES, Sample};
use yew::prelude::*;

use super::{Sender, go, use_loaded};
use crate::page::action::{Action, Destination};
use crate::page::glue;
use crate::page::navigation::{self, Draft};

#[component]
pub fn Samples(Sender { send }: &Sender) -> Html {
    let deleted = use_state(|| 0);
    let drafts = use_loaded(*deleted, |_| async { Some(navigation::drafts().await) });
    let group = |samples: &[Sample]| {
        let link =
            |sample: &Sample| html!(<li>{ go(send, sample.fragment(), sample.title.into()) }</li>);
        html!(<div><h3>{ samples[0].group }</h3><ul>{ for samples.iter().map(link) }</ul></div>)
    };
    let draft = |Draft { id, title, saved }: &Draft| {
        let (opened, doomed, deleted) = (id.clone(), id.clone(), deleted.clone());
        let open = send.reform(move |_| Action::Go(Destination::Draft(opened.clone())));
        let question = format!("Delete the draft \"{title}\"? This cannot be undone.");
        let delete = move |_| {
            let (id, deleted) = (doomed.clone(), deleted.clone());
            if gloo::utils::window().confirm_with_message(&question) == Ok(true) {
                yew::platform::spawn_local(async move {
                    let _ = glue::delete_draft(&id).await;
                    deleted.set(*deleted + 1);
                });
            }
        };
        let when = js_sys::Date::new(&JsValue::from(*saved))
            .to_locale_string("default", &JsValue::UNDEFINED);
        html! {
            <li>
                <button class="link name" onclick={open}>{ title }</button>
                <small>{ String::from(when) }</small>
                <button
                    class="quiet-button"
                    aria-label={format!("Delete {title}")}
                    onclick={delete}
                >
                    { "Delete" }
                </button>
            </li>
        }
    };
    html! {
        <>
            <div class="samples">
                { for SAMPLES.chunk_by(|one, next| one.group == next.group).map(group) }
            </div>
            <div class="titled">
                <h3>
                    { "Your drafts " }
                    <small>{ "whatever you edit is kept in this browser" }</small>
                </h3>
                <button class="button" onclick={send.reform(|_| Action::Go(Destination::Blank))}>
                    { "New draft" }
                </button>
            </div>
            <ul class="drafts">{ for drafts.iter().flatten().map(draft) }</ul>
        </>
    }
}
