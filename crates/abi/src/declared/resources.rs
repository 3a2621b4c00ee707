//! A declared kernel's registers, scratch and LDS, from whichever part of the file says most.

use super::{Block, Declared, on_line};
use crate::fields::rules::{AGPR_OFFSET, LDS_SEGMENT, SCRATCH_SEGMENT, SGPR_BLOCKS, VGPR_BLOCKS};
use crate::fields::{self, Field};
use crate::report::ResourceKind;
use crate::stated::{Allocated, StatedKernel};
use crate::target::Target;
use crate::{Doubts, Estimate, Operand, Rule, Text, reason, text};

/// A number, and the words for where it stands.
type Stated = (u64, Text);

impl Declared {
    /// The VGPRs and AGPRs together that the words ask for.
    pub fn encoded_vgprs(&self) -> Option<u64> {
        let blocks = self.stated_field(&fields::GRANULATED_WORKITEM_VGPR_COUNT)?.0 + 1;
        Some(blocks * self.target().vgpr_encoding_granule())
    }

    /// The SGPRs that the words ask for, on a processor that goes by that.
    pub fn encoded_sgprs(&self) -> Option<u64> {
        let blocks = self.stated_field(&fields::GRANULATED_WAVEFRONT_SGPR_COUNT)?.0 + 1;
        self.target().allocates_sgprs().then_some(blocks * Target::SGPR_ENCODING_GRANULE)
    }

    /// Where the AGPRs start in a file that they share.
    pub fn accum_offset(&self) -> Option<u64> {
        Some(4 * (self.stated_field(&fields::ACCUM_OFFSET)?.0 + 1))
    }

    /// A value that would be another on another processor.
    pub fn if_processor_holds(&self, value: u64) -> Estimate {
        let doubted = Estimate::new(0, value, Estimate::UNBOUNDED, Doubts::PROCESSOR);
        if self.chosen.is_assumed() { doubted } else { value.into() }
    }

    fn stated_field(&self, field: &Field) -> Option<Stated> {
        self.words
            .holds(self.target(), field)
            .then(|| (self.field(field), text!("{}", field.link())))
    }

    fn stated_metadata(&self, key: &'static str) -> Option<Stated> {
        let node = self.metadata.as_ref()?.get(key)?;
        Some((
            node.number()?,
            text!("{} in the metadata{}", Operand::code(key), on_line(node.span())),
        ))
    }

    fn stated_header(&self, key: &'static str) -> Option<Stated> {
        Some((self.header.as_ref()?.get(key), text!("{} in the header", Operand::code(key))))
    }

    fn stated_directive(&self, name: &'static str, more: u64) -> Option<Stated> {
        let directive = self.block.as_ref()?.get(name)?;
        let line = directive.cite();
        let from = if more == 0 { line } else { text!("{}, and {} reserved", line, more) };
        Some((directive.value.best().saturating_add(more), from))
    }

    /// The first of `counts` that rounds up to what the words ask for, or else that.
    fn finest(
        counts: [Option<Stated>; 3],
        encoded: Option<u64>,
        granule: u64,
        field: &Field,
    ) -> Option<Stated> {
        let agrees = |count: u64| {
            encoded.is_none_or(|encoded| count.max(1).div_ceil(granule) == encoded / granule)
        };
        let whole_blocks = || Some((encoded?, text!("{}, in whole blocks", field.link())));
        counts.into_iter().flatten().find(|(count, _)| agrees(*count)).or_else(whole_blocks)
    }

    fn vector_registers(&self) -> Option<Stated> {
        let counts = [
            self.stated_metadata(".vgpr_count"),
            self.stated_directive(Block::NEXT_FREE_VGPR, 0),
            self.stated_header("workitem_vgpr_count"),
        ];
        let (granule, field) =
            (self.target().vgpr_encoding_granule(), &fields::GRANULATED_WORKITEM_VGPR_COUNT);
        Self::finest(counts, self.encoded_vgprs(), granule, field)
            .or_else(|| self.stated_field(&fields::NUM_GPRS))
    }

    fn scalar_registers(&self) -> Option<Stated> {
        let reserved = self.block.as_ref().map_or(0, |block| block.reserved_sgprs);
        let counts = [
            self.stated_metadata(".sgpr_count"),
            self.stated_directive(Block::NEXT_FREE_SGPR, reserved),
            self.stated_header("wavefront_sgpr_count"),
        ];
        let field = &fields::GRANULATED_WAVEFRONT_SGPR_COUNT;
        Self::finest(counts, self.encoded_sgprs(), Target::SGPR_ENCODING_GRANULE, field)
    }

    fn scaled(&self, field: &Field, bytes: u64) -> Option<Stated> {
        let (units, from) = self.stated_field(field)?;
        Some((units * bytes, text!("{}, in units of {}", from, Operand::count(bytes, "byte"))))
    }

