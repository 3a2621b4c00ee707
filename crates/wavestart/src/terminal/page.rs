//! Lines of text with styles, columns and wrapping. Everything passes through [`printable`].

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use wavestart_abi::{Certainty, Rule, Text};

use super::Look;
use crate::escape::printable;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const HEADING: Style = BOLD.underline();
pub const NAME: Style = AnsiColor::Cyan.on_default();
pub const DOUBT: Style = AnsiColor::Yellow.on_default();
pub const OLD: Style = AnsiColor::Red.on_default();
pub const NEW: Style = AnsiColor::Green.on_default();

/// Names wider than this do not widen their column.
const WIDEST_COLUMN: usize = 44;

pub struct Page {
    pub look: Look,
    out: String,
    /// Spaces owed before the next text, so that no line ends in them.
    gap: usize,
    sentence: String,
}

impl Page {
    pub fn new(look: Look) -> Self {
        Self { look, out: String::with_capacity(16 << 10), gap: 0, sentence: String::new() }
    }

    pub fn finish(self) -> String {
        self.out
    }

    pub fn gap(&mut self, spaces: usize) -> &mut Self {
        self.gap += spaces;
        self
    }

    #[inline(always)]
    pub fn put(&mut self, style: Style, text: &str) -> &mut Self {
        self.put_printable(style, &printable(text))
    }

    /// A number after the sign of its certainty.
    pub fn figure(&mut self, style: Style, certainty: Certainty, value: u64) -> &mut Self {
        self.put_printable(style, certainty.sign())
            .put_printable(style, itoa::Buffer::new().format(value))
    }

    fn put_printable(&mut self, style: Style, text: &str) -> &mut Self {
        if !text.is_empty() {
            const SPACES: &str = "                                ";
            while self.gap > 0 {
                let run = self.gap.min(SPACES.len());
                self.out.push_str(&SPACES[..run]);
                self.gap -= run;
            }
            if self.look.color {
                _ = write!(self.out, "{style}{text}{style:#}");
            } else {
                self.out.push_str(text);
            }
        }
        self
    }

    /// Text at the left of a column, and the gap after the column.
    pub fn left(&mut self, style: Style, text: &str, width: usize) -> &mut Self {
        let text = printable(text);
        self.put_printable(style, &text).gap(width.saturating_sub(length(&text)) + 2)
    }

    pub fn right(&mut self, style: Style, text: &str, width: usize) -> &mut Self {
        let text = printable(text);
        self.gap(width.saturating_sub(length(&text))).put_printable(style, &text).gap(2)
    }

    pub fn end(&mut self) -> &mut Self {
        self.gap = 0;
        self.out.push('\n');
        self
    }

    pub fn heading(&mut self, title: &str) -> &mut Self {
        self.end().put(HEADING, title).end()
    }

    /// A paragraph, broken at spaces to fit the page.
    pub fn wrap(&mut self, style: Style, indent: usize, text: &str) {
        let room = self.look.width.saturating_sub(indent).max(20);
        let text = printable(text);
        let mut rest = &*text;
        while !rest.is_empty() {
            let (line, after) = first_line(rest, room);
            self.gap(indent).put_printable(style, line).end();
            rest = after;
        }
    }

    pub fn say(&mut self, style: Style, indent: usize, text: &Text, rule: Option<Rule>) {
        let mut sentence = std::mem::take(&mut self.sentence);
        sentence.clear();
        text.write_to(&mut sentence);
        if let Some(rule) = rule {
            sentence.extend([" [", rule.id(), "]"]);
        }
        self.wrap(style, indent, &sentence);
        self.sentence = sentence;
    }

    /// The reason under a value, unless the look is brief.
    pub fn why(&mut self, indent: usize, why: &Text, rule: Rule) {
        if !self.look.brief {
            self.say(DIM, indent, why, Some(rule));
        }
    }
}

fn first_line(text: &str, room: usize) -> (&str, &str) {
    // Bytes stand for columns: a line with signs such as ≥ breaks a little early.
    if text.len() <= room {
        return (text, "");
    }
    let (head, tail) = text.as_bytes().split_at(room + 1);
    let is_space = |byte: &u8| *byte == b' ';
    match head
        .iter()
        .rposition(is_space)
        .or_else(|| Some(head.len() + tail.iter().position(is_space)?))
    {
        Some(space) => (&text[..space], &text[space + 1..]),
        None => (text, ""),
    }
}

fn length(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.chars().count() }
}

/// The width of a column that holds these texts.
pub fn column(texts: impl IntoIterator<Item = impl AsRef<str>>) -> usize {
    let lengths = texts.into_iter().map(|text| length(&printable(text.as_ref())));
    lengths.filter(|length| *length <= WIDEST_COLUMN).max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_at_spaces_and_long_words_stay_whole() {
        assert_eq!(first_line("one two three", 7), ("one two", "three"));
        assert_eq!(first_line("≥≥≥≥ two", 4), ("≥≥≥≥", "two"));
        assert_eq!(first_line("unbreakable", 4), ("unbreakable", ""));
    }
}
