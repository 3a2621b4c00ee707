//! R600 and its successors before GCN, which have a few registers and no prologue.

use super::entry::Entry;
use crate::fields::rules::{LDS_SIZE, R600_RESOURCE_COUNTS};
use crate::fields::{self, Register, Words};
use crate::program::Effect;
use crate::report::{Note, ResourceKind};
use crate::stated::StatedKernel;
use crate::{Doubts, Estimate, Operand, reason};

impl Entry<'_> {
    pub fn state_r600(mut self) -> StatedKernel {
        let (target, lds) = (self.target, self.lds_size());
        let bytes = Operand::count(lds.value, "byte").link(ResourceKind::Lds.item());
        let kill = self.body.site(Effect::Kills);
        let kills = kill
            .map_or(reason!(R600_RESOURCE_COUNTS, "Nothing calls `llvm.r600.kill`."), |site| {
                reason!(R600_RESOURCE_COUNTS, "{} calls `llvm.r600.kill`.", site.span)
            });
        let settings = [
            (&fields::NUM_GPRS, reason!(R600_RESOURCE_COUNTS, "LLVM declares at least one.").gives(Estimate::at_least(1, Doubts::REGISTERS))),
            (&fields::STACK_SIZE, reason!(R600_RESOURCE_COUNTS, "It follows how the branches nest.").gives(Estimate::at_least(0, Doubts::OPTIMISATION))),
            (&fields::KILL_ENABLE, kills.gives(kill.map_or(Estimate::ZERO, |site| site.reach.into()))),
            (&fields::SIZE, reason!(LDS_SIZE, "A workgroup uses {} of LDS, and on R600 the compiler states it; 0 would give it none.", bytes).gives(lds.value.map(|bytes| bytes.div_ceil(4)))),
        ];
        let mut words = Words::new(Register::written_for(&target, self.stage));
        for (field, explained) in settings {
            // Only LDS can be too large for its field, and the check on its size reports that.
            words.set(&target, field, explained).unwrap_or_default();
        }
        let mut kernel = self.blank(words);
        kernel.args = self.arguments().args;
        kernel.entry = Some(Default::default());
        if self.stage.is_compute() && lds.value.likely() {
            kernel.notes.extend(
                kernel
                    .words
                    .explanation(&fields::SIZE)
                    .map(|size| Note::new("The compiler states the LDS size", size.reason.clone())),
            );
        }
        let none = reason!(
            R600_RESOURCE_COUNTS,
            "{} is older than GCN. It has no SGPRs, no scratch descriptor and no entry prologue; the driver programs only the registers shown.",
            target.processor.name
        );
        kernel.notes.push(Note::new("R600 has no prologue", none));
        kernel.lds = self.lds_slots(lds.value);
        kernel.resources = vec![(ResourceKind::Lds, lds)];
        kernel
    }
}
