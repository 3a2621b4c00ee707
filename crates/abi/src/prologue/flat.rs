//! Setting `flat_scratch`, in the form of each generation.

use smol_str::format_smolstr;

use super::{GLOBAL_TABLE, Writer, bits};
use crate::entry::Source;
use crate::target::Os;
use crate::{Estimate, Str, reason, rules};

rules! {
    /// Flat and `scratch_*` instructions find this wave's scratch through `flat_scratch`. On gfx7 and
    /// gfx8 it holds a work-item's size and the wave's offset in units of 256 bytes. On gfx9 it holds
    /// the wave's address. gfx10 keeps that in a hardware register, set with `s_setreg_b32`. gfx942
    /// and gfx11 onward set it in hardware, and have no such step.
    ///
    /// LLVM sets it when the entry point has any flat instruction, makes a call, or reaches its stack
    /// with `scratch_*` instructions. On gfx7 and gfx8, AMDHSA's global accesses are flat instructions
    /// too.
    FLAT_SCRATCH = "flat-scratch", "Setting up flat scratch", source "AMDGPUUsage, Flat Scratch";
}

impl Writer<'_> {
    pub(super) fn flat_scratch(&mut self) {
        let (needs, target) = (self.needs, self.needs.target);
        let mut need = needs.flat_scratch.clone();
        need.reason.rule = FLAT_SCRATCH;
        if !self.begin("No flat scratch set-up", &need) {
            return;
        }
        let first = if target.os == Os::Pal {
            self.flat_scratch_from_table()
        } else {
            self.input(Source::FlatScratchInit)
        };
        let (low, high, offset) =
            (self.sgprs(first, 1), self.sgprs(first + 1, 1), self.sgprs(self.wave_offset, 1));
        let base = if target.os == Os::Pal {
            "the base from the table".into()
        } else {
            Source::FlatScratchInit.link()
        };
        let sum =
            reason!(FLAT_SCRATCH, "This adds {} to {}.", self.wave_offset_phrase(), base.clone());
        if !target.has_flat_scratch_pointer() {
            let size = reason!(
                FLAT_SCRATCH,
                "Before gfx9 the low half is a work-item's scratch size, from the second SGPR of {}.",
                base
            );
            self.line(
                format_smolstr!("s_mov_b32 flat_scratch_lo, {high}"),
                "size per work-item",
                size.then(need.reason.why),
            );
            self.line(format_smolstr!("s_add_i32 {low}, {low}, {offset}"), "+ wave offset", sum);
            let units =
                reason!(FLAT_SCRATCH, "The high half is the wave's offset in units of 256 bytes.");
            return self.line(
                format_smolstr!("s_lshr_b32 flat_scratch_hi, {low}, 8"),
                "in 256-byte units",
                units,
            );
        }
        let in_place = target.has_flat_scratch_hwreg();
        let [to_low, to_high] = if in_place {
            [low.clone(), high.clone()]
        } else {
            ["flat_scratch_lo", "flat_scratch_hi"].map(Str::new_static)
        };
        self.line(
            format_smolstr!("s_add_u32 {to_low}, {low}, {offset}"),
            "flat scratch + wave offset",
            sum.then(need.reason.why),
        );
        self.line(
            format_smolstr!("s_addc_u32 {to_high}, {high}, 0"),
            "carry",
            reason!(FLAT_SCRATCH, "The carry goes into the high half of the 64-bit address."),
        );
        for (half, register) in [("LO", low), ("HI", high)].into_iter().filter(|_| in_place) {
            let why = reason!(
                FLAT_SCRATCH,
                "On {} `flat_scratch` is a hardware register, which only `s_setreg_b32` can write.",
                target.processor.name
            );
            self.line(
                format_smolstr!("s_setreg_b32 hwreg(HW_REG_FLAT_SCR_{half}), {register}"),
                "into the hardware register",
                why,
            );
        }
    }

    /// Loads the base of scratch into a free pair of SGPRs, and returns the first.
    fn flat_scratch_from_table(&mut self) -> Estimate {
        let live = bits(self.table_pointer(), 1)
            | bits(self.wave_offset.best() as u32, 1)
            | self.needs.used_arguments;
        let pair = self.free_sgprs(2, live);
        self.load_from_table(pair, 2);
        let high = self.sgprs(pair + 1, 1);
        let why = reason!(
            GLOBAL_TABLE,
            "Only the low 48 bits of the descriptor's first two dwords are its base address."
        );
        self.line(format_smolstr!("s_and_b32 {high}, {high}, 0xffff"), "keep the address", why);
        pair
    }
}
