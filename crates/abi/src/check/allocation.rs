//! Checks the registers that the code names against those that the wave is given.

use super::code::{Access, Action, Instruction, Role};
use super::trace::Trace;
use super::{REGISTER_ALLOCATION, Subject};
use crate::declared::{Block, Declared};
use crate::estimate::round_up;
use crate::report::RegisterFile::{self, Agpr, Sgpr, Vgpr};
use crate::{Diagnostic, Fix, Operand, Severity, Text, fields, reason, text};

/// How many registers of one file a kernel has, by three measures that rise in this order.
struct Room {
    /// What the source declares.
    declared: u64,
    /// What the descriptor's rounded count promises.
    promised: u64,
    /// What the hardware hands out.
    given: u64,
    why: Text,
}

/// The access that names a file's highest register.
#[derive(Clone, Copy)]
struct Highest<'a> {
    index: usize,
    access: &'a Access,
}

pub fn check(subject: &Subject<'_>, trace: &Trace<'_>, found: &mut Vec<Diagnostic>) {
    // For each file: among instructions that known edges lead to, and among all that can run.
    let mut highest: [[Option<Highest<'_>>; 2]; 3] = Default::default();
    let mut ends = [[0; 2]; 3];
    trace.possible().for_each(|(index, instruction, reached)| {
        for access in subject.body.code.accesses(instruction) {
            let (file, end) = (access.registers.file as usize, access.registers.end());
            // The first of the two is never the higher.
            let first = usize::from(!reached);
            if ends.get(file).is_none_or(|ends| end <= ends[first])
                || access.role == Role::Perhaps
                || instruction.action == Action::Padding
            {
                continue;
            }
            for slot in first..2 {
                if ends[file][slot] < end {
                    (ends[file][slot], highest[file][slot]) =
                        (end, Some(Highest { index, access }));
                }
            }
        }
    });
    let end = |highest: Option<Highest<'_>>| {
        highest.map_or(0, |highest| u64::from(highest.access.registers.end()))
    };
    let needed = highest.map(|[_, possible]| end(possible));
    let split = subject.declared.accum_offset();
    for file in [Sgpr, Vgpr, Agpr] {
        let ([reached, possible], Some(room)) =
            (highest[file as usize], room(subject.declared, file))
        else {
            continue;
        };
        let (severity, culprit, effect) = match () {
            () if end(reached) > room.given => (
                Severity::Error,
                reached,
                "A write there is lost, and a read gives another register's value.",
            ),
            () if end(possible) > room.given => (
                Severity::Warning,
                possible,
                "If a computed jump leads here, a write is lost and a read gives another register's value.",
            ),
            () if file == Vgpr && split.is_some_and(|split| end(possible) > split) => {
                let is_product = |(_, instruction, _): (usize, &Instruction, bool)| {
                    let sums = subject
                        .body
                        .code
                        .accesses(instruction)
                        .first()
                        .map(|access| access.registers);
                    instruction.action == Action::Matrix
                        && sums.is_some_and(|sums| Some(sums.first.into()) == split)
                };
                match needed[Agpr as usize] == 0 && trace.possible().any(is_product) {
                    true => (
                        Severity::Note,
                        possible,
                        "The code names no AGPR and keeps its matrix sums there, so this looks meant.",
                    ),
                    false => (
                        Severity::Warning,
                        possible,
                        "It is the same register as an AGPR, so a write to either changes both.",
                    ),
                }
            }
            () if end(possible) > room.promised.max(room.declared) => (
                Severity::Warning,
                possible,
                "It works only while the hardware rounds the count up and nothing reserved lies there.",
            ),
            () if end(possible) > room.declared => {
                (Severity::Note, possible, "It fits only because the count is rounded up.")
            }
            () => continue,
        };
        let Some(Highest { index, access }) = culprit else { continue };
        let why = reason!(
            REGISTER_ALLOCATION,
            "The code uses {}, but {}. {}",
            Operand::code(access.registers.spelt()),
            room.why,
            effect
        );
        let operand = subject.body.code.instructions[index].operand_span(access);
        found.push(subject.at(index, severity, why, operand).with_fix(make_room(
            subject.declared,
            file,
            needed,
        )));
    }
}

fn room(kernel: &Declared, file: RegisterFile) -> Option<Room> {
    let target = kernel.target();
    let directive = |name| Some(kernel.block.as_ref()?.get(name)?.value.best());
    let counted =
        |declared: u64, noun| text!("the kernel declares {}", Operand::count(declared, noun));
    if file == Sgpr {
        let encoded = kernel.encoded_sgprs()?;
        let promised =
            encoded.saturating_sub(kernel.block.as_ref().map_or(0, |block| block.reserved_sgprs));
        let declared = directive(Block::NEXT_FREE_SGPR).unwrap_or(promised);
        let given = round_up(encoded, target.sgpr_allocation_granule());
        return Some(Room { declared, promised, given, why: counted(declared, "SGPR") });
    }
    let grows = [&fields::ENABLE_DYNAMIC_VGPR, &fields::ENABLE_DYNAMIC_VGPR_IN_RSRC3]
        .iter()
        .any(|field| kernel.field(field) != 0);
    let encoded = kernel.encoded_vgprs().filter(|_| !grows)?;
    let totals = [
        directive(Block::NEXT_FREE_VGPR).unwrap_or(encoded),
        encoded,
        round_up(encoded, target.vgpr_allocation_granule()),
    ];
    let shared = 8 * kernel.field(&fields::SHARED_VGPR_COUNT);
    let ([declared, promised, given], why) = match (file, kernel.accum_offset()) {
        (Agpr, Some(split)) => {
            let why = text!(
                "the kernel declares {} registers and its AGPRs start at {} ({}), which leaves {}",
                totals[0],
                split,
                fields::ACCUM_OFFSET.link(),
                Operand::count(totals[0].saturating_sub(split), "AGPR")
            );
            (totals.map(|total| total.saturating_sub(split)), why)
        }
        (_, Some(split)) if split < totals[2] => {
            let why = match split <= totals[0] {
                true => text!(
                    "the VGPRs end at {}, where {} (`accum_offset`) starts the AGPRs",
                    split,
                    fields::ACCUM_OFFSET.link()
                ),
                false => counted(totals[0], "VGPR"),
            };
            ([totals[0].min(split), totals[1].min(split), totals[2]], why)
        }
        _ => (
            totals.map(|total| total + shared),
            counted(totals[0], if file == Agpr { "AGPR" } else { "VGPR" }),
        ),
    };
    Some(Room { declared, promised, given, why })
}

/// The edit that declares enough registers, given how many of each file the code needs.
fn make_room(
    kernel: &Declared,
    file: RegisterFile,
    [sgprs, vgprs, agprs]: [u64; 3],
) -> Option<Fix> {
    let block = kernel.block.as_ref()?;
    let Some(split) = kernel.accum_offset().filter(|_| file != Sgpr) else {
        return match file {
            Sgpr => block.set(Block::NEXT_FREE_SGPR, sgprs),
            _ => block.set(Block::NEXT_FREE_VGPR, vgprs.max(agprs)),
        };
    };
    let (declared, new_split) =
        (block.get(Block::NEXT_FREE_VGPR)?.value.best(), split.max(round_up(vgprs, 4)));
    let total = if agprs == 0 { vgprs } else { new_split + agprs };
    let changes =
        [(Block::NEXT_FREE_VGPR, declared, total), (Block::ACCUM_OFFSET, split, new_split)];
    let fixes = changes
        .into_iter()
        .filter(|(_, old, new)| new > old)
        .map(|(name, _, new)| block.set(name, new));
    fixes.collect::<Option<Vec<Fix>>>()?.into_iter().reduce(|first, second| Fix {
        title: text!("Declare {} registers, with the AGPRs from {}", total, new_split),
        edits: [first.edits, second.edits].concat(),
    })
}
