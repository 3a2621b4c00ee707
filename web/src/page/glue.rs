//! The browser's side of things, which is written in TypeScript under `web/glue`.

use js_sys::{JsString, Promise, Uint8Array};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wavestart_web::document::Document;
use wavestart_web::protocol::{Answer, Request};
use web_sys::Element;

#[wasm_bindgen(raw_module = "wavestart-glue")]
extern "C" {
    #[wasm_bindgen(js_name = askEngine)]
    fn ask_engine(request: JsValue) -> Promise;
    #[wasm_bindgen(js_name = stopEngine)]
    pub fn stop_engine();
    #[wasm_bindgen(js_name = watchEngine)]
    pub fn watch_engine(progress: JsValue, died: JsValue);

    #[wasm_bindgen(catch, js_name = listDrafts)]
    pub async fn list_drafts() -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = loadDraft)]
    pub async fn load_draft(id: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = saveDraft)]
    pub fn save_draft(id: &str, title: &str, document: JsValue) -> Promise;
    #[wasm_bindgen(catch, js_name = deleteDraft)]
    pub async fn delete_draft(id: &str) -> Result<(), JsValue>;

    #[wasm_bindgen(js_name = copyText)]
    pub fn copy_text(text: &JsString) -> Promise;
    #[wasm_bindgen(js_name = reportHeight)]
    pub fn report_height();
    #[wasm_bindgen(js_name = revealInPane)]
    pub fn reveal_in_pane(element: &Element);

    pub type Editor;
    #[wasm_bindgen(constructor)]
    pub fn new(read_only: bool, edited: JsValue, moved: JsValue, vocabulary: JsValue) -> Editor;
    #[wasm_bindgen(method)]
    pub fn show(this: &Editor, parent: &Element, file: u32, text: &JsString);
    #[wasm_bindgen(method)]
    pub fn forget(this: &Editor);
    #[wasm_bindgen(method, js_name = setProblems)]
    pub fn set_problems(this: &Editor, problems: JsValue);
    #[wasm_bindgen(method)]
    pub fn highlight(this: &Editor, ranges: JsValue);
    #[wasm_bindgen(method)]
    pub fn reveal(this: &Editor, range: JsValue, focus: bool);
    #[wasm_bindgen(method)]
    pub fn apply(this: &Editor, edits: JsValue);
}

pub fn to_js(value: &impl Serialize) -> JsValue {
    serde_wasm_bindgen::to_value(value).unwrap_throw()
}

pub fn from_js<T: DeserializeOwned>(value: JsValue) -> Option<T> {
    serde_wasm_bindgen::from_value(value).ok()
}

pub fn send(request: &Request) -> Promise {
    ask_engine(to_js(request))
}

/// The request is sent at once. There is no answer if the engine is stopped or dies first.
pub fn ask<T: DeserializeOwned>(request: Request) -> impl Future<Output = Option<T>> {
    let answer = send(&request);
    async { from_js(answer.await.ok()?) }
}

pub fn analyze(document: Document) -> impl Future<Output = Option<Answer>> {
    let answer = send(&Request::Analyze(document));
    async { postcard::from_bytes(&answer.await.ok()?.unchecked_into::<Uint8Array>().to_vec()).ok() }
}
