//! Which prologue steps an entry point needs, from its body and its usage.

use super::entry::Entry;
use super::frame;
use super::inputs::Requests;
use super::promote::Fate;
use crate::entry::Source;
use crate::program::{Effect, Reach, Site};
use crate::prologue::{
    self, FRAME_POINTER, Needs, Prologue, SCRATCH_SETUP, STACK_POINTER_RULE, bits,
};
use crate::report::RegisterFile;
use crate::target::{Features, Generation, Os};
use crate::{Doubts, Estimate, Explained, Reason, Rule, Text, reason, text};

/// The first of the quads that a callee must preserve and the stack registers leave free.
const FIRST_PRESERVED_QUAD: u32 = 36;

/// One thing that would call for a step.
type Cause = (Estimate, Text);

/// Whether any cause holds, with the surest as the reason, or else `otherwise`.
fn any(
    rule: Rule,
    causes: impl IntoIterator<Item = Option<Cause>>,
    otherwise: &'static str,
) -> Explained {
    let mut found = reason!(rule, otherwise).gives(0);
    for (flag, why) in causes.into_iter().flatten() {
        if (flag.best(), flag.low()) > (found.value.best(), found.value.low()) {
            found.reason.why = why;
        }
        found.value = found.value | flag;
    }
    found
}

