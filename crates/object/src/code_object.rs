//! The kernels and shaders of one code object.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};

use wavestart_abi::declared::{self, Alignment, Config, Declared, Metadata, Node};
use wavestart_abi::diagnostic::LIMIT;
use wavestart_abi::fields::{self, Register, Words};
use wavestart_abi::kernel_code::KernelCode;
use wavestart_abi::report::Stage;
use wavestart_abi::target::{Chosen, Request};
use wavestart_abi::{Diagnostic, machine, reason, text};

use crate::elf::{Elf, Symbol};
use crate::{Outcome, YamlParser, damaged, limits, msgpack};

/// Each kind of note, as its owner and type.
pub type NoteKind = (&'static [u8], u32);
const YAML_METADATA: NoteKind = (b"AMD", 10);
const PAL_PAIRS: NoteKind = (b"AMD", 12);
const METADATA: NoteKind = (b"AMDGPU", 32);

pub struct CodeObject<'a> {
    pub elf: Elf<'a>,
    pub yaml: YamlParser,
    pub metadata_allowance: &'a Cell<usize>,
}

pub fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

impl<'a> CodeObject<'a> {
    /// At most `room` of them.
    pub fn kernels(
        &self,
        fallback: &Request,
        room: usize,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Outcome<Vec<Declared>> {
        let Some(chosen) = self.target(fallback, diagnostics)? else { return Ok(Vec::new()) };
        let mut seen = HashSet::new();
        let symbols: Vec<&Symbol<'a>> =
            self.elf.symbols.iter().filter(|symbol| seen.insert(symbol.name)).collect();
        let config = Config::split(&words(self.elf.section(b".AMDGPU.config").unwrap_or_default()));
        let too_many =
            || Err(reason!(LIMIT, "The file has more than {} kernels.", limits::KERNELS));
        if config.len()
            + symbols
                .iter()
                .filter(|symbol| symbol.has_header || symbol.name.ends_with(b".kd"))
                .count()
            > room
        {
            return too_many();
        }
        let mut kernels = match chosen.target.is_hsa() {
            true => self.hsa_kernels(&symbols, &chosen, diagnostics),
            false => configured(config, &symbols, &chosen),
        };
        let (mut listed, mut complete) = (Vec::new(), true);
        for document in self.documents() {
            match document {
                Ok(document)
                    if document
                        .get("amdpal.pipelines")
                        .is_some_and(|list| list.items().len() > room) =>
                {
                    return too_many();
                }
                Ok(document) => {
                    listed.extend(Metadata::list(&document));
                    kernels.extend(declared::pal_shaders(&document, &chosen));
                }
                Err(why) if why.rule == LIMIT => return Err(why),
                Err(why) => {
                    let why = why.then(text!(
                        "The kernels for {} are shown without it.",
                        chosen.target.id()
                    ));
                    diagnostics
                        .extend(std::mem::take(&mut complete).then(|| Diagnostic::error(why)));
                }
            }
            if kernels.len().max(listed.len()) > room {
                return too_many();
            }
        }
        if complete {
            declared::attach_metadata(&mut kernels, listed, diagnostics);
        }
        let pairs = words(self.notes(PAL_PAIRS).next().unwrap_or_default());
        kernels.extend(declared::pal_stages(pairs.as_chunks().0, &chosen));
        if kernels.len() > room { too_many() } else { Ok(kernels) }
    }

    pub fn notes(&self, (owner, kind): NoteKind) -> impl Iterator<Item = &'a [u8]> {
        self.elf
            .notes
            .iter()
            .filter(move |note| (note.owner, note.kind) == (owner, kind))
            .map(|note| note.content)
    }

    fn documents(&self) -> impl Iterator<Item = Outcome<Node>> {
        let yaml = |bytes: &[u8]| {
            // A value takes at least two bytes, and in LLVM's output twenty.
            msgpack::charge(bytes.len() / 4, self.metadata_allowance)?;
            let parsed = (self.yaml)(String::from_utf8_lossy(bytes).trim_end_matches('\0'));
            parsed.or_else(|_| damaged("its metadata is not valid YAML"))
        };
        self.notes(METADATA)
            .map(|bytes| msgpack::parse(bytes, self.metadata_allowance))
            .chain(self.notes(YAML_METADATA).map(yaml))
    }

