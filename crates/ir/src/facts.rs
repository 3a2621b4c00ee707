//! Boils a body's instructions down to the facts that the ABI needs.

use rustc_hash::FxHashMap;
use wavestart_abi::attribute::Implicit;
use wavestart_abi::diagnostic::nearest;
use wavestart_abi::intrinsic::Role;
use wavestart_abi::program::{Body, Effect, NamedRegisters, Reach, Site, space};
use wavestart_abi::report::Stage;
use wavestart_abi::{Span, program::Convention};

use crate::code::{Instruction, Name, Origin, is_number};
use crate::detail::{Callee, Detail};
use crate::function::Draft;
use crate::lexer::Point;
use crate::module::Module;
use crate::opcode::Opcode;
use crate::parser::unknown;
use crate::pointers::Pointers;
use crate::reach;
use crate::skim::Skimmed;

/// A body whose callees and variables are still symbols.
#[derive(Default)]
pub struct Facts<'a> {
    pub body: Body,
    pub calls: Vec<(CallKind<'a>, Site)>,
    /// The symbols that it mentions other than by calling them.
    pub globals: Vec<(usize, Site)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct CallKind<'a> {
    pub callee: Option<usize>,
    pub tail: bool,
    /// The attributes after its arguments, as they are written.
    pub attributes: &'a str,
}

/// Keeps each key once, in the order of first sight, with its surest site.
struct Surest<K> {
    kept: Vec<(K, Site)>,
    places: FxHashMap<K, usize>,
}

impl<K: Copy + Eq + std::hash::Hash> Surest<K> {
    fn new() -> Self {
        Self { kept: Vec::new(), places: FxHashMap::default() }
    }

    fn note(&mut self, key: K, site: Site) {
        let place = *self.places.entry(key).or_insert(self.kept.len());
        match self.kept.get_mut(place) {
            Some((_, kept)) if site.reach > kept.reach => *kept = site,
            Some(_) => {}
            None => self.kept.push((key, site)),
        }
    }
}

impl<'a> Module<'a> {
    pub fn gather_facts(&mut self, draft: &mut Draft<'a>) {
        let instructions = std::mem::take(&mut self.code.instructions);
        let mut details = Vec::with_capacity(instructions.len());
        let mut effects = Vec::with_capacity(instructions.len());
        let mut uses_stack = false;
        for instruction in &instructions {
            let detail = self.detail(instruction).unwrap_or_else(|diagnostic| {
                self.report(*diagnostic);
                draft.broken = true;
                Detail::None
            });
            uses_stack |=
                matches!(detail, Detail::Alloca(_) | Detail::Access { space: space::PRIVATE, .. });
            effects.push(detail.side_effect(instruction.opcode));
            details.push(detail);
        }
        self.code.instructions = instructions;
        draft.broken |= self.report_undefined_values();

        let is_shader =
            matches!(draft.convention, Convention::Entry(stage) if stage != Stage::Kernel);
        let (reach, used) = reach::of_instructions(
            self.source,
            &self.code,
            &effects,
            if is_shader { draft.parameters.len() } else { 0 },
        );
        draft.parameters.iter_mut().zip(used).for_each(|(parameter, used)| parameter.used = used);

        let mut facts = self.sites(&details, &reach);
        if uses_stack || facts.body.site(Effect::Reads(Implicit::HiddenArguments)).is_some() {
            Pointers::new(self.source, &self.code, &mut self.types, &details, &reach)
                .follow_all(&mut facts.body);
        }
        draft.facts = Some(facts);
    }

    fn report_undefined_values(&mut self) -> bool {
        let values = &self.code.values;
        // A number may stand for a result or block whose own number is only implied.
        let missing = values.iter().filter(|value| {
            value.origin == Origin::Missing
                && !is_number(value.name)
                && !self.types.is_defined(value.name)
        });
        let mut errors = Vec::new();
        for value in missing.take(if self.has_room_to_report() { 10 } else { 1 }) {
            let defined = values
                .iter()
                .filter(|value| value.origin != Origin::Missing)
                .map(|value| value.name);
            let meant = nearest(value.name, defined).map(|meant| format!("%{meant}"));
            errors.push(unknown(
                value.first_mention,
                "value, label or type",
                &format!("%{}", value.name),
                meant,
            ));
        }
        let found = !errors.is_empty();
        errors.into_iter().for_each(|error| self.report(*error));
        found
    }

