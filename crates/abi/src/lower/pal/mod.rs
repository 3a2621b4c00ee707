//! PAL's metadata in its three forms, merged with what the front end supplied.

mod supplied;

pub use supplied::Supplied;

use smol_str::{ToSmolStr, format_smolstr};

use super::entry::{Derived, Entry};
use super::metadata::{exact, flag, number};
use crate::fields::rules::{DYNAMIC_VGPRS, WAVE_SIZE};
use crate::fields::{self, Field, PIXEL_INPUTS, Register, Words};
use crate::report::{MetadataEntry, Note, ResourceKind, Stage};
use crate::stated::StatedKernel;
use crate::{Certainty, Explained, Operand, Reason, Str, reason, rules, text};

rules! {
    /// PAL learns a pipeline's registers and sizes from metadata, which the front end starts and LLVM
    /// completes. `!amdgpu.pal.metadata` gives the legacy form, a list of numbered keys and values.
    /// Otherwise it is MessagePack: before version 3.0 a map of registers beside each stage's counts,
    /// and from 3.0 named values only, from which PAL builds the registers.
    ///
    /// A register that both supply is the bitwise OR of the two, and in the legacy form so is a count.
    /// A named value of LLVM's replaces the front end's. A module has one set of values for each
    /// hardware stage, so functions of the same stage are merged in the same way.
    PAL_METADATA = "pal-metadata", "PAL metadata", source "AMDGPUUsage, AMDPAL";
}

/// The order of the stages in each run of legacy keys, and the first key of each run.
const LEGACY_STAGES: [&str; 7] = ["ls", "hs", "es", "gs", "vs", "ps", "cs"];
const LEGACY_VGPRS: u32 = 0x1000_0021;
const LEGACY_SGPRS: u32 = 0x1000_0028;
const LEGACY_SCRATCH: u32 = 0x1000_0044;

/// The register, by dword index, and the bit that put a stage in wave32.
const WAVE32_BITS: [(Stage, u32, u32); 5] = [
    (Stage::Hull, 0xa2d5, 21),
    (Stage::Geometry, 0xa2d5, 22),
    (Stage::Vertex, 0xa2d5, 23),
    (Stage::Pixel, 0xa1b6, 15),
    (Stage::Compute, 0x2e00, 15),
];

fn register_entry(key: Str, register: Register, kernel: &StatedKernel) -> MetadataEntry {
    let (target, words) = (kernel.target(), &kernel.words);
    let doubted = Field::of(register, target)
        .map(|(field, _)| field)
        .filter(|field| !words.get(target, field).is_exact());
    let doubted: Vec<Operand> = doubted.map(Field::link).collect();
    let why =
        reason!(PAL_METADATA, "It is {}, by its dword address.", Operand::code(register.name()));
    let value = format_smolstr!("{:#x}", words.word(register).unwrap_or(0));
    match doubted.is_empty() {
        true => MetadataEntry::new(key, value, Certainty::Exact, why),
        false => MetadataEntry::new(
            key,
            value,
            Certainty::Assumed,
            why.then(text!("In doubt: {}.", Operand::list(doubted))),
        ),
    }
}

/// A field's value under another name.
fn repeated(words: &Words, kernel: &StatedKernel, field: &'static Field) -> Explained {
    let why = words.explanation(field).map_or_else(
        || field.meaning(kernel.target(), 0),
        |explained| explained.reason.why.clone(),
    );
    Reason { rule: field.rule(), why }.gives(words.get(kernel.target(), field))
}

