//! Turns the YAML of a metadata block into a tree that remembers where each value is written.

use saphyr_parser::{Event, Marker, Parser};
use wavestart_abi::declared::{Content, MAX_DEPTH, MAX_NODES, Node, Place, too_much_metadata};
use wavestart_abi::diagnostic::SYNTAX;
use wavestart_abi::{Diagnostic, Span, Str, reason};

use crate::syntax::Line;

/// The lines of a block, joined, and where each came from.
#[derive(Default)]
pub struct Document {
    text: String,
    lines: Vec<Place>,
}

/// Parses YAML that is not in a source file, as code object v2 keeps its metadata.
pub fn parse_yaml(text: &str) -> Result<Node, Box<Diagnostic>> {
    parse(text, &mut 0, |_, _| None)
}

impl Document {
    pub fn push(&mut self, line: &Line<'_>) {
        // The assembler lets a tab indent, which YAML forbids.
        match line.text.contains('\t') {
            true => self.text += &line.text.replace('\t', " "),
            false => self.text += &line.text,
        }
        self.text.push('\n');
        self.lines
            .push(Place { span: line.span, editable: !line.rewritten && line.text.is_ascii() });
    }

    /// `nodes` counts the values of all of a file's blocks.
    pub fn parse(&self, nodes: &mut usize) -> Result<Node, Box<Diagnostic>> {
        parse(&self.text, nodes, |start, end| {
            let line = *self.lines.get(start.line().checked_sub(1)?).or(self.lines.last())?;
            let [first, last] =
                [start, end].map(|mark| line.span.start.saturating_add(mark.col() as u32));
            let within = line.editable
                && end.line() == start.line()
                && first < last
                && last <= line.span.end;
            Some(Place {
                span: if within {
                    Span { start: first, end: last, ..line.span }
                } else {
                    line.span
                },
                editable: within,
            })
        })
    }
}

fn parse(
    text: &str,
    nodes: &mut usize,
    locate: impl Fn(Marker, Marker) -> Option<Place>,
) -> Result<Node, Box<Diagnostic>> {
    let fault = |why, at: Marker| {
        Box::new(Diagnostic::error(why).at(locate(at, at).map(|place| place.span)))
    };
    // The lists and maps that are open, each with the key that waits for its value.
    let mut open: Vec<(Node, Option<Str>)> = Vec::new();
    for event in Parser::new_from_str(text) {
        *nodes += 1;
        let (event, span) = event.map_err(|error| {
            let why = match error.info() {
                // The parser looks ahead, and so can meet its own limit on depth before ours.
                "recursion limit exceeded" => too_much_metadata(),
                info => reason!(SYNTAX, "The metadata is not valid YAML: {}.", Str::from(info)),
            };
            fault(why, *error.marker())
        })?;
        if open.len() > MAX_DEPTH || *nodes > MAX_NODES {
            return Err(fault(too_much_metadata(), span.start));
        }
        let event = match (event, open.last_mut()) {
            (
                Event::Scalar(text, ..),
                Some((Node { content: Content::Map(_), .. }, key @ None)),
            ) => {
                *key = Some(text.as_ref().into());
                continue;
            }
            (event, _) => event,
        };
        let node = |content| Node { content, place: locate(span.start, span.end) };
        let finished = match event {
            Event::Scalar(text, ..) => Some(node(Content::Text(text.as_ref().into()))),
            Event::Alias(_) => Some(node(Content::Text(Str::default()))),
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                let is_map = matches!(event, Event::MappingStart(..));
                open.push((
                    node(if is_map { Content::Map(Vec::new()) } else { Content::List(Vec::new()) }),
                    None,
                ));
                None
            }
            Event::SequenceEnd | Event::MappingEnd => open.pop().map(|(node, _)| node),
            _ => None,
        };
        let Some(finished) = finished else { continue };
        let Some((parent, key)) = open.last_mut() else { return Ok(finished) };
        match (&mut parent.content, key.take()) {
            (Content::Map(pairs), Some(key)) => pairs.push((key, finished)),
            (Content::List(items), _) => items.push(finished),
            _ => *key = Some(finished.text()),
        }
    }
    Ok(Node { content: Content::Map(Vec::new()), place: None })
}
