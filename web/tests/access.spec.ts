import AxeBuilder from "@axe-core/playwright";
import puppeteer from "puppeteer-core";
import { expect, test } from "./playground";

const SCREENS = [
  ["1440 wide, light", { viewport: { width: 1440, height: 900 }, colorScheme: "light" }],
  ["1440 wide, dark", { viewport: { width: 1440, height: 900 }, colorScheme: "dark" }],
  ["390 wide", { viewport: { width: 390, height: 844 }, colorScheme: "light" }],
];

async function check(page, state) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  const found = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`));
  expect.soft(found, state).toEqual([]);
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  expect.soft(overflow, state).toBeLessThanOrEqual(0);
}

for (const [name, screen] of SCREENS) {
  test.describe(name, () => {
    test.use(screen);
    test.slow();

    test("axe finds nothing in any view, and nothing scrolls sideways", async ({ app, page }) => {
      await app.open();
      const paper = screen.colorScheme === "dark" ? "rgb(21, 24, 30)" : "rgb(255, 255, 255)";
      await expect(page.locator("body")).toHaveCSS("background-color", paper);
      await check(page, "first screen");
      await page.getByLabel("Processor").selectOption("gfx90a");
      await app.item("resource:vgprs").click();
      await expect(app.why.locator(".particular")).toBeInViewport();
      await check(page, "a change and a selection");
      await app.button("Close").click();
      for (const tab of ["Registers", "Arguments", "Memory", "Occupancy", "Metadata", "Export"]) {
        await app.tab(tab);
        await check(page, tab);
      }
      for (const dialog of ["Samples", "Help", "Reference", "Share"]) {
        await app.button(dialog).click();
        await check(page, dialog);
        await page.keyboard.press("Escape");
      }
      await app.retype("= alloca", "float", "flaot");
      await expect(page.locator(".state")).toContainText("Stale");
      await check(page, "an error");
      await app.sample("pal-scratch", "view=kernels");
      await check(page, "the table");
      await app.sample("hidden-arguments", "compare=1&b.code-object-version=4");
      await check(page, "a comparison");
    });
  });
}

test("the keyboard alone reaches a value, a view and a dialog", async ({ app, page }) => {
  const tabTo = async (target) => {
    for (let presses = 0; presses < 80; presses++) {
      if (await target.evaluate((element) => element === document.activeElement)) return;
      await page.keyboard.press("Tab");
    }
    await expect(target).toBeFocused();
  };
  await app.open();
  await tabTo(app.button("Samples"));
  await page.keyboard.press("Enter");
  await expect(app.dialog).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(app.button("Samples")).toBeFocused();
  await tabTo(app.item("prologue:0"));
  await page.keyboard.press("Enter");
  await expect(app.why).toContainText("s_add_u32");
  await page.keyboard.press("ArrowDown");
  await expect(app.why).toContainText("s_addc_u32");
  await page.keyboard.press("Escape");
  await expect(app.why).toContainText("Notes");
  await tabTo(page.getByRole("tab", { name: "Descriptor" }));
  await page.keyboard.press("ArrowRight");
  await expect(page.getByRole("tabpanel", { name: "Registers" })).toBeVisible();
});

test("panes resize by pointer and by key", async ({ app, page }) => {
  await app.open();
  const width = async (pane) => (await page.locator(pane).boundingBox()).width;
  await page.getByRole("separator", { name: "Width of the source" }).hover();
  await page.mouse.down();
  await page.mouse.move(720, 400);
  await page.mouse.up();
  expect(await width(".source")).toBe(720);
  const before = await width(".why");
  await page.getByRole("separator", { name: "Width of the reasons" }).press("ArrowLeft");
  expect(await width(".why")).toBeGreaterThan(before);
});

test("Firefox shows a result, follows an edit and keeps the draft", async ({ site }) => {
  test.skip(!process.env.FIREFOX, "FIREFOX names no browser");
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX,
  });
  try {
    const page = await browser.newPage();
    const prologue = () =>
      page.evaluate(() => document.querySelector(".prologue")?.textContent ?? "");
    await page.goto(site.address);
    await expect.poll(prologue).toContain("s_add_u32");
    await page.locator(".cm-content").click();
    await page.keyboard.down("Control");
    await page.keyboard.press("a");
    await page.keyboard.up("Control");
    await page.keyboard.type("define amdgpu_kernel void @typed() { ret void }");
    await expect.poll(prologue).toContain("typed");
    await page.goto("about:blank");
    await page.goto(site.address);
    await expect.poll(prologue).toContain("typed");
  } finally {
    await browser.close();
  }
});
