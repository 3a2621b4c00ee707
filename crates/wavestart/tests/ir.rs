//! What the IR reader accepts, what it reports, and how the target and usage are chosen.

use wavestart::abi::report::{Origin, Report, ResourceKind};
use wavestart::abi::{Certainty, Diagnostic, Severity};
use wavestart::{File, Options, Workspace};

const HEAD: &str = "; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942\n";

fn with(source: &str, options: Options) -> Report {
    Workspace::new("k.ll", source, options).analyze().report()
}

fn report(source: &str) -> Report {
    with(&format!("{HEAD}{source}"), Options::default())
}

fn problems(report: &Report) -> Vec<&Diagnostic> {
    report.diagnostics.iter().filter(|found| found.severity != Severity::Note).collect()
}

fn names(report: &Report) -> Vec<&str> {
    report.kernels.iter().map(|kernel| kernel.name.as_str()).collect()
}

fn field(report: &Report, name: &str) -> (u32, Certainty) {
    report.kernels[0].field(name).map(|field| (field.value, field.certainty)).unwrap()
}

fn fixed(source: &str, found: &Diagnostic) -> String {
    let mut text = format!("{HEAD}{source}");
    for edit in found.fix.as_ref().unwrap().edits.iter().rev() {
        text.replace_range(edit.span.start as usize..edit.span.end as usize, &edit.replacement);
    }
    text[HEAD.len()..].into()
}

#[test]
fn typed_pointers_comdats_and_quoted_names_are_read() {
    let report = report(
        r#"$"a b" = comdat any
%"struct.S<int>" = type { i8, i32 addrspace(1)*, void (i32)* }
@lds = linkonce_odr addrspace(3) global [4 x float] undef, comdat($"a b"), align 4
define weak_odr protected amdgpu_kernel void @"a\20b"(%"struct.S<int>" %0, float addrspace(3)* nocapture %1) comdat !dbg !1 {
  store float 1.0, float* getelementptr ([4 x float], [4 x float]* addrspacecast ([4 x float] addrspace(3)* @lds to [4 x float]*), i64 0, i64 1)
    #dbg_value(i32 0, !1, !DIExpression(), !1)
  switch i32 0, label %3 [
    i32 1, label %3
  ]
3:
  ret void
}
!1 = distinct !DISubprogram(name: "a;b)",
                            line: 1)"#,
    );
    assert_eq!((names(&report), problems(&report)), (vec!["a b"], vec![]));
    let kinds: Vec<_> = report.kernels[0].args[..2]
        .iter()
        .map(|argument| (argument.size, argument.value_kind.as_str()))
        .collect();
    assert_eq!(kinds, [(24, "by_value"), (4, "dynamic_shared_pointer")]);
    assert_eq!(field(&report, "GROUP_SEGMENT_FIXED_SIZE"), (16, Certainty::Exact));
}

#[test]
fn a_body_may_end_with_an_invoke() {
    let report = report(
        "declare void @f()\ndefine void @g() personality ptr @f {\nbr label %call\ndone:\nret void\npad:\n%e = landingpad i32\n cleanup\nunreachable\ncall:\ninvoke void @f()\n to label %done unwind label %pad\n}",
    );
    assert_eq!(problems(&report), Vec::<&Diagnostic>::new());
}

#[test]
fn newer_syntax_is_not_refused() {
    let source = "target triple = \"amdgpu9.0a-amd-amdhsa\"\ndefine amdgpu_kernel void @k(ptr brand_new(3) %p, b32 %b) #0 {\nret void\n}\nattributes #0 = { nofuture denormal_fpenv(float: preservesign) \"amdgpu-no-wwm\" }";
    let report = with(source, Options::default());
    assert_eq!(
        (report.kernels[0].target.processor.as_str(), problems(&report)),
        ("gfx90a", vec![])
    );
    assert_eq!(
        [field(&report, "FLOAT_DENORM_MODE_32").0, field(&report, "FLOAT_DENORM_MODE_16_64").0],
        [0, 3]
    );
}

