//! `amd_kernel_code_t`: the 256 bytes before a kernel's code in code object v2 and on Mesa.

use smol_str::ToSmolStr;

use crate::fields::{Register, Words};
use crate::report::MetadataEntry;
use crate::target::Target;
use crate::{Certainty, reason, rules};

rules! {
    /// Before the 64-byte descriptor, a kernel began with a 256-byte header, `amd_kernel_code_t`, and
    /// its code followed. Code object v2 used it, and Mesa's OpenCL kernels still do. It holds the same
    /// two resource registers and enable bits, with sizes and register counts beside them.
    KERNEL_CODE = "kernel-code", "amd_kernel_code_t", source "AMDGPUUsage, amd_kernel_code_t";
}

/// One field, as the `.amd_kernel_code_t` directive names it.
#[derive(Debug, PartialEq, Eq)]
pub struct Key {
    pub name: &'static str,
    /// Another spelling that the assembler takes, or nothing.
    pub alias: &'static str,
    byte: usize,
    bit: u32,
    pub width: u32,
}

const fn key(name: &'static str, alias: &'static str, byte: usize, bit: u32, width: u32) -> Key {
    Key { name, alias, byte, bit, width }
}

#[rustfmt::skip]
pub static KEYS: &[Key] = &[
    key("amd_code_version_major", "kernel_code_version_major", 0, 0, 32),
    key("amd_code_version_minor", "kernel_code_version_minor", 4, 0, 32),
    key("amd_machine_kind", "machine_kind", 8, 0, 16),
    key("amd_machine_version_major", "machine_version_major", 10, 0, 16),
    key("amd_machine_version_minor", "machine_version_minor", 12, 0, 16),
    key("amd_machine_version_stepping", "machine_version_stepping", 14, 0, 16),
    key("kernel_code_entry_byte_offset", "", 16, 0, 64),
    key("kernel_code_prefetch_byte_size", "", 32, 0, 64),
    key("granulated_workitem_vgpr_count", "compute_pgm_rsrc1_vgprs", 48, 0, 6),
    key("granulated_wavefront_sgpr_count", "compute_pgm_rsrc1_sgprs", 48, 6, 4),
    key("priority", "compute_pgm_rsrc1_priority", 48, 10, 2),
    key("float_mode", "compute_pgm_rsrc1_float_mode", 48, 12, 8),
    key("priv", "compute_pgm_rsrc1_priv", 48, 20, 1),
    key("enable_dx10_clamp", "compute_pgm_rsrc1_dx10_clamp", 48, 21, 1),
    key("debug_mode", "compute_pgm_rsrc1_debug_mode", 48, 22, 1),
    key("enable_ieee_mode", "compute_pgm_rsrc1_ieee_mode", 48, 23, 1),
    key("enable_wgp_mode", "compute_pgm_rsrc1_wgp_mode", 48, 29, 1),
    key("enable_mem_ordered", "compute_pgm_rsrc1_mem_ordered", 48, 30, 1),
    key("enable_fwd_progress", "compute_pgm_rsrc1_fwd_progress", 48, 31, 1),
    key("enable_sgpr_private_segment_wave_byte_offset", "compute_pgm_rsrc2_scratch_en", 52, 0, 1),
    key("user_sgpr_count", "compute_pgm_rsrc2_user_sgpr", 52, 1, 5),
    key("enable_trap_handler", "compute_pgm_rsrc2_trap_handler", 52, 6, 1),
    key("enable_sgpr_workgroup_id_x", "compute_pgm_rsrc2_tgid_x_en", 52, 7, 1),
    key("enable_sgpr_workgroup_id_y", "compute_pgm_rsrc2_tgid_y_en", 52, 8, 1),
    key("enable_sgpr_workgroup_id_z", "compute_pgm_rsrc2_tgid_z_en", 52, 9, 1),
    key("enable_sgpr_workgroup_info", "compute_pgm_rsrc2_tg_size_en", 52, 10, 1),
    key("enable_vgpr_workitem_id", "compute_pgm_rsrc2_tidig_comp_cnt", 52, 11, 2),
    key("enable_exception_msb", "compute_pgm_rsrc2_excp_en_msb", 52, 13, 2),
    key("granulated_lds_size", "compute_pgm_rsrc2_lds_size", 52, 15, 9),
    key("enable_exception", "compute_pgm_rsrc2_excp_en", 52, 24, 7),
    key("enable_sgpr_private_segment_buffer", "", 56, 0, 1),
    key("enable_sgpr_dispatch_ptr", "", 56, 1, 1),
    key("enable_sgpr_queue_ptr", "", 56, 2, 1),
    key("enable_sgpr_kernarg_segment_ptr", "", 56, 3, 1),
    key("enable_sgpr_dispatch_id", "", 56, 4, 1),
    key("enable_sgpr_flat_scratch_init", "", 56, 5, 1),
    key("enable_sgpr_private_segment_size", "", 56, 6, 1),
    key("enable_sgpr_grid_workgroup_count_x", "", 56, 7, 1),
    key("enable_sgpr_grid_workgroup_count_y", "", 56, 8, 1),
    key("enable_sgpr_grid_workgroup_count_z", "", 56, 9, 1),
    key("enable_wavefront_size32", "", 56, 10, 1),
    key("enable_ordered_append_gds", "", 56, 16, 1),
    key("private_element_size", "", 56, 17, 2),
    key("is_ptr64", "", 56, 19, 1),
    key("is_dynamic_callstack", "", 56, 20, 1),
    key("is_debug_enabled", "", 56, 21, 1),
    key("is_xnack_enabled", "", 56, 22, 1),
    key("workitem_private_segment_byte_size", "", 60, 0, 32),
    key("workgroup_group_segment_byte_size", "", 64, 0, 32),
    key("gds_segment_byte_size", "", 68, 0, 32),
    key("kernarg_segment_byte_size", "", 72, 0, 64),
    key("workgroup_fbarrier_count", "", 80, 0, 32),
    key("wavefront_sgpr_count", "", 84, 0, 16),
    key("workitem_vgpr_count", "", 86, 0, 16),
    key("reserved_vgpr_first", "", 88, 0, 16),
    key("reserved_vgpr_count", "", 90, 0, 16),
    key("reserved_sgpr_first", "", 92, 0, 16),
    key("reserved_sgpr_count", "", 94, 0, 16),
    key("debug_wavefront_private_segment_offset_sgpr", "", 96, 0, 16),
    key("debug_private_segment_buffer_sgpr", "", 98, 0, 16),
    key("kernarg_segment_alignment", "", 100, 0, 8),
    key("group_segment_alignment", "", 101, 0, 8),
    key("private_segment_alignment", "", 102, 0, 8),
    key("wavefront_size", "", 103, 0, 8),
    key("call_convention", "", 104, 0, 32),
    key("runtime_loader_kernel_symbol", "", 120, 0, 64),
];

