//! The command as a user runs it: statuses, streams and options.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use wavestart::abi::report::Report;
use wavestart::link::State;

const KERNEL: &str = "; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900
define amdgpu_kernel void @first(ptr addrspace(1) %out) { ret void }
define amdgpu_kernel void @_ZN2ns6secondIiEEvPi(ptr addrspace(1) %out) { ret void }
";
const ASSEMBLY: &str = ".amdgcn_target \"amdgcn-amd-amdhsa--gfx900\"
.include \"outer.inc\"
.p2align 8
k: s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
.amdhsa_next_free_vgpr VGPRS
.amdhsa_next_free_sgpr 8
.end_amdhsa_kernel
";

struct Run {
    status: i32,
    out: String,
    err: String,
}

impl Run {
    fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }
}

fn command(line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_wavestart"));
    command.args(line.split(' ')).current_dir(env!("CARGO_TARGET_TMPDIR"));
    command
        .env_remove("CLICOLOR_FORCE")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

fn run(line: &str, input: impl AsRef<[u8]>) -> Run {
    let mut child = command(line).spawn().unwrap();
    // A wrong call ends before it reads.
    _ = child.stdin.take().unwrap().write_all(input.as_ref());
    let output = child.wait_with_output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { status: output.status.code().unwrap(), out, err }
}

fn save(name: &str, text: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, text).unwrap();
    path
}

#[test]
fn the_json_is_the_librarys_report() {
    let report = wavestart::Workspace::new("-", KERNEL, Default::default()).analyze().report();
    let run = run("explain - --format json", KERNEL);
    assert_eq!((run.status, run.json()), (0, serde_json::to_value(report).unwrap()));
}

#[test]
fn an_error_gives_status_1_with_its_place_and_still_a_report() {
    let broken = KERNEL.replacen("ptr addrspace(1) %out", "flaot %x", 1);
    let text = run("explain -", &broken);
    assert_eq!(text.status, 1);
    assert!(text.err.starts_with("-:2:34: error: "), "{}", text.err);
    assert!(text.err.contains(&format!("| {}^^^^^\n", " ".repeat(33))), "{}", text.err);
    let json = run("explain - --format json", &broken);
    let report: Report = serde_json::from_str(&json.out).unwrap();
    assert_eq!((json.status, report.diagnostics[0].line), (1, Some(2)));
}

#[test]
fn a_wrong_call_gives_status_2_and_says_why() {
    for (line, words) in [
        ("explain absent.ll", "cannot read absent.ll"),
        ("check absent.ll -", "cannot read absent.ll"),
        ("explain - --kernel frist", "did you mean `first`"),
        ("explain - --format pdf", "possible values"),
        ("explain - --mcpu gfx9999", "no processor `gfx9999`"),
        ("diff - --new cpu=gfx900", "mcpu"),
        ("rule synatx", "did you mean `syntax`"),
    ] {
        let run = run(line, KERNEL);
        assert!(run.status == 2 && run.err.contains(words), "{line}: {}", run.err);
    }
}

#[test]
fn a_kernel_is_found_by_any_of_its_names() {
    for name in ["_ZN2ns6secondIiEEvPi", "ns::second<int>", "ns::second", "second"] {
        let report = run(&format!("explain - --format json --kernel {name}"), KERNEL).json();
        let names: Vec<_> =
            report["kernels"].as_array().unwrap().iter().map(|it| &it["name"]).collect();
        assert_eq!(names, ["_ZN2ns6secondIiEEvPi"]);
    }
}

#[test]
fn budgets_pass_only_when_they_are_sure_to() {
    for (flags, status, words) in [
        ("--max-vgprs 64 --usage vgprs=64", 0, "0 errors"),
        ("--max-vgprs 63 --usage vgprs=64", 1, "[over-budget]"),
        ("--max-vgprs 64", 1, "[budget-undecided]"),
        ("--min-occupancy 5 --usage vgprs=64", 1, "[over-budget]"),
        ("--min-occupancy 1", 1, "[budget-undecided]"),
        ("--max-scratch 0 --usage scratch=16", 1, "[over-budget]"),
    ] {
        let run = run(&format!("check - {flags}"), KERNEL);
        assert!(run.status == status && run.out.contains(words), "{flags}: {}", run.out);
    }
}

#[test]
fn warnings_fail_only_when_denied() {
    let source = "define amdgpu_kernel void @k() \"amdgpu-no-queue-prt\" { ret void }";
    assert_eq!(run("check - --mcpu gfx900", source).status, 0);
    assert_eq!(run("check - --mcpu gfx900 --deny-warnings", source).status, 1);
}

