//! C++ names as their authors wrote them.

use std::fmt;

use cpp_demangle::{BorrowedSymbol, DemangleOptions};
use wavestart_abi::Str;

/// Substitutions let a short symbol stand for a name of any length.
const LONGEST: usize = 64 << 10;

struct Bounded(String);

impl fmt::Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.push_str(text);
        if self.0.len() > LONGEST { Err(fmt::Error) } else { Ok(()) }
    }
}

/// `None` for a symbol that is not mangled.
pub(crate) fn demangle(symbol: &str) -> Option<Str> {
    if !symbol.starts_with("_Z") || symbol.len() > LONGEST {
        return None;
    }
    let mut name = Bounded(String::new());
    BorrowedSymbol::new(symbol.as_bytes())
        .ok()?
        .structured_demangle(&mut name, &DemangleOptions::new())
        .ok()?;
    Some(name.0.into())
}
