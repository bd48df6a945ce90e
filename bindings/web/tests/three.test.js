import assert from "node:assert/strict";
import { after, test } from "node:test";

import { assertNear, encodeSrgb, launch, square } from "./rig.js";

const browser = await launch();
after(browser.close);

// A picture of 64 pixels spans 8 units, from 10 units away.
async function setUp({ effect, parameters }) {
  const THREE = await import("three");
  const fleck = await (await import("@fleck/web")).createFleck();
  const particles = new (await import("@fleck/web/three")).FleckObject(fleck);
  const renderer = new THREE.WebGLRenderer(parameters);
  renderer.setSize(64, 64);
  const scene = new THREE.Scene().add(particles);
  const camera = new THREE.OrthographicCamera(-4, 4, 4, -4, 1, 21).translateZ(10);
  const gl = renderer.getContext();

  function plane(x, z, options) {
    const mesh = new THREE.Mesh(new THREE.PlaneGeometry(2, 2), new THREE.MeshBasicMaterial(options));
    scene.add(mesh.translateX(x).translateZ(z));
    return mesh;
  }

  function look(...xs) {
    particles.update(1 / 60);
    renderer.render(scene, camera);
    return xs.map((x) => {
      const pixel = new Uint8Array(4);
      gl.readPixels(32 + 8 * x, 32, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
      return [...pixel.subarray(0, 3)];
    });
  }
  Object.assign(window, { THREE, particles, renderer, scene, camera, plane, look, effect: await fleck.load(effect) });
}

function withScene(effect, use, parameters = {}) {
  return browser.withPage(async (page) => {
    await page.evaluate(setUp, { effect, parameters });
    await use((action) => page.evaluate(action));
  });
}

/* global THREE, particles, renderer, scene, camera, plane, look, effect */

test("a particle has the colour of three's own material, under each tone mapping and in fog", () =>
  withScene(square([2, 0.5, 0.1]), async (run) => {
    const pairs = await run(() => {
      particles.play(effect);
      plane(3, 0, { color: new THREE.Color(2, 0.5, 0.1) });
      const pairs = [look(0, 3)];
      renderer.toneMappingExposure = 0.7;
      for (renderer.toneMapping of [THREE.ReinhardToneMapping, THREE.ACESFilmicToneMapping, THREE.AgXToneMapping])
        pairs.push(look(0, 3));
      for (scene.fog of [new THREE.Fog("#4080c0", 5, 15), new THREE.FogExp2("#4080c0", 0.1)]) pairs.push(look(0, 3));
      return pairs;
    });

    assertNear(pairs[0][0], [1, 0.5, 0.1].map(encodeSrgb));
    assertNear(
      pairs[1][0],
      [1.4, 0.35, 0.07].map((light) => encodeSrgb(light / (1 + light))),
    );
    for (const [particle, mesh] of pairs) assertNear(particle, mesh);
    assert.equal(new Set(pairs.map(String)).size, pairs.length);
  }));

for (const antialias of [false, true]) {
  test(`the scene hides particles and softens them, with antialias ${antialias}`, () =>
    withScene(
      square("#fff", { soft: 2 }, { start: { size: 8 } }),
      async (run) => {
        const [hidden, soft, clear] = await run(() => {
          particles.play(effect);
          plane(-2, 1, { color: "#0000ff" });
          plane(0, -1, { color: "#000000" });
          look();
          return look(-2, 0, 2);
        });
        assertNear(hidden, [0, 0, 255]);
        assertNear(soft, [127.5, 127.5, 127.5]);
        assertNear(clear, [255, 255, 255]);
      },
      { antialias },
    ));
}

test("a render target gets linear light, also with multisampling", () =>
  withScene(square([0.5, 0.25, 0], { soft: 2 }), async (run) => {
    const pixels = await run(() => {
      particles.play(effect);
      plane(0, -1, { color: "#000000" });
      renderer.toneMapping = THREE.ACESFilmicToneMapping;
      look();
      return [0, 4].map((samples) => {
        const target = new THREE.WebGLRenderTarget(16, 16, { samples });
        const pixel = new Uint8Array(4);
        renderer.setRenderTarget(target);
        renderer.render(scene, camera);
        renderer.readRenderTargetPixels(target, 8, 8, 1, 1, pixel);
        return [...pixel];
      });
    });
    for (const pixel of pixels) assertNear(pixel, [64, 32, 0]);
  }));

test("what three draws afterwards is as it would be without particles", () =>
  withScene(square("#f00", { blend: "multiply", soft: 1 }), async (run) => {
    const [without, beside] = await run(() => {
      const map = new THREE.DataTexture(new Uint8Array([40, 200, 90, 255]), 1, 1);
      map.needsUpdate = true;
      plane(-3, 0, { map, transparent: true, opacity: 0.5 });
      plane(3, 2, { map, transparent: true, opacity: 0.5 }).renderOrder = 2;
      plane(3, 1, { color: "#fff", transparent: true }).renderOrder = 3; // the one before hides it
      const without = look(-3, 3);
      particles.play(effect);
      look();
      return [without, look(-3, 3)];
    });
    assert.deepEqual(beside, without);
    assertNear(
      beside[1],
      [40, 200, 90].map((byte) => encodeSrgb(byte / 255) / 2),
    );
  }));

test("an instance follows an object, inside its own object's transform", () =>
  withScene({ emitters: [{ ...square("#0f0").emitters[0], space: "local" }] }, async (run) => {
    const [first, second] = await run(() => {
      const arm = new THREE.Group().translateX(-1);
      const hand = new THREE.Object3D().translateX(-2);
      scene.add(arm.add(hand));
      particles.position.x = 2;
      particles.play(effect, { follow: hand });
      const first = look(-3, 3);
      arm.position.x = 5;
      return [first, look(-3, 3)];
    });
    assertNear(first.flat(), [0, 255, 0, 0, 0, 0]);
    assertNear(second.flat(), [0, 0, 0, 0, 255, 0]);
  }));

test("a lost context comes back", () =>
  withScene(square([0.5, 0, 0]), async (run) => {
    const restored = await run(async () => {
      const event = (name) =>
        new Promise((resolve) => renderer.domElement.addEventListener(name, () => setTimeout(resolve)));
      particles.play(effect);
      plane(3, 0, { color: "#fff" });
      look();
      renderer.forceContextLoss();
      await event("webglcontextlost");
      look();
      renderer.forceContextRestore();
      await event("webglcontextrestored");
      return look(0)[0];
    });
    assertNear(restored, [encodeSrgb(0.5), 0, 0]);
  }));

test("dispose leaves the scene drawable", () =>
  withScene(square("#f00"), async (run) => {
    const pixels = await run(() => {
      particles.play(effect);
      plane(3, 0, { color: "#fff" });
      look();
      particles.dispose();
      particles.update = () => {};
      return look(0, 3).flat();
    });
    assertNear(pixels, [0, 0, 0, 255, 255, 255]);
  }));
