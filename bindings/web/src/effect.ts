import { Resource } from "./engine.js";
import type { Engine } from "./engine.js";
import { FleckError } from "./error.js";
import type { Loaded } from "./loading.js";
import type { Pointer } from "./native/host.js";
import { COLOR_SPACES } from "./values.js";
import type { ColorSpace } from "./values.js";

const PARAMETER_KINDS = ["number", "vector", "color"] as const;
const PARAMETER_LENGTHS = [1, 3, 4];

export interface Parameter {
  readonly name: string;
  readonly kind: (typeof PARAMETER_KINDS)[number];
  /** One, three or four numbers. */
  readonly initial: readonly number[];
  /** For a slider; any value may be set. */
  readonly min?: number;
  readonly max?: number;
  readonly help: string;
}

/** @internal */
export interface NamedParameter {
  readonly kind: Parameter["kind"];
  readonly name: Pointer;
}

/** A compiled effect, which any number of worlds may play. Its instances play on after it is disposed. */
export class Effect extends Resource {
  readonly name: string;
  readonly dimensions: number;
  readonly colorSpace: ColorSpace;
  /** Some emitter loops. */
  readonly endless: boolean;
  /** Seconds until the last particle is gone; if it is endless, until it has settled. */
  readonly duration: number;
  /** The longest chain of lifetimes, through sub-emitters and trails. */
  readonly lifetime: number;
  readonly emitters: readonly string[];
  readonly parameters: readonly Parameter[];
  /** What is valid but will surprise, each with its place. */
  readonly warnings: string[];
  readonly #cache: Pointer;
  readonly #named = new Map<string, NamedParameter>();

  /** @internal */
  constructor(engine: Engine, loaded: Loaded<Pointer>, cache: Pointer) {
    super(engine, loaded.result);
    const c = engine.c;
    const row = c._web_effect_about(this.pointer) >> 3;
    const [name, dimensions, space, endless, duration, lifetime] = c.HEAPF64.subarray(row);
    this.name = c.UTF8ToString(name);
    this.dimensions = dimensions;
    this.colorSpace = COLOR_SPACES[space];
    this.endless = Boolean(endless);
    this.duration = duration;
    this.lifetime = lifetime;

    this.emitters = this.#readEmitters();
    this.parameters = this.#readParameters();
    this.warnings = loaded.warnings;
    this.#cache = cache;
  }

  #readEmitters(): string[] {
    const c = this.engine.c;
    const names = [];
    for (let row; (row = c._web_effect_emitter(this.pointer, names.length) >> 3);)
      names.push(c.UTF8ToString(c.HEAPF64[row]));
    return names;
  }

  #readParameters(): Parameter[] {
    const c = this.engine.c;
    const parameters: Parameter[] = [];
    for (let row; (row = c._web_effect_parameter(this.pointer, parameters.length) >> 3);) {
      const [name, kind, help, hasMin, min, hasMax, max, ...initial] = c.HEAPF64.subarray(row, row + 11);
      const parameter = {
        name: c.UTF8ToString(name),
        kind: PARAMETER_KINDS[kind],
        initial: initial.slice(0, PARAMETER_LENGTHS[kind]),
        min: hasMin ? min : undefined,
        max: hasMax ? max : undefined,
        help: c.UTF8ToString(help),
      };
      parameters.push(parameter);
      this.#named.set(parameter.name, { kind: parameter.kind, name });
    }
    return parameters;
  }

  /** @internal The name's address is good for as long as an instance plays the effect. */
  parameter(name: string): NamedParameter {
    const found = this.#named.get(name);
    if (!found) throw this.#lacks("parameter", name, [...this.#named.keys()]);
    return found;
  }

  /** @internal */
  emitter(emitter: string | number): number {
    const index = typeof emitter === "string" ? this.emitters.indexOf(emitter) : emitter;
    if (!(index in this.emitters)) throw this.#lacks("emitter", String(emitter), this.emitters);
    return index;
  }

  #lacks(kind: string, name: string, known: readonly string[]): FleckError {
    return new FleckError(
      "argument",
      `${this.name || "the effect"} has no ${kind} "${name}"; it has ${known.join(", ") || "none"}`,
    );
  }

  protected release(): void {
    this.engine.c._fleck_effect_release(this.pointer);
    this.engine.c._fleck_asset_cache_trim(this.#cache);
  }
}
