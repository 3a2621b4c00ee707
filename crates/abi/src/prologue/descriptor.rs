//! Getting the scratch buffer's descriptor into four SGPRs, and moving it to this wave's part.

use smol_str::format_smolstr;

use super::{Writer, bits};
use crate::entry::Source;
use crate::report::Stage;
use crate::target::{Generation, Os, Target};
use crate::{Estimate, Operand, Str, Text, reason, rules, text};

rules! {
    /// Without `scratch_*` instructions, every private access is a buffer access through a descriptor
    /// in four SGPRs. It describes the scratch of the whole launch, so the prologue adds this wave's
    /// offset to its 48-bit base. That is needed for a stack object, a spill, a call or any access
    /// through a private pointer.
    ///
    /// AMDHSA passes the descriptor in `s[0:3]`, and it stays there when the need is known before
    /// register allocation. Otherwise LLVM reserves the last four SGPRs and afterwards moves the
    /// descriptor down to the first four that are free.
    SCRATCH_SETUP = "scratch-setup", "Setting up the scratch descriptor", source "AMDGPUUsage, Private Segment Buffer";

    /// With no operating system, the loader patches the scratch address into two relocations. A Mesa
    /// graphics stage loads it through the implicit buffer pointer; for a compute shader that pointer
    /// is the address. The other two dwords are constants: no limit on the size, and swizzling that
    /// gives each lane its own dwords.
    BUILT_DESCRIPTOR = "built-descriptor", "Building the scratch descriptor", source "The output of llc 22";

    /// On AMDPAL the scratch descriptor is in the global information table: at byte 16 for a compute
    /// shader, and at byte 0, the graphics one, for every other convention, kernels included. The low
    /// half of the table's address is in `s0`, or in `s8` for the merged hull and geometry stages of
    /// gfx9 and later. The high half is `"amdgpu-git-ptr-high"`, or else that of the program counter.
    ///
    /// The driver's descriptor is for wave64, so a wave32 shader changes its index stride.
    GLOBAL_TABLE = "pal-scratch", "AMDPAL's scratch descriptor", source "LLVM review D44468", link "https://reviews.llvm.org/D44468";
}

/// The first of the four SGPRs that LLVM sets aside on a processor with the SGPR initialisation bug,
/// when at least `waves` must fit.
pub fn reserved_quad(target: &Target, has_flat_scratch: bool, waves: u32) -> u32 {
    let usable = Target::INIT_BUG_SGPRS - target.reserved_sgprs(true, has_flat_scratch, false);
    (usable.min(target.most_numbered_sgprs_for(waves)) / 4 * 4 - 4) as u32
}

/// The descriptor's last dword, and what its fields say.
fn format_word(target: &Target) -> (u32, Text) {
    const ADD_LANE_ID: u32 = 1 << 23;
    let stride = (if target.is_wave32() { 2 } else { 3 }) << 21;
    let element_bytes = target.private_element_bytes();
    let element = (element_bytes.ilog2() - 1) << 19;
    let (rest, says) = match target.processor.generation {
        Generation::Gfx8 => {
            (element, text!("; bits 19 and 20 give elements of {} bytes", element_bytes))
        }
        Generation::Gfx9 => (0, Text::default()),
        _ if target.since(Generation::Gfx10) => (
            3 << 28 | 1 << 24 | 22 << 12,
            text!(
                "; bits 12 to 18 name a 32-bit format, bit 24 is the resource level, and bits 28 and 29 turn off the bounds check by index"
            ),
        ),
        _ => (
            element | 0xf000,
            text!(
                "; bits 19 and 20 give elements of {} bytes, and bits 12 to 15 name a valid format",
                element_bytes
            ),
        ),
    };
    (
        ADD_LANE_ID | stride | rest,
        text!(
            "Bit 23 adds the lane's number to the index; bits 21 and 22 interleave {} lanes{}.",
            target.wave_size(),
            says
        ),
    )
}

