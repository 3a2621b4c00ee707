//! The assembler's language without its meaning: lines, expressions, symbols, macros and includes.

mod conditions;
mod cursor;
mod expand;
mod expression;
mod lines;
mod macros;
mod symbols;
mod value;

pub use cursor::{Cursor, Parsed, continues_name, fail};
pub use expand::{Expander, Source, Statement, lowercase};
pub use expression::Expression;
pub use lines::{Line, Lines};
pub use symbols::Symbols;
pub use value::Value;
