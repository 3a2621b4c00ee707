//! The directives of an `.amdhsa_kernel` block, for reasons to cite and fixes to edit.

use super::Place;
use crate::fields::{self, Field, Words};
use crate::target::Target;
use crate::{Estimate, Fix, Operand, Span, Text, reason, text};

/// An `.amdhsa_kernel` block.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Block {
    /// The kernel's name on its first line.
    pub opening: Span,
    pub directives: Vec<Directive>,
    /// Where a directive can be added.
    pub end: Option<Span>,
    /// The SGPRs that it sets aside for VCC, the XNACK mask and flat scratch.
    pub reserved_sgprs: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Directive {
    pub name: &'static str,
    pub value: Estimate,
    /// Its operand.
    pub place: Place,
}

impl Block {
    pub const NEXT_FREE_VGPR: &str = ".amdhsa_next_free_vgpr";
    pub const NEXT_FREE_SGPR: &str = ".amdhsa_next_free_sgpr";
    pub const ACCUM_OFFSET: &str = ".amdhsa_accum_offset";
    pub const RESERVE_VCC: &str = ".amdhsa_reserve_vcc";
    pub const RESERVE_FLAT_SCRATCH: &str = ".amdhsa_reserve_flat_scratch";
    pub const RESERVE_XNACK: &str = ".amdhsa_reserve_xnack_mask";

    /// The directives that set no field to their operand, and the field that each goes into.
    pub const COUNTS: [(&str, &Field); 6] = [
        (Self::NEXT_FREE_VGPR, &fields::GRANULATED_WORKITEM_VGPR_COUNT),
        (Self::NEXT_FREE_SGPR, &fields::GRANULATED_WAVEFRONT_SGPR_COUNT),
        (Self::ACCUM_OFFSET, &fields::ACCUM_OFFSET),
        (Self::RESERVE_VCC, &fields::GRANULATED_WAVEFRONT_SGPR_COUNT),
        (Self::RESERVE_FLAT_SCRATCH, &fields::GRANULATED_WAVEFRONT_SGPR_COUNT),
        (Self::RESERVE_XNACK, &fields::GRANULATED_WAVEFRONT_SGPR_COUNT),
    ];

    pub fn get(&self, name: &str) -> Option<&Directive> {
        self.directives.iter().find(|directive| directive.name == name)
    }

    /// The directive that sets a field, if the block has one.
    pub fn setting(&self, field: &Field) -> Option<&Directive> {
        self.directives.iter().find(|directive| field.directives.contains(&directive.name))
    }

    /// The edit that gives a directive this value, adding it if need be.
    pub fn set(&self, name: &'static str, value: u64) -> Option<Fix> {
        let title = text!("Set {} to {}", Operand::code(name), value);
        match self.get(name) {
            Some(Directive { place, .. }) => {
                place.editable.then(|| Fix::replace(title, place.span, value.to_string()))
            }
            None => Some(Fix::replace(title, self.end?, format!("  {name} {value}\n"))),
        }
    }

    /// Gives each of `fields` that has no reason yet the directive or default that set it.
    pub(super) fn explain(
        &self,
        target: &Target,
        words: &mut Words,
        fields: impl Iterator<Item = &'static Field>,
    ) {
        for field in fields {
            let Some(name) = field.directive(target).filter(|_| words.explanation(field).is_none())
            else {
                continue;
            };
            let explained = match self.setting(field) {
                Some(directive) => {
                    reason!(field.rule(), "{} sets it.", directive.cite()).gives(directive.value)
                }
                None => reason!(
                    field.rule(),
                    "No {} is given, so this is the assembler's default.",
                    Operand::code(name)
                )
                .gives(words.get(target, field)),
            };
            // A value that is too wide was reported when the block was read.
            _ = words.set(target, field, explained);
        }
    }
}

impl Directive {
    pub fn cite(&self) -> Text {
        text!("{} on {}", Operand::code(self.name), self.place.span)
    }
}
