//! Between the page's documents and the link format.

use wavestart::link::{self, State};
use wavestart::{File, Workspace, export};

use super::analyses::Analyses;
use super::files;
use crate::document::{Document, Side, Source, UNTITLED, Which};
use crate::protocol::Share;
use crate::samples::SAMPLES;

pub fn restore(fragment: &str) -> Result<Document, String> {
    let state = State::from_fragment(fragment).map_err(|error| error.to_string())?;
    let mut main = side_from(state.main)?;
    if main.files.is_empty() {
        main.files.push(Source::text(UNTITLED, ""));
    }
    let other = state.comparison.map(side_from).transpose()?;
    Ok(Document { main, other, view: state.view, selection: state.selection })
}

fn side_from(side: link::Side) -> Result<Side, String> {
    // Going through a blob costs the first result a few milliseconds, which plain text is spared.
    let source = |file: &File| match str::from_utf8(&file.bytes) {
        Ok(text) => Ok(Source::text(&file.name, text.trim_start_matches('\u{feff}'))),
        Err(_) => files::from_link(file),
    };
    let files = files_of(&side)?.iter().map(source).collect::<Result<_, _>>()?;
    let link::Side { sample, workspace, kernel } = side;
    Ok(Side { sample, files, options: workspace.options, kernel, row: 0 })
}

/// A side's files, with the sample first if it names one.
pub fn files_of(side: &link::Side) -> Result<Vec<File>, String> {
    let sample = side.sample.as_ref().map(|name| {
        let found = SAMPLES.iter().find(|sample| sample.name() == name);
        let sample = found.ok_or_else(|| {
            format!("The link names a sample, {name:?}, that this Wavestart lacks.")
        })?;
        Ok(File::new(sample.file, sample.text))
    });
    sample.into_iter().chain(side.workspace.files.iter().cloned().map(Ok)).collect()
}

pub fn fragment(analyses: &mut Analyses, document: &Document) -> Result<String, String> {
    encode(&state(document, |which| any_side(analyses, document, which))?)
}

pub fn text_fragment(document: &Document) -> Result<String, String> {
    encode(&state(document, |which| text_side(document.side(which)))?)
}

fn encode(state: &State) -> Result<String, String> {
    state.to_fragment().map_err(|error| error.to_string())
}

fn state(
    document: &Document,
    mut side: impl FnMut(Which) -> Result<link::Side, String>,
) -> Result<State, String> {
    Ok(State {
        main: side(Which::Main)?,
        comparison: document.other.as_ref().map(|_| side(Which::Other)).transpose()?,
        view: document.view.clone(),
        selection: document.selection.clone(),
    })
}

fn text_side(side: &Side) -> Result<link::Side, String> {
    let own = side.files.iter().skip(side.sample.is_some().into());
    let files = own.map(|file| files::read(file, None)).collect::<Result<_, _>>()?;
    let workspace = Workspace { files, options: side.options.clone() };
    Ok(link::Side { sample: side.sample.clone(), workspace, kernel: side.kernel.clone() })
}

/// A binary stays behind, and what it states about the chosen kernel goes as text.
fn any_side(
    analyses: &mut Analyses,
    document: &Document,
    which: Which,
) -> Result<link::Side, String> {
    let (side, files) = (document.side(which), document.files(which));
    if files.iter().all(|file| file.as_text().is_some()) {
        return text_side(side);
    }
    let kernel =
        analyses.read(document, which)?.kernel.ok_or("The file has no kernel to share.")?;
    let name = format!("{}.s", files[0].name);
    let workspace = Workspace::new(name, export::stated(&kernel), side.options.clone());
    Ok(link::Side { workspace, ..link::Side::default() })
}

pub fn share(analyses: &mut Analyses, document: &Document, site: &str) -> Share {
    let state = state(document, |which| any_side(analyses, document, which));
    let link =
        state.clone().and_then(|state| encode(&state)).map(|fragment| format!("{site}#{fragment}"));
    let lasting = state.and_then(spell_out_samples).ok();
    let reading = analyses.read(document, Which::Main).ok();
    let about =
        reading.as_ref().and_then(|reading| Some((reading.kernel.as_ref()?, &reading.summary)));
    let source = document
        .main
        .files
        .first()
        .and_then(Source::as_text)
        .map(String::from)
        .filter(|_| link.is_ok());
    Share {
        lasting_fragment: lasting.as_ref().and_then(|state| encode(state).ok()),
        element: lasting.filter(|_| link.is_ok()).and_then(element),
        markdown: about.map(|(kernel, summary)| {
            export::markdown(kernel, &summary.diagnostics, link.as_deref().ok())
        }),
        compiler_explorer: about.zip(source).and_then(|((kernel, summary), source)| {
            export::compiler_explorer(&source, summary.input, &kernel.target)
        }),
        link,
    }
}

fn spell_out_samples(mut state: State) -> Result<State, String> {
    for side in std::iter::once(&mut state.main).chain(&mut state.comparison) {
        side.workspace.files = files_of(side)?;
        side.sample = None;
    }
    Ok(state)
}

/// The element has room for one text, and for one value of each of a link's other keys.
fn element(state: State) -> Option<(Vec<(String, String)>, String)> {
    let [file] = &state.main.workspace.files[..] else { return None };
    let mut attributes = attributes(&state.main, "");
    if let Some(other) = &state.comparison {
        other.workspace.files.is_empty().then_some(())?;
        attributes.push(("compare".into(), "1".into()));
        attributes.extend(self::attributes(other, "b."));
    }
    attributes.extend(state.view.map(|view| ("view".into(), view)));
    attributes.extend(state.selection.map(|item| ("select".into(), item.to_string())));
    Some((attributes, file.text().into()))
}

fn attributes(side: &link::Side, prefix: &str) -> Vec<(String, String)> {
    let options = &side.workspace.options;
    let single = options.pairs().into_iter().filter(|(key, _)| *key != "defsym");
    let symbols = (!options.defsyms.is_empty()).then(|| ("defsym", options.defsyms.join(" ")));
    let kernel = side.kernel.clone().map(|kernel| ("kernel", kernel));
    single
        .chain(symbols)
        .chain(kernel)
        .map(|(key, value)| (format!("{prefix}{key}"), value))
        .collect()
}
