import { answer, initSync } from "rust/engine.js";

export type ToWorker = { module: WebAssembly.Module } | { request: unknown };
export type FromWorker = { answer: unknown } | { progress: number } | { failure: string };

const post = (message: FromWorker): void => postMessage(message);

self.onmessage = ({ data }: MessageEvent<ToWorker>): void => {
  try {
    if ("module" in data) initSync(data);
    else post({ answer: answer(data.request, (progress) => post({ progress })) });
  } catch (error) {
    post({ failure: String(error) });
  }
};
