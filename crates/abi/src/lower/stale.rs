//! Sets aside usage that cannot belong to this source and target.

use super::entry::Entry;
use crate::report::ResourceKind;
use crate::target::{Processor, Target, TargetId, Triple};
use crate::usage::{Measured, USAGE};
use crate::{Diagnostic, Operand, Text, reason, text};

impl Entry<'_> {
    /// The first figure that is less than the IR surely needs.
    fn contradiction(&self, usage: &Measured) -> Option<Text> {
        let totals = &self.totals;
        let floors = [
            (ResourceKind::Vgprs, usage.vgprs, totals.vgprs.value),
            (ResourceKind::Agprs, usage.agprs, totals.agprs.value),
            (ResourceKind::Sgprs, usage.sgprs, totals.sgprs.value),
            (ResourceKind::Scratch, usage.scratch, totals.stack),
            (ResourceKind::Lds, usage.lds, self.lds.fixed),
        ];
        floors.into_iter().find_map(|(kind, given, needed)| {
            let given = given.filter(|given| *given < needed.low())?;
            Some(text!(
                "it gives {} for {}, and the IR needs at least {}",
                given,
                kind.label(),
                needed.low()
            ))
        })
    }

    fn other_target(&self) -> Option<Text> {
        let spelt = self.lowering.usage.found_for.as_ref()?;
        let id = TargetId::parse(spelt);
        let (processor, os) = (Processor::named(id.processor)?, Triple::parse(id.triple?)?.os);
        let theirs = Target::new(processor, os).with_features(&id.features);
        // The assembly names `llc`'s unnamed processor after the oldest real one.
        let same_processor =
            processor == self.target.processor || self.target.processor.elf_machine == 0;
        let same = same_processor
            && os == self.target.os
            && theirs.allows_xnack() == self.lowering.allows_xnack(&self.target);
        (!same).then(|| text!("it was compiled for {}", Operand::code(spelt.clone())))
    }

    /// Drops usage that is stale, and says so.
    pub fn check_usage(&mut self, diagnostics: &mut Vec<Diagnostic>) {
        let (function, usage) = (self.function, &self.lowering.usage);
        let mut warn = |what: &'static str, why: Text| {
            let reason = reason!(USAGE, "{} is not applied to {}: {}.", what, function.link(), why);
            diagnostics
                .push(Diagnostic::warning(reason).at(function.name_span).about(&function.name));
        };
        let stale = match self.found {
            Some(found) => self.other_target().or_else(|| self.contradiction(found)),
            None => (!usage.found.is_empty()).then(|| text!("it has no such function")),
        };
        if let Some(why) = stale {
            warn("The usage file is stale, and", why);
            self.found = None;
        }
        if let Some(why) = self.stated.and_then(|stated| self.contradiction(stated)) {
            warn("The stated usage", why);
            self.stated = None;
        }
    }
}
