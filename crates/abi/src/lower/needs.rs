//! Which implicit inputs one function needs, apart from what its callees do.

use crate::Span;
use crate::attribute::{IMPLICITS, Implicit};
use crate::hidden::{HIDDEN, Listed};
use crate::program::{Convention, Effect, Function, Reach, Site};
use crate::report::Stage;
use crate::target::Target;

/// A set of implicit inputs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Inputs(u32);

impl Inputs {
    pub const ALL: Self = Self((1 << IMPLICITS) - 1);

    pub fn has(self, implicit: Implicit) -> bool {
        self.0 >> implicit as u32 & 1 != 0
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn iter(self) -> impl Iterator<Item = Implicit> {
        Implicit::ALL.iter().copied().filter(move |implicit| self.has(*implicit))
    }

    /// Those that a function's attributes deny.
    pub fn denied_to(function: &Function) -> Self {
        function
            .attributes
            .iter()
            .filter_map(|attribute| Implicit::denied_by(&attribute.key))
            .collect()
    }
}

impl FromIterator<Implicit> for Inputs {
    fn from_iter<I: IntoIterator<Item = Implicit>>(implicits: I) -> Self {
        Self(implicits.into_iter().fold(0, |set, implicit| set | 1 << implicit as u32))
    }
}

/// Why a function itself needs some inputs.
#[derive(Clone, Copy)]
pub struct Need {
    pub inputs: Inputs,
    /// What it does, to follow its name.
    pub does: &'static str,
    pub span: Span,
    /// Whether it does read them. Otherwise LLVM only cannot rule that out.
    pub real: bool,
    /// Whether LLVM's deeper analysis might rule it out after all.
    pub refutable: bool,
}

const UNKNOWN_OFFSET: &str = "uses the hidden arguments at an offset that is not known";

pub const BLIND_CALL: &str = "makes a call that cannot be followed";

pub fn sanitized(function: &Function) -> Option<Need> {
    const SANITIZERS: [&str; 5] = ["address", "thread", "memory", "hwaddress", "memtag"];
    let sanitizes =
        |key: &str| key.strip_prefix("sanitize_").is_some_and(|kind| SANITIZERS.contains(&kind));
    let attribute = function.attributes.iter().find(|attribute| sanitizes(&attribute.key))?;
    let inputs = [Implicit::HiddenArguments, Implicit::Hostcall, Implicit::FlatScratch]
        .into_iter()
        .collect();
    Some(Need {
        inputs,
        does: "is sanitized, and a sanitizer reports through the host",
        span: attribute.span,
        real: false,
        refutable: false,
    })
}

/// Why the attributor gives up on a function.
fn opaque(function: &Function) -> Option<(&'static str, Span)> {
    let Some(body) = &function.body else { return Some(("has no body here", function.name_span)) };
    let unoptimised =
        function.attributes.get("optnone").or_else(|| function.attributes.get("naked"));
    let is_kernel = function.stage() == Some(Stage::Kernel);
    let indirect = body.calls.iter().find(|call| call.callee.is_none() || call.through_alias);
    let callback = body.site(Effect::MayCallBack);
    match () {
        () if let Some(attribute) = unoptimised => Some(("is not to be optimised", attribute.span)),
        () if function.replaceable && !is_kernel => {
            Some(("may be replaced by another definition", function.name_span))
        }
        () if function.convention != Convention::Callable && !is_kernel => {
            Some(("is a graphics function", function.name_span))
        }
        () if let Some(call) = indirect => Some((BLIND_CALL, call.site.span)),
        () => callback.map(|site| ("calls an intrinsic that may call back", site.span)),
    }
}

pub fn needs_of(function: &Function, target: &Target) -> Vec<Need> {
    use Implicit::*;
    let mut needs = Vec::new();
    let mut add = |implicits: &[Implicit], does, site: Site, real: bool| {
        let (inputs, real) =
            (implicits.iter().copied().collect(), real && site.reach > Reach::Dead);
        needs.push(Need { inputs, does, span: site.span, real, refutable: does == UNKNOWN_OFFSET });
    };
    let from_v5 = target.code_object_version >= 5;
    let queue: &[Implicit] =
        if from_v5 { &[QueuePointer, HiddenArguments] } else { &[QueuePointer] };
    let apertures: &[Implicit] = if from_v5 { &[HiddenArguments] } else { &[QueuePointer] };
    let is_kernel = function.stage() == Some(Stage::Kernel);
    if let Some(body) = &function.body {
        for &(effect, site) in &body.effects {
            match effect {
                // A kernel always has its X ids, so reading them keeps no attribute off it.
                Effect::Reads(WorkItemIdX | WorkgroupIdX | ClusterIdX) if is_kernel => {}
                Effect::Reads(QueuePointer) => {
                    add(&[QueuePointer], "reads it", site, true);
                    add(queue, "reads the queue pointer", site, false);
                }
                Effect::Reads(implicit) => add(&[implicit], "reads it", site, true),
                Effect::Traps if !target.has_doorbell_id() => add(
                    queue,
                    "traps, which needs the queue's address before gfx9",
                    site,
                    target.is_hsa(),
                ),
                Effect::TestsAperture if !target.has_aperture_registers() => add(
                    apertures,
                    "tests a flat pointer, which needs an aperture base before gfx9",
                    site,
                    true,
                ),
                Effect::CastsLdsToFlat | Effect::CastsPrivateToFlat
                    if !target.has_aperture_registers() =>
                {
                    add(
                        apertures,
                        "casts to a flat pointer, which needs an aperture base before gfx9",
                        site,
                        true,
                    );
                }
                _ => {}
            }
            if effect == Effect::CastsPrivateToFlat {
                add(
                    &[FlatScratch],
                    "casts a private pointer to a flat one",
                    site,
                    !target.has_architected_flat_scratch(),
                );
            }
        }
        for access in &body.hidden_accesses {
            for hidden in HIDDEN {
                let (Listed::Unless(implicit), Some(offset)) =
                    (hidden.listed, hidden.offset(target.code_object_version))
                else {
                    continue;
                };
                match &access.bytes {
                    Some(bytes) if bytes.start < offset + hidden.size && offset < bytes.end => {
                        add(&[implicit], "loads it from the hidden arguments", access.site, true)
                    }
                    Some(_) => {}
                    None => add(&[implicit], UNKNOWN_OFFSET, access.site, false),
                }
            }
        }
        if let Some((_, site)) = body.variables.first().filter(|_| function.stage().is_none()) {
            add(
                apertures,
                "uses LDS, and LLVM allows for a trap in a function that does",
                *site,
                false,
            );
        }
    }
    needs.extend(sanitized(function));
    needs.extend(opaque(function).map(|(does, span)| Need {
        inputs: Inputs::ALL,
        does,
        span,
        real: false,
        refutable: does == BLIND_CALL,
    }));
    needs
}
