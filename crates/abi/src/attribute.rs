//! The function attributes that bear on the ABI, and the implicit inputs that some of them deny.

use crate::rules;

rules! {
    /// LLVM gives a kernel every implicit input unless an `amdgpu-no-*` attribute says that it is not
    /// needed. Clang's optimiser infers those attributes from the body and from everything that it
    /// can call. `llc` does not: it takes the IR as written, so IR from another front end often asks
    /// for far more than it reads.
    ///
    /// `--infer-attributes` infers them first, as `opt -passes=amdgpu-attributor` does. A call that
    /// cannot be followed keeps every input. An attribute that is already there is believed.
    INFERENCE = "attribute-inference", "Inferring which inputs are read", source "AMDGPUUsage, LLVM IR Attributes";

    /// An `amdgpu-no-*` attribute is a promise, and `llc` does not check it. When the body uses an
    /// input that its attributes deny, the input is never set up and the code reads something else,
    /// with no message. It happens most often after clang's output is edited by hand.
    DENIED_INPUT = "denied-input", "Use of a denied input", source "AMDGPUUsage, LLVM IR Attributes";
}

macro_rules! implicits {
    ($($variant:ident $name:literal $noun:literal;)+) => {
        /// Something that a function gets without asking, unless an attribute denies it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Implicit { $($variant),+ }

        impl Implicit {
            pub const ALL: &[Implicit] = &[$(Implicit::$variant),+];

            /// The attribute that denies it.
            pub fn attribute(self) -> &'static str {
                [$(concat!("amdgpu-no-", $name)),+][self as usize]
            }

            pub fn noun(self) -> &'static str {
                [$($noun),+][self as usize]
            }

            pub fn denied_by(attribute: &str) -> Option<Implicit> {
                match attribute.strip_prefix("amdgpu-no-")? {
                    $($name => Some(Implicit::$variant),)+
                    _ => None,
                }
            }
        }
    };
}

implicits! {
    DispatchPointer "dispatch-ptr" "the dispatch packet";
    QueuePointer "queue-ptr" "the queue pointer";
    DispatchId "dispatch-id" "the dispatch id";
    HiddenArguments "implicitarg-ptr" "the hidden arguments";
    MultigridSync "multigrid-sync-arg" "the multigrid synchronisation state";
    Hostcall "hostcall-ptr" "the hostcall buffer";
    Heap "heap-ptr" "the heap pointer";
    DefaultQueue "default-queue" "the default queue";
    CompletionAction "completion-action" "the completion action";
    WorkgroupIdX "workgroup-id-x" "the workgroup's X id";
    WorkgroupIdY "workgroup-id-y" "the workgroup's Y id";
    WorkgroupIdZ "workgroup-id-z" "the workgroup's Z id";
    ClusterIdX "cluster-id-x" "the cluster's X id";
    ClusterIdY "cluster-id-y" "the cluster's Y id";
    ClusterIdZ "cluster-id-z" "the cluster's Z id";
    WorkItemIdX "workitem-id-x" "the work-item's X id";
    WorkItemIdY "workitem-id-y" "the work-item's Y id";
    WorkItemIdZ "workitem-id-z" "the work-item's Z id";
    LdsKernelId "lds-kernel-id" "the kernel's row in the LDS table";
    FlatScratch "flat-scratch-init" "flat scratch";
}

pub const IMPLICITS: usize = Implicit::ALL.len();

/// The other string attributes that LLVM 22's AMDGPU back end knows, and what each does.
#[rustfmt::skip]
pub static ATTRIBUTES: &[(&str, &str)] = &[
    ("amdgpu-flat-work-group-size", "\"min,max\": the workgroup sizes that the kernel may be launched with. The default is 1 to 1,024."),
    ("amdgpu-waves-per-eu", "\"min,max\": the waves per SIMD to compile for. The minimum caps registers; the maximum pads them."),
    ("amdgpu-num-sgpr", "The most SGPRs that the compiler may use."),
    ("amdgpu-num-vgpr", "The most VGPRs that the compiler may use."),
    ("amdgpu-agpr-alloc", "\"min,max\": the AGPRs to set aside. \"0\" promises that none are needed."),
    ("amdgpu-max-num-workgroups", "\"x,y,z\": the most workgroups in each dimension of a launch."),
    ("amdgpu-cluster-dims", "\"x,y,z\": the workgroups in a cluster."),
    ("amdgpu-implicitarg-num-bytes", "The size of the hidden arguments, in place of the version's own."),
    ("amdgpu-ieee", "Whether the wave starts in IEEE mode."),
    ("amdgpu-dx10-clamp", "Whether the wave starts with DX10 clamping."),
    ("amdgpu-git-ptr-high", "On AMDPAL, the high half of the global information table's address."),
    ("amdgpu-32bit-address-high-bits", "The high half of an address in the 32-bit constant space."),
    ("amdgpu-lds-size", "\"min,max\": LDS bytes already allocated, before the function's own variables."),
    ("amdgpu-gds-size", "GDS bytes already allocated."),
    ("amdgpu-dynamic-vgpr-block-size", "16 or 32 turns on dynamic VGPRs with blocks of that size."),
    ("amdgpu-hidden-argument", "On a parameter: it stands for a preloaded hidden argument."),
    ("amdgpu-promote-alloca-to-vector-max-regs", "The largest array, in registers, to keep in VGPRs."),
    ("amdgpu-promote-alloca-to-vector-vgpr-ratio", "The share of VGPRs that arrays may take, as a divisor."),
    ("amdgpu-memory-bound", "A scheduling hint, with no effect on the ABI."),
    ("amdgpu-wave-limiter", "A scheduling hint, with no effect on the ABI."),
    ("amdgpu-unroll-threshold", "An unrolling hint, with no effect on the ABI."),
    ("amdgpu-sched-strategy", "A scheduling hint, with no effect on the ABI."),
    ("amdgpu-nsa-threshold", "A hint for image instructions, with no effect on the ABI."),
    ("amdgpu-color-export", "Whether a pixel shader exports colour."),
    ("amdgpu-depth-export", "Whether a pixel shader exports depth."),
    ("InitialPSInputAddr", "The pixel-shader inputs that keep their VGPRs even when unused."),
    ("uniform-work-group-size", "Whether every workgroup of a launch is whole."),
    ("denormal-fp-math", "\"results,operands\": `preserve-sign` flushes denormals and `ieee` keeps them."),
    ("denormal-fp-math-f32", "The same as \"denormal-fp-math\", for single precision alone."),
    ("frame-pointer", "\"all\" keeps a frame pointer in `s33`."),
    ("target-cpu", "The processor that the function is compiled for."),
    ("target-features", "The features that the function is compiled with."),
];
