//! Checks a descriptor against itself, its metadata and its code.

use super::code::Action;
use super::trace::Trace;
use super::*;
use crate::declared::{Block, Node, on_line};
use crate::estimate::round_up;
use crate::fields::rules::LAUNCHER_FIELDS;
use crate::fields::{self, Field, Register};
use crate::target::Target;
use crate::{Fix, Operand, Rule};

/// Sizes that both the descriptor and the metadata give, and what follows if they differ.
static SIZES: [(&Field, &str, &Rule, &str); 3] = [
    (
        &fields::KERNARG_SIZE,
        ".kernarg_segment_size",
        &KERNARG_SIZE_MISMATCH,
        "A runtime that trusts the smaller cuts arguments off.",
    ),
    (
        &fields::GROUP_SEGMENT_FIXED_SIZE,
        ".group_segment_fixed_size",
        &LDS_MISMATCH,
        "A runtime that trusts the smaller gives the workgroup less LDS, and accesses past it are dropped.",
    ),
    (
        &fields::PRIVATE_SEGMENT_FIXED_SIZE,
        ".private_segment_fixed_size",
        &SCRATCH_MISMATCH,
        "A runtime that trusts the smaller lets waves overwrite each other's scratch.",
    ),
];

pub fn check(kernel: &Declared, entry: &EntryRegisters, found: &mut Vec<Diagnostic>) {
    if !kernel.has_known_inputs() {
        return;
    }
    found.extend(user_sgprs(kernel, entry));
    found.extend(SIZES.iter().filter_map(|size| two_sizes(kernel, size)));
    found.extend(
        [
            wave_size(kernel),
            scratch_off(kernel),
            accum_offset(kernel),
            listed_vgprs(kernel),
            workgroup_sizes(kernel),
        ]
        .into_iter()
        .flatten(),
    );
    if kernel.target().is_hsa() {
        reserved(kernel, found);
    }
    if let Some(block) = &kernel.block {
        defaults(kernel, block, found);
    }
}

fn user_sgprs(kernel: &Declared, entry: &EntryRegisters) -> Option<Diagnostic> {
    let (target, field) = (kernel.target(), &fields::USER_SGPR_COUNT);
    let needed: u64 = entry.user_inputs().map(|placed| u64::from(placed.at.count)).sum();
    let (count, most) = (kernel.field(field), u64::from(target.max_user_sgprs()));
    let why = match () {
        () if !kernel.words.holds(target, field) => return None,
        () if count.max(needed) > most => reason!(
            USER_SGPR_LIMITS,
            "The kernel asks for {} user SGPRs, and {} loads at most {}. The inputs will not be where the code expects them.",
            count.max(needed),
            target.processor.name,
            most
        ),
        () if count < needed => reason!(
            USER_SGPR_LIMITS,
            "The enabled inputs take {} user SGPRs, but {} is {}. The system SGPRs will overwrite the last of them.",
            needed,
            field.link(),
            count
        ),
        () => return None,
    };
    let fix = kernel.set(field, needed).filter(|_| needed <= most);
    Some(Diagnostic::error(why).at(kernel.span_of(field)).with_fix(fix))
}

fn replace(node: &Node, key: &'static str, value: u64) -> Option<Fix> {
    Some(Fix::replace(
        text!("Set {} to {}", Operand::code(key), value),
        node.editable()?,
        value.to_string(),
    ))
}

fn two_sizes(
    kernel: &Declared,
    (field, key, rule, effect): &(&Field, &'static str, &Rule, &'static str),
) -> Option<Diagnostic> {
    let node = kernel.metadata.as_ref()?.get(key)?;
    let (described, listed) = (kernel.field(field), node.number()?);
    if described == listed || described == 0 && **field == fields::KERNARG_SIZE {
        return None;
    }
    let why = reason!(
        **rule,
        "The descriptor's {} is {}, and the metadata's {} is {}{}. {}",
        field.link(),
        described,
        Operand::code(*key),
        listed,
        on_line(node.span()),
        *effect
    );
    let fix =
        if described < listed { kernel.set(field, listed) } else { replace(node, key, described) };
    Some(Diagnostic::warning(why).at(kernel.span_of(field)).with_fix(fix))
}

