//! Parses an instruction's operands far enough to know its registers and constants.

use wavestart_abi::check::code::Registers;
use wavestart_abi::diagnostic::UNKNOWN_NAME;
use wavestart_abi::reason;
use wavestart_abi::report::RegisterFile;

use crate::syntax::{Cursor, Expression, Parsed, Symbols, continues_name, fail};

#[derive(Clone, Copy, Debug)]
pub enum Operand {
    Registers(Registers),
    /// A register with a name, and how many words it has if it can be a lane mask.
    Named(Option<u16>),
    Value(Expression),
}

/// One instruction's operands. It is reused from line to line.
#[derive(Default)]
pub struct Operands {
    pub list: Vec<Operand>,
    /// Where each of them starts and ends in the line.
    pub extents: Vec<[usize; 2]>,
    /// The value of `offset:`.
    pub offset: Option<Expression>,
    /// Whether a load goes to LDS and so names no destination.
    pub to_lds: bool,
    /// Whether there is a modifier, which may call for a longer encoding.
    pub modified: bool,
}

const MOST_OPERANDS: usize = 24;
const MOST_REGISTERS: i64 = 1024;

/// The modifiers that take no value.
#[rustfmt::skip]
fn is_flag(word: &str) -> bool {
    matches!(
        word,
        "offen" | "idxen" | "addr64" | "glc" | "slc" | "dlc" | "scc" | "sc0" | "sc1" | "nt" | "nv" | "tfe" | "lwe"
            | "gds" | "lds" | "clamp" | "high" | "unorm" | "da"  | "d16" | "r128" | "done" | "compr" | "vm"
            | "row_mirror" | "row_half_mirror" | "row_en" | "scale_offset" | "matrix_a_reuse" | "matrix_b_reuse"
    )
}

fn named_register(word: &str) -> Option<Operand> {
    match word {
        "vcc" | "exec" => Some(Operand::Named(Some(2))),
        "vcc_lo" | "vcc_hi" | "exec_lo" | "exec_hi" => Some(Operand::Named(Some(1))),
        "off"
        | "m0"
        | "null"
        | "vccz"
        | "execz"
        | "lds_direct"
        | "flat_scratch"
        | "flat_scratch_lo"
        | "flat_scratch_hi"
        | "xnack_mask"
        | "xnack_mask_lo"
        | "xnack_mask_hi"
        | "src_scc"
        | "src_vccz"
        | "src_execz"
        | "src_shared_base"
        | "src_shared_limit"
        | "src_private_base"
        | "src_private_limit"
        | "src_flat_scratch_base_lo"
        | "src_flat_scratch_base_hi" => Some(Operand::Named(None)),
        _ => None,
    }
}

impl Operands {
    /// Reads to the end of the line, or to the `::` between the halves of a dual instruction.
    pub fn parse(&mut self, cursor: &mut Cursor<'_>, symbols: &mut Symbols) -> Parsed {
        self.list.clear();
        self.extents.clear();
        (self.offset, self.to_lds, self.modified) = (None, false, false);
        let (mut open_brackets, mut in_bars) = (0u32, false);
        loop {
            match cursor.peek() {
                0 | b':' => return Ok(()),
                b',' => cursor.advance(1),
                b'|' => {
                    in_bars = !in_bars;
                    self.modified = true;
                    cursor.advance(1);
                }
                b'-' if negates_register(*cursor) => {
                    self.modified = true;
                    cursor.advance(1);
                }
                b'[' => {
                    open_brackets += 1;
                    cursor.advance(1);
                }
                b']' | b')' if open_brackets > 0 => {
                    open_brackets -= 1;
                    cursor.advance(1);
                }
                _ if self.list.len() > MOST_OPERANDS => return cursor.expected("fewer operands"),
                _ => {
                    let start = cursor.offset();
                    open_brackets += u32::from(self.operand(cursor, symbols, in_bars)?);
                    self.extents.resize(self.list.len(), [start, cursor.offset()]);
                }
            }
        }
    }

