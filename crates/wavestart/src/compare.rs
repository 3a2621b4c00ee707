//! What differs between two entry points, or between two files.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use wavestart_abi::item::ItemKind;
use wavestart_abi::report::{Entry, Figure, Kernel, ResourceKind, TargetReport};
use wavestart_abi::{Certainty, Item, Operand, Rule, Str, Text, text};

/// Two entry points side by side. Each side's spans and items belong to its own kernel.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Comparison {
    /// How occupancy or its limiter moved, if either did.
    pub headline: Option<Text>,
    pub target: Vec<TargetDifference>,
    /// In the order of a report.
    pub differences: Vec<Difference>,
    /// The ways in which the new kernel is worse.
    pub regressions: Vec<Text>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TargetDifference {
    pub label: Str,
    pub old: Str,
    pub new: Str,
}

/// One thing that changed, or that only one side has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Difference {
    pub kind: ItemKind,
    pub label: Str,
    pub old: Option<Value>,
    pub new: Option<Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Value {
    pub item: Item,
    /// Without the certainty's sign. Empty where the label says it all.
    pub text: Str,
    pub certainty: Certainty,
    pub rule: Rule,
    pub why: Text,
}

/// Two files, entry point by entry point.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Diff {
    pub changed: Vec<Pair>,
    pub added: Vec<KernelId>,
    pub removed: Vec<KernelId>,
    /// How many entry points are the same in both.
    pub unchanged: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Pair {
    pub old: KernelId,
    pub new: KernelId,
    pub comparison: Comparison,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct KernelId {
    pub name: Str,
    /// The target id.
    pub target: Str,
}

impl Comparison {
    pub fn is_empty(&self) -> bool {
        self.headline.is_none()
            && self.target.is_empty()
            && self.differences.is_empty()
            && self.regressions.is_empty()
    }
}

impl Diff {
    pub fn regressions(&self) -> usize {
        self.changed.iter().map(|pair| pair.comparison.regressions.len()).sum()
    }
}

pub fn kernels(old: &Kernel, new: &Kernel) -> Comparison {
    Comparison {
        headline: headline(old, new),
        target: target_differences(&old.target, &new.target),
        differences: differences(old, new),
        regressions: regressions(old, new),
    }
}

/// Pairs entry points by symbol and target, then by symbol alone. Two lone ones always pair.
pub fn files(old: &[Kernel], new: &[Kernel]) -> Diff {
    let mut partners = vec![None; new.len()];
    if let ([_], [_]) = (old, new) {
        partners[0] = Some(0);
    }
    pair_up(old, new, &mut partners, |kernel| (&kernel.name, &kernel.target.id));
    pair_up(old, new, &mut partners, |kernel| (&kernel.name, &kernel.target.processor));
    pair_up(old, new, &mut partners, |kernel| &kernel.name);

    let id =
        |kernel: &Kernel| KernelId { name: kernel.name.clone(), target: kernel.target.id.clone() };
    let mut diff = Diff {
        removed: unpaired(old, &partners).map(|at| id(&old[at])).collect(),
        ..Diff::default()
    };
    for (new, partner) in new.iter().zip(partners) {
        match partner.map(|at| (&old[at], kernels(&old[at], new))) {
            None => diff.added.push(id(new)),
            Some((_, comparison)) if comparison.is_empty() => diff.unchanged += 1,
            Some((old, comparison)) => {
                diff.changed.push(Pair { old: id(old), new: id(new), comparison })
            }
        }
    }
    diff
}

/// Gives each new item that lacks a partner the first free old item with the same key.
fn pair_up<'a, T, K: Eq + std::hash::Hash>(
    old: &'a [T],
    new: &'a [T],
    partners: &mut [Option<usize>],
    key: impl Fn(&'a T) -> K,
) {
    let mut free: HashMap<K, Vec<usize>> = HashMap::new();
    for at in unpaired(old, partners).rev() {
        free.entry(key(&old[at])).or_default().push(at);
    }
    for (item, partner) in new.iter().zip(partners).filter(|(_, partner)| partner.is_none()) {
        *partner = free.get_mut(&key(item)).and_then(Vec::pop);
    }
}

fn unpaired<T>(
    old: &[T],
    partners: &[Option<usize>],
) -> impl DoubleEndedIterator<Item = usize> + use<T> {
    let mut taken = vec![false; old.len()];
    partners.iter().flatten().for_each(|at| taken[*at] = true);
    (0..old.len()).filter(move |at| !taken[*at])
}

/// Entries pair by label, so an argument that moved is one difference and not two.
fn differences(old: &Kernel, new: &Kernel) -> Vec<Difference> {
    // Each operating system has metadata of its own kind, so every key would differ.
    let has_like_metadata = old.target.triple == new.target.triple;
    let [old, new] = [old, new].map(|kernel| {
        let mut entries = kernel.entries();
        entries.retain(|entry| {
            entry.item.kind != ItemKind::Note
                && (entry.item.kind != ItemKind::Metadata || has_like_metadata)
        });
        entries
    });
    let mut partners = vec![None; new.len()];
    pair_up(&old, &new, &mut partners, |entry| (entry.item.kind, &entry.label));

    let value = |entry: &Entry| Value {
        item: entry.item.clone(),
        text: entry.value.clone(),
        certainty: entry.certainty,
        rule: entry.rule,
        why: entry.why.clone(),
    };
    let gone = unpaired(&old, &partners).map(|at| (Some(&old[at]), None));
    let kept = partners.iter().zip(&new).map(|(at, new)| (at.map(|at| &old[at]), Some(new)));
    let mut differences: Vec<_> = gone
        .chain(kept)
        .filter(|(old, new)| differ(*old, *new))
        .filter_map(|(old, new)| {
            let Entry { item, label, .. } = new.or(old)?;
            let (old, new) = (old.map(value), new.map(value));
            Some(Difference { kind: item.kind, label: label.clone(), old, new })
        })
        .collect();
    tiny_sort::stable::sort_by_key(&mut differences, |difference| section(difference.kind).0);
    differences
}

fn differ(old: Option<&Entry>, new: Option<&Entry>) -> bool {
    match (old, new) {
        (Some(old), Some(new)) => old.value != new.value,
        // A field that one processor lacks and the other leaves clear changes no bit.
        (Some(only), None) | (None, Some(only)) => {
            only.item.kind != ItemKind::Field || only.value != "0"
        }
        (None, None) => false,
    }
}

/// Where differences of this kind come, and the heading over them.
pub fn section(kind: ItemKind) -> (u8, &'static str) {
    match kind {
        ItemKind::Occupancy | ItemKind::Resource => (0, "Resources"),
        ItemKind::Input => (1, "Registers at entry"),
        ItemKind::Prologue => (2, "Prologue"),
        ItemKind::Absent => (3, "Steps not needed"),
        ItemKind::Field => (4, "Fields"),
        ItemKind::Argument => (5, "Arguments"),
        ItemKind::Frame => (6, "Stack"),
        ItemKind::Lds => (7, "LDS"),
        ItemKind::Metadata => (8, "Metadata"),
        ItemKind::Note | ItemKind::Rule => (9, "Notes"),
    }
}

fn target_differences(old: &TargetReport, new: &TargetReport) -> Vec<TargetDifference> {
    let parts = |target: &TargetReport| -> [(&str, Str); 5] {
        let version = target.code_object_version.map(|version| format!("v{version}"));
        [
            ("processor", target.id.clone()),
            ("triple", target.triple.clone()),
            ("code object", version.as_deref().unwrap_or("none").into()),
            ("wave size", target.wave_size.to_string().into()),
            ("attributes", if target.inferred { "inferred" } else { "as written" }.into()),
        ]
    };
    let both = parts(old).into_iter().zip(parts(new));
    both.filter(|(old, new)| old != new)
        .map(|((label, old), (_, new))| TargetDifference { label: label.into(), old, new })
        .collect()
}

fn waves(kernel: &Kernel) -> Option<Figure> {
    let occupancy = kernel.occupancy.as_ref()?;
    Some(Figure { value: occupancy.waves.into(), certainty: occupancy.certainty })
}

fn headline(old: &Kernel, new: &Kernel) -> Option<Text> {
    let (before, after) = (old.occupancy.as_ref()?, new.occupancy.as_ref()?);
    let (from, to) = (waves(old)?.to_string(), waves(new)?.to_string());
    let (was, is) = (before.limiter.label(), after.limiter.label());
    let limiter = if was == is {
        text!("limited by {} in both", is)
    } else {
        text!("limited by {} before and by {} now", was, is)
    };
    if before.waves == after.waves {
        return (was != is)
            .then(|| text!("Occupancy stays at {} waves per SIMD, {}.", to, limiter));
    }
    let verb = if after.waves < before.waves { "falls" } else { "rises" };
    Some(text!("Occupancy {} from {} to {} waves per SIMD, {}.", verb, from, to, limiter))
}

/// More registers or LDS count only where they cost a wave. Bounds are compared as they are shown.
fn regressions(old: &Kernel, new: &Kernel) -> Vec<Text> {
    let scratch = |kernel: &Kernel| kernel.resource(ResourceKind::Scratch);
    let hostcall = |kernel: &Kernel| kernel.args.iter().any(|argument| argument.is_hostcall());
    let shown = |figure: Figure| Operand::from(figure.to_string());
    let mut found = Vec::new();
    if let Some((from, to)) = waves(old).zip(waves(new)).filter(|(from, to)| to.value < from.value)
    {
        found.push(text!("Occupancy fell from {} to {} waves per SIMD.", shown(from), shown(to)));
    }
    if let Some((from, to)) =
        scratch(old).zip(scratch(new)).filter(|(from, to)| to.value > from.value)
    {
        found.push(text!(
            "Scratch grew from {} to {} bytes per work-item.",
            shown(from),
            shown(to)
        ));
    }
    if old.stack.unbounded.is_none() && new.stack.unbounded.is_some() {
        found.push(text!("The stack can now grow past its fixed size."));
    }
    if !hostcall(old) && hostcall(new) {
        found.push(text!("The kernel now asks for the hostcall buffer."));
    }
    found
}
