//! Tells IR from the source languages that people paste in its place.

use wavestart_abi::diagnostic::UNSUPPORTED;
use wavestart_abi::{Diagnostic, Operand, Span, reason};

/// A language, words that only it uses, and the command that makes IR from it.
#[rustfmt::skip]
const LANGUAGES: [(&str, &[&str], &str); 4] = [
    ("HIP", &["__global__", "__device__", "threadIdx.", "#include <hip/"],
     "clang -x hip --offload-device-only --offload-arch=gfx942 -O2 -S -emit-llvm kernel.hip -o kernel.ll"),
    ("OpenCL", &["__kernel ", "kernel void ", "get_global_id("],
     "clang -x cl -target amdgcn-amd-amdhsa -mcpu=gfx942 -nogpulib -O2 -S -emit-llvm kernel.cl -o kernel.ll"),
    ("Python", &["@triton.jit", "import triton", "import torch", "tl.program_id", "def "],
     "print(kernel[grid](*args).asm[\"llir\"])"),
    ("C or C++", &["#include <", "int main("],
     "clang -x hip --offload-device-only --offload-arch=gfx942 -O2 -S -emit-llvm kernel.hip -o kernel.ll"),
];

/// Each line that is not an IR comment, trimmed, with its number.
fn code_lines(text: &str) -> impl Iterator<Item = (u32, &str)> {
    (1..)
        .zip(text.lines().map(str::trim))
        .filter(|(_, line)| !line.is_empty() && !line.starts_with(';'))
}

/// Whether a line that only IR has comes before one that only assembly has. Blank text counts.
pub fn looks_like_ir(text: &str) -> bool {
    const STARTS: [&str; 6] = [
        "define ",
        "declare ",
        "target triple",
        "target datalayout",
        "source_filename",
        "attributes #",
    ];
    let is_ir = |line: &str| {
        STARTS.iter().any(|start| line.starts_with(start))
            || line.starts_with(['@', '%', '!']) && line.contains(" = ")
    };
    let is_assembly = |line: &str| {
        line.starts_with(".amd") || line.starts_with(".text") || line.starts_with("s_endpgm")
    };
    let mut lines = code_lines(text).map(|(_, line)| line).peekable();
    lines.peek().is_none()
        || lines
            .find(|line| is_ir(line) || is_assembly(line) || line.contains("amdgpu_kernel void @"))
            .is_some_and(|line| !is_assembly(line))
}

/// For HIP, OpenCL or Python, one error with the command that makes IR from it.
pub fn foreign_source(text: &str) -> Option<Diagnostic> {
    const LINES_SEARCHED: usize = 2000;
    let lines = || {
        code_lines(text).take(LINES_SEARCHED).filter(|(_, line)| !line.starts_with(['/', '*', '.']))
    };
    LANGUAGES.iter().find_map(|(language, signs, command)| {
        // A sign that is one short word must start its line.
        let shows = |line: &str, sign: &str| {
            if sign.len() < 5 { line.starts_with(sign) } else { line.contains(sign) }
        };
        let (line, found) = lines().find(|(_, line)| signs.iter().any(|sign| shows(line, sign)))?;
        let start = (found.as_ptr().addr() - text.as_ptr().addr()) as u32;
        let reason = reason!(
            UNSUPPORTED,
            "This looks like {}, and Wavestart reads LLVM IR. Make it with {}",
            *language,
            Operand::code(*command)
        );
        Some(Diagnostic::error(reason).at(Span {
            file: 0,
            start,
            end: start + found.len() as u32,
            line,
        }))
    })
}
