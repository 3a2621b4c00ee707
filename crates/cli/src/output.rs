//! Standard output and standard error: colour, width, JSON and closed pipes.

use std::io::{self, BufWriter, ErrorKind, StdoutLock, Write};

use anstream::{AutoStream, ColorChoice};
use serde::Serialize;
use serde_json::ser::Formatter;
use wavestart::abi::Diagnostic;
use wavestart::abi::report::{InputKind, Kernel, SCHEMA};
use wavestart::escape::{holds_active, is_active, printable};
use wavestart::terminal::Look;

use crate::args::Detail;

/// The look for text that goes to `stream`.
pub fn look(stream: &impl anstream::stream::RawStream, Detail { brief, all }: Detail) -> Look {
    let columns = terminal_size::terminal_size().filter(|_| stream.is_terminal());
    let width = columns.map_or(Look::PLAIN.width, |(width, _)| usize::from(width.0).min(120));
    Look { color: AutoStream::choice(stream) != ColorChoice::Never, width, brief, all }
}

/// Standard output. It takes writes after one has failed, so that the input is judged to its end.
pub struct Out {
    writer: BufWriter<StdoutLock<'static>>,
    outcome: io::Result<()>,
}

impl Out {
    pub fn new() -> Self {
        Self { writer: BufWriter::with_capacity(1 << 16, io::stdout().lock()), outcome: Ok(()) }
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        if self.outcome.is_ok() {
            self.outcome = self.writer.write_all(text.as_bytes());
        }
        self
    }

    pub fn json(&mut self, value: &impl Serialize) -> &mut Self {
        if self.outcome.is_ok() {
            let mut serializer = serde_json::Serializer::with_formatter(&mut self.writer, Harmless);
            self.outcome = value.serialize(&mut serializer).map_err(io::Error::from);
        }
        self
    }

    /// A reader that stops early is no fault.
    pub fn finish(&mut self) -> Result<(), String> {
        match std::mem::replace(&mut self.outcome, Ok(())).and_then(|()| self.writer.flush()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(format!("cannot write: {error}"))
            }
            _ => Ok(()),
        }
    }
}

pub fn text(text: &str) -> Result<(), String> {
    Out::new().text(text).finish()
}

/// JSON other than a report, under the same version.
pub fn versioned(value: &impl Serialize) -> Result<(), String> {
    #[derive(Serialize)]
    struct Versioned<T> {
        schema: u32,
        #[serde(flatten)]
        value: T,
    }
    Out::new().json(&Versioned { schema: SCHEMA, value }).text("\n").finish()
}

/// Writes a [`Report`](wavestart::abi::report::Report) a kernel at a time.
pub struct ReportWriter {
    out: Out,
    started: bool,
}

impl ReportWriter {
    pub fn new() -> Self {
        Self { out: Out::new(), started: false }
    }

    fn start(&mut self) -> &mut Out {
        self.started = true;
        self.out.text(r#"{"schema":"#).json(&SCHEMA).text(r#","kernels":["#)
    }

    pub fn kernel(&mut self, kernel: &Kernel) {
        if self.started { self.out.text(",") } else { self.start() }.json(kernel);
    }

    pub fn finish(mut self, input: InputKind, diagnostics: &[Diagnostic]) -> Result<(), String> {
        let out = if self.started { &mut self.out } else { self.start() };
        out.text(r#"],"input":"#).json(&input).text(r#","diagnostics":"#).json(&diagnostics);
        out.text("}\n").finish()
    }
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
        if !holds_active(text) {
            return out.write_all(text.as_bytes());
        }
        text.chars().try_for_each(|character| match is_active(character) {
            true => write!(out, "\\u{:04x}", u32::from(character)),
            false => write!(out, "{character}"),
        })
    }
}
