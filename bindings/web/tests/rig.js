// The packed package, installed in an empty folder and served on loopback, and a browser to open it in.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";
import { PNG } from "pngjs";

export const WEB = path.resolve(import.meta.dirname, "..");
export const ROOT = path.resolve(WEB, "../..");
export const BUILD = path.join(ROOT, "build");

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".mjs": "text/javascript", ".css": "text/css" };
const IMPORTS = {
  "@fleck/web": "/node_modules/@fleck/web/dist/index.js",
  "@fleck/web/three": "/node_modules/@fleck/web/dist/three.js",
  "@fleck/web/pixi": "/node_modules/@fleck/web/dist/pixi.js",
  "@fleck/web/element": "/node_modules/@fleck/web/dist/element.js",
  three: "/node_modules/three/build/three.module.js",
  "pixi.js": "/node_modules/pixi.js/dist/pixi.mjs",
};

export const folder = fs.mkdtempSync(path.join(tmpdir(), "fleck web "));
process.on("exit", () => fs.rmSync(folder, { recursive: true }));

export function write(name, content) {
  const file = path.join(folder, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content));
  return file;
}

const archive = fs.readdirSync(path.join(BUILD, "web")).find((name) => name.endsWith(".tgz"));
write("package.json", { type: "module" });
execFileSync("npm", ["install", "--offline", "--no-audit", "--no-fund", path.join(BUILD, "web", archive)], {
  cwd: folder,
});
for (const peer of ["three", "pixi.js"])
  fs.symlinkSync(path.join(WEB, "node_modules", peer), path.join(folder, "node_modules", peer));
fs.symlinkSync(path.join(ROOT, "effects"), path.join(folder, "effects"));
fs.symlinkSync(path.join(BUILD, "web/site"), path.join(folder, "site"));
write(
  "blank.html",
  `<!doctype html><script type="importmap">${JSON.stringify({ imports: IMPORTS })}</script><body style="margin: 0">`,
);

export function importPackage(entry = "") {
  return import(pathToFileURL(write(`entry${entry.slice(1)}.js`, `export * from "@fleck/web${entry}";`)));
}

/** Runs the native command in the folder. */
export function command(...words) {
  const { status, stdout, stderr } = spawnSync(path.join(BUILD, "fleck"), words.map(String), {
    cwd: folder,
    encoding: "utf8",
  });
  return { status, output: stdout.trim(), errors: stderr.trim() };
}

export function png(width, height, bytes) {
  return PNG.sync.write(Object.assign(new PNG({ width, height }), { data: Buffer.from(bytes) }));
}

/** One still square of a colour, which is two units wide. */
export function square(color, render = {}, more = {}) {
  const start = { lifetime: 1000, size: 2, color, ...more.start };
  return {
    ...more.effect,
    emitters: [
      { loop: false, emission: { bursts: [{ count: 1 }] }, start, render: { texture: "builtin:square", ...render } },
    ],
  };
}

export function encodeSrgb(light) {
  return 255 * (light < 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055);
}

export function assertNear(actual, expected, tolerance = 2) {
  assert.ok(
    expected.every((value, i) => Math.abs(actual[i] - value) <= tolerance),
    `[${actual}] is not [${expected.map(Math.round)}]`,
  );
}

export async function screenshot(target) {
  const image = PNG.sync.read(await target.screenshot());
  return Object.assign(image, {
    at: (x, y) => [...image.data.subarray(4 * (y * image.width + x), 4 * (y * image.width + x) + 3)],
  });
}

export function serve() {
  const server = createServer((request, response) => {
    const file = path.join(
      folder,
      path.normalize(decodeURIComponent(new URL(request.url, "http://localhost").pathname)),
    );
    if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile()) return response.writeHead(404).end();

    // The last two make the clock fine.
    response.writeHead(200, {
      "content-type": TYPES[path.extname(file)] ?? "application/octet-stream",
      "cross-origin-opener-policy": "same-origin",
      "cross-origin-embedder-policy": "require-corp",
    });
    fs.createReadStream(file).pipe(response);
  });
  return new Promise((resolve) =>
    server.unref().listen(0, "127.0.0.1", () => resolve(`http://127.0.0.1:${server.address().port}`)),
  );
}

/** `open(address)` gives a page, whose `problems` are its uncaught errors and WebGL's complaints. */
export async function launch(flags = []) {
  const origin = await serve();
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic", ...flags],
  });

  async function open(address = "/blank.html", options = {}) {
    const page = await browser.newPage({ viewport: { width: 640, height: 480 }, ...options });
    page.setDefaultTimeout(45_000);
    page.problems = [];
    page.on("pageerror", (error) => page.problems.push(error.message));
    page.on(
      "console",
      (message) => /GL_|INVALID_|FleckError/.test(message.text()) && page.problems.push(message.text()),
    );
    await page.goto(new URL(address, origin).href);
    return page;
  }

  /** Runs `use` on a new page, which must have no problem. */
  async function withPage(use, address, options) {
    const page = await open(address, options);
    try {
      await use(page);
      assert.deepEqual(page.problems, []);
    } finally {
      await page.close();
    }
  }

  return { open, withPage, close: () => browser.close() };
}
