//! Which of the hidden arguments a body loads.

use rustc_hash::FxHashSet;
use wavestart_abi::program::HiddenAccess;

use super::{Pointers, Use};
use crate::opcode::Opcode;
use crate::types::{Scalar, Type};

impl Pointers<'_, '_> {
    pub(super) fn hidden_accesses(&mut self, root: usize, accesses: &mut Vec<HiddenAccess>) {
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
}
