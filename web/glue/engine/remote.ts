// The page's end of the worker. Requests are answered in order, and a dead worker is replaced.

import address from "rust/engine_bg.wasm";
import type { FromWorker, ToWorker } from "./worker";

interface Question {
  resolve(answer: unknown): void;
  reject(reason: string): void;
}

interface Watcher {
  progress(fraction: number): void;
  died(reason: string): void;
}

let compiled: Promise<WebAssembly.Module> | undefined;
let running: { worker: Worker; ready: Promise<void> } | undefined;
let watcher: Watcher | undefined;
const waiting: Question[] = [];

/** The whole engine, which is downloaded and compiled once for both threads. */
export function compiledEngine(): Promise<WebAssembly.Module> {
  const download = (): Promise<Response> => fetch(new URL(address, document.baseURI));
  // Streaming needs a host that knows wasm's media type.
  compiled ??= WebAssembly.compileStreaming(download()).catch(async () =>
    WebAssembly.compile(await (await download()).arrayBuffer()),
  );
  return compiled;
}

function start(): NonNullable<typeof running> {
  const script = new URL(WORKER_SCRIPT, document.baseURI).href;
  // A sandboxed frame has no origin, so no script is its own but one that it makes.
  const loader = [`importScripts(${JSON.stringify(script)})`];
  const worker = new Worker(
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
  const ready = compiledEngine().then(
    (module) => worker.postMessage({ module } satisfies ToWorker),
    () => {
      compiled = undefined;
      die("it did not load");
    },
  );
  return { worker, ready };
}

export function askWorker(request: unknown): Promise<unknown> {
  running ??= start();
  const { worker, ready } = running;
  ready.then(() => worker.postMessage({ request } satisfies ToWorker));
  return new Promise((resolve, reject) => waiting.push({ resolve, reject }));
}

export function isWorkerBusy(): boolean {
  return waiting.length > 0;
}

export function watchEngine(progress: Watcher["progress"], died: Watcher["died"]): void {
  watcher = { progress, died };
}

/** Drops every open request. The next one starts a new worker. */
export function stopEngine(): void {
  running?.worker.terminate();
  running = undefined;
  for (const question of waiting.splice(0)) question.reject("stopped");
}

function die(reason: string): void {
  stopEngine();
  watcher?.died(reason);
}
