//! Buffer fat pointers, which `llc` passes as a resource and an offset.

use wavestart_abi::Span;
use wavestart_abi::program::space;

use super::{Composite, MAX_TYPE_DEPTH, Scalar, Type, Types, too_deep};
use crate::parser::Parsed;

impl Types<'_> {
    /// The type in which a value is passed, which differs only where it holds a fat pointer.
    pub fn passed_as(&mut self, ty: Type, span: Span) -> Parsed<Type> {
        self.split(ty, span, 0)
    }

    fn split(&mut self, ty: Type, span: Span, depth: usize) -> Parsed<Type> {
        if !self.measure(ty, span)?.has_fat_pointer {
            return Ok(ty);
        } else if let Some(known) = self.passed.get(&ty) {
            return Ok(*known);
        } else if depth > MAX_TYPE_DEPTH {
            return Err(too_deep(span));
        }
        let parts = [Scalar::Pointer(space::BUFFER_RESOURCE), Scalar::Integer(32)];
        let pair = |fields: [Type; 2]| Composite::Struct { fields: fields.into(), packed: false };
        let resolved = self.resolve(ty);
        let composite = match (resolved, self.composite(resolved)) {
            (_, Some(&Composite::Array(count, element))) => {
                Composite::Array(count, self.split(element, span, depth + 1)?)
            }
            (_, Some(Composite::Struct { fields, packed })) => {
                let (fields, packed) = (fields.clone().into_iter(), *packed);
                let fields = fields.map(|field| self.split(field, span, depth + 1));
                Composite::Struct { fields: fields.collect::<Parsed<_>>()?, packed }
            }
            (Type::Vector(count, _), _) => pair(parts.map(|part| Type::Vector(count, part))),
            _ => pair(parts.map(Type::Scalar)),
        };
        let passed = Type::Composite(self.add(composite));
        self.passed.insert(ty, passed);
        Ok(passed)
    }
}
