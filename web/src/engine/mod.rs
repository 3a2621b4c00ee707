//! The worker: a thin adapter from the page's requests to the engine.
//!
//! It is built twice. The small module reads only plain IR, so that the first result comes soon,
//! and the worker moves to the whole one at the first request that the small one declines.

mod analyses;
mod examples;
mod files;
mod links;
mod placement;

use std::cell::RefCell;

use js_sys::{Function, Uint8Array};
use serde::Serialize;
use wasm_bindgen::prelude::*;
use wavestart::{Workspace, export};

use crate::document::{Document, Which};
use crate::protocol::{Answer, Request};
use analyses::{Analyses, Analyzer};

thread_local! {
    static ANALYSES: RefCell<Option<Analyses>> = const { RefCell::new(None) };
}

type Reply = Result<JsValue, JsValue>;

/// `progress` is called with the part of a large file that has been read.
pub fn answer_any(request: JsValue, progress: Function) -> Reply {
    let request = serde_wasm_bindgen::from_value(request)?;
    with_analyses(
        |workspace| Some(workspace.analyze()),
        progress,
        |analyses| match request {
            Request::Analyze(document) if document.wants_exports() => {
                let mut answer = analyze(analyses, &document)?;
                if let Some(kernels) = answer.main.kernel.as_ref().map(std::slice::from_ref) {
                    let skeleton = export::skeleton(kernels).unwrap_or_else(|why_not| why_not);
                    let header = export::c_header(kernels);
                    answer.exports =
                        vec![("Assembly skeleton".into(), skeleton), ("C header".into(), header)];
                }
                Ok(to_bytes(&answer))
            }
            Request::Open(document, files, place) => {
                to_js(&placement::open(analyses, document, files, place))
            }
            Request::Address(document) => to_js(&links::fragment(analyses, &document)),
            Request::Share(document, site) => to_js(&links::share(analyses, &document, &site)),
            Request::Examples => to_js(&examples::all()),
            simple => answer_simple(analyses, simple),
        },
    )
}

/// Gives `undefined` for a request that needs the whole engine.
pub fn answer_plain_ir(request: JsValue, progress: Function) -> Reply {
    let request = serde_wasm_bindgen::from_value(request)?;
    with_analyses(Workspace::analyze_plain_ir, progress, |analyses| {
        answer_simple(analyses, request).or(Ok(JsValue::UNDEFINED))
    })
}

fn answer_simple(analyses: &mut Analyses, request: Request) -> Reply {
    match request {
        Request::Analyze(document) if !document.wants_exports() => {
            Ok(to_bytes(&analyze(analyses, &document)?))
        }
        Request::Restore(fragment) => to_js(&links::restore(&fragment)),
        Request::Address(document) if document.is_text() => to_js(&links::text_fragment(&document)),
        Request::Vocabulary => to_js(&wavestart::vocabulary()),
        _ => Err(JsValue::UNDEFINED),
    }
}

fn with_analyses(
    analyzer: Analyzer,
    progress: Function,
    work: impl FnOnce(&mut Analyses) -> Reply,
) -> Reply {
    ANALYSES
        .with_borrow_mut(|kept| work(kept.get_or_insert_with(|| Analyses::new(analyzer, progress))))
}

fn analyze(analyses: &mut Analyses, document: &Document) -> Result<Answer, String> {
    let main = analyses.read(document, Which::Main)?;
    let other = document.other.as_ref().map(|_| analyses.read(document, Which::Other));
    Ok(Answer { main, other: other.transpose()?, exports: vec![] })
}

fn to_js(value: &impl Serialize) -> Reply {
    Ok(serde_wasm_bindgen::to_value(value)?)
}

fn to_bytes(answer: &Answer) -> JsValue {
    Uint8Array::from(&postcard::to_allocvec(answer).unwrap_throw()[..]).into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::samples::{SAMPLES, TEXTS};

    #[test]
    fn the_small_engine_answers_as_the_whole_one_does_or_not_at_all() {
        for (sample, text) in SAMPLES.iter().zip(TEXTS) {
            let workspace = Workspace::new(sample.file, *text, Default::default());
            let whole = sample.file.ends_with(".ll").then(|| workspace.analyze().report());
            assert_eq!(workspace.analyze_plain_ir().map(|small| small.report()), whole);
        }
    }
}
