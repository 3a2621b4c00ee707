//! The stack pointer and the frame pointer.

use smol_str::format_smolstr;

use super::{STACK_POINTER, Writer, immediate, is_inline};
use crate::estimate::round_up;
use crate::fields::rules::DYNAMIC_VGPRS;
use crate::{Estimate, Operand, Str, reason, rules, text};

rules! {
    /// An entry point that calls a function or allocates as it runs sets `s32` to the end of its own
    /// frame. When scratch is reached through a buffer, the lanes' bytes are interleaved and the
    /// pointer counts for the whole wave: the frame's size times the wave size. With `scratch_*`
    /// instructions it counts for one lane.
    STACK_POINTER_RULE = "stack-pointer", "The stack pointer", source "AMDGPUUsage, Stack Pointer";

    /// An entry point's frame starts at 0, so it normally needs no frame pointer. It sets `s33` to 0
    /// when it allocates as it runs, takes its frame's address, or is told to by `"frame-pointer"`.
    FRAME_POINTER = "frame-pointer", "The frame pointer", source "AMDGPUUsage, Frame Pointer";
}

impl Writer<'_> {
    pub(super) fn stack_registers(&mut self) {
        let needs = self.needs;
        if needs.target.dynamic_vgpr_block != 0 && needs.stage.is_compute() {
            return self.above_saved_vgprs();
        }
        if self.begin("No frame pointer", &needs.frame_pointer) {
            let register = self.sgprs(u64::from(STACK_POINTER + 1), 1);
            let why = reason!(FRAME_POINTER, "An entry point's frame starts at offset 0.")
                .then(needs.frame_pointer.reason.why.clone());
            self.line(self.set(&register, 0), "frame pointer", why);
        }
        if self.begin("No stack pointer", &needs.stack_pointer) {
            let register = self.sgprs(u64::from(STACK_POINTER), 1);
            self.depends_on(needs.frame_size);
            let (scale, frame) = (needs.target.stack_pointer_scale(), self.frame());
            let value = needs.frame_size.best().saturating_mul(scale) as u32;
            let end = if scale == 1 {
                frame
            } else {
                text!("{} × {} lanes = {}", frame, scale, Operand::Hex(value.into()))
            };
            let why = reason!(STACK_POINTER_RULE, "The stack starts after the frame: {}.", end)
                .then(needs.stack_pointer.reason.why.clone());
            self.line(self.set(&register, value), "stack pointer", why);
        }
    }

    fn frame(&self) -> crate::Text {
        text!(
            "{}",
            Operand::count(self.needs.frame_size, "byte")
                .link(crate::report::ResourceKind::Scratch.item())
        )
    }

    /// With dynamic VGPRs, a compute queue keeps the start of scratch for saving them.
    fn above_saved_vgprs(&mut self) {
        let (needs, target) = (self.needs, self.needs.target);
        let saved = target.addable_vgprs();
        let bytes = round_up(4 * saved, needs.frame_alignment) as u32;
        self.step = 1.into();
        self.sgprs(u64::from(STACK_POINTER + 1), 1);
        let queue = reason!(
            DYNAMIC_VGPRS,
            "This reads which engine runs the wave: 0 for a graphics queue, else a compute queue."
        );
        self.line(
            Str::new_static("s_getreg_b32 s33, hwreg(HW_REG_WAVE_HW_ID2, 8, 2)"),
            "which queue?",
            queue,
        );
        let test =
            reason!(DYNAMIC_VGPRS, "Only a compute queue can save a wave and resume it later.");
        self.line(Str::new_static("s_cmp_lg_u32 0, s33"), "", test);
        let moved = reason!(
            DYNAMIC_VGPRS,
            "There the frame starts after {} bytes, kept for the {} VGPRs that the wave can add to its first block.",
            bytes,
            saved
        );
        self.depends_on(if needs.frame_size.low() == needs.frame_size.best() {
            0.into()
        } else {
            needs.frame_size
        });
        self.line(format_smolstr!("s_cmovk_i32 s33, {bytes:#x}"), "frame pointer", moved);
        if !self.begin("No stack pointer", &needs.stack_pointer) {
            return;
        }
        self.depends_on(needs.frame_size);
        let low = Estimate::best(needs.frame_size) as u32;
        let high = low.saturating_add(bytes);
        let why = reason!(
            STACK_POINTER_RULE,
            "The stack starts after the frame's {}, and on a compute queue after the saved VGPRs too.",
            self.frame()
        );
        if is_inline(low as i32) {
            self.line(
                format_smolstr!("s_cselect_b32 s32, {}, {}", immediate(high), immediate(low)),
                "stack pointer",
                why,
            );
        } else {
            self.line(self.set("s32", low), "stack pointer", why.clone());
            self.line(format_smolstr!("s_cmovk_i32 s32, {high:#x}"), "on a compute queue", why);
        }
    }
}
