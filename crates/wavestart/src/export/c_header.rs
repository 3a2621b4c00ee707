//! The kernarg segment as a C struct, for launchers.

use std::collections::HashSet;
use std::fmt::Write;

use wavestart_abi::Certainty;
use wavestart_abi::report::{Argument, Kernel};

use crate::escape::printable;
use crate::terminal::target_line;

/// A header for C11 and C++11 with a struct for each kernel's arguments, hidden ones included.
/// Static assertions hold every member to its offset.
pub fn c_header(kernels: &[Kernel]) -> String {
    let mut out = String::from(
        "/* Kernarg segments, written by Wavestart. Pointers are the GPU's addresses. */\n\
         #pragma once\n\n\
         #include <assert.h>\n#include <stddef.h>\n#include <stdint.h>\n",
    );
    let mut tags = Names::default();
    for kernel in kernels {
        let tag = tags.fresh(&format!("{}_kernargs", kernel.name));
        let title = kernel.demangled.as_ref().unwrap_or(&kernel.name);
        _ = writeln!(out, "\n{}", comment(&format!("{title} on {}", target_line(&kernel.target))));
        write_struct(&mut out, &tag, kernel);
    }
    out
}

fn write_struct(out: &mut String, tag: &str, kernel: &Kernel) {
    let mut arguments: Vec<_> = kernel.args.iter().filter(|argument| argument.size > 0).collect();
    arguments.sort_by_key(|argument| argument.offset);
    let size = segment_size(kernel);
    if size == 0 {
        out.push_str("/* It takes no arguments. */\n");
        return;
    }
    let (mut names, mut assertions, mut end) = (Names::default(), String::new(), 0);
    let pad = |out: &mut String, names: &mut Names, from: u64, to: u64| {
        if to > from {
            _ = writeln!(
                out,
                "    uint8_t {}[{}];",
                names.fresh(&format!("padding_{from}")),
                to - from
            );
        }
    };
    // Packed, because a segment's size need not be a multiple of its alignment.
    _ = writeln!(out, "#pragma pack(push, 1)\nstruct {tag} {{");
    for (index, argument) in arguments.into_iter().enumerate() {
        let Argument { offset, size, .. } = *argument;
        if offset < end {
            let label = argument.label();
            _ = writeln!(
                out,
                "    {}",
                comment(&format!("{label} at {offset} overlaps the member above"))
            );
            continue;
        }
        pad(out, &mut names, end, offset);
        let unnamed = argument.name.is_none() && !argument.is_hidden();
        let name = names.fresh(&if unnamed {
            format!("arg{index}")
        } else {
            argument.label().to_string()
        });
        let member = match scalar_type(argument) {
            Some(scalar) => format!("{scalar} {name};"),
            None => format!("uint8_t {name}[{size}];"),
        };
        _ = writeln!(out, "    {member:<43} {}", comment(&describe(argument)));
        _ = writeln!(
            assertions,
            "static_assert(offsetof(struct {tag}, {name}) == {offset}, \"offset\");"
        );
        end = offset.saturating_add(size);
    }
    pad(out, &mut names, end, size);
    _ = writeln!(out, "}};\n#pragma pack(pop)\n");
    _ = writeln!(out, "{assertions}static_assert(sizeof(struct {tag}) == {size}, \"size\");");
}

fn describe(argument: &Argument) -> String {
    let mut words = format!("{:#05x}", argument.offset);
    let kind = Some(&argument.value_kind).filter(|_| !argument.is_hidden());
    let doubt = (argument.certainty != Certainty::Exact).then(|| argument.certainty.name());
    let detail = argument.type_name.as_ref().or(kind).map(|detail| detail.as_str());
    detail.into_iter().chain(doubt).for_each(|word| words.extend([" ", word]));
    words
}

/// The largest of what the descriptor, the metadata and the arguments call for.
pub(super) fn segment_size(kernel: &Kernel) -> u64 {
    let described = kernel.words.iter().filter(|word| word.name == "kernarg_size");
    let stated = kernel.metadata.iter().filter(|entry| entry.key == ".kernarg_segment_size");
    let ends = kernel.args.iter().map(|argument| argument.offset.saturating_add(argument.size));
    ends.chain(described.map(|word| word.value.into()))
        .chain(stated.filter_map(|entry| entry.value.parse().ok()))
        .max()
        .unwrap_or(0)
}

fn scalar_type(argument: &Argument) -> Option<&'static str> {
    Some(match (argument.size, argument.type_name.as_deref()) {
        (4, Some("float")) => "float",
        (8, Some("double")) => "double",
        (4, Some("int")) => "int32_t",
        (8, Some("long")) => "int64_t",
        (_, Some(aggregate)) if aggregate.starts_with(['<', '[', '{', '%']) => return None,
        (1, _) => "uint8_t",
        (2, _) => "uint16_t",
        (4, _) => "uint32_t",
        (8, _) => "uint64_t",
        _ => return None,
    })
}

fn comment(text: &str) -> String {
    format!("/* {} */", printable(text).replace("*/", "* /").replace("/*", "/ *"))
}

/// Makes distinct C identifiers of any names.
#[derive(Default)]
struct Names(HashSet<String>);

impl Names {
    fn fresh(&mut self, wanted: &str) -> String {
        let mut name = wanted.replace(|character: char| !character.is_ascii_alphanumeric(), "_");
        // Compilers and the standard headers define macros and types with names like these.
        let reserved = name.starts_with("__")
            || (name.starts_with('_') && !name.starts_with("_Z"))
            || name.ends_with("_t")
            || ["_MAX", "_MIN", "_WIDTH"].iter().any(|suffix| name.ends_with(suffix))
            || KEYWORDS.split_whitespace().any(|keyword| keyword == name);
        if reserved || !name.starts_with(|first: char| first == '_' || first.is_alphabetic()) {
            name.insert_str(0, "arg_");
        }
        while self.0.contains(&name) {
            name += &format!("_{}", self.0.len());
        }
        self.0.insert(name.clone());
        name
    }
}

/// Of C and C++, and the lower-case macros that compilers predefine.
const KEYWORDS: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch \
    char class co_await co_return co_yield compl concept const const_cast consteval constexpr \
    constinit continue decltype default delete do double dynamic_cast else enum explicit export \
    extern false float for friend goto i386 if inline int linux long mutable namespace new \
    noexcept not not_eq NULL nullptr operator or or_eq private protected public register \
    reinterpret_cast requires restrict return short signed sizeof static static_assert \
    static_cast struct switch template this thread_local throw true try typedef typeid typename \
    typeof typeof_unqual union unix unsigned using virtual void volatile while xor xor_eq";
