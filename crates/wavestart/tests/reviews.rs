//! Each of the five reviews: its rule, the operands of its reason, and the registers at entry.
//! The figures are those of `llc` 22.

use wavestart::abi::report::{Kernel, Note};
use wavestart::abi::{Certainty, Operand, Text};
use wavestart::{Options, Workspace};

fn kernel(flags: &str, source: &str) -> Kernel {
    let workspace = Workspace::new("k.ll", format!("; RUN: {flags}\n{source}"), Options::default());
    workspace.analyze().kernel(0).unwrap()
}

fn version(number: u32) -> String {
    format!(
        "!llvm.module.flags = !{{!0}}\n!0 = !{{i32 1, !\"amdhsa_code_object_version\", i32 {number}00}}"
    )
}

fn note<'a>(kernel: &'a Kernel, rule: &str) -> &'a Note {
    kernel
        .notes
        .iter()
        .find(|note| note.rule.id() == rule)
        .unwrap_or_else(|| panic!("no note on {rule}"))
}

/// The numbers and the code among a sentence's operands, in order.
fn operands(text: &Text) -> Vec<String> {
    fn gather(operand: &Operand) -> Vec<String> {
        match operand {
            Operand::Number(number) => vec![number.to_string()],
            Operand::Estimate(estimate) => vec![estimate.best().to_string()],
            Operand::Code(code) => vec![code.to_string()],
            Operand::At(inner, _) => gather(inner),
            Operand::Link(link) => gather(&link.0),
            Operand::Text(text) => match &text.segments()[..] {
                [name] if name.code => vec![name.text.to_string()],
                _ => operands(text),
            },
            Operand::Joined(items, ..) => items.iter().flat_map(gather).collect(),
            _ => Vec::new(),
        }
    }
    text.operands().iter().flat_map(gather).collect()
}

fn inputs(kernel: &Kernel) -> Vec<String> {
    kernel.inputs.iter().map(|input| format!("{} {}", input.register, input.name)).collect()
}

const STACK: &str =
    "%slot = alloca [16 x i32], addrspace(5)\nstore volatile i32 0, ptr addrspace(5) %slot";

#[test]
fn a_dynamic_stack_keeps_its_minimum() {
    let source = |number| {
        format!(
            "declare void @far()\ndefine amdgpu_kernel void @k() {{\n{STACK}\ncall void @far()\nret void\n}}\n{}",
            version(number)
        )
    };
    let [old, new] =
        [4, 5].map(|number| kernel("llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900", &source(number)));
    let size = |kernel: &Kernel| {
        kernel.field("PRIVATE_SEGMENT_FIXED_SIZE").map(|field| (field.value, field.certainty))
    };
    assert_eq!(
        [size(&old), size(&new)],
        [Some((16464, Certainty::AtLeast)), Some((80, Certainty::AtLeast))]
    );
    assert_eq!(
        operands(&note(&old, "dynamic-stack").why),
        ["@k", "@far", "16384", "80", "16464", "0"]
    );
    assert_eq!(
        operands(&note(&new, "dynamic-stack").why),
        ["@k", "@far", "80", "USES_DYNAMIC_STACK", "16384", "0"]
    );
    assert_eq!(note(&new, "dynamic-stack").rule.link(), Some("https://reviews.llvm.org/D128346"));
    let expected = [
        "s[0:3] scratch descriptor",
        "s[4:5] dispatch pointer",
        "s[6:7] queue pointer",
        "s[8:9] kernarg segment pointer",
        "s[10:11] dispatch id",
        "s[12:13] flat scratch init",
        "s14 workgroup id X",
        "s15 workgroup id Y",
        "s16 workgroup id Z",
        "s17 scratch wave offset",
        "v0 work-item id X",
        "v1 work-item id Y",
        "v2 work-item id Z",
    ];
    assert_eq!(inputs(&new), expected);
}

#[test]
fn recursion_is_named_with_its_chain() {
    let source = "define void @walk() {\ncall void @walk()\nret void\n}\ndefine amdgpu_kernel void @k() {\ncall void @walk()\nret void\n}";
    let why = note(&kernel("llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900", source), "dynamic-stack")
        .why
        .to_string();
    assert!(why.starts_with("`@k` → `@walk` → `@walk`: recursion (line 3)."), "{why}");
}

