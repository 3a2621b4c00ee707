//! Follows the address of each stack object, and of the hidden arguments, to its uses.

use rustc_hash::FxHashSet;
use wavestart_abi::attribute::Implicit;
use wavestart_abi::intrinsic::Role;
use wavestart_abi::program::{Body, Effect, HiddenAccess, Reach, Site, StackObject, space};

use crate::body::{Code, Instruction, Mention, Name, Opcode, Origin, ValueId};
use crate::detail::{Alloca, Callee, Detail};
use crate::lexer::{Kind, Point, unescaped};
use crate::parser::Parser;
use crate::types::{Scalar, Step, Type, Types};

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
        uses.sort_unstable();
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

    fn hidden_accesses(&mut self, root: usize, accesses: &mut Vec<HiddenAccess>) {
        // A pointer that a loop moves has offsets without end.
        const MOST_STEPS: usize = 1000;
        let mut seen = FxHashSet::default();
        let mut pending = vec![(root, 0_i64, 0_u32)];
        while let Some((pointer, offset, steps)) = pending.pop() {
            let users = self.users(pointer);
            let sole = users.len() == 1;
            for (user, how) in users {
                let mut access = HiddenAccess { bytes: None, site: self.site(user), plain: false };
                match how {
                    Use::Compares | Use::Hint | Use::Lifetime => continue,
                    Use::Derives => {
                        let moved = self
                            .displacement(user)
                            .filter(|moved| moved.strides.is_empty() && seen.len() < MOST_STEPS);
                        if let Some(offset) =
                            moved.and_then(|moved| offset.checked_add(moved.constant))
                        {
                            let is_step = self.code.instructions[user].opcode == Opcode::Offset;
                            pending.extend(seen.insert((user, offset)).then_some((
                                user,
                                offset,
                                steps + if is_step { 1 } else { 2 },
                            )));
                            continue;
                        }
                    }
                    Use::Access { ordered } => {
                        let ty = self.accessed_type(user);
                        let size = match ty {
                            Some(Type::Vector(count, element)) => {
                                Some((u64::from(count) * u64::from(element.bits())).div_ceil(8))
                            }
                            _ => ty.and_then(|ty| {
                                Some(self.types.measure(ty, access.site.span).ok()?.layout.size)
                            }),
                        };
                        access.bytes = size.map(|size| {
                            offset.max(0) as u64..offset.saturating_add_unsigned(size).max(0) as u64
                        });
                        let is_load = self.code.instructions[user].opcode == Opcode::Load;
                        access.plain = is_load
                            && !ordered
                            && (steps == 0 || steps == 1 && sole)
                            && matches!(ty, Some(Type::Scalar(Scalar::Integer(_))));
                    }
                    Use::Transfer { .. } | Use::Escapes => {}
                }
                accesses.push(access);
            }
        }
    }

    fn stack_object(&mut self, root: usize, &Alloca { ty, layout, count }: &Alloca) -> StackObject {
        let instruction = &self.code.instructions[root];
        let element = self
            .types
            .uniform_element(ty)
            .filter(|element| u64::from(element.bits()) == 8 * element.layout().size);
        let stride = element.map_or(1, |element| element.layout().size);
        let single = count == Some(1) && instruction.block == 0;
        let mut object = StackObject {
            name: instruction
                .result
                .map(|value| unescaped(self.code.values[value as usize].name))
                .unwrap_or_default(),
            site: self.site(root),
            layout,
            dynamic: count.is_none() || instruction.block != 0,
            scoped: false,
            pinned: Reach::Absent,
            elements: element.map(|_| layout.size / stride),
            fits_registers: Some(single && element.is_some()),
            fits_lds: Some(single),
            uses: 0,
            cast: false,
        };
        // One of a fixed size becomes part of the frame if its block is merged into the first.
        let surest = if object.dynamic && count.is_some() { Reach::Likely } else { Reach::Sure };
        // Each pointer comes with how many steps it is from the object.
        let mut pending = vec![(root, 0)];
        // In dead code an instruction may use its own result.
        let mut seen = FxHashSet::default();
        while let Some((pointer, steps)) = pending.pop() {
            for (user, how) in self.users(pointer) {
                let opcode = self.code.instructions[user].opcode;
                // Whether this use allows registers and LDS, and whether it needs memory.
                let (registers, lds, pins) = match how {
                    Use::Lifetime | Use::Hint => {
                        object.scoped |= how == Use::Lifetime;
                        continue;
                    }
                    Use::Access { ordered: true } if self.is_volatile(user) => {
                        (Some(false), Some(false), true)
                    }
                    Use::Access { ordered: true } => (Some(false), Some(true), false),
                    Use::Access { ordered: false } => {
                        (self.moves_whole_elements(user, stride), Some(true), false)
                    }
                    Use::Transfer { volatile } => (
                        if volatile { Some(false) } else { None },
                        if volatile { None } else { Some(true) },
                        false,
                    ),
                    Use::Compares => (Some(false), None, false),
                    Use::Escapes => (Some(false), Some(false), true),
                    // Several objects may meet here, so it is not followed further.
                    Use::Derives if opcode == Opcode::Merge => (Some(false), None, false),
                    Use::Derives => {
                        let steps_there = steps + u32::from(opcode == Opcode::Offset);
                        pending.extend(seen.insert(user).then_some((user, steps_there)));
                        // Registers and LDS are ruled out for most objects by their first use.
                        let open =
                            object.fits_registers != Some(false) || object.fits_lds != Some(false);
                        let moved = if open { self.displacement(user) } else { None };
                        match (opcode, moved) {
                            (Opcode::SpaceCast, _) => {
                                object.cast = true;
                                (None, None, false)
                            }
                            (_, Some(moved)) => (
                                indexes_elements(&moved, stride, steps),
                                Some(moved.in_bounds),
                                false,
                            ),
                            (_, None) => (None, None, false),
                        }
                    }
                };
                self.to_objects[user] |= matches!(how, Use::Access { .. });
                object.uses += u32::from(opcode != Opcode::Offset);
                object.fits_registers = both(object.fits_registers, registers);
                object.fits_lds = both(object.fits_lds, lds);
                if pins {
                    // An instruction that only computes with the address can itself be folded away.
                    object.pinned = object.pinned.max(self.reach[user].min(surest));
                }
            }
        }
        object
    }

    fn is_volatile(&self, index: usize) -> bool {
        let instruction = &self.code.instructions[index];
        let parser = self.parser(instruction, instruction.operands);
        parser.word() == "volatile" || parser.peek().text == "volatile"
    }

    fn moves_whole_elements(&mut self, access: usize, stride: u64) -> Option<bool> {
        Some(match self.accessed_type(access)? {
            Type::Scalar(scalar) if u64::from(scalar.bits()) == 8 * stride => true,
            Type::Vector(count, element) => {
                (u64::from(count) * u64::from(element.bits())).is_multiple_of(8 * stride)
            }
            // A scalar as large as the whole object can be promoted too.
            Type::Scalar(scalar) if u64::from(scalar.bits()) > 8 * stride => return None,
            _ => false,
        })
    }
}

fn indexes_elements(moved: &Displacement, stride: u64, steps: u32) -> Option<bool> {
    let whole = moved.constant.unsigned_abs().is_multiple_of(stride)
        && moved.strides.iter().all(|step| step.is_multiple_of(stride));
    match moved.strides.len() {
        0 | 1 if whole && steps == 0 => Some(true),
        _ if !whole && moved.strides.is_empty() && steps == 0 => Some(false),
        _ => None,
    }
}

/// "And", where `None` is unknown.
fn both(first: Option<bool>, second: Option<bool>) -> Option<bool> {
    if first == Some(false) || second == Some(false) { Some(false) } else { first.and(second) }
}

fn reads_hidden(detail: &Detail) -> bool {
    matches!(detail, Detail::Call(Callee::Intrinsic { intrinsic, .. }) if intrinsic.effect == Some(Effect::Reads(Implicit::HiddenArguments)))
}
