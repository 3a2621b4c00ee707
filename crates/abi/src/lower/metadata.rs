//! The metadata that goes with an AMDHSA kernel.

use smol_str::{ToSmolStr, format_smolstr};

use super::bounds::LAUNCH_BOUNDS;
use super::entry::{Derived, Entry};
use crate::fields::rules::{WAVE_SIZE, WORKGROUP_PLACEMENT};
use crate::report::MetadataEntry;
use crate::target::TARGET;
use crate::usage::USAGE;
use crate::{Certainty, Doubts, Estimate, Explained, Operand, Reason, Str, reason, rules};

rules! {
    /// The hardware reads the descriptor; the runtime reads the metadata. It finds the kernel by
    /// `.name` and its descriptor by `.symbol`, lays out the arguments from `.args`, and checks a launch
    /// against the sizes and limits. Where both hold a value they must agree.
    METADATA = "metadata", "AMDHSA metadata", source "AMDGPUUsage, Code Object V5 Metadata";
}

pub fn exact(key: impl Into<Str>, value: impl ToSmolStr, reason: Reason) -> MetadataEntry {
    MetadataEntry::new(key, value.to_smolstr(), Certainty::Exact, reason)
}

pub fn number(key: impl Into<Str>, Explained { value, reason }: Explained) -> MetadataEntry {
    MetadataEntry::new(
        key,
        itoa::Buffer::new().format(value.best()),
        value.certainty(),
        reason.then(value.doubt()),
    )
}

pub fn flag(key: impl Into<Str>, Explained { value, reason }: Explained) -> MetadataEntry {
    MetadataEntry::new(
        key,
        value.likely().to_smolstr(),
        value.flag_certainty(),
        reason.then(value.doubt()),
    )
}

impl Entry<'_> {
    pub fn hsa_metadata(&self, derived: &Derived) -> Vec<MetadataEntry> {
        let (target, function, registers) = (&self.target, self.function, &derived.registers);
        let version = target.code_object_version;
        let spills = reason!(USAGE, "Only register allocation can say.")
            .gives(Estimate::at_least(0, Doubts::SPILLS));
        let largest = match self.bounds.sizes_from {
            Some(attribute) => reason!(LAUNCH_BOUNDS, "It follows {}.", attribute.quoted()),
            None => reason!(LAUNCH_BOUNDS, "No attribute limits the workgroup size."),
        };
        let mut entries = vec![
            exact(
                ".name",
                &function.name,
                reason!(METADATA, "The runtime looks up {} by this name.", function.link()),
            ),
            exact(
                ".symbol",
                format_smolstr!("{}.kd", function.name),
                reason!(METADATA, "The descriptor's symbol is the kernel's name and `.kd`."),
            ),
            number(".kernarg_segment_size", derived.segment.size.clone()),
            exact(
                ".kernarg_segment_align",
                derived.segment.alignment,
                reason!(METADATA, "It is the strictest alignment of any argument, and at least 4."),
            ),
            number(".group_segment_fixed_size", derived.lds.clone()),
            number(".private_segment_fixed_size", derived.scratch.clone()),
            exact(".max_flat_workgroup_size", self.bounds.sizes.end(), largest),
            exact(
                ".wavefront_size",
                target.wave_size(),
                reason!(WAVE_SIZE, "The code is compiled for waves of {}.", target.wave_size()),
            ),
            number(".sgpr_count", registers.sgprs.clone()),
            number(".vgpr_count", registers.vgprs.reason.clone().gives(registers.total_vgprs)),
            number(".sgpr_spill_count", spills.clone()),
            number(".vgpr_spill_count", spills),
        ];
        entries.extend(target.has_agprs().then(|| number(".agpr_count", registers.agprs.clone())));
        if version >= 5 {
            entries.push(flag(".uses_dynamic_stack", derived.dynamic_stack.clone()));
            let mode =
                reason!(WORKGROUP_PLACEMENT, "It repeats {}.", crate::fields::WGP_MODE.link());
            entries.extend(target.has_both_wave_sizes().then(|| {
                exact(".workgroup_processor_mode", u32::from(target.in_wgp_mode()), mode)
            }));
        }
        self.add_stated_metadata(&mut entries);
        entries.push(exact(
            "amdhsa.target",
            format_smolstr!("{}--{}", target.triple(), target.id()),
            reason!(TARGET, "A runtime loads the code object only on a device that matches."),
        ));
        entries.push(exact(
            "amdhsa.version",
            format_smolstr!("[1, {}]", version.min(5) - 3),
            reason!(METADATA, "It is the metadata's own version for code object v{}.", version),
        ));
        entries
    }

    /// The entries that only repeat what the IR says.
    fn add_stated_metadata(&self, entries: &mut Vec<MetadataEntry>) {
        let (function, version) = (self.function, self.target.code_object_version);
        let follows = |source: Operand| reason!(METADATA, "It follows {}.", source);
        let sizes = [
            (".reqd_workgroup_size", "!reqd_work_group_size", &function.required_workgroup_size),
            (".workgroup_size_hint", "!work_group_size_hint", &function.workgroup_size_hint),
        ];
        for (key, source, said) in sizes {
            entries.extend(said.as_ref().map(|said| {
                exact(
                    key,
                    format_smolstr!("{:?}", said.value),
                    follows(Operand::code(source).at(said.span)),
                )
            }));
        }
        if let Some(attribute) = function.attributes.get("amdgpu-max-num-workgroups") {
            let counts = ["x", "y", "z"]
                .into_iter()
                .zip(attribute.numbers().unwrap_or_default())
                .filter(|(_, count)| *count != u32::MAX);
            entries.extend(counts.map(|(dimension, count)| {
                exact(
                    format_smolstr!(".max_num_workgroups_{dimension}"),
                    count,
                    follows(attribute.quoted()),
                )
            }));
        }
        if let Some(attribute) =
            function.attributes.get("amdgpu-cluster-dims").filter(|_| version >= 6)
        {
            let fixed = attribute.numbers().filter(|dimensions| {
                dimensions.len() == 3 && dimensions != &[0; 3] && dimensions != &[1024; 3]
            });
            entries.extend(fixed.map(|dimensions| {
                exact(
                    ".cluster_dims",
                    format_smolstr!("{dimensions:?}"),
                    follows(attribute.quoted()),
                )
            }));
        }
        let uniform = function
            .attributes
            .get("uniform-work-group-size")
            .filter(|attribute| attribute.value != "false" && version >= 5);
        entries
            .extend(uniform.map(|attribute| {
                exact(".uniform_work_group_size", 1, follows(attribute.quoted()))
            }));
        if let Some(said) = &self.program().opencl_version {
            let why = follows(Operand::code("!opencl.ocl.version").at(said.span));
            entries.extend([
                exact(".language", "OpenCL C", why.clone()),
                exact(".language_version", format_smolstr!("{:?}", said.value), why),
            ]);
        }
    }
}
