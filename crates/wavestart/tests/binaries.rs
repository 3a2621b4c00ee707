//! Code objects, bundles and raw words. `binaries/README.md` says where the files and values are from.

use std::path::Path;

use wavestart::abi::report::{InputKind, Kernel, PrologueOrigin, Report};
use wavestart::abi::{Certainty, Severity};
use wavestart::{Options, Workspace};

fn load(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/binaries").join(name)).unwrap()
}

fn report_for(bytes: impl Into<Vec<u8>>, mcpu: Option<&str>) -> Report {
    Workspace::new("input", bytes, Options { mcpu: mcpu.map(Into::into), ..Options::default() })
        .analyze()
        .report()
}

fn report(bytes: impl Into<Vec<u8>>) -> Report {
    report_for(bytes, None)
}

fn problems(report: &Report) -> Vec<&'static str> {
    let serious = report.diagnostics.iter().filter(|found| found.severity != Severity::Note);
    serious.map(|found| found.rule.id()).collect()
}

fn word(kernel: &Kernel, name: &str) -> u32 {
    kernel.words.iter().find(|word| word.name.ends_with(name)).unwrap().value
}

fn targets(report: &Report) -> Vec<&str> {
    report.kernels.iter().map(|kernel| kernel.target.id.as_str()).collect()
}

fn position(bytes: &[u8], wanted: &[u8]) -> usize {
    bytes.windows(wanted.len()).position(|window| window == wanted).unwrap()
}

#[test]
fn every_version_of_code_object_is_read() {
    let objects = [
        ("v2.o", "gfx803", 2, [0xaf_0000, 0x8c, 0x9]),
        ("v3.o", "gfx906:sramecc+:xnack+", 3, [0xaf_0000, 0x8c, 0x9]),
        ("v4.hsaco", "gfx1100", 4, [0xe0af_0000, 0x139a, 0x41e]),
        ("stripped.hsaco", "gfx1100", 4, [0xe0af_0000, 0x139a, 0x41e]),
        ("v6.o", "gfx90a:xnack-", 6, [0xaf_0040, 0x139c, 0x3f]),
    ];
    for (file, target, version, words) in objects {
        let report = report(load(file));
        let [fill, dynamic] = &report.kernels[..] else {
            panic!("{file}: {:?}", report.diagnostics)
        };
        assert_eq!((report.input, problems(&report)), (InputKind::Binary, vec![]), "{file}");
        assert_eq!(
            (fill.target.id.as_str(), fill.target.code_object_version),
            (target, Some(version))
        );
        assert_eq!(fill.prologue_origin, PrologueOrigin::Derived);
        assert_eq!(fill.demangled.as_deref(), Some("fill(int*, int)"));
        assert_eq!(["RSRC1", "RSRC2", "properties"].map(|name| word(fill, name)), words, "{file}");
        assert_eq!(
            ["group_segment_fixed_size", "kernarg_size"].map(|name| word(fill, name)),
            [400, 12]
        );
        let args: Vec<_> =
            fill.args.iter().map(|arg| (arg.offset, arg.size, arg.value_kind.as_str())).collect();
        assert_eq!(args, [(0, 8, "global_buffer"), (8, 4, "by_value")], "{file}");
        let unsized_lds =
            report.diagnostics.iter().filter(|found| found.rule.id() == "unsized-lds");
        assert_eq!(
            unsized_lds.map(|found| found.kernel.as_deref()).collect::<Vec<_>>(),
            [Some("dynamic")]
        );
        assert_eq!(dynamic.occupancy.as_ref().unwrap().certainty, Certainty::AtMost, "{file}");
    }
}

#[test]
fn pal_and_mesa_read_alike_as_objects_and_as_assembly() {
    for (system, compute, pixel) in
        [("amdpal", [0xaf_0040, 0x1390], 0x2f_0000), ("mesa3d", [0xaf_0040, 0x139c], 0)]
    {
        for file in [format!("{system}.o"), format!("{system}.s")] {
            let report = report(load(&file));
            let named = |name| report.kernels.iter().find(|kernel| kernel.name == name).unwrap();
            assert_eq!((report.kernels.len(), problems(&report)), (2, vec![]), "{file}");
            assert_eq!(
                ["RSRC1", "RSRC2"].map(|name| word(named("compute"), name)),
                compute,
                "{file}"
            );
            assert_eq!(
                ["RSRC1_PS", "INPUT_ENA"].map(|name| word(named("pixel"), name)),
                [pixel, 1],
                "{file}"
            );
            if system == "mesa3d" {
                assert_eq!(word(named("compute"), "kernarg_size"), 24, "{file}");
            }
        }
    }
}

