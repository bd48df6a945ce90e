// The engine with no browser.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";
import { test } from "node:test";
import { getHeapSpaceStatistics } from "node:v8";

import { PNG } from "pngjs";

import { assertNear, command, folder, importPackage, png, ROOT, square, write } from "./rig.js";

const { createFleck, FleckError } = await importPackage();
const { importEmitter } = await importPackage("/importer");
const fleck = await createFleck({ decodeImage: (file) => PNG.sync.read(Buffer.from(file)) });
process.chdir(folder);

function run(effect, seconds, options = {}) {
  const world = fleck.createWorld();
  const instance = world.play(effect, { seed: 1, keep: true, ...options });
  for (let i = 0; i < Math.round(60 * seconds); i++) world.step(1 / 60);
  return { world, instance };
}

const thrown = {
  parameters: { lift: 1 },
  emitters: [
    {
      name: "balls",
      loop: false,
      emission: { bursts: [{ count: 3 }] },
      shape: { direction: [0, 1, 0] },
      start: { lifetime: 2, speed: { value: 10, times: "lift" } },
      events: { death: true },
      modules: [{ type: "force", acceleration: [0, -10, 0] }, { type: "world_forces" }],
    },
  ],
};

test("each effect of the gallery, and scenes with every module and shape, have the native hash", async () => {
  const scenes = path.join(ROOT, "tests/cross/scenes");
  const files = [
    ...fs.readdirSync("effects").map((name) => `effects/${name}`),
    ...fs.readdirSync(scenes).map((name) => path.join(scenes, name)),
  ];
  for (const file of files.filter((name) => /^(?!.*gpu_).*json$/.test(name))) {
    const effect = await fleck.load(file);
    const { world } = run(effect, 0.5);
    assert.equal(world.hash(), command("sim", file, "--time", 0.5, "--hash").output, file);
    world.dispose();
    effect.dispose();
  }
});

test("a throw follows physics, its parameter and the wind, and its deaths are events", async () => {
  const effect = await fleck.load(thrown);
  const world = fleck.createWorld();
  world.setForce(0, { kind: "wind", direction: [1, 0, 0], strength: 4 });
  const instance = world.play(effect, { position: { x: 5, y: 0, z: 0 }, user: 7, parameters: { lift: 2 } });
  world.step(1);
  assert.equal(world.particleCount, 3);
  assertNear(instance.readParticles("balls")[0].position, [5 + 2, 20 - 5, 0], 0.01);

  world.step(1.5);
  const deaths = [];
  world.forEachEvent((event) => deaths.push([event.kind, event.user, event.instance === instance]));
  assert.deepEqual(deaths, Array(3).fill(["death", 7, true]));
  assert.equal(instance.alive, false);
});

test("particles of the game's land on its colliders and its terrain", async () => {
  const effect = await fleck.load({
    emitters: [
      {
        start: { lifetime: 9, size: 0.001 },
        modules: [
          { type: "force", acceleration: [0, -10, 0] },
          { type: "collide", shape: "scene", bounce: 0 },
        ],
      },
    ],
  });
  const { world, instance } = run(effect, 0);
  world.setCollider(0, { kind: "box", position: [10, 0, 0], scale: [2, 4, 2] });
  world.setHeightField(0, {
    heights: [-1, -1, -1, -1],
    columns: 2,
    position: [-1, 0, -1],
    columnStep: [2, 0, 0],
    rowStep: [0, 0, 2],
  });
  assert.equal(instance.emit(0, 2, { positions: [10, 5, 0, 0, 5, 0], velocities: new Float32Array(6) }), 2);
  world.step(3);
  assertNear(
    instance.readParticles().map(({ position }) => position[1]),
    [2, -1],
    0.02,
  );
  assert.throws(() => instance.emit(0, 2, { positions: [1, 2, 3] }), /positions needs 6 numbers/);
});

test("particles are born on the game's mesh", async () => {
  const effect = await fleck.load({
    emitters: [{ emission: { rate: 60 }, shape: { type: "mesh", file: "builtin:cube" } }],
  });
  const { world, instance } = run(effect, 0);
  instance.setMesh({ positions: [0, 7, 0, 1, 7, 0, 0, 7, 1], indices: new Uint16Array([0, 1, 2]) });
  world.step(0.5);
  assertNear(
    instance.readParticles().map(({ position }) => position[1]),
    Array(29).fill(7),
    0.001,
  );
  assert.throws(() => instance.setMesh({ positions: [0, 0, 0], indices: [0, 1, 2] }), FleckError);
});

