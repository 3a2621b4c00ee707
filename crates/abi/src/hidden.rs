//! The hidden arguments that follow a kernel's own, and where each code object version puts them.

use crate::rules;

rules! {
    /// The kernarg segment holds the kernel's own arguments, each at its natural alignment, then the
    /// hidden ones from the next multiple of 8. The hidden block is 256 bytes from code object v5
    /// and 56 before; `"amdgpu-implicitarg-num-bytes"` overrides that, and
    /// `"amdgpu-no-implicitarg-ptr"` drops it. The total is rounded up to 4.
    ///
    /// With no operating system, 36 bytes of grid and workgroup sizes come before the arguments.
    /// Mesa puts 16 hidden bytes after them.
    KERNARG_SEGMENT = "kernarg-segment", "The kernarg segment", source "AMDGPUUsage, Kernel Argument ABI";

    /// The runtime passes launch sizes and its own buffers as hidden arguments, and fills only those
    /// that the metadata lists. Their offsets depend on the code object version: the hostcall buffer
    /// is at 24 up to v4 and at 80 from v5, and the heap pointer, at 96, is new in v5.
    ///
    /// A buffer is listed unless an `amdgpu-no-*` attribute says that it is not read. Inference works
    /// that out from the offsets that the code loads, so it needs the right version. Before gfx9 a
    /// cast to a flat pointer needs an aperture base, which v4 reads through the queue pointer and v5
    /// from a hidden argument.
    HIDDEN_ARGUMENTS = "hidden-arguments", "Hidden arguments", source "LLVM review D120265", link "https://reviews.llvm.org/D120265";
}

/// What makes the compiler list a hidden argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listed {
    Always,
    WithPrintf,
    /// Unless an attribute denies it.
    Unless(crate::attribute::Implicit),
    WithDynamicLds,
    WithoutApertureRegisters,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Hidden {
    /// Its `.value_kind`.
    pub kind: &'static str,
    /// The offset from the start of the hidden block, up to code object v4 and from v5.
    offsets: [Option<u64>; 2],
    pub size: u64,
    pub listed: Listed,
    /// What the launcher puts there.
    pub holds: &'static str,
}

impl Hidden {
    pub fn of_kind(kind: &str) -> Option<&'static Hidden> {
        HIDDEN.iter().find(|hidden| hidden.kind == kind)
    }

    /// The hidden arguments of a version, each with its offset in the block, in order.
    pub fn of_version(version: u32) -> impl Iterator<Item = (u64, &'static Hidden)> {
        let mut placed: Vec<_> =
            HIDDEN.iter().filter_map(|hidden| Some((hidden.offset(version)?, hidden))).collect();
        if !placed.is_sorted_by_key(|(offset, _)| offset) {
            tiny_sort::stable::sort_by_key(&mut placed, |(offset, _)| *offset);
        }
        placed.into_iter()
    }

    pub fn offset(&self, version: u32) -> Option<u64> {
        self.offsets[usize::from(version >= 5)]
    }
}

/// The size of the hidden block when no attribute sets it.
pub fn block_size(version: u32) -> u64 {
    if version >= 5 { 256 } else { 56 }
}

const fn row(
    kind: &'static str,
    before: Option<u64>,
    from_v5: u64,
    size: u64,
    listed: Listed,
    holds: &'static str,
) -> Hidden {
    Hidden { kind, offsets: [before, Some(from_v5)], size, listed, holds }
}

use crate::attribute::Implicit::*;
use Listed::*;

#[rustfmt::skip]
pub static HIDDEN: &[Hidden] = &[
    row("hidden_block_count_x", None, 0, 4, Always, "the number of whole workgroups in X"),
    row("hidden_block_count_y", None, 4, 4, Always, "the number of whole workgroups in Y"),
    row("hidden_block_count_z", None, 8, 4, Always, "the number of whole workgroups in Z"),
    row("hidden_group_size_x", None, 12, 2, Always, "the workgroup size in X"),
    row("hidden_group_size_y", None, 14, 2, Always, "the workgroup size in Y"),
    row("hidden_group_size_z", None, 16, 2, Always, "the workgroup size in Z"),
    row("hidden_remainder_x", None, 18, 2, Always, "the size in X of a last, partial workgroup"),
    row("hidden_remainder_y", None, 20, 2, Always, "the size in Y of a last, partial workgroup"),
    row("hidden_remainder_z", None, 22, 2, Always, "the size in Z of a last, partial workgroup"),
    row("hidden_global_offset_x", Some(0), 40, 8, Always, "the grid's offset in X"),
    row("hidden_global_offset_y", Some(8), 48, 8, Always, "the grid's offset in Y"),
    row("hidden_global_offset_z", Some(16), 56, 8, Always, "the grid's offset in Z"),
    row("hidden_grid_dims", None, 64, 2, Always, "the number of the grid's dimensions"),
    row("hidden_printf_buffer", Some(24), 72, 8, WithPrintf, "the address of the `printf` buffer"),
    row("hidden_hostcall_buffer", Some(24), 80, 8, Unless(Hostcall), "the address of the buffer for calls to the host"),
    row("hidden_multigrid_sync_arg", Some(48), 88, 8, Unless(MultigridSync), "the address of the state for synchronising grids"),
    row("hidden_heap_v1", None, 96, 8, Unless(Heap), "the address of the device heap"),
    row("hidden_default_queue", Some(32), 104, 8, Unless(DefaultQueue), "the address of the queue for enqueuing from the device"),
    row("hidden_completion_action", Some(40), 112, 8, Unless(CompletionAction), "the link to a parent kernel's completion"),
    row("hidden_dynamic_lds_size", None, 120, 4, WithDynamicLds, "the bytes of LDS that the launch adds"),
    row("hidden_private_base", None, 192, 4, WithoutApertureRegisters, "the high half of scratch's flat address"),
    row("hidden_shared_base", None, 196, 4, WithoutApertureRegisters, "the high half of LDS's flat address"),
    row("hidden_queue_ptr", None, 200, 8, Unless(QueuePointer), "the queue's address"),
];
