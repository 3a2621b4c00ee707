//! Between the page's documents and the link format.

use wavestart::link::{self, State};
use wavestart::{File, Workspace, export};
use wavestart_web::document::{Document, Side, Source, Which};
use wavestart_web::protocol::Share;
use wavestart_web::samples::{SAMPLES, TEXTS};

use crate::analyses::Analyses;
use crate::files;

pub fn restore(fragment: &str) -> Result<Document, String> {
    let state = State::from_fragment(fragment).map_err(|error| error.to_string())?;
    let mut main = side_from(state.main)?;
    if main.files.is_empty() {
        main.files.push(Source::text("untitled", ""));
    }
    let other = state.comparison.map(side_from).transpose()?;
    Ok(Document { main, other, view: state.view, selection: state.selection })
}

fn side_from(side: link::Side) -> Result<Side, String> {
    let files =
        files_of(&side)?.iter().map(|file| Source::text(&file.name, &file.text())).collect();
    Ok(Side {
        sample: side.sample,
        files,
        options: side.workspace.options,
        kernel: side.kernel,
        row: 0,
    })
}

/// A side's files, with the sample first if it names one.
pub fn files_of(side: &link::Side) -> Result<Vec<File>, String> {
    let sample = side.sample.as_ref().map(|name| {
        let found = SAMPLES.iter().zip(TEXTS).find(|(sample, _)| sample.name() == name);
        let (sample, text) = found.ok_or_else(|| {
            format!("The link names a sample, {name:?}, that this Wavestart lacks.")
        })?;
        Ok(File { name: sample.file.into(), bytes: text.as_bytes().into() })
    });
    sample.into_iter().chain(side.workspace.files.iter().cloned().map(Ok)).collect()
}

pub fn fragment(analyses: &mut Analyses, document: &Document) -> Result<String, String> {
    encode(&state(analyses, document)?)
}

fn encode(state: &State) -> Result<String, String> {
    state.to_fragment().map_err(|error| error.to_string())
}

fn state(analyses: &mut Analyses, document: &Document) -> Result<State, String> {
    let comparison = document.other.as_ref().map(|_| side_to(analyses, document, Which::Other));
    Ok(State {
        comparison: comparison.transpose()?,
        main: side_to(analyses, document, Which::Main)?,
        view: document.view.clone(),
        selection: document.selection.clone(),
    })
}

fn side_to(
    analyses: &mut Analyses,
    document: &Document,
    which: Which,
) -> Result<link::Side, String> {
    let side = document.side(which);
    let mut kernel = side.kernel.clone();
    let files = if document.files(which).iter().all(|file| file.as_text().is_some()) {
        let own = side.files.iter().skip(side.sample.is_some().into());
        own.map(|file| files::read(file, None)).collect::<Result<_, _>>()?
    } else {
        let chosen =
            analyses.read(document, which)?.kernel.ok_or("The file has no kernel to share.")?;
        kernel = None;
        vec![File {
            name: format!("{}.s", document.files(which)[0].name),
            bytes: export::stated(&chosen).into(),
        }]
    };
    Ok(link::Side {
        sample: side.sample.clone(),
        workspace: Workspace { files, options: side.options.clone() },
        kernel,
    })
}

pub fn share(analyses: &mut Analyses, document: &Document, site: &str) -> Share {
    let state = state(analyses, document);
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
