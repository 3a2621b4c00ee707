//! One kernel in full.

use anstyle::Style;
use wavestart_abi::Certainty;
use wavestart_abi::report::{Field, Input, Kernel, PrologueOrigin, Slot, Word};

use super::page::{BOLD, DIM, DOUBT, NAME, PLAIN, Page, column};
use super::{Look, bit_range, headline_figures, is_idle, target_line, word_value};

/// Where reasons start, under the value that they explain.
const WHY: usize = 6;

/// Everything about a kernel, each value with its reason and the reason's rule in brackets.
pub fn kernel(kernel: &Kernel, look: Look) -> String {
    let mut page = Page::new(look);
    let sections =
        [title, notes, resources, inputs, prologue, descriptor, arguments, memory, metadata];
    sections.iter().for_each(|section| section(&mut page, kernel));
    page.finish()
}

/// Only a kernel's words and what they put in registers, for values that came without a kernel.
pub fn words(kernel: &Kernel, look: Look) -> String {
    let mut page = Page::new(look);
    page.put(BOLD, &kernel.name).gap(2).put(PLAIN, &kernel.target.id).end();
    page.heading("Values");
    kernel.words.iter().for_each(|given| word(&mut page, given));
    inputs(&mut page, kernel);
    page.finish()
}

fn title(page: &mut Page, kernel: &Kernel) {
    page.put(BOLD, kernel.demangled.as_ref().unwrap_or(&kernel.name)).end();
    if kernel.demangled.is_some() {
        page.gap(2).put(PLAIN, &kernel.name).end();
    }
    page.gap(2).put(PLAIN, &target_line(&kernel.target)).end();
    if !page.look.brief {
        page.say(DIM, WHY, &kernel.target.why, None);
    }
}

fn notes(page: &mut Page, kernel: &Kernel) {
    if kernel.notes.is_empty() {
        return;
    }
    page.heading("Notes");
    for note in &kernel.notes {
        page.gap(2).put(BOLD, &note.title).end().why(WHY, &note.why, note.rule);
    }
}

fn resources(page: &mut Page, kernel: &Kernel) {
    let figures = headline_figures(kernel);
    if figures.is_empty() {
        return;
    }
    page.heading("Resources");
    let width = column(figures.iter().map(|(label, _)| label));
    let resources = kernel.resources.iter().map(|it| (it.certainty, &it.why, it.rule));
    let occupancy = kernel.occupancy.iter().map(|it| (it.certainty, &it.why, it.rule));
    for ((label, value), (certainty, why, rule)) in figures.iter().zip(resources.chain(occupancy)) {
        page.gap(2).left(NAME, label, width).put(style(certainty), value).end().why(WHY, why, rule);
    }
    if let Some(step) = kernel.occupancy.as_ref().and_then(|it| it.next_step.as_ref()) {
        page.say(PLAIN, WHY, step, None);
    }
}

pub(super) fn register(input: &Input) -> String {
    match input.bits {
        Some((lowest, width)) => format!("{} bits {}", input.register, bit_range(lowest, width)),
        None => input.register.to_string(),
    }
}

fn inputs(page: &mut Page, kernel: &Kernel) {
    if kernel.inputs.is_empty() {
        return;
    }
    page.heading("Registers at entry");
    let registers: Vec<_> = kernel.inputs.iter().map(register).collect();
    let width = column(&registers);
    for (register, input) in registers.iter().zip(&kernel.inputs) {
        page.gap(2).left(NAME, register, width).put(PLAIN, &input.name);
        end_row(page, input.certainty).why(WHY, &input.why, input.rule);
    }
}

fn prologue(page: &mut Page, kernel: &Kernel) {
    let (heading, when_empty) = match kernel.prologue_origin {
        PrologueOrigin::Lowered => ("Prologue", "Empty: nothing is left to set up."),
        PrologueOrigin::Stated => ("First instructions", "The file has no code for this kernel."),
        PrologueOrigin::Derived => (
            "Prologue, derived from the descriptor and not disassembled",
            "Empty: the descriptor calls for no set-up.",
        ),
        PrologueOrigin::None => ("Prologue", "This target has no such prologue."),
    };
    page.heading(heading);
    if kernel.prologue.is_empty() {
        page.gap(2).put(PLAIN, when_empty).end();
    }
    let width = column(kernel.prologue.iter().map(|line| &line.text));
    for (index, line) in kernel.prologue.iter().enumerate() {
        page.gap(2).left(NAME, &line.text, width);
        if !line.comment.is_empty() {
            page.put(PLAIN, "; ").put(PLAIN, &line.comment);
        }
        end_row(page, line.certainty);
        // The lines of one step share a reason.
        if kernel.prologue.get(index + 1).is_none_or(|next| next.why != line.why) {
            page.why(WHY, &line.why, line.rule);
        }
    }
    for step in &kernel.absent_steps {
        page.gap(2).put(PLAIN, "; ").put(PLAIN, &step.title).end().why(WHY, &step.why, step.rule);
    }
}

