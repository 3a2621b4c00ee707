//! Checks that need only a kernel's totals, and so run on IR, assembly and binaries alike.

use super::{
    HOSTCALL, OCCUPANCY_STEP, RESOURCE_LIMIT, STACK_AT_LAUNCH, UNSIZED_LDS, WORKGROUP_FIT,
};
use crate::estimate::round_up;
use crate::occupancy::Limits;
use crate::report::ResourceKind;
use crate::stated::{Launch, StatedKernel};
use crate::target::Target;
use crate::{Diagnostic, Operand, Severity, Span, fields, reason, text};

/// How many VGPRs past an occupancy step are worth a note.
const FEW_VGPRS: u64 = 4;

/// Checks that the processor can give the kernel what it asks for, and notes what its launch needs.
pub fn launch(kernel: &StatedKernel, launch: Launch, diagnostics: &mut Vec<Diagnostic>) {
    let found = [
        lds(kernel, launch),
        scratch(kernel),
        workgroup(kernel, launch),
        unsized_lds(kernel, launch),
        dynamic_stack(kernel),
        hostcall(kernel),
        occupancy_step(kernel, launch),
    ];
    let placed = |found: Diagnostic| {
        Diagnostic { span: found.span.or(kernel.span), ..found }.about(&kernel.name)
    };
    diagnostics.extend(found.into_iter().flatten().map(placed));
}

/// The fields whose reasons say where a finding belongs.
pub static CITED_FIELDS: [&fields::Field; 3] = [
    &fields::GROUP_SEGMENT_FIXED_SIZE,
    &fields::PRIVATE_SEGMENT_FIXED_SIZE,
    &fields::USES_DYNAMIC_STACK,
];

/// The first line that the reason for a field cites.
fn cause(kernel: &StatedKernel, field: &fields::Field) -> Option<Span> {
    kernel
        .words
        .explanation(field)?
        .reason
        .why
        .segments()
        .into_iter()
        .find_map(|segment| segment.span)
}

/// A limit of an assumed processor proves nothing.
fn unless_assumed(kernel: &StatedKernel) -> Severity {
    if kernel.chosen.is_assumed() { Severity::Warning } else { Severity::Error }
}

fn lds(kernel: &StatedKernel, launch: Launch) -> Option<Diagnostic> {
    let (target, fixed) = (kernel.target(), kernel.resource(ResourceKind::Lds));
    let dynamic = u64::from(launch.dynamic_lds.unwrap_or(0));
    let total = fixed + dynamic;
    (total.best() > target.max_lds() && !target.is_r600()).then(|| {
        let parts = if dynamic > 0 { text!(" ({} fixed and {} from the launch)", fixed, dynamic) } else { text!("") };
        let why = reason!(RESOURCE_LIMIT, "The kernel needs {} of LDS{}, and {} gives a workgroup at most {}. The launch will fail.", Operand::count(total, "byte"), parts, target.processor.name, target.max_lds());
        let severity = if total.low() > target.max_lds() { unless_assumed(kernel) } else { Severity::Warning };
        Diagnostic::new(severity, why).at(cause(kernel, &fields::GROUP_SEGMENT_FIXED_SIZE))
    })
}

fn scratch(kernel: &StatedKernel) -> Option<Diagnostic> {
    let (target, bytes) = (kernel.target(), kernel.resource(ResourceKind::Scratch));
    (bytes.best() > target.max_scratch() && !target.is_r600()).then(|| {
        let why = reason!(RESOURCE_LIMIT, "The kernel needs {} of scratch for each work-item, and {} can give at most {}. The launch will fail.", Operand::count(bytes, "byte"), target.processor.name, target.max_scratch());
        let severity = if bytes.low() > target.max_scratch() { unless_assumed(kernel) } else { Severity::Warning };
        Diagnostic::new(severity, why).at(cause(kernel, &fields::PRIVATE_SEGMENT_FIXED_SIZE))
    })
}

