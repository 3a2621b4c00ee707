//! The registers and control flow of one GFX9 instruction.

use super::opcodes::{self, Table};
use super::{Decoded, Decoder, LITERAL, PLAIN, VECTOR, bits, reaches_lds};
use crate::check::code::Role::{self, *};
use crate::check::code::{Action, Callee, Flow};
use crate::report::RegisterFile::{self, *};

fn doing(action: Action) -> Option<Decoded> {
    Some(Decoded { action, ..PLAIN })
}

fn going(flow: Flow, distance: Option<i16>) -> Option<Decoded> {
    Some(Decoded { flow, distance, ..PLAIN })
}

impl Decoder<'_> {
    pub(super) fn gfx9(&mut self) -> Option<Decoded> {
        match self.first >> 26 {
            0..=31 => self.short_vector(),
            32..=47 => match self.first >> 23 {
                0x17f => self.program_control(),
                0x17e => self.scalar_comparison(),
                0x17d => self.scalar_unary(),
                0x160.. => self.scalar_with_constant(),
                _ => self.scalar_binary(),
            },
            48 => self.scalar_memory(),
            52 => self.long_vector(),
            54 => self.lds(),
            55 => self.flat(),
            56 => self.buffer(),
            _ => None,
        }
    }

    /// The file that a memory instruction's data is in.
    fn data_file(&self, accumulates: u32) -> RegisterFile {
        if accumulates == 1 && self.target.has_unified_vgprs() { Agpr } else { Vgpr }
    }

    fn constant(&self, code: u32) -> Option<i32> {
        match code {
            128..=192 => Some(code as i32 - 128),
            193..=208 => Some(192 - code as i32),
            LITERAL => Some(self.second as i32),
            _ => None,
        }
    }

    /// Adds the operands of a scalar instruction, and says which of them are registers.
    fn scalar(&mut self, table: Table, opcode: u32, result: Role) -> Option<[bool; 3]> {
        let [results, left, right, _] = table(opcode)?;
        Some([
            self.operand(bits(self.first, 16, 7), results, result),
            self.operand(bits(self.first, 0, 8), left, Read),
            self.operand(bits(self.first, 8, 8), right, Read),
        ])
    }

    fn program_control(&self) -> Option<Decoded> {
        let distance = Some(self.first as i16);
        match bits(self.first, 16, 7) {
            0 => doing(Action::Padding),
            1 | 27 | 30 => going(Flow::Stop, None),
            2 => going(Flow::Jump(None), distance),
            4..=9 | 23..=26 => going(Flow::Branch(None), distance),
            29 => doing(Action::Indexes(Vgpr)),
            3 | 10..=22 | 28 => Some(PLAIN),
            _ => None,
        }
    }

    fn scalar_comparison(&mut self) -> Option<Decoded> {
        let opcode = bits(self.first, 16, 7);
        self.scalar(opcodes::sopc, opcode, Write)?;
        doing(if opcode == 17 { Action::Indexes(Vgpr) } else { Action::Other })
    }

    fn scalar_unary(&mut self) -> Option<Decoded> {
        let opcode = bits(self.first, 8, 8);
        let result = if matches!(opcode, 2 | 3 | 24..=27 | 42..=45) { Unsure } else { Write };
        match (opcode, self.scalar(opcodes::sop1, opcode, result)?) {
            (0 | 1, [true, true, _]) => doing(Action::Add(0)),
            (29, _) => going(Flow::Jump(None), None),
            (30, _) => going(Flow::Call(Callee::Anywhere), None),
            (42..=45, _) => doing(Action::Indexes(Sgpr)),
            (50, _) => doing(Action::Indexes(Vgpr)),
            _ => Some(PLAIN),
        }
    }

    fn scalar_with_constant(&mut self) -> Option<Decoded> {
        let (count, role, flow) = match bits(self.first, 23, 5) {
            0 | 17 => (1, Write, Flow::Next),
            1 => (1, Unsure, Flow::Next),
            2..=13 | 18 => (1, Read, Flow::Next),
            14 | 15 => (1, Update, Flow::Next),
            20 => (0, Read, Flow::Next),
            21 => (2, Write, Flow::Call(Callee::Anywhere)),
            _ => return None,
        };
        self.operand(bits(self.first, 16, 7), count, role);
        going(flow, None)
    }

    fn scalar_binary(&mut self) -> Option<Decoded> {
        let opcode = bits(self.first, 23, 7);
        let added = match (opcode, self.scalar(opcodes::sop2, opcode, Write)?) {
            (0 | 2 | 4, [true, true, false]) => self.constant(bits(self.first, 8, 8)),
            (0 | 2 | 4, [true, false, true]) => self.constant(bits(self.first, 0, 8)),
            _ => None,
        };
        doing(added.map_or(Action::Other, Action::Add))
    }

    fn scalar_memory(&mut self) -> Option<Decoded> {
        let opcode = bits(self.first, 18, 8);
        let [data, base, ..] = opcodes::smem(opcode)?;
        let role = match opcode {
            0..=12 | 36 | 37 => Write,
            64.. => Update,
            _ => Read,
        };
        let has_data = self.operand(bits(self.first, 6, 7), data, role);
        let has_base =
            self.operand(2 * bits(self.first, 0, 6), base, if base == 2 { Address } else { Read });
        let offset = match (bits(self.first, 14, 1), bits(self.first, 17, 1)) {
            (0, 1) => Some((self.second << 11) as i32 >> 11),
            (both, _) => {
                self.operand(bits(self.second, 25 * both, 7), base.min(1), Read);
                None
            }
        };
        doing(if opcode <= 4 && has_data && has_base {
            Action::ScalarLoad(offset)
        } else {
            Action::Other
        })
    }

    fn vector_widths(&self, opcode: u32) -> Option<opcodes::Widths> {
        let cdna2 = self.target.has_unified_vgprs();
        let cdna3 = cdna2 && self.target.has_architected_flat_scratch();
        let newest = opcodes::vector_cdna3(opcode).filter(|_| cdna3);
        newest
            .or(opcodes::vector_cdna2(opcode).filter(|_| cdna2))
            .or_else(|| opcodes::vector(opcode))
    }

    /// Adds the destination of a vector instruction that is not a matrix one.
    fn vector_result(&mut self, opcode: u32, number: u32, count: u16) {
        match opcode {
            0..=255 | 322 | 649 => self.operand(number, count, Write),
            402 | 985 => self.operand_in(Agpr, VECTOR + number, count, Write),
            260 if count == 2 => self.operand(VECTOR + number, count, Update),
            278 | 291 | 311..=316 | 401 | 409 | 410 => self.operand(VECTOR + number, count, Update),
            _ => self.operand(VECTOR + number, count, Write),
        };
    }

    fn first_source(&mut self, opcode: u32, code: u32, count: u16) {
        match opcode {
            402 | 984 => self.operand_in(Agpr, code, count, Read),
            401 | 409 | 410 => self.operand(code, count, Update),
            _ => self.operand(code, count, Read),
        };
    }

    fn short_vector(&mut self) -> Option<Decoded> {
        const SDWA: u32 = 249;
        const DPP: u32 = 250;
        let (opcode, mut result) = match self.first >> 25 {
            63 => (320 + bits(self.first, 9, 8), Some(bits(self.first, 17, 8))),
            62 => (bits(self.first, 17, 8), None),
            binary => (256 + binary, Some(bits(self.first, 17, 8))),
        };
        let [results, left, right, _] = self.vector_widths(opcode)?;
        let (mut first, mut second) = (bits(self.first, 0, 9), VECTOR + bits(self.first, 9, 8));
        if first == SDWA {
            first = bits(self.second, 0, 8) + VECTOR * (1 - bits(self.second, 23, 1));
            second -= VECTOR * bits(self.second, 31, 1);
            result = result.or((bits(self.second, 15, 1) == 1).then(|| bits(self.second, 8, 7)));
        } else if first == DPP {
            first = VECTOR + bits(self.second, 0, 8);
        }
        result.into_iter().for_each(|number| self.vector_result(opcode, number, results));
        self.first_source(opcode, first, left);
        self.operand(second, right, Read);
        Some(PLAIN)
    }

    fn long_vector(&mut self) -> Option<Decoded> {
        let opcode = bits(self.first, 16, 10);
        let [results, mut widths @ ..] = self.vector_widths(opcode)?;
        if matches!(opcode, 941 | 942) {
            // Each factor's format says whether its elements have 8, 6 or 4 bits.
            let formats = [bits(self.first, 8, 3), bits(self.second, 29, 3)];
            [widths[0], widths[1]] = formats.map(|format| 8 - (format.min(4) & !1) as u16);
        }
        let (result, sources) =
            (bits(self.first, 0, 8), [0, 9, 18].map(|lowest| bits(self.second, lowest, 9)));
        if matches!(opcode, 941 | 942 | 949..=983 | 986..) {
            let file = |accumulates: bool| if accumulates { Agpr } else { Vgpr };
            let sums = file(!self.target.has_unified_vgprs() || bits(self.first, 15, 1) == 1);
            // A sparse product adds to its destination, and takes its indices last.
            let sparse = widths[2] != results;
            self.operand_in(sums, VECTOR + result, results, if sparse { Update } else { Write });
            self.operand_in(file(bits(self.second, 27, 1) == 1), sources[0], widths[0], Read);
            self.operand_in(file(bits(self.second, 28, 1) == 1), sources[1], widths[1], Read);
            self.operand_in(if sparse { Vgpr } else { sums }, sources[2], widths[2], Read);
            return doing(Action::Matrix);
        }
        self.vector_result(opcode, result, results);
        if matches!(opcode, 281..=286 | 480 | 481 | 488 | 489) {
            self.operand(bits(self.first, 8, 7), 2, Write);
        }
        self.first_source(opcode, sources[0], widths[0]);
        self.operand(sources[1], widths[1], Read);
        self.operand(sources[2], widths[2], Read);
        match (opcode, sources[0], self.constant(sources[1]), self.constant(sources[2])) {
            (456, VECTOR.., Some(lowest @ (10 | 20)), Some(10)) => {
                doing(Action::TakeId(lowest as u8))
            }
            _ => Some(PLAIN),
        }
    }

    /// The operand code of the VGPR in one byte of the second word.
    fn vector_at(&self, byte: u32) -> u32 {
        VECTOR + bits(self.second, 8 * byte, 8)
    }

    fn lds(&mut self) -> Option<Decoded> {
        let [results, address, data, more] = opcodes::lds(bits(self.first, 17, 8))?;
        let file = self.data_file(bits(self.first, 25, 1));
        self.operand_in(file, self.vector_at(3), results, Write);
        self.operand(self.vector_at(0), address, Read);
        self.operand_in(file, self.vector_at(1), data, Read);
        self.operand_in(file, self.vector_at(2), more, Read);
        doing(if reaches_lds(self.target, self.first) { Action::Lds } else { Action::Other })
    }

    fn flat(&mut self) -> Option<Decoded> {
        const OFF: u32 = 127;
        let opcode = bits(self.first, 18, 7);
        let [results, _, data, _] = opcodes::flat(opcode)?;
        let (segment, base) = (bits(self.first, 14, 2), bits(self.second, 16, 7));
        let (architected, bit_13) =
            (self.target.has_architected_flat_scratch(), bits(self.first, 13, 1) == 1);
        let (vector_address, scalar_address) = match (segment, base) {
            (1, _) if architected => (bit_13.into(), 1),
            (1, _) => ((base == OFF).into(), 1),
            (2, ..OFF) => (1, 2),
            _ => (2, 0),
        };
        let returns =
            if opcode >= 64 { bits(self.first, 16, 1) == 1 } else { architected || !bit_13 };
        let file = self.data_file(bits(self.second, 23, 1));
        self.operand_in(file, self.vector_at(3), if returns { results } else { 0 }, Write);
        self.operand(self.vector_at(0), vector_address, Read);
        self.operand_in(file, self.vector_at(1), data, Read);
        self.operand(base, scalar_address, if scalar_address == 2 { Address } else { Read });
        doing(if segment == 1 { Action::Scratch } else { Action::Other })
    }

    fn buffer(&mut self) -> Option<Decoded> {
        let opcode = bits(self.first, 18, 7);
        let [data, descriptor, ..] = opcodes::buffer(opcode)?;
        let role = match opcode {
            0..=3 | 8..=11 | 16..=23 | 32..=38 => Write,
            64.. => Update,
            _ => Read,
        };
        let to_lds = bits(self.first, 16, 1) == 1;
        let file = self.data_file(bits(self.second, 23, 1));
        self.operand_in(file, self.vector_at(1), if to_lds { 0 } else { data }, role);
        self.operand(self.vector_at(0), bits(self.first, 12, 2).count_ones() as u16, Read);
        self.operand(4 * bits(self.second, 16, 5), descriptor, Read);
        self.operand(bits(self.second, 24, 8), descriptor.min(1), Read);
        Some(PLAIN)
    }
}
