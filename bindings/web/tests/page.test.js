// The element, a worker, the examples, and the package under Vite.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { after, test } from "node:test";

import * as vite from "vite";

import { assertNear, command, encodeSrgb, folder, launch, png, screenshot, square, write } from "./rig.js";

const browser = await launch();
after(browser.close);

/** Gives the first event of the page's last element. */
function embed(page, html) {
  return page.evaluate(async (html) => {
    await import("@fleck/web/element");
    document.body.innerHTML = html;
    window.element = [...document.querySelectorAll("fleck-effect")].at(-1);
    window.frames = async (count) => {
      while (count--) await new Promise(requestAnimationFrame);
    };
    const event = await new Promise((resolve) =>
      ["load", "error"].forEach((name) => window.element.addEventListener(name, resolve)),
    );
    await window.frames(3);
    return event.message ?? event.type;
  }, html);
}

async function awaitFire(page) {
  for (let tries = 0; ; tries++) {
    const { data } = await screenshot(page);
    if (data.filter((red, i) => i % 4 === 0 && red > 150 && data[i + 2] < red - 70).length > 100) return;
    assert.ok(tries < 60 && page.problems.length === 0, `nothing burns: ${page.problems}`);
    await page.waitForTimeout(250);
  }
}

/* global element */

write("half.json", square([0.5, 0, 0, 0.5]));
write("flow.json", { emitters: [{ emission: { rate: 50 } }] });

test("the element blends with the page, and more of them than a browser has contexts", () =>
  browser.withPage(async (page) => {
    const one =
      '<fleck-effect src="half.json" ortho="4" time="1" style="width: 40px; float: left; background: #00f"></fleck-effect>';
    assert.equal(await embed(page, one.repeat(32)), "load");
    await page.waitForFunction(() => [...document.querySelectorAll("fleck-effect")].every((each) => each.effect));
    await page.evaluate(() => window.frames(3));

    const image = await screenshot(page);
    for (const [x, y] of [
      [20, 20],
      [620, 60],
    ])
      assertNear(image.at(x, y), [encodeSrgb(0.5) / 2, 0, 127.5]);
    assertNear(image.at(3, 3), [0, 0, 255]);
  }));

test("it rests out of view, and goes on in view", () =>
  browser.withPage(async (page) => {
    await embed(page, '<fleck-effect src="flow.json" style="width: 32px; margin-bottom: 3000px"></fleck-effect>');
    const advance = (top) =>
      page.evaluate(async (top) => {
        scrollTo(0, top);
        await window.frames(5);
        const before = element.instance.time;
        await window.frames(5);
        return element.instance.time - before;
      }, top);
    assert.equal(await advance(2000), 0);
    assert.ok((await advance(0)) > 0);
  }));

test("with reduced motion it shows a still, until it is asked to play", () =>
  browser.withPage(
    async (page) => {
      await embed(page, '<fleck-effect src="flow.json" style="width: 32px"></fleck-effect>');
      const [count, still, played] = await page.evaluate(async () => {
        const before = element.instance.time;
        await window.frames(5);
        const still = element.instance.time - before;
        element.play();
        await window.frames(5);
        return [element.instance.particleCount, still, element.instance.time - before];
      });
      assert.ok(count >= 49 && still === 0 && played > 0);
    },
    undefined,
    { reducedMotion: "reduce" },
  ));

test("an error is the command's, and is shown as text", () =>
  browser.withPage(async (page) => {
    write("lost.json", square("#fff", { texture: "<img src=x onerror=alert(1)>.png" }));
    const { errors } = command("sim", "lost.json", "--time", 0);
    assert.equal(await embed(page, '<fleck-effect src="lost.json"></fleck-effect>'), errors);
    assert.equal(await page.getByRole("alert").textContent(), errors);
    assert.equal(await page.locator("img").count(), 0);

    write("cut.png", png(4, 4, Array(64).fill(9)).subarray(0, 30));
    write("cut.json", square("#fff", { texture: "cut.png" }));
    assert.match(await embed(page, '<fleck-effect src="cut.json"></fleck-effect>'), /cut.png: the image is damaged/);
    assert.match(
      await embed(page, '<fleck-effect src="half.json" eye="1,2"></fleck-effect>'),
      /eye="1,2" must be 3 numbers/,
    );
  }));