#[test]
fn a_half_typed_function_leaves_the_others() {
    let halves = [
        "define amdgpu_kernel void @half(",
        "define amdgpu_kernel void @half(i32 %a,",
        "define amdgpu_kernel void @half() {",
        "define amdgpu_ker",
        "define amdgpu_kernel void @half() {\n%a = alloca [4 x\nret void\n}",
        "define amdgpu_kernel void @half() {\ncall void asm \"\nret void\n}",
        "define amdgpu_kernel void @half() {\nstore i32 0,\nret void\n}",
        "define amdgpu_kernel void @half() {\n%x =\nret void\n}",
        "define amdgpu_kernel void @half() {\ncall void @f(i32\nret void\n}",
        "define amdgpu_kernel void @half() {\n}",
        "attributes #0 = { \"a",
        "@g = ",
        "%t = type {",
    ];
    for half in halves {
        let report = report(&format!(
            "define amdgpu_kernel void @a() {{ ret void }}\n{half}\ndefine amdgpu_kernel void @b() {{\nret void\n}}"
        ));
        assert_eq!(names(&report), ["a", "b"], "{half}");
        let lines = 3..3 + half.lines().count() as u32;
        assert!(
            problems(&report).iter().all(|found| lines.contains(&found.line.unwrap()))
                && !problems(&report).is_empty(),
            "{half}: {:?}",
            report.diagnostics
        );
    }
}

#[test]
fn a_kernel_that_calls_a_broken_function_is_withheld() {
    let report = report(
        "define void @f() {\nstor i32 0, ptr null\nret void\n}\ndefine amdgpu_kernel void @k() {\ncall void @f()\nret void\n}",
    );
    assert!(report.kernels.is_empty());
}

#[test]
fn slips_get_a_suggestion_that_mends_them() {
    let whole = "%pair = type { i32, i32 }\ndeclare void @log()\ndefine amdgpu_kernel void @k(%pair %p, float inreg %f) #0 {\n%slot = alloca i32, addrspace(5)\nstore i32 0, ptr addrspace(5) %slot\n%x = call i32 @llvm.amdgcn.workitem.id.x()\ncall void @log()\nret void\n}\nattributes #0 = { \"amdgpu-no-queue-ptr\" }";
    assert_eq!(problems(&report(whole)), Vec::<&Diagnostic>::new());
    let slips = [
        ("(%pair", "(%pari"),
        ("float", "flaot"),
        ("call void @log", "call void @lgo"),
        (") #0", ") #1"),
        ("queue-ptr", "queue-prt"),
        ("amdgpu_kernel", "amdgpu_kernal"),
        ("store", "stroe"),
        (") %slot", ") %slto"),
        ("workitem.id.x", "workitme.id.x"),
        ("inreg", "inerg"),
    ];
    for (right, wrong) in slips {
        let source = whole.replacen(right, wrong, 1);
        let report = report(&source);
        let found = problems(&report)[0];
        assert!(found.message.to_string().contains("Did you mean"), "{wrong}: {}", found.message);
        assert_eq!(fixed(&source, found), whole, "{wrong}");
    }
    let report = with(
        "define amdgpu_kernel void @k() \"target-cpu\"=\"gfx924\" { ret void }",
        Options::default(),
    );
    assert!(
        report.kernels.is_empty()
            && problems(&report)[0].message.to_string().contains("Did you mean `gfx9")
    );
}

#[test]
fn reading_a_denied_input_is_warned_of_with_its_fix() {
    let source = "define i32 @row() #0 {\n%y = call i32 @llvm.amdgcn.workitem.id.y()\nret i32 %y\n}\ndefine amdgpu_kernel void @k() #0 {\n%y = call i32 @row()\nret void\n}\nattributes #0 = { norecurse \"amdgpu-no-workitem-id-y\" \"amdgpu-no-workitem-id-z\" }";
    let before = report(source);
    let found = problems(&before).into_iter().find(|found| found.kernel.is_some()).unwrap();
    assert_eq!(
        (found.rule.id(), found.line, field(&before, "ENABLE_VGPR_WORKITEM_ID").0),
        ("denied-input", Some(3), 0)
    );
    let after = report(&fixed(source, found));
    assert_eq!((problems(&after), field(&after, "ENABLE_VGPR_WORKITEM_ID").0), (vec![], 1));
}

#[test]
fn source_languages_get_one_message_with_a_command() {
    let pasted = [
        (
            "#include <hip/hip_runtime.h>\n__global__ void k(float *x) {\n  x[threadIdx.x] = 0;\n}",
            "clang -x hip",
        ),
        ("__kernel void k(__global float *x) { x[get_global_id(0)] = 0; }", "clang -x cl"),
        ("import triton\n@triton.jit\ndef k(x):\n    i = tl.program_id(0)", "llir"),
    ];
    for (source, command) in pasted {
        let report = with(source, Options::default());
        assert!(
            matches!(&report.diagnostics[..], [only] if only.message.to_string().contains(command)),
            "{:?}",
            report.diagnostics
        );
    }
}

