//! Finds each tool, or installs it. What is already on the machine always comes first.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use xshell::{Shell, cmd};

use crate::{root, say};

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";
const TRUNK: &str = "0.21.14";
/// The compiler for machines whose own cannot be given the wasm target.
const CONDA_RUST: &str = "1.96.0";

/// A shell whose PATH has a Rust that builds for wasm, Trunk, wasm-bindgen and wasm-opt.
pub fn wasm() -> Result<Shell> {
    let sh = crate::shell()?;
    for folder in [".tools/env/bin", ".tools/bin"] {
        prepend_path(&sh, &root().join(folder))?;
    }
    // Cargo names itself to what it runs, and need not be the one on this PATH.
    sh.set_var("CARGO", "cargo");
    if !has_wasm_target(&sh) {
        add_wasm_target(&sh)?;
    }
    let version = |program| cmd!(sh, "{program} --version").quiet().ignore_stderr().read().ok();
    // conda-forge has these two built already, which saves a quarter of an hour.
    if version("trunk").is_none() && conda(&sh, &[&format!("trunk={TRUNK}")]).is_err() {
        cargo_install(&sh, &["trunk", "--version", TRUNK, "--debug"])?;
    }
    if version("wasm-opt").is_none() && conda(&sh, &["binaryen=121"]).is_err() {
        cargo_install(&sh, &["wasm-opt"])?;
    }
    let bindgen = locked_version(&sh, "wasm-bindgen")?;
    if version("wasm-bindgen").is_none_or(|text| !text.split(' ').any(|word| word == bindgen)) {
        let package = ["wasm-bindgen-cli", "--version", &bindgen];
        cargo_install(&sh, &[&package[..], &["--bin", "wasm-bindgen", "--debug"]].concat())?;
    }
    Ok(sh)
}

fn has_wasm_target(sh: &Shell) -> bool {
    let library = cmd!(sh, "rustc --print target-libdir --target {WASM_TARGET}").quiet().read();
    library.is_ok_and(|library| Path::new(&library).exists())
}

fn add_wasm_target(sh: &Shell) -> Result<()> {
    say("Adding Rust's wasm target");
    if cmd!(sh, "rustup target add {WASM_TARGET}").run().is_ok() && has_wasm_target(sh) {
        return Ok(());
    }
    conda(sh, &[&format!("rust={CONDA_RUST}"), &format!("rust-std-{WASM_TARGET}={CONDA_RUST}")])
        .with_context(|| format!("install Rust's {WASM_TARGET} target, or micromamba"))
}

fn conda(sh: &Shell, packages: &[&str]) -> Result<()> {
    let micromamba = which::which("micromamba")?;
    say(&format!("Installing conda-forge's {} under .tools", packages.join(" and ")));
    let prefix = root().join(".tools/env");
    let verb = if prefix.join("conda-meta").exists() { "install" } else { "create" };
    Ok(cmd!(sh, "{micromamba} {verb} -y -q -p {prefix} -c conda-forge {packages...}").run()?)
}

/// Puts `cargo fuzz` on the shell's PATH.
pub fn cargo_fuzz(sh: &Shell) -> Result<()> {
    prepend_path(sh, &root().join(".tools/bin"))?;
    match cmd!(sh, "cargo fuzz --version").quiet().ignore_stderr().read() {
        Ok(_) => Ok(()),
        Err(_) => cargo_install(sh, &["cargo-fuzz", "--debug"]),
    }
}

fn cargo_install(sh: &Shell, arguments: &[&str]) -> Result<()> {
    say(&format!("Building {} under .tools. This happens once and takes minutes", arguments[0]));
    Ok(cmd!(sh, "cargo install {arguments...} --locked --force --root .tools").run()?)
}

fn locked_version(sh: &Shell, package: &str) -> Result<String> {
    let id = cmd!(sh, "cargo pkgid {package}").quiet().read()?;
    Ok(id.rsplit('@').next().unwrap_or_default().to_owned())
}

fn prepend_path(sh: &Shell, folder: &Path) -> Result<()> {
    let old = sh.var_os("PATH").unwrap_or_default();
    let folders = std::iter::once(folder.to_owned()).chain(env::split_paths(&old));
    sh.set_var("PATH", env::join_paths(folders)?);
    Ok(())
}

/// Installs the packages of `web/package-lock.json`, unless they are there and current.
pub fn npm_packages(sh: &Shell) -> Result<()> {
    let npm = npm()?;
    let changed = |file| root().join(file).metadata().and_then(|about| about.modified()).ok();
    if changed("web/node_modules/.package-lock.json") < changed("web/package-lock.json") {
        say("Installing the page's npm packages");
        cmd!(sh, "{npm} --prefix web ci --ignore-scripts").run()?;
    }
    Ok(())
}

pub fn npm() -> Result<PathBuf> {
    which::which("npm").context("the page needs Node.js 20 or later, with npm")
}

/// Sets `CHROMIUM` to a browser for the tests, unless Playwright has its own.
pub fn chromium(sh: &Shell) -> Result<()> {
    let installed = ["chromium", "chromium-browser", "google-chrome"];
    let found = env::var_os("CHROMIUM")
        .or_else(|| installed.iter().find_map(|name| which::which(name).ok().map(OsString::from)));
    let browser = match found {
        Some(browser) => browser,
        None => {
            say("Looking for Playwright's Chromium, and downloading it if need be");
            let npm = npm()?;
            if cmd!(sh, "{npm} --prefix web exec -- playwright install chromium").run().is_ok() {
                return Ok(());
            }
            debian(sh, "chromium", &["chromium"]).context("or set CHROMIUM to a browser")?.into()
        }
    };
    sh.set_var("CHROMIUM", browser);
    Ok(())
}

/// Finds `program` on PATH. Where it is missing and we are root, installs Debian's `packages`.
pub fn debian(sh: &Shell, program: &str, packages: &[&str]) -> Result<PathBuf> {
    if let Ok(found) = which::which(program) {
        return Ok(found);
    }
    let names = packages.join(" ");
    let is_root = cmd!(sh, "id -u").quiet().read().is_ok_and(|id| id == "0");
    if !is_root || which::which("apt-get").is_err() {
        bail!("`{program}` is not on PATH: install it (on Debian, `apt install {names}`)");
    }
    say(&format!("Installing Debian's {names}"));
    // One unreachable source fails the update, though the packages may be in another.
    cmd!(sh, "apt-get update -qq").ignore_status().run()?;
    cmd!(sh, "apt-get install -y -qq --no-install-recommends {packages...}")
        .env("DEBIAN_FRONTEND", "noninteractive")
        .run()?;
    which::which(program).with_context(|| format!("{names} did not provide `{program}`"))
}

/// Lets a contributor go on without a tool that we cannot install for them. CI may not.
pub fn optional<T>(tool: Result<T>, needed_for: &str) -> Result<Option<T>> {
    if let Err(error) = &tool {
        ensure!(env::var_os("CI").is_none(), "{error:#}");
        say(&format!("Skipping {needed_for}: {error:#}"));
    }
    Ok(tool.ok())
}
