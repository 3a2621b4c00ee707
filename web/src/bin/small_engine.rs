//! The engine for plain IR, which the worker starts with.

use wasm_bindgen::prelude::*;

fn main() {}

#[wasm_bindgen]
pub fn answer(request: JsValue, progress: js_sys::Function) -> Result<JsValue, JsValue> {
    wavestart_web::engine::answer_plain_ir(request, progress)
}
