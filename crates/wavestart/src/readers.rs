//! Tells the kind of the main file from its content, and hands it to that kind's reader.

use wavestart_abi::diagnostic::UNSUPPORTED;
use wavestart_abi::target::{Chooser, Request, Said};
use wavestart_abi::{Diagnostic, reason};

use crate::file::Source;
use crate::workspace::Reading;
use crate::{Options, Workspace, run_line};

pub(crate) fn read(workspace: &Workspace, sources: &[Source]) -> Reading {
    let text = sources.first().map_or("", |source| &source.text);
    let run_line = run_line::find(text);
    let chooser = Chooser {
        options: request(&workspace.options),
        run_line: run_line.map(|line| line.request),
    };
    let _ = chooser;
    Reading::refused(Diagnostic::error(reason!(UNSUPPORTED, "No reader takes this input.")))
}

fn request(options: &Options) -> Request {
    let said = |text: &Option<String>| Said::at(text.as_deref()?.trim(), None);
    Request {
        triple: said(&options.mtriple),
        processor: said(&options.mcpu),
        features: said(&options.mattr),
        code_object_version: options
            .code_object_version
            .and_then(|version| Said::at(version, None)),
    }
}
