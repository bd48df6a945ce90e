import type { Effect } from "./effect.js";
import { FleckError } from "./error.js";
import type { Pointer } from "./native/host.js";
import { readTriple } from "./values.js";
import type { Color, Transform, Triple, Vector } from "./values.js";
import type { World } from "./world.js";

export type ParameterValue = number | Vector | Color;

/** Start values in the world, in place of the emitter's own. Each array has its numbers for every particle. */
export interface Births {
  readonly positions?: ArrayLike<number>;
  readonly velocities?: ArrayLike<number>;
  readonly lifetimes?: ArrayLike<number>;
  readonly widths?: ArrayLike<number>;
  readonly colors?: ArrayLike<number>;
}

/** A mesh as it stands in this frame, in the instance's space. */
export interface MeshPose {
  readonly positions: ArrayLike<number>;
  readonly normals?: ArrayLike<number>;
  readonly indices?: ArrayLike<number>;
  /** It has jumped to this pose, so no velocity is inherited. */
  readonly teleport?: boolean;
}

export interface Box {
  min: Triple;
  max: Triple;
}

export interface Particle {
  id: number;
  age: number;
  lifetime: number;
  /** In degrees. */
  rotation: number;
  position: Triple;
  velocity: Triple;
  size: Triple;
  color: [...Triple, number];
}

// The order of web_instance_stats.
const enum Stat {
  Effect,
  Time,
  Particles,
  Paused,
  Stopped,
  Asleep,
  Detail,
  User,
}

const ALL_EMITTERS = -1;
const NO_BIRTHS: Births = {};

function checkLength(name: string, array: ArrayLike<number> | undefined, length: number): number {
  if (array && array.length < length)
    throw new FleckError("argument", `${name} needs ${String(length)} numbers, and has ${String(array.length)}`);
  return array?.length ?? 0;
}

/** A playing effect. It frees itself when it ends; calls on one that has ended do nothing. */
export class Instance {
  /** @internal */
  readonly index: number;
  /** @internal */
  readonly generation: number;
  readonly world: World;
  #effect: Effect;

  /** @internal */
  constructor(world: World, effect: Effect, index: number, generation: number) {
    this.world = world;
    this.#effect = effect;
    this.index = index;
    this.generation = generation;
  }

