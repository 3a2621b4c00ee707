import { readFileSync } from "node:fs";
import { listen } from "../tools/host";
import { test as base, expect, kernel, sampleText } from "./playground";

const test = base.extend({
  /** Opens an article in a 700-pixel column, from another origin. */
  article: async ({ app }, use) => {
    const pages = { "/kernel.ll": sampleText("preload.ll") };
    const host = await listen((request, response) => {
      response.setHeader("Content-Type", "text/html; charset=utf-8");
      response.statusCode = request.url in pages ? 200 : 404;
      response.end(pages[request.url]);
    });
    await use(async (body, page = app.page) => {
      pages["/"] = `<!doctype html><main style="width: 700px">${body}</main>`;
      await page.goto(host.address.replace("127.0.0.1", "localhost"));
      return page.frameLocator("iframe").first();
    });
    host.close();
  },
});

const script = (site) => `<script src="${site.address}wave-start.js" defer></script>`;
const element = (name, attributes = "") =>
  `<wave-start mcpu="gfx900" ${attributes}><pre>${kernel(name)}</pre></wave-start>`;

for (const way of ["As an iframe", "As an element"]) {
  test(`the code that Share gives ${way.toLowerCase()} carries the source and the state`, async ({
    app,
    article,
  }) => {
    await app.sample(
      "lds-size",
      "compare=1&b.mtriple=amdgcn-mesa-mesa3d&select=field:GRANULATED_LDS_SIZE",
    );
    const code = await app.shared(way);
    expect(code).not.toContain("sample=");
    const frame = await article(code);
    await expect(frame.locator(".cm-line")).toHaveText(sampleText("lds-size.ll").split("\n"));
    await expect(frame.locator(".particular strong")).toHaveText(["0", "3"]);
  });
}

test("an embed has the panes and theme asked for, and fits its column", async ({
  app,
  article,
  page,
}) => {
  const frame = await article(
    script(app.site) + element("k", 'panes="source,descriptor" theme="dark" readonly'),
  );
  await expect(frame.getByRole("tab")).toHaveText(["Descriptor"]);
  await expect(frame.locator(".prologue, .why, select")).toHaveCount(0);
  await expect(frame.locator("body")).toHaveCSS("background-color", "rgb(21, 24, 30)");
  await expect(frame.locator(".cm-content")).toHaveAttribute("contenteditable", "false");
  await expect(page.locator("wave-start pre")).toBeHidden();
  const slack = ({ scrollWidth, offsetHeight }) => [
    scrollWidth - innerWidth,
    offsetHeight - innerHeight,
  ];
  await expect.poll(() => frame.locator("html").evaluate(slack)).toEqual([0, 0]);
});

test("an embed is editable, opens in the playground, and leaves the drafts alone", async ({
  app,
  article,
  page,
}) => {
  await page.addInitScript(() => {
    IDBFactory.prototype.open = () => reportError(new Error("an embed opened the drafts"));
  });
  const frame = await article(`${script(app.site)}<wave-start src="kernel.ll"></wave-start>`);
  await frame.locator(".cm-content").press("ControlOrMeta+a");
  const link = frame.getByRole("link", { name: "Open in playground" });
  await page.keyboard.type(kernel("edited"));
  await expect(frame.locator(".prologue")).toContainText("edited");
  await expect(async () => {
    const opened = new app.constructor(await page.context().newPage(), app.site);
    await opened.page.goto(await link.getAttribute("href"));
    await expect(opened.editor).toContainText("@edited", { timeout: 3000 });
  }).toPass();
});

test("ten embeds load as they come into view, with one download of the engine", async ({
  app,
  article,
  page,
}) => {
  const ten = Array.from({ length: 10 }, (_, n) =>
    element(`k${n}`, 'select="field:USER_SGPR_COUNT"'),
  );
  const before = app.site.requests.length;
  const first = await article(
    `${script(app.site)}<input autofocus>${ten.join('<p style="height: 1200px"></p>')}`,
  );
  await expect(first.locator(".particular")).toBeVisible();
  await expect(page.locator("iframe")).toHaveCount(1);
  await expect(page.locator("main > input")).toBeFocused();
  expect(await page.evaluate(() => scrollY)).toBe(0);
  for (const [n, embed] of (await page.locator("wave-start").all()).entries()) {
    await embed.scrollIntoViewIfNeeded();
    await expect(embed.frameLocator("iframe").locator(".prologue")).toContainText(`k${n}`);
  }
  expect(app.site.requests.slice(before).filter((path) => path.endsWith(".wasm"))).toHaveLength(1);
});

test("an embed works in a sandbox, where storage is blocked", async ({ app, article }) => {
  const frame = await article(
    `<iframe sandbox="allow-scripts" width="700" height="900" src="${app.site.address}?embed#sample=assembly&v=1"></iframe>`,
  );
  await expect(frame.locator(".prologue")).toContainText("s_load_dword");
  await expect(frame.locator(".cm-content")).toContainText("fill:");
});

test("a missing src and a cut address each say so", async ({ app, article, page }) => {
  const frame = await article(
    `${script(app.site)}<wave-start src="lost.ll"></wave-start><iframe src="${app.site.address}?embed#file=a:eJ"></iframe>`,
  );
  await expect(page.getByRole("alert")).toContainText("lost.ll gave status 404");
  await expect(frame.getByRole("alert")).toContainText("cut short");
});

test("with scripts off, the plain code shows", async ({ app, article, browser }) => {
  const page = await browser.newPage({ javaScriptEnabled: false });
  await article(script(app.site) + element("plain"), page);
  await expect(page.getByText("@plain")).toBeVisible();
  await page.close();
});

test("the manual's HTML examples work", async ({ app, article }) => {
  const manual = readFileSync("../docs/embedding.md", "utf8");
  const examples = [...manual.matchAll(/^```html\n(.*?)^```/gms)].map((match) => match[1]);
  expect(examples.length).toBeGreaterThan(2);
  for (const example of examples) {
    const frame = await article(
      example.replaceAll("https://example.org/wavestart/", app.site.address),
    );
    await expect(frame.locator("button.row").first()).toBeVisible();
    await expect(frame.locator(".problems .error")).toHaveCount(0);
  }
});
