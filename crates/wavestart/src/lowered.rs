//! LLVM IR: reads it, gathers what is known of its usage, and lowers it.

use wavestart_abi::lower::{Lowering, Pipeline};
use wavestart_abi::report::InputKind;
use wavestart_abi::stated::StatedKernel;
use wavestart_abi::usage::{Measured, USAGE, Usage};
use wavestart_abi::{Diagnostic, Operand, reason};

use crate::readers::Input;
use crate::workspace::{EntryPoints, Reading};

impl Input<'_> {
    /// Takes what [`Self::usage_file`] gives.
    pub fn lower(&self, (mut usage, problems): (Usage, Vec<Diagnostic>)) -> Reading {
        let (options, of_run_line) = (&self.workspace.options, self.run_line.pipeline);
        let (program, mut diagnostics) = wavestart_ir::read(&self.text, wavestart_object::unpack);
        diagnostics.extend(problems);
        match Measured::parse(options.usage.as_deref().unwrap_or_default()) {
            Ok(stated) => usage.stated = stated,
            Err(reason) => diagnostics.push(Diagnostic::error(reason)),
        }
        let pipeline =
            Pipeline { infers: of_run_line.infers || options.infer_attributes, ..of_run_line };
        match Lowering::new(program, &self.chooser, pipeline, usage, &mut diagnostics) {
            Some(lowering) => Reading::new(InputKind::Ir, lowering, diagnostics),
            None => Reading::new(InputKind::Ir, Vec::<StatedKernel>::new(), diagnostics),
        }
    }

    /// What a compiler found, and what is wrong with the file that says it.
    pub fn usage_file(&self) -> (Usage, Vec<Diagnostic>) {
        let Some(name) = &self.workspace.options.usage_from else { return Default::default() };
        let warning =
            |text| Diagnostic::warning(reason!(USAGE, text, Operand::code(name.as_str())));
        let mut files = (0..).zip(&self.workspace.files).skip(1);
        let Some((index, file)) = files.find(|(_, file)| file.name == *name) else {
            return (Usage::default(), vec![warning("There is no usage file {}.")]);
        };
        let (usage, mut problems) = wavestart_asm::usage(&file.text(), index);
        if usage.found.is_empty() {
            problems.push(warning("{} states no function's usage. It should be a compiler's assembly, as `-S` writes it."));
        }
        (usage, problems)
    }
}

impl EntryPoints for Lowering {
    fn count(&self) -> usize {
        self.count()
    }

    fn state(&self, index: usize, diagnostics: &mut Vec<Diagnostic>) -> StatedKernel {
        self.state(index, diagnostics)
    }

    fn outline(&self, index: usize, diagnostics: &mut Vec<Diagnostic>) -> StatedKernel {
        self.outline(index, diagnostics)
    }
}
