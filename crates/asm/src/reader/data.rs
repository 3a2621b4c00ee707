//! Directives that add bytes to a section. In code, words are read as instructions.

use wavestart_abi::check::code::{Action, Bytes};
use wavestart_abi::diagnostic::{LIMIT, SYNTAX};
use wavestart_abi::{Span, machine, reason};

use super::Reader;
use crate::limits;
use crate::syntax::{Cursor, Expression, Parsed, fail};

const SHORTEST_WORDS_LINE: usize = ".long 0x00000000\n".len();

impl Reader<'_> {
    /// Follows `directive` if it is one that adds bytes, and says whether it was.
    pub(super) fn data(
        &mut self,
        directive: &str,
        span: Span,
        cursor: &mut Cursor<'_>,
    ) -> Parsed<bool> {
        match directive {
            ".long" | ".int" | ".4byte" => self.integers(4, span, cursor),
            ".byte" => self.integers(1, span, cursor),
            ".short" | ".hword" | ".value" | ".2byte" => self.integers(2, span, cursor),
            ".quad" | ".8byte" => self.integers(8, span, cursor),
            ".ascii" | ".asciz" | ".string" | ".base64" | ".octa" | ".float" | ".single"
            | ".double" | ".uleb128" | ".sleb128" => {
                let most =
                    u32::try_from(cursor.take_rest().len()).unwrap_or(u32::MAX).saturating_add(16);
                self.section().push_data(Bytes { least: 0, most }, Action::Unknown, span)
            }
            ".fill" | ".zero" | ".space" | ".skip" => self.fill(directive, span, cursor),
            ".p2align" | ".p2alignw" | ".p2alignl" | ".align" | ".balign" | ".balignw"
            | ".balignl" => {
                let operand = self.expander.symbols.number(cursor)?;
                let in_bytes = u32::try_from(operand.max(1))
                    .ok()
                    .filter(|bytes| bytes.is_power_of_two())
                    .map(u32::ilog2);
                match if directive.starts_with(".p2") { operand.try_into().ok() } else { in_bytes }
                {
                    Some(power @ 0..32) => self.section().align(power, span),
                    _ => fail(
                        reason!(SYNTAX, "An alignment must be a power of two below 2³²."),
                        span,
                    ),
                }
            }
            _ => return Ok(false),
        }
        .map(|()| true)
    }

    /// A list of values with commas between them.
    pub(super) fn each_value(
        &mut self,
        cursor: &mut Cursor<'_>,
        mut take: impl FnMut(&mut Self, Expression) -> Parsed,
    ) -> Parsed {
        while !cursor.is_done() {
            let value = self.expander.symbols.expression(cursor)?;
            take(self, value)?;
            if !cursor.eat(b',') {
                break;
            }
        }
        cursor.expect_end()
    }

    fn integers(&mut self, bytes: u32, span: Span, cursor: &mut Cursor<'_>) -> Parsed {
        let in_code = self.section().executable && !self.chosen.target.is_r600();
        let in_config = !in_code && self.section_names.get(".AMDGPU.config") == Some(&self.current);
        self.each_value(cursor, |reader, value| {
            if in_code || in_config {
                reader.count_item(span)?;
            }
            reader.gathered.config.extend(in_config.then_some((value, span)));
            if !in_code || bytes < 4 {
                return reader.section().push_data(Bytes::exactly(bytes), Action::Unknown, span);
            }
            let (section, target) =
                (&mut reader.gathered.sections[reader.current], &reader.chosen.target);
            (0..bytes / 4).try_for_each(|index| match value {
                Expression::Number(number) => {
                    section.push_word(target, Some((number >> (32 * index)) as u32), span)
                }
                Expression::Node(_) => section.push_word(target, None, span),
            })
        })
    }

    /// Reads the lines of plain words that follow one, with none of the work of a statement.
    pub(super) fn more_words(&mut self) -> Parsed {
        let section = &mut self.gathered.sections[self.current];
        let is_code = section.executable && !self.chosen.target.is_r600();
        let Some(lines) = self.expander.plain_lines().filter(|_| {
            is_code && section.code.calls.last().is_none_or(|(_, call)| call.is_none())
        }) else {
            return Ok(());
        };
        while self.items + 2 <= limits::INSTRUCTIONS
            && let Some((first, second, span)) = lines.next_words()
        {
            section.make_room(lines.bytes_left() / SHORTEST_WORDS_LINE);
            for word in [first].into_iter().chain(second) {
                self.items += 1;
                section.push_word(&self.chosen.target, Some(word), span)?;
            }
        }
        Ok(())
    }

    fn fill(&mut self, directive: &str, span: Span, cursor: &mut Cursor<'_>) -> Parsed {
        let symbols = &mut self.expander.symbols;
        let count = symbols.expression(cursor)?;
        let mut next =
            |default| if cursor.eat(b',') { symbols.number(cursor) } else { Ok(default) };
        let (width, word) =
            if directive == ".fill" { (next(1)?.clamp(0, 8), next(0)?) } else { (1, next(0)?) };
        // A count that pads up to some offset depends on labels, and may not be known yet.
        let count = match symbols.value(count, span) {
            Err(fault) if fault.rule == LIMIT => return Err(fault),
            known => known.ok(),
        };
        let count =
            count.and_then(|count| count.estimate()).filter(|count| count.high() < i64::MAX as u64);
        let (least, most) = count.map_or((0, u16::MAX.into()), |count| (count.low(), count.high()));
        let bytes = |count: u64| u32::try_from(count.checked_mul(width as u64)?).ok();
        let Some((least, most)) = bytes(least).zip(bytes(most)) else {
            return fail(reason!(LIMIT, "This makes the section larger than 4 GiB."), span);
        };
        let action = if width == 4 && machine::is_filler(word as u32) {
            Action::Padding
        } else {
            Action::Unknown
        };
        self.count_item(span)?;
        self.section().push_data(Bytes { least, most }, action, span)
    }
}
