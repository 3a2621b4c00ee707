//! A thin adapter from the page's requests to the engine.
//!
//! The page's module has only [`answer_plain_ir`], so that the first result comes soon. The module
//! with [`answer`] is fetched at the first request that the page's declines.

mod analyses;
mod examples;
mod files;
mod links;
mod placement;
mod quick;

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

/// It is `undefined` for a request that is declined.
pub type Reply = Result<JsValue, JsValue>;

/// `progress` is called with the part of a large file that has been read.
pub fn answer(request: Request, progress: Option<Function>) -> Reply {
    with_analyses(
        |workspace| Some(workspace.analyze()),
        progress,
        |analyses| match request {
            Request::Analyze(document) => {
                let mut answer = analyze(analyses, &document)?;
                let kernel = answer.main.kernel.as_ref().filter(|_| document.wants_exports());
                if let Some(kernels) = kernel.map(std::slice::from_ref) {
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
            Request::Restore(fragment) => to_js(&links::restore(&fragment)),
            Request::Address(document) => to_js(&links::fragment(analyses, &document)),
            Request::Share(document, site) => to_js(&links::share(analyses, &document, &site)),
            Request::Examples => to_js(&examples::all()),
            Request::Vocabulary => to_js(&wavestart::vocabulary()),
        },
    )
}

/// Answers a quick request as [`answer`] does, unless that takes more than reading plain IR.
pub fn answer_plain_ir(request: Request) -> Reply {
    with_analyses(Workspace::analyze_plain_ir, None, |analyses| match request {
        Request::Analyze(document) if !document.wants_exports() => {
            Ok(analyze(analyses, &document).map_or(JsValue::UNDEFINED, |it| to_bytes(&it)))
        }
        Request::Restore(fragment) => to_js(&links::restore(&fragment)),
        Request::Address(document) => to_js(&links::text_fragment(&document)),
        Request::Vocabulary => to_js(&wavestart::vocabulary()),
        _ => Ok(JsValue::UNDEFINED),
    })
}

/// Declines a request that could hold up the page.
pub fn if_quick(request: JsValue, answer: impl FnOnce(Request) -> Reply) -> Reply {
    let request: Request = serde_wasm_bindgen::from_value(request)?;
    if request.is_quick() { answer(request) } else { Ok(JsValue::UNDEFINED) }
}

fn with_analyses(
    analyzer: Analyzer,
    progress: Option<Function>,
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
    use crate::samples::SAMPLES;

    #[test]
    fn plain_ir_is_read_as_the_whole_engine_reads_it_or_not_at_all() {
        for sample in SAMPLES {
            let workspace = Workspace::new(sample.file, sample.text, Default::default());
            let whole = sample.file.ends_with(".ll").then(|| workspace.analyze().report());
            assert_eq!(workspace.analyze_plain_ir().map(|small| small.report()), whole);
        }
    }
}
