//! Builds, serves and photographs the playground.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::{say, setup};

pub fn serve(_: &Shell, arguments: &[String]) -> Result<()> {
    // The script that reloads the page is inline, which a release build's policy forbids.
    trunk("serve", &[&["--no-autoreload".into()], arguments].concat())
}

/// Writes `dist/`.
pub fn build(_: &Shell) -> Result<()> {
    trunk("build", &[])
}

pub fn build_all(sh: &Shell, _: &[String]) -> Result<()> {
    build(sh)?;
    say("Building the command");
    Ok(cmd!(sh, "cargo build --release --locked --package wavestart-cli").run()?)
}

pub fn screenshot(sh: &Shell, _: &[String]) -> Result<()> {
    build(sh)?;
    setup::chromium(sh)?;
    let npm = setup::npm()?;
    Ok(cmd!(sh, "{npm} --prefix web run screenshot").run()?)
}

fn trunk(command: &str, arguments: &[String]) -> Result<()> {
    let sh = &setup::wasm()?;
    setup::npm_packages(sh)?;
    // Trunk's `--offline` keeps it from downloading tools of its own, and Cargo from downloading too.
    cmd!(sh, "cargo fetch --locked").run()?;
    say("Building the playground. The first build takes a few minutes");
    Ok(cmd!(sh, "trunk {command} --release --offline {arguments...}").run()?)
}
