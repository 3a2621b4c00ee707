//! The values that a wave can start with, and when each is provided.

use crate::fields::{self, Field};
use crate::item::ItemKind;
use crate::report::InputClass;
use crate::{Operand, Rule, Str, rules};

rules! {
    /// User SGPRs are filled by whoever launches the wave. Those that are enabled are packed from
    /// `s0` in a fixed order with no gaps, so enabling one moves all that follow: the scratch
    /// descriptor, the dispatch pointer, the queue pointer, the kernarg pointer, the dispatch id, flat
    /// scratch init, the scratch size, then preloaded arguments. There can be 16, or 32 on gfx1250,
    /// where LLVM 22 nonetheless writes a count of 32 as 0.
    /// System SGPRs, which the hardware works out for each wave, start after the declared count.
    USER_SGPRS = "user-sgprs", "User SGPRs", source "AMDGPUUsage, Initial Kernel Execution State";

    /// Without `scratch_*` instructions, private memory is reached through a buffer descriptor in four
    /// SGPRs. AMDHSA and Mesa pass it to every kernel, since any kernel might come to spill.
    SCRATCH_DESCRIPTOR = "scratch-descriptor", "The scratch descriptor input", source "AMDGPUUsage, Private Segment Buffer";

    /// The dispatch packet holds the launch's grid and workgroup sizes. Its address is passed unless
    /// `"amdgpu-no-dispatch-ptr"` is set. The packet may be in uncached host memory, so the hidden
    /// arguments of code object v5 are a faster way to the same sizes.
    DISPATCH_POINTER = "dispatch-pointer", "The dispatch pointer", source "AMDGPUUsage, Initial Kernel Execution State";

    /// The queue's address is passed unless `"amdgpu-no-queue-ptr"` is set. Before gfx9 a trap needs
    /// it, and up to code object v4 so does a cast from LDS or scratch to a flat pointer.
    QUEUE_POINTER = "queue-pointer", "The queue pointer", source "AMDGPUUsage, Initial Kernel Execution State";

    /// The arguments' address is passed when the kernel has any, its own or hidden ones. Which SGPRs
    /// hold it depends on the inputs that are enabled before it.
    KERNARG_POINTER = "kernarg-pointer", "The kernarg pointer", source "AMDGPUUsage, Initial Kernel Execution State";

    /// The 64-bit number of this dispatch on its queue is passed unless `"amdgpu-no-dispatch-id"` is set.
    DISPATCH_ID = "dispatch-id", "The dispatch id", source "AMDGPUUsage, Initial Kernel Execution State";

    /// A flat pointer can lead into scratch only once `flat_scratch` is set. Where the hardware does
    /// not set it, two user SGPRs carry what the prologue needs to. They are passed unless
    /// `"amdgpu-no-flat-scratch-init"` is set, and always when `scratch_*` instructions are used.
    FLAT_SCRATCH_INIT = "flat-scratch-init", "The flat scratch input", source "AMDGPUUsage, Flat Scratch";

    /// One user SGPR can carry a work-item's scratch size. LLVM never asks for it.
    SCRATCH_SIZE = "scratch-size-input", "The scratch size input", source "AMDGPUUsage, Initial Kernel Execution State";

    /// On gfx90a and its successors and on gfx1250, the launch can copy the first arguments into user
    /// SGPRs, which saves a load. LLVM preloads the leading `inreg` arguments for as long as user
    /// SGPRs last. The SGPRs mirror the segment dword for dword, padding included. A wide
    /// integer or a vector of bytes is taken in pieces, so its first ones may use up the SGPRs.
    ///
    /// When every argument is preloaded, LLVM goes on to the hidden workgroup counts, sizes and
    /// remainders that the body loads.
    PRELOAD = "kernarg-preload", "Preloaded arguments", source "AMDGPUUsage, Preloaded Kernel Arguments";

    /// gfx1100 and gfx1102 initialise a wave32's SGPRs wrongly when there are fewer than 16 of them.
    /// LLVM adds user SGPRs that hold nothing until the user SGPRs and workgroup ids make 16, which
    /// puts the ids at the top of that range.
    USER_SGPR_PADDING = "user-sgpr-padding", "gfx11's padding", source "The output of llc 22";

    /// Each enabled workgroup id takes the next system SGPR. A kernel always gets X. It goes without
    /// Y or Z only when both `"amdgpu-no-workgroup-id-*"` and `"amdgpu-no-cluster-id-*"` are set for
    /// that dimension, so IR from before LLVM 22 gets all three.
    ///
    /// On gfx12 they are in no SGPR: X is in `ttmp9`, and Y and Z are the low and high halves of
    /// `ttmp7`. The manual does not say so. Code that takes all of `ttmp7` for Y is right only while
    /// the launch has no extent in Z. When gfx1250 launches clusters these are the cluster's ids, and
    /// `ttmp6` places the workgroup within it.
    WORKGROUP_IDS = "workgroup-ids", "Workgroup ids", source "AMDGPUUsage and the output of llc 22";

    /// One system SGPR can say how many waves the workgroup has and whether this is the first. LLVM
    /// never asks for it.
    WORKGROUP_INFO = "workgroup-info", "Workgroup information", source "AMDGPUUsage, Initial Kernel Execution State";

    /// The scratch that a launch provides is shared by its waves. The last system SGPR holds this
    /// wave's byte offset into it, which the prologue adds to the base. With architected flat scratch
    /// there is no such SGPR: the hardware puts the wave's own address in `flat_scratch`.
    SCRATCH_WAVE_OFFSET = "scratch-wave-offset", "The wave's scratch offset", source "AMDGPUUsage, Initial Kernel Execution State";

    /// A work-item gets its X id, or X and Y, or all three. They are in `v0`, `v1` and `v2`, except on
    /// gfx90a and its successors and from gfx11, where `v0` holds all three in 10 bits each. LLVM
    /// leaves out an id that `"amdgpu-no-workitem-id-*"` denies or that a required workgroup size of 1
    /// makes zero.
    WORKITEM_IDS = "workitem-ids", "Work-item ids", source "AMDGPUUsage, Initial Kernel Execution State";

    /// A shader's `inreg` arguments arrive in SGPRs from `s0` and the others in VGPRs from `v0`, in
    /// order and with no alignment. Unlike a kernel's inputs they count toward its registers even
    /// when unread. Under Mesa, the implicit buffer pointer comes before them.
    SHADER_ARGUMENTS = "shader-arguments", "A shader's arguments", source "AMDGPUUsage, Calling Conventions";
}

