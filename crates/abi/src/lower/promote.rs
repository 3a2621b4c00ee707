//! Which stack objects `llc` moves to registers or to LDS.

use super::bounds::Bounds;
use super::lds::Lds;
use crate::estimate::round_up;
use crate::program::{Function, Parameter, Program, Reach, StackObject};
use crate::report::Stage;
use crate::target::{Features, Target};
use crate::{Doubts, Estimate, rules};

rules! {
    /// Unless a function is `optnone`, `llc` tries to keep its arrays out of scratch. One of up to 32
    /// registers that is only indexed and accessed whole elements at a time goes to VGPRs, while a
    /// quarter of them lasts. Failing that, a kernel's object goes to LDS, with a copy for each
    /// work-item, if that costs no occupancy. Finding a work-item's copy then needs all three
    /// work-item ids and the dispatch packet, so those are switched on.
    ///
    /// A volatile access or an escaping address keeps an object in scratch.
    PROMOTION = "alloca-promotion", "Arrays that leave the stack", source "The output of llc 22";
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Scratch,
    Registers,
    Lds,
    Deleted,
}

#[derive(Clone, Copy, Debug)]
pub struct Outcome {
    pub likeliest: Fate,
    pub surely_stays: bool,
    pub may_go_to_lds: bool,
    /// Whether it is likely to be given a place in LDS, even if it is then deleted.
    pub goes_to_lds: bool,
}

pub struct Promotion {
    /// One for each of the body's objects.
    pub outcomes: Vec<Outcome>,
    /// The end of LDS with the promoted objects.
    pub lds_end: Estimate,
}

/// How far LDS may grow without costing a wave, where objects may go there at all.
fn lds_limit(
    function: &Function,
    target: &Target,
    bounds: &Bounds<'_>,
    lds: Option<&Lds>,
) -> Option<u64> {
    let takes_lds = function.parameters.iter().any(Parameter::points_into_lds);
    lds.filter(|lds| {
        function.stage() == Some(Stage::Kernel) && !takes_lds && lds.dynamic.is_none()
    })?;
    let waves_per_group = bounds.sizes.end().div_ceil(target.wave_size());
    let groups = (bounds.waves.end() * target.simds_per_group() / waves_per_group).max(1);
    Some(target.shared_lds() / u64::from(groups))
}

/// The bytes that arrays may take in VGPRs, together and each.
fn register_budget(function: &Function, target: &Target, bounds: &Bounds<'_>) -> (u64, u64) {
    let stated = |key, default| {
        function
            .attributes
            .get(key)
            .and_then(|attribute| attribute.number())
            .map_or(default, u64::from)
    };
    let vgprs = match () {
        () if target.is_r600() => 128,
        () if function.stage().is_none() && !function.attributes.has("alwaysinline") => 32,
        () => target.most_vgprs_for(*bounds.waves.start()),
    };
    let each =
        stated("amdgpu-promote-alloca-to-vector-max-regs", if target.is_r600() { 16 } else { 32 });
    (4 * vgprs / stated("amdgpu-promote-alloca-to-vector-vgpr-ratio", 4).max(1), 4 * each)
}

/// Rules out promotion for objects that are cast to flat pointers, for when no inference runs.
pub fn pin_cast_objects(program: &mut Program) {
    let bodies = program.functions.iter_mut().filter_map(|function| function.body.as_mut());
    for object in bodies.flat_map(|body| &mut body.objects).filter(|object| object.cast) {
        (object.fits_registers, object.fits_lds) = (Some(false), Some(false));
    }
}

pub fn promote(
    function: &Function,
    objects: &[StackObject],
    target: &Target,
    bounds: &Bounds<'_>,
    lds: Option<&Lds>,
) -> Promotion {
    let optimised = !function.attributes.has("optnone");
    let promotes = optimised && target.has(Features::PROMOTE_ALLOCA);
    let (mut budget, largest) = register_budget(function, target, bounds);
    let is_vector = |object: &StackObject| {
        object.elements.is_some_and(|count| count >= 2) && object.layout.size <= largest
    };
    let wanted =
        objects.iter().filter(|object| is_vector(object) && object.fits_registers != Some(false));
    let all_fit = wanted.map(|object| object.layout.size).sum::<u64>() <= budget;
    let limit = lds_limit(function, target, bounds, lds).filter(|_| promotes);
    let fixed = lds.map_or(Estimate::ZERO, |lds| lds.fixed);
    let (mut end, mut most) = (fixed.best(), fixed.high());

    // Without optimisation everything stays, except that the inliner drops what it finds unused.
    let unoptimised = |object: &StackObject| Outcome {
        likeliest: match object.inlined && object.site.reach == Reach::Dead {
            true => Fate::Deleted,
            false => Fate::Scratch,
        },
        surely_stays: !object.inlined || object.pinned == Reach::Sure,
        may_go_to_lds: false,
        goes_to_lds: false,
    };
    let mut outcomes: Vec<Outcome> = objects.iter().map(unoptimised).collect();
    let mut most_used_first: Vec<usize> = (0..objects.len()).filter(|_| optimised).collect();
    tiny_sort::stable::sort_by_key(&mut most_used_first, |index| {
        std::cmp::Reverse(objects[*index].uses)
    });
    for index in most_used_first {
        let (object, outcome) = (&objects[index], &mut outcomes[index]);
        let to_registers =
            if promotes && is_vector(object) { object.fits_registers } else { Some(false) };
        let after = |end: u64| {
            round_up(end, object.layout.align)
                .saturating_add(object.layout.size.saturating_mul((*bounds.sizes.end()).into()))
        };
        let fits_after = |end: u64| {
            limit.is_some_and(|limit| after(end) <= limit) && object.fits_lds != Some(false)
        };
        // R600's occupancy is not modelled, so only the size of its LDS rules anything out.
        let may_fit = fits_after(fixed.low())
            || target.is_r600()
                && limit.is_some()
                && object.fits_lds != Some(false)
                && after(0) <= target.max_lds();
        outcome.surely_stays = object.pinned == Reach::Sure;
        outcome.may_go_to_lds = may_fit && !(to_registers == Some(true) && all_fit);
        most = if outcome.may_go_to_lds {
            after(most).saturating_add(object.layout.align)
        } else {
            most
        };
        outcome.likeliest = if to_registers != Some(false) && object.layout.size <= budget {
            budget -= object.layout.size;
            Fate::Registers
        } else if outcome.may_go_to_lds && fits_after(end) {
            outcome.goes_to_lds = true;
            end = if object.site.reach == Reach::Dead { end } else { after(end) };
            Fate::Lds
        } else {
            Fate::Scratch
        };
        // Dead code is deleted only after promotion.
        if object.site.reach == Reach::Dead {
            outcome.likeliest = Fate::Deleted;
        }
    }
    Promotion {
        outcomes,
        lds_end: Estimate::new(fixed.low(), end, most, fixed.doubts() | Doubts::PROMOTION),
    }
}
