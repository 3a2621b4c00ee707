//! Directives that choose a section, describe a symbol, or open a block.

use wavestart_abi::check::code::{Action, Bytes};
use wavestart_abi::diagnostic::{LIMIT, SYNTAX, UNKNOWN_NAME, nearest, suggestion};
use wavestart_abi::kernel_code::{KEYS, KernelCode, Key};
use wavestart_abi::{Diagnostic, Operand, Span, Str, reason};

use super::{Reader, WrittenHeader};
use crate::block::WrittenBlock;
use crate::limits;
use crate::syntax::{Cursor, Line, Parsed, fail, lowercase};
use crate::yaml::Document;

const DESCRIPTOR_BYTES: u32 = 64;

/// The directives that open a block of YAML, each with the one that closes it.
const METADATA: [(&str, &str); 3] = [
    (".amdgpu_metadata", ".end_amdgpu_metadata"),
    (".amdgpu_pal_metadata", ".end_amdgpu_pal_metadata"),
    (".amd_amdgpu_hsa_metadata", ".end_amd_amdgpu_hsa_metadata"),
];

/// Directives that have no bearing on a kernel's ABI, or that were read to choose the target.
#[rustfmt::skip]
const PASSED_OVER: &[&str] = &[
    ".loc", ".file", ".protected", ".hidden", ".internal", ".local", ".extern", ".ident", ".comm", ".lcomm",
    ".addrsig", ".addrsig_sym", ".no_dead_strip", ".cg_profile", ".reloc", ".symver", ".weakref", ".print",
    ".line", ".loc_label", ".pseudoprobe", ".subsection", ".version", ".prefalign", ".amdgcn_target",
    ".amd_amdgpu_isa", ".amdhsa_code_object_version", ".amdgpu_lds", ".hsa_code_object_version", ".hsa_code_object_isa",
];

impl<'a> Reader<'a> {
    pub(super) fn directive(&mut self, cursor: &mut Cursor<'_>) -> Parsed {
        let (mark, statement) = (cursor.mark(), cursor.rest_span());
        let directive = lowercase(cursor.word().unwrap_or_default());
        let span = cursor.span_from(mark);
        if self.data(&directive, statement, cursor)? {
            return Ok(());
        }
        match &*directive {
            ".text" | ".hsatext" => self.switch_to(".text", true),
            ".rodata" | ".data" | ".bss" => self.switch_to(&directive, false),
            ".section" | ".pushsection" => {
                self.count_item(span)?;
                self.pushed.extend((directive == ".pushsection").then_some(self.current));
                let name = if cursor.peek() == b'"' {
                    cursor.string()?
                } else {
                    cursor.take_while(|byte| byte != b',').trim_ascii()
                };
                let flags = cursor.take_rest().split(',').nth(1).unwrap_or_default();
                self.switch_to(
                    name,
                    name.starts_with(".text")
                        || flags.contains('x')
                        || cursor.text_from(mark).contains("#execinstr"),
                );
                if self.gathered.sections.len() > limits::SECTIONS {
                    return fail(
                        reason!(LIMIT, "The file has more than {} sections.", limits::SECTIONS),
                        span,
                    );
                }
            }
            ".popsection" => self.current = self.pushed.pop().unwrap_or(self.current),
            ".previous" => std::mem::swap(&mut self.current, &mut self.previous),
            ".globl" | ".global" | ".weak" => loop {
                self.count_item(span)?;
                self.gathered.exported.insert(cursor.name()?.into());
                if !cursor.eat(b',') {
                    break;
                }
            },
            ".type" | ".amdgpu_hsa_kernel" => {
                self.count_item(span)?;
                let (name, kind) = (cursor.name()?, cursor.take_rest());
                if directive != ".type" || kind.contains("function") || kind.contains("FUNC") {
                    self.gathered.functions.insert(name.into());
                }
            }
            ".size" => {
                self.count_item(span)?;
                let name = cursor.name()?;
                cursor.expect(",")?;
                self.gathered
                    .ends
                    .insert(name.into(), (statement, cursor.word().unwrap_or_default().into()));
            }
            ".amdhsa_kernel" => self.kernel_block(statement, cursor)?,
            ".amd_kernel_code_t" => self.header_block(span)?,
            ".amd_amdgpu_pal_metadata" => self.each_value(cursor, |reader, value| {
                reader.gathered.pal_pairs.push((value, statement));
                reader.count_item(span)
            })?,
            other if PASSED_OVER.contains(&other) || other.starts_with(".cfi_") => {}
            other => match METADATA.iter().find(|(opening, _)| *opening == other) {
                Some((_, closing)) => self.metadata_block(closing, span)?,
                None => self.unknown(other, span)?,
            },
        }
        Ok(())
    }

