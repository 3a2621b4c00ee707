//! The effects of an instruction that is written as text.

use rustc_hash::FxHashMap;
use wavestart_abi::Str;
use wavestart_abi::check::code::{Access, Action, Bytes, Flow, Registers, Role};
use wavestart_abi::diagnostic::SYNTAX;
use wavestart_abi::report::RegisterFile;

use super::mnemonic::{Class, Encoding, Results, classify};
use super::operands::{Operand, Operands};
use super::{Destination, Effects};
use crate::syntax::{Cursor, Expression, Parsed, Symbols};

pub struct TextReader {
    generation: u32,
    classes: FxHashMap<Str, Option<Class>>,
    operands: Operands,
    /// Where the instruction starts in its line, if the file spells that line out.
    start: Option<usize>,
}

impl TextReader {
    pub fn new(generation: u32) -> Self {
        Self {
            generation,
            classes: FxHashMap::default(),
            operands: Operands::default(),
            start: None,
        }
    }

    /// Adds the instruction's registers to `accesses`. Operands of a form that is not known here
    /// make it unknown and are no error, since the assembler may well take them.
    pub fn read(
        &mut self,
        cursor: &mut Cursor<'_>,
        symbols: &mut Symbols,
        accesses: &mut Vec<Access>,
    ) -> Parsed<Effects> {
        self.start = cursor.editable_from(cursor.offset()).map(|_| cursor.offset());
        let Some(first) = self.half(cursor, symbols, accesses)? else {
            return Ok(Effects::UNKNOWN);
        };
        if !(cursor.eat(b':') && cursor.eat(b':')) {
            return Ok(first);
        }
        let size = Bytes { least: 8, most: 12 };
        Ok(self
            .half(cursor, symbols, accesses)?
            .map_or(Effects::UNKNOWN, |_| Effects { size, ..first }))
    }

    fn half(
        &mut self,
        cursor: &mut Cursor<'_>,
        symbols: &mut Symbols,
        accesses: &mut Vec<Access>,
    ) -> Parsed<Option<Effects>> {
        let Some(mnemonic) = cursor.word() else {
            return cursor.expected("an instruction, a directive or a label");
        };
        let class = self.classes.get(mnemonic).copied().unwrap_or_else(|| {
            *self.classes.entry(mnemonic.into()).or_insert(classify(&mnemonic.to_ascii_lowercase()))
        });
        let Some(class) = class else { return Ok(None) };
        if class.results == Results::Ignored {
            cursor.take_rest();
        }
        match self.operands.parse(cursor, symbols) {
            Err(error) if error.rule == SYNTAX => return Ok(None),
            parsed => parsed?,
        }
        if class.encoding == Encoding::Image {
            // After an image instruction's operands, `a16` is a modifier and no AGPR.
            let a16 = Registers { file: RegisterFile::Agpr, first: 16, count: 1 };
            self.operands
                .list
                .iter_mut()
                .skip(2)
                .filter(|operand| matches!(operand, Operand::Registers(named) if *named == a16))
                .for_each(|operand| *operand = Operand::Named(None));
        }
        self.add_accesses(class, accesses);
        Ok(Some(Effects {
            size: self.size(class.encoding, mnemonic),
            flow: class.flow,
            destination: self.destination(class),
            action: self.action(class),
        }))
    }

    fn add_accesses(&self, class: Class, accesses: &mut Vec<Access>) {
        let list = &self.operands.list;
        let results = match class.results {
            Results::One(Role::Write) if self.operands.to_lds => [Role::Unsure, Role::Read],
            Results::One(role) => [role, Role::Read],
            Results::Two(first, second) => [first, second],
            Results::Comparison if list.len() >= 3 => [Role::Write, Role::Read],
            Results::Carry if list.len() >= 4 => [Role::Write, Role::Write],
            Results::Carry | Results::Selection => [Role::Write, Role::Read],
            Results::Comparison | Results::None | Results::Ignored => [Role::Read, Role::Read],
        };
        let addresses = matches!(class.encoding, Encoding::ScalarMemory | Encoding::Memory);
        for (index, operand) in list.iter().enumerate() {
            if let Operand::Registers(registers) = *operand {
                let pointer = addresses
                    && index > 0
                    && registers.file == RegisterFile::Sgpr
                    && registers.count == 2;
                let role = if pointer {
                    Role::Address
                } else {
                    *results.get(index).unwrap_or(&Role::Read)
                };
                let column = |offset: usize| u16::try_from(offset - self.start?).ok();
                let [first, end] = self.operands.extents[index].map(column);
                accesses.push(Access {
                    registers,
                    role,
                    columns: first.zip(end).map_or([0, 0], Into::into),
                });
            }
        }
    }

