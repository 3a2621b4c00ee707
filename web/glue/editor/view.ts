// All that a read-only editor needs.

import { EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, lineNumbers, type ViewUpdate } from "@codemirror/view";
import { StyleModule } from "style-mod";
import type { Edit, Host, Problem, Range } from ".";
import { syntax } from "./syntax";

type Editing = typeof import("./editing");

/** Past this many characters, the text is handed over at a pause and not at each key. */
const LARGE = 200_000;
const PAUSE_MS = 150;

// CodeMirror would add a <style> element, which the content security policy forbids.
const sheet = new CSSStyleSheet();
document.adoptedStyleSheets = [sheet];
StyleModule.mount = (_, modules): void => {
  const rules = [modules].flat().map((module) => module.getRules());
  sheet.replaceSync(`@layer codemirror {${rules.join("\n")}}`);
};

const setCauses = StateEffect.define<Range[]>();
const cause = Decoration.mark({ class: "cause" });
const causes = StateField.define({
  create: () => Decoration.none,
  update(marks, { changes, effects, newDoc }) {
    const ranges = effects.find((effect) => effect.is(setCauses))?.value as Range[] | undefined;
    const inside = ranges?.filter(({ from, to }) => from < to && to <= newDoc.length);
    const fresh = inside?.map(({ from, to }) => cause.range(from, to));
    return fresh ? Decoration.set(fresh, true) : marks.map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

export class CodeView {
  readonly #view = new EditorView();
  readonly #extensions: Extension;
  /** The files that are not showing, each with its cursor and undo history. */
  readonly #hidden = new Map<number, EditorState>();
  #file?: number;
  #pause?: number;
  #isNew = false;

  constructor(
    private readonly host: Host,
    private readonly editing?: Editing,
  ) {
    this.#extensions = [
      lineNumbers(),
      syntax,
      causes,
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Source", tabindex: "0" }),
      EditorView.updateListener.of((update) => this.#updated(update)),
      editing?.extensions(host) ?? [EditorState.readOnly.of(true), EditorView.editable.of(false)],
    ];
  }

  show(parent: HTMLElement, file: number, doc: string): void {
    if (this.#view.dom.parentElement !== parent) parent.replaceChildren(this.#view.dom);
    if (file === this.#file) return;
    if (this.#file !== undefined) this.#hidden.set(this.#file, this.#view.state);
    this.#file = file;
    const extensions = this.#extensions;
    this.#view.setState(this.#hidden.get(file) ?? EditorState.create({ doc, extensions }));
    this.#view.scrollDOM.scrollTo(0, 0);
  }

  forget(): void {
    this.#hidden.clear();
    this.#file = undefined;
  }

  setProblems(problems: Problem[]): void {
    if (this.#pause === undefined) this.editing?.setProblems(this.#view, problems);
  }

  highlight(ranges: Range[]): void {
    if (ranges.length > 0 || this.#view.state.field(causes).size > 0) {
      this.#view.dispatch({ effects: setCauses.of(ranges) });
    }
  }

  reveal({ from, to }: Range, focus: boolean): void {
    const view = this.#view;
    if (to > view.state.doc.length) return;
    if (focus) {
      view.dispatch({ selection: { anchor: to, head: from }, scrollIntoView: true });
      view.focus();
      return;
    }
    // CodeMirror's own scrolling would move the whole page too.
    const { top } = view.lineBlockAt(from);
    const { scrollTop, clientHeight } = view.scrollDOM;
    if (top < scrollTop || top > scrollTop + clientHeight - 2 * view.defaultLineHeight) {
      view.scrollDOM.scrollTop = top - clientHeight / 3;
    }
  }

  apply(edits: Edit[]): void {
    if (this.#pause === undefined) this.editing?.applyFix(this.#view, edits);
  }

  #updated(update: ViewUpdate): void {
    if (update.docChanged) {
      update.changes.iterChangedRanges((from, to) => {
        this.#isNew ||= from === 0 && to === update.startState.doc.length;
      });
      clearTimeout(this.#pause);
      if (update.state.doc.length < LARGE) this.#handOver();
      else this.#pause = window.setTimeout(() => this.#handOver(), PAUSE_MS);
    }
    if (update.focusChanged && this.#pause !== undefined) this.#handOver();
    if (update.selectionSet || update.docChanged) {
      const { head } = update.state.selection.main;
      this.host.moved(update.state.doc.lineAt(head).number, head);
    }
  }

  #handOver(): void {
    clearTimeout(this.#pause);
    this.#pause = undefined;
    const text = this.#view.state.doc.toString();
    if (this.#file !== undefined) this.host.edited(this.#file, text, this.#isNew);
    this.#isNew = false;
  }
}
