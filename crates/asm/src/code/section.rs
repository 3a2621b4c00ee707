//! One section: how far it has got, how it is aligned, and its instructions.

use rustc_hash::FxHashMap;
use wavestart_abi::check::code::{Action, Bytes, Callee, Code, Flow, Instruction};
use wavestart_abi::declared::Alignment;
use wavestart_abi::diagnostic::LIMIT;
use wavestart_abi::target::Target;
use wavestart_abi::{Span, Str, machine, reason};

use super::{Destination, Effects};
use crate::limits;
use crate::syntax::{Parsed, fail};

/// A point in a section.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    pub section: usize,
    /// The index of the instruction that follows.
    pub index: usize,
    /// How far it is from the last point that is aligned as an entry point, and as a descriptor.
    since_aligned: [Bytes; 2],
}

#[derive(Default)]
pub struct Section {
    pub executable: bool,
    pub offset: Bytes,
    pub code: Code,
    /// The text of instructions that a macro rewrote, where they might open a kernel.
    pub texts: FxHashMap<usize, Str>,
    /// The strictest alignment asked for, which the section as a whole is given.
    alignment: u64,
    /// For each power of two, the last offset that was aligned to it.
    aligned_at: [Bytes; 32],
    branches: Vec<(usize, Destination)>,
    started: Option<Started>,
}

/// The first words of an instruction that is written as data.
#[derive(Clone, Copy)]
struct Started {
    first: Option<u32>,
    second: u32,
    count: u32,
    span: Span,
}

impl Section {
    pub fn new(executable: bool) -> Self {
        Self { executable, ..Self::default() }
    }

    pub fn mark(&self, section: usize) -> Mark {
        let since = |alignment: u64| self.offset.since(self.aligned_at[alignment.ilog2() as usize]);
        Mark {
            section,
            index: self.code.instructions.len(),
            since_aligned: [Alignment::ENTRY, Alignment::DESCRIPTOR].map(since),
        }
    }

    /// Whether a mark is aligned to [`Alignment::ENTRY`] or [`Alignment::DESCRIPTOR`].
    pub fn alignment_of(&self, mark: Mark, needed: u64) -> Alignment {
        let distance = mark.since_aligned[usize::from(needed != Alignment::ENTRY)].known();
        distance.map_or(Alignment::Unassured, |distance| {
            Alignment::of(distance.into(), self.alignment, needed)
        })
    }

    pub fn grow(&mut self, size: Bytes, span: Span) -> Parsed {
        let Some(offset) = self.offset.checked_add(size) else {
            return fail(reason!(LIMIT, "This makes the section larger than 4 GiB."), span);
        };
        self.offset = offset;
        Ok(())
    }

    /// Adds an instruction whose registers are the accesses that no other has claimed.
    #[inline(always)]
    pub fn push(&mut self, effects: Effects, span: Span) -> Parsed {
        let Effects { size, flow, destination, action } = effects;
        let code = &mut self.code;
        self.branches.extend(destination.map(|destination| (code.instructions.len(), destination)));
        let accesses = code.instructions.last().map_or(0, |last| last.accesses.end)
            ..code.accesses.len() as u32;
        code.instructions.push(Instruction {
            span,
            offset: self.offset,
            size,
            accesses,
            flow,
            action,
        });
        self.grow(size, span)
    }

    /// Lets a section that is already large grow in few steps, to hold up to `more` instructions.
    pub fn make_room(&mut self, more: usize) {
        let Code { instructions, accesses, .. } = &mut self.code;
        if instructions.len() == instructions.capacity() && instructions.len() >= 4096 {
            let more = more.min(64 * instructions.len()).min(limits::INSTRUCTIONS);
            instructions.reserve(more);
            accesses.reserve(3 * more);
        }
    }

    /// Adds bytes that are not read as instructions.
    pub fn push_data(&mut self, size: Bytes, action: Action, span: Span) -> Parsed {
        self.end_words()?;
        if self.executable && size.most > 0 {
            self.push(Effects::of(action, size), span)
        } else {
            self.grow(size, span)
        }
    }

    pub fn align(&mut self, power: u32, span: Span) -> Parsed {
        let boundary = 1u32 << power;
        let size = match self.offset.since(self.aligned_at[power as usize]).known() {
            Some(distance) => Bytes::exactly(distance.wrapping_neg() % boundary),
            None => Bytes { least: 0, most: boundary - 1 },
        };
        self.push_data(size, Action::Padding, span)?;
        self.alignment = self.alignment.max(boundary.into());
        self.aligned_at[..=power as usize].fill(self.offset);
        Ok(())
    }

    /// Adds a word of machine code, or `None` for one whose value is not known yet.
    #[inline(always)]
    pub fn push_word(&mut self, target: &Target, word: Option<u32>, span: Span) -> Parsed {
        let started =
            self.started.get_or_insert(Started { first: word, second: 0, count: 0, span });
        started.count += 1;
        if started.count == 2 {
            started.second = word.unwrap_or(0);
        }
        let Started { first, second, count, span } = *started;
        let Some((first, length)) =
            first.and_then(|first| Some((first, machine::length(target, first, second)?)))
        else {
            return self.end_words();
        };
        if (count as usize) < length {
            return Ok(());
        }
        let size = Bytes::exactly(4 * count);
        self.started = None;
        let effects = match machine::decode(target, first, second, &mut self.code.accesses) {
            Some(decoded) => Effects {
                flow: decoded.flow,
                destination: decoded.distance.map(Destination::Words),
                ..Effects::of(decoded.action, size)
            },
            None => Effects::of(Action::Unknown, size),
        };
        self.push(effects, span)
    }

    /// Closes an instruction whose words were cut short.
    pub fn end_words(&mut self) -> Parsed {
        let Some(Started { count, span, .. }) = self.started.take() else { return Ok(()) };
        self.push(Effects::of(Action::Unknown, Bytes::exactly(4 * count)), span)
    }

    /// Points each branch at its destination, where that is known, and says where calls go.
    pub fn link(
        &mut self,
        callee: Callee,
        mut label: impl FnMut(crate::syntax::Expression) -> Option<usize>,
    ) {
        let instructions = &mut self.code.instructions;
        for instruction in
            instructions.iter_mut().filter(|instruction| matches!(instruction.flow, Flow::Call(_)))
        {
            instruction.flow = Flow::Call(callee);
        }
        for (index, destination) in self.branches.drain(..) {
            let to = match destination {
                Destination::Label(expression) => label(expression),
                Destination::Words(words) => counted(instructions, index, words),
            };
            if let Flow::Jump(slot) | Flow::Branch(slot) = &mut instructions[index].flow {
                *slot = to.map(|to| to as u32);
            }
        }
    }
}

/// The instruction that is `words` after the end of this one, if the sizes between are known.
fn counted(instructions: &[Instruction], index: usize, words: i16) -> Option<usize> {
    let from = instructions[index].end();
    let shift = |offset: u32| offset.checked_add_signed(4 * i32::from(words));
    let wanted = Bytes { least: shift(from.least)?, most: shift(from.most)? };
    let found = instructions.partition_point(|instruction| instruction.offset.least < wanted.least);
    (instructions.get(found)?.offset == wanted).then_some(found)
}