impl Entry<'_> {
    pub fn add_pal_metadata(&self, derived: &Derived, kernel: &mut StatedKernel) {
        let (supplied, allocated) = (&self.lowering.pal, derived.registers.allocated);
        let count = |kind: ResourceKind, value| {
            reason!(
                PAL_METADATA,
                "It is the {} that the shader declares.",
                Operand::from(kind.label()).link(kind.item())
            )
            .gives(value)
        };
        let scratch = derived
            .scratch
            .reason
            .clone()
            .then(text!("PAL wants it rounded up to 16."))
            .gives(derived.scratch.value.round_up(16));
        let counts = [
            (LEGACY_VGPRS, ".vgpr_count", count(ResourceKind::Vgprs, allocated.vgprs)),
            (LEGACY_SGPRS, ".sgpr_count", count(ResourceKind::Sgprs, allocated.sgprs)),
            (LEGACY_SCRATCH, ".scratch_memory_size", scratch),
        ];
        let position = LEGACY_STAGES
            .iter()
            .position(|stage| *stage == self.stage.hardware_stage())
            .unwrap_or(0) as u32;
        let mut entries: Vec<MetadataEntry> = Vec::new();
        for (first_key, name, value) in counts {
            let key = first_key + position;
            entries.push(if supplied.legacy {
                number(supplied.key(key), supplied.merge(value, supplied.bits(key).into()))
            } else {
                number(name, value)
            });
        }
        if !supplied.legacy {
            entries.push(exact(
                ".entry_point_symbol",
                &self.function.name,
                reason!(
                    PAL_METADATA,
                    "PAL finds the code of {} by this symbol.",
                    self.function.link()
                ),
            ));
            let older =
                reason!(PAL_METADATA, "Before version 3.6, a stage also has this fixed name.");
            entries.extend((supplied.version < (3, 6)).then(|| {
                exact(
                    ".entry_point",
                    format_smolstr!("_amdgpu_{}_main", self.stage.hardware_stage()),
                    older,
                )
            }));
            entries.extend(
                self.target
                    .has_agprs()
                    .then(|| number(".agpr_count", derived.registers.agprs.clone())),
            );
            entries.extend(self.saved_vgprs());
        }
        if supplied.is_named() {
            entries.extend(self.named_entries(derived, kernel));
            let why = reason!(
                PAL_METADATA,
                "From version 3.0 LLVM writes named values and no registers. The registers shown are what those values amount to."
            );
            kernel.notes.push(Note::new("PAL builds the registers", why));
        } else {
            supplied.merge_words(kernel);
            entries.extend(self.register_entries(kernel));
        }
        let theirs = supplied
            .numbered
            .iter()
            .map(|(key, _)| (supplied.key(*key), format_smolstr!("{:#x}", supplied.bits(*key))));
        let mut seen: std::collections::HashSet<Str> =
            entries.iter().map(|entry| entry.key.clone()).collect();
        for (key, value) in theirs.chain(
            supplied.named_values(self.stage).into_iter().map(|(key, node)| (key, node.text())),
        ) {
            if seen.insert(key.clone()) {
                let why = reason!(
                    PAL_METADATA,
                    "It comes from {}, and this function adds nothing to it.",
                    supplied.source()
                );
                entries.push(self.shared_entry(key, value, why));
            }
        }
        kernel.metadata = entries;
    }

    fn register_entries(&self, kernel: &StatedKernel) -> Vec<MetadataEntry> {
        let supplied = &self.lowering.pal;
        let own = kernel.words.iter().filter_map(|(register, _)| {
            Some(register_entry(supplied.key(register.address()? / 4), register, kernel))
        });
        let wave32 = WAVE32_BITS
            .iter()
            .find(|(stage, ..)| *stage == self.stage && self.target.is_wave32())
            .map(|(_, index, bit)| {
                let why = reason!(
                    WAVE_SIZE,
                    "Bit {} makes the {} run in wave32. Other stages may set other bits of it.",
                    *bit,
                    self.stage.label()
                );
                self.shared_entry(
                    supplied.key(*index),
                    format_smolstr!("{:#x}", supplied.bits(*index) | 1 << bit),
                    why,
                )
            });
        own.chain(wave32).collect()
    }

    /// An entry of the whole pipeline, in which other functions may set more bits.
    fn shared_entry(&self, key: Str, value: Str, why: Reason) -> MetadataEntry {
        let is_open = self.lowering.count() > 1 && key.contains("0x");
        MetadataEntry::new(
            key,
            value,
            if is_open { Certainty::AtLeast } else { Certainty::Exact },
            why,
        )
    }

    fn saved_vgprs(&self) -> Option<MetadataEntry> {
        let saved = self.target.addable_vgprs();
        let count = crate::estimate::round_up(4 * saved, self.frame.alignment) / 4;
        let why = reason!(
            DYNAMIC_VGPRS,
            "Scratch has room for saving this many VGPRs, those past the first block."
        );
        (self.target.dynamic_vgpr_block != 0 && self.stage.is_compute())
            .then(|| exact(".dynamic_vgpr_saved_count", count, why))
    }

    fn named_entries(&self, derived: &Derived, kernel: &StatedKernel) -> Vec<MetadataEntry> {
        let target = &self.target;
        // Every stage states these, though only the compute registers have room for them all.
        let words = self.fill([Register::Rsrc1, Register::Rsrc2], derived, &mut Vec::new());
        let mut flags = vec![
            (".debug_mode", &fields::DEBUG_MODE),
            (".wgp_mode", &fields::WGP_MODE),
            (".mem_ordered", &fields::MEM_ORDERED),
            (".forward_progress", &fields::FWD_PROGRESS),
        ];
        flags.extend(target.has_ieee_mode().then_some((".ieee_mode", &fields::ENABLE_IEEE_MODE)));
        let mut entries: Vec<_> = flags
            .into_iter()
            .map(|(key, field)| flag(key, repeated(&words, kernel, field)))
            .collect();
        entries
            .extend(self.stage.is_compute().then(|| flag(".trap_present", self.trap_handler().1)));
        entries.push(flag(
            ".scratch_en",
            derived
                .has_scratch
                .reason
                .clone()
                .gives(derived.scratch.value | derived.dynamic_stack.value),
        ));
        let (granules, unit) =
            (self.lds_granules(derived.lds.value).value, target.lds_allocation_granule());
        let lds = derived.lds.reason.clone().then(text!(
            "That makes {} of {} bytes.",
            Operand::count(granules, "granule"),
            unit
        ));
        let theirs = self
            .lowering
            .pal
            .named_values(self.stage)
            .into_iter()
            .find(|(key, _)| key == ".lds_size")
            .and_then(|(_, node)| node.number());
        let kept = theirs.map(|bytes| {
            text!("The larger of that and the {} in {} is kept.", bytes, self.lowering.pal.source())
        });
        entries.push(number(
            ".lds_size",
            lds.then(kept.unwrap_or_default())
                .gives(granules.map(|count| count.saturating_mul(unit)).max(theirs.unwrap_or(0))),
        ));
        if self.stage.is_compute() {
            entries.push(exact(
                ".excp_en",
                0,
                reason!(fields::rules::EXCEPTIONS, "No exception traps."),
            ));
            let dynamic = reason!(
                DYNAMIC_VGPRS,
                "`\"amdgpu-dynamic-vgpr-block-size\"` asks for blocks of {}.",
                target.dynamic_vgpr_block
            );
            entries.extend(
                (target.dynamic_vgpr_block != 0).then(|| {
                    exact(".compute_registers.dynamic_vgpr_en", true.to_smolstr(), dynamic)
                }),
            );
        }
        if self.stage == Stage::Pixel {
            let extra = repeated(&kernel.words, kernel, &fields::EXTRA_LDS_SIZE);
            let bytes = if target.since(crate::target::Generation::Gfx11) { 1024 } else { 512 };
            entries.push(number(
                ".graphics_registers.ps_extra_lds_size",
                extra.reason.gives(extra.value.map(|granules| granules.saturating_mul(bytes))),
            ));
            for input in &PIXEL_INPUTS {
                for (register, field) in [("ena", &input.enable), ("addr", &input.address)] {
                    let key = format_smolstr!(
                        ".graphics_registers.spi_ps_input_{register}.{}_ena",
                        input.name.to_ascii_lowercase()
                    );
                    entries.push(flag(key, repeated(&kernel.words, kernel, field)));
                }
            }
        }
        entries
    }

    /// Says so when another function's values are merged with this one's.
    pub fn shared_stage_note(&self) -> Option<Note> {
        let other =
            self.lowering.first_two_of_stage(self.stage).find(|other| *other != self.index)?;
        let why = reason!(
            PAL_METADATA,
            "{} is also for the `{}` stage. LLVM ORs their registers into one set and keeps the last one's counts. What is shown is this function's part.",
            self.program().functions[other].link(),
            self.stage.hardware_stage()
        );
        Some(Note::new("Functions share a hardware stage", why))
    }
}
