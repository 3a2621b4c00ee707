//! The intrinsics that LLVM 22 knows, and what those that bear on the ABI need.

use std::sync::LazyLock;

use crate::attribute::Implicit::*;
use crate::program::Effect::{self, *};
use crate::rules;

rules! {
    /// A function whose name starts with `llvm.` but that LLVM 22 does not know, because it is
    /// misspelt, newer or has been removed, is compiled as an ordinary call to an external function.
    /// That needs a stack and every implicit input.
    UNKNOWN_INTRINSIC = "unknown-intrinsic", "Unknown intrinsic", source "The output of llc 22";
}

/// What a call to an intrinsic does with the pointers that it is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It only computes its result.
    Pure,
    /// It marks when an object is alive.
    Lifetime,
    /// It tells the optimiser something and leaves no code.
    Hint,
    /// It copies or fills memory.
    Transfer,
    /// It casts a pointer to another address space.
    Cast,
    /// It may have any side effect.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Intrinsic {
    pub role: Role,
    pub effect: Option<Effect>,
}

/// The intrinsics that bear on the ABI, without their `llvm.`, each with what it is for.
#[rustfmt::skip]
pub static ABI_INTRINSICS: &[(&str, Role, Effect, &str)] = &[
    ("amdgcn.workitem.id.x", Role::Pure, Reads(WorkItemIdX), "The work-item's X id."),
    ("amdgcn.workitem.id.y", Role::Pure, Reads(WorkItemIdY), "The work-item's Y id."),
    ("amdgcn.workitem.id.z", Role::Pure, Reads(WorkItemIdZ), "The work-item's Z id."),
    ("amdgcn.workgroup.id.x", Role::Pure, Reads(WorkgroupIdX), "The workgroup's X id."),
    ("amdgcn.workgroup.id.y", Role::Pure, Reads(WorkgroupIdY), "The workgroup's Y id."),
    ("amdgcn.workgroup.id.z", Role::Pure, Reads(WorkgroupIdZ), "The workgroup's Z id."),
    ("amdgcn.cluster.id.x", Role::Pure, Reads(ClusterIdX), "The cluster's X id."),
    ("amdgcn.cluster.id.y", Role::Pure, Reads(ClusterIdY), "The cluster's Y id."),
    ("amdgcn.cluster.id.z", Role::Pure, Reads(ClusterIdZ), "The cluster's Z id."),
    ("r600.read.tidig.x", Role::Pure, Reads(WorkItemIdX), "The work-item's X id on R600."),
    ("r600.read.tidig.y", Role::Pure, Reads(WorkItemIdY), "The work-item's Y id on R600."),
    ("r600.read.tidig.z", Role::Pure, Reads(WorkItemIdZ), "The work-item's Z id on R600."),
    ("r600.read.tgid.x", Role::Pure, Reads(WorkgroupIdX), "The workgroup's X id on R600."),
    ("r600.read.tgid.y", Role::Pure, Reads(WorkgroupIdY), "The workgroup's Y id on R600."),
    ("r600.read.tgid.z", Role::Pure, Reads(WorkgroupIdZ), "The workgroup's Z id on R600."),
    ("amdgcn.dispatch.ptr", Role::Pure, Reads(DispatchPointer), "The address of the dispatch packet."),
    ("amdgcn.queue.ptr", Role::Pure, Reads(QueuePointer), "The address of the queue."),
    ("amdgcn.dispatch.id", Role::Pure, Reads(DispatchId), "The number of this dispatch on its queue."),
    ("amdgcn.implicitarg.ptr", Role::Pure, Reads(HiddenArguments), "The address of the hidden arguments."),
    ("amdgcn.lds.kernel.id", Role::Pure, Reads(LdsKernelId), "The kernel's row in the LDS table."),
    ("amdgcn.is.shared", Role::Pure, TestsAperture, "Whether a flat pointer leads into LDS."),
    ("amdgcn.is.private", Role::Pure, TestsAperture, "Whether a flat pointer leads into scratch."),
    ("trap", Role::Other, Traps, "Stops the wave. Before gfx9 the handler needs the queue pointer."),
    ("debugtrap", Role::Other, Traps, "Stops the wave for a debugger."),
    ("ubsantrap", Role::Other, Traps, "Stops the wave for a sanitizer."),
    ("amdgcn.cs.chain", Role::Other, Chains, "Jumps to a chain function."),
    ("r600.kill", Role::Other, Kills, "Discards a pixel on R600."),
    ("frameaddress", Role::Pure, TakesFrameAddress, "The address of the frame."),
];

