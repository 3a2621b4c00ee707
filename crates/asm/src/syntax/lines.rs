//! Splits a file into lines and takes their comments off.

use std::borrow::Cow;

use wavestart_abi::Span;

use super::cursor::byte_set;

/// One statement's text. The assembler has no separator but the end of the line.
#[derive(Clone, Debug, Default)]
pub struct Line<'a> {
    pub text: Cow<'a, str>,
    /// What follows `;` or `//`.
    pub comment: &'a str,
    pub span: Span,
    /// Whether a macro changed the text, so that offsets in it no longer match the file's.
    pub rewritten: bool,
}

pub struct Lines<'a> {
    text: &'a str,
    at: usize,
    file: u32,
    line: u32,
    /// Where a `/*` that is never closed starts.
    pub unclosed_comment: Option<Span>,
}

/// The bytes that can end a statement or hide its end.
static NOTABLE: [bool; 256] = byte_set(b"\n\r;/\"'");

impl<'a> Lines<'a> {
    pub fn new(text: &'a str, file: u32) -> Self {
        Self { text, at: 0, file, line: 1, unclosed_comment: None }
    }

    /// Takes the next line if it is just `.long` and one or two words of eight hex digits. Tuned kernels
    /// are published as megabytes of those.
    #[inline(always)]
    pub fn next_words(&mut self) -> Option<(u32, Option<u32>, Span)> {
        let rest = self.text.as_bytes().get(self.at..)?;
        let (first, rest) = hex_word(rest.strip_prefix(b".long ")?)?;
        let (second, rest) = match rest.strip_prefix(b", ").and_then(hex_word) {
            Some((second, rest)) => (Some(second), rest),
            None => (None, rest),
        };
        let after = rest.strip_prefix(b"\r").unwrap_or(rest).strip_prefix(b"\n")?;
        let span = self.span(self.at, self.text.len() - rest.len());
        (self.at, self.line) = (self.text.len() - after.len(), self.line + 1);
        Some((first, second, span))
    }

    pub fn bytes_left(&self) -> usize {
        self.text.len().saturating_sub(self.at)
    }

    fn span(&self, start: usize, end: usize) -> Span {
        Span { file: self.file, start: start as u32, end: end as u32, line: self.line }
    }

    fn end_of_line(&self, from: usize) -> usize {
        let rest = &self.text.as_bytes()[from..];
        from + memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())
    }

    /// The offset after the quote that closes the one at `open`, if the line has one.
    fn after_quoted(&self, open: usize) -> Option<usize> {
        let bytes = self.text.as_bytes();
        let mut at = open + 1;
        loop {
            match *bytes.get(at)? {
                b'\n' | b'\r' => return None,
                b'\\' if bytes.get(at + 1) != Some(&b'\n') => at += 2,
                byte if byte == bytes[open] => return Some(at + 1),
                _ => at += 1,
            }
        }
    }

    fn after_block_comment(&mut self, open: usize) -> usize {
        let inside = &self.text.as_bytes()[open + 2..];
        let close = memchr::memchr_iter(b'/', inside).find(|at| inside[..*at].ends_with(b"*"));
        if close.is_none() {
            self.unclosed_comment = Some(self.span(open, open + 2));
        }
        let length = close.map_or(inside.len(), |close| close + 1);
        self.line += memchr::memchr_iter(b'\n', &inside[..length]).count() as u32;
        open + 2 + length
    }
}

#[inline(always)]
fn hex_word(bytes: &[u8]) -> Option<(u32, &[u8])> {
    static DIGITS: [i8; 256] = {
        let (mut table, mut byte) = ([-1; 256], 0);
        while byte < 128 {
            if let Some(digit) = (byte as u8 as char).to_digit(16) {
                table[byte] = digit as i8;
            }
            byte += 1;
        }
        table
    };
    let (digits, rest) = bytes.strip_prefix(b"0x")?.split_first_chunk::<8>()?;
    // Anything but a digit makes it negative.
    let value =
        digits.iter().fold(0, |value, byte| value << 4 | i64::from(DIGITS[usize::from(*byte)]));
    Some((value.try_into().ok()?, rest))
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        let (text, bytes) = (self.text, self.text.as_bytes());
        if self.at >= bytes.len() {
            return None;
        }
        let (mut start, mut first_line) = (self.at, self.line);
        // The statement so far, with block comments blanked so that offsets stay true.
        let mut blanked = String::new();
        let mut at =
            start + bytes[start..].iter().take_while(|b| matches!(b, b' ' | b'\t')).count();
        let mut comment_mark = usize::from(bytes.get(at) == Some(&b'#'));
        while comment_mark == 0 {
            let is_notable = |byte: &u8| NOTABLE[usize::from(*byte)];
            // Eight at a time, with no branch for each.
            let plain =
                bytes[at..].as_chunks::<8>().0.iter().take_while(|chunk| {
                    !chunk.iter().fold(false, |any, byte| any | is_notable(byte))
                });
            at += 8 * plain.count();
            at += bytes[at..].iter().take_while(|byte| !is_notable(byte)).count();
            match bytes[at..] {
                [] | [b'\n' | b'\r', ..] => break,
                [b';', ..] => comment_mark = 1,
                [b'/', b'/', ..] => comment_mark = 2,
                [b'/', b'*', ..] => {
                    let before = &text[start + blanked.len()..at];
                    let after = self.after_block_comment(at);
                    if blanked.is_empty() && before.trim_ascii().is_empty() {
                        (start, first_line) = (after, self.line);
                    } else {
                        blanked.push_str(before);
                        blanked.extend(std::iter::repeat_n(' ', after - at));
                    }
                    at = after;
                }
                [b'/', ..] => at += 1,
                _ if bytes[..at].ends_with(b"\\") => at += 1,
                _ => at = self.after_quoted(at).unwrap_or(at + 1),
            }
        }
        let end = if comment_mark == 0 { at } else { self.end_of_line(at) };
        let rest = &text[start + blanked.len()..at];
        let statement: Cow<'a, str> = if blanked.is_empty() {
            rest.trim_ascii_end().into()
        } else {
            (blanked + rest).trim_ascii_end().to_owned().into()
        };
        let span = Span { line: first_line, ..self.span(start, start + statement.len()) };
        self.at = end + if bytes[end..].starts_with(b"\r\n") { 2 } else { 1 };
        self.line += 1;
        Some(Line {
            text: statement,
            comment: &text[at + comment_mark..end],
            span,
            rewritten: false,
        })
    }
}
