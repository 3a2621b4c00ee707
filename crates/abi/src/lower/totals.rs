//! Registers and stack, carried from callees up to their callers.

use super::frame::FrameLayout;
use crate::program::{Body, Call, Program};
use crate::prologue::STACK_POINTER;
use crate::target::{Os, Target};
use crate::{Doubts, Estimate, Span, rules};

rules! {
    /// A kernel is given the most registers that any function it can call uses, and a stack for its
    /// deepest chain of calls. A callee that cannot be seen, because it is external or called through
    /// a pointer, is taken to use VCC, flat scratch and as many registers as any function of the
    /// module.
    ///
    /// LLVM does not look for cycles to decide on recursion. Any callee without the `norecurse`
    /// attribute counts as recursive, and makes the stack dynamic.
    CALL_GRAPH = "call-graph", "Usage through calls", source "AMDGPUUsage, Function Resource Usage";
}

/// What code object v4 adds for a callee whose stack is unknown, and for a dynamic `alloca`.
pub const GUESS_FOR_CALL: u64 = 16384;
pub const GUESS_FOR_ALLOCA: u64 = 4096;

/// Whether the stack's size must include a guess, as there is no flag to say that it is dynamic.
pub fn guesses_stack(target: &Target) -> bool {
    target.code_object_version < 5 && target.os != Os::Pal
}

/// A register count, and the function and assembly that set its likeliest value.
#[derive(Clone, Copy, Debug, Default)]
pub struct Count {
    pub value: Estimate,
    pub from: Option<(usize, Span)>,
}

impl Count {
    fn raise(&mut self, value: Estimate, from: Option<(usize, Span)>) {
        self.from = if value.best() > self.value.best() { from } else { self.from };
        self.value = self.value.max(value);
    }
}

/// Why a function's stack is dynamic.
#[derive(Clone, Copy, Debug)]
pub enum Growth {
    Alloca(Span),
    /// A call to something that is unknown or may recurse.
    Call(Call),
    /// A callee's is.
    Through(usize),
}

#[derive(Clone, Debug, Default)]
pub struct Totals {
    pub vgprs: Count,
    pub agprs: Count,
    pub sgprs: Count,
    pub vcc: Estimate,
    pub flat_scratch: Estimate,
    pub makes_calls: Estimate,
    pub stack: Estimate,
    /// The part of `stack` that is only a guess.
    pub guessed: u64,
    /// The callee with the deepest stack.
    pub deepest: Option<usize>,
    pub dynamic: Estimate,
    pub growth: Option<Growth>,
}

/// Whether LLVM knows which code a call leads to.
pub fn is_known(program: &Program, call: &Call) -> bool {
    call.callee.is_some_and(|callee| program.functions[callee].body.is_some())
}

