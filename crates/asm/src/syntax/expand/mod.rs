//! Follows macros, repetition, conditionals, includes and assignments, and hands on what is left.

mod expansion;

use std::borrow::Cow;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use wavestart_abi::declared::Place;
use wavestart_abi::diagnostic::{LIMIT, SYNTAX, UNKNOWN_NAME};
use wavestart_abi::{Diagnostic, Operand, Reason, Span, Str, reason};

use self::expansion::Expansion;
use super::conditions::Conditions;
use super::macros::Macro;
use super::{Cursor, Line, Lines, Parsed, Symbols, fail};
use crate::limits;

/// A file of the workspace. Its index among them is the `file` of its spans.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    pub name: &'a str,
    pub text: &'a str,
}

pub enum Statement<'a> {
    Label(Str, Place),
    /// A directive, an instruction or a bare comment, which starts at this offset of the line.
    Other(Line<'a>, usize),
}

enum Frame<'a> {
    File(Lines<'a>),
    Expansion(Expansion<'a>),
}

pub struct Expander<'a> {
    pub symbols: Symbols,
    /// The files that `.include` named and the workspace lacks.
    pub missing: Vec<Str>,
    /// Whether reading stopped before the file's end, for want of a file or past a limit.
    pub cut_short: bool,
    sources: &'a [Source<'a>],
    frames: Vec<Frame<'a>>,
    /// The rest of a line after its label.
    pending: Option<(Line<'a>, usize)>,
    conditions: Conditions,
    /// Each macro, and how often it has been called.
    macros: FxHashMap<Str, (Rc<Macro<'a>>, u64)>,
    calls: u64,
    alternate: bool,
    lines_left: u64,
    bytes_left: usize,
}

pub fn lowercase(word: &str) -> Cow<'_, str> {
    if word.bytes().any(|byte| byte.is_ascii_uppercase()) {
        word.to_ascii_lowercase().into()
    } else {
        word.into()
    }
}

