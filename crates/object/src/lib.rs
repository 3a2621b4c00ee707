//! Reads AMDGPU code objects, alone or inside offload bundles and host binaries.

mod bundle;
mod code_object;
mod elf;
pub mod limits;
mod msgpack;
mod target;

use std::cell::Cell;

use wavestart_abi::declared::{Declared, Node};
use wavestart_abi::diagnostic::{DAMAGED, LIMIT, UNSUPPORTED};
use wavestart_abi::target::Request;
use wavestart_abi::{Diagnostic, Operand, Reason, Severity, Text, reason, text};

use crate::bundle::{COMPRESSED_MAGIC, MAGIC};
use crate::elf::Elf;

/// Code object v2 keeps its metadata as YAML, which the caller must know how to parse.
pub type YamlParser = fn(&str) -> Result<Node, Box<Diagnostic>>;

#[derive(Debug, Default)]
pub struct Binary {
    pub kernels: Vec<Declared>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Reads every code object in `bytes`. A damaged one gets an error and does not hide the others.
/// `fallback` is the target of an object whose header names a processor that is not known.
pub fn read(bytes: &[u8], fallback: &Request, yaml: YamlParser) -> Binary {
    let mut reader = Reader {
        fallback,
        yaml,
        found: Binary::default(),
        objects: 0,
        inflatable: limits::INFLATED_FILE,
        metadata_allowance: Cell::new(limits::METADATA_VALUES),
        stopped: false,
    };
    let outcome = reader.file(bytes);
    reader.report(outcome, &Text::default());
    if reader.objects == 0 && reader.found.diagnostics.is_empty() {
        let why = reason!(
            UNSUPPORTED,
            "This binary holds no AMD GPU code: no `.hip_fatbin` section, offload bundle or code object was found in it."
        );
        reader.found.diagnostics.push(Diagnostic::error(why));
    }
    reader.found
}

type Outcome<T = ()> = Result<T, Reason>;

fn damaged<T>(what: impl Into<Operand>) -> Outcome<T> {
    Err(reason!(DAMAGED, "The file is damaged or cut short: {}.", what.into()))
}

/// Whether `bytes` start as an object, an archive, a bundle or bitcode does.
pub fn is_binary(bytes: &[u8]) -> bool {
    // An archive, a Windows library from either of its linkers, and LLVM's offload package.
    const HOSTS: [&[u8]; 4] = [b"!<arch>\n", b"MZ\x90\0", b"MZx\0", b"\x10\xff\x10\xad"];
    let mut magics = [elf::MAGIC, MAGIC, COMPRESSED_MAGIC].into_iter().chain(HOSTS);
    is_bitcode(bytes) || magics.any(|magic| bytes.starts_with(magic))
}

fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(b"BC\xc0\xde") || bytes.starts_with(b"\xde\xc0\x17\x0b")
}

fn bitcode() -> Reason {
    reason!(UNSUPPORTED, "This is LLVM bitcode. Turn it into text with `llvm-dis`, and open that.")
}

struct Reader<'a> {
    fallback: &'a Request,
    yaml: YamlParser,
    found: Binary,
    /// The code objects met so far, sound or not.
    objects: usize,
    /// The bytes that compressed bundles may still inflate to.
    inflatable: u64,
    metadata_allowance: Cell<usize>,
    stopped: bool,
}

