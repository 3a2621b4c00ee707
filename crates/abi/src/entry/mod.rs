//! The registers that are filled when a wave starts, and the order in which they are packed.

mod source;

use smol_str::format_smolstr;
pub use source::*;

use crate::fields::{self, Field, Words};
use crate::item::ItemKind;
use crate::report::{Argument, Input, InputClass, RegisterFile};
use crate::target::Target;
use crate::{Estimate, Explained, Operand, Reason, Rule, Str, Text, reason, text};

/// A run of registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    pub file: RegisterFile,
    pub first: u32,
    pub count: u32,
    /// The lowest bit and the width, where the value shares its register.
    pub bits: Option<(u32, u32)>,
}

impl Location {
    pub const fn new(file: RegisterFile, first: u32, count: u32) -> Self {
        Self { file, first, count, bits: None }
    }

    pub const fn sgprs(first: u32, count: u32) -> Self {
        Self::new(RegisterFile::Sgpr, first, count)
    }

    pub fn end(self) -> u32 {
        self.first + self.count
    }

    /// As the assembler spells it.
    pub fn spelt(self) -> Str {
        let prefix = ["s", "v", "a", "ttmp", "flat_scratch"][self.file as usize];
        let [mut first, mut last] = [itoa::Buffer::new(); 2];
        match self.count {
            _ if self.file == RegisterFile::Special => Str::new_static(prefix),
            1 => Str::from_iter([prefix, first.format(self.first)]),
            _ => Str::from_iter([
                prefix,
                "[",
                first.format(self.first),
                ":",
                last.format(self.end() - 1),
                "]",
            ]),
        }
    }
}

/// An input in its registers.
#[derive(Clone, Debug, PartialEq)]
pub struct Placed {
    pub source: Source,
    pub name: Str,
    pub at: Location,
    /// 1, in doubt if the input might be absent or elsewhere.
    pub present: Estimate,
    /// Why it is there at all. Its place is explained when it is read.
    pub reason: Reason,
}

/// The registers at entry. Inputs are added in the order of [`Source`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct EntryRegisters {
    pub placed: Vec<Placed>,
    next_sgpr: Estimate,
}

impl EntryRegisters {
    /// The next free SGPR. It is in doubt when an input before it is.
    pub fn next_sgpr(&self) -> Estimate {
        self.next_sgpr
    }

    /// The inputs that take user SGPRs, without any padding.
    pub fn user_inputs(&self) -> impl Iterator<Item = &Placed> {
        self.placed.iter().filter(|placed| {
            matches!(placed.source.class(), InputClass::User | InputClass::Argument)
        })
    }

    pub fn find(&self, source: Source) -> Option<&Placed> {
        self.placed.iter().find(|placed| placed.source == source)
    }

    /// Adds an input where the hardware puts it, if it is likely to be enabled.
    pub fn add(&mut self, target: &Target, source: Source, enabled: Explained) {
        match fixed_location(target, source) {
            Some(at) if enabled.value.likely() => {
                self.add_at(source, Str::new_static(source.name()), at, enabled)
            }
            Some(_) => {}
            None => self.add_sgprs(source, Str::new_static(source.name()), source.size(), enabled),
        }
    }

    /// Adds an input in the next `count` SGPRs.
    pub fn add_sgprs(&mut self, source: Source, name: Str, count: u32, enabled: Explained) {
        let first = self.next_sgpr;
        self.next_sgpr = first + enabled.value.select(u64::from(count), 0);
        if enabled.value.likely() && count > 0 {
            let value = if first.is_exact() {
                enabled.value
            } else {
                enabled.value.or_else(0, first.doubts())
            };
            self.add_at(
                source,
                name,
                Location::sgprs(first.best() as u32, count),
                Explained { value, ..enabled },
            );
        }
    }

    pub fn add_at(
        &mut self,
        source: Source,
        name: Str,
        at: Location,
        Explained { value, reason }: Explained,
    ) {
        let name = if at.file == RegisterFile::Special {
            Str::new_static("wave's scratch address")
        } else {
            name
        };
        self.placed.push(Placed { source, name, at, present: value.flag(), reason });
    }

    /// Allows for the next free SGPR being anywhere in the range of `next`.
    pub fn doubt_next(&mut self, next: Estimate) {
        self.next_sgpr = self.next_sgpr.or_else(next, next.doubts());
    }

