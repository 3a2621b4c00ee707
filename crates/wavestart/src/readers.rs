//! Tells the kind of the main file from its content, and hands it to that kind's reader.

use wavestart_abi::declared::{Declared, RawWords};
use wavestart_abi::diagnostic::UNSUPPORTED;
use wavestart_abi::report::InputKind;
use wavestart_abi::stated::StatedKernel;
use wavestart_abi::target::{Chooser, Request, Said, TARGET, Target, TargetId};
use wavestart_abi::{Diagnostic, Operand, Span, Str, reason};

use crate::file::Source;
use crate::workspace::{EntryPoints, Reading};
use crate::{Options, Workspace, lowered, run_line};

pub(crate) fn read(workspace: &Workspace, sources: &[Source]) -> Reading {
    let options = request(&workspace.options);
    let main = workspace.files.first();
    if let Some(main) = main.filter(|main| main.is_binary()) {
        return binary(&main.bytes, &options);
    }
    let text = sources.first().map_or("", |source| &source.text);
    let run_line = run_line::find(text);
    let chooser = Chooser { options, run_line: run_line.as_ref().map(|line| line.request.clone()) };
    let descriptor = main
        .and_then(|main| main.bytes.as_slice().try_into().ok())
        .filter(|_| text.contains("\0\0"));
    if let Some(words) = descriptor.map(RawWords::from_descriptor).or_else(|| RawWords::parse(text))
    {
        let (kernel, diagnostics) = words.declare(&chooser);
        return Reading::new(InputKind::Words, Vec::from_iter(kernel), diagnostics);
    }
    if wavestart_ir::looks_like_ir(text) {
        let pipeline = run_line.as_ref().map(|line| line.pipeline).unwrap_or_default();
        return lowered::read(sources, &chooser, &workspace.options, pipeline, lowered::usage_file);
    }
    if wavestart_asm::looks_like_assembly(text) {
        let of_run_line = run_line.iter().flat_map(|line| &line.defsyms);
        let defsyms: Vec<String> = of_run_line.chain(&workspace.options.defsyms).cloned().collect();
        return assembly(sources, &chooser, &defsyms);
    }
    let unknown = reason!(
        UNSUPPORTED,
        "This is not LLVM IR, AMDGPU assembly, a code object or register values. IR has a line such as `define amdgpu_kernel void @k() {`."
    );
    let start = Span { line: 1, ..Span::default() };
    Reading::refused(
        wavestart_ir::foreign_source(text).unwrap_or_else(|| Diagnostic::error(unknown).at(start)),
    )
}

pub(crate) fn is_plain_ir(workspace: &Workspace) -> bool {
    let [main] = &workspace.files[..] else { return false };
    let is_plain = |text: &str| {
        wavestart_ir::looks_like_ir(text) && RawWords::parse(text).is_none() && !text.contains("_Z")
    };
    workspace.options.usage_from.is_none() && !main.is_binary() && is_plain(&main.text())
}

/// What [`read`] does for plain IR, with no path to another reader.
pub(crate) fn plain_ir(Workspace { options, .. }: &Workspace, sources: &[Source]) -> Reading {
    let run_line = run_line::find(&sources[0].text);
    let pipeline = run_line.as_ref().map(|line| line.pipeline).unwrap_or_default();
    let chooser =
        Chooser { options: request(options), run_line: run_line.map(|line| line.request) };
    lowered::read(sources, &chooser, options, pipeline, |_, _, _| Default::default())
}

fn assembly(sources: &[Source], chooser: &Chooser, defsyms: &[String]) -> Reading {
    let sources: Vec<_> = sources
        .iter()
        .map(|source| wavestart_asm::Source { name: &source.name, text: &source.text })
        .collect();
    let assembly = wavestart_asm::read(&sources, chooser, defsyms);
    Reading {
        missing_includes: assembly.missing_includes.iter().map(Str::to_string).collect(),
        ..Reading::new(InputKind::Assembly, assembly.kernels, assembly.diagnostics)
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