test("what no viewer sees sleeps, and quality thins", async () => {
  const effect = await fleck.load({ emitters: [{ emission: { rate: 1000 } }] });
  const world = fleck.createWorld();
  world.setViewer(0, fleck.createCamera(640, 480).lookAt([0, 0, 5], [0, 0, 0]).perspective(60));
  world.setQuality(0.25);
  const [seen, behind] = [0, 50].map((z) => world.play(effect, { position: [0, 0, z] }));
  for (let i = 0; i < 90; i++) world.step(1 / 60);
  assert.deepEqual([seen.asleep, behind.asleep, world.stats().asleep], [false, true, 1]);
  assertNear([seen.particleCount], [250], 50);
  assert.throws(() => world.setQuality(NaN), FleckError);
});

test("an instance past max_instances is not alive", async () => {
  const effect = await fleck.load({ detail: { max_instances: 1 }, emitters: [{ emission: { rate: 9 } }] });
  const { world, instance } = run(effect, 0.1, { priority: 3 });
  assert.deepEqual([world.play(effect, { priority: -3 }).alive, instance.alive], [false, true]);
});

test("snapshots pass between the command and the package", async () => {
  const file = "effects/fireworks.fleck.json";
  const effect = await fleck.load(file);
  const whole = command("sim", file, "--time", 2, "--hash").output;
  write("web.state", Buffer.from(run(effect, 1).world.save()));
  assert.equal(command("sim", file, "--time", 2, "--hash", "--resume", "web.state").output, whole);

  command("sim", file, "--time", 1, "--count", "--save", "native.state");
  const world = fleck.createWorld();
  world.restore(fs.readFileSync("native.state"), [effect]);
  for (let i = 0; i < 60; i++) world.step(1 / 60);
  assert.equal(world.hash(), whole);

  const found = [];
  world.forEachInstance((instance) => found.push(instance.effect));
  assert.deepEqual(found, [effect]);
  assert.throws(() => world.restore(fs.readFileSync("native.state").subarray(0, 99), [effect]), FleckError);
});

test("packs and banks load, with no decoder", async () => {
  const plain = await createFleck();
  command("pack", "effects/logo.fleck.json", "-o", "logo.pack");
  command("pack", "effects/logo.fleck.json", "effects/hit.fleck.json", "-o", "all.bank");
  const bank = await plain.loadBank("all.bank");
  assert.deepEqual([...bank.names].sort(), ["hit", "logo"]);

  for (const effect of [
    await plain.load(fs.readFileSync("logo.pack")),
    await bank.load("logo"),
    await plain.load("all.bank:logo"),
  ]) {
    const world = plain.createWorld();
    world.play(effect, { seed: 1, keep: true });
    world.step(1 / 60);
    assert.equal(world.hash(), command("sim", "effects/logo.fleck.json", "--time", 1 / 60, "--hash").output);
  }
  await assert.rejects(plain.load("effects/logo.fleck.json"), /logo.fleck.json: there is no browser/);
});

test("a broken effect rejects with the command's message", async () => {
  const broken = {
    comma: '{"emitters": [\n  {"loop": true "name": "a"}]}',
    twice: '{"emitters": [], "emitters": []}',
    empty: "",
    module: { emitters: [{ modules: [{ type: "nosie" }] }] },
    texture: square("#fff", { texture: "art/lost #1.png" }),
    expression: square("#fff", { emissive: { expr: "2 * agee" } }),
    cycle: { effects: [{ file: "cycle.json" }] },
    material: square("#fff", { material: "comma.json" }),
    version: { version: 99, emitters: [] },
  };
  for (const [stem, content] of Object.entries(broken)) write(`${stem}.json`, content);

  for (const name of [...Object.keys(broken), "absent"].map((stem) => `${stem}.json`)) {
    const { status, errors } = command("sim", name, "--time", 0);
    assert.equal(status, 1);
    await assert.rejects(fleck.load(name), { name: "FleckError", message: errors });
  }
  await assert.rejects(fleck.load({ emitters: [{ duration: NaN }] }), /duration: the number is not finite/);
});

