//! Turns paths and options into an analysis.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use wavestart::abi::diagnostic::LIMIT;
use wavestart::abi::report::{InputKind, Kernel};
use wavestart::abi::{Diagnostic, Severity};
use wavestart::terminal::{self, Look};
use wavestart::{Analysis, File, MAX_FILE_BYTES, Options, Workspace};

use crate::args::{Detail, Target};
use crate::{Status, output};

/// A main file that has been read and analyzed, with the files that it needs.
pub struct Input {
    pub workspace: Workspace,
    pub analysis: Analysis,
}

impl Input {
    pub fn open(path: &Path, target: &Target) -> Result<Self, String> {
        Self::new(read(path)?, options(target), &target.include_folders)
    }

    pub fn new(main: File, options: Options, folders: &[PathBuf]) -> Result<Self, String> {
        let beside = Path::new(&main.name).parent().map(Path::to_owned);
        // The assembler's order, and then the main file's own folder.
        let folders: Vec<_> =
            [PathBuf::new()].into_iter().chain(folders.to_vec()).chain(beside).collect();
        let usage = options.usage_from.as_deref().map(|path| read(path.as_ref())).transpose()?;
        let mut workspace = Workspace { files: [main].into_iter().chain(usage).collect(), options };
        loop {
            let analysis = workspace.analyze();
            let known = workspace.files.len();
            for name in analysis.missing_includes() {
                let path =
                    folders.iter().map(|folder| folder.join(name)).find(|path| path.is_file());
                if let Some(path) =
                    path.filter(|_| workspace.files.iter().all(|file| file.name != *name))
                {
                    workspace.files.push(File { name: name.clone(), ..read(&path)? });
                }
            }
            if workspace.files.len() == known {
                return Ok(Self { workspace, analysis });
            }
        }
    }

    pub fn kernels(&self, name: Option<&str>) -> Result<(Vec<Kernel>, Vec<Diagnostic>), String> {
        let mut kernels = Vec::new();
        let found = self.analysis.each_named(name, |kernel| kernels.push(kernel))?;
        Ok((kernels, found))
    }

    pub fn status(&self, found: &[Diagnostic]) -> Status {
        let is_text = !matches!(self.analysis.input(), InputKind::Binary | InputKind::Other);
        let has_options = self.workspace.options != Options::default();
        let status = |error: &Diagnostic| {
            // A fault in the text has a place there.
            let placed = error.span.is_some() || error.kernel.is_some() || error.rule == LIMIT;
            if is_text && has_options && !placed { Status::WrongCall } else { Status::Failed }
        };
        let errors = found.iter().filter(|found| found.severity == Severity::Error);
        errors.map(status).max().unwrap_or(Status::Fine)
    }

    /// In pieces, as the whole text can be larger than the input.
    pub fn show(&self, found: &[Diagnostic], look: Look) -> impl Iterator<Item = String> {
        let quoted = if found.iter().any(|found| found.span.is_some()) {
            &self.workspace.files[..]
        } else {
            &[]
        };
        let texts: Vec<_> = quoted.iter().map(File::text).collect();
        found.chunks(256).map(move |found| terminal::diagnostics(found, &texts, look))
    }

    /// Writes diagnostics to standard error, beside a result that does not hold them.
    pub fn show_aside(&self, found: &[Diagnostic]) -> Status {
        let look = output::look(&io::stderr(), Detail::default());
        self.show(found, look).for_each(|text| output::aside(&text));
        self.status(found)
    }

    /// The same without notes on single kernels, which would bury a result about many.
    pub fn show_problems(&self, mut found: Vec<Diagnostic>) -> Status {
        found.retain(|found| found.severity != Severity::Note || found.kernel.is_none());
        self.show_aside(&found)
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
    let name = path.display().to_string();
    let bytes = read_within_limit(path).map_err(|error| format!("cannot read {name}: {error}"))?;
    Ok(File::new(name, bytes))
}

fn read_within_limit(path: &Path) -> io::Result<Vec<u8>> {
    let too_large =
        || io::Error::other(format!("it is past the limit of {} MiB", MAX_FILE_BYTES >> 20));
    let limit = MAX_FILE_BYTES as u64;
    let (source, size): (Box<dyn Read>, u64) = if path == "-" {
        (Box::new(io::stdin()), 0)
    } else {
        (Box::new(std::fs::File::open(path)?), path.metadata()?.len())
    };
    if size > limit {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize);
    let mut source = source.take(limit);
    source.read_to_end(&mut bytes)?;
    // A pipe tells its size only by going on.
    if source.into_inner().take(u64::from(bytes.len() == MAX_FILE_BYTES)).read(&mut [0])? > 0 {
        return Err(too_large());
    }
    Ok(bytes)
}
