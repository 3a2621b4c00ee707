//! The few facts about a function's body that bear on the ABI.

use std::ops::Range;

use super::Layout;
use crate::attribute::Implicit;
use crate::{Doubts, Estimate, Span, Str};

/// How sure it is that a piece of a body survives optimisation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// It is not in the text.
    #[default]
    Absent,
    /// Nothing uses its result, or no path leads to it.
    Dead,
    /// It is used, but could be folded away.
    Likely,
    /// It has a side effect, on the path that always runs.
    Sure,
}

impl From<Reach> for Estimate {
    fn from(reach: Reach) -> Self {
        match reach {
            Reach::Absent => Estimate::ZERO,
            Reach::Dead | Reach::Likely => {
                Estimate::maybe(reach == Reach::Likely, Doubts::OPTIMISATION)
            }
            Reach::Sure => Estimate::exact(1),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    pub span: Span,
    pub reach: Reach,
}

#[derive(Clone, Debug, Default)]
pub struct Body {
    /// One for each callee and way of calling it, at its surest site.
    pub calls: Vec<Call>,
    /// The calls that were inlined, whose facts are now among these.
    pub inlined: Vec<Call>,
    /// Whether inlining may have dropped some of the calls and variables here, or kept others.
    pub pruned: bool,
    /// Each at its surest site.
    pub effects: Vec<(Effect, Site)>,
    pub hidden_accesses: Vec<HiddenAccess>,
    /// The registers that inline assembly names.
    pub assembly: Vec<(NamedRegisters, Site)>,
    /// The instructions and directives in all of its inline assembly.
    pub assembly_statements: u64,
    pub objects: Vec<StackObject>,
    /// Indices into the program's variables, in the order of their first use.
    pub variables: Vec<(usize, Site)>,
}

impl Body {
    pub fn site(&self, effect: Effect) -> Option<Site> {
        self.effects.iter().find(|(held, _)| *held == effect).map(|(_, site)| *site)
    }

    pub fn note(&mut self, effect: Effect, site: Site) {
        match self.effects.iter_mut().find(|(held, _)| *held == effect) {
            Some((_, held)) if site.reach > held.reach => *held = site,
            Some(_) => {}
            None => self.effects.push((effect, site)),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Call {
    /// An index into the program's functions, if the call is direct.
    pub callee: Option<usize>,
    pub site: Site,
    /// Whether it may become a jump.
    pub tail: bool,
    /// Whether it names an alias that stays one.
    pub through_alias: bool,
    /// Whether `alwaysinline` asks that it be inlined.
    pub inlined: bool,
}

/// Something that a body does which the ABI must provide for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Reads(Implicit),

    /// Asks whether a flat pointer leads into LDS or scratch.
    TestsAperture,
    CastsLdsToFlat,
    CastsPrivateToFlat,
    Traps,
    /// Calls an intrinsic that LLVM thinks might call back into the module.
    MayCallBack,
    FlatAccess,
    GlobalAccess,
    PrivateAccess,
    /// Jumps to a chain function and does not return.
    Chains,
    Kills,
    /// Has inline assembly.
    Assembly,
    /// Has a loop, or something that becomes one.
    Loops,
    TakesFrameAddress,
}

/// A use of the pointer to the hidden arguments.
#[derive(Clone, Debug)]
pub struct HiddenAccess {
    /// `None` where it could be any of them.
    pub bytes: Option<Range<u64>>,
    pub site: Site,
    /// Whether it is a plain load of an integer, at most one step from the pointer.
    pub plain: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct NamedRegisters {
    /// A bit for each.
    pub sgprs: u128,
    /// The highest, plus one.
    pub vgprs: u64,
    pub agprs: u64,
    pub vcc: bool,
    pub flat_scratch: bool,
}

#[derive(Clone, Debug)]
pub struct StackObject {
    pub name: Str,
    pub site: Site,
    pub layout: Layout,
    /// Whether it is allocated as the function runs, not as part of its frame.
    pub dynamic: bool,
    /// Whether lifetime markers let it share space with others.
    pub scoped: bool,
    /// Whether it came with an inlined callee.
    pub inlined: bool,
    /// How sure it is that something needs it in memory: a volatile access, or an escaping address.
    pub pinned: Reach,
    /// Its elements as a vector, if it could be one.
    pub elements: Option<u64>,
    /// Whether its uses allow it to live in registers, and in LDS. `None` where that is unclear.
    pub fits_registers: Option<bool>,
    pub fits_lds: Option<bool>,
    /// Whether it is cast to a flat pointer, which prevents both unless inference undoes the cast.
    pub cast: bool,
    pub uses: u32,
}
