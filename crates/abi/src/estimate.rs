//! Numbers that may be in doubt. The certainty is derived, so no rule has to remember it.

use std::fmt;
use std::ops::{Add, BitOr};

use serde::{Deserialize, Serialize};

use crate::{Operand, Text, text};

/// What a value promises about the one that LLVM 22 gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Certainty {
    Exact,
    AtLeast,
    AtMost,
    Assumed,
}

impl Certainty {
    pub fn name(self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::AtLeast => "at-least",
            Self::AtMost => "at-most",
            Self::Assumed => "assumed",
        }
    }

    /// What stands before a value of this certainty.
    pub fn sign(self) -> &'static str {
        match self {
            Self::Exact => "",
            Self::AtLeast => "≥ ",
            Self::AtMost => "≤ ",
            Self::Assumed => "≈ ",
        }
    }
}

bitflags::bitflags! {
    /// The unknowns that keep a value from being exact.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Doubts: u16 {
        const REGISTERS = 1;
        const SPILLS = 1 << 1;
        const PROMOTION = 1 << 2;
        const OPTIMISATION = 1 << 3;
        const INLINING = 1 << 4;
        const CODE_LENGTH = 1 << 5;
        const DYNAMIC_LDS = 1 << 6;
        const PROCESSOR = 1 << 7;
        const LINKING = 1 << 8;
        const UNREAD_CODE = 1 << 9;
        const WORKGROUP_SIZE = 1 << 10;
        const INFERENCE = 1 << 11;
        const ODD_TYPE = 1 << 12;
    }
}

impl Doubts {
    /// Each unknown, as a phrase that follows "depends on".
    pub fn phrases(self) -> impl Iterator<Item = &'static str> {
        const PHRASES: [(Doubts, &str); 13] = [
            (Doubts::REGISTERS, "register allocation"),
            (Doubts::SPILLS, "whether registers spill"),
            (Doubts::PROMOTION, "which arrays stay in memory"),
            (Doubts::OPTIMISATION, "which code survives optimisation"),
            (Doubts::INLINING, "which calls are inlined"),
            (Doubts::CODE_LENGTH, "the length of the code"),
            (Doubts::DYNAMIC_LDS, "the LDS that the launch adds"),
            (Doubts::PROCESSOR, "the processor, which is only assumed"),
            (Doubts::WORKGROUP_SIZE, "the workgroup size, which the file does not give"),
            (Doubts::ODD_TYPE, "how LLVM splits a vector whose elements have an unusual width"),
            (Doubts::LINKING, "linking"),
            (Doubts::INFERENCE, "how far the attributor follows pointers"),
            (Doubts::UNREAD_CODE, "the instructions, which are not disassembled"),
        ];
        let held = PHRASES.into_iter().filter(move |(doubt, _)| self.contains(*doubt));
        held.map(|(_, phrase)| phrase)
    }
}

/// A range that holds LLVM's value, the likeliest value in it, and why it is a range.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Estimate {
    low: u64,
    best: u64,
    high: u64,
    doubts: Doubts,
}

impl Estimate {
    /// The upper end of a range that has none. Arithmetic saturates at it.
    pub const UNBOUNDED: u64 = u64::MAX;
    pub const ZERO: Self = Self::exact(0);

    pub const fn exact(value: u64) -> Self {
        Self { low: value, best: value, high: value, doubts: Doubts::empty() }
    }

    /// The range widens to hold `best`.
    pub fn new(low: u64, best: u64, high: u64, doubts: Doubts) -> Self {
        let (low, high) = (low.min(best), high.max(best));
        let doubts = if low == high { Doubts::empty() } else { doubts };
        Self { low, best, high, doubts }
    }

    pub fn at_least(low: u64, doubts: Doubts) -> Self {
        Self::new(low, low, Self::UNBOUNDED, doubts)
    }

    /// A yes or no that could go either way.
    pub fn maybe(likeliest: bool, doubts: Doubts) -> Self {
        Self::new(0, likeliest.into(), 1, doubts)
    }

    pub fn low(self) -> u64 {
        self.low
    }

    pub fn best(self) -> u64 {
        self.best
    }

    pub fn high(self) -> u64 {
        self.high
    }

    pub fn doubts(self) -> Doubts {
        self.doubts
    }

    pub fn is_exact(self) -> bool {
        self.low == self.high
    }

