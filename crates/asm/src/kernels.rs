//! Joins descriptors, headers, register values, metadata and code into kernels.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use wavestart_abi::check::CHECKS_SKIPPED;
use wavestart_abi::check::code::{Body, Callee, Code};
use wavestart_abi::declared::{self, Alignment, Config, Declared, Metadata};
use wavestart_abi::diagnostic::{LIMIT, SYNTAX};
use wavestart_abi::fields::Words;
use wavestart_abi::kernel_code::KernelCode;
use wavestart_abi::report::Stage;
use wavestart_abi::target::Chosen;
use wavestart_abi::{Diagnostic, Operand, Reason, Span, Str, reason};

use crate::limits;
use crate::reader::{Gathered, Label, WrittenHeader};
use crate::syntax::{Expression, Source, Symbols};

pub fn too_many() -> Reason {
    reason!(LIMIT, "The file has more than {} kernels.", limits::KERNELS)
}

/// Works out values now that every symbol is set.
struct Evaluator<'a> {
    symbols: &'a mut Symbols,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl Evaluator<'_> {
    /// 0, with an error, where there is no value.
    fn number(&mut self, expression: Expression, span: Span) -> i64 {
        if self.diagnostics.len() > limits::ERRORS {
            return self.symbols.try_value(expression).and_then(|value| value.known()).unwrap_or(0);
        }
        self.symbols.known(expression, span).unwrap_or_else(|fault| {
            self.diagnostics.push(*fault);
            0
        })
    }

    fn words(&mut self, values: &[(Expression, Span)]) -> Vec<u32> {
        values.iter().map(|(expression, span)| self.fitted(*expression, *span, 32) as u32).collect()
    }

    /// A value for a field of this width, which may be written as a negative number.
    fn fitted(&mut self, expression: Expression, span: Span, width: u32) -> u64 {
        let value = self.number(expression, span);
        if width < 64 && !(-(1 << (width - 1))..1 << width).contains(&value) {
            let why = reason!(
                LIMIT,
                "{} does not fit in {}.",
                value.to_string(),
                Operand::count(u64::from(width), "bit")
            );
            self.diagnostics.push(Diagnostic::error(why).at(span));
            return 0;
        }
        value as u64
    }

    fn header(&mut self, written: &WrittenHeader, chosen: &Chosen) -> KernelCode {
        let mut header = KernelCode::new(&chosen.target);
        for (key, expression, span) in &written.settings {
            header.set(key.name, self.fitted(*expression, *span, key.width));
        }
        header
    }
}

