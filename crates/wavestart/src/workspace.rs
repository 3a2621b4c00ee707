//! The one interface to the engine: named files and options in, a summary or a report out.

use wavestart_abi::diagnostic::{LIMIT, UNSUPPORTED};
use wavestart_abi::report::{InputKind, Kernel, Report, SCHEMA, Summary};
use wavestart_abi::stated::{Launch, StatedKernel};
use wavestart_abi::{Diagnostic, Operand, Severity, Str, check, reason};

use crate::Options;
use crate::demangle::demangle;
use crate::file::{self, File, MAX_FILE_BYTES, MAX_TEXT_BYTES};
use crate::readers::Input;

/// The main file first, then its includes and any usage file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Workspace {
    pub files: Vec<File>,
    pub options: Options,
}

/// A file's entry points. Each is stated when it is asked for, so thousands cost little memory.
pub(crate) trait EntryPoints {
    fn count(&self) -> usize;
    /// Entry point `index`, with what is wrong with it.
    fn state(&self, index: usize, diagnostics: &mut Vec<Diagnostic>) -> StatedKernel;

    /// The same, but with only what its row and the checks need.
    fn outline(&self, index: usize, diagnostics: &mut Vec<Diagnostic>) -> StatedKernel {
        self.state(index, diagnostics)
    }
}

/// [`EntryPoints::state`] or [`EntryPoints::outline`].
type Stating = fn(&(dyn EntryPoints + 'static), usize, &mut Vec<Diagnostic>) -> StatedKernel;

impl EntryPoints for Vec<StatedKernel> {
    fn count(&self) -> usize {
        self.len()
    }

    fn state(&self, index: usize, _: &mut Vec<Diagnostic>) -> StatedKernel {
        self[index].clone()
    }
}

/// What a reader made of the main file.
pub(crate) struct Reading {
    pub input: InputKind,
    pub entry_points: Box<dyn EntryPoints>,
    pub diagnostics: Vec<Diagnostic>,
    pub missing_includes: Vec<String>,
}

impl Reading {
    pub fn new(
        input: InputKind,
        entry_points: impl EntryPoints + 'static,
        diagnostics: Vec<Diagnostic>,
    ) -> Self {
        Self {
            input,
            entry_points: Box::new(entry_points),
            diagnostics,
            missing_includes: Vec::new(),
        }
    }

    pub fn refused(why: Diagnostic) -> Self {
        Self::new(InputKind::Other, Vec::<StatedKernel>::new(), vec![why])
    }
}

/// A workspace that has been read. A kernel's detail is worked out when it is asked for.
pub struct Analysis {
    reading: Reading,
    files: Vec<File>,
    launch: Launch,
    demangle: Demangler,
}

type Demangler = fn(&str) -> Option<Str>;

impl Workspace {
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>, options: Options) -> Self {
        Self { files: vec![File::new(name, bytes)], options }
    }

    pub fn analyze(&self) -> Analysis {
        let refusal = self.files.iter().find_map(too_large);
        self.analysis(refusal.map_or_else(|| Input::of(self).read(), Reading::refused), demangle)
    }

    /// The same as [`Self::analyze`], but only for one file of LLVM IR with no mangled name.
    /// A program that calls only this is half the size, which the playground's first result needs.
    pub fn analyze_plain_ir(&self) -> Option<Analysis> {
        let [main] = &self.files[..] else { return None };
        let reading = too_large(main).is_none().then(|| Input::of(self).read_plain_ir())??;
        Some(self.analysis(reading, |_| None))
    }

    fn analysis(&self, reading: Reading, demangle: Demangler) -> Analysis {
        let Options { workgroup_size, dynamic_lds, .. } = self.options;
        let launch = Launch { workgroup_size, dynamic_lds };
        Analysis { reading, files: self.files.clone(), launch, demangle }
    }
}

fn too_large(file: &File) -> Option<Diagnostic> {
    let (kind, limit) =
        if file.is_binary() { ("a binary", MAX_FILE_BYTES) } else { ("text", MAX_TEXT_BYTES) };
    let name = Operand::code(file.name.as_str());
    let reason = reason!(
        LIMIT,
        "{} has {} bytes, and the limit for {} is {} MiB.",
        name,
        file.bytes.len(),
        kind,
        limit >> 20
    );
    (file.bytes.len() > limit).then(|| Diagnostic::error(reason))
}

impl Analysis {
    pub fn summary(&self) -> Summary {
        let (rows, diagnostics) = self.each(EntryPoints::outline, |kernel| kernel.row(self.launch));
        Summary { input: self.reading.input, rows, diagnostics }
    }

    /// The detail of the summary's row `index`.
    pub fn kernel(&self, index: usize) -> Option<Kernel> {
        let exists = index < self.reading.entry_points.count();
        exists.then(|| self.state(EntryPoints::state, index, &mut Vec::new()).read(self.launch))
    }

    pub fn report(&self) -> Report {
        let mut kernels = Vec::new();
        let diagnostics = self.each_kernel(|kernel| kernels.push(kernel));
        Report { schema: SCHEMA, input: self.input(), kernels, diagnostics }
    }

    /// The report a kernel at a time, which takes far less memory. It gives the diagnostics.
    pub fn each_kernel(&self, mut visit: impl FnMut(Kernel)) -> Vec<Diagnostic> {
        self.each(EntryPoints::state, |kernel| visit(kernel.read(self.launch))).1
    }

    pub fn input(&self) -> InputKind {
        self.reading.input
    }

    /// The files that `.include` names and the workspace lacks, as they are written.
    pub fn missing_includes(&self) -> &[String] {
        &self.reading.missing_includes
    }

    /// Fills in each diagnostic's file, line and column from its span.
    pub fn locate(&self, diagnostics: &mut [Diagnostic]) {
        file::locate(&self.files, diagnostics);
    }

    fn state(&self, how: Stating, index: usize, diagnostics: &mut Vec<Diagnostic>) -> StatedKernel {
        let earlier = diagnostics.len();
        let mut kernel = how(&*self.reading.entry_points, index, diagnostics);
        kernel.demangled = (self.demangle)(&kernel.name);
        check::launch(&kernel, self.launch, diagnostics);
        for found in diagnostics[earlier..].iter_mut().filter(|_| self.input() == InputKind::Binary)
        {
            found.target = Some(kernel.target().id());
        }
        kernel
    }

    fn each<T>(
        &self,
        how: Stating,
        mut view: impl FnMut(StatedKernel) -> T,
    ) -> (Vec<T>, Vec<Diagnostic>) {
        let mut diagnostics = self.reading.diagnostics.clone();
        let indices = 0..self.reading.entry_points.count();
        let views = indices.map(|index| view(self.state(how, index, &mut diagnostics))).collect();
        if self.reading.entry_points.count() == 0
            && diagnostics.iter().all(|found| found.severity != Severity::Error)
        {
            let why = reason!(
                UNSUPPORTED,
                "This file has no kernel or shader. In IR one starts `define amdgpu_kernel`, and in assembly it has an `.amdhsa_kernel` block."
            );
            diagnostics.push(Diagnostic::note(why));
        }
        tiny_sort::stable::sort_by_key(&mut diagnostics, |diagnostic| {
            (diagnostic.severity, diagnostic.span.map(|span| (span.file, span.start)))
        });
        diagnostics.dedup();
        self.locate(&mut diagnostics);
        (views, diagnostics)
    }
}
