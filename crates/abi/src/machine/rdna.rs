//! An outline of one ALU instruction of GFX10 or later, from its format alone.
//!
//! Hand-written kernels spell such an instruction as words where some assembler lacked it. With no
//! table of widths, each operand counts as its first register, and a result may be wider.

use super::{Decoded, Decoder, PLAIN, VECTOR, bits};
use crate::check::code::Role::{Perhaps, Read, Write};
use crate::target::Generation;

/// The operand codes that say that the real first source is in a word of its own.
const EXTENDED: [u32; 4] = [233, 234, 249, 250];

/// VOP3 opcodes, in which VOP1 starts at 0x180.
fn has_scalar_result(opcode: u32) -> bool {
    matches!(opcode, ..0x100 | 0x182 | 0x360)
}

/// These swap registers, or pick them at run time.
fn is_irregular(opcode: u32) -> bool {
    matches!(opcode, 0x180 | 0x19b | 0x1c1..=0x1c8 | 0x1e5..=0x1e8 | 0x280..=0x28f)
}

impl Decoder<'_> {
    pub(super) fn outline(&mut self) -> Option<Decoded> {
        let is_gfx10 = self.target.processor.generation == Generation::Gfx10;
        match self.first >> 23 {
            _ if self.target.has_clusters() => return None,
            ..0x100 => self.short_outline()?,
            0x100..0x160 => {
                self.result(bits(self.first, 16, 7), 2);
                self.operand(bits(self.first, 0, 8), 1, Read);
                self.operand(bits(self.first, 8, 8), 1, Read);
            }
            // `s_mov_b32`, the one unary instruction that is known here.
            0x17d if bits(self.first, 8, 8) == if is_gfx10 { 3 } else { 0 } => {
                self.result(bits(self.first, 16, 7), 1);
                self.operand(bits(self.first, 0, 8), 1, Read);
            }
            0x198 => {
                let is_matrix = bits(self.first, 16, 7) >= 0x40;
                self.result(VECTOR + bits(self.first, 0, 8), if is_matrix { 8 } else { 1 });
                self.long_sources();
            }
            0x1a8..0x1b0 => self.long_outline(is_gfx10)?,
            _ => return None,
        }
        Some(PLAIN)
    }

    fn result(&mut self, code: u32, widest: u16) {
        self.operand(code, 1, Write);
        self.operand(code, if widest > 1 { widest } else { 0 }, Perhaps);
    }

    fn short_outline(&mut self) -> Option<()> {
        let (format, source) = (self.first >> 25, bits(self.first, 0, 9));
        let opcode = if format == 63 { 0x180 + bits(self.first, 9, 8) } else { 0x100 };
        if is_irregular(opcode) || source == 249 {
            return None;
        }
        // From GFX11 a register's top bit can mean the high half of a lower one.
        let is_plain = |code: u32| !self.target.since(Generation::Gfx11) || code < VECTOR + 128;
        let first =
            if EXTENDED.contains(&source) { VECTOR + bits(self.second, 0, 8) } else { source };
        let second = (format != 63).then(|| VECTOR + bits(self.first, 9, 8));
        let sources = [Some(first), second].map(|code| code.filter(|code| is_plain(*code)));
        match (format, bits(self.first, 17, 8)) {
            (62, _) => {}
            (_, number) if has_scalar_result(opcode) => self.result(number, 1),
            (_, number) if is_plain(VECTOR + number) => self.result(VECTOR + number, 2),
            (_, number) => {
                self.operand(VECTOR + number, 2, Perhaps);
                self.operand(VECTOR + number - 128, 1, Perhaps);
            }
        }
        for code in sources.into_iter().flatten() {
            self.operand(code, 1, Read);
        }
        Some(())
    }

    fn long_outline(&mut self, is_gfx10: bool) -> Option<()> {
        let (opcode, number) = (bits(self.first, 16, 10), bits(self.first, 0, 8));
        if is_irregular(opcode) {
            return None;
        }
        self.result(if has_scalar_result(opcode) { number } else { VECTOR + number }, 4);
        let carries = match is_gfx10 {
            true => matches!(
                opcode,
                0x128..=0x12a | 0x16d | 0x16e | 0x176 | 0x177 | 0x30f | 0x310 | 0x319
            ),
            false => matches!(opcode, 0x120..=0x122 | 0x2fc..=0x302),
        };
        if carries {
            self.result(bits(self.first, 8, 7), 2);
        }
        self.long_sources();
        Some(())
    }

    /// A source that is not used is written as 0, which is also the code of `s0`.
    fn long_sources(&mut self) {
        for code in [0, 9, 18].map(|lowest| bits(self.second, lowest, 9)) {
            self.operand(code, (code != 0).into(), Read);
        }
    }
}
