//! Walks a file's statements and gathers what they state.

mod data;
mod directives;

use rustc_hash::{FxHashMap, FxHashSet};
use wavestart_abi::check::code::{Action, Bytes};
use wavestart_abi::declared::{Node, Place};
use wavestart_abi::diagnostic::{LIMIT, SYNTAX};
use wavestart_abi::kernel_code::Key;
use wavestart_abi::target::Chosen;
use wavestart_abi::{Diagnostic, Operand, Span, Str, reason};

use crate::block::WrittenBlock;
use crate::code::{Effects, Mark, Section, TextReader, defined_by_comment};
use crate::syntax::{
    Cursor, Expander, Expression, Line, Parsed, Source, Statement, Symbols, Value, fail,
};
use crate::{Assembly, limits};

/// How many instructions after a label keep their text, in case they open a kernel.
const KEPT_AFTER_LABEL: usize = 300;

pub struct Label {
    pub name: Str,
    pub place: Place,
    pub mark: Mark,
    /// How many words of `.AMDGPU.config` come before it.
    pub config_end: usize,
}

/// An `.amd_kernel_code_t` block.
pub struct WrittenHeader {
    /// The label before it.
    pub label: Option<usize>,
    pub span: Span,
    pub settings: Vec<(&'static Key, Expression, Span)>,
}

/// What a file states, before its symbols are all known.
#[derive(Default)]
pub struct Gathered {
    pub sections: Vec<Section>,
    pub labels: Vec<Label>,
    pub functions: FxHashSet<Str>,
    pub exported: FxHashSet<Str>,
    /// Each function's `.size` directive, and the label that it measures up to.
    pub ends: FxHashMap<Str, (Span, Str)>,
    pub blocks: Vec<WrittenBlock>,
    pub headers: Vec<WrittenHeader>,
    pub documents: Vec<Node>,
    /// Whether a metadata block could not be read.
    pub lost_metadata: bool,
    pub config: Vec<(Expression, Span)>,
    /// The registers and values of PAL's oldest form of metadata.
    pub pal_pairs: Vec<(Expression, Span)>,
    pub generated: bool,
}

pub struct Reader<'a> {
    sources: &'a [Source<'a>],
    chosen: Chosen,
    expander: Expander<'a>,
    instructions: TextReader,
    gathered: Gathered,
    diagnostics: Vec<Diagnostic>,
    section_names: FxHashMap<Str, usize>,
    current: usize,
    previous: usize,
    pushed: Vec<usize>,
    /// Instructions, labels and words so far.
    items: usize,
    metadata_nodes: usize,
}

