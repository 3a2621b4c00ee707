// Which build of the page this address gets.

import * as page from "rust/page.js";
import pageAddress from "rust/page_bg.wasm";
import * as viewer from "rust/viewer.js";
import viewerAddress from "rust/viewer_bg.wasm";

const query = new URLSearchParams(location.search);
export const embedded = query.has("embed");
const isViewer = embedded && query.has("readonly");

export function start(): Promise<unknown> {
  const address = new URL(isViewer ? viewerAddress : pageAddress, document.baseURI);
  return (isViewer ? viewer.default : page.default)({ module_or_path: address });
}

/** Gives `undefined` for a request that needs the worker or the whole engine. */
export function answerAtOnce(request: unknown): unknown {
  return (isViewer ? viewer.answerAtOnce : page.answerAtOnce)(request);
}
