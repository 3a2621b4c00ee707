//! The playground's page. Actions change the [`model`], [`app`] carries out what follows from the
//! change, and [`views`] draw the result.

mod action;
mod app;
mod editor;
mod glue;
mod model;
mod navigation;
mod results;
mod settings;
mod trace;
mod view;
mod views;

use wasm_bindgen::prelude::*;
use wavestart_web::engine::{self, Reply};

#[wasm_bindgen(js_name = answerAtOnce)]
pub fn answer_at_once(request: JsValue) -> Reply {
    engine::if_quick(request, engine::answer_plain_ir)
}

pub fn start() {
    gloo::utils::body().set_text_content(None);
    yew::Renderer::<app::App>::new().render();
}
