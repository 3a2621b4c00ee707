//! Which inputs an entry point asks for, and why.

use super::arguments::Segment;
use super::denied::twin;
use super::entry::Entry;
use super::needs::Inputs;

use crate::attribute::Implicit;
use crate::entry::{self, EntryRegisters, Source};
use crate::fields::{self, Field};
use crate::report::Stage;
use crate::target::Os;
use crate::{
    Diagnostic, Doubts, Estimate, Explained, Operand, Reason, Rule, Str, Text, reason, text,
};

/// The SGPR in which the merged stages of gfx9 and later find their scratch offset.
const MERGED_WAVE_OFFSET: u32 = 5;

/// The count of user SGPRs that gfx1250 allows and LLVM 22 writes as 0.
const WRAPPING_COUNT: u64 = 32;

/// The registers at entry, and the fields that ask for them.
pub struct Requests {
    pub registers: EntryRegisters,
    pub fields: Vec<(&'static Field, Explained)>,
    pub user_sgprs: Estimate,
    /// Where the wave's scratch offset is, or would be if scratch were on.
    pub wave_offset: Estimate,
    /// The SGPRs that LLVM counts as filled, which leaves out a shader's arguments.
    pub counted_sgprs: u32,
    /// The registers that count toward the totals whether or not they are read.
    pub dispatched_sgprs: Estimate,
    pub dispatched_vgprs: Estimate,
}

impl Requests {
    fn ask(&mut self, entry: &Entry<'_>, source: Source, enabled: Explained) {
        self.fields.extend(source.field().map(|field| (field, enabled.clone())));
        self.registers.add(&entry.target, source, enabled);
    }
}

fn quoted(implicit: Implicit) -> Operand {
    text!("`\"{}\"`", implicit.attribute()).into()
}

impl Entry<'_> {
    /// Whether the attributes leave an implicit input on, and what makes them.
    pub fn wants(&self, implicit: Implicit, rule: Rule) -> Explained {
        let (program, inference) = (self.program(), &self.lowering.inference);
        let (function, attribute) = (|| self.function.link(), || quoted(implicit));
        let cause = |spread: &super::infer::Spread| {
            spread.cause(program, &self.target, self.index, implicit)
        };
        let why = if let Some(denial) = self.function.attributes.get(implicit.attribute()) {
            text!("{} has {}.", function(), denial.quoted())
        } else if self.denied.has(implicit) {
            text!(
                "Inference adds {}, as nothing that {} can run needs {}.",
                attribute(),
                function(),
                implicit.noun()
            )
        } else if let Some(reader) = cause(&inference.read) {
            text!("{}, and there is no {}.", reader, attribute())
        } else if let Some(obstacle) = cause(&inference.kept) {
            text!("There is no {}, and inference cannot add it: {}.", attribute(), obstacle)
        } else {
            text!(
                "{} lacks {}, though nothing that it runs needs {}.",
                function(),
                attribute(),
                implicit.noun()
            )
        };
        let wanted = Estimate::from(!self.denied.has(implicit));
        let in_doubt = self.lowering.infers && inference.might_deny(self.index, implicit);
        Reason { rule, why }.gives(if in_doubt {
            wanted.or_else(0, Doubts::INFERENCE)
        } else {
            wanted
        })
    }

    /// The same for an input that an array in LDS switches on.
    fn wants_or_promotes(&self, implicit: Implicit, rule: Rule) -> Explained {
        let wanted = self.wants(implicit, rule);
        match self.promoted_to_lds() {
            Some((promoted, object)) if !wanted.value.likely() => {
                let does = if promoted.likely() {
                    "But {} moves to LDS, which needs {}."
                } else {
                    "If {} moved to LDS, that would need {}."
                };
                wanted.reason.then(text!(does, object, implicit.noun())).gives(promoted)
            }
            _ => wanted,
        }
    }

    /// Whether this entry point is launched as AMDHSA launches one, with a scratch descriptor.
    pub fn has_hsa_inputs(&self) -> bool {
        self.target.is_hsa() || self.target.os == Os::Mesa && self.stage == Stage::Kernel
    }

