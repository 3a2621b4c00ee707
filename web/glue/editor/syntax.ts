// Colours for LLVM IR and assembly. Both can be told a line at a time, so only what shows is read.

import { Decoration, MatchDecorator, ViewPlugin, type ViewUpdate } from "@codemirror/view";

const KEYWORDS =
  "define|declare|target|attributes|source_filename|global|constant|type|call|invoke|alloca|" +
  "load|store|getelementptr|addrspacecast|asm|br|switch|ret|inreg|byref|amdgpu_[a-z_]+";

/** The first that matches wins. */
const TOKENS: [name: string, pattern: RegExp][] = [
  ["try", /;\s*Try:.*/],
  ["comment", /(?:;|\/\/).*|\/\*.*?\*\//],
  ["string", /"[^"\n]*"?/],
  ["global", /@(?:[-\w$.]+|"[^"\n]*")|^[\w$.]+:/],
  ["local", /%[-\w$.]+|\b(?:[sva]|ttmp)(?:\d+\b|\[[^\]\n]*\])/],
  ["meta", /[!#][-\w.]+/],
  ["keyword", new RegExp(`\\b(?:${KEYWORDS})\\b|(?<![\\w.])\\.[a-z_][\\w.]*`)],
  ["type", /\b(?:i\d+|ptr|void|half|bfloat|float|double|addrspace)\b/],
  ["number", /\b(?:0x[\da-fA-F]+|\d+(?:\.\d+)?(?:e[-+]?\d+)?)\b/],
];

const marks = TOKENS.map(([name]) => Decoration.mark({ class: `token-${name}` }));
const decorator = new MatchDecorator({
  regexp: new RegExp(TOKENS.map(([, pattern]) => `(${pattern.source})`).join("|"), "g"),
  decoration: (match) => marks[match.slice(1).findIndex(Boolean)] ?? null,
});

export const syntax = ViewPlugin.define(
  (view) => ({
    marks: decorator.createDeco(view),
    update(update: ViewUpdate): void {
      this.marks = decorator.updateDeco(update, this.marks);
    },
  }),
  { decorations: (plugin) => plugin.marks },
);
