//! Chooses the target from what the user, a `RUN:` line and the file each say about it.

use smol_str::format_smolstr;

use super::contradiction::contradiction;
use super::{
    Features, Os, PROCESSORS, Processor, SWITCHES, Target, TargetId, Triple, UNNAMED, UNNAMED_HSA,
};
use crate::diagnostic::{UNKNOWN_NAME, UNSUPPORTED, nearest, suggestion};
use crate::report::{Origin, TargetReport};
use crate::{Diagnostic, Operand, Span, Str, Text, reason, rules, text};

rules! {
    /// The first that speaks chooses each part of the target: the options or controls; then the
    /// first `RUN:` line that calls `llc` or `llvm-mc`, with that tool's meaning and defaults; then
    /// the file's triple, attributes, module flags or header. What is left is AMDHSA and code object
    /// version 6.
    ///
    /// A processor in the options also replaces a function's `"target-cpu"` and the features that
    /// came with it, so clang's output can be moved to another GPU. A `RUN:` line does not, because
    /// `llc` does not. With no processor named anywhere, gfx942 is shown, and whatever would differ
    /// on another processor is marked as assumed. So it is where a feature contradicts the processor,
    /// as `-dpp` does gfx900: LLVM then compiles for one that does not exist, or not at all.
    TARGET = "target", "Choosing the target", source "The options of llc 22";
}

const ASSUMED_PROCESSOR: &str = "gfx942";

/// A value, and where the text gives it.
#[derive(Clone, Debug, PartialEq)]
pub struct Said<T = Str> {
    pub value: T,
    pub span: Option<Span>,
}

impl<T> Said<T> {
    pub fn at(value: impl Into<T>, span: impl Into<Option<Span>>) -> Option<Self> {
        Some(Self { value: value.into(), span: span.into() })
    }
}

/// What one source says about the target.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Request {
    pub triple: Option<Said>,
    /// A name, or a target id such as `gfx90a:xnack-`.
    pub processor: Option<Said>,
    /// As `--mattr` takes them.
    pub features: Option<Said>,
    pub code_object_version: Option<Said<u32>>,
}

/// The sources that outrank the file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chooser {
    pub options: Request,
    pub run_line: Option<Request>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Chosen {
    pub target: Target,
    pub processor_from: Origin,
    pub why: Text,
    /// Whether a feature makes the processor into one that does not exist.
    pub contradicted: bool,
}

impl Chosen {
    pub fn is_assumed(&self) -> bool {
        self.processor_from == Origin::Default || self.contradicted
    }

    pub fn report(&self, inferred: bool) -> TargetReport {
        let target = &self.target;
        TargetReport {
            triple: Str::new_static(target.triple()),
            processor: Str::new_static(target.processor.name),
            id: target.id(),
            features: target.switches().collect(),
            wave_size: target.wave_size(),
            code_object_version: target.is_hsa().then_some(target.code_object_version),
            inferred,
            processor_from: self.processor_from,
            why: self.why.clone(),
        }
    }
}

impl TargetReport {
    /// The target that it describes, but for the code object version.
    pub fn target(&self) -> Target {
        let processor = Processor::named(&self.processor).unwrap_or(&UNNAMED);
        let os = Triple::parse(&self.triple).map_or(Os::Hsa, |triple| triple.os);
        Target::new(processor, os).with_features(&self.features.join(","))
    }
}

/// Which of a file and its `RUN:` line names the processor and version when both do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Precedence {
    /// `llc` lets a function's attributes and the module's flags win.
    File,
    RunLine,
}

