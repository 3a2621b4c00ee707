//! Register values or a descriptor's bytes, as they are copied from a debugger.

use super::{Declared, stage_of};
use crate::diagnostic::{SYNTAX, UNKNOWN_NAME, nearest, suggestion};
use crate::fields::{Field, Register, Words};
use crate::report::Stage;
use crate::target::{Chooser, Os, Precedence, Request, Said, Target};
use crate::{Diagnostic, Operand, Span, reason, text};

/// No dump of one kernel's words is longer.
const LONGEST: usize = 8192;
const NAME: &str = "words";

/// The words that a text gives, and what is wrong with it.
#[derive(Debug, Default, PartialEq)]
pub struct RawWords {
    words: Words,
    /// Each word that is given again: its value before, its new one, and where that is.
    repeats: Vec<(Register, [u32; 2], Span)>,
    diagnostics: Vec<Diagnostic>,
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';' | '{' | '}' | '[' | ']')
}

/// The hex digits of a token, and whether `0x` came before them.
fn hex_digits(token: &str) -> Option<(&str, bool)> {
    let digits = token.strip_prefix("0x").or_else(|| token.strip_prefix("0X"));
    let (digits, prefixed) = (digits.unwrap_or(token), digits.is_some());
    (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_hexdigit()))
        .then_some((digits, prefixed))
}

fn register_named(name: &str) -> Option<Register> {
    let upper = name.trim_start_matches(['$', '.']).to_ascii_uppercase();
    let upper = upper.strip_prefix("MM").or_else(|| upper.strip_prefix("REG")).unwrap_or(&upper);
    let is_called = |register: &Register| {
        let own = register.name().to_ascii_uppercase();
        ["", "COMPUTE_", "COMPUTE_PGM_", "SPI_SHADER_PGM_", "KERNEL_"]
            .iter()
            .any(|prefix| own.strip_prefix(prefix) == Some(upper))
    };
    let by_address = || {
        let number = u32::from_str_radix(upper.strip_prefix("0X")?, 16).ok()?;
        Register::at_address(number).or_else(|| Register::at_address(number.checked_mul(4)?))
    };
    Register::ALL.iter().copied().find(is_called).or_else(by_address)
}

/// The span of `part`, which is a slice of `text`.
fn span_of(text: &str, part: &str) -> Span {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    let line = text[..start].matches('\n').count() as u32 + 1;
    Span { file: 0, start: start as u32, end: (start + part.len()) as u32, line }
}

/// Whoever pastes two values of one word wants to know how they differ.
fn given_twice(
    target: &Target,
    (register, values, span): (Register, [u32; 2], Span),
) -> Diagnostic {
    let differences = Field::of(register, target).filter_map(|(field, bit)| {
        let [old, new] = values.map(|word| u64::from(word >> bit) & field.max(target));
        (old != new).then(|| text!("{} goes from {} to {}", field.link(), old, new))
    });
    let why = reason!(
        SYNTAX,
        "{} is given twice, and the later value is shown. {}.",
        Operand::code(register.name()),
        Operand::list(differences)
    );
    Diagnostic::warning(why).at(span)
}

impl RawWords {
    /// `None` unless all of `text` is either `NAME=HEX` pairs or a hex dump.
    pub fn parse(text: &str) -> Option<Self> {
        (text.len() <= LONGEST).then(|| Self::pairs(text).or_else(|| Self::dump(text)))?
    }

    pub fn from_descriptor(bytes: &[u8; 64]) -> Self {
        Self { words: Words::from_descriptor(bytes), ..Self::default() }
    }

