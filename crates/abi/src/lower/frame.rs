//! A function's own stack frame.
//!
//! ```text
//! 0                                                    size
//! | objects, in the order of their allocas | spare dword | spills, padding |
//! ```

use super::promote::{Fate, Outcome};
use crate::estimate::round_up;
use crate::program::{Body, Function, Reach, StackObject};
use crate::report::Slot;
use crate::target::{Generation, Target};
use crate::{Certainty, Doubts, Estimate, Operand, Text, rules, text};

rules! {
    /// A frame holds the objects that stay in memory, in order and each at its alignment, and one
    /// spare dword that LLVM keeps for freeing a register in an emergency. The dword goes last, or
    /// first when the frame is too large for an instruction's offset to reach its end. Spilled
    /// registers follow. Objects whose lifetimes do not overlap may share space.
    ///
    /// The size is rounded up to the strictest alignment in it, and to 16 in a function that makes
    /// calls or allocates as it runs. A callee with an object aligned beyond 16 realigns its frame,
    /// which costs that alignment again.
    FRAME = "frame", "Frame layout", source "AMDGPUUsage, Stack Pointer, and the output of llc 22";
}

const SPARE_BYTES: u64 = 4;
const STACK_ALIGNMENT: u64 = 16;

pub struct FrameLayout {
    pub size: Estimate,
    /// The likeliest offset of each object that is likely to be there.
    offsets: Vec<(usize, u64)>,
    /// Whether it has any object, of a fixed size or not.
    pub has_objects: Estimate,
    /// Whether it allocates as it runs.
    pub grows: Estimate,
    pub alignment: u64,
}

struct Shape<'a> {
    target: &'a Target,
    is_entry: bool,
    /// Whether the stack pointer must be aligned past the frame.
    aligned: bool,
    /// Whether a register is saved to hold the return address.
    saves: bool,
    /// The alignment of what is allocated as it runs, if anything is.
    dynamic: Option<u64>,
    /// The most alignment that an object can get.
    most_aligned: u64,
}

impl Shape<'_> {
    fn largest_offset(&self) -> u64 {
        match () {
            () if self.target.since(Generation::Gfx12) => (1 << 23) - 1,
            () if self.target.uses_scratch_instructions()
                && self.target.processor.generation == Generation::Gfx10 =>
            {
                2047
            }
            () => 4095,
        }
    }

    fn lay_out<'a>(
        &self,
        objects: impl Iterator<Item = (usize, &'a StackObject)> + Clone,
    ) -> (u64, u64, Vec<(usize, u64)>) {
        let place = |start: u64| {
            let mut end = start;
            let offsets = objects.clone().map(|(index, object)| {
                let offset = round_up(end, object.layout.align.min(self.most_aligned));
                end = offset.saturating_add(object.layout.size.max(1));
                (index, offset)
            });
            (offsets.collect::<Vec<_>>(), end)
        };
        let strictest =
            objects.clone().map(|(_, object)| object.layout.align).chain(self.dynamic).max();
        let alignment = strictest.unwrap_or(1).min(self.most_aligned).max(if self.aligned {
            STACK_ALIGNMENT
        } else {
            4
        });
        let (mut offsets, mut end) = place(0);
        if strictest.is_some() || self.saves {
            end = round_up(end, 4).saturating_add(SPARE_BYTES);
            if round_up(end, alignment) > self.largest_offset() {
                let spare_first = place(SPARE_BYTES);
                // LLVM puts it first in a callee too. The smaller frame is a safe bound there.
                if self.is_entry || spare_first.1 < end {
                    (offsets, end) = spare_first;
                }
            }
        }
        let realigned = if !self.is_entry && alignment > STACK_ALIGNMENT { alignment } else { 0 };
        (round_up(end, alignment).saturating_add(realigned), alignment, offsets)
    }
}