impl Chooser {
    /// Chooses the target for a file, or for one function of it. Without one there is an error.
    pub fn choose(
        &self,
        file: &Request,
        precedence: Precedence,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Chosen> {
        let silent = Request::default();
        let options = (&self.options, Origin::Options);
        let run_line = (self.run_line.as_ref().unwrap_or(&silent), Origin::RunLine);
        let by_rank = [options, run_line, (file, Origin::File)];
        let by_tool =
            if precedence == Precedence::File { [options, by_rank[2], run_line] } else { by_rank };

        let said_triple = first(by_rank, |request| &request.triple);
        let triple = match said_triple {
            Some((said, _)) => parse_triple(said, diagnostics)?,
            None => Triple::HSA,
        };
        let said_processor = first(by_tool, |request| &request.processor);
        let id = said_processor.map(|(said, _)| TargetId::parse(&said.value));
        let (processor, processor_from) = match (said_processor.zip(id.as_ref()), triple.processor)
        {
            (Some(((said, from), id)), _) => {
                match find_processor(id.processor, said, diagnostics) {
                    Some(processor) => (processor, from),
                    // As `llc` does, which warns and goes on.
                    None if from == Origin::RunLine => (unnamed(triple), from),
                    None => return None,
                }
            }
            (None, Some(processor)) => (processor, said_triple?.1),
            (None, None) if self.run_line.is_some() || triple.r600 => {
                (unnamed(triple), Origin::RunLine)
            }
            (None, None) => (Processor::named(ASSUMED_PROCESSOR)?, Origin::Default),
        };
        let triple_outranked = said_triple
            .is_none_or(|(_, from)| processor_from == Origin::Options && from != processor_from);
        if processor.is_r600() != triple.r600 && !triple_outranked {
            let spelt = Operand::code(said_triple?.0.value.clone());
            let reason = reason!(TARGET, "{} is not a processor of {}.", processor.name, spelt);
            diagnostics.push(Diagnostic::error(reason).at(said_triple?.0.span));
            return None;
        }

        let mut target =
            Target::new(processor, if processor.is_r600() { Os::None } else { triple.os });
        let stated = by_tool[1..].iter().find_map(|(request, _)| request.processor.as_ref());
        let moved = processor_from == Origin::Options
            && stated.is_some_and(|said| {
                Processor::named(TargetId::parse(&said.value).processor) != Some(processor)
            });
        let mut contradicted = false;
        for (request, from) in by_rank.into_iter().rev() {
            if let Some(said) =
                request.features.as_ref().filter(|_| from == Origin::Options || !moved)
            {
                check_features(said, diagnostics);
                let contrary = note_contradiction(said, processor);
                contradicted |= contrary.is_some();
                diagnostics.extend(contrary);
                target = target.with_features(&said.value);
            }
            if from == processor_from {
                target = target.with_features(id.as_ref().map_or("", |id| &id.features));
            }
        }
        let said_version = first(by_tool, |request| &request.code_object_version);
        if let Some((said, _)) = said_version {
            target.code_object_version = said.value;
        }
        if target.has(Features::WAVE32) && !target.has_wave32()
            || target.has(Features::WAVE64) && target.has_clusters()
        {
            let reason =
                reason!(TARGET, "{} has no wave{} mode.", processor.name, target.wave_size());
            let span = first(by_rank, |request| &request.features).and_then(|(said, _)| said.span);
            diagnostics.push(Diagnostic::error(reason).at(span));
            return None;
        }

        let processor_span = said_processor.or(said_triple).and_then(|(said, _)| said.span);
        let mut parts = vec![
            part(processor.name, Some((processor_span, processor_from))),
            part(target.os.label(), said_triple.map(|(said, from)| (said.span, from))),
        ];
        if target.is_hsa() {
            let version = format_smolstr!("code object v{}", target.code_object_version);
            parts.push(part(version, said_version.map(|(said, from)| (said.span, from))));
        }
        if processor_from == Origin::Default {
            let reason = reason!(
                TARGET,
                "Nothing names a processor, so {} is assumed. Choose one: values that depend on it are marked as assumed.",
                processor.name
            );
            diagnostics.push(Diagnostic::note(reason));
        }
        Some(Chosen {
            target,
            processor_from,
            contradicted,
            why: text!("{}.", Operand::joined(parts, &["; "; 2])),
        })
    }
}

fn first<'a, T>(
    sources: [(&'a Request, Origin); 3],
    part: impl Fn(&'a Request) -> &'a Option<Said<T>>,
) -> Option<(&'a Said<T>, Origin)> {
    sources.into_iter().find_map(|(request, from)| Some((part(request).as_ref()?, from)))
}

fn part(name: impl Into<Operand>, source: Option<(Option<Span>, Origin)>) -> Text {
    let name = name.into();
    match source.unwrap_or((None, Origin::Default)) {
        (_, Origin::Options) => text!("{} from the options", name),
        (Some(span), Origin::RunLine) => text!("{} from the `RUN:` line ({})", name, span),
        (None, Origin::RunLine) => text!("{} as the default of `llc`", name),
        (Some(span), Origin::File) => text!("{} from {}", name, span),
        (None, Origin::File) => text!("{} from the file", name),
        (_, Origin::Default) => text!("{} by default", name),
    }
}

fn unnamed(triple: Triple) -> &'static Processor {
    match PROCESSORS.iter().find(|row| row.is_r600()) {
        Some(oldest) if triple.r600 => oldest,
        _ if triple.os == Os::Hsa => &UNNAMED_HSA,
        _ => &UNNAMED,
    }
}

fn parse_triple(said: &Said, diagnostics: &mut Vec<Diagnostic>) -> Option<Triple> {
    let triple = Triple::parse(&said.value);
    let spelt = Operand::code(said.value.clone());
    match triple {
        None => {
            let reason = reason!(
                UNSUPPORTED,
                "{} is not an AMD GPU triple. Wavestart models `amdgcn` and `r600`; for HIP, compile with `--offload-device-only`.",
                spelt
            );
            diagnostics.push(Diagnostic::error(reason).at(said.span));
        }
        Some(Triple { os: Os::None, .. }) => {
            let systems = ["amdhsa", "amdpal", "mesa3d"];
            if let Some(meant) =
                said.value.split('-').skip(2).find_map(|part| nearest(part, systems))
            {
                let reason = reason!(
                    UNKNOWN_NAME,
                    "{} names no operating system that LLVM knows, so it is compiled for none.",
                    spelt
                );
                diagnostics
                    .push(Diagnostic::warning(reason.then(suggestion(Some(meant)))).at(said.span));
            }
        }
        Some(_) => {}
    }
    triple
}

fn find_processor(
    name: &str,
    said: &Said,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<&'static Processor> {
    let found = Processor::named(name);
    if found.is_none() {
        let meant = nearest(name, PROCESSORS.iter().flat_map(Processor::names));
        let reason = reason!(UNKNOWN_NAME, "LLVM 22 has no processor {}.", Operand::code(name));
        diagnostics.push(Diagnostic::error(reason.then(suggestion(meant))).at(said.span));
    }
    found
}

fn note_contradiction(said: &Said, processor: &Processor) -> Option<Diagnostic> {
    let reason = reason!(
        TARGET,
        "{} contradicts {}, so LLVM compiles for a processor that does not exist, or not at all. Values that depend on the processor are marked as assumed.",
        Operand::code(contradiction(&said.value, processor)?),
        processor.name
    );
    Some(Diagnostic::note(reason).at(said.span))
}

fn check_features(said: &Said, diagnostics: &mut Vec<Diagnostic>) {
    // Real features that are a slip away from a switch.
    const OTHERS: [&str; 2] = ["wavefrontsize16", "max-private-element-size-4"];
    for name in said.value.split(',').map(|setting| setting.trim().trim_start_matches(['+', '-'])) {
        let known = || SWITCHES.iter().map(|switch| switch.name).chain(OTHERS);
        let is_known = known().any(|known| known.eq_ignore_ascii_case(name));
        let meant = if is_known { None } else { nearest(name, known()) };
        if meant.is_some() {
            let reason = reason!(
                UNKNOWN_NAME,
                "LLVM 22 has no feature {}, and ignores it.",
                Operand::code(name)
            );
            diagnostics.push(Diagnostic::warning(reason.then(suggestion(meant))).at(said.span));
        }
    }
}
