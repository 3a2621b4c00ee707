//! A closer look at the instructions that can bear on the ABI.

use wavestart_abi::intrinsic::{Intrinsic, Role};
use wavestart_abi::program::{Layout, NamedRegisters, space};
use wavestart_abi::{Span, text};

use crate::assembly::{count_statements, named_registers};
use crate::code::{Instruction, Name};
use crate::lexer::{Kind, Point};
use crate::module::Module;
use crate::opcode::Opcode;
use crate::parser::{Parsed, Parser, error};
use crate::reach::SideEffect;
use crate::symbols::Symbol;
use crate::types::Type;

pub enum Detail {
    None,
    /// `pointer` is the byte at which the address operand's value starts.
    Access {
        space: u32,
        ordered: bool,
        pointer: u32,
    },
    Alloca(Box<Alloca>),
    /// A cast to a flat pointer from this space.
    CastToFlat(u32),
    Call(Callee),
}

pub struct Alloca {
    pub ty: Type,
    pub layout: Layout,
    /// `None` when it is only known at run time.
    pub count: Option<u64>,
}

pub enum Callee {
    /// A symbol, and the byte at which its name starts.
    Function(u32, u32),
    Intrinsic {
        symbol: u32,
        intrinsic: Intrinsic,
        volatile: bool,
    },
    Assembly {
        side_effects: bool,
        registers: Box<NamedRegisters>,
        statements: u32,
    },
    Indirect,
    /// The intrinsic that calls its first operand with every lane active.
    WholeWave,
    /// `poison`, `undef` or `null`, for which no call is emitted.
    Nothing,
}

impl Detail {
    pub fn side_effect(&self, opcode: Opcode) -> SideEffect {
        match (self, opcode) {
            (Detail::Access { ordered: true, .. }, _) => SideEffect::Fixed,
            (Detail::Call(Callee::Intrinsic { intrinsic, volatile, .. }), _) => {
                match intrinsic.role {
                    Role::Pure | Role::Cast | Role::Hint | Role::Lifetime => SideEffect::None,
                    Role::Transfer if *volatile => SideEffect::Fixed,
                    Role::Transfer | Role::Other => SideEffect::Removable,
                }
            }
            (
                Detail::Call(
                    Callee::Assembly { side_effects: false, .. }
                    | Callee::Nothing
                    | Callee::WholeWave,
                ),
                _,
            ) => SideEffect::Removable,
            (Detail::Call(_), _) | (_, Opcode::Exit) => SideEffect::Fixed,
            (_, Opcode::Store | Opcode::Branch | Opcode::Other) => SideEffect::Removable,
            _ => SideEffect::None,
        }
    }
}

