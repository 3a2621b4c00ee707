//! Turns paths and options into an analysis.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use wavestart::abi::report::{Kernel, Summary};
use wavestart::abi::{Diagnostic, Severity};
use wavestart::terminal::{self, Look};
use wavestart::{Analysis, File, MAX_FILE_BYTES, Options, Workspace};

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
                return Ok(Self { summary: analysis.summary(), workspace, analysis });
            }
        }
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
        let texts: Vec<_> = quoted.iter().map(File::text).collect();
        terminal::diagnostics(found, &texts, look)
    }

    /// Writes the diagnostics to standard error, beside a result that does not hold them.
    pub fn show_aside(&self) {
        let look = output::look(&io::stderr(), Detail::default());
        output::aside(&self.show(&self.summary.diagnostics, look));
    }

    /// Keeps to the kernel called `name`, on every target, and gives the indices of its rows.
    pub fn select(&mut self, name: Option<&str>) -> Result<Vec<usize>, String> {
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
    let name = path.display().to_string();
    let bytes = read_within_limit(path).map_err(|error| format!("cannot read {name}: {error}"))?;
    Ok(File { name, bytes })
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
