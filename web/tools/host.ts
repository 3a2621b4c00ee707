// Serves dist/ as a static host would, and starts a browser: for the tests and the other tools.

import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import type { LaunchOptions } from "@playwright/test";
import sirv from "sirv";

export const DIST = fileURLToPath(new URL("../../dist", import.meta.url));
const FOLDER = "/some/where";

export const LAUNCH: LaunchOptions = { executablePath: process.env.CHROMIUM };

export interface Host {
  /** Ends with a slash. */
  address: string;
  /** The path of each request so far. */
  requests: string[];
  close(): void;
}

export async function listen(respond: RequestListener, folder = ""): Promise<Host> {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    request.url = request.url?.startsWith(folder) ? request.url.slice(folder.length) : "/outside";
    requests.push(request.url);
    respond(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}${folder}/`;
  return { address, requests, close: () => server.close().closeAllConnections() };
}

/** With the headers that GitHub Pages sends, and under a sub-path as there. */
export function serveSite(): Promise<Host> {
  const files = sirv(DIST, {
    maxAge: 600,
    setHeaders: (response) => response.setHeader("Access-Control-Allow-Origin", "*"),
  });
  return listen(files, FOLDER);
}
