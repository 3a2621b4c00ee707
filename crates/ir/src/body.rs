//! A body's instructions, kept only as far as liveness and the flow of pointers need them.

use std::ops::Range;

use rustc_hash::FxHashMap;
use wavestart_abi::diagnostic::{UNKNOWN_NAME, nearest};
use wavestart_abi::{Diagnostic, Operand, Span, reason, text};

use crate::function::Draft;
use crate::lexer::{Kind, Lexer, Point, Token};
use crate::module::Module;
use crate::parser::{Parsed, Parser, error, unclosed, unknown};
use crate::skim::{Skimmed, skim};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opcode {
    Alloca,
    Load,
    Store,
    Atomic,
    Offset,
    Bitcast,
    SpaceCast,
    PointerToInteger,
    /// `select` and `phi`
    Merge,
    Compare,
    Call {
        tail: bool,
    },
    Branch,
    /// `ret` and the like
    Exit,
    /// It only computes its result.
    Pure,
    /// It may do anything with its operands.
    Other,
}

impl Opcode {
    /// Whether its result points into the same object as an operand.
    pub fn derives(self) -> bool {
        matches!(self, Self::Offset | Self::Bitcast | Self::SpaceCast | Self::Merge)
    }
}

macro_rules! opcodes {
    ($($opcode:expr => $($word:literal)+;)+) => {
        const OPCODES: &[&str] = &[$($($word),+),+];

        fn opcode(word: &str) -> Option<Opcode> {
            match word {
                $($($word)|+ => Some($opcode),)+
                _ => None,
            }
        }
    };
}

opcodes! {
    Opcode::Alloca => "alloca";
    Opcode::Load => "load";
    Opcode::Store => "store";
    Opcode::Atomic => "atomicrmw" "cmpxchg";
    Opcode::Offset => "getelementptr";
    Opcode::Bitcast => "bitcast";
    Opcode::SpaceCast => "addrspacecast";
    Opcode::PointerToInteger => "ptrtoint" "ptrtoaddr";
    Opcode::Merge => "select" "phi";
    Opcode::Compare => "icmp";
    Opcode::Call { tail: false } => "call" "notail" "invoke" "callbr";
    Opcode::Call { tail: true } => "tail" "musttail";
    Opcode::Branch => "br" "switch" "indirectbr";
    Opcode::Exit => "ret" "unreachable" "resume";
    Opcode::Pure => "add" "sub" "mul" "udiv" "sdiv" "urem" "srem" "shl" "lshr" "ashr" "and" "or" "xor" "fadd" "fsub" "fmul"
        "fdiv" "frem" "fneg" "fcmp" "trunc" "zext" "sext" "fptrunc" "fpext" "fptoui" "fptosi" "uitofp" "sitofp" "inttoptr"
        "extractelement" "insertelement" "shufflevector" "extractvalue" "insertvalue" "freeze";
    Opcode::Other => "fence" "va_arg" "landingpad" "uselistorder";
}

/// An index into [`Code::values`].
pub type ValueId = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Nothing defines it. It may be a type, which has the same sigil.
    Missing,
    Parameter(u32),
    Instruction(u32),
    Block(u32),
}

pub struct Value<'a> {
    pub name: &'a str,
    pub origin: Origin,
    pub first_mention: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Name {
    Local(ValueId),
    /// An index into the module's symbols.
    Global(u32),
}

#[derive(Clone, Copy)]
pub struct Mention {
    pub name: Name,
    /// The byte at which it starts.
    pub at: u32,
}

pub struct Instruction {
    pub opcode: Opcode,
    pub span: Span,
    /// Just after the opcode.
    pub operands: Point,
    pub skimmed: Skimmed,
    pub result: Option<ValueId>,
    pub mentions: Range<u32>,
    pub block: u32,
    pub ends_block: bool,
}

