import { execFileSync } from "node:child_process";
import { expect, kernel, linkTo, sampleText, test } from "./playground";

const ASSEMBLY = sampleText("assembly.s");

test("assembly opens with its includes, and a late one joins it", async ({ app, page }) => {
  const includes = '.include "common/sizes.inc"\n.include "late.inc"\n';
  await app.open();
  await app.drop({
    "sizes.inc": ".set SGPRS, 30\r\n",
    "main.s": includes + ASSEMBLY.replace("next_free_sgpr 6", "next_free_sgpr SGPRS + MORE"),
  });
  await expect(page.locator(".files .tab")).toHaveText(["main.s", "sizes.inc"]);
  await expect(app.problems).toContainText("late.inc");
  await app.drop({ "late.inc": ".set MORE, 8\n" });
  await expect(page.locator(".files .tab")).toHaveCount(3);
  await expect(app.item("field:GRANULATED_WAVEFRONT_SGPR_COUNT")).toContainText(/9:65$/);
});

test("a compiler's .s settles usage, until the source changes", async ({ app, page }) => {
  const figures = {
    num_vgpr: 70,
    num_agpr: 0,
    numbered_sgpr: 20,
    private_seg_size: 0,
    uses_vcc: 1,
  };
  const lines = Object.entries(figures).map(([key, value]) => `.set k.${key}, ${value}\n`);
  await app.open(linkTo(kernel("k"), { mcpu: "gfx900" }));
  await app.drop({ "k.s": lines.join("") });
  await expect(app.item("resource:vgprs")).toContainText(/[^≥] 70$/);
  await app.editor.press("Enter");
  await expect(page.getByText("k.s is stale")).toBeVisible();
  await expect(app.item("resource:vgprs")).toContainText("≥");
  await app.button("Use them anyway").click();
  await expect(app.item("resource:vgprs")).toContainText(/[^≥] 70$/);
});

test("two builds dropped together are compared", async ({ app, page }) => {
  await app.open();
  await app.drop({
    "old.s": ASSEMBLY,
    "new.s": ASSEMBLY.replaceAll(/(vgpr|vgpr_count:) 2/g, "$1 100"),
  });
  await expect(page.locator(".headline")).toContainText("falls from 10 to 2");
});

test("UTF-16 with CRLF reads like the clean file, and marks land in the right place", async ({
  app,
  page,
}) => {
  const text = `\ufeff; 🌊 größer\n${sampleText("bug-workgroup-id.s")}`.replaceAll("\n", "\r\n");
  await app.open();
  await app.choose("from powershell.txt", Buffer.from(text, "utf16le"));
  await expect(page.locator(".cm-lintRange-warning")).toHaveText("s2");
});

test("a binary opens as a table, and its link holds only the kernel", async ({
  app,
  page,
  stranger,
}) => {
  test.skip(!process.env.LLVM_MC, "LLVM_MC names no assembler");
  const flags = ["-triple=amdgcn-amd-amdhsa", "-mcpu=gfx900", "-filetype=obj"];
  await app.open();
  await app.choose("fill.o", execFileSync(process.env.LLVM_MC, flags, { input: ASSEMBLY }));
  await expect(page.locator(".extent .row")).toHaveText([/fill.*gfx900/]);
  await expect(app.prologue).toContainText("derived, not disassembled");
  await expect(app.prologue).not.toContainText("stack pointer");
  await expect(page).toHaveURL(/file=fill/);
  await stranger.open(new URL(page.url()).hash);
  await expect(stranger.editor).toContainText(".amdhsa_kernel fill");
  await expect(stranger.page.locator(".word code")).toHaveText(
    await page.locator(".word code").allTextContents(),
  );
});

test("a table of 10,000 kernels draws only what shows, and sorts and filters", async ({
  app,
  page,
}) => {
  const body = (n) => (n === 7777 ? '  call void asm sideeffect "", "~{v99}"()\n' : "");
  const rows = page.locator(".extent .row");
  await app.open();
  await app.choose(
    "many.ll",
    Array.from({ length: 10_000 }, (_, n) => kernel(`k${n}`, body(n))).join(""),
  );
  await app.tab("Kernels");
  await expect(page.locator(".kernels")).toContainText("10000 kernels");
  expect(await rows.count()).toBeLessThan(60);
  await page.locator(".kernels .scroll").evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await expect(rows.last()).toContainText("k9999");
  await expect(rows.last()).toBeInViewport();
  await page.getByTitle("Sort by VGPRs").click();
  await rows.filter({ hasText: "k7777" }).click();
  await expect(app.item("resource:vgprs")).toContainText("100");
  await page.getByRole("searchbox").fill("k123");
  await expect(rows).toHaveCount(11);
  expect(await app.copied("Copy the table")).toContain("k1234\t");
});

test("names that hold HTML stay text, under a policy that forbids inline code", async ({
  app,
  page,
}) => {
  const name = "<img src=x onerror=alert(1)>`</pre>";
  const text = `@"${name}v" = addrspace(3) global i32 poison
define amdgpu_kernel void @"${name}"(i32 %"${name}") {
  store volatile i32 0, ptr addrspace(3) @"${name}v"
  ret void
}`;
  await app.open();
  await app.drop({ "<img src=x>.ll": text });
  await expect(app.prologue).toContainText(name);
  for (const tab of ["Arguments", "Memory"]) {
    await app.tab(tab);
    await page.locator(".details button.row", { hasText: name }).last().click();
    await expect(app.why).toContainText(name);
  }
  await app.button("Samples").click();
  await expect(page.locator(".drafts")).toContainText(name);
  await expect(page.locator("img[src=x]")).toHaveCount(0);
  const policy = await page.locator("meta[http-equiv]").getAttribute("content");
  expect(policy).toMatch(/^default-src 'none'/);
  expect(policy).not.toMatch(/'unsafe-(inline|eval)'/);
});
