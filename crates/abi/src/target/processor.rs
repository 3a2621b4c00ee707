//! The table of processors. A new processor is a row.

bitflags::bitflags! {
    /// What a processor can do, and the modes that can be switched on it.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Features: u64 {
        const FLAT_ADDRESSES = 1;
        const SGPR_INIT_BUG = 1 << 1;
        const XNACK_SUPPORT = 1 << 2;
        const SRAMECC_SUPPORT = 1 << 3;
        const AGPRS = 1 << 4;
        /// VGPRs and AGPRs share one file.
        const UNIFIED_VGPRS = 1 << 5;
        const PACKED_WORKITEM_IDS = 1 << 6;
        const KERNARG_PRELOAD = 1 << 7;
        const ARCHITECTED_FLAT_SCRATCH = 1 << 8;
        /// Workgroup ids arrive in TTMP registers.
        const ARCHITECTED_SGPRS = 1 << 9;
        const USER_SGPR_INIT_BUG = 1 << 10;
        /// The 16 wave slots and coarser VGPR granule of gfx1030 and later.
        const COARSE_VGPR_GRANULE = 1 << 11;
        const LARGE_VGPR_FILE = 1 << 12;
        /// The gfx1250 family: clusters, 1,024 VGPRs, 32 user SGPRs, wave32 only.
        const CLUSTERS = 1 << 13;
        /// Stands for a family, and needs code object version 6.
        const GENERIC = 1 << 14;

        const WAVE32 = 1 << 32;
        const WAVE64 = 1 << 33;
        const XNACK = 1 << 34;
        const SRAMECC = 1 << 35;
        const CU_MODE = 1 << 36;
        const TG_SPLIT = 1 << 37;
        const FLAT_SCRATCH = 1 << 38;
        const PROMOTE_ALLOCA = 1 << 39;
        const TRAP_HANDLER = 1 << 40;
        const FLAT_FOR_GLOBAL = 1 << 41;
        const PRIVATE_ELEMENT_8 = 1 << 42;
        const PRIVATE_ELEMENT_16 = 1 << 43;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Generation {
    R600,
    R700,
    Evergreen,
    NorthernIslands,
    Gfx6,
    Gfx7,
    Gfx8,
    Gfx9,
    Gfx10,
    Gfx11,
    Gfx12,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Processor {
    pub name: &'static str,
    /// Older names that `llc` also takes.
    pub aliases: &'static [&'static str],
    /// The low byte of an ELF header's flags.
    pub elf_machine: u8,
    pub generation: Generation,
    pub features: Features,
    /// The most LDS that one workgroup can address, in KiB.
    pub lds_kib: u32,
}

impl Processor {
    /// Finds a processor by any of its names, in either case.
    pub fn named(name: &str) -> Option<&'static Processor> {
        let listed = PROCESSORS.iter().chain([&UNNAMED, &UNNAMED_HSA]);
        listed.into_iter().find(|row| row.names().any(|known| known.eq_ignore_ascii_case(name)))
    }

    pub fn from_elf_machine(machine: u8) -> Option<&'static Processor> {
        PROCESSORS.iter().find(|row| row.elf_machine == machine)
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        [self.name].into_iter().chain(self.aliases.iter().copied())
    }

    /// The major version, minor version and stepping, which the name spells.
    pub fn version(&self) -> [u32; 3] {
        let number = |digits: &str, radix| u32::from_str_radix(digits, radix).unwrap_or(0);
        let Some(digits) = self.name.strip_prefix("gfx") else {
            return [if self.features.contains(Features::FLAT_ADDRESSES) { 7 } else { 6 }, 0, 0];
        };
        if let Some(family) = digits.strip_suffix("-generic") {
            let (major, minor) = family.split_once('-').unwrap_or((family, "0"));
            return [number(major, 10), number(minor, 10), if family == "11" { 3 } else { 0 }];
        }
        let (major, rest) = digits.split_at(digits.len() - 2);
        [number(major, 10), number(&rest[..1], 16), number(&rest[1..], 16)]
    }

    pub fn is_r600(&self) -> bool {
        self.generation < Gfx6
    }
}

use Generation::*;

