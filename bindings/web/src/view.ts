import type { Camera } from "./camera.js";
import { Resource } from "./engine.js";
import type { Engine } from "./engine.js";
import { choose } from "./error.js";
import type { Pointer } from "./native/host.js";
import { COLOR_SPACES } from "./values.js";
import type { ColorSpace } from "./values.js";
import type { World } from "./world.js";

const TRANSPARENCIES = ["sort", "oit"] as const;

export interface ViewOptions {
  /** That it blends in: `linear`, the default, for a float or sRGB target, and `gamma` for a plain canvas. */
  readonly colorSpace?: ColorSpace;
  /** `oit` is order-independent transparency. */
  readonly transparency?: (typeof TRANSPARENCIES)[number];
  /** There is a depth buffer, so opaque particles can be drawn first, in fewer calls. */
  readonly opaqueFirst?: boolean;
}

/** Turns a world into a draw list for one camera. It needs no WebGL. */
export class View extends Resource {
  readonly colorSpace: ColorSpace;
  /** @internal */
  readonly transparency: number;
  /** @internal */
  list: Pointer = 0;

  /** @internal */
  constructor(engine: Engine, { colorSpace = "linear", transparency = "sort", opaqueFirst = false }: ViewOptions) {
    super(
      engine,
      engine.c._web_create_view(choose(COLOR_SPACES, colorSpace), choose(TRANSPARENCIES, transparency), opaqueFirst),
    );
    this.colorSpace = colorSpace;
    this.transparency = TRANSPARENCIES.indexOf(transparency);
  }

  /** Culls and sorts what the camera sees, for `Renderer.draw`. */
  draw(world: World, camera: Camera): this {
    this.list = this.engine.c._fleck_view_draw(this.pointer, world.pointerFor(this), camera.write(this.engine));
    return this;
  }

  #count(index: number): number {
    const row = this.list && this.engine.c._web_list_stats(this.list) >> 3;
    return row && this.engine.c.HEAPF64[row + index];
  }

  /** The quads, meshes and segments of the last list. */
  get recordCount(): number {
    return this.#count(0);
  }

  /** The draw calls that it takes. */
  get batchCount(): number {
    return this.#count(1);
  }

  protected release(): void {
    this.engine.c._fleck_view_destroy(this.pointer);
    this.list = 0;
  }
}
