//! Runs LLVM on a module and writes down what it says, with none of the engine's code.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use object::{Object, ObjectSection, ObjectSymbol};

/// The words of the AMDHSA descriptor: name, byte offset and bytes.
const DESCRIPTOR: [(&str, usize, usize); 8] = [
    ("group_segment_fixed_size", 0, 4),
    ("private_segment_fixed_size", 4, 4),
    ("kernarg_size", 8, 4),
    ("COMPUTE_PGM_RSRC3", 44, 4),
    ("COMPUTE_PGM_RSRC1", 48, 4),
    ("COMPUTE_PGM_RSRC2", 52, 4),
    ("kernel_code_properties", 56, 2),
    ("kernarg_preload", 58, 2),
];
/// Frame lowering writes nothing but these.
const SET_UP: &str = "COPY S_MOV_B32 S_MOV_B64 S_ADD_U32 S_ADD_I32 S_ADDC_U32 S_LSHR_B32 S_AND_B32 S_SETREG_B32 S_GETPC_B64 S_LOAD_DWORDX S_BITSET0_B32 S_GETREG_B32 S_CMP_LG_U32 S_CMOVK_I32 S_CSELECT_B32";

/// Lines of `kind key = value` under each entry point's name, and the usage that `llc` printed.
#[derive(Default)]
pub struct Record {
    pub entries: BTreeMap<String, Vec<(String, String)>>,
    pub usage: String,
}

impl Record {
    fn add(&mut self, entry: &str, key: String, value: impl ToString) {
        self.entries.entry(entry.into()).or_default().push((key, value.to_string()));
    }
}

impl fmt::Display for Record {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "# Recorded from llc {} by `cargo xtask conform --record`.", release())?;
        for (name, facts) in &self.entries {
            writeln!(out, "\n@{name}")?;
            facts.iter().try_for_each(|(key, value)| writeln!(out, "{key} = {value}"))?;
        }
        write!(out, "\nusage\n{}", self.usage)
    }
}

impl std::str::FromStr for Record {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (facts, usage) = text.split_once("\nusage\n").ok_or("no usage")?;
        let mut record = Record { usage: usage.into(), ..Record::default() };
        for section in facts.split("\n@").skip(1) {
            let (name, lines) = section.split_once('\n').ok_or("no facts")?;
            lines
                .lines()
                .filter_map(|line| line.split_once(" = "))
                .for_each(|(key, value)| record.add(name, key.into(), value));
        }
        Ok(record)
    }
}

fn release() -> String {
    crate::setting("LLVM").unwrap_or("22".into())
}

/// Standard output and standard error.
fn run(tool: &str, arguments: &[&str], input: &[u8]) -> Result<(Vec<u8>, String), String> {
    let mut command = Command::new(format!("{tool}-{}", release()));
    let mut child = command
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap_or_else(|error| panic!("{command:?}: {error}"));
    // A tool that needs no input may have gone already.
    _ = child.stdin.take().unwrap().write_all(input);
    let output = child.wait_with_output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr).into_owned();
    if output.status.success() { Ok((output.stdout, errors)) } else { Err(errors) }
}

fn text(tool: &str, arguments: &[&str], input: &[u8]) -> Result<String, String> {
    Ok(String::from_utf8_lossy(&run(tool, arguments, input)?.0).into_owned())
}

pub fn clang(source: &Path, processor: &str, level: &[&str]) -> String {
    let target = match source.extension().unwrap() == "hip" {
        true => format!("-x hip --offload-device-only --offload-arch={processor} -nogpuinc"),
        false => format!("-x cl -cl-std=CL2.0 -target amdgcn-amd-amdhsa -mcpu={processor}"),
    };
    let rest = ["-nogpulib", "-S", "-emit-llvm", "-o", "-", source.to_str().unwrap()];
    let arguments: Vec<_> = target.split(' ').chain(level.iter().copied()).chain(rest).collect();
    format!("; RUN: llc -mcpu={processor}\n{}", text("clang", &arguments, b"").unwrap())
}

/// The names under a heading of `llc`'s help for a triple.
fn listed(triple: &str, heading: &str) -> Vec<String> {
    let help = run("llc", &["-mtriple", triple, "-mcpu=help"], b"").unwrap().1;
    let lines = help.lines().skip_while(|line| !line.starts_with(heading)).skip(2);
    lines.map_while(|line| line.split_whitespace().next()).map(String::from).collect()
}

