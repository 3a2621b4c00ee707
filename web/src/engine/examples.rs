//! An example of each rule, found by running the samples and some small changes to them.

use crate::samples::SAMPLES;
use wavestart::Workspace;
use wavestart::abi::item::ItemKind;
use wavestart::abi::{Item, Rule};
use wavestart::link::{Side, State};

use super::links::files_of;

/// What replaces this goes before it.
const DIRECTIVE: &str = "  .end_amdhsa_kernel";

/// With a reserved bit and `LDS_SIZE` set.
const DESCRIPTOR: &str = "00 00 00 00 00 00 00 00 00 00 00 00 01 00 00 00
00 01 00 00 00 00 00 00 00 00 00 00 00 00 00 00
00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00
40 00 af 00 84 80 00 00 08 00 00 00 00 00 00 00
";

/// The pairs of a link to a sample, and texts to replace in that sample.
#[rustfmt::skip]
const CHANGES: &[(&str, &[(&str, &str)])] = &[
    ("sample=first-kernel&usage=vgprs%3D96", &[]),
    ("sample=first-kernel&mcpu=gfx1250", &[]),
    ("sample=first-kernel&mtriple=amdgcn-mesa-mesa3d", &[]),
    ("sample=pal-scratch&mcpu=gfx1201", &[]),
    ("sample=first-kernel&dynamic-lds=65536", &[]),
    ("sample=first-kernel", &[("(ptr addrspace(1) %io", "(ptr addrspace(1 %io")]),
    ("sample=first-kernel", &[("alloca [16 x float]", "alloca [16 x flaot]")]),
    ("sample=first-kernel", &[("amdgcn-amd-amdhsa", "x86_64-linux-gnu")]),
    ("sample=first-kernel", &[("[16 x float]", "[99999999999 x float]")]),
    ("sample=clang-hip", &[("tail call i32 @llvm.amdgcn.workitem.id.x", "tail call i32 @llvm.amdgcn.workitem.id.y")]),
    ("sample=occupancy&workgroup-size=1024", &[("1,256", "1,1024")]),
    ("sample=assembly", &[("v_mov_b32 v1", "v_mov_b32 v13")]),
    ("sample=assembly", &[("s[0:1], 0x0", "s[0:1], 0x8")]),
    ("sample=assembly", &[(".size: 8,", ".size: 16,")]),
    ("sample=assembly", &[("kernarg_size 8", "kernarg_size 4")]),
    ("sample=assembly", &[("wavefront_size: 64", "wavefront_size: 32")]),
    ("sample=assembly", &[("group_segment_fixed_size: 0", "group_segment_fixed_size: 512")]),
    ("sample=assembly", &[("private_segment_fixed_size: 0", "private_segment_fixed_size: 16")]),
    ("sample=assembly", &[(".p2align 8", "s_nop 0")]),
    ("sample=assembly", &[("fill.kd", "full.kd")]),
    ("sample=assembly", &[("    .amdhsa_float_denorm_mode_32 3\n", "")]),
    ("sample=assembly", &[("global_store_dword v0, v1, s[4:5]", "ds_write_b32 v0, v1")]),
    ("sample=assembly", &[("next_free_vgpr 2", "next_free_vgpr 200"), ("size: 256", "size: 1024"), ("vgpr_count: 2", "vgpr_count: 200")]),
    ("sample=assembly", &[(DIRECTIVE, "    .amdhsa_user_sgpr_count 1")]),
    ("sample=assembly", &[(DIRECTIVE, "    .amdhsa_user_sgpr_private_segment_size 1\n    .amdhsa_system_sgpr_workgroup_info 1")]),
    ("sample=assembly", &[("gfx900", "gfx942"), (DIRECTIVE, "    .amdhsa_accum_offset 4\n    .amdhsa_user_sgpr_kernarg_preload_length 2")]),
    ("sample=assembly", &[("    .kernarg_segment_size: 8", "      - { .offset: 8, .size: 8, .value_kind: hidden_global_offset_x }\n      - { .offset: 32, .size: 8, .value_kind: hidden_hostcall_buffer }\n    .kernarg_segment_size: 40"), ("kernarg_size 8", "kernarg_size 40")]),
    ("sample=first-kernel", &[("s.barrier", "s.barier"), ("define", "declare void @llvm.amdgcn.s.barier()\n\ndefine")]),
    ("sample=first-kernel", &[("store volatile", "store"), ("%mirrored = load float, ptr addrspace(3) %other", "%mirrored = load float, ptr addrspace(5) %trace")]),
    ("sample=call-stack", &[("@branch() noinline", "@branch() alwaysinline")]),
    ("sample=assembly", &[("next_free_vgpr 2", "next_free_vgpr 65"), ("vgpr_count: 2", "vgpr_count: 65")]),
    ("sample=assembly", &[("v_mov_b32", "v_move_b32")]),
    ("sample=assembly", &[("  s_load", "  .amd_kernel_code_t\n  .end_amd_kernel_code_t\n  s_load"), ("amdhsa--gfx900", "mesa3d--gfx900")]),
    ("text=bytes&mcpu=gfx900", &[("bytes", DESCRIPTOR)]),
];

