//! A function's attributes, as they are written.

use std::sync::Arc;

use crate::{Operand, Span, Str, text};

#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    pub key: Str,
    /// Empty if it has none.
    pub value: Str,
    pub span: Span,
}

/// A function's own attributes and the groups that it shares with others. Later ones win.
#[derive(Clone, Debug, Default)]
pub struct Attributes(Vec<Arc<[Attribute]>>);

impl Attributes {
    pub fn of(group: Arc<[Attribute]>) -> Self {
        Self(vec![group])
    }

    pub fn add(&mut self, group: Arc<[Attribute]>) {
        // Most functions have one group.
        self.0.reserve_exact(usize::from(self.0.is_empty()));
        self.0.push(group);
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Attribute> {
        self.0.iter().flat_map(|group| group.iter())
    }

    pub fn get(&self, key: &str) -> Option<&Attribute> {
        self.iter().rfind(|attribute| attribute.key == key)
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }
}

impl Attribute {
    /// The attribute as it is written, and its line.
    pub fn quoted(&self) -> Operand {
        let written = match self.value.as_str() {
            "" => text!("`\"{}\"`", self.key.clone()),
            _ => text!("`\"{}\"=\"{}\"`", self.key.clone(), self.value.clone()),
        };
        text!("{} on {}", Operand::from(written).at(self.span), self.span).into()
    }

    /// Its comma-separated numbers, or `None` if any part is not one.
    pub fn numbers(&self) -> Option<Vec<u32>> {
        let number = |text: &str| match text.trim().as_bytes() {
            [b'0', b'x' | b'X', ..] => u32::from_str_radix(&text.trim()[2..], 16).ok(),
            [b'0', _, ..] => u32::from_str_radix(text.trim(), 8).ok(),
            _ => text.trim().parse().ok(),
        };
        self.value.split(',').map(number).collect()
    }

    pub fn number(&self) -> Option<u32> {
        self.numbers()?.first().copied()
    }
}
