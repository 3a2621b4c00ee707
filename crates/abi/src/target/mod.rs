//! What code is compiled for. Everything else asks what a target can do, never what it is called.

mod capacity;
mod choice;
mod contradiction;
mod processor;
mod triple;

pub use choice::*;
pub use processor::*;
pub use triple::*;

use crate::Str;
use crate::report::Stage;

/// A feature of `--mattr` that bears on the ABI.
pub struct Switch {
    pub name: &'static str,
    feature: Features,
    /// Whether it is a mode that this target's users choose, so that a control should offer it.
    pub offered: fn(&Target) -> bool,
}

const fn switch(name: &'static str, feature: Features, offered: fn(&Target) -> bool) -> Switch {
    Switch { name, feature, offered }
}

#[rustfmt::skip]
pub static SWITCHES: &[Switch] = &[
    switch("wavefrontsize32", Features::WAVE32, Target::has_both_wave_sizes),
    switch("wavefrontsize64", Features::WAVE64, Target::has_both_wave_sizes),
    switch("xnack", Features::XNACK, |target| target.has(Features::XNACK_SUPPORT)),
    switch("sramecc", Features::SRAMECC, |target| target.has(Features::SRAMECC_SUPPORT)),
    switch("cumode", Features::CU_MODE, Target::has_both_wave_sizes),
    switch("tgsplit", Features::TG_SPLIT, Target::has_unified_vgprs),
    switch("enable-flat-scratch", Features::FLAT_SCRATCH, |target| target.since(Generation::Gfx9) && !target.has_architected_flat_scratch()),
    switch("promote-alloca", Features::PROMOTE_ALLOCA, |_| false),
    switch("trap-handler", Features::TRAP_HANDLER, |_| false),
    switch("flat-for-global", Features::FLAT_FOR_GLOBAL, |_| false),
    switch("flat-address-space", Features::FLAT_ADDRESSES, |_| false),
    switch("max-private-element-size-8", Features::PRIVATE_ELEMENT_8, |_| false),
    switch("max-private-element-size-16", Features::PRIVATE_ELEMENT_16, |_| false),
    switch("architected-flat-scratch", Features::ARCHITECTED_FLAT_SCRATCH, |_| false),
    switch("architected-sgprs", Features::ARCHITECTED_SGPRS, |_| false),
    switch("sgpr-init-bug", Features::SGPR_INIT_BUG, |_| false),
    switch("user-sgpr-init16-bug", Features::USER_SGPR_INIT_BUG, |_| false),
    switch("packed-tid", Features::PACKED_WORKITEM_IDS, |_| false),
    switch("kernarg-preload", Features::KERNARG_PRELOAD, |_| false),
    switch("allocate1_5xvgprs", Features::LARGE_VGPR_FILE, |_| false),
];

pub const DEFAULT_CODE_OBJECT_VERSION: u32 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub processor: &'static Processor,
    pub os: Os,
    pub code_object_version: u32,
    /// The VGPRs in a block when a shader allocates them as it runs, else 0.
    pub dynamic_vgpr_block: u32,
    features: Features,
    /// The features that a switch has set, either way.
    switched: Features,
}

impl Target {
    pub fn new(processor: &'static Processor, os: Os) -> Self {
        let mut features = processor.features | Features::PROMOTE_ALLOCA;
        features.set(Features::TRAP_HANDLER, os == Os::Hsa);
        Self {
            processor,
            os,
            code_object_version: DEFAULT_CODE_OBJECT_VERSION,
            dynamic_vgpr_block: 0,
            features,
            switched: Features::empty(),
        }
    }

    /// Applies a list such as `+wavefrontsize64,-xnack`. Features with no bearing on the ABI pass.
    pub fn with_features(mut self, list: &str) -> Self {
        for setting in list.split(',').map(str::trim) {
            let name = setting.trim_start_matches(['+', '-']);
            if let Some(switch) =
                SWITCHES.iter().find(|switch| switch.name.eq_ignore_ascii_case(name))
            {
                self.set(switch.feature, !setting.starts_with('-'));
            }
        }
        self
    }

    pub fn set(&mut self, feature: Features, on: bool) {
        let sizes = Features::WAVE32 | Features::WAVE64;
        if on && sizes.contains(feature) {
            self.features -= sizes;
            self.switched -= sizes;
        }
        self.features.set(feature, on);
        self.switched |= feature;
    }

    pub fn has(&self, feature: Features) -> bool {
        self.features.contains(feature)
    }

    /// How a switch was set, if it was.
    pub fn setting(&self, feature: Features) -> Option<bool> {
        self.switched.contains(feature).then(|| self.has(feature))
    }

    /// The switches that were set, as `--mattr` takes them.
    pub fn switches(&self) -> impl Iterator<Item = Str> {
        SWITCHES.iter().filter_map(|switch| {
            let sign = if self.setting(switch.feature)? { '+' } else { '-' };
            Some(smol_str::format_smolstr!("{sign}{}", switch.name))
        })
    }

