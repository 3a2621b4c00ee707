//! How many waves fit on a SIMD, and what would make it more.

use serde::{Deserialize, Serialize};

use crate::{Certainty, Rule, Text};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Occupancy {
    /// Per SIMD, as `llc` counts them.
    pub waves: u32,
    pub certainty: Certainty,
    /// The most that the processor holds.
    pub max_waves: u32,
    pub limiter: Limiter,
    /// What would let one more wave fit, such as "4 fewer VGPRs gives 5 waves".
    pub next_step: Option<Text>,
    /// Waves against VGPRs, counting AGPRs as the processor does.
    pub by_vgprs: Curve,
    /// Waves against bytes of LDS, at this kernel's workgroup size.
    pub by_lds: Curve,
    pub rule: Rule,
    pub why: Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Limiter {
    /// Every wave slot is filled.
    Hardware,
    Vgprs,
    Sgprs,
    Lds,
    WorkgroupSize,
    /// The `amdgpu-waves-per-eu` attribute.
    Attribute,
}

impl Limiter {
    pub fn label(self) -> &'static str {
        ["wave slots", "VGPRs", "SGPRs", "LDS", "workgroup size", "amdgpu-waves-per-eu"]
            [self as usize]
    }
}

/// A step chart of the waves that one resource alone allows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Curve {
    /// In rising order of `up_to`.
    pub steps: Vec<Step>,
    /// How much of the resource this kernel takes.
    pub used: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Step {
    /// The most of the resource with which `waves` still fit.
    pub up_to: u64,
    pub waves: u32,
}
