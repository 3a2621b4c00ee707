//! The table of a module's global names.

use rustc_hash::FxHashMap;
use wavestart_abi::intrinsic::Intrinsic;
use wavestart_abi::{Operand, Span, text};

use crate::lexer::Token;
use crate::parser::{Parsed, error};

pub struct Symbol<'a> {
    pub name: &'a str,
    pub first_mention: Span,
    pub intrinsic: Option<Intrinsic>,
    pub definition: Definition,
    pub address_taken: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Definition {
    Missing,
    /// An index into the module's functions.
    Function(usize),
    /// An index into the module's variables.
    Shared(usize),
    Alias {
        target: Option<usize>,
        internal: bool,
    },
    /// Its definition has an error.
    Faulty,
    Other,
}

#[derive(Default)]
pub struct Symbols<'a> {
    pub all: Vec<Symbol<'a>>,
    by_name: FxHashMap<&'a str, usize>,
}

impl<'a> Symbols<'a> {
    pub fn mention(&mut self, name: &'a str, span: Span) -> usize {
        *self.by_name.entry(name).or_insert_with(|| {
            let (intrinsic, definition) = (Intrinsic::named(name), Definition::Missing);
            self.all.push(Symbol {
                name,
                first_mention: span,
                intrinsic,
                definition,
                address_taken: false,
            });
            self.all.len() - 1
        })
    }

    pub fn define(&mut self, name: Token<'a>, definition: Definition) -> Parsed {
        let index = self.mention(name.text, name.span);
        if self.all[index].definition != Definition::Missing {
            return Err(error(
                name.span,
                text!("{} is defined twice.", Operand::code(format!("@{}", name.text))),
            ));
        }
        self.all[index].definition = definition;
        Ok(())
    }
}
