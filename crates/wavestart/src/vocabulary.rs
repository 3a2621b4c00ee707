//! The words that the editor completes and explains, from the core's tables.

use serde::{Deserialize, Serialize};
use wavestart_abi::Rule;
use wavestart_abi::attribute::{ATTRIBUTES, Implicit};
use wavestart_abi::declared::Block;
use wavestart_abi::fields::Field;
use wavestart_abi::intrinsic::ABI_INTRINSICS;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Term {
    pub name: String,
    /// Backticks mark code.
    pub explanation: String,
}

/// The attributes, intrinsics and directives that bear on the ABI, sorted by name.
pub fn vocabulary() -> Vec<Term> {
    let term = |name: &str, explanation: String| Term { name: name.into(), explanation };
    let opening = |rule: Rule| rule.paragraphs().next().unwrap_or_default();
    let denials = Implicit::ALL.iter().map(|input| {
        let promise = format!(
            "Promises that neither this function nor any that it calls needs {}.",
            input.noun()
        );
        term(input.attribute(), promise)
    });
    let attributes = ATTRIBUTES.iter().map(|(name, explanation)| term(name, (*explanation).into()));
    let intrinsics = ABI_INTRINSICS
        .iter()
        .map(|(stem, .., purpose)| term(&format!("llvm.{stem}"), (*purpose).into()));
    let setters = Field::all()
        .flat_map(|field| field.directives.iter().map(move |name| ("Sets", *name, field)));
    let counts = Block::COUNTS.iter().map(|(name, field)| ("Goes into", *name, *field));
    let directives = setters.chain(counts).map(|(verb, name, field)| {
        term(name, format!("{verb} `{}`. {}", field.name, opening(field.rule())))
    });
    let mut terms: Vec<_> = denials.chain(attributes).chain(intrinsics).chain(directives).collect();
    tiny_sort::stable::sort_by(&mut terms, |one, other| one.name.cmp(&other.name));
    terms
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_word_is_explained_once() {
        let terms = vocabulary();
        assert!(terms.windows(2).all(|pair| pair[0].name != pair[1].name));
        let explains = |name: &str, words: &str| {
            terms.iter().any(|term| term.name == name && term.explanation.contains(words))
        };
        assert!(explains("amdgpu-no-queue-ptr", "the queue pointer"));
        assert!(explains("llvm.amdgcn.workitem.id.y", "Y id"));
        assert!(explains(".amdhsa_user_sgpr_count", "`USER_SGPR_COUNT`"));
    }
}
