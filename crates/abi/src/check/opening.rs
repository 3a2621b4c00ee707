//! Labels a kernel's own first instructions with the inputs and arguments that they read.

use smol_str::format_smolstr;

use super::Subject;
use super::code::{Access, Body};
use super::state::{Held, State};
use crate::declared::{Declared, Listed};
use crate::entry::{EntryRegisters, KERNARG_POINTER, Placed, Source, USER_SGPRS};
use crate::report::PrologueLine;
use crate::{Certainty, Operand, Reason, Str, Text, reason, text};

pub fn opening(declared: &Declared, entry: &EntryRegisters, body: &Body) -> Vec<PrologueLine> {
    let (subject, code) = (&Subject { declared, entry, body }, &body.code);
    let mut state = State::at_launch(entry, true);
    let line = |(index, text): (usize, &Str)| {
        let instruction = &code.instructions[index];
        let accesses = code.accesses(instruction);
        let (comment, Reason { rule, why }) =
            match state.kernarg_offset(entry, instruction.action, accesses) {
                Some(offset @ 0..) => {
                    arguments(subject, offset as u64, 4 * u64::from(accesses[0].registers.count))
                }
                _ => inputs(subject, &state, accesses),
            };
        state.run(entry, instruction, accesses);
        let why = why.then(text!("It is on {}.", instruction.span));
        PrologueLine { text: text.clone(), comment, certainty: Certainty::Exact, rule, why }
    };
    code.opening(subject.body.range.clone()).zip(&subject.body.opening).map(line).collect()
}

fn arguments(subject: &Subject<'_>, offset: u64, bytes: u64) -> (Str, Reason) {
    let loaded: Vec<_> = subject
        .declared
        .args()
        .iter()
        .filter(|argument| argument.offset < offset + bytes && offset < argument.end())
        .collect();
    let labels: Vec<&str> = loaded.iter().map(|argument| argument.label().as_str()).collect();
    let (comment, holding) = match labels.as_slice() {
        [] => (format_smolstr!("{offset:#x}: no listed argument"), "no listed argument".into()),
        _ => (
            format_smolstr!("{offset:#x}: {}", labels.join(", ")),
            Operand::list(loaded.iter().map(|argument| argument.link())),
        ),
    };
    (
        comment,
        reason!(
            KERNARG_POINTER,
            "This loads {} from offset {} of the kernarg segment: {}.",
            Operand::count(bytes, "byte"),
            Operand::Hex(offset),
            holding
        ),
    )
}

fn inputs(subject: &Subject<'_>, state: &State, accesses: &[Access]) -> (Str, Reason) {
    let is_read = |placed: &&Placed| {
        let reads = accesses
            .iter()
            .filter(|access| access.role.may_read() && access.registers.file == placed.at.file);
        let mut numbers = reads.flat_map(|access| access.registers.numbers());
        placed.source != Source::Padding
            && numbers.any(|number| {
                (placed.at.first..placed.at.end()).contains(&(number as u32))
                    && !state.written.has(placed.at.file, number)
            })
    };
    let read: Vec<&Placed> = subject.entry.placed.iter().filter(is_read).collect();
    let mut names: Vec<String> =
        read.iter().map(|placed| format!("{}: {}", placed.at.spelt(), placed.name)).collect();
    let mut named: Vec<Text> = read
        .iter()
        .map(|placed| text!("the {} from {}", placed.name.clone(), placed.link()))
        .collect();
    for Access { registers, .. } in accesses.iter().filter(|access| access.role.may_read()) {
        let Held::Argument(offset) = state.held(*registers, 0) else { continue };
        let holds = |argument: &&Listed| (argument.offset..argument.end()).contains(&offset.into());
        if let Some(argument) = subject.declared.args().iter().find(holds) {
            names.push(format!("{}: {}", registers.spelt(), argument.label()));
            named.push(text!(
                "the argument {} from {}",
                argument.link(),
                Operand::code(registers.spelt())
            ));
        }
    }
    let rule = read.first().map_or(KERNARG_POINTER, |first| first.source.rule());
    match named.is_empty() {
        true => (Str::default(), reason!(USER_SGPRS, "This reads no input directly.")),
        false => (names.join(", ").into(), reason!(rule, "This reads {}.", Operand::list(named))),
    }
}
