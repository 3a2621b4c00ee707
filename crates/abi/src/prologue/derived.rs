//! The set-up that a descriptor calls for, where the code itself is not read.

use super::descriptor::SCRATCH_SETUP;
use super::flat::FLAT_SCRATCH;
use super::stack::{FRAME_POINTER, STACK_POINTER_RULE};
use super::{Needs, Prologue};
use crate::entry::Source;
use crate::stated::StatedKernel;
use crate::{Doubts, Estimate, fields, reason};

pub fn derived(kernel: &StatedKernel) -> Prologue {
    let (target, entry) = (kernel.target(), kernel.entry_registers());
    // Nothing here has seen the code, so no line is exact.
    let likely = |flag: bool| Estimate::maybe(flag, Doubts::UNREAD_CODE);
    let offset = entry.find(Source::ScratchWaveOffset);
    let has = |source| offset.is_some() && entry.find(source).is_some();
    let scratch = fields::ENABLE_PRIVATE_SEGMENT.link();
    let step = |rule, source: Source, needed: bool| match (needed, offset) {
        (true, _) => reason!(
            rule,
            "{} is set, and the code must finish what the launch provides.",
            scratch.clone()
        )
        .gives(likely(true)),
        (false, None) => {
            reason!(rule, "{} is 0, so there is no scratch to set up.", scratch.clone()).gives(0)
        }
        (false, _) if target.has_architected_flat_scratch() => {
            reason!(rule, "On {} the hardware sets `flat_scratch` itself.", target.processor.name)
                .gives(0)
        }
        (false, _) => {
            reason!(rule, "The descriptor does not enable the {}.", source.name()).gives(0)
        }
    };
    let builds_descriptor =
        offset.is_some() && !target.is_hsa() && !target.uses_scratch_instructions();
    let counted_sgprs = entry.next_sgpr().best() as u32;
    let quad = if has(Source::ScratchDescriptor) { 0 } else { counted_sgprs.next_multiple_of(4) };
    let needs = Needs {
        target,
        stage: kernel.stage,
        entry: &entry,
        wave_offset: offset.map_or(0, |placed| u64::from(placed.at.first)).into(),
        flat_scratch: step(FLAT_SCRATCH, Source::FlatScratchInit, has(Source::FlatScratchInit)),
        descriptor: step(SCRATCH_SETUP, Source::ScratchDescriptor, has(Source::ScratchDescriptor) || builds_descriptor),
        quad: reason!(SCRATCH_SETUP, "The code may keep the descriptor in other SGPRs.").gives(u64::from(quad)),
        frame_pointer: reason!(FRAME_POINTER, "The descriptor does not say whether the code keeps one.").gives(0),
        stack_pointer: reason!(STACK_POINTER_RULE, "The descriptor does not say whether the code makes calls, or how large its own frame is.").gives(0),
        frame_size: Estimate::ZERO,
        frame_alignment: 4,
        counted_sgprs,
        used_sgprs: 0,
        used_arguments: 0,
        table_high: None,
        shrinks: true,
    };
    let mut prologue = needs.write();
    // Only the code could show that it does without these.
    prologue.absent.retain(|step| ![FRAME_POINTER, STACK_POINTER_RULE].contains(&step.rule));
    prologue.lines.iter_mut().for_each(|line| line.certainty = crate::Certainty::Assumed);
    prologue
}