const BUNDLED: [&str; 4] = ["gfx90a:xnack-", "gfx90a:xnack-", "gfx1100", "gfx1100"];

#[test]
fn bundles_are_read_alone_and_inside_other_files() {
    assert_eq!(targets(&report(load("plain.bundle"))), BUNDLED);
    assert_eq!(targets(&report(load("compressed.bundle"))), BUNDLED);
    assert_eq!(targets(&report(load("host.o"))), [BUNDLED, BUNDLED].concat());
    assert_eq!(
        targets(&report([b"!<arch>\n".to_vec(), load("v6.o"), load("v4.hsaco")].concat())),
        BUNDLED
    );
    assert_eq!(targets(&report_for(load("plain.bundle"), Some("GFX1100"))), BUNDLED[2..]);
    assert_eq!(targets(&report_for(load("plain.bundle"), Some("gfx900"))), BUNDLED);
}

/// The header of a compressed bundle of version 2, with zlib.
fn compressed(size: u32, packed: &[u8]) -> Vec<u8> {
    let length = 24 + packed.len() as u32;
    [b"CCOB\x02\0\0\0", &length.to_le_bytes()[..], &size.to_le_bytes(), &[0; 8], packed].concat()
}

#[test]
fn a_bundle_inflates_only_to_its_stated_size_and_the_limit() {
    let plain = load("plain.bundle");
    let packed = miniz_oxide::deflate::compress_to_vec_zlib(&plain, 1);
    assert_eq!(targets(&report(compressed(plain.len() as u32, &packed))), BUNDLED);
    assert_eq!(problems(&report(compressed(100, &packed))), ["damaged"]);
    assert_eq!(problems(&report(compressed(u32::MAX, &packed))), ["limit"]);
}

#[test]
fn a_finding_in_a_bundle_says_which_target_it_is_about() {
    let options = Options { dynamic_lds: Some(1 << 20), ..Options::default() };
    let report = Workspace::new("input", load("plain.bundle"), options).analyze().report();
    for kernel in &report.kernels {
        let errors = report.diagnostics.iter().filter(|found| found.severity == Severity::Error);
        let own = errors.filter(|found| found.is_about(&kernel.name, &kernel.target.id));
        let subjects: Vec<_> = own.filter_map(|found| found.subject()).collect();
        assert_eq!(subjects, [format!("{} ({})", kernel.name, kernel.target.id)]);
    }
}

#[test]
fn too_many_entries_are_refused_by_the_limit() {
    let report = report([&b"__CLANG_OFFLOAD_BUNDLE__"[..], &4097_u64.to_le_bytes()].concat());
    assert!(report.diagnostics[0].message.to_string().contains("the limit is 4096"));
}

#[test]
fn a_damaged_entry_does_not_hide_the_others() {
    let mut bytes = load("plain.bundle");
    let section_table_offset = position(&bytes, b"\x7fELF") + 0x28;
    bytes[section_table_offset..][..8].fill(0xff);
    let report = report(bytes);
    assert_eq!((targets(&report), problems(&report)), (BUNDLED[2..].to_vec(), vec!["damaged"]));
    assert!(report.diagnostics[0].message.to_string().contains("gfx90a"));
}

#[test]
fn a_descriptor_is_checked_without_its_code() {
    let patches = [
        (16, 0xc4, "alignment"),
        (30, 1, "reserved-set"),
        (54, 1, "lds-size-set"),
        (52, 0x84, "user-sgpr-limits"),
        (1, 2, "lds-mismatch"),
    ];
    for (offset, byte, rule) in patches {
        let mut bytes = load("v4.hsaco");
        let descriptor = position(&bytes, b"\x90\x01\0\0\0\0\0\0\x0c\0\0\0");
        bytes[descriptor + offset] = byte;
        assert_eq!(problems(&report(bytes)), [rule]);
    }
}

