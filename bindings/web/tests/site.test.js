import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { after, test } from "node:test";

import { PNG } from "pngjs";

import { assertNear, command, folder, launch, png, ROOT, screenshot, square, write } from "./rig.js";

const browser = await launch();
after(browser.close);

const STILL = { reducedMotion: "reduce", viewport: { width: 800, height: 420 } };

// The mean difference of each byte, once blocks of 4 by 4 pixels have been averaged.
function difference(a, b) {
  const sums = new Float64Array(a.data.length / 16);
  a.data.forEach((byte, i) => {
    const [x, y] = [(i >> 2) % a.width, Math.floor((i >> 2) / a.width)];
    sums[4 * ((y >> 2) * (a.width >> 2) + (x >> 2)) + (i & 3)] += (byte - b.data[i]) / 16;
  });
  return sums.reduce((total, sum) => total + Math.abs(sum), 0) / sums.length;
}

test("each live effect looks as it does from fleck render", () =>
  browser.withPage(
    async (page) => {
      const cards = await page
        .locator("#cards fleck-effect")
        .evaluateAll((all) =>
          all.map((card) => Object.fromEntries([...card.attributes].map(({ name, value }) => [name, value]))),
        );
      const gallery = fs.readdirSync(path.join(ROOT, "effects")).filter((name) => /^(?!gpu_).*json$/.test(name));
      assert.deepEqual(cards.map(({ src }) => path.basename(src)).sort(), gallery.sort());
      await page.evaluate(() => document.body.replaceChildren());

      for (const card of cards) {
        const drawing = page.evaluate(async (card) => {
          const element = Object.assign(document.createElement("fleck-effect"), { style: "width: 96px" });
          for (const [name, value] of Object.entries(card)) element.setAttribute(name, value);
          document.body.replaceChildren(element);
          await new Promise((resolve, reject) => Object.assign(element, { onload: resolve, onerror: reject }));
          for (let i = 0; i < 2; i++) await new Promise(requestAnimationFrame);
          return element.shadowRoot.querySelector("canvas").toDataURL().split(",")[1];
        }, card);

        const flags = ["eye", "target", "fov", "ortho", "bloom", "background", "time"]
          .filter((name) => name in card)
          .flatMap((name) => [`--${name}`, card[name]]);
        assert.equal(
          command(
            "render",
            card.src,
            "--size",
            "96x96",
            ...flags,
            ...("tone-map" in card ? ["--tone-map"] : []),
            "-o",
            "native.png",
          ).status,
          0,
        );
        const native = PNG.sync.read(fs.readFileSync(path.join(folder, "native.png")));
        const sky = { data: native.data.map((_, i) => [0x0b, 0x0d, 0x12, 255][i & 3]) };

        const [error, content] = [
          difference(native, PNG.sync.read(Buffer.from(await drawing, "base64"))),
          difference(native, sky),
        ];
        assert.ok(content > 0.05 && error < 0.1 * content, `${card.src} differs by ${error}, of ${content}`);
      }
    },
    "/site/index.html",
    STILL,
  ));

test("the file is edited in place, with its errors and its parameters", () =>
  browser.withPage(
    async (page) => {
      const stage = page.locator("#shown");
      const middle = async () => {
        await page.evaluate(async () => {
          for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame);
        });
        const image = await screenshot(stage);
        return [image.at(image.width >> 1, image.height >> 1), image.at(20, 20)].flat();
      };
      const effect = square(
        { parameter: "paint" },
        {},
        { effect: { name: "<b>Mine</b>", dimensions: 2, parameters: { paint: "#00ff00" } }, start: { size: 100 } },
      );

      await page.getByRole("heading", { name: "Shattering ball", exact: true }).waitFor();
      await page.locator("#text").fill(JSON.stringify(effect));
      await page.getByRole("heading", { name: "<b>Mine</b>" }).waitFor();
      assertNear(await middle(), [0, 255, 0, 0x0b, 0x0d, 0x12]);

      await page.getByLabel("paint").fill("#ff0000");
      await page.getByLabel("Daylight").check();
      assertNear(await middle(), [255, 0, 0, 0x86, 0xb3, 0xe0]);

      await page.locator("#text").fill('{"emitters": [{"modules": [{"type": "<i>"}]}]}');
      await page
        .getByRole("status")
        .getByText('shatter.fleck.json: emitters[0].modules[0]: unknown module "<i>"')
        .waitFor();
    },
    "/site/index.html#shatter",
    STILL,
  ));

test("dropped files play, with their textures", () =>
  browser.withPage(
    async (page) => {
      const files = {
        "blue.png": [...png(1, 1, [0, 0, 255, 255])],
        "own.fleck.json": [
          ...Buffer.from(JSON.stringify(square("#fff", { texture: "art/blue.png" }, { effect: { name: "Own" } }))),
        ],
      };
      const dataTransfer = await page.evaluateHandle((files) => {
        const transfer = new DataTransfer();
        for (const [name, bytes] of Object.entries(files)) transfer.items.add(new File([new Uint8Array(bytes)], name));
        return transfer;
      }, files);
      await page.dispatchEvent("body", "drop", { dataTransfer });
      await page.getByRole("heading", { name: "Own", exact: true }).waitFor();
      await page.evaluate(() => new Promise(requestAnimationFrame));
      const image = await screenshot(page.locator("#shown"));
      assertNear(image.at(image.width >> 1, image.height >> 1), [0, 0, 255]);

      await page.locator("#open").setInputFiles(write("notes.txt", "hello"));
      await page.getByRole("status").getByText("notes.txt: 1:1").waitFor();
    },
    "/site/index.html#hit",
    STILL,
  ));

test("it works by keyboard, on a phone's screen", () =>
  browser.withPage(
    async (page) => {
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
      await page.getByRole("link", { name: "ice spikes" }).press("Enter");
      await page.getByRole("heading", { name: "Ice spikes", exact: true }).waitFor();

      const picture = async () => (
        await page.evaluate(() => new Promise(requestAnimationFrame)),
        screenshot(page.locator("#shown"))
      );
      const before = await picture();
      for (const key of ["ArrowLeft", "ArrowLeft", "+"]) await page.keyboard.press(key);
      assert.ok(difference(before, await picture()) > 1);
    },
    "/site/index.html",
    { ...STILL, viewport: { width: 360, height: 640 } },
  ));

test("without WebGL 2 the page says so", async () => {
  const bare = await launch(["--disable-gpu", "--disable-software-rasterizer", "--use-gl=disabled"]);
  await bare
    .withPage((page) => page.locator("#notice").getByText("Fleck needs WebGL 2").waitFor(), "/site/index.html")
    .finally(bare.close);
});
