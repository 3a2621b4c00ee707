//! The analyses of the document's sides, kept so that choosing another kernel reads nothing again.

use js_sys::{Function, JsString};
use wavestart::abi::report::{Row, Summary};
use wavestart::{Analysis, File, Options, Utf16, Workspace};

use super::files;
use crate::document::{Document, Side, Source, Which};
use crate::protocol::Reading;

pub type Analyzer = fn(&Workspace) -> Option<Analysis>;

pub struct Analyses {
    analyzer: Analyzer,
    progress: Option<Function>,
    kept: Vec<Analysed>,
}

pub struct Analysed {
    sources: Vec<Source>,
    options: Options,
    pub analysis: Analysis,
    pub summary: Summary,
    offsets: Utf16,
}

impl Analysed {
    fn is_of(&self, document: &Document, which: Which) -> bool {
        self.sources == document.files(which) && self.options == document.side(which).options
    }
}

impl Analyses {
    pub fn new(analyzer: Analyzer, progress: Option<Function>) -> Self {
        Self { analyzer, progress, kept: Vec::new() }
    }

    pub fn of(&mut self, document: &Document, which: Which) -> Result<&Analysed, String> {
        self.kept
            .retain(|kept| kept.is_of(document, Which::Main) || kept.is_of(document, Which::Other));
        if let Some(at) = self.kept.iter().position(|kept| kept.is_of(document, which)) {
            return Ok(&self.kept[at]);
        }
        let (sources, options) =
            (document.files(which).to_vec(), document.side(which).options.clone());
        let read = |source| files::read(source, self.progress.as_ref());
        let files: Vec<File> = sources.iter().map(read).collect::<Result<_, _>>()?;
        let workspace = Workspace { files, options: options.clone() };
        let analysis = (self.analyzer)(&workspace).ok_or("This engine cannot read the input.")?;
        // A text that has as many bytes as the editor counts units is ASCII, and needs no converting.
        let offsets = Utf16::new(sources.iter().zip(&workspace.files).map(|(source, file)| {
            let differs = |text: &&JsString| text.length() as usize != file.bytes.len();
            source.as_text().filter(differs).map(|_| file.text()).unwrap_or_default()
        }));
        let mut summary = analysis.summary();
        // An empty editor is an invitation, not a mistake.
        if sources[0].as_text().is_some() && workspace.files[0].bytes.trim_ascii().is_empty() {
            summary.diagnostics.clear();
        }
        offsets.convert(&mut summary);
        Ok(self.kept.push_mut(Analysed { sources, options, analysis, summary, offsets }))
    }

    pub fn read(&mut self, document: &Document, which: Which) -> Result<Reading, String> {
        let Analysed { analysis, summary, offsets, .. } = self.of(document, which)?;
        let row = chosen_row(document.side(which), &summary.rows);
        let mut kernel = analysis.kernel(row);
        offsets.convert(&mut kernel);
        Ok(Reading { summary: summary.clone(), row, kernel })
    }
}

fn chosen_row(side: &Side, rows: &[Row]) -> usize {
    let is_named = |row: &Row| side.kernel.as_deref() == Some(&row.name);
    if rows.get(side.row).is_some_and(is_named) {
        return side.row;
    }
    rows.iter().position(is_named).unwrap_or(side.row.min(rows.len().saturating_sub(1)))
}
