//! From register counts to the fields that declare them.

use crate::fields::rules::{AGPR_OFFSET, SGPR_BLOCKS, VGPR_BLOCKS};
use crate::report::ResourceKind;
use crate::target::Target;
use crate::{Estimate, Explained, Operand, reason};

/// What a field holds that counts registers in blocks of `granule`, less one. Even no
/// registers take a block.
pub fn blocks(count: Estimate, granule: u64) -> Estimate {
    count.map(|count| count.max(1).div_ceil(granule) - 1)
}

fn amount(kind: ResourceKind, count: Estimate, noun: &'static str) -> Operand {
    Operand::count(count, noun).link(kind.item())
}

/// `vgprs` counts AGPRs as [`Target::total_vgprs`] does.
pub fn vgpr_blocks(target: &Target, vgprs: Estimate) -> Explained {
    let needed = amount(ResourceKind::Vgprs, vgprs, "VGPR");
    reason!(VGPR_BLOCKS, "The wave takes {}.", needed)
        .gives(blocks(vgprs, target.vgpr_encoding_granule()))
}

/// `sgprs` counts the reserved ones.
pub fn sgpr_blocks(target: &Target, sgprs: Estimate) -> Explained {
    if !target.allocates_sgprs() {
        return reason!(SGPR_BLOCKS, "It is 0 whatever the kernel uses.").gives(0);
    }
    let needed = amount(ResourceKind::Sgprs, sgprs, "SGPR");
    reason!(SGPR_BLOCKS, "The wave takes {}.", needed)
        .gives(blocks(sgprs, Target::SGPR_ENCODING_GRANULE))
}

/// `vgprs` does not count AGPRs.
pub fn accum_offset(vgprs: Estimate) -> Explained {
    reason!(AGPR_OFFSET, "AGPRs start after {}.", amount(ResourceKind::Vgprs, vgprs, "VGPR"))
        .gives(blocks(vgprs, 4))
}
