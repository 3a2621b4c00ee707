// Trunk's last step. It joins wasm-bindgen's output to the glue and names each file by its content,
// so that a deploy never meets a stale worker and the page needs no inline script.

import { readFile, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { type BuildOptions, build } from "esbuild";

const site = process.env.TRUNK_STAGING_DIR ?? "";
const release = process.env.TRUNK_PROFILE === "release";
const modules = ["page", "viewer", "engine"];
const fromRust = modules.flatMap((name) => [`${name}.js`, `${name}_bg.wasm`]);

// The blob is a sandboxed frame's only way to start a worker.
const POLICY =
  "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self' blob:; " +
  "style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'";

/** Bundles one entry point, and returns a function that finds an output by how its name starts. */
async function bundle(entry: string, options: BuildOptions): Promise<(start: string) => string> {
  const { metafile } = await build({
    entryPoints: [entry],
    outdir: site,
    entryNames: "[name]-[hash]",
    bundle: true,
    minify: release,
    metafile: true,
    loader: { ".wasm": "file", ".svg": "file" },
    alias: {
      "wavestart-glue": "./glue/index.ts",
      ...Object.fromEntries(fromRust.map((name) => [`rust/${name}`, join(site, name)])),
    },
    // Both are in what wasm-bindgen writes, and harmless.
    logOverride: { "empty-import-meta": "silent", "duplicate-object-key": "silent" },
    ...options,
  });
  const names = Object.keys(metafile?.outputs ?? {}).map((path) => basename(path));
  return (start) => `./${names.find((name) => name.startsWith(start))}`;
}

const worker = await bundle("glue/engine/worker.ts", {});
const styles = await bundle("styles/page.css", {});
const page = await bundle("glue/main.ts", {
  format: "esm",
  splitting: true,
  define: {
    WORKER_SCRIPT: JSON.stringify(worker("worker")),
  },
});
// Other people's pages name this file, so its name never changes.
await bundle("glue/element.ts", { entryNames: "wave-start" });

const links = `<link rel="icon" href="${styles("icon")}" />
    <link rel="stylesheet" href="${styles("page")}" />
    <script type="module" src="${page("main")}"></script>`;
// The development server reloads the page from an inline script.
const policy = release ? `<meta http-equiv="Content-Security-Policy" content="${POLICY}" />` : "";
const index = join(site, "index.html");
const html = (await readFile(index, "utf8"))
  .replace(/<link data-trunk[^>]*>/g, "")
  .replace("<!-- policy -->", policy)
  .replace("<!-- bundle -->", links);
await writeFile(index, html);
await Promise.all(fromRust.map((name) => rm(join(site, name))));
