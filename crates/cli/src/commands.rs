//! One function for each subcommand.

use std::io::stdout;

use serde::{Serialize, Serializer};
use wavestart::abi::budget::Budget;
use wavestart::abi::diagnostic::nearest;
use wavestart::abi::report::{InputKind, Kernel, SCHEMA, Summary};
use wavestart::abi::{Diagnostic, Rule, Severity};
use wavestart::link::{CHAT_LENGTH, Side, State};
use wavestart::{File, compare, export, terminal};

use crate::args::{self, Detail, ExplainFormat, Format};
use crate::input::{self, Input};
use crate::output;

/// Whether the input passed, or what is wrong with the call.
pub type Outcome = Result<bool, String>;

pub fn explain(args: args::Explain) -> Outcome {
    let mut input = Input::open(&args.file, &args.target)?;
    let rows = input.select(args.kernel.as_deref())?;
    let kernels = input.kernels(&rows);
    match args.format {
        ExplainFormat::Json => report(input.summary.input, kernels, &input.summary.diagnostics)?,
        ExplainFormat::Text => explain_text(&input, kernels, args.detail)?,
        ExplainFormat::Asm => output::text(&export::skeleton(&kernels.collect::<Vec<_>>())?)?,
        ExplainFormat::C => output::text(&export::c_header(&kernels.collect::<Vec<_>>()))?,
    }
    if args.format != ExplainFormat::Json {
        input.show_aside();
    }
    Ok(!input.has_errors())
}

fn explain_text(
    input: &Input,
    kernels: impl Iterator<Item = Kernel>,
    detail: Detail,
) -> Result<(), String> {
    let look = output::look(&stdout(), detail);
    let show =
        if input.summary.input == InputKind::Words { terminal::words } else { terminal::kernel };
    let between = format!("\n{}\n\n", "─".repeat(look.width));
    output::write(|out| {
        kernels.enumerate().try_for_each(|(index, kernel)| {
            write!(out, "{}{}", if index > 0 { &between } else { "" }, show(&kernel, look))
        })
    })
}

/// Writes a [`Report`](wavestart::abi::report::Report), holding one kernel at a time.
fn report(
    input: InputKind,
    kernels: impl Iterator<Item = Kernel> + Clone,
    diagnostics: &[Diagnostic],
) -> Result<(), String> {
    #[derive(Serialize)]
    #[serde(bound = "I: Iterator<Item = Kernel> + Clone")]
    struct Streamed<'a, I> {
        schema: u32,
        input: InputKind,
        #[serde(serialize_with = "each")]
        kernels: I,
        diagnostics: &'a [Diagnostic],
    }
    fn each<S: Serializer>(
        kernels: &(impl Iterator<Item = Kernel> + Clone),
        to: S,
    ) -> Result<S::Ok, S::Error> {
        to.collect_seq(kernels.clone())
    }
    output::json(&Streamed { schema: SCHEMA, input, kernels, diagnostics })
}

/// JSON other than a report, under the same version.
fn versioned(value: &impl Serialize) -> Result<(), String> {
    #[derive(Serialize)]
    struct Versioned<T> {
        schema: u32,
        #[serde(flatten)]
        value: T,
    }
    output::json(&Versioned { schema: SCHEMA, value })
}

pub fn list(args: args::List) -> Outcome {
    let mut input = Input::open(&args.file, &args.target)?;
    if args.format == Format::Json {
        versioned(&input.summary)?;
    } else {
        output::text(&terminal::list(
            &input.summary.rows,
            output::look(&stdout(), Detail::default()),
        ))?;
        drop_kernel_notes(&mut input.summary);
        input.show_aside();
    }
    Ok(!input.has_errors())
}

/// Notes on single kernels would bury a table or a comparison of many.
fn drop_kernel_notes(summary: &mut Summary) {
    summary.diagnostics.retain(|found| found.severity != Severity::Note || found.kernel.is_none());
}

