// Runs in an empty project that has installed the tarball. `cargo xtask test npm` sets that up.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { inflateSync } from "node:zlib";
import { check, diff, explain, link, list, render, rules } from "wavestart";

const root = process.env.WAVESTART_ROOT;
const kernel = "define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) {\n  ret void\n}\n";
const node = (...flags) => execFileSync(process.execPath, flags, { encoding: "utf8" });

test("the report is the command's", () => {
  const samples = readdirSync(join(root, "web/samples")).filter((name) => /\.(ll|s)$/.test(name));
  assert.ok(samples.length > 0);
  for (const name of samples) {
    // In ASCII, bytes and code units are the same.
    const input = readFileSync(join(root, "web/samples", name), "utf8").replace(/[^\0-~]/g, "?");
    const command = join(root, "target/debug/wavestart");
    const { stdout } = spawnSync(command, ["explain", "-", "--format", "json"], { input });
    assert.deepEqual(explain(input, { name: "-" }), JSON.parse(stdout), name);
  }
});

test("spans count UTF-16 code units", () => {
  for (const lead of ["; naïve 🌊\u00a0≥\n", "\ufeff; 🌊\r\n", "; \ud800\n"]) {
    const source = lead + kernel;
    const { start, end } = explain(source).kernels[0].span;
    assert.equal(source.slice(start, end), kernel.trimEnd());
  }
});

test("bytes read like text", () => {
  const padded = new TextEncoder().encode(`xx${kernel}`);
  assert.deepEqual(list(padded.subarray(2)), list(kernel));
  assert.deepEqual(list(padded.buffer.slice(2)), list(kernel));
});

test("settings reach the engine", () => {
  const settings = { mcpu: "gfx900", usage: "vgprs=96", code_object_version: 4, mattr: undefined };
  const { target, occupancy } = explain(kernel, settings).kernels[0];
  assert.deepEqual([target.id, target.code_object_version, occupancy.waves], ["gfx900", 4, 2]);
  assert.equal(check(kernel, { ...settings, max_vgprs: 95 }).at(-1).rule, "over-budget");
});

test("diff names a regression", () => {
  const [few, many] = [32, 96].map((vgprs) => ({ mcpu: "gfx900", usage: `vgprs=${vgprs}` }));
  assert.equal(diff(kernel, kernel, few).unchanged, 1);
  assert.match(diff(kernel, kernel, few, many).changed[0].comparison.regressions[0], /8 to .*2/);
});

test("each format renders", () => {
  const marks = { text: "Descriptor", markdown: "### `k`", asm: ".amdhsa_kernel k", c: "out;" };
  for (const [format, mark] of Object.entries(marks)) {
    assert.ok(render(kernel, format).includes(mark), format);
  }
});

test("a link holds the source", () => {
  const { hash } = new URL(link(kernel, "https://example.org/", { mcpu: "gfx90a" }));
  const pairs = new URLSearchParams(hash.slice(1));
  const packed = Buffer.from(pairs.get("file").split(":").at(-1), "base64url");
  assert.deepEqual([pairs.get("mcpu"), inflateSync(packed).toString()], ["gfx90a", kernel]);
});

test("every rule in a report is explained", () => {
  const known = new Set(rules().map((rule) => rule.id));
  const fields = explain(kernel).kernels[0].words.flatMap((word) => word.fields);
  assert.ok(fields.length > 0 && fields.every((field) => known.has(field.rule)));
});

test("a wrong call throws an Error that says why", () => {
  assert.throws(() => explain(kernel, { mCpu: "gfx900" }), /no setting is called `mCpu`/);
  assert.throws(() => explain(kernel, { workgroup_size: -1 }), /-1/);
  assert.throws(() => explain(kernel, { kernel: "other" }), /no kernel is called/);
  assert.throws(() => explain(42), TypeError);
  assert.throws(() => render(kernel, "pdf"), /the formats are/);
  assert.throws(() => render(kernel.replace("i32", "flaot"), "c"), /flaot/);
});

test("the engine starts afresh after it runs out of memory", () => {
  const script = `
    import { list } from "wavestart";
    try { list(" ".repeat(100e6)); } catch (error) { console.log(error.constructor.name); }
    console.log(list(${JSON.stringify(kernel)}).rows[0].name);`;
  const printed = node("--wasm-max-mem-pages=1000", "--input-type=module", "--eval", script);
  assert.equal(printed, "Error\nk\n");
});

for (const page of ["javascript.md", "links.md"]) {
  test(`the examples in ${page} print what they say`, () => {
    const examples = [
      ...readFileSync(join(root, "docs", page), "utf8").matchAll(/```js\n(.*?)```/gs),
    ];
    assert.ok(examples.length > 0);
    for (const [, code] of examples) {
      const said = [...code.matchAll(/\/\/ => (.*\n)/g)].map(([, line]) => line).join("");
      assert.equal(node("--input-type=module", "--eval", code), said);
    }
  });
}
