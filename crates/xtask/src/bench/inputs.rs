//! What is timed: clang's output for `kernels.hip`, and files that grow in one dimension.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::{root, say, setup};

pub struct Inputs {
    pub small_ir: PathBuf,
    pub ir: PathBuf,
    pub debug_ir: PathBuf,
    pub unoptimised_ir: PathBuf,
    pub assembly: PathBuf,
    /// A code object of 80 kernels.
    pub object: PathBuf,
    /// What grows, the command to time, and a file with one ten times its size.
    pub growing: Vec<(&'static str, &'static str, [PathBuf; 2])>,
}

type Grower = fn(&mut dyn Write, usize) -> io::Result<()>;

const GROWING: &[(&str, &str, &str, usize, Grower)] = &[
    ("one body", "explain", "ll", 40_000, long_body),
    ("kernels", "explain", "ll", 1_000, many_kernels),
    ("call depth", "explain --infer-attributes", "ll", 5_000, deep_calls),
    ("macro uses", "check", "s", 10_000, macro_uses),
];

impl Inputs {
    pub fn make(sh: &Shell) -> Result<Self> {
        let clang = setup::debian(sh, "clang-22", &["clang-22"])?;
        setup::debian(sh, "ld.lld-22", &["lld-22"])?;
        setup::debian(sh, "opt-22", &["llvm-22"])?;
        let folder = sh.create_dir(root().join("target/bench"))?;
        say("Compiling the inputs");
        let compile = |name: &str, shapes: u32, flags: &str| -> Result<PathBuf> {
            let hip = "-x hip -std=c++17 -O2 --offload-device-only --offload-arch=gfx942 \
                       --no-gpu-bundle-output -nogpulib -nogpuinc crates/xtask/src/bench/kernels.hip";
            let (flags, output) = (hip.split(' ').chain(flags.split(' ')), folder.join(name));
            let shapes = format!("-DSHAPES={shapes}");
            cmd!(sh, "{clang} {flags...} {shapes} -o {output}").quiet().run()?;
            Ok(output)
        };
        let ir = compile("kernels.ll", 25, "-S -emit-llvm")?;
        let library = compile("library.ll", 250, "-S -emit-llvm")?;
        let mut growing = vec![("compiled code", "explain", [ir.clone(), library])];
        for (what, arguments, extension, count, grow) in GROWING {
            let [small, large] = [*count, 10 * count].map(|count| {
                let path = folder.join(format!("{}-{count}.{extension}", what.replace(' ', "-")));
                write(&path, count, *grow).map(|()| path)
            });
            growing.push((*what, *arguments, [small?, large?]));
        }
        Ok(Self {
            small_ir: compile("small.ll", 1, "-S -emit-llvm")?,
            ir,
            debug_ir: compile("kernels-g.ll", 10, "-g -S -emit-llvm")?,
            unoptimised_ir: compile("kernels-O0.ll", 40, "-O0 -S -emit-llvm")?,
            assembly: compile("kernels.s", 30, "-S")?,
            object: compile("kernels.hsaco", 10, "-c")?,
            growing,
        })
    }
}

/// Streams, because a child's peak memory is never reported below this process's.
fn write(path: &Path, count: usize, grow: Grower) -> io::Result<()> {
    let mut out = BufWriter::new(File::create(path)?);
    grow(&mut out, count)?;
    out.flush()
}

const MODULE: &str = "; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942";

fn long_body(out: &mut dyn Write, count: usize) -> io::Result<()> {
    writeln!(out, "{MODULE}\ndefine amdgpu_kernel void @k(ptr addrspace(1) %p0) {{")?;
    for at in 0..count / 2 {
        writeln!(
            out,
            "  %p{} = getelementptr inbounds i32, ptr addrspace(1) %p{at}, i64 1",
            at + 1
        )?;
        writeln!(out, "  store i32 {at}, ptr addrspace(1) %p{at}, align 4")?;
    }
    writeln!(out, "  ret void\n}}")
}

fn many_kernels(out: &mut dyn Write, count: usize) -> io::Result<()> {
    writeln!(out, "{MODULE}\ndeclare i32 @llvm.amdgcn.workitem.id.x()")?;
    (0..count).try_for_each(|at| {
        writeln!(
            out,
            "define amdgpu_kernel void @k{at}(ptr addrspace(1) %out, i32 %n) {{\n  \
               %id = call i32 @llvm.amdgcn.workitem.id.x()\n  \
               %at = getelementptr i32, ptr addrspace(1) %out, i32 %id\n  \
               store i32 %n, ptr addrspace(1) %at\n  ret void\n}}"
        )
    })
}

fn deep_calls(out: &mut dyn Write, count: usize) -> io::Result<()> {
    writeln!(
        out,
        "{MODULE}\ndefine amdgpu_kernel void @k() {{\n  call void @f0()\n  ret void\n}}"
    )?;
    for at in 0..count {
        writeln!(
            out,
            "define void @f{at}() noinline norecurse {{\n  call void @f{}()\n  ret void\n}}",
            at + 1
        )?;
    }
    writeln!(out, "define void @f{count}() noinline norecurse {{\n  ret void\n}}")
}

fn macro_uses(out: &mut dyn Write, count: usize) -> io::Result<()> {
    writeln!(out, ".amdgcn_target \"amdgcn-amd-amdhsa--gfx900\"")?;
    writeln!(
        out,
        ".macro step to, by\n  v_add_u32 v[\\to], \\by, v0\n.endm\n.text\n.p2align 8\nk:"
    )?;
    (0..count).try_for_each(|at| writeln!(out, "  step {}, {}", 1 + at % 7, at % 64))?;
    writeln!(out, "  s_endpgm\n.rodata\n.p2align 6\n.amdhsa_kernel k")?;
    writeln!(out, "  .amdhsa_next_free_vgpr 8\n  .amdhsa_next_free_sgpr 8\n.end_amdhsa_kernel")
}