    fn destination(&self, class: Class) -> Option<Destination> {
        match (class.flow, class.encoding, self.operands.list.last()?) {
            (Flow::Jump(_) | Flow::Branch(_), Encoding::Short, Operand::Value(value)) => {
                Some(match value {
                    Expression::Number(words) => Destination::Words(*words as i16),
                    label => Destination::Label(*label),
                })
            }
            _ => None,
        }
    }

    fn action(&self, class: Class) -> Action {
        use Operand::{Named, Registers, Value};
        let constant = |value: &Expression| match value {
            Expression::Number(number) => {
                (-1 << 31..1 << 32).contains(number).then_some(*number as i32)
            }
            Expression::Node(_) => None,
        };
        let list = self.operands.list.as_slice();
        let mask = match (class.results, list) {
            (Results::Comparison, [mask, _, _]) | (Results::Carry, [_, mask, _, _, ..]) => {
                Some(mask)
            }
            (Results::Selection, [_, _, _, mask]) => Some(mask),
            _ => None,
        };
        match (class.action, list, mask) {
            (Action::Other, _, Some(Named(Some(words)))) => Action::Lanes(32 * *words as u8),
            (Action::Other, _, Some(Registers(mask))) if mask.count <= 2 => {
                Action::Lanes(32 * mask.count as u8)
            }
            (Action::Add(_), [Registers(_), Registers(_)], _) => Action::Add(0),
            (
                Action::Add(_),
                [Registers(_), Registers(_), Value(value)]
                | [Registers(_), Value(value), Registers(_)],
                _,
            ) => constant(value).map_or(Action::Other, Action::Add),
            (Action::ScalarLoad(_), [Registers(_), Registers(_), rest @ ..], _) => {
                let direct = match rest {
                    [] | [Named(None)] => Some(0),
                    [Value(value)] => constant(value),
                    _ => None,
                };
                // Before GFX8 the offset counts words.
                let unit = if self.generation < 8 { 4 } else { 1 };
                let extra = self.operands.offset.as_ref().map_or(Some(0), constant);
                Action::ScalarLoad(
                    direct.zip(extra).and_then(|(a, b)| a.checked_add(b)?.checked_mul(unit)),
                )
            }
            (
                Action::TakeId(_),
                [
                    _,
                    Registers(_),
                    Value(Expression::Number(bit @ (10 | 20))),
                    Value(Expression::Number(10)),
                ],
                _,
            ) => Action::TakeId(*bit as u8),
            (Action::Add(_) | Action::ScalarLoad(_) | Action::TakeId(_), ..) => Action::Other,
            (action, ..) => action,
        }
    }

    fn size(&self, encoding: Encoding, mnemonic: &str) -> Bytes {
        let (least, most) = match (encoding, self.generation) {
            (Encoding::Short, _) => return Bytes::exactly(4),
            (Encoding::Scalar, _) => (4, 4),
            (Encoding::Vector32, _) if !self.operands.modified => (4, 4),
            (Encoding::Vector64, 10..) if !self.operands.modified => (8, 8),
            (Encoding::Vector64, ..10) | (Encoding::Lds, _) | (Encoding::ScalarMemory, 8..) => {
                return Bytes::exactly(8);
            }
            (Encoding::Memory, ..12) | (Encoding::Image, ..10) => return Bytes::exactly(8),
            (Encoding::Memory, _) => return Bytes::exactly(12),
            (Encoding::ScalarMemory, _) => return Bytes { least: 4, most: 8 },
            (Encoding::Image, _) => return Bytes { least: 8, most: 20 },
            (Encoding::Vector | Encoding::Vector32 | Encoding::Vector64, _) => {
                return Bytes { least: 4, most: 16 };
            }
        };
        let literal = self.operands.list.iter().fold(Bytes::default(), |longest, operand| {
            let this = literal_size(operand, mnemonic);
            Bytes { least: longest.least.max(this.least), most: longest.most.max(this.most) }
        });
        Bytes { least: least + literal.least, most: most + literal.most }
    }
}

/// What an operand adds to its instruction, where it is a constant that has no short code.
fn literal_size(operand: &Operand, mnemonic: &str) -> Bytes {
    let Operand::Value(value) = operand else { return Bytes::default() };
    let wide = if mnemonic.contains("64") { 8 } else { 4 };
    // Whether a float has a short code, and how wide a literal is, hang on the operand's type.
    let could_be_float =
        |bits: i64| bits.trailing_zeros() >= 23 || bits == 0x3e22_f983 || mnemonic.contains("16");
    match *value {
        Expression::Number(-16..=64) => Bytes::default(),
        Expression::Number(number @ -0x8000_0000..0xffff_fff0) if !could_be_float(number) => {
            Bytes { least: 4, most: if number < 1 << 31 && number > 0 { 4 } else { wide } }
        }
        _ => Bytes { least: 0, most: wide },
    }
}
