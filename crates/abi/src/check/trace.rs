//! Follows control from the entry point, to learn what each register may hold at each instruction.
//!
//! A computed jump may land on any block that nothing else leads to, or on any from its own on. There,
//! whatever the kernel writes anywhere counts as written, so doubt never becomes an alarm.

use std::collections::BTreeSet;
use std::ops::Range;

use super::code::{Access, Action, Callee, Code, Flow, Instruction, Registers};
use super::{CHECKS_SKIPPED, Subject};
use crate::entry::{EntryRegisters, Location, Source};
use crate::report::RegisterFile;
use crate::{Reason, reason};

/// Each block keeps a [`State`], so their number bounds the memory.
pub const MAX_BLOCKS: usize = 200_000;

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

    fn add(&mut self, other: &Self) {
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
    fn join(&mut self, other: &Self) -> bool {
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
fn unseen_writes(instruction: &Instruction) -> Option<RegisterSet> {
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

struct Block {
    range: Range<usize>,
    /// Whether known edges lead here from the entry point.
    reached: bool,
    state: Option<Box<State>>,
}

pub struct Trace<'a> {
    code: &'a Code,
    entry: &'a EntryRegisters,
    blocks: Vec<Block>,
    /// The first reached instruction that may go somewhere unknown.
    first_leap: Option<usize>,
}

impl<'a> Trace<'a> {
    /// `None` past [`MAX_BLOCKS`].
    pub fn new(subject: &Subject<'a>, second_entry: Option<usize>) -> Option<Self> {
        let (code, range) = (&*subject.body.code, subject.body.range.clone());
        let mut starts: Vec<usize> = [range.start].into_iter().chain(second_entry).collect();
        let roots = starts.clone();
        for index in range.clone() {
            match code.instructions[index].flow {
                Flow::Next => {}
                Flow::Jump(Some(to)) | Flow::Branch(Some(to)) => {
                    starts.extend([index + 1, to as usize])
                }
                _ => starts.push(index + 1),
            }
        }
        starts.retain(|start| range.contains(start));
        starts.sort_unstable();
        starts.dedup();
        if starts.len() > MAX_BLOCKS {
            return None;
        }
        let ends = starts.iter().skip(1).chain([&range.end]);
        let blocks = starts.iter().zip(ends).map(|(start, end)| Block {
            range: *start..*end,
            reached: false,
            state: None,
        });
        let mut trace =
            Self { code, entry: subject.entry, blocks: blocks.collect(), first_leap: None };
        let roots: Vec<usize> = roots.into_iter().filter_map(|root| trace.block_at(root)).collect();
        trace.mark_reached(roots.clone());
        trace.solve(&roots, range);
        Some(trace)
    }

    fn block_at(&self, instruction: usize) -> Option<usize> {
        self.blocks.binary_search_by_key(&instruction, |block| block.range.start).ok()
    }

    /// The blocks that can follow one, and whether something unknown can too.
    fn successors(&self, block: usize) -> ([Option<usize>; 2], bool) {
        let next = Some(block + 1).filter(|next| *next < self.blocks.len());
        let (falls_to, destination) =
            match self.code.instructions[self.blocks[block].range.end - 1].flow {
                Flow::Next => return ([next, None], false),
                Flow::Stop => return ([None, None], false),
                Flow::Call(_) => (next, None),
                Flow::Jump(to) => (None, to),
                Flow::Branch(to) => (next, to),
            };
        // A compiler may branch to the very end of a function, for a path that cannot happen.
        let ends =
            destination.map(|to| to as usize) == self.blocks.last().map(|last| last.range.end);
        let jumps_to = destination.and_then(|to| self.block_at(to as usize));
        ([falls_to, jumps_to], jumps_to.is_none() && !ends)
    }

    fn mark_reached(&mut self, mut pending: Vec<usize>) {
        while let Some(block) = pending.pop() {
            if !std::mem::replace(&mut self.blocks[block].reached, true) {
                let (successors, leaps) = self.successors(block);
                pending.extend(successors.into_iter().flatten());
                let leap = leaps.then(|| self.blocks[block].range.end - 1);
                self.first_leap = self.first_leap.into_iter().chain(leap).min();
            }
        }
    }

    fn solve(&mut self, roots: &[usize], range: Range<usize>) {
        let launch = State::at_launch(self.entry, true);
        let mut anywhere = RegisterSet::default();
        for instruction in
            &self.code.instructions[if self.first_leap.is_some() { range } else { 0..0 }]
        {
            let writes =
                self.code.accesses(instruction).iter().filter(|access| access.role.may_write());
            writes.for_each(|access| anywhere.insert(access.registers));
            unseen_writes(instruction).iter().for_each(|unseen| anywhere.add(unseen));
        }
        let landed = State { written: anywhere, fresh: launch.fresh, held: [Held::Unknown; SGPRS] };
        let mut pending = BTreeSet::new();
        for (index, block) in self.blocks.iter_mut().enumerate() {
            let mut instructions = self.code.instructions[block.range.clone()].iter();
            let state = match roots {
                [header, _] if *header == index => State::at_launch(self.entry, false),
                _ if roots.contains(&index) => launch.clone(),
                _ if block.reached || self.first_leap.is_none() => continue,
                _ if instructions.all(|instruction| instruction.action == Action::Padding) => {
                    continue;
                }
                _ => landed.clone(),
            };
            block.state = Some(Box::new(state));
            pending.insert(index);
        }
        while let Some(index) = pending.pop_first() {
            let Block { range, state: Some(state), .. } = &mut self.blocks[index] else { continue };
            if self.first_leap.is_some_and(|leap| leap < range.start) {
                state.written.add(&anywhere);
            }
            let mut state = State::clone(state);
            for instruction in &self.code.instructions[range.clone()] {
                state.run(self.entry, instruction, self.code.accesses(instruction));
            }
            for next in self.successors(index).0.into_iter().flatten() {
                let slot = &mut self.blocks[next].state;
                if slot.as_mut().is_none_or(|known| known.join(&state)) {
                    slot.get_or_insert_with(|| Box::new(state.clone()));
                    pending.insert(next);
                }
            }
        }
    }

    /// The first instruction with this action that known edges lead to.
    pub fn first_doing(&self, action: Action) -> Option<usize> {
        let mut reached = self.blocks.iter().filter(|block| block.reached);
        reached.find_map(|block| {
            let mut instructions = self.code.instructions[block.range.clone()].iter();
            Some(
                block.range.start
                    + instructions.position(|instruction| instruction.action == action)?,
            )
        })
    }

    /// The instructions that known edges lead to.
    fn reached(&self) -> impl Iterator<Item = (usize, &'a Instruction)> {
        self.possible()
            .filter(|(.., reached)| *reached)
            .map(|(index, instruction, _)| (index, instruction))
    }

    /// The instructions that can run, each with whether known edges lead to it.
    pub fn possible(&self) -> impl Iterator<Item = (usize, &'a Instruction, bool)> {
        let live = self.blocks.iter().filter(|block| block.state.is_some());
        live.flat_map(|block| {
            block.range.clone().map(|index| (index, &self.code.instructions[index], block.reached))
        })
    }

    /// Shows `visit` each instruction that can run, with the state before it.
    pub fn replay(&self, mut visit: impl FnMut(usize, &Instruction, &[Access], &State)) {
        for block in &self.blocks {
            let Some(mut state) = block.state.as_deref().cloned() else { continue };
            for index in block.range.clone() {
                let instruction = &self.code.instructions[index];
                let accesses = self.code.accesses(instruction);
                visit(index, instruction, accesses, &state);
                state.run(self.entry, instruction, accesses);
            }
        }
    }

    /// Whether every register that can be read is named by an instruction here.
    pub fn sees_every_read(&self) -> bool {
        self.possible().all(|(_, instruction, _)| unseen_writes(instruction).is_none())
    }

    /// The first instruction that silences a check, and what it silences.
    pub fn blind_spot(&self) -> Option<(usize, Reason)> {
        let unknown =
            self.possible().filter(|(_, instruction, _)| instruction.action == Action::Unknown);
        let (mut unknown, skipped) = (
            unknown.map(|(index, ..)| index),
            "`unset-register`, `wrong-pointer`, `kernarg-bounds` and `unread-input`",
        );
        if let Some(index) = unknown.next() {
            let others = match unknown.count() as u64 {
                0 => crate::Text::default(),
                count => crate::text!(" and {}", crate::Operand::count(count, "other")),
            };
            let why = reason!(
                CHECKS_SKIPPED,
                "Wavestart cannot tell what this instruction{} may do, so {} were skipped from here on, and `register-allocation` left out their registers.",
                others,
                crate::text!(skipped)
            );
            return Some((index, why));
        }
        self.reached().find_map(|(index, instruction)| match (instruction.action, instruction.flow) {
            (Action::Indexes(_), _) => Some((index, reason!(CHECKS_SKIPPED, "Registers are picked at run time from here on, so `unset-register` was skipped for their file, and `register-allocation` saw only the numbers as written."))),
            (_, Flow::Call(Callee::Anywhere)) => Some((index, reason!(CHECKS_SKIPPED, "A call may set any register, so {} were skipped after this one.", crate::text!(skipped)))),
            _ => None,
        })
    }
}