    fn sites(&mut self, details: &[Detail], reach: &[Reach]) -> Facts<'a> {
        let instructions = std::mem::take(&mut self.code.instructions);
        let (mut body, mut calls, mut globals) = (Body::default(), Surest::new(), Surest::new());
        for (index, (instruction, detail)) in instructions.iter().zip(details).enumerate() {
            let Skimmed { has_globals, has_constant_cast, .. } = instruction.skimmed;
            if matches!(detail, Detail::None)
                && instruction.opcode != Opcode::Branch
                && !has_globals
                && !has_constant_cast
            {
                continue;
            }
            let site = Site { span: instruction.span, reach: reach[index] };
            let mut called_at = None;
            match *detail {
                Detail::Access { space, .. } => {
                    // An atomic can be expanded, or moved to the address space that it is found to be in.
                    let surest = if instruction.opcode == Opcode::Atomic {
                        Reach::Likely
                    } else {
                        Reach::Sure
                    };
                    note_access(&mut body, space, Site { reach: site.reach.min(surest), ..site });
                }
                Detail::CastToFlat(from) => note_cast(&mut body, from, site),
                Detail::Call(Callee::Intrinsic { symbol, intrinsic, .. }) => {
                    intrinsic.effect.into_iter().for_each(|effect| body.note(effect, site));
                    let name = self.symbols.all[symbol as usize].name;
                    // The name of an overloaded intrinsic lists its pointers' address spaces.
                    let mut spaces = name.split('.').filter_map(|part| {
                        part.strip_prefix('p')?.split(char::is_alphabetic).next()?.parse().ok()
                    });
                    match intrinsic.role {
                        Role::Transfer => spaces.for_each(|space| {
                            note_access(
                                &mut body,
                                space,
                                Site { reach: site.reach.min(Reach::Likely), ..site },
                            )
                        }),
                        Role::Cast => spaces
                            .next_back()
                            .into_iter()
                            .for_each(|from| note_cast(&mut body, from, site)),
                        _ => {}
                    }
                }
                Detail::Call(Callee::Assembly { ref registers, statements, .. }) => {
                    body.note(Effect::Assembly, site);
                    body.assembly_statements += u64::from(statements);
                    body.assembly.extend(
                        (**registers != NamedRegisters::default()).then_some((**registers, site)),
                    );
                }
                Detail::Call(
                    ref callee @ (Callee::Function(..) | Callee::Indirect | Callee::WholeWave),
                ) => {
                    let named = if let Callee::Function(symbol, at) = *callee {
                        Some((symbol as usize, at))
                    } else {
                        None
                    };
                    called_at = named.map(|(_, at)| at);
                    let returns_next =
                        instructions.get(index + 1).is_some_and(|next| next.opcode == Opcode::Exit);
                    let tail = instruction.opcode == Opcode::Call { tail: true } && returns_next;
                    calls.note(
                        CallKind {
                            callee: named.map(|(symbol, _)| symbol),
                            tail,
                            attributes: self.call_attributes(instruction),
                        },
                        site,
                    );
                }
                _ => {}
            }
            let loops_back =
                |origin| matches!(origin, Origin::Block(block) if block <= instruction.block);
            if instruction.opcode == Opcode::Atomic
                || instruction.opcode == Opcode::Branch
                    && self.code.origins_in(instruction).any(loops_back)
            {
                body.note(Effect::Loops, site);
            }
            if has_constant_cast {
                self.note_constant_casts(
                    instruction,
                    &mut body,
                    Site { reach: site.reach.min(Reach::Likely), ..site },
                );
            }
            let mentions = if has_globals { self.code.mentions_of(instruction) } else { &[] };
            for mention in mentions.iter().filter(|mention| Some(mention.at) != called_at) {
                if let Name::Global(symbol) = mention.name
                    && self.symbols.all[symbol as usize].intrinsic.is_none()
                {
                    self.symbols.all[symbol as usize].address_taken = true;
                    globals.note(symbol as usize, site);
                }
            }
        }
        self.code.instructions = instructions;
        body.effects.shrink_to_fit();
        Facts { body, calls: calls.kept, globals: globals.kept }
    }

    fn call_attributes(&self, instruction: &Instruction) -> &'a str {
        let start =
            instruction.skimmed.after_brackets.map_or(instruction.span.end, |point| point.at);
        let rest = &self.source[start as usize..instruction.span.end as usize];
        rest.split(',').next().unwrap_or_default()
    }

    fn note_constant_casts(&mut self, instruction: &Instruction, body: &mut Body, site: Site) {
        const KEYWORD: &str = "addrspacecast";
        let Span { end, line, .. } = instruction.span;
        let start = instruction.operands.at;
        // Nested casts would each be read to their end, so only the first few are.
        for (offset, _) in self.source[start as usize..end as usize].match_indices(KEYWORD).take(64)
        {
            let mut parser = self.parser_in(
                instruction,
                Point { at: start + (offset + KEYWORD.len()) as u32, line },
            );
            if parser.eat(b'(')
                && let Ok(Detail::CastToFlat(from)) = self.space_cast(parser)
            {
                note_cast(body, from, site);
            }
        }
    }
}

fn note_access(body: &mut Body, space: u32, site: Site) {
    match space {
        space::FLAT => body.note(Effect::FlatAccess, site),
        space::GLOBAL => body.note(Effect::GlobalAccess, site),
        _ => {}
    }
}

fn note_cast(body: &mut Body, from: u32, site: Site) {
    match from {
        space::LDS => body.note(Effect::CastsLdsToFlat, site),
        space::PRIVATE => body.note(Effect::CastsPrivateToFlat, site),
        _ => {}
    }
}
