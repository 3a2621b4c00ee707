//! The descriptor that the assembler makes of a block.

use wavestart_abi::declared::{Block, Declared, Directive};
use wavestart_abi::diagnostic::{LIMIT, SYNTAX};
use wavestart_abi::entry::{EntryRegisters, USER_SGPRS};
use wavestart_abi::estimate::round_up;
use wavestart_abi::fields::rules::{AGPR_OFFSET, ENTRY_OFFSET, SGPR_BLOCKS, VGPR_BLOCKS};
use wavestart_abi::fields::{self, Field, Register, TooWide, Words};
use wavestart_abi::report::Stage;
use wavestart_abi::target::{Chosen, Features, Target};
use wavestart_abi::{Diagnostic, Explained, Fix, Operand, Reason, Span, reason, text};

use super::WrittenBlock;
use crate::syntax::{Symbols, fail};

/// What the assembler gives a field that no directive sets.
fn default(field: &Field, target: &Target) -> u64 {
    let on = [
        &fields::ENABLE_DX10_CLAMP,
        &fields::ENABLE_IEEE_MODE,
        &fields::MEM_ORDERED,
        &fields::FWD_PROGRESS,
        &fields::ENABLE_SGPR_WORKGROUP_ID_X,
    ];
    match () {
        () if *field == fields::FLOAT_DENORM_MODE_16_64 => 3,
        () if *field == fields::WGP_MODE => target.in_wgp_mode().into(),
        () if *field == fields::TG_SPLIT => target.has(Features::TG_SPLIT).into(),
        () if *field == fields::ENABLE_WAVEFRONT_SIZE32 => target.is_wave32().into(),
        () => on.contains(&field).into(),
    }
}

struct Assembler<'a> {
    written: &'a WrittenBlock,
    kernel: Declared,
    block: Block,
    found: Vec<Diagnostic>,
}

fn too_wide(TooWide { field, value, max }: TooWide, span: Span) -> Diagnostic {
    let why = reason!(
        LIMIT,
        "This would make {} {}, and the field holds at most {}.",
        field.link(),
        value,
        max
    );
    Diagnostic::error(why).at(span)
}

