//! The web of reasons: which items and which source each item's reason names.

use std::collections::{HashMap, HashSet};

use wavestart::abi::item::ItemKind;
use wavestart::abi::report::Kernel;
use wavestart::abi::{Item, Span};

#[derive(Default)]
pub struct Trace(HashMap<Item, Causes>);

#[derive(Default)]
struct Causes {
    items: Vec<Item>,
    spans: Vec<Span>,
}

impl Trace {
    pub fn new(kernel: &Kernel) -> Self {
        let mut all: HashMap<Item, Causes> = HashMap::new();
        for entry in kernel.entries() {
            let causes = all.entry(entry.item).or_default();
            for segment in entry.why.segments() {
                causes.items.extend(segment.link);
                causes.spans.extend(segment.span);
            }
        }
        let arguments =
            kernel.args.iter().map(|it| (ItemKind::Argument.numbered(it.offset), it.span));
        let variables = kernel.lds.iter().map(|it| (ItemKind::Lds.item(it.name.clone()), it.span));
        let objects = kernel.stack.frames.iter().flat_map(|frame| {
            frame.objects.iter().map(|it| (ItemKind::Frame.item(frame.function.clone()), it.span))
        });
        for (item, span) in arguments.chain(variables).chain(objects) {
            all.entry(item).or_default().spans.extend(span);
        }
        Self(all)
    }

    /// What an item's reason names, and the items whose reasons name it.
    pub fn related(&self, item: &Item) -> HashSet<Item> {
        let effects = self.0.iter().filter(|(_, causes)| causes.items.contains(item));
        let causes = self.0.get(item).into_iter().flat_map(|causes| &causes.items);
        effects.map(|(effect, _)| effect).chain(causes).cloned().collect()
    }

    /// The item, then all that it follows from, the nearest first.
    pub fn ancestry<'a>(&'a self, item: &'a Item) -> Vec<&'a Item> {
        let mut found = vec![item];
        let mut seen = HashSet::from([item]);
        let mut next = 0;
        while let Some(item) = found.get(next) {
            let causes = self.0.get(*item).into_iter().flat_map(|causes| &causes.items);
            found.extend(causes.filter(|cause| seen.insert(cause)));
            next += 1;
        }
        found
    }

    /// The source behind an item: its own, or else that of whatever it follows from.
    pub fn sources(&self, item: &Item) -> Vec<Span> {
        let own = |item: &Item| self.0.get(item).map_or(&[][..], |causes| &causes.spans);
        match own(item) {
            [] => self.ancestry(item).into_iter().flat_map(own).copied().collect(),
            spans => spans.to_vec(),
        }
    }

    /// The reverse of [`Self::sources`].
    pub fn caused_by(&self, file: usize, line: u32) -> HashSet<Item> {
        let on_line = |span: &Span| span.file as usize == file && span.line == line;
        let direct = self.0.iter().filter(|(_, causes)| causes.spans.iter().any(on_line));
        let mut found: HashSet<Item> = direct.map(|(item, _)| item.clone()).collect();
        loop {
            let follows = |causes: &Causes| {
                causes.spans.is_empty() && causes.items.iter().any(|cause| found.contains(cause))
            };
            let more =
                self.0.iter().filter(|(item, causes)| follows(causes) && !found.contains(item));
            let more: Vec<Item> = more.map(|(item, _)| item.clone()).collect();
            if more.is_empty() {
                return found;
            }
            found.extend(more);
        }
    }
}
