//! An entry point's VGPRs, AGPRs and SGPRs: what it uses, and what it must declare.

use super::entry::Entry;
use super::inputs::Requests;
use super::totals::{CALL_GRAPH, Count};
use crate::stated::Allocated;
use crate::target::Target;
use crate::usage::{Measured, USAGE};
use crate::{Estimate, Explained, Operand, Text, reason, rules, text};

rules! {
    /// Up to gfx9, VCC, the XNACK mask and `flat_scratch` are the top SGPRs of a wave's allocation, in
    /// that order downward, so a lower one takes the room of those above it. VCC alone adds 2. The XNACK
    /// mask makes that 4, unless XNACK is known to be off. Flat scratch makes it 6, or 4 on gfx7, and
    /// is always counted on gfx942. From gfx10 only VCC is counted.
    ///
    /// A kernel's input registers count only if the code touches them. Preloaded arguments and a
    /// shader's arguments always count.
    RESERVED_SGPRS = "reserved-sgprs", "Reserved SGPRs", source "AMDGPUUsage, GRANULATED_WAVEFRONT_SGPR_COUNT";

    /// Tonga and Iceland initialise SGPRs wrongly unless every kernel declares the same number, so LLVM
    /// always declares 96, with VCC, flat scratch and the XNACK mask among them.
    ///
    /// Elsewhere the scratch descriptor is moved down from the top of the file to the first free SGPRs,
    /// to keep the count low. Here that gains nothing, and a move that took no account of the limit
    /// could choose SGPRs past it. So it stays at the top, in `s[88:91]`.
    SGPR_INIT_BUG = "sgpr-init-bug", "Tonga's and Iceland's 96 SGPRs", source "LLVM revision r256870", link "https://reviews.llvm.org/rL256870";
}

pub struct Registers {
    pub vgprs: Explained,
    pub agprs: Explained,
    /// What the two take from the vector file, before any padding.
    pub total_vgprs: Estimate,
    /// With the reserved ones.
    pub sgprs: Explained,
    /// What `sgprs` would be without the initialisation bug.
    pub needed_sgprs: Estimate,
    pub allocated: Allocated,
    /// Why more is allocated than is used, for each file. Empty where it is not.
    pub vgpr_padding: Text,
    pub sgpr_padding: Text,
}

