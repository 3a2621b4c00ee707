//! Checks what each instruction reads against what the launch and the code have put there.

mod advice;

use super::code::{Access, Action, Flow, Instruction, Registers, Role};
use super::registers::RegisterSet;
use super::state::{Held, State};
use super::trace::Trace;
use super::{KERNARG_BOUNDS, Subject, UNREAD_INPUT, UNSET_REGISTER, WRONG_POINTER};
use crate::entry::{Placed, Source};
use crate::report::{InputClass, RegisterFile};
use crate::{Diagnostic, Fix, Operand, Reason, Severity, Text, fields, reason, text};

/// One mistake tends to repeat, so only its first few instances are told.
const MOST_TOLD: usize = 8;
const DISPATCH_PACKET_BYTES: i64 = 64;

pub fn check(subject: &Subject<'_>, trace: &Trace<'_>, found: &mut Vec<Diagnostic>) {
    let mut reads = Reads {
        subject,
        kernarg_size: subject.declared.kernarg_size(),
        told: RegisterSet::default(),
        inputs_read: RegisterSet::default(),
        stand_in: None,
        found: Vec::new(),
    };
    trace.replay(|index, instruction, accesses, state| {
        reads.visit(Step { index, instruction, state }, accesses)
    });
    if trace.sees_every_read() {
        reads.unread_inputs();
    }
    found.append(&mut reads.found);
}

type Problem = (Reason, Option<Fix>);

#[derive(Clone, Copy)]
struct Step<'a> {
    index: usize,
    instruction: &'a Instruction,
    state: &'a State,
}

struct Reads<'a> {
    subject: &'a Subject<'a>,
    kernarg_size: Option<u64>,
    told: RegisterSet,
    inputs_read: RegisterSet,
    /// The warning for a load that looks meant for the arguments, if their pointer goes unread.
    stand_in: Option<Diagnostic>,
    found: Vec<Diagnostic>,
}

