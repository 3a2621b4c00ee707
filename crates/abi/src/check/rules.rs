//! What each check looks for, and what the mistake does on the GPU.

use crate::rules;

rules! {
    /// A wave starts with only the registers that its descriptor enables. The rest hold whatever the
    /// last wave left there, so a kernel that reads one computes with a stale value: often right in
    /// a small test, and wrong or faulting under load.
    ///
    /// A read is reported when neither the launch nor any path to it sets the register. The usual causes are
    /// an enable that was dropped, workgroup ids that gfx12 delivers in `ttmp9` and `ttmp7`, and
    /// work-item ids that newer processors pack into `v0`. It is a warning, as the value may go unused.
    UNSET_REGISTER = "unset-register", "A register that nothing sets", source "AMDGPUUsage, Initial Kernel Execution State";

    /// User SGPRs are packed in a fixed order, so turning one input on or off moves all those after
    /// it. Code that still loads through the old registers takes some other input for its pointer, and
    /// reads the wrong data or faults.
    WRONG_POINTER = "wrong-pointer", "A load through the wrong input", source "AMDGPUUsage, Initial Kernel Execution State";

    /// A wave owns only the registers that its descriptor asks for, rounded up to the hardware's
    /// granule. Past them a write is lost and a read gives another register's value. Where VGPRs and
    /// AGPRs share a file, `accum_offset` is the end of the one and the start of the other, and a VGPR past
    /// it is an AGPR by another name.
    ///
    /// Only what the code names counts: an input that is never read does not. A function that the
    /// kernel calls is not followed.
    REGISTER_ALLOCATION = "register-allocation", "A register past the allocation", source "AMDGPUUsage, compute_pgm_rsrc1";

    /// `USER_SGPR_COUNT` must cover the enabled inputs, or the last of them are overwritten by the
    /// workgroup ids. It must also be within the 16 that the hardware loads, or 32 on gfx1250, or the
    /// system SGPRs are not where the code expects them.
    USER_SGPR_LIMITS = "user-sgpr-limits", "Too few or too many user SGPRs", source "AMDGPUUsage, Initial Kernel Execution State";

    /// The runtime fills only as many bytes as the kernarg segment's size says. A load past them gives
    /// stale data or faults. Compilers widen a load past the last argument, so a load that starts
    /// inside is reported only if a part from outside is then used.
    KERNARG_BOUNDS = "kernarg-bounds", "A load past the arguments", source "AMDGPUUsage, Kernel Argument ABI";

    /// The runtime copies each argument to the offset that the metadata gives. Arguments that overlap
    /// overwrite one another, and one that ends past the segment is cut off or overwrites other memory.
    /// A launcher that packs the segment itself is not affected, so this is a warning.
    ARGUMENT_LAYOUT = "argument-layout", "Arguments that overlap or overrun", source "AMDGPUUsage, Code Object V3 Metadata";

    /// Code object v5 moved the hidden arguments. A launcher that goes by the version, and device
    /// libraries built for it, use that version's offsets, so a kernel that lists the other layout
    /// reads zeros or the wrong pointer. A partial or unaligned block is not reported.
    HIDDEN_LAYOUT = "hidden-layout", "Hidden arguments of another version", source "AMDGPUUsage, Code Object V5 Metadata";

    /// The descriptor and the metadata both give the kernarg size, and different runtimes read
    /// different ones. The smaller cuts arguments off. A descriptor size of 0 means "not given" and is
    /// not reported.
    KERNARG_SIZE_MISMATCH = "kernarg-size-mismatch", "Two kernarg sizes", source "AMDGPUUsage, Kernel Descriptor";

    /// The hardware takes the wave size from the descriptor, the runtime takes it from the metadata,
    /// and the code's lane masks are written for one or the other. If they differ, half the lanes are
    /// lost from each mask, or scratch is sized for the wrong number of them.
    WAVE_SIZE_MISMATCH = "wave-size-mismatch", "Two wave sizes", source "AMDGPUUsage, Kernel Descriptor";

    /// The descriptor and the metadata both give the fixed LDS size, and different runtimes launch with
    /// different ones. With the smaller, writes past it are dropped and reads give 0, and dynamic LDS
    /// starts in the wrong place.
    LDS_MISMATCH = "lds-mismatch", "Two LDS sizes", source "AMDGPUUsage, Kernel Descriptor";

    /// Scratch needs both a size and `ENABLE_PRIVATE_SEGMENT`, and the metadata must give the same
    /// size. Without them a scratch access faults, or lands in another wave's memory.
    SCRATCH_MISMATCH = "scratch-mismatch", "Scratch that is not provided", source "AMDGPUUsage, Kernel Descriptor";

    /// A processor has a largest LDS size for a workgroup and a largest scratch size for a wave. The
    /// runtime refuses a launch that needs more.
    RESOURCE_LIMIT = "resource-limit", "More LDS or scratch than there is", source "AMDGPUUsage, Address Spaces";

    /// All the waves of a workgroup must be resident on one compute unit at once, so their registers
    /// together must fit its register files. A launch that does not fit fails, often with a misleading
    /// message about an invalid ISA.
    WORKGROUP_FIT = "workgroup-fit", "A workgroup that cannot fit", source "AMDGPUUsage, Code Object V3 Metadata";

    /// Firmware that preloads arguments starts the wave 256 bytes after the entry point. Firmware that
    /// does not starts it at the entry point. So the first 256 bytes must be a header that loads the
    /// same registers and goes on to the body, or the wave starts in the middle of the code or past its end.
    MISSING_PRELOAD_HEADER = "missing-preload-header", "Preloading without its header", source "AMDGPUUsage, Preloaded Kernel Arguments";

    /// The hardware drops the low 8 bits of the entry address, so code that is not on a 256-byte
    /// boundary is entered too early, in whatever lies before it. A descriptor must be on a 64-byte
    /// boundary.
    ALIGNMENT = "alignment", "A misaligned entry point", source "AMDGPUUsage, Kernel Descriptor";

    /// The runtime finds a kernel through its metadata's `.symbol`, which must be an exported
    /// `NAME.kd` descriptor, which in turn points at the code. If a link is missing, the module does
    /// not load or the kernel is not found.
    KERNEL_SYMBOL = "kernel-symbol", "Names that do not join up", source "AMDGPUUsage, Code Object V3 Metadata";

    /// Reserved bits, and fields that the launcher owns, must be 0 in a code object. What happens
    /// otherwise is not defined, and LLVM's disassembler refuses the descriptor. The SGPR count on
    /// gfx10 and later is let pass, as many toolchains fill it.
    RESERVED_SET = "reserved-set", "Reserved bits that are set", source "AMDGPUUsage, Kernel Descriptor";

    /// On AMDHSA the command processor fills `LDS_SIZE` from the dispatch packet. A value in the
    /// descriptor is combined with that or replaces it, and the workgroup gets the wrong amount.
    LDS_SIZE_SET = "lds-size-set", "LDS_SIZE set on AMDHSA", source "AMDGPUUsage, compute_pgm_rsrc2";

    /// A directive that is left out takes the assembler's default, which is not always what a compiler
    /// writes. The kernarg size is then 0, which some runtimes take at its word, and f32 denormals are flushed.
    ASSEMBLER_DEFAULT = "assembler-default", "A default that may surprise", source "AMDGPUUsage, AMDHSA Kernel Assembler Directives";

    /// Each enabled input takes registers and launch time, and moves those after it. One that the code
    /// never reads can be turned off, once the code's register numbers are changed to match.
    UNREAD_INPUT = "unread-input", "An input that is never read", source "AMDGPUUsage, Initial Kernel Execution State";

    /// With recursion, an indirect call or a dynamic `alloca`, the fixed scratch size is only a
    /// minimum, and the runtime picks the stack size. HIP's default is 1,024 bytes, and a deeper stack
    /// overwrites other waves' memory. `hipLimitStackSize` raises it.
    STACK_AT_LAUNCH = "stack-at-launch", "A stack that the launch sizes", source "AMDGPUUsage, Kernel Descriptor";

    /// A kernel that lists `hidden_hostcall_buffer` makes the runtime set up calls to the host, which
    /// need PCIe atomics. Without them the launch fails, even if the call never runs. `assert`,
    /// `printf` and device `malloc` bring it in, and so does IR that was never optimised.
    HOSTCALL = "hostcall", "A kernel that asks for hostcall", source "AMDGPUUsage, Code Object V5 Metadata";

    /// A kernel can use LDS that it does not declare, and leave its size to the launch, as Triton's do.
    /// If the launch gives too little, writes are dropped and reads give 0. Until the size is stated,
    /// occupancy is only an upper bound.
    UNSIZED_LDS = "unsized-lds", "LDS that the launch sizes", source "AMDGPUUsage, Kernel Descriptor";

    /// Registers are handed out in granules, so occupancy falls in steps. A kernel that is only a few
    /// VGPRs past a step can gain a whole wave for each SIMD by saving them.
    OCCUPANCY_STEP = "occupancy-step", "Just past an occupancy step", source "The output of llc 22";

    /// A check that cannot follow the code stays silent, so that it raises no false alarm. This note
    /// says where that happened and what went unchecked.
    CHECKS_SKIPPED = "checks-skipped", "Checks that were skipped", source "Wavestart";
}
