//! Reads a body's statements, and goes on after an error at the next line.

use wavestart_abi::diagnostic::{UNKNOWN_NAME, nearest};
use wavestart_abi::{Diagnostic, Operand, Span, reason, text};

use crate::code::{Instruction, Mention, Name, Origin, ValueId};
use crate::function::Draft;
use crate::lexer::{Kind, Lexer, Point, Token};
use crate::module::Module;
use crate::opcode::{OPCODES, Opcode, opcode};
use crate::parser::{Parsed, Parser, error, unclosed, unknown};
use crate::skim::skim;

/// In instructions.
const LONG_BODY: usize = 4096;

impl<'a> Module<'a> {
    pub fn body(&mut self, draft: &mut Draft<'a>) -> Parsed {
        let (opening, mut lexer) = (self.parser.token.span, self.parser.after_token());
        self.parser.expect(b'{')?;
        self.code.clear();
        for (index, parameter) in (0..).zip(&draft.parameters) {
            if let Some(name) = parameter.name {
                self.code.define(name, parameter.span, Origin::Parameter(index))?;
            }
        }
        loop {
            let before = lexer;
            let first = lexer.result_on_next_line().unwrap_or_else(|| lexer.next());
            let at_top_level = first.kind == Kind::End
                || first.kind == Kind::Word
                    && first.starts_line
                    && matches!(first.text, "define" | "declare" | "attributes")
                    && lexer.byte() != Some(b':');
            if at_top_level
                || matches!(first.kind, Kind::Global | Kind::Metadata)
                    && first.starts_line
                    && lexer.rest().starts_with(b" =")
            {
                self.parser = Parser::resume(before);
                self.report(*unclosed(opening, "{"));
                draft.broken = true;
                return Ok(());
            }
            if first.kind == Kind::Mark(b'}') {
                self.parser = Parser::resume(Lexer::new(self.source, first.span.into()));
                self.parser.advance();
                break;
            }
            if let Err(diagnostic) = self.body_statement(first, &mut lexer) {
                self.report(*diagnostic);
                draft.broken = true;
                lexer = Lexer::new(self.source, first.span.into());
                lexer.skip_line();
            }
        }
        if !draft.broken {
            if self.code.block_is_open() || self.code.blocks == 0 {
                self.report(*error(
                    self.parser.last,
                    text!("The last block needs a terminator, such as `ret void`, before this."),
                ));
                draft.broken = true;
            }
            self.code.number_unnamed(draft);
            self.gather_facts(draft);
        }
        Ok(())
    }

    fn body_statement(&mut self, first: Token<'a>, lexer: &mut Lexer<'a>) -> Parsed {
        match first.kind {
            Kind::Group if first.text.starts_with("dbg_") => lexer.skip_line(),
            Kind::Word | Kind::String if lexer.byte() == Some(b':') => {
                lexer.at += 1;
                self.code.blocks += 1;
                self.code.define(first.text, first.span, Origin::Block(self.code.blocks - 1))?;
            }
            Kind::Word => self.instruction(first.text, first.span, None, lexer)?,
            Kind::Local => {
                lexer.skip_blanks();
                let has_equals = lexer.byte() == Some(b'=');
                lexer.at += usize::from(has_equals);
                lexer.skip_blanks();
                let (start, word) = (lexer.at, lexer.word());
                let origin = Origin::Instruction(self.code.instructions.len() as u32);
                let result = self.code.define(first.text, first.span, origin)?;
                if !has_equals || word.is_empty() {
                    return Err(no_value(first.span));
                }
                self.instruction(word, lexer.since(start), Some((result, first.span)), lexer)?;
            }
            _ => return Err(error(first.span, text!("Expected an instruction or a label here."))),
        }
        Ok(())
    }

    fn instruction(
        &mut self,
        word: &'a str,
        span: Span,
        result: Option<(ValueId, Span)>,
        lexer: &mut Lexer<'a>,
    ) -> Parsed {
        let known = opcode(word);
        if let (Some((_, name)), Some(Opcode::Store | Opcode::Branch | Opcode::Exit)) =
            (result, known)
        {
            return Err(no_value(name));
        }
        let operands = Point { at: lexer.at as u32, line: lexer.line };
        let first_mention = self.code.mentions.len() as u32;
        let (code, symbols) = (&mut self.code, &mut self.symbols);
        let skimmed = skim(lexer, |sigil, name, span| {
            let name = if sigil == b'%' {
                Name::Local(code.value(name, span))
            } else {
                Name::Global(symbols.mention(name, span) as u32)
            };
            code.mentions.push(Mention { name, at: span.start });
        })?;
        let has_operands = skimmed.end > span.end;
        if known.is_none() {
            let meant = nearest(word, OPCODES.iter().copied());
            if meant.is_some() || result.is_none() || !has_operands {
                return Err(unknown(span, "instruction", word, meant.map(String::from)));
            }
            let reason = reason!(
                UNKNOWN_NAME,
                "LLVM 22 has no instruction {}. It is taken for a newer one that needs nothing of the ABI.",
                Operand::code(word)
            );
            self.report(Diagnostic::warning(reason).at(span));
        } else if !has_operands && word != "unreachable" {
            return Err(error(
                span,
                text!("Expected the operands of {} after it.", Operand::code(word)),
            ));
        }
        if !self.code.block_is_open() {
            self.code.blocks += 1;
        }
        self.code.instructions.push(Instruction {
            opcode: known.unwrap_or(Opcode::Other),
            span: Span { end: skimmed.end, ..result.map_or(span, |(_, span)| span) },
            operands,
            skimmed,
            result: result.map(|(id, _)| id),
            mentions: first_mention..self.code.mentions.len() as u32,
            block: self.code.blocks - 1,
            ends_block: matches!(known, Some(Opcode::Branch | Opcode::Exit))
                || matches!(word, "invoke" | "callbr"),
        });
        if self.code.instructions.len() == LONG_BODY {
            self.code.reserve_for(lexer.rest());
        }
        Ok(())
    }
}

fn no_value(name: Span) -> Box<Diagnostic> {
    error(name, text!("Expected `=` and an instruction that gives a value after this name."))
}