    fn unknown(&mut self, directive: &str, span: Span) -> Parsed {
        let blocks = METADATA.iter().map(|(opening, _)| *opening).chain([
            ".amdhsa_kernel",
            ".amd_kernel_code_t",
            ".p2align",
            ".globl",
            ".section",
        ]);
        let meant = nearest(directive, blocks.chain(PASSED_OVER.iter().copied()));
        let name = Operand::code(directive);
        let found = match meant {
            // Newer compilers describe functions for the linker with directives of this family.
            None if directive.starts_with(".amdgpu_") || directive.starts_with(".end_amdgpu_") => {
                return Ok(());
            }
            None if directive.starts_with(".amdhsa_") => Diagnostic::error(reason!(
                SYNTAX,
                "{} belongs inside an `.amdhsa_kernel` block.",
                name
            )),
            _ => Diagnostic::warning(
                reason!(
                    UNKNOWN_NAME,
                    "{} is no macro, and no directive that Wavestart knows, so it is left out.",
                    name
                )
                .then(suggestion(meant)),
            ),
        };
        if meant.is_none() {
            self.section().push_data(
                Bytes { least: 0, most: u16::MAX.into() },
                Action::Unknown,
                span,
            )?;
        }
        Err(Box::new(found.at(span)))
    }

    /// Hands each line of a block to `take`, and gives the line that closes it. Inside a block the
    /// assembler follows no macro or conditional.
    fn block(
        &mut self,
        closing: &'static str,
        opening: Span,
        mut take: impl FnMut(&mut Self, &Line<'a>) -> Parsed,
    ) -> Parsed<Line<'a>> {
        while let Some(line) = self.expander.raw_line()? {
            if Cursor::new(&line).word() == Some(closing) {
                return Ok(line);
            }
            let outcome = take(self, &line);
            self.report(outcome);
        }
        fail(reason!(SYNTAX, "This block has no {}.", Operand::code(closing)), opening)
    }

    fn count_kernel(&mut self, span: Span) -> Parsed {
        if self.gathered.blocks.len() + self.gathered.headers.len() >= limits::KERNELS {
            return fail(crate::kernels::too_many(), span);
        }
        Ok(())
    }

    fn kernel_block(&mut self, opening: Span, cursor: &mut Cursor<'_>) -> Parsed {
        self.count_kernel(opening)?;
        // `llc` writes an odd name here without its quotes.
        let name =
            Str::from(if cursor.peek() == b'"' { cursor.string()? } else { cursor.take_rest() });
        let unnamed = if name.is_empty() { cursor.expected("the kernel's name") } else { Ok(()) };
        let mark = self.gathered.sections[self.current].mark(self.current);
        let mut block =
            WrittenBlock { name, opening, mark, end: None, span: opening, settings: Vec::new() };
        let mut strayed = false;
        let closing = self.block(".end_amdhsa_kernel", opening, |reader, line| {
            let mut cursor = Cursor::new(line);
            let (before, mark) = (cursor, cursor.mark());
            match cursor
                .word()
                .filter(|word| word.starts_with(".amd") && !word.starts_with(".amdgpu"))
            {
                _ if line.text.is_empty() || strayed => Ok(()),
                Some(word) => block.add(
                    word,
                    cursor.span_from(mark),
                    &mut cursor,
                    &mut reader.expander.symbols,
                ),
                None => {
                    // Most likely the block was left open, and all that follows would be reported.
                    strayed = line.text.trim_ascii_start().starts_with(".amdgpu");
                    before.expected(wavestart_abi::text!(
                        "an `.amdhsa_` directive or `.end_amdhsa_kernel`"
                    ))
                }
            }
        });
        if let Ok(line) = &closing {
            block.end = (!line.rewritten).then_some(Span { end: line.span.start, ..line.span });
            block.span = if line.span.file == opening.file && line.span.end > opening.end {
                opening.to(line.span)
            } else {
                opening
            };
        }
        unnamed?;
        self.gathered.blocks.push(block);
        self.section().grow(Bytes::exactly(DESCRIPTOR_BYTES), opening)?;
        closing.map(drop)
    }

    fn header_block(&mut self, span: Span) -> Parsed {
        self.count_kernel(span)?;
        let mut header = WrittenHeader {
            label: self.gathered.labels.len().checked_sub(1),
            span,
            settings: Vec::new(),
        };
        let closing = self.block(".end_amd_kernel_code_t", span, |reader, line| {
            let mut cursor = Cursor::new(line);
            if cursor.is_done() {
                return Ok(());
            }
            let (name, whole) = (cursor.name()?, line.span);
            let Some(key) = Key::named(name) else {
                let why = reason!(
                    UNKNOWN_NAME,
                    "LLVM 22's `amd_kernel_code_t` has no field {}, so it is left out.",
                    Operand::code(name)
                );
                return Err(Box::new(
                    Diagnostic::warning(
                        why.then(suggestion(nearest(name, KEYS.iter().map(|key| key.name)))),
                    )
                    .at(whole),
                ));
            };
            cursor.expect("=")?;
            header.settings.retain(|(other, ..)| *other != key);
            header.settings.push((key, reader.expander.symbols.expression(&mut cursor)?, whole));
            cursor.expect_end()
        });
        self.gathered.headers.push(header);
        self.section().grow(Bytes::exactly(KernelCode::SIZE as u32), span)?;
        closing.map(drop)
    }

    fn metadata_block(&mut self, closing: &'static str, span: Span) -> Parsed {
        let mut document = Document::default();
        let closed = self.block(closing, span, |reader, line| {
            document.push(line);
            reader.count_item(line.span)
        });
        let parsed = closed.and_then(|_| document.parse(&mut self.metadata_nodes));
        self.gathered.lost_metadata |= parsed.is_err();
        self.gathered.documents.push(parsed?);
        Ok(())
    }
}
