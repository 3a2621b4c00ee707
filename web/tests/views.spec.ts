import { expect, SAMPLES, sampleText, test } from "./playground";

test("pointing at a value marks its source and what it follows from", async ({ app, page }) => {
  await app.open();
  await app.item("resource:lds").hover();
  await expect(app.line("@tile = ").locator(".cause").first()).toBeVisible();
  await app.item("prologue:0").focus();
  await expect(app.item("input:scratch wave offset")).toHaveClass(/related/);
  await expect(app.line("= alloca").locator(".cause").first()).toBeVisible();
  await page.mouse.move(0, 0);
  await expect(page.locator(".cause")).toHaveCount(0);
});

test("the cursor marks what its line causes", async ({ app }) => {
  await app.open();
  await app.line("= alloca").click();
  await expect(app.item("resource:scratch")).toHaveClass(/related/);
  await expect(app.item("resource:lds")).not.toHaveClass(/related/);
});

test("a reason's links lead back to the source", async ({ app, page }) => {
  await app.sample("first-kernel", "select=field:PRIVATE_SEGMENT_FIXED_SIZE");
  const links = app.why.locator(".particular .link");
  for (
    let hops = 0;
    hops < 4 && (await links.and(page.locator(".to-source")).count()) === 0;
    hops++
  ) {
    await links.first().click();
  }
  await links.and(page.locator(".to-source")).first().click();
  await expect(app.editor).toBeFocused();
  expect(await page.evaluate(() => getSelection().toString())).toContain("%trace");
});

test("what an edit or a target changes is marked with its old value", async ({ app, page }) => {
  await app.open();
  await app.retype("@tile = ", "256", "512");
  await expect(app.item("resource:lds")).toContainText("2048");
  await expect(app.item("resource:lds").locator("del")).toContainText("1024");
  await page.getByLabel("Processor").selectOption("gfx942");
  await expect(app.item("field:USER_SGPR_COUNT").locator("del")).toHaveText("6");
  await expect(app.item("resource:lds")).not.toHaveClass(/changed/);
});

test("a word is drawn bit by bit, and its defaults fold away", async ({ app, page }) => {
  await app.open();
  const word = page.locator(".word", { hasText: "COMPUTE_PGM_RSRC2" });
  await expect(word).toContainText("0x0000008d");
  await expect(word.locator('.block[data-item="field:USER_SGPR_COUNT"]')).toHaveText("00110");
  await expect(app.item("field:ENABLE_TRAP_HANDLER")).toHaveCount(0);
  await page.getByRole("button", { name: /at their defaults/ }).click();
  await expect(app.item("field:ENABLE_TRAP_HANDLER")).toBeVisible();
});

test("packed ids show their bits", async ({ app, page }) => {
  await app.sample("gfx12-ids", "view=registers");
  await expect(page.locator(".packed", { hasText: "ttmp7" })).toContainText("[31:16]");
  await expect(page.locator(".packed", { hasText: "v0" })).toContainText("[29:20]");
});

test("the kernarg map shows padding and hidden arguments", async ({ app, page }) => {
  await app.sample("arguments", "view=arguments");
  await expect(page.locator(".strip .padding").first()).toHaveCSS("grid-column", "3 / 10");
  await expect(app.item("argument:60")).toContainText("hidden_group_size_x");
  await page.locator('.block[data-item="argument:8"]').click();
  await expect(app.why).toContainText("out");
});

test("the stack follows the deepest chain, and LDS its layout", async ({ app, page }) => {
  const blocks = page.locator(".shares .block");
  await app.sample("call-stack", "view=memory");
  await expect(blocks).toHaveText([/root/, /branch/, /leaf/]);
  await app.sample("dynamic-stack", "view=memory");
  await expect(blocks.last()).toHaveText("unbounded");
  await app.sample("dynamic-lds", "view=memory");
  await expect(app.item("lds:tile")).toContainText("at 112");
});

test("occupancy is charted, with its limiter and the next step", async ({ app, page }) => {
  await app.sample("occupancy", "view=occupancy");
  await expect(page.locator(".verdict")).toContainText("3 of 8 waves per SIMD, limited by VGPRs");
  await expect(page.locator(".next-step")).toContainText(/4 fewer VGPRs.* 4 waves/);
  await expect(page.getByRole("img", { name: /132 VGPRs allow 3/ })).toBeVisible();
  await expect(page.getByRole("img", { name: /LDS/ })).toBeVisible();
});

