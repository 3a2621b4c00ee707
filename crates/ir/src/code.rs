//! A body's instructions, kept only as far as liveness and the flow of pointers need them.

use std::ops::Range;

use rustc_hash::FxHashMap;
use wavestart_abi::{Diagnostic, Operand, Span, text};

use crate::function::Draft;
use crate::lexer::Point;
use crate::opcode::Opcode;
use crate::parser::{Parsed, error};
use crate::skim::Skimmed;

/// An index into [`Code::values`].
pub type ValueId = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Nothing defines it. It may be a type, which has the same sigil.
    Missing,
    Parameter(u32),
    Instruction(u32),
    Block(u32),
}

pub struct Value<'a> {
    pub name: &'a str,
    pub origin: Origin,
    pub first_mention: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Name {
    Local(ValueId),
    /// An index into the module's symbols.
    Global(u32),
}

#[derive(Clone, Copy)]
pub struct Mention {
    pub name: Name,
    /// The byte at which it starts.
    pub at: u32,
}

pub struct Instruction {
    pub opcode: Opcode,
    pub span: Span,
    /// Just after the opcode.
    pub operands: Point,
    pub skimmed: Skimmed,
    pub result: Option<ValueId>,
    pub mentions: Range<u32>,
    pub block: u32,
    pub ends_block: bool,
}

#[derive(Default)]
pub struct Code<'a> {
    pub instructions: Vec<Instruction>,
    pub mentions: Vec<Mention>,
    pub values: Vec<Value<'a>>,
    pub blocks: u32,
    by_name: FxHashMap<&'a str, ValueId>,
    /// Most values have a small number for a name, which needs no hashing.
    by_number: Vec<Option<ValueId>>,
}

/// The value of a name of up to four digits, with no leading zero.
#[inline(always)]
fn small_number(name: &str) -> Option<usize> {
    let digits = match *name.as_bytes() {
        [] | [b'0', ..] => return None,
        [a] => [b'0', b'0', b'0', a],
        [a, b] => [b'0', b'0', a, b],
        [a, b, c] => [b'0', a, b, c],
        [a, b, c, d] => [a, b, c, d],
        _ => return None,
    };
    let append = |number, digit: &u8| 10 * number + usize::from(digit - b'0');
    digits.iter().all(u8::is_ascii_digit).then(|| digits.iter().fold(0, append))
}

impl<'a> Code<'a> {
    pub fn clear(&mut self) {
        self.instructions.clear();
        self.mentions.clear();
        // Clearing takes as long as the table is large, so one huge body must not slow the rest.
        self.by_name.clear();
        self.by_name.shrink_to(4 * self.values.len().max(256));
        self.by_number.clear();
        self.values.clear();
        self.blocks = 0;
    }

    /// Makes room for the rest of a long body at once, as growing by steps would copy it many times.
    #[cold]
    pub fn reserve_for(&mut self, rest: &[u8]) {
        const MOST_TIMES: usize = 256;
        let [first, .., last] = &self.instructions[..] else { return };
        let to_come = memchr::memmem::find(rest, b"\n}").unwrap_or(0);
        let times = to_come.div_ceil((last.span.end - first.span.start) as usize).min(MOST_TIMES);
        self.instructions.reserve(times * self.instructions.len());
        self.mentions.reserve(times * self.mentions.len());
        self.values.reserve(times * self.values.len());
        self.by_name.reserve(times * self.by_name.len());
    }

    #[inline(always)]
    pub fn value(&mut self, name: &'a str, first_mention: Span) -> ValueId {
        let add = || {
            self.values.push(Value { name, origin: Origin::Missing, first_mention });
            self.values.len() as ValueId - 1
        };
        let Some(number) = small_number(name) else {
            return *self.by_name.entry(name).or_insert_with(add);
        };
        if number >= self.by_number.len() {
            self.by_number.resize(number + 64, None);
        }
        *self.by_number[number].get_or_insert_with(add)
    }

    #[inline(always)]
    pub fn define(&mut self, name: &'a str, span: Span, origin: Origin) -> Parsed<ValueId> {
        let id = self.value(name, span);
        match std::mem::replace(&mut self.values[id as usize].origin, origin) {
            Origin::Missing => Ok(id),
            _ => Err(defined_twice(name, span)),
        }
    }

    /// Resolves `%0` and the like where they stand for a parameter that has no name, or for an
    /// entry block that has no label.
    pub fn number_unnamed(&mut self, draft: &Draft<'a>) {
        let numbered = (0..)
            .zip(&draft.parameters)
            .filter(|(_, parameter)| parameter.name.is_none_or(is_number));
        let origins: Vec<Origin> =
            numbered.map(|(index, _)| Origin::Parameter(index)).chain([Origin::Block(0)]).collect();
        for value in self.values.iter_mut().filter(|value| value.origin == Origin::Missing) {
            value.origin = value
                .name
                .parse()
                .ok()
                .and_then(|number: usize| origins.get(number).copied())
                .unwrap_or(Origin::Missing);
        }
    }

    pub fn mentions_of(&self, instruction: &Instruction) -> &[Mention] {
        &self.mentions[instruction.mentions.start as usize..instruction.mentions.end as usize]
    }

    /// What defines each local name that an instruction mentions.
    pub fn origins_in(&self, instruction: &Instruction) -> impl Iterator<Item = Origin> {
        self.mentions_of(instruction).iter().filter_map(|mention| match mention.name {
            Name::Local(id) => Some(self.values[id as usize].origin),
            Name::Global(_) => None,
        })
    }

    pub fn block_is_open(&self) -> bool {
        let last = self.instructions.last().filter(|last| last.block + 1 == self.blocks);
        self.blocks > 0 && last.is_none_or(|last| !last.ends_block)
    }
}

#[cold]
fn defined_twice(name: &str, span: Span) -> Box<Diagnostic> {
    error(span, text!("{} is defined twice in this function.", Operand::code(format!("%{name}"))))
}

pub fn is_number(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_digit())
}
