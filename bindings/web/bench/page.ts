import { SCENES } from "./scenes.js";
import type { Scene } from "./scenes.js";

const STEP = 1 / 60;
const WARM_FRAMES = 180;
const ROUNDS = 4;
const FRAMES_A_ROUND = 15;

function median(times: number[]): number {
  return times.sort((a, b) => a - b)[times.length >> 1];
}

// The main thread's time. Waiting for the device comes afterwards, so that it disturbs no later frame.
function timeFrame(scene: Scene): number {
  const start = performance.now();
  scene.step(STEP);
  scene.draw();
  const time = performance.now() - start;
  scene.gl?.readPixels(0, 0, 1, 1, scene.gl.RGBA, scene.gl.UNSIGNED_BYTE, new Uint8Array(4));
  return time;
}

const runs = [];
for (const [name, make] of Object.entries(SCENES)) {
  const scene = await make();
  for (let i = 0; i < WARM_FRAMES; i++) scene.step(STEP);
  runs.push({ name, scene, times: [] as number[] });
}

// In turns, so that a change in the machine's pace reaches them all.
for (let round = 0; round < ROUNDS; round++)
  for (const { scene, times } of runs) for (let i = 0; i < FRAMES_A_ROUND; i++) times.push(timeFrame(scene));

const results = runs.map(({ name, scene, times }) => [name, { milliseconds: median(times), particles: scene.count() }]);
Object.assign(window, { results: Object.fromEntries(results) as unknown });