impl Writer<'_> {
    /// Moves the wave's offset out of the way if the descriptor is about to overwrite it.
    pub(super) fn save_wave_offset(&mut self) {
        let needs = self.needs;
        let quad = bits(needs.quad.value.best() as u32, 4);
        if !needs.descriptor.value.likely() || quad & bits(self.wave_offset.best() as u32, 1) == 0 {
            return;
        }
        self.step = needs.descriptor.value.flag();
        let table = if needs.target.os == Os::Pal { bits(self.table_pointer(), 1) } else { 0 };
        let spare = self.free_sgprs(1, quad | table | needs.used_sgprs);
        let (from, to) = (self.sgprs(self.wave_offset, 1), self.sgprs(spare, 1));
        let why = reason!(
            SCRATCH_SETUP,
            "The descriptor is about to take {}, so the offset moves to a free SGPR.",
            Operand::code(from.clone())
        );
        self.line(format_smolstr!("s_mov_b32 {to}, {from}"), "save the wave offset", why);
        self.wave_offset = spare;
    }

    pub(super) fn scratch_descriptor(&mut self) {
        let (needs, quad) = (self.needs, self.needs.quad.value);
        let mut need = needs.descriptor.clone();
        need.reason.rule = SCRATCH_SETUP;
        if !self.begin("No scratch descriptor set-up", &need) {
            return;
        }
        let first_line = self.prologue.lines.len();
        self.sgprs(quad, 4);
        if needs.target.os == Os::Pal {
            self.descriptor_from_table(quad);
        } else if needs.entry.find(Source::ScratchDescriptor).is_none() {
            self.build_descriptor(quad);
        } else if quad.best() != 0 {
            for half in [2, 0] {
                let (to, from) = (self.sgprs(quad + half, 2), self.sgprs(half, 2));
                let why = reason!(
                    SCRATCH_SETUP,
                    "This copies half of the {} to the SGPRs that the body uses for it.",
                    Source::ScratchDescriptor.link()
                );
                self.line(format_smolstr!("s_mov_b64 {to}, {from}"), "move the descriptor", why);
            }
        }
        let (low, high, offset) =
            (self.sgprs(quad, 1), self.sgprs(quad + 1, 1), self.sgprs(self.wave_offset, 1));
        let sum = reason!(
            SCRATCH_SETUP,
            "This adds {} to the descriptor's base, so that the wave has scratch of its own.",
            self.wave_offset_phrase()
        );
        self.line(
            format_smolstr!("s_add_u32 {low}, {low}, {offset}"),
            "descriptor + wave offset",
            sum,
        );
        self.line(
            format_smolstr!("s_addc_u32 {high}, {high}, 0"),
            "carry",
            reason!(
                SCRATCH_SETUP,
                "The carry goes into the high bits of the descriptor's 48-bit base."
            ),
        );
        let line = &mut self.prologue.lines[first_line];
        line.why =
            need.reason.why.then(needs.quad.reason.why.clone()).then(std::mem::take(&mut line.why));
    }

    fn build_descriptor(&mut self, quad: Estimate) {
        let (base, dwords) =
            (self.sgprs(quad, 2), [0, 1, 2, 3].map(|dword| self.sgprs(quad + dword, 1)));
        let pointer = Source::ImplicitBuffer.link();
        if self.needs.entry.find(Source::ImplicitBuffer).is_none() {
            for (index, dword) in dwords[..2].iter().enumerate() {
                let why = reason!(
                    BUILT_DESCRIPTOR,
                    "The loader replaces this symbol with dword {} of the descriptor, which holds the scratch address.",
                    index
                );
                self.line(
                    format_smolstr!("s_mov_b32 {dword}, SCRATCH_RSRC_DWORD{index}"),
                    "patched by the loader",
                    why,
                );
            }
        } else if self.needs.stage == Stage::Compute {
            self.line(
                format_smolstr!("s_mov_b64 {base}, s[0:1]"),
                "scratch address",
                reason!(
                    BUILT_DESCRIPTOR,
                    "For a compute shader the {} is the scratch address.",
                    pointer
                ),
            );
        } else {
            self.line(
                format_smolstr!("s_load_dwordx2 {base}, s[0:1], 0x0"),
                "scratch address",
                reason!(
                    BUILT_DESCRIPTOR,
                    "The scratch address is the first thing that the {} points to.",
                    pointer
                ),
            );
        }
        self.line(
            self.set(&dwords[2], u32::MAX),
            "no size limit",
            reason!(
                BUILT_DESCRIPTOR,
                "Dword 2 is the number of records, and all ones sets no limit."
            ),
        );
        let (word, fields) = format_word(self.needs.target);
        self.line(
            self.set(&dwords[3], word),
            "swizzle by lane",
            reason!(BUILT_DESCRIPTOR, "{}", fields),
        );
    }

    fn descriptor_from_table(&mut self, quad: Estimate) {
        self.load_from_table(quad, 4);
        if self.needs.target.is_wave32() {
            let last = self.sgprs(quad + 3, 1);
            let why = reason!(
                GLOBAL_TABLE,
                "The driver's descriptor interleaves 64 lanes. Clearing bit 21 makes that 32, for this wave32 shader."
            );
            self.line(format_smolstr!("s_bitset0_b32 {last}, 21"), "stride for wave32", why);
        }
    }

    /// The SGPR with the low half of the global information table's address.
    pub(super) fn table_pointer(&self) -> u32 {
        table_pointer(self.needs.target, self.needs.stage)
    }

    /// Loads the first `dwords` of the scratch descriptor into the SGPRs from `first`.
    pub(super) fn load_from_table(&mut self, first: Estimate, dwords: u32) {
        let (needs, pointer) = (self.needs, self.table_pointer());
        let (low, high, pair, whole) = (
            self.sgprs(first, 1),
            self.sgprs(first + 1, 1),
            self.sgprs(first, 2),
            self.sgprs(first, dwords),
        );
        match needs.table_high.and_then(|attribute| {
            Some((attribute.number().filter(|high| *high != u32::MAX)?, attribute))
        }) {
            Some((value, attribute)) => self.line(
                self.set(&high, value),
                "table address, high",
                reason!(
                    GLOBAL_TABLE,
                    "The high half of the table's address is {}.",
                    attribute.quoted()
                ),
            ),
            None => {
                let why = reason!(
                    GLOBAL_TABLE,
                    "With no `\"amdgpu-git-ptr-high\"`, the table is taken to be in the same 4 GiB as the code."
                );
                self.line(format_smolstr!("s_getpc_b64 {pair}"), "table address, high", why);
            }
        }
        let from = self.sgprs(u64::from(pointer), 1);
        let place = if pointer == 0 {
            text!("in `s0`")
        } else {
            text!(
                "in `s8`, as the {} is a merged stage on {}",
                needs.stage.label(),
                needs.target.processor.name
            )
        };
        self.line(
            format_smolstr!("s_mov_b32 {low}, {from}"),
            "table address, low",
            reason!(
                GLOBAL_TABLE,
                "The driver passes the low half of the table's address {}.",
                place
            ),
        );
        let (offset, why) = table_offset(needs.stage);
        let (encoded, unit) = if needs.target.since(Generation::Gfx8) {
            (offset, Text::default())
        } else {
            (offset / 4, text!("Before gfx8 the offset is written in dwords."))
        };
        self.line(
            format_smolstr!("s_load_dwordx{dwords} {whole}, {pair}, {encoded:#x}"),
            "scratch descriptor",
            reason!(GLOBAL_TABLE, "{}", why).then(unit),
        );
        self.line(
            Str::new_static("s_waitcnt lgkmcnt(0)"),
            "",
            reason!(GLOBAL_TABLE, "The load must arrive before its result is used."),
        );
    }
}

pub fn table_pointer(target: &Target, stage: Stage) -> u32 {
    if target.merges(stage) { 8 } else { 0 }
}

/// Where a stage's scratch descriptor is in the table, and what the other choice would do.
pub fn table_offset(stage: Stage) -> (u32, Text) {
    match stage {
        Stage::Compute => (
            16,
            text!(
                "A compute shader's descriptor is at byte {} of the table. Loading from byte {}, as the other stages do, would give it the graphics pipeline's scratch, which is not set up for a dispatch.",
                16_u32,
                0_u32
            ),
        ),
        _ => (
            0,
            text!(
                "A {} loads the descriptor at byte {} of the table. The one at byte {} is for compute shaders, and would give it another queue's scratch.",
                stage.label(),
                0_u32,
                16_u32
            ),
        ),
    }
}
