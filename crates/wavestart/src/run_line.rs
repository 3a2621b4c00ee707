//! The `RUN:` lines of LLVM's tests, which say how a file is meant to be compiled.

use wavestart_abi::Span;
use wavestart_abi::lower::Pipeline;
use wavestart_abi::target::{Request, Said};

#[derive(Debug, Default, PartialEq)]
pub(crate) struct RunLine {
    pub request: Request,
    pub pipeline: Pipeline,
    /// Its `--defsym NAME=VALUE` flags.
    pub defsyms: Vec<String>,
}

/// The first `RUN:` line that calls `llc` or `llvm-mc`.
pub(crate) fn find(text: &str) -> Option<RunLine> {
    let (mut line, mut counted) = (1, 0);
    let mut command = String::new();
    let mut span = Span::default();
    for at in memchr::memmem::find_iter(text.as_bytes(), b"RUN:") {
        if at < counted {
            continue;
        }
        let end = text[at..].find('\n').map_or(text.len(), |length| at + length);
        line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted..at]).count() as u32;
        let lead = text[counted..at].rsplit('\n').next().unwrap_or_default().trim();
        counted = end;
        if lead.is_empty() || !lead.bytes().all(|byte| b";/#".contains(&byte)) {
            continue;
        }
        let piece = text[at..end].trim_end();
        if command.is_empty() {
            span = Span { file: 0, start: at as u32, end: (at + piece.len()) as u32, line };
        }
        command += piece["RUN:".len()..].trim_end_matches('\\');
        command.push(' ');
        if !piece.ends_with('\\')
            && let Some(found) = read(&std::mem::take(&mut command), span)
        {
            return Some(found);
        }
    }
    None
}

fn read(command: &str, span: Span) -> Option<RunLine> {
    let mut run = RunLine::default();
    for stage in command.split('|') {
        let mut words = stage.split_whitespace().map(|word| word.trim_matches(['"', '\'']));
        let program = words.find(|word| !matches!(*word, "not" | "--crash")).unwrap_or_default();
        let tool = program
            .rsplit('/')
            .next()?
            .trim_end_matches(|last: char| last.is_ascii_digit() || last == '-');
        match tool {
            "opt" => run.pipeline.infers |= stage.contains("amdgpu-attributor"),
            "llc" | "llvm-mc" => {}
            _ => continue,
        }
        // What `opt` is told ends up in the IR, so it counts unless `llc` is told otherwise.
        while let Some(word) = words.next() {
            let (flag, joined) =
                word.split_once('=').map_or((word, None), |(flag, value)| (flag, Some(value)));
            let mut value =
                || joined.or_else(|| words.next()).unwrap_or_default().trim_matches(['"', '\'']);
            let request = &mut run.request;
            match flag.strip_prefix('-').unwrap_or_default().trim_start_matches('-') {
                "mtriple" | "triple" => request.triple = Said::at(value(), span),
                "march" | "arch" if request.triple.is_none() => {
                    request.triple = Said::at(value(), span)
                }
                "mcpu" => request.processor = Said::at(value(), span),
                "mattr" => {
                    let earlier = request.features.take().map(|said| format!("{},", said.value));
                    request.features = Said::at(earlier.unwrap_or_default() + value(), span);
                }
                "amdhsa-code-object-version" => {
                    request.code_object_version =
                        value().parse::<u32>().ok().and_then(|version| Said::at(version, span));
                }
                "O0" if tool == "llc" => run.pipeline.unoptimised = Some(span),
                "defsym" => run.defsyms.push(value().to_owned()),
                _ => {}
            }
        }
        if tool != "opt" {
            return Some(run);
        }
    }
    None
}