    pub fn triple(&self) -> &'static str {
        if self.is_r600() { "r600--" } else { self.os.triple() }
    }

    /// The processor with its SRAMECC and XNACK settings, such as `gfx90a:xnack-`.
    pub fn id(&self) -> Str {
        let part = |name, setting: Option<bool>| match setting {
            Some(on) => format!(":{name}{}", if on { '+' } else { '-' }),
            None => String::new(),
        };
        let (sramecc, xnack) = (part("sramecc", self.sramecc()), part("xnack", self.xnack()));
        smol_str::format_smolstr!("{}{sramecc}{xnack}", self.processor.name)
    }

    /// `None` where the code runs either way, or the processor has no such mode.
    pub fn xnack(&self) -> Option<bool> {
        self.setting(Features::XNACK).filter(|_| self.has(Features::XNACK_SUPPORT))
    }

    pub fn sramecc(&self) -> Option<bool> {
        self.setting(Features::SRAMECC).filter(|_| self.has(Features::SRAMECC_SUPPORT))
    }

    /// Whether the code must allow for XNACK: it is on, or the code is to run either way.
    pub fn allows_xnack(&self) -> bool {
        self.has(Features::XNACK_SUPPORT) && self.xnack() != Some(false)
    }

    pub fn since(&self, generation: Generation) -> bool {
        self.processor.generation >= generation
    }

    pub fn is_r600(&self) -> bool {
        self.processor.is_r600()
    }

    pub fn is_hsa(&self) -> bool {
        self.os == Os::Hsa
    }

    pub fn wave_size(&self) -> u32 {
        let wave32 =
            self.has(Features::WAVE32) || (self.has_wave32() && !self.has(Features::WAVE64));
        if wave32 { 32 } else { 64 }
    }

    pub fn is_wave32(&self) -> bool {
        self.wave_size() == 32
    }

    pub fn has_wave32(&self) -> bool {
        self.since(Generation::Gfx10)
    }

    pub fn has_both_wave_sizes(&self) -> bool {
        self.has_wave32() && !self.has_clusters()
    }

    /// Whether a workgroup may spread over the two CUs of a workgroup processor.
    pub fn in_wgp_mode(&self) -> bool {
        self.since(Generation::Gfx10) && !self.has(Features::CU_MODE)
    }

    pub fn has_flat_addresses(&self) -> bool {
        self.has(Features::FLAT_ADDRESSES)
    }

    pub fn has_architected_flat_scratch(&self) -> bool {
        self.has(Features::ARCHITECTED_FLAT_SCRATCH)
    }

    /// Whether private memory is reached by `scratch_*` instructions, not through a descriptor.
    pub fn uses_scratch_instructions(&self) -> bool {
        self.has_architected_flat_scratch()
            || (self.has(Features::FLAT_SCRATCH) && self.since(Generation::Gfx9))
    }

    /// Whether `flat_scratch` holds an address. Before that it held a size and an offset.
    pub fn has_flat_scratch_pointer(&self) -> bool {
        self.since(Generation::Gfx9)
    }

    /// Whether `flat_scratch` is a hardware register, not a pair of SGPRs.
    pub fn has_flat_scratch_hwreg(&self) -> bool {
        self.since(Generation::Gfx10)
    }

    /// Whether registers hold the bases of the LDS and scratch windows in the flat address space.
    pub fn has_aperture_registers(&self) -> bool {
        self.since(Generation::Gfx9)
    }

    /// Whether a trap handler can find the queue without being handed its address.
    pub fn has_doorbell_id(&self) -> bool {
        self.since(Generation::Gfx9)
    }

    /// Whether the hardware runs a stage as one shader with the stage before it.
    pub fn merges(&self, stage: Stage) -> bool {
        self.since(Generation::Gfx9) && matches!(stage, Stage::Hull | Stage::Geometry)
    }

    /// Whether a wave gets only the SGPRs that it asks for. Later processors give each wave all.
    pub fn allocates_sgprs(&self) -> bool {
        !self.since(Generation::Gfx10)
    }

    pub fn has_sgpr_init_bug(&self) -> bool {
        self.has(Features::SGPR_INIT_BUG)
    }

    pub fn has_user_sgpr_init_bug(&self) -> bool {
        self.has(Features::USER_SGPR_INIT_BUG) && self.is_wave32()
    }

    pub fn has_agprs(&self) -> bool {
        self.has(Features::AGPRS)
    }

    pub fn has_unified_vgprs(&self) -> bool {
        self.has(Features::UNIFIED_VGPRS)
    }

    pub fn has_packed_workitem_ids(&self) -> bool {
        self.has(Features::PACKED_WORKITEM_IDS)
    }

    pub fn has_kernarg_preload(&self) -> bool {
        self.has(Features::KERNARG_PRELOAD)
    }

    /// Whether some firmware for it cannot preload, so that the code must be able to do so itself.
    pub fn needs_preload_header(&self) -> bool {
        self.has_kernarg_preload() && !self.has_clusters()
    }

    pub fn has_workgroup_ids_in_ttmps(&self) -> bool {
        self.has(Features::ARCHITECTED_SGPRS)
    }

    pub fn has_clusters(&self) -> bool {
        self.has(Features::CLUSTERS)
    }

    /// Whether IEEE mode and DX10 clamping can be switched.
    pub fn has_ieee_mode(&self) -> bool {
        !self.since(Generation::Gfx12)
    }

    pub fn has_dynamic_vgprs(&self) -> bool {
        self.since(Generation::Gfx12)
    }
}
