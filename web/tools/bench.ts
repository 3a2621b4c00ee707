// Times the built page in Chromium. BENCH_IR and BENCH_LIBRARY name a large module and a binary,
// and BENCH_OPT_MS is the time that opt takes over that module.

import { readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { brotliCompressSync } from "node:zlib";
import { chromium, type Page } from "@playwright/test";
import { DIST, LAUNCH, serveSite } from "./host";

interface Keystroke {
  /** Until the result is in the DOM, and until the frame that shows it has been painted. */
  ready: number;
  painted: number;
  /** 1 where that is the first frame after the key. */
  frames: number;
}

declare global {
  var keystrokes: Keystroke[];
  var longTasks: number[];
  var roundTrips: number[];
  var analyses: number[];
}

const site = await serveSite();
const browser = await chromium.launch(LAUNCH);

const report = (what: string, figure: string): void => console.log(`${what.padEnd(62)}${figure}`);
const percentile = (values: number[], part: number): number =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * part) - 1] ?? Number.NaN;
const spread = (values: number[]): string =>
  `${percentile(values, 0.5).toFixed(1)} ms median, ${percentile(values, 0.95).toFixed(1)} ms p95`;

async function open(address: string): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  // tsx names the functions that it hands to the page with this helper.
  await page.addInitScript("__name = (named) => named");
  await page.addInitScript(instrument);
  await page.goto(site.address + address);
  await page.locator(".prologue").waitFor();
  await page.locator(".cm-content").waitFor();
  return page;
}

/** Runs in the page: notes its long tasks, and how long the worker takes over each analysis. */
function instrument(): void {
  Object.assign(globalThis, { keystrokes: [], longTasks: [], roundTrips: [] });
  new PerformanceObserver((tasks) => {
    longTasks.push(...tasks.getEntries().map((task) => task.duration));
  }).observe({ type: "longtask" });
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (this: Worker, message: { request?: object }): void {
    const start = performance.now();
    const done = ({ data }: MessageEvent): void => {
      if (!(data.answer instanceof Uint8Array)) return;
      roundTrips.push(performance.now() - start);
      this.removeEventListener("message", done, true);
    };
    if (Object.hasOwn(message.request ?? {}, "Analyze"))
      this.addEventListener("message", done, true);
    post.call(this, message);
  };
}

/** Runs in the worker: notes how long it takes over each analysis. */
function timeAnalyses(): void {
  globalThis.analyses = [];
  const answer = self.onmessage;
  self.onmessage = (message): void => {
    const start = performance.now();
    answer?.call(self, message);
    if ("Analyze" in message.data.request) analyses.push(performance.now() - start);
  };
}

/** Runs in the page: follows each key to the frame in which the result changes. */
function watchKeys(): void {
  let key: { at: number; frames: number } | undefined;
  const frame = (): void => {
    if (key) key.frames += 1;
    requestAnimationFrame(frame);
  };
  frame();
  addEventListener("keydown", ({ timeStamp }) => (key = { at: timeStamp, frames: 0 }), true);
  new MutationObserver(() => {
    if (!key) return;
    const { at, frames } = key;
    const ready = performance.now() - at;
    key = undefined;
    // A message that is posted in a frame arrives once that frame has been painted.
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () =>
      keystrokes.push({ ready, painted: performance.now() - at, frames: frames + 1 });
    requestAnimationFrame(() => port2.postMessage(0));
  }).observe(document.querySelector(".result") as Node, {
    subtree: true,
    childList: true,
    characterData: true,
  });
}

async function download(what: string, address: string): Promise<void> {
  const first = site.requests.length;
  await (await open(address)).close();
  const files = site.requests.slice(first).map((path) => path.replace(/^\/(\?.*)?$/, "index.html"));
  let [all, editor] = [0, 0];
  for (const file of new Set(files)) {
    const size = brotliCompressSync(await readFile(join(DIST, file))).length / 1000;
    all += size;
    if (/^\/(view|editing|chunk)-/.test(file)) editor += size;
  }
  report(`${what}: brotli before the first result`, `${(all - editor).toFixed(0)} KB`);
  report(`${what}: with the editor, which follows`, `${all.toFixed(0)} KB`);
}

/** Types after the first digit of a number that the result depends on. */
async function typeInSample(sample: string, line: string): Promise<void> {
  const page = await open(`#sample=${sample}&v=1`);
  const number = page.locator(".cm-line", { hasText: line }).locator(".token-number").first();
  await number.click({ position: { x: 7, y: 7 } });
  await page.evaluate(watchKeys);
  for (let key = 0; key < 200; key += 1) {
    await page.keyboard.press(key % 2 ? "Backspace" : "0");
    await page.waitForTimeout(60 + (key % 17));
  }
  const keys = await page.evaluate(() => keystrokes);
  const within = (most: number): string =>
    `${((100 * keys.filter(({ frames }) => frames <= most).length) / keys.length).toFixed(0)}%`;
  report(
    `${keys.length} keys in ${sample}: to the result in the DOM`,
    spread(keys.map((key) => key.ready)),
  );
  report("  to the painted result", spread(keys.map((key) => key.painted)));
  report(
    "  shown by the first frame after the key, and by the second",
    `${within(1)}, ${within(2)}`,
  );
  await page.close();
}

async function reportLongTasks(page: Page, what: string): Promise<void> {
  await page.waitForTimeout(1000);
  const tasks = await page.evaluate(() => longTasks.splice(0));
  const longest = tasks.length ? `${tasks.length}, the longest ${Math.max(...tasks)} ms` : "none";
  report(`  main-thread tasks over 50 ms while ${what}`, longest);
}

async function openLarge(path: string): Promise<Page> {
  const page = await open("");
  const size = ((await stat(path)).size / 1e6).toFixed(1);
  await page.evaluate(() => [longTasks, roundTrips].map((list) => list.splice(0)));
  const start = performance.now();
  await page.getByLabel("Open files").setInputFiles(path);
  await page.waitForFunction(() => roundTrips.length > 0);
  report(`Opening ${size} MB, to its first result`, `${(performance.now() - start).toFixed(0)} ms`);
  await reportLongTasks(page, "opening");
  return page;
}

async function typeInLarge(path: string): Promise<void> {
  const page = await openLarge(path);
  await page.locator(".cm-line").first().click();
  await page.keyboard.press("End");
  await page.evaluate(() => roundTrips.splice(0));
  const [worker] = page.workers();
  await worker?.evaluate(timeAnalyses);
  for (let word = 0; word < 30; word += 1) {
    await page.keyboard.type(" ;word", { delay: 50 });
    await page.waitForTimeout(400);
  }
  await reportLongTasks(page, "typing");
  const trips = await page.evaluate(() => roundTrips);
  const inWorker = (await worker?.evaluate(() => analyses)) ?? [];
  await page.close();
  report("  the worker, from the request to its answer", spread(inWorker));
  report("  the same with the messages there and back", spread(trips));
  const parse = Number(process.env.BENCH_OPT_MS);
  const ratio = parse / percentile(inWorker, 0.5);
  if (ratio)
    report("  opt-22 parsing it", `${parse.toFixed(1)} ms: ${ratio.toFixed(1)}x the worker's`);
}

try {
  await download("Playground", "");
  await download("Read-only embed", "?embed&readonly");
  await typeInSample("first-kernel", "alloca");
  await typeInSample("assembly", "amdhsa_next_free_vgpr");
  if (process.env.BENCH_IR) await typeInLarge(process.env.BENCH_IR);
  if (process.env.BENCH_LIBRARY) await openLarge(process.env.BENCH_LIBRARY);
} finally {
  await browser.close();
  site.close();
}
