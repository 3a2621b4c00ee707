import * as engine from "./engine.js";
import type { Budget, Diagnostic, Diff, Options, Report, Summary } from "./types.js";

export type * from "./types.js";

/** LLVM IR, assembly or raw words as text, or the bytes of any file that Wavestart reads. */
export type Source = string | Uint8Array | ArrayBuffer;

export interface Settings extends Partial<Options> {
  /** The file name that diagnostics show. */
  name?: string;
  /** Includes and the `usage_from` file, by name. A span's `file` counts them from 1. */
  files?: Record<string, Source>;
  /** Only this kernel: its symbol, or its demangled name with or without parameters. */
  kernel?: string;
}

/** A rule or check. Backticks in the paragraphs mark code. */
export interface Explanation {
  id: string;
  chapter: string;
  title: string;
  paragraphs: string[];
  source: string;
  link: string | null;
}

/** Every entry point in full. Faults in the source are among the report's diagnostics. */
export function explain(source: Source, settings: Settings = {}): Report {
  return JSON.parse(guarded(() => engine.explain(request(source, settings))));
}

/** A row for each entry point. On a large file it is much quicker than `explain`. */
export function list(source: Source, settings: Settings = {}): Summary {
  return JSON.parse(guarded(() => engine.list(request(source, settings))));
}

/** What is wrong or notable, with an error for each budget that is broken or undecided. */
export function check(source: Source, settings: Settings & Partial<Budget> = {}): Diagnostic[] {
  return list(source, settings).diagnostics;
}

/** What differs between two sources or two targets. Throws if either source has an error. */
export function diff(
  oldSource: Source,
  newSource: Source,
  oldSettings: Settings = {},
  newSettings: Settings = oldSettings,
): Diff {
  const sides = [request(oldSource, oldSettings), request(newSource, newSettings)] as const;
  return JSON.parse(guarded(() => engine.diff(...sides)));
}

/** The report as text, a skeleton in assembly, or a C header. Throws if the source has an error. */
export function render(
  source: Source,
  format: "text" | "markdown" | "asm" | "c",
  settings: Settings = {},
): string {
  return guarded(() => engine.render(request(source, settings), String(format)));
}

/** An address that opens the source in the playground hosted at `base`. */
export function link(source: Source, base: string | URL, settings: Settings = {}): string {
  return guarded(() => engine.link(request(source, settings), String(base)));
}

/** Every rule and check, in the order of the reference. */
export function rules(): Explanation[] {
  return guarded(engine.rules);
}

function request(source: Source, { name = "source", files = {}, ...rest }: Settings): object {
  const sources = [[name, source] as const, ...Object.entries(files)];
  return {
    files: sources.map(([name, source]) => ({
      name,
      bytes: bytes(source),
      marked: typeof source === "string" && source.startsWith("\ufeff"),
    })),
    settings: Object.fromEntries(Object.entries(rest).filter(([, value]) => value != null)),
  };
}

function bytes(source: Source): Uint8Array {
  if (typeof source === "string") return new TextEncoder().encode(source);
  if (ArrayBuffer.isView(source)) {
    return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  }
  if (source instanceof ArrayBuffer) return new Uint8Array(source);
  throw new TypeError("a source is a string, a Uint8Array or an ArrayBuffer");
}

/** A trap leaves the engine's memory in an unknown state, so the engine starts afresh. */
function guarded<T>(call: () => T): T {
  try {
    return call();
  } catch (cause) {
    if (!(cause instanceof WebAssembly.RuntimeError || cause instanceof RangeError)) throw cause;
    engine.__wbg_reset_state();
    throw new Error("Wavestart's engine ran out of memory or failed, and was restarted", { cause });
  }
}
