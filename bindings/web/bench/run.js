// Times the package beside three.quarks, @pixi/particle-emitter and the native command.
import * as fs from "node:fs";
import * as path from "node:path";
import { gzipSync } from "node:zlib";

import { build } from "vite";

import { command, folder, launch, WEB } from "../tests/rig.js";

await build({
  root: import.meta.dirname,
  base: "./",
  logLevel: "error",
  build: { outDir: path.join(folder, "bench") },
});
const browser = await launch();
const page = await browser.open("/bench/index.html");
const results = await (
  await page.waitForFunction(() => window.results, null, { timeout: 600_000, polling: 1000 })
).jsonValue();
await browser.close();
if (page.problems.length > 0) throw new Error(page.problems.join("\n"));

const fountain = path.join(import.meta.dirname, "fountain.fleck.json");
const native = JSON.parse(command("profile", fountain, "--simd", "sse2", "--time", 3, "--brief", "--json").output);
results.nativeSse2 = { milliseconds: (native.step_ns + native.draw_ns) / 1e6, particles: native.particles };

for (const [name, { milliseconds, particles }] of Object.entries(results))
  console.log(
    `${name.padEnd(14)}${milliseconds.toFixed(2).padStart(8)} ms a frame ${particles.toFixed(0).padStart(8)} particles`,
  );

const ratio = (a, b) =>
  (results[a].milliseconds / results[a].particles / (results[b].milliseconds / results[b].particles)).toFixed(2);
const size = (name) =>
  (gzipSync(fs.readFileSync(path.join(WEB, "dist/native", name)), { level: 9 }).length / 1000).toFixed(0);
console.log(`
${ratio("quarks", "fleckInThree")} times as fast as three.quarks
${ratio("pixiEmitter", "fleckInPixi")} times as fast as @pixi/particle-emitter
${ratio("fleckAlone", "nativeSse2")} times the native time
${size("engine.wasm")} kB of engine and ${size("importer.wasm")} kB of importer, gzipped`);
