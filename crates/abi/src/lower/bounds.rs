//! The workgroup sizes and waves per SIMD that a function is compiled for.

use std::ops::RangeInclusive;

use crate::occupancy::waves_with_lds;
use crate::program::{Attribute, Function};
use crate::report::Stage;
use crate::target::Target;
use crate::{Diagnostic, reason, rules};

rules! {
    /// `"amdgpu-flat-work-group-size"` gives the workgroup sizes that a function may be launched with:
    /// 1 to 1,024 by default, or 1 to a wave for a graphics stage. `"amdgpu-waves-per-eu"` gives the
    /// waves per SIMD to compile for. LLVM silently ignores either when it is out of range or does not
    /// agree with the other.
    ///
    /// When no more than some number of waves can run, because of that attribute, LDS or the workgroup
    /// size, LLVM declares as many registers as would hold the kernel to that number. The descriptor
    /// then shows more than the code uses.
    LAUNCH_BOUNDS = "launch-bounds", "Workgroup size and waves per SIMD", source "AMDGPUUsage, LLVM IR Attributes";
}

pub const SIZES: &str = "amdgpu-flat-work-group-size";
pub const WAVES: &str = "amdgpu-waves-per-eu";

pub struct Bounds<'a> {
    pub sizes: RangeInclusive<u32>,
    /// The attribute that sets `sizes`, if it is obeyed.
    pub sizes_from: Option<&'a Attribute>,
    pub waves: RangeInclusive<u32>,
    pub waves_from: Option<&'a Attribute>,
}

impl<'a> Bounds<'a> {
    /// For a function that is known to have `lds` bytes before its code is selected.
    pub fn new(function: &'a Function, target: &Target, lds: u64) -> Self {
        let is_graphics = function.stage().is_some_and(|stage| !Stage::is_compute(stage));
        let stated =
            function.attributes.get(SIZES).and_then(|attribute| match attribute.numbers()?[..] {
                [low, high] if 1 <= low && low <= high && high <= Target::MAX_WORKGROUP_SIZE => {
                    Some((low..=high, attribute))
                }
                _ => None,
            });
        let (sizes, sizes_from) = stated.unzip();
        let sizes = sizes.unwrap_or(
            1..=if is_graphics { target.wave_size() } else { Target::MAX_WORKGROUP_SIZE },
        );

        let most = waves_with_lds(target, &sizes, lds);
        let fewest =
            sizes.end().div_ceil(target.wave_size()).div_ceil(target.simds_per_group()).min(most);
        let stated = function.attributes.get(WAVES).and_then(|attribute| {
            let numbers = attribute.numbers()?;
            let (low, high) =
                (*numbers.first()?, numbers.get(1).copied().unwrap_or(target.max_waves()));
            ((fewest..=most).contains(&low) && (low..=target.max_waves()).contains(&high))
                .then_some((low..=high.min(most), attribute))
        });
        let (waves, waves_from) = stated.unzip();
        Self { sizes, sizes_from, waves: waves.unwrap_or(fewest..=most), waves_from }
    }

    /// Says which of the two attributes are there and ignored.
    pub fn check(&self, function: &Function, target: &Target, diagnostics: &mut Vec<Diagnostic>) {
        if let Some(attribute) =
            function.attributes.get(SIZES).filter(|_| self.sizes_from.is_none())
        {
            let reason = reason!(
                LAUNCH_BOUNDS,
                "LLVM does not obey {}. It needs two sizes in rising order, from 1 to 1024.",
                attribute.quoted()
            );
            diagnostics.push(Diagnostic::warning(reason).at(attribute.span));
        }
        if let Some(attribute) =
            function.attributes.get(WAVES).filter(|_| self.waves_from.is_none())
        {
            let (fewest, most, largest) =
                (*self.waves.start(), *self.waves.end(), *self.sizes.end());
            let reason = reason!(
                LAUNCH_BOUNDS,
                "LLVM ignores {} for {}. With workgroups of up to {}, its minimum must be from {} to {}, and its maximum from there to {}.",
                attribute.quoted(),
                function.link(),
                largest,
                fewest,
                most,
                target.max_waves()
            );
            diagnostics.push(Diagnostic::note(reason).at(attribute.span).about(&function.name));
        }
    }
}
