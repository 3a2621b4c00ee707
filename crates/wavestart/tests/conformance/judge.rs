//! Compares reports with what LLVM says: from the IR alone, and again with LLVM's usage.

use wavestart::abi::report::Kernel;
use wavestart::abi::{Certainty, Severity};
use wavestart::{File, Options, Workspace};

use crate::llvm::{self, Record};

#[derive(Default)]
pub struct Tally {
    pub rejected: usize,
    entries: usize,
    /// Broken promises.
    wrong: Vec<String>,
    /// With usage given, values that keep their promise and yet are not LLVM's.
    other_words: Vec<String>,
    other_prologues: Vec<String>,
}

/// What is found of one entry point.
#[derive(Default)]
struct Verdict {
    wrong: Vec<String>,
    differs: Vec<String>,
    /// Metadata and hidden arguments that only some processors have, and only one side.
    unmatched: Vec<String>,
}

fn number(text: &str) -> Option<i128> {
    let text = [("true", "1"), ("false", "0")]
        .into_iter()
        .find(|(word, _)| *word == text)
        .map_or(text, |(_, digit)| digit);
    text.strip_prefix("0x")
        .map_or(text.parse().ok(), |digits| i128::from_str_radix(digits, 16).ok())
}

impl Verdict {
    fn compare(&mut self, what: &str, certainty: Certainty, ours: &str, theirs: &str) {
        let order = number(ours)
            .zip(number(theirs))
            .map_or(ours.cmp(theirs), |(ours, theirs)| ours.cmp(&theirs));
        let kept = match certainty {
            Certainty::Exact => order.is_eq(),
            Certainty::AtLeast => order.is_le(),
            Certainty::AtMost => order.is_ge(),
            Certainty::Assumed => true,
        };
        let finding = format!("{what}: {} {ours}, LLVM {theirs}", certainty.name());
        match (kept, order.is_eq()) {
            (false, _) => self.wrong.push(finding),
            (true, false) => self.differs.push(finding),
            (true, true) => {}
        }
    }

    fn word(&mut self, kernel: &Kernel, key: &str, theirs: &str) {
        let found = kernel.words.iter().find(|word| {
            word.name == key
                || word.address.map(i128::from) == number(key) && word.address.is_some()
        });
        let Some(word) = found else { return self.wrong.push(format!("no word {key}")) };
        assert_eq!(
            word.fields.iter().map(|field| field.width).sum::<u32>(),
            word.width,
            "the fields of {key} must tile it"
        );
        // No usage reveals R600's register and stack counts.
        for field in word.fields.iter().filter(|field| {
            field.certainty == Certainty::Exact || field.rule.id() != "r600-resources"
        }) {
            assert!(!field.why.is_empty(), "{} has no reason", field.name);
            let theirs = number(theirs).unwrap() >> field.bit & ((1 << field.width) - 1);
            self.compare(
                &field.name,
                field.certainty,
                &field.value.to_string(),
                &theirs.to_string(),
            );
        }
    }

    fn of(kernel: &Kernel, facts: &[(String, String)], alone: bool) -> Self {
        let mut verdict = Self::default();
        let listed = |kind: &str| {
            facts
                .iter()
                .filter(|(key, _)| key == kind)
                .map(|(_, value)| value.clone())
                .collect::<Vec<_>>()
        };
        for (key, theirs) in facts {
            let (kind, key) = key.split_once(' ').unwrap_or((key, ""));
            match (kind, kernel.metadata.iter().find(|entry| entry.key == key)) {
                ("word", _) => verdict.word(kernel, key, theirs),
                ("occupancy", _) => kernel.occupancy.iter().for_each(|ours| {
                    verdict.compare(kind, ours.certainty, &ours.waves.to_string(), theirs)
                }),
                // Usage settles neither spill counts nor what other stages add to the pipeline.
                (_, Some(ours))
                    if ours.certainty == Certainty::AtLeast
                        && (key.ends_with("_spill_count") || kind == "pipeline" && !alone) =>
                {
                    verdict.compare(key, ours.certainty, &ours.value, theirs);
                    verdict.differs.retain(|finding| !finding.starts_with(key));
                }
                ("metadata" | "pipeline", Some(ours)) => {
                    verdict.compare(key, ours.certainty, &ours.value, theirs)
                }
                ("metadata", None) => verdict.unmatched.push(format!("no metadata {key}")),
                ("pipeline", None) if alone => verdict.unmatched.push(format!("no metadata {key}")),
                _ => {}
            }
        }
        if kernel.target.code_object_version.is_some() {
            let ours: Vec<_> = kernel
                .args
                .iter()
                .map(|argument| {
                    format!("{} {} {}", argument.offset, argument.size, argument.value_kind)
                })
                .collect();
            let [(our_bases, ours), (their_bases, theirs)] = [ours, listed("argument")]
                .map(|all| all.into_iter().partition::<Vec<_>, _>(|it| it.ends_with("_base")));
            verdict.compare("arguments", Certainty::Exact, &ours.join(", "), &theirs.join(", "));
            if our_bases != their_bases {
                verdict.unmatched.push(format!("arguments {our_bases:?}, LLVM {their_bases:?}"));
            }
            let stated = |key: &str| {
                key.starts_with("amdhsa.")
                    || facts.iter().any(|(theirs, _)| theirs.strip_prefix("metadata ") == Some(key))
            };
            verdict.unmatched.extend(
                kernel
                    .metadata
                    .iter()
                    .filter(|entry| !stated(&entry.key))
                    .map(|entry| format!("LLVM has no {}", entry.key)),
            );
        }
        let promised = kernel
            .prologue
            .iter()
            .filter(|line| line.certainty == Certainty::Exact)
            .filter_map(|line| llvm::instruction(&line.text));
        let theirs = listed("prologue");
        verdict.wrong.extend(
            promised
                .filter(|line| !theirs.contains(line))
                .map(|line| format!("exact `{line}` is not in {theirs:?}")),
        );
        verdict
    }
}

