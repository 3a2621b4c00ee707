//! The parts of an ELF file that a code object's reader needs, whatever its class.

use object::elf::{self, FileHeader32, FileHeader64};
use object::read::elf::{
    Dyn, FileHeader, NoteIterator, ProgramHeader, SectionHeader, SectionTable, Sym,
};
use object::{LittleEndian as Little, ReadRef, SectionIndex};
use wavestart_abi::diagnostic::LIMIT;
use wavestart_abi::reason;

use crate::{Outcome, damaged, limits};

pub const MAGIC: &[u8] = b"\x7fELF";

pub struct Elf<'a> {
    pub os_abi: u8,
    pub abi_version: u8,
    pub flags: u32,
    pub linked: bool,
    sections: Vec<(&'a [u8], &'a [u8])>,
    /// The defined functions and objects. In a linked file the exported ones come first.
    pub symbols: Vec<Symbol<'a>>,
    pub notes: Vec<Note<'a>>,
}

pub struct Symbol<'a> {
    pub name: &'a [u8],
    pub is_function: bool,
    /// Whether it is marked as starting with an `amd_kernel_code_t`.
    pub has_header: bool,
    pub exported: bool,
    /// Its address, or its offset in its section before linking.
    pub value: u64,
    /// What the start of its section is sure to be aligned to.
    pub alignment: u64,
    /// Where it is in the file, which orders functions as the compiler wrote them.
    pub file_offset: u64,
    pub size: u64,
    /// From it to the end of its section.
    pub bytes: &'a [u8],
}

pub struct Note<'a> {
    pub owner: &'a [u8],
    pub kind: u32,
    pub content: &'a [u8],
}

/// The symbol type of a kernel in code object v2.
const STT_AMDGPU_HSA_KERNEL: elf::SymbolType = elf::SymbolType(10);

pub fn is_amdgpu(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC) && bytes.get(18..20) == Some(&[224, 0])
}

/// The length of an object inside another file. Tools put its section table last.
pub fn length(bytes: &[u8]) -> usize {
    let end = FileHeader64::<Little>::parse(bytes)
        .ok()
        .filter(|header| header.e_shnum(Little) > 0)
        .and_then(|header| {
            let table = u64::from(header.e_shnum(Little)) * u64::from(header.e_shentsize(Little));
            usize::try_from(header.e_shoff(Little).checked_add(table)?).ok()
        });
    end.unwrap_or(bytes.len())
}

fn need<T, E>(result: Result<T, E>, what: &'static str) -> Outcome<T> {
    result.or_else(|_| damaged(what))
}

impl<'a> Elf<'a> {
    /// A host file's symbols and notes are left out.
    pub fn parse(bytes: &'a [u8]) -> Outcome<Self> {
        match bytes.get(4) {
            Some(1) => Self::parse_as::<FileHeader32<Little>>(bytes),
            _ => Self::parse_as::<FileHeader64<Little>>(bytes),
        }
    }