    /// Fills the SGPRs up to `count` with nothing, and makes that the next one.
    pub fn pad_to(&mut self, count: Estimate, reason: Reason) {
        let missing = count.best().saturating_sub(self.next_sgpr.best()) as u32;
        let present = if count.is_exact() {
            Estimate::exact(1)
        } else {
            Estimate::maybe(true, count.doubts())
        };
        self.add_sgprs(
            Source::Padding,
            Str::new_static(Source::Padding.name()),
            missing,
            reason.gives(present),
        );
        self.next_sgpr = count;
    }

    /// Adds the dwords `dwords` of the kernarg segment, named after the arguments that lie in them.
    pub fn add_preloaded(
        &mut self,
        dwords: std::ops::Range<u64>,
        args: &[Argument],
        cause: &Explained,
    ) {
        let present = if cause.value.is_exact() {
            1.into()
        } else {
            Estimate::maybe(true, cause.value.doubts())
        };
        let mut next = dwords.start;
        while next < dwords.end {
            let touches = |argument: &&Argument| {
                argument.offset / 4 <= next
                    && 4 * next < argument.offset.saturating_add(argument.size)
            };
            let held: Vec<&Argument> = args.iter().filter(touches).collect();
            let end = match held.last() {
                Some(last) => last.offset.saturating_add(last.size).div_ceil(4),
                None => args
                    .iter()
                    .map(|argument| argument.offset / 4)
                    .filter(|start| *start > next)
                    .min()
                    .unwrap_or(dwords.end),
            };
            let end = end.min(dwords.end);
            let labels: Vec<&str> = held.iter().map(|argument| argument.label().as_str()).collect();
            let name = match labels.as_slice() {
                [] => format_smolstr!("kernarg bytes {} to {}", 4 * next, 4 * end - 1),
                _ => format_smolstr!("{} (preloaded from {:#x})", labels.join(", "), 4 * next),
            };
            let links = held.iter().map(|argument| {
                Operand::code(argument.label().clone())
                    .link(ItemKind::Argument.numbered(argument.offset))
            });
            let holds =
                if held.is_empty() { "no listed argument".into() } else { Operand::list(links) };
            let copy = text!(
                "It is a copy of kernarg bytes {} to {}, which hold {}.",
                4 * next,
                4 * end - 1,
                holds
            );
            self.add_sgprs(
                Source::Preloaded,
                name,
                (end - next) as u32,
                cause.reason.clone().then(copy).gives(present),
            );
            next = end;
        }
    }

    /// What the words of a descriptor, or of a compute stage, enable.
    pub fn from_words(target: &Target, words: &Words, args: &[Argument]) -> Self {
        let stated = |field: &'static Field, rule: Rule| match words.explanation(field) {
            Some(Explained { value, reason }) => Reason { rule, ..reason.clone() }.gives(*value),
            None => {
                let value = words.get(target, field);
                reason!(rule, "{} is {}.", field.link(), value).gives(value)
            }
        };
        let mut entry = Self::default();
        let add_class = |entry: &mut Self, class| {
            for source in Source::ALL.iter().filter(|source| source.class() == class) {
                source
                    .field()
                    .into_iter()
                    .for_each(|field| entry.add(target, *source, stated(field, source.rule())));
            }
        };
        add_class(&mut entry, InputClass::User);
        let length = stated(&fields::KERNARG_PRELOAD_SPEC_LENGTH, PRELOAD);
        let start = words.get(target, &fields::KERNARG_PRELOAD_SPEC_OFFSET).best();
        entry.add_preloaded(start..start + length.value.best(), args, &length);
        if words.holds(target, &fields::USER_SGPR_COUNT) {
            let count = words.get(target, &fields::USER_SGPR_COUNT);
            let field = fields::USER_SGPR_COUNT.link();
            if words.word(fields::Register::CodeProperties).is_some() {
                let rule =
                    if target.has_user_sgpr_init_bug() { USER_SGPR_PADDING } else { USER_SGPRS };
                entry.pad_to(
                    count,
                    reason!(
                        rule,
                        "{} is {}, which is more than the enabled inputs fill.",
                        field,
                        count
                    ),
                );
            } else {
                let data = reason!(
                    USER_SGPRS,
                    "{} is {}. The driver decides what they hold.",
                    field,
                    count
                );
                entry.add_sgprs(
                    Source::ShaderArgument,
                    Str::new_static("user data"),
                    count.best() as u32,
                    data.gives(1),
                );
            }
        }
        add_class(&mut entry, InputClass::System);
        if words.holds(target, &fields::ENABLE_VGPR_WORKITEM_ID) {
            entry.add_workitem_ids(target, &stated(&fields::ENABLE_VGPR_WORKITEM_ID, WORKITEM_IDS));
        }
        entry
    }

    /// Adds the ids up to dimension `last`, counted from 0.
    pub fn add_workitem_ids(&mut self, target: &Target, last: &Explained) {
        self.add(
            target,
            Source::WorkItemIdX,
            reason!(WORKITEM_IDS, "Every work-item gets its X id.").gives(1),
        );
        for (dimension, source) in (1..).zip(&Source::WORKITEM_IDS[1..]) {
            self.add(
                target,
                *source,
                last.reason.clone().gives(last.value.map(|last| (last >= dimension).into())),
            );
        }
    }

    pub fn read(&self) -> Vec<Input> {
        let mut previous: Option<&Placed> = None;
        let mut inputs = Vec::with_capacity(self.placed.len());
        for placed in &self.placed {
            let Location { file, first, count, bits } = placed.at;
            let place = placed.explain_place(previous);
            inputs.push(Input {
                register: placed.at.spelt(),
                name: placed.name.clone(),
                kind: placed.source.class(),
                file,
                first,
                count,
                bits,
                certainty: placed.present.flag_certainty(),
                rule: placed.reason.rule,
                why: place.then(placed.reason.why.clone()).then(placed.present.doubt()),
            });
            previous = if file == RegisterFile::Sgpr { Some(placed) } else { previous };
        }
        inputs
    }
}

