//! Entry points that are stated as register values: `.AMDGPU.config` and PAL metadata.

use smol_str::format_smolstr;

use super::node::{Node, parse_number};
use super::{Declared, Metadata};
use crate::fields::{Register, Words};
use crate::report::Stage;
use crate::target::Chosen;

pub(super) const STAGES: [Stage; 7] = [
    Stage::Compute,
    Stage::Local,
    Stage::Hull,
    Stage::Export,
    Stage::Geometry,
    Stage::Vertex,
    Stage::Pixel,
];

/// The stage whose first register this is.
pub fn stage_of(register: Register) -> Option<Stage> {
    match register {
        Register::R600Pixel | Register::EvergreenPixel => Some(Stage::Pixel),
        Register::R600Vertex | Register::EvergreenVertex => Some(Stage::Vertex),
        Register::EvergreenGeometry => Some(Stage::Geometry),
        Register::EvergreenLocal => Some(Stage::Compute),
        _ => STAGES.into_iter().find(|stage| Register::resources(*stage)[0] == register),
    }
}

/// What `.AMDGPU.config` holds for one function.
#[derive(Clone, Debug, PartialEq)]
pub struct Config {
    stage: Stage,
    words: Words,
    spills: u64,
}

impl Config {
    /// Splits a run of addresses and values into a record for each function.
    pub fn split(values: &[u32]) -> Vec<Config> {
        const SPILL_COUNTS: [u32; 2] = [4, 8];
        let mut records: Vec<Config> = Vec::new();
        for &[address, value] in values.as_chunks().0 {
            let register = Register::at_address(address);
            if let Some(stage) = register.and_then(stage_of) {
                records.push(Config { stage, words: Words::default(), spills: 0 });
            }
            match (records.last_mut(), register) {
                (Some(record), Some(register)) => record.words.set_word(register, value),
                (Some(record), None) if SPILL_COUNTS.contains(&address) => {
                    record.spills += u64::from(value)
                }
                _ => {}
            }
        }
        records
    }

    /// `None` for a function that is only called, for which LLVM writes zeros.
    pub fn declare(self, name: &str, chosen: &Chosen) -> Option<Declared> {
        let spills = (!chosen.target.is_r600()).then_some(self.spills);
        let called = self.words.word(Register::Rsrc1) == Some(0);
        (!called).then(|| Declared {
            spills,
            ..Declared::new(name.into(), self.stage, chosen, self.words)
        })
    }
}

/// A shader for each hardware stage that has registers in `registers`, which are by dword index.
/// The oldest form of PAL metadata holds nothing more.
pub fn pal_stages(registers: &[[u32; 2]], chosen: &Chosen) -> Vec<Declared> {
    let stages = STAGES.into_iter().map(|stage| pal_stage(stage, registers, None, chosen));
    stages.filter(|shader| shader.words.iter().next().is_some()).collect()
}

fn pal_stage(
    stage: Stage,
    registers: &[[u32; 2]],
    details: Option<&Node>,
    chosen: &Chosen,
) -> Declared {
    let mut words = Words::default();
    let extra = stage.is_compute().then_some(Register::Rsrc3);
    for register in Register::written_for(&chosen.target, stage).into_iter().chain(extra) {
        let stated =
            registers.iter().filter(|[index, _]| index.checked_mul(4) == register.address());
        stated.for_each(|[_, value]| words.set_word(register, *value));
    }
    let named = details
        .and_then(|details| details.get(".entry_point_symbol").or(details.get(".entry_point")));
    let name = named.map_or_else(|| format_smolstr!("_amdgpu_{}_main", stage.suffix()), Node::text);
    Declared { span: named.and_then(Node::span), ..Declared::new(name, stage, chosen, words) }
}

/// The shaders of a PAL metadata document, in its register-map or its named form.
pub fn pal_shaders(document: &Node, chosen: &Chosen) -> Vec<Declared> {
    let mut shaders = Vec::new();
    for pipeline in document.get("amdpal.pipelines").map_or(&[][..], Node::items) {
        // LLVM writes a key as `0x2e12 (COMPUTE_PGM_RSRC1)`.
        let register = |(key, value): &(crate::Str, Node)| {
            let index = parse_number(key.split(' ').next()?)?;
            Some([u32::try_from(index).ok()?, u32::try_from(value.number()?).ok()?])
        };
        let pairs = pipeline.get(".registers").map_or(&[][..], Node::pairs);
        let registers: Vec<[u32; 2]> = pairs.iter().filter_map(register).collect();
        for stage in STAGES {
            let key = format_smolstr!(".{}", stage.suffix());
            let details = pipeline.get(".hardware_stages").and_then(|stages| stages.get(&key));
            let mut shader = pal_stage(stage, &registers, details, chosen);
            let mut metadata = Metadata::default();
            details.into_iter().for_each(|details| details.flatten_into("", &mut metadata.entries));
            if metadata.entries.is_empty() && shader.words.iter().next().is_none() {
                continue;
            }
            let shared =
                if stage.is_compute() { ".compute_registers" } else { ".graphics_registers" };
            pipeline
                .get(shared)
                .into_iter()
                .for_each(|node| node.flatten_into(shared, &mut metadata.entries));
            if let Some(size @ (32 | 64)) = metadata.number(".wavefront_size") {
                shader.set_wave32(size == 32);
            }
            shaders.push(Declared { metadata: Some(metadata), ..shader });
        }
    }
    shaders
}