#[test]
fn options_outrank_attributes_which_outrank_the_run_line() {
    let source = format!(
        "{HEAD}define amdgpu_kernel void @k() \"target-cpu\"=\"gfx1030\" \"target-features\"=\"+wavefrontsize64\" {{ ret void }}"
    );
    let target = |mcpu: Option<&str>| {
        with(&source, Options { mcpu: mcpu.map(String::from), ..Options::default() })
            .kernels
            .remove(0)
            .target
    };
    let seen = [None, Some("GFX1100")]
        .map(target)
        .map(|target| (target.processor.to_string(), target.wave_size, target.processor_from));
    assert_eq!(
        seen,
        [("gfx1030".into(), 64, Origin::File), ("gfx1100".into(), 32, Origin::Options)]
    );
}

#[test]
fn with_no_processor_what_depends_on_it_is_assumed() {
    let report = with("define amdgpu_kernel void @k(i32 %n) { ret void }", Options::default());
    assert_eq!(report.kernels[0].target.processor_from, Origin::Default);
    assert_eq!(
        [field(&report, "USER_SGPR_COUNT"), field(&report, "KERNARG_SIZE")],
        [(8, Certainty::Assumed), (264, Certainty::Exact)]
    );
    assert_eq!(report.kernels[0].occupancy.as_ref().unwrap().certainty, Certainty::Assumed);
}

#[test]
fn a_feature_that_contradicts_the_processor_is_named_and_one_that_fits_is_not() {
    let on = |mcpu: &str| {
        let options = Options {
            mcpu: Some(mcpu.into()),
            mattr: Some("+dpp,-real-true16,+gfx90a-insts".into()),
            ..Options::default()
        };
        let report = with("define amdgpu_kernel void @k(i32 %n) { ret void }", options);
        let named = |found: &Diagnostic| found.message.to_string().contains("`+gfx90a-insts`");
        (field(&report, "USER_SGPR_COUNT").1, report.diagnostics.iter().any(named))
    };
    assert_eq!(on("gfx942"), (Certainty::Exact, false));
    assert_eq!(on("gfx1100"), (Certainty::Assumed, true));

    let library = report(
        r#"define void @for_rdna() "target-features"="+gfx10-insts" { ret void }
        define amdgpu_kernel void @k() { ret void }"#,
    );
    assert!(!library.diagnostics.iter().any(|found| found.message.to_string().contains("gfx10")));
}

#[test]
fn a_count_of_user_sgprs_that_llvm_loses_gets_a_warning() {
    let report = with(include_str!("cases/all-user-sgprs-gfx1250.ll"), Options::default());
    assert_eq!(problems(&report)[0].rule.id(), "user-sgprs");
}

#[test]
fn the_note_on_inference_says_what_it_saves_and_its_fix_does_that() {
    let source = "define amdgpu_kernel void @k(ptr addrspace(1) %out) {\nstore i32 0, ptr addrspace(1) %out\nret void\n}";
    let note = report(source)
        .kernels
        .remove(0)
        .notes
        .into_iter()
        .find(|note| note.rule.id() == "attribute-inference")
        .unwrap();
    assert!(
        note.why.to_string().ends_with("That saves 6 user SGPRs and 256 kernarg bytes."),
        "{}",
        note.why
    );
    let by_fix = report(&fixed(
        source,
        &Diagnostic::note(wavestart::abi::Reason { rule: note.rule, why: note.why })
            .with_fix(note.fix),
    ));
    let inferred =
        with(&format!("{HEAD}{source}"), Options { infer_attributes: true, ..Options::default() });
    for report in [by_fix, inferred] {
        assert_eq!([field(&report, "USER_SGPR_COUNT").0, field(&report, "KERNARG_SIZE").0], [2, 8]);
    }
}

#[test]
fn stated_usage_settles_values_and_is_named_as_the_premise() {
    let options = Options { usage: Some("vgprs=96,agprs=0,sgprs=40".into()), ..Options::default() };
    let kernel = with(&format!("{HEAD}define amdgpu_kernel void @k() {{ ret void }}"), options)
        .kernels
        .remove(0);
    assert_eq!(
        kernel.occupancy.as_ref().map(|occupancy| (occupancy.waves, occupancy.certainty)),
        Some((5, Certainty::Exact))
    );
    assert_eq!(kernel.resource(ResourceKind::Sgprs).unwrap().to_string(), "46");
    assert!(kernel.resources[0].why.to_string().contains("the stated usage"));
}

