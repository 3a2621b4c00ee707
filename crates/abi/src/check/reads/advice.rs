//! Says where the value really is that an instruction looks for in the wrong register.

use super::{Reads, Step};
use crate::check::code::{Access, Action, Role};
use crate::entry::{Location, Placed, Source, fixed_location};
use crate::report::RegisterFile;
use crate::{Fix, Operand, Text, fields, text};

type Advice = (Text, Option<Fix>);

impl Reads<'_> {
    pub(super) fn what_the_launch_sets(&self, file: RegisterFile) -> Text {
        let inputs = self
            .subject
            .entry
            .placed
            .iter()
            .filter(|placed| placed.at.file == file && placed.source != Source::Padding);
        let mut named: Vec<Text> =
            inputs.map(|placed| text!("{} ({})", placed.link(), placed.name.clone())).collect();
        match named.len() {
            0 => text!("Write it first."),
            1..=6 => text!("The launch sets only {}.", Operand::list(named)),
            _ => text!("The last that the launch sets is {}.", named.pop().unwrap_or_default()),
        }
    }

    /// The input that the code most likely expects in an unset register, and how to get it.
    pub(super) fn where_it_is(&self, step: Step<'_>, access: &Access) -> Option<Advice> {
        let (target, entry) = (self.subject.declared.target(), self.subject.entry);
        let (file, first) = (access.registers.file, u32::from(access.registers.first));
        let workgroup_ids = Source::WORKGROUP_IDS;
        let past_inputs =
            first.checked_sub(entry.next_sgpr().best() as u32).map(|past| past as usize);
        let source = match (file, past_inputs) {
            (RegisterFile::Sgpr, _)
                if access.role == Role::Address && first < target.max_user_sgprs() =>
            {
                return matches!(step.instruction.action, Action::ScalarLoad(_))
                    .then(|| self.kernarg_advice(step, access));
            }
            // A larger `USER_SGPR_COUNT` moves the ids up from where the code expects them.
            (RegisterFile::Sgpr, None) if !self.subject.body.generated => {
                let past = first.checked_sub(entry.find(Source::Padding)?.at.first)?;
                *workgroup_ids.get(past as usize)?
            }
            (RegisterFile::Sgpr, Some(0)) if self.sets_up_scratch(step) => {
                Source::ScratchWaveOffset
            }
            (RegisterFile::Sgpr, Some(past)) if target.has_workgroup_ids_in_ttmps() => {
                *workgroup_ids.get(past)?
            }
            (RegisterFile::Sgpr, Some(past)) => {
                workgroup_ids.into_iter().filter(|id| entry.find(*id).is_none()).nth(past)?
            }
            (RegisterFile::Ttmp, _) if first == 9 => Source::WorkgroupIdX,
            (RegisterFile::Ttmp, _) if first == 7 => Source::WorkgroupIdY,
            (RegisterFile::Vgpr, _) => *Source::WORKITEM_IDS.get(first as usize)?,
            _ => return None,
        };
        // A compiler knows where its target puts an input, so there only a dropped enable is likely.
        let elsewhere =
            fixed_location(target, source).is_some_and(|at| (at.file, at.first) != (file, first));
        if access.registers.count > 1 || self.subject.body.generated && elsewhere {
            return None;
        }
        Some(match (entry.find(source), fixed_location(target, source)) {
            (Some(placed), _) => self.point_to(step, access, placed),
            (None, Some(at)) if elsewhere => {
                let (enable, fix) = self.enable(source);
                (
                    text!(
                        "On {}, {} comes in {}. {}",
                        target.processor.name,
                        source.name(),
                        place_of(at),
                        enable
                    ),
                    fix,
                )
            }
            (None, _) => self.enable(source),
        })
    }

    /// Whether the instruction works on an input to which a prologue adds the wave's scratch offset.
    pub(super) fn sets_up_scratch(&self, step: Step<'_>) -> bool {
        let accesses = self.subject.body.code.accesses(step.instruction).iter();
        let mut inputs = accesses
            .filter(|access| access.role.reads() && access.registers.count == 1)
            .filter_map(|access| self.input_in(step, access.registers));
        inputs.any(|placed| {
            matches!(placed.source, Source::ScratchDescriptor | Source::FlatScratchInit)
        })
    }

    fn point_to(&self, step: Step<'_>, access: &Access, placed: &Placed) -> Advice {
        let intact = placed.at.bits.is_none()
            && !step.state.written.has(placed.at.file, placed.at.first as usize);
        let operand = step.instruction.operand_span(access).filter(|_| intact);
        let spelt = placed.at.spelt();
        let fix = operand
            .map(|span| Fix::replace(text!("Read {}", Operand::code(spelt.clone())), span, spelt));
        (text!("The {} is in {}.", placed.name.clone(), place_of(placed.at)), fix)
    }

    pub(super) fn enable(&self, source: Source) -> Advice {
        let dimension = Source::WORKITEM_IDS.iter().position(|id| *id == source);
        let field = source.field().unwrap_or(&fields::ENABLE_VGPR_WORKITEM_ID);
        let value = dimension.unwrap_or(1) as u64;
        (
            text!("The {} is not passed unless {} is {}.", source.name(), field.link(), value),
            self.subject.declared.set(field, value),
        )
    }

    pub(super) fn kernarg_advice(&self, step: Step<'_>, access: &Access) -> Advice {
        match self.subject.entry.find(Source::KernargPointer) {
            Some(placed) => self.point_to(step, access, placed),
            None => self.enable(Source::KernargPointer),
        }
    }
}

fn place_of(at: Location) -> Text {
    let register = Operand::code(at.spelt());
    match at.bits {
        Some((bit, width)) => text!("bits {} to {} of {}", bit, bit + width - 1, register),
        None => text!("{}", register),
    }
}