    fn scratch_descriptor(&self) -> Explained {
        let (rule, target) = (entry::SCRATCH_DESCRIPTOR, &self.target);
        match (self.has_hsa_inputs(), target.uses_scratch_instructions()) {
            (_, true) => reason!(rule, "{} reaches private memory with `scratch_*` instructions here, which need no descriptor.", target.processor.name).gives(0),
            (true, false) => reason!(rule, "{} reaches private memory through a buffer, so {} passes its descriptor to every kernel.", target.processor.name, target.os.label()).gives(1),
            (false, false) => reason!(rule, "The prologue builds the descriptor here.").gives(0),
        }
    }

    /// Whether the prologue is in a position to set up flat scratch.
    pub fn can_set_flat_scratch(&self) -> Explained {
        let (rule, target) = (entry::FLAT_SCRATCH_INIT, &self.target);
        match () {
            () if !target.has_flat_addresses() => reason!(rule, "{} has no flat addresses.", target.processor.name).gives(0),
            () if target.has_architected_flat_scratch() => reason!(rule, "On {} the hardware sets `flat_scratch` itself.", target.processor.name).gives(0),
            () if target.uses_scratch_instructions() => reason!(rule, "`+enable-flat-scratch` makes all private accesses go through `flat_scratch`.").gives(1),
            () if !self.has_hsa_inputs() => reason!(rule, "LLVM sets up flat scratch only for AMDHSA's and Mesa's kernels, or with `+enable-flat-scratch`.").gives(0),
            () => self.wants(Implicit::FlatScratch, rule),
        }
    }

    fn kernarg_pointer(&self, segment: &Segment) -> Explained {
        let (rule, bytes) = (entry::KERNARG_POINTER, segment.hidden_bytes);
        let own = self.function.parameters.len() as u64;
        let segment_link = Operand::count(bytes, "byte")
            .link(crate::item::ItemKind::Field.item(fields::KERNARG_SIZE.name));
        match () {
            () if own > 0 => {
                reason!(rule, "{} has {}.", self.function.link(), Operand::count(own, "argument"))
                    .gives(1)
            }
            () if bytes > 0 => reason!(
                rule,
                "{} has no arguments of its own, but {} of hidden ones.",
                self.function.link(),
                segment_link
            )
            .gives(self.wants(Implicit::HiddenArguments, rule).value),
            () => reason!(rule, "{} has no arguments, of its own or hidden.", self.function.link())
                .gives(0),
        }
    }

    fn workgroup_id(&self, implicit: Implicit) -> Explained {
        let rule = entry::WORKGROUP_IDS;
        if self.stage != Stage::Kernel
            && !(self.stage == Stage::Compute && self.target.has_workgroup_ids_in_ttmps())
        {
            return reason!(
                rule,
                "A shader takes its ids as arguments, and its front end enables them."
            )
            .gives(0);
        }
        if self.stage == Stage::Kernel && implicit == Implicit::WorkgroupIdX {
            return reason!(rule, "Every kernel gets its workgroup's X id.").gives(1);
        }
        let wanted = self.wants(implicit, rule);
        match twin(implicit).filter(|twin| !wanted.value.likely() && !self.denied.has(*twin)) {
            Some(twin) => wanted
                .reason
                .then(text!("But LLVM 22 drops the id only when {} is set too.", quoted(twin)))
                .gives(self.wants(twin, rule).value),
            None => wanted,
        }
    }

    /// The last dimension whose work-item id is passed.
    fn last_workitem_id(&self) -> Explained {
        let id = |dimension: usize, implicit| match (
            &self.function.required_workgroup_size,
            self.bounds.sizes_from,
        ) {
            (Some(size), _) if size.value[dimension] == 1 => reason!(
                entry::WORKITEM_IDS,
                "The required workgroup size is 1 there, so {} is always 0.",
                Operand::from(Implicit::noun(implicit)).at(size.span)
            )
            .gives(0),
            (None, Some(attribute)) if *self.bounds.sizes.end() == 1 => reason!(
                entry::WORKITEM_IDS,
                "Under {}, {} is always 0.",
                attribute.quoted(),
                implicit.noun()
            )
            .gives(0),
            _ => self.wants_or_promotes(implicit, entry::WORKITEM_IDS),
        };
        let (y, z) = (id(1, Implicit::WorkItemIdY), id(2, Implicit::WorkItemIdZ));
        let last = z.value.select(2, y.value);
        let why = if z.value.likely() {
            text!("{} Z brings Y with it.", z.reason.why)
        } else {
            y.reason.why.then(z.reason.why)
        };
        Reason { rule: entry::WORKITEM_IDS, why }.gives(last)
    }

