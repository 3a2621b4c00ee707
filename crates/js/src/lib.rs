//! The engine behind the npm package. `package/api.ts` is its public face.
//!
//! Large results cross as JSON text, which JavaScript parses faster than it can be handed objects.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use wavestart::abi::budget::Budget;
use wavestart::abi::report::{Kernel, Report, SCHEMA, Summary};
use wavestart::abi::{Rule, Severity};
use wavestart::link::{Side, State};
use wavestart::terminal::{self, Look};
use wavestart::{Analysis, File, Options, Utf16, Workspace, compare, export};

#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

#[derive(Deserialize)]
struct Request {
    files: Vec<Source>,
    settings: Settings,
}

#[derive(Deserialize)]
struct Source {
    name: String,
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
    /// Whether the caller's string opens with a byte order mark, which its offsets count.
    marked: bool,
}

#[derive(Deserialize)]
struct Settings {
    kernel: Option<String>,
    #[serde(flatten)]
    options: Options,
    #[serde(flatten)]
    budget: Budget,
    #[serde(flatten)]
    unknown: BTreeMap<String, IgnoredAny>,
}

/// A request that has been analyzed.
struct Opened {
    workspace: Workspace,
    analysis: Analysis,
    summary: Summary,
    /// The rows that the request names, or all of them.
    rows: Vec<usize>,
    utf16: Utf16,
}

impl Opened {
    fn new(request: JsValue) -> Result<Self, JsError> {
        let Request { files, settings } = serde_wasm_bindgen::from_value(request)?;
        if let Some(name) = settings.unknown.keys().next() {
            return Err(JsError::new(&format!("no setting is called `{name}`")));
        }
        let marked: Vec<_> = files.iter().map(|file| file.marked).collect();
        let files = files.into_iter().map(|Source { name, bytes, .. }| File::new(name, bytes));
        let workspace = Workspace { files: files.collect(), options: settings.options };
        let analysis = workspace.analyze();
        let mut summary = analysis.summary();
        let rows = wavestart::select(&mut summary, settings.kernel.as_deref())
            .map_err(|error| JsError::new(&error))?;
        let over = rows.iter().flat_map(|row| settings.budget.judge(&summary.rows[*row]));
        summary.diagnostics.extend(over.collect::<Vec<_>>());
        analysis.locate(&mut summary.diagnostics);
        let texts = workspace.files.iter().zip(marked).take_while(|(file, _)| !file.is_binary());
        let utf16 = Utf16::new(texts.map(|(file, marked)| match marked {
            true => format!("\u{feff}{}", file.text()).into(),
            false => file.text(),
        }));
        utf16.convert(&mut summary);
        Ok(Self { workspace, analysis, summary, rows, utf16 })
    }

    fn kernels(&self) -> Vec<Kernel> {
        let mut kernels = self.rows.iter().filter_map(|row| self.analysis.kernel(*row)).collect();
        self.utf16.convert(&mut kernels);
        kernels
    }

    /// For results that have no place for diagnostics.
    fn sound(self) -> Result<Self, JsError> {
        let mut errors =
            self.summary.diagnostics.iter().filter(|found| found.severity == Severity::Error);
        match errors.next() {
            Some(error) => {
                let line =
                    terminal::diagnostics(std::slice::from_ref(error), &[""; 0], Look::PLAIN);
                Err(JsError::new(line.trim_end()))
            }
            None => Ok(self),
        }
    }
}

#[wasm_bindgen]
pub fn explain(request: JsValue) -> Result<String, JsError> {
    let opened = Opened::new(request)?;
    let (kernels, Summary { input, diagnostics, .. }) = (opened.kernels(), opened.summary);
    Ok(serde_json::to_string(&Report { schema: SCHEMA, input, kernels, diagnostics })?)
}

#[wasm_bindgen]
pub fn list(request: JsValue) -> Result<String, JsError> {
    let Opened { mut summary, rows, .. } = Opened::new(request)?;
    summary.rows = rows.into_iter().map(|row| summary.rows[row].clone()).collect();
    Ok(serde_json::to_string(&summary)?)
}

#[wasm_bindgen]
pub fn diff(old: JsValue, new: JsValue) -> Result<String, JsError> {
    let (old, new) = (Opened::new(old)?.sound()?, Opened::new(new)?.sound()?);
    Ok(serde_json::to_string(&compare::files(&old.kernels(), &new.kernels()))?)
}

#[wasm_bindgen]
pub fn render(request: JsValue, format: &str) -> Result<String, JsError> {
    let opened = Opened::new(request)?.sound()?;
    let kernels = opened.kernels();
    let each =
        |show: &dyn Fn(&Kernel) -> String| kernels.iter().map(show).collect::<Vec<_>>().join("\n");
    Ok(match format {
        "text" => each(&|kernel| terminal::kernel(kernel, Look::PLAIN)),
        "markdown" => each(&|kernel| export::markdown(kernel, &opened.summary.diagnostics, None)),
        "asm" => export::skeleton(&kernels).map_err(|error| JsError::new(&error))?,
        "c" => export::c_header(&kernels),
        _ => return Err(JsError::new("the formats are text, markdown, asm and c")),
    })
}

#[wasm_bindgen]
pub fn link(request: JsValue, base: &str) -> Result<String, JsError> {
    let Opened { workspace, analysis, rows, .. } = Opened::new(request)?;
    let kernel = if let [only] = rows[..] { analysis.kernel(only) } else { None };
    let main = Side::sharing(workspace, kernel.as_ref())?;
    Ok(State { main, ..State::default() }.address(base)?)
}

#[wasm_bindgen]
pub fn rules() -> Result<JsValue, JsError> {
    #[derive(Serialize)]
    struct Explanation {
        id: &'static str,
        chapter: &'static str,
        title: &'static str,
        paragraphs: Vec<String>,
        source: &'static str,
        link: Option<&'static str>,
    }
    let all = Rule::chapters().flat_map(|(chapter, rules)| {
        rules.map(move |rule| Explanation {
            id: rule.id(),
            chapter,
            title: rule.title(),
            paragraphs: rule.paragraphs().collect(),
            source: rule.source(),
            link: rule.link(),
        })
    });
    Ok(all.collect::<Vec<_>>().serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}
