//! One function for each subcommand.

use std::collections::HashSet;
use std::io::stdout;

use wavestart::abi::budget::Budget;
use wavestart::abi::diagnostic::nearest;
use wavestart::abi::report::{InputKind, Summary};
use wavestart::abi::{Rule, Severity};
use wavestart::compare::Diff;
use wavestart::link::{CHAT_LENGTH, Side, State};
use wavestart::{File, compare, export, terminal};

use crate::Status;
use crate::args::{self, Detail, ExplainFormat, Format};
use crate::input::{self, Input};
use crate::output::{self, Out, ReportWriter};

/// The error says what is wrong with the call.
pub type Outcome = Result<Status, String>;

pub fn explain(args: args::Explain) -> Outcome {
    let (input, name) = (Input::open(&args.file, &args.target)?, args.kernel.as_deref());
    let export = match args.format {
        ExplainFormat::Text => return as_text(&input, name, args.detail),
        ExplainFormat::Json => return as_json(&input, name),
        ExplainFormat::Asm => export::skeleton,
        ExplainFormat::C => |kernels: &_| Ok(export::c_header(kernels)),
    };
    let (kernels, found) = input.kernels(name)?;
    let status = input.show_problems(found);
    output::text(&export(&kernels)?).map(|()| status)
}

fn as_text(input: &Input, name: Option<&str>, detail: Detail) -> Outcome {
    let look = output::look(&stdout(), detail);
    let show =
        if input.analysis.input() == InputKind::Words { terminal::words } else { terminal::kernel };
    let rule = format!("\n{}\n\n", "─".repeat(look.width));
    let (mut out, mut between) = (Out::new(), "");
    let found = input.analysis.each_named(name, |kernel| {
        out.text(std::mem::replace(&mut between, &rule)).text(&show(&kernel, look));
    })?;
    out.finish().map(|()| input.show_aside(&found))
}

fn as_json(input: &Input, name: Option<&str>) -> Outcome {
    let mut report = ReportWriter::new();
    let found = input.analysis.each_named(name, |kernel| report.kernel(&kernel))?;
    report.finish(input.analysis.input(), &found).map(|()| input.status(&found))
}

pub fn list(args: args::List) -> Outcome {
    let input = Input::open(&args.file, &args.target)?;
    let summary = input.analysis.summary();
    if args.format == Format::Json {
        return output::versioned(&summary).map(|()| input.status(&summary.diagnostics));
    }
    output::text(&terminal::list(&summary.rows, output::look(&stdout(), Detail::default())))?;
    Ok(input.show_problems(summary.diagnostics))
}

pub fn check(args: args::Check) -> Outcome {
    let args::Check { max_scratch, max_vgprs, min_occupancy, .. } = args;
    let budget = Budget { max_scratch, max_vgprs, min_occupancy };
    let look = output::look(&stdout(), Detail::default());
    let mut report = (args.format == Format::Json).then(ReportWriter::new);
    let (mut status, mut kind, mut all) = (Status::Fine, InputKind::Other, Vec::new());
    let (mut kernels, mut files) = (0, 0);
    for path in &args.files {
        let opened = Input::open(path, &args.target);
        let Ok(input) = opened.inspect_err(|error| output::complain("error", error)) else {
            status = Status::WrongCall;
            continue;
        };
        let Summary { rows, diagnostics: mut found, .. } = input.analysis.summary();
        found.extend(rows.iter().flat_map(|row| budget.judge(row)));
        input.analysis.locate(&mut found);
        for diagnostic in &mut found {
            diagnostic.file.get_or_insert_with(|| input.workspace.files[0].name.as_str().into());
        }
        match &mut report {
            Some(report) => _ = input.analysis.each_kernel(|kernel| report.kernel(&kernel)),
            None => input.show(&found, look).try_for_each(|text| output::text(&text))?,
        }
        (status, kind) = (status.max(input.status(&found)), input.analysis.input());
        (kernels, files) = (kernels + rows.len(), files + 1);
        all.extend(found);
    }
    let count = |severity| all.iter().filter(|found| found.severity == severity).count();
    let (errors, warnings) = (count(Severity::Error), count(Severity::Warning));
    match report {
        Some(report) => report.finish(kind, &all)?,
        None => {
            let (kernels, files) =
                (terminal::count(kernels, "kernel"), terminal::count(files, "file"));
            let (errors, warnings) =
                (terminal::count(errors, "error"), terminal::count(warnings, "warning"));
            output::text(&format!("Checked {kernels} in {files}: {errors}, {warnings}.\n"))?;
        }
    }
    Ok(status.or_failed(args.deny_warnings && warnings > 0))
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
        let input = Input::new(file, options, &args.target.include_folders)?;
        let (kernels, found) = input.kernels(args.kernel.as_deref())?;
        Ok((kernels, input.show_problems(found)))
    };
    let ((old, old_status), (new, new_status)) = (side(old, &args.old)?, side(new, &args.new)?);
    let diff = compare::files(&old, &new);
    show_diff(&diff, args.format, Detail { brief: args.brief, all: false })?;
    Ok(old_status.max(new_status).or_failed(diff.regressions() > 0))
}

fn show_diff(diff: &Diff, format: Format, detail: Detail) -> Result<(), String> {
    match format {
        Format::Json => output::versioned(diff),
        Format::Text => output::text(&terminal::diff(diff, output::look(&stdout(), detail))),
    }
}

pub fn decode(args: args::Decode) -> Outcome {
    let read = |words: &[&str]| {
        let file = File::new("words", words.join("\n"));
        let input = Input::new(file, input::options(&args.target), &[])?;
        match input.analysis.input() {
            InputKind::Words => Ok(input),
            _ => Err("give words as NAME=HEX, such as COMPUTE_PGM_RSRC2=0x139d".to_owned()),
        }
    };
    let mut names = HashSet::new();
    let (first, again): (Vec<_>, Vec<_>) =
        args.words.iter().map(String::as_str).partition(|word| {
            word.split_once('=').is_none_or(|(name, _)| names.insert(name.to_ascii_lowercase()))
        });
    let input = read(&first)?;
    match args.format {
        _ if !again.is_empty() => {
            // The later value of a word stands.
            let later = read(&[first, again].concat())?;
            let ((old, _), (new, found)) = (input.kernels(None)?, later.kernels(None)?);
            show_diff(&compare::files(&old, &new), args.format, args.detail)?;
            Ok(later.show_aside(&found))
        }
        Format::Json => as_json(&input, None),
        Format::Text => as_text(&input, None, args.detail),
    }
}

pub fn rule(args: args::Rule) -> Outcome {
    let look = output::look(&stdout(), Detail::default());
    let text = match args.id.as_deref().map(|id| id.trim_matches(['[', ']'])) {
        None => terminal::rules(look),
        Some(id) => {
            let rule =
                Rule::find(id).ok_or_else(|| match nearest(id, Rule::all().map(Rule::id)) {
                    Some(near) => format!("no rule is called `{id}`; did you mean `{near}`?"),
                    None => format!("no rule is called `{id}`; `wavestart rule` lists them"),
                })?;
            terminal::rule(rule, look)
        }
    };
    output::text(&text).map(|()| Status::Fine)
}

pub fn link(args: args::Link) -> Outcome {
    let input = Input::open(&args.file, &args.target)?;
    let mut summary = input.analysis.summary();
    let rows = wavestart::select(&mut summary, args.kernel.as_deref())?;
    // A link to a file with errors is a good way to ask about them.
    let status = input.show_problems(summary.diagnostics);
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
    output::text(&(address + "\n")).map(|()| status)
}
