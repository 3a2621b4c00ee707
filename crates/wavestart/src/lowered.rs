//! LLVM IR: reads it, gathers what is known of its usage, and lowers it.

use wavestart_abi::lower::{Lowering, Pipeline};
use wavestart_abi::report::InputKind;
use wavestart_abi::stated::StatedKernel;
use wavestart_abi::target::Chooser;
use wavestart_abi::usage::{Measured, USAGE, Usage};
use wavestart_abi::{Diagnostic, Operand, reason};

use crate::Options;
use crate::file::Source;
use crate::workspace::{EntryPoints, Reading};

type UsageReader = fn(&[Source], &Options, &mut Vec<Diagnostic>) -> Usage;

pub(crate) fn read(
    sources: &[Source],
    chooser: &Chooser,
    options: &Options,
    of_run_line: Pipeline,
    read_usage_file: UsageReader,
) -> Reading {
    let (program, mut diagnostics) = wavestart_ir::read(
        sources.first().map_or("", |source| &source.text),
        wavestart_object::unpack,
    );
    let mut usage = read_usage_file(sources, options, &mut diagnostics);
    match Measured::parse(options.usage.as_deref().unwrap_or_default()) {
        Ok(stated) => usage.stated = stated,
        Err(reason) => diagnostics.push(Diagnostic::error(reason)),
    }
    let pipeline =
        Pipeline { infers: of_run_line.infers || options.infer_attributes, ..of_run_line };
    match Lowering::new(program, chooser, pipeline, usage, &mut diagnostics) {
        Some(lowering) => Reading::new(InputKind::Ir, lowering, diagnostics),
        None => Reading::new(InputKind::Ir, Vec::<StatedKernel>::new(), diagnostics),
    }
}

pub(crate) fn usage_file(
    sources: &[Source],
    options: &Options,
    diagnostics: &mut Vec<Diagnostic>,
) -> Usage {
    let mut usage = Usage::default();
    let Some(name) = &options.usage_from else { return usage };
    let problem = match (0..).zip(sources).skip(1).find(|(_, source)| source.name == *name) {
        Some((file, source)) => {
            let problems;
            (usage.found, usage.found_for, problems) = wavestart_asm::usage(&source.text, file);
            diagnostics.extend(problems);
            usage.found.is_empty().then_some("{} states no function's usage. It should be a compiler's assembly, as `-S` writes it.")
        }
        None => Some("There is no usage file {}."),
    };
    diagnostics.extend(
        problem.map(|problem| {
            Diagnostic::warning(reason!(USAGE, problem, Operand::code(name.as_str())))
        }),
    );
    usage
}

impl EntryPoints for Lowering {
    fn count(&self) -> usize {
        self.count()
    }

    fn state(&self, index: usize, diagnostics: &mut Vec<Diagnostic>) -> StatedKernel {
        self.state(index, diagnostics)
    }
}
