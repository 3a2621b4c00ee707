//! Every linter and test, in stages that can also be run alone.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::{each_part, setup, site};

type Stage = fn(&Shell) -> Result<()>;

/// The quickest to fail come first.
const STAGES: &[(&str, Stage)] = &[
    ("lint", lint),
    ("rust", rust),
    ("conform", crate::conform::stage),
    ("exports", exports),
    ("npm", crate::npm::test),
    ("browser", browser),
];

pub fn run(sh: &Shell, only: &[String]) -> Result<()> {
    each_part(STAGES, only, |stage| stage(sh))
}

fn lint(sh: &Shell) -> Result<()> {
    cmd!(sh, "cargo fmt --all --check").run()?;
    cmd!(sh, "cargo clippy --workspace --all-targets --features wavestart-fuzz/targets --locked -- -D warnings").run()?;
    let shellcheck = setup::debian(sh, "shellcheck", &["shellcheck"]);
    if let Some(shellcheck) = setup::optional(shellcheck, "the shell linter")? {
        cmd!(sh, "{shellcheck} .ci/run").run()?;
    }
    setup::npm_packages(sh)?;
    let npm = setup::npm()?;
    cmd!(sh, "{npm} --prefix web exec -- biome ci --error-on-warnings --vcs-enabled=false --config-path web crates/js")
        .run()?;
    Ok(cmd!(sh, "{npm} --prefix web run lint").run()?)
}

fn rust(sh: &Shell) -> Result<()> {
    Ok(cmd!(sh, "cargo test --workspace --locked").run()?)
}

/// Skeletons and C headers, through LLVM's assembler and clang.
fn exports(sh: &Shell) -> Result<()> {
    let llvm = setup::debian(sh, "llvm-mc-22", &["llvm-22"]);
    let both = llvm.and_then(|_| setup::debian(sh, "clang-22", &["clang-22"]));
    if setup::optional(both, "assembling skeletons")?.is_some() {
        cmd!(sh, "cargo test --locked --package wavestart --test assembler -- --ignored").run()?;
    }
    Ok(())
}

fn browser(sh: &Shell) -> Result<()> {
    site::build(sh)?;
    setup::chromium(sh)?;
    let firefox =
        which::which("firefox").or_else(|_| setup::debian(sh, "firefox-esr", &["firefox-esr"]));
    let firefox = setup::optional(firefox, "the Firefox test")?.unwrap_or_default();
    let assembler = setup::debian(sh, "llvm-mc-22", &["llvm-22"]);
    let assembler = setup::optional(assembler, "the test that opens a binary")?.unwrap_or_default();
    let npm = setup::npm()?;
    let test =
        cmd!(sh, "{npm} --prefix web test").env("FIREFOX", firefox).env("LLVM_MC", assembler);
    Ok(test.run()?)
}