/// A prologue less the choice of SGPRs, which the register allocator has a say in.
fn shape(lines: impl Iterator<Item = String>) -> String {
    let word = |word: &str| {
        if word.starts_with('s')
            && word[1..].starts_with(|next: char| next == '[' || next.is_ascii_digit())
        {
            "s#".into()
        } else {
            word.to_owned()
        }
    };
    lines
        .map(|line| line.split(' ').map(word).collect::<Vec<_>>().join(" "))
        .collect::<Vec<_>>()
        .join("; ")
}

impl Tally {
    pub fn judge(&mut self, name: &str, source: &str, record: &Record) {
        let mut workspace = Workspace::new("case.ll", source, Options::default());
        let from_ir = workspace.analyze().report();
        if record.usage.contains(".set") {
            workspace.files.push(File::new("usage.s", record.usage.clone()));
            workspace.options.usage_from = Some("usage.s".into());
        }
        let with_usage = workspace.analyze().report();
        let refusals = with_usage.diagnostics.iter().filter(|found| {
            found.severity == Severity::Error && found.kernel.is_none()
                || found.rule.id() == "usage"
        });
        self.wrong.extend(refusals.map(|found| format!("{name}: {}", found.message)));
        // Nothing is promised of what a processor lists if it is only assumed.
        let is_known = !from_ir
            .diagnostics
            .iter()
            .any(|found| found.message.to_string().contains("marked as assumed"));
        for (entry, facts) in &record.entries {
            self.entries += 1;
            let labelled =
                |findings: &[String]| format!("{name}: @{entry}: {}", findings.join("; "));
            let [Some(plain), Some(informed)] = [&from_ir, &with_usage]
                .map(|report| report.kernels.iter().find(|kernel| kernel.name == *entry))
            else {
                self.wrong.push(labelled(&["not reported".into()]));
                continue;
            };
            let [plain_verdict, verdict] = [plain, informed].map(|kernel| {
                let mut verdict = Verdict::of(kernel, facts, record.entries.len() == 1);
                verdict.wrong.extend(verdict.unmatched.drain(..).filter(|_| is_known));
                verdict
            });
            self.wrong.extend(
                [plain_verdict.wrong, verdict.wrong]
                    .iter()
                    .find(|wrong| !wrong.is_empty())
                    .map(|wrong| labelled(wrong)),
            );
            self.other_words
                .extend((!verdict.differs.is_empty()).then(|| labelled(&verdict.differs)));
            let ours =
                shape(informed.prologue.iter().filter_map(|line| llvm::instruction(&line.text)));
            let theirs = shape(
                facts.iter().filter(|(key, _)| key == "prologue").map(|(_, line)| line.clone()),
            );
            self.other_prologues.extend(
                (ours != theirs).then(|| labelled(&[format!("[{ours}], LLVM [{theirs}]")])),
            );
        }
    }

    pub fn merged(mut self, other: Self) -> Self {
        self.wrong.extend(other.wrong);
        self.other_words.extend(other.other_words);
        self.other_prologues.extend(other.other_prologues);
        Self {
            rejected: self.rejected + other.rejected,
            entries: self.entries + other.entries,
            ..self
        }
    }

    /// Nothing may be wrong, and these percentages of entry points must equal LLVM's given its usage.
    pub fn require(&self, words: usize, prologues: usize) {
        let same = |others: &[String]| self.entries - others.len();
        let (same_words, same_prologues) = (same(&self.other_words), same(&self.other_prologues));
        println!(
            "{} wrong of {} entry points; with usage, {same_words} have LLVM's values and {same_prologues} its prologue",
            self.wrong.len(),
            self.entries
        );
        let first = |findings: &[String]| {
            findings.iter().take(30).map(|finding| format!("{finding}\n")).collect::<String>()
        };
        assert!(self.entries > 0 && self.wrong.is_empty(), "\n{}", first(&self.wrong));
        assert!(100 * same_words >= words * self.entries, "\n{}", first(&self.other_words));
        assert!(
            100 * same_prologues >= prologues * self.entries,
            "\n{}",
            first(&self.other_prologues)
        );
    }
}
