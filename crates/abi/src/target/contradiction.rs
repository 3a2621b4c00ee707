//! Feature settings that make a processor into one that does not exist.

use super::Generation::{self, *};
use super::{Features, Processor, SWITCHES};

/// What a generation and the later ones are made of. Turning one off makes LLVM forget the generation.
#[rustfmt::skip]
static PARTS: [(Generation, &str); 6] = [
    (Gfx7, "ci-insts cube-insts cvt-pknorm-vop2-insts default-component-zero ds-src2-insts extended-image-insts \
        flat-address-space fp64 gds gfx7-gfx8-gfx9-insts gws image-insts lerp-inst mad-mac-f32-insts mimg-r128 movrel \
        qsad-insts s-memtime-inst sad-insts trig-reduced-range unaligned-buffer-access vmem-write-vgpr-in-order"),
    (Gfx8, "16-bit-insts dpp fast-denormal-f32 gcn3-encoding gfx8-insts int-clamp-insts inv-2pi-inline-imm \
        s-memrealtime scalar-stores sdwa sdwa-mav sdwa-out-mods-vopc vgpr-index-mode"),
    (Gfx9, "a16 add-no-carry-insts cvt-norm-insts cvt-pknorm-vop3-insts fast-fmaf flat-global-insts flat-inst-offsets \
        flat-scratch-insts gfx9-insts negative-scratch-offset-bug r128-a16 scalar-atomics scalar-flat-scratch-insts \
        sdwa-omod sdwa-scalar sdwa-sdst unaligned-ds-access unaligned-scratch-access vmem-to-lds-load-insts vop3p"),
    (Gfx10, "atomic-fmin-fmax-flat-f32 atomic-fmin-fmax-flat-f64 atomic-fmin-fmax-global-f32 atomic-fmin-fmax-global-f64 \
        dpp8 fma-mix-insts g16 max-hard-clause-length-63 no-data-dep-hazard no-sdst-cmpx pk-fmac-f16-inst vop3-literal vscnt"),
    (Gfx11, "gfx10_a-encoding gfx10_b-encoding max-hard-clause-length-32 true16 vopd"),
    (Gfx12, "agent-scope-fine-grained-remote-memory-atomics default-component-broadcast ieee-minimum-maximum-insts \
        minimum3-maximum3-f16 minimum3-maximum3-f32"),
];

/// The first setting in a list such as `+dpp,-xnack` that contradicts the processor.
pub fn contradiction<'a>(list: &'a str, processor: &Processor) -> Option<&'a str> {
    list.split(',').map(str::trim).filter(|_| !processor.is_r600()).find(|setting| {
        let (name, on) = (setting.trim_start_matches(['+', '-']), !setting.starts_with('-'));
        let is_part = |(since, parts): &(Generation, &str)| {
            processor.generation >= *since && parts.split(' ').any(|part| part == name)
        };
        match fixed_setting(name, processor) {
            Some(fixed) => on != fixed,
            None => !on && PARTS.iter().any(is_part),
        }
    })
}

/// Whether the processor has a feature, if that bears on the ABI and is no matter of choice.
fn fixed_setting(name: &str, processor: &Processor) -> Option<bool> {
    let (generation, has) = (processor.generation, |feature| processor.features.contains(feature));
    if let Some(bytes) = name.strip_prefix("addressablelocalmemorysize") {
        return Some(bytes.parse() == Ok(processor.lds_kib << 10));
    }
    Some(match name {
        "southern-islands" => generation == Gfx6,
        "sea-islands" => generation == Gfx7,
        "volcanic-islands" => generation == Gfx8,
        "gfx9" => generation == Gfx9,
        "gfx10" => generation == Gfx10,
        "gfx11" => generation == Gfx11,
        "gfx12" => generation == Gfx12,
        "aperture-regs" => generation >= Gfx9,
        "gfx10-insts" => generation >= Gfx10,
        "gfx11-insts" => generation >= Gfx11,
        "gfx12-insts" => generation >= Gfx12,
        "mai-insts" => has(Features::AGPRS),
        "gfx90a-insts" => has(Features::UNIFIED_VGPRS),
        "gfx10-3-insts" => has(Features::COARSE_VGPR_GRANULE),
        "gfx1250-insts" | "1024-addressable-vgprs" | "clusters" => has(Features::CLUSTERS),
        "xnack-support" => has(Features::XNACK_SUPPORT),
        "wavefrontsize16" => false,
        // These are modes elsewhere.
        "wavefrontsize64" if generation < Gfx10 => true,
        "allocate1_5xvgprs" if generation < Gfx10 => false,
        "cumode" if has(Features::CLUSTERS) => true,
        "kernarg-preload" if generation >= Gfx11 => has(Features::KERNARG_PRELOAD),
        _ if generation == Gfx6 && implies_flat_addresses(name) => false,
        _ => return None,
    })
}

fn implies_flat_addresses(name: &str) -> bool {
    ["flat-", "fadd", "pk-add"].iter().any(|part| name.contains(part))
        && SWITCHES.iter().all(|switch| switch.name != name)
}
