//! The tabs under the prologue.

use wavestart::abi::item::ItemKind;
use wavestart::abi::report::Kernel;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum View {
    Descriptor,
    Registers,
    Arguments,
    Memory,
    Occupancy,
    Metadata,
    Export,
    Kernels,
}

/// Each view, its name in links, its title, and the items that it shows.
const VIEWS: [(View, &str, &str, &[ItemKind]); 8] = [
    (View::Descriptor, "descriptor", "Descriptor", &[ItemKind::Field]),
    (View::Registers, "registers", "Registers", &[ItemKind::Input]),
    (View::Arguments, "arguments", "Arguments", &[ItemKind::Argument]),
    (View::Memory, "memory", "Memory", &[ItemKind::Frame, ItemKind::Lds]),
    (View::Occupancy, "occupancy", "Occupancy", &[ItemKind::Occupancy]),
    (View::Metadata, "metadata", "Metadata", &[ItemKind::Metadata]),
    (View::Export, "export", "Export", &[]),
    (View::Kernels, "kernels", "Kernels", &[]),
];

impl View {
    pub fn all() -> impl Iterator<Item = View> {
        VIEWS.iter().map(|row| row.0)
    }

    /// The view in which an item is to be found. The prologue pane has the registers too.
    pub fn showing(kind: ItemKind) -> Option<View> {
        Self::all().find(|view| kind != ItemKind::Input && view.kinds().contains(&kind))
    }

    pub fn name(self) -> &'static str {
        VIEWS[self as usize].1
    }

    pub fn title(self) -> &'static str {
        VIEWS[self as usize].2
    }

    pub fn kinds(self) -> &'static [ItemKind] {
        VIEWS[self as usize].3
    }

    pub fn suits(self, kernel: &Kernel) -> bool {
        match self {
            Self::Occupancy => kernel.occupancy.is_some(),
            Self::Metadata => !kernel.metadata.is_empty(),
            _ => true,
        }
    }
}