    /// Reads an operand or a modifier. It is true if that leaves a parenthesis open.
    fn operand(
        &mut self,
        cursor: &mut Cursor<'_>,
        symbols: &mut Symbols,
        in_bars: bool,
    ) -> Parsed<bool> {
        let start = *cursor;
        if let Some(word) = cursor.word() {
            if let Some(registers) = registers(word, cursor, symbols)? {
                self.list.push(Operand::Registers(registers));
                return Ok(false);
            } else if let Some(named) = named_register(word) {
                self.list.push(named);
                return Ok(false);
            } else if cursor.peek() == b':' && !cursor.rest().starts_with("::") {
                cursor.advance(1);
                return self.modifier(word, cursor, symbols).map(|()| false);
            } else if matches!(word, "neg" | "abs" | "sext") && cursor.eat(b'(') {
                self.modified = true;
                return Ok(true);
            } else if matches!(word, "hwreg" | "sendmsg" | "gpr_idx") && cursor.peek() == b'(' {
                skip_group(cursor);
                self.list.push(Operand::Named(None));
                return Ok(false);
            } else if is_flag(word) && !symbols.is_defined(word) {
                self.to_lds |= word == "lds";
                self.modified = true;
                return Ok(false);
            }
        }
        *cursor = start;
        let value = if in_bars { symbols.term(cursor)? } else { symbols.expression(cursor)? };
        self.list.push(Operand::Value(value));
        Ok(false)
    }

    fn modifier(&mut self, name: &str, cursor: &mut Cursor<'_>, symbols: &mut Symbols) -> Parsed {
        self.modified = true;
        let mut ahead = *cursor;
        if ahead.word() == Some("swizzle") || cursor.peek() == b'[' {
            *cursor = ahead;
            skip_group(cursor);
        } else if name == "dim" {
            cursor.take_while(continues_name);
        } else {
            let value = symbols.expression(cursor)?;
            self.offset = self.offset.or((name == "offset").then_some(value));
        }
        Ok(())
    }
}

/// Skips from a bracket or parenthesis to the one that closes it.
fn skip_group(cursor: &mut Cursor<'_>) {
    let mut depth = 0u32;
    cursor.mark();
    loop {
        match cursor.adjacent() {
            b'(' | b'[' => depth += 1,
            b')' | b']' if depth > 0 => depth -= 1,
            _ => return,
        }
        cursor.advance(1);
        if depth == 0 {
            return;
        }
        cursor.take_while(|byte| !b"()[]".contains(&byte));
    }
}

/// Whether the minus sign that is next belongs to a register, not to an expression.
fn negates_register(mut cursor: Cursor<'_>) -> bool {
    cursor.advance(1);
    cursor.peek() == b'|'
        || cursor.word().is_some_and(|word| {
            word == "abs"
                || named_register(word).is_some()
                || file_of(word)
                    .is_some_and(|(_, number)| number_of(number).is_some() || cursor.peek() == b'[')
        })
}

fn file_of(word: &str) -> Option<(RegisterFile, &str)> {
    let (file, length) = match word.as_bytes() {
        [b'v', ..] => (RegisterFile::Vgpr, 1),
        [b's', ..] => (RegisterFile::Sgpr, 1),
        [b'a', b'c', b'c', ..] => (RegisterFile::Agpr, 3),
        [b'a', ..] => (RegisterFile::Agpr, 1),
        [b't', b't', b'm', b'p', ..] => (RegisterFile::Ttmp, 4),
        _ => return None,
    };
    Some((file, &word[length..]))
}

/// The number in `12`, or in `12.l` or `12.h` for half a register.
fn number_of(text: &str) -> Option<i64> {
    let ([digits @ .., b'.', b'l' | b'h'] | digits) = text.as_bytes();
    let append = |number: i64, digit: &u8| {
        digit.is_ascii_digit().then(|| 10 * number + i64::from(digit - b'0'))
    };
    (1..10).contains(&digits.len()).then(|| digits.iter().try_fold(0, append))?
}

/// The registers that `word` and what follows it name, if they do.
fn registers(
    word: &str,
    cursor: &mut Cursor<'_>,
    symbols: &mut Symbols,
) -> Parsed<Option<Registers>> {
    let Some((file, number)) = file_of(word) else { return Ok(None) };
    let mark = cursor.offset() - word.len();
    let (first, last) = if let Some(number) = number_of(number) {
        (number, number)
    } else if number.is_empty() && cursor.eat(b'[') {
        let first = symbols.number(cursor)?;
        let last = if cursor.eat(b':') { symbols.number(cursor)? } else { first };
        cursor.expect("]")?;
        if cursor.adjacent() == b'.' {
            cursor.word();
        }
        (first, last)
    } else {
        return Ok(None);
    };
    if !(0 <= first && first <= last && last < MOST_REGISTERS) {
        let (first, last) = (first.to_string(), last.to_string());
        let why =
            reason!(UNKNOWN_NAME, "No processor has the registers from {} to {}.", first, last);
        return fail(why, cursor.span_from(mark));
    }
    Ok(Some(Registers { file, first: first as u16, count: (last - first + 1) as u16 }))
}
