//! Follows the address of each stack object, and of the hidden arguments, to its uses.

mod hidden;
mod objects;

use wavestart_abi::attribute::Implicit;
use wavestart_abi::intrinsic::Role;
use wavestart_abi::program::{Body, Effect, Reach, Site, space};

use crate::code::{Code, Instruction, Mention, Name, Origin, ValueId};
use crate::detail::{Callee, Detail};
use crate::lexer::{Kind, Point};
use crate::opcode::Opcode;
use crate::parser::Parser;
use crate::types::{Step, Type, Types};

/// What one instruction does with a pointer that is being followed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Access {
        ordered: bool,
    },
    /// Its result points into the same object.
    Derives,
    Transfer {
        volatile: bool,
    },
    Compares,
    Lifetime,
    Hint,
    Escapes,
}

/// What a `getelementptr` adds.
#[derive(Default)]
struct Displacement {
    constant: i64,
    /// The stride of each index that is not a constant.
    strides: Vec<u64>,
    in_bounds: bool,
}

pub struct Pointers<'a, 'b> {
    source: &'a str,
    code: &'b Code<'a>,
    types: &'b mut Types<'a>,
    details: &'b [Detail],
    reach: &'b [Reach],
    /// Each use of a value as (value, instruction, byte), sorted.
    uses: Vec<(ValueId, u32, u32)>,
    /// For each instruction, whether it uses a stack object.
    to_objects: Vec<bool>,
}

impl<'a, 'b> Pointers<'a, 'b> {
    pub fn new(
        source: &'a str,
        code: &'b Code<'a>,
        types: &'b mut Types<'a>,
        details: &'b [Detail],
        reach: &'b [Reach],
    ) -> Self {
        // Only what can be a pointer into an object is worth indexing.
        let mut may_point = vec![false; code.values.len()];
        for (index, (instruction, detail)) in (0..).zip(code.instructions.iter().zip(details)) {
            let Some(result) = instruction.result else { continue };
            let may_lead_there = |mention: &Mention| match mention.name {
                Name::Local(value) => {
                    may_point[value as usize]
                        || matches!(code.values[value as usize].origin, Origin::Instruction(later) if later > index)
                }
                Name::Global(_) => false,
            };
            may_point[result as usize] = match instruction.opcode {
                Opcode::Alloca => true,
                opcode if opcode.derives() => {
                    code.mentions_of(instruction).iter().any(may_lead_there)
                }
                _ => reads_hidden(detail),
            };
        }
        let uses = (0..).zip(&code.mentions).filter_map(|(place, mention)| match mention.name {
            Name::Local(value) if may_point[value as usize] => {
                let user = code.instructions.partition_point(|user| user.mentions.end <= place);
                Some((value, user as u32, mention.at))
            }
            _ => None,
        });
        let mut uses: Vec<_> = uses.collect();
        tiny_sort::stable::sort(&mut uses);
        Self { source, code, types, details, reach, uses, to_objects: vec![false; details.len()] }
    }

    pub fn follow_all(mut self, body: &mut Body) {
        for (index, detail) in self.details.iter().enumerate() {
            match detail {
                Detail::Alloca(alloca) => body.objects.push(self.stack_object(index, alloca)),
                _ if reads_hidden(detail) => self.hidden_accesses(index, &mut body.hidden_accesses),
                _ => {}
            }
        }
        // An access to a stack object goes wherever the object does, so only the others count.
        for (index, detail) in self.details.iter().enumerate() {
            if matches!(detail, Detail::Access { space: space::PRIVATE, .. })
                && !self.to_objects[index]
            {
                body.note(Effect::PrivateAccess, self.site(index));
            }
        }
    }

    /// The instructions that use the result of instruction `index`, and how.
    fn users(&self, index: usize) -> Vec<(usize, Use)> {
        let Some(value) = self.code.instructions[index].result else { return Vec::new() };
        let first = self.uses.partition_point(|(used, ..)| *used < value);
        let of_value = self.uses[first..].iter().take_while(|(used, ..)| *used == value);
        of_value.map(|&(_, user, at)| (user as usize, self.classify(user as usize, at))).collect()
    }

    fn classify(&self, user: usize, at: u32) -> Use {
        match (&self.details[user], self.code.instructions[user].opcode) {
            (&Detail::Access { ordered, pointer, .. }, _) if pointer == at => {
                Use::Access { ordered }
            }
            (&Detail::Call(Callee::Intrinsic { intrinsic, volatile, .. }), _) => {
                match intrinsic.role {
                    Role::Lifetime => Use::Lifetime,
                    Role::Hint => Use::Hint,
                    Role::Transfer => Use::Transfer { volatile },
                    _ => Use::Escapes,
                }
            }
            (_, opcode) if opcode.derives() => Use::Derives,
            (_, Opcode::Compare) => Use::Compares,
            _ => Use::Escapes,
        }
    }

    fn site(&self, index: usize) -> Site {
        Site { span: self.code.instructions[index].span, reach: self.reach[index] }
    }

    fn parser(&self, instruction: &Instruction, point: Point) -> Parser<'a> {
        Parser::new(&self.source[..instruction.span.end as usize], point)
    }

    /// The type that a load or store moves.
    fn accessed_type(&mut self, index: usize) -> Option<Type> {
        let instruction = &self.code.instructions[index];
        let mut parser = self.parser(instruction, instruction.operands);
        while !parser.at_type() && parser.take(Kind::Word).is_some() {}
        self.types.parse(&mut parser).ok().filter(|_| instruction.opcode != Opcode::Atomic)
    }

    fn displacement(&mut self, index: usize) -> Option<Displacement> {
        let instruction = &self.code.instructions[index];
        let mut moved = Displacement::default();
        if instruction.opcode != Opcode::Offset {
            return Some(Displacement { in_bounds: true, ..moved });
        }
        let mut parser = self.parser(instruction, instruction.operands);
        while !parser.at_type() {
            moved.in_bounds |= parser.take(Kind::Word)?.text == "inbounds";
        }
        let mut ty = self.types.parse(&mut parser).ok()?;
        let mut first = true;
        parser.eat(b',');
        loop {
            while !parser.eat(b',') {
                if parser.token.kind == Kind::End {
                    return Some(moved);
                }
                parser.skip_item().ok()?;
            }
            if parser.token.kind == Kind::Metadata {
                return Some(moved);
            }
            self.types.parse(&mut parser).ok()?;
            let constant = parser.word().parse::<i64>().ok();
            let step = if std::mem::take(&mut first) {
                Step::Stride(self.types.measure(ty, instruction.span).ok()?.layout.size)
            } else {
                let (member, step) = self.types.member(ty, constant, instruction.span)?;
                ty = member;
                step
            };
            match (step, constant) {
                (Step::Fixed(offset), _) => {
                    moved.constant = moved.constant.checked_add_unsigned(offset)?
                }
                (Step::Stride(stride), Some(count)) => {
                    moved.constant =
                        moved.constant.checked_add(count.checked_mul(stride as i64)?)?
                }
                (Step::Stride(stride), None) => moved.strides.push(stride),
            }
        }
    }
}

fn reads_hidden(detail: &Detail) -> bool {
    matches!(detail, Detail::Call(Callee::Intrinsic { intrinsic, .. }) if intrinsic.effect == Some(Effect::Reads(Implicit::HiddenArguments)))
}
