//! An entry point as an assembly file or a binary declares it, whatever the format.
//!
//! It is kept small, since a library can hold very many. [`Declared::state`] checks one and turns
//! it into the [`StatedKernel`] that reports are made from.

mod block;
mod metadata;
mod node;
mod raw;
mod registers;
mod resources;

use std::collections::HashMap;

pub use block::{Block, Directive};
pub(crate) use metadata::RULES;
pub use metadata::{Listed, Metadata, STATED_METADATA, on_line};
pub use node::{Content, MAX_DEPTH, MAX_NODES, Node, Place, parse_number, too_much_metadata};
pub use raw::RawWords;
pub use registers::{Config, pal_shaders, pal_stages, stage_of};

use crate::check::code::Body;
use crate::diagnostic::UNSUPPORTED;
use crate::fields::{self, Field, Words};
use crate::kernel_code::KernelCode;
use crate::prologue::{self, Prologue};
use crate::report::{PrologueOrigin, Stage};
use crate::stated::StatedKernel;
use crate::target::{Chosen, Features, Processor, Request, Said, Target, TargetId};
use crate::{Diagnostic, Fix, Span, Str, check, reason};

#[derive(Clone, Debug, PartialEq)]
pub struct Declared {
    pub name: Str,
    pub stage: Stage,
    pub span: Option<Span>,
    pub chosen: Chosen,
    pub words: Words,
    pub block: Option<Block>,
    pub header: Option<Box<KernelCode>>,
    pub metadata: Option<Metadata>,
    pub spills: Option<u64>,
    pub linkage: Linkage,
    pub body: Option<Body>,
    /// For a binary, whether its code reads or writes LDS.
    pub uses_lds: bool,
    /// Whether its file has code for other targets too, so that a finding must say which it is about.
    pub one_of_several_builds: bool,
}

/// How the descriptor and the code lie in the file.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Linkage {
    pub entry: Alignment,
    pub descriptor: Alignment,
    /// The entry point's label.
    pub label: Option<Place>,
    /// Whether the descriptor's symbol cannot be seen from outside.
    pub local: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Alignment {
    /// It is aligned, or nothing is known.
    #[default]
    Fine,
    /// It is this many bytes past a boundary.
    Off(u64),
    /// It is left to chance.
    Unassured,
    /// There is nothing at the symbol.
    Undefined,
}

impl Alignment {
    pub const ENTRY: u64 = 256;
    pub const DESCRIPTOR: u64 = 64;

    /// Of something `offset` bytes after a point that is aligned to `given`.
    pub fn of(offset: u64, given: u64, needed: u64) -> Self {
        match offset % needed {
            _ if given < needed => Self::Unassured,
            0 => Self::Fine,
            past => Self::Off(past),
        }
    }
}

impl Declared {
    /// The modes that the words state replace those of the target.
    pub fn new(name: Str, stage: Stage, chosen: &Chosen, words: Words) -> Self {
        let mut kernel = Self {
            name,
            stage,
            span: None,
            chosen: chosen.clone(),
            words,
            block: None,
            header: None,
            metadata: None,
            spills: None,
            linkage: Linkage::default(),
            body: None,
            uses_lds: false,
            one_of_several_builds: false,
        };
        kernel.adopt_modes();
        kernel
    }

    pub fn adopt_modes(&mut self) {
        if let Some(wave32) = self.flag(&fields::ENABLE_WAVEFRONT_SIZE32) {
            self.set_wave32(wave32);
        }
        let cu_mode = self.flag(&fields::WGP_MODE).map(|wgp_mode| !wgp_mode);
        for (feature, on) in
            [(Features::CU_MODE, cu_mode), (Features::TG_SPLIT, self.flag(&fields::TG_SPLIT))]
        {
            if let Some(on) =
                on.filter(|on| *on != self.target().has(feature) && !self.target().has_clusters())
            {
                self.chosen.target.set(feature, on);
            }
        }
    }

    fn flag(&self, field: &Field) -> Option<bool> {
        self.words.holds(self.target(), field).then(|| self.field(field) != 0)
    }

    pub fn set_wave32(&mut self, wave32: bool) {
        if self.target().has_both_wave_sizes() && wave32 != self.target().is_wave32() {
            self.chosen.target.set(if wave32 { Features::WAVE32 } else { Features::WAVE64 }, true);
        }
    }

    /// Makes it a kernel with this `amd_kernel_code_t`.
    pub fn with_header(mut self, header: KernelCode) -> Self {
        header.words().for_each(|(register, word)| self.words.set_word(register, word));
        self.adopt_modes();
        Self { stage: Stage::Kernel, header: Some(Box::new(header)), ..self }
    }

    pub fn target(&self) -> &Target {
        &self.chosen.target
    }

    pub fn field(&self, field: &Field) -> u64 {
        self.words.get(self.target(), field).best()
    }

    /// Whether its words say what each register holds at entry, as a shader's do not.
    pub fn has_known_inputs(&self) -> bool {
        self.words.word(fields::Register::CodeProperties).is_some()
    }

    pub fn args(&self) -> &[Listed] {
        self.metadata.as_ref().map_or(&[], |metadata| &metadata.args)
    }