impl FrameLayout {
    pub fn new(function: &Function, body: &Body, outcomes: &[Outcome], target: &Target) -> Self {
        let is_entry = function.stage().is_some();
        let most_aligned =
            if function.attributes.has("no-realign-stack") { STACK_ALIGNMENT } else { u64::MAX };
        let objects = || body.objects.iter().zip(outcomes).enumerate();
        let kept = |sure: bool, outcome: &Outcome| {
            if sure { outcome.surely_stays } else { outcome.likeliest == Fate::Scratch }
        };
        let layout = |sure: bool| {
            let least = if sure { Reach::Sure } else { Reach::Likely };
            let calls =
                body.calls.iter().any(|call| call.site.reach >= least && (is_entry || !call.tail));
            let dynamic = objects().filter(|(_, (object, outcome))| {
                object.dynamic && kept(sure, outcome) && (!sure || object.pinned == Reach::Sure)
            });
            let dynamic = dynamic.map(|(_, (object, _))| object.layout.align).max();
            let shape = Shape {
                target,
                is_entry,
                aligned: calls || dynamic.is_some(),
                saves: calls && !is_entry && !sure,
                dynamic,
                most_aligned,
            };
            let fixed = objects()
                .filter(move |(_, (object, outcome))| !object.dynamic && kept(sure, outcome))
                .map(|(index, (object, _))| (index, object));
            // Objects with lifetimes can all share the space of the largest.
            let shares = sure && !function.attributes.has("optnone");
            let largest = fixed
                .clone()
                .filter(|(_, object)| object.scoped)
                .max_by_key(|(_, object)| object.layout.size)
                .map(|(index, _)| index);
            (
                shape.lay_out(fixed.filter(move |(index, object)| {
                    !shares || !object.scoped || Some(*index) == largest
                })),
                dynamic.is_some(),
            )
        };
        let (((low, ..), surely_grows), ((best, alignment, offsets), grows)) =
            (layout(true), layout(false));
        let may_grow = body.objects.iter().any(|object| object.dynamic);
        let unsettled = outcomes.iter().any(|outcome| !outcome.surely_stays)
            || body.objects.iter().any(|object| object.scoped);
        let doubts = if unsettled { Doubts::SPILLS | Doubts::PROMOTION } else { Doubts::SPILLS };
        let any = |sure| outcomes.iter().any(|outcome| kept(sure, outcome));
        Self {
            size: Estimate::new(low.min(best), best, Estimate::UNBOUNDED, doubts),
            offsets,
            has_objects: Estimate::new(any(true).into(), any(false).into(), 1, doubts),
            grows: Estimate::new(
                surely_grows.into(),
                grows.into(),
                may_grow.into(),
                Doubts::OPTIMISATION,
            ),
            alignment,
        }
    }

    pub fn slots(&self, body: &Body, outcomes: &[Outcome]) -> Vec<Slot> {
        let settled = self.size.low() == self.size.best();
        let slot = |&(index, offset): &(usize, u64)| {
            let object = &body.objects[index];
            let stays = if outcomes[index].surely_stays {
                "It must stay in memory."
            } else {
                "It is expected to stay in memory."
            };
            let why = text!(
                "{} takes {} at an alignment of {}. {}",
                name(object),
                Operand::count(object.layout.size, "byte"),
                object.layout.align,
                stays
            );
            // Spills can make the frame large enough to move the spare dword to its start.
            let certainty = if settled { Certainty::AtLeast } else { Certainty::Assumed };
            Slot {
                name: object.name.clone(),
                offset,
                size: object.layout.size,
                span: Some(object.site.span),
                certainty,
                rule: FRAME,
                why,
            }
        };
        self.offsets.iter().map(slot).collect()
    }

    /// What the frame is made of.
    pub fn contents(&self, body: &Body) -> Text {
        const NAMED: usize = 4;
        if self.size.best() == 0 {
            return text!("it is empty unless registers spill");
        }
        let objects = self.offsets.iter().map(|(index, _)| &body.objects[*index]);
        let named =
            objects.take(NAMED).map(|object| text!("{} ({})", name(object), object.layout.size));
        let more = (self.offsets.len() > NAMED)
            .then(|| text!("{} more objects", self.offsets.len() - NAMED));
        let parts = named.chain(more).chain([text!("LLVM's spare dword (4)")]);
        text!("{}, rounded up to a multiple of {}", Operand::list(parts), self.alignment)
    }
}

pub fn name(object: &StackObject) -> Operand {
    crate::program::symbol('%', &object.name).at(object.site.span)
}
