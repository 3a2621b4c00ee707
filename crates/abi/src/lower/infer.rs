//! Which implicit inputs each function reads, and which LLVM's attributor must leave it.

use super::graph;
use crate::attribute::{IMPLICITS, Implicit};
use crate::hidden::{HIDDEN, Listed};
use crate::program::{Convention, Effect, Function, Program, Reach, Site};
use crate::report::Stage;
use crate::target::Target;
use crate::{Span, Text, text};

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
const BLIND_CALL: &str = "makes a call that cannot be followed";

fn sanitized(function: &Function) -> Option<Need> {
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

/// Everything that one function needs, apart from what its callees do.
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

/// Needs carried from callees to their callers.
pub struct Spread {
    inputs: Vec<Inputs>,
    /// Each caller, with some of its inputs and the callee that they first came from. It is sorted.
    from: Vec<(u32, Inputs, u32)>,
    real: bool,
}

impl Spread {
    /// Each function changes at most once for each input, so this takes linear time.
    fn new(callers: &[Vec<u32>], own: Vec<Inputs>, immune: &[Inputs], real: bool) -> Self {
        let mut inputs: Vec<Inputs> =
            own.into_iter().zip(immune).map(|(own, immune)| own.without(*immune)).collect();
        let mut from = Vec::new();
        let mut pending: std::collections::VecDeque<usize> = (0..callers.len()).collect();
        while let Some(callee) = pending.pop_front() {
            for caller in callers[callee].iter().map(|caller| *caller as usize) {
                let new = inputs[callee].without(inputs[caller]).without(immune[caller]);
                if new != Inputs::default() {
                    inputs[caller] = inputs[caller].with(new);
                    from.push((caller as u32, new, callee as u32));
                    pending.push_back(caller);
                }
            }
        }
        from.sort_unstable_by_key(|(caller, ..)| *caller);
        Self { inputs, from, real }
    }

    pub fn of(&self, function: usize) -> Inputs {
        self.inputs[function]
    }

    /// The calls that lead from a function to the one that needs an input, and its need.
    pub fn trace(
        &self,
        program: &Program,
        target: &Target,
        function: usize,
        implicit: Implicit,
    ) -> (Vec<usize>, Option<Need>) {
        let next = |caller: usize| {
            let first = self.from.partition_point(|(other, ..)| (*other as usize) < caller);
            let mut own =
                self.from[first..].iter().take_while(|(other, ..)| *other as usize == caller);
            own.find(|(_, inputs, _)| inputs.has(implicit)).map(|(.., callee)| *callee as usize)
        };
        let chain = graph::follow(function, next);
        let last = &program.functions[chain[chain.len() - 1]];
        let need = needs_of(last, target)
            .into_iter()
            .find(|need| need.inputs.has(implicit) && (need.real || !self.real));
        (chain, need)
    }

    /// "`@k` → `@log` reads it on line 12", if the function needs the input.
    pub fn cause(
        &self,
        program: &Program,
        target: &Target,
        function: usize,
        implicit: Implicit,
    ) -> Option<Text> {
        let (chain, need) = self
            .of(function)
            .has(implicit)
            .then(|| self.trace(program, target, function, implicit))?;
        Some(match need {
            Some(need) => text!("{} {} ({})", graph::spell(program, &chain), need.does, need.span),
            None => text!("{} → … needs it", graph::spell(program, &chain)),
        })
    }
}

pub struct Inference {
    /// What each function or its callees really read.
    pub read: Spread,
    /// What the attributor cannot deny to each function.
    pub kept: Spread,
    /// The part of that which is beyond doubt, if it is not all of it.
    surely_kept: Option<Spread>,
}

impl Inference {
    pub fn new(program: &Program, target_of: impl Fn(usize) -> Target) -> Self {
        let count = program.functions.len();
        let mut callers = vec![Vec::new(); count];
        let (mut read, mut kept, mut denied) =
            (vec![Inputs::default(); count], vec![Inputs::default(); count], Vec::new());
        let mut surely = kept.clone();
        // The attributor can resolve a pointer only to a function whose address is taken here.
        let resolvable = program.functions.iter().any(|function| function.address_taken);
        for (index, function) in program.functions.iter().enumerate() {
            graph::calls(program, index)
                .iter()
                .filter_map(|call| call.callee)
                .for_each(|callee| callers[callee].push(index as u32));
            for need in needs_of(function, &target_of(index)) {
                kept[index] = kept[index].with(need.inputs);
                if !need.refutable || need.does == BLIND_CALL && !resolvable {
                    surely[index] = surely[index].with(need.inputs);
                }
                read[index] =
                    read[index].with(if need.real { need.inputs } else { Inputs::default() });
            }
            // The attributor learns nothing from an `optnone` function, not even its attributes.
            let believed = if function.attributes.has("optnone") {
                Inputs::default()
            } else {
                Inputs::denied_to(function)
            };
            denied.push(
                believed.without(sanitized(function).map(|need| need.inputs).unwrap_or_default()),
            );
        }
        let none = vec![Inputs::default(); count];
        let surely_kept = (surely != kept).then(|| Spread::new(&callers, surely, &denied, false));
        Self {
            surely_kept,
            read: Spread::new(&callers, read, &none, true),
            kept: Spread::new(&callers, kept, &denied, false),
        }
    }

    /// Whether the attributor might deny an input that it is likely to keep.
    pub fn might_deny(&self, function: usize, implicit: Implicit) -> bool {
        self.surely_kept.as_ref().is_some_and(|surely| !surely.of(function).has(implicit))
    }

    /// What a function's attributes deny once the attributor has run.
    pub fn denied(&self, program: &Program, function: usize) -> Inputs {
        Inputs::ALL
            .without(self.kept.of(function))
            .with(Inputs::denied_to(&program.functions[function]))
    }
}