impl Assembler<'_> {
    fn target(&self) -> Target {
        *self.kernel.target()
    }

    /// Reports what the assembler refuses on this processor, unless that is only assumed.
    fn refuse(&mut self, why: Reason, span: Span, fix: Option<Fix>) {
        if !self.kernel.chosen.is_assumed() {
            self.found.push(Diagnostic::error(why).at(span).with_fix(fix));
        }
    }

    fn set(&mut self, field: &'static Field, explained: Explained, span: Span) {
        let outcome = self.kernel.words.set(&self.target(), field, explained);
        self.found.extend(outcome.err().map(|wide| too_wide(wide, span)));
    }

    /// Their reasons are left until a report asks for them, as there are many.
    fn plain_fields(&mut self) {
        let target = self.target();
        for field in Field::all().filter(|field| !field.directives.is_empty()) {
            let directive = self.block.setting(field).cloned();
            let (value, span) = directive.as_ref().map_or_else(
                || (default(field, &target), self.block.opening),
                |directive| (directive.value.best(), directive.place.span),
            );
            let outcome = self.kernel.words.put(&target, field, value);
            self.found.extend(outcome.err().map(|wide| too_wide(wide, span)));
            let taken = field.directive(&target);
            if let Some(directive) = directive.filter(|directive| taken != Some(directive.name)) {
                let instead = taken
                    .map(|name| text!("It is {} there.", Operand::code(name)))
                    .unwrap_or_default();
                let why = reason!(
                    SYNTAX,
                    "The assembler does not take {} on {}. {}",
                    Operand::code(directive.name),
                    target.processor.name,
                    instead
                );
                self.refuse(why, span, None);
            }
        }
        let linked = reason!(ENTRY_OFFSET, "It is 0 until the linker fills it in.").gives(0);
        self.set(&fields::KERNEL_CODE_ENTRY_BYTE_OFFSET, linked, self.block.opening);
    }

    fn user_sgprs(&mut self) {
        let field = &fields::USER_SGPR_COUNT;
        if self.block.setting(field).is_none() {
            let entry = EntryRegisters::from_words(&self.target(), &self.kernel.words, &[]);
            let terms = entry
                .user_inputs()
                .map(|placed| text!("{} for the {}", placed.at.count, placed.name.clone()));
            let terms: Vec<_> = terms.collect();
            let sum = if terms.is_empty() { "there are none".into() } else { Operand::list(terms) };
            let why = reason!(
                USER_SGPRS,
                "No `.amdhsa_user_sgpr_count` is given, so the assembler adds up the enabled inputs: {}.",
                sum
            );
            let count: u64 = entry.user_inputs().map(|placed| u64::from(placed.at.count)).sum();
            self.set(field, why.gives(count), self.block.opening);
        }
    }

    fn required(&mut self, name: &'static str, suggested: Option<u64>) -> Option<Directive> {
        if !self.written.settings.iter().any(|(written, ..)| *written == name) {
            let why = reason!(
                SYNTAX,
                "The block needs {} on {}.",
                Operand::code(name),
                self.target().processor.name
            );
            self.refuse(
                why,
                self.block.opening,
                suggested.and_then(|value| self.block.set(name, value)),
            );
        }
        self.block.get(name).cloned()
    }

    /// Sets a field that counts `registers` in blocks, less one.
    fn set_blocks(
        &mut self,
        field: &'static Field,
        registers: u64,
        granule: u64,
        why: Reason,
        span: Span,
    ) {
        let blocks = wavestart_abi::registers::blocks(registers.into(), granule).best();
        self.set(field, why.gives(self.kernel.if_processor_holds(blocks)), span);
    }

    fn vgprs(&mut self) {
        let target = self.target();
        let Some(count) = self.required(Block::NEXT_FREE_VGPR, None) else { return };
        let (vgprs, span) = (count.value.best(), count.place.span);
        let why = reason!(VGPR_BLOCKS, "{} is {}.", count.cite(), vgprs);
        self.set_blocks(
            &fields::GRANULATED_WORKITEM_VGPR_COUNT,
            vgprs,
            target.vgpr_encoding_granule(),
            why,
            span,
        );
        if !target.has_unified_vgprs() {
            if let Some(span) =
                self.block.get(Block::ACCUM_OFFSET).map(|directive| directive.place.span)
            {
                self.refuse(
                    reason!(
                        SYNTAX,
                        "The assembler does not take `.amdhsa_accum_offset` on {}.",
                        target.processor.name
                    ),
                    span,
                    None,
                );
            }
            return;
        }
        let most = round_up(vgprs.max(1), 4).min(target.addressable_vgprs());
        let Some(split) = self.required(Block::ACCUM_OFFSET, Some(most)) else {
            let why = reason!(
                AGPR_OFFSET,
                "No `.amdhsa_accum_offset` is given, so it is shown with no room for AGPRs."
            );
            return self.set_blocks(&fields::ACCUM_OFFSET, most, 4, why, span);
        };
        let (offset, span) = (split.value.best(), split.place.span);
        let valid = round_up(offset, 4).clamp(4, most);
        if offset != valid {
            let why = reason!(
                AGPR_OFFSET,
                "`.amdhsa_accum_offset` is {}. With {} it must be a multiple of 4 from 4 to {}.",
                offset,
                Operand::count(vgprs, "register"),
                most
            );
            self.refuse(why, span, self.block.set(Block::ACCUM_OFFSET, valid));
        }
        self.set_blocks(
            &fields::ACCUM_OFFSET,
            valid,
            4,
            reason!(AGPR_OFFSET, "{} is {}.", split.cite(), offset),
            span,
        );
    }

    fn sgprs(&mut self) {
        let target = self.target();
        let reserves = |name, default| {
            self.block.get(name).map_or(default, |directive| directive.value.likely())
        };
        let (vcc, flat_scratch) =
            (reserves(Block::RESERVE_VCC, true), reserves(Block::RESERVE_FLAT_SCRATCH, true));
        let reserved = target.reserved_sgprs(
            vcc,
            flat_scratch,
            reserves(Block::RESERVE_XNACK, target.allows_xnack()),
        );
        self.block.reserved_sgprs = reserved;
        let Some(count) =
            self.required(Block::NEXT_FREE_SGPR, None).filter(|_| target.allocates_sgprs())
        else {
            return;
        };
        let (sgprs, span) = (count.value.best(), count.place.span);
        let mut total = sgprs.saturating_add(reserved);
        let mut why = reason!(
            SGPR_BLOCKS,
            "{} is {}, and {} more are reserved for VCC, the XNACK mask and flat scratch.",
            count.cite(),
            sgprs,
            reserved
        );
        let reserved_are_extra =
            target.since(wavestart_abi::target::Generation::Gfx8) && !target.has_sgpr_init_bug();
        let named = if reserved_are_extra { sgprs } else { total };
        if named > target.addressable_sgprs() {
            let why = reason!(
                LIMIT,
                "This asks for {} SGPRs, and {} has {}.",
                named,
                target.processor.name,
                target.addressable_sgprs()
            );
            self.refuse(why, span, None);
            total = total.min(target.addressable_sgprs() + reserved);
        }
        if target.has_sgpr_init_bug() {
            total = Target::INIT_BUG_SGPRS;
            why = why.then(text!(
                "But every kernel on {} must declare {}.",
                target.processor.name,
                total
            ));
        }
        self.set_blocks(
            &fields::GRANULATED_WAVEFRONT_SGPR_COUNT,
            total,
            Target::SGPR_ENCODING_GRANULE,
            why,
            span,
        );
    }
}

impl WrittenBlock {
    pub fn assemble(
        &self,
        chosen: &Chosen,
        symbols: &mut Symbols,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Declared {
        let mut block = Block { opening: self.opening, end: self.end, ..Block::default() };
        for &(name, expression, place) in &self.settings {
            let negative = || {
                fail(
                    reason!(LIMIT, "{} needs a number that is not negative.", Operand::code(name)),
                    place.span,
                )
            };
            match symbols
                .value(expression, place.span)
                .and_then(|value| value.estimate().map_or_else(negative, Ok))
            {
                Ok(value) => block.directives.push(Directive { name, value, place }),
                Err(fault) => diagnostics.push(*fault),
            }
        }
        let mut kernel = Declared::new(self.name.clone(), Stage::Kernel, chosen, Words::default());
        kernel.words = Words::new(Register::descriptor());
        let mut assembler = Assembler { written: self, kernel, block, found: Vec::new() };
        assembler.plain_fields();
        assembler.kernel.adopt_modes();
        assembler.user_sgprs();
        assembler.vgprs();
        assembler.sgprs();
        let Assembler { kernel, block, found, .. } = assembler;
        diagnostics.extend(found.into_iter().map(|found| found.about(&self.name)));
        Declared { span: Some(self.span), block: Some(block), ..kernel }
    }
}
