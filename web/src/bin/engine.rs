//! The whole engine, for the worker.

use wasm_bindgen::prelude::*;

fn main() {}

#[wasm_bindgen]
pub fn answer(request: JsValue, progress: js_sys::Function) -> Result<JsValue, JsValue> {
    wavestart_web::engine::answer_any(request, progress)
}
