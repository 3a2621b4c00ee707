//! What instructions do to registers and to control, whatever form they were written in.

use std::ops::Range;
use std::sync::Arc;

use crate::entry::Location;
use crate::report::RegisterFile;
use crate::{Span, Str};

/// The instructions of one section, in address order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Code {
    pub instructions: Vec<Instruction>,
    /// The register operands of all the instructions.
    pub accesses: Vec<Access>,
    /// From each of these instructions on, the outermost macro call that made them.
    pub calls: Vec<(u32, Option<Span>)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Instruction {
    pub span: Span,
    pub offset: Bytes,
    pub size: Bytes,
    /// Into [`Code::accesses`], destinations first.
    pub accesses: Range<u32>,
    pub flow: Flow,
    pub action: Action,
}

/// One kernel's part of a section.
#[derive(Clone, Debug, PartialEq)]
pub struct Body {
    pub code: Arc<Code>,
    /// From its entry point to the next function.
    pub range: Range<usize>,
    /// The text of each instruction that [`Code::opening`] picks.
    pub opening: Vec<Str>,
    /// Whether a compiler wrote it. Compilers freely read registers whose value does not matter.
    pub generated: bool,
}

/// A length that may hang on an encoding that is not known. An offset is a running sum of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bytes {
    pub least: u32,
    pub most: u32,
}

/// Where control goes. A destination is an index, or `None` where it is computed or unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Next,
    Stop,
    Jump(Option<u32>),
    /// To the destination or to the next instruction.
    Branch(Option<u32>),
    Call(Callee),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    Anywhere,
    /// A subroutine among the kernel's own instructions.
    Within,
}

/// What an instruction does, where a check needs more than its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Other,
    /// It could do anything.
    Unknown,
    /// No-ops, alignment or a compiler's remark.
    Padding,
    /// Its first operand becomes its second, with this added to the low register.
    Add(i32),
    /// Its first operand is loaded from the address in its second, at this offset if that is fixed.
    ScalarLoad(Option<i32>),
    /// It takes ten bits of its second operand, from this one up, as a packed work-item id has.
    TakeId(u8),
    /// A matrix product, whose sums go to its first operand.
    Matrix,
    Scratch,
    Lds,
    /// It is written for waves of this many lanes.
    Lanes(u8),
    /// It picks registers of this file at run time, or makes later instructions do so.
    Indexes(RegisterFile),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    pub registers: Registers,
    pub role: Role,
    /// The operand's first and last-plus-one byte in its instruction's text, or zeros if the file
    /// does not spell it out.
    pub columns: [u16; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Some part of it matters.
    Read,
    /// All of it matters.
    Address,
    Write,
    /// Read, then written.
    Update,
    /// It may be read and it may be written.
    Unsure,
    /// It may be written, and some of it may be no operand at all.
    Perhaps,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Registers {
    pub file: RegisterFile,
    pub first: u16,
    pub count: u16,
}

impl Code {
    pub fn accesses(&self, instruction: &Instruction) -> &[Access] {
        &self.accesses[instruction.accesses.start as usize..instruction.accesses.end as usize]
    }

    /// The first instructions that run, up to the first that has a choice of what runs next.
    pub fn opening(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        const SHOWN: usize = 24;
        const SKIPPED: usize = 256;
        let Range { start, end } = range;
        let within = move |index: &usize| *index < end;
        let first = Some(start).filter(within);
        let path = std::iter::successors(first, move |&index| {
            let next = match self.instructions[index].flow {
                Flow::Next => Some(index + 1),
                Flow::Jump(to) => to.map(|to| to as usize).filter(|to| *to > index),
                Flow::Stop | Flow::Branch(_) | Flow::Call(_) => None,
            };
            next.filter(within)
        });
        let shown = |index: &usize| self.instructions[*index].action != Action::Padding;
        path.take(SHOWN + SKIPPED).filter(shown).take(SHOWN)
    }

    /// The outermost macro call that made the instruction.
    pub fn call_site(&self, index: usize) -> Option<Span> {
        let after = self.calls.partition_point(|(first, _)| *first as usize <= index);
        self.calls[..after].last()?.1
    }
}

impl Bytes {
    pub const fn exactly(bytes: u32) -> Self {
        Self { least: bytes, most: bytes }
    }

    pub fn known(self) -> Option<u32> {
        (self.least == self.most).then_some(self.least)
    }

    pub fn allows(self, bytes: u32) -> bool {
        (self.least..=self.most).contains(&bytes)
    }

    /// The distance from an earlier offset.
    pub fn since(self, earlier: Self) -> Self {
        Self {
            least: self.least.saturating_sub(earlier.least),
            most: self.most.saturating_sub(earlier.most),
        }
    }

    pub fn checked_add(self, more: Self) -> Option<Self> {
        Some(Self {
            least: self.least.checked_add(more.least)?,
            most: self.most.checked_add(more.most)?,
        })
    }
}

impl Instruction {
    /// Where the file spells out one of its operands, if it does.
    pub fn operand_span(&self, access: &Access) -> Option<Span> {
        let [start, end] = access.columns.map(|column| self.span.start + u32::from(column));
        (start < end).then_some(Span { start, end, ..self.span })
    }

    /// The offset at which it ends.
    pub fn end(&self) -> Bytes {
        self.offset.checked_add(self.size).unwrap_or(self.offset)
    }
}

impl Role {
    pub fn reads(self) -> bool {
        matches!(self, Self::Read | Self::Address | Self::Update)
    }

    pub fn may_read(self) -> bool {
        self.reads() || self == Self::Unsure
    }

    pub fn may_write(self) -> bool {
        matches!(self, Self::Write | Self::Update | Self::Unsure | Self::Perhaps)
    }
}

impl Registers {
    pub fn numbers(self) -> Range<usize> {
        self.first.into()..self.end() as usize
    }

    /// As the assembler spells them.
    pub fn spelt(self) -> Str {
        Location::new(self.file, self.first.into(), self.count.into()).spelt()
    }

    /// One past the last register's number.
    pub fn end(self) -> u32 {
        u32::from(self.first) + u32::from(self.count)
    }
}