#[test]
fn usage_for_another_target_or_source_is_set_aside() {
    let source = format!(
        "{HEAD}define amdgpu_kernel void @k() {{\ncall void asm sideeffect \"\", \"~{{v9}}\"()\nret void\n}}"
    );
    for (processor, vgprs, applies) in
        [("gfx942", 12, true), ("gfx90a", 12, false), ("gfx942", 4, false)]
    {
        let mut workspace = Workspace::new(
            "k.ll",
            source.as_str(),
            Options { usage_from: Some("k.s".into()), ..Options::default() },
        );
        let assembly = format!(
            ".amdgcn_target \"amdgcn-amd-amdhsa--{processor}\"\n.set k.num_vgpr, {vgprs}\n"
        );
        workspace.files.push(File::new("k.s", assembly));
        let report = workspace.analyze().report();
        let shown = report.kernels[0].resource(ResourceKind::Vgprs).unwrap().to_string();
        assert_eq!(
            (shown.as_str(), problems(&report).len()),
            if applies { ("12", 0) } else { ("≥ 10", 1) }
        );
    }
}

#[test]
fn what_is_not_modelled_says_so() {
    let sources = [
        "target triple = \"nvptx64-nvidia-cuda\"\ndefine ptx_kernel void @k() { ret void }",
        "target triple = \"amdgcn-amd-amdhsa\"\ndefine amdgpu_ps void @k() { ret void }",
        "target triple = \"amdgcn--amdpal\"\ndefine amdgpu_cs_chain void @k() { unreachable }",
    ];
    for source in sources {
        let report = with(source, Options::default());
        assert!(
            report.kernels.is_empty()
                && report.diagnostics.iter().any(|found| found.rule.id() == "unsupported"),
            "{source}"
        );
    }
}

#[test]
fn sizes_that_overflow_and_types_without_end_are_errors() {
    let nested = format!("{}i8{}", "[1 x ".repeat(300), "]".repeat(300));
    for ty in ["[4294967296 x [4294967296 x i64]]", "[5000000000 x i8]", "%self", &nested] {
        let report = report(&format!(
            "%self = type {{ %self }}\ndefine amdgpu_kernel void @k({ty} %a) {{ ret void }}"
        ));
        assert_eq!(problems(&report)[0].rule.id(), "limit", "{ty}");
    }
}

#[test]
fn a_deep_call_chain_needs_no_deep_stack() {
    const DEPTH: usize = 20_000;
    let link = |index: usize| {
        format!("define void @f{index}() norecurse {{\ncall void @f{}()\nret void\n}}\n", index + 1)
    };
    let last = format!(
        "@lds = addrspace(3) global i64 poison\ndefine void @f{DEPTH}() norecurse {{\nstore volatile i8 0, ptr addrspace(3) @lds\ncall void asm sideeffect \"\", \"~{{v99}}\"()\nret void\n}}\n"
    );
    let report = report(&format!(
        "{}{last}define amdgpu_kernel void @k() {{\ncall void @f0()\nret void\n}}",
        (0..DEPTH).map(link).collect::<String>()
    ));
    let figure = |kind| report.kernels[0].resource(kind).unwrap().to_string();
    assert_eq!([figure(ResourceKind::Vgprs), figure(ResourceKind::Lds)], ["≥ 100", "8"]);
}

#[test]
fn what_is_not_modelled_is_not_promised() {
    let odd = report("define amdgpu_kernel void @k(<3 x i24> inreg %a) { ret void }");
    assert_eq!(field(&odd, "KERNARG_PRELOAD_SPEC_LENGTH").1, Certainty::Assumed);

    // LLVM counts the fat pointer as two inputs, and sets this bit for `%next`.
    let shader = "; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1030
        define amdgpu_ps float @main(ptr addrspace(7) %fat, float %next) { ret float %next }";
    let shader = with(shader, Options::default());
    assert_eq!(field(&shader, "PERSP_CENTROID_ENA").1, Certainty::Assumed);

    let naked = report("define amdgpu_kernel void @k() naked { unreachable }");
    assert_eq!((names(&naked).len(), problems(&naked)[0].rule.id()), (0, "unsupported"));
}