impl Totals {
    /// `callee` gives the totals of a function that is done, which one in the same cycle is not.
    pub fn new<'a>(
        program: &Program,
        index: usize,
        frame: &FrameLayout,
        target: &Target,
        callee: impl Fn(usize) -> Option<&'a Totals>,
    ) -> Self {
        let function = &program.functions[index];
        let mut totals = Self::default();
        let Some(body) = &function.body else { return totals };
        totals.add_own(index, body, frame, target);
        let guess = |bytes| if guesses_stack(target) { bytes } else { 0 };
        let own_guess = frame.grows.select(guess(GUESS_FOR_ALLOCA), 0);
        let mut below = Estimate::ZERO;
        // LLVM keeps a function's own flags, not its callees', once it makes a call that it cannot follow.
        let blind = body.calls.iter().any(|call| !is_known(program, call));
        for call in &body.calls {
            let made = Estimate::from(call.site.reach);
            let known = is_known(program, call);
            let recurses = call
                .callee
                .is_none_or(|callee| !program.functions[callee].attributes.has("norecurse"));
            let may_jump = call.tail && function.stage().is_none();
            let guessed = if !known || recurses { guess(GUESS_FOR_CALL) } else { 0 };
            let mut stack = Estimate::maybe(!may_jump, Doubts::OPTIMISATION)
                .max(!may_jump || !known)
                .select(guessed, 0);
            totals.makes_calls = totals.makes_calls | made;
            totals.sgprs.raise(made.select(u64::from(STACK_POINTER) + 1, 0), None);
            totals.grow(made.and(!known || recurses), Growth::Call(*call));
            if !known {
                totals.vcc = totals.vcc | made;
                totals.flat_scratch = totals.flat_scratch | made.and(target.has_flat_addresses());
            }
            let inner =
                call.callee.filter(|_| known).and_then(|index| Some((index, callee(index)?)));
            if let Some((index, inner)) = inner {
                totals.add_callee(index, inner, made, blind);
                stack = stack.max(inner.stack);
            }
            let stack = made.select(stack, 0);
            if stack.best() > below.best()
                || totals.deepest.is_none() && below.best() == 0 && made.likely()
            {
                totals.deepest = inner.map(|(index, _)| index);
                let guessed_below = inner.filter(|(_, inner)| inner.stack.best() >= guessed);
                totals.guessed = guessed_below.map_or(stack.best(), |(_, inner)| inner.guessed);
            }
            below = below.max(stack);
        }
        totals.guessed += own_guess.best();
        totals.stack = frame.size + own_guess + below;
        totals
    }

    fn add_own(&mut self, index: usize, body: &Body, frame: &FrameLayout, target: &Target) {
        let unknown = Estimate::at_least(0, Doubts::REGISTERS);
        (self.vgprs.value, self.sgprs.value) = (unknown, unknown);
        self.agprs.value = if target.has_agprs() { unknown } else { Estimate::ZERO };
        self.vcc = unknown.flag();
        for (named, site) in &body.assembly {
            let (runs, from) = (Estimate::from(site.reach), Some((index, site.span)));
            self.vgprs.raise(runs.select(named.vgprs, 0), from);
            self.agprs.raise(runs.and(target.has_agprs()).select(named.agprs, 0), from);
            self.sgprs
                .raise(runs.select(u64::from(u128::BITS - named.sgprs.leading_zeros()), 0), from);
            self.vcc = self.vcc | runs.and(named.vcc);
        }
        if let Some(object) = body
            .objects
            .iter()
            .filter(|object| object.dynamic)
            .max_by_key(|object| object.pinned.max(object.site.reach))
        {
            self.grow(frame.grows, Growth::Alloca(object.site.span));
        }
    }

    fn add_callee(&mut self, index: usize, inner: &Totals, made: Estimate, blind: bool) {
        let counts = [
            (&mut self.vgprs, inner.vgprs),
            (&mut self.agprs, inner.agprs),
            (&mut self.sgprs, inner.sgprs),
        ];
        for (count, inner) in counts {
            count.raise(made.select(inner.value, 0), inner.from);
        }
        let counted = if blind { made.or_else(0, Doubts::OPTIMISATION) } else { made };
        self.vcc = self.vcc | counted.and(inner.vcc);
        self.flat_scratch = self.flat_scratch | counted.and(inner.flat_scratch);
        self.grow(counted.and(inner.dynamic), Growth::Through(index));
    }

    fn grow(&mut self, grows: Estimate, growth: Growth) {
        let rank = |flag: Estimate| (flag.best(), flag.low());
        // A callee's own cause says more than its lack of `norecurse`.
        let deeper = matches!((self.growth, growth), (Some(Growth::Call(call)), Growth::Through(callee)) if call.callee == Some(callee));
        if rank(grows) > rank(self.dynamic) || deeper && grows.likely() {
            self.growth = Some(growth);
        }
        self.dynamic = self.dynamic | grows;
    }

    /// Lets a function in a cycle of calls have the registers of another in it.
    pub fn share_with(&mut self, other: &Totals) {
        for (count, other) in [
            (&mut self.vgprs, other.vgprs),
            (&mut self.agprs, other.agprs),
            (&mut self.sgprs, other.sgprs),
        ] {
            count.raise(other.value.or_else(0, Doubts::OPTIMISATION), other.from);
        }
    }
}
