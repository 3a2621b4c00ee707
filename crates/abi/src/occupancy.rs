//! How many waves fit on a SIMD.

use std::ops::RangeInclusive;

use crate::report::{Curve, Limiter, Occupancy, ResourceKind, Step};
use crate::stated::{Launch, StatedKernel};
use crate::target::Target;
use crate::{Doubts, Estimate, Operand, Text, rules, text};

rules! {
    /// Occupancy is how many waves of a kernel fit on one SIMD at once. It is the least of what the
    /// wave slots, the VGPRs, the SGPRs (up to gfx9) and whole workgroups allow. Workgroups are limited
    /// by LDS, by the wave slots of their CU and by its barriers.
    ///
    /// Wavestart counts as `llc` does. With a range of workgroup sizes that is the best size in the
    /// range, and LDS is not rounded to its granule. `--workgroup-size` and `--dynamic-lds` give the
    /// figure for one launch.
    OCCUPANCY = "occupancy", "Occupancy", source "The output of llc 22";
}

/// The waves per SIMD that whole workgroups of the best size in `sizes` give, with `lds` bytes each.
pub fn waves_with_lds(target: &Target, sizes: &RangeInclusive<u32>, lds: u64) -> u32 {
    waves_with_groups(target, sizes, target.shared_lds() / lds.max(1))
}

/// The same, when LDS has room for `room` workgroups.
fn waves_with_groups(target: &Target, sizes: &RangeInclusive<u32>, room: u64) -> u32 {
    let slots = target.max_waves() * target.simds_per_group();
    let resident = |waves: u32| {
        let barriers = if waves == 1 { slots } else { target.barriers() };
        (slots / waves).min(barriers).min(room.min(slots.into()) as u32)
    };
    let [fewest, most] =
        [sizes.start(), sizes.end()].map(|size| size.div_ceil(target.wave_size()).max(1));
    // LLVM tries only the two ends of the range. Where the small end wins, it lets those
    // workgroups grow into the slots that are left.
    let (small_groups, with_large) = (resident(fewest), resident(most) * most);
    let waves = if with_large >= small_groups * fewest {
        with_large
    } else {
        small_groups * (slots / small_groups).min(most)
    };
    waves.div_ceil(target.simds_per_group()).clamp(1, target.max_waves())
}

/// [`waves_with_lds`] over a range of sizes. More LDS can give more waves, so each count is tried.
pub fn estimate_with_lds(target: &Target, sizes: &RangeInclusive<u32>, lds: Estimate) -> Estimate {
    let slots = u64::from(target.max_waves() * target.simds_per_group());
    let room = lds.map(|bytes| (target.shared_lds() / bytes.max(1)).min(slots));
    let waves = |room| u64::from(waves_with_groups(target, sizes, room));
    (room.low()..=room.high()).fold(Estimate::exact(waves(room.best())), |so_far, room| {
        so_far.or_else(waves(room), lds.doubts())
    })
}

/// What each resource alone allows.
pub struct Limits<'a> {
    kernel: &'a StatedKernel,
    sizes: RangeInclusive<u32>,
    lds: Estimate,
    by_vgprs: Estimate,
    by_sgprs: Estimate,
    by_groups: Estimate,
}

impl<'a> Limits<'a> {
    pub fn of(kernel: &'a StatedKernel, launch: Launch) -> Option<Self> {
        let target = kernel.target();
        let allocated = kernel.allocated.filter(|_| !target.is_r600())?;
        let sizes =
            launch.workgroup_size.map_or(kernel.workgroup_sizes.clone(), |size| size..=size);
        let fixed = kernel.resource(ResourceKind::Lds);
        let mut lds = fixed + u64::from(launch.dynamic_lds.unwrap_or(0));
        let mut by_groups = estimate_with_lds(target, &sizes, lds);
        if launch.dynamic_lds.is_none() && kernel.unsized_lds.is_some() {
            lds = lds.or_more(Doubts::DYNAMIC_LDS);
            by_groups = by_groups.or_else(0, Doubts::DYNAMIC_LDS);
        }
        if kernel.sizes_unstated && launch.workgroup_size.is_none() {
            let each_size = (1..=*sizes.end()).step_by(target.wave_size() as usize);
            let fewest =
                each_size.map(|size| waves_with_lds(target, &(size..=size), lds.best())).min();
            by_groups = by_groups.or_else(u64::from(fewest.unwrap_or(1)), Doubts::WORKGROUP_SIZE);
        }
        let by_vgprs = allocated.vgprs.map(|vgprs| target.waves_with_vgprs(vgprs).into());
        let by_sgprs = allocated.sgprs.map(|sgprs| target.waves_with_sgprs(sgprs).into());
        Some(Self { kernel, sizes, lds, by_vgprs, by_sgprs, by_groups })
    }

    pub fn waves(&self) -> Estimate {
        self.by_vgprs.min(self.by_sgprs).min(self.by_groups)
    }

    fn limiter(&self) -> Limiter {
        let (target, waves) = (self.kernel.target(), self.waves().best());
        let padded = self.kernel.allocated.is_some_and(|allocated| allocated.padded);
        match () {
            () if waves == target.max_waves().into() => Limiter::Hardware,
            () if self.by_groups.best() == waves
                && waves_with_lds(target, &self.sizes, 0) > waves as u32 =>
            {
                Limiter::Lds
            }
            () if self.by_groups.best() == waves => Limiter::WorkgroupSize,
            () if padded => Limiter::Attribute,
            () if self.by_vgprs.best() == waves => Limiter::Vgprs,
            () => Limiter::Sgprs,
        }
    }

