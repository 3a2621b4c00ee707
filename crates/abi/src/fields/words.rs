//! The values of one entry point's registers, with the reasons that are known for their fields.

use smol_str::StrExt;

use super::{Field, Register, rules::RESERVED_BITS};
use crate::report::{self, Word};
use crate::target::{Os, Target};
use crate::{Certainty, Estimate, Explained, Reason, Str, reason, text};

/// About as many fields as lowering gives a reason for.
const USUALLY_EXPLAINED: usize = 32;

/// A value that its field cannot hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TooWide {
    pub field: &'static Field,
    pub value: u64,
    pub max: u64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Words {
    values: Vec<(Register, u32)>,
    explained: Vec<(&'static Field, Explained)>,
    /// Whether the bits between fields may hold those of another processor.
    pub gaps_in_doubt: bool,
}

impl Words {
    /// These registers, all 0.
    pub fn new(registers: impl IntoIterator<Item = Register>) -> Self {
        Self {
            values: registers.into_iter().map(|register| (register, 0)).collect(),
            ..Self::default()
        }
    }

    pub fn from_descriptor(bytes: &[u8; 64]) -> Self {
        let read = |register: Register| {
            let at = register.offset().unwrap_or(0) as usize;
            let little_endian = bytes[at..at + register.width() as usize / 8].iter().rev();
            (register, little_endian.fold(0, |word, byte| word << 8 | u32::from(*byte)))
        };
        Self { values: Register::descriptor().map(read).collect(), ..Self::default() }
    }

    /// The AMDHSA descriptor, if these are all of its words.
    pub fn descriptor(&self) -> Option<[u8; 64]> {
        let mut bytes = [0; 64];
        for register in Register::descriptor() {
            let (at, length) = (register.offset()? as usize, register.width() as usize / 8);
            bytes[at..at + length].copy_from_slice(&self.word(register)?.to_le_bytes()[..length]);
        }
        Some(bytes)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Register, u32)> {
        self.values.iter().copied()
    }

    pub fn word(&self, register: Register) -> Option<u32> {
        self.iter().find(|(held, _)| *held == register).map(|(_, value)| value)
    }

    /// Sets a whole register, adding it if it is new.
    pub fn set_word(&mut self, register: Register, value: u32) {
        match self.values.iter_mut().find(|(held, _)| *held == register) {
            Some((_, held)) => *held = value,
            None => self.values.push((register, value)),
        }
    }

    /// The index of the register that holds a field, and its lowest bit there.
    fn locate(&self, target: &Target, field: &Field) -> Option<(usize, u32)> {
        let mut registers = self.values.iter().enumerate();
        let found =
            registers.find_map(|(index, (register, _))| Some((index, field.bit_in(*register)?)));
        found.filter(|_| field.exists_on(target))
    }

    pub fn holds(&self, target: &Target, field: &Field) -> bool {
        self.locate(target, field).is_some()
    }

    /// Sets a field, and says whether these registers have it.
    pub fn put(
        &mut self,
        target: &Target,
        field: &'static Field,
        value: u64,
    ) -> Result<bool, TooWide> {
        let Some((index, bit)) = self.locate(target, field) else { return Ok(false) };
        let max = field.max(target);
        if value > max {
            return Err(TooWide { field, value, max });
        }
        let word = &mut self.values[index].1;
        *word = *word & !((max as u32) << bit) | (value as u32) << bit;
        if let Some(old) = self.explained.iter().position(|(other, _)| *other == field) {
            self.explained.remove(old);
        }
        Ok(true)
    }

    /// Sets a field and says why. It does nothing where these registers have no such field.
    pub fn set(
        &mut self,
        target: &Target,
        field: &'static Field,
        explained: Explained,
    ) -> Result<(), TooWide> {
        if self.put(target, field, explained.value.best())? {
            if self.explained.is_empty() {
                self.explained.reserve_exact(USUALLY_EXPLAINED);
            }
            let value = explained.value.min(field.max(target));
            self.explained.push((field, Explained { value, ..explained }));
        }
        Ok(())
    }

    /// A field's value, which is 0 where these registers have no such field.
    pub fn get(&self, target: &Target, field: &Field) -> Estimate {
        if let Some(explained) = self.explanation(field) {
            return explained.value;
        }
        let held =
            |(index, bit): (usize, u32)| u64::from(self.values[index].1 >> bit) & field.max(target);
        self.locate(target, field).map_or(0, held).into()
    }

    pub fn explanation(&self, field: &Field) -> Option<&Explained> {
        self.explained.iter().find(|(other, _)| *other == field).map(|(_, explained)| explained)
    }

    /// Every bit of every register, as fields with their reasons.
    pub fn read(&self, target: &Target) -> Vec<Word> {
        let in_descriptor = target.is_hsa();
        let read_word = |(register, value): (Register, u32)| {
            let mut fields = Vec::with_capacity(if register.address().is_some() { 20 } else { 1 });
            let mut next = 0;
            for (field, bit) in Field::of(register, target) {
                fields.extend(reserved(target, register, value, next..bit));
                fields.push(self.read_field(target, field, bit, (register, value)));
                next = bit + field.width(target);
            }
            fields.extend(reserved(target, register, value, next..register.width()));
            // The descriptor's wholly reserved words are reserved on every processor.
            if self.gaps_in_doubt && (fields.len() > 1 || register.address().is_some()) {
                let gaps = fields.iter_mut().filter(|field| field.rule == RESERVED_BITS);
                gaps.for_each(|gap| gap.certainty = Certainty::Assumed);
            }
            Word {
                name: Str::new_static(register.name()),
                address: register.address().filter(|_| !in_descriptor),
                offset: register.offset().filter(|_| in_descriptor),
                width: register.width(),
                value,
                fields,
            }
        };
        self.iter().map(read_word).collect()
    }

    fn read_field(
        &self,
        target: &Target,
        field: &'static Field,
        bit: u32,
        (register, word): (Register, u32),
    ) -> report::Field {
        let (width, value) = (field.width(target), word >> bit & field.max(target) as u32);
        let meaning = field.meaning(target, value.into());
        let is_shaders = register.offset().is_none()
            && field.bit_in(Register::Rsrc1).or(field.bit_in(Register::Rsrc2)).is_some();
        let is_count =
            [&super::GRANULATED_WORKITEM_VGPR_COUNT, &super::GRANULATED_WAVEFRONT_SGPR_COUNT]
                .contains(&field);
        let left_to_driver = is_shaders
            && value == 0
            && !is_count
            && (target.os != Os::Pal || field == &super::USER_SGPR_COUNT);
        let explanation = self.explanation(field);
        let (certainty, Reason { rule, why }) = match explanation {
            Some(Explained { value, reason }) => {
                let certainty = if width == 1 { value.flag_certainty() } else { value.certainty() };
                (certainty, reason.clone().then(meaning).then(value.doubt()))
            }
            None if left_to_driver => (
                Certainty::Exact,
                reason!(
                    field.rule(),
                    "LLVM leaves this field of a graphics stage for the driver to fill."
                ),
            ),
            None => (Certainty::Exact, Reason { rule: field.rule(), why: meaning }),
        };
        let usual = field.usual == Some(value) || left_to_driver && explanation.is_none();
        report::Field {
            name: Str::new_static(field.name),
            bit,
            width,
            value,
            certainty,
            usual,
            rule,
            why,
        }
    }
}

fn reserved(
    target: &Target,
    register: Register,
    word: u32,
    bits: std::ops::Range<u32>,
) -> Option<report::Field> {
    let (bit, width) = (bits.start, bits.end.checked_sub(bits.start).filter(|width| *width > 0)?);
    let value = word >> bit & u32::MAX >> (32 - width);
    let short = register.name().strip_prefix("COMPUTE_PGM_").unwrap_or(register.name());
    let numbered = |parts: [&str; 3], number: u32| {
        parts.into_iter().chain([itoa::Buffer::new().format(number)]).collect::<Str>()
    };
    let (name, why) = match (width, register.offset()) {
        (32, Some(offset)) if register.address().is_none() => (
            numbered(["RESERVED_", "BYTE", "_"], offset),
            text!(
                "Bytes {} to {} of the descriptor are reserved and must be 0.",
                offset,
                offset + 3
            ),
        ),
        (_, Some(_)) => (
            numbered(
                [
                    "RESERVED_",
                    &short.rsplit('_').next().unwrap_or(short).to_ascii_uppercase_smolstr(),
                    "_",
                ],
                bit,
            ),
            text!("No field uses these bits on {}. They must be 0.", target.processor.name),
        ),
        (_, None) => (
            numbered(["OTHER_", short, "_"], bit),
            text!("LLVM sets none of these bits. They are the driver's."),
        ),
    };
    let (certainty, usual) = (Certainty::Exact, value == 0);
    Some(report::Field { name, bit, width, value, certainty, usual, rule: RESERVED_BITS, why })
}
