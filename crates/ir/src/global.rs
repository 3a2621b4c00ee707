//! Global variables and aliases.

use wavestart_abi::program::space;
use wavestart_abi::text;

use crate::lexer::{Kind, Token};
use crate::module::Module;
use crate::parser::{Parsed, Parser};
use crate::skim::skim;
use crate::symbols::Definition;
use crate::types::Type;

/// Every linkage but `external`.
const OTHER_LINKAGES: [&str; 9] = [
    "private",
    "internal",
    "weak",
    "weak_odr",
    "linkonce",
    "linkonce_odr",
    "common",
    "extern_weak",
    "available_externally",
];

/// A variable in LDS or GDS.
pub struct Shared<'a> {
    pub name: Token<'a>,
    pub ty: Type,
    pub space: u32,
    pub external: bool,
    pub constant: bool,
    pub align: Option<u64>,
    pub absolute_symbol: Option<Token<'a>>,
}

impl<'a> Module<'a> {
    pub fn global(&mut self) -> Parsed {
        let name = self.parser.advance();
        self.parser.expect(b'=')?;
        let (mut space, mut internal, mut external) = (space::FLAT, false, true);
        while !matches!(self.parser.word(), "global" | "constant" | "alias" | "ifunc") {
            internal |= self.parser.word() == "internal";
            external &= !OTHER_LINKAGES.contains(&self.parser.word());
            match self.parser.address_space()? {
                Some(stated) => space = stated,
                None if self.parser.at(b'(')
                    || self.parser.token.kind == Kind::Word
                        && !self.parser.at_type()
                        && !self.parser.at_next_statement() =>
                {
                    self.parser.skip_item()?
                }
                None => return Err(self.parser.expected(text!("`global`, `constant` or `alias`"))),
            }
        }
        let keyword = self.parser.advance().text;
        let (is_alias, constant) = (keyword == "alias", keyword == "constant");
        let ty = self.types.parse(&mut self.parser)?;
        if matches!(space, space::LDS | space::GDS) && !is_alias {
            return self.shared_variable(Shared {
                name,
                ty,
                space,
                external,
                constant,
                align: None,
                absolute_symbol: None,
            });
        }
        let mut mentioned = None;
        if !self.parser.token.starts_line
            || !self.parser.at_next_statement() && !self.parser.word().starts_with('$')
        {
            let takes_address = !matches!(name.text, "llvm.used" | "llvm.compiler.used");
            let mut lexer = self.parser.before_token();
            skim(&mut lexer, |sigil, name, span| {
                if sigil == b'@' {
                    let symbol = *mentioned.insert(self.symbols.mention(name, span));
                    self.symbols.all[symbol].address_taken |= takes_address;
                }
            })?;
            self.parser = Parser::resume(lexer);
        }
        if matches!(name.text, "llvm.global_ctors" | "llvm.global_dtors") && mentioned.is_some() {
            self.structors.push(name);
        }
        self.symbols.define(
            name,
            if is_alias {
                Definition::Alias { target: mentioned, internal }
            } else {
                Definition::Other
            },
        )
    }

    fn shared_variable(&mut self, mut variable: Shared<'a>) -> Parsed {
        let parser = &mut self.parser;
        while !parser.at_next_statement() && !parser.word().starts_with('$') {
            if let Some(align) = parser.alignment()? {
                variable.align = Some(align);
            } else if parser.token.kind == Kind::Metadata && parser.token.text == "absolute_symbol"
            {
                parser.advance();
                variable.absolute_symbol = Some(parser.token);
            } else if parser.token.starts_line
                && !self.source[..parser.last.end as usize].ends_with(',')
            {
                break;
            } else {
                parser.skip_item()?;
            }
        }
        self.symbols.define(variable.name, Definition::Shared(self.variables.len()))?;
        self.variables.push(variable);
        Ok(())
    }
}
