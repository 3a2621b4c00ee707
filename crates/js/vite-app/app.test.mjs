import assert from "node:assert/strict";
import { test } from "node:test";
import { chromium } from "playwright-core";
import { build, createServer, preview } from "vite";

const servers = {
  development: async () => (await createServer()).listen(),
  production: async () => (await build()) && preview(),
};

for (const [mode, start] of Object.entries(servers)) {
  test(`the package explains a kernel in ${mode}`, async (context) => {
    const server = await start();
    context.after(() => server.close());
    const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
    context.after(() => browser.close());
    const page = await browser.newPage();
    await page.goto(server.resolvedUrls.local[0]);
    assert.equal(await page.textContent("output"), "s[0:3]");
  });
}