    /// Lays out the registers at entry. `scratch` says whether the wave has any.
    pub fn requests(&self, segment: &Segment, scratch: &Explained) -> Requests {
        let (zero, target) = (Estimate::ZERO, &self.target);
        let registers = EntryRegisters::default();
        let mut requests = Requests {
            registers,
            fields: Vec::with_capacity(16),
            user_sgprs: zero,
            wave_offset: zero,
            counted_sgprs: 0,
            dispatched_sgprs: zero,
            dispatched_vgprs: zero,
        };
        if self.stage == Stage::Kernel {
            self.add_kernel_inputs(&mut requests, segment);
        } else if target.os == Os::Mesa {
            requests.ask(
                self,
                Source::ImplicitBuffer,
                reason!(
                    entry::SHADER_ARGUMENTS,
                    "Mesa hands every shader the address of its scratch descriptor."
                )
                .gives(1),
            );
        }
        let can_set = self.can_set_flat_scratch();
        let passed = if target.os == Os::Pal {
            reason!(entry::FLAT_SCRATCH_INIT, "AMDPAL finds scratch through its table.").gives(0)
        } else {
            can_set
        };
        requests.ask(self, Source::FlatScratchInit, passed);
        requests.fields.push((
            &fields::ENABLE_SGPR_PRIVATE_SEGMENT_SIZE,
            reason!(entry::SCRATCH_SIZE, "LLVM never asks for it.").gives(0),
        ));

        let ids = [Implicit::WorkgroupIdX, Implicit::WorkgroupIdY, Implicit::WorkgroupIdZ]
            .map(|id| self.workgroup_id(id));
        if self.stage == Stage::Kernel {
            self.add_preload_and_padding(&mut requests, segment, &ids);
        }
        requests.user_sgprs = requests.registers.next_sgpr();
        requests.fields.push((&fields::USER_SGPR_COUNT, self.user_sgpr_count(&requests.registers)));
        if self.stage != Stage::Kernel {
            self.add_shader_arguments(&mut requests);
        }
        Source::WORKGROUP_IDS
            .into_iter()
            .zip(ids)
            .for_each(|(source, id)| requests.ask(self, source, id));
        requests.fields.push((
            &fields::ENABLE_SGPR_WORKGROUP_INFO,
            reason!(entry::WORKGROUP_INFO, "LLVM never asks for it.").gives(0),
        ));

        requests.wave_offset = requests.registers.next_sgpr();
        let has_offset = !target.has_architected_flat_scratch();
        requests.counted_sgprs = if self.stage == Stage::Kernel {
            requests.wave_offset.best() as u32 + u32::from(has_offset)
        } else {
            requests.user_sgprs.best() as u32
        };
        let scratch = Explained {
            value: scratch.value,
            reason: Reason { rule: entry::SCRATCH_WAVE_OFFSET, ..scratch.reason.clone() },
        };
        if target.merges(self.stage) && has_offset {
            requests.wave_offset = u64::from(MERGED_WAVE_OFFSET).into();
            if scratch.value.likely() {
                let merged = scratch
                    .reason
                    .then(text!("A merged stage always has it there, whatever its arguments are."))
                    .gives(scratch.value);
                let name = Str::new_static(Source::ScratchWaveOffset.name());
                requests.registers.add_at(
                    Source::ScratchWaveOffset,
                    name,
                    entry::Location::sgprs(MERGED_WAVE_OFFSET, 1),
                    merged,
                );
            }
        } else {
            requests.registers.add(target, Source::ScratchWaveOffset, scratch);
        }
        if self.stage == Stage::Kernel {
            let last = self.last_workitem_id();
            requests.registers.add_workitem_ids(target, &last);
            requests.fields.push((&fields::ENABLE_VGPR_WORKITEM_ID, last));
        }
        requests
    }