fn descriptor(page: &mut Page, kernel: &Kernel) {
    if kernel.words.is_empty() {
        return;
    }
    page.heading(if kernel.descriptor.is_some() { "Descriptor" } else { "Register values" });
    let all = page.look.all;
    kernel.words.iter().filter(|it| all || !is_idle(it)).for_each(|shown| word(page, shown));
}

fn word(page: &mut Page, word: &Word) {
    page.gap(2).put(BOLD, &word.name);
    if let Some(address) = word.address {
        page.put(PLAIN, &format!(" ({address:#x})"));
    }
    page.put(PLAIN, " = ");
    if let [size] = &word.fields[..]
        && word.name.ends_with("_size")
    {
        page.figure(style(size.certainty), size.certainty, size.value.into())
            .end()
            .why(WHY, &size.why, size.rule);
        return;
    }
    page.put(PLAIN, &word_value(word)).end();
    let all = page.look.all;
    let shown = |field: &&Field| all || !field.usual || field.value != 0;
    let width = column(word.fields.iter().filter(shown).map(|field| &field.name));
    for field in word.fields.iter().filter(shown) {
        page.gap(4).right(DIM, &bit_range(field.bit, field.width), 5).left(
            NAME,
            &field.name,
            width,
        );
        page.figure(style(field.certainty), field.certainty, field.value.into()).end();
        if all || !field.usual {
            page.why(13, &field.why, field.rule);
        }
    }
}

fn arguments(page: &mut Page, kernel: &Kernel) {
    if kernel.args.is_empty() {
        return;
    }
    page.heading("Arguments");
    let width = column(kernel.args.iter().map(|argument| argument.label()));
    page.gap(2).put(DIM, "offset  size").end();
    for argument in &kernel.args {
        page.gap(2).right(PLAIN, &format!("{:#x}", argument.offset), 6);
        page.right(PLAIN, itoa::Buffer::new().format(argument.size), 4).left(
            NAME,
            argument.label(),
            width,
        );
        if *argument.label() != argument.value_kind {
            page.put(PLAIN, &argument.value_kind).gap(2);
        }
        page.put(PLAIN, argument.type_name.as_deref().unwrap_or_default());
        end_row(page, argument.certainty).why(16, &argument.why, argument.rule);
    }
}

fn memory(page: &mut Page, kernel: &Kernel) {
    let stack = &kernel.stack;
    if stack.unbounded.is_some() || stack.frames.iter().any(|frame| frame.size > 0) {
        page.heading("Stack, along the deepest call chain");
        for frame in &stack.frames {
            let size = format!("{}{} bytes", frame.certainty.sign(), frame.size);
            page.gap(2).put(BOLD, &frame.function).gap(2).put(style(frame.certainty), &size).end();
            page.why(WHY, &frame.why, frame.rule);
            slots(page, &frame.objects);
        }
        if let Some(why) = &stack.unbounded {
            page.gap(2).put(DOUBT, "and more").end().say(DIM, WHY, why, None);
        }
    }
    if !kernel.lds.is_empty() {
        slots(page.heading("LDS"), &kernel.lds);
    }
}

fn slots(page: &mut Page, slots: &[Slot]) {
    if !slots.is_empty() {
        page.gap(2).put(DIM, "offset    size").end();
    }
    for slot in slots {
        page.gap(2).right(PLAIN, &slot.offset.to_string(), 6).right(
            PLAIN,
            &slot.size.to_string(),
            6,
        );
        end_row(page.put(NAME, &slot.name), slot.certainty).why(18, &slot.why, slot.rule);
    }
}

fn metadata(page: &mut Page, kernel: &Kernel) {
    if kernel.metadata.is_empty() {
        return;
    }
    page.heading("Metadata");
    let width = column(kernel.metadata.iter().map(|entry| &entry.key));
    for entry in &kernel.metadata {
        let style = style(entry.certainty);
        page.gap(2).left(NAME, &entry.key, width);
        page.put(style, entry.certainty.sign()).put(style, &entry.value).end();
        if page.look.all {
            page.why(WHY, &entry.why, entry.rule);
        }
    }
}

fn style(certainty: Certainty) -> Style {
    if certainty == Certainty::Exact { PLAIN } else { DOUBT }
}

/// Ends the row of something that has no number for a sign to stand before.
fn end_row(page: &mut Page, certainty: Certainty) -> &mut Page {
    if certainty != Certainty::Exact {
        page.gap(2).put(DOUBT, &format!("({})", certainty.name()));
    }
    page.end()
}