fn workgroup(kernel: &StatedKernel, launch: Launch) -> Option<Diagnostic> {
    let (target, allowed) = (kernel.target(), &kernel.workgroup_sizes);
    let allocated = kernel.allocated.filter(|_| kernel.stage.is_compute() && !target.is_r600())?;
    if let Some(size) = launch.workgroup_size.filter(|size| !allowed.contains(size)) {
        let why = reason!(
            WORKGROUP_FIT,
            "The launch has {} in a workgroup, and the kernel allows from {} to {}. The runtime will refuse it.",
            Operand::count(u64::from(size), "work-item"),
            *allowed.start(),
            *allowed.end()
        );
        return Some(Diagnostic::new(
            if size > Target::MAX_WORKGROUP_SIZE { Severity::Error } else { Severity::Warning },
            why,
        ));
    }
    let (vgprs, sgprs) = (allocated.vgprs.low(), allocated.sgprs.low());
    let waves = target.waves_with_vgprs(vgprs).min(target.waves_with_sgprs(sgprs));
    let fits = waves * target.simds_per_group() * target.wave_size();
    let (smallest, largest) =
        launch.workgroup_size.map_or((*allowed.start(), *allowed.end()), |size| (size, size));
    let stated = launch.workgroup_size.is_some() || !kernel.sizes_unstated;
    (largest > fits && stated && !target.has(crate::target::Features::TG_SPLIT)).then(|| {
        let why = reason!(WORKGROUP_FIT, "A workgroup of {} work-items cannot fit: with {} VGPRs each, a compute unit holds {}. A larger launch will fail. Use fewer registers, or lower the maximum workgroup size to {}.", largest, round_up(vgprs, target.vgpr_allocation_granule()), fits, fits);
        let severity = if smallest > fits { unless_assumed(kernel) } else { Severity::Warning };
        Diagnostic::new(severity, why).at(cause(kernel, &fields::GRANULATED_WORKITEM_VGPR_COUNT))
    })
}

fn unsized_lds(kernel: &StatedKernel, launch: Launch) -> Option<Diagnostic> {
    let evidence = kernel.unsized_lds.clone().filter(|_| launch.dynamic_lds.is_none())?;
    Some(Diagnostic::note(reason!(
        UNSIZED_LDS,
        "{} The launch must give its size; state it with `--dynamic-lds` to settle occupancy.",
        evidence
    )))
}

fn dynamic_stack(kernel: &StatedKernel) -> Option<Diagnostic> {
    (kernel.dynamic_stack || kernel.field(&fields::USES_DYNAMIC_STACK).likely()).then(|| {
        let fixed = Operand::count(kernel.resource(ResourceKind::Scratch).best(), "byte");
        let why = reason!(STACK_AT_LAUNCH, "The stack is dynamic, so {} of scratch is only a minimum. If it outgrows what the runtime gives (`hipLimitStackSize`), it overwrites other waves' memory.", fixed);
        Diagnostic::note(why).at(cause(kernel, &fields::USES_DYNAMIC_STACK))
    })
}

fn hostcall(kernel: &StatedKernel) -> Option<Diagnostic> {
    let argument = kernel.args.iter().find(|argument| argument.is_hostcall())?;
    let why = reason!(
        HOSTCALL,
        "The kernel lists `hidden_hostcall_buffer`, so its launch fails on a system without PCIe atomics."
    );
    Some(Diagnostic::note(why).at(argument.span))
}

fn occupancy_step(kernel: &StatedKernel, launch: Launch) -> Option<Diagnostic> {
    let (target, allocated) = (
        kernel.target(),
        kernel.allocated.filter(|allocated| allocated.vgprs.is_exact() && !allocated.padded)?,
    );
    let vgprs = allocated.vgprs.best();
    let waves = target.waves_with_vgprs(vgprs);
    let excess = vgprs.saturating_sub(target.most_vgprs_for(waves + 1));
    if !(1..=FEW_VGPRS).contains(&excess) || waves >= target.max_waves() {
        return None;
    }
    let mut leaner = kernel.clone();
    leaner.allocated =
        Some(crate::stated::Allocated { vgprs: (vgprs - excess).into(), ..allocated });
    let gained = Limits::of(&leaner, launch)?.waves().best();
    (gained > waves.into()).then(|| {
        let why = reason!(
            OCCUPANCY_STEP,
            "With {} instead of {} VGPRs, {} waves would fit on a SIMD instead of {}.",
            vgprs - excess,
            vgprs,
            gained,
            waves
        );
        Diagnostic::note(why).at(cause(kernel, &fields::GRANULATED_WORKITEM_VGPR_COUNT))
    })
}