test("a comparison has only what differs, with reasons", async ({ app, page }) => {
  await app.sample("lds-size");
  await app.button("Compare").click();
  await expect(app.comparison).toContainText("Nothing differs");
  await page
    .getByRole("group", { name: "Side B" })
    .getByLabel("Operating system")
    .selectOption("Mesa");
  const difference = page.locator(".difference", { has: app.item("field:GRANULATED_LDS_SIZE") });
  await expect(difference.locator(".row > :last-child")).toHaveText(["0", "3"]);
  await expect(difference).toContainText("command processor");
  await expect(page.locator(".difference", { hasText: "FLOAT_ROUND_MODE_32" })).toHaveCount(0);
});

test("a comparison of two texts leads with occupancy", async ({ app, page }) => {
  await app.sample("occupancy");
  await app.button("Compare").click();
  await app.button("Edit a copy").click();
  await app.retype("call void asm", "67", "63");
  await expect(page.locator(".headline")).toContainText("rises from ≤ 3 to ≤ 4");
});

test("two register values differ in a named field", async ({ app }) => {
  await app.open();
  await app.paste("RSRC2=0x891\nRSRC2=0x091");
  await expect(app.problems).toContainText("ENABLE_VGPR_WORKITEM_ID goes from 1 to 0");
  await app.paste("COMPUTE_PGM_RSRC2=0x891");
  await app.button("Compare").click();
  await app.button("Edit a copy").click();
  await app.retype("RSRC2", "891", "091");
  await expect(app.item("field:ENABLE_VGPR_WORKITEM_ID")).toBeVisible();
});

test("the tour visits every sample, and only the bugs have problems", async ({ app, page }) => {
  await app.open();
  const seen = [];
  for (const _ of SAMPLES) {
    await expect(page.locator(".tour")).toContainText(`Tour ${seen.length + 1} of`);
    await expect(page.locator(".prologue, .difference").first()).toBeVisible();
    const file = await page.locator(".files").innerText();
    expect(sampleText(file), file).toContain("Try:");
    const faults = app.problems.locator(".error, .warning");
    expect((await faults.count()) > 0, file).toBe(file.startsWith("bug-"));
    seen.push(file);
    await app.button("Next sample").click();
  }
  expect(seen.toSorted()).toEqual(SAMPLES);
});

test("the reference is searchable, and leads to examples", async ({ app }) => {
  await app.open();
  await app.button("Reference").click();
  const rules = app.dialog.getByRole("listitem");
  await expect(rules.first().getByRole("link", { name: "Example" })).toBeVisible();
  await app.dialog.getByRole("searchbox").fill("tonga 96");
  await rules.first().getByRole("link", { name: "Example" }).click();
  await expect(app.why.locator(".rule")).toContainText("Tonga");
});

test("every view can be copied", async ({ app }) => {
  await app.open();
  expect(await app.copied("Copy the source")).toBe(sampleText("first-kernel.ll"));
  expect(await app.copied("Copy the prologue")).toContain("s_addc_u32 s1, s1, 0");
  expect(await app.copied("Copy the reasons")).toContain("LDS");
  for (const [tab, label, text] of [
    ["Descriptor", "descriptor", "COMPUTE_PGM_RSRC2 = 0x0000008d"],
    ["Registers", "registers", "s[4:5]"],
    ["Arguments", "arguments", "offset 8, size 4"],
    ["Memory", "memory", "tile"],
    ["Occupancy", "occupancy", "10"],
    ["Metadata", "metadata", ".kernarg_segment_size"],
    ["Export", "Assembly skeleton", ".amdhsa_kernel mirror"],
    ["Export", "C header", "offsetof"],
  ]) {
    await app.tab(tab);
    expect(await app.copied(`Copy the ${label}`)).toContain(text);
  }
  await app.sample("lds-size", "compare=1&b.mtriple=amdgcn-mesa-mesa3d");
  expect(await app.copied("Copy the comparison")).toContain("GRANULATED_LDS_SIZE");
});