#[test]
fn only_the_owner_of_the_lds_size_field_fills_it() {
    let source = "@tile = addrspace(3) global [300 x i32] poison\ndefine amdgpu_kernel void @k() {\nstore volatile i32 0, ptr addrspace(3) @tile\nret void\n}";
    let cases = [
        ("amdgcn-amd-amdhsa -mcpu=gfx700", "GRANULATED_LDS_SIZE", 0, &["1200", "3", "512"][..]),
        ("amdgcn-mesa-mesa3d -mcpu=gfx700", "GRANULATED_LDS_SIZE", 3, &["1200"]),
        ("amdgcn -mcpu=tahiti", "GRANULATED_LDS_SIZE", 5, &["1200"]),
        ("r600 -mcpu=redwood", "SIZE", 300, &["1200"]),
    ];
    for (target, name, value, expected) in cases {
        let kernel = kernel(&format!("llc -mtriple={target}"), source);
        let field = kernel.field(name).unwrap();
        assert_eq!(
            (field.value, field.certainty, field.rule.id()),
            (value, Certainty::Exact, "lds-size"),
            "{target}"
        );
        assert_eq!(operands(&note(&kernel, "lds-size").why), expected, "{target}");
    }
}

#[test]
fn hidden_arguments_move_between_versions() {
    let flags = "opt -passes=amdgpu-attributor | llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx803";
    let loads = "%h = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()\n%f = getelementptr i8, ptr addrspace(4) %h, i64 24\n%v = load volatile i64, ptr addrspace(4) %f";
    let casts =
        "%flat = addrspacecast ptr addrspace(3) %local to ptr\nstore volatile i32 0, ptr %flat";
    let build = |body: &str, number| {
        kernel(
            flags,
            &format!(
                "define amdgpu_kernel void @k(ptr addrspace(3) %local) {{\n{body}\nret void\n}}\n{}",
                version(number)
            ),
        )
    };
    let hostcall = |kernel: &Kernel| {
        kernel
            .args
            .iter()
            .find(|argument| argument.value_kind == "hidden_hostcall_buffer")
            .map(|argument| argument.offset)
    };
    assert_eq!([hostcall(&build(loads, 4)), hostcall(&build(loads, 5))], [Some(32), None]);
    assert_eq!(
        operands(&note(&build(loads, 4), "hidden-arguments").why),
        ["24", "4", "hidden_hostcall_buffer", "5"]
    );
    assert_eq!(
        inputs(&build(casts, 4))[..3],
        ["s[0:3] scratch descriptor", "s[4:5] queue pointer", "s[6:7] kernarg segment pointer"]
    );
    assert_eq!(
        inputs(&build(casts, 5))[..3],
        ["s[0:3] scratch descriptor", "s[4:5] kernarg segment pointer", "s6 workgroup id X"]
    );
    assert!(
        note(&build(casts, 5), "hidden-arguments")
            .why
            .to_string()
            .contains("reads its base from `hidden_shared_base`")
    );
}

#[test]
fn tonga_declares_96_sgprs_and_leaves_its_descriptor_at_the_top() {
    let source = format!("define amdgpu_kernel void @k() {{\n{STACK}\nret void\n}}");
    let [tonga, fiji] = ["tonga", "fiji"]
        .map(|processor| kernel(&format!("llc -mtriple=amdgcn -mcpu={processor}"), &source));
    let first =
        |kernel: &Kernel| (kernel.prologue[0].text.to_string(), kernel.prologue[0].certainty);
    assert_eq!(first(&tonga), ("s_mov_b32 s88, SCRATCH_RSRC_DWORD0".into(), Certainty::Exact));
    assert_eq!(first(&fiji), ("s_mov_b32 s12, SCRATCH_RSRC_DWORD0".into(), Certainty::Assumed));
    assert_eq!(
        tonga.field("GRANULATED_WAVEFRONT_SGPR_COUNT").map(|field| (field.value, field.certainty)),
        Some((11, Certainty::Exact))
    );
    assert_eq!(operands(&note(&tonga, "sgpr-init-bug").why), ["96", "s[88:91]", "s[12:15]"]);
    assert_eq!(inputs(&tonga)[7], "s11 scratch wave offset");
}

#[test]
fn pal_finds_scratch_by_stage() {
    let shader = |stage: &str| {
        kernel(
            "llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx900",
            &format!(
                "define amdgpu_{stage} void @main(i32 inreg %table, float %x) {{\n{STACK}\nret void\n}}"
            ),
        )
    };
    let (compute, hull) = (shader("cs"), shader("hs"));
    assert_eq!(operands(&note(&compute, "pal-scratch").why), ["0", "16", "0"]);
    assert_eq!(operands(&note(&hull, "pal-scratch").why), ["8", "0", "16"]);
    assert!(
        compute
            .prologue
            .iter()
            .any(|line| line.text.starts_with("s_load_dwordx4") && line.text.ends_with("0x10"))
    );
    assert!(
        hull.prologue
            .iter()
            .any(|line| line.text.starts_with("s_mov_b32") && line.text.ends_with(", s8"))
    );
    assert_eq!(inputs(&compute), ["s0 %table", "v0 %x", "s1 scratch wave offset"]);
    assert_eq!(inputs(&hull), ["s0 %table", "v0 %x", "s5 scratch wave offset"]);
}