impl Placed {
    /// Its registers, leading to it in the report.
    pub fn link(&self) -> Operand {
        Operand::code(self.at.spelt()).link(ItemKind::Input.item(self.name.clone()))
    }

    /// Its name, leading to it in the report.
    pub fn name_link(&self) -> Operand {
        Operand::from(self.name.clone()).link(ItemKind::Input.item(self.name.clone()))
    }

    fn explain_place(&self, previous: Option<&Placed>) -> Text {
        let register = Operand::code(self.at.spelt());
        match (self.at.file, self.at.bits, previous) {
            (_, Some((bit, width)), _) => text!(
                "Bits {} to {} of {}, which it shares with the other dimensions.",
                bit,
                bit + width - 1,
                register
            ),
            (RegisterFile::Sgpr, _, Some(previous)) if previous.at.end() == self.at.first => {
                let name = previous.name_link();
                text!(
                    "{}, after the {} of the {}.",
                    register,
                    Operand::count(u64::from(previous.at.count), "SGPR"),
                    name
                )
            }
            (RegisterFile::Sgpr, _, None) if self.at.first == 0 => {
                text!("{}, as nothing before it is enabled.", register)
            }
            (RegisterFile::Ttmp, ..) => text!("{}, not an SGPR, on this processor.", register),
            (RegisterFile::Special, ..) => {
                text!("The hardware points {} at this wave's scratch.", register)
            }
            _ => text!("{}.", register),
        }
    }
}

/// Where an input is on a target that does not pack it into the next SGPRs.
pub fn fixed_location(target: &Target, source: Source) -> Option<Location> {
    let part = |file, first, bits| Some(Location { bits, ..Location::new(file, first, 1) });
    let in_ttmps = target.has_workgroup_ids_in_ttmps();
    match source {
        Source::WorkgroupIdX if in_ttmps => part(RegisterFile::Ttmp, 9, None),
        Source::WorkgroupIdY if in_ttmps => part(RegisterFile::Ttmp, 7, Some((0, 16))),
        Source::WorkgroupIdZ if in_ttmps => part(RegisterFile::Ttmp, 7, Some((16, 16))),
        Source::ScratchWaveOffset if target.has_architected_flat_scratch() => {
            Some(Location::new(RegisterFile::Special, 0, 2))
        }
        _ => {
            let dimension = Source::WORKITEM_IDS.iter().position(|id| *id == source)? as u32;
            match target.has_packed_workitem_ids() {
                true => part(RegisterFile::Vgpr, 0, Some((10 * dimension, 10))),
                false => part(RegisterFile::Vgpr, dimension, None),
            }
        }
    }
}
