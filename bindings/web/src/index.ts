import { Camera } from "./camera.js";
import { Effect } from "./effect.js";
import { Engine } from "./engine.js";
import { instantiate } from "./host.js";
import type { WasmSource } from "./host.js";
import { decodeInBrowser } from "./images.js";
import type { ImageDecoder } from "./images.js";
import { Folder } from "./loading.js";
import type { EffectSource, LoadOptions } from "./loading.js";
import createEngine from "./native/engine.js";
import type { Pointer } from "./native/host.js";
import { Renderer } from "./renderer.js";
import type { FileSource } from "./sources.js";
import { View } from "./view.js";
import type { ViewOptions } from "./view.js";
import { World } from "./world.js";
import type { WorldOptions } from "./world.js";

export { FleckError } from "./error.js";
export type { Status } from "./error.js";
export type { Parameter } from "./effect.js";
export type { ImageDecoder, Pixels } from "./images.js";
export type { Births, Box, Instance, MeshPose, ParameterValue, Particle } from "./instance.js";
export type { DrawOptions, Look, Picture, Sun } from "./renderer.js";
export type { Color, ColorSpace, Quaternion, Transform, Vector } from "./values.js";
export type { Collider, Force, HeightField, ParticleEvent, PlayOptions, WorldStats } from "./world.js";
export type { Camera, Effect, EffectSource, FileSource, LoadOptions, Renderer, View, ViewOptions, World, WorldOptions };

export interface FleckOptions {
  /** The default is the `engine.wasm` that comes with the package. */
  readonly wasm?: WasmSource;
  /** In place of the browser's. Node has none, but a pack's images need no decoding. */
  readonly decodeImage?: ImageDecoder;
}

/** Many effects in one file. It is plain bytes, and needs no disposing. */
export interface Bank {
  readonly names: readonly string[];
  load(name: string): Promise<Effect>;
}

/** One engine with its memory. Once nothing refers to it or to what it made, all of that is collected. */
class Fleck {
  /** @internal */
  readonly decodeImage: ImageDecoder;
  readonly #engine: Engine;
  readonly #cache: Pointer;

  /** @internal */
  constructor(engine: Engine, decodeImage: ImageDecoder) {
    this.decodeImage = decodeImage;
    this.#engine = engine;
    this.#cache = engine.check(engine.c._fleck_asset_cache_create(0, engine.c._web_error()));
  }

  get version(): string {
    return this.#engine.c.UTF8ToString(this.#engine.c._fleck_version());
  }

  /** It rejects with a FleckError. Effects share the textures that they have in common. */
  async load(source: EffectSource, options: LoadOptions = {}): Promise<Effect> {
    return this.#compile(new Folder(source, options, this.decodeImage));
  }

  async #compile(folder: Folder, member?: string): Promise<Effect> {
    const c = this.#engine.c;
    const loaded = await folder.load(
      this.#engine,
      (path) => c._web_load(path, this.#cache) || undefined,
      (effect) => {
        c._fleck_effect_release(effect);
      },
      member,
    );
    return new Effect(this.#engine, loaded, this.#cache);
  }

  async loadBank(source: FileSource, options: LoadOptions = {}): Promise<Bank> {
    const folder = new Folder(source, options, this.decodeImage);
    const { result: names } = await folder.load(this.#engine, (path) => this.#namesInBank(path));
    return { names, load: (name) => this.#compile(folder, `:${name}`) };
  }

  #namesInBank(path: Pointer): string[] | undefined {
    const c = this.#engine.c;
    const bank = c._web_open_bank(path);
    if (!bank) return undefined;

    const names = [];
    for (let name; (name = c._fleck_bank_effect_name(bank, names.length));) names.push(c.UTF8ToString(name));
    c._fleck_bank_release(bank);
    return names;
  }

  createWorld(options: WorldOptions = {}): World {
    return new World(this.#engine, options);
  }

  createView(options: ViewOptions = {}): View {
    return new View(this.#engine, options);
  }

  createCamera(width = 1, height = 1): Camera {
    return new Camera(this.#engine, width, height);
  }

  /** It takes what `getContext("webgl2")` gave, and throws if there is no WebGL 2. */
  createRenderer(gl: WebGL2RenderingContext | null): Renderer {
    return new Renderer(this.#engine, gl);
  }
}

export type { Fleck };

export async function createFleck(options: FleckOptions = {}): Promise<Fleck> {
  const module = await instantiate(createEngine, options.wasm ?? new URL("./native/engine.wasm", import.meta.url));
  return new Fleck(new Engine(module), options.decodeImage ?? decodeInBrowser);
}
