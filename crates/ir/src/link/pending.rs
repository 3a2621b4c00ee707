//! Keeps each function that has been read until the names in it can be looked up.

use wavestart_abi::Str;
use wavestart_abi::program::{Function, Site};

use crate::facts::{CallKind, Facts};
use crate::function::{Draft, DraftParameter};
use crate::lexer::{Token, unescaped};

/// The functions so far, and what they name that may be defined further on. Each list holds the
/// index of the function that an item is in.
#[derive(Default)]
pub struct Functions<'a> {
    pub all: Vec<Function>,
    pub groups: Vec<(usize, Token<'a>)>,
    pub signatures: Vec<(usize, Signature<'a>)>,
    pub calls: Vec<(usize, CallKind<'a>, Site)>,
    pub globals: Vec<(usize, usize, Site)>,
}

/// What only an entry point needs of its header.
pub struct Signature<'a> {
    pub parameters: Box<[DraftParameter<'a>]>,
    pub attachments: Box<[(&'a str, Token<'a>)]>,
}

impl<'a> Functions<'a> {
    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn add(&mut self, draft: Draft<'a>) {
        let (index, name) = (self.all.len(), unescaped(draft.name.text));
        let name = name.strip_prefix('\u{1}').map_or(name.clone(), Str::from);
        let mut function = Function {
            span: draft.span,
            attributes_end: draft.attributes_end,
            replaceable: draft.replaceable,
            broken: draft.broken,
            ..Function::new(name, draft.name.span, draft.convention)
        };
        if !draft.attributes.is_empty() {
            function.attributes.add(draft.attributes.into());
        }
        self.groups.extend(draft.groups.into_iter().map(|group| (index, group)));
        if function.stage().is_some() {
            let (parameters, attachments) = (draft.parameters.into(), draft.attachments.into());
            self.signatures.push((index, Signature { parameters, attachments }));
        }
        if let Some(Facts { mut body, calls, globals }) = draft.facts {
            body.calls.reserve_exact(calls.len());
            function.body = Some(body);
            self.calls.extend(calls.into_iter().map(|(kind, site)| (index, kind, site)));
            self.globals.extend(globals.into_iter().map(|(symbol, site)| (index, symbol, site)));
        }
        self.all.push(function);
    }
}
