// The page's end of the worker. Requests are answered in order, and a dead worker is replaced.

import type { FromWorker, ToWorker } from "./worker";

interface Question {
  resolve(answer: unknown): void;
  reject(reason: string): void;
}

interface Watcher {
  progress(fraction: number): void;
  died(reason: string): void;
}

let worker: Worker | undefined;
let watcher: Watcher | undefined;
const waiting: Question[] = [];

export function startEngine(): Worker {
  const script = new URL(WORKER_SCRIPT, document.baseURI).href;
  // A sandboxed frame has no origin, so no script is its own but one that it makes.
  const loader = [`importScripts(${JSON.stringify(script)})`];
  worker = new Worker(
    origin === "null" ? URL.createObjectURL(new Blob(loader, { type: "text/javascript" })) : script,
  );
  worker.onmessage = ({ data }: MessageEvent<FromWorker>): void => {
    if ("progress" in data) watcher?.progress(data.progress);
    else if ("answer" in data) waiting.shift()?.resolve(data.answer);
    else die(data.failure);
  };
  worker.onerror = (event): void => {
    event.preventDefault();
    die(event.message ?? "its script did not load");
  };
  worker.postMessage({ base: script } satisfies ToWorker);
  return worker;
}

export function askEngine(request: unknown): Promise<unknown> {
  return new Promise((resolve, reject) => {
    (worker ?? startEngine()).postMessage({ request } satisfies ToWorker);
    waiting.push({ resolve, reject });
  });
}

export function watchEngine(progress: Watcher["progress"], died: Watcher["died"]): void {
  watcher = { progress, died };
}

/** Drops every open request. The next one starts a new worker. */
export function stopEngine(): void {
  worker?.terminate();
  worker = undefined;
  for (const question of waiting.splice(0)) question.reject("stopped");
}

function die(reason: string): void {
  stopEngine();
  watcher?.died(reason);
}
