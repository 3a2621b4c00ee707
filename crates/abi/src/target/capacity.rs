//! How much of each resource a target has, and the granules that it hands them out in.

use super::{Features, Generation, Target};

/// The SGPRs that a trap handler takes from each wave's share.
const TRAP_HANDLER_SGPRS: u64 = 16;

impl Target {
    pub const MAX_WORKGROUP_SIZE: u32 = 1024;
    /// The SGPRs in one unit of the descriptor's count.
    pub const SGPR_ENCODING_GRANULE: u64 = 8;
    /// What every kernel must declare on a processor with the SGPR initialisation bug.
    pub const INIT_BUG_SGPRS: u64 = 96;
    /// The bytes of code in one unit of `INST_PREF_SIZE`.
    pub const PREFETCH_LINE: u64 = 128;

    pub fn max_waves(&self) -> u32 {
        match () {
            () if self.has_unified_vgprs() => 8,
            () if self.has(Features::COARSE_VGPR_GRANULE) => 16,
            () if self.since(Generation::Gfx10) => 20,
            () => 10,
        }
    }

    /// The SIMDs that one workgroup's waves are spread over.
    pub fn simds_per_group(&self) -> u32 {
        if self.has_both_wave_sizes() && !self.in_wgp_mode() { 2 } else { 4 }
    }

    /// The barriers that those SIMDs share. Each workgroup of more than one wave takes one.
    pub fn barriers(&self) -> u32 {
        if self.in_wgp_mode() { 32 } else { 16 }
    }

    pub fn max_user_sgprs(&self) -> u32 {
        if self.has_clusters() { 32 } else { 16 }
    }

    /// The SGPRs that an instruction can name by number.
    pub fn addressable_sgprs(&self) -> u64 {
        match () {
            () if self.has_sgpr_init_bug() => Self::INIT_BUG_SGPRS,
            () if self.since(Generation::Gfx10) => 106,
            () if self.since(Generation::Gfx8) => 102,
            () => 104,
        }
    }

    /// The SGPRs above a kernel's own that VCC, the XNACK mask and flat scratch take. They lie in
    /// that order from the top, so a lower one takes those above it too.
    pub fn reserved_sgprs(&self, vcc: bool, flat_scratch: bool, xnack: bool) -> u64 {
        let has_xnack_mask = self.since(Generation::Gfx8);
        match () {
            () if !self.allocates_sgprs() => 2 * u64::from(vcc),
            () if has_xnack_mask && (flat_scratch || self.has_architected_flat_scratch()) => 6,
            () if flat_scratch || (has_xnack_mask && xnack) => 4,
            () => 2 * u64::from(vcc),
        }
    }

    pub fn waves_with_sgprs(&self, sgprs: u64) -> u32 {
        // The most SGPRs for 10 waves, for 9, and so on.
        let steps: &[u64] = match () {
            () if !self.allocates_sgprs() => return self.max_waves(),
            () if self.since(Generation::Gfx8) => &[80, 88, 100],
            () => &[48, 56, 64, 72, 80],
        };
        (10 - steps.partition_point(|most| *most < sgprs) as u32).min(self.max_waves())
    }

    /// The SGPRs that the hardware hands out at a time.
    pub fn sgpr_allocation_granule(&self) -> u64 {
        if self.since(Generation::Gfx8) { 16 } else { 8 }
    }

    /// Each wave's share of the SGPR file when `waves` of them run, in whole granules.
    fn sgpr_share(&self, waves: u32) -> u64 {
        let file = if self.since(Generation::Gfx8) { 800 } else { 512 };
        let granule = self.sgpr_allocation_granule();
        let handler = if self.has(Features::TRAP_HANDLER) { TRAP_HANDLER_SGPRS } else { 0 };
        (file / u64::from(waves.max(1))).saturating_sub(handler) / granule * granule
    }

    /// The most SGPRs, reserved ones included, that the compiler will use and still fit `waves`.
    pub fn most_sgprs_for(&self, waves: u32) -> u64 {
        match () {
            () if !self.allocates_sgprs() => 108,
            () if self.since(Generation::Gfx8) => self.sgpr_share(waves).min(112),
            () => self.sgpr_share(waves).min(self.addressable_sgprs()),
        }
    }

    /// The most SGPRs that the compiler will name by number and still fit `waves`.
    pub fn most_numbered_sgprs_for(&self, waves: u32) -> u64 {
        self.most_sgprs_for(waves).min(self.addressable_sgprs())
    }

    /// The SGPRs that the compiler declares so that no more than `waves` fit.
    pub fn fewest_sgprs_for(&self, waves: u32) -> u64 {
        if !self.allocates_sgprs() || waves >= self.max_waves() {
            return 0;
        }
        (self.sgpr_share(waves + 1) + 1).min(self.addressable_sgprs())
    }

    /// A wave32 register is half as wide, so there are twice as many.
    fn per_wave_size(&self, wave64: u64) -> u64 {
        if self.is_wave32() { 2 * wave64 } else { wave64 }
    }

    /// The VGPRs in one SIMD's file.
    pub fn vgpr_file(&self) -> u64 {
        match () {
            () if self.has_unified_vgprs() => 512,
            () if self.has(Features::LARGE_VGPR_FILE) => self.per_wave_size(768),
            () if self.since(Generation::Gfx10) => self.per_wave_size(512),
            () => 256,
        }
    }

