//! What is known of the registers at one point, and how an instruction changes that.

use std::rc::Rc;

use super::code::{Access, Action, Flow, Instruction, Registers};
use super::registers::RegisterSet;
use crate::entry::{EntryRegisters, Source};
use crate::report::RegisterFile;

const SGPRS: usize = 106;

/// What an SGPR holds on every known path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Held {
    Unknown,
    /// What this SGPR started with, plus a constant.
    Launched(u8, i32),
    /// The kernarg dword at this offset.
    Argument(u32),
}

#[derive(Clone)]
pub struct State {
    /// What some path has written.
    pub written: RegisterSet,
    /// What some path has left as the launch set it.
    pub fresh: RegisterSet,
    /// Shared, since few blocks change it. Only the SGPRs whose bit is in `known` count.
    held: Rc<[Held; SGPRS]>,
    known: u128,
}

impl State {
    /// Only firmware that `preloads` fills the registers of preloaded arguments.
    pub fn at_launch(entry: &EntryRegisters, preloads: bool) -> Self {
        let fresh = RegisterSet::launched(entry, preloads);
        let filled = (0..SGPRS).filter(|sgpr| fresh.has(RegisterFile::Sgpr, *sgpr));
        let known = filled.fold(0, |known, sgpr| known | 1 << sgpr);
        let held = Rc::new(std::array::from_fn(|sgpr| Held::Launched(sgpr as u8, 0)));
        Self { written: RegisterSet::default(), fresh, held, known }
    }

    /// The state where a computed jump lands, after code that may have written `written`.
    pub fn landed(&self, written: RegisterSet) -> Self {
        Self { written, known: 0, ..self.clone() }
    }

    pub fn held(&self, registers: Registers, word: usize) -> Held {
        let sgpr = usize::from(registers.first) + word;
        let is_known =
            registers.file == RegisterFile::Sgpr && sgpr < SGPRS && self.known >> sgpr & 1 == 1;
        if is_known { self.held[sgpr] } else { Held::Unknown }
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

    #[inline(always)]
    pub fn run(&mut self, entry: &EntryRegisters, instruction: &Instruction, accesses: &[Access]) {
        if self.known != 0 && matches!(instruction.action, Action::ScalarLoad(_) | Action::Add(_)) {
            return self.carry(entry, instruction.action, accesses);
        }
        for access in accesses.iter().filter(|access| access.role.may_write()) {
            self.write(access.registers);
        }
        if matches!((instruction.action, instruction.flow), (Action::Other, Flow::Next)) {
            return;
        }
        if let Some(unseen) = RegisterSet::unseen_writes(instruction) {
            self.written.add(&unseen);
            self.known = if unseen.has(RegisterFile::Sgpr, 0) { 0 } else { self.known };
        }
        if matches!(instruction.flow, Flow::Call(_)) {
            self.known = 0;
        }
    }

    #[inline(always)]
    fn write(&mut self, registers: Registers) {
        self.written.take_from(&mut self.fresh, registers);
        if registers.file == RegisterFile::Sgpr && self.known != 0 {
            let bits = !u128::MAX.unbounded_shl(registers.count.into());
            self.known &= !bits.unbounded_shl(registers.first.into());
        }
    }

    /// Runs a load or a copy, whose result may be known.
    fn carry(&mut self, entry: &EntryRegisters, action: Action, accesses: &[Access]) {
        let loaded =
            self.kernarg_offset(entry, action, accesses).and_then(|at| u32::try_from(at).ok());
        let copied = match (action, accesses) {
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
            self.write(*registers);
            let is_followed = |sgpr: &usize| registers.file == RegisterFile::Sgpr && *sgpr < SGPRS;
            for (word, sgpr) in registers.numbers().take_while(is_followed).enumerate() {
                let held = match loaded {
                    Some(offset) => Held::Argument(offset.saturating_add(4 * word as u32)),
                    None => copied.get(word).copied().unwrap_or(Held::Unknown),
                };
                if held != Held::Unknown {
                    Rc::make_mut(&mut self.held)[sgpr] = held;
                    self.known |= 1 << sgpr;
                }
            }
        }
    }

    /// Takes in another path, and says whether that changed anything.
    pub fn join(&mut self, other: &Self) -> bool {
        let before = (self.written, self.fresh, self.known);
        self.written.add(&other.written);
        self.fresh.add(&other.fresh);
        self.known &= other.known;
        if self.known != 0 && !Rc::ptr_eq(&self.held, &other.held) {
            let differing = (0..SGPRS).filter(|sgpr| self.held[*sgpr] != other.held[*sgpr]);
            self.known = differing.fold(self.known, |known, sgpr| known & !(1 << sgpr));
        }
        before != (self.written, self.fresh, self.known)
    }
}