    pub fn section(&self, name: &[u8]) -> Option<&'a [u8]> {
        self.sections.iter().find(|(own, _)| *own == name).map(|(_, bytes)| *bytes)
    }

    fn parse_as<H: FileHeader<Endian = Little>>(bytes: &'a [u8]) -> Outcome<Self> {
        let header = need(H::parse(bytes), "its ELF header cannot be read")?;
        let table = need(header.sections(Little, bytes), "its section table cannot be read")?;
        let named = |section: &'a H::SectionHeader| {
            Some((table.section_name(Little, section).ok()?, section.data(Little, bytes).ok()?))
        };
        let mut file = Self {
            os_abi: header.e_ident().os_abi.0,
            abi_version: header.e_ident().abi_version,
            flags: header.e_flags(Little).0,
            linked: header.e_type(Little) != elf::ET_REL,
            sections: table.iter().take(u16::MAX.into()).filter_map(named).collect(),
            symbols: Vec::new(),
            notes: Vec::new(),
        };
        if is_amdgpu(bytes) && table.is_empty() {
            file.read_segments(header, bytes)?;
        } else if is_amdgpu(bytes) {
            file.read_sections(&table, bytes)?;
        }
        Ok(file)
    }

    fn read_sections<H: FileHeader<Endian = Little>>(
        &mut self,
        table: &SectionTable<'a, H>,
        bytes: &'a [u8],
    ) -> Outcome {
        let mut unclaimed = bytes.len() as u64;
        for section in table.iter().filter(|section| section.sh_type(Little) == elf::SHT_NOTE) {
            unclaimed = need(
                unclaimed.checked_sub(section.sh_size(Little).into()).ok_or(()),
                "its notes lie past the end",
            )?;
            self.add_notes(need(section.notes(Little, bytes), "its notes lie past the end")?)?;
        }
        let mut name_bytes = 4 * bytes.len();
        for kind in [elf::SHT_DYNSYM, elf::SHT_SYMTAB] {
            let symbols =
                need(table.symbols(Little, bytes, kind), "its symbol table cannot be read")?;
            for symbol in symbols.iter().filter(|symbol| is_wanted(*symbol)) {
                let Ok(section) = table.section(SectionIndex(symbol.st_shndx(Little).0.into()))
                else {
                    continue;
                };
                let start = if self.linked { section.sh_addr(Little).into() } else { 0 };
                let offset = symbol.st_value(Little).into().wrapping_sub(start);
                let content = section
                    .data(Little, bytes)
                    .ok()
                    .and_then(|data| data.get(usize::try_from(offset).ok()?..));
                let name = need(
                    symbol.name(Little, symbols.strings()),
                    "a symbol's name lies past the end",
                )?;
                self.symbols.push(Symbol {
                    exported: if self.linked {
                        kind == elf::SHT_DYNSYM
                    } else {
                        !symbol.is_local()
                    },
                    alignment: if self.linked {
                        u64::MAX
                    } else {
                        section.sh_addralign(Little).into()
                    },
                    file_offset: offset.wrapping_add(section.sh_offset(Little).into()),
                    ..Symbol::new(
                        symbol,
                        charged(name, &mut name_bytes)?,
                        content.unwrap_or_default(),
                    )
                });
            }
        }
        Ok(())
    }

    /// Reads a file whose section table was stripped, as the loader does.
    fn read_segments<H: FileHeader<Endian = Little>>(
        &mut self,
        header: &H,
        bytes: &'a [u8],
    ) -> Outcome {
        const SEGMENTS: usize = 64;
        let segments =
            need(header.program_headers(Little, bytes), "its program headers cannot be read")?;
        let segments = &segments[..segments.len().min(SEGMENTS)];
        let mut dynamic: &[H::Dyn] = &[];
        for segment in segments {
            self.add_notes(need(segment.notes(Little, bytes), "its notes lie past the end")?)?;
            dynamic = need(segment.dynamic(Little, bytes), "its dynamic table lies past the end")?
                .unwrap_or(dynamic);
        }
        let loaded = |address: u64| {
            segments.iter().filter(|segment| segment.p_type(Little) == elf::PT_LOAD).find_map(
                |segment| {
                    let offset =
                        usize::try_from(address.checked_sub(segment.p_vaddr(Little).into())?)
                            .ok()?;
                    segment.data(Little, bytes).ok()?.get(offset..).filter(|rest| !rest.is_empty())
                },
            )
        };
        let table =
            |tag| loaded(dynamic.iter().find(|entry| entry.tag(Little) == tag)?.val(Little));
        // The hash table's second word is the number of symbols.
        let count = table(elf::DT_HASH)
            .and_then(|hash| Some(u32::from_le_bytes(*hash.get(4..)?.first_chunk()?)));
        let symbols = table(elf::DT_SYMTAB)
            .zip(count)
            .and_then(|(symbols, count)| symbols.read_slice_at::<H::Sym>(0, count as usize).ok());
        let (Some(symbols), Some(names)) = (symbols, table(elf::DT_STRTAB)) else {
            return damaged("it has neither a section table nor dynamic symbols");
        };
        let mut name_bytes = 4 * bytes.len();
        for symbol in symbols.iter().filter(|symbol| is_wanted(*symbol)) {
            let name =
                names.read_bytes_at_until(symbol.st_name(Little).into()..names.len() as u64, 0);
            let name = charged(need(name, "a symbol's name lies past the end")?, &mut name_bytes)?;
            self.symbols.push(Symbol::new(
                symbol,
                name,
                loaded(symbol.st_value(Little).into()).unwrap_or_default(),
            ));
        }
        Ok(())
    }

    fn add_notes<H: FileHeader<Endian = Little>>(
        &mut self,
        notes: Option<NoteIterator<'a, H>>,
    ) -> Outcome {
        for note in notes.into_iter().flatten() {
            let note = need(note, "a note runs past its section")?;
            if note.name().starts_with(b"AMD") {
                self.notes.push(Note {
                    owner: note.name(),
                    kind: note.n_type(Little).0,
                    content: note.desc(),
                });
            }
        }
        Ok(())
    }
}

/// Names can share their bytes, so a small file could otherwise stand for gigabytes of them.
fn charged<'a>(name: &'a [u8], allowance: &mut usize) -> Outcome<&'a [u8]> {
    if name.len() > limits::NAME {
        return Err(reason!(LIMIT, "A symbol's name is longer than {} bytes.", limits::NAME));
    }
    *allowance = need(
        allowance.checked_sub(name.len()).ok_or(()),
        "its symbols' names overlap or do not end",
    )?;
    Ok(name)
}

fn is_wanted<S: Sym<Endian = Little>>(symbol: &S) -> bool {
    let kinds = [elf::STT_NOTYPE, elf::STT_OBJECT, elf::STT_FUNC, STT_AMDGPU_HSA_KERNEL];
    !symbol.is_undefined(Little) && kinds.contains(&symbol.st_type())
}

impl<'a> Symbol<'a> {
    fn new<S: Sym<Endian = Little>>(symbol: &S, name: &'a [u8], bytes: &'a [u8]) -> Self {
        let (has_header, value) =
            (symbol.st_type() == STT_AMDGPU_HSA_KERNEL, symbol.st_value(Little).into());
        Self {
            name,
            is_function: has_header || symbol.st_type() == elf::STT_FUNC,
            has_header,
            exported: true,
            value,
            alignment: u64::MAX,
            file_offset: value,
            size: symbol.st_size(Little).into(),
            bytes,
        }
    }

    pub fn name(&self) -> wavestart_abi::Str {
        String::from_utf8_lossy(self.name).as_ref().into()
    }
}
