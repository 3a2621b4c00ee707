//! One table of every register's fields. It drives encoding, decoding, assembler directives,
//! diagrams and the manual.

/// Declares a `Field` for each row, named after it, and a `FIELDS` list of them.
macro_rules! fields {
    ($($name:ident = $row:expr;)+) => {
        $(pub static $name: Field = $row.or_named(stringify!($name));)+
        pub(super) static FIELDS: &[&Field] = &[$(&$name),+];
    };
}

mod descriptor;
mod graphics;
mod register;
mod resources;
pub mod rules;
mod words;

use std::sync::LazyLock;

pub use descriptor::*;
pub use graphics::*;
pub use register::Register;
pub use resources::*;
pub use words::{TooWide, Words};

use crate::item::ItemKind;
use crate::target::{Os, PROCESSORS, Target};
use crate::{Operand, Rule, Str, Text, text};

/// What a field's value says, as a sentence.
#[derive(Clone, Copy)]
enum Meaning {
    /// One sentence for each value, of which the last also serves those above it.
    Each(&'static [&'static str]),
    Worked(fn(&Target, u64) -> Text),
    /// The field's name says it all.
    Plain,
}

/// Registers that hold a field, and its lowest bit in them.
type Place = (&'static [Register], u32);

pub struct Field {
    pub name: &'static str,
    places: &'static [Place],
    width: u32,
    /// The width on a target, which is 0 where the field does not exist.
    width_on: fn(&Target, u32) -> u32,
    /// The `.amdhsa_*` directives that set it to their operand.
    pub directives: &'static [&'static str],
    /// The value that nearly every kernel has, if there is one.
    pub usual: Option<u32>,
    rule: &'static Rule,
    meaning: Meaning,
}

impl Field {
    const fn new(places: &'static [Place], width: u32, rule: &'static Rule) -> Self {
        let (usual, meaning) = (Some(0), Meaning::Plain);
        Self {
            name: "",
            places,
            width,
            width_on: |_, width| width,
            directives: &[],
            usual,
            rule,
            meaning,
        }
    }

    const fn or_named(self, name: &'static str) -> Self {
        if self.name.is_empty() { Self { name, ..self } } else { self }
    }

    const fn width_on(self, width_on: fn(&Target, u32) -> u32) -> Self {
        Self { width_on, ..self }
    }

    const fn set_by(self, directives: &'static [&'static str]) -> Self {
        Self { directives, ..self }
    }

    const fn usually(self, usual: Option<u32>) -> Self {
        Self { usual, ..self }
    }

    const fn says(self, sentences: &'static [&'static str]) -> Self {
        Self { meaning: Meaning::Each(sentences), ..self }
    }

    const fn works_out(self, sentence: fn(&Target, u64) -> Text) -> Self {
        Self { meaning: Meaning::Worked(sentence), ..self }
    }

    pub fn all() -> impl Iterator<Item = &'static Field> {
        let tables = [descriptor::FIELDS, resources::FIELDS, graphics::FIELDS];
        let pixel_inputs = PIXEL_INPUTS.iter().flat_map(|input| [&input.enable, &input.address]);
        tables.into_iter().flatten().copied().chain(pixel_inputs)
    }

    /// The fields of a register on a target, each with its lowest bit, from bit 0 up.
    pub fn of(register: Register, target: &Target) -> impl Iterator<Item = (&'static Field, u32)> {
        static BY_REGISTER: LazyLock<Vec<Vec<(&Field, u32)>>> = LazyLock::new(|| {
            let fields_of = |register: &Register| {
                let placed =
                    Field::all().filter_map(|field| Some((field, field.bit_in(*register)?)));
                let mut fields: Vec<_> = placed.collect();
                tiny_sort::stable::sort_by_key(&mut fields, |(_, bit)| *bit);
                fields
            };
            Register::ALL.iter().map(fields_of).collect()
        });
        BY_REGISTER[register as usize].iter().copied().filter(|(field, _)| field.exists_on(target))
    }

    /// Its name, leading to it in the report.
    pub fn link(&self) -> Operand {
        let name = Str::new_static(self.name);
        Operand::Code(name.clone()).link(ItemKind::Field.item(name))
    }

    /// The directive that the assembler takes for it on this target.
    pub fn directive(&self, target: &Target) -> Option<&'static str> {
        let architected = target.has_architected_flat_scratch();
        let set_up_by_code = [&ENABLE_SGPR_PRIVATE_SEGMENT_BUFFER, &ENABLE_SGPR_FLAT_SCRATCH_INIT];
        let refused = !self.exists_on(target)
            || (architected && set_up_by_code.contains(&self))
            || (*self == WGP_MODE && !target.has_both_wave_sizes());
        let names = if refused { &[] } else { self.directives };
        if architected { names.last() } else { names.first() }.copied()
    }

    pub fn rule(&self) -> Rule {
        *self.rule
    }

    /// The registers that can hold it, each with its lowest bit there.
    pub fn places(&self) -> impl Iterator<Item = (Register, u32)> {
        self.places
            .iter()
            .flat_map(|(registers, bit)| registers.iter().map(|register| (*register, *bit)))
    }

    pub fn bit_in(&self, register: Register) -> Option<u32> {
        self.places.iter().find(|(registers, _)| registers.contains(&register)).map(|(_, bit)| *bit)
    }

    pub fn width(&self, target: &Target) -> u32 {
        (self.width_on)(target, self.width)
    }

    pub fn exists_on(&self, target: &Target) -> bool {
        self.width(target) != 0
    }

    pub fn is_on_every_target(&self) -> bool {
        let mut processors = PROCESSORS.iter().filter(|processor| !processor.is_r600());
        processors.all(|processor| self.exists_on(&Target::new(processor, Os::Hsa)))
    }

    pub fn max(&self, target: &Target) -> u64 {
        (1 << self.width(target)) - 1
    }

    pub fn meaning(&self, target: &Target, value: u64) -> Text {
        match self.meaning {
            Meaning::Each(sentences) => {
                text!(sentences[value.min(sentences.len() as u64 - 1) as usize])
            }
            Meaning::Worked(sentence) => sentence(target, value),
            Meaning::Plain => Text::default(),
        }
    }
}

impl PartialEq for Field {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl std::fmt::Debug for Field {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(self.name)
    }
}

/// The width of a field that exists only where `condition` holds.
const fn only(condition: bool, width: u32) -> u32 {
    if condition { width } else { 0 }
}
