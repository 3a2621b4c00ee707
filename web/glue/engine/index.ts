// Where a request is answered. A worker's answer always misses the frame that follows a key, so
// quick requests are answered on this thread, and only the others go to the worker.

import { answerAtOnce } from "../module";
import { askWorker, compiledEngine, isWorkerBusy } from "./remote";

export { stopEngine, watchEngine } from "./remote";

/** The page's own module reads only plain IR. The whole engine takes over once it is here. */
let atOnce = answerAtOnce;
let hasTrapped = false;
let isAdopting = false;

export async function askEngine(request: unknown): Promise<unknown> {
  // The page's own code returns first, so that a trap cannot unwind through it.
  await undefined;
  try {
    const answer = hasTrapped || isWorkerBusy() ? undefined : atOnce(request);
    if (answer !== undefined) return answer;
  } catch {
    hasTrapped = true;
  }
  const answer = await askWorker(request);
  // Should that fail, the worker goes on answering.
  if (!isAdopting) adoptWholeEngine().catch(() => undefined);
  return answer;
}

async function adoptWholeEngine(): Promise<void> {
  isAdopting = true;
  const whole = await import("rust/engine.js");
  await whole.default({ module_or_path: compiledEngine() });
  atOnce = whole.answerAtOnce;
}
