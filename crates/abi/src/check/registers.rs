//! Sets of registers.

use std::ops::Range;

use super::code::{Action, Callee, Flow, Instruction, Registers};
use crate::entry::{EntryRegisters, Source};
use crate::report::RegisterFile;

/// A set of registers. One past what it has room for counts as a member.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct RegisterSet([u64; 11]);

/// The words that hold each [`RegisterFile`].
const WORDS: [Range<usize>; 5] = [0..2, 3..7, 7..11, 2..3, 0..0];

impl RegisterSet {
    const ALL: Self = Self([u64::MAX; 11]);

    /// Visits each word that holds some of the registers, with their bits in it.
    #[inline(always)]
    fn each_word(Registers { file, first, count }: Registers, mut visit: impl FnMut(usize, u64)) {
        let Range { start, end } = WORDS[file as usize];
        let (mut word, mut bit) = (start + usize::from(first / 64), first % 64);
        if (1..=64 - bit).contains(&count) && word < end {
            return visit(word, u64::MAX >> (64 - count) << bit);
        }
        let mut left = count;
        while word < end && left > 0 {
            let here = left.min(64 - bit);
            visit(word, u64::MAX >> (64 - here) << bit);
            (word, bit, left) = (word + 1, 0, left - here);
        }
    }

    pub fn has(&self, file: RegisterFile, number: usize) -> bool {
        let Range { start, end } = WORDS[file as usize];
        start + number / 64 >= end || self.0[start + number / 64] >> (number % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn insert(&mut self, registers: Registers) {
        Self::each_word(registers, |word, bits| self.0[word] |= bits);
    }

    /// Inserts those of the registers that `other` has.
    #[inline(always)]
    pub fn insert_from(&mut self, other: &Self, registers: Registers) {
        Self::each_word(registers, |word, bits| self.0[word] |= other.0[word] & bits);
    }

    /// Inserts the registers, and takes them out of `other`.
    #[inline(always)]
    pub fn take_from(&mut self, other: &mut Self, registers: Registers) {
        Self::each_word(registers, |word, bits| {
            self.0[word] |= bits;
            other.0[word] &= !bits;
        });
    }

    pub fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(word, more)| *word |= more);
    }

    /// The registers that the launch gives a value.
    pub fn launched(entry: &EntryRegisters, preloads: bool) -> Self {
        let mut set = Self::default();
        let is_filled =
            |source| source != Source::Padding && (preloads || source != Source::Preloaded);
        for at in entry.placed.iter().filter(|it| is_filled(it.source)).map(|placed| placed.at) {
            set.insert(Registers { file: at.file, first: at.first as u16, count: at.count as u16 });
        }
        set
    }

    /// What an instruction may write without naming it.
    #[inline(always)]
    pub fn unseen_writes(instruction: &Instruction) -> Option<Self> {
        match (instruction.action, instruction.flow) {
            (Action::Unknown, _) | (_, Flow::Call(Callee::Anywhere)) => Some(Self::ALL),
            (Action::Indexes(file), _) => {
                let mut whole_file = Self::default();
                whole_file.0[WORDS[file as usize].clone()].fill(u64::MAX);
                Some(whole_file)
            }
            _ => None,
        }
    }
}
