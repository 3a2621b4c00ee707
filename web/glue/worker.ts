import start, { answer } from "rust/engine.js";
import address from "rust/engine_bg.wasm";

export type ToWorker = { base: string } | { request: unknown };
export type FromWorker = { answer: unknown } | { progress: number } | { failure: string };

const post = (message: FromWorker): void => postMessage(message);

let started: Promise<unknown> | undefined;

self.onmessage = async ({ data }: MessageEvent<ToWorker>): Promise<void> => {
  if ("base" in data) {
    started = start({ module_or_path: new URL(address, data.base) });
    return;
  }
  try {
    await started;
    post({ answer: answer(data.request, (progress) => post({ progress })) });
  } catch (error) {
    post({ failure: String(error) });
  }
};
