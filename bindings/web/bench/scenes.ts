// The same fountain in each engine: a cone, gravity, spin, and size and colour over life. None sorts it.
import { createFleck } from "@fleck/web";
import { FleckContainer, importEmitter } from "@fleck/web/pixi";
import { FleckObject } from "@fleck/web/three";
import * as Core7 from "@pixi/core";
import { Container as Container7 } from "@pixi/display";
import { Emitter } from "@pixi/particle-emitter";
import { ParticleContainer } from "@pixi/particle-container";
import { WebGLRenderer as PixiRenderer } from "pixi.js";
import * as THREE from "three";
import * as Quarks from "three.quarks";

import fountain from "./fountain.fleck.json";

export interface Scene {
  readonly gl?: WebGLRenderingContext | WebGL2RenderingContext;
  step(seconds: number): void;
  draw(): void;
  count(): number;
}

// So small that a software device spends its time on vertices alone.
const SIDE = 16;
const fleck = await createFleck();

function inThree(object: THREE.Object3D[], scene: Omit<Scene, "draw">): Scene {
  const renderer = new THREE.WebGLRenderer();
  const camera = new THREE.PerspectiveCamera(60).translateZ(12);
  const root = new THREE.Scene().add(...object);
  renderer.setSize(SIDE, SIDE);
  return { ...scene, gl: renderer.getContext(), draw: () => renderer.render(root, camera) };
}

async function fleckInThree(): Promise<Scene> {
  const particles = new FleckObject(fleck);
  particles.play(await fleck.load(fountain));
  return inThree([particles], {
    step: (seconds) => particles.update(seconds),
    count: () => particles.world.particleCount,
  });
}

// What `fleck profile` times: the step and the draw list.
async function fleckAlone(): Promise<Scene> {
  const world = fleck.createWorld();
  const view = fleck.createView();
  const camera = fleck.createCamera(1280, 720).lookAt([0, 0, 30], [0, 0, 0]).perspective(60);
  world.play(await fleck.load(fountain));
  return {
    step: (seconds) => world.step(seconds),
    draw: () => view.draw(world, camera),
    count: () => world.particleCount,
  };
}

function quarks(): Promise<Scene> {
  const range = (min: number, max: number) => new Quarks.IntervalValue(min, max);
  const colors: [Quarks.Vector3, number][] = [
    [new Quarks.Vector3(1, 1, 1), 0],
    [new Quarks.Vector3(0.1, 0.4, 1), 0.5],
    [new Quarks.Vector3(0, 0, 0.35), 1],
  ];
  const system = new Quarks.ParticleSystem({
    worldSpace: true,
    emissionOverTime: new Quarks.ConstantValue(50_000),
    shape: new Quarks.ConeEmitter({ radius: 0, angle: THREE.MathUtils.degToRad(25) }),
    startLife: range(1.5, 2.5),
    startSpeed: range(4, 8),
    startSize: new Quarks.ConstantValue(0.02),
    material: new THREE.MeshBasicMaterial({ transparent: true, blending: THREE.AdditiveBlending }),
    behaviors: [
      new Quarks.ApplyForce(new Quarks.Vector3(0, -1, 0), new Quarks.ConstantValue(9.8)),
      new Quarks.LimitSpeedOverLife(new Quarks.PiecewiseBezier([[new Quarks.Bezier(0, 0, 0, 0), 0]]), 0.025), // a drag of 0.5 a second
      new Quarks.RotationOverLife(range(-Math.PI, Math.PI)),
      new Quarks.SizeOverLife(new Quarks.PiecewiseBezier([[new Quarks.Bezier(0.5, 1.3, 0.8, 0.2), 0]])),
      new Quarks.ColorOverLife(
        new Quarks.Gradient(colors, [
          [1, 0],
          [0.8, 0.5],
          [0, 1],
        ]),
      ),
    ],
  });
  system.emitter.rotateX(-Math.PI / 2);

  const batches = new Quarks.BatchedRenderer();
  batches.addSystem(system);
  return Promise.resolve(
    inThree([system.emitter, batches], { step: (seconds) => batches.update(seconds), count: () => system.particleNum }),
  );
}

// One configuration serves both.
function flatFountain(texture?: Core7.Texture): ConstructorParameters<typeof Emitter>[1] {
  const over = <Value>(from: Value, to: Value) => ({
    list: [
      { time: 0, value: from },
      { time: 1, value: to },
    ],
  });
  return {
    lifetime: { min: 1.5, max: 2.5 },
    frequency: 0.0001,
    maxParticles: 30_000,
    pos: { x: 0, y: 0 },
    behaviors: [
      { type: "moveAcceleration", config: { minStart: 200, maxStart: 400, accel: { x: 0, y: 400 } } },
      { type: "rotation", config: { minStart: 245, maxStart: 295, minSpeed: -180, maxSpeed: 180, accel: 0 } },
      { type: "scale", config: { scale: over(0.1, 0.03) } },
      { type: "alpha", config: { alpha: over(1, 0) } },
      { type: "color", config: { color: over("ffffff", "1030a0") } },
      ...(texture ? [{ type: "textureSingle", config: { texture } }] : []),
    ],
  };
}

async function fleckInPixi(): Promise<Scene> {
  const renderer = new PixiRenderer();
  await renderer.init({ width: SIDE, height: SIDE });
  const particles = new FleckContainer(fleck).updateTransform({ x: SIDE / 2, y: SIDE / 2, scaleX: 0.01, scaleY: 0.01 });
  particles.play(await importEmitter(fleck, flatFountain()));
  return {
    gl: renderer.gl,
    step: (seconds) => particles.update(seconds),
    draw: () => renderer.render(particles),
    count: () => particles.world.particleCount,
  };
}

// It needs PixiJS 7, and gets the quickest container that that has.
function pixiEmitter(): Promise<Scene> {
  const renderer = new Core7.Renderer({ width: SIDE, height: SIDE });
  const sprites = new ParticleContainer(30_000, { scale: true, rotation: true, tint: true });
  const stage = new Container7().setTransform(SIDE / 2, SIDE / 2, 0.01, 0.01);
  const emitter = new Emitter(stage.addChild(sprites), flatFountain(Core7.Texture.WHITE));
  const root = new Container7();
  root.addChild(stage);
  return Promise.resolve({
    gl: renderer.gl,
    step: (seconds) => emitter.update(seconds),
    draw: () => renderer.render(root),
    count: () => emitter.particleCount,
  });
}

export const SCENES = { fleckInThree, quarks, fleckInPixi, pixiEmitter, fleckAlone };