    /// What the code needs of the vector file, which is less than it declares when that is padded.
    fn needed_vgprs(&self) -> u64 {
        let [vgprs, agprs] = [ResourceKind::Vgprs, ResourceKind::Agprs]
            .map(|kind| self.kernel.resource(kind).best());
        self.kernel.target().total_vgprs(vgprs, agprs)
    }

    fn vgpr_curve(&self) -> Curve {
        let target = self.kernel.target();
        let steps = (1..=target.max_waves()).rev().map(|waves| target.most_vgprs_for(waves));
        curve(
            steps.map(|up_to| Step { up_to, waves: target.waves_with_vgprs(up_to) }),
            self.needed_vgprs(),
        )
    }

    fn lds_curve(&self) -> Curve {
        let target = self.kernel.target();
        let rooms = (1..=u64::from(target.max_waves() * target.simds_per_group())).rev();
        let steps = rooms.map(|room| (target.shared_lds() / room).min(target.max_lds()));
        curve(
            steps.map(|up_to| Step { up_to, waves: waves_with_lds(target, &self.sizes, up_to) }),
            self.lds.best(),
        )
    }

    /// Everything that would have to shrink for one more wave to fit.
    fn next_step(&self, by_vgprs: &Curve, by_lds: &Curve) -> Option<Text> {
        let (target, waves) = (self.kernel.target(), self.waves().best() as u32);
        if matches!(self.limiter(), Limiter::Hardware | Limiter::WorkgroupSize | Limiter::Attribute)
        {
            return None;
        }
        let sgprs = self.kernel.resource(ResourceKind::Sgprs).best();
        let steps =
            (1..=sgprs.min(128)).map(|up_to| Step { up_to, waves: target.waves_with_sgprs(up_to) });
        let by_sgprs = curve(steps, sgprs);
        let (mut savings, mut reached) = (Vec::new(), target.max_waves());
        for (curve, one, many) in [
            (by_vgprs, "VGPR", "VGPRs"),
            (&by_sgprs, "SGPR", "SGPRs"),
            (by_lds, "byte of LDS", "bytes of LDS"),
        ] {
            let now = curve.steps.iter().find(|step| step.up_to >= curve.used);
            let step = match now.filter(|step| step.waves > waves) {
                Some(step) => step,
                None if curve.steps.is_empty() => continue,
                None => curve
                    .steps
                    .iter()
                    .rfind(|step| step.waves > waves && step.up_to < curve.used)?,
            };
            reached = reached.min(step.waves);
            match curve.used.saturating_sub(step.up_to) {
                0 => {}
                saved => {
                    savings.push(text!("{} fewer {}", saved, if saved == 1 { one } else { many }))
                }
            }
        }
        let fixed_sgprs = target.has_sgpr_init_bug() && self.by_sgprs.best() <= waves.into();
        (!savings.is_empty() && !fixed_sgprs)
            .then(|| text!("{} gives {} waves", Operand::list(savings), reached))
    }

    pub fn read(&self) -> Occupancy {
        let (target, waves, limiter) = (self.kernel.target(), self.waves(), self.limiter());
        let (by_vgprs, by_lds) = (self.vgpr_curve(), self.lds_curve());
        let next_step = self.next_step(&by_vgprs, &by_lds);
        let allocated = self.kernel.allocated.unwrap_or_default();
        let amount = |kind: ResourceKind, value: Estimate, noun| {
            Operand::count(value, noun).link(kind.item())
        };
        let granule = target.vgpr_allocation_granule();
        let sizes = match (*self.sizes.start(), *self.sizes.end()) {
            (low, high) if low == high => text!("{}", high),
            (low, high) => text!("{} to {}", low, high),
        };
        let mut terms = vec![
            text!("A SIMD has {} wave slots", target.max_waves()),
            text!(
                "with {}, a wave takes {} of its {}, which allows {}",
                amount(ResourceKind::Vgprs, allocated.vgprs, "VGPR"),
                allocated.vgprs.max(1).round_up(granule).best(),
                target.vgpr_file(),
                self.by_vgprs.best()
            ),
        ];
        if target.allocates_sgprs() {
            terms.push(text!(
                "with {}, {} fit",
                amount(ResourceKind::Sgprs, allocated.sgprs, "SGPR"),
                self.by_sgprs.best()
            ));
        }
        let lds = amount(ResourceKind::Lds, self.lds, "byte");
        terms.push(text!(
            "workgroups of {} work-items with {} of LDS allow {}",
            sizes,
            lds,
            self.by_groups.best()
        ));
        let verdict = match limiter {
            Limiter::Hardware => text!("Every slot is filled."),
            Limiter::Attribute => text!(
                "The registers are padded to hold it to the maximum of `\"amdgpu-waves-per-eu\"`."
            ),
            _ => text!("It is limited by {}.", limiter.label()),
        };
        let why = text!("{}. {}", Operand::joined(terms, &["; "; 2]), verdict)
            .then(next_step.clone().map(|step| text!("{}.", step)).unwrap_or_default())
            .then(waves.doubt());
        Occupancy {
            waves: waves.best() as u32,
            certainty: waves.certainty(),
            max_waves: target.max_waves(),
            limiter,
            next_step,
            by_vgprs,
            by_lds,
            rule: OCCUPANCY,
            why,
        }
    }
}

/// Keeps the last of each run of steps that allow the same waves.
fn curve(rising: impl Iterator<Item = Step>, used: u64) -> Curve {
    let mut steps: Vec<Step> = Vec::new();
    for step in rising {
        steps.pop_if(|last| last.waves == step.waves);
        steps.push(step);
    }
    Curve { steps, used }
}
