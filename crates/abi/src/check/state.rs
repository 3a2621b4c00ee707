//! What is known of the registers at one point, and how an instruction changes that.

use std::ops::Range;

use super::code::{Access, Action, Callee, Flow, Instruction, Registers};
use crate::entry::{EntryRegisters, Location, Source};
use crate::report::RegisterFile;

const SGPRS: usize = 106;

/// A set of registers. One past what it has room for counts as a member.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct RegisterSet([u64; 11]);

impl RegisterSet {
    const ALL: Self = Self([u64::MAX; 11]);

    fn bits_of(file: RegisterFile) -> Range<usize> {
        match file {
            RegisterFile::Sgpr => 0..128,
            RegisterFile::Ttmp => 128..192,
            RegisterFile::Vgpr => 192..448,
            RegisterFile::Agpr => 448..704,
            RegisterFile::Special => 0..0,
        }
    }

    fn set(&mut self, file: RegisterFile, numbers: Range<usize>, on: bool) {
        let bits = Self::bits_of(file);
        let (mut bit, end) = (bits.start + numbers.start, bits.end.min(bits.start + numbers.end));
        while bit < end {
            let count = (end - bit).min(64 - bit % 64);
            let (word, mask) = (&mut self.0[bit / 64], u64::MAX >> (64 - count) << (bit % 64));
            *word = if on { *word | mask } else { *word & !mask };
            bit += count;
        }
    }

    pub fn has(&self, file: RegisterFile, number: usize) -> bool {
        let bits = Self::bits_of(file);
        let bit = bits.start + number;
        bit >= bits.end || self.0[bit / 64] >> (bit % 64) & 1 == 1
    }

    pub fn insert(&mut self, registers: Registers) {
        self.set(registers.file, registers.numbers(), true);
    }

    pub fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(word, more)| *word |= more);
    }

    /// The registers that the launch gives a value.
    fn launched(entry: &EntryRegisters, preloads: bool) -> Self {
        let mut set = Self::default();
        let is_filled =
            |source| source != Source::Padding && (preloads || source != Source::Preloaded);
        for placed in entry.placed.iter().filter(|placed| is_filled(placed.source)) {
            let Location { file, first, .. } = placed.at;
            set.set(file, first as usize..placed.at.end() as usize, true);
        }
        set
    }
}

/// What an SGPR holds on every known path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Held {
    Unknown,
    /// What this SGPR started with, plus a constant.
    Launched(u8, i32),
    /// The kernarg dword at this offset.
    Argument(u32),
}

#[derive(Clone, PartialEq)]
pub struct State {
    /// What some path has written.
    pub written: RegisterSet,
    /// What some path has left as the launch set it.
    pub fresh: RegisterSet,
    held: [Held; SGPRS],
}

impl State {
    /// Only firmware that `preloads` fills the registers of preloaded arguments.
    pub fn at_launch(entry: &EntryRegisters, preloads: bool) -> Self {
        let fresh = RegisterSet::launched(entry, preloads);
        let start = |sgpr| {
            if fresh.has(RegisterFile::Sgpr, sgpr) {
                Held::Launched(sgpr as u8, 0)
            } else {
                Held::Unknown
            }
        };
        Self { written: RegisterSet::default(), fresh, held: std::array::from_fn(start) }
    }

    /// The state where a computed jump lands, after code that may have written `written`.
    pub fn landed(&self, written: RegisterSet) -> Self {
        Self { written, fresh: self.fresh, held: [Held::Unknown; SGPRS] }
    }

    pub fn held(&self, registers: Registers, word: usize) -> Held {
        let held = self
            .held
            .get(usize::from(registers.first) + word)
            .filter(|_| registers.file == RegisterFile::Sgpr);
        held.copied().unwrap_or(Held::Unknown)
    }

    /// The SGPR that this pair started in, and what has been added to it.
    pub fn pointer(&self, pair: Registers) -> Option<(u32, i32)> {
        match (self.held(pair, 0), self.held(pair, 1)) {
            (Held::Launched(low, plus), Held::Launched(high, 0)) if high == low + 1 => {
                Some((low.into(), plus))
            }
            _ => None,
        }
    }

    /// The offset in the kernarg segment that an instruction loads from, if it is such a load.
    pub fn kernarg_offset(
        &self,
        entry: &EntryRegisters,
        action: Action,
        accesses: &[Access],
    ) -> Option<i64> {
        let (Action::ScalarLoad(Some(offset)), [_, base, ..]) = (action, accesses) else {
            return None;
        };
        let (first, plus) = self.pointer(base.registers)?;
        (entry.find(Source::KernargPointer)?.at.first == first)
            .then(|| i64::from(offset) + i64::from(plus))
    }

    pub fn run(&mut self, entry: &EntryRegisters, instruction: &Instruction, accesses: &[Access]) {
        let loaded = self
            .kernarg_offset(entry, instruction.action, accesses)
            .and_then(|at| u32::try_from(at).ok());
        let copied = match (instruction.action, accesses) {
            (Action::Add(more), [_, source]) => {
                [0, 1].map(|word| match self.held(source.registers, word) {
                    Held::Launched(sgpr, plus) if word == 0 => plus
                        .checked_add(more)
                        .map_or(Held::Unknown, |sum| Held::Launched(sgpr, sum)),
                    held if more == 0 || word == 1 => held,
                    _ => Held::Unknown,
                })
            }
            _ => [Held::Unknown; 2],
        };
        for Access { registers, .. } in accesses.iter().filter(|access| access.role.may_write()) {
            self.written.insert(*registers);
            self.fresh.set(registers.file, registers.numbers(), false);
            if registers.file == RegisterFile::Sgpr {
                for (word, held) in self
                    .held
                    .iter_mut()
                    .skip(registers.first.into())
                    .take(registers.count.into())
                    .enumerate()
                {
                    *held = match loaded {
                        Some(offset) => Held::Argument(offset.saturating_add(4 * word as u32)),
                        None => copied.get(word).copied().unwrap_or(Held::Unknown),
                    };
                }
            }
        }
        let unseen = unseen_writes(instruction);
        unseen.iter().for_each(|unseen| self.written.add(unseen));
        if unseen.is_some_and(|unseen| unseen.has(RegisterFile::Sgpr, 0))
            || matches!(instruction.flow, Flow::Call(_))
        {
            self.held = [Held::Unknown; SGPRS];
        }
    }

    /// Takes in another path, and says whether that changed anything.
    pub fn join(&mut self, other: &Self) -> bool {
        let before = (self.written, self.fresh);
        self.written.add(&other.written);
        self.fresh.add(&other.fresh);
        let mut changed = before != (self.written, self.fresh);
        for (held, other) in self.held.iter_mut().zip(other.held) {
            if *held != other && *held != Held::Unknown {
                (*held, changed) = (Held::Unknown, true);
            }
        }
        changed
    }
}

/// What an instruction may write without naming it.
pub fn unseen_writes(instruction: &Instruction) -> Option<RegisterSet> {
    match (instruction.action, instruction.flow) {
        (Action::Unknown, _) | (_, Flow::Call(Callee::Anywhere)) => Some(RegisterSet::ALL),
        (Action::Indexes(file), _) => {
            let mut whole_file = RegisterSet::default();
            whole_file.set(file, 0..256, true);
            Some(whole_file)
        }
        _ => None,
    }
}
