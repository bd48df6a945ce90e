// A program for the npm package, run where that is installed:  node web.js FOLDER_OF_THIS_RELEASE
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { createFleck, FleckError } from "@fleck/web";

const fleck = await createFleck();
const effect = await fleck.load({
  parameters: { lift: 1 },
  emitters: [
    {
      name: "balls",
      loop: false,
      emission: { bursts: [{ count: 2 }] },
      shape: { direction: [0, 1, 0] },
      start: { lifetime: 1, speed: { value: 2, times: "lift" } },
      events: { death: true },
    },
  ],
});
const world = fleck.createWorld({ seed: 3 });
const instance = world.play(effect, { position: [0, 1, 0], seed: 1, user: 5 });
instance.set("lift", 4);
world.step(0.5);
assert.equal(world.particleCount, 2);
assert.ok(Math.abs(instance.readParticles("balls")[0].position[1] - 5) < 0.01);

const camera = fleck.createCamera(64, 64).lookAt([0, 5, 9], [0, 5, 0]).perspective(60);
world.setViewer(0, camera);
assert.equal(fleck.createView().draw(world, camera).recordCount, 2);

const [snapshot, hash] = [world.save(), world.hash()];
const users = [];
world.step(1);
world.forEachEvent((event) => users.push(event.user));
assert.deepEqual(users, [5, 5]);
world.restore(snapshot, [effect]);
assert.equal(world.hash(), hash);

const folder = process.argv[2];
assert.ok((await fleck.load(readFileSync(`${folder}/saved.pack`))).emitters.length > 0);
assert.ok((await fleck.loadBank(`${folder}/sparks.bank`)).names.length > 0);
await assert.rejects(fleck.load({ emitters: 7 }), FleckError);
world.dispose();
effect.dispose();
