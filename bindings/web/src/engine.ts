// Passes arguments to the engine through memory that is used again, so that a frame makes no garbage.
import { FleckError } from "./error.js";
import { Host } from "./host.js";
import type { EngineModule } from "./native/engine.js";
import type { Pointer } from "./native/host.js";
import { COLOR_SPACES, writeTransform, writeVector } from "./values.js";
import type { Color, ColorSpace, Transform, Vector } from "./values.js";

const VECTOR_BYTES = 12;

export class Engine extends Host<EngineModule> {
  readonly #id = this.allocate(8);
  readonly #transform = this.allocate(40);
  readonly #vectors = this.allocate(3 * VECTOR_BYTES);
  readonly #color = this.allocate(16);
  #staging = 0;
  #stagingBytes = 0;
  #staged = 0;

  id(index: number, generation: number): Pointer {
    this.c.HEAPU32[this.#id >> 2] = index;
    this.c.HEAPU32[(this.#id >> 2) + 1] = generation;
    return this.#id;
  }

  transform(transform: Transform): Pointer {
    writeTransform(this.c.HEAPF32, this.#transform >> 2, transform);
    return this.#transform;
  }

  /** There are three slots, in a row. */
  vector(slot: 0 | 1 | 2, vector: Vector): Pointer {
    const address = this.#vectors + slot * VECTOR_BYTES;
    writeVector(this.c.HEAPF32, address >> 2, vector);
    return address;
  }

  color(color: Color, space: ColorSpace): Pointer {
    if (typeof color === "string") return this.#parseColor(color, space);

    for (let i = 0; i < 4; i++) this.c.HEAPF32[(this.#color >> 2) + i] = i < 3 || color.length > 3 ? color[i] : 1;
    return this.#color;
  }

  #parseColor(color: string, space: ColorSpace): Pointer {
    if (!this.withText(color, (text) => this.c._fleck_color_parse(text, COLOR_SPACES.indexOf(space), this.#color)))
      throw new FleckError("argument", `"${color}" is not a colour such as #ff8000`);
    return this.#color;
  }

  /** Makes room for the arrays of one call, which have so many numbers in all. */
  beginArrays(numbers: number): void {
    if (4 * numbers > this.#stagingBytes) {
      const grown = this.allocate(4 * numbers);
      this.c._free(this.#staging);
      this.#staging = grown;
      this.#stagingBytes = 4 * numbers;
    }
    this.#staged = this.#staging;
  }

  floats(array: ArrayLike<number> | undefined): Pointer {
    return this.#stage(this.c.HEAPF32, array);
  }

  integers(array: ArrayLike<number> | undefined): Pointer {
    return this.#stage(this.c.HEAPU32, array);
  }

  #stage(heap: Float32Array | Uint32Array, array: ArrayLike<number> | undefined): Pointer {
    if (!array) return 0;

    const address = this.#staged;
    heap.set(array, address >> 2);
    this.#staged += 4 * array.length;
    return address;
  }
}

/** Something that holds memory of the engine's, which the garbage collector cannot free. */
export abstract class Resource {
  /** @internal */
  readonly engine: Engine;
  #pointer: Pointer;

  /** @internal */
  constructor(engine: Engine, pointer: Pointer) {
    this.engine = engine;
    this.#pointer = engine.check(pointer);
  }

  /** @internal */
  get pointer(): Pointer {
    if (!this.#pointer) throw new FleckError("argument", `this ${this.constructor.name} has been disposed`);
    return this.#pointer;
  }

  /** @internal */
  pointerFor(user: Resource): Pointer {
    if (user.engine !== this.engine)
      throw new FleckError("argument", `this ${this.constructor.name} belongs to another call of createFleck`);
    return this.pointer;
  }

  get disposed(): boolean {
    return !this.#pointer;
  }

  /** Frees it. Any later use throws, but for disposing again. */
  dispose(): void {
    if (this.#pointer) this.release();
    this.#pointer = 0;
  }

  protected abstract release(): void;
}