impl<'a> Reader<'a> {
    pub fn new(sources: &'a [Source<'a>], chosen: Chosen, diagnostics: Vec<Diagnostic>) -> Self {
        let version = chosen.target.processor.version();
        let mut symbols = Symbols::new(Some(chosen.target));
        let names = match chosen.target.is_hsa() {
            true => [
                ".amdgcn.gfx_generation_number",
                ".amdgcn.gfx_generation_minor",
                ".amdgcn.gfx_generation_stepping",
            ],
            false => [
                ".option.machine_version_major",
                ".option.machine_version_minor",
                ".option.machine_version_stepping",
            ],
        };
        names
            .into_iter()
            .zip(version)
            .for_each(|(name, value)| symbols.set(name, Expression::Number(value.into())));
        symbols.count_registers([0; 3]);
        let mut reader = Self {
            sources,
            chosen,
            expander: Expander::new(sources, symbols),
            instructions: TextReader::new(version[0]),
            gathered: Gathered::default(),
            diagnostics,
            section_names: FxHashMap::default(),
            current: 0,
            previous: 0,
            pushed: Vec::new(),
            items: 0,
            metadata_nodes: 0,
        };
        reader.switch_to(".text", true);
        reader
    }

    pub fn read(mut self, defsyms: &[String]) -> Assembly {
        defsyms.iter().for_each(|definition| self.define(definition));
        loop {
            let Bytes { least, most } = self.section().offset;
            self.expander.symbols.here =
                Value { low: least.into(), high: most.into(), section: Some(self.current as u32) };
            let outcome = match self.expander.next_statement() {
                Ok(Some(Statement::Label(name, place))) => self.label(name, place),
                Ok(Some(Statement::Other(line, start))) => {
                    let has_words = line.text.starts_with(".long");
                    self.statement(&line, start)
                        .and_then(|()| if has_words { self.more_words() } else { Ok(()) })
                }
                Ok(None) => break,
                Err(fault) => Err(fault),
            };
            self.report(outcome);
        }
        let Self { sources, chosen, mut expander, mut gathered, mut diagnostics, .. } = self;
        gathered.generated |= expander.symbols.is_defined("amdgpu.max_num_vgpr");
        // Half a file would give false alarms, such as of code that is missing.
        let kernels = match expander.cut_short {
            true => Vec::new(),
            false => {
                gathered.into_kernels(sources, &chosen, &mut expander.symbols, &mut diagnostics)
            }
        };
        Assembly { kernels, diagnostics, missing_includes: expander.missing }
    }

    fn define(&mut self, definition: &str) {
        let line = Line { text: definition.into(), ..Line::default() };
        let mut cursor = Cursor::new(&line);
        let symbols = &mut self.expander.symbols;
        let name = cursor.word().filter(|_| cursor.eat(b'='));
        match name.zip(symbols.number(&mut cursor).ok().filter(|_| cursor.is_done())) {
            Some((name, value)) => symbols.set(name, Expression::Number(value)),
            None => self.diagnostics.push(Diagnostic::error(reason!(
                SYNTAX,
                "The symbol definition {} is not `NAME=NUMBER`.",
                Operand::code(definition)
            ))),
        }
    }

    fn report(&mut self, outcome: Parsed) {
        let Err(mut fault) = outcome else { return };
        if let Some(call) = self.expander.call_site().filter(|call| Some(*call) != fault.span) {
            fault.message = fault
                .message
                .then(wavestart_abi::text!("This comes from the macro called on {}.", call));
        }
        let (span, past_limit) = (fault.span, fault.rule == LIMIT);
        self.diagnostics.push(*fault);
        if self.diagnostics.len() == limits::ERRORS {
            let why = reason!(LIMIT, "Reading stops here, after {} problems.", limits::ERRORS);
            self.diagnostics.push(Diagnostic::error(why).at(span));
        }
        if past_limit || self.diagnostics.len() > limits::ERRORS {
            self.expander.give_up();
        }
    }

    fn section(&mut self) -> &mut Section {
        &mut self.gathered.sections[self.current]
    }

    fn switch_to(&mut self, name: &str, executable: bool) {
        let sections = &mut self.gathered.sections;
        let index = *self.section_names.entry(name.into()).or_insert_with(|| {
            sections.push(Section::new(executable));
            sections.len() - 1
        });
        self.previous = std::mem::replace(&mut self.current, index);
    }

    fn count_item(&mut self, span: Span) -> Parsed {
        self.items += 1;
        if self.items > limits::INSTRUCTIONS {
            return fail(
                reason!(
                    LIMIT,
                    "The file has more than {} instructions, labels and lines of metadata.",
                    limits::INSTRUCTIONS
                ),
                span,
            );
        }
        Ok(())
    }

    fn label(&mut self, name: Str, place: Place) -> Parsed {
        self.count_item(place.span)?;
        if !self.expander.symbols.set_label(&name, self.gathered.labels.len() as u32) {
            return fail(
                reason!(SYNTAX, "{} is already defined.", Operand::code(name)),
                place.span,
            );
        }
        let (mark, config_end) =
            (self.gathered.sections[self.current].mark(self.current), self.gathered.config.len());
        self.gathered.labels.push(Label { name, place, mark, config_end });
        Ok(())
    }

    fn statement(&mut self, line: &Line<'_>, start: usize) -> Parsed {
        let mut cursor = Cursor::new(line);
        cursor.advance(start);
        self.gathered.generated |= line.comment.starts_with(" -- Begin function");
        let (span, first) = (cursor.rest_span(), self.section().code.instructions.len());
        let outcome = match cursor.peek() {
            0 if cursor.is_done() => self.remark(line),
            b'.' => self.directive(&mut cursor),
            // R600's instructions are another language, and no check needs them.
            _ if self.chosen.target.is_r600() => Ok(()),
            _ => self.instruction(&mut cursor, span),
        };
        let call = self.expander.call_site();
        let near_label = self
            .gathered
            .labels
            .last()
            .is_some_and(|label| first < label.mark.index + KEPT_AFTER_LABEL);
        let section = self.section();
        if section.code.instructions.len() > first {
            if section.code.calls.last().and_then(|(_, call)| *call) != call {
                section.code.calls.push((first as u32, call));
            }
            if line.rewritten && near_label {
                section.texts.insert(first, line.text[start..].into());
            }
        }
        outcome
    }

    fn remark(&mut self, line: &Line<'_>) -> Parsed {
        let Some(access) = defined_by_comment(line.comment) else { return Ok(()) };
        self.count_item(line.span)?;
        self.section().code.accesses.push(access);
        self.section().push(Effects::of(Action::Padding, Bytes::default()), line.span)
    }

    fn instruction(&mut self, cursor: &mut Cursor<'_>, span: Span) -> Parsed {
        self.count_item(span)?;
        let (section, symbols) =
            (&mut self.gathered.sections[self.current], &mut self.expander.symbols);
        section.end_words()?;
        let first = section.code.accesses.len();
        let effects = self.instructions.read(cursor, symbols, &mut section.code.accesses);
        let mut used = [0; 3];
        for access in &section.code.accesses[first..] {
            if let Some(count) = used.get_mut(access.registers.file as usize) {
                *count = i64::from(access.registers.end()).max(*count);
            }
        }
        symbols.count_registers(used);
        section.push(*effects.as_ref().unwrap_or(&Effects::UNKNOWN), span)?;
        effects.map(drop)
    }
}
