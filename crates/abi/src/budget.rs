//! Limits that a project sets on its kernels.

use serde::{Deserialize, Serialize};

use crate::report::{Figure, Row};
use crate::{Certainty, Diagnostic, Operand, reason, rules};

rules! {
    /// A kernel takes more scratch or VGPRs, or fits fewer waves, than `wavestart check` was told
    /// to allow.
    OVER_BUDGET = "over-budget", "Over budget", source "Wavestart";

    /// The value is only a bound or an assumption, so it may be on either side of the budget. That
    /// does not pass. Check the compiled kernel, or settle the value with `--usage-from`.
    ///
    /// A kernel with a dynamic stack has no fixed need for scratch, so it meets no scratch budget.
    BUDGET_UNDECIDED = "budget-undecided", "Budget cannot be decided", source "Wavestart";
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(default)]
pub struct Budget {
    /// Bytes per work-item.
    pub max_scratch: Option<u64>,
    /// Not counting AGPRs.
    pub max_vgprs: Option<u64>,
    /// Waves per SIMD.
    pub min_occupancy: Option<u64>,
}

impl Budget {
    /// An error for each limit that the kernel breaks or cannot be shown to keep.
    pub fn judge(&self, row: &Row) -> Vec<Diagnostic> {
        const SCRATCH: &str = "bytes of scratch";
        let scratch = match row.scratch.certainty {
            Certainty::Exact if row.dynamic_stack => Certainty::AtLeast,
            Certainty::AtMost if row.dynamic_stack => Certainty::Assumed,
            certainty => certainty,
        };
        let scratch = Figure { certainty: scratch, ..row.scratch };
        let limits = [
            (self.max_scratch, Certainty::AtMost, Some(scratch), SCRATCH),
            (self.max_vgprs, Certainty::AtMost, Some(row.vgprs), "VGPRs"),
            (self.min_occupancy, Certainty::AtLeast, row.occupancy, "waves per SIMD"),
        ];
        let judge = |(limit, bound, figure, unit): (Option<u64>, _, Option<Figure>, _)| {
            let limit = limit?;
            let kernel = Operand::code(row.name.clone());
            let target = row.target.clone();
            let side = if bound == Certainty::AtMost { "at most" } else { "at least" };
            let Some(figure) = figure else {
                return Some(reason!(
                    BUDGET_UNDECIDED,
                    "{} on {} has no figure for {}.",
                    kernel,
                    target,
                    unit
                ));
            };
            let (rule, verdict) = match keeps(figure, bound, limit) {
                Some(true) => return None,
                Some(false) => (OVER_BUDGET, ""),
                None if row.dynamic_stack && unit == SCRATCH => {
                    (BUDGET_UNDECIDED, " Its stack is dynamic, so that cannot be decided.")
                }
                None => (BUDGET_UNDECIDED, " The figure is not exact, so that cannot be decided."),
            };
            let figure = figure.to_string();
            Some(reason!(
                rule,
                "{} on {} has {} {}, and the budget is {} {}.{}",
                kernel,
                target,
                figure,
                unit,
                side,
                limit,
                verdict
            ))
        };
        let reasons = limits.into_iter().filter_map(judge);
        reasons.map(|reason| Diagnostic::error(reason).at(row.span).about(&row.name)).collect()
    }
}

/// Whether the true value is `bound` (at most or at least) `limit`, if `figure` settles that.
fn keeps(figure: Figure, bound: Certainty, limit: u64) -> Option<bool> {
    let within =
        if bound == Certainty::AtMost { figure.value <= limit } else { figure.value >= limit };
    let settled = match figure.certainty {
        Certainty::Exact => true,
        Certainty::Assumed => false,
        certainty => (certainty == bound) == within,
    };
    settled.then_some(within)
}

#[cfg(test)]
mod tests {
    use super::*;
    use Certainty::*;

    #[test]
    fn a_bound_decides_only_on_its_own_side() {
        let table = [
            (Exact, 64, AtMost, Some(true)),
            (Exact, 65, AtMost, Some(false)),
            (AtLeast, 64, AtMost, None),
            (AtLeast, 65, AtMost, Some(false)),
            (AtMost, 64, AtMost, Some(true)),
            (AtMost, 65, AtMost, None),
            (AtMost, 64, AtLeast, None),
            (AtMost, 63, AtLeast, Some(false)),
            (Exact, 64, AtLeast, Some(true)),
            (Assumed, 0, AtMost, None),
        ];
        for (certainty, value, bound, expected) in table {
            let figure = Figure { value, certainty };
            assert_eq!(keeps(figure, bound, 64), expected, "{figure} {bound:?} 64");
        }
    }
}
