//! What the uses of a stack object allow: registers, LDS, or only memory.

use rustc_hash::FxHashSet;
use wavestart_abi::program::{Reach, StackObject};

use super::{Displacement, Pointers, Use};
use crate::detail::Alloca;
use crate::lexer::unescaped;
use crate::opcode::Opcode;
use crate::types::Type;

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

impl Pointers<'_, '_> {
    pub(super) fn stack_object(
        &mut self,
        root: usize,
        &Alloca { ty, layout, count }: &Alloca,
    ) -> StackObject {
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
            inlined: false,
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
