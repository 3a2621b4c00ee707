//! Sentences kept as a template and its operands until someone shows them.

use std::fmt::{self, Write};
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smol_str::format_smolstr;

use crate::{Doubts, Estimate, Item, Span, Str};

/// Builds a [`Text`]. Each `{}` takes an operand, and backticks in the template mark code.
/// Operands are never read as markup, so users' names stay text.
#[macro_export]
macro_rules! text {
    ($template:expr $(, $operand:expr)* $(,)?) => {
        $crate::Text::new($template, [$($crate::Operand::from($operand)),*])
    };
}

/// A sentence as data. In JSON it is a plain string; in a binary format it is its [`Segment`]s.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(type = "string"))]
pub struct Text {
    template: &'static str,
    /// Shared, because one cause is quoted by many reasons.
    operands: Option<Arc<[Operand]>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Operand {
    Number(u64),
    Hex(u64),
    Estimate(Estimate),
    /// Their phrases, as a list.
    Doubts(Doubts),
    Words(Str),
    Code(Str),
    /// "line 12", which leads to the source.
    Line(Span),
    /// Leads to the source.
    At(Box<Operand>, Span),
    /// Leads to another item of the report.
    Link(Box<(Operand, Item)>),
    Text(Text),
    /// Operands with a separator between them, and another before the last.
    Joined(Box<[Operand]>, &'static [&'static str; 2]),
}

/// A run of text that is shown one way.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Segment {
    pub text: Str,
    pub code: bool,
    pub link: Option<Item>,
    pub span: Option<Span>,
}

#[derive(Clone, Copy, Default)]
struct Style<'a> {
    code: bool,
    link: Option<&'a Item>,
    span: Option<&'a Span>,
}

impl Text {
    pub fn new<const N: usize>(template: &'static str, operands: [Operand; N]) -> Self {
        debug_assert_eq!(template.matches("{}").count(), operands.len(), "{template}");
        Self { template, operands: (N > 0).then(|| Arc::new(operands) as _) }
    }

    pub fn operands(&self) -> &[Operand] {
        self.operands.as_deref().unwrap_or_default()
    }

    pub fn is_empty(&self) -> bool {
        self.template.is_empty()
    }

    /// This text, a space, and `next`. Either may be empty.
    pub fn then(self, next: Text) -> Text {
        match (self.is_empty(), next.is_empty()) {
            (true, _) => next,
            (_, true) => self,
            _ => text!("{} {}", self, next),
        }
    }

    pub fn segments(&self) -> Vec<Segment> {
        let mut segments: Vec<Segment> = Vec::new();
        self.walk(Style::default(), &mut |text, Style { code, link, span }| match segments
            .last_mut()
        {
            Some(last)
                if (last.code, last.link.as_ref(), last.span.as_ref()) == (code, link, span) =>
            {
                last.text = format_smolstr!("{}{text}", last.text);
            }
            _ => segments.push(Segment {
                text: text.into(),
                code,
                link: link.cloned(),
                span: span.copied(),
            }),
        });
        segments
    }

    /// Visits every span that the sentence leads to.
    pub fn each_span(&mut self, visit: &mut dyn FnMut(&mut Span)) {
        self.operands
            .iter_mut()
            .flat_map(Arc::make_mut)
            .for_each(|operand| operand.each_span(visit));
    }

    /// Appends the sentence, with code between backticks.
    pub fn write_to(&self, out: &mut String) {
        let mut in_code = false;
        self.walk(Style::default(), &mut |text, style| {
            if std::mem::replace(&mut in_code, style.code) != style.code {
                out.push('`');
            }
            match text {
                " " => out.push(' '),
                _ => out.push_str(text),
            }
        });
        if in_code {
            out.push('`');
        }
    }

    fn walk(&self, mut style: Style<'_>, sink: &mut impl FnMut(&str, Style<'_>)) {
        let mut operands = self.operands().iter();
        let mut rest = self.template;
        while let Some(at) = next_mark(rest.as_bytes()) {
            let (before, mark) = rest.split_at(at);
            emit(before, style, sink);
            rest = &mark[1..];
            if mark.starts_with('`') {
                style.code = !style.code;
            } else if let Some(after) = rest.strip_prefix('}') {
                operands.next().into_iter().for_each(|operand| operand.walk(style, sink));
                rest = after;
            } else {
                sink("{", style);
            }
        }
        emit(rest, style, sink);
    }
}

/// Many marks open a template or follow a space, where a search would cost more than it saves.
#[inline(always)]
fn next_mark(template: &[u8]) -> Option<usize> {
    match template {
        [] | [b'.'] => None,
        [b'`' | b'{', ..] => Some(0),
        [_, b'`' | b'{', ..] => Some(1),
        _ => memchr::memchr2(b'`', b'{', template),
    }
}

#[inline(always)]
fn emit(text: &str, style: Style<'_>, sink: &mut impl FnMut(&str, Style<'_>)) {
    if !text.is_empty() {
        sink(text, style);
    }
}

const LIST: &[&str; 2] = &[", ", " and "];