    pub fn metadata_number(&self, key: &str) -> Option<u64> {
        self.metadata.as_ref()?.number(key)
    }

    /// Where the file sets a field, or else where it declares the kernel.
    pub fn span_of(&self, field: &Field) -> Option<Span> {
        let Some(block) = &self.block else { return self.span };
        Some(block.setting(field).map_or(block.opening, |directive| directive.place.span))
    }

    /// The edit that gives a field this value.
    pub fn set(&self, field: &Field, value: u64) -> Option<Fix> {
        self.block.as_ref()?.set(field.directive(self.target())?, value)
    }

    /// As much of the kernel as a summary needs. What is wrong with it is added to `diagnostics`.
    pub fn outline(&self, diagnostics: &mut Vec<Diagnostic>) -> StatedKernel {
        self.checked(check::CITED_FIELDS.into_iter(), diagnostics)
    }

    /// The kernel with a reason for everything.
    pub fn state(&self, diagnostics: &mut Vec<Diagnostic>) -> StatedKernel {
        let mut kernel = self.checked(Field::all(), diagnostics);
        kernel.metadata.extend(self.header.iter().flat_map(|header| header.entries()));
        kernel.metadata.extend(self.metadata.iter().flat_map(Metadata::report));
        if let Some(body) = &self.body {
            kernel.prologue = check::opening(self, &kernel.entry_registers(), body);
            kernel.prologue_origin = PrologueOrigin::Stated;
        } else if self.words.holds(self.target(), &fields::ENABLE_PRIVATE_SEGMENT) {
            let Prologue { lines, absent, .. } = prologue::derived(&kernel);
            (kernel.prologue, kernel.absent_steps) = (lines, absent);
            kernel.prologue_origin = PrologueOrigin::Derived;
        }
        kernel
    }

    fn checked(
        &self,
        explained: impl Iterator<Item = &'static Field>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> StatedKernel {
        let mut kernel = StatedKernel::new(
            self.name.clone(),
            self.stage,
            self.chosen.clone(),
            self.words.clone(),
        );
        if let Some(block) = &self.block {
            block.explain(self.target(), &mut kernel.words, explained);
        }
        kernel.span = self.span;
        kernel.args = self.args().iter().map(Listed::report).collect();
        self.add_resources(&mut kernel);
        check::declared(self, &mut kernel, diagnostics);
        kernel
    }
}

/// Processors that LLVM has dropped, with their ELF numbers. They share gfx942's ABI.
const RETIRED: [(&str, u8); 2] = [("gfx940", 0x40), ("gfx941", 0x4b)];

/// The name of the processor with this number in an ELF header.
pub fn processor_name(elf_machine: u8) -> Option<&'static str> {
    let retired =
        || RETIRED.iter().find(|(_, number)| *number == elf_machine).map(|(name, _)| *name);
    Processor::from_elf_machine(elf_machine).map(|processor| processor.name).or_else(retired)
}

/// What a file asks for with a target id such as `amdgcn-amd-amdhsa--gfx90a:xnack-`.
pub fn request(id: &str, span: Option<Span>, diagnostics: &mut Vec<Diagnostic>) -> Request {
    let parts = TargetId::parse(id);
    let mut processor = Str::from(id);
    if let Some((retired, _)) =
        RETIRED.iter().find(|(name, _)| name.eq_ignore_ascii_case(parts.processor))
    {
        let why = reason!(
            UNSUPPORTED,
            "LLVM 22 no longer has {}. It is read as gfx942, which has the same ABI.",
            *retired
        );
        diagnostics.push(Diagnostic::note(why).at(span));
        processor = id.replacen(parts.processor, "gfx942", 1).into();
    }
    Request {
        triple: parts.triple.and_then(|triple| Said::at(triple, span)),
        processor: Said::at(processor, span).filter(|_| !parts.processor.is_empty()),
        ..Request::default()
    }
}

/// Gives each kernel the metadata that names it, and reports names that do not join up.
pub fn attach_metadata(
    kernels: &mut [Declared],
    listed: Vec<Metadata>,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let by_name: HashMap<Str, usize> =
        kernels.iter().map(|kernel| kernel.name.clone()).zip(0..).collect();
    let any_listed = !listed.is_empty();
    for metadata in listed {
        let (name, symbol) = (metadata.text(".name"), metadata.text(".symbol"));
        let by_symbol = symbol.as_ref().and_then(|symbol| by_name.get(symbol.strip_suffix(".kd")?));
        let meant =
            by_symbol.or_else(|| by_name.get(name.as_ref()?)).map(|index| &mut kernels[*index]);
        // Version 2 finds a kernel by its name alone.
        if by_symbol.is_none() && !(meant.is_some() && metadata.version == Some(2)) {
            diagnostics.push(check::missing_descriptor(
                &metadata,
                meant.as_ref().map(|kernel| &kernel.name),
            ));
        }
        if let Some(kernel) = meant {
            kernel.metadata = Some(metadata);
        }
    }
    let unlisted =
        kernels.iter().filter(|kernel| kernel.metadata.is_none() && kernel.target().is_hsa());
    diagnostics.extend(unlisted.map(|kernel| check::missing_metadata(kernel, any_listed)));
}
