//! Assembly against LLVM 22, and the checks against files that mark what they must draw.

use std::fs;
use std::path::{Path, PathBuf};

use wavestart::abi::report::{InputKind, Report};
use wavestart::abi::{Certainty, Diagnostic, Severity};
use wavestart::{File, Options, Workspace};

fn cases(folder: &str) -> Vec<(PathBuf, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(folder);
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let sources = paths.filter(|path| path.extension().is_some_and(|extension| extension == "s"));
    sources
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap().replace("\r\n", "\n")))
        .collect()
}

/// The include has no folder in its name, like a file that is dropped on the page.
fn workspace(source: impl Into<Vec<u8>>) -> Workspace {
    let mut workspace = Workspace::new("case.s", source, Options::default());
    workspace.files.push(File::new("allocate.inc", include_bytes!("assembly/lib/allocate.inc")));
    workspace
}

fn report(source: impl Into<Vec<u8>>) -> Report {
    workspace(source).analyze().report()
}

fn descriptors(report: &Report) -> Vec<String> {
    let mut lines: Vec<_> = report
        .kernels
        .iter()
        .map(|kernel| format!("{} {}", kernel.name, kernel.descriptor.as_ref().unwrap()))
        .collect();
    lines.sort();
    lines
}

fn errors(report: &Report) -> Vec<String> {
    let errors = report.diagnostics.iter().filter(|found| found.severity == Severity::Error);
    errors.map(|found| format!("{}: {}", found.rule.id(), found.message)).collect()
}

/// Each file ends with the bytes of every `NAME.kd` in the object that `llvm-mc-22` makes of it.
#[test]
fn descriptors_are_those_of_llvm() {
    for (path, source) in cases("assembly") {
        let mut expected: Vec<_> =
            source.lines().filter_map(|line| line.strip_prefix("; llvm-mc 22: ")).collect();
        expected.sort();
        let report = report(source.as_str());
        assert!(!expected.is_empty(), "{path:?}");
        assert_eq!(errors(&report), [""; 0], "{path:?}");
        assert_eq!(descriptors(&report), expected, "{path:?}");
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    for (path, source) in cases("assembly").into_iter().chain(cases("checks")) {
        let summary = |report: Report| {
            let findings: Vec<_> =
                report.diagnostics.iter().map(|found| (found.rule, found.line)).collect();
            (descriptors(&report), findings)
        };
        let utf16 =
            "\u{feff}".encode_utf16().chain(source.encode_utf16()).flat_map(u16::to_le_bytes);
        let variants: [Vec<u8>; 6] = [
            source.replace('\n', "\r\n").into(),
            format!("\u{feff}{source}").into(),
            utf16.collect(),
            [source.as_bytes(), b"; caf\xe9"].concat(),
            source.replace(' ', "\u{a0}").into(),
            source.replace("gfx", "GFX").replace(".GFX", ".gfx").trim_end().into(),
        ];
        let clean = summary(report(source));
        for (number, variant) in variants.into_iter().enumerate() {
            assert_eq!(summary(report(variant)), clean, "{path:?}, variant {number}");
        }
    }
}

/// A comment of the form `; warning RULE: words of the message`. After `RULE`, `fixed` says that the
/// finding comes with an edit that mends it.
struct Mark<'a> {
    line: u32,
    severity: &'a str,
    rule: &'a str,
    fixed: bool,
    words: &'a str,
}