const fn row(
    name: &'static str,
    aliases: &'static [&'static str],
    elf_machine: u8,
    (generation, features): Family,
    extra: Features,
    lds_kib: u32,
) -> Processor {
    Processor { name, aliases, elf_machine, generation, features: features.union(extra), lds_kib }
}

type Family = (Generation, Features);

macro_rules! with {
    ($($flag:ident)|*) => { Features::empty()$(.union(Features::$flag))* };
}

const NONE: Features = with!();
const GFX6: Family = (Gfx6, NONE);
const GFX7: Family = (Gfx7, with!(FLAT_ADDRESSES));
const GFX8: Family = (Gfx8, with!(FLAT_ADDRESSES));
const GFX9: Family = (Gfx9, with!(FLAT_ADDRESSES | XNACK_SUPPORT));
const CDNA2: Family = (
    Gfx9,
    GFX9.1.union(with!(
        SRAMECC_SUPPORT | AGPRS | UNIFIED_VGPRS | PACKED_WORKITEM_IDS | KERNARG_PRELOAD
    )),
);
const CDNA3: Family = (Gfx9, CDNA2.1.union(with!(ARCHITECTED_FLAT_SCRATCH)));
const RDNA1: Family = (Gfx10, with!(FLAT_ADDRESSES | XNACK_SUPPORT));
const RDNA2: Family = (Gfx10, with!(FLAT_ADDRESSES | COARSE_VGPR_GRANULE));
const RDNA3: Family = (Gfx11, RDNA2.1.union(with!(PACKED_WORKITEM_IDS | ARCHITECTED_FLAT_SCRATCH)));
const RDNA4: Family = (Gfx12, RDNA3.1.union(with!(ARCHITECTED_SGPRS | LARGE_VGPR_FILE)));
const GFX125: Family = (
    Gfx12,
    RDNA3.1.union(with!(
        ARCHITECTED_SGPRS | CLUSTERS | KERNARG_PRELOAD | CU_MODE | XNACK_SUPPORT | SRAMECC_SUPPORT
    )),
);

/// What `llc` compiles for when no processor is named, away from AMDHSA and on it.
pub static UNNAMED: Processor = row("generic", &[], 0, GFX6, NONE, 32);
pub static UNNAMED_HSA: Processor = row("generic-hsa", &[], 0, GFX7, NONE, 32);

