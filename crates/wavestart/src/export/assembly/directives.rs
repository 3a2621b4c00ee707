//! The `.amdhsa_kernel` block that assembles to a report's descriptor.

use std::fmt::Write;

use wavestart_abi::Certainty;
use wavestart_abi::declared::Block;
use wavestart_abi::fields::{self, Field, Register};
use wavestart_abi::report::{Kernel, PrologueOrigin, ResourceKind};
use wavestart_abi::target::Target;

use super::Purpose;

/// The registers that a block declares, as metadata counts them.
#[derive(Clone, Copy)]
pub struct Counts {
    pub vgprs: u64,
    pub sgprs: u64,
}

/// The fields that follow from the register counts, or that the linker sets.
static WORKED_OUT: [&Field; 5] = [
    &fields::GRANULATED_WORKITEM_VGPR_COUNT,
    &fields::GRANULATED_WAVEFRONT_SGPR_COUNT,
    &fields::ACCUM_OFFSET,
    &fields::KERNEL_CODE_ENTRY_BYTE_OFFSET,
    &fields::KERNEL_CODE_ENTRY_BYTE_OFFSET_HIGH,
];

pub fn write(
    out: &mut String,
    kernel: &Kernel,
    target: &Target,
    symbol: &str,
    purpose: Purpose,
) -> Counts {
    _ = writeln!(out, "\n\t.rodata\n\t.p2align 6\n\t.amdhsa_kernel {symbol}");
    let counts = register_counts(out, kernel, target, purpose);
    let known: Vec<_> = Register::descriptor()
        .flat_map(|word| Field::of(word, target))
        .map(|(field, _)| field)
        .collect();
    for shown in kernel.words.iter().flat_map(|word| &word.fields) {
        let field = known.iter().copied().find(|field| field.name == shown.name);
        let ignored =
            field == Some(&fields::GRANULATED_WAVEFRONT_SGPR_COUNT) && !target.allocates_sgprs();
        match field.and_then(|field| field.directive(target)) {
            Some(_)
                if shown.usual
                    && shown.value == 0
                    && shown.name.starts_with("ENABLE_EXCEPTION") => {}
            Some(directive) => {
                let doubt =
                    Some(shown.certainty).filter(|certainty| *certainty != Certainty::Exact);
                line(out, directive, shown.value.into(), doubt.map_or("", Certainty::name));
            }
            None if shown.value == 0
                || (!ignored && field.is_some_and(|it| WORKED_OUT.contains(&it))) => {}
            None => {
                _ = writeln!(
                    out,
                    "\t\t; {} is {}, but no directive sets it.",
                    shown.name, shown.value
                )
            }
        }
    }
    out.push_str("\t.end_amdhsa_kernel\n");
    counts
}

fn line(out: &mut String, directive: &str, value: u64, comment: &str) {
    let setting = format!("{directive} {value}");
    _ = match comment {
        "" => writeln!(out, "\t\t{setting}"),
        _ => writeln!(out, "\t\t{setting:<44} ; {comment}"),
    };
}

/// The descriptor holds counts in blocks, and the directives take registers.
fn register_counts(out: &mut String, kernel: &Kernel, target: &Target, purpose: Purpose) -> Counts {
    let blocks =
        |field: &Field| kernel.field(field.name).map_or(0, |shown| u64::from(shown.value)) + 1;
    let used = |kind| kernel.resource(kind).map_or(0, |figure| figure.value);
    let choose = |used: u64, blocks: u64, granule: u64| {
        let fits = purpose == Purpose::Record && used.max(1).div_ceil(granule) == blocks;
        if fits { used } else { blocks * granule }
    };
    let advice = if purpose == Purpose::Skeleton { "raise it if the body needs more" } else { "" };

    let total = target.total_vgprs(used(ResourceKind::Vgprs), used(ResourceKind::Agprs));
    let mut vgprs = choose(
        total,
        blocks(&fields::GRANULATED_WORKITEM_VGPR_COUNT),
        target.vgpr_encoding_granule(),
    );
    let accum_offset = target.has_unified_vgprs().then(|| 4 * blocks(&fields::ACCUM_OFFSET));
    vgprs = vgprs.max(accum_offset.map_or(0, |offset| offset - 3));
    line(out, Block::NEXT_FREE_VGPR, vgprs, advice);
    if let Some(offset) = accum_offset {
        line(
            out,
            Block::ACCUM_OFFSET,
            offset,
            if advice.is_empty() { "" } else { "the VGPRs end here, and the AGPRs start" },
        );
    }

    let sgpr_blocks = blocks(&fields::GRANULATED_WAVEFRONT_SGPR_COUNT);
    let sgprs = match purpose {
        _ if target.allocates_sgprs() => {
            choose(used(ResourceKind::Sgprs), sgpr_blocks, Target::SGPR_ENCODING_GRANULE)
        }
        Purpose::Skeleton => target.addressable_sgprs() + 2,
        Purpose::Record => used(ResourceKind::Sgprs),
    };
    let may_reserve_flat = target.has_flat_addresses() && !target.has_architected_flat_scratch();
    let sets_flat = kernel.prologue.iter().any(|line| line.text.contains("flat_scratch"));
    let split = |(vcc, flat): (bool, bool)| {
        let reserved = target.reserved_sgprs(vcc, flat && may_reserve_flat, target.allows_xnack());
        let numbered = sgprs.saturating_sub(reserved).min(target.addressable_sgprs());
        (vcc, flat, numbered, numbered + reserved)
    };
    let needed = if purpose == Purpose::Skeleton { sgprs_in_prologue(kernel) } else { 0 };
    let choices = [(true, sets_flat), (false, sets_flat), (true, true), (false, false)].map(split);
    let same_blocks = |total: u64| {
        !target.allocates_sgprs()
            || total.max(1).div_ceil(Target::SGPR_ENCODING_GRANULE) == sgpr_blocks
    };
    let best = choices
        .into_iter()
        .min_by_key(|&(.., numbered, total)| (!same_blocks(total), numbered < needed));
    let (vcc, flat, numbered, sgprs) = best.unwrap_or(choices[0]);
    line(out, Block::NEXT_FREE_SGPR, numbered, if target.allocates_sgprs() { advice } else { "" });
    line(out, Block::RESERVE_VCC, vcc.into(), "");
    if may_reserve_flat {
        line(out, Block::RESERVE_FLAT_SCRATCH, flat.into(), "");
    }
    Counts { vgprs, sgprs }
}

/// One more than the highest SGPR that the skeleton's own code names.
fn sgprs_in_prologue(kernel: &Kernel) -> u64 {
    let lines = kernel.prologue.iter().filter(|_| kernel.prologue_origin != PrologueOrigin::Stated);
    let operands = lines.flat_map(|line| line.text.split([' ', ',']));
    let last = |operand: &str| {
        operand.strip_prefix('s')?.trim_end_matches(']').rsplit(':').next()?.parse::<u64>().ok()
    };
    operands.filter_map(last).max().map_or(0, |highest| highest + 1)
}