/// The first parts of other intrinsics' names, by role. What is not here is taken to be pure if it
/// is one of LLVM's own, and to have side effects if it is AMDGPU's.
#[rustfmt::skip]
static ROLES: &[(Role, &[&str])] = &[
    (Role::Lifetime, &["lifetime"]),
    (Role::Hint, &["dbg", "assume", "invariant", "objectsize", "donothing", "sideeffect", "experimental.noalias", "var"]),
    (Role::Transfer, &["memcpy", "memmove", "memset"]),
    (Role::Cast, &["amdgcn.addrspacecast"]),
    (Role::Other, &["stackrestore", "masked", "prefetch", "set", "reset", "write_register", "fake", "va_start", "va_copy", "va_end", "experimental", "vp"]),
    (Role::Pure, &["amdgcn.implicit", "amdgcn.interp", "amdgcn.image.sample", "amdgcn.image.gather4", "amdgcn.image.load", "amdgcn.cvt", "amdgcn.wqm.vote", "amdgcn.softwqm"]),
];

/// Those that lack `nocallback`, so that inference gives up on their callers.
#[rustfmt::skip]
static MAY_CALL_BACK: &[&str] = &[
    "amdgcn.call.whole.wave", "amdgcn.cluster.workgroup.flat.id", "amdgcn.cluster.workgroup.max.flat.id",
    "amdgcn.ds.atomic.async.barrier", "amdgcn.ds.atomic.barrier", "amdgcn.init.whole.wave", "amdgcn.s.sleep.var",
    "amdgcn.s.wait.event", "amdgcn.swmmac", "r600.group.barrier", "read_volatile_register", "instrprof", "asan",
];

/// Removed ones that LLVM still turns into something else as it reads them.
#[rustfmt::skip]
static UPGRADED: &[&str] = &[
    "amdgcn.atomic.inc", "amdgcn.atomic.dec", "amdgcn.atomic.cond.sub", "amdgcn.atomic.csub", "amdgcn.alignbit",
    "amdgcn.ds.fadd", "amdgcn.ds.fmin", "amdgcn.ds.fmax", "amdgcn.ldexp", "amdgcn.flat.atomic.fadd", "amdgcn.flat.atomic.fmin",
    "amdgcn.flat.atomic.fmax", "amdgcn.global.atomic.fadd", "amdgcn.global.atomic.fmin", "amdgcn.global.atomic.fmax", "flt", "OpenCL",
];

/// The stems of every intrinsic that LLVM has, sorted. `cargo xtask conform --record` writes them.
pub fn stems() -> &'static [&'static str] {
    static STEMS: LazyLock<Vec<&str>> =
        LazyLock::new(|| include_str!("intrinsics.txt").lines().collect());
    &STEMS
}

impl Intrinsic {
    /// Looks up a name such as `llvm.memcpy.p5.p1.i64`.
    pub fn named(name: &str) -> Option<Intrinsic> {
        let name = name.strip_prefix("llvm.")?;
        let begins = |stem: &&str| {
            name.strip_prefix(*stem).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        let mut prefixes = name.match_indices('.').map(|(at, _)| &name[..at]).chain([name]);
        if !prefixes.any(|prefix| stems().binary_search(&prefix).is_ok())
            && !UPGRADED.iter().any(begins)
        {
            return None;
        }
        if let Some((_, role, effect, _)) = ABI_INTRINSICS.iter().find(|(stem, ..)| begins(stem)) {
            return Some(Intrinsic { role: *role, effect: Some(*effect) });
        }
        let fallback = if name.starts_with("amdgcn.") || name.starts_with("r600.") {
            Role::Other
        } else {
            Role::Pure
        };
        let role = ROLES
            .iter()
            .find(|(_, stems)| stems.iter().any(begins))
            .map_or(fallback, |(role, _)| *role);
        let effect = match () {
            () if MAY_CALL_BACK.iter().any(begins) => Some(MayCallBack),
            () if role == Role::Other
                && name.starts_with("amdgcn.")
                && name.split('.').any(|part| part == "p0") =>
            {
                Some(FlatAccess)
            }
            () => None,
        };
        Some(Intrinsic { role, effect })
    }
}
