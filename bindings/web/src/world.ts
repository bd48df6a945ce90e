import type { Camera } from "./camera.js";
import type { Effect } from "./effect.js";
import { Resource } from "./engine.js";
import type { Engine } from "./engine.js";
import { choose, FleckError } from "./error.js";
import { Instance } from "./instance.js";
import type { ParameterValue } from "./instance.js";
import type { Pointer } from "./native/host.js";
import { readTriple, UP, ZERO } from "./values.js";
import type { Quaternion, Transform, Triple, Vector } from "./values.js";

const EVENT_KINDS = ["birth", "death", "collision"] as const;
const FORCE_KINDS = ["wind", "blast", "vortex"] as const;
const COLLIDER_KINDS = ["plane", "sphere", "box"] as const;
// In the order of web_world_stats.
const STATS = [
  "particles",
  "instances",
  "asleep",
  "thinning",
  "bytes",
  "dropped",
  "shed",
  "thinned",
  "refused",
  "droppedEvents",
  "quality",
] as const;
const NO_LIMIT = 0xffffffff;

export interface WorldOptions {
  /** Instances that are given no seed take theirs from it. */
  readonly seed?: number;
  /** Above 0: it simulates in steps of so many seconds, and interpolates what is drawn. */
  readonly fixedStep?: number;
  /** In bytes. At the cap, births are shed. The default is 1 GiB. */
  readonly memoryCap?: number;
  /** The events that one step keeps. The default is 1,024. */
  readonly eventCapacity?: number;
  /** The game's axes. Effects stay upright. */
  readonly yDown?: boolean;
  readonly zUp?: boolean;
  readonly leftHanded?: boolean;
}

export interface PlayOptions extends Transform {
  /** With none, no two plays are alike. */
  readonly seed?: number;
  /** It starts as if it had played for so many seconds. */
  readonly age?: number;
  /** Above 0: births and noise repeat with this period, in a seamless loop. */
  readonly period?: number;
  /** It stays, also with nothing to show, until it is stopped or killed. */
  readonly keep?: boolean;
  /** A whole number from 0, which events hand back. */
  readonly user?: number;
  /** It never sleeps or thins. */
  readonly essential?: boolean;
  readonly priority?: number;
  readonly parameters?: Readonly<Record<string, ParameterValue>>;
}

export interface ParticleEvent {
  kind: (typeof EVENT_KINDS)[number];
  /** Undefined for one that a snapshot brought, and that has ended since. */
  instance: Instance | undefined;
  /** An index in the effect's `emitters`. */
  emitter: number;
  user: number;
  /** Its birth number. */
  particle: number;
  surface: number;
  position: Triple;
  velocity: Triple;
  normal: Triple;
}

/** It pushes every emitter that has a `world_forces` module. */
export interface Force {
  readonly kind: (typeof FORCE_KINDS)[number];
  readonly position?: Vector;
  readonly direction?: Vector;
  readonly strength?: number;
  /** It fades to nothing there; 0 for no limit. */
  readonly radius?: number;
}

/** It stops every emitter that has a `collide` module of shape `scene`. */
export interface Collider {
  readonly kind: (typeof COLLIDER_KINDS)[number];
  readonly position?: Vector;
  /** Of a plane. */
  readonly normal?: Vector;
  /** Of a sphere. */
  readonly radius?: number;
  /** Of a box: its full size, and its turn. */
  readonly scale?: number | Vector;
  readonly rotation?: Quaternion;
  readonly surface?: number;
}

/** The sample in column c of row r stands at position + c × columnStep + r × rowStep, and is so high. */
export interface HeightField {
  readonly heights: ArrayLike<number>;
  readonly columns: number;
  readonly position?: Vector;
  readonly columnStep?: Vector;
  readonly rowStep?: Vector;
  /** A roof, which stops only what comes from above. */
  readonly oneSided?: boolean;
  readonly surface?: number;
}

export type WorldStats = Record<(typeof STATS)[number], number>;

const DEFAULT_PLAY: PlayOptions = {};

// Essential instances are numbered apart, and have the top bit of their generation set.
function slotOf(index: number, generation: number): number {
  return 2 * index + (generation >>> 31);
}

function accept(accepted: number, what: string): void {
  if (!accepted) throw new FleckError("argument", `${what} is refused: a number is not finite or is out of range`);
}

