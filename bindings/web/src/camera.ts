import type { Engine } from "./engine.js";
import { choose } from "./error.js";
import type { Pointer } from "./native/host.js";
import { UP } from "./values.js";
import type { Vector } from "./values.js";

const SORT_ORDERS = ["depth", "effects by y", "particles by y"] as const;
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

/** Plain numbers, so it needs no disposing. Set the matrices yourself, or with the calls. */
export class Camera {
  /** By columns, as in WebGL and three.js. */
  readonly view = new Float32Array(IDENTITY);
  readonly projection = new Float32Array(IDENTITY);
  /** Of the viewport, in pixels. */
  width: number;
  height: number;
  /** The layers that it draws. */
  minLayer = -(2 ** 30);
  maxLayer = 2 ** 30 - 1;
  /** Within a layer. By y, what is lower in the picture is in front. */
  sort: (typeof SORT_ORDERS)[number] = "depth";
  /** Where the matrices do not follow WebGL. */
  leftHanded = false;
  depthZeroToOne = false;
  reversedDepth = false;
  readonly #engine: Engine;

  /** @internal */
  constructor(engine: Engine, width: number, height: number) {
    this.#engine = engine;
    this.width = width;
    this.height = height;
  }

  /** @internal */
  write(engine = this.#engine): Pointer {
    const c = engine.c;
    const camera = c._web_camera(
      this.width,
      this.height,
      this.minLayer,
      this.maxLayer,
      choose(SORT_ORDERS, this.sort),
      this.leftHanded,
      this.depthZeroToOne,
      this.reversedDepth,
    );
    const matrices = c._web_camera_matrices() >> 2;
    c.HEAPF32.set(this.view, matrices);
    c.HEAPF32.set(this.projection, matrices + 16);
    return camera;
  }

  /** @internal */
  read(): this {
    const c = this.#engine.c;
    const matrices = c._web_camera_matrices() >> 2;
    for (let i = 0; i < 16; i++) {
      this.view[i] = c.HEAPF32[matrices + i];
      this.projection[i] = c.HEAPF32[matrices + 16 + i];
    }
    return this;
  }

  lookAt(eye: Vector, target: Vector, up: Vector = UP): this {
    const engine = this.#engine;
    engine.c._fleck_camera_look_at(this.write(), engine.vector(0, eye), engine.vector(1, target), engine.vector(2, up));
    return this.read();
  }

  /** The angle is vertical, and the aspect is that of `width` and `height`. */
  perspective(fovDegrees: number, near = 0.1, far = 1000): this {
    this.#engine.c._fleck_camera_perspective(this.write(), fovDegrees, near, far);
    return this.read();
  }

  orthographic(height: number, near = -1000, far = 1000): this {
    this.#engine.c._fleck_camera_orthographic(this.write(), height, near, far);
    return this.read();
  }

  /** For a `yDown` world: one unit a pixel, with (0, 0) at the top left. */
  screen(): this {
    this.#engine.c._fleck_camera_screen(this.write());
    return this.read();
  }
}