test("a name in a file leads to no other server", () =>
  browser.withPage(async (page) => {
    const hosts = new Set();
    await page.route("**", (route) => {
      hosts.add(new URL(route.request().url()).host);
      return page.url().startsWith(new URL(route.request().url()).origin) ? route.continue() : route.abort();
    });
    for (const texture of ["//localhost/a.png", "http://localhost/a.png", "\\\\localhost\\a.png"]) {
      write("away.json", square("#fff", { texture }));
      assert.match(await embed(page, '<fleck-effect src="away.json"></fleck-effect>'), /there is no such file/);
    }
    assert.deepEqual([...hosts], [new URL(page.url()).host]);
  }));

test("a worker decodes images to the native hash, and draws after a lost context", () =>
  browser.withPage(async (page) => {
    write(
      "worker.js",
      `
      import { createFleck } from "./node_modules/@fleck/web/dist/index.js";
      const fleck = await createFleck();
      const logo = fleck.createWorld();
      logo.play(await fleck.load("effects/logo.fleck.json"), { seed: 1, keep: true });
      logo.step(1 / 60);

      const gl = new OffscreenCanvas(8, 8).getContext("webgl2");
      const picture = fleck.createRenderer(gl).createPicture();
      const world = fleck.createWorld();
      world.play(await fleck.load("half.json"));
      world.step(1);
      const view = fleck.createView().draw(world, fleck.createCamera(8, 8).orthographic(4));
      const event = (name) => new Promise((resolve) => gl.canvas.addEventListener(name, () => setTimeout(resolve)));

      const loser = gl.getExtension("WEBGL_lose_context");
      const drawn = [picture.draw(view)];
      loser.loseContext();
      await event("webglcontextlost");
      drawn.push(picture.draw(view));
      loser.restoreContext();
      await event("webglcontextrestored");
      drawn.push(picture.draw(view));

      const pixel = new Uint8Array(4);
      gl.readPixels(4, 4, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
      postMessage({ hash: logo.hash(), drawn, pixel: [...pixel] });`,
    );
    const { hash, drawn, pixel } = await page.evaluate(
      () =>
        new Promise((resolve, reject) =>
          Object.assign(new Worker("worker.js", { type: "module" }), {
            onmessage: ({ data }) => resolve(data),
            onerror: ({ message }) => reject(new Error(message)),
          }),
        ),
    );

    assert.equal(hash, command("sim", "effects/logo.fleck.json", "--time", 1 / 60, "--hash").output);
    assert.deepEqual(drawn, [true, false, true]);
    assertNear(pixel, [encodeSrgb(0.5), 0, 0, 127.5]);
  }));

test("a frame asks WebGL nothing that would wait for the GPU", () =>
  browser.withPage(async (page) => {
    await embed(page, '<fleck-effect src="effects/torch.fleck.json" bloom="0.5" style="width: 32px"></fleck-effect>');
    const calls = await page.evaluate(async () => {
      const calls = {};
      for (const name of [
        "getError",
        "checkFramebufferStatus",
        "getFramebufferAttachmentParameter",
        "drawArraysInstanced",
      ]) {
        const real = WebGL2RenderingContext.prototype[name];
        WebGL2RenderingContext.prototype[name] = function (...values) {
          calls[name] = true;
          return real.apply(this, values);
        };
      }
      await window.frames(3);
      return Object.keys(calls);
    });
    assert.deepEqual(calls, ["drawArraysInstanced"]);
  }));

for (const way of ["element", "three", "pixi"])
  test(`the example for ${way} runs with no bundler`, () =>
    browser.withPage(awaitFire, `/node_modules/@fleck/web/examples/${way}.html`));

test("it runs under Vite, in development and built", async () => {
  const root = path.join(folder, "app");
  write(
    "app/index.html",
    '<script type="module">import "@fleck/web/element";</script><fleck-effect src="sparks.fleck.json" background="#000"></fleck-effect>',
  );
  write(
    "app/public/sparks.fleck.json",
    fs.readFileSync(path.join(folder, "node_modules/@fleck/web/examples/sparks.fleck.json")),
  );

  const server = await (
    await vite.createServer({
      root,
      logLevel: "error",
      server: { host: "127.0.0.1", port: 0, fs: { allow: [folder] } },
    })
  ).listen();
  await browser.withPage(awaitFire, server.resolvedUrls.local[0]).finally(() => server.close());

  await vite.build({ root, base: "./", logLevel: "error" });
  await browser.withPage(awaitFire, "/app/dist/index.html");
});
