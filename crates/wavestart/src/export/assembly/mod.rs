//! Kernels as assembly: a skeleton to start from, or a binary's kernel in a form that links hold.

mod directives;
mod metadata;

use std::collections::HashSet;
use std::fmt::Write;

use wavestart_abi::kernel_code::KEYS;
use wavestart_abi::report::{Kernel, MetadataEntry, PrologueOrigin, TargetReport};
use wavestart_abi::target::Os;

use crate::escape::printable;
use crate::terminal::{entry_comments, prologue_code};

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    /// The writer may use every register that the descriptor pays for.
    Skeleton,
    /// The counts stay as the report has them.
    Record,
}

/// A file that assembles to these kernels' descriptors and metadata, with each one's entry
/// registers as comments, its prologue, and a place for its body.
///
/// # Errors
///
/// One file has one target, so the kernels must share it.
pub fn skeleton(kernels: &[Kernel]) -> Result<String, String> {
    let Some(first) = kernels.first() else { return Ok(String::new()) };
    let whole_file = |TargetReport { triple, id, code_object_version, .. }: &TargetReport| {
        (triple.clone(), id.clone(), *code_object_version)
    };
    if let Some(other) =
        kernels.iter().find(|it| whole_file(&it.target) != whole_file(&first.target))
    {
        let (one, other) = (&first.target.id, &other.target.id);
        return Err(format!(
            "one assembly file cannot be for both {one} and {other}; choose a kernel or a processor"
        ));
    }
    let (target, mut stages) = (first.target.target(), HashSet::new());
    if target.is_r600() {
        return Err("LLVM has no assembler for R600".into());
    }
    if target.os == Os::Pal
        && !kernels.iter().all(|kernel| stages.insert(kernel.stage.hardware_stage()))
    {
        return Err("a PAL pipeline has one shader for each stage; choose a kernel".into());
    }
    Ok(file(kernels, Purpose::Skeleton))
}

/// A kernel's descriptor and metadata without its code. A link holds this in place of a binary.
pub fn stated(kernel: &Kernel) -> String {
    file(std::slice::from_ref(kernel), Purpose::Record)
}

fn file(kernels: &[Kernel], purpose: Purpose) -> String {
    let TargetReport { triple, processor, id, features, code_object_version, .. } =
        &kernels[0].target;
    let mattr =
        if features.is_empty() { String::new() } else { format!(" -mattr={}", features.join(",")) };
    let mut out = format!(
        "; RUN: llvm-mc -triple={triple} -mcpu={processor}{mattr} -filetype=obj %s -o %t.o\n"
    );
    out += match purpose {
        Purpose::Skeleton => "; A skeleton, written by Wavestart. The line above assembles it.\n\n",
        Purpose::Record => "; What a binary states about one kernel. Its code is not here.\n\n",
    };
    if let Some(version) = code_object_version {
        if *version < 4 {
            _ = writeln!(out, "\t; It was version {version}, which LLVM no longer assembles.");
        }
        _ = writeln!(out, "\t.amdhsa_code_object_version {}", version.max(&4));
        _ = writeln!(out, "\t.amdgcn_target \"{triple}--{id}\"");
    }
    let (mut symbols, mut names, mut entries) = (HashSet::new(), Vec::new(), String::new());
    for (index, kernel) in kernels.iter().enumerate() {
        let target = kernel.target.target();
        let name = symbol(&kernel.name, &mut symbols);
        let spelt = if is_plain(&name) { name.clone() } else { format!("\"{name}\"") };
        if matches!(target.os, Os::Mesa | Os::None) {
            config(&mut out, kernel);
        }
        code(&mut out, kernel, &spelt, index, purpose);
        if target.is_hsa() {
            let counts = directives::write(&mut out, kernel, &target, &spelt, purpose);
            metadata::write_kernel(
                &mut entries,
                kernel,
                &name,
                (purpose == Purpose::Skeleton).then_some(counts),
            );
        }
        names.push(name);
    }
    if let Some(version) = code_object_version {
        metadata::write(&mut out, &entries, &format!("{triple}--{id}"), *version);
    } else if kernels[0].target.target().os == Os::Pal {
        metadata::write_pal(&mut out, kernels, &names);
    }
    out
}

fn code(out: &mut String, kernel: &Kernel, symbol: &str, index: usize, purpose: Purpose) {
    out.push('\n');
    if let Some(demangled) = &kernel.demangled {
        _ = writeln!(out, "; Kernel {}", printable(demangled));
    }
    _ = writeln!(out, "\t.text\n\t.globl {symbol}\n\t.protected {symbol}\n\t.p2align 8");
    _ = writeln!(out, "\t.type {symbol},@function\n{symbol}:");
    let is_header = |entry: &&MetadataEntry| KEYS.iter().any(|key| key.name == entry.key);
    let header: String = (kernel.metadata.iter().filter(is_header))
        .map(|entry| format!("\t\t{} = {}\n", entry.key, printable(&entry.value)))
        .collect();
    if !header.is_empty() && kernel.target.code_object_version.is_none() {
        _ = writeln!(out, "\t.amd_kernel_code_t\n{header}\t.end_amd_kernel_code_t");
    }
    if purpose == Purpose::Record {
        return;
    }
    let mut lines = entry_comments(kernel);
    // A file's own first instructions are no prologue, and may need its macros and labels.
    if kernel.prologue_origin != PrologueOrigin::Stated {
        lines += &prologue_code(kernel).replace(".L", &format!(".L{index}_"));
    }
    for line in lines.lines() {
        let is_label = line.split(' ').next().is_some_and(|word| word.ends_with(':'));
        _ = writeln!(out, "{}{line}", if is_label { "" } else { "\t" });
    }
    _ = writeln!(out, "\n\t; The body goes here.\n\n\ts_endpgm");
    _ = writeln!(out, ".Lend{index}:\n\t.size {symbol}, .Lend{index}-{symbol}");
}

/// The pairs of address and value from which Mesa programs registers.
fn config(out: &mut String, kernel: &Kernel) {
    out.push_str("\t.section .AMDGPU.config,\"\",@progbits\n");
    for word in &kernel.words {
        let Some(address) = word.address else { continue };
        _ = writeln!(out, "\t.long {address:#x} ; {}\n\t.long {:#010x}", word.name, word.value);
    }
}

/// The name, less what no symbol in assembly can hold, and unlike those already `taken`.
fn symbol(name: &str, taken: &mut HashSet<String>) -> String {
    let unfit = |character: char| {
        matches!(character, '"' | '\\' | '@') || crate::escape::is_active(character)
    };
    let mut symbol = name.replace(unfit, "_");
    // Such names are the assembler's own, and never reach the object.
    if symbol.is_empty() || symbol.starts_with('.') {
        symbol.insert(0, '_');
    }
    while taken.contains(&symbol) {
        symbol += &format!("_{}", taken.len());
    }
    taken.insert(symbol.clone());
    symbol
}

fn is_plain(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.".contains(&byte))
}