#[test]
fn what_holds_no_machine_code_says_what_it_is() {
    let message = |bytes: Vec<u8>| report(bytes).diagnostics[0].message.to_string();
    assert!(message(b"BC\xc0\xde\x35\x14".to_vec()).contains("llvm-dis"));
    assert!(message(b"!<arch>\n".to_vec()).contains("no AMD GPU code"));
}

#[test]
fn no_cut_or_change_of_a_binary_panics_or_goes_unexplained() {
    let mut random = fastrand::Rng::with_seed(7);
    for file in
        ["v2.o", "v6.o", "stripped.hsaco", "amdpal.o", "mesa3d.o", "compressed.bundle", "host.o"]
    {
        let sound = load(file);
        for _ in 0..200 {
            let (mut bytes, at) = (sound.clone(), random.usize(4..sound.len()));
            if random.bool() {
                bytes.truncate(at);
                let report = report(bytes);
                assert!(
                    !report.kernels.is_empty() || !report.diagnostics.is_empty(),
                    "{file} cut at {at}"
                );
            } else {
                bytes[at..]
                    .iter_mut()
                    .take(random.usize(1..9))
                    .for_each(|byte| *byte = random.u8(254..));
                report(bytes);
            }
        }
    }
}

#[test]
fn register_values_are_decoded_by_name_or_address() {
    for text in ["COMPUTE_PGM_RSRC2=0x139d", "rsrc2 = 139D", "0xB84C: 0x0000139d\n"] {
        let report = report_for(text, Some("gfx900"));
        let field = |name| report.kernels[0].field(name).unwrap().value;
        assert_eq!(report.input, InputKind::Words);
        assert_eq!(
            ["ENABLE_PRIVATE_SEGMENT", "USER_SGPR_COUNT", "ENABLE_VGPR_WORKITEM_ID"].map(field),
            [1, 14, 2]
        );
    }
    assert_eq!(problems(&report("RSRC2=0x123456789")), ["syntax"]);
    assert_eq!(problems(&report("COMPUTE_PGM_RSCR2=1")), ["unknown-name"]);
    assert_eq!(problems(&report("0x139d")), ["syntax"]);
}

#[test]
fn a_descriptor_is_read_from_any_common_dump() {
    let hex = report(load("v6.o")).kernels[0].descriptor.clone().unwrap();
    let bytes: Vec<u8> =
        (0..64).map(|at| u8::from_str_radix(&hex[2 * at..][..2], 16).unwrap()).collect();
    let lines = |line: fn(usize, &[u8]) -> String| {
        bytes
            .chunks(16)
            .enumerate()
            .map(|(row, bytes)| line(16 * row, bytes) + "\n")
            .collect::<String>()
    };
    fn groups(bytes: &[u8], size: usize, prefix: &str) -> String {
        let group = |group: &[u8]| {
            let mut digits: Vec<_> = group.iter().map(|byte| format!("{byte:02x}")).collect();
            if !prefix.is_empty() {
                digits.reverse();
            }
            format!(" {prefix}{}", digits.concat())
        };
        bytes.chunks(size).map(group).collect()
    }
    let dumps = [
        hex.to_string(),
        lines(|at, bytes| format!("0x7f00{at:02x} <k.kd+{at}>:{}", groups(bytes, 4, "0x"))),
        lines(|at, bytes| format!("{at:08x}:{}  ................", groups(bytes, 2, ""))),
        lines(|at, bytes| format!(" {at:04x}{}  ................", groups(bytes, 4, ""))),
        lines(|_, bytes| groups(bytes, 1, "0x").replace(' ', ", ")),
    ];
    for dump in dumps.map(String::into_bytes).into_iter().chain([bytes.clone()]) {
        let report = report_for(dump.clone(), Some("gfx90a"));
        let read = report.kernels.first().and_then(|kernel| kernel.descriptor.as_ref());
        assert_eq!(read, Some(&hex), "{}", String::from_utf8_lossy(&dump));
    }
}
