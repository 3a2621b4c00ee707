//! The worker: a thin adapter from the page's requests to the engine.

mod analyses;
mod examples;
mod files;
mod links;
mod placement;

use std::cell::RefCell;

use js_sys::{Function, Uint8Array};
use serde::Serialize;
use wasm_bindgen::prelude::*;
use wavestart::export;
use wavestart_web::document::{Document, Which};
use wavestart_web::protocol::{Answer, Request};

use analyses::Analyses;

thread_local! {
    static ANALYSES: RefCell<Analyses> = RefCell::default();
}

fn main() {}

/// `progress` is called with the part of a large file that has been read.
#[wasm_bindgen]
pub fn answer(request: JsValue, progress: Function) -> Result<JsValue, JsValue> {
    let request = serde_wasm_bindgen::from_value(request)?;
    ANALYSES.with_borrow_mut(|analyses| {
        analyses.progress = Some(progress);
        match request {
            Request::Analyze(document) => {
                let bytes = postcard::to_allocvec(&analyze(analyses, &document)?).unwrap_throw();
                Ok(Uint8Array::from(&bytes[..]).into())
            }
            Request::Open(document, files, place) => {
                to_js(&placement::open(analyses, document, files, place))
            }
            Request::Restore(fragment) => to_js(&links::restore(&fragment)),
            Request::Address(document) => to_js(&links::fragment(analyses, &document)),
            Request::Share(document, site) => to_js(&links::share(analyses, &document, &site)),
            Request::Examples => to_js(&examples::all()),
            Request::Vocabulary => to_js(&wavestart::vocabulary()),
        }
    })
}

fn to_js(value: &impl Serialize) -> Result<JsValue, JsValue> {
    Ok(serde_wasm_bindgen::to_value(value)?)
}

fn analyze(analyses: &mut Analyses, document: &Document) -> Result<Answer, String> {
    let main = analyses.read(document, Which::Main)?;
    let other =
        document.other.as_ref().map(|_| analyses.read(document, Which::Other)).transpose()?;
    let exported =
        main.kernel.as_ref().filter(|_| document.wants_exports()).map(std::slice::from_ref);
    let exports = exported.map(|kernels| {
        let skeleton = export::skeleton(kernels).unwrap_or_else(|why_not| why_not);
        vec![("Assembly skeleton".into(), skeleton), ("C header".into(), export::c_header(kernels))]
    });
    Ok(Answer { main, other, exports: exports.unwrap_or_default() })
}
