import type { Camera } from "./camera.js";
import type { Effect } from "./effect.js";
import type { Engine } from "./engine.js";
import type { Pointer } from "./native/host.js";
import { writeVector, ZERO } from "./values.js";
import type { Vector } from "./values.js";

// An orbit of apps/common/orbit.h begins with its target.
const enum Field {
  Distance = 5,
  Fov,
  OrthoHeight,
  Count,
}

/** As the command's flags of these names. */
export interface Placement {
  readonly eye?: Vector;
  readonly target?: Vector;
  readonly fov?: number;
  readonly ortho?: number;
}

/** The command's camera, which circles a target. */
export class Orbit {
  readonly #engine: Engine;
  readonly #numbers = new Float32Array(Field.Count);

  /** With neither `eye` nor `ortho`, it is fitted to the effect. */
  constructor(effect: Effect, { eye, target = ZERO, fov = 60, ortho }: Placement, width: number, height: number) {
    this.#engine = effect.engine;
    const c = this.#engine.c;
    if (!eye && !ortho) {
      this.#read(c._web_fit_orbit(effect.pointer, width, height));
      return;
    }

    writeVector(this.#numbers, 0, target);
    this.#numbers[Field.Distance] = this.#numbers[Field.OrthoHeight] = ortho ?? 0;
    this.#numbers[Field.Fov] = fov;
    if (eye)
      this.#change((orbit) => {
        c._orbit_look_from(orbit, this.#engine.vector(0, eye));
      });
  }

  #write(): Pointer {
    this.#engine.beginArrays(Field.Count);
    return this.#engine.floats(this.#numbers);
  }

  #read(orbit: Pointer): void {
    this.#numbers.set(this.#engine.c.HEAPF32.subarray(orbit >> 2, (orbit >> 2) + Field.Count));
  }

  #change(call: (orbit: Pointer) => void): void {
    const orbit = this.#write();
    call(orbit);
    this.#read(orbit);
  }

  /** By fractions of the picture's height, with y down. */
  turn(x: number, y: number): void {
    this.#change((orbit) => {
      this.#engine.c._orbit_turn(orbit, x, y);
    });
  }

  /** By clicks of a wheel. */
  zoom(clicks: number): void {
    this.#change((orbit) => {
      this.#engine.c._orbit_zoom(orbit, clicks);
    });
  }

  aim(camera: Camera): void {
    camera.write();
    this.#engine.c._web_camera_from_orbit(this.#write());
    camera.read();
  }
}
