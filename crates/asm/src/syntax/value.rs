//! The assembler's arithmetic, on values that may be known only as a range.
//!
//! Instructions are not encoded here, so the distance between two labels is a range. Exact values
//! wrap at 64 bits, as they do in the assembler.

use wavestart_abi::{Doubts, Estimate};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    pub low: i64,
    pub high: i64,
    /// For an address, the section that it is an offset into.
    pub section: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    OrElse,
    AndAlso,
    Equal,
    Unequal,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Or,
    OrNot,
    Xor,
    And,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    Max,
    Min,
    AlignTo,
}

impl Value {
    pub const ANY: Self = Self::between(i64::MIN, i64::MAX);

    pub const fn exact(value: i64) -> Self {
        Self::between(value, value)
    }

    pub const fn between(low: i64, high: i64) -> Self {
        Self { low, high, section: None }
    }

    /// The number, if it is one and is known.
    pub fn known(self) -> Option<i64> {
        (self.low == self.high && self.section.is_none()).then_some(self.low)
    }

    /// The value as a count, unless it is an address or certainly negative.
    pub fn estimate(self) -> Option<Estimate> {
        let high = u64::try_from(self.high).ok().filter(|_| self.section.is_none())?;
        let low = self.low.max(0) as u64;
        Some(Estimate::new(low, low, high, Doubts::CODE_LENGTH))
    }

    /// `None` for a division by zero.
    pub fn apply(self, operator: Operator, right: Self) -> Option<Self> {
        match (self.known(), right.known()) {
            (Some(left), Some(right)) => operator.apply(left, right).map(Self::exact),
            _ => Some(self.bound(operator, right).unwrap_or(Self::ANY)),
        }
    }

    fn bound(self, operator: Operator, right: Self) -> Option<Self> {
        use Operator::*;
        let ends = |low: Option<i64>, high: Option<i64>| Some(Self::between(low?, high?));
        match (operator, self.section, right.section) {
            (Add, None, section) | (Add, section, None) => {
                let sum = ends(self.low.checked_add(right.low), self.high.checked_add(right.high));
                Some(Self { section, ..sum? })
            }
            (Subtract, section, None) => {
                let rest = ends(self.low.checked_sub(right.high), self.high.checked_sub(right.low));
                Some(Self { section, ..rest? })
            }
            // Both ends of an offset are running sums, so what precedes both labels cancels.
            (Subtract, left, other) if left == other => {
                let (a, b) = (self.low.checked_sub(right.low)?, self.high.checked_sub(right.high)?);
                Some(Self::between(a.min(b), a.max(b)))
            }
            (_, None, None) if self.low >= 0 => self.bound_count(operator, right),
            _ => None,
        }
    }

    fn bound_count(self, operator: Operator, right: Self) -> Option<Self> {
        use Operator::*;
        let rising = || {
            let (low, high) =
                (operator.apply(self.low, right.low)?, operator.apply(self.high, right.high)?);
            Some(Self::between(low, high))
        };
        let small =
            self.high < 1 << 31 && (0..1 << 31).contains(&right.low) && right.high < 1 << 31;
        let spanned = |high: i64| (u64::MAX.checked_shr(high.leading_zeros()).unwrap_or(0)) as i64;
        match (operator, right.known()) {
            (Max | Min, _) => rising(),
            (Multiply, _) | (Divide | AlignTo, Some(_)) if small => rising(),
            (ShiftLeft | ShiftRight, Some(0..32)) if small => rising(),
            (Or | Xor, Some(0)) => Some(self),
            // A mask that clears only low bits keeps the order of values.
            (And, Some(mask)) if spanned(self.high) & !(mask | mask.wrapping_sub(1)) == 0 => {
                rising()
            }
            (And, Some(mask)) => Some(Self::between(0, spanned(self.high) & mask)),
            (Or, _) if small => {
                Some(Self::between(self.low.max(right.low), spanned(self.high | right.high)))
            }
            _ => None,
        }
    }
}

impl Operator {
    fn apply(self, left: i64, right: i64) -> Option<i64> {
        // A comparison that holds gives all ones, where a logical operator gives 1.
        let ones = |holds: bool| -i64::from(holds);
        Some(match self {
            Self::Divide | Self::Remainder | Self::AlignTo if right == 0 => return None,
            Self::OrElse => (left != 0 || right != 0).into(),
            Self::AndAlso => (left != 0 && right != 0).into(),
            Self::Equal => ones(left == right),
            Self::Unequal => ones(left != right),
            Self::Less => ones(left < right),
            Self::LessOrEqual => ones(left <= right),
            Self::Greater => ones(left > right),
            Self::GreaterOrEqual => ones(left >= right),
            Self::Add => left.wrapping_add(right),
            Self::Subtract => left.wrapping_sub(right),
            Self::Or => left | right,
            Self::OrNot => left | !right,
            Self::Xor => left ^ right,
            Self::And => left & right,
            Self::Multiply => left.wrapping_mul(right),
            Self::Divide => left.wrapping_div(right),
            Self::Remainder => left.wrapping_rem(right),
            Self::ShiftLeft => left.wrapping_shl(right as u32),
            Self::ShiftRight => (left as u64).wrapping_shr(right as u32) as i64,
            Self::Max => left.max(right),
            Self::Min => left.min(right),
            Self::AlignTo => (left as u64).div_ceil(right as u64).wrapping_mul(right as u64) as i64,
        })
    }
}
