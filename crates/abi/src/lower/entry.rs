//! Lowers one entry point: layout first, then the prologue and the words that follow from it.

use super::Lowering;
use super::arguments::Segment;
use super::bounds::Bounds;
use super::frame::FrameLayout;
use super::inputs::Requests;
use super::lds::Lds;
use super::needs::Inputs;
use super::promote::{self, Promotion};
use super::resources::Registers;
use super::totals::Totals;
use crate::fields::{Register, Words};
use crate::program::{Body, Function, Program};
use crate::report::{PrologueOrigin, ResourceKind, Stage};
use crate::stated::StatedKernel;
use crate::target::{Os, Target};
use crate::usage::Measured;
use crate::{Diagnostic, Explained, Operand, text};

/// An entry point, with what is known of it before any register is laid out.
pub struct Entry<'a> {
    pub lowering: &'a Lowering,
    pub index: usize,
    pub function: &'a Function,
    pub body: &'a Body,
    pub stage: Stage,
    pub target: Target,
    /// The same, unless a `RUN:` line gives the module another processor.
    pub module: Target,
    /// The inputs that its attributes deny, after any inference.
    pub denied: Inputs,
    pub bounds: Bounds<'a>,
    pub lds: Lds,
    pub promotion: Promotion,
    pub frame: FrameLayout,
    pub totals: Totals,
    /// The usage that the user states, and that a compiler found.
    pub stated: Option<&'a Measured>,
    pub found: Option<&'a Measured>,
}

/// What the words, the metadata and the notes are all drawn from.
pub struct Derived {
    pub segment: Segment,
    pub dynamic_stack: Explained,
    pub scratch: Explained,
    pub has_scratch: Explained,
    pub lds: Explained,
    pub requests: Requests,
    pub registers: Registers,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// No notes, metadata or memory maps.
    Outline,
    Full,
}

impl<'a> Entry<'a> {
    pub fn new(lowering: &'a Lowering, index: usize, stage: Stage, body: &'a Body) -> Self {
        let (program, target) = (&lowering.program, lowering.target(index));
        let function = &program.functions[index];
        let lds = lowering.lds.lay_out(program, index, &target);
        let bounds = Bounds::new(function, &target, lds.planned);
        let promotion = promote::promote(function, &body.objects, &target, &bounds, Some(&lds));
        let frame = FrameLayout::new(function, body, &promotion.outcomes, &target);
        let totals = Totals::new(program, index, &frame, &target, |callee| {
            lowering.totals[callee].as_deref()
        });
        let denied = if lowering.infers {
            lowering.inference.denied(program, index)
        } else {
            Inputs::denied_to(function)
        };
        let found = lowering.usage.found.get(&function.name);
        Self {
            lowering,
            index,
            function,
            body,
            stage,
            target,
            module: lowering.targets.of_module(&target),
            denied,
            bounds,
            lds,
            promotion,
            frame,
            totals,
            stated: Some(&lowering.usage.stated),
            found,
        }
    }

    pub fn program(&self) -> &'a Program {
        &self.lowering.program
    }

    pub fn is_optimised(&self) -> bool {
        !self.function.attributes.has("optnone")
    }

    /// A part of the usage, if it is known, and the premise to name for it.
    pub fn measured<T>(&self, part: impl Fn(&Measured) -> Option<T>) -> Option<(T, Operand)> {
        if let Some(value) = self.stated.and_then(&part) {
            return Some((value, "the stated usage".into()));
        }
        let found = self.found?;
        Some((part(found)?, Operand::from(text!("the compiler's assembly")).at(found.span)))
    }

    /// A kernel with these words and nothing else.
    pub fn blank(&self, words: Words) -> StatedKernel {
        let chosen = crate::target::Chosen {
            target: self.target,
            ..self.lowering.chosen(self.index).clone()
        };
        let mut kernel = StatedKernel::new(self.function.name.clone(), self.stage, chosen, words);
        kernel.span = Some(self.function.span);
        kernel.inferred = self.lowering.infers;
        kernel.workgroup_sizes = self.bounds.sizes.clone();
        kernel.unsized_lds =
            self.dynamic_lds().filter(|(used, _)| used.likely()).map(|(_, why)| why);
        kernel
    }

    pub fn state(mut self, depth: Depth, diagnostics: &mut Vec<Diagnostic>) -> StatedKernel {
        self.check_usage(diagnostics);
        if self.target.is_r600() {
            return self.state_r600();
        }
        self.bounds.check(self.function, &self.target, diagnostics);
        let (segment, dynamic_stack, lds) =
            (self.arguments(), self.dynamic_stack(), self.lds_size());
        let scratch = self.scratch(&dynamic_stack);
        let has_scratch = self.has_scratch(&scratch, &dynamic_stack);
        let requests = self.requests(&segment, &has_scratch);
        diagnostics.extend(self.check_user_sgprs(requests.user_sgprs));
        let (prologue, sets_flat_scratch) = self.prologue(&requests);
        let registers = self.registers(&requests, prologue.sgprs, sets_flat_scratch);
        let derived =
            Derived { segment, dynamic_stack, scratch, has_scratch, lds, requests, registers };

        let mut kernel = self.blank(self.fill(
            Register::written_for(&self.target, self.stage),
            &derived,
            diagnostics,
        ));
        (kernel.prologue, kernel.absent_steps, kernel.prologue_origin) =
            (prologue.lines, prologue.absent, PrologueOrigin::Lowered);
        // PAL's metadata can change the words.
        if depth == Depth::Full || self.target.os == Os::Pal {
            kernel.notes = self.notes(&derived, &kernel);
            match self.target.os {
                Os::Hsa => kernel.metadata = self.hsa_metadata(&derived),
                Os::Pal => self.add_pal_metadata(&derived, &mut kernel),
                Os::Mesa if self.stage == Stage::Kernel => {
                    kernel.metadata = self.kernel_code(&derived)
                }
                Os::Mesa | Os::None => {}
            }
            kernel.stack = self.stack(&derived.dynamic_stack);
            kernel.lds = self.lds_slots(derived.lds.value);
        }
        kernel.dynamic_stack = derived.dynamic_stack.value.likely();
        kernel.allocated = Some(derived.registers.allocated);
        kernel.entry = Some(derived.requests.registers);
        kernel.args = derived.segment.args;
        let Registers { vgprs, agprs, sgprs, .. } = derived.registers;
        let kinds = [
            ResourceKind::Vgprs,
            ResourceKind::Agprs,
            ResourceKind::Sgprs,
            ResourceKind::Scratch,
            ResourceKind::Lds,
        ];
        let resources = kinds.into_iter().zip([vgprs, agprs, sgprs, derived.scratch, derived.lds]);
        kernel.resources = resources
            .filter(|(kind, _)| *kind != ResourceKind::Agprs || self.target.has_agprs())
            .collect();
        kernel
    }
}
