//! Every linter and test, in stages that can also be run alone.

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::{say, setup};

type Stage = fn(&Shell) -> Result<()>;

/// The quickest to fail come first.
const STAGES: &[(&str, Stage)] = &[("lint", lint), ("rust", rust), ("browser", browser)];

pub fn run(sh: &Shell, only: &[String]) -> Result<()> {
    let names: Vec<&str> = STAGES.iter().map(|(name, _)| *name).collect();
    for name in only {
        ensure!(names.contains(&name.as_str()), "the stages are {}", names.join(", "));
    }
    for (name, stage) in STAGES {
        if only.is_empty() || only.iter().any(|asked| asked == name) {
            say(&format!("Stage: {name}"));
            stage(sh)?;
        }
    }
    Ok(())
}

fn lint(sh: &Shell) -> Result<()> {
    cmd!(sh, "cargo fmt --all --check").run()?;
    cmd!(sh, "cargo clippy --workspace --all-targets --locked -- -D warnings").run()?;
    let shellcheck = setup::debian(sh, "shellcheck", &["shellcheck"]);
    if let Some(shellcheck) = setup::optional(shellcheck, "the shell linter")? {
        cmd!(sh, "{shellcheck} .ci/run").run()?;
    }
    setup::npm_packages(sh)?;
    let npm = setup::npm()?;
    Ok(cmd!(sh, "{npm} --prefix web run lint").run()?)
}

fn rust(sh: &Shell) -> Result<()> {
    Ok(cmd!(sh, "cargo test --workspace --locked").run()?)
}

fn browser(_: &Shell) -> Result<()> {
    let sh = &setup::wasm()?;
    setup::npm_packages(sh)?;
    setup::chromium(sh)
}
