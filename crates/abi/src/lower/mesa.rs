//! The `amd_kernel_code_t` that Mesa's kernels begin with.

use super::entry::{Derived, Entry};
use crate::fields::{self, Field, Register};
use crate::kernel_code::{KERNEL_CODE, KernelCode};
use crate::report::MetadataEntry;
use crate::{Explained, reason};

/// The keys that hold a field under another name than its own in lower case.
static RENAMED: [(&str, &Field); 7] = [
    ("enable_sgpr_private_segment_wave_byte_offset", &fields::ENABLE_PRIVATE_SEGMENT),
    ("enable_wgp_mode", &fields::WGP_MODE),
    ("enable_mem_ordered", &fields::MEM_ORDERED),
    ("enable_fwd_progress", &fields::FWD_PROGRESS),
    ("workitem_private_segment_byte_size", &fields::PRIVATE_SEGMENT_FIXED_SIZE),
    ("workgroup_group_segment_byte_size", &fields::GROUP_SEGMENT_FIXED_SIZE),
    ("kernarg_segment_byte_size", &fields::KERNARG_SIZE),
];

impl Entry<'_> {
    pub fn kernel_code(&self, derived: &Derived) -> Vec<MetadataEntry> {
        let (target, registers) = (&self.target, &derived.registers);
        let mut words = self.fill(Register::descriptor(), derived, &mut Vec::new());
        // The header has a bit of its own for that.
        words
            .set(target, &fields::USES_DYNAMIC_STACK, reason!(KERNEL_CODE, "").gives(0))
            .unwrap_or_default();
        let element = target.private_element_bytes();
        let alignment = derived.segment.alignment.max(16);
        let own = [
            (
                "private_element_size",
                reason!(KERNEL_CODE, "Scratch is interleaved in elements of {} bytes.", element)
                    .gives(u64::from(element.ilog2() - 1)),
            ),
            ("is_ptr64", reason!(KERNEL_CODE, "Pointers have 64 bits.").gives(1)),
            ("is_dynamic_callstack", derived.dynamic_stack.clone()),
            (
                "is_xnack_enabled",
                reason!(KERNEL_CODE, "It is set unless XNACK is off or absent.")
                    .gives(target.allows_xnack()),
            ),
            ("wavefront_sgpr_count", registers.sgprs.clone()),
            ("workitem_vgpr_count", registers.vgprs.reason.clone().gives(registers.total_vgprs)),
            (
                "kernarg_segment_alignment",
                reason!(
                    KERNEL_CODE,
                    "The arguments are aligned to {} bytes, stated as a power of two.",
                    alignment
                )
                .gives(u64::from(alignment.ilog2())),
            ),
        ];
        let mut header = KernelCode::new(target);
        header.set_words(&words);
        own.iter().for_each(|(key, explained)| header.set(key, explained.value.best()));

        let explanation = |key: &str| -> Option<&Explained> {
            let renamed = RENAMED.iter().find(|(name, _)| *name == key).map(|(_, field)| *field);
            let field =
                renamed.or_else(|| Field::all().find(|field| field.name.eq_ignore_ascii_case(key)));
            own.iter()
                .find(|(name, _)| *name == key)
                .map(|(_, explained)| explained)
                .or_else(|| words.explanation(field?))
        };
        let explain = |entry: MetadataEntry| match explanation(&entry.key) {
            Some(Explained { value, reason }) => MetadataEntry::new(
                entry.key,
                entry.value,
                value.certainty(),
                reason.clone().then(entry.why).then(value.doubt()),
            ),
            None => entry,
        };
        header.entries().map(explain).collect()
    }
}