macro_rules! inputs {
    ($($variant:ident $name:literal, $size:literal, $class:ident, $rule:ident $(, $field:ident)?;)+) => {
        /// In the order in which they are packed.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Source { $($variant),+ }

        impl Source {
            pub const ALL: &[Source] = &[$(Source::$variant),+];

            pub fn name(self) -> &'static str {
                [$($name),+][self as usize]
            }

            /// In registers.
            pub fn size(self) -> u32 {
                [$($size),+][self as usize]
            }

            pub fn class(self) -> InputClass {
                [$(InputClass::$class),+][self as usize]
            }

            pub fn rule(self) -> Rule {
                [$($rule),+][self as usize]
            }

            /// The bit that enables it.
            pub fn field(self) -> Option<&'static Field> {
                static FIELDS: &[&[&Field]] = &[$(&[$(&fields::$field)?]),+];
                FIELDS[self as usize].first().copied()
            }
        }
    };
}

inputs! {
    ImplicitBuffer "implicit buffer pointer", 2, User, SHADER_ARGUMENTS;
    ScratchDescriptor "scratch descriptor", 4, User, SCRATCH_DESCRIPTOR, ENABLE_SGPR_PRIVATE_SEGMENT_BUFFER;
    DispatchPointer "dispatch pointer", 2, User, DISPATCH_POINTER, ENABLE_SGPR_DISPATCH_PTR;
    QueuePointer "queue pointer", 2, User, QUEUE_POINTER, ENABLE_SGPR_QUEUE_PTR;
    KernargPointer "kernarg segment pointer", 2, User, KERNARG_POINTER, ENABLE_SGPR_KERNARG_SEGMENT_PTR;
    DispatchId "dispatch id", 2, User, DISPATCH_ID, ENABLE_SGPR_DISPATCH_ID;
    FlatScratchInit "flat scratch init", 2, User, FLAT_SCRATCH_INIT, ENABLE_SGPR_FLAT_SCRATCH_INIT;
    ScratchSize "private segment size", 1, User, SCRATCH_SIZE, ENABLE_SGPR_PRIVATE_SEGMENT_SIZE;
    Preloaded "preloaded arguments", 0, Argument, PRELOAD;
    ShaderArgument "shader argument", 0, Argument, SHADER_ARGUMENTS;
    Padding "padding", 0, Padding, USER_SGPR_PADDING;
    WorkgroupIdX "workgroup id X", 1, System, WORKGROUP_IDS, ENABLE_SGPR_WORKGROUP_ID_X;
    WorkgroupIdY "workgroup id Y", 1, System, WORKGROUP_IDS, ENABLE_SGPR_WORKGROUP_ID_Y;
    WorkgroupIdZ "workgroup id Z", 1, System, WORKGROUP_IDS, ENABLE_SGPR_WORKGROUP_ID_Z;
    WorkgroupInfo "workgroup info", 1, System, WORKGROUP_INFO, ENABLE_SGPR_WORKGROUP_INFO;
    ScratchWaveOffset "scratch wave offset", 1, System, SCRATCH_WAVE_OFFSET, ENABLE_PRIVATE_SEGMENT;
    WorkItemIdX "work-item id X", 1, WorkItem, WORKITEM_IDS;
    WorkItemIdY "work-item id Y", 1, WorkItem, WORKITEM_IDS;
    WorkItemIdZ "work-item id Z", 1, WorkItem, WORKITEM_IDS;
}

impl Source {
    pub const WORKGROUP_IDS: [Source; 3] =
        [Self::WorkgroupIdX, Self::WorkgroupIdY, Self::WorkgroupIdZ];
    pub const WORKITEM_IDS: [Source; 3] = [Self::WorkItemIdX, Self::WorkItemIdY, Self::WorkItemIdZ];

    /// Its name, leading to it in the report.
    pub fn link(self) -> Operand {
        Operand::from(self.name()).link(ItemKind::Input.item(Str::new_static(self.name())))
    }
}