/** Holds playing effects and steps them. The same seed, calls and steps give the same bits as on any other machine. */
export class World extends Resource {
  readonly #instances: (Instance | undefined)[] = [];
  readonly #effects = new Map<Pointer, Effect>();
  readonly #event: ParticleEvent = {
    kind: "birth",
    instance: undefined,
    emitter: 0,
    user: 0,
    particle: 0,
    surface: 0,
    position: [0, 0, 0],
    velocity: [0, 0, 0],
    normal: [0, 0, 0],
  };

  /** @internal */
  constructor(engine: Engine, options: WorldOptions) {
    const {
      seed = 1,
      fixedStep = 0,
      memoryCap = 2 ** 30,
      eventCapacity = 1024,
      yDown = false,
      zUp = false,
      leftHanded = false,
    } = options;
    super(engine, engine.c._web_create_world(seed, fixedStep, memoryCap, eventCapacity, yDown, zUp, leftHanded));
  }

  /** An instance that the effect's `max_instances` refuses is not `alive`. */
  play(effect: Effect, options: PlayOptions = DEFAULT_PLAY): Instance {
    const { seed, age = 0, period = 0, keep = false, user = 0, essential = false, priority = 0, parameters } = options;
    if (!Number.isSafeInteger(user) || user < 0) throw new FleckError("argument", "user must be a whole number from 0");

    const { engine } = this;
    const row =
      engine.check(
        engine.c._web_play(
          this.pointer,
          this.#adopt(effect),
          engine.transform(options),
          seed !== undefined,
          seed ?? 0,
          age,
          period,
          keep,
          user,
          essential,
          priority,
        ),
      ) >> 3;
    const instance = new Instance(this, effect, engine.c.HEAPF64[row], engine.c.HEAPF64[row + 1]);
    if (instance.alive) this.#instances[slotOf(instance.index, instance.generation)] = instance;

    try {
      for (const name in parameters) instance.set(name, parameters[name]);
    } catch (error) {
      instance.kill();
      throw error;
    }
    return instance;
  }

  #adopt(effect: Effect): Pointer {
    const pointer = effect.pointerFor(this);
    this.#effects.set(pointer, effect);
    return pointer;
  }

  /** @internal */
  effectAt(pointer: Pointer): Effect | undefined {
    return this.#effects.get(pointer);
  }

  #instanceAt(index: number, generation: number): Instance | undefined {
    const known = this.#instances[slotOf(index, generation)];
    if (known?.generation === generation) return known;

    const c = this.engine.c;
    const row = c._web_instance_stats(this.pointer, this.engine.id(index, generation)) >> 3;
    const effect = row ? this.effectAt(c.HEAPF64[row]) : undefined;
    if (effect) this.#instances[slotOf(index, generation)] = new Instance(this, effect, index, generation);
    return effect && this.#instances[slotOf(index, generation)];
  }

  /** Visits the live instances in play order. `visit` may kill the one that it is given. */
  forEachInstance(visit: (instance: Instance) => void): void {
    const { engine } = this;
    let index = 0;
    let generation = 0;
    for (let row; (row = engine.c._web_next_instance(this.pointer, engine.id(index, generation)) >> 3);) {
      index = engine.c.HEAPF64[row];
      generation = engine.c.HEAPF64[row + 1];
      const instance = this.#instanceAt(index, generation);
      if (instance) visit(instance);
    }
  }

  /** Any step gives the same births and ballistic motion. */
  step(seconds: number): void {
    accept(this.engine.c._fleck_world_step(this.pointer, seconds), "the step");
  }

  /** Visits the events of the last step. They all come in one object, so copy what you keep. */
  forEachEvent(visit: (event: Readonly<ParticleEvent>) => void): void {
    const c = this.engine.c;
    const event = this.#event;
    for (let i = 0, row; (row = c._web_world_event(this.pointer, i) >> 3); i++) {
      const numbers = c.HEAPF64;
      event.kind = EVENT_KINDS[numbers[row]];
      event.emitter = numbers[row + 3];
      event.user = numbers[row + 4];
      event.particle = numbers[row + 5];
      event.surface = numbers[row + 6];
      readTriple(numbers, row + 7, event.position);
      readTriple(numbers, row + 10, event.velocity);
      readTriple(numbers, row + 13, event.normal);

      // Last, since it may fill the row anew.
      event.instance = this.#instanceAt(numbers[row + 1], numbers[row + 2]);
      visit(event);
    }
  }

  /** For a game that is catching up after a rollback. */
  muteEvents(muted: boolean): void {
    this.engine.c._fleck_world_mute_events(this.pointer, muted);
  }

  get particleCount(): number {
    const row = this.engine.c._web_world_stats(this.pointer) >> 3;
    return this.engine.c.HEAPF64[row];
  }

  /** Give it the same object each time, to make no garbage. */
  stats(stats: Partial<WorldStats> = {}): WorldStats {
    const row = this.engine.c._web_world_stats(this.pointer) >> 3;
    for (let i = 0; i < STATS.length; i++) stats[STATS[i]] = this.engine.c.HEAPF64[row + i];
    return stats as WorldStats;
  }

  /** Says what a camera sees, in one of 8 slots. What no viewer sees sleeps, and what is small thins. */
  setViewer(slot: number, camera: Camera | null): void {
    accept(this.engine.c._fleck_world_set_viewer(this.pointer, slot, camera?.write(this.engine) ?? 0), "the viewer");
  }

  /** From 0 to 1: the fraction of births that happen. */
  setQuality(quality: number): void {
    accept(this.engine.c._fleck_world_set_quality(this.pointer, quality), "the quality");
  }

  /** The most particles of all instances together; Infinity for no limit. */
  setBudget(particles: number): void {
    accept(Number(particles >= 0), "the budget");
    this.engine.c._fleck_world_set_budget(this.pointer, Math.min(particles, NO_LIMIT));
  }

  /** Call it each frame with the time that particles took and may take. The quality falls until they fit. */
  fitTime(spent: number, budget: number): void {
    accept(this.engine.c._fleck_world_fit_time(this.pointer, spent, budget), "the time");
  }

  /** Warms an effect up now, and not at its first play in a world with a viewer. */
  prepare(effect: Effect): void {
    if (!this.engine.c._fleck_world_prepare_effect(this.pointer, this.#adopt(effect)))
      throw new FleckError("memory", "out of memory");
  }

  /** There are 32 slots. */
  setForce(slot: number, force: Force | null): void {
    const { engine } = this;
    engine.vector(1, force?.direction ?? UP);
    const accepted = force
      ? engine.c._web_set_force(
          this.pointer,
          slot,
          choose(FORCE_KINDS, force.kind),
          engine.vector(0, force.position ?? ZERO),
          force.strength ?? 1,
          force.radius ?? 0,
        )
      : engine.c._fleck_world_set_force(this.pointer, slot, 0);
    accept(accepted, "the force");
  }

  /** There are 64 slots. One that is set again travels there during the next step, and pushes what it meets. */
  setCollider(slot: number, collider: Collider | null): void {
    const { engine } = this;
    const accepted = collider
      ? engine.c._web_set_collider(
          this.pointer,
          slot,
          choose(COLLIDER_KINDS, collider.kind),
          engine.transform(collider),
          engine.vector(0, collider.normal ?? UP),
          collider.radius ?? 1,
          collider.surface ?? 0,
        )
      : engine.c._fleck_world_set_collider(this.pointer, slot, 0);
    accept(accepted, "the collider");
  }

  /** There are 16 slots. */
  setHeightField(slot: number, field: HeightField | null): void {
    const { engine } = this;
    const columns = field?.columns ?? 1;
    const rows = (field?.heights.length ?? 0) / columns;
    if (!Number.isInteger(rows)) throw new FleckError("argument", "the heights must fill whole rows");

    engine.beginArrays(rows * columns);
    engine.vector(1, field?.columnStep ?? ZERO);
    engine.vector(2, field?.rowStep ?? ZERO);
    engine.check(
      engine.c._web_set_height_field(
        this.pointer,
        slot,
        engine.floats(field?.heights),
        columns,
        rows,
        engine.vector(0, field?.position ?? ZERO),
        field?.oneSided ?? false,
        field?.surface ?? 0,
      ),
    );
  }

  /** Makes a point the new origin. Nothing is emitted or stretched. */
  shiftOrigin(origin: Vector): void {
    accept(this.engine.c._fleck_world_shift_origin(this.pointer, this.engine.vector(0, origin)), "the origin");
  }

  /** Hot reload: the instances of one effect go on with another, at the same time, place and seed. */
  replaceEffect(old: Effect, replacement: Effect): void {
    const c = this.engine.c;
    this.engine.check(
      c._fleck_world_replace_effect(this.pointer, old.pointerFor(this), this.#adopt(replacement), c._web_error()),
    );
  }

  /** Of the whole state, as `fleck sim --hash` prints it. */
  hash(): string {
    return this.engine.c.UTF8ToString(this.engine.c._web_world_hash(this.pointer, false));
  }

  /** Of the essential instances alone, which is the same under any viewers and quality. */
  essentialHash(): string {
    return this.engine.c.UTF8ToString(this.engine.c._web_world_hash(this.pointer, true));
  }

  /** A snapshot, which any build of Fleck restores. */
  save(): Uint8Array {
    const c = this.engine.c;
    const size = c._fleck_world_save(this.pointer, 0, 0, 0);
    const memory = this.engine.allocate(size);
    c._fleck_world_save(this.pointer, 0, memory, size);
    const bytes = c.HEAPU8.slice(memory, memory + size);
    c._free(memory);
    return bytes;
  }

  /**
   * Its effects are looked for in `effects`, and among those that are playing. If it is `tolerant`, instances of
   * a changed effect go on with the new one, and those of a missing one end.
   */
  restore(snapshot: Uint8Array, effects: readonly Effect[] = [], { tolerant = false } = {}): void {
    const { engine } = this;
    const world = this.pointer;
    engine.beginArrays(effects.length);
    const pointers = engine.integers(effects.map((effect) => this.#adopt(effect)));
    const bytes = engine.copy(snapshot);
    const restored = engine.c._web_restore(world, bytes, snapshot.length, pointers, effects.length, tolerant);
    engine.c._free(bytes);
    engine.check(restored);
  }

  protected release(): void {
    this.engine.c._fleck_world_destroy(this.pointer);
  }
}
