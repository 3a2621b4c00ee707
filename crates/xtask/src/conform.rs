//! Runs the tests that compare the engine with a live LLVM.

use anyhow::{Result, bail};
use xshell::{Shell, cmd};

use crate::setup;

/// The release that the engine follows.
const RELEASE: &str = "22";
const USAGE: &str = "conform [--record] [--llvm RELEASE] [--seed N] [--count N] [TEST]";

pub fn run(sh: &Shell, arguments: &[String]) -> Result<()> {
    let (mut settings, mut filter, mut release) = (Vec::new(), None, RELEASE);
    let mut arguments = arguments.iter().map(String::as_str);
    while let Some(argument) = arguments.next() {
        match argument {
            "--record" => settings.push(("WAVESTART_RECORD", "1")),
            "--llvm" | "--seed" | "--count" => match (argument, arguments.next()) {
                ("--llvm", Some(value)) => release = value,
                ("--seed", Some(value)) => settings.push(("WAVESTART_SEED", value)),
                (_, Some(value)) => settings.push(("WAVESTART_COUNT", value)),
                (_, None) => bail!("{argument} needs a value: {USAGE}"),
            },
            _ if argument.starts_with('-') => bail!("{argument} is no option: {USAGE}"),
            test => filter = Some(test),
        }
    }
    install(sh, release)?;
    let tests = cmd!(
        sh,
        "cargo test --locked -p wavestart --test conformance -- --ignored --nocapture --test-threads 1 {filter...}"
    );
    Ok(tests.envs(settings).env("WAVESTART_LLVM", release).run()?)
}

/// The stage of `cargo xtask test`, which a contributor without LLVM may go without.
pub fn stage(sh: &Shell) -> Result<()> {
    match setup::optional(install(sh, RELEASE), "the comparison with LLVM")? {
        Some(()) => run(sh, &[]),
        None => Ok(()),
    }
}

fn install(sh: &Shell, release: &str) -> Result<()> {
    for (program, package) in
        [("llc", "llvm"), ("clang", "clang"), ("clang-offload-bundler", "clang-tools")]
    {
        setup::debian(sh, &format!("{program}-{release}"), &[&format!("{package}-{release}")])?;
    }
    Ok(())
}