#[rustfmt::skip]
pub static PROCESSORS: &[Processor] = &[
    row("gfx600", &["tahiti"], 0x20, GFX6, NONE, 32),
    row("gfx601", &["pitcairn", "verde"], 0x21, GFX6, NONE, 32),
    row("gfx602", &["hainan", "oland"], 0x3a, GFX6, NONE, 32),
    row("gfx700", &["kaveri"], 0x22, GFX7, NONE, 64),
    row("gfx701", &["hawaii"], 0x23, GFX7, NONE, 64),
    row("gfx702", &[], 0x24, GFX7, NONE, 64),
    row("gfx703", &["kabini", "mullins"], 0x25, GFX7, NONE, 64),
    row("gfx704", &["bonaire"], 0x26, GFX7, NONE, 64),
    row("gfx705", &[], 0x3b, GFX7, NONE, 64),
    row("gfx801", &["carrizo"], 0x28, GFX8, with!(XNACK_SUPPORT), 64),
    row("gfx802", &["tonga", "iceland"], 0x29, GFX8, with!(SGPR_INIT_BUG), 64),
    row("gfx803", &["fiji", "polaris10", "polaris11"], 0x2a, GFX8, NONE, 64),
    row("gfx805", &["tongapro"], 0x3c, GFX8, with!(SGPR_INIT_BUG), 64),
    row("gfx810", &["stoney"], 0x2b, GFX8, with!(XNACK_SUPPORT), 64),
    row("gfx900", &[], 0x2c, GFX9, NONE, 64),
    row("gfx902", &[], 0x2d, GFX9, NONE, 64),
    row("gfx904", &[], 0x2e, GFX9, NONE, 64),
    row("gfx906", &[], 0x2f, GFX9, with!(SRAMECC_SUPPORT), 64),
    row("gfx908", &[], 0x30, GFX9, with!(SRAMECC_SUPPORT | AGPRS), 64),
    row("gfx909", &[], 0x31, GFX9, NONE, 64),
    row("gfx90a", &[], 0x3f, CDNA2, NONE, 64),
    row("gfx90c", &[], 0x32, GFX9, NONE, 64),
    row("gfx942", &[], 0x4c, CDNA3, NONE, 64),
    row("gfx950", &[], 0x4f, CDNA3, NONE, 160),
    row("gfx1010", &[], 0x33, RDNA1, NONE, 64),
    row("gfx1011", &[], 0x34, RDNA1, NONE, 64),
    row("gfx1012", &[], 0x35, RDNA1, NONE, 64),
    row("gfx1013", &[], 0x42, RDNA1, NONE, 64),
    row("gfx1030", &[], 0x36, RDNA2, NONE, 64),
    row("gfx1031", &[], 0x37, RDNA2, NONE, 64),
    row("gfx1032", &[], 0x38, RDNA2, NONE, 64),
    row("gfx1033", &[], 0x39, RDNA2, NONE, 64),
    row("gfx1034", &[], 0x3e, RDNA2, NONE, 64),
    row("gfx1035", &[], 0x3d, RDNA2, NONE, 64),
    row("gfx1036", &[], 0x45, RDNA2, NONE, 64),
    row("gfx1100", &[], 0x41, RDNA3, with!(LARGE_VGPR_FILE | USER_SGPR_INIT_BUG), 64),
    row("gfx1101", &[], 0x46, RDNA3, with!(LARGE_VGPR_FILE), 64),
    row("gfx1102", &[], 0x47, RDNA3, with!(USER_SGPR_INIT_BUG), 64),
    row("gfx1103", &[], 0x44, RDNA3, NONE, 64),
    row("gfx1150", &[], 0x43, RDNA3, NONE, 64),
    row("gfx1151", &[], 0x4a, RDNA3, with!(LARGE_VGPR_FILE), 64),
    row("gfx1152", &[], 0x55, RDNA3, NONE, 64),
    row("gfx1153", &[], 0x58, RDNA3, NONE, 64),
    row("gfx1200", &[], 0x48, RDNA4, NONE, 64),
    row("gfx1201", &[], 0x4e, RDNA4, NONE, 64),
    row("gfx1250", &[], 0x49, GFX125, NONE, 320),
    row("gfx1251", &[], 0x5a, GFX125, NONE, 320),
    row("gfx9-generic", &[], 0x51, GFX9, with!(GENERIC), 64),
    row("gfx9-4-generic", &[], 0x5f, CDNA3, with!(GENERIC), 64),
    row("gfx10-1-generic", &[], 0x52, RDNA1, with!(GENERIC), 64),
    row("gfx10-3-generic", &[], 0x53, RDNA2, with!(GENERIC), 64),
    row("gfx11-generic", &[], 0x54, RDNA3, with!(GENERIC | USER_SGPR_INIT_BUG), 64),
    row("gfx12-generic", &[], 0x59, RDNA4, with!(GENERIC), 64),
    row("r600", &[], 0x01, (R600, NONE), NONE, 0),
    row("r630", &[], 0x02, (R600, NONE), NONE, 0),
    row("rs880", &[], 0x03, (R600, NONE), NONE, 0),
    row("rv670", &[], 0x04, (R600, NONE), NONE, 0),
    row("rv710", &[], 0x05, (R700, NONE), NONE, 0),
    row("rv730", &[], 0x06, (R700, NONE), NONE, 0),
    row("rv770", &[], 0x07, (R700, NONE), NONE, 0),
    row("cedar", &[], 0x08, (Evergreen, NONE), NONE, 32),
    row("cypress", &[], 0x09, (Evergreen, NONE), NONE, 32),
    row("juniper", &[], 0x0a, (Evergreen, NONE), NONE, 32),
    row("redwood", &[], 0x0b, (Evergreen, NONE), NONE, 32),
    row("sumo", &[], 0x0c, (Evergreen, NONE), NONE, 32),
    row("barts", &[], 0x0d, (NorthernIslands, NONE), NONE, 32),
    row("caicos", &[], 0x0e, (NorthernIslands, NONE), NONE, 32),
    row("cayman", &[], 0x0f, (NorthernIslands, NONE), NONE, 32),
    row("turks", &[], 0x10, (NorthernIslands, NONE), NONE, 32),
];