impl<'a> Module<'a> {
    /// A parser that cannot run past an instruction's end.
    pub fn parser_in(&self, instruction: &Instruction, point: Point) -> Parser<'a> {
        Parser::new(&self.source[..instruction.span.end as usize], point)
    }

    #[inline(always)]
    pub fn detail(&mut self, instruction: &Instruction) -> Parsed<Detail> {
        let operands = || self.parser_in(instruction, instruction.operands);
        match instruction.opcode {
            Opcode::Load | Opcode::Store | Opcode::Atomic => self.access(instruction),
            Opcode::Alloca => self.alloca(operands(), instruction.span),
            Opcode::SpaceCast => self.space_cast(operands()),
            Opcode::Call { .. } => self.callee(instruction).map(Detail::Call),
            _ => Ok(Detail::None),
        }
    }

    fn access(&mut self, instruction: &Instruction) -> Parsed<Detail> {
        let rest = self.source[instruction.operands.at as usize..].trim_ascii_start();
        let atomic = instruction.opcode == Opcode::Atomic;
        let ordered = atomic || rest.starts_with("volatile") || rest.starts_with("atomic");
        let point =
            if atomic { Some(instruction.operands) } else { instruction.skimmed.after_comma };
        let point = point.ok_or_else(|| {
            error(instruction.span, text!("Expected a comma and the address after this."))
        })?;
        let mut named = self.code.mentions_of(instruction).iter().map(|mention| mention.at);
        let pointer = named.find(|at| *at >= point.at).unwrap_or(point.at);
        let spelling = &self.source[point.at as usize..pointer as usize];
        if let Some(&space) = self.address_spaces.get(spelling) {
            return Ok(Detail::Access { space, ordered, pointer });
        }
        let mut parser = self.parser_in(instruction, point);
        while atomic && !parser.at_type() && parser.take(Kind::Word).is_some() {}
        let start = parser.token.span;
        let ty = self.types.parse(&mut parser)?;
        let space =
            self.types.resolve(ty).space().ok_or_else(|| {
                error(start.to(parser.last), text!("The address must be a pointer."))
            })?;
        if matches!(parser.token.kind, Kind::End | Kind::Mark(b',')) {
            return Err(parser.expected("the address"));
        }
        if parser.token.span.start == pointer && !atomic {
            self.address_spaces.insert(spelling, space);
        }
        Ok(Detail::Access { space, ordered, pointer: parser.token.span.start })
    }

    fn alloca(&mut self, mut parser: Parser<'a>, span: Span) -> Parsed<Detail> {
        while parser.eat_word("inalloca") || parser.eat_word("swifterror") {}
        let ty = self.types.parse(&mut parser)?;
        let (mut layout, mut count) = (self.types.measure(ty, span)?.layout, Some(1));
        while parser.eat(b',') && parser.token.kind != Kind::Metadata {
            if let Some(align) = parser.alignment()? {
                layout.align = align;
            } else if parser.address_space()?.is_none() {
                self.types.parse(&mut parser)?;
                count = parser.word().parse().ok();
                while !parser.at(b',') && parser.token.kind != Kind::End {
                    parser.skip_item()?;
                }
            }
        }
        if !matches!(parser.token.kind, Kind::End | Kind::Metadata) {
            return Err(parser.expected(text!("`,`")));
        }
        layout.size = layout.size.saturating_mul(count.unwrap_or(1));
        Ok(Detail::Alloca(Box::new(Alloca { ty, layout, count })))
    }

    /// Reads `TYPE VALUE to TYPE`.
    pub fn space_cast(&mut self, mut parser: Parser<'a>) -> Parsed<Detail> {
        while !parser.at_type() && parser.take(Kind::Word).is_some() {}
        let from = self.types.parse(&mut parser)?;
        while !parser.eat_word("to") {
            if parser.token.kind == Kind::End {
                return Err(parser.expected(text!("`to`")));
            }
            parser.skip_item()?;
        }
        let to = self.types.parse(&mut parser)?;
        Ok(from
            .space()
            .filter(|_| to.space() == Some(space::FLAT))
            .map_or(Detail::None, Detail::CastToFlat))
    }

    fn callee(&mut self, instruction: &Instruction) -> Parsed<Callee> {
        let mut parser = self.parser_in(instruction, instruction.operands);
        while !parser.at_type()
            && matches!(parser.token.kind, Kind::Word | Kind::String | Kind::Mark(b'(' | b'='))
            && parser.word() != "asm"
        {
            parser.skip_item()?;
        }
        self.types.parse(&mut parser)?;
        if parser.eat_word("asm") {
            let side_effects = parser.word() == "sideeffect";
            while parser.take(Kind::Word).is_some() {}
            let statements =
                count_statements(parser.expect_kind(Kind::String, "the assembly in quotes")?.text);
            parser.expect(b',')?;
            let registers = named_registers(
                parser.expect_kind(Kind::String, "the constraints in quotes")?.text,
            );
            parser.expect(b'(')?;
            return Ok(Callee::Assembly { side_effects, registers: registers.into(), statements });
        }
        let callee = parser.token;
        match (callee.kind, callee.text) {
            (Kind::Local | Kind::Global, _) if parser.peek().kind != Kind::Mark(b'(') => {
                return Err(error(
                    callee.span,
                    text!("Expected the arguments in brackets after this."),
                ));
            }
            (Kind::Global, _)
            | (Kind::Word, "bitcast" | "addrspacecast" | "no_cfi" | "dso_local_equivalent") => {}
            (Kind::Word, "poison" | "undef" | "null") => return Ok(Callee::Nothing),
            (Kind::Local | Kind::Word, _) => return Ok(Callee::Indirect),
            _ => return Err(parser.expected("the function to call")),
        }
        let named =
            self.code.mentions_of(instruction).iter().find_map(|mention| match mention.name {
                Name::Global(symbol) if mention.at >= callee.span.start => {
                    Some((symbol, mention.at))
                }
                _ => None,
            });
        let Some((symbol, at)) = named else { return Ok(Callee::Indirect) };
        let Symbol { name, intrinsic, .. } = self.symbols.all[symbol as usize];
        Ok(match intrinsic {
            Some(_) if name.starts_with("llvm.amdgcn.call.whole.wave") => Callee::WholeWave,
            Some(intrinsic) => {
                let arguments = &self.source
                    [..instruction.skimmed.after_brackets.map_or(0, |point| point.at as usize)];
                Callee::Intrinsic {
                    symbol,
                    intrinsic,
                    volatile: arguments.ends_with("true)") || arguments.ends_with("i1 1)"),
                }
            }
            None => Callee::Function(symbol, at),
        })
    }
}