pub fn check(args: args::Check) -> Outcome {
    let args::Check { max_scratch, max_vgprs, min_occupancy, .. } = args;
    let budget = Budget { max_scratch, max_vgprs, min_occupancy };
    let look = output::look(&stdout(), Detail::default());
    let (mut kind, mut kernels, mut all) = (InputKind::Other, Vec::new(), Vec::new());
    let (mut rows, mut unread) = (0, 0);
    for path in &args.files {
        let Ok(mut input) =
            Input::open(path, &args.target).inspect_err(|error| output::complain("error", error))
        else {
            unread += 1;
            continue;
        };
        let mut found = std::mem::take(&mut input.summary.diagnostics);
        found.extend(input.summary.rows.iter().flat_map(|row| budget.judge(row)));
        input.analysis.locate(&mut found);
        for diagnostic in &mut found {
            diagnostic.file.get_or_insert_with(|| input.workspace.files[0].name.as_str().into());
        }
        match args.format {
            Format::Text => output::text(&input.show(&found, look))?,
            Format::Json => {
                let every = input.select(None)?;
                kernels.extend(input.kernels(&every));
            }
        }
        kind = input.summary.input;
        rows += input.summary.rows.len();
        all.extend(found);
    }
    let count = |severity| all.iter().filter(|found| found.severity == severity).count();
    let (errors, warnings) = (count(Severity::Error), count(Severity::Warning));
    match args.format {
        Format::Json => report(kind, kernels.into_iter(), &all)?,
        Format::Text => {
            let (rows, files) =
                (counted(rows, "kernel"), counted(args.files.len() - unread, "file"));
            let (errors, warnings) = (counted(errors, "error"), counted(warnings, "warning"));
            output::text(&format!("Checked {rows} in {files}: {errors}, {warnings}.\n"))?;
        }
    }
    if unread > 0 {
        return Err(format!("{} could not be read", counted(unread, "file")));
    }
    Ok(errors == 0 && !(args.deny_warnings && warnings > 0))
}

fn counted(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn diff(args: args::Diff) -> Outcome {
    let old = input::read(&args.old_file)?;
    let new = match &args.new_file {
        Some(path) if *path != args.old_file => input::read(path)?,
        _ => old.clone(),
    };
    let side = |file: File, own: &[String]| -> Result<_, String> {
        let mut options = input::options(&args.target);
        for option in own {
            let (key, value) = option.split_once('=').unwrap_or((option, ""));
            options.set(key, value)?;
        }
        let mut input = Input::new(file, options, &args.target.include_folders)?;
        let rows = input.select(args.kernel.as_deref())?;
        drop_kernel_notes(&mut input.summary);
        input.show_aside();
        Ok((input.kernels(&rows).collect::<Vec<_>>(), input.has_errors()))
    };
    let ((old, old_failed), (new, new_failed)) = (side(old, &args.old)?, side(new, &args.new)?);
    let diff = compare::files(&old, &new);
    match args.format {
        Format::Json => versioned(&diff)?,
        Format::Text => {
            let look = output::look(&stdout(), Detail { brief: args.brief, all: false });
            output::text(&terminal::diff(&diff, look))?;
        }
    }
    Ok(!old_failed && !new_failed && diff.regressions() == 0)
}

pub fn decode(args: args::Decode) -> Outcome {
    let words = File { name: "words".into(), bytes: args.words.join("\n").into() };
    let mut input = Input::new(words, input::options(&args.target), &[])?;
    if input.summary.input != InputKind::Words {
        return Err("give words as NAME=HEX, such as COMPUTE_PGM_RSRC2=0x139d".into());
    }
    let rows = input.select(None)?;
    if args.format == Format::Json {
        report(InputKind::Words, input.kernels(&rows), &input.summary.diagnostics)?;
    } else {
        explain_text(&input, input.kernels(&rows), args.detail)?;
        input.show_aside();
    }
    Ok(!input.has_errors())
}

pub fn rule(args: args::Rule) -> Outcome {
    let look = output::look(&stdout(), Detail::default());
    let Some(id) = args.id else { return output::text(&terminal::rules(look)).map(|()| true) };
    let id = id.trim_matches(['[', ']']);
    let rule = Rule::find(id).ok_or_else(|| match nearest(id, Rule::all().map(Rule::id)) {
        Some(near) => format!("no rule is called `{id}`; did you mean `{near}`?"),
        None => format!("no rule is called `{id}`; `wavestart rule` lists them"),
    })?;
    output::text(&terminal::rule(rule, look)).map(|()| true)
}

pub fn link(args: args::Link) -> Outcome {
    let mut input = Input::open(&args.file, &args.target)?;
    let rows = input.select(args.kernel.as_deref())?;
    drop_kernel_notes(&mut input.summary);
    input.show_aside();
    let kernel = if let [only] = rows[..] { input.analysis.kernel(only) } else { None };
    let address = Side::sharing(input.workspace, kernel.as_ref())
        .and_then(|main| {
            State { main, selection: args.select, ..State::default() }.address(&args.base)
        })
        .map_err(|error| error.to_string())?;
    if address.len() > CHAT_LENGTH {
        let length = address.len();
        output::complain(
            "warning",
            &format!(
                "the link has {length} characters, and some chat tools cut it at {CHAT_LENGTH}"
            ),
        );
    }
    output::text(&(address + "\n")).map(|()| true)
}
