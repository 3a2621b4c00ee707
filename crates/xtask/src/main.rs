//! The project's chores, run as `cargo xtask TASK`. Each installs the tools that it lacks.

mod bench;
mod conform;
mod fuzz;
mod install;
mod npm;
mod setup;
mod site;
mod test;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use xshell::Shell;

/// A task gets a shell in the repository's root, and the arguments after its name.
type Task = fn(&Shell, &[String]) -> Result<()>;

const TASKS: &[(&str, &str, Task)] = &[
    ("serve", "Build the playground and serve it. Arguments go to Trunk", site::serve),
    ("build", "Write the site to dist/ and the command to target/release/", site::build_all),
    (
        "conform",
        "Compare the engine with LLVM. --record rewrites the expected values",
        conform::run,
    ),
    ("screenshot", "Write docs/screenshot.png", site::screenshot),
    ("test", "Run every linter and test, or only the stages named", test::run),
    ("bench", "Time every interface beside LLVM 22, or only the parts named", bench::run),
    ("fuzz", "Fuzz a reader: ir, assembly, bundle or link, then the seconds", fuzz::run),
    ("npm", "Build the npm package's tarball", npm::run),
    ("install", "Install the crates and the npm package elsewhere, and try them", install::run),
];

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let asked = arguments.first().map_or("help", String::as_str);
    let Some((.., task)) = TASKS.iter().find(|(name, ..)| *name == asked) else {
        eprintln!("Usage: cargo xtask TASK [ARGUMENT...]\n");
        TASKS.iter().for_each(|(name, about, _)| eprintln!("  {name:<12}{about}"));
        return ExitCode::from(if matches!(asked, "help" | "--help" | "-h") { 0 } else { 2 });
    };
    match shell().and_then(|sh| task(&sh, &arguments[1..])) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn shell() -> Result<Shell> {
    let sh = Shell::new()?;
    sh.change_dir(root());
    Ok(sh)
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("xtask is two levels down")
}

/// Runs the parts of a task that are named in `only`, or all of them.
fn each_part<T>(
    parts: &[(&str, T)],
    only: &[String],
    run: impl Fn(&T) -> Result<()>,
) -> Result<()> {
    let names: Vec<&str> = parts.iter().map(|(name, _)| *name).collect();
    ensure!(only.iter().all(|name| names.contains(&&**name)), "choose from {}", names.join(", "));
    for (name, part) in parts {
        if only.is_empty() || only.iter().any(|asked| asked == name) {
            say(&format!("Stage: {name}"));
            run(part)?;
        }
    }
    Ok(())
}

/// Tells the user what is about to take their time.
fn say(what: &str) {
    eprintln!("==> {what}");
}
