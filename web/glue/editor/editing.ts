// What only an editable editor needs: undo, search, problems in place, completion and hover help.

import {
  autocompletion,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { type Diagnostic, diagnosticCount, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import type { Extension } from "@codemirror/state";
import {
  EditorView,
  highlightSpecialChars,
  hoverTooltip,
  keymap,
  placeholder,
  type Tooltip,
} from "@codemirror/view";
import type { Edit, Host, Problem, Term } from ".";

const WORD = /[-\w.]+/g;
/** How the words of the vocabulary start. Nothing else opens the list unasked. */
const TERM_START = /(?:amdgpu[-_]|llvm\.|\.amd)[-\w.]*/;

export function extensions(host: Host): Extension {
  let loaded: Term[] | undefined;
  const terms = async (): Promise<Term[]> => (loaded ??= await host.vocabulary());

  async function complete(context: CompletionContext): Promise<CompletionResult | null> {
    const typed = context.matchBefore(context.explicit ? /[-\w.]*/ : TERM_START);
    if (!typed) return null;
    const options = (await terms()).map(({ name, explanation }) => ({
      label: name,
      info: () => explain(explanation),
    }));
    return { from: typed.from, options, validFor: /^[-\w.]*$/ };
  }

  async function help(view: EditorView, at: number): Promise<Tooltip | null> {
    const line = view.state.doc.lineAt(at);
    const words = [...line.text.matchAll(WORD)];
    const word = words.find(({ index, 0: text }) => at - line.from <= index + text.length);
    if (!word || line.from + word.index > at || !TERM_START.test(word[0])) return null;
    const term = (await terms()).find(({ name }) => name === word[0]);
    const pos = line.from + word.index;
    const end = pos + word[0].length;
    return term ? { pos, end, create: () => ({ dom: explain(term.explanation) }) } : null;
  }

  return [
    history(),
    highlightSpecialChars(),
    placeholder("Paste LLVM IR, assembly or register values, or drop a file."),
    autocompletion({ override: [complete], icons: false }),
    hoverTooltip(help),
    keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
    EditorView.domEventHandlers({
      // The page opens dropped files. CodeMirror would paste them.
      drop: (event) => Boolean(event.dataTransfer?.files.length),
      // Left to itself, Chromium gives what is typed over a selection an inline style.
      beforeinput({ inputType, data }, view): boolean {
        if (inputType !== "insertText" || !data || view.state.selection.main.empty) return false;
        view.dispatch(view.state.replaceSelection(data), { userEvent: "input.type" });
        return true;
      },
    }),
  ];
}

/** Backticks mark code. */
function explain(text: string): HTMLElement {
  const box = document.createElement("div");
  box.className = "term";
  text.split("`").forEach((part, index) => {
    box.appendChild(document.createElement(index % 2 ? "code" : "span")).textContent = part;
  });
  return box;
}

export function setProblems(view: EditorView, problems: Problem[]): void {
  if (problems.length === 0 && diagnosticCount(view.state) === 0) return;
  const { doc } = view.state;
  const diagnostics = problems
    .filter(({ to }) => to <= doc.length)
    .map(({ fix, ...problem }): Diagnostic => {
      // A fix's offsets hold only for the text that it was made for.
      const apply = (): unknown => fix && view.state.doc === doc && applyFix(view, fix.edits);
      const actions = fix ? [{ name: fix.title, apply }] : [];
      // A problem with a whole function is marked on its first line.
      const to = Math.min(problem.to, doc.lineAt(problem.from).to);
      return { ...problem, to, actions, renderMessage: () => explain(problem.message) };
    });
  view.dispatch(setDiagnostics(view.state, diagnostics));
}

/** One step of undo takes the whole fix back. */
export function applyFix(view: EditorView, changes: Edit[]): void {
  const selection = { anchor: Math.min(...changes.map(({ from }) => from)) };
  view.dispatch({
    changes,
    selection,
    annotations: isolateHistory.of("full"),
    scrollIntoView: true,
  });
  view.focus();
}