impl Reader<'_> {
    fn file(&mut self, bytes: &[u8]) -> Outcome {
        if is_bitcode(bytes) {
            return Err(bitcode());
        } else if elf::is_amdgpu(bytes) {
            return self.code_object(bytes);
        }
        let host = bytes.starts_with(elf::MAGIC).then(|| Elf::parse(bytes));
        match host.as_ref().and_then(|host| host.as_ref().ok()?.section(b".hip_fatbin")) {
            Some(section) => self.search(section, true),
            None => {
                self.search(bytes, bytes.starts_with(MAGIC) || bytes.starts_with(COMPRESSED_MAGIC))
            }
        }
        match host {
            Some(Err(why)) if self.objects == 0 => Err(why),
            _ => Ok(()),
        }
    }

    /// Reads each bundle and code object in `bytes`, wherever it starts. That also finds them in
    /// archives and in sections of other names. Unless `bundles_expected`, what merely starts like a
    /// bundle is passed over in silence.
    fn search(&mut self, bytes: &[u8], bundles_expected: bool) {
        let finders = [MAGIC, COMPRESSED_MAGIC, elf::MAGIC].map(memchr::memmem::Finder::new);
        let find = |kind: usize, from: usize| Some(from + finders[kind].find(bytes.get(from..)?)?);
        // Where each magic number next occurs. It is looked for again only once that is passed.
        let mut next = [0, 1, 2].map(|kind| find(kind, 0));
        while let Some(at) = next.into_iter().flatten().min().filter(|_| !self.stopped) {
            let rest = &bytes[at..];
            let place = if at == 0 { Text::default() } else { text!(" at byte {}", at) };
            let length = if elf::is_amdgpu(rest) {
                let object = &rest[..elf::length(rest).min(rest.len())];
                let outcome = self.code_object(object);
                self.report(outcome, &text!("That is in the code object{}.", place));
                object.len()
            } else if rest.starts_with(elf::MAGIC) {
                0
            } else {
                let outcome = self.bundle(rest, &place);
                let told = outcome.clone().map(drop).or_else(|why| {
                    if bundles_expected || why.rule == LIMIT { Err(why) } else { Ok(()) }
                });
                self.report(
                    told,
                    &if at == 0 { place } else { text!("That is in the bundle{}.", place) },
                );
                outcome.unwrap_or(0)
            };
            let end = at + length.max(1);
            for (kind, position) in next.iter_mut().enumerate() {
                *position = position.and_then(|position| {
                    if position < end { find(kind, end) } else { Some(position) }
                });
            }
        }
    }

    /// Reads the bundle that `bytes` start with, and gives its length.
    fn bundle(&mut self, bytes: &[u8], place: &Text) -> Outcome<usize> {
        if bytes.starts_with(MAGIC) {
            return self.entries(bytes, place);
        }
        let (inflated, length) = bundle::inflate(bytes, &mut self.inflatable)?;
        self.entries(&inflated, place).map(|_| length)
    }

    fn entries(&mut self, bytes: &[u8], place: &Text) -> Outcome<usize> {
        let (entries, length) = bundle::entries(bytes)?;
        for entry in entries.into_iter().filter(|entry| !entry.id.starts_with(b"host")) {
            let id = Operand::code(String::from_utf8_lossy(&entry.id[..entry.id.len().min(200)]));
            let place = text!("That is the entry {} of the bundle{}.", id, place.clone());
            match entry.content {
                _ if self.stopped => break,
                Ok([]) => {}
                Ok(object)
                    if object.starts_with(elf::MAGIC)
                        || entry.is_for_amdgpu() && !is_bitcode(object) =>
                {
                    let outcome = self.code_object(object);
                    self.report(outcome, &place);
                }
                Ok(other) => {
                    let why = if is_bitcode(other) {
                        bitcode()
                    } else {
                        reason!(UNSUPPORTED, "This is not AMD GPU machine code.")
                    };
                    self.add(Severity::Warning, why.then(place));
                }
                Err(why) => self.report(Err(why), &place),
            }
        }
        Ok(length)
    }

    fn code_object(&mut self, bytes: &[u8]) -> Outcome {
        self.objects += 1;
        if !elf::is_amdgpu(bytes) {
            return damaged("it does not start with an AMDGPU ELF header");
        }
        let room = limits::KERNELS - self.found.kernels.len();
        let object = code_object::CodeObject {
            elf: Elf::parse(bytes)?,
            yaml: self.yaml,
            metadata_allowance: &self.metadata_allowance,
        };
        let kernels = object
            .kernels(self.fallback, room, &mut self.found.diagnostics)
            .inspect_err(|why| self.stopped |= why.rule == LIMIT)?;
        self.found.kernels.extend(kernels);
        Ok(())
    }

    fn report(&mut self, outcome: Outcome, place: &Text) {
        if let Err(why) = outcome {
            self.add(Severity::Error, why.then(place.clone()));
        }
    }

    fn add(&mut self, severity: Severity, why: Reason) {
        self.found.diagnostics.push(Diagnostic::new(severity, why));
        if self.found.diagnostics.len() > limits::PROBLEMS
            && !std::mem::replace(&mut self.stopped, true)
        {
            self.found.diagnostics.push(Diagnostic::error(reason!(
                LIMIT,
                "Reading stops after {} problems.",
                limits::PROBLEMS
            )));
        }
    }
}

/// Reads one MessagePack document, such as a front end embeds in IR for PAL.
pub fn unpack(bytes: &[u8]) -> Outcome<Node> {
    msgpack::parse(bytes, &Cell::new(limits::METADATA_VALUES))
}
