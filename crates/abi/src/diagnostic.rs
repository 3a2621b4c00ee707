//! Errors, warnings and notes about the input, and the edits that mend them.

use serde::{Deserialize, Serialize};

use crate::{Reason, Rule, Span, Str, Text, rules};

rules! {
    /// The text does not follow its language's grammar at this place. Reading goes on at the next
    /// statement, so the rest of the file still gives a result.
    SYNTAX = "syntax", "Syntax error", source "The LLVM Language Reference and assembler syntax";

    /// A name is used that nothing defines. It is reported because the answer could depend on what
    /// was meant, and a near match is offered where there is one.
    UNKNOWN_NAME = "unknown-name", "Unknown name", source "Wavestart";

    /// The input, target, operating system or calling convention is one that Wavestart does not
    /// model. It says so and does not guess.
    UNSUPPORTED = "unsupported", "Not modelled", source "Wavestart";

    /// A binary's tables point outside it, or its contents cannot be decoded. It was most likely cut
    /// short or changed in transit. The other entries of a bundle or library are still read.
    DAMAGED = "damaged", "A damaged binary", source "The ELF specification and Clang's offload bundler";

    /// The input is past one of Wavestart's stated limits, or a size in it does not fit the field
    /// that must hold it. Nothing is cut or wrapped to make it fit.
    LIMIT = "limit", "Past a limit", source "Wavestart";
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Diagnostic {
    pub severity: Severity,
    pub rule: Rule,
    pub message: Text,
    /// The name of the file that `span` is in. The workspace fills this, `line` and `column`.
    pub file: Option<Str>,
    pub line: Option<u32>,
    /// In characters, from 1.
    pub column: Option<u32>,
    pub span: Option<Span>,
    /// The entry point that it is about.
    pub kernel: Option<Str>,
    /// That entry point's target id, in a binary, which can hold it once for each target.
    pub target: Option<Str>,
    pub fix: Option<Fix>,
}

/// A mechanical change to the source.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Fix {
    pub title: Text,
    /// They do not overlap.
    pub edits: Vec<Edit>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Edit {
    pub span: Span,
    pub replacement: Str,
}

impl Fix {
    pub fn replace(title: Text, span: Span, replacement: impl Into<Str>) -> Self {
        Self { title, edits: vec![Edit { span, replacement: replacement.into() }] }
    }
}

impl Diagnostic {
    pub fn new(severity: Severity, Reason { rule, why }: Reason) -> Self {
        Self {
            severity,
            rule,
            message: why,
            file: None,
            line: None,
            column: None,
            span: None,
            kernel: None,
            target: None,
            fix: None,
        }
    }

    pub fn error(reason: Reason) -> Self {
        Self::new(Severity::Error, reason)
    }

    pub fn warning(reason: Reason) -> Self {
        Self::new(Severity::Warning, reason)
    }

    pub fn note(reason: Reason) -> Self {
        Self::new(Severity::Note, reason)
    }

    pub fn at(self, span: impl Into<Option<Span>>) -> Self {
        Self { span: span.into(), ..self }
    }

    pub fn about(self, kernel: &Str) -> Self {
        Self { kernel: Some(kernel.clone()), ..self }
    }

    pub fn is_about(&self, kernel: &str, target: &str) -> bool {
        self.kernel.as_deref() == Some(kernel)
            && self.target.as_ref().is_none_or(|own| own == target)
    }

    /// Its entry point, which is its place where there are no lines.
    pub fn subject(&self) -> Option<String> {
        let kernel = self.kernel.as_ref().filter(|_| self.span.is_none())?;
        Some(self.target.as_ref().map_or(kernel.to_string(), |id| format!("{kernel} ({id})")))
    }

    pub fn with_fix(self, fix: impl Into<Option<Fix>>) -> Self {
        Self { fix: fix.into(), ..self }
    }
}

/// The known name that `typed` is most likely a slip for, if any is close.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Long names are mangled ones, where edit distance is slow and says little.
    const LONGEST: usize = 200;
    let allowed = (typed.len() / 4).clamp(1, 3);
    let lowercase = typed.to_ascii_lowercase();
    // An edit adds or removes at most one letter, which rules out most names cheaply.
    let letters = |name: &str| {
        name.bytes().fold(0u64, |set, byte| set | 1 << (byte.to_ascii_lowercase() % 64))
    };
    let letters_apart = |one: u64, other: u64| {
        (one & !other).count_ones().max((other & !one).count_ones()) as usize
    };
    let typed_letters = letters(typed);
    known
        .into_iter()
        .filter(|name| typed.len() <= LONGEST && name.len().abs_diff(typed.len()) <= allowed)
        .filter(|name| letters_apart(typed_letters, letters(name)) <= allowed)
        .map(|name| (strsim::osa_distance(&lowercase, &name.to_ascii_lowercase()), name))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, name)| name)
}

/// "Did you mean …?", or nothing.
pub fn suggestion(meant: Option<&str>) -> Text {
    meant
        .map(|name| crate::text!("Did you mean {}?", crate::Operand::code(name)))
        .unwrap_or_default()
}
