//! Runs a `cargo fuzz` target, seeded with the project's own samples and cases.

use std::path::Path;

use anyhow::{Result, bail};
use xshell::{Shell, cmd};

use crate::{root, say, setup};

type Seeder = fn(&Shell, &Path) -> Result<()>;

const TARGETS: &[(&str, Seeder)] = &[
    ("ir", |sh, corpus| copy(sh, "*.ll", corpus)),
    ("assembly", |sh, corpus| copy(sh, "*.s", corpus).and(compile(sh, "asm", corpus))),
    ("bundle", |sh, corpus| compile(sh, "obj", corpus).and_then(|()| bundle(sh, corpus))),
    ("link", |sh, corpus| copy(sh, "*.link", corpus)),
];

pub fn run(sh: &Shell, arguments: &[String]) -> Result<()> {
    let chosen = arguments.first().and_then(|asked| TARGETS.iter().find(|(name, _)| name == asked));
    let Some((target, seed)) = chosen else {
        bail!("usage: cargo xtask fuzz ir|assembly|bundle|link [SECONDS]");
    };
    let seconds = arguments.get(1).map_or("600", String::as_str);
    setup::cargo_fuzz(sh)?;

    let folder = root().join("target/fuzz");
    let corpus = sh.create_dir(folder.join("corpus").join(target))?;
    let found = sh.create_dir(folder.join("found").join(target))?;
    seed(sh, &corpus)?;
    say(&format!("Fuzzing. An input that fails is kept in {}", found.display()));
    // The engine has no unsafe code for a sanitizer to watch, and without one stable Rust will do.
    let build = "--fuzz-dir crates/fuzz --features libfuzzer --sanitizer none --debug-assertions"
        .split(' ');
    let limits = "-timeout=10 -rss_limit_mb=2048 -max_len=32768 -print_final_stats=1".split(' ');
    cmd!(sh, "cargo fuzz run {build...} --target-dir {folder} {target} {corpus}")
        .arg("--")
        .args(limits)
        .args([
            format!("-max_total_time={seconds}"),
            format!("-artifact_prefix={}/", found.display()),
        ])
        .env("CARGO_PROFILE_RELEASE_LTO", "off")
        .env("CARGO_PROFILE_RELEASE_STRIP", "none")
        .run()?;
    Ok(())
}

fn copy(sh: &Shell, pattern: &str, corpus: &Path) -> Result<()> {
    for file in cmd!(sh, "git ls-files {pattern}").read()?.lines() {
        let bytes = sh.read_binary_file(file)?;
        // A link ends with its version, and not with the file's newline.
        let seed = if file.ends_with(".link") { bytes.trim_ascii_end() } else { &bytes };
        sh.write_file(corpus.join(file.replace('/', "-")), seed)?;
    }
    Ok(())
}

/// Writes what `llc` makes of each sample, for the target on its `RUN:` line.
fn compile(sh: &Shell, kind: &str, corpus: &Path) -> Result<()> {
    let llc = setup::debian(sh, "llc-22", &["llvm-22"])?;
    for file in cmd!(sh, "git ls-files web/samples/*.ll").read()?.lines() {
        let text = sh.read_file(file)?;
        let run_line = text.lines().find(|line| line.contains("RUN:")).unwrap_or_default();
        let flags = run_line
            .rsplit('|')
            .next()
            .into_iter()
            .flat_map(str::split_whitespace)
            .filter(|flag| flag.starts_with("-m"));
        let seed =
            corpus.join(Path::new(file).with_extension(kind).file_name().unwrap_or_default());
        cmd!(sh, "{llc} {flags...} -filetype={kind} {file} -o {seed}").quiet().run()?;
    }
    Ok(())
}

/// Writes a plain and a compressed bundle, and a host object that holds one.
fn bundle(sh: &Shell, corpus: &Path) -> Result<()> {
    let clang = setup::debian(sh, "clang-22", &["clang-22", "clang-tools-22", "lld-22"])?;
    let source = "__attribute__((global)) void k(int *out) { *out = 1; }";
    let hip = "-c -x hip - -O2 --offload-arch=gfx900 --offload-arch=gfx1100 -nogpulib -nogpuinc";
    let kinds = [
        ("plain", "--offload-device-only"),
        ("compressed", "--offload-device-only --offload-compress"),
        ("host", "-fno-hip-new-launch-api"),
    ];
    for (name, flags) in kinds {
        let (flags, seed) = (hip.split(' ').chain(flags.split(' ')), corpus.join(name));
        cmd!(sh, "{clang} {flags...} -o {seed}").stdin(source).quiet().run()?;
    }
    Ok(())
}