fn wave_size(kernel: &Declared) -> Option<Diagnostic> {
    let (key, size) = (".wavefront_size", u64::from(kernel.target().wave_size()));
    let node = kernel.metadata.as_ref()?.get(key)?;
    let listed = node.number().filter(|listed| *listed != size)?;
    let why = reason!(
        WAVE_SIZE_MISMATCH,
        "The descriptor starts waves of {} work-items, and the metadata's `.wavefront_size` is {}{}. The runtime will count waves and size scratch for the wrong wave size.",
        size,
        listed,
        on_line(node.span())
    );
    Some(
        Diagnostic::warning(why)
            .at(kernel.span_of(&fields::ENABLE_WAVEFRONT_SIZE32))
            .with_fix(replace(node, key, size)),
    )
}

fn scratch_off(kernel: &Declared) -> Option<Diagnostic> {
    let (size, enable) =
        (kernel.field(&fields::PRIVATE_SEGMENT_FIXED_SIZE), &fields::ENABLE_PRIVATE_SEGMENT);
    (size > 0 && kernel.field(enable) == 0).then(|| {
        let why = reason!(SCRATCH_MISMATCH, "The kernel declares {} of scratch, but {} is 0, so a wave is not told where its part is.", Operand::count(size, "byte"), enable.link());
        Diagnostic::warning(why).at(kernel.span_of(&fields::PRIVATE_SEGMENT_FIXED_SIZE)).with_fix(kernel.set(enable, 1))
    })
}

fn accum_offset(kernel: &Declared) -> Option<Diagnostic> {
    let (split, total) = (kernel.accum_offset()?, kernel.encoded_vgprs()?);
    (split > total && kernel.block.is_none()).then(|| {
        let why = reason!(
            REGISTER_ALLOCATION,
            "{} starts the AGPRs at register {}, past the {} that the wave is given.",
            fields::ACCUM_OFFSET.link(),
            split,
            total
        );
        Diagnostic::warning(why).at(kernel.span)
    })
}

/// Without instructions, the metadata's count is the only sign of what the code uses.
fn listed_vgprs(kernel: &Declared) -> Option<Diagnostic> {
    let (listed, encoded) = (kernel.metadata_number(".vgpr_count")?, kernel.encoded_vgprs()?);
    (kernel.body.is_none() && listed > round_up(encoded, kernel.target().vgpr_allocation_granule())).then(|| {
        let why = reason!(REGISTER_ALLOCATION, "The metadata says that the code uses {} VGPRs, and the descriptor gives it {}. A write past them is lost, and a read gives another register's value.", listed, encoded);
        Diagnostic::warning(why).at(kernel.span)
    })
}

fn workgroup_sizes(kernel: &Declared) -> Option<Diagnostic> {
    let metadata = kernel.metadata.as_ref()?;
    let (key, limit) = (".max_flat_workgroup_size", u64::from(Target::MAX_WORKGROUP_SIZE));
    let most = metadata.number(key).filter(|most| *most > 0).unwrap_or(limit);
    match metadata.required_workgroup_size() {
        Some(required) if required > most.min(limit) => {
            let why = reason!(WORKGROUP_FIT, "The kernel requires workgroups of {} work-items, and can be launched with at most {}. The launch will fail.", required, most.min(limit));
            Some(Diagnostic::warning(why).at(metadata.get(".reqd_workgroup_size")?.span()))
        }
        _ => metadata.get(key).filter(|_| most > limit).map(|node| {
            let why = reason!(WORKGROUP_FIT, "The metadata allows workgroups of {} work-items, and no processor takes more than {}. A larger launch will fail.", most, limit);
            Diagnostic::warning(why).at(node.span()).with_fix(replace(node, key, limit))
        }),
    }
}