/// The words that the header shares with the descriptor, and their byte offsets in the header.
const WORDS: [(Register, usize); 6] = [
    (Register::GroupSize, 64),
    (Register::PrivateSize, 60),
    (Register::KernargSize, 72),
    (Register::Rsrc1, 48),
    (Register::Rsrc2, 52),
    (Register::CodeProperties, 56),
];

impl Key {
    pub fn named(name: &str) -> Option<&'static Key> {
        KEYS.iter().find(|key| key.name == name || key.alias == name)
    }

    pub fn max(&self) -> u64 {
        u64::MAX >> (64 - self.width)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KernelCode(pub [u8; KernelCode::SIZE]);

impl KernelCode {
    pub const SIZE: usize = 256;

    /// The header that LLVM starts from.
    pub fn new(target: &Target) -> Self {
        let [major, minor, stepping] = target.processor.version().map(u64::from);
        let mut header = Self([0; Self::SIZE]);
        let defaults = [
            ("amd_code_version_major", 1),
            ("amd_code_version_minor", 2),
            ("amd_machine_kind", 1),
            ("amd_machine_version_major", major),
            ("amd_machine_version_minor", minor),
            ("amd_machine_version_stepping", stepping),
            ("kernel_code_entry_byte_offset", Self::SIZE as u64),
            ("enable_wgp_mode", target.in_wgp_mode().into()),
            ("enable_mem_ordered", target.has_wave32().into()),
            ("enable_fwd_progress", target.has_wave32().into()),
            ("enable_wavefront_size32", target.is_wave32().into()),
            ("kernarg_segment_alignment", 4),
            ("group_segment_alignment", 4),
            ("private_segment_alignment", 4),
            ("wavefront_size", target.wave_size().ilog2().into()),
            ("call_convention", u64::MAX),
        ];
        defaults.into_iter().for_each(|(name, value)| header.set(name, value));
        header
    }

    fn eight_bytes(&self, at: usize) -> u64 {
        self.0[at..].first_chunk().copied().map_or(0, u64::from_le_bytes)
    }

    /// 0 for a name that is no key.
    pub fn get(&self, name: &str) -> u64 {
        Key::named(name).map_or(0, |key| self.eight_bytes(key.byte) >> key.bit & key.max())
    }

    /// Keeps as many low bits of `value` as the field has.
    pub fn set(&mut self, name: &str, value: u64) {
        if let Some(key) = Key::named(name) {
            let others = self.eight_bytes(key.byte) & !(key.max() << key.bit);
            let bytes = (others | (value & key.max()) << key.bit).to_le_bytes();
            self.0[key.byte..key.byte + 8].copy_from_slice(&bytes);
        }
    }

    /// Takes over those of `words` that the header has room for.
    pub fn set_words(&mut self, words: &Words) {
        for (register, at) in WORDS {
            let length = register.width() as usize / 8;
            if let Some(word) = words.word(register) {
                self.0[at..at + length].copy_from_slice(&word.to_le_bytes()[..length]);
            }
        }
    }

    pub fn words(&self) -> impl Iterator<Item = (Register, u32)> {
        let word = |(register, at): (Register, usize)| {
            (register, self.eight_bytes(at) as u32 & u32::MAX >> (32 - register.width()))
        };
        WORDS.into_iter().map(word)
    }

    /// Every field, as the directive writes it.
    pub fn entries(&self) -> impl Iterator<Item = MetadataEntry> {
        KEYS.iter().map(|key| {
            let value = match self.get(key.name) {
                signed if key.name == "call_convention" => (signed as i32).to_smolstr(),
                value => value.to_smolstr(),
            };
            let why = reason!(
                KERNEL_CODE,
                "It is in the header at byte {}.",
                key.byte + key.bit as usize / 8
            );
            MetadataEntry::new(key.name, value, Certainty::Exact, why)
        })
    }
}
