//! Runs to the end of a statement without parsing it, noting only the names that it mentions.

use wavestart_abi::{Span, text};
use wide::u8x32;

use crate::lexer::{Kind, Lexer, Point, RESULT_LINE};
use crate::parser::{Parsed, Parser, error, unclosed};

/// What a statement holds besides names.
#[derive(Clone, Copy, Default)]
pub struct Skimmed {
    /// Where it ends, before any comment.
    pub end: u32,
    /// Just after its first comma outside brackets.
    pub after_comma: Option<Point>,
    /// Just after its last closing bracket.
    pub after_brackets: Option<Point>,
    /// Whether it holds the constant expression `addrspacecast (…)`.
    pub has_constant_cast: bool,
    pub has_globals: bool,
}

/// Finds the bytes that are not letters, digits or spaces, a window of the text at a time.
#[derive(Default)]
struct Marks {
    window_end: usize,
    /// A bit for each byte of the window.
    bits: u32,
}

impl Marks {
    /// The next from `at` on. Near the end of the text, every byte counts as one.
    #[inline(always)]
    fn next(&mut self, bytes: &[u8], mut at: usize) -> usize {
        let within = |bytes: u8x32, low, high: u8| {
            (bytes - u8x32::splat(low)).simd_le(u8x32::splat(high - low))
        };
        loop {
            if at < self.window_end {
                match self.bits >> (at + 32 - self.window_end) {
                    0 => at = self.window_end,
                    ahead => return at + ahead.trailing_zeros() as usize,
                }
            }
            let Some(window) = bytes.get(at..).and_then(<[u8]>::first_chunk) else { return at };
            let window = u8x32::from_array(*window);
            let letters = within(window | u8x32::splat(0x20), b'a', b'z');
            let plain = letters | within(window, b'0', b'9') | within(window, b' ', b'!');
            *self = Self { window_end: at + 32, bits: !plain.to_bitmask() };
        }
    }
}

/// Skims to the statement's last newline, or to the `}` that closes its function. `mention` gets
/// each name with its sigil.
#[inline(always)]
pub fn skim<'a>(
    lexer: &mut Lexer<'a>,
    mut mention: impl FnMut(u8, &'a str, Span),
) -> Parsed<Skimmed> {
    let bytes = lexer.source.as_bytes();
    let (mut skimmed, mut marks) = (Skimmed::default(), Marks::default());
    let (mut depth, mut outermost) = (0_usize, Span::default());
    loop {
        lexer.at = marks.next(bytes, lexer.at);
        let (at, line) = (lexer.at, lexer.line);
        let since = |end: usize| Span { file: 0, start: at as u32, end: end as u32, line };
        let after = Some(Point { at: at as u32 + 1, line });
        match lexer.byte() {
            Some(sigil @ (b'%' | b'@' | b'"')) => {
                let name = if sigil == b'"' { lexer.string() } else { lexer.name() };
                let name = name.ok_or_else(|| {
                    error(since(lexer.at), text!("This string has no closing `\"`."))
                })?;
                skimmed.has_globals |= sigil == b'@';
                if sigil != b'"' {
                    mention(sigil, name, since(lexer.at));
                }
                continue;
            }
            Some(bracket @ (b'(' | b'[' | b'{' | b'<')) => {
                skimmed.has_constant_cast |=
                    bracket == b'(' && bytes[..at].trim_ascii_end().ends_with(b"addrspacecast");
                outermost = if depth == 0 { since(at + 1) } else { outermost };
                depth += 1;
            }
            Some(b')' | b']' | b'}' | b'>') if depth > 0 => {
                (depth, skimmed.after_brackets) = (depth - 1, after)
            }
            Some(b')' | b']' | b'>') => {
                return Err(error(since(at + 1), text!("This bracket closes nothing.")));
            }
            Some(b',') if depth == 0 => skimmed.after_comma = skimmed.after_comma.or(after),
            Some(b'=') if depth == 0 => {
                return Err(error(
                    since(at + 1),
                    text!("This `=` is out of place. Each statement needs a line of its own."),
                ));
            }
            Some(b'/') if lexer.rest().starts_with(b"/*") => {
                lexer.skip_blanks();
                continue;
            }
            Some(b'\n')
                if depth == 0
                    && lexer.rest().starts_with(RESULT_LINE)
                    && !matches!(bytes[..at].last(), Some(b',' | ..=b' ')) =>
            {
                return Ok(Skimmed { end: at as u32, ..skimmed });
            }
            end @ (None | Some(b';' | b'\n' | b'}')) => {
                let before = bytes[..at].trim_ascii_end();
                skimmed.end = before.len() as u32;
                let mut next = *lexer;
                next.skip_blanks();
                let wants_more = depth > 0 || before.ends_with(b",");
                if matches!(end, Some(b';' | b'\n')) && continues(next, wants_more) {
                    *lexer = next;
                    continue;
                }
                return match depth {
                    0 if wants_more => Err(error(
                        Span { start: skimmed.end - 1, ..since(before.len()) },
                        text!("Expected an operand after this comma."),
                    )),
                    0 => Ok(skimmed),
                    _ => Err(unclosed(
                        outermost,
                        &lexer.source[outermost.start as usize..outermost.end as usize],
                    )),
                };
            }
            Some(_) => {}
        }
        lexer.at += 1;
    }
}

/// Whether the line that starts at `next` belongs to the statement before it.
fn continues(next: Lexer<'_>, wants_more: bool) -> bool {
    const CONTINUATIONS: [&[u8]; 5] = [b"to ", b"unwind ", b"cleanup", b"catch ", b"filter "];
    match next.byte() {
        None => false,
        Some(b'%' | b'!' | b'}') if !wants_more => false,
        Some(b'a'..=b'z') if !wants_more => {
            CONTINUATIONS.iter().any(|word| next.rest().starts_with(word)) && !at_label(next)
        }
        Some(b'#') => !next.rest().starts_with(b"#dbg"),
        // A function's closing brace is at the margin; a constant's is indented or has more after it.
        Some(b'}') => {
            next.source.as_bytes()[next.at - 1] != b'\n' || !Parser::resume(next).peek().starts_line
        }
        Some(b'"' | b'@' | b'(' | b',' | b'[' | b'<' | b'{') if !wants_more => {
            !at_label(next) && Parser::resume(next).peek().kind != Kind::Mark(b'=')
        }
        _ if !wants_more => false,
        _ => {
            let parser = Parser::resume(next);
            let starts = matches!(
                parser.word(),
                "store" | "ret" | "br" | "call" | "tail" | "define" | "declare" | "attributes"
            );
            !starts && parser.peek().kind != Kind::Mark(b'=')
        }
    }
}

fn at_label(mut lexer: Lexer<'_>) -> bool {
    lexer.next();
    lexer.byte() == Some(b':')
}
