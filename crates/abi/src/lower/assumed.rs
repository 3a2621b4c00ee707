//! Where the processor is only assumed, marks whatever would differ on another one as assumed.

use crate::fields::{self, Field};
use crate::hidden::{Hidden, Listed};
use crate::report::{InputClass, ResourceKind, Stage};
use crate::stated::StatedKernel;
use crate::{Certainty, Doubts, Estimate, Explained, Reason, Text};

/// The fields that only the IR decides. The dispatch pointer and the work-item ids are not here,
/// as an array may move to LDS on one processor and not on another.
static THE_SAME_EVERYWHERE: [&Field; 5] = [
    &fields::KERNARG_SIZE,
    &fields::FLOAT_DENORM_MODE_32,
    &fields::FLOAT_DENORM_MODE_16_64,
    &fields::ENABLE_SGPR_KERNARG_SEGMENT_PTR,
    &fields::ENABLE_SGPR_DISPATCH_ID,
];

/// A compute shader gets these on some processors only.
static THE_SAME_FOR_KERNELS: [&Field; 3] = [
    &fields::ENABLE_SGPR_WORKGROUP_ID_X,
    &fields::ENABLE_SGPR_WORKGROUP_ID_Y,
    &fields::ENABLE_SGPR_WORKGROUP_ID_Z,
];

/// The fields that are the same everywhere unless an array could be promoted or inference is on.
static USUALLY_THE_SAME: [&Field; 5] = [
    &fields::GROUP_SEGMENT_FIXED_SIZE,
    &fields::ENABLE_SGPR_DISPATCH_PTR,
    &fields::ENABLE_SGPR_QUEUE_PTR,
    &fields::ENABLE_VGPR_WORKITEM_ID,
    &fields::USES_DYNAMIC_STACK,
];

fn doubted(value: Estimate) -> Estimate {
    value.or_else(0, Doubts::PROCESSOR).or_more(Doubts::PROCESSOR)
}

pub fn doubt_processor(kernel: &mut StatedKernel, has_objects: bool) {
    let target = *kernel.target();
    let plain = !has_objects && !kernel.inferred;
    let is_fixed = |field: &&Field| {
        let never_set = field.usual == Some(0)
            && kernel.words.explanation(field).is_none()
            && field.is_on_every_target();
        never_set
            || THE_SAME_EVERYWHERE.contains(field)
            || kernel.stage == Stage::Kernel && THE_SAME_FOR_KERNELS.contains(field)
            || plain && USUALLY_THE_SAME.contains(field)
            || target.is_hsa() && **field == fields::GRANULATED_LDS_SIZE
    };
    let varying: Vec<&'static Field> = Field::all()
        .filter(|field| kernel.words.holds(&target, field) && !is_fixed(field))
        .collect();
    for field in varying {
        let unexplained =
            || Reason { rule: field.rule(), why: Text::default() }.gives(kernel.field(field));
        let Explained { value, reason } =
            kernel.words.explanation(field).cloned().unwrap_or_else(unexplained);
        kernel.words.set(&target, field, reason.gives(doubted(value))).unwrap_or_default();
    }
    kernel.words.gaps_in_doubt = true;
    for argument in &mut kernel.args {
        let listed = Hidden::of_kind(&argument.value_kind).map(|hidden| hidden.listed);
        if listed == Some(Listed::WithoutApertureRegisters) {
            argument.certainty = Certainty::Assumed;
        }
    }
    for placed in kernel.entry.iter_mut().flat_map(|entry| &mut entry.placed) {
        if placed.source.class() != InputClass::Argument
            || placed.source == crate::entry::Source::Preloaded
        {
            placed.present = doubted(placed.present).flag();
        }
    }
    kernel.prologue.iter_mut().for_each(|line| line.certainty = Certainty::Assumed);
    for (_, sgprs) in
        kernel.resources.iter_mut().filter(|(kind, _)| *kind == ResourceKind::Sgprs || has_objects)
    {
        sgprs.value = doubted(sgprs.value);
    }
    kernel.allocated.iter_mut().for_each(|allocated| allocated.vgprs = doubted(allocated.vgprs));
    doubt_metadata(kernel, plain);
}

fn doubt_metadata(kernel: &mut StatedKernel, plain: bool) {
    let (is_hsa, has_agprs) =
        (kernel.target().is_hsa(), kernel.resource(ResourceKind::Agprs).likely());
    for entry in &mut kernel.metadata {
        let names = |parts: &[&str]| parts.iter().any(|part| entry.key.contains(part));
        let varies = if is_hsa {
            names(&["sgpr", "agpr", "wave", "target", "mode"])
                || has_agprs && names(&["vgpr"])
                || !plain && names(&["fixed_size", "stack"])
        } else {
            !names(&["entry_point", "version"]) || names(&["machine"])
        };
        if varies {
            entry.certainty = Certainty::Assumed;
        }
    }
}
