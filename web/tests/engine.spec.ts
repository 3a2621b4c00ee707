// Which thread answers, what it downloads, and what happens when it fails.

import { expect, kernel, linkTo, sampleText, test } from "./playground";

const breakEncoder = () => {
  TextEncoder.prototype.encode = () => {
    throw new WebAssembly.RuntimeError("unreachable");
  };
};

/** Opens a file, which only the worker does, and gives that worker. */
async function openInWorker(app, text) {
  await app.open();
  await app.choose("opened.ll", text);
  await expect(app.prologue).toContainText("opened");
  return app.page.workers()[0];
}

/** Types a key after a kernel's name, and gives the prologue pane of the frame that follows. */
async function prologueAfterKey(app, line, name) {
  await app.retype(line, name, name);
  await app.page.evaluate(() => {
    const read = () => document.querySelector(".prologue").textContent;
    window.nextFrame = new Promise((done) =>
      addEventListener("input", () => requestAnimationFrame(() => done(read())), { once: true }),
    );
  });
  await app.page.keyboard.press("x");
  return app.page.evaluate(() => nextFrame);
}

test("plain IR needs no worker, and its result is in the frame after the key", async ({ app }) => {
  const before = app.site.requests.length;
  await app.open();
  expect(await prologueAfterKey(app, "define", "mirror")).toContain("mirrorx");
  expect(app.site.requests.slice(before).join()).not.toMatch(/engine|worker/);
});

test("so is assembly's, once the whole engine is here", async ({ app }) => {
  const text = sampleText("assembly.s").replace("s_load", "s_mov_b32 s3, name\n  s_load");
  await app.open(linkTo(text));
  await expect(async () => {
    const shown = await prologueAfterKey(app, "s_mov_b32", "name");
    expect(shown).toContain((await app.line("s_mov_b32").textContent()).trim());
  }).toPass();
});

test("a short text that expands is left to the worker", async ({ app, page }) => {
  await app.sample("assembly");
  await expect(page).toHaveURL(/sample=/);
  await page.workers()[0].evaluate(breakEncoder);
  await app.paste(`.rept 2\n.endr\n${sampleText("assembly.s")}`);
  await expect(page.getByRole("alert")).toContainText("The engine stopped");
});

test("after a trap on the page's own thread, the worker answers", async ({ app, page }) => {
  await app.open();
  await page.evaluate(breakEncoder);
  await app.retype("define", "mirror", "revived");
  await expect(app.prologue).toContainText("revived");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("if the worker dies, the page says so, keeps the text and starts another", async ({
  app,
  page,
}) => {
  const worker = await openInWorker(app, `${kernel("opened")}; old\n;${" long".repeat(8000)}`);
  await expect(page).toHaveURL(/file=/);
  await worker.evaluate(breakEncoder);
  await app.retype("; old", "old", "é");
  await expect(page.getByRole("alert")).toContainText("The engine stopped");
  await expect(app.editor).toContainText("; é");
  await app.retype("define", "opened", "revived");
  await expect(app.prologue).toContainText("revived");
  await expect(page.locator(".state")).toBeEmpty();
});

test("a long read shows progress and can be cancelled", async ({ app, page }) => {
  const worker = await openInWorker(app, kernel("opened"));
  // A disk that never answers.
  await worker.evaluate(() => {
    FileReaderSync.prototype.readAsArrayBuffer = () => {
      for (;;);
    };
  });
  await app.choose("slow.so", "\x7fELF");
  await expect(page.getByRole("progressbar")).toBeVisible();
  await app.button("Cancel").click();
  await expect(page.getByRole("progressbar")).toBeHidden();
  await app.retype("define", "opened", "after");
  await expect(app.prologue).toContainText("after");
});

test("a failed download of the engine is told, and tried again", async ({ app, page }) => {
  await app.open();
  await page.route(/engine_bg/, (route) => route.abort());
  await app.paste(sampleText("assembly.s"));
  await expect(page.getByRole("alert")).toContainText("did not load");
  await page.unrouteAll();
  await page.keyboard.press("Enter");
  await expect(app.prologue).toContainText("fill");
});

test("a read-only embed downloads the smaller build, and no other", async ({ app }) => {
  const before = app.site.requests.length;
  await app.page.goto(`${app.site.address}?embed&readonly#sample=first-kernel&v=1`);
  await expect(app.prologue).toContainText("mirror");
  const modules = app.site.requests.slice(before).filter((path) => path.endsWith(".wasm"));
  expect(modules).toEqual([expect.stringContaining("viewer")]);
});
