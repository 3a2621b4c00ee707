//! The `wavestart` command: a thin adapter from files and options to the library.

mod args;
mod input;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::Parser;
use wavestart::abi::Severity;

use crate::args::{Cli, Command};

fn main() -> ExitCode {
    run(Cli::parse().command).unwrap_or_else(|message| {
        eprintln!("error: {message}");
        ExitCode::from(2)
    })
}

fn run(Command::Explain { file, format: _, target }: Command) -> Result<ExitCode, String> {
    let report = input::workspace(&file, &target)?.analyze().report();
    let mut out = BufWriter::new(io::stdout().lock());
    serde_json::to_writer(&mut out, &report).map_err(|error| error.to_string())?;
    writeln!(out).map_err(|error| error.to_string())?;
    let failed = report.diagnostics.iter().any(|found| found.severity == Severity::Error);
    Ok(ExitCode::from(u8::from(failed)))
}