    fn pairs(text: &str) -> Option<Self> {
        let tokens: Vec<&str> = text
            .split(|next| is_separator(next) || next == '=' || next == ':')
            .filter(|token| !token.is_empty())
            .collect();
        let (pairs, []) = tokens.as_chunks::<2>() else { return None };
        let names = || Register::ALL.iter().map(|register| register.name());
        let is_word = |name: &str| {
            register_named(name).is_some()
                || nearest(name, names()).is_some()
                || name.to_ascii_uppercase().contains("RSRC")
        };
        if !is_word(pairs.first()?[0]) {
            return None;
        }
        let mut raw = Self::default();
        for &[name, value] in pairs {
            let number =
                hex_digits(value).and_then(|(digits, _)| u64::from_str_radix(digits, 16).ok());
            let (why, culprit) = match (register_named(name), number) {
                (Some(register), Some(number)) if number >> register.width() == 0 => {
                    let earlier = raw.words.word(register).filter(|old| *old != number as u32);
                    raw.repeats.extend(
                        earlier.map(|old| (register, [old, number as u32], span_of(text, value))),
                    );
                    raw.words.set_word(register, number as u32);
                    continue;
                }
                (Some(register), _) => (
                    reason!(
                        SYNTAX,
                        "{} needs a hex number of at most {} bits.",
                        Operand::code(register.name()),
                        register.width()
                    ),
                    value,
                ),
                (None, _) => (
                    reason!(
                        UNKNOWN_NAME,
                        "No register or descriptor word is called {}.",
                        Operand::code(name)
                    )
                    .then(suggestion(nearest(name, names()))),
                    name,
                ),
            };
            raw.diagnostics.push(Diagnostic::error(why).at(span_of(text, culprit)));
        }
        Some(raw)
    }

    /// A group after `0x` is a little-endian number, as `gdb` prints it. Any other is bytes in
    /// memory order, as `xxd` does.
    fn dump(text: &str) -> Option<Self> {
        const LINE_BYTES: usize = 16;
        let mut bytes = Vec::new();
        for line in text.lines() {
            let mut tokens: Vec<&str> =
                line.split(is_separator).filter(|token| !token.is_empty()).collect();
            let labelled =
                tokens.iter().take(2).position(|token| token.ends_with(':')).map(|last| last + 1);
            let columned = tokens.len() > 5
                && tokens[0].len() != tokens[1].len()
                && !tokens[1].starts_with("0x");
            let address = labelled.or(columned.then_some(1));
            if address.is_some() {
                hex_digits(tokens[0].trim_end_matches(':'))?;
            }
            let start = bytes.len();
            for token in tokens.drain(address.unwrap_or(0)..) {
                // What follows a full line of a dump is its bytes again, as text.
                if address.is_some()
                    && bytes.len() - start == LINE_BYTES
                    && !token.starts_with("0x")
                {
                    break;
                }
                let (digits, prefixed) = hex_digits(token)?;
                let padded = format!("{}{digits}", "0".repeat(digits.len() % 2));
                let group = (0..padded.len())
                    .step_by(2)
                    .filter_map(|at| u8::from_str_radix(&padded[at..at + 2], 16).ok());
                if prefixed { bytes.extend(group.rev()) } else { bytes.extend(group) }
            }
        }
        let why = match bytes.as_slice().try_into() {
            Ok(descriptor) => return Some(Self::from_descriptor(descriptor)),
            Err(_) if bytes.is_empty() => return None,
            Err(_) if bytes.len() <= 4 => reason!(
                SYNTAX,
                "Say which register this is, as in {}.",
                Operand::code(format!("COMPUTE_PGM_RSRC2={}", text.trim()))
            ),
            Err(_) => {
                reason!(SYNTAX, "This is {} bytes, and a kernel descriptor is 64.", bytes.len())
            }
        };
        Some(Self {
            diagnostics: vec![Diagnostic::error(why).at(span_of(text, text.trim()))],
            ..Self::default()
        })
    }

    /// The words as an entry point, if there are any, and what is wrong with them.
    pub fn declare(self, chooser: &Chooser) -> (Option<Declared>, Vec<Diagnostic>) {
        let Self { words, repeats, mut diagnostics } = self;
        let registers = || words.iter().map(|(register, _)| register);
        let second_of = |register| {
            super::registers::STAGES
                .into_iter()
                .find(|stage| Register::resources(*stage)[1] == register)
        };
        let stage =
            registers().find_map(|register| stage_of(register).or_else(|| second_of(register)));
        let in_descriptor = registers().all(|register| register.offset().is_some());
        let stage = if in_descriptor { Stage::Kernel } else { stage.unwrap_or(Stage::Compute) };
        let request = Request {
            triple: Said::at(Os::Pal.triple(), None).filter(|_| !in_descriptor),
            ..Request::default()
        };
        let chosen = registers()
            .next()
            .and_then(|_| chooser.choose(&request, Precedence::RunLine, &mut diagnostics));
        if let Some(chosen) = &chosen {
            diagnostics
                .extend(repeats.into_iter().map(|repeat| given_twice(&chosen.target, repeat)));
        }
        (chosen.map(|chosen| Declared::new(NAME.into(), stage, &chosen, words)), diagnostics)
    }
}