test("a file reads as people save it, with assets in any folder", async () => {
  write("art/点 100%.png", png(1, 1, [9, 9, 9, 255]));
  const text = `// by hand\r\n${JSON.stringify(square("#fff", { texture: "..\\art\\点 100%.png" })).replace(/}$/, ",}")}`;
  write("deep/utf8.json", `\ufeff${text}`);
  write("deep/utf16.json", Buffer.from(`\ufeff${text}`, "utf16le"));
  for (const name of ["deep/utf8.json", "deep/utf16.json"])
    assert.equal(run(await fleck.load(name), 0.1).world.particleCount, 1);
});

test("a PixiJS file plays as it does in the command, with a frame from a sprite sheet", async () => {
  const config = JSON.parse(fs.readFileSync("node_modules/@fleck/web/examples/emitter.json", "utf8"));
  config.behaviors.push({ type: "textureSingle", config: { texture: "ember" } });
  const files = {
    "sheet.png": write("pixi/sheet.png", png(8, 4, Array(128).fill(255))),
    "sheet.json": write("pixi/sheet.json", {
      frames: { ember: { frame: { x: 4, y: 0, w: 4, h: 4 } } },
      meta: { image: "sheet.png" },
    }),
  };
  const effect = await importEmitter(fleck, write("pixi/flame.json", config), { files });
  assert.deepEqual(effect.warnings, []);
  assert.equal(run(effect, 1).world.hash(), command("sim", "pixi/flame.json", "--time", 1, "--hash").output);

  const old = {
    lifetime: { min: 1, max: 1 },
    frequency: 0.1,
    scale: { start: 2, end: 2 },
    textures: ["pixi/sheet.png"],
  };
  assertNear(run(await importEmitter(fleck, old), 0.5).instance.readParticles()[0].size, [16, 8], 0.01);
  await assert.rejects(importEmitter(fleck, thrown), /not a configuration/);
});

test("hot reload keeps an instance, and misuse is an error", async () => {
  const [before, after] = await Promise.all([
    fleck.load(thrown),
    fleck.load({ ...thrown, parameters: { lift: 1, spin: [0, 0, 1] } }),
  ]);
  const { world, instance } = run(before, 0.5);
  assert.throws(() => instance.set("spin", [1, 0, 0]), /no parameter "spin"; it has lift/);
  world.replaceEffect(before, after);
  before.dispose();
  instance.set("spin", [1, 0, 0]);
  assertNear([instance.time], [0.5], 1e-6);

  assert.throws(() => instance.set("lift", "#fff"), /takes a number/);
  assert.throws(() => world.step(NaN), FleckError);
  assert.throws(() => world.play(before), /Effect has been disposed/);
  assert.throws(() => world.play(null), TypeError);
  const other = await createFleck();
  assert.throws(() => other.createWorld().play(after), /another call of createFleck/);

  world.dispose();
  world.dispose();
  assert.equal(instance.alive, false);
  assert.throws(() => world.step(1), /World has been disposed/);
});

test("the program of release 0.2 runs", () => {
  const release = path.join(ROOT, "tests/compatibility/0.2");
  execFileSync(process.execPath, [write("released.js", fs.readFileSync(path.join(release, "web.js"))), release]);
});

test("a frame makes no garbage", async () => {
  const effect = await fleck.load({
    parameters: { heat: 1 },
    emitters: [{ emission: { rate: 60 }, start: { lifetime: 0.1 }, events: { death: true } }],
  });
  const { world, instance } = run(effect, 0);
  const view = fleck.createView();
  const camera = fleck.createCamera(64, 64).lookAt([0, 0, 5], [0, 0, 0]).perspective(60);
  const place = { position: new Float32Array(3) };
  let seen = 0;
  const count = () => void seen++;
  function frames(number) {
    for (let i = 0; i < number; i++) {
      place.position[0] = (i % 100) / 100;
      instance.move(place);
      instance.set("heat", 2);
      world.setViewer(0, camera);
      world.step(1 / 64);
      world.forEachEvent(count);
      seen += view.draw(world, camera).recordCount + world.particleCount;
    }
  }

  // The smallest object takes 16 bytes. A collection would show as a fall.
  const young = () => getHeapSpaceStatistics().find((space) => space.space_name === "new_space").space_used_size;
  frames(50_000);
  const growths = Array.from({ length: 9 }, () => -young() + (frames(2000) ?? young())).sort((a, b) => a - b);
  assert.ok(seen > 0 && growths[4] >= 0 && growths[4] < 4 * 2000, `${growths[4] / 2000} bytes a frame`);
});
