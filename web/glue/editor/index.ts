// The editor as the page sees it. CodeMirror is fetched apart, so that no result waits for it.

import type { CodeView } from "./view";

/** In UTF-16 units. */
export interface Range {
  from: number;
  to: number;
}

export interface Edit extends Range {
  insert: string;
}

export interface Problem extends Range {
  severity: "error" | "warning" | "info";
  message: string;
  fix?: { title: string; edits: Edit[] };
}

/** Something that can be completed and explained. */
export interface Term {
  name: string;
  explanation: string;
}

export interface Host {
  readOnly: boolean;
  /** `isNew` says that nothing is left of the text before. */
  edited(file: number, text: string, isNew: boolean): void;
  moved(line: number, offset: number): void;
  vocabulary(): Promise<Term[]>;
}

export class Editor {
  readonly #host: Host;
  #loading?: Promise<CodeView>;
  #view?: CodeView;

  constructor(
    readOnly: boolean,
    edited: Host["edited"],
    moved: Host["moved"],
    vocabulary: Host["vocabulary"],
  ) {
    this.#host = { readOnly, edited, moved, vocabulary };
  }

  /** Shows a file. `text` is read only the first time: from then on the editor's is the newer. */
  show(parent: HTMLElement, file: number, text: string): void {
    this.#loading ??= import("./view").then(async ({ CodeView }) => {
      const editing = this.#host.readOnly ? undefined : await import("./editing");
      return new CodeView(this.#host, editing);
    });
    this.#use((view) => view.show(parent, file, text));
  }

  /** Lets go of the undo history of every file. */
  forget(): void {
    this.#use((view) => view.forget());
  }

  setProblems(problems: Problem[]): void {
    this.#use((view) => view.setProblems(problems));
  }

  highlight(ranges: Range[]): void {
    this.#use((view) => view.highlight(ranges));
  }

  reveal(range: Range, focus: boolean): void {
    this.#use((view) => view.reveal(range, focus));
  }

  apply(edits: Edit[]): void {
    this.#use((view) => view.apply(edits));
  }

  #use(action: (view: CodeView) => void): void {
    if (this.#view) action(this.#view);
    else
      this.#loading?.then((view) => {
        this.#view = view;
        action(view);
      });
  }
}
