//! The `wavestart` command: a thin adapter from files and options to the library.

mod args;
mod commands;
mod input;
mod output;

use std::process::ExitCode;

use clap::{ColorChoice, Parser};

use crate::args::{Cli, Command};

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
    match outcome {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(1),
        Err(message) => {
            output::complain("error", &message);
            ExitCode::from(2)
        }
    }
}
