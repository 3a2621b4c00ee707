//! An entry point as someone states it: lowering, an assembly file or a binary. Reading it gives
//! the report, so each view is written once.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use crate::entry::EntryRegisters;
use crate::fields::{self, Words};
use crate::occupancy::Limits;
use crate::report::{
    Argument, Figure, Kernel, MetadataEntry, Note, PrologueLine, PrologueOrigin, Resource,
    ResourceKind, Row, Slot, Stack, Stage,
};
use crate::target::{Chosen, Target};
use crate::{Certainty, Estimate, Explained, Operand, Reason, Span, Str, Text, reason};

/// What the user says about the launch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Launch {
    pub workgroup_size: Option<u32>,
    pub dynamic_lds: Option<u32>,
}

/// The registers that a wave is declared to take, which decide occupancy.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Allocated {
    /// With AGPRs, as [`Target::total_vgprs`] counts them.
    pub vgprs: Estimate,
    /// With the reserved ones.
    pub sgprs: Estimate,
    /// Whether they are more than the code needs, so as to hold occupancy down.
    pub padded: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct StatedKernel {
    pub name: Str,
    pub demangled: Option<Str>,
    pub stage: Stage,
    pub span: Option<Span>,
    pub chosen: Chosen,
    pub inferred: bool,
    pub words: Words,
    /// Where more is known than the words say. Otherwise they are read from the words.
    pub entry: Option<EntryRegisters>,
    pub args: Vec<Argument>,
    pub resources: Vec<(ResourceKind, Explained)>,
    /// Without it there is no occupancy.
    pub allocated: Option<Allocated>,
    pub spills: Option<u64>,
    /// The sizes that it may be launched with.
    pub workgroup_sizes: RangeInclusive<u32>,
    /// Whether those are only the hardware's, since the file says nothing of them.
    pub sizes_unstated: bool,
    /// How it is known to use LDS that the launch must size.
    pub unsized_lds: Option<Text>,
    /// Whether the stack can grow past its fixed size, even where no field says so.
    pub dynamic_stack: bool,
    pub prologue: Vec<PrologueLine>,
    pub prologue_origin: PrologueOrigin,
    pub absent_steps: Vec<Note>,
    pub stack: Stack,
    pub lds: Vec<Slot>,
    pub metadata: Vec<MetadataEntry>,
    pub notes: Vec<Note>,
}

impl Note {
    pub fn new(title: impl Into<Str>, Reason { rule, why }: Reason) -> Self {
        Self { title: title.into(), rule, why, fix: None }
    }
}

impl MetadataEntry {
    pub fn new(
        key: impl Into<Str>,
        value: impl Into<Str>,
        certainty: Certainty,
        Reason { rule, why }: Reason,
    ) -> Self {
        Self { key: key.into(), value: value.into(), certainty, rule, why }
    }
}

impl StatedKernel {
    /// An entry point of which only the words are known.
    pub fn new(name: Str, stage: Stage, chosen: Chosen, words: Words) -> Self {
        Self {
            name,
            demangled: None,
            stage,
            span: None,
            chosen,
            inferred: false,
            words,
            entry: None,
            args: Vec::new(),
            resources: Vec::new(),
            allocated: None,
            spills: None,
            workgroup_sizes: 1..=Target::MAX_WORKGROUP_SIZE,
            sizes_unstated: false,
            unsized_lds: None,
            dynamic_stack: false,
            prologue: Vec::new(),
            prologue_origin: PrologueOrigin::None,
            absent_steps: Vec::new(),
            stack: Stack::default(),
            lds: Vec::new(),
            metadata: Vec::new(),
            notes: Vec::new(),
        }
    }

    pub fn target(&self) -> &Target {
        &self.chosen.target
    }

    pub fn field(&self, field: &fields::Field) -> Estimate {
        self.words.get(self.target(), field)
    }

    /// 0 where it is not stated.
    pub fn resource(&self, kind: ResourceKind) -> Estimate {
        let found = self.resources.iter().find(|(held, _)| *held == kind);
        found.map_or(Estimate::ZERO, |(_, explained)| explained.value)
    }

    pub fn entry_registers(&self) -> Cow<'_, EntryRegisters> {
        match &self.entry {
            Some(entry) => Cow::Borrowed(entry),
            None => Cow::Owned(EntryRegisters::from_words(self.target(), &self.words, &self.args)),
        }
    }

    pub fn row(&self, launch: Launch) -> Row {
        let figure = |kind| Figure::from(self.resource(kind));
        Row {
            name: self.name.clone(),
            demangled: self.demangled.clone(),
            target: self.target().id(),
            span: self.span,
            vgprs: figure(ResourceKind::Vgprs),
            agprs: figure(ResourceKind::Agprs),
            sgprs: figure(ResourceKind::Sgprs),
            spills: self.spills,
            scratch: figure(ResourceKind::Scratch),
            lds: figure(ResourceKind::Lds),
            occupancy: Limits::of(self, launch).map(|limits| limits.waves().into()),
            dynamic_stack: self.dynamic_stack || self.field(&fields::USES_DYNAMIC_STACK).likely(),
            hostcall: self.args.iter().any(Argument::is_hostcall),
        }
    }

    /// Works out what the words mean.
    pub fn read(self, launch: Launch) -> Kernel {
        let target = self.target();
        let (words, inputs) = (self.words.read(target), self.entry_registers().read());
        let occupancy = Limits::of(&self, launch).map(|limits| limits.read());
        let descriptor =
            self.words.descriptor().filter(|_| target.is_hsa()).map(|bytes| hex(&bytes));
        let mut notes = self.notes;
        if let Some(cause) = self.unsized_lds.filter(|_| launch.dynamic_lds.is_none()) {
            let occupancy =
                Operand::from("occupancy").link(crate::item::ItemKind::Occupancy.item(""));
            let ask = reason!(
                fields::rules::LDS_SEGMENT,
                "{} The launch gives its size, so {} is only an upper bound. State the dynamic LDS (`--dynamic-lds`) to settle it.",
                cause,
                occupancy
            );
            notes.insert(0, Note::new("LDS is sized at launch", ask));
        }
        let resource = |(kind, Explained { value, reason }): (ResourceKind, Explained)| Resource {
            kind,
            value: value.best(),
            certainty: value.certainty(),
            rule: reason.rule,
            why: reason.why.then(value.doubt()),
        };
        Kernel {
            name: self.name,
            demangled: self.demangled,
            stage: self.stage,
            span: self.span,
            target: self.chosen.report(self.inferred),
            words,
            descriptor,
            inputs,
            args: self.args,
            prologue: self.prologue,
            prologue_origin: self.prologue_origin,
            absent_steps: self.absent_steps,
            resources: self.resources.into_iter().map(resource).collect(),
            stack: self.stack,
            lds: self.lds,
            occupancy,
            metadata: self.metadata,
            notes,
        }
    }
}

fn hex(bytes: &[u8]) -> Str {
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    String::from_iter(digits.map(|digit| char::from(b"0123456789abcdef"[usize::from(digit)])))
        .into()
}
