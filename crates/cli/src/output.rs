//! Standard output and standard error: colour, width, JSON and closed pipes.

use std::io::{self, BufWriter, ErrorKind, Write};

use anstream::{AutoStream, ColorChoice};
use serde::Serialize;
use serde_json::ser::Formatter;
use wavestart::escape::{is_active, printable};
use wavestart::terminal::Look;

use crate::args::Detail;

/// The look for text that goes to `stream`.
pub fn look(stream: &impl anstream::stream::RawStream, Detail { brief, all }: Detail) -> Look {
    let columns = terminal_size::terminal_size().filter(|_| stream.is_terminal());
    let width = columns.map_or(Look::PLAIN.width, |(width, _)| usize::from(width.0).min(120));
    Look { color: AutoStream::choice(stream) != ColorChoice::Never, width, brief, all }
}

/// Writes to standard output. A reader that stops early is no fault, and leaves the status alone.
pub fn write(to_out: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), String> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match to_out(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(format!("cannot write: {error}"))
        }
        _ => Ok(()),
    }
}

pub fn text(text: &str) -> Result<(), String> {
    write(|out| out.write_all(text.as_bytes()))
}

pub fn json(value: &impl Serialize) -> Result<(), String> {
    write(|out| {
        // The serializer writes many small pieces, which must not each go through `dyn`.
        let mut out = BufWriter::with_capacity(1 << 16, out);
        value.serialize(&mut serde_json::Serializer::with_formatter(&mut out, Harmless))?;
        writeln!(out).and_then(|()| out.flush())
    })
}

/// Writes to standard error, where a failure has nowhere to be told.
pub fn aside(text: &str) {
    _ = io::stderr().write_all(text.as_bytes());
}

pub fn complain(severity: &str, message: &str) {
    aside(&format!("{severity}: {}\n", printable(message)));
}

/// JSON that also escapes the characters past ASCII that a terminal would act on.
struct Harmless;

impl Formatter for Harmless {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        if text.bytes().fold(0, u8::max) < 0x7f || !text.contains(is_active) {
            return out.write_all(text.as_bytes());
        }
        text.chars().try_for_each(|character| match is_active(character) {
            true => write!(out, "\\u{:04x}", u32::from(character)),
            false => write!(out, "{character}"),
        })
    }
}
