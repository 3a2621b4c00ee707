//! What a front end supplies for PAL, and how LLVM's values merge with it.

use smol_str::format_smolstr;

use super::PAL_METADATA;
use crate::declared::{Node, parse_number};
use crate::fields::Field;
use crate::program::{PalMetadata, Program};
use crate::report::Stage;
use crate::stated::StatedKernel;
use crate::{Estimate, Explained, Operand, Span, Str, reason, text};

#[derive(Default)]
pub struct Supplied {
    pub legacy: bool,
    pub version: (u64, u64),
    /// Registers by dword index, and in the legacy form every other key too.
    pub numbered: Vec<(u32, u32)>,
    pipeline: Option<Node>,
    span: Option<Span>,
}

impl Supplied {
    pub fn by(program: &Program) -> Self {
        let Some(said) = &program.pal else { return Self::default() };
        let supplied = Self { span: said.span, ..Self::default() };
        match &said.value {
            PalMetadata::Pairs(pairs) => Self { legacy: true, numbered: pairs.clone(), ..supplied },
            PalMetadata::Document(document) => {
                let part =
                    |index: usize| document.get("amdpal.version")?.items().get(index)?.number();
                let pipeline = document
                    .get("amdpal.pipelines")
                    .and_then(|pipelines| pipelines.items().first());
                let registers = pipeline
                    .and_then(|pipeline| pipeline.get(".registers"))
                    .map_or(&[][..], Node::pairs);
                let numbered = registers.iter().filter_map(|(key, value)| {
                    Some((u32::try_from(parse_number(key)?).ok()?, value.number()? as u32))
                });
                let version = (part(0).unwrap_or(0), part(1).unwrap_or(0));
                Self {
                    version,
                    numbered: numbered.collect(),
                    pipeline: pipeline.cloned(),
                    ..supplied
                }
            }
        }
    }

    pub fn is_named(&self) -> bool {
        self.version.0 >= 3
    }

    pub fn bits(&self, key: u32) -> u32 {
        self.numbered.iter().filter(|(held, _)| *held == key).fold(0, |all, (_, value)| all | value)
    }

    pub fn key(&self, number: u32) -> Str {
        format_smolstr!("{}{number:#x}", if self.legacy { "" } else { ".registers." })
    }

    pub fn source(&self) -> Operand {
        Operand::from("the front end's metadata").at(self.span)
    }

    /// ORs the front end's bits into a value.
    pub fn merge(&self, ours: Explained, theirs: u64) -> Explained {
        if theirs == 0 {
            return ours;
        }
        let (value, merged) = (ours.value, ours.value.best() | theirs);
        let value = if value.is_exact() {
            merged.into()
        } else {
            Estimate::new(theirs.max(value.low()), merged, Estimate::UNBOUNDED, value.doubts())
        };
        ours.reason
            .then(text!("LLVM's {} is ORed with {} from {}.", ours.value, theirs, self.source()))
            .gives(value)
    }

    pub fn merge_words(&self, kernel: &mut StatedKernel) {
        let target = *kernel.target();
        for (register, word) in kernel.words.iter().collect::<Vec<_>>() {
            let theirs = register.address().map_or(0, |address| self.bits(address / 4));
            for (field, bit) in Field::of(register, &target).filter(|_| theirs != 0) {
                let unexplained = || reason!(PAL_METADATA, "").gives(kernel.field(field));
                let ours = kernel.words.explanation(field).cloned().unwrap_or_else(unexplained);
                let bits = u64::from(theirs >> bit) & field.max(&target);
                if bits != 0 {
                    kernel.words.set(&target, field, self.merge(ours, bits)).unwrap_or_default();
                }
            }
            kernel.words.set_word(register, word | theirs);
        }
    }

    /// What it says of this stage or of the whole pipeline, apart from registers.
    pub fn named_values(&self, stage: Stage) -> Vec<(Str, Node)> {
        let mut leaves = Vec::new();
        for (key, node) in self.pipeline.iter().flat_map(Node::pairs) {
            match key.as_str() {
                ".registers" => {}
                ".hardware_stages" => node
                    .get(&format!(".{}", stage.hardware_stage()))
                    .into_iter()
                    .for_each(|own| own.flatten_into("", &mut leaves)),
                _ => node.flatten_into(key, &mut leaves),
            }
        }
        leaves
    }
}