#[derive(Default)]
pub struct Code<'a> {
    pub instructions: Vec<Instruction>,
    pub mentions: Vec<Mention>,
    pub values: Vec<Value<'a>>,
    pub blocks: u32,
    by_name: FxHashMap<&'a str, ValueId>,
    /// Most values have a small number for a name, which needs no hashing.
    by_number: Vec<Option<ValueId>>,
}

/// The value of a name of up to four digits, with no leading zero.
#[inline(always)]
fn small_number(name: &str) -> Option<usize> {
    let digits = match *name.as_bytes() {
        [] | [b'0', ..] => return None,
        [a] => [b'0', b'0', b'0', a],
        [a, b] => [b'0', b'0', a, b],
        [a, b, c] => [b'0', a, b, c],
        [a, b, c, d] => [a, b, c, d],
        _ => return None,
    };
    let append = |number, digit: &u8| 10 * number + usize::from(digit - b'0');
    digits.iter().all(u8::is_ascii_digit).then(|| digits.iter().fold(0, append))
}

impl<'a> Code<'a> {
    fn clear(&mut self) {
        self.instructions.clear();
        self.mentions.clear();
        // Clearing takes as long as the table is large, so one huge body must not slow the rest.
        self.by_name.clear();
        self.by_name.shrink_to(4 * self.values.len().max(256));
        self.by_number.clear();
        self.values.clear();
        self.blocks = 0;
    }

    #[inline(always)]
    fn value(&mut self, name: &'a str, first_mention: Span) -> ValueId {
        let add = || {
            self.values.push(Value { name, origin: Origin::Missing, first_mention });
            self.values.len() as ValueId - 1
        };
        let Some(number) = small_number(name) else {
            return *self.by_name.entry(name).or_insert_with(add);
        };
        if number >= self.by_number.len() {
            self.by_number.resize(number + 64, None);
        }
        *self.by_number[number].get_or_insert_with(add)
    }

    #[inline(always)]
    fn define(&mut self, name: &'a str, span: Span, origin: Origin) -> Parsed<ValueId> {
        let id = self.value(name, span);
        match std::mem::replace(&mut self.values[id as usize].origin, origin) {
            Origin::Missing => Ok(id),
            _ => Err(defined_twice(name, span)),
        }
    }

    /// Resolves `%0` and the like where they stand for a parameter that has no name, or for an
    /// entry block that has no label.
    fn number_unnamed(&mut self, draft: &Draft<'a>) {
        let numbered = (0..)
            .zip(&draft.parameters)
            .filter(|(_, parameter)| parameter.name.is_none_or(is_number));
        let origins: Vec<Origin> =
            numbered.map(|(index, _)| Origin::Parameter(index)).chain([Origin::Block(0)]).collect();
        for value in self.values.iter_mut().filter(|value| value.origin == Origin::Missing) {
            value.origin = value
                .name
                .parse()
                .ok()
                .and_then(|number: usize| origins.get(number).copied())
                .unwrap_or(Origin::Missing);
        }
    }

    pub fn mentions_of(&self, instruction: &Instruction) -> &[Mention] {
        &self.mentions[instruction.mentions.start as usize..instruction.mentions.end as usize]
    }

    /// What defines each local name that an instruction mentions.
    pub fn origins_in(&self, instruction: &Instruction) -> impl Iterator<Item = Origin> {
        self.mentions_of(instruction).iter().filter_map(|mention| match mention.name {
            Name::Local(id) => Some(self.values[id as usize].origin),
            Name::Global(_) => None,
        })
    }

    fn block_is_open(&self) -> bool {
        let last = self.instructions.last().filter(|last| last.block + 1 == self.blocks);
        self.blocks > 0 && last.is_none_or(|last| !last.ends_block)
    }
}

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
        Ok(())
    }
}

#[cold]
fn defined_twice(name: &str, span: Span) -> Box<Diagnostic> {
    error(span, text!("{} is defined twice in this function.", Operand::code(format!("%{name}"))))
}

fn no_value(name: Span) -> Box<Diagnostic> {
    error(name, text!("Expected `=` and an instruction that gives a value after this name."))
}

pub fn is_number(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_digit())
}