pub fn processors() -> BTreeSet<String> {
    ["amdgcn", "r600"].into_iter().flat_map(|triple| listed(triple, "Available CPUs")).collect()
}

pub fn features() -> Vec<String> {
    listed("amdgcn", "Available features")
}

/// The intrinsics' names in LLVM's library, cut to the parts that the engine keeps.
pub fn intrinsic_stems() -> String {
    const OTHER_TARGETS: &str =
        "aarch64 arm bpf dx hexagon loongarch mips nvvm ppc riscv s390 spv ve wasm x86 xcore";
    let folder = text("llvm-config", &["--libdir"], b"").unwrap();
    let library = std::fs::read(format!(
        "{}/../../{}-linux-gnu/libLLVM-{}.so",
        folder.trim(),
        std::env::consts::ARCH,
        release()
    ))
    .unwrap();
    // The table of intrinsics is the longest run of such names.
    let strings: Vec<&[u8]> =
        library.split(|byte| *byte == 0).filter(|bytes| !bytes.is_empty()).collect();
    let table =
        strings.split(|bytes| !bytes.starts_with(b"llvm.")).max_by_key(|run| run.len()).unwrap();
    let names = table.iter().map(|bytes| str::from_utf8(bytes).unwrap());
    let names: BTreeSet<&str> = names
        .filter(|name| !OTHER_TARGETS.split(' ').any(|other| name.split('.').nth(1) == Some(other)))
        .collect();
    let stems = names.into_iter().map(|name| {
        let parts: Vec<&str> = name.split('.').skip(1).collect();
        let kept = match parts[..] {
            ["amdgcn", "image", ..] => 3,
            ["amdgcn" | "r600", ..] => parts.len(),
            _ => 1,
        };
        parts[..kept.min(parts.len())].join(".") + "\n"
    });
    stems.collect::<BTreeSet<_>>().into_iter().collect()
}

pub fn record(source: &str) -> Result<Record, String> {
    let run_line = source
        .lines()
        .find_map(|line| line.split_once("RUN: "))
        .map_or("llc", |(_, command)| command);
    let flags: Vec<&str> = run_line
        .split_whitespace()
        .filter(|word| word.starts_with("-m") || word.starts_with("--amdhsa") || *word == "-O0")
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect();
    let with = |more: &[&'static str]| [&flags[..], more].concat();
    let mut ir = source.to_owned();
    if run_line.contains("amdgpu-attributor") {
        ir = text("opt", &with(&["-passes=amdgpu-attributor", "-S"]), ir.as_bytes())?;
    }
    let assembly = text("llc", &flags, ir.as_bytes())?;
    let is_r600 = run_line.contains("r600");
    let object = run("llc", &with(&["-filetype=obj"]), ir.as_bytes())?.0;
    // Without the last scheduler the prologue stays in front of the body.
    let (unscheduled, dump) = run(
        "llc",
        &with(&[
            "-enable-post-misched=false",
            "-print-before=prologepilog",
            "-print-after=prologepilog",
        ]),
        ir.as_bytes(),
    )?;
    let unscheduled = String::from_utf8_lossy(&unscheduled);

    let mut record = Record::default();
    let file = object::File::parse(&*object).map_err(|error| error.to_string())?;
    let config =
        file.section_by_name(".AMDGPU.config").map_or(&[][..], |section| section.data().unwrap());
    let mut config = config.chunks(4).map(little_endian);
    let notes = flatten_yaml(&text("llvm-readelf", &["--notes", "-"], &object)?);
    let pieces: Vec<&str> = assembly.split("-- Begin function ").collect();
    for (index, function) in pieces.iter().enumerate().skip(1) {
        let name = function.lines().next().unwrap();
        let longs = pieces[index - 1]
            .rsplit_once(".AMDGPU.config")
            .map_or(0, |(_, block)| block.matches(".long").count());
        let registers: Vec<u64> = config.by_ref().take(longs).collect();
        let Some(stage) = stage_of(&ir, name) else { continue };
        // Addresses 4 and 8 hold statistics on spills.
        registers.chunks(2).filter(|pair| pair[0] > 8).for_each(|pair| {
            record.add(name, format!("word {:#x}", pair[0]), format!("{:#x}", pair[1]))
        });
        if let Some(symbol) = file.symbol_by_name(&format!("{name}.kd")) {
            let section = file.section_by_index(symbol.section_index().unwrap()).unwrap();
            let bytes = &section.data().unwrap()[symbol.address() as usize..];
            DESCRIPTOR.iter().for_each(|(word, at, size)| {
                record.add(
                    name,
                    format!("word {word}"),
                    format!("{:#x}", little_endian(&bytes[*at..at + size])),
                )
            });
        }
        let waves = function
            .lines()
            .find_map(|line| line.strip_prefix("; Occupancy: ")?.parse::<u32>().ok());
        waves.into_iter().for_each(|waves| record.add(name, "occupancy".into(), waves));
        if !is_r600 {
            let code = unscheduled
                .split("-- Begin function ")
                .find(|function| function.lines().next() == Some(name))
                .unwrap();
            prologue(code, &dump, name)
                .into_iter()
                .for_each(|line| record.add(name, "prologue".into(), line));
        }
        let header = function
            .split_once(".amd_kernel_code_t")
            .and_then(|(_, rest)| rest.split_once(".end_amd"))
            .map_or("", |(header, _)| header);
        let settled = header
            .lines()
            .filter_map(|line| line.trim().split_once(" = "))
            .filter(|(_, value)| value.parse::<i64>().is_ok());
        settled.for_each(|(key, value)| record.add(name, format!("metadata {key}"), value));
        add_metadata(&mut record, name, stage, &notes, &assembly);
        record.entries.entry(name.into()).or_default();
    }
    let is_usage = |line: &&str| {
        line.starts_with("\t.set ")
            || line.starts_with("; codeLenInByte")
            || line.starts_with("; LDSByteSize")
            || line.contains("-- Begin function")
    };
    record.usage = assembly
        .lines()
        .filter(is_usage)
        .map(|line| format!("{}\n", line.find("; -- Begin").map_or(line.trim(), |at| &line[at..])))
        .collect();
    Ok(record)
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |word, byte| word << 8 | u64::from(*byte))
}

