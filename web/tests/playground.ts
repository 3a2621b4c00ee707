// The page as the tests drive it. Every test also fails on a script error, on a breach of the
// content security policy, and on a request to another machine.

import { readdirSync, readFileSync } from "node:fs";
import { test as base, expect } from "@playwright/test";
import { serveSite } from "../tools/host";

export { expect };

export const SAMPLES = readdirSync("samples");
export const sampleText = (file) => readFileSync(`samples/${file}`, "utf8");
export const linkTo = (text, more = {}) => `#${new URLSearchParams({ text, ...more, v: "1" })}`;

export const kernel = (name, body = "") =>
  `define amdgpu_kernel void @${name}() {\n${body}  ret void\n}\n`;

export class Playground {
  constructor(page, site) {
    this.page = page;
    this.site = site;
    this.editor = page.locator(".cm-content");
    this.why = page.getByRole("region", { name: "Why" });
    this.prologue = page.getByRole("region", { name: "Prologue" });
    this.comparison = page.getByRole("region", { name: "Comparison" });
    this.problems = page.locator(".problems");
    this.dialog = page.getByRole("dialog");
  }

  async open(address = "") {
    await this.page.goto("about:blank");
    await this.page.goto(this.site.address + address);
    await this.editor.waitFor();
    await this.problems.waitFor();
  }

  sample(name, more = "") {
    return this.open(`#sample=${name}&${more}&v=1`);
  }

  item(name) {
    return this.page.locator(`button[data-item="${name}"]`).first();
  }

  line(text) {
    return this.page.locator(".cm-line", { hasText: text }).last();
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  tab(name) {
    return this.page.getByRole("tab", { name }).click();
  }

  /** Selects `old` in the last line that holds `near`, and types over it. */
  async retype(near, old, typed) {
    await this.line(near).click();
    await this.line(near).evaluate((line, old) => {
      const walker = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
      const place = (offset) => {
        walker.currentNode = line;
        while (offset > walker.nextNode().length) offset -= walker.currentNode.length;
        return [walker.currentNode, offset];
      };
      const at = line.textContent.indexOf(old);
      const seen = new Promise((done) => document.addEventListener("selectionchange", done));
      getSelection().setBaseAndExtent(...place(at), ...place(at + old.length));
      return seen;
    }, old);
    await (typed ? this.page.keyboard.type(typed) : this.page.keyboard.press("Delete"));
  }

  async paste(text) {
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.editor.press("ControlOrMeta+a");
    await this.page.keyboard.press("ControlOrMeta+v");
  }

  /** Takes each file's name and its text or bytes. */
  async drop(files) {
    const encoded = Object.entries(files).map(([name, it]) => [name, [...Buffer.from(it)]]);
    const dataTransfer = await this.page.evaluateHandle((files) => {
      const transfer = new DataTransfer();
      for (const [name, bytes] of files)
        transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    }, encoded);
    await this.page.locator(".source").dispatchEvent("drop", { dataTransfer });
  }

  choose(name, content) {
    const file = { name, mimeType: "application/octet-stream", buffer: Buffer.from(content) };
    return this.page.getByLabel("Open files").setInputFiles(file);
  }

  async copied(label) {
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    await this.button(label).click();
    const read = () => this.page.evaluate(() => navigator.clipboard.readText());
    await expect.poll(read).not.toBe("");
    return read();
  }

  async shared(label) {
    await this.button("Share").click();
    const text = await this.dialog.getByRole("textbox", { name: label }).inputValue();
    await this.page.keyboard.press("Escape");
    return text;
  }
}

export const test = base.extend({
  site: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads what a fixture needs from it
    async ({}, use) => {
      const site = await serveSite();
      await use(site);
      site.close();
    },
    { scope: "worker" },
  ],
  app: async ({ page, site }, use) => {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on(
      "console",
      (line) => /Security Policy|panicked/.test(line.text()) && faults.push(line.text()),
    );
    page.on(
      "request",
      (request) =>
        /^https?:\/\/(?!127\.0\.0\.1|localhost)/.test(request.url()) && faults.push(request.url()),
    );
    await use(new Playground(page, site));
    expect(faults).toEqual([]);
  },
  /** The page in a browser profile that has never seen it. */
  stranger: async ({ browser, site, viewport }, use) => {
    const context = await browser.newContext({ viewport });
    await use(new Playground(await context.newPage(), site));
    await context.close();
  },
});