impl Gathered {
    pub fn into_kernels(
        mut self,
        sources: &[Source<'_>],
        chosen: &Chosen,
        symbols: &mut Symbols,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Vec<Declared> {
        let pipelines =
            self.documents.iter().filter_map(|document| document.get("amdpal.pipelines"));
        // A record of `.AMDGPU.config` takes at least six words.
        if self.config.len() / 6 + pipelines.map(|list| list.items().len()).sum::<usize>()
            > limits::KERNELS
        {
            diagnostics.push(Diagnostic::error(too_many()));
            return Vec::new();
        }
        let mut kernels = self.described_kernels(chosen, symbols, diagnostics);
        let mut evaluator = Evaluator { symbols, diagnostics };
        self.add_configured(&mut kernels, chosen, &mut evaluator);
        self.add_headed(&mut kernels, chosen, &mut evaluator);
        if !self.lost_metadata {
            declared::attach_metadata(
                &mut kernels,
                self.documents.iter().flat_map(Metadata::list).collect(),
                evaluator.diagnostics,
            );
        }
        kernels
            .extend(declared::pal_stages(evaluator.words(&self.pal_pairs).as_chunks().0, chosen));
        kernels.extend(
            self.documents.iter().flat_map(|document| declared::pal_shaders(document, chosen)),
        );
        self.add_code(&mut kernels, sources, symbols);
        limit_shared_code(&mut kernels, diagnostics);
        kernels
    }

    fn described_kernels(
        &self,
        chosen: &Chosen,
        symbols: &mut Symbols,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Vec<Declared> {
        let mut first_at: FxHashMap<&Str, Span> = FxHashMap::default();
        let mut kernels = Vec::new();
        for block in &self.blocks {
            if let Some(first) = first_at.insert(&block.name, block.opening) {
                let why = reason!(
                    SYNTAX,
                    "{} already has a descriptor, on {}.",
                    Operand::code(block.name.clone()),
                    first
                );
                diagnostics.push(Diagnostic::error(why).at(block.opening));
                continue;
            }
            let mut kernel = block.assemble(chosen, symbols, diagnostics);
            kernel.linkage.descriptor =
                self.sections[block.mark.section].alignment_of(block.mark, Alignment::DESCRIPTOR);
            kernel.linkage.entry = Alignment::Undefined;
            kernels.push(kernel);
        }
        kernels
    }

    /// `llc` writes each function's registers just before its label.
    fn add_configured(
        &self,
        kernels: &mut Vec<Declared>,
        chosen: &Chosen,
        evaluator: &mut Evaluator<'_>,
    ) {
        let mut start = 0;
        for label in self.labels.iter().filter(|label| self.functions.contains(&label.name)) {
            let values = evaluator.words(&self.config[start..label.config_end]);
            start = label.config_end;
            kernels.extend(
                Config::split(&values).pop().and_then(|config| config.declare(&label.name, chosen)),
            );
        }
        let unnamed = Config::split(&evaluator.words(&self.config[start..]));
        kernels.extend(unnamed.into_iter().filter_map(|config| config.declare("shader", chosen)));
    }

    fn add_headed(
        &self,
        kernels: &mut Vec<Declared>,
        chosen: &Chosen,
        evaluator: &mut Evaluator<'_>,
    ) {
        let by_name: FxHashMap<Str, usize> =
            kernels.iter().map(|kernel| kernel.name.clone()).zip(0..).collect();
        for written in &self.headers {
            let name =
                written.label.map_or("kernel".into(), |label| self.labels[label].name.clone());
            let header = evaluator.header(written, chosen);
            match by_name.get(&name) {
                Some(&index) => kernels[index] = kernels[index].clone().with_header(header),
                None => {
                    let kernel = Declared::new(name, Stage::Kernel, chosen, Words::default());
                    kernels
                        .push(Declared { span: Some(written.span), ..kernel }.with_header(header));
                }
            }
        }
    }

    fn label<'a>(
        labels: &'a [Label],
        symbols: &Symbols,
        expression: Expression,
    ) -> Option<&'a Label> {
        labels.get(symbols.label(expression)? as usize)
    }

    fn add_code(&mut self, kernels: &mut [Declared], sources: &[Source<'_>], symbols: &Symbols) {
        let named = |name: &Str| Self::label(&self.labels, symbols, symbols.get(name)?);
        let entries: Vec<Option<&Label>> =
            kernels.iter().map(|kernel| named(&kernel.name)).collect();
        let functions =
            self.functions.iter().filter_map(named).chain(entries.iter().flatten().copied());
        let mut starts: Vec<(usize, usize)> =
            functions.map(|label| (label.mark.section, label.mark.index)).collect();
        starts.sort_unstable();
        // With one function and no symbol from elsewhere, a call has nowhere else to go.
        let alone = starts.first() == starts.last() && !symbols.has_relocations && !self.generated;
        let callee = if alone { Callee::Within } else { Callee::Anywhere };
        let mut codes: Vec<Arc<Code>> = Vec::new();
        for (index, section) in self.sections.iter_mut().enumerate() {
            section.link(callee, |to| {
                Self::label(&self.labels, symbols, to)
                    .filter(|label| label.mark.section == index)
                    .map(|label| label.mark.index)
            });
            codes.push(Arc::new(std::mem::take(&mut section.code)));
        }
        for (kernel, label) in kernels.iter_mut().zip(entries) {
            let Some(Label { mark, place, .. }) = label else { continue };
            let (section, code) = (&self.sections[mark.section], &codes[mark.section]);
            let here = (mark.section, mark.index);
            let next = starts.get(starts.partition_point(|start| *start <= here)).copied();
            let size = self.ends.get(&kernel.name);
            let sized =
                size.and_then(|(_, end)| named(end)).map(|end| (end.mark.section, end.mark.index));
            let ends =
                next.into_iter().chain(sized).filter(|end| end.0 == mark.section && *end >= here);
            let range =
                mark.index..ends.map(|(_, index)| index).min().unwrap_or(code.instructions.len());
            let text = |index: usize| {
                let span = code.instructions[index].span;
                let written = || {
                    sources[span.file as usize]
                        .text
                        .get(span.start as usize..span.end as usize)
                        .unwrap_or_default()
                };
                let text = section.texts.get(&index).map_or_else(written, Str::as_str);
                Str::from(text.split_whitespace().collect::<Vec<_>>().join(" "))
            };
            let opening = code.opening(range.clone()).map(text).collect();
            kernel.body = (!kernel.target().is_r600() && !range.is_empty()).then(|| Body {
                code: Arc::clone(code),
                range,
                opening,
                generated: self.generated,
            });
            let others = [
                kernel.span.filter(|_| kernel.metadata.is_none() || kernel.has_known_inputs()),
                size.map(|(span, _)| *span),
            ];
            kernel.span = Some(others.into_iter().flatten().fold(place.span, cover));
            if kernel.target().is_hsa() {
                kernel.linkage.entry = section.alignment_of(*mark, Alignment::ENTRY);
                kernel.linkage.label = Some(*place);
                kernel.linkage.local = !self.exported.contains(&kernel.name)
                    && !self.exported.contains(format!("{}.kd", kernel.name).as_str());
            }
        }
    }
}

/// Kernels that share their code are each checked in full, which must not multiply without end.
fn limit_shared_code(kernels: &mut [Declared], diagnostics: &mut Vec<Diagnostic>) {
    let mut left = limits::INSTRUCTIONS;
    for kernel in kernels {
        match left.checked_sub(kernel.body.as_ref().map_or(0, |body| body.range.len())) {
            Some(rest) => left = rest,
            None => {
                kernel.body = None;
                let why = reason!(
                    CHECKS_SKIPPED,
                    "With the code that kernels share, there are more than {} instructions to check, so this kernel's were skipped.",
                    limits::INSTRUCTIONS
                );
                diagnostics.push(Diagnostic::note(why).at(kernel.span).about(&kernel.name));
            }
        }
    }
}

/// The least span that holds both, or the first if they are in different files.
fn cover(first: Span, second: Span) -> Span {
    let earlier = if second.start < first.start { second } else { first };
    if first.file == second.file {
        Span { end: first.end.max(second.end), ..earlier }
    } else {
        first
    }
}