/// What stands before item `index` of `count`.
fn separator(
    [between, before_last]: &[&'static str; 2],
    index: usize,
    count: usize,
) -> &'static str {
    match index {
        0 => "",
        _ if index + 1 == count => before_last,
        _ => between,
    }
}

impl Operand {
    pub fn code(text: impl Into<Str>) -> Self {
        Self::Code(text.into())
    }

    /// "a, b and c".
    pub fn list<T: Into<Operand>>(items: impl IntoIterator<Item = T>) -> Self {
        Self::joined(items, LIST)
    }

    pub fn joined<T: Into<Operand>>(
        items: impl IntoIterator<Item = T>,
        by: &'static [&'static str; 2],
    ) -> Self {
        Self::Joined(items.into_iter().map(Into::into).collect(), by)
    }

    /// "1 byte", "≥ 2 bytes".
    pub fn count(number: impl Into<Estimate>, noun: &'static str) -> Self {
        let number = number.into();
        text!(if number.best() == 1 { "{} {}" } else { "{} {}s" }, number, noun).into()
    }

    pub fn at(self, span: impl Into<Option<Span>>) -> Self {
        match span.into() {
            Some(span) => Self::At(Box::new(self), span),
            None => self,
        }
    }

    pub fn link(self, item: Item) -> Self {
        Self::Link(Box::new((self, item)))
    }

    fn each_span(&mut self, visit: &mut dyn FnMut(&mut Span)) {
        match self {
            Self::Line(span) => visit(span),
            Self::At(inner, span) => {
                visit(span);
                inner.each_span(visit);
            }
            Self::Link(link) => link.0.each_span(visit),
            Self::Text(text) => text.each_span(visit),
            Self::Joined(items, ..) => items.iter_mut().for_each(|item| item.each_span(visit)),
            Self::Number(_) | Self::Hex(_) | Self::Estimate(_) | Self::Doubts(_) => {}
            Self::Words(_) | Self::Code(_) => {}
        }
    }

    fn walk(&self, style: Style<'_>, sink: &mut impl FnMut(&str, Style<'_>)) {
        match self {
            Self::Number(number) => sink(itoa::Buffer::new().format(*number), style),
            Self::Hex(number) => sink(&format_smolstr!("{number:#x}"), style),
            Self::Estimate(estimate) => {
                emit(estimate.certainty().sign(), style, sink);
                Self::Number(estimate.best()).walk(style, sink);
            }
            Self::Words(words) => emit(words, style, sink),
            Self::Code(code) => emit(code, Style { code: true, ..style }, sink),
            Self::Line(span) => {
                let style = Style { span: Some(span), ..style };
                sink("line ", style);
                Self::Number(span.line.into()).walk(style, sink);
            }
            Self::At(inner, span) => inner.walk(Style { span: Some(span), ..style }, sink),
            Self::Link(link) => link.0.walk(Style { link: Some(&link.1), ..style }, sink),
            Self::Text(text) => text.walk(style, sink),
            Self::Doubts(doubts) => {
                let count = doubts.bits().count_ones() as usize;
                for (index, phrase) in doubts.phrases().enumerate() {
                    emit(separator(LIST, index, count), style, sink);
                    sink(phrase, style);
                }
            }
            Self::Joined(items, by) => {
                for (index, item) in items.iter().enumerate() {
                    emit(separator(by, index, items.len()), style, sink);
                    item.walk(style, sink);
                }
            }
        }
    }
}

macro_rules! operands_from {
    ($($type:ty: $convert:expr),* $(,)?) => {
        $(impl From<$type> for Operand {
            fn from(value: $type) -> Self {
                $convert(value)
            }
        })*
    };
}

operands_from! {
    u64: Operand::Number,
    u32: |number: u32| Operand::Number(number.into()),
    usize: |number: usize| Operand::Number(number as u64),
    Estimate: Operand::Estimate,
    &'static str: |words| Operand::Words(Str::new_static(words)),
    Str: Operand::Words,
    String: |words: String| Operand::Words(words.into()),
    Span: Operand::Line,
    Text: Operand::Text,
    Segment: |segment: Segment| {
        let inner = if segment.code { Operand::Code(segment.text) } else { segment.text.into() };
        segment.link.into_iter().fold(inner.at(segment.span), Operand::link)
    },
}

impl fmt::Display for Text {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut sentence = String::with_capacity(256);
        self.write_to(&mut sentence);
        Write::write_str(out, &sentence)
    }
}

impl Serialize for Text {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            let mut sentence = String::with_capacity(256);
            self.write_to(&mut sentence);
            serializer.serialize_str(&sentence)
        } else {
            self.segments().serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let parts: Vec<Operand> = if deserializer.is_human_readable() {
            vec![Str::deserialize(deserializer)?.into()]
        } else {
            Vec::<Segment>::deserialize(deserializer)?.into_iter().map(Into::into).collect()
        };
        Ok(if parts.is_empty() {
            Text::default()
        } else {
            text!("{}", Operand::joined(parts, &[""; 2]))
        })
    }
}
