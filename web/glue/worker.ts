import * as whole from "rust/engine.js";
import wholeModule from "rust/engine_bg.wasm";
import * as small from "rust/small_engine.js";
import smallModule from "rust/small_engine_bg.wasm";

export type ToWorker = { base: string } | { request: unknown };
export type FromWorker = { answer: unknown } | { progress: number } | { failure: string };

const post = (message: FromWorker): void => postMessage(message);
const progress = (fraction: number): void => post({ progress: fraction });

let base = "";
let engine = small;
/** Each message waits for the one before it, and so for any module that is loading. */
let done: Promise<unknown> = Promise.resolve();

async function handle(message: ToWorker): Promise<void> {
  if ("base" in message) {
    base = message.base;
    await small.default({ module_or_path: new URL(smallModule, base) });
    return;
  }
  let answer = engine.answer(message.request, progress);
  if (answer === undefined) {
    await whole.default({ module_or_path: new URL(wholeModule, base) });
    engine = whole;
    answer = engine.answer(message.request, progress);
  }
  post({ answer });
}

self.onmessage = ({ data }: MessageEvent<ToWorker>): void => {
  done = done.then(() => handle(data)).catch((error) => post({ failure: String(error) }));
};
