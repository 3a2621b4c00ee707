//! The whole engine, for the worker and for quick requests on the page's own thread.

use wasm_bindgen::prelude::*;
use wavestart_web::engine::{self, Reply};

fn main() {}

#[wasm_bindgen]
pub fn answer(request: JsValue, progress: js_sys::Function) -> Reply {
    engine::answer(serde_wasm_bindgen::from_value(request)?, Some(progress))
}

#[wasm_bindgen(js_name = answerAtOnce)]
pub fn answer_at_once(request: JsValue) -> Reply {
    engine::if_quick(request, |request| engine::answer(request, None))
}