    pub(super) fn add_resources(&self, kernel: &mut StatedKernel) {
        let target = self.target();
        let mut add = |kind, rule: Rule, stated: Option<Stated>| {
            let explained =
                stated.map(|(value, from)| reason!(rule, "From {}.", from).gives(value));
            kernel.resources.extend(explained.map(|explained| (kind, explained)));
        };
        let (vectors, scalars) = (self.vector_registers(), self.scalar_registers());
        let allocated = vectors.as_ref().map(|(vgprs, _)| Allocated {
            vgprs: self.if_processor_holds(*vgprs),
            sgprs: scalars.as_ref().map_or(0, |(sgprs, _)| *sgprs).into(),
            padded: false,
        });
        match (vectors, self.accum_offset()) {
            (Some((total, from)), Some(split)) if total > split => {
                let split_by =
                    text!("{}, which {} splits at {}", from, fields::ACCUM_OFFSET.link(), split);
                add(ResourceKind::Vgprs, VGPR_BLOCKS, Some((split, split_by.clone())));
                add(ResourceKind::Agprs, AGPR_OFFSET, Some((total - split, split_by)));
            }
            (vectors, split) => {
                add(ResourceKind::Vgprs, VGPR_BLOCKS, vectors);
                let none = split.map(|split| {
                    (0, text!("{}: no register lies past {}", fields::ACCUM_OFFSET.link(), split))
                });
                add(
                    ResourceKind::Agprs,
                    AGPR_OFFSET,
                    none.or_else(|| self.stated_metadata(".agpr_count")),
                );
            }
        }
        add(ResourceKind::Sgprs, SGPR_BLOCKS, scalars);
        let scratch = (self.stated_field(&fields::PRIVATE_SEGMENT_FIXED_SIZE))
            .or_else(|| self.stated_metadata(".scratch_memory_size"))
            .or_else(|| {
                self.scaled(
                    &fields::WAVESIZE,
                    target.scratch_granule() / u64::from(target.wave_size()),
                )
            });
        add(ResourceKind::Scratch, SCRATCH_SEGMENT, scratch);
        let lds = (self.stated_field(&fields::GROUP_SEGMENT_FIXED_SIZE))
            .or_else(|| self.stated_metadata(".lds_size"))
            .or_else(|| self.scaled(&fields::GRANULATED_LDS_SIZE, target.lds_granule()))
            .or_else(|| self.scaled(&fields::SIZE, 4));
        add(ResourceKind::Lds, LDS_SEGMENT, lds);
        kernel.allocated = allocated;
        self.add_launch_facts(kernel);
    }

    pub fn has_dynamic_stack(&self) -> bool {
        let listed =
            self.metadata.as_ref().and_then(|metadata| metadata.text(".uses_dynamic_stack"));
        self.field(&fields::USES_DYNAMIC_STACK) != 0
            || self.header.as_ref().is_some_and(|header| header.get("is_dynamic_callstack") != 0)
            || listed.is_some_and(|listed| listed == "true")
    }

    /// The larger of the sizes that the descriptor and the metadata give, if either gives one.
    pub fn kernarg_size(&self) -> Option<u64> {
        let described = Some(self.field(&fields::KERNARG_SIZE)).filter(|size| *size > 0);
        described.max(self.metadata_number(".kernarg_segment_size"))
    }

    fn add_launch_facts(&self, kernel: &mut StatedKernel) {
        kernel.spills = self.spills;
        kernel.dynamic_stack = self.has_dynamic_stack();
        if self.uses_lds {
            self.note_lds_use(kernel, text!("The code"));
        }
        let sized_at_launch =
            |kind: &str| matches!(kind, "hidden_dynamic_lds_size" | "dynamic_shared_pointer");
        if let Some(argument) = self.args().iter().find(|argument| sized_at_launch(&argument.kind))
        {
            kernel.unsized_lds =
                Some(text!("The argument {} stands for dynamic LDS.", argument.link()));
        }
        kernel.sizes_unstated = self.stage.is_compute();
        let Some(metadata) = &self.metadata else { return };
        let spills = [".sgpr_spill_count", ".vgpr_spill_count"].map(|key| metadata.number(key));
        kernel.spills = spills.into_iter().flatten().reduce(u64::saturating_add).or(self.spills);
        let size = |size: u64| size.clamp(1, Target::MAX_WORKGROUP_SIZE.into()) as u32;
        match (metadata.required_workgroup_size(), metadata.number(".max_flat_workgroup_size")) {
            (Some(required), _) => kernel.workgroup_sizes = size(required)..=size(required),
            (None, Some(most @ 1..)) => kernel.workgroup_sizes = 1..=size(most),
            (None, _) => return,
        }
        kernel.sizes_unstated = false;
    }

    /// Records that `user` reaches LDS, which the launch must size if the kernel has none.
    pub(crate) fn note_lds_use(&self, kernel: &mut StatedKernel, user: Text) {
        if self.has_known_inputs() && !kernel.resource(ResourceKind::Lds).possibly() {
            kernel.unsized_lds = Some(text!("{} uses LDS, and the kernel declares none.", user));
        }
    }
}