impl<'a> Expander<'a> {
    pub fn new(sources: &'a [Source<'a>], symbols: Symbols) -> Self {
        let main = sources.first().map_or("", |main| main.text);
        Self {
            symbols,
            missing: Vec::new(),
            cut_short: false,
            sources,
            frames: vec![Frame::File(Lines::new(main, 0))],
            pending: None,
            conditions: Conditions::default(),
            macros: FxHashMap::default(),
            calls: 0,
            alternate: false,
            lines_left: limits::EXPANDED_LINES,
            bytes_left: limits::EXPANDED_BYTES,
        }
    }

    /// The outermost macro call that is being expanded.
    pub fn call_site(&self) -> Option<Span> {
        self.frames.iter().find_map(|frame| match frame {
            Frame::Expansion(expansion) => expansion.macro_call(),
            Frame::File(_) => None,
        })
    }

    /// The main file's lines, if what they say next is to be taken as it stands.
    pub fn plain_lines(&mut self) -> Option<&mut Lines<'a>> {
        let is_plain = self.pending.is_none() && !self.macros.contains_key(".long");
        match &mut self.frames[..] {
            [Frame::File(lines)] if is_plain => Some(lines),
            _ => None,
        }
    }

    pub fn give_up(&mut self) {
        self.cut_short = true;
        self.stop();
    }

    /// Reads nothing more.
    fn stop(&mut self) {
        self.frames.clear();
        self.pending = None;
        self.conditions.leave_to(0);
    }

    fn refuse<T>(&mut self, why: Reason, span: Span) -> Parsed<T> {
        let span = self.call_site().unwrap_or(span);
        self.give_up();
        fail(why, span)
    }

    fn too_long<T>(&mut self, span: Span) -> Parsed<T> {
        let why = reason!(
            LIMIT,
            "Macros, repetitions and includes expand to more than {} lines or {} MiB.",
            limits::EXPANDED_LINES,
            limits::EXPANDED_BYTES >> 20
        );
        self.refuse(why, span)
    }

    /// The next line of the innermost file or expansion, with nothing in it followed.
    fn line_of_frame(&mut self) -> Parsed<Option<Line<'a>>> {
        let line = match self.frames.last_mut() {
            None => None,
            Some(Frame::File(lines)) => {
                if let Some(span) = lines.unclosed_comment.take() {
                    return fail(reason!(SYNTAX, "This comment has no `*/`."), span);
                }
                lines.next()
            }
            Some(Frame::Expansion(expansion)) => {
                let Some(line) = expansion.advance() else { return Ok(None) };
                let line = &expansion.definition.body[line];
                let span = line.span;
                self.bytes_left = self.bytes_left.saturating_sub(line.text.len());
                match expansion.definition.substitute(line, &expansion.bindings, self.bytes_left) {
                    None => return self.too_long(span),
                    line => line,
                }
            }
        };
        if let Some(line) = line.as_ref().filter(|_| self.frames.len() > 1) {
            if self.lines_left == 0 || self.bytes_left == 0 {
                return self.too_long(line.span);
            }
            self.lines_left -= 1;
            self.bytes_left =
                self.bytes_left.saturating_sub(if line.rewritten { line.text.len() } else { 0 });
        }
        Ok(line)
    }

    /// The next line as it stands, for a directive that holds a block of them.
    pub fn raw_line(&mut self) -> Parsed<Option<Line<'a>>> {
        while !self.frames.is_empty() {
            match self.line_of_frame()? {
                None => self.frames.pop(),
                line => return Ok(line),
            };
        }
        Ok(None)
    }

    /// The next label, directive or instruction. After an error, reading goes on at the next line.
    pub fn next_statement(&mut self) -> Parsed<Option<Statement<'a>>> {
        loop {
            let (line, offset) = match self.pending.take() {
                Some(rest) => rest,
                None => match self.raw_line()? {
                    Some(line) => (line, 0),
                    None => return self.conditions.finish().map(|()| None),
                },
            };
            let mut cursor = Cursor::new(&line);
            cursor.advance(offset);
            let mark = cursor.mark();
            let first = match cursor.peek() {
                0 if line.comment.is_empty() => continue,
                b'"' if !self.conditions.skipping() => cursor.string()?,
                _ => cursor.take_while(super::cursor::continues_name),
            };
            let span = cursor.span_from(mark);
            let directive = if first.starts_with('.') { lowercase(first) } else { "".into() };
            let may_be_conditional = directive.starts_with(".i") || directive.starts_with(".e");
            if may_be_conditional
                && self.conditions.follow(&directive, span, &mut cursor, &mut self.symbols)?
                || self.conditions.skipping()
            {
                continue;
            }
            if !first.is_empty() && cursor.eat(b':') {
                let (label, rest) = (
                    Statement::Label(first.into(), Place { span, editable: !line.rewritten }),
                    cursor.offset(),
                );
                self.pending = Some((line, rest));
                return Ok(Some(label));
            } else if !first.is_empty() && cursor.eat(b'=') {
                self.assign(first, &mut cursor)?;
            } else if !self.call(first, span, &mut cursor)?
                && !self.directive(&directive, span, &mut cursor)?
            {
                return Ok(Some(Statement::Other(line, mark)));
            }
        }
    }

    fn assign(&mut self, name: &str, cursor: &mut Cursor<'_>) -> Parsed {
        let value = self.symbols.expression(cursor)?;
        self.symbols.set(name, value);
        cursor.expect_end()
    }

    fn directive(&mut self, directive: &str, span: Span, cursor: &mut Cursor<'_>) -> Parsed<bool> {
        match directive {
            "" => return Ok(false),
            ".set" | ".equ" | ".equiv" => {
                let name = cursor.name()?;
                cursor.expect(",")?;
                self.assign(name, cursor)?;
            }
            ".macro" => self.define(span, cursor)?,
            ".purgem" => drop(self.macros.remove(cursor.name()?)),
            ".altmacro" | ".noaltmacro" => self.alternate = directive == ".altmacro",
            ".rept" | ".rep" | ".irp" | ".irpc" => self.repeat(directive, span, cursor)?,
            ".exitm" | ".endm" | ".endmacro" => self.leave_macro(directive, span)?,
            ".endr" => return fail(reason!(SYNTAX, "`.endr` has no `.rept` or `.irp`."), span),
            ".include" => self.include(cursor)?,
            ".end" | ".abort" => self.stop(),
            ".err" | ".error" | ".warning" => {
                let message = Str::from(cursor.string().unwrap_or("no message"));
                let why = reason!(
                    SYNTAX,
                    "The file's own {} says: {}",
                    Operand::code(directive),
                    message
                );
                let own = if directive == ".warning" {
                    Diagnostic::note(why)
                } else {
                    Diagnostic::error(why)
                };
                return Err(Box::new(own.at(span)));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn enter(&mut self, frame: Frame<'a>, span: Span) -> Parsed {
        if self.frames.len() > limits::NESTING {
            let why = reason!(
                LIMIT,
                "Macros, repetitions and includes nest more than {} deep.",
                limits::NESTING
            );
            return self.refuse(why, span);
        }
        self.frames.push(frame);
        Ok(())
    }

    fn include(&mut self, cursor: &mut Cursor<'_>) -> Parsed {
        let mark = cursor.mark();
        let (path, span) = (cursor.string()?, cursor.span_from(mark));
        let Some(file) = find_source(self.sources, path) else {
            self.missing.push(path.into());
            let why = reason!(
                UNKNOWN_NAME,
                "The included file {} is not here, so reading stops. Name its folder with `-I`, or drop it on the page with this file.",
                Operand::code(path)
            );
            self.give_up();
            return fail(why, span);
        };
        let text = self.sources[file].text;
        self.bytes_left = self.bytes_left.saturating_sub(text.len());
        self.enter(Frame::File(Lines::new(text, file as u32)), span)
    }
}

/// The file called `path`, or else one with its last component, as dropped files have no folder.
fn find_source(sources: &[Source<'_>], path: &str) -> Option<usize> {
    fn last(path: &str) -> Option<&str> {
        path.rsplit(['/', '\\']).next()
    }
    let same = sources.iter().position(|source| source.name == path);
    same.or_else(|| sources.iter().rposition(|source| last(source.name) == last(path)))
}