impl Entry<'_> {
    /// A count from usage, or else from the IR.
    fn count(
        &self,
        count: Count,
        prefix: &'static str,
        from_usage: fn(&Measured) -> Option<u64>,
    ) -> Explained {
        if let Some((value, premise)) = self.measured(from_usage) {
            return reason!(USAGE, "By {}, the code uses {}.", premise, value).gives(value);
        }
        let highest = Operand::code(smol_str::format_smolstr!(
            "{prefix}{}",
            count.value.best().saturating_sub(1)
        ));
        match count.from {
            Some((function, span)) if function == self.index => reason!(USAGE, "The inline assembly on {} names {}.", span, highest),
            Some((function, span)) => reason!(CALL_GRAPH, "{}, which this can call, names {} on {}.", self.program().functions[function].link(), highest, span),
            None if count.value.likely() => reason!(CALL_GRAPH, "A call needs the stack pointer, {}.", highest),
            None if count.value.is_exact() => reason!(USAGE, "{} has none.", self.target.processor.name),
            None => reason!(USAGE, "The IR does not say how many the body needs. State it with `--usage`, or give a compiler's assembly with `--usage-from`."),
        }
        .gives(count.value)
    }

    fn reserved_sgprs(&self, sets_flat_scratch: Estimate) -> (Estimate, Text) {
        let target = &self.target;
        let flag = |from_usage: fn(&Measured) -> Option<bool>, otherwise| {
            self.measured(from_usage).map_or(otherwise, |(used, _)| Estimate::from(used))
        };
        let vcc = flag(|usage| usage.uses_vcc, self.totals.vcc);
        let flat = flag(
            |usage| usage.uses_flat_scratch,
            self.totals.flat_scratch | sets_flat_scratch | self.may_name_flat_scratch(),
        );
        let xnack = self.lowering.allows_xnack(target);
        let reserved =
            vcc.zip(flat, |vcc, flat| self.module.reserved_sgprs(vcc != 0, flat != 0, xnack));
        let what = match reserved.best() {
            0 => {
                return (
                    reserved,
                    text!(
                        "None are reserved{}.",
                        if vcc.is_exact() { "" } else { " unless VCC is used" }
                    ),
                );
            }
            2 => "VCC",
            4 if xnack => "VCC and the XNACK mask, as XNACK may be on",
            4 => "VCC and flat scratch",
            _ => "VCC, the XNACK mask and flat scratch",
        };
        (reserved, text!("{} more are reserved for {}.", reserved.best(), what))
    }

    /// Whether assembly here or in a callee may name `flat_scratch`, which counts it as used.
    fn may_name_flat_scratch(&self) -> Estimate {
        let here = self
            .body
            .assembly
            .iter()
            .filter(|(named, _)| named.flat_scratch)
            .map(|(_, site)| site.reach)
            .max();
        let below = if self.body.calls.is_empty() {
            Estimate::ZERO
        } else {
            Estimate::maybe(false, crate::Doubts::REGISTERS)
        };
        Estimate::from(here.unwrap_or_default().min(crate::program::Reach::Likely)) | below
    }

    pub fn registers(
        &self,
        requests: &Requests,
        prologue_sgprs: Estimate,
        sets_flat_scratch: Estimate,
    ) -> Registers {
        let target = &self.target;
        let raise = |count: Explained, floor: Estimate, why: &'static str| match floor.best()
            > count.value.best()
        {
            true => reason!(count.reason.rule, why, floor.best()).gives(count.value.max(floor)),
            false => count.reason.gives(count.value.max(floor)),
        };
        let agprs = self.count(self.totals.agprs, "a", |usage| usage.agprs);
        let vgprs = self.count(self.totals.vgprs, "v", |usage| usage.vgprs);
        let vgprs = self.with_vgpr_arguments(vgprs, agprs.value, requests.dispatched_vgprs);
        let mut numbered = self.count(self.totals.sgprs, "s", |usage| usage.sgprs);
        if self.measured(|usage| usage.sgprs).is_none() {
            numbered = raise(numbered, prologue_sgprs, "The prologue touches the first {} SGPRs.");
        }
        let numbered = raise(
            numbered,
            requests.dispatched_sgprs,
            "The arguments arrive in the first {} SGPRs, which count whether or not they are read.",
        );
        let (reserved, reserved_why) = self.reserved_sgprs(sets_flat_scratch);
        let needed_sgprs = numbered.value + reserved;
        let sgprs = match target.has_sgpr_init_bug() {
            true => reason!(
                SGPR_INIT_BUG,
                "Every kernel for {} declares 96, whatever it uses. This one needs {}.",
                target.processor.name,
                needed_sgprs
            )
            .gives(Target::INIT_BUG_SGPRS),
            false => reason!(RESERVED_SGPRS, "{} {}", numbered.reason.why, reserved_why)
                .gives(needed_sgprs),
        };

        let waves = *self.bounds.waves.end();
        let total =
            vgprs.value.zip(agprs.value, |vgprs, agprs| self.module.total_vgprs(vgprs, agprs));
        let fewest_sgprs =
            if target.has_sgpr_init_bug() { 0 } else { target.fewest_sgprs_for(waves) };
        let padding = |used: Estimate, fewest: u64| match (fewest > used.best(), self.holds_back())
        {
            (false, _) => Text::default(),
            (true, Some(attribute)) => text!(
                "That is raised from {} so that no more than {} waves fit, as {} asks.",
                used,
                waves,
                attribute.quoted()
            ),
            (true, None) => text!(
                "That is raised from {}: LDS and the workgroup size allow only {} waves, so LLVM declares enough to hold it to that.",
                used,
                waves
            ),
        };
        let (vgpr_padding, sgpr_padding) =
            (padding(total, target.fewest_vgprs_for(waves)), padding(sgprs.value, fewest_sgprs));
        let allocated = Allocated {
            vgprs: total.max(target.fewest_vgprs_for(waves)).max(1),
            sgprs: sgprs.value.max(fewest_sgprs).max(1),
            padded: self.holds_back().is_some() && !vgpr_padding.is_empty(),
        };
        Registers {
            vgprs,
            agprs,
            total_vgprs: total,
            sgprs,
            needed_sgprs,
            allocated,
            vgpr_padding,
            sgpr_padding,
        }
    }

    fn with_vgpr_arguments(
        &self,
        used: Explained,
        agprs: Estimate,
        arguments: Estimate,
    ) -> Explained {
        let with_agprs =
            used.value.zip(agprs, |vgprs, agprs| self.module.total_vgprs(vgprs, agprs));
        let value = arguments.select(with_agprs.max(arguments), used.value);
        let more = match () {
            () if value.best() == used.value.best() => Text::default(),
            () if value.best() == arguments.best() => text!(
                "The arguments arrive in {}, which count whether or not they are read.",
                Operand::count(arguments, "VGPR")
            ),
            () => text!(
                "In a shader with VGPR arguments, LLVM counts the {} among the VGPRs as well.",
                Operand::count(agprs, "AGPR")
            ),
        };
        used.reason.then(more).gives(value)
    }

    /// `"amdgpu-waves-per-eu"`, if its maximum is what limits the waves.
    fn holds_back(&self) -> Option<&crate::program::Attribute> {
        let unasked =
            crate::occupancy::waves_with_lds(&self.target, &self.bounds.sizes, self.lds.planned);
        self.bounds.waves_from.filter(|_| *self.bounds.waves.end() < unasked)
    }
}
