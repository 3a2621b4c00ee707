// Expected ABI values here are llc 22's for the same text.

import { expect, kernel, linkTo, test } from "./playground";

test("the first screen has the source, the prologue, the descriptor and the notes", async ({
  app,
}) => {
  await app.open();
  await expect(app.line("@mirror")).toBeInViewport();
  await expect(app.item("prologue:0")).toContainText("s_add_u32 s0, s0, s7");
  await expect(app.item("field:USER_SGPR_COUNT")).toBeInViewport();
  await expect(app.why).toContainText("descriptor");
  await expect(app.problems).toContainText("none");
  await app.button("Get IR from HIP, OpenCL or Triton").click();
  await expect(app.dialog).toContainText("--offload-device-only");
});

test("both of the first sample's edits do what they say", async ({ app }) => {
  await app.open();
  await app.retype("%i = call", "id.x", "id.y");
  await expect(app.prologue).toContainText("v1");
  await app.retype("RUN:", "900", "942");
  await expect(app.prologue).toContainText("No instruction is needed");
  await expect(app.page.getByLabel("Processor")).toHaveValue("gfx942");
});

test("an error shows in place, and the last good result stays as stale", async ({ app, page }) => {
  await app.open();
  await app.retype("= alloca", "float", "flaot");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("flaot");
  await expect(page.locator(".state")).toContainText("Stale");
  await expect(app.item("prologue:0")).toContainText("s_add_u32");
  await app.retype("= alloca", "flaot", "float");
  await expect(page.locator(".state")).toBeEmpty();
});

test("other text with an error in it replaces the result", async ({ app }) => {
  await app.open();
  await app.paste(`${kernel("pasted")}\nnonsense here`);
  await expect(app.prologue).toContainText("pasted");
  await expect(app.problems).toContainText("error");
  await expect(app.page.locator(".files")).toHaveText("untitled");
  await app.editor.clear();
  await expect(app.page.getByText("No kernel to show yet")).toBeVisible();
  await expect(app.problems).toContainText("none");
});

test("the controls override the source until they are reset", async ({ app, page }) => {
  await app.sample("flat-scratch-gfx9");
  await page.getByLabel("Processor").selectOption("gfx1030");
  await expect(app.prologue).toContainText("s_setreg_b32");
  await page.getByLabel("Wave size").selectOption("64");
  await expect(page).toHaveURL(/mattr=%2Bwavefrontsize64/);
  await page.getByLabel("Code object version").selectOption("4");
  await expect(page).toHaveURL(/code-object-version=4/);
  await app.button("Reset").click();
  await expect(app.prologue).toContainText("flat_scratch_lo");
  await expect(page.getByLabel("Processor")).toHaveValue("gfx900");
});

test("the picker and the cursor both choose a kernel", async ({ app, page }) => {
  await app.sample("pal-scratch");
  await page.getByLabel("Kernel", { exact: true }).selectOption({ label: "hull" });
  await expect(app.prologue).toContainText("s_mov_b32 s0, s8");
  await app.line("@compute").click();
  await expect(app.prologue).toContainText("0x10");
});

test("a value in doubt says so, and leads to the control that settles it", async ({
  app,
  page,
}) => {
  await app.open();
  await app.item("field:GRANULATED_WORKITEM_VGPR_COUNT").click();
  await expect(app.why).toContainText("A lower bound");
  await app.button("State the VGPRs used").click();
  await page.keyboard.type("96");
  await expect(app.item("field:GRANULATED_WORKITEM_VGPR_COUNT")).toContainText(/ 23$/);
  await expect(app.why).not.toContainText("A lower bound");
});

test("dynamic LDS and the workgroup size move occupancy", async ({ app, page }) => {
  await app.sample("dynamic-lds");
  await expect(app.item("occupancy:")).toContainText("≤ 8");
  await page.getByRole("textbox", { name: "dynamic LDS" }).fill("32768");
  await expect(app.item("occupancy:")).toContainText(/\b1$/);
  await page.getByRole("textbox", { name: "workgroup size" }).fill("512");
  await expect(app.item("occupancy:")).toContainText(/\b2$/);
});

for (const [typed, offered] of [
  ['"amdgpu-no-disp', "amdgpu-no-dispatch-ptr"],
  ["@llvm.amdgcn.workgr", "llvm.amdgcn.workgroup.id.x"],
  [".amdhsa_next_free_v", ".amdhsa_next_free_vgpr"],
]) {
  test(`the editor completes and explains ${offered}`, async ({ app, page }) => {
    await app.open(linkTo(""));
    await app.editor.pressSequentially(typed);
    await expect(page.locator(".cm-completionInfo")).toContainText(/\w+ \w+/);
    await page.getByRole("option", { name: offered, exact: true }).click();
    await expect(app.editor).toContainText(offered);
    await app.editor.hover({ position: { x: 60, y: 16 } });
    await expect(page.locator(".cm-tooltip-hover")).toContainText(/\w+ \w+/);
  });
}

test("one click applies a fix, and one undo takes it back", async ({ app, page }) => {
  const attributes = 'attributes #0 = { "amdgpu-no-workitem-id-y" nounwind }';
  const body =
    "  %y = call i32 @llvm.amdgcn.workitem.id.y()\n  store volatile i32 %y, ptr addrspace(1) null\n";
  await app.open(
    linkTo(`; é 🌊\n${kernel("k", body).replace("()", "() #0")}${attributes}`, { mcpu: "gfx900" }),
  );
  await app.problems.locator(".fix").click();
  await expect(app.line("attributes")).toHaveText(/^attributes #0 = \{ +nounwind \}$/);
  await expect(app.problems).not.toContainText("warning");
  await page.keyboard.press("ControlOrMeta+z");
  await expect(app.line("attributes")).toHaveText(attributes);
});