  get #c() {
    return this.world.engine.c;
  }

  get #id(): Pointer {
    return this.world.engine.id(this.index, this.generation);
  }

  #stat(stat: Stat): number {
    const row = this.#c._web_instance_stats(this.world.pointer, this.#id) >> 3;
    return row && this.#c.HEAPF64[row + stat];
  }

  /** It changes with a hot reload. */
  get effect(): Effect {
    this.#effect = this.world.effectAt(this.#stat(Stat.Effect)) ?? this.#effect;
    return this.#effect;
  }

  get alive(): boolean {
    return !this.world.disposed && Boolean(this.#c._fleck_instance_alive(this.world.pointer, this.#id));
  }

  /** In seconds. */
  get time(): number {
    return this.#stat(Stat.Time);
  }

  get particleCount(): number {
    return this.#stat(Stat.Particles);
  }

  get stopped(): boolean {
    return Boolean(this.#stat(Stat.Stopped));
  }

  /** No viewer sees it. */
  get asleep(): boolean {
    return Boolean(this.#stat(Stat.Asleep));
  }

  /** The fraction of its births that happen, for its size on the screen. */
  get detail(): number {
    return this.#stat(Stat.Detail);
  }

  get user(): number {
    return this.#stat(Stat.User);
  }

  get paused(): boolean {
    return Boolean(this.#stat(Stat.Paused));
  }

  set paused(paused: boolean) {
    this.#c._fleck_instance_pause(this.world.pointer, this.#id, paused);
  }

  /** It travels there during the next step, and emits along the way. */
  move(transform: Transform): void {
    this.#c._fleck_instance_move(this.world.pointer, this.#id, this.world.engine.transform(transform));
  }

  /** It is there at once. */
  teleport(transform: Transform): void {
    this.#c._fleck_instance_teleport(this.world.pointer, this.#id, this.world.engine.transform(transform));
  }

  /** Ends the emission, and lets the particles live on. */
  stop(): void {
    this.#c._fleck_instance_stop(this.world.pointer, this.#id);
  }

  /** Removes it with its particles. */
  kill(): void {
    this.#c._fleck_instance_kill(this.world.pointer, this.#id);
  }

  /** Clears the particles, and plays again with the same seed. */
  restart(): void {
    this.#c._fleck_instance_restart(this.world.pointer, this.#id);
  }

  /** Starts the emission again, and leaves the particles. */
  retrigger(): void {
    this.#c._fleck_instance_retrigger(this.world.pointer, this.#id);
  }

  seek(seconds: number): void {
    this.#c._fleck_instance_seek(this.world.pointer, this.#id, seconds);
  }

  setTimeScale(scale: number): void {
    this.#c._fleck_instance_set_time_scale(this.world.pointer, this.#id, scale);
  }

  setTint(tint: Color): void {
    this.#c._fleck_instance_set_tint(
      this.world.pointer,
      this.#id,
      this.world.engine.color(tint, this.effect.colorSpace),
    );
  }

  /** It is added to the `layer` of each render. */
  setLayer(layer: number): void {
    this.#c._fleck_instance_set_layer(this.world.pointer, this.#id, layer);
  }

  /** Draws an emitter, or all, with a texture from `Renderer.addTexture`. 0 gives back its own. */
  setTexture(texture: number, emitter?: string | number): void {
    this.#c._web_set_texture(this.world.pointer, this.#id, this.#emitter(emitter), texture);
  }

  #emitter(emitter: string | number | undefined): number {
    return emitter === undefined ? ALL_EMITTERS : this.effect.emitter(emitter);
  }

  /** Sets a parameter. It throws if the effect has none of that name and kind. */
  set(name: string, value: ParameterValue): void {
    const { effect, world } = this;
    const parameter = effect.parameter(name);
    if (!this.alive) return;

    if (parameter.kind === "number" && typeof value === "number")
      this.#c._fleck_instance_set_number(world.pointer, this.#id, parameter.name, value);
    else if (parameter.kind === "vector" && typeof value === "object")
      this.#c._fleck_instance_set_vector(world.pointer, this.#id, parameter.name, world.engine.vector(0, value));
    else if (
      parameter.kind === "color" &&
      (typeof value === "string" || (typeof value === "object" && "length" in value))
    )
      this.#c._fleck_instance_set_color(
        world.pointer,
        this.#id,
        parameter.name,
        world.engine.color(value, effect.colorSpace),
      );
    else throw new FleckError("argument", `the parameter "${name}" takes a ${parameter.kind}`);
  }

  /** Emits particles now, and returns how many found room. */
  emit(emitter: string | number, count: number, births: Births = NO_BIRTHS): number {
    const engine = this.world.engine;
    const { positions, velocities, lifetimes, widths, colors } = births;
    engine.beginArrays(
      checkLength("positions", positions, 3 * count) +
        checkLength("velocities", velocities, 3 * count) +
        checkLength("lifetimes", lifetimes, count) +
        checkLength("widths", widths, count) +
        checkLength("colors", colors, 4 * count),
    );

    const index = this.#emitter(emitter);
    return engine.c._web_emit_many(
      this.world.pointer,
      this.#id,
      index,
      count,
      engine.floats(positions),
      engine.floats(velocities),
      engine.floats(lifetimes),
      engine.floats(widths),
      engine.floats(colors),
    );
  }

  /** Takes the place of the file of its `mesh` shapes; null gives that back. */
  setMesh(pose: MeshPose | null): void {
    const engine = this.world.engine;
    const numbers = pose?.positions.length ?? 0;
    const indices = pose?.indices?.length ?? 0;
    engine.beginArrays(numbers + checkLength("normals", pose?.normals, numbers) + indices);

    if (this.alive)
      engine.check(
        engine.c._web_set_mesh(
          this.world.pointer,
          this.#id,
          engine.floats(pose?.positions),
          engine.floats(pose?.normals),
          Math.floor(numbers / 3),
          engine.integers(pose?.indices),
          indices,
          pose?.teleport ?? false,
        ),
      );
  }

  /** Fills in a box that holds all that it draws. False if that is nothing. */
  getBounds(box: Box, emitter?: string | number): boolean {
    const row = this.#c._web_instance_bounds(this.world.pointer, this.#id, this.#emitter(emitter)) >> 3;
    if (!row) return false;

    readTriple(this.#c.HEAPF64, row, box.min);
    readTriple(this.#c.HEAPF64, row + 3, box.max);
    return true;
  }

  /** Copies of an emitter's particles, for tools and tests. */
  readParticles(emitter: string | number = 0): Particle[] {
    const index = this.#emitter(emitter);
    const particles: Particle[] = [];
    for (let row; (row = this.#c._web_particle(this.world.pointer, this.#id, index, particles.length) >> 3);) {
      const numbers = this.#c.HEAPF64.subarray(row);
      const [id, age, lifetime, rotation] = numbers;
      particles.push({
        id,
        age,
        lifetime,
        rotation,
        position: readTriple(numbers, 4),
        velocity: readTriple(numbers, 7),
        size: readTriple(numbers, 10),
        color: [...readTriple(numbers, 13), numbers[16]],
      });
    }
    return particles;
  }
}
