//! Follows control from the entry point, to learn what each register may hold at each instruction.
//!
//! A computed jump may land on any block that nothing else leads to, or on any from its own on. There,
//! whatever the kernel writes anywhere counts as written, so doubt never becomes an alarm.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::code::{Access, Action, Callee, Code, Flow, Instruction};
use super::registers::RegisterSet;
use super::state::State;
use super::{CHECKS_SKIPPED, Subject};
use crate::entry::EntryRegisters;
use crate::{Reason, reason};

/// Each block keeps a [`State`], so their number bounds the memory.
pub const MAX_BLOCKS: usize = 200_000;

struct Block {
    range: Range<usize>,
    /// Whether known edges lead here from the entry point.
    reached: bool,
    state: Option<State>,
    /// Its last instruction's destination.
    jumps_to: Option<usize>,
}

pub struct Trace<'a> {
    code: &'a Code,
    entry: &'a EntryRegisters,
    blocks: Vec<Block>,
    /// The first reached instruction that may go somewhere unknown.
    first_leap: Option<usize>,
    /// Whether any instruction may write a register that it does not name.
    has_unseen_writes: bool,
}

impl<'a> Trace<'a> {
    /// `None` past [`MAX_BLOCKS`].
    pub fn new(subject: &Subject<'a>, second_entry: Option<usize>) -> Option<Self> {
        let (code, range) = (&*subject.body.code, subject.body.range.clone());
        let mut starts: Vec<usize> = [range.start].into_iter().chain(second_entry).collect();
        let roots = starts.clone();
        let mut has_unseen_writes = false;
        for (index, instruction) in range.clone().zip(&code.instructions[range.clone()]) {
            has_unseen_writes |= RegisterSet::unseen_writes(instruction).is_some();
            match instruction.flow {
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
            jumps_to: match code.instructions[*end - 1].flow {
                Flow::Jump(Some(to)) | Flow::Branch(Some(to)) => {
                    starts.binary_search(&(to as usize)).ok()
                }
                _ => None,
            },
        });
        let mut trace = Self {
            code,
            entry: subject.entry,
            blocks: blocks.collect(),
            first_leap: None,
            has_unseen_writes,
        };
        let roots: Vec<usize> =
            roots.iter().filter_map(|root| starts.binary_search(root).ok()).collect();
        trace.mark_reached(roots.clone());
        trace.solve(&roots, range);
        Some(trace)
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
        let jumps_to = self.blocks[block].jumps_to;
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
            RegisterSet::unseen_writes(instruction).iter().for_each(|unseen| anywhere.add(unseen));
        }
        let landed = launch.landed(anywhere);
        let mut pending = BinaryHeap::new();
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
            block.state = Some(state);
            pending.push(Reverse(index));
        }
        while let Some(Reverse(index)) = pending.pop() {
            if pending.peek() == Some(&Reverse(index)) {
                continue;
            }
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
                    slot.get_or_insert_with(|| state.clone());
                    pending.push(Reverse(next));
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
            let instructions =
                block.range.clone().zip(&self.code.instructions[block.range.clone()]);
            instructions.map(|(index, instruction)| (index, instruction, block.reached))
        })
    }

    /// Shows `visit` each instruction that can run, with the state before it.
    pub fn replay(&self, mut visit: impl FnMut(usize, &Instruction, &[Access], &State)) {
        for block in &self.blocks {
            let Some(mut state) = block.state.clone() else { continue };
            for (index, instruction) in
                block.range.clone().zip(&self.code.instructions[block.range.clone()])
            {
                let accesses = self.code.accesses(instruction);
                visit(index, instruction, accesses, &state);
                state.run(self.entry, instruction, accesses);
            }
        }
    }

    /// Whether every register that can be read is named by an instruction here.
    pub fn sees_every_read(&self) -> bool {
        let is_plain = |(_, instruction, _)| RegisterSet::unseen_writes(instruction).is_none();
        !self.has_unseen_writes || self.possible().all(is_plain)
    }

    /// The first instruction that silences a check, and what it silences.
    pub fn blind_spot(&self) -> Option<(usize, Reason)> {
        self.has_unseen_writes.then_some(())?;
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
