//! The `wavestart` command: a thin adapter from files and options to the library.

mod args;
mod commands;
mod input;
mod output;

use std::process::ExitCode;

use clap::{ColorChoice, Parser};

use crate::args::{Cli, Command};

/// A report is many small allocations, which took the system allocator a quarter of the time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The exit status. Of several, the greatest stands.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Fine = 0,
    Failed = 1,
    WrongCall = 2,
}

impl Status {
    fn or_failed(self, failed: bool) -> Self {
        if failed { self.max(Self::Failed) } else { self }
    }
}

fn main() -> ExitCode {
    let Cli { command, color } = Cli::parse();
    match color {
        ColorChoice::Auto => {}
        ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
    }
    let outcome = match command {
        Command::Explain(args) => commands::explain(args),
        Command::List(args) => commands::list(args),
        Command::Check(args) => commands::check(args),
        Command::Diff(args) => commands::diff(args),
        Command::Decode(args) => commands::decode(args),
        Command::Rule(args) => commands::rule(args),
        Command::Link(args) => commands::link(args),
    };
    let status = outcome.unwrap_or_else(|message| {
        output::complain("error", &message);
        Status::WrongCall
    });
    ExitCode::from(status as u8)
}
