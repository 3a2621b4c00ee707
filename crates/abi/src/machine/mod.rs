//! Machine code, as far as the checks need it: how long an instruction is on any processor from
//! GFX8 on, and what it does on GFX9 and, in outline, later. Tuned kernels are often published as `.long` words.

mod gfx9;
mod opcodes;
mod rdna;

use crate::check::code::{Access, Action, Flow, Registers, Role};
use crate::report::RegisterFile::{self, Sgpr, Ttmp, Vgpr};
use crate::target::{Generation, Target};

/// The operand code that stands for a constant in the next word.
const LITERAL: u32 = 255;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Decoded {
    pub flow: Flow,
    /// For a jump or branch, the words from the next instruction to its destination.
    pub distance: Option<i16>,
    pub action: Action,
}

const PLAIN: Decoded = Decoded { flow: Flow::Next, distance: None, action: Action::Other };

/// Adds the instruction's registers to `accesses`. `None` if it is not one that is known here.
pub fn decode(
    target: &Target,
    first: u32,
    second: u32,
    accesses: &mut Vec<Access>,
) -> Option<Decoded> {
    let mut decoder = Decoder { target, first, second, accesses };
    match target.processor.generation {
        Generation::Gfx9 => decoder.gfx9(),
        later if later > Generation::Gfx9 => decoder.outline(),
        _ => None,
    }
}

struct Decoder<'a> {
    target: &'a Target,
    first: u32,
    second: u32,
    accesses: &'a mut Vec<Access>,
}

/// The operand code of `v0`.
const VECTOR: u32 = 256;

impl Decoder<'_> {
    /// Adds the registers that an operand code names, and says whether it names any.
    fn operand_in(&mut self, vector_file: RegisterFile, code: u32, count: u16, role: Role) -> bool {
        let (file, first) = match code {
            _ if count == 0 => return false,
            0..=101 => (Sgpr, code),
            102..=105 if self.target.has_wave32() => (Sgpr, code),
            108..=123 => (Ttmp, code - 108),
            VECTOR.. => (vector_file, code - VECTOR),
            _ => return false,
        };
        let registers = Registers { file, first: first as u16, count };
        self.accesses.push(Access { registers, role, columns: [0, 0] });
        true
    }

    fn operand(&mut self, code: u32, count: u16, role: Role) -> bool {
        self.operand_in(Vgpr, code, count, role)
    }
}

fn bits(word: u32, lowest: u32, width: u32) -> u32 {
    word >> lowest & ((1 << width) - 1)
}

/// The words in the instruction that starts with these two. Its first alone says whether it has
/// more than one.
pub fn length(target: &Target, first: u32, second: u32) -> Option<usize> {
    let generation = target.processor.generation;
    let rdna = generation >= Generation::Gfx10;
    let literal = |source: u32| match source {
        LITERAL => 1,
        254 if target.has_clusters() => 2,
        _ => 0,
    };
    // SDWA and DPP put their controls in a word of their own.
    let extension =
        |source: u32| literal(source) + usize::from(matches!(source, 233 | 234 | 249 | 250));
    let scalar_sources = literal(bits(first, 0, 8)).max(literal(bits(first, 8, 8)));
    Some(match first >> 26 {
        _ if generation < Generation::Gfx8 => return None,
        0..=31 => 1 + extension(bits(first, 0, 9)).max(built_in_constant(target, first >> 25)),
        32..=47 => match first >> 23 {
            0x17f => 1,
            0x17e => 1 + scalar_sources,
            0x17d => 1 + literal(bits(first, 0, 8)),
            sopk @ 0x160.. => {
                let sets_register =
                    [20, 21, 19][usize::from(rdna) + usize::from(generation >= Generation::Gfx11)];
                1 + usize::from(sopk & 31 == sets_register)
            }
            0x145 | 0x146 if rdna => 2,
            _ => 1 + scalar_sources,
        },
        53 if !rdna => 1,
        _ if !rdna => 2,
        50 if generation == Generation::Gfx10 => 1,
        50 => {
            2 + literal(bits(first, 0, 9))
                .max(literal(bits(second, 0, 9)))
                .max(dual_constant(first))
        }
        51 if bits(first, 24, 2) == 2 => 1,
        51 if bits(first, 24, 2) == 3 => 3,
        51 | 53 => {
            2 + [0, 9, 18].map(|lowest| extension(bits(second, lowest, 9))).into_iter().max()?
        }
        49 | 52 | 57 | 59 if generation >= Generation::Gfx12 => 3,
        60 if generation == Generation::Gfx10 => 2 + bits(first, 1, 2) as usize,
        60 if generation == Generation::Gfx11 => 2 + bits(first, 0, 1) as usize,
        _ => 2,
    })
}

/// The words that the `madmk` and `madak` kind of VOP2 instruction always carries.
fn built_in_constant(target: &Target, opcode: u32) -> usize {
    match (target.has_wave32(), opcode) {
        (false, 23 | 24 | 36 | 37) | (true, 44 | 45 | 55 | 56) => 1,
        (true, 33 | 34) if !target.since(Generation::Gfx11) => 1,
        (true, 35 | 36) if target.has_clusters() => 2,
        _ => 0,
    }
}

fn dual_constant(first: u32) -> usize {
    [bits(first, 22, 4), bits(first, 17, 5)].iter().any(|opcode| matches!(opcode, 1 | 2)).into()
}

/// Whether a word is `s_nop` or `s_code_end`, which pad code on every processor.
pub fn is_filler(word: u32) -> bool {
    matches!(word >> 16, 0xbf80 | 0xbf9f)
}

/// Whether an instruction that starts with this word reads or writes LDS.
fn reaches_lds(target: &Target, first: u32) -> bool {
    let opcode = bits(first, if target.has_wave32() { 18 } else { 17 }, 8);
    // The no-op and the lane shuffles use the LDS unit and none of its memory.
    let passes_by = match target.has_wave32() {
        true => matches!(opcode, 20 | 53 | 178 | 179 | 205),
        false => matches!(opcode, 20 | 61..=63),
    };
    first >> 26 == 54 && !passes_by
}

/// Whether this code holds an instruction that reads or writes LDS.
pub fn uses_lds(target: &Target, mut code: &[u8]) -> bool {
    let word = |bytes: &[u8], index: usize| {
        Some(u32::from_le_bytes(*bytes.get(4 * index..)?.first_chunk()?))
    };
    while let Some(first) = word(code, 0) {
        if reaches_lds(target, first) {
            return target.since(Generation::Gfx8);
        }
        let Some(words) = length(target, first, word(code, 1).unwrap_or(0)) else { break };
        code = code.get(4 * words..).unwrap_or_default();
    }
    false
}
