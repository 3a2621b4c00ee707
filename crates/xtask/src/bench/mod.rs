//! Times each feature through each interface, beside LLVM 22 in the same run.

mod inputs;
mod measure;

use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::{Shell, cmd};

use self::inputs::Inputs;
use self::measure::{Cost, Run, measure};
use crate::{each_part, npm, root, setup, site};

type Part = fn(&Shell, &Inputs) -> Result<()>;

const PARTS: &[(&str, Part)] =
    &[("command", command), ("scaling", scaling), ("js", js), ("page", page)];

pub fn run(sh: &Shell, only: &[String]) -> Result<()> {
    let inputs = Inputs::make(sh)?;
    each_part(PARTS, only, |part| part(sh, &inputs))
}

const OPT: &str = "opt-22 -disable-output -disable-verify";

/// Gives the command. `WAVESTART` names another build to time instead.
fn wavestart(sh: &Shell) -> Result<PathBuf> {
    if let Some(other) = sh.var_os("WAVESTART") {
        return Ok(other.into());
    }
    cmd!(sh, "cargo build --quiet --release --locked --package wavestart-cli").run()?;
    Ok(root().join("target/release/wavestart"))
}

fn heading(columns: &[&str]) {
    println!("\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

fn describe(input: &Path) -> Result<String> {
    let (name, bytes) = (input.file_name().unwrap_or_default().display(), input.metadata()?.len());
    Ok(format!("{name}, {} KB", bytes.div_ceil(1000)))
}

fn reference<'a>(line: &'a str, input: &'a Path) -> Run<'a> {
    let (program, arguments) = line.split_once(' ').unwrap_or((line, ""));
    (program.as_ref(), arguments, input)
}

/// `BENCH_ASSEMBLY` in the environment names more gfx942 assembly to check.
fn command(sh: &Shell, inputs: &Inputs) -> Result<()> {
    const MC: &str = "llvm-mc-22 -triple=amdgcn-amd-amdhsa -mcpu=gfx942 -filetype=obj -o -";
    const READELF: &str = "llvm-readelf-22 --notes";
    let tool = wavestart(sh)?;
    let rows = [
        ("explain", &inputs.ir, OPT),
        ("explain", &inputs.debug_ir, OPT),
        ("explain", &inputs.unoptimised_ir, OPT),
        ("explain --format json", &inputs.ir, OPT),
        ("explain --format json", &inputs.debug_ir, OPT),
        ("explain --infer-attributes", &inputs.ir, OPT),
        ("explain --format asm", &inputs.ir, OPT),
        ("explain --format c", &inputs.ir, OPT),
        ("list", &inputs.ir, OPT),
        ("list", &inputs.unoptimised_ir, OPT),
        ("diff --new mcpu=gfx90a", &inputs.ir, OPT),
        ("explain", &inputs.small_ir, OPT),
        ("link --base https://example.org/", &inputs.small_ir, OPT),
        ("check", &inputs.assembly, MC),
        ("list", &inputs.object, READELF),
        ("explain", &inputs.object, READELF),
    ];
    let other = sh.var_os("BENCH_ASSEMBLY").map(PathBuf::from);
    let rows = rows.into_iter().chain(other.iter().map(|other| ("check", other, MC)));
    heading(&["Command", "Input", "ms", "Peak MB", "Against", "ms", "Times as fast"]);
    for (arguments, input, against) in rows {
        let [ours, theirs] = measure([(&tool, arguments, input), reference(against, input)])?;
        let (program, ratio) = (against.split(' ').next().unwrap_or_default(), theirs.ms / ours.ms);
        let (input, Cost { ms, megabytes }) = (describe(input)?, ours);
        println!(
            "| `{arguments}` | {input} | {ms:.1} | {megabytes:.1} | `{program}` | {:.1} | {ratio:.1} |",
            theirs.ms
        );
    }
    Ok(())
}

fn scaling(sh: &Shell, inputs: &Inputs) -> Result<()> {
    let tool = wavestart(sh)?;
    heading(&[
        "Ten times the",
        "Command",
        "Larger input",
        "ms",
        "Time",
        "Memory",
        "Peak memory / input",
    ]);
    for (what, arguments, [small, large]) in &inputs.growing {
        let [one, ten] = measure([(&tool, arguments, small), (&tool, arguments, large)])?;
        let (time, memory) = (ten.ms / one.ms, ten.megabytes / one.megabytes);
        let peak = ten.megabytes * 1e6 / large.metadata()?.len() as f64;
        let input = describe(large)?;
        println!(
            "| {what} | `{arguments}` | {input} | {:.0} | {time:.1}x | {memory:.1}x | {peak:.1} |",
            ten.ms
        );
    }
    Ok(())
}

fn js(sh: &Shell, inputs: &Inputs) -> Result<()> {
    npm::pack(npm::RELEASE)?;
    let rows = [
        ("list", &inputs.ir),
        ("list", &inputs.debug_ir),
        ("explain", &inputs.ir),
        ("explain", &inputs.debug_ir),
        ("explain", &inputs.small_ir),
        ("check", &inputs.assembly),
        ("list", &inputs.object),
    ];
    heading(&["Function, in Node", "Input", "ms", "`opt-22` ms", "Times as fast"]);
    for (function, input) in rows {
        let ms: f64 = cmd!(sh, "node crates/js/bench.mjs {function} {input}").read()?.parse()?;
        let mut against = "| |".to_owned();
        if input.extension().is_some_and(|extension| extension == "ll") {
            let theirs = measure([reference(OPT, input)])?[0].ms;
            against = format!("{theirs:.1} | {:.1} |", theirs / ms);
        }
        println!("| `{function}` | {} | {ms:.1} | {against}", describe(input)?);
    }
    Ok(())
}

/// `BENCH_LIBRARY` in the environment names a large binary to open too.
fn page(sh: &Shell, inputs: &Inputs) -> Result<()> {
    site::build(sh)?;
    setup::chromium(sh)?;
    let npm = setup::npm()?;
    let parse = measure([reference(OPT, &inputs.ir)])?[0].ms.to_string();
    let bench = cmd!(sh, "{npm} --silent --prefix web run bench").env("BENCH_IR", &inputs.ir);
    Ok(bench.env("BENCH_OPT_MS", parse).run()?)
}