    fn add_kernel_inputs(&self, requests: &mut Requests, segment: &Segment) {
        let dispatch = if self.target.is_hsa() { Self::wants_or_promotes } else { Self::wants };
        requests.ask(self, Source::ScratchDescriptor, self.scratch_descriptor());
        requests.ask(
            self,
            Source::DispatchPointer,
            dispatch(self, Implicit::DispatchPointer, entry::DISPATCH_POINTER),
        );
        requests.ask(
            self,
            Source::QueuePointer,
            self.wants(Implicit::QueuePointer, entry::QUEUE_POINTER),
        );
        requests.ask(self, Source::KernargPointer, self.kernarg_pointer(segment));
        requests.ask(
            self,
            Source::DispatchId,
            self.wants(Implicit::DispatchId, entry::DISPATCH_ID),
        );
    }

    fn add_preload_and_padding(
        &self,
        requests: &mut Requests,
        segment: &Segment,
        ids: &[Explained; 3],
    ) {
        let (registers, most) = (&mut requests.registers, u64::from(self.target.max_user_sgprs()));
        let before = registers.next_sgpr();
        let preload = self.preload(segment, before.map(|used| most.saturating_sub(used)));
        let first = segment.explicit.start / 4;
        registers.add_preloaded(first..first + preload.value.best(), &segment.args, &preload);
        registers.doubt_next(before + preload.value);
        requests.dispatched_sgprs = preload.value.select(registers.next_sgpr(), 0);
        requests.fields.push((&fields::KERNARG_PRELOAD_SPEC_LENGTH, preload));
        if self.target.has_user_sgpr_init_bug() {
            let ids = ids.iter().fold(Estimate::ZERO, |count, id| count + id.value);
            let why = reason!(
                entry::USER_SGPR_PADDING,
                "A wave32 on {} must start with 16 SGPRs filled, counting its {}.",
                self.target.processor.name,
                Operand::count(ids, "workgroup id")
            );
            registers.pad_to(registers.next_sgpr().max(ids.map(|ids| 16 - ids)), why);
        }
    }

    /// The sum, term by term.
    fn user_sgpr_count(&self, registers: &EntryRegisters) -> Explained {
        let term = |placed: &entry::Placed| text!("{} ({})", placed.name_link(), placed.at.count);
        let why = match registers.placed.is_empty() {
            true if self.stage == Stage::Kernel => text!("No input is enabled."),
            true => text!("LLVM leaves a shader's arguments for its front end to count."),
            false => {
                text!("It is the sum of {}.", Operand::list(registers.placed.iter().map(term)))
            }
        };
        let (reason, count) = (Reason { rule: entry::USER_SGPRS, why }, registers.next_sgpr());
        if count.high() < WRAPPING_COUNT {
            return reason.gives(count);
        }
        let wraps = count.map(|count| (count >= WRAPPING_COUNT).into());
        let wrapped = text!("LLVM 22 keeps only five bits of the count, so it writes 32 as 0.");
        reason.then(wrapped).gives(wraps.select(0, count))
    }

    /// Warns where LLVM tells the hardware to fill none of the user SGPRs that the code reads.
    pub fn check_user_sgprs(&self, count: Estimate) -> Option<Diagnostic> {
        (count.best() >= WRAPPING_COUNT).then(|| {
            let reason = reason!(
                entry::USER_SGPRS,
                "{} has 32 user SGPRs, which LLVM 22 writes as a count of 0. Preload one dword less.",
                self.function.link()
            );
            Diagnostic::warning(reason).at(self.function.name_span).about(&self.function.name)
        })
    }

    /// The inputs that inference would switch off.
    pub fn needless_inputs(&self) -> Inputs {
        self.lowering.inference.denied(self.program(), self.index).without(self.denied)
    }

    /// A sentence on dynamic LDS, and whether the kernel has it.
    pub fn dynamic_lds(&self) -> Option<(Estimate, Text)> {
        if let Some(parameter) = self
            .function
            .parameters
            .iter()
            .find(|parameter| parameter.points_into_lds())
            .filter(|_| self.stage == Stage::Kernel)
        {
            return Some((1.into(), text!("An argument on {} points into LDS.", parameter.span)));
        }
        let (index, reach) = self.lds.dynamic?;
        let variable = &self.program().variables[index];
        Some((
            reach.into(),
            text!(
                "{} is LDS with no size ({}).",
                crate::program::symbol('@', &variable.name).at(variable.span),
                variable.span
            ),
        ))
    }
}