#[test]
fn diff_fails_only_on_a_regression() {
    let worse = run("diff - --old usage=vgprs=32 --new usage=vgprs=96", KERNEL);
    assert!(worse.status == 1 && worse.out.contains("limited by VGPRs"), "{}", worse.out);
    assert_eq!(run("diff - --old usage=vgprs=96 --new usage=vgprs=32", KERNEL).status, 0);

    save("renamed.ll", &KERNEL.replace("@first", "@third"));
    let diff = run("diff - renamed.ll --format json", KERNEL).json();
    assert_eq!([&diff["removed"][0]["name"], &diff["added"][0]["name"]], ["first", "third"]);
}

#[test]
fn nested_includes_come_from_the_folders_given() {
    save("include/outer.inc", ".include \"inner.inc\"\n");
    save("include/inner.inc", "VGPRS = 8 * WAVES\n");
    let found = run("list - -I include --defsym WAVES=3 --format json", ASSEMBLY);
    assert_eq!(found.json()["rows"][0]["vgprs"]["value"], 24, "{}", found.out);
    let missing = run("list -", ASSEMBLY);
    assert!(missing.status == 1 && missing.err.contains("outer.inc"), "{}", missing.err);
}

#[test]
fn decode_names_fields() {
    let run = run("decode COMPUTE_PGM_RSRC2=0x139d --mcpu gfx900 --brief", "");
    let row = run.out.lines().find(|line| line.contains("USER_SGPR_COUNT")).unwrap();
    assert_eq!(row.split_whitespace().collect::<Vec<_>>(), ["5:1", "USER_SGPR_COUNT", "14"]);
}

#[test]
fn a_link_holds_the_source_and_not_its_path() {
    save("private/k.ll", KERNEL);
    let run =
        run("link private/k.ll --base https://example.org/#old --mcpu gfx90a --kernel first", "");
    let fragment = run.out.trim_end().strip_prefix("https://example.org/#").unwrap();
    let side = State::from_fragment(fragment).unwrap().main;
    let options = wavestart::Options { mcpu: Some("gfx90a".into()), ..Default::default() };
    assert_eq!(side.workspace, wavestart::Workspace::new("k.ll", KERNEL, options));
    assert_eq!(side.kernel.as_deref(), Some("first"));
}

#[test]
fn colour_comes_only_when_asked_for_off_a_terminal() {
    assert!(!run("explain -", KERNEL).out.contains('\x1b'));
    assert!(run("explain - --color always", KERNEL).out.contains('\x1b'));
}

#[test]
fn a_closed_pipe_is_quiet() {
    for format in ["text", "json"] {
        let mut child =
            command(&format!("explain - --infer-attributes --format {format}")).spawn().unwrap();
        drop(child.stdout.take());
        child.stdin.take().unwrap().write_all(KERNEL.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(
            (output.status.code(), String::from_utf8_lossy(&output.stderr)),
            (Some(0), "".into())
        );
    }
}

#[test]
fn names_cannot_act_on_a_terminal() {
    let hostile = r#""\1B[2J\C2\9B\E2\80\AE\0Dx""#;
    let source = format!(
        "; \x1b]0;x\x07\ndeclare void @\"\x1bc\"()\ndefine amdgpu_kernel void @{hostile}(i32 %{hostile}) {{ call void @\"\x1bc\"()\n ret void }}"
    );
    let formats = ["text", "json", "asm", "c"].map(|format| format!("explain - --format {format}"));
    let others = [
        "list -",
        "check - --max-vgprs 0",
        "diff - --new mcpu=gfx900",
        "explain \x1b[2J",
        "rule \x1b[2J",
    ];
    for line in formats.iter().map(String::as_str).chain(others) {
        let Run { out, err, .. } = run(line, &source);
        let shown = out + &err;
        assert!(shown.contains("[2J"), "{line}: {shown}");
        assert!(!shown.contains(['\x1b', '\x07', '\r', '\u{9b}', '\u{202e}']), "{line}: {shown:?}");
    }
}

#[test]
fn files_as_people_save_them_read_like_clean_ones() {
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{KERNEL}").encode_utf16().flat_map(unit).collect()
    };
    let variants: [Vec<u8>; 9] = [
        KERNEL.replace('\n', "\r").into(),
        KERNEL.replace('\n', "\r\n").into(),
        format!("\u{feff}{KERNEL}").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        [KERNEL.as_bytes(), b"; caf\xe9\n"].concat(),
        KERNEL.trim_end().into(),
        KERNEL.replace(' ', "\u{a0}").into(),
        KERNEL.replace("gfx900", "GFX900").into(),
    ];
    let clean = run("explain - --brief", KERNEL).out;
    for (index, bytes) in variants.iter().enumerate() {
        let run = run("explain - --brief", bytes);
        assert_eq!((run.status, &run.out), (0, &clean), "variant {index}: {}", run.err);
    }
}
