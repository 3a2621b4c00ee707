//! Rules and checks: each has one id and one explanation, written beside its function.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Estimate, Str, Text};

/// Declares rules, and a `RULES` list of them for [`Rule::all`]. The doc comment is the
/// explanation that the page, the command and the manual show; backticks mark code in it.
#[macro_export]
macro_rules! rules {
    ($($(#[doc = $line:literal])+
       $name:ident = $id:literal, $title:literal, source $source:literal $(, link $link:literal)?;)+) => {
        $($(#[doc = $line])+
        pub static $name: $crate::Rule = $crate::Rule(&$crate::rule::RuleText {
            id: $id,
            title: $title,
            lines: concat!($($line, "\n"),+),
            source: $source,
            link: concat!($($link)?),
        });)+

        pub(crate) static RULES: &[&$crate::Rule] = &[$(&$name),+];
    };
}

/// Builds a [`Reason`] from a rule and the arguments of [`text!`](crate::text!).
#[macro_export]
macro_rules! reason {
    ($rule:expr, $($text:tt)+) => {
        $crate::Reason { rule: $rule, why: $crate::text!($($text)+) }
    };
}

/// Every module's rules under a heading, in the order that the reference lists them.
static CHAPTERS: &[(&str, &[&[&Rule]])] = &[
    (
        "Reading the input",
        &[
            crate::diagnostic::RULES,
            crate::target::RULES,
            crate::usage::RULES,
            crate::intrinsic::RULES,
        ],
    ),
    ("Registers at entry", &[crate::entry::RULES, crate::attribute::RULES]),
    ("The prologue", crate::prologue::RULES),
    ("Arguments and metadata", crate::lower::ARGUMENT_RULES),
    ("Descriptor and register fields", &[crate::fields::rules::RULES, crate::kernel_code::RULES]),
    ("Resources", crate::lower::RESOURCE_RULES),
    ("Checks", &[crate::check::RULES, crate::budget::RULES]),
];

#[doc(hidden)]
pub struct RuleText {
    pub id: &'static str,
    pub title: &'static str,
    pub lines: &'static str,
    pub source: &'static str,
    pub link: &'static str,
}

/// A rule of the ABI or a check. It is serialized as its id.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(type = "string"))]
pub struct Rule(#[doc(hidden)] pub &'static RuleText);

impl Rule {
    /// Each heading of the reference, with its rules.
    pub fn chapters() -> impl Iterator<Item = (&'static str, impl Iterator<Item = Rule>)> {
        CHAPTERS.iter().map(|(heading, modules)| {
            (*heading, modules.iter().copied().flatten().map(|rule| **rule))
        })
    }

    pub fn all() -> impl Iterator<Item = Rule> {
        Self::chapters().flat_map(|(_, rules)| rules)
    }

    pub fn find(id: &str) -> Option<Rule> {
        Self::all().find(|rule| rule.id() == id)
    }

    pub fn id(self) -> &'static str {
        self.0.id
    }

    pub fn title(self) -> &'static str {
        self.0.title
    }

    /// The explanation, a paragraph at a time. Backticks mark code.
    pub fn paragraphs(self) -> impl Iterator<Item = String> {
        self.0
            .lines
            .split("\n\n")
            .map(|lines| lines.split_whitespace().collect::<Vec<_>>().join(" "))
    }

    /// Where the fact comes from.
    pub fn source(self) -> &'static str {
        self.0.source
    }

    /// The address of the review or page that settles the rule.
    pub fn link(self) -> Option<&'static str> {
        Some(self.0.link).filter(|link| !link.is_empty())
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl Eq for Rule {}

impl fmt::Debug for Rule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.id())
    }
}

impl Serialize for Rule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.id())
    }
}

impl<'de> Deserialize<'de> for Rule {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let id = Str::deserialize(deserializer)?;
        Rule::find(&id).ok_or_else(|| serde::de::Error::custom(format_args!("no rule `{id}`")))
    }
}

/// Why this kernel has a value: the rule, and a sentence that holds its operands and causes.
#[derive(Clone, Debug, PartialEq)]
pub struct Reason {
    pub rule: Rule,
    pub why: Text,
}

impl Reason {
    /// Adds a sentence.
    pub fn then(self, more: Text) -> Self {
        Self { why: self.why.then(more), ..self }
    }

    pub fn gives(self, value: impl Into<Estimate>) -> Explained {
        Explained { value: value.into(), reason: self }
    }
}

/// What a rule returns.
#[derive(Clone, Debug, PartialEq)]
pub struct Explained<T = Estimate> {
    pub value: T,
    pub reason: Reason,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_leads_to_its_own_rule() {
        for rule in Rule::all() {
            assert_eq!(Rule::find(rule.id()).map(Rule::title), Some(rule.title()));
        }
    }
}