impl<'a> Mark<'a> {
    fn parse((line, text): (u32, &'a str)) -> Option<Self> {
        let (head, words) = text.split_once(" ; ")?.1.split_once(": ")?;
        let mut head = head.split(' ');
        Some(Self {
            line,
            severity: head.next()?,
            rule: head.next()?,
            fixed: head.next() == Some("fixed"),
            words,
        })
    }

    fn fits(&self, found: &Diagnostic) -> bool {
        (found.line, found.severity.name(), found.rule.id())
            == (Some(self.line), self.severity, self.rule)
            && found.message.to_string().contains(self.words)
    }
}

fn apply_fix(source: &str, found: &Diagnostic) -> String {
    let mut edits =
        found.fix.clone().unwrap_or_else(|| panic!("no fix for {}", found.message)).edits;
    edits.sort_by_key(|edit| std::cmp::Reverse(edit.span.start));
    let mut mended = source.to_owned();
    for edit in edits {
        mended.replace_range(edit.span.start as usize..edit.span.end as usize, &edit.replacement);
    }
    mended
}

#[test]
fn each_mistake_is_named_and_nothing_else_is() {
    let mut faults = Vec::new();
    for (path, source) in cases("checks") {
        let marks: Vec<Mark> = (1..).zip(source.lines()).filter_map(Mark::parse).collect();
        let found = report(source.as_str()).diagnostics;
        let unmarked = found.iter().filter(|found| {
            found.severity != Severity::Note && !marks.iter().any(|mark| mark.fits(found))
        });
        faults.extend(
            unmarked.map(|found| format!("{path:?}:{:?}: unmarked: {}", found.line, found.message)),
        );
        for mark in &marks {
            let Some(hit) = found.iter().find(|found| mark.fits(found)) else {
                faults.push(format!("{path:?}:{}: not reported", mark.line));
                continue;
            };
            let count =
                |all: &[Diagnostic]| all.iter().filter(|other| other.rule == hit.rule).count();
            if mark.fixed
                && count(&report(apply_fix(&source, hit)).diagnostics) != count(&found) - 1
            {
                faults.push(format!("{path:?}:{}: not mended", mark.line));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn no_cut_or_change_of_a_case_panics() {
    let mut random = fastrand::Rng::with_seed(4);
    for (_, source) in cases("assembly").into_iter().chain(cases("checks")) {
        for _ in 0..150 {
            let mut bytes = source.clone().into_bytes();
            let at = random.usize(..bytes.len());
            match random.u8(..3) {
                0 => bytes.truncate(at),
                1 => bytes[at] = *random.choice(b"\\\"'()[]<>%&:,;/*-9\n\0\xff").unwrap(),
                _ => drop(bytes.drain(at..random.usize(at..bytes.len().min(at + 40)))),
            }
            let workspace = workspace(bytes);
            for span in
                workspace.analyze().summary().diagnostics.iter().filter_map(|found| found.span)
            {
                let text = workspace.files[span.file as usize].text();
                assert!(
                    text.get(span.start as usize..span.end as usize).is_some(),
                    "{span:?} in {text}"
                );
            }
        }
    }
}

#[test]
fn what_is_past_a_limit_is_refused_by_name() {
    let refusals = [
        (".rept 1000000000\ns_nop 0\n.endr".to_owned(), "4000000 lines"),
        (".macro m\nm\n.endm\nm".to_owned(), "256 deep"),
        (".include \"case.s\"".to_owned(), "256 deep"),
        (format!(".macro m a\nm {}\n.endm\nm x", "\\a".repeat(2000)), "256 MiB"),
        (format!(".set x, {}1", "(".repeat(100_000)), "200 deep"),
        (format!(".amdgpu_metadata\n{}x\n.end_amdgpu_metadata", "- ".repeat(100)), "64 deep"),
        (format!(".amdgpu_metadata\n{}\n.end_amdgpu_metadata", "[".repeat(1000)), "64 deep"),
        (".if 1\n".repeat(20_000), "10000 deep"),
        (format!(".macro m {}\n.endm", "a,".repeat(300)), "256 parameters"),
        (".text\n.fill 0x7fffffffffffffff - 1, 8, 0".to_owned(), "4 GiB"),
    ];
    for (source, limit) in refusals {
        let errors = errors(&report(source));
        assert!(
            matches!(&errors[..], [only] if only.starts_with("limit") && only.contains(limit)),
            "{errors:?}"
        );
    }
}

#[test]
fn a_missing_include_is_asked_for() {
    let analysis =
        Workspace::new("k.s", ".include \"inc/regs.inc\"\nv_mov_b32 v[sum], 0", Options::default())
            .analyze();
    assert_eq!(analysis.missing_includes(), ["inc/regs.inc"]);
    assert_eq!(errors(&analysis.report()).len(), 1);
}

const BLOCK: &str =
    ".rodata\n.amdhsa_kernel k\n.amdhsa_next_free_vgpr 9\n.amdhsa_next_free_sgpr 9\n";

#[test]
fn with_no_processor_nothing_is_an_error_and_counts_are_assumed() {
    let report = report(format!(
        "k: v_mov_b32 v2, v1\n{BLOCK}.amdhsa_wavefront_size32 1\n.end_amdhsa_kernel"
    ));
    assert_eq!((report.input, errors(&report)), (InputKind::Assembly, vec![]));
    assert_eq!(
        report.kernels[0].field("GRANULATED_WORKITEM_VGPR_COUNT").unwrap().certainty,
        Certainty::Assumed
    );
    assert!(
        report
            .diagnostics
            .iter()
            .any(|found| found.message.to_string().contains("gfx942 is assumed"))
    );
}

#[test]
fn a_code_length_is_only_a_bound() {
    let code = ".rept 40\nv_add_f32 v0, v0, v0\n.endr\n.Lend:";
    let size = ".amdhsa_inst_pref_size ((instprefsize(.Lend - k) << 4) & 4080) >> 4";
    let report = report(format!(
        ".amdgcn_target \"amdgpu12.01-amd-amdhsa-unknown-gfx1201\"\nk:\n{code}\n{BLOCK}{size}\n.end_amdhsa_kernel"
    ));
    let field = report.kernels[0].field("INST_PREF_SIZE").unwrap();
    assert_eq!((field.value, field.certainty), (2, Certainty::AtLeast));
}

#[test]
fn the_first_instructions_name_what_they_read() {
    let report = report(
        ".amdgcn_target \"amdgcn-amd-amdhsa--gfx900\"
         k: s_add_u32 s4, s0, 16
            s_addc_u32 s5, s1, 0
            s_load_dword s6, s[4:5], 0xc
            v_mad_u32_u24 v0, s2, s6, v0
         .rodata
         .amdhsa_kernel k
           .amdhsa_next_free_vgpr 4
           .amdhsa_next_free_sgpr 8
           .amdhsa_user_sgpr_kernarg_segment_ptr 1
         .end_amdhsa_kernel
         .amdgpu_metadata
         amdhsa.kernels:
           - { .name: k, .symbol: k.kd, .args: [{ .offset: 28, .size: 2, .value_kind: hidden_group_size_x }] }
         .end_amdgpu_metadata",
    );
    let comments: Vec<_> =
        report.kernels[0].prologue.iter().map(|line| line.comment.as_str()).collect();
    let pointer = "s[0:1]: kernarg segment pointer";
    assert_eq!(
        comments,
        [
            pointer,
            pointer,
            "0x1c: hidden_group_size_x",
            "s2: workgroup id X, v0: work-item id X, s6: hidden_group_size_x"
        ]
    );
}
