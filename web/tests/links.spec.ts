import { randomBytes } from "node:crypto";
import { deflateSync } from "node:zlib";
import { expect, kernel, linkTo, SAMPLES, test } from "./playground";

const fragmentOf = (address) => new URL(address).hash;

/** All that a visitor sees of the document. Marks of recent changes are not part of it. */
const seen = (app) =>
  app.page.evaluate(() => {
    const copy = document.querySelector("main").cloneNode(true);
    for (const passing of copy.querySelectorAll("del, .changes, .cm-gutters")) passing.remove();
    // The editor draws only some lines past those in view, and how many depends on its history.
    for (const line of [...copy.querySelectorAll(".cm-line")].slice(30)) line.remove();
    const values = [...document.querySelectorAll("select, input")].map(
      (it) => it.value + it.checked,
    );
    return [copy.textContent.replace(/\s/g, ""), values];
  });

test("a link to each sample restores all of its state in a fresh profile", async ({
  app,
  page,
  stranger,
}) => {
  test.slow();
  await app.open();
  for (const [index] of SAMPLES.entries()) {
    await expect(page.locator(".tour")).toContainText(`Tour ${index + 1} of`);
    await page.locator(".result button.row").first().click();
    await expect(page).toHaveURL(/#sample=[\w-]+&.*select=.*&v=1$/);
    expect(page.url().length - app.site.address.length).toBeLessThan(140);
    // The address follows a click after a moment, and may hold the sample's own selection till then.
    await expect(async () => {
      await stranger.open(fragmentOf(page.url()));
      await expect.poll(() => seen(stranger), { timeout: 3000 }).toEqual(await seen(app));
    }).toPass({ timeout: 30_000 });
    await app.button("Next sample").click();
  }
});

test("a link carries non-ASCII source, options, usage, kernel, view and selection", async ({
  app,
  page,
  stranger,
}) => {
  await app.open();
  await app.paste(`; größer, 波, 🌊\n${kernel("first")}${kernel('"zwölf"')}`);
  await page.getByLabel("Kernel", { exact: true }).selectOption({ label: "zwölf" });
  await page.getByLabel("Processor").selectOption("gfx1100");
  await page.getByLabel("infer attributes").check();
  await page.getByRole("textbox", { name: "VGPRs used" }).fill("100");
  await app.tab("Occupancy");
  await app.item("resource:vgprs").click();
  await expect(page).toHaveURL(/select=resource:vgprs/);
  await stranger.open(fragmentOf(page.url()));
  await expect(stranger.editor).toContainText("größer, 波, 🌊");
  await expect.poll(() => seen(stranger)).toEqual(await seen(app));
});

test("a link can point at a rule", async ({ app }) => {
  await app.sample("first-kernel", "select=rule:target");
  await expect(app.why).toContainText("Choosing the target");
});

test("the draft survives a reload, a sample, a file and a link", async ({ app, page }) => {
  await app.open();
  await app.paste(kernel("precious"));
  await expect(app.prologue).toContainText("precious");
  await page.reload();
  await expect(app.editor).toContainText("@precious");
  await app.button("Samples").click();
  await page.getByRole("link", { name: "Kernarg preload" }).click();
  await app.retype("define", "scale", "second");
  await app.drop({ "third.ll": kernel("third") });
  await expect(app.editor).toContainText("@third");
  await app.open(linkTo(kernel("fourth")));
  await app.button("Samples").click();
  await expect(page.locator(".drafts li")).toHaveCount(3);
  await page.locator(".drafts .link").last().click();
  await expect(app.editor).toContainText("@precious");
});

test("two tabs that edit one draft both keep their text", async ({ app, context, page }) => {
  await app.open();
  await app.paste(kernel("shared"));
  await expect(page).toHaveURL(/file=/);
  const twin = new app.constructor(await context.newPage(), app.site);
  await twin.open();
  await twin.retype("define", "shared", "theirs");
  await expect(twin.prologue).toContainText("theirs");
  await app.retype("define", "shared", "ours");
  await app.button("Samples").click();
  await expect(page.locator(".drafts li")).toHaveText([/ours/, /theirs/]);
});

test("a draft of version 1 opens", async ({ app, page }) => {
  await app.open();
  const side = {
    files: [{ id: 7, name: "old.ll", content: kernel("a") + kernel("kept") }],
    kernel: "kept",
    row: 1,
  };
  const options = { mcpu: "gfx803", usage: "vgprs=40", dynamic_lds: 64, defsyms: [] };
  const stored = {
    main: { ...side, options },
    view: "memory",
    selection: { kind: "resource", key: "vgprs" },
  };
  await page.evaluate(async (stored) => {
    const opening = indexedDB.open("wavestart");
    await new Promise((done) => opening.addEventListener("success", done));
    const drafts = opening.result.transaction("drafts", "readwrite").objectStore("drafts");
    drafts.put({ version: 1, id: "old", title: "old", saved: 1 }, "about:old");
    drafts.put(stored, "document:old");
    await new Promise((done) => drafts.transaction.addEventListener("complete", done));
  }, stored);
  await app.open();
  await expect(page).toHaveURL(
    /kernel=kept&mcpu=gfx803&usage=vgprs%3D40&dynamic-lds=64&file=old.ll:.*view=memory&select=resource:vgprs/,
  );
  await expect(app.why).toContainText("40");
});

test("back and forward move between documents", async ({ app, page }) => {
  await app.open();
  await app.retype("define", "mirror", "edited");
  await app.button("Next sample").click();
  await expect(app.editor).toContainText("@fill");
  await page.goBack();
  await expect(app.editor).toContainText("@edited");
  await page.goForward();
  await expect(app.comparison).toBeVisible();
  await page.evaluate(() => location.assign("#sample=r600&v=1"));
  await expect(app.editor).toContainText("redwood");
});

test("a cut, damaged or inflating link raises an alert and leaves the draft", async ({
  app,
  page,
}) => {
  await app.open();
  await app.paste(kernel("precious"));
  await expect(page).toHaveURL(/file=/);
  const whole = fragmentOf(page.url());
  const bomb = deflateSync(Buffer.alloc(50e6)).toString("base64url");
  for (const fragment of [
    whole.slice(0, -12),
    whole.replace(/:\w{8}/, ":"),
    `#file=a:${bomb}&v=1`,
    "#sample=no&v=1",
  ]) {
    await app.open(fragment);
    await expect(page.getByRole("alert")).toContainText("This link cannot be opened");
    await expect(app.editor).toContainText("@precious");
  }
});

test("a long link gets a warning, and past the limit the address is cleared", async ({
  app,
  page,
}) => {
  const noise = (bytes) => randomBytes(bytes).toString("hex").replace(/.{64}/g, "; $&\n");
  await app.open();
  await app.choose("long.ll", kernel("long") + noise(3200));
  await expect(page).toHaveURL(/file=long/);
  await app.button("Share").click();
  await expect(app.dialog).toContainText("chat tools");
  await page.keyboard.press("Escape");
  await app.choose("huge.ll", kernel("huge") + noise(320_000));
  await expect(page.getByText("The address bar no longer holds this text")).toBeVisible();
  expect(page.url()).toBe(app.site.address);
  await page.reload();
  await expect(app.editor).toContainText("@huge");
});

test("Share has Markdown, and an address for Compiler Explorer", async ({ app, page }) => {
  await app.open();
  expect(await app.shared("Markdown for a bug report")).toContain("COMPUTE_PGM_RSRC2");
  await app.button("Share").click();
  expect(await app.copied("Copy: Link")).toBe(page.url());
  await expect(page.getByRole("link", { name: "Open in Compiler Explorer" })).toHaveAttribute(
    "href",
    /^https:\/\/godbolt\.org\//,
  );
});