impl Entry<'_> {
    fn does(&self, effect: Effect, sentence: &'static str) -> Option<Cause> {
        self.body.site(effect).map(|Site { span, reach }| (reach.into(), text!(sentence, span)))
    }

    fn call_cause(&self) -> Option<Cause> {
        let call = self
            .body
            .calls
            .iter()
            .max_by_key(|call| (call.site.reach, std::cmp::Reverse(call.site.span.start)))?;
        let callee = call
            .callee
            .map_or("through a pointer".into(), |callee| self.program().functions[callee].link());
        Some((
            self.totals.makes_calls,
            text!("{} calls {} ({}).", self.function.link(), callee, call.site.span),
        ))
    }

    fn object_cause(&self) -> Option<Cause> {
        let kept = self
            .body
            .objects
            .iter()
            .zip(&self.promotion.outcomes)
            .filter(|(_, outcome)| outcome.likeliest == Fate::Scratch);
        let (object, _) =
            kept.max_by_key(|(object, outcome)| (outcome.surely_stays, object.layout.size))?;
        let present = if self.measured(|usage| usage.scratch).is_some_and(|(bytes, _)| bytes == 0) {
            self.frame.grows
        } else {
            self.frame.has_objects
        };
        Some((present, text!("{} is on the stack ({}).", frame::name(object), object.site.span)))
    }

    /// A frame that only usage shows, as spills make.
    fn spill_cause(&self) -> Option<Cause> {
        Some((
            self.own_frame().flag(),
            text!("The usage gives it a frame of {} bytes.", self.own_frame().best()),
        ))
    }

    fn growth_cause(&self) -> Option<Cause> {
        let object = self
            .body
            .objects
            .iter()
            .find(|object| object.dynamic && object.site.reach > Reach::Dead)?;
        Some((
            self.frame.grows,
            text!(
                "{} is allocated as the kernel runs ({}).",
                frame::name(object),
                object.site.span
            ),
        ))
    }

    fn flat_scratch(&self) -> Explained {
        let (target, can) = (&self.target, self.can_set_flat_scratch());
        if !can.value.likely() {
            return can;
        }
        let flat_for_global = target
            .setting(Features::FLAT_FOR_GLOBAL)
            .unwrap_or(target.is_hsa() || target.since(Generation::Gfx8));
        let global = self.does(
            Effect::GlobalAccess,
            "Before gfx9 the global access on {} is a flat instruction.",
        );
        let global = global.filter(|_| flat_for_global && !target.since(Generation::Gfx9));
        let named = self.body.assembly.iter().find(|(named, _)| named.flat_scratch);
        let private = [
            self.object_cause(),
            self.spill_cause(),
            self.does(
                Effect::PrivateAccess,
                "The private access on {} is a `scratch_*` instruction.",
            ),
        ];
        let causes = [
            self.does(
                Effect::FlatAccess,
                "The access on {} is through a flat pointer, which could lead into scratch.",
            ),
            self.call_cause(),
            // A load from a uniform address becomes a scalar one.
            global.map(|(flag, why)| (flag.or_else(0, Doubts::OPTIMISATION), why)),
            named.map(|(_, site)| {
                (
                    site.reach.min(Reach::Likely).into(),
                    text!("The assembly on {} names `flat_scratch`.", site.span),
                )
            }),
        ];
        let causes = causes
            .into_iter()
            .chain(private.into_iter().filter(|_| target.uses_scratch_instructions()));
        let mut need = any(
            can.reason.rule,
            causes,
            "Nothing here is a flat instruction or a call. An access through a plain `ptr` would call for it.",
        );
        // Any load can turn into a flat instruction where those serve for global memory.
        need.value = need
            .value
            .or_else(need.value.max(!target.since(Generation::Gfx9)), Doubts::OPTIMISATION);
        // On AMDPAL, LLVM can report flat scratch as used when nothing sets it up.
        match self
            .measured(|usage| usage.uses_flat_scratch)
            .filter(|(used, _)| !used || target.os != Os::Pal)
        {
            Some((used, premise)) if self.body.calls.is_empty() && used != need.value.likely() => {
                reason!(
                    can.reason.rule,
                    "By {}, the code {} flat scratch.",
                    premise,
                    if used { "uses" } else { "does not use" }
                )
                .gives(used)
            }
            Some((used, _)) if self.body.calls.is_empty() => need.reason.gives(used),
            _ => need,
        }
    }

    fn descriptor(&self) -> Explained {
        if self.target.uses_scratch_instructions() {
            return reason!(SCRATCH_SETUP, "{} reaches private memory with `scratch_*` instructions here, which need no descriptor.", self.target.processor.name).gives(0);
        }
        let access =
            self.does(Effect::PrivateAccess, "The access on {} is through a private pointer.");

        let chains = self.does(Effect::Chains, "The function that {} chains to may have a stack.");
        let causes = [self.object_cause(), self.call_cause(), chains, access, self.spill_cause()];
        any(
            SCRATCH_SETUP,
            causes,
            "Nothing here is on the stack. An `alloca` that stays in memory, a call or a spill would call for it.",
        )
    }

    /// A bit for each SGPR that is named by assembly at least as sure as `least`.
    fn named_sgprs(&self, least: Reach) -> u128 {
        self.body
            .assembly
            .iter()
            .filter(|(_, site)| site.reach >= least)
            .fold(0, |all, (named, _)| all | named.sgprs)
    }

    /// The first quad that is clear of `taken` and of what is used at least as surely as `least`.
    pub fn first_free_quad(&self, requests: &Requests, least: Reach, taken: u128) -> u32 {
        let table = if self.target.os == Os::Pal {
            bits(prologue::table_pointer(&self.target, self.stage), 1)
        } else {
            0
        };
        // Which SGPRs a call preserves depends on its convention, so that is only ever likely.
        let calls = least == Reach::Likely && self.totals.makes_calls.likely();
        let from = if calls { FIRST_PRESERVED_QUAD } else { requests.counted_sgprs };
        prologue::first_free(
            from,
            4,
            taken | table | bits(prologue::STACK_POINTER, 1) | self.named_sgprs(least),
        )
    }

    pub fn reserved_quad(&self) -> u32 {
        prologue::reserved_quad(
            &self.target,
            self.can_set_flat_scratch().value.likely(),
            *self.bounds.waves.start(),
        )
    }

    fn quad(&self, requests: &Requests, used_arguments: u128) -> Explained {
        let target = &self.target;
        let is_passed = requests.registers.find(Source::ScratchDescriptor).is_some();
        let known_early =
            self.object_cause().map_or(Estimate::ZERO, |(flag, _)| flag) | self.totals.makes_calls;
        if is_passed && known_early.likely() {
            return Reason { rule: SCRATCH_SETUP, why: Text::default() }
                .gives(known_early.select(0, Estimate::UNBOUNDED));
        }
        if target.has_sgpr_init_bug() {
            let quad = u64::from(self.reserved_quad());
            let why = reason!(
                super::resources::SGPR_INIT_BUG,
                "{} always declares 96 SGPRs, so the descriptor stays in the last four that it may use.",
                target.processor.name
            );
            return why.gives(if is_passed {
                Estimate::exact(quad).or_else(0, Doubts::PROMOTION)
            } else {
                quad.into()
            });
        }
        let first_free = |least, taken| u64::from(self.first_free_quad(requests, least, taken));
        let (low, mut best) = (
            if is_passed { 0 } else { first_free(Reach::Sure, 0) },
            first_free(Reach::Likely, used_arguments),
        );
        // The descriptor is placed last, so it is often what sets the count.
        if let Some((sgprs, _)) = self
            .measured(|usage| usage.sgprs)
            .filter(|(sgprs, _)| sgprs.is_multiple_of(4) && self.body.calls.is_empty())
        {
            best = best.max(sgprs.saturating_sub(4));
        }
        let why = reason!(
            SCRATCH_SETUP,
            "The descriptor goes to the first four SGPRs that the body leaves free, taken to be those from `s{}`.",
            best
        );
        why.gives(Estimate::new(low, best, Estimate::UNBOUNDED, Doubts::REGISTERS))
    }

    fn frame_pointer(&self) -> Explained {
        let asked = self.function.attributes.get("frame-pointer").map(|attribute| {
            let kept = match attribute.value.as_str() {
                "all" => 1.into(),
                "non-leaf" | "non-leaf-no-reserve" => self.totals.makes_calls,
                _ => Estimate::ZERO,
            };
            (kept, text!("{} asks for one.", attribute.quoted()))
        });
        let causes = [
            self.growth_cause(),
            asked,
            self.does(Effect::TakesFrameAddress, "The frame's address is taken on {}."),
        ];
        any(
            FRAME_POINTER,
            causes,
            "The frame is at a known offset. An `alloca` sized at run time, or `\"frame-pointer\"=\"all\"`, would call for one.",
        )
    }

    pub fn prologue(&self, requests: &Requests) -> (Prologue, Estimate) {
        let in_sgprs = requests.registers.placed.iter().filter(|placed| {
            placed.source == Source::ShaderArgument && placed.at.file == RegisterFile::Sgpr
        });
        let parameters = self
            .function
            .parameters
            .iter()
            .filter(|parameter| parameter.in_register && parameter.registers[0] > 0);
        let read = in_sgprs.zip(parameters).filter(|(_, parameter)| parameter.used > Reach::Dead);
        let used_arguments =
            read.fold(0, |all, (placed, _)| all | bits(placed.at.first, placed.at.count));
        let otherwise =
            "Nothing is called, and nothing is allocated at run time. Either would call for one.";
        let needs = Needs {
            target: &self.target,
            stage: self.stage,
            entry: &requests.registers,
            wave_offset: requests.wave_offset,
            flat_scratch: self.flat_scratch(),
            descriptor: self.descriptor(),
            quad: self.quad(requests, used_arguments),
            frame_pointer: self.frame_pointer(),
            stack_pointer: any(
                STACK_POINTER_RULE,
                [self.call_cause(), self.growth_cause()],
                otherwise,
            ),
            frame_size: self.own_frame(),
            frame_alignment: self.frame.alignment,
            counted_sgprs: requests.counted_sgprs,
            used_sgprs: self.named_sgprs(Reach::Likely) | used_arguments,
            used_arguments,
            table_high: self.function.attributes.get("amdgpu-git-ptr-high"),
            shrinks: self.is_optimised(),
        };
        (needs.write(), needs.flat_scratch.value)
    }
}
