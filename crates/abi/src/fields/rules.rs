//! The explanations of the fields, apart from those that enable an input register.

crate::rules! {
    /// `RSRC1` counts a work-item's VGPRs in whole blocks, less one, so a kernel that uses none still
    /// has a block. A block is 4 VGPRs in wave64 and 8 in wave32; gfx90a and its successors use 8,
    /// and gfx1250 uses 16. Where AGPRs share the file they are counted too.
    ///
    /// The hardware may hand out more than the field asks for, as its own granule can be larger.
    VGPR_BLOCKS = "vgpr-blocks", "VGPR blocks", source "AMDGPUUsage, GRANULATED_WORKITEM_VGPR_COUNT";

    /// Up to gfx9, `RSRC1` counts a wave's SGPRs in blocks of 8, less one. The count includes VCC,
    /// the XNACK mask and flat scratch. From gfx10 every wave has all of its SGPRs and the field is 0.
    ///
    /// The manual gives gfx9 a formula in blocks of 16. LLVM 22 uses blocks of 8 there as well, and
    /// Wavestart follows LLVM.
    SGPR_BLOCKS = "sgpr-blocks", "SGPR blocks", source "AMDGPUUsage, GRANULATED_WAVEFRONT_SGPR_COUNT";

    /// On gfx90a and its successors, VGPRs and AGPRs are one file of 512 registers. `ACCUM_OFFSET`
    /// says where the AGPRs start, in fours less one. A VGPR at or past that point is an AGPR under
    /// another name.
    AGPR_OFFSET = "accum-offset", "Where the AGPRs start", source "AMDGPUUsage, ACCUM_OFFSET";

    /// The fixed LDS size is what the kernel's own variables take, and those of the functions that
    /// it can call. A launch may add dynamic LDS after it.
    LDS_SEGMENT = "lds-segment", "Fixed LDS size", source "AMDGPUUsage, GROUP_SEGMENT_FIXED_SIZE";

    /// Whoever programs the register must state the LDS size in it. On AMDHSA that is the command
    /// processor, which takes the size from the dispatch packet because a launch can add dynamic
    /// LDS. The compiler does not own the field there and leaves it 0.
    ///
    /// Elsewhere the compiler fills it: in granules of 256 bytes on gfx6 and 512 from gfx7, and in
    /// dwords on R600. For gfx950 the manual gives a granule of 1,280 bytes, but LLVM 22 encodes
    /// 2,048, as it does for gfx1250. The rule comes from the LLVM review "Set
    /// COMPUTE_PGM_RSRC2:LDS_SIZE to 0".
    LDS_SIZE = "lds-size", "The LDS size field", source "AMDGPUUsage, GRANULATED_LDS_SIZE";

    /// Scratch is a work-item's private memory: its stack objects, its spilled registers and the
    /// frames of what it calls. The size is stated for one work-item. Scratch is switched on when
    /// that size is not 0, or when the stack can grow at run time.
    SCRATCH_SEGMENT = "scratch-segment", "Scratch size", source "AMDGPUUsage, PRIVATE_SEGMENT_FIXED_SIZE";

    /// Recursion, a call that the compiler cannot follow and an `alloca` sized at run time each make
    /// the stack's size unknown. The part that is known is still reported, never 0, because the
    /// runtime needs that minimum.
    ///
    /// From code object v5 a flag tells the runtime to add its own allowance (in HIP,
    /// `hipLimitStackSize`). Version 4 has no flag, so the compiler adds a guess: 4,096 bytes for a
    /// dynamic `alloca` and 16,384 for an unknown or recursive callee. The manual says that the bit is
    /// never set before v5. LLVM 22 leaves it out of v4 assembly, but sets it in an object that it
    /// writes directly, and Wavestart shows the object.
    DYNAMIC_STACK = "dynamic-stack", "Dynamic stack", source "LLVM review D128346", link "https://reviews.llvm.org/D128346";

    /// Outside AMDHSA and AMDPAL, a wave's scratch size goes in the ring register: the size for a
    /// work-item times the wave size, in granules of 1,024 bytes, or 256 from gfx11.
    SCRATCH_RING = "scratch-ring", "Scratch per wave", source "The output of llc 22";

    /// The descriptor finds its code by a signed 64-bit distance, which must lead to a multiple of
    /// 256. The compiler leaves a relocation there and the linker fills it.
    ENTRY_OFFSET = "entry-offset", "Distance to the code", source "AMDGPUUsage, KERNEL_CODE_ENTRY_BYTE_OFFSET";

    /// From gfx10 a wave has 32 or 64 work-items, and LLVM chooses 32 unless `+wavefrontsize64` is
    /// set. The code and the descriptor must agree, since the width of every lane mask follows it.
    WAVE_SIZE = "wave-size", "Wave size", source "AMDGPUUsage, ENABLE_WAVEFRONT_SIZE32";

    /// LLVM always starts a wave rounding to the nearest even value, with half-precision overflow
    /// giving infinity. Code that wants another mode changes it as it runs.
    ROUND_MODE = "round-mode", "Rounding", source "AMDGPUUsage, FLOAT_ROUND_MODE_32";

    /// There is one denormal mode for single precision and one for half and double. In IR,
    /// `"denormal-fp-math"` sets both and `"denormal-fp-math-f32"` overrides the first; each names
    /// the mode for results, then for operands. Only `preserve-sign` flushes.
    ///
    /// The defaults differ: IR keeps denormals, while the assembler flushes single-precision ones.
    DENORMAL_MODE = "denormal-mode", "Denormals", source "AMDGPUUsage, FLOAT_DENORM_MODE_32";

    /// Up to gfx11, two bits say how NaNs are treated. IEEE mode is on for kernels and off for
    /// shaders, unless `"amdgpu-ieee"` says otherwise. DX10 clamping is on unless
    /// `"amdgpu-dx10-clamp"` says otherwise. gfx12 has neither.
    NAN_MODES = "nan-modes", "IEEE mode and DX10 clamping", source "AMDGPUUsage, ENABLE_IEEE_MODE";

    /// From gfx10, a workgroup normally spreads over the two CUs of a workgroup processor and shares
    /// their LDS; `+cumode` keeps it on one. On gfx90a and its successors, `+tgsplit` lets its waves
    /// run on different CUs, which rules out LDS and barriers.
    WORKGROUP_PLACEMENT = "workgroup-placement", "Where a workgroup's waves run", source "AMDGPUUsage, WGP_MODE and TG_SPLIT";

    /// From gfx10 LLVM asks that memory results be counted in order, which its waits rely on, and
    /// that every wave make progress. It never asks for round-robin scheduling.
    SCHEDULING = "scheduling", "Ordering and progress", source "AMDGPUUsage, MEM_ORDERED and FWD_PROGRESS";

    /// From gfx11 the hardware can fetch the start of the code before a wave begins. LLVM asks for
    /// the whole function, in lines of 128 bytes, up to what the field holds.
    PREFETCH = "instruction-prefetch", "Instruction prefetch", source "AMDGPUUsage, INST_PREF_SIZE";

    /// On AMDHSA the command processor sets this bit when the runtime has installed a trap handler,
    /// so the code object leaves it 0. Elsewhere it follows the `+trap-handler` feature, and LLVM sets it
    /// even on gfx12, where the bit belongs to another field.
    TRAP_HANDLER = "trap-handler", "Trap handler", source "AMDGPUUsage, ENABLE_TRAP_HANDLER";

    /// Seven bits make arithmetic exceptions trap. LLVM sets none of them.
    EXCEPTIONS = "exceptions", "Arithmetic exceptions", source "AMDGPUUsage, compute_pgm_rsrc2";

    /// Some fields belong to whoever launches the wave: priority, privilege and the debugger's
    /// switches. A code object leaves them 0.
    LAUNCHER_FIELDS = "launcher-fields", "Fields that the launcher fills", source "AMDGPUUsage, compute_pgm_rsrc1";

    /// Some modes exist for hand-written code or for graphics drivers. LLVM leaves them off.
    EXTRA_MODES = "extra-modes", "Modes that LLVM does not use", source "AMDGPUUsage, compute_pgm_rsrc3";

    /// On gfx12 a compute shader can start with one block of VGPRs and allocate more as it runs.
    /// `"amdgpu-dynamic-vgpr-block-size"` turns that on, with blocks of 16 or 32. On a compute queue
    /// the start of scratch is then kept for saving those VGPRs, and the frame moves up past it.
    DYNAMIC_VGPRS = "dynamic-vgprs", "Dynamic VGPRs", source "AMDGPUUsage, Frame Pointer";

    /// gfx1250 gives a workgroup named barriers in fours. In IR each is a variable of type
    /// `target("amdgcn.named.barrier")`.
    NAMED_BARRIERS = "named-barriers", "Named barriers", source "AMDGPUUsage, NAMED_BAR_CNT";

    /// A pixel shader's first 16 VGPR arguments stand for the hardware's 16 inputs, in order. An
    /// argument that the body uses is enabled and given VGPRs; one that it does not use gets none,
    /// unless `"InitialPSInputAddr"` keeps them. The hardware hangs with no interpolation input at
    /// all, so LLVM then turns on the first.
    PIXEL_SHADER_INPUTS = "pixel-inputs", "Pixel-shader inputs", source "The output of llc 22";

    /// R600 states a shader's registers, the depth of its control-flow stack and whether it discards
    /// pixels. All three come from code generation.
    R600_RESOURCE_COUNTS = "r600-resources", "R600's resources", source "The output of llc 22";

    /// Bits that no field of this processor uses must be 0.
    RESERVED_BITS = "reserved", "Reserved bits", source "AMDGPUUsage, Kernel Descriptor";
}