impl Reads<'_> {
    #[inline(always)]
    fn visit(&mut self, step: Step<'_>, accesses: &[Access]) {
        for access in accesses.iter().filter(|access| access.role.may_read()) {
            let Registers { file, .. } = access.registers;
            self.inputs_read.insert_from(&step.state.fresh, access.registers);
            // Most reads are of something that the code has worked out, and need no closer look.
            let is_plain = step.state.written.has(file, access.registers.first.into())
                && (file != RegisterFile::Sgpr
                    || access.registers.count == 1
                        && step.state.held(access.registers, 0) == Held::Unknown);
            if access.role.reads() && !is_plain && self.found.len() < MOST_TOLD {
                let problem = (self.unset(step, access))
                    .or_else(|| self.not_a_pointer(step, access))
                    .or_else(|| self.holds_no_argument(step, access))
                    .or_else(|| self.absent_scratch(step, access));
                self.tell(step, access, problem);
            }
        }
        if let [result, source, ..] = accesses
            && matches!(step.instruction.action, Action::ScalarLoad(_) | Action::TakeId(_))
            && self.found.len() < MOST_TOLD
        {
            let problem =
                self.load(step, result, source, accesses).or_else(|| self.absent_id(step, source));
            self.tell(step, source, problem);
        }
    }

    fn tell(&mut self, step: Step<'_>, access: &Access, problem: Option<Problem>) {
        let Registers { file, first, .. } = access.registers;
        if let Some(problem) = problem.filter(|_| !self.told.has(file, first.into())) {
            self.told.insert(access.registers);
            self.found.push(self.warning(step, access, problem));
        }
    }

    fn warning(&self, step: Step<'_>, access: &Access, (why, fix): Problem) -> Diagnostic {
        self.subject
            .at(step.index, Severity::Warning, why, step.instruction.operand_span(access))
            .with_fix(fix)
    }

    fn unset(&self, step: Step<'_>, access: &Access) -> Option<Problem> {
        let Registers { file, .. } = access.registers;
        let is_unset = |number: &usize| {
            !step.state.written.has(file, *number) && !step.state.fresh.has(file, *number)
        };
        let first = access.registers.numbers().find(is_unset)?;
        // Much of a wide operand can be padding, but not of an address.
        if access.role != Role::Address
            && !access.registers.numbers().all(|number| is_unset(&number))
        {
            return None;
        }
        // LLVM sets up flat scratch in kernels that have none, from an offset that is then not passed.
        if self.sets_up_scratch(step)
            && super::descriptor::lacks_scratch(self.subject.declared).is_some()
        {
            return None;
        }
        let (advice, fix) = match self.where_it_is(step, access) {
            Some(known) => known,
            None if file == RegisterFile::Ttmp || self.subject.body.generated => return None,
            None if self.is_discarded(step) => return None,
            None => (self.what_the_launch_sets(file), None),
        };
        let unset = match access.registers.numbers().all(|number| is_unset(&number)) {
            true => text!("it"),
            false => text!(
                "{}",
                Operand::code(Registers { file, first: first as u16, count: 1 }.spelt())
            ),
        };
        let read = Operand::code(access.registers.spelt());
        let effect = if access.role == Role::Address {
            "so the access goes to a stray address"
        } else {
            "so it holds what an earlier wave left"
        };
        Some((
            reason!(
                UNSET_REGISTER,
                "{} is read, but neither the launch nor any path here sets {}, {}. {}",
                read,
                unset,
                effect,
                advice
            ),
            fix,
        ))
    }

    /// Whether an instruction's one result is overwritten further on before anything reads it.
    fn is_discarded(&self, step: Step<'_>) -> bool {
        const LOOK_AHEAD: usize = 64;
        let code = &self.subject.body.code;
        let mut results =
            code.accesses(step.instruction).iter().filter(|access| access.role.may_write());
        let (Some(&Access { registers: result, .. }), None) = (results.next(), results.next())
        else {
            return false;
        };
        let overlaps = |access: &&Access| {
            access.registers.file == result.file
                && access.registers.first < result.end() as u16
                && result.first < access.registers.end() as u16
        };
        let following =
            code.instructions[step.index + 1..self.subject.body.range.end].iter().take(LOOK_AHEAD);
        let mut uses =
            following.take_while(|next| next.flow == Flow::Next).map(|next| code.accesses(next));
        let next_use = uses.find(|accesses| accesses.iter().any(|access| overlaps(&access)));
        next_use.is_some_and(|accesses| {
            accesses
                .iter()
                .filter(overlaps)
                .all(|access| (access.role, access.registers) == (Role::Write, result))
        })
    }

    /// The input that the SGPR still holds, or a copy of.
    fn input_in(&self, step: Step<'_>, registers: Registers) -> Option<&Placed> {
        let Held::Launched(sgpr, _) = step.state.held(registers, 0) else { return None };
        let holds = |placed: &&Placed| {
            placed.at.file == RegisterFile::Sgpr
                && (placed.at.first..placed.at.end()).contains(&sgpr.into())
        };
        self.subject.entry.placed.iter().find(holds)
    }

    fn not_a_pointer(&self, step: Step<'_>, access: &Access) -> Option<Problem> {
        let loads = access.role == Role::Address
            && matches!(step.instruction.action, Action::ScalarLoad(_));
        let input = self.input_in(step, access.registers).filter(|_| loads)?;
        let no_pointer = input.source.class() == InputClass::System
            || matches!(
                input.source,
                Source::ScratchDescriptor | Source::DispatchId | Source::ScratchSize
            );
        no_pointer.then(|| {
            let (advice, fix) = self.kernarg_advice(step, access);
            let read = Operand::code(access.registers.spelt());
            (reason!(WRONG_POINTER, "{} is used as an address, but it holds the {}, so the load reads the wrong memory or faults. {}", read, input.name.clone(), advice), fix)
        })
    }

    /// A buffer access through the scratch descriptor, whose last word no prologue changes.
    fn absent_scratch(&self, step: Step<'_>, access: &Access) -> Option<Problem> {
        let Registers { count: 4, first, .. } = access.registers else { return None };
        let input = self.input_in(step, Registers { first: first + 3, ..access.registers })?;
        let why = || super::descriptor::lacks_scratch(self.subject.declared);
        Some(((input.source == Source::ScratchDescriptor).then(why)??, None))
    }

    fn holds_no_argument(&self, step: Step<'_>, access: &Access) -> Option<Problem> {
        let (Held::Argument(offset), Some(size)) =
            (step.state.held(access.registers, 0), self.kernarg_size)
        else {
            return None;
        };
        // A copy is no use of the value, and is followed anyway.
        (u64::from(offset) >= size && step.instruction.action != Action::Add(0)).then(|| {
            let (read, offset) = (Operand::code(access.registers.spelt()), Operand::Hex(offset.into()));
            (reason!(KERNARG_BOUNDS, "{} was loaded from offset {}, past the {} of the kernarg segment, so it holds stale data. List the argument and raise the segment's size.", read, offset, Operand::count(size, "byte")), None)
        })
    }

    fn load(
        &mut self,
        step: Step<'_>,
        result: &Access,
        base: &Access,
        accesses: &[Access],
    ) -> Option<Problem> {
        let Action::ScalarLoad(Some(offset)) = step.instruction.action else { return None };
        if let Some(offset) =
            step.state.kernarg_offset(self.subject.entry, step.instruction.action, accesses)
        {
            let size = self
                .kernarg_size
                .filter(|size| u64::try_from(offset).ok().is_none_or(|offset| offset >= *size))?;
            self.told.insert(result.registers);
            let offset =
                if offset < 0 { offset.to_string().into() } else { Operand::Hex(offset as u64) };
            return Some((
                reason!(
                    KERNARG_BOUNDS,
                    "This loads from offset {} of a kernarg segment of {}, so it gets stale data or faults. Correct the offset, or list the argument and raise the segment's size.",
                    offset,
                    Operand::count(size, "byte")
                ),
                None,
            ));
        }
        let (input, (_, plus)) =
            (self.input_in(step, base.registers)?, step.state.pointer(base.registers)?);
        let offset = i64::from(offset) + i64::from(plus);
        let is_pointer_argument =
            |argument: &crate::declared::Listed| argument.offset == 0 && argument.size == 8;
        let past_packet =
            input.source == Source::DispatchPointer && offset >= DISPATCH_PACKET_BYTES;
        let like_argument = matches!(input.source, Source::DispatchPointer | Source::QueuePointer)
            && offset == 0
            && result.registers.count >= 2
            && self.subject.declared.args().iter().any(is_pointer_argument);
        let problem = |doubt: &'static str| {
            let ((advice, fix), read) =
                (self.kernarg_advice(step, base), Operand::code(base.registers.spelt()));
            (
                reason!(
                    WRONG_POINTER,
                    "{} holds the {}, {}, so this does not load an argument. {}",
                    read,
                    input.name.clone(),
                    doubt,
                    advice
                ),
                fix,
            )
        };
        if past_packet {
            return Some(problem("and the packet ends at byte 64"));
        } else if like_argument && self.stand_in.is_none() {
            self.stand_in =
                Some(self.warning(step, base, problem("and nothing reads the arguments")));
        }
        None
    }

    fn absent_id(&self, step: Step<'_>, source: &Access) -> Option<Problem> {
        let (Action::TakeId(bit), target) =
            (step.instruction.action, self.subject.declared.target())
        else {
            return None;
        };
        let untouched = source.registers
            == Registers { file: RegisterFile::Vgpr, first: 0, count: 1 }
            && !step.state.written.has(RegisterFile::Vgpr, 0);
        let id = *Source::WORKITEM_IDS.get(usize::from(bit) / 10).filter(|_| untouched)?;
        let (advice, fix) = match self.subject.entry.find(id) {
            Some(_) if target.has_packed_workitem_ids() => return None,
            Some(placed) => (
                text!(
                    "{} does not pack the ids: the {} is in {}.",
                    target.processor.name,
                    id.name(),
                    placed.link()
                ),
                None,
            ),
            None => self.enable(id),
        };
        Some((
            reason!(
                UNSET_REGISTER,
                "This takes bits {} to {} of `v0`, which the launch does not set. {}",
                u32::from(bit),
                u32::from(bit) + 9,
                advice
            ),
            fix,
        ))
    }

    fn unread_inputs(&mut self) {
        let is_unread = |placed: &&Placed| {
            (placed.at.first..placed.at.end())
                .all(|number| !self.inputs_read.has(placed.at.file, number as usize))
        };
        if self.subject.entry.find(Source::KernargPointer).is_none_or(|placed| is_unread(&placed)) {
            self.found.extend(self.stand_in.take());
        }
        // Compilers always ask for these, and scratch needs them whether or not the code names them.
        let is_optional = |placed: &&Placed| {
            !matches!(
                placed.source,
                Source::WorkItemIdX
                    | Source::WorkgroupIdX
                    | Source::Padding
                    | Source::Preloaded
                    | Source::ScratchDescriptor
                    | Source::ScratchWaveOffset
            )
        };
        let unread = self.subject.entry.placed.iter().filter(is_optional).filter(is_unread);
        let unread: Vec<Text> = unread
            .map(|placed| text!("the {} in {}", placed.name.clone(), placed.link()))
            .collect();
        if !unread.is_empty() {
            let why = reason!(
                UNREAD_INPUT,
                "The code never reads {}. Turning an input off frees its registers, and moves those after it.",
                Operand::list(unread)
            );
            self.found.push(
                Diagnostic::note(why).at(self.subject.declared.span_of(&fields::USER_SGPR_COUNT)),
            );
        }
    }
}
