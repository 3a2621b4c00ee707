//! Tells the kind of the main file from its content, and hands it to that kind's reader.

use std::borrow::Cow;

use wavestart_abi::declared::{Declared, RawWords};
use wavestart_abi::diagnostic::UNSUPPORTED;
use wavestart_abi::report::InputKind;
use wavestart_abi::stated::StatedKernel;
use wavestart_abi::target::{Chooser, Request, Said, TARGET, Target, TargetId};
use wavestart_abi::{Diagnostic, Operand, Span, Str, reason};

use crate::run_line::{self, RunLine};
use crate::workspace::{EntryPoints, Reading};
use crate::{Options, Workspace};

/// A workspace, with what every reader needs of it.
pub(crate) struct Input<'a> {
    pub workspace: &'a Workspace,
    /// The main file's.
    pub text: Cow<'a, str>,
    pub run_line: RunLine,
    pub chooser: Chooser,
}

impl<'a> Input<'a> {
    pub fn of(workspace: &'a Workspace) -> Self {
        let text = workspace.files.first().map(|main| main.text()).unwrap_or_default();
        let run_line = run_line::find(&text);
        let chooser = Chooser {
            options: request(&workspace.options),
            run_line: run_line.as_ref().map(|line| line.request.clone()),
        };
        Self { workspace, text, run_line: run_line.unwrap_or_default(), chooser }
    }

    pub fn read(&self) -> Reading {
        if let Some(main) = self.workspace.files.first().filter(|main| main.is_binary()) {
            return binary(&main.bytes, &self.chooser.options);
        }
        if let Some(words) = self.words() {
            let (kernel, diagnostics) = words.declare(&self.chooser);
            return Reading::new(InputKind::Words, Vec::from_iter(kernel), diagnostics);
        }
        if wavestart_ir::looks_like_ir(&self.text) {
            return self.lower(self.usage_file());
        }
        if wavestart_asm::looks_like_assembly(&self.text) {
            return self.assembly();
        }
        let unknown = reason!(
            UNSUPPORTED,
            "This is not LLVM IR, AMDGPU assembly, a code object or register values. IR has a line such as `define amdgpu_kernel void @k() {`."
        );
        let unknown = Diagnostic::error(unknown).at(Span { line: 1, ..Span::default() });
        Reading::refused(wavestart_ir::foreign_source(&self.text).unwrap_or(unknown))
    }

    /// What [`Self::read`] gives for plain IR, with no path to another reader.
    pub fn read_plain_ir(&self) -> Option<Reading> {
        let is_plain = self.workspace.options.usage_from.is_none()
            && !self.workspace.files.iter().any(|file| file.is_binary())
            && !self.text.contains("_Z")
            && self.words().is_none()
            && wavestart_ir::looks_like_ir(&self.text);
        is_plain.then(|| self.lower(Default::default()))
    }

    fn words(&self) -> Option<RawWords> {
        let bytes = self.workspace.files.first()?.bytes.as_slice().try_into().ok();
        let descriptor = bytes.filter(|_| self.text.contains("\0\0"));
        descriptor.map(RawWords::from_descriptor).or_else(|| RawWords::parse(&self.text))
    }

    fn assembly(&self) -> Reading {
        let Workspace { files, options } = self.workspace;
        let included: Vec<_> = files[1..].iter().map(|file| file.text()).collect();
        let texts = files.iter().zip([&self.text].into_iter().chain(&included));
        let sources: Vec<_> =
            texts.map(|(file, text)| wavestart_asm::Source { name: &file.name, text }).collect();
        let defsyms = [&self.run_line.defsyms[..], &options.defsyms].concat();
        let assembly = wavestart_asm::read(&sources, &self.chooser, &defsyms);
        Reading {
            missing_includes: assembly.missing_includes.iter().map(Str::to_string).collect(),
            ..Reading::new(InputKind::Assembly, assembly.kernels, assembly.diagnostics)
        }
    }
}

/// A binary's target is a fact, so a processor in the options can only pick among its targets.
fn binary(bytes: &[u8], options: &Request) -> Reading {
    let wavestart_object::Binary { mut kernels, mut diagnostics } =
        wavestart_object::read(bytes, options, wavestart_asm::parse_yaml);
    if let Some(said) = options.processor.as_ref().filter(|_| !kernels.is_empty()) {
        let TargetId { processor: name, features, .. } = TargetId::parse(&said.value);
        let features =
            format!("{features},{}", options.features.as_ref().map_or("", |said| &said.value));
        let is_wanted = |kernel: &Declared| {
            let (built, asked) = (kernel.target(), kernel.target().with_features(&features));
            let suits = |mode: fn(&Target) -> Option<bool>| {
                mode(built).is_none() || mode(built) == mode(&asked)
            };
            built.processor.names().any(|own| own.eq_ignore_ascii_case(name))
                && suits(Target::xnack)
                && suits(Target::sramecc)
        };
        if kernels.iter().any(is_wanted) {
            kernels.retain(is_wanted);
        } else {
            let why = reason!(
                TARGET,
                "This binary has no code for {}. Each kernel is shown for the processor that it was built for.",
                Operand::code(said.value.clone())
            );
            diagnostics.push(Diagnostic::note(why));
        }
    }
    if kernels.iter().any(|kernel| kernel.target().id() != kernels[0].target().id()) {
        kernels.iter_mut().for_each(|kernel| kernel.one_of_several_builds = true);
    }
    Reading::new(InputKind::Binary, kernels, diagnostics)
}

impl EntryPoints for Vec<Declared> {
    fn count(&self) -> usize {
        self.len()
    }

    fn state(&self, index: usize, diagnostics: &mut Vec<Diagnostic>) -> StatedKernel {
        self[index].state(diagnostics)
    }

    fn outline(&self, index: usize, diagnostics: &mut Vec<Diagnostic>) -> StatedKernel {
        self[index].outline(diagnostics)
    }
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
