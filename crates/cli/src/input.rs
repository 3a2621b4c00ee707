//! Turns paths and options into an analysis.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use wavestart::abi::report::{Kernel, Summary};
use wavestart::abi::{Diagnostic, Severity};
use wavestart::terminal::{self, Look};
use wavestart::{Analysis, File, Options, Workspace};

use crate::args::{Detail, Target};
use crate::output;

/// A main file that has been read and analyzed, with the files that it needs.
pub struct Input {
    pub workspace: Workspace,
    pub analysis: Analysis,
    pub summary: Summary,
}

impl Input {
    pub fn open(path: &Path, target: &Target) -> Result<Self, String> {
        Self::new(read(path)?, options(target), &target.include_folders)
    }

    pub fn new(main: File, options: Options, _folders: &[PathBuf]) -> Result<Self, String> {
        let usage = options.usage_from.as_deref().map(|path| read(path.as_ref())).transpose()?;
        let workspace = Workspace { files: [main].into_iter().chain(usage).collect(), options };
        let analysis = workspace.analyze();
        Ok(Self { summary: analysis.summary(), workspace, analysis })
    }

    pub fn has_errors(&self) -> bool {
        self.summary.diagnostics.iter().any(|found| found.severity == Severity::Error)
    }

    pub fn show(&self, found: &[Diagnostic], look: Look) -> String {
        let quoted = if found.iter().any(|found| found.span.is_some()) {
            &self.workspace.files[..]
        } else {
            &[]
        };
        let texts: Vec<_> =
            quoted.iter().map(|file| String::from_utf8_lossy(&file.bytes)).collect();
        terminal::diagnostics(found, &texts, look)
    }

    /// Writes the diagnostics to standard error, beside a result that does not hold them.
    pub fn show_aside(&self) {
        let look = output::look(&io::stderr(), Detail::default());
        output::aside(&self.show(&self.summary.diagnostics, look));
    }

    /// Keeps to the kernel called `name`, on every target, and gives the indices of its rows.
    pub fn select(&mut self, name: Option<&str>) -> Result<Vec<usize>, String> {
        let Some(name) = name else { return Ok((0..self.summary.rows.len()).collect()) };
        match wavestart::select(&mut self.summary, name) {
            // The errors may be why it is missing, and they come first.
            Err(_) if self.has_errors() => Ok(Vec::new()),
            selected => selected,
        }
    }

    pub fn kernels<'a>(&'a self, rows: &'a [usize]) -> impl Iterator<Item = Kernel> + Clone {
        rows.iter().filter_map(|row| self.analysis.kernel(*row))
    }
}

pub fn options(target: &Target) -> Options {
    let joined = |lists: &[String]| (!lists.is_empty()).then(|| lists.join(","));
    Options {
        mtriple: target.mtriple.clone(),
        mcpu: target.mcpu.clone(),
        mattr: joined(&target.mattr),
        code_object_version: target.code_object_version,
        infer_attributes: target.infer_attributes,
        usage: joined(&target.usage),
        usage_from: target.usage_from.as_ref().map(|path| path.display().to_string()),
        workgroup_size: target.workgroup_size,
        dynamic_lds: target.dynamic_lds,
        defsyms: target.defsym.clone(),
    }
}

pub fn read(path: &Path) -> Result<File, String> {
    let (name, bytes) = if path == "-" {
        let mut bytes = Vec::new();
        ("-".into(), io::stdin().read_to_end(&mut bytes).map(|_| bytes))
    } else {
        (path.display().to_string(), std::fs::read(path))
    };
    let bytes = bytes.map_err(|error| format!("cannot read {name}: {error}"))?;
    Ok(File { name, bytes })
}