fn reserved(kernel: &Declared, found: &mut Vec<Diagnostic>) {
    let target = kernel.target();
    let mut warn = |why| found.push(Diagnostic::warning(why).at(kernel.span));
    for (register, word) in kernel.words.iter().filter(|(_, word)| *word != 0) {
        let mut allowed = 0;
        for (field, bit) in Field::of(register, target) {
            allowed |= (field.max(target) as u32) << bit;
            if field.rule() == LAUNCHER_FIELDS && kernel.field(field) != 0 {
                warn(reason!(
                    RESERVED_SET,
                    "{} is {}. The launcher owns this field, and a code object must leave it 0.",
                    field.link(),
                    kernel.field(field)
                ));
            }
        }
        // `amd_kernel_code_t` has more properties than the descriptor kept.
        if word & !allowed != 0
            && !(register == Register::CodeProperties && kernel.header.is_some())
        {
            let bits = Operand::Hex((word & !allowed).into());
            warn(reason!(
                RESERVED_SET,
                "{} has the bits {} set, which are reserved on {}. They must be 0: what they do is not defined.",
                Operand::code(register.name()),
                bits,
                target.processor.name
            ));
        }
    }
    let lds = &fields::GRANULATED_LDS_SIZE;
    if kernel.field(lds) != 0 {
        warn(reason!(
            LDS_SIZE_SET,
            "{} is {}. On AMDHSA it must be 0, since the command processor fills it at dispatch; the workgroup may get the wrong amount of LDS.",
            lds.link(),
            kernel.field(lds)
        ));
    }
    let ids = &fields::ENABLE_VGPR_WORKITEM_ID;
    if kernel.field(ids) == 3 {
        let why = reason!(
            RESERVED_SET,
            "{} is 3, which has no defined meaning. 2 gives all three ids.",
            ids.link()
        );
        found.push(Diagnostic::warning(why).at(kernel.span_of(ids)).with_fix(kernel.set(ids, 2)));
    }
}

fn defaults(kernel: &Declared, block: &Block, found: &mut Vec<Diagnostic>) {
    let mut note = |field, value, why| {
        if block.setting(field).is_none() {
            found.push(Diagnostic::note(why).at(block.opening).with_fix(kernel.set(field, value)));
        }
    };
    if let Some(size @ 1..) = kernel.metadata_number(".kernarg_segment_size") {
        note(
            &fields::KERNARG_SIZE,
            size,
            reason!(
                ASSEMBLER_DEFAULT,
                "Without `.amdhsa_kernarg_size` the descriptor says 0, though the metadata says {}. A launcher that asks HSA for the size may be told 0.",
                size
            ),
        );
    }
    note(
        &fields::FLOAT_DENORM_MODE_32,
        3,
        reason!(
            ASSEMBLER_DEFAULT,
            "Without `.amdhsa_float_denorm_mode_32` the assembler flushes f32 denormals to zero, where compilers keep them."
        ),
    );
}

/// Checks the descriptor against what the instructions take for granted.
pub fn check_code(subject: &Subject<'_>, trace: &Trace<'_>, found: &mut Vec<Diagnostic>) {
    let (kernel, target) = (subject.declared, subject.declared.target());
    let (size, other) = (target.wave_size(), 96 - target.wave_size());
    if let Some(index) =
        trace.first_doing(Action::Lanes(other as u8)).filter(|_| target.has_wave32())
    {
        let why = reason!(
            WAVE_SIZE_MISMATCH,
            "This instruction is written for wave{}, but the descriptor starts waves of {} work-items, so its lane mask has the wrong width.",
            other,
            size
        );
        let fix = kernel.set(&fields::ENABLE_WAVEFRONT_SIZE32, (other == 32).into());
        found.push(subject.at(index, Severity::Warning, why, None).with_fix(fix));
    }
    if let Some((index, why)) = trace.first_doing(Action::Scratch).zip(lacks_scratch(kernel)) {
        found.push(subject.at(index, Severity::Warning, why, None));
    }
}

/// Why an access to scratch goes wrong in this kernel, if it does.
pub fn lacks_scratch(kernel: &Declared) -> Option<Reason> {
    let (size, enable) = (&fields::PRIVATE_SEGMENT_FIXED_SIZE, &fields::ENABLE_PRIVATE_SEGMENT);
    (kernel.field(size) == 0 && !kernel.has_dynamic_stack()).then(|| {
        let also = if kernel.field(enable) == 0 { text!(" and {} is 0", enable.link()) } else { text!("") };
        reason!(SCRATCH_MISMATCH, "This accesses scratch, but the kernel has no private segment: {} is 0{}. The access faults or lands in another wave's memory. Declare its size.", size.link(), also)
    })
}