/// Each rule's id, and the fragment of a link that selects it in an example.
pub fn all() -> Vec<(String, String)> {
    let samples = SAMPLES.iter().map(|sample| (format!("sample={}", sample.name()), &[][..]));
    let changes = CHANGES.iter().map(|(pairs, edits)| (pairs.to_string(), *edits));
    let mut uses: Vec<Use> = Vec::new();
    let sides: Vec<_> =
        samples.chain(changes).filter_map(|(pairs, edits)| side(&pairs, edits)).collect();
    for (index, (_, workspace)) in sides.iter().enumerate() {
        uses.extend(rules_in(workspace).into_iter().map(|(rule, item, telling)| Use {
            rule,
            item,
            telling,
            index,
        }));
    }
    let example = |rule: Rule| {
        let best = uses.iter().filter(|it| it.rule == rule).min_by_key(|it| !it.telling)?;
        let state = State {
            main: sides[best.index].0.clone(),
            selection: Some(best.item.clone()),
            ..State::default()
        };
        Some((rule.id().into(), state.to_fragment().ok()?))
    };
    Rule::all().filter_map(example).collect()
}

struct Use {
    rule: Rule,
    item: Item,
    /// Whether the rule does something here, and is not merely ruled out or left at its default.
    telling: bool,
    index: usize,
}

/// What a link to the example holds, and the files that this stands for.
fn side(pairs: &str, edits: &[(&str, &str)]) -> Option<(Side, Workspace)> {
    let mut side = State::from_fragment(&format!("{pairs}&v=1")).ok()?.main;
    let mut workspace =
        Workspace { files: files_of(&side).ok()?, options: side.workspace.options.clone() };
    let file = workspace.files.first_mut()?;
    for (old, new) in edits {
        let new = if *old == DIRECTIVE { format!("{new}\n{old}") } else { new.to_string() };
        file.bytes = file.text().replacen(old, &new, 1).into_bytes().into();
    }
    if !edits.is_empty() {
        side = Side { workspace: workspace.clone(), ..Side::default() };
    }
    Some((side, workspace))
}

fn rules_in(workspace: &Workspace) -> Vec<(Rule, Item, bool)> {
    let analysis = workspace.analyze();
    let kernel = analysis.kernel(0);
    let itself = |rule: Rule| (rule, ItemKind::Rule.item(rule.id()), true);
    let problems = analysis.summary().diagnostics.into_iter().map(|problem| itself(problem.rule));
    let entries = kernel.iter().flat_map(|kernel| kernel.entries()).map(|entry| {
        let telling = entry.item.kind != ItemKind::Absent && entry.value != "0";
        (entry.rule, entry.item, telling)
    });
    problems.chain(entries).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rule_that_a_link_can_show_has_an_example() {
        let found = all();
        let bare =
            Rule::all().map(Rule::id).filter(|id| found.iter().all(|(other, _)| other != id));
        // A link holds no binary, and budgets belong to the command.
        assert_eq!(bare.collect::<Vec<_>>(), ["damaged", "over-budget", "budget-undecided"]);
    }
}
