//! An entry point's LDS size and map, with the arrays that move there.

use super::LDS_LAYOUT;
use crate::lower::entry::Entry;
use crate::lower::frame::{self};
use crate::lower::promote::{Fate, PROMOTION};
use crate::report::Slot;
use crate::{Certainty, Doubts, Estimate, Explained, Operand, reason, text};

impl Entry<'_> {
    /// Whether an object goes to LDS, and one that may.
    pub fn promoted_to_lds(&self) -> Option<(Estimate, Operand)> {
        let candidates = self
            .body
            .objects
            .iter()
            .zip(&self.promotion.outcomes)
            .filter(|(_, outcome)| outcome.may_go_to_lds);
        let (object, outcome) = candidates.max_by_key(|(_, outcome)| outcome.goes_to_lds)?;
        let promoted = match self.measured(|usage| usage.lds) {
            Some((bytes, _)) if bytes > self.lds.fixed.best() => 1.into(),
            // An object can be promoted, switch on the inputs, and then be deleted.
            Some(_) => Estimate::maybe(
                outcome.goes_to_lds && outcome.likeliest == Fate::Deleted,
                Doubts::PROMOTION,
            ),
            None => Estimate::maybe(outcome.goes_to_lds, Doubts::PROMOTION),
        };
        Some((promoted, frame::name(object)))
    }

    pub fn lds_size(&self) -> Explained {
        let variables = match self.lds.slots.is_empty() {
            true if self.lds.planned > 0 => {
                text!("`\"amdgpu-lds-size\"` says that {} bytes are taken.", self.lds.planned)
            }
            true => text!("{} uses no LDS variable with a size.", self.function.link()),
            false => text!("It holds {}.", self.lds.summary()),
        };
        if let Some((bytes, premise)) = self.measured(|usage| usage.lds) {
            return reason!(
                LDS_LAYOUT,
                "By {}, a workgroup needs {}. {}",
                premise,
                Operand::count(bytes, "byte"),
                variables
            )
            .gives(bytes);
        }
        let promoted = self.promoted_to_lds().map(|(_, object)| {
            text!(
                if self.promotion.lds_end.best() > self.lds.fixed.best() {
                    "{} moves here, with a copy for each of {} work-items."
                } else {
                    "{} could move here, with a copy for each of {} work-items."
                },
                object,
                *self.bounds.sizes.end()
            )
        });
        let bytes = self.promotion.lds_end.zip(self.lds.dynamic_align, crate::estimate::round_up);
        let aligned = (bytes.best() > self.promotion.lds_end.best()).then(|| {
            text!("The end is aligned to {} for the dynamic LDS.", self.lds.dynamic_align.best())
        });
        reason!(LDS_LAYOUT, "{}", variables)
            .then(promoted.unwrap_or_default())
            .then(aligned.unwrap_or_default())
            .gives(bytes)
    }

    /// The variables, then the objects that move to LDS, then the dynamic part.
    pub fn lds_slots(&mut self, size: Estimate) -> Vec<Slot> {
        let mut end = self.lds.fixed.best();
        let promoted = self.promoted_to_lds().is_some_and(|(promoted, _)| promoted.likely());
        for (object, _) in self
            .body
            .objects
            .iter()
            .zip(&self.promotion.outcomes)
            .filter(|(_, outcome)| promoted && outcome.likeliest == Fate::Lds)
        {
            let (offset, copies) =
                (crate::estimate::round_up(end, object.layout.align), *self.bounds.sizes.end());
            end = offset + object.layout.size * u64::from(copies);
            let why = text!(
                "{} moves here from the stack: {} for each of {} work-items.",
                frame::name(object),
                Operand::count(object.layout.size, "byte"),
                copies
            );
            let name = smol_str::format_smolstr!("%{}", object.name);
            self.lds.slots.push(Slot {
                name,
                offset,
                size: end - offset,
                span: Some(object.site.span),
                certainty: Certainty::Assumed,
                rule: PROMOTION,
                why,
            });
        }
        self.lds.close(&self.lowering.program, size);
        std::mem::take(&mut self.lds.slots)
    }
}
