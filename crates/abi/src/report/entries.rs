//! A kernel's report as one list, for views that treat every item alike.

use smol_str::{ToSmolStr, format_smolstr};

use super::Kernel;
use crate::item::ItemKind;
use crate::{Certainty, Item, Rule, Str, Text};

/// Any item of a report, seen only as a labelled value with a reason.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry<'a> {
    pub item: Item,
    pub label: Str,
    /// Empty where the label says it all.
    pub value: Str,
    pub certainty: Certainty,
    pub rule: Rule,
    pub why: &'a Text,
}

impl Kernel {
    /// Everything that has a reason, in the order of a report.
    pub fn entries(&self) -> Vec<Entry<'_>> {
        let mut entries = Vec::new();
        macro_rules! add {
            ($from:expr, $item:expr, $label:expr, $value:expr) => {
                add!($from, $item, $label, $value, $from.certainty)
            };
            ($from:expr, $item:expr, $label:expr, $value:expr, $certainty:expr) => {
                entries.push(Entry {
                    item: $item,
                    label: $label.to_smolstr(),
                    value: $value.to_smolstr(),
                    certainty: $certainty,
                    rule: $from.rule,
                    why: &$from.why,
                })
            };
        }
        if let Some(occupancy) = &self.occupancy {
            add!(occupancy, ItemKind::Occupancy.item(""), "waves per SIMD", occupancy.waves);
        }
        for resource in &self.resources {
            add!(resource, resource.kind.item(), resource.kind.label(), resource.value);
        }
        for input in &self.inputs {
            add!(input, ItemKind::Input.item(input.name.clone()), input.name, input.register);
        }
        for (index, line) in (0..).zip(&self.prologue) {
            add!(line, ItemKind::Prologue.numbered(index), line.text, "");
        }
        for step in &self.absent_steps {
            add!(step, ItemKind::Absent.item(step.title.clone()), step.title, "", Certainty::Exact);
        }
        for field in self.words.iter().flat_map(|word| &word.fields) {
            add!(field, ItemKind::Field.item(field.name.clone()), field.name, field.value);
        }
        for argument in &self.args {
            let place = format_smolstr!("offset {}, size {}", argument.offset, argument.size);
            add!(argument, ItemKind::Argument.numbered(argument.offset), argument.label(), place);
        }
        for frame in &self.stack.frames {
            add!(frame, ItemKind::Frame.item(frame.function.clone()), frame.function, frame.size);
        }
        for slot in &self.lds {
            let place = format_smolstr!("offset {}, size {}", slot.offset, slot.size);
            add!(slot, ItemKind::Lds.item(slot.name.clone()), slot.name, place);
        }
        for entry in &self.metadata {
            add!(entry, ItemKind::Metadata.item(entry.key.clone()), entry.key, entry.value);
        }
        for note in &self.notes {
            add!(note, ItemKind::Note.item(note.title.clone()), note.title, "", Certainty::Exact);
        }
        entries
    }
}