    fn hsa_kernels(
        &self,
        symbols: &[&Symbol<'a>],
        chosen: &Chosen,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Vec<Declared> {
        let by_name: HashMap<&[u8], &Symbol<'a>> =
            symbols.iter().map(|symbol| (symbol.name, *symbol)).collect();
        let mut wanted: Vec<&Symbol<'a>> = symbols
            .iter()
            .copied()
            .filter(|symbol| symbol.has_header || symbol.name.ends_with(b".kd"))
            .collect();
        wanted.sort_by_key(|symbol| symbol.file_offset);
        // Code is searched once, however many symbols claim it.
        let mut searchable = symbols
            .iter()
            .filter(|symbol| symbol.is_function)
            .map(|symbol| symbol.bytes.len())
            .max()
            .unwrap_or(0)
            .saturating_mul(4)
            .max(16 << 20);
        let mut kernels = Vec::with_capacity(wanted.len());
        for symbol in wanted {
            let (kernel, code) = match symbol.has_header {
                true => (
                    headed(
                        Declared::new(symbol.name(), Stage::Kernel, chosen, Words::default()),
                        symbol,
                    ),
                    code_of(symbol).get(KernelCode::SIZE..),
                ),
                false => {
                    let function =
                        by_name.get(&symbol.name[..symbol.name.len() - ".kd".len()]).copied();
                    (self.described(symbol, function, chosen), function.map(code_of))
                }
            };
            let Some(mut kernel) = kernel else {
                let why =
                    damaged::<()>("a kernel's descriptor lies past the end of its section").err();
                diagnostics.extend(why.map(|why| Diagnostic::error(why).about(&symbol.name())));
                continue;
            };
            // Version 2 was loaded from the full symbol table.
            kernel.linkage.local = !symbol.exported && !symbol.has_header;
            if let Some(code) = code.filter(|code| {
                kernel.field(&fields::GROUP_SEGMENT_FIXED_SIZE) == 0 && code.len() <= searchable
            }) {
                searchable -= code.len();
                kernel.uses_lds = machine::uses_lds(kernel.target(), code);
            }
            kernels.push(kernel);
        }
        kernels
    }

    fn described(
        &self,
        descriptor: &Symbol<'a>,
        function: Option<&Symbol<'a>>,
        chosen: &Chosen,
    ) -> Option<Declared> {
        let words = Words::from_descriptor(descriptor.bytes.first_chunk()?);
        let distance = u64::from(words.word(Register::EntryOffsetHigh)?) << 32
            | u64::from(words.word(Register::EntryOffset)?);
        let mut kernel = Declared::new(
            descriptor.name().strip_suffix(".kd")?.into(),
            Stage::Kernel,
            chosen,
            words,
        );
        kernel.linkage.descriptor =
            Alignment::of(descriptor.value, descriptor.alignment, Alignment::DESCRIPTOR);
        kernel.linkage.entry = match function {
            _ if self.elf.linked && distance == 0 => Alignment::Undefined,
            _ if self.elf.linked => {
                Alignment::of(descriptor.value.wrapping_add(distance), u64::MAX, Alignment::ENTRY)
            }
            Some(function) => Alignment::of(function.value, function.alignment, Alignment::ENTRY),
            None => Alignment::Undefined,
        };
        Some(kernel)
    }
}

/// A function's bytes. Hand-written ones often have no size, and then run to the section's end.
fn code_of<'a>(function: &Symbol<'a>) -> &'a [u8] {
    let size = usize::try_from(function.size).ok().filter(|size| *size > 0);
    size.and_then(|size| function.bytes.get(..size)).unwrap_or(function.bytes)
}

fn headed(kernel: Declared, symbol: &Symbol<'_>) -> Option<Declared> {
    let header = KernelCode(*symbol.bytes.first_chunk()?);
    let entry = symbol.value.wrapping_add(header.get("kernel_code_entry_byte_offset"));
    let mut kernel = kernel.with_header(header);
    kernel.linkage.entry = Alignment::of(entry, symbol.alignment, Alignment::ENTRY);
    Some(kernel)
}

/// `.AMDGPU.config` has a record for each function, in the order of their code.
fn configured(records: Vec<Config>, symbols: &[&Symbol<'_>], chosen: &Chosen) -> Vec<Declared> {
    let mut functions: Vec<&Symbol<'_>> =
        symbols.iter().copied().filter(|symbol| symbol.is_function).collect();
    functions.sort_by_key(|function| (function.file_offset, function.size));
    if functions.len() > records.len() {
        // An alias is a second name for one function.
        functions.dedup_by_key(|function| (function.file_offset, function.size));
    }
    let matched = functions.len() == records.len();
    let declare = |(index, record): (usize, Config)| match functions.get(index).filter(|_| matched)
    {
        Some(function) if function.has_header => {
            headed(record.declare(&function.name(), chosen)?, function)
        }
        Some(function) => record.declare(&function.name(), chosen),
        None => record.declare(&format!("function {}", index + 1), chosen),
    };
    records.into_iter().enumerate().filter_map(declare).collect()
}
