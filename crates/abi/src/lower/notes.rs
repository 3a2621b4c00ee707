//! What is notable about an entry point, most important first.

use super::arguments::segment_size;
use super::denied::twin;
use super::entry::{Derived, Entry};
use super::frame;
use super::graph::INLINING;
use super::promote::{Fate, PROMOTION};
use super::resources::SGPR_INIT_BUG;
use super::totals::{GUESS_FOR_ALLOCA, GUESS_FOR_CALL, guesses_stack};
use crate::attribute::{INFERENCE, Implicit};
use crate::entry::{self, Source};
use crate::fields::rules::DYNAMIC_STACK;
use crate::hidden::{HIDDEN_ARGUMENTS, Hidden};
use crate::item::ItemKind;
use crate::prologue::{self, GLOBAL_TABLE};
use crate::report::{Note, ResourceKind, Stage};
use crate::stated::StatedKernel;
use crate::target::Os;
use crate::{Fix, Operand, Text, fields, reason, text};

impl Entry<'_> {
    pub fn notes(&self, derived: &Derived, kernel: &StatedKernel) -> Vec<Note> {
        let from_input = |title, source| {
            derived
                .requests
                .registers
                .find(source)
                .map(|placed| Note::new(title, placed.reason.clone()))
        };
        let notes = [
            self.dynamic_stack_note(derived),
            self.init_bug_note(derived, kernel),
            self.table_note(kernel),
            self.hidden_note(derived),
            self.inference_note(derived),
            self.promotion_note(),
            self.lds_note(derived, kernel),
            self.padded_registers_note(derived),
            self.ttmp_note(derived),
            from_input("Arguments are preloaded", Source::Preloaded),
            from_input("User SGPRs are padded", Source::Padding),
            self.inlining_note(),
            self.shared_stage_note().filter(|_| self.target.os == Os::Pal),
        ];
        notes.into_iter().flatten().collect()
    }

    fn dynamic_stack_note(&self, derived: &Derived) -> Option<Note> {
        let cause = derived
            .dynamic_stack
            .value
            .likely()
            .then(|| derived.dynamic_stack.reason.why.clone())?;
        let (size, guessed) = (derived.scratch.value.best(), self.totals.guessed);
        let known =
            Operand::count(size.saturating_sub(guessed), "byte").link(ResourceKind::Scratch.item());
        let outcome = if guesses_stack(&self.target) {
            text!(
                "Code object v4 cannot say so, and adds a guess of {} to the {} that are known, giving {}. A deeper stack overruns it with no warning.",
                guessed,
                known,
                size
            )
        } else {
            let guess = if self.frame.grows.likely() && self.body.calls.is_empty() {
                GUESS_FOR_ALLOCA
            } else {
                GUESS_FOR_CALL
            };
            let flag = if self.target.is_hsa() {
                text!(
                    ", and {} tells the runtime to add more; v4 would add a guess of {}",
                    fields::USES_DYNAMIC_STACK.link(),
                    guess
                )
            } else {
                Text::default()
            };
            text!("So {} is only the minimum{}.", known, flag)
        };
        let without = text!(
            "Were the size reported as {} because it is not fully known, the runtime could allot less than even that minimum.",
            0_u32
        );
        Some(Note::new(
            "The stack is dynamic",
            reason!(DYNAMIC_STACK, "{} {} {}", cause, outcome, without),
        ))
    }

    fn init_bug_note(&self, derived: &Derived, kernel: &StatedKernel) -> Option<Note> {
        let needed = self.target.has_sgpr_init_bug().then_some(derived.registers.needed_sgprs)?;
        let declared =
            Operand::from(crate::target::Target::INIT_BUG_SGPRS).link(ResourceKind::Sgprs.item());
        let quad = self.reserved_quad();
        let at = entry::Location::sgprs(quad, 4).spelt();
        let moved = self.first_free_quad(&derived.requests, crate::program::Reach::Likely, 0);
        let stays = kernel
            .prologue
            .iter()
            .any(|line| line.text.starts_with(&format!("s_add_u32 s{quad},")));
        let why = match stays {
            true => reason!(
                SGPR_INIT_BUG,
                "{} must declare {} SGPRs, or its waves start with the wrong values in them. The scratch descriptor therefore stays in {}. Without the bug it would move down to {}; here a move saves nothing, and could choose SGPRs past the limit.",
                self.target.processor.name,
                declared,
                Operand::code(at),
                Operand::code(entry::Location::sgprs(moved, 4).spelt())
            ),
            false => reason!(
                SGPR_INIT_BUG,
                "{} must declare {} SGPRs, or its waves start with the wrong values in them. Without the bug this kernel would declare {}.",
                self.target.processor.name,
                declared,
                needed
            ),
        };
        Some(Note::new("The SGPR count is fixed at 96", why))
    }

    fn table_note(&self, kernel: &StatedKernel) -> Option<Note> {
        let line = kernel
            .prologue
            .iter()
            .position(|line| self.target.os == Os::Pal && line.text.starts_with("s_load"))?;
        let pointer = prologue::table_pointer(&self.target, self.stage);
        let table = Operand::from("global information table")
            .link(ItemKind::Prologue.numbered(line as u64));
        let why = reason!(
            GLOBAL_TABLE,
            "The descriptor comes from the {}, whose address starts in `s{}`. {}",
            table,
            pointer,
            prologue::table_offset(self.stage).1
        );
        Some(Note::new("Scratch comes from PAL's table", why))
    }

    /// What the body's loads mean in this code object version, and would mean in the other.
    fn hidden_note(&self, derived: &Derived) -> Option<Note> {
        let version = self.target.is_hsa().then_some(self.target.code_object_version)?;
        let other = if version >= 5 { 4 } else { 5 };
        let at = |version, byte: u64| {
            Hidden::of_version(version)
                .filter(|(offset, hidden)| (*offset..offset + hidden.size).contains(&byte))
                .last()
                .map(|(_, hidden)| hidden)
        };
        let name = |hidden: Option<&'static Hidden>| {
            hidden.map_or("no argument".into(), |hidden| Operand::code(hidden.kind))
        };
        let loads = self
            .body
            .hidden_accesses
            .iter()
            .filter_map(|access| Some((access.bytes.as_ref()?.start, access.site.span)));
        let Some((byte, span)) =
            loads.max_by_key(|(byte, _)| at(version, *byte).map(|hidden| hidden.size))
        else {
            return self.aperture_note(version);
        };
        let meant = name(at(version, byte))
            .link(ItemKind::Argument.numbered(derived.segment.hidden_start.saturating_add(byte)));
        let why = reason!(
            HIDDEN_ARGUMENTS,
            "The load on {} is at byte {} of the hidden block, which under v{} is {}. Under v{} it would be {}. Code built for one version and launched as the other reads the wrong slot, and the runtime fills one that nobody reads.",
            span,
            byte,
            version,
            meant,
            other,
            name(at(other, byte))
        );
        Some(Note::new("Hidden arguments move between versions", why))
    }

    fn aperture_note(&self, version: u32) -> Option<Note> {
        use crate::program::Effect::{CastsLdsToFlat, CastsPrivateToFlat};
        let casts = [
            (CastsLdsToFlat, "`hidden_shared_base`"),
            (CastsPrivateToFlat, "`hidden_private_base`"),
        ];
        let (site, hidden) = casts
            .into_iter()
            .find_map(|(cast, hidden)| Some((self.body.site(cast)?, text!(hidden))))?;
        let mut ways = [text!("the queue, through its pointer"), hidden];
        ways.rotate_left(usize::from(version >= 5));
        let [here, there] = ways;
        let why = reason!(
            HIDDEN_ARGUMENTS,
            "{} has no aperture registers, so under v{} the cast on {} reads its base from {}. Under v{} it would read {}; with the wrong one the flat pointer leads nowhere.",
            self.target.processor.name,
            version,
            site.span,
            here,
            if version >= 5 { 4_u32 } else { 5 },
            there
        );
        (!self.target.has_aperture_registers())
            .then(|| Note::new("The cast needs an aperture base", why))
    }

    fn inference_note(&self, derived: &Derived) -> Option<Note> {
        let (needless, registers) = (self.needless_inputs(), &derived.requests.registers);
        let denied = needless.with(self.denied);
        let drops =
            |implicit| denied.has(implicit) && twin(implicit).is_none_or(|twin| denied.has(twin));
        let (own, size) = (&derived.segment.explicit, derived.segment.size.value.best());
        let smaller = if needless.has(Implicit::HiddenArguments) {
            segment_size(own, 0, self.target.is_hsa()).min(size)
        } else {
            size
        };
        let dropped = [
            (Source::DispatchPointer, drops(Implicit::DispatchPointer)),
            (Source::QueuePointer, drops(Implicit::QueuePointer)),
            (Source::KernargPointer, smaller < size && self.function.parameters.is_empty()),
            (Source::DispatchId, drops(Implicit::DispatchId)),
            (
                Source::FlatScratchInit,
                drops(Implicit::FlatScratch) && !self.target.uses_scratch_instructions(),
            ),
            (Source::WorkgroupIdY, drops(Implicit::WorkgroupIdY)),
            (Source::WorkgroupIdZ, drops(Implicit::WorkgroupIdZ)),
            (
                Source::WorkItemIdY,
                needless.has(Implicit::WorkItemIdY) && denied.has(Implicit::WorkItemIdZ),
            ),
            (Source::WorkItemIdZ, needless.has(Implicit::WorkItemIdZ)),
        ];
        let dropped: Vec<_> = dropped
            .into_iter()
            .filter(|(_, dropped)| *dropped)
            .filter_map(|(source, _)| registers.find(source))
            .collect();
        let buffers = derived.segment.args.iter().filter(|argument| {
            let listed = Hidden::of_kind(&argument.value_kind).map(|hidden| hidden.listed);
            smaller == size && matches!(listed, Some(crate::hidden::Listed::Unless(implicit)) if needless.has(implicit))
        });
        let buffers = buffers.map(|argument| {
            Operand::code(argument.value_kind.clone())
                .link(ItemKind::Argument.numbered(argument.offset))
        });
        let hidden = (smaller < size).then(|| Operand::from("hidden arguments"));
        let names: Vec<Operand> =
            dropped.iter().map(|placed| placed.name_link()).chain(hidden).chain(buffers).collect();
        if names.is_empty() || self.stage != Stage::Kernel {
            return None;
        }
        let user_sgprs: u32 = dropped
            .iter()
            .filter(|placed| placed.source < Source::Preloaded)
            .map(|placed| placed.at.count)
            .sum();
        let savings = [(user_sgprs.into(), "user SGPR"), (size - smaller, "kernarg byte")]
            .into_iter()
            .filter(|(count, _)| *count > 0);
        let savings: Vec<Operand> =
            savings.map(|(count, noun)| Operand::count(count, noun)).collect();
        let saves = if savings.is_empty() {
            Text::default()
        } else {
            text!("That saves {}.", Operand::list(savings))
        };
        let why = reason!(
            INFERENCE,
            "The IR is taken as written, as `llc` takes it. Inferring attributes, as clang's optimiser does, would drop the {}.",
            Operand::list(names)
        );
        let attributes: String =
            needless.iter().map(|implicit| format!(" \"{}\"", implicit.attribute())).collect();
        let fix =
            Fix::replace(text!("Add the attributes"), self.function.attributes_end, attributes);
        Some(Note { fix: Some(fix), ..Note::new("Inference would drop inputs", why.then(saves)) })
    }

    /// Both outcomes for the largest object that may leave the stack.
    fn promotion_note(&self) -> Option<Note> {
        let open = self.body.objects.iter().zip(&self.promotion.outcomes);
        let open = open.filter(|(_, outcome)| {
            matches!(outcome.likeliest, Fate::Registers | Fate::Lds) || outcome.may_go_to_lds
        });
        let (object, outcome) = open
            .max_by_key(|(object, _)| object.layout.size)
            .filter(|_| self.measured(|usage| usage.scratch.and(usage.lds)).is_none())?;
        let (size, copies) = (object.layout.size, u64::from(*self.bounds.sizes.end()));
        let stays =
            text!("in scratch it takes {} for each work-item", Operand::count(size, "byte"));
        let in_lds = text!(
            "in LDS it takes {} × {} work-items = {} bytes, and needs the dispatch pointer and all three work-item ids",
            size,
            copies,
            size.saturating_mul(copies)
        );
        let (title, likeliest, other) = match outcome.likeliest {
            Fate::Registers => (
                "An array may move to registers",
                text!("in registers it takes {}", Operand::count(size.div_ceil(4), "VGPR")),
                stays,
            ),
            Fate::Lds => ("An array may move to LDS", in_lds, stays),
            _ => ("An array may move to LDS", stays, in_lds),
        };
        let why = reason!(
            PROMOTION,
            "`llc` decides where {} lives. The figures assume the likelier outcome: {}. Otherwise, {}.",
            frame::name(object),
            likeliest,
            other
        );
        Some(Note::new(title, why))
    }

    fn lds_note(&self, derived: &Derived, kernel: &StatedKernel) -> Option<Note> {
        let field = kernel
            .words
            .explanation(&fields::GRANULATED_LDS_SIZE)
            .filter(|_| derived.lds.value.likely())?;
        let title = if self.target.is_hsa() {
            "LDS_SIZE is 0, though LDS is used"
        } else {
            "The compiler states the LDS size"
        };
        Some(Note::new(title, field.reason.clone()))
    }

    fn padded_registers_note(&self, derived: &Derived) -> Option<Note> {
        let registers = &derived.registers;
        let declared = Operand::count(registers.allocated.vgprs.best(), "VGPR")
            .link(ItemKind::Field.item(fields::GRANULATED_WORKITEM_VGPR_COUNT.name));
        let why = reason!(
            super::bounds::LAUNCH_BOUNDS,
            "It declares {}. {}",
            declared,
            registers.vgpr_padding.clone()
        );
        (!registers.vgpr_padding.is_empty()).then(|| Note::new("Registers are padded", why))
    }

    fn ttmp_note(&self, derived: &Derived) -> Option<Note> {
        let x = derived
            .requests
            .registers
            .find(Source::WorkgroupIdX)
            .filter(|_| self.target.has_workgroup_ids_in_ttmps())?;
        let why = reason!(
            entry::WORKGROUP_IDS,
            "On {} the workgroup's X id is in {}, and Y and Z are the halves of `ttmp7`. The SGPRs after the user SGPRs, where older processors put them, hold nothing.",
            self.target.processor.name,
            x.link()
        );
        Some(Note::new("Workgroup ids are in TTMP registers", why))
    }

    fn inlining_note(&self) -> Option<Note> {
        let call = self.body.inlined.first()?;
        let why = reason!(
            INLINING,
            "`llc` inlines {} ({}), so its registers, stack objects and LDS count as this function's own.",
            self.program().functions[call.callee?].link(),
            call.site.span
        );
        Some(Note::new("A call is inlined", why))
    }
}
