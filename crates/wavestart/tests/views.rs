//! Comparisons, Markdown, Compiler Explorer and spans, on real reports.

use base64::Engine;
use pulldown_cmark::{Event, Parser, Tag};
use wavestart::abi::item::ItemKind;
use wavestart::abi::report::{InputKind, Kernel, Report};
use wavestart::{Options, Spans, Workspace, compare, export};

const SOURCE: &str = r#"@tile = addrspace(3) global [100 x i32] poison
declare void @other()
define amdgpu_kernel void @k(i32 %n, ptr addrspace(1) %out) "target-cpu"="gfx942" {
  %frame = alloca [300 x i32], addrspace(5)
  store volatile i32 %n, ptr addrspace(5) %frame
  store volatile i32 %n, ptr addrspace(3) @tile
  ret void
}
"#;

fn report(source: &str, settings: &str) -> Report {
    let mut options = Options::default();
    for (key, value) in settings.split_whitespace().filter_map(|pair| pair.split_once('=')) {
        options.set(key, value).unwrap();
    }
    Workspace::new("k.ll", source, options).analyze().report()
}

fn kernel(source: &str, settings: &str) -> Kernel {
    report(source, settings).kernels.remove(0)
}

#[test]
fn moving_the_source_changes_nothing() {
    assert!(
        compare::kernels(&kernel(SOURCE, ""), &kernel(&format!("\n\n{SOURCE}"), "")).is_empty()
    );
}

#[test]
fn an_argument_that_moved_is_one_difference() {
    let comparison =
        compare::kernels(&kernel(SOURCE, ""), &kernel(&SOURCE.replace("@k(", "@k(i64 %new, "), ""));
    let moved: Vec<_> = comparison.differences.iter().filter(|it| it.label == "out").collect();
    let [old, new] = [&moved[0].old, &moved[0].new].map(|side| side.as_ref().unwrap().item.clone());
    assert_eq!(
        (moved.len(), [old, new]),
        (1, [8, 16].map(|offset| ItemKind::Argument.numbered(offset)))
    );
    assert_eq!(comparison.regressions, []);
}

#[test]
fn a_comparison_leads_with_occupancy_and_its_limiter() {
    let [few, many] = [32, 96].map(|vgprs| kernel(SOURCE, &format!("usage=vgprs={vgprs}")));
    let headline = compare::kernels(&few, &many).headline.unwrap().to_string();
    assert!(
        headline.starts_with("Occupancy falls") && headline.ends_with("by VGPRs now."),
        "{headline}"
    );
}

#[test]
fn a_new_call_to_unknown_code_is_a_regression() {
    let calling = SOURCE.replace("ret void", "call void @other()\n ret void");
    let [old, new] = [SOURCE, &calling].map(|source| kernel(source, "infer-attributes=1"));
    let found: Vec<_> =
        compare::kernels(&old, &new).regressions.iter().map(ToString::to_string).collect();
    assert!(
        ["stack", "hostcall"].iter().all(|word| found.iter().any(|it| it.contains(word))),
        "{found:?}"
    );
    assert_eq!(compare::kernels(&new, &old).regressions, []);
}

#[test]
fn kernels_of_one_name_pair_by_target() {
    let [a, b] = ["gfx900", "gfx1100"].map(|name| kernel(SOURCE, &format!("mcpu={name}")));
    let diff = compare::files(&[a.clone(), b.clone()], &[b, a]);
    assert_eq!((diff.unchanged, diff.changed.len()), (2, 0));
}

#[test]
fn names_stay_text_in_markdown() {
    for name in ["<img src=x>", "`` [a](b) ``", r"x\0A```\0A<b>", "`<b>", "![a](b)|*c*"] {
        let source =
            SOURCE.replace("@k", &format!("@\"{name}\"")).replace("%n", &format!("%\"{name}\""));
        let source =
            source.replacen("i32 %", "i32 inreg %", 1).replace("@other", &format!("@\"{name}?\""));
        let report = report(
            &source.replace("ret void", &format!("call void @\"{name}?\"()\n ret void")),
            "",
        );
        let markdown = export::markdown(&report.kernels[0], &report.diagnostics, None);
        let is_markup = |event: &Event| {
            matches!(
                event,
                Event::Html(_)
                    | Event::InlineHtml(_)
                    | Event::Start(Tag::Link { .. } | Tag::Image { .. } | Tag::Emphasis)
            )
        };
        assert_eq!(Parser::new(&markdown).find(is_markup), None, "{markdown}");
        let heading = Event::Code(name.replace(r"\0A", r"\n").into());
        assert_eq!(Parser::new(&markdown).nth(1), Some(heading));
    }
}

#[test]
fn compiler_explorer_gets_the_source_and_the_chosen_target() {
    let target = kernel(SOURCE, "mcpu=gfx90a mattr=+xnack code-object-version=5").target;
    let address = export::compiler_explorer(SOURCE, InputKind::Ir, &target).unwrap();
    let packed = address.strip_prefix("https://godbolt.org/clientstate/").unwrap();
    let deflated = base64::engine::general_purpose::URL_SAFE_NO_PAD.decode(packed).unwrap();
    let json = miniz_oxide::inflate::decompress_to_vec_zlib(&deflated).unwrap();
    let session = &serde_json::from_slice::<serde_json::Value>(&json).unwrap()["sessions"][0];
    assert_eq!(session["source"], SOURCE.replace("gfx942", "gfx90a"));
    let compiler = &session["compilers"][0];
    let flags =
        "-mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -mattr=+xnack -amdhsa-code-object-version=5";
    assert_eq!(compiler["options"], flags);
    assert_eq!(
        [&compiler["filters"]["directives"], &compiler["filters"]["commentOnly"]],
        [false, false]
    );
}

#[test]
fn every_span_of_a_report_is_visited() {
    let source = SOURCE.replace("ret void", "call void @other()\n call void @othre()\n ret void");
    let mut report = report(&source, "mcpu=gfx900");
    assert!(format!("{report:?}").contains("Span { file: 0"));
    report.each_span(&mut |span| span.file = 7);
    assert!(!format!("{report:?}").contains("Span { file: 0"));
}

#[test]
fn metadata_is_compared_only_within_one_operating_system() {
    let lists_metadata = |settings| {
        let comparison = compare::kernels(&kernel(SOURCE, ""), &kernel(SOURCE, settings));
        comparison.differences.iter().any(|it| it.kind == ItemKind::Metadata)
    };
    assert_eq!(["mcpu=gfx1100", "mtriple=amdgcn-mesa-mesa3d"].map(lists_metadata), [true, false]);
}
