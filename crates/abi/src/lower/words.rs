//! Fills in the fields of an entry point's registers.

use super::entry::{Derived, Entry};
use crate::diagnostic::LIMIT;
use crate::fields::rules::*;
use crate::fields::{self, Field, Register, Words};
use crate::program::Effect;
use crate::report::{ResourceKind, Stage};
use crate::target::{Features, Generation, Os, Target};
use crate::{
    Diagnostic, Doubts, Estimate, Explained, Operand, Reason, Text, reason, registers, text,
};

/// The most bytes that LLVM allows for one statement of inline assembly.
const LONGEST_INSTRUCTION: u64 = 20;

type Setting = (&'static Field, Explained);

impl Entry<'_> {
    /// Sets every field that LLVM sets and `registers` have.
    pub fn fill(
        &self,
        registers: impl IntoIterator<Item = Register>,
        derived: &Derived,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Words {
        let target = &self.target;
        let mut words = Words::new(registers);
        let has_modes = self.stage.is_compute() || target.os == Os::Pal;
        let modes = if has_modes { self.modes() } else { Vec::new() };
        let own = [self.register_counts(derived), self.memory_fields(derived), modes];
        let is_for_driver =
            |field: &Field| !self.stage.is_compute() && field.bit_in(Register::Rsrc2).is_some();
        let inputs = derived.requests.fields.iter().filter(|(field, _)| !is_for_driver(field));
        for (field, explained) in own.into_iter().flatten().chain(inputs.cloned()) {
            if let Err(too_wide) = words.set(target, field, explained) {
                let reason = reason!(
                    LIMIT,
                    "{} needs {} to be {}, but the field holds at most {}.",
                    self.function.link(),
                    Operand::code(field.name),
                    too_wide.value,
                    too_wide.max
                );
                diagnostics.push(
                    Diagnostic::error(reason.clone())
                        .at(self.function.name_span)
                        .about(&self.function.name),
                );
                let at_least = Estimate::new(0, too_wide.max, too_wide.max, Doubts::REGISTERS);
                words.set(target, field, reason.gives(at_least)).unwrap_or_default();
            }
        }
        self.set_stray_trap_bit(&mut words);
        // LLVM goes by the module here, even where the function's processor has no such bits.
        if let Some(rsrc1) =
            words.word(Register::Rsrc1).filter(|_| self.module.since(Generation::Gfx10))
        {
            let bits = [&fields::MEM_ORDERED, &fields::FWD_PROGRESS]
                .into_iter()
                .filter_map(|field| field.bit_in(Register::Rsrc1));
            words.set_word(Register::Rsrc1, bits.fold(rsrc1, |word, bit| word | 1 << bit));
        }
        words
    }

    fn register_counts(&self, derived: &Derived) -> Vec<Setting> {
        let (target, counts) = (&self.target, &derived.registers);
        let extend =
            |explained: Explained, more: Text| explained.reason.then(more).gives(explained.value);
        let agprs = match counts.agprs.value.likely() {
            true => text!(
                "That counts {}.",
                Operand::count(counts.agprs.value, "AGPR").link(ResourceKind::Agprs.item())
            ),
            false => Text::default(),
        };
        let sgpr_padding =
            if target.allocates_sgprs() { counts.sgpr_padding.clone() } else { Text::default() };
        vec![
            (
                &fields::GRANULATED_WORKITEM_VGPR_COUNT,
                extend(
                    registers::vgpr_blocks(target, counts.allocated.vgprs),
                    agprs.then(counts.vgpr_padding.clone()),
                ),
            ),
            (
                &fields::GRANULATED_WAVEFRONT_SGPR_COUNT,
                extend(registers::sgpr_blocks(target, counts.allocated.sgprs), sgpr_padding),
            ),
            (&fields::ACCUM_OFFSET, registers::accum_offset(counts.vgprs.value)),
            (&fields::INST_PREF_SIZE, self.prefetch()),
            (&fields::NAMED_BAR_CNT, self.named_barriers()),
        ]
    }

    fn prefetch(&self) -> Explained {
        let most = fields::INST_PREF_SIZE.max(&self.target);
        let lines =
            |bytes: Estimate| bytes.map(|bytes| bytes.div_ceil(Target::PREFETCH_LINE).min(most));
        let Some((bytes, premise)) = self.measured(|usage| usage.code_length) else {
            return reason!(PREFETCH, "LLVM asks for the whole of the code.")
                .gives(lines(Estimate::at_least(0, Doubts::CODE_LENGTH)));
        };
        // The stated length allows for inline assembly and the padding before loops. This field does not.
        let assembly = self.body.assembly_statements.saturating_mul(LONGEST_INSTRUCTION);
        let unclear = assembly > 0 || self.body.site(Effect::Loops).is_some();
        let length = Estimate::new(
            if unclear { 0 } else { bytes },
            bytes.saturating_sub(assembly).max(bytes.min(4)),
            bytes,
            Doubts::CODE_LENGTH,
        );
        let caveat = if lines(length).is_exact() {
            ""
        } else {
            " LLVM leaves inline assembly and the padding before loops out of this field."
        };
        reason!(PREFETCH, "By {}, the code is {} bytes long.{}", premise, bytes, caveat)
            .gives(lines(length))
    }

    fn named_barriers(&self) -> Explained {
        let declared = self.lds.barriers;
        let from_ir = if declared == 0 {
            Estimate::ZERO
        } else {
            Estimate::exact(declared).or_else(0, Doubts::OPTIMISATION).or_more(Doubts::OPTIMISATION)
        };
        let count =
            self.measured(|usage| usage.named_barriers).map_or(from_ir, |(count, _)| count.into());
        reason!(NAMED_BARRIERS, "The code uses {}.", Operand::count(count, "named barrier"))
            .gives(count.map(|count| count.div_ceil(4)))
    }

    /// The LDS size field, with what it would be if the other party filled it.
    pub fn lds_granules(&self, lds: Estimate) -> Explained {
        let granule = self.target.lds_granule();
        let (granules, bytes) = (
            lds.map(|bytes| bytes.div_ceil(granule)),
            Operand::count(lds, "byte").link(ResourceKind::Lds.item()),
        );
        match self.target.is_hsa() {
            true if !lds.likely() => reason!(LDS_SIZE, "On AMDHSA this is 0 whatever the kernel uses.").gives(0),
            true => reason!(LDS_SIZE, "This kernel uses {} of LDS, yet on AMDHSA the field is 0. Under Mesa it would be {}, in granules of {} bytes. A size fixed by the compiler would miss any LDS that the launch adds.", bytes, granules.best(), granule).gives(0),
            false => reason!(LDS_SIZE, "A workgroup uses {} of LDS, and with {} the compiler states it. On AMDHSA this would be 0; 0 here would give the workgroup no LDS.", bytes, self.target.os.label()).gives(granules),
        }
    }

    fn memory_fields(&self, derived: &Derived) -> Vec<Setting> {
        let (target, scratch, lds) = (&self.target, &derived.scratch, &derived.lds);
        let as_field = |explained: &Explained, field: &Field| {
            Reason { rule: field.rule(), ..explained.reason.clone() }.gives(explained.value)
        };
        let per_wave = scratch.value.map(|bytes| {
            bytes.saturating_mul(target.wave_size().into()).div_ceil(target.scratch_granule())
        });
        let bytes = Operand::count(scratch.value, "byte").link(ResourceKind::Scratch.item());
        let extra_lds = lds.value.map(|bytes| bytes.div_ceil(target.pixel_lds_granule()));
        let mut settings = vec![
            (&fields::GRANULATED_LDS_SIZE, self.lds_granules(lds.value)),
            (
                &fields::EXTRA_LDS_SIZE,
                as_field(lds, &fields::EXTRA_LDS_SIZE).reason.gives(extra_lds),
            ),
            (
                &fields::WAVESIZE,
                reason!(SCRATCH_RING, "Each of {} work-items needs {}.", target.wave_size(), bytes)
                    .gives(per_wave),
            ),
        ];
        if self.stage.is_compute() || target.os == Os::Pal {
            settings.push((&fields::ENABLE_PRIVATE_SEGMENT, derived.has_scratch.clone()));
        }
        if self.has_hsa_inputs() {
            let mut dynamic = derived.dynamic_stack.clone();
            if target.code_object_version < 5 && dynamic.value.likely() {
                dynamic.reason = dynamic.reason.then(text!("Code object v4 does not define this bit. LLVM 22 sets it all the same in an object, but not in assembly."));
            }
            let linked = reason!(ENTRY_OFFSET, "The compiler leaves 0 and a relocation.")
                .gives(Estimate::new(0, 0, u32::MAX.into(), Doubts::LINKING));
            settings.extend([
                (
                    &fields::GROUP_SEGMENT_FIXED_SIZE,
                    as_field(lds, &fields::GROUP_SEGMENT_FIXED_SIZE),
                ),
                (
                    &fields::PRIVATE_SEGMENT_FIXED_SIZE,
                    as_field(scratch, &fields::PRIVATE_SEGMENT_FIXED_SIZE),
                ),
                (&fields::KERNARG_SIZE, derived.segment.size.clone()),
                (&fields::USES_DYNAMIC_STACK, dynamic),
                (&fields::KERNEL_CODE_ENTRY_BYTE_OFFSET, linked.clone()),
                (&fields::KERNEL_CODE_ENTRY_BYTE_OFFSET_HIGH, linked),
            ]);
        }
        settings
    }

    fn denormals(&self, keys: &[&str]) -> Explained {
        let stated = keys.iter().find_map(|key| {
            self.function.attributes.get(key).filter(|attribute| !attribute.value.is_empty())
        });
        let Some(attribute) = stated else {
            return reason!(DENORMAL_MODE, "No attribute asks for flushing.").gives(3);
        };
        let (results, operands) =
            attribute.value.split_once(',').unwrap_or((&attribute.value, &attribute.value));
        let kept = |mode: &str| u64::from(mode.trim() != "preserve-sign");
        reason!(DENORMAL_MODE, "It follows {}.", attribute.quoted())
            .gives(kept(results) << 1 | kept(operands))
    }

    fn nan_mode(&self, key: &str, default: bool) -> Explained {
        match self.function.attributes.get(key).filter(|attribute| !attribute.value.is_empty()) {
            Some(attribute) => reason!(NAN_MODES, "It follows {}.", attribute.quoted())
                .gives(attribute.value == "true"),
            None => reason!(NAN_MODES, "This is the default for a {}.", self.stage.label())
                .gives(default),
        }
    }

    /// A field that follows a feature of the target.
    fn switched(
        &self,
        field: &'static Field,
        feature: Features,
        name: &'static str,
        value: bool,
    ) -> Setting {
        let why = match self.target.setting(feature) {
            Some(on) => text!("The target has `{}{}`.", if on { "+" } else { "-" }, name),
            None => text!(
                "This is the default for {}, without `+{}`.",
                self.target.processor.name,
                name
            ),
        };
        (field, Reason { rule: field.rule(), why }.gives(value))
    }

    fn modes(&self) -> Vec<Setting> {
        let target = &self.target;
        let always = reason!(SCHEDULING, "LLVM sets it whenever the module is for gfx10 or later.")
            .gives(self.module.since(Generation::Gfx10));
        let mut settings = vec![
            (
                &fields::FLOAT_DENORM_MODE_32,
                self.denormals(&["denormal-fp-math-f32", "denormal-fp-math"]),
            ),
            (&fields::FLOAT_DENORM_MODE_16_64, self.denormals(&["denormal-fp-math"])),
            (&fields::ENABLE_DX10_CLAMP, self.nan_mode("amdgpu-dx10-clamp", true)),
            (&fields::ENABLE_IEEE_MODE, self.nan_mode("amdgpu-ieee", self.stage == Stage::Kernel)),
            (&fields::MEM_ORDERED, always.clone()),
            (&fields::FWD_PROGRESS, always),
            self.switched(&fields::WGP_MODE, Features::CU_MODE, "cumode", target.in_wgp_mode()),
            self.switched(
                &fields::TG_SPLIT,
                Features::TG_SPLIT,
                "tgsplit",
                target.has(Features::TG_SPLIT),
            ),
            self.switched(
                &fields::ENABLE_WAVEFRONT_SIZE32,
                Features::WAVE64,
                "wavefrontsize64",
                target.is_wave32(),
            ),
        ];
        if !target.is_hsa() && self.stage.is_compute() {
            settings.push(self.trap_handler());
        }
        settings
    }

    pub fn trap_handler(&self) -> Setting {
        let on = self.target.has(Features::TRAP_HANDLER);
        self.switched(&fields::ENABLE_TRAP_HANDLER, Features::TRAP_HANDLER, "trap-handler", on)
    }

    /// LLVM sets the trap handler's bit even on a processor that has given it to another field.
    fn set_stray_trap_bit(&self, words: &mut Words) -> Option<()> {
        let (target, own) = (&self.target, &fields::ENABLE_TRAP_HANDLER);
        let is_asked =
            !target.is_hsa() && self.stage.is_compute() && target.has(Features::TRAP_HANDLER);
        let bit = own.bit_in(Register::Rsrc2).filter(|_| is_asked && !own.exists_on(target))?;
        let (field, lowest) =
            Field::of(Register::Rsrc2, target).filter(|(_, at)| *at <= bit).last()?;
        let added = 1_u64 << (bit - lowest);
        let rest = words.explanation(field).map(|rest| rest.reason.why.clone()).unwrap_or_default();
        let stray = text!(
            "For `+trap-handler` LLVM also sets bit {}, which on {} adds {} to this field.",
            bit,
            target.processor.name,
            added
        );
        let why = Reason { rule: TRAP_HANDLER, why: rest.then(stray) };
        words
            .set(target, field, why.gives(words.get(target, field).map(|value| value | added)))
            .ok()
    }
}