    /// The VGPRs that an instruction can name, not counting AGPRs.
    pub fn addressable_vgprs(&self) -> u64 {
        if self.has_clusters() { self.per_wave_size(512) } else { 256 }
    }

    /// The most that one wave can be given, counting AGPRs as [`Self::total_vgprs`] does.
    pub fn most_vgprs(&self) -> u64 {
        match () {
            () if self.has_unified_vgprs() => 512,
            () if self.dynamic_vgpr_block != 0 => 8 * self.vgpr_allocation_granule(),
            () => self.addressable_vgprs(),
        }
    }

    /// With dynamic VGPRs, those that a wave can add to its first block.
    pub fn addable_vgprs(&self) -> u64 {
        self.most_vgprs() - self.vgpr_allocation_granule()
    }

    /// The VGPRs in one unit of the descriptor's count.
    pub fn vgpr_encoding_granule(&self) -> u64 {
        match () {
            () if self.has_unified_vgprs() => 8,
            () if self.has_clusters() => self.per_wave_size(8),
            () => self.per_wave_size(4),
        }
    }

    /// The VGPRs that the hardware hands out at a time, which can be more than the descriptor's unit.
    pub fn vgpr_allocation_granule(&self) -> u64 {
        match () {
            () if self.has_unified_vgprs() => 8,
            () if self.dynamic_vgpr_block != 0 => self.dynamic_vgpr_block.into(),
            () if self.has(Features::LARGE_VGPR_FILE) => self.per_wave_size(12),
            () if self.has(Features::COARSE_VGPR_GRANULE) => self.per_wave_size(8),
            () => self.per_wave_size(4),
        }
    }

    /// What a wave takes from the vector file: AGPRs follow the VGPRs where they share it.
    pub fn total_vgprs(&self, vgprs: u64, agprs: u64) -> u64 {
        if self.has_unified_vgprs() && agprs != 0 {
            crate::estimate::round_up(vgprs, 4).saturating_add(agprs)
        } else {
            vgprs.max(agprs)
        }
    }

    pub fn waves_with_vgprs(&self, vgprs: u64) -> u32 {
        let taken = crate::estimate::round_up(vgprs.max(1), self.vgpr_allocation_granule());
        (self.vgpr_file() / taken).clamp(1, self.max_waves().into()) as u32
    }

    fn vgpr_share(&self, waves: u32) -> u64 {
        let granule = self.vgpr_allocation_granule();
        self.vgpr_file() / u64::from(waves.max(1)) / granule * granule
    }

    /// The most VGPRs with which `waves` still fit.
    pub fn most_vgprs_for(&self, waves: u32) -> u64 {
        self.vgpr_share(waves).min(self.most_vgprs())
    }

    /// The VGPRs that the compiler declares so that no more than `waves` fit.
    pub fn fewest_vgprs_for(&self, waves: u32) -> u64 {
        if waves >= self.max_waves() || self.vgpr_share(waves) == self.vgpr_share(self.max_waves())
        {
            return 0;
        }
        let waves = waves.max(self.waves_with_vgprs(self.most_vgprs()));
        let one_granule_less =
            self.vgpr_share(waves).saturating_sub(self.vgpr_allocation_granule());
        (one_granule_less.min(self.vgpr_share(waves + 1)) + 1).min(self.most_vgprs())
    }

    /// The most LDS that one workgroup can have, in bytes.
    pub fn max_lds(&self) -> u64 {
        u64::from(self.processor.lds_kib) * 1024
    }

    /// The LDS that the workgroups on one CU or workgroup processor share.
    pub fn shared_lds(&self) -> u64 {
        if self.in_wgp_mode() { 2 * self.max_lds() } else { self.max_lds() }
    }

    /// The bytes in one unit of `LDS_SIZE`, as LLVM encodes it.
    pub fn lds_granule(&self) -> u64 {
        if self.processor.lds_kib <= 64 { self.max_lds().max(1) / 128 } else { 2048 }.max(1)
    }

    /// The bytes that the hardware takes one unit of `LDS_SIZE` for.
    pub fn lds_allocation_granule(&self) -> u64 {
        if self.processor.lds_kib == 160 { 1280 } else { self.lds_granule() }
    }

    /// The bytes of one wave's scratch in one unit of `WAVESIZE`.
    pub fn scratch_granule(&self) -> u64 {
        if self.since(Generation::Gfx11) { 256 } else { 1024 }
    }

    /// The width of `WAVESIZE` in bits.
    pub fn scratch_size_bits(&self) -> u32 {
        match () {
            () if self.since(Generation::Gfx12) => 18,
            () if self.since(Generation::Gfx11) => 15,
            () => 13,
        }
    }

    /// The most scratch that one work-item can have, in bytes.
    pub fn max_scratch(&self) -> u64 {
        ((1 << self.scratch_size_bits()) - 1) * self.scratch_granule() / u64::from(self.wave_size())
    }

    /// The bytes of one lane that lie together in swizzled scratch.
    pub fn private_element_bytes(&self) -> u32 {
        match () {
            () if self.has(Features::PRIVATE_ELEMENT_16) => 16,
            () if self.has(Features::PRIVATE_ELEMENT_8) => 8,
            () => 4,
        }
    }

    /// What a byte offset in a work-item's stack is multiplied by in the stack pointer.
    pub fn stack_pointer_scale(&self) -> u64 {
        if self.uses_scratch_instructions() { 1 } else { self.wave_size().into() }
    }
}
