//! The metadata blocks of AMDHSA and PAL.

use std::collections::BTreeMap;
use std::fmt::Write;

use wavestart_abi::report::{Kernel, ResourceKind};

use super::directives::Counts;
use crate::escape::printable;
use crate::export::c_header::segment_size;

pub fn write(out: &mut String, kernels: &str, target: &str, code_object_version: u32) {
    let minor = if code_object_version >= 5 { 2 } else { 1 };
    _ = write!(
        out,
        "\n\t.amdgpu_metadata\n---\namdhsa.version: [1, {minor}]\namdhsa.target: \"{target}\"\n\
         amdhsa.kernels:\n{kernels}...\n\t.end_amdgpu_metadata\n"
    );
}

/// One item of `amdhsa.kernels`. `counts` take the place of the report's register counts.
pub fn write_kernel(out: &mut String, kernel: &Kernel, symbol: &str, counts: Option<Counts>) {
    let used = |kind| kernel.resource(kind).map_or(0, |figure| figure.value);
    // The assembler insists on these, even where the source had no metadata.
    let required = [
        (".group_segment_fixed_size", used(ResourceKind::Lds)),
        (".kernarg_segment_align", 8),
        (".kernarg_segment_size", segment_size(kernel)),
        (".max_flat_workgroup_size", 1024),
        (".private_segment_fixed_size", used(ResourceKind::Scratch)),
        (".sgpr_count", used(ResourceKind::Sgprs)),
        (".vgpr_count", used(ResourceKind::Vgprs)),
        (".wavefront_size", kernel.target.wave_size.into()),
    ];
    let declared =
        counts.into_iter().flat_map(|it| [(".sgpr_count", it.sgprs), (".vgpr_count", it.vgprs)]);
    let number = |(key, value): (&'static str, u64)| (key, value.to_string());
    let mut entries: BTreeMap<&str, String> = required.map(number).into();
    entries.extend(own_entries(kernel));
    entries.extend(declared.map(number));

    _ = writeln!(
        out,
        "  - .name: {}\n    .symbol: {}",
        string(symbol),
        string(&format!("{symbol}.kd"))
    );
    entries.iter().for_each(|(key, value)| _ = writeln!(out, "    {key}: {value}"));
    if !kernel.args.is_empty() {
        out.push_str("    .args:\n");
    }
    for argument in &kernel.args {
        let (offset, size, kind) = (argument.offset, argument.size, string(&argument.value_kind));
        _ = write!(out, "      - {{ .offset: {offset}, .size: {size}, .value_kind: {kind}");
        let name = argument.name.as_ref().filter(|_| !argument.is_hidden());
        for (key, value) in [(".address_space", argument.address_space.as_ref()), (".name", name)] {
            value.into_iter().for_each(|value| _ = write!(out, ", {key}: {}", string(value)));
        }
        out.push_str(" }\n");
    }
}

/// The kernel's own scalars, without those that name it.
fn own_entries(kernel: &Kernel) -> impl Iterator<Item = (&str, String)> {
    let entries = kernel.metadata.iter().filter(|entry| {
        entry.key.strip_prefix('.').is_some_and(is_word)
            && !matches!(&*entry.key, ".name" | ".symbol" | ".entry_point_symbol")
    });
    entries.map(|entry| (&*entry.key, scalar(&entry.value)))
}

/// The `.amdgpu_pal_metadata` block, in its register-map form.
pub fn write_pal(out: &mut String, kernels: &[Kernel], symbols: &[String]) {
    out.push_str("\n\t.amdgpu_pal_metadata\n---\namdpal.pipelines:\n  - .hardware_stages:\n");
    for (kernel, symbol) in kernels.iter().zip(symbols) {
        _ = writeln!(
            out,
            "      .{}:\n        .entry_point_symbol: {}",
            kernel.stage.hardware_stage(),
            string(symbol)
        );
        own_entries(kernel).for_each(|(key, value)| _ = writeln!(out, "        {key}: {value}"));
    }
    out.push_str("    .registers:\n");
    for word in kernels.iter().flat_map(|kernel| &kernel.words) {
        let Some(address) = word.address else { continue };
        _ = writeln!(out, "      '{:#x} ({})': {:#x}", address / 4, word.name, word.value);
    }
    out.push_str("...\n\t.end_amdgpu_pal_metadata\n");
}

fn is_word(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// A number, a truth value or a list of numbers as it is, and anything else as a string.
fn scalar(value: &str) -> String {
    let is_number = |text: &str| text.trim().parse::<u64>().is_ok();
    let list = value.strip_prefix('[').and_then(|list| list.strip_suffix(']'));
    if matches!(value, "true" | "false")
        || is_number(value)
        || list.is_some_and(|list| list.split(',').all(is_number))
    {
        value.into()
    } else {
        string(value.trim_matches(['"', '\'']))
    }
}

fn string(text: &str) -> String {
    // LLVM reads even a quoted `n` as false and `1e3` as a number, unless it is tagged.
    const TRUTH_VALUES: [&str; 8] = ["y", "n", "yes", "no", "on", "off", "true", "false"];
    let starts_as_word =
        text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_');
    let lowercase = text.to_ascii_lowercase();
    let is_number = lowercase.parse::<f64>().is_ok();
    let mistaken =
        !starts_as_word || is_number || lowercase == "null" || TRUTH_VALUES.contains(&&*lowercase);
    let tag = if mistaken { "!str " } else { "" };
    if super::is_plain(text) {
        return format!("{tag}{text}");
    }
    format!("{tag}\"{}\"", printable(text).replace('\\', "\\\\").replace('"', "\\\""))
}
