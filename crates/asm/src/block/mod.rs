//! An `.amdhsa_kernel` block, as it is written.

mod assembler;

use std::sync::LazyLock;

use wavestart_abi::declared::{Block, Place};
use wavestart_abi::diagnostic::{SYNTAX, UNKNOWN_NAME, nearest, suggestion};
use wavestart_abi::fields::Field;
use wavestart_abi::{Diagnostic, Fix, Operand, Severity, Span, Str, reason, text};

use crate::code::Mark;
use crate::syntax::{Cursor, Expression, Parsed, Symbols, fail};

/// Its values can name symbols that are set further on.
pub struct WrittenBlock {
    pub name: Str,
    pub opening: Span,
    /// Where the descriptor lies.
    pub mark: Mark,
    /// Where a directive can be added.
    pub end: Option<Span>,
    pub span: Span,
    pub settings: Vec<(&'static str, Expression, Place)>,
}

fn directives() -> impl Iterator<Item = &'static str> {
    static ALL: LazyLock<Vec<&str>> = LazyLock::new(|| {
        Block::COUNTS
            .map(|(name, _)| name)
            .into_iter()
            .chain(Field::all().flat_map(|field| field.directives.iter().copied()))
            .collect()
    });
    ALL.iter().copied()
}

impl WrittenBlock {
    pub fn add(
        &mut self,
        word: &str,
        span: Span,
        cursor: &mut Cursor<'_>,
        symbols: &mut Symbols,
    ) -> Parsed {
        let Some(name) = directives().find(|name| *name == word) else {
            let meant = nearest(word, directives());
            let why = reason!(
                UNKNOWN_NAME,
                "LLVM 22 has no directive {}, so it is left out.",
                Operand::code(word)
            )
            .then(suggestion(meant));
            let fix = meant
                .filter(|_| cursor.editable_from(0).is_some())
                .map(|meant| Fix::replace(text!("Write {}", Operand::code(meant)), span, meant));
            // One that is like no other may be a newer assembler's.
            let severity = if meant.is_some() { Severity::Error } else { Severity::Warning };
            return Err(Box::new(Diagnostic::new(severity, why).at(span).with_fix(fix)));
        };
        if self.settings.iter().any(|(other, ..)| *other == name) {
            return fail(reason!(SYNTAX, "This block already has {}.", Operand::code(name)), span);
        }
        let mark = cursor.mark();
        let value = symbols.expression(cursor)?;
        self.settings.push((name, value, cursor.place_from(mark)));
        cursor.expect_end()
    }
}
