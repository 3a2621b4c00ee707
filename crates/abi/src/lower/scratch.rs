//! An entry point's scratch, with the chain of calls that is responsible.

use super::entry::Entry;
use super::frame::FRAME;
use super::graph;
use super::totals::{CALL_GRAPH, Growth, Totals};
use crate::fields::rules::{DYNAMIC_STACK, SCRATCH_SEGMENT};
use crate::item::ItemKind;
use crate::report::{Frame, ResourceKind, Stack};
use crate::usage::USAGE;
use crate::{Doubts, Estimate, Explained, Operand, Text, reason, text};

impl Entry<'_> {
    fn totals_of(&self, function: usize) -> Option<&Totals> {
        if function == self.index {
            Some(&self.totals)
        } else {
            self.lowering.totals[function].as_deref()
        }
    }

    /// The entry point's own frame, which usage gives once the callees' stacks are taken off.
    pub fn own_frame(&self) -> Estimate {
        let Some((total, _)) = self.measured(|usage| usage.scratch) else { return self.frame.size };
        let mut below = Some(0);
        for call in
            self.body.calls.iter().filter(|call| super::totals::is_known(self.program(), call))
        {
            let name = call.callee.map(|callee| &self.program().functions[callee].name);
            let found = name.and_then(|name| self.lowering.usage.found.get(name)?.scratch);
            below = below.zip(found).map(|(below, found)| u64::max(below, found));
        }
        let is_plain = self.totals.guessed == 0
            && self
                .body
                .calls
                .iter()
                .all(|call| call.site.reach == crate::program::Reach::Sure || below == Some(0));
        match below.and_then(|below| total.checked_sub(below)) {
            Some(own) if is_plain => own.into(),
            Some(own) if self.totals.guessed == 0 => {
                Estimate::new(0, own, total, Doubts::OPTIMISATION)
            }
            _ => self.frame.size.min(total),
        }
    }

    /// The chain to the cause of a dynamic stack, and that cause.
    fn growth(&self) -> Option<Text> {
        let (program, growth) = (self.program(), |function| self.totals_of(function)?.growth);
        let mut chain = graph::follow(self.index, |function| {
            if let Growth::Through(callee) = growth(function)? { Some(callee) } else { None }
        });
        let cause = match growth(*chain.last()?)? {
            Growth::Alloca(span) => text!("the `alloca` on {} is made at run time", span),
            Growth::Through(_) => text!("the stack grows further down"),
            Growth::Call(call) => {
                let caller = *chain.last()?;
                chain.extend(call.callee);
                match call.callee {
                    None => text!("the call on {} is through a pointer", call.site.span),
                    Some(callee) if program.functions[callee].body.is_none() => {
                        text!("its body is not in this module ({})", call.site.span)
                    }
                    Some(callee) if self.lowering.cycle[callee] == self.lowering.cycle[caller] => {
                        text!("recursion ({})", call.site.span)
                    }
                    Some(_) => text!(
                        "it lacks `norecurse`, so LLVM takes it to be recursive ({})",
                        call.site.span
                    ),
                }
            }
        };
        Some(text!("{}: {}", graph::spell(program, &chain), cause))
    }

    /// Whether the stack can grow past its fixed size.
    pub fn dynamic_stack(&self) -> Explained {
        let found = self.measured(|usage| Some(usage.has_dynamic_stack? || usage.has_recursion?));
        let value = found.as_ref().map_or(self.totals.dynamic, |(dynamic, _)| (*dynamic).into());
        match (self.growth().filter(|_| value.likely()), found) {
            (Some(growth), _) => reason!(DYNAMIC_STACK, "{}.", growth),
            (None, Some((_, premise))) => reason!(
                DYNAMIC_STACK,
                "By {}, the stack is {}.",
                premise,
                if value.likely() { "dynamic" } else { "not dynamic" }
            ),
            (None, None) => reason!(
                DYNAMIC_STACK,
                "There is no recursion, no unknown callee and no `alloca` made at run time."
            ),
        }
        .gives(value)
    }

    fn deepest_chain(&self) -> Vec<usize> {
        graph::follow(self.index, |function| self.totals_of(function)?.deepest)
    }

    pub fn scratch(&self, dynamic: &Explained) -> Explained {
        let (totals, chain) = (&self.totals, self.deepest_chain());
        let frame = Operand::from("frame").link(ItemKind::Frame.item(self.function.name.clone()));
        let scratch = match (
            self.measured(|usage| usage.scratch),
            totals.deepest.and_then(|callee| self.totals_of(callee)),
        ) {
            (Some((bytes, premise)), _) => reason!(
                USAGE,
                "By {}, a work-item needs {}.",
                premise,
                Operand::count(bytes, "byte")
            )
            .gives(bytes),
            (None, Some(below)) if below.stack.best() > below.guessed => {
                let (own, rest) = (self.frame.size.best(), below.stack.best() - below.guessed);
                reason!(
                    CALL_GRAPH,
                    "The deepest chain is {}: {} bytes for this {} and {} below it.",
                    graph::spell(self.program(), &chain),
                    own,
                    frame,
                    rest
                )
                .gives(totals.stack)
            }
            (None, _) => reason!(FRAME, "Its {}: {}.", frame, self.frame.contents(self.body))
                .gives(totals.stack),
        };
        let more = match totals.guessed {
            _ if !dynamic.value.likely() => Text::default(),
            0 => text!("That is only the minimum. {}", dynamic.reason.why.clone()),
            guessed => text!(
                "Code object v4 has no flag for a dynamic stack, so a guess of {} is added. {}",
                guessed,
                dynamic.reason.why.clone()
            ),
        };
        scratch.reason.then(more).gives(scratch.value)
    }

    /// Whether scratch is switched on.
    pub fn has_scratch(&self, scratch: &Explained, dynamic: &Explained) -> Explained {
        let bytes = Operand::count(scratch.value, "byte").link(ResourceKind::Scratch.item());
        // PAL's graphics stages go by the size alone.
        let dynamic = dynamic.value.and(self.stage.is_compute());
        match (scratch.value.likely(), dynamic.likely()) {
            (true, _) => reason!(SCRATCH_SEGMENT, "A work-item needs {} of scratch.", bytes),
            (false, true) => {
                reason!(SCRATCH_SEGMENT, "The fixed size is {}, but the stack is dynamic.", bytes)
            }
            (false, false) => reason!(
                SCRATCH_SEGMENT,
                "A work-item needs {} of scratch, and the stack is not dynamic.",
                bytes
            ),
        }
        .gives(scratch.value | dynamic)
    }

    pub fn stack(&self, dynamic: &Explained) -> Stack {
        let frame_of = |function: usize| {
            let (body, name) = (
                self.program().functions[function].body.as_ref()?,
                self.program().functions[function].name.clone(),
            );
            let callee = (function != self.index).then(|| self.lowering.frame(function, body));
            let (promotion, frame) = callee
                .as_ref()
                .map_or((&self.promotion, &self.frame), |(promotion, frame)| (promotion, frame));
            let size = if function == self.index { self.own_frame() } else { frame.size };
            let why = match size == frame.size {
                true => text!(
                    "{}'s frame: {}.",
                    self.program().functions[function].link(),
                    frame.contents(body)
                ),
                false => text!(
                    "This follows from the usage. From the IR alone: {}.",
                    frame.contents(body)
                ),
            };
            let objects = frame
                .slots(body, &promotion.outcomes)
                .into_iter()
                .filter(|slot| slot.offset.saturating_add(slot.size) <= size.best())
                .collect();
            Some(Frame {
                function: name,
                size: size.best(),
                objects,
                certainty: size.certainty(),
                rule: FRAME,
                why: why.then(size.doubt()),
            })
        };
        let unbounded = dynamic.value.likely().then(|| dynamic.reason.why.clone());
        Stack { frames: self.deepest_chain().into_iter().filter_map(frame_of).collect(), unbounded }
    }
}
