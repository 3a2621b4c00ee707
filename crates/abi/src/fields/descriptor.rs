//! The words that only the AMDHSA descriptor has.

use super::Register::*;
use super::{Field, only, rules::*};
use crate::{Operand, entry, hidden, text};

fields! {
    GROUP_SEGMENT_FIXED_SIZE = Field::new(&[(&[GroupSize], 0)], 32, &LDS_SEGMENT)
        .set_by(&[".amdhsa_group_segment_fixed_size"])
        .usually(None)
        .works_out(|_, bytes| text!("Each workgroup gets {} of LDS, and whatever the launch adds.", Operand::count(bytes, "byte")));
    PRIVATE_SEGMENT_FIXED_SIZE = Field::new(&[(&[PrivateSize], 0)], 32, &SCRATCH_SEGMENT)
        .set_by(&[".amdhsa_private_segment_fixed_size"])
        .usually(None)
        .works_out(|target, bytes| text!(
            "{} for each work-item make {} for a wave of {}.",
            Operand::count(bytes, "byte"), bytes * u64::from(target.wave_size()), target.wave_size()
        ));
    KERNARG_SIZE = Field::new(&[(&[KernargSize], 0)], 32, &hidden::KERNARG_SEGMENT)
        .set_by(&[".amdhsa_kernarg_size"])
        .usually(None)
        .works_out(|_, bytes| match bytes {
            0 => text!("0 means that there are no arguments, or that their size is not given here."),
            _ => text!("The launcher must provide {} of arguments.", Operand::count(bytes, "byte")),
        });
    KERNEL_CODE_ENTRY_BYTE_OFFSET = Field::new(&[(&[EntryOffset], 0)], 32, &ENTRY_OFFSET)
        .says(&["This is the low half of the signed distance from the descriptor to the code."]);
    KERNEL_CODE_ENTRY_BYTE_OFFSET_HIGH = Field::new(&[(&[EntryOffsetHigh], 0)], 32, &ENTRY_OFFSET)
        .says(&["This is the high half of the signed distance from the descriptor to the code."]);

    ENABLE_SGPR_PRIVATE_SEGMENT_BUFFER = Field::new(&[(&[CodeProperties], 0)], 1, &entry::SCRATCH_DESCRIPTOR)
        .set_by(&[".amdhsa_user_sgpr_private_segment_buffer"])
        .says(&["No scratch descriptor is passed.", "Four user SGPRs hold the scratch descriptor."]);
    ENABLE_SGPR_DISPATCH_PTR = Field::new(&[(&[CodeProperties], 1)], 1, &entry::DISPATCH_POINTER)
        .set_by(&[".amdhsa_user_sgpr_dispatch_ptr"])
        .says(&["The dispatch packet's address is not passed.", "Two user SGPRs hold the dispatch packet's address."]);
    ENABLE_SGPR_QUEUE_PTR = Field::new(&[(&[CodeProperties], 2)], 1, &entry::QUEUE_POINTER)
        .set_by(&[".amdhsa_user_sgpr_queue_ptr"])
        .says(&["The queue's address is not passed.", "Two user SGPRs hold the queue's address."]);
    ENABLE_SGPR_KERNARG_SEGMENT_PTR = Field::new(&[(&[CodeProperties], 3)], 1, &entry::KERNARG_POINTER)
        .set_by(&[".amdhsa_user_sgpr_kernarg_segment_ptr"])
        .says(&["The arguments' address is not passed.", "Two user SGPRs hold the arguments' address."]);
    ENABLE_SGPR_DISPATCH_ID = Field::new(&[(&[CodeProperties], 4)], 1, &entry::DISPATCH_ID)
        .set_by(&[".amdhsa_user_sgpr_dispatch_id"])
        .says(&["The dispatch id is not passed.", "Two user SGPRs hold the dispatch id."]);
    ENABLE_SGPR_FLAT_SCRATCH_INIT = Field::new(&[(&[CodeProperties], 5)], 1, &entry::FLAT_SCRATCH_INIT)
        .set_by(&[".amdhsa_user_sgpr_flat_scratch_init"])
        .says(&["Nothing is passed for setting up flat scratch.", "Two user SGPRs hold what flat scratch is set up from."]);
    ENABLE_SGPR_PRIVATE_SEGMENT_SIZE = Field::new(&[(&[CodeProperties], 6)], 1, &entry::SCRATCH_SIZE)
        .set_by(&[".amdhsa_user_sgpr_private_segment_size"])
        .says(&["The scratch size is not passed.", "One user SGPR holds the scratch size of a work-item."]);
    ENABLE_WAVEFRONT_SIZE32 = Field::new(&[(&[CodeProperties], 10)], 1, &WAVE_SIZE)
        .width_on(|target, width| only(target.has_wave32(), width))
        .set_by(&[".amdhsa_wavefront_size32"])
        .usually(None)
        .says(&["A wave has 64 work-items.", "A wave has 32 work-items."]);
    USES_DYNAMIC_STACK = Field::new(&[(&[CodeProperties], 11)], 1, &DYNAMIC_STACK)
        .set_by(&[".amdhsa_uses_dynamic_stack"])
        .says(&["The runtime adds nothing to the fixed scratch size.", "The fixed scratch size is only a minimum: the runtime must choose a larger one."]);

    KERNARG_PRELOAD_SPEC_LENGTH = Field::new(&[(&[Preload], 0)], 7, &entry::PRELOAD)
        .width_on(|target, width| only(target.has_kernarg_preload(), width))
        .set_by(&[".amdhsa_user_sgpr_kernarg_preload_length"])
        .works_out(|_, dwords| match dwords {
            0 => text!("No arguments are copied into SGPRs."),
            _ => text!("The launch copies {} of arguments into user SGPRs.", Operand::count(dwords, "dword")),
        });
    KERNARG_PRELOAD_SPEC_OFFSET = Field::new(&[(&[Preload], 7)], 9, &entry::PRELOAD)
        .width_on(|target, width| only(target.has_kernarg_preload(), width))
        .set_by(&[".amdhsa_user_sgpr_kernarg_preload_offset"])
        .works_out(|_, dwords| text!("Any preloading starts at byte {} of the arguments.", 4 * dwords));
}