/// PAL's name for the stage of an entry point.
fn stage_of<'a>(ir: &'a str, name: &str) -> Option<&'a str> {
    let header = ir
        .lines()
        .find(|line| line.starts_with("define") && line.contains(&format!("@{name}(")))?;
    let convention = header.split(' ').find_map(|word| word.strip_prefix("amdgpu_"))?;
    if convention == "kernel" {
        Some("cs")
    } else {
        Some(convention).filter(|convention| convention.len() == 2)
    }
}

fn add_metadata(
    record: &mut Record,
    name: &str,
    stage: &str,
    notes: &[(String, String)],
    assembly: &str,
) {
    let named = notes
        .iter()
        .find(|(key, value)| key.ends_with(".symbol") && *value == format!("{name}.kd"));
    let own = named.map_or(format!("amdpal.pipelines.0.hardware_stages.{stage}"), |(key, _)| {
        key.trim_end_matches(".symbol").into()
    });
    let below = |prefix: &str| {
        notes
            .iter()
            .filter_map(|(key, value)| {
                Some((key.strip_prefix(prefix).filter(|rest| rest.starts_with('.'))?, value))
            })
            .collect::<Vec<_>>()
    };
    let mut argument = String::new();
    for (key, value) in below(&own) {
        match key.strip_prefix(".args.").and_then(|rest| rest.split_once('.')) {
            Some((_, "offset" | "size")) => argument += &format!("{value} "),
            Some((_, "value_kind")) => {
                record.add(name, "argument".into(), std::mem::take(&mut argument) + value)
            }
            Some(_) => {}
            None => record.add(name, format!("metadata {key}"), value),
        }
    }
    for (key, value) in below("amdpal.pipelines.0")
        .into_iter()
        .filter(|(key, _)| !key.starts_with(".hardware_stages"))
    {
        let register = key.strip_prefix(".registers.").and_then(|index| index.parse::<u32>().ok());
        record.add(
            name,
            format!(
                "pipeline {}",
                register.map_or(key.into(), |index| format!(".registers.{index:#x}"))
            ),
            value,
        );
    }
    let legacy: Vec<&str> = assembly
        .lines()
        .filter_map(|line| line.trim().strip_prefix(".amd_amdgpu_pal_metadata "))
        .flat_map(|list| list.split(','))
        .collect();
    legacy
        .chunks(2)
        .filter(|_| legacy.iter().all(|number| number.starts_with("0x")))
        .for_each(|pair| record.add(name, format!("pipeline {}", pair[0]), pair[1]));
}

