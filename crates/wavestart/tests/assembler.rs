//! Holds skeletons and C headers against LLVM 22's assembler and clang.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use fastrand::Rng;
use wavestart::abi::Severity;
use wavestart::abi::report::Kernel;
use wavestart::abi::target::{Generation, Os, PROCESSORS, SWITCHES, Target};
use wavestart::{Options, Workspace, export};

/// Names that mean something else to C, YAML or the assembler.
const NAMES: [&str; 16] = [
    "out",
    "n",
    "y",
    "class",
    "1e3",
    "0",
    "null",
    "a b",
    "a.b",
    "a_b",
    r"*/ #error\0A",
    r"\22\5C",
    "x: [#",
    "é🌊",
    "__LINE__",
    "hidden_heap_v1",
];
const TYPES: [&str; 12] = [
    "i1",
    "i8",
    "i16",
    "i32",
    "i64",
    "half",
    "float",
    "double",
    "<3 x float>",
    "[5 x i8]",
    "ptr addrspace(1)",
    "ptr addrspace(3)",
];

fn module(rng: &mut Rng) -> (String, Options) {
    let fit = PROCESSORS.iter().filter(|processor| processor.generation >= Generation::Gfx7);
    let processor = rng.choice(fit.collect::<Vec<_>>()).unwrap();
    let target = Target::new(processor, Os::Hsa);
    let switches = SWITCHES.iter().filter(|switch| (switch.offered)(&target));
    let mattr = rng.choice(switches.collect::<Vec<_>>()).map(|switch| format!("+{}", switch.name));
    let options = Options {
        mcpu: Some(processor.name.into()),
        mattr: mattr.filter(|_| rng.bool()),
        code_object_version: Some(if processor.name.contains("generic") {
            6
        } else {
            rng.u32(4..=6)
        }),
        infer_attributes: rng.bool(),
        usage: rng.bool().then(|| format!("vgprs={},sgprs={}", rng.u32(3..=128), rng.u32(24..=88))),
        ..Options::default()
    };
    let mut names = NAMES;
    rng.shuffle(&mut names);
    let preloaded = rng.usize(..3);
    let parameters: Vec<_> = (0..rng.usize(..7))
        .map(|at| match at < preloaded {
            true => format!("i32 inreg %\"{}\"", names[at]),
            false => format!("{} %\"{}\"", rng.choice(TYPES).unwrap(), names[at]),
        })
        .collect();
    let mut source = format!(
        "@lds = addrspace(3) global [{} x i32] poison\ndeclare void @other()\n",
        rng.u32(1..4000)
    );
    _ = writeln!(
        source,
        "define amdgpu_kernel void @\"{}\"({}) {{",
        names[15],
        parameters.join(", ")
    );
    let steps = [
        "%frame = alloca [300 x i32], addrspace(5)\nstore volatile i32 1, ptr addrspace(5) %frame",
        "store volatile i32 1, ptr addrspace(3) @lds",
        "call void @other()",
    ];
    steps.iter().filter(|_| rng.u8(..3) == 0).for_each(|step| _ = writeln!(source, "{step}"));
    (source + "ret void\n}\n", options)
}

fn run(folder: &Path, line: &str) {
    let mut words = line.split(' ');
    let output =
        Command::new(words.next().unwrap()).args(words).current_dir(folder).output().unwrap();
    assert!(
        output.status.success(),
        "{line} in {folder:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
}

fn only_kernel(name: &str, bytes: impl Into<Vec<u8>>, options: Options) -> Kernel {
    let mut report = Workspace::new(name, bytes, options).analyze().report();
    let errors: Vec<_> =
        report.diagnostics.iter().filter(|found| found.severity == Severity::Error).collect();
    assert!(errors.is_empty(), "{name}: {}", errors[0].message);
    report.kernels.pop().unwrap()
}

fn layout(kernel: &Kernel) -> Vec<(u64, u64, &str)> {
    kernel
        .args
        .iter()
        .map(|argument| (argument.offset, argument.size, &*argument.value_kind))
        .collect()
}

#[test]
#[ignore = "needs LLVM 22: cargo xtask test exports"]
fn skeletons_assemble_to_the_reported_descriptor_and_headers_compile() {
    let folder = &Path::new(env!("CARGO_TARGET_TMPDIR")).join("exports");
    std::fs::create_dir_all(folder).unwrap();
    let mut all = Vec::new();
    for seed in 0..200 {
        let (source, options) = module(&mut Rng::with_seed(seed));
        let kernel = only_kernel(&source, &*source, options);
        // Twice, so that symbols and labels must be kept apart.
        let skeleton = export::skeleton(&[kernel.clone(), kernel.clone()]).unwrap();
        std::fs::write(folder.join("k.s"), &skeleton).unwrap();
        let assemble = skeleton.lines().next().unwrap().replace("; RUN: llvm-mc", "llvm-mc-22");
        run(folder, &assemble.replace("%s", "k.s").replace("%t", "k"));
        run(folder, "llvm-objcopy-22 --dump-section .rodata=k.kd k.o");
        let assembled: String = std::fs::read(folder.join("k.kd"))
            .unwrap()
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect();
        assert_eq!(
            kernel.descriptor.as_ref().unwrap().repeat(2),
            assembled,
            "seed {seed}:\n{skeleton}"
        );

        // What LLVM made of the metadata, and what a link to that object would show.
        let object =
            only_kernel(&skeleton, std::fs::read(folder.join("k.o")).unwrap(), Options::default());
        let stated = export::stated(&object);
        for again in [
            &object,
            &only_kernel(&skeleton, &*skeleton, Options::default()),
            &only_kernel(&stated, &*stated, Options::default()),
        ] {
            assert_eq!(
                (&again.descriptor, layout(again)),
                (&kernel.descriptor, layout(&kernel)),
                "seed {seed}"
            );
        }
        all.push(kernel);
    }
    std::fs::write(folder.join("k.h"), export::c_header(&all)).unwrap();
    std::fs::write(folder.join("k.c"), "#include \"k.h\"\n").unwrap();
    for language in ["-std=c11", "-std=gnu23", "-xc++ -std=c++11"] {
        run(
            folder,
            &format!("clang-22 {language} -Wall -Wextra -Wpedantic -Werror -fsyntax-only k.c"),
        );
    }
}