    /// Whether the likeliest value is not zero.
    pub fn likely(self) -> bool {
        self.best != 0
    }

    /// Whether the value cannot be zero.
    pub fn surely(self) -> bool {
        self.low != 0
    }

    /// Whether the value can be other than zero.
    pub fn possibly(self) -> bool {
        self.high != 0
    }

    pub fn certainty(self) -> Certainty {
        if self.is_exact() {
            Certainty::Exact
        } else if self.doubts.contains(Doubts::PROCESSOR) {
            Certainty::Assumed
        } else if self.best == self.low {
            Certainty::AtLeast
        } else if self.best == self.high {
            Certainty::AtMost
        } else {
            Certainty::Assumed
        }
    }

    /// A sentence that names what keeps the value from being exact. It is empty for one that is.
    pub fn doubt(self) -> Text {
        if self.doubts.is_empty() {
            return Text::default();
        }
        text!("The final value depends on {}.", Operand::Doubts(self.doubts))
    }

    /// The certainty of a yes or no, for which a bound would promise nothing.
    pub fn flag_certainty(self) -> Certainty {
        if self.is_exact() { Certainty::Exact } else { Certainty::Assumed }
    }

    /// Applies a function that never falls, or never rises.
    pub fn map(self, monotonic: impl Fn(u64) -> u64) -> Self {
        let (first, last) = (monotonic(self.low), monotonic(self.high));
        Self::new(first.min(last), monotonic(self.best), first.max(last), self.doubts)
    }

    /// Applies a function that never falls as either operand rises.
    pub fn zip(self, other: Self, rising: impl Fn(u64, u64) -> u64) -> Self {
        Self::new(
            rising(self.low, other.low),
            rising(self.best, other.best),
            rising(self.high, other.high),
            self.doubts | other.doubts,
        )
    }

    pub fn max(self, other: impl Into<Self>) -> Self {
        self.zip(other.into(), u64::max)
    }

    pub fn min(self, other: impl Into<Self>) -> Self {
        self.zip(other.into(), u64::min)
    }

    /// 1 where the value is not zero, else 0.
    pub fn flag(self) -> Self {
        self.min(1)
    }

    pub fn and(self, other: impl Into<Self>) -> Self {
        self.flag().min(other.into().flag())
    }

    pub fn negated(self) -> Self {
        self.map(|value| (value == 0).into())
    }

    /// `yes` where this flag holds and `no` where it does not.
    pub fn select(self, yes: impl Into<Self>, no: impl Into<Self>) -> Self {
        let (yes, no) = (yes.into(), no.into());
        let (likelier, other) = if self.likely() { (yes, no) } else { (no, yes) };
        if self.surely() || !self.possibly() {
            likelier
        } else {
            likelier.or_else(other, self.doubts)
        }
    }

    /// This value, allowing that `doubts` may make it `other` instead.
    pub fn or_else(self, other: impl Into<Self>, doubts: Doubts) -> Self {
        let other = other.into();
        let doubts = self.doubts | other.doubts | doubts;
        Self::new(self.low.min(other.low), self.best, self.high.max(other.high), doubts)
    }

    /// This value, allowing that `doubts` may raise it without limit.
    pub fn or_more(self, doubts: Doubts) -> Self {
        self.or_else(Self::UNBOUNDED, doubts)
    }

    pub fn round_up(self, multiple: u64) -> Self {
        self.map(|value| round_up(value, multiple))
    }
}

/// Rounds up to a multiple. Past `u64` the result is [`Estimate::UNBOUNDED`], never a wrapped value.
pub fn round_up(value: u64, multiple: u64) -> u64 {
    value.checked_next_multiple_of(multiple.max(1)).unwrap_or(Estimate::UNBOUNDED)
}

impl From<u64> for Estimate {
    fn from(value: u64) -> Self {
        Self::exact(value)
    }
}

impl From<bool> for Estimate {
    fn from(value: bool) -> Self {
        Self::exact(value.into())
    }
}

impl<T: Into<Estimate>> Add<T> for Estimate {
    type Output = Self;

    fn add(self, other: T) -> Self {
        self.zip(other.into(), u64::saturating_add)
    }
}

impl<T: Into<Estimate>> BitOr<T> for Estimate {
    type Output = Self;

    fn bitor(self, other: T) -> Self {
        self.max(other).flag()
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", self.certainty().sign(), self.best)
    }
}