/// The scalars of the YAML that `llvm-readelf` prints, by their paths. A list of scalars is one.
fn flatten_yaml(printed: &str) -> Vec<(String, String)> {
    use saphyr::{LoadableYamlNode, Yaml};
    fn scalar(node: &Yaml<'_>) -> Option<String> {
        node.as_str()
            .map(String::from)
            .or(node.as_integer().map(|number| number.to_string()))
            .or(node.as_bool().map(|flag| flag.to_string()))
    }
    fn walk(node: &Yaml<'_>, path: String, leaves: &mut Vec<(String, String)>) {
        let step = |key: String| {
            if path.is_empty() || key.starts_with('.') {
                format!("{path}{key}")
            } else {
                format!("{path}.{key}")
            }
        };
        match node {
            Yaml::Mapping(pairs) => pairs
                .iter()
                .for_each(|(key, value)| walk(value, step(scalar(key).unwrap()), leaves)),
            Yaml::Sequence(items) => match items.iter().map(scalar).collect::<Option<Vec<_>>>() {
                Some(scalars) if !scalars.is_empty() => {
                    leaves.push((path, format!("[{}]", scalars.join(", "))))
                }
                _ => items
                    .iter()
                    .enumerate()
                    .for_each(|(index, item)| walk(item, step(index.to_string()), leaves)),
            },
            _ => leaves.extend(scalar(node).map(|value| (path, value))),
        }
    }
    let mut leaves = Vec::new();
    if let Some((_, document)) = printed.split_once("---\n") {
        walk(
            &Yaml::load_from_str(document.split("\n...").next().unwrap()).unwrap()[0],
            String::new(),
            &mut leaves,
        );
    }
    leaves
}

/// An instruction as it is compared, unless it is one that the schedule decides.
pub fn instruction(line: &str) -> Option<String> {
    let line = line.split(';').next()?.split_whitespace().collect::<Vec<_>>().join(" ");
    let scheduled =
        ["s_wait", "s_nop", "s_delay_alu", "s_clause", "s_setreg_imm32", "s_set_vgpr_msb"]
            .iter()
            .any(|start| line.starts_with(start));
    let is_code =
        !line.is_empty() && !line.starts_with('.') && !line.ends_with(':') && !line.contains(" = ");
    (is_code && !scheduled)
        .then(|| if line.starts_with("s_branch") { "s_branch".into() } else { line })
}

/// The opening instructions that frame lowering added, going by the machine code before and after it.
fn prologue(code: &str, dump: &str, name: &str) -> Vec<String> {
    let entry_block = |function: &str| -> Vec<String> {
        let block =
            function.split("\nbb.").nth(1).unwrap_or_default().lines().skip(1).map(str::trim);
        block
            .filter(|line| {
                line.contains(|letter: char| letter.is_ascii_uppercase())
                    && !["ADJCALLSTACK", "DBG_", "CFI_", "successors", "liveins"]
                        .iter()
                        .any(|word| line.contains(word))
            })
            .map(String::from)
            .collect()
    };
    let blocks: Vec<_> = dump
        .split(&format!("# Machine code for function {name}:"))
        .skip(1)
        .map(entry_block)
        .collect();
    let first_of_body =
        blocks[0].first().map(|line| line.split(',').next().unwrap().replace("killed ", ""));
    let is_added = |line: &&String| {
        !line.contains("renamable")
            && SET_UP.split(' ').any(|opcode| line.contains(opcode))
            && first_of_body.as_ref().is_none_or(|first| !line.starts_with(first))
    };
    // A copy of the whole descriptor becomes two moves.
    let added: usize =
        blocks[1]
            .iter()
            .take_while(is_added)
            .map(|line| {
                if line.contains("COPY") && line.contains("$sgpr0_sgpr1_sgpr2_sgpr3") {
                    2
                } else {
                    1
                }
            })
            .sum();
    let has_header = !code.contains("preload_length 0")
        && code.contains("preload_length")
        && !code.contains("named_barrier_count");
    let lines: Vec<String> = code.lines().skip(1).filter_map(instruction).collect();
    let header = if has_header {
        lines.iter().position(|line| line == "s_branch").map_or(0, |at| at + 1)
    } else {
        0
    };
    lines.into_iter().take(header + added).collect()
}
