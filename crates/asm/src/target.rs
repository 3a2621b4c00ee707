//! What a file says about its target. This is needed before reading, as `.if` can ask for it.

use wavestart_abi::declared::{self, parse_number};
use wavestart_abi::fields::Register;
use wavestart_abi::target::{Os, Request, Said};
use wavestart_abi::{Diagnostic, Span};

use crate::syntax::{Cursor, Lines, Source};

/// Whether the first statements of `text` are those of AMDGPU assembly.
pub fn looks_like_assembly(text: &str) -> bool {
    const STATEMENTS: usize = 200;
    let is_telling = |word: &str| {
        let named = matches!(
            word,
            ".text"
                | ".section"
                | ".set"
                | ".macro"
                | ".include"
                | ".globl"
                | ".p2align"
                | ".rodata"
                | ".rept"
                | ".if"
                | ".long"
        );
        named
            || word.starts_with(".amd")
            || word.starts_with(".hsa")
            || crate::code::is_mnemonic(word)
    };
    let mut statements = Lines::new(text, 0).filter(|line| !line.text.is_empty()).take(STATEMENTS);
    statements.any(|line| Cursor::new(&line).word().is_some_and(is_telling))
}

/// The rest of the first line that starts with `keyword`.
fn operand_of<'a>(sources: &[Source<'a>], keyword: &str) -> Option<(&'a str, Span)> {
    (0..).zip(sources).find_map(|(file, Source { text, .. })| {
        let starts_line = |at: &usize| {
            text[..*at]
                .trim_end_matches([' ', '\t'])
                .bytes()
                .next_back()
                .is_none_or(|byte| matches!(byte, b'\n' | b'\r'))
        };
        let at = memchr::memmem::find_iter(text.as_bytes(), keyword).find(starts_line)?;
        let rest = text[at + keyword.len()..]
            .split(['\n', '\r', ';'])
            .next()?
            .split("//")
            .next()?
            .trim_end();
        let line = memchr::memchr_iter(b'\n', &text.as_bytes()[..at]).count() as u32 + 1;
        Some((
            rest.trim_start(),
            Span { file, start: at as u32, end: (at + keyword.len() + rest.len()) as u32, line },
        ))
    })
}

pub fn request(sources: &[Source<'_>], diagnostics: &mut Vec<Diagnostic>) -> Request {
    let spelt_out = |keyword| operand_of(sources, keyword).filter(|(text, _)| !text.contains('\\'));
    let id =
        [".amdgcn_target", ".amd_amdgpu_isa", "amdhsa.target:"].into_iter().find_map(spelt_out);
    let mut request = match id {
        Some((text, span)) => {
            let id =
                text.trim_start_matches(['"', '\'']).split(['"', '\'']).next().unwrap_or_default();
            declared::request(id, Some(span), diagnostics)
        }
        None => Request {
            triple: implied_triple(sources),
            processor: version_2_processor(sources),
            ..Request::default()
        },
    };
    request.code_object_version =
        spelt_out(".amdhsa_code_object_version").and_then(|(text, span)| {
            Said::at(u32::try_from(parse_number(text.split([',', ' ']).next()?)?).ok()?, span)
        });
    request
}

/// The system whose own directives the file uses.
fn implied_triple(sources: &[Source<'_>]) -> Option<Said> {
    let mentions = |word: &str| {
        sources.first().is_some_and(|main| {
            memchr::memmem::find(main.text.as_bytes(), word.as_bytes()).is_some()
        })
    };
    let first_register =
        || Register::at_address(parse_number(operand_of(sources, ".long")?.0)?.try_into().ok()?);
    match () {
        () if mentions("amdgpu_pal_metadata") => Said::at(Os::Pal.triple(), None),
        () if !mentions(".AMDGPU.config") => None,
        () if first_register().is_some_and(|register| register >= Register::R600Pixel) => {
            Said::at("r600--", None)
        }
        () => Said::at(Os::Mesa.triple(), None),
    }
}

/// From `.hsa_code_object_isa 8,0,3,"AMD","AMDGPU"`.
fn version_2_processor(sources: &[Source<'_>]) -> Option<Said> {
    let (text, span) = operand_of(sources, ".hsa_code_object_isa")?;
    let mut numbers = text.split(',').map(|number| parse_number(number.trim()));
    Said::at(format!("gfx{}{:x}{:x}", numbers.next()??, numbers.next()??, numbers.next()??), span)
}
