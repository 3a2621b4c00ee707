//! Holds the engine to LLVM. The tests that run LLVM are ignored by default; `cargo xtask conform`
//! runs them, and with `--record` rewrites what is recorded from it.

mod generate;
mod judge;
mod llvm;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs, thread};

use judge::Tally;
use llvm::Record;
use wavestart::abi::target::{PROCESSORS, Processor};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn files(folder: &str, extensions: &[&str]) -> Vec<PathBuf> {
    let paths = fs::read_dir(root().join(folder)).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = paths
        .filter(|path| {
            extensions.iter().any(|wanted| path.extension().is_some_and(|own| own == *wanted))
        })
        .collect();
    paths.sort();
    assert!(!paths.is_empty(), "{folder} has no inputs");
    paths
}

fn setting(name: &str) -> Option<String> {
    env::var(format!("WAVESTART_{name}")).ok()
}

fn number(name: &str, default: u64) -> u64 {
    setting(name).map_or(default, |text| text.parse().unwrap())
}

/// Rewrites a recorded file if asked to, and otherwise checks that it is current.
fn keep(path: &Path, live: &str) {
    if setting("RECORD").is_some() {
        fs::write(path, live).unwrap();
    }
    let recorded = fs::read_to_string(path).unwrap_or_default();
    assert!(
        recorded == live,
        "{} is not what LLVM gives; run `cargo xtask conform --record`",
        path.display()
    );
}

/// Judges each (name, source) against the live LLVM, on all cores.
fn judge_live(modules: &[(String, String)], may_reject: bool) -> Tally {
    let share = modules.len().div_ceil(thread::available_parallelism().map_or(1, usize::from));
    let judge_all = |modules: &[(String, String)]| {
        let mut tally = Tally::default();
        for (name, source) in modules {
            match llvm::record(source) {
                // `llc` deletes a function whose features the processor lacks.
                Ok(record) if may_reject && record.entries.is_empty() => tally.rejected += 1,
                Ok(record) => tally.judge(name, source, &record),
                Err(_) if may_reject => tally.rejected += 1,
                Err(error) => panic!("LLVM rejects {name}: {error}"),
            }
        }
        tally
    };
    thread::scope(|scope| {
        let workers: Vec<_> =
            modules.chunks(share).map(|chunk| scope.spawn(move || judge_all(chunk))).collect();
        workers
            .into_iter()
            .map(|worker| worker.join().unwrap())
            .fold(Tally::default(), Tally::merged)
    })
}

#[test]
fn cases_match_what_was_recorded_from_llvm() {
    let mut tally = Tally::default();
    for path in files("tests/cases", &["ll"]) {
        let record: Record =
            fs::read_to_string(path.with_extension("expected")).unwrap().parse().unwrap();
        tally.judge(&path.display().to_string(), &fs::read_to_string(&path).unwrap(), &record);
    }
    tally.require(100, 100);
}

#[test]
#[ignore = "runs LLVM"]
fn records_are_current() {
    for path in files("tests/cases", &["ll"]) {
        let record = llvm::record(&fs::read_to_string(&path).unwrap())
            .unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        keep(&path.with_extension("expected"), &record.to_string());
    }
    keep(&root().join("../abi/src/intrinsics.txt"), &llvm::intrinsic_stems());
}

#[test]
#[ignore = "runs LLVM"]
fn every_processor_that_llc_lists_has_a_row() {
    let ours: BTreeSet<_> = PROCESSORS
        .iter()
        .flat_map(Processor::names)
        .chain(["generic", "generic-hsa"])
        .map(String::from)
        .collect();
    assert_eq!(ours, llvm::processors());
}

#[test]
#[ignore = "runs LLVM"]
fn no_feature_that_llc_lists_breaks_a_promise() {
    const KERNEL: &str = r#"
@lds = addrspace(3) global [700 x i32] poison
define amdgpu_kernel void @k(i32 %n) "amdgpu-no-implicitarg-ptr" {
  %slot = alloca [20 x i32], addrspace(5)
  store volatile i32 0, ptr addrspace(5) %slot
  store volatile i32 0, ptr addrspace(3) @lds
  call void asm sideeffect "", "~{v40},~{s30},~{vcc}"()
  ret void
}"#;
    let mut random = fastrand::Rng::with_seed(number("SEED", 1));
    let processors: Vec<_> = PROCESSORS.iter().filter(|row| !row.is_r600()).collect();
    let mut modules = Vec::new();
    for feature in llvm::features() {
        for sign in ['+', '-'] {
            let processor = random.choice(&processors).unwrap().name;
            let system = random.choice(["amdhsa", "amdpal", "mesa3d"]).unwrap();
            let flags =
                format!("-mtriple=amdgcn-amd-{system} -mcpu={processor} -mattr={sign}{feature}");
            modules.push((flags.clone(), format!("; RUN: llc {flags}{KERNEL}")));
        }
    }
    judge_live(&modules, true).require(85, 85);
}

#[test]
#[ignore = "runs LLVM"]
fn samples_match_llvm() {
    let read = |path: PathBuf| (path.display().to_string(), fs::read_to_string(path).unwrap());
    judge_live(
        &files("../../web/samples", &["ll"]).into_iter().map(read).collect::<Vec<_>>(),
        false,
    )
    .require(100, 100);
}

#[test]
#[ignore = "runs LLVM"]
fn what_clang_writes_matches_llvm() {
    let mut modules = Vec::new();
    for path in files("tests/sources", &["hip", "cl"]) {
        for processor in ["gfx803", "gfx906", "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1201"] {
            for level in [&["-O0", "-g"][..], &["-O2"]] {
                modules.push((
                    format!("{} {processor} {level:?}", path.display()),
                    llvm::clang(&path, processor, level),
                ));
            }
        }
    }
    judge_live(&modules, false).require(100, 95);
}

#[test]
#[ignore = "runs LLVM"]
fn random_modules_match_llvm() {
    let (first, count) = (number("SEED", 1), number("COUNT", 300));
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("random");
    fs::create_dir_all(&folder).unwrap();
    let write = |seed: u64| {
        let (path, source) = (folder.join(format!("{seed}.ll")), generate::module(seed));
        fs::write(&path, &source).unwrap();
        (path.display().to_string(), source)
    };
    let tally = judge_live(&(first..first + count).map(write).collect::<Vec<_>>(), true);
    assert!(
        tally.rejected * 10 < count as usize,
        "LLVM rejects {} of {count} modules",
        tally.rejected
    );
    tally.require(98, 95);
}

#[test]
#[ignore = "runs LLVM"]
fn with_no_processor_named_promises_hold_on_any() {
    let (first, mut tally) = (number("SEED", 1), Tally::default());
    for seed in first..first + number("COUNT", 300) / 3 {
        let source = generate::module(seed);
        let (run_line, rest) = source.split_once('\n').unwrap();
        let flag = |name| run_line.split(' ').find_map(|word| word.strip_prefix(name)).unwrap();
        let (triple, processor) = (flag("-mtriple="), flag("-mcpu="));
        let unnamed = format!("target triple = \"{triple}\"\n{rest}");
        let record = llvm::record(&format!("; RUN: llc -mcpu={processor}\n{unnamed}"));
        if let Some(record) = record.ok().filter(|_| triple.starts_with("amdgcn")) {
            let name = format!("seed {seed} on {processor}");
            tally.judge(&name, &unnamed, &Record { usage: String::new(), ..record });
        }
    }
    tally.require(0, 0);
}
