// What tools/bundle.ts supplies.

declare const WORKER_SCRIPT: string;

declare module "rust/*.wasm" {
  const address: string;
  export default address;
}

declare module "rust/page.js" {
  export default function start(options: { module_or_path: URL }): Promise<unknown>;
  export function answerAtOnce(request: unknown): unknown;
}

declare module "rust/viewer.js" {
  export { answerAtOnce, default } from "rust/page.js";
}

declare module "rust/engine.js" {
  export default function start(options: {
    module_or_path: Promise<WebAssembly.Module>;
  }): Promise<unknown>;
  export function initSync(options: { module: WebAssembly.Module }): unknown;
  export function answer(request: unknown, progress: (fraction: number) => void): unknown;
  export function answerAtOnce(request: unknown): unknown;
}
