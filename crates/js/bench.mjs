// Prints the fewest milliseconds that one of the package's functions takes on a file, of many calls.
import { readFileSync } from "node:fs";
import { check, explain, list } from "../../target/npm/node.js";

const [name, path] = process.argv.slice(2);
const timed = { check, explain, list }[name];
const source = readFileSync(path, /\.(ll|s)$/.test(path) ? "utf8" : null);
const times = Array.from({ length: 81 }, () => {
  const start = performance.now();
  timed(source);
  return performance.now() - start;
});
console.log(Math.min(...times));
