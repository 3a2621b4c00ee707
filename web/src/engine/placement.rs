//! Decides what each dropped file is for: a source, an include, usage, or a side to compare with.

use wavestart::abi::report::{InputKind, Summary};
use wavestart::file_name;

use super::analyses::Analyses;
use super::files;
use crate::document::{Document, Side, Source, Which};
use crate::protocol::{Opened, Place};

struct Dropped {
    source: Source,
    /// Empty for a binary.
    text: String,
    /// The paths that its `.include` lines name.
    included: Vec<String>,
}

impl Dropped {
    fn new(source: Source) -> Result<Self, String> {
        let Some(text) = files::editable_text(&source)? else {
            return Ok(Self { source, text: String::new(), included: vec![] });
        };
        let paths = text.split(".include").skip(1).filter_map(|rest| rest.split('"').nth(1));
        let included = paths.map(Into::into).collect();
        Ok(Self { source: Source::text(source.name, &text), text, included })
    }

    fn includes(&self, other: &Dropped) -> bool {
        self.included.iter().any(|path| file_name(path) == other.source.name)
    }

    /// Whether it is what a compiler made of this IR.
    fn is_usage_for(&self, summary: &Summary) -> bool {
        let measures = |name| self.text.contains(&format!("{name}.num_vgpr"));
        summary.input == InputKind::Ir && summary.rows.iter().take(8).any(|row| measures(&row.name))
    }

    /// How surely it is a main file: IR, then a binary or assembly, then what looks like a header.
    fn rank(&self) -> u8 {
        let has_line =
            |start: &str| self.text.lines().any(|line| line.trim_start().starts_with(start));
        let is_header = [".inc", ".h"].iter().any(|end| self.source.name.ends_with(end));
        if has_line("define ") { 0 } else { 1 + u8::from(is_header) }
    }
}

pub fn open(
    analyses: &mut Analyses,
    mut document: Document,
    files: Vec<Source>,
    place: Place,
) -> Result<Opened, String> {
    let mut files = files.into_iter().map(Dropped::new).collect::<Result<Vec<_>, _>>()?;
    let beside = match place {
        Place::Beside(which) => Some(which),
        Place::Opposite => None,
        Place::Anywhere => belong_to_source(analyses, &document, &files).then_some(Which::Main),
    };
    let which = beside.unwrap_or(if place == Place::Opposite { Which::Other } else { Which::Main });
    if beside.is_none() {
        let main = take_main(&mut files).ok_or("There is no file to open.")?;
        if place == Place::Anywhere {
            // Two things that can each stand alone are for comparing.
            let stands_alone = |file: &Dropped| file.rank() == main.rank() && !main.includes(file);
            document = Document::of(vec![main.source.clone()]);
            if let [only] = &files[..]
                && stands_alone(only)
            {
                document.other =
                    files.pop().map(|file| Side { files: vec![file.source], ..Side::default() });
            }
        } else {
            let kernel =
                analyses.read(&document, Which::Main)?.kernel.map(|kernel| kernel.name.into());
            document.other = Some(Side {
                files: vec![main.source],
                kernel,
                row: document.main.row,
                ..Side::default()
            });
        }
    }
    for file in files {
        let is_ir = analyses.of(&document, which)?.summary.input == InputKind::Ir;
        add(document.side_mut(which), file.source, is_ir);
    }
    Ok(Opened { document, is_new: place == Place::Anywhere && beside.is_none() })
}

fn belong_to_source(analyses: &mut Analyses, document: &Document, files: &[Dropped]) -> bool {
    // Reading a binary again, after its reading was cancelled, would hold up the new file.
    let is_text = document.main.files.first().is_some_and(|main| main.as_text().is_some());
    let Some(Ok(current)) = is_text.then(|| analyses.of(document, Which::Main)) else {
        return false;
    };
    let had = document.main.files.iter().skip(1).map(|file| &file.name);
    let wanted: Vec<_> = current.analysis.missing_includes().iter().chain(had).collect();
    let is_wanted = |file: &Dropped| wanted.iter().any(|path| file_name(path) == file.source.name);
    let has_ir = files.iter().any(|file| file.rank() == 0);
    !has_ir && files.iter().any(|file| is_wanted(file) || file.is_usage_for(&current.summary))
}

fn take_main(files: &mut Vec<Dropped>) -> Option<Dropped> {
    let is_included = |file: &Dropped| files.iter().any(|other| other.includes(file));
    let main = (0..files.len()).min_by_key(|at| (files[*at].rank(), is_included(&files[*at])))?;
    Some(files.remove(main))
}

/// IR has no includes, so a file beside it is its usage. A newer copy of a file replaces the older.
fn add(side: &mut Side, file: Source, is_ir: bool) {
    let main = side.files.first().map(|main| main.id);
    side.files.retain(|old| Some(old.id) == main || !(is_ir || old.name == file.name));
    if is_ir {
        side.options.usage_from = Some(file.name.clone());
    }
    side.files.push(file);
}
